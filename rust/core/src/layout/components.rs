//! Connected components of a layout.

use super::{Layout, with_ways};
use crate::{Result, grid::Cell, sets::Sets};

impl Layout {
    /// Disjoint sets of cells, joined by each passage or link `[lower, higher]` that passes `is_included`.
    pub(crate) fn find_components(&self, is_included: impl Fn([Cell; 2]) -> bool) -> Result<Sets> {
        let mut components = Sets::new(self.cell_count())?;
        with_ways!(self, ways => for cell in 0..self.cell_count() as Cell {
            ways.around(cell, |neighbor, is_open| {
                if is_open && neighbor < cell && is_included([neighbor, cell]) {
                    components.join(cell, neighbor);
                }
            });
        });
        Ok(components)
    }

    /// The number of `components` that are not a single solid cell.
    pub(crate) fn count_components(&self, components: &Sets) -> u32 {
        let is_counted =
            |&cell: &Cell| components.above(cell) == cell && (self.is_blocks() || !self.is_filled(cell));
        (0..self.cell_count() as Cell).filter(is_counted).count() as u32
    }
}
