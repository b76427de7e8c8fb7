//! The separate pieces of a grid, in the order of their first cells.

use crate::{
    Link, Result,
    grid::{Cell, Grid, Table},
    memory,
    sets::Sets,
};

/// Which piece each cell is in.
pub struct Pieces {
    /// Empty if there is one piece.
    labels: Vec<u32>,
    /// The cells in each piece.
    pub sizes: Vec<u32>,
}

impl Pieces {
    pub fn one(cells: usize) -> Self {
        Self { labels: Vec::new(), sizes: vec![cells as u32] }
    }

    /// The pieces of the cells that are `inside`. Every other cell is a piece of no size.
    pub fn find<G: Grid>(grid: &G, inside: impl Fn(Cell) -> bool) -> Result<Self> {
        let mut sets = Sets::new(grid.cell_count())?;
        for spot in grid.spots().filter(|spot| inside(spot.cell)) {
            let mut is_joined = false;
            grid.around(
                spot,
                #[inline(always)]
                |_, next| {
                    if next.cell < spot.cell && inside(next.cell) {
                        // Within a piece, neighbours nearly always hang under the same cell already.
                        if !std::mem::replace(&mut is_joined, true) {
                            sets.hang(spot.cell, sets.above(next.cell));
                        } else if sets.above(spot.cell) != sets.above(next.cell) {
                            sets.join(spot.cell, next.cell);
                        }
                    }
                },
            );
        }
        let mut pieces = Self { labels: memory::reserved(grid.cell_count())?, sizes: Vec::new() };
        for cell in 0..grid.cell_count() as Cell {
            // A cell hangs under a lower one of its set, unless it is the lowest.
            let label =
                pieces.labels.get(sets.above(cell) as usize).copied().unwrap_or(pieces.sizes.len() as u32);
            if label as usize == pieces.sizes.len() {
                memory::push(&mut pieces.sizes, 0)?;
            }
            pieces.sizes[label as usize] += u32::from(inside(cell));
            pieces.labels.push(label);
        }
        Ok(pieces)
    }

    #[inline(always)]
    pub fn of(&self, cell: Cell) -> usize {
        self.labels.get(cell as usize).map_or(0, |&label| label as usize)
    }

    /// Those of `count` cells that are `inside`, piece after piece.
    pub fn grouped(&self, count: usize, inside: impl Fn(Cell) -> bool) -> Result<Vec<Cell>> {
        let mut cells = memory::reserved(count)?;
        cells.extend((0..count as Cell).filter(|&cell| inside(cell)));
        cells.sort_by_key(|&cell| self.of(cell));
        Ok(cells)
    }

    /// The connected components of a maze that has these pieces on each of `level_count` floors, joined by `links`.
    pub fn count_components(&self, level_count: u32, links: &[Link]) -> Result<u32> {
        let piece_count = self.sizes.len() as u32;
        let cells_per_floor: u32 = self.sizes.iter().sum();
        let get_node =
            |cell: Cell| cell / cells_per_floor * piece_count + self.of(cell % cells_per_floor) as u32;
        let mut component_count = piece_count * level_count;
        let mut components = Sets::new(component_count as usize)?;
        for link in links {
            let [first, second] = link.ends.map(|(cell, _)| get_node(cell));
            component_count -= u32::from(components.join(first, second));
        }
        Ok(component_count)
    }

    /// The first of the pieces with the most cells.
    pub fn largest(&self) -> usize {
        (0..self.sizes.len()).rev().max_by_key(|&piece| self.sizes[piece]).unwrap_or(0)
    }
}

/// Calls `visit` with each piece of the cells that are `inside`, as its cells and as a grid of its own
/// with the same sides. That grid is numbered breadth first, so neighbours lie close in memory however
/// the faces of a mesh were ordered.
pub fn each<G: Grid>(
    grid: &G,
    inside: impl Fn(Cell) -> bool,
    visit: &mut dyn FnMut(&[Cell], &Table) -> Result<()>,
) -> Result<()> {
    let count = grid.cell_count();
    // Each cell's number in its piece, plus one.
    let mut numbers: Vec<u32> = memory::zeroed(count)?;
    let mut cells: Vec<Cell> = memory::reserved(count)?;
    let mut table = Table::new(count, 8 * count)?;
    for first in 0..count as Cell {
        if numbers[first as usize] != 0 || !inside(first) {
            continue;
        }
        cells.clear();
        table.clear();
        cells.push(first);
        numbers[first as usize] = 1;
        while let Some(&cell) = cells.get(table.cell_count()) {
            let spot = grid.at(cell);
            let mut across = [None; 8];
            grid.around(spot, |side, next| {
                if inside(next.cell) {
                    if numbers[next.cell as usize] == 0 {
                        cells.push(next.cell);
                        numbers[next.cell as usize] = cells.len() as u32;
                    }
                    across[usize::from(side)] =
                        Some((numbers[next.cell as usize] - 1, grid.back(spot, side)));
                }
            });
            table.push(grid.along_x(spot), across.into_iter().take(grid.side_count(spot).into()));
        }
        visit(&cells, &table)?;
    }
    Ok(())
}
