//! Walls that the maze is built round, and walls that are changed once it is finished.

use super::{
    MazeRecipe,
    site::{Site, Wall},
};
use crate::{
    Layout, Result, UNREACHED, Warning,
    grid::{AnyGrid, Grid, Landmarks, Sides},
    layout::set_side,
    memory,
};

impl MazeRecipe {
    /// The pins that the maze reaches to, each with whether it is open.
    pub(super) fn pinned(&self, grid: &AnyGrid) -> Result<Vec<(Wall, bool)>> {
        let found = self.pins.iter().map(|pin| Ok(pin.find(grid, self.levels)?.map(|wall| (wall, pin.open))));
        found.filter_map(Result::transpose).collect()
    }

    /// Forces each pinned or edited wall, and warns of those that cannot be applied or that block the route.
    pub(super) fn apply_edits(&self, layout: &mut Layout, warnings: &mut Vec<Warning>) -> Result<()> {
        let mut rejected_counts = std::collections::BTreeMap::<_, u32>::new();
        for edit in self.pins.iter().chain(&self.edits) {
            if let Some(reason) = layout.edit(edit)? {
                *rejected_counts.entry(reason).or_default() += 1;
            }
        }
        warnings.extend(
            rejected_counts.into_iter().map(|(reason, count)| Warning::PinsIgnored { reason, count }),
        );
        let shuts = self.pins.iter().chain(&self.edits).any(|edit| !edit.open);
        if shuts && layout.distances(layout.start())?[layout.goal() as usize] == UNREACHED {
            warnings.push(Warning::GoalUnreachable);
        }
        Ok(())
    }
}

impl<G: Landmarks> Site<'_, G> {
    /// Of two pins on one wall, the later holds. Symmetry copies each.
    pub fn pin(&mut self, pins: &[(Wall, bool)]) -> Result<()> {
        self.pinned = memory::zeroed::<Sides>(if pins.is_empty() { 0 } else { self.open.len() })?;
        for &(wall @ (cell, side), is_open) in pins.iter().rev() {
            self.keep_clear(cell);
            if self.floors.step(self.floors.at(cell), side).is_none()
                || self.pinned[cell as usize].contains(side)
            {
                continue;
            }
            if is_open {
                self.open_wall(wall);
            }
            for (cells, side) in self.wall_orbit(wall) {
                set_side(&self.floors, &mut self.pinned, (cells[0], side), true);
                cells.into_iter().for_each(|cell| self.keep_clear(cell));
            }
        }
        Ok(())
    }
}
