//! Hunt and kill: walk until stuck, then hunt for the first free cell beside a carved one.

use super::{Carver, Dice};
use crate::{Result, grid::Grid};

pub fn carve<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let count = grid.cell_count();
    // Nearly every cell adjoins one with a lower number. So if the first walk starts at cell 0, the
    // hunt can go on from the lowest free cell, and seldom has to look past it.
    let mut hunted = 0;
    let mut spot = grid.at(0);
    for done in 1..count {
        progress.tick(done, count)?;
        let free = maze.free_sides(spot);
        if free.is_empty() {
            while maze.is_carved(hunted) {
                hunted += 1;
            }
            let beside = |spot| (spot, grid.sides_toward(spot, |cell| maze.is_carved(cell)));
            let mut free = (hunted..).filter(|&cell| !maze.is_carved(cell)).map(|cell| beside(grid.at(cell)));
            let carved;
            (spot, carved) = free.find(|(_, carved)| !carved.is_empty()).expect("the grid is connected");
            maze.carve(spot, bias.pick(carved, grid.along_x(spot), &mut random));
        } else {
            spot = maze.carve(spot, maze.onward(spot, free, bias, &mut random));
        }
    }
    Ok(())
}
