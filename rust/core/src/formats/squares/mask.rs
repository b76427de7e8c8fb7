//! Recovers the mask of a maze from a format that writes masked cells as solid cells.
//!
//! Such a file does not say whether a solid cell is outside the maze or was filled by `sparseness`. Solid cells
//! are a mask if an entrance leads into one, if they form a built-in outline, or if they form wide areas.

use glam::IVec2;

use crate::{
    MazeRecipe, Result,
    grid::{AnyGrid, Outline, Sides},
    layout::coordinates::{SIDE_STEPS, get_index, iterate_positions},
    memory,
};

/// Fewer solid cells are too likely to form a wide area by chance.
const MIN_AREA: usize = 8;
/// Above this cell count every outline forms wide areas, so an exact comparison is not needed.
const MAX_COMPARED_CELL_COUNT: usize = 10_000;

/// The cells of a maze as a file stores them.
pub struct StoredCells<'a> {
    pub size: IVec2,
    pub open: &'a [Sides],
    /// The cells that are marked as the start or a goal, sorted.
    pub endpoints: &'a [usize],
}

impl StoredCells<'_> {
    fn get_neighbor(&self, index: usize, side: u8) -> Option<usize> {
        let position = IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x);
        get_index(position + SIDE_STEPS[side as usize], self.size)
    }

    fn is_solid(&self, index: usize) -> bool {
        self.open[index].is_empty() && self.endpoints.binary_search(&index).is_err()
    }

    fn iterate_open_neighbors(&self, index: usize) -> impl Iterator<Item = usize> {
        self.open[index].iter().filter_map(move |side| self.get_neighbor(index, side))
    }

    /// For each cell, whether it is inside the mask, or `None` if there is no mask.
    ///
    /// A format with one symbol per wall cannot open a wall from one side only, so it shows an entrance as a dead
    /// end outside the mask. With `has_shared_walls`, such dead ends next to the endpoints are masked too.
    pub fn infer_mask(&self, has_shared_walls: bool) -> Result<Option<Vec<bool>>> {
        let indices = 0..self.open.len();
        if !indices.clone().any(|index| self.is_solid(index)) {
            return Ok(None);
        }
        let mut is_used = memory::collect(indices.clone().map(|index| !self.is_solid(index)))?;
        if !is_used.contains(&true) {
            return Ok(None);
        }
        let entered = indices.flat_map(|index| self.iterate_open_neighbors(index));
        let entrances = memory::gather(entered.filter(|&index| !is_used[index]))?;
        let dead_ends = if has_shared_walls { self.find_entrance_dead_ends() } else { Vec::new() };
        let has_wide_areas = self.has_wide_areas(&is_used)?;
        let is_small = self.open.len() <= MAX_COMPARED_CELL_COUNT;
        if (is_small || !entrances.is_empty() || !dead_ends.is_empty())
            && let Some(outline) = self.find_outline(&is_used, &entrances, &dead_ends, has_wide_areas)?
        {
            return Ok(Some(outline));
        }
        if entrances.is_empty() && !has_wide_areas {
            return Ok(None);
        }
        for candidates in dead_ends {
            let count_outer_sides = |index: usize| {
                (0..4)
                    .filter(|&side| self.get_neighbor(index, side).is_none_or(|next| self.is_solid(next)))
                    .count()
            };
            // The generator prefers entrances that face south or north.
            let is_vertical = |index: usize| self.open[index].contains(1) || self.open[index].contains(3);
            let outer = candidates.into_iter().filter(|&index| count_outer_sides(index) >= 2);
            if let Some(index) = outer.max_by_key(|&index| (count_outer_sides(index), is_vertical(index))) {
                is_used[index] = false;
            }
        }
        Ok(Some(is_used))
    }

    /// For each endpoint that has no opening at the border, the adjacent dead ends.
    fn find_entrance_dead_ends(&self) -> Vec<Vec<usize>> {
        let is_enclosed =
            |&&index: &&usize| self.open[index].iter().all(|side| self.get_neighbor(index, side).is_some());
        let is_dead_end =
            |index: &usize| self.open[*index].len() == 1 && self.endpoints.binary_search(index).is_err();
        let enclosed = self.endpoints.iter().filter(is_enclosed);
        let candidates =
            enclosed.map(|&index| self.iterate_open_neighbors(index).filter(is_dead_end).collect());
        candidates.filter(|candidates: &Vec<usize>| !candidates.is_empty()).collect()
    }

    /// Whether the used and the solid cells both form wide areas. `sparseness` leaves narrow corridors or scattered
    /// solid cells instead; the thresholds separate it from masks of letters and blobs.
    fn has_wide_areas(&self, is_used: &[bool]) -> Result<bool> {
        let is_used_at = |position| get_index(position, self.size).map(|index| is_used[index]);
        let used_count = is_used.iter().filter(|&&is_used| is_used).count();
        let smaller_area = used_count.min(is_used.len() - used_count);
        let count_changes = |(position, &own): (IVec2, &bool)| {
            [IVec2::X, IVec2::Y].into_iter().filter(|step| is_used_at(position + step) == Some(!own)).count()
        };
        let perimeter: usize = iterate_positions(self.size).zip(is_used).map(count_changes).sum();
        if smaller_area < MIN_AREA || 5 * perimeter > 7 * smaller_area {
            return Ok(false);
        }
        // The morphological opening: the used cells that lie in a square of used cells.
        let count_covered = |square_size: i32| -> Result<usize> {
            let mut is_covered: Vec<bool> = memory::zeroed(is_used.len())?;
            for corner in iterate_positions(self.size) {
                let square = || iterate_positions(IVec2::splat(square_size)).map(|offset| corner + offset);
                if square().all(|position| is_used_at(position) == Some(true)) {
                    square()
                        .filter_map(|position| get_index(position, self.size))
                        .for_each(|index| is_covered[index] = true);
                }
            }
            Ok(is_covered.into_iter().filter(|&is_covered| is_covered).count())
        };
        Ok(100 * count_covered(2)? >= 95 * used_count && 100 * count_covered(3)? >= 60 * used_count)
    }

    /// The smallest built-in outline that contains the used cells and excludes the `entrances`. It may contain
    /// solid cells only if an entrance confirms it and the solid cells are no mask of their own.
    fn find_outline(
        &self,
        is_used: &[bool],
        entrances: &[usize],
        dead_ends: &[Vec<usize>],
        has_wide_areas: bool,
    ) -> Result<Option<Vec<bool>>> {
        let mut best: Option<(usize, Vec<bool>)> = None;
        for &outline in Outline::ALL {
            let recipe = MazeRecipe {
                width: self.size.x as u32,
                height: self.size.y as u32,
                outline,
                ..MazeRecipe::default()
            };
            let masked = match recipe.grid() {
                Ok(AnyGrid::Masked(masked)) => masked,
                // The outline leaves every cell or no cell at this size.
                Ok(_) => continue,
                Err(error) if error.is_rejection() => continue,
                Err(error) => return Err(error),
            };
            let mut is_inside: Vec<bool> = memory::zeroed(is_used.len())?;
            masked.cells().iter().for_each(|&index| is_inside[index as usize] = true);
            let used_outside = || (0..is_used.len()).filter(|&index| is_used[index] && !is_inside[index]);
            let solid_inside_count = masked.cells().iter().filter(|&&index| !is_used[index as usize]).count();
            let fits = used_outside()
                .all(|index| dead_ends.iter().any(|candidates| candidates.contains(&index)))
                && entrances.iter().all(|&index| !is_inside[index]);
            let has_entrance = !entrances.is_empty()
                || used_outside().next().is_some() && is_used.len() - masked.cells().len() >= MIN_AREA;
            if fits
                && (solid_inside_count == 0 || has_entrance && !has_wide_areas)
                && best.as_ref().is_none_or(|(best_count, _)| solid_inside_count < *best_count)
            {
                best = Some((solid_inside_count, is_inside));
            }
        }
        Ok(best.map(|(_, is_inside)| is_inside))
    }
}
