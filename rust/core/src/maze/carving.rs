//! The order in which a maze was carved. Making a maze keeps no record, so this makes it once more.

use super::{MazeRecipe, site::Wall};
use crate::{
    Layout, Progress, Result,
    grid::{AnyGrid, Cell, Grid, Shape, Sides},
    layout::{set_side, with_ways},
    memory,
    parameter::Parameters,
};

impl Layout {
    /// Each open side once, in the order in which the algorithm opened it. What was changed afterwards comes
    /// last, and so does all of a layout that has no maze's recipe: outward from the start.
    pub(crate) fn carved_sides(&self, progress: Progress) -> Result<Vec<Wall>> {
        let mut order = self.replay(progress)?.unwrap_or_default();
        let distances = self.distances(self.start())?;
        let mut left = memory::collect(self.open_sides().iter().copied())?;
        with_ways!(self, ways => {
            let take = |left: &mut [Sides], (cell, side): Wall| {
                let is_new = left[cell as usize].contains(side);
                set_side(ways.floors, left, (cell, side), false);
                is_new
            };
            order.retain(|&wall| take(&mut left, wall));
            let mut cells = memory::gather((0..left.len() as Cell).filter(|&cell| !left[cell as usize].is_empty()))?;
            cells.sort_by_key(|&cell| distances[cell as usize]);
            for cell in cells {
                for side in left[cell as usize].iter() {
                    take(&mut left, (cell, side));
                    memory::push(&mut order, (cell, side))?;
                }
            }
        });
        Ok(order)
    }

    /// The two cells of each passage between neighbours, in the order in which they were carved.
    pub fn carving(&self, progress: Progress) -> Result<Vec<[Cell; 2]>> {
        let order = self.carved_sides(progress)?.into_iter();
        with_ways!(self, ways => {
            memory::gather(order.filter_map(|(cell, side)| Some([cell, ways.floors.step(ways.floors.at(cell), side)?.cell])))
        })
    }

    /// What the recipe opens, if it still gives this grid.
    fn replay(&self, progress: Progress) -> Result<Option<Vec<Wall>>> {
        let recipe = self.recipe().and_then(|values| MazeRecipe::from_values(values.clone()).ok());
        let Some(recipe) = recipe.filter(|own| self.dungeon().is_none() && own.levels == self.levels())
        else {
            return Ok(None);
        };
        let is_same = match self.grid() {
            AnyGrid::Surface(_) if self.grid().shape() == Shape::Mesh => {
                recipe.shape == Shape::Mesh && recipe.check().is_ok()
            }
            grid => recipe.grid().is_ok_and(|own| own == *grid),
        };
        let mut log = memory::reserved(self.cell_count())?;
        is_same
            .then(|| recipe.contents(self.grid(), Some(&mut log), &mut Vec::new(), progress).map(|_| log))
            .transpose()
    }
}
