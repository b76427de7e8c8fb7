//! Sidewinder: cut each row into runs, and join each run to the row before at one random cell.

use std::hint::select_unpredictable;

use super::{Carver, Dice};
use crate::{
    Result,
    grid::{Rows, Sides},
    memory,
};

pub fn carve<G: Rows, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let rows = grid.row_count();
    let next = Sides::only(G::NEXT);
    let mut buffer: Vec<Sides> = memory::zeroed(grid.row_len(rows - 1) as usize)?;
    for row in 0..rows {
        progress.tick_row(row, rows)?;
        let chosen = &mut buffer[..grid.row_len(row) as usize];
        let last = chosen.len() - 1;
        let down = if row == 0 { [Sides::NONE; 2] } else { grid.down(row).map(Sides::only) };
        let mut start = 0;
        for column in 0..=last {
            let (coin, place) = random.pair();
            let ends = (column == last) | ((row > 0) & (coin >> 24 >= bias.x));
            let door = start + ((u64::from(place) * (column + 1 - start) as u64) >> 32) as usize;
            chosen[column] = next.when(!ends);
            chosen[door] |= down[coin as usize & 1].when(ends);
            start = select_unpredictable(ends, column + 1, start);
        }
        for end in [0, last].into_iter().filter(|_| !G::RINGS) {
            // The slanted side may be missing there.
            chosen[end] =
                (chosen[end] & !down[1]) | down[0].when(!(chosen[end] & (down[0] | down[1])).is_empty());
        }
        if G::RINGS {
            // Otherwise the walls that end each ring's last run would line up.
            chosen.rotate_right(random.below(chosen.len() as u32) as usize);
        }
        maze.carve_row(row, chosen, next | down[0] | down[1]);
    }
    Ok(())
}
