//! Growing tree: keep a list of carved cells, and carve onward from one of them at a time.
//!
//! Weighting the choice of neighbour does nothing for a random cell and works backwards for the
//! oldest. So bias makes a step on the lighter axis wait instead.

use std::hint::select_unpredictable;

use super::{Carver, Dice};
use crate::random::scale;
use crate::{
    Result,
    grid::{Cell, Grid},
    memory,
};

/// Carves from the newest cell with the chance `newest`, and otherwise from a random one.
pub fn mixed<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice, newest: f64) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let (count, start) = maze.start(&mut random);
    let threshold = (newest * 2f64.powi(32)) as u64;
    // The list is `list[first..end]`, oldest first.
    let mut list: Vec<Cell> = memory::zeroed(count + 1)?;
    list[0] = start;
    let (mut first, mut end) = (0, 1);
    let (mut batches, mut done) = (0, 1);
    while done < count {
        batches += 1;
        progress.tick_at(batches << 4 | 0xF, done, count)?;
        // A long list hardly changes in a few tries. They draw from it as it stands now, so that the
        // processor need not finish one before it starts the next.
        let (low, len) = (first, end - first);
        for _ in 0..(len / 16).clamp(1, 32) {
            let (which, way) = random.pair();
            let take_newest = threshold > 0 && u64::from(random.draw()) < threshold;
            let index = if take_newest { end - 1 } else { low + scale(which, len as u32) as usize };
            if !(first..end).contains(&index) {
                continue;
            }
            let spot = grid.at(list[index]);
            let (free, along_x) = (maze.free_sides(spot), grid.along_x(spot));
            let (mut side, mut taken) = (free.pick(way), !free.is_empty());
            if !bias.is_even() || bias.straight > 0 {
                match take_newest {
                    true => side = maze.onward(spot, free, bias, &mut random),
                    false => taken &= bias.accepts(along_x.contains(side), way << 16),
                }
            }
            let next = maze.carve_if(taken, spot, side).cell;
            let spent = free.is_empty() | (taken & !free.several());
            if take_newest {
                end -= usize::from(spent);
            } else {
                // The oldest cell fills the hole, which keeps the newest ones in order.
                list[index] = select_unpredictable(spent, list[first], spot.cell);
                first += usize::from(spent);
            }
            list[end] = next;
            end += usize::from(taken);
            done += usize::from(taken);
        }
    }
    Ok(())
}

/// Carves from the oldest cell.
pub fn oldest<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let (count, start) = maze.start(&mut random);
    // A ring of cells. It has spare places, since a cell is written whether it is queued or not.
    let mut queue: Vec<Cell> = memory::zeroed((count + 2).next_power_of_two())?;
    let mask = queue.len() - 1;
    queue[0] = start;
    let (mut head, mut tail, mut done) = (0, 1, 1);
    while done < count {
        progress.tick_at(head, done, count)?;
        let spot = grid.at(queue[head & mask]);
        head += 1;
        let mut free = maze.free_sides(spot);
        loop {
            let (way, wait) = random.pair();
            let side = free.pick(way);
            let taken = !free.is_empty() & bias.accepts(grid.along_x(spot).contains(side), wait);
            let next = maze.carve_if(taken, spot, side).cell;
            queue[tail & mask] = select_unpredictable(taken, next, spot.cell);
            tail += usize::from(!free.is_empty());
            done += usize::from(taken);
            if !(taken & free.several()) {
                break;
            }
            free = maze.free_sides(spot);
        }
    }
    Ok(())
}
