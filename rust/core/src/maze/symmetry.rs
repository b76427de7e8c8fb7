//! Mirror and turn symmetry.

use glam::{DMat2, DVec2};

use crate::{
    Result,
    grid::{Cell, Landmarks},
    memory,
    parameter::choices,
};

choices! {
    /// How a maze maps onto itself.
    pub enum Symmetry {
        /// No symmetry
        None = 0, "none", "None";
        /// The right half mirrors the left
        MirrorX = 1, "mirror_x", "Mirror X";
        /// The top half mirrors the bottom
        MirrorY = 2, "mirror_y", "Mirror Y";
        /// Four quarters that mirror each other
        MirrorXy = 3, "mirror_xy", "Mirror X and Y";
        /// The same after half a turn
        HalfTurn = 4, "half_turn", "Half Turn";
        /// The same after a quarter turn
        QuarterTurn = 5, "quarter_turn", "Quarter Turn";
    }
}

/// Marks a cell whose image is not on the grid.
pub const NO_IMAGE: Cell = Cell::MAX;

impl Symmetry {
    /// For each mirroring or turn, the cell that each cell lands on.
    pub(super) fn images<G: Landmarks>(self, grid: &G) -> Result<Vec<Vec<Cell>>> {
        let [flip_x, flip_y] = [DVec2::new(-1.0, 1.0), DVec2::new(1.0, -1.0)].map(DMat2::from_diagonal);
        let quarter = DMat2::from_cols(DVec2::Y, DVec2::NEG_X);
        let moves: &[DMat2] = match self {
            Self::None => return Ok(Vec::new()),
            Self::MirrorX => &[flip_x],
            Self::MirrorY => &[flip_y],
            Self::MirrorXy => &[flip_x, flip_y, -DMat2::IDENTITY],
            Self::HalfTurn => &[-DMat2::IDENTITY],
            Self::QuarterTurn => &[quarter, -DMat2::IDENTITY, -quarter],
        };
        let middle = grid.middle();
        let image = |change: DMat2, spot| {
            let point = middle + change * (grid.center(spot).truncate() - middle);
            let exact = grid
                .near(point)
                .filter(|&found| grid.center(found).truncate().distance_squared(point) < 1e-6);
            exact.map_or(NO_IMAGE, |found| found.cell)
        };
        moves.iter().map(|&change| memory::collect(grid.spots().map(|spot| image(change, spot)))).collect()
    }
}
