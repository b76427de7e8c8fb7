//! Depth-first search: walk to a random free neighbour, and at a dead end go back to the last fork.

use super::{Carver, Dice};
use crate::{
    Result,
    grid::{Cell, Grid},
    memory,
};

pub fn carve<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let (count, first) = maze.start(&mut random);
    // Only cells that had another way out are worth coming back to.
    let mut forks: Vec<Cell> = memory::zeroed(count)?;
    let mut depth = 0;
    let mut spot = grid.at(first);
    for done in 1..count {
        progress.tick(done, count)?;
        let mut free = maze.free_sides(spot);
        while free.is_empty() {
            depth -= 1;
            spot = grid.at(forks[depth]);
            free = maze.free_sides(spot);
        }
        forks[depth] = spot.cell;
        depth += usize::from(free.several());
        spot = maze.carve(spot, maze.onward(spot, free, bias, &mut random));
    }
    Ok(())
}
