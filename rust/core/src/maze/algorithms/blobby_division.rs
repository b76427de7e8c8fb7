//! Blobby division: split a region by growing two random seeds until they meet, leave one gap in
//! their border, and do the same to each half.

use super::{Carver, Dice};
use crate::random::scale;
use crate::{
    Result,
    grid::{Cell, Grid},
    memory,
};

pub fn carve<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let count = grid.cell_count();
    // A region is a range of `cells`, and all of its cells share a label that no other cell has.
    let mut cells: Vec<Cell> = memory::collect(0..count as Cell)?;
    let mut labels: Vec<u32> = memory::zeroed(count)?;
    let mut front: Vec<Cell> = memory::reserved(count)?;
    let mut regions = vec![(0, count)];
    let (mut done, mut tries) = (0, 0);
    while let Some((start, end)) = regions.pop() {
        let region = &mut cells[start..end];
        if region.len() < 2 {
            continue;
        }
        let unclaimed = labels[region[0] as usize];
        let halves = [2 * done as u32 + 1, 2 * done as u32 + 2];
        for (index, label) in halves.into_iter().enumerate() {
            let seed = random.next_of(region, index);
            labels[seed as usize] = label;
            front.push(seed);
        }

        while !front.is_empty() {
            tries += 1;
            progress.tick_at(tries, done, count)?;
            let index = random.below(front.len() as u32) as usize;
            let spot = grid.at(front[index]);
            let free = grid.sides_toward(spot, |cell| labels[cell as usize] == unclaimed);
            let (way, wait) = random.pair();
            let side = free.pick(way);
            if !free.is_empty() && !bias.accepts(grid.along_x(spot).contains(side), wait) {
                continue;
            }
            if !free.several() {
                front.swap_remove(index);
            }
            if let Some(next) = grid.step(spot, side).filter(|_| !free.is_empty()) {
                labels[next.cell as usize] = labels[spot.cell as usize];
                front.push(next.cell);
            }
        }

        // Sort the halves apart, and on the way draw the gap from their border by weight.
        let (mut middle, mut total, mut gap) = (0, 0, None);
        for index in 0..region.len() {
            if labels[region[index] as usize] != halves[0] {
                continue;
            }
            let spot = grid.at(region[index]);
            for side in grid.sides_toward(spot, |cell| labels[cell as usize] == halves[1]).iter() {
                let weight = bias.weight(grid.along_x(spot).contains(side));
                total += weight;
                if scale(random.draw(), total) < weight {
                    gap = Some((spot, side));
                }
            }
            region.swap(middle, index);
            middle += 1;
        }
        let (spot, side) = gap.expect("the halves of a connected region adjoin");
        maze.carve(spot, side);
        done += 1;
        regions.extend([(start, start + middle), (start + middle, end)]);
    }
    Ok(())
}
