//! Binary tree: each cell opens one of the two sides that face a chosen corner.

use super::{Carver, Dice};
use crate::{
    Result,
    grid::{Rows, Sides},
    memory,
    parameter::choices,
};

choices! {
    /// The corner toward which every cell of a binary tree opens. On a circle, north is outward and
    /// east is anticlockwise.
    pub enum Corner {
        /// Long corridors along the top and the left
        NorthWest = 0, "nw", "North-West";
        /// Long corridors along the top and the right
        NorthEast = 1, "ne", "North-East";
        /// Long corridors along the bottom and the right
        SouthEast = 2, "se", "South-East";
        /// Long corridors along the bottom and the left
        SouthWest = 3, "sw", "South-West";
    }
}

pub fn carve<G: Rows, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice, corner: Corner) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let rows = grid.row_count();
    let north = matches!(corner, Corner::NorthWest | Corner::NorthEast);
    let east = matches!(corner, Corner::NorthEast | Corner::SouthEast);
    let along = Sides::only(if east { G::NEXT } else { G::PREVIOUS });
    let mut buffer: Vec<Sides> = memory::zeroed(grid.row_len(rows - 1) as usize)?;
    for row in 0..rows {
        progress.tick_row(row, rows)?;
        let chosen = &mut buffer[..grid.row_len(row) as usize];
        let last = chosen.len() - 1;
        let across = match (north, row) {
            (true, _) if row + 1 < rows => grid.up(row).map(Sides::only),
            (false, 1..) => grid.down(row).map(Sides::only),
            _ => [Sides::NONE; 2],
        };
        if across[0].is_empty() {
            chosen.fill(along);
        } else {
            random.fill(bytemuck::cast_slice_mut(chosen));
            for choice in chosen.iter_mut() {
                let slanted = if choice.0 & 1 == 0 { across[0] } else { across[1] };
                *choice = if choice.0 < bias.x as u8 { along } else { slanted };
            }
            for end in [0, last] {
                if !G::RINGS && chosen[end] == across[1] {
                    chosen[end] = across[0];
                }
            }
        }
        // One cell must not go on along the row: the last, or in a ring any.
        let stop =
            if G::RINGS { random.below(chosen.len() as u32) as usize } else { last * usize::from(east) };
        chosen[stop] = across[0];
        maze.carve_row(row, chosen, along | across[0] | across[1]);
    }
    Ok(())
}
