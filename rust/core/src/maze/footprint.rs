//! From a recipe to its grid: the shape, cut to the outline and the mask.

use glam::DVec2;

use super::{MazeRecipe, Symmetry, pieces::Pieces, symmetry::NO_IMAGE};
use crate::{
    Error, Result,
    error::require,
    grid::{self, AnyGrid, Circle, Hex, Landmarks, Masked, Octagon, Outline, Shape, Square, Triangle},
    memory, with_grid,
};

impl MazeRecipe {
    /// The uncut grid, which takes no memory. Hexagons stand in for the cells of a Voronoi diagram.
    pub(crate) fn lattice(&self) -> Result<AnyGrid> {
        let chunks = if self.endless { self.chunks } else { [1; 2] };
        let (width, height) = (self.width.saturating_mul(chunks[0]), self.height.saturating_mul(chunks[1]));
        Ok(match self.shape {
            Shape::Square => AnyGrid::Square(Square::new(width, height)?),
            Shape::Hex | Shape::Voronoi => AnyGrid::Hex(Hex::new(width, height)?),
            Shape::Triangle => AnyGrid::Triangle(Triangle::new(width, height)?),
            Shape::Circle => AnyGrid::Circle(Circle::new(self.rings)?),
            Shape::Octagon => AnyGrid::Octagon(Octagon::new(width, height)?),
            Shape::Mesh => {
                return Err(Error::ParameterConflict(crate::message!(
                    "`shape` mesh needs a mesh to grow on; call maze_on_mesh"
                )));
            }
        })
    }

    /// The grid of one floor.
    pub fn grid(&self) -> Result<AnyGrid> {
        self.check()?;
        let (whole, kept) = if self.shape == Shape::Voronoi {
            let (surface, inner) = grid::voronoi(self.width, self.height, self.seed)?;
            (AnyGrid::Surface(surface), inner)
        } else if self.outline == Outline::Rectangle && self.mask.is_none() && self.symmetry == Symmetry::None
        {
            return self.lattice();
        } else {
            let lattice = self.lattice()?;
            let all = memory::collect(std::iter::repeat_n(true, lattice.cell_count()))?;
            (lattice, all)
        };
        let kept = with_grid!(&whole, grid => self.cut(grid, kept)?);
        require!(
            kept.contains(&true),
            Unsatisfiable,
            "the outline and mask leave no cell at this size; raise `width` and `height`"
        );
        if kept.contains(&false) { Masked::new(whole, &kept).map(AnyGrid::Masked) } else { Ok(whole) }
    }

    fn cut<G: Landmarks>(&self, grid: &G, mut kept: Vec<bool>) -> Result<Vec<bool>> {
        // The figures reach half a cell past the outermost centres.
        let [low, high] = match self.shape {
            Shape::Voronoi => [DVec2::ZERO, DVec2::new((self.width - 1).into(), (self.height - 1).into())],
            _ => grid.bounds().map(|bound| bound.truncate()),
        };
        let (middle, reach) = (low.midpoint(high), (high - low + 1.0) / 2.0);
        for (spot, kept) in grid.spots().zip(&mut kept) {
            let point = ((grid.center(spot).truncate() - middle) / reach).clamp(DVec2::NEG_ONE, DVec2::ONE);
            *kept &= self.outline.holds(point) && self.mask.as_ref().is_none_or(|mask| mask.holds(point));
        }

        let before = kept.iter().filter(|&&kept| kept).count();
        let images = self.symmetry.images(grid)?;
        for cell in 0..kept.len() {
            kept[cell] &= images.iter().all(|image| image[cell] != NO_IMAGE && kept[image[cell] as usize]);
        }
        let after = kept.iter().filter(|&&kept| kept).count();
        // A ragged edge may lose a row of cells to symmetry, but a picture must not lose its form.
        require!(
            self.mask.is_none() || 10 * after >= 8 * before,
            ParameterConflict,
            "`symmetry` {} needs a mask that has it too, and only {after} of this one's {before} cells do",
            self.symmetry.name()
        );

        if self.mask.is_none() {
            // The tip of a built-in outline may hold a stray cell.
            let pieces = Pieces::find(grid, |cell| kept[cell as usize])?;
            let largest = pieces.largest();
            let first =
                (0..).zip(&kept).find(|&(cell, _)| pieces.of(cell) == largest).map_or(0, |(cell, _)| cell);
            let twins =
                images.iter().filter(|_| kept[first as usize]).map(|image| pieces.of(image[first as usize]));
            let wanted: Vec<usize> = twins.chain([largest]).collect();
            (0..).zip(&mut kept).for_each(|(cell, kept)| *kept &= wanted.contains(&pieces.of(cell)));
        }
        Ok(kept)
    }
}
