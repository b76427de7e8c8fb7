//! The list of grids, and ways to name one or a cell in it.

use serde::{Deserialize, Serialize};

use super::{
    Cell, Circle, Grid, Hex, Landmarks, Masked, Octagon, Outlines, Square, Style, Surface, Triangle,
};
use crate::{
    Error, Result,
    error::require,
    parameter::{Kind, choices},
};

choices! {
    /// The shape of the cells.
    pub enum Shape {
        /// Square cells in rows and columns
        Square = 0, "square", "Square";
        /// Six-sided cells, with every second row shifted by half a cell
        Hex = 1, "hex", "Hexagon";
        /// Triangles that point up and down in turn
        Triangle = 3, "triangle", "Triangle";
        /// Rings around a round room, with curved walls
        Circle = 2, "circle", "Circle";
        /// Octagons and squares, like the two colors of a chessboard
        Octagon = 4, "octagon", "Octagon";
        /// Irregular, organic cells that change with the seed
        Voronoi = 5, "voronoi", "Voronoi";
        /// Each face of a mesh is a cell; in Python, call maze_on_mesh
        Mesh = 6, "mesh", "Mesh";
    }
}

impl Shape {
    /// Whether each cell has a column and a row.
    pub(crate) fn has_places(self) -> bool {
        match self {
            Self::Square | Self::Hex | Self::Triangle | Self::Circle | Self::Octagon => true,
            Self::Voronoi | Self::Mesh => false,
        }
    }

    /// Whether its grid has `Rows`, so that it can be carved row by row.
    pub(crate) fn carves_in_rows(self) -> bool {
        match self {
            Self::Square | Self::Hex | Self::Circle => true,
            Self::Triangle | Self::Octagon | Self::Voronoi | Self::Mesh => false,
        }
    }
}

/// A cell as a user names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Place {
    /// By its number.
    Cell(Cell),
    /// By its column and row. Negative ones count back from the end, so (-1, -1) is the last cell.
    At(i64, i64),
}

impl Place {
    /// Reads a number or a pair. `name` is the parameter that an error blames.
    pub fn read(name: &str, value: serde_json::Value) -> Result<Self> {
        Kind::Place.check(name, &value)?;
        serde_json::from_value(value)
            .map_err(|error| Error::InvalidParameter(format!("{name}: {error}").into()))
    }
}

/// A grid of any shape.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum AnyGrid {
    Square(Square),
    Hex(Hex),
    Triangle(Triangle),
    Circle(Circle),
    Octagon(Octagon),
    Surface(Surface),
    Masked(Masked),
}

/// Evaluates an expression with the concrete grid inside an [`AnyGrid`]. A second arm may treat a
/// masked grid apart.
#[macro_export]
macro_rules! with_grid {
    ($any:expr, $grid:ident => $body:expr) => {
        $crate::with_grid!($any, $grid => $body, $grid => $body)
    };
    ($any:expr, $grid:ident => $body:expr, $masked:pat => $otherwise:expr) => {
        match $any {
            $crate::grid::AnyGrid::Square($grid) => $body,
            $crate::grid::AnyGrid::Hex($grid) => $body,
            $crate::grid::AnyGrid::Triangle($grid) => $body,
            $crate::grid::AnyGrid::Circle($grid) => $body,
            $crate::grid::AnyGrid::Octagon($grid) => $body,
            $crate::grid::AnyGrid::Surface($grid) => $body,
            $crate::grid::AnyGrid::Masked($masked) => $otherwise,
        }
    };
}

impl AnyGrid {
    /// The shape of the cells.
    pub fn shape(&self) -> Shape {
        match self {
            Self::Square(_) => Shape::Square,
            Self::Hex(_) => Shape::Hex,
            Self::Triangle(_) => Shape::Triangle,
            Self::Circle(_) => Shape::Circle,
            Self::Octagon(_) => Shape::Octagon,
            Self::Surface(surface) if surface.style().flat => Shape::Voronoi,
            Self::Surface(_) => Shape::Mesh,
            Self::Masked(masked) => masked.whole().shape(),
        }
    }

    /// How many cells there are.
    pub fn cell_count(&self) -> usize {
        with_grid!(self, grid => grid.cell_count())
    }

    /// About how many bytes it takes as JSON.
    pub(crate) fn stored_size(&self) -> usize {
        match self {
            Self::Surface(surface) => surface.stored_size(),
            Self::Masked(masked) => masked.whole().stored_size() + masked.whole().cell_count() / 6,
            _ => 0,
        }
    }

    /// What holds for the whole grid.
    pub fn style(&self) -> Style {
        with_grid!(self, grid => grid.style())
    }

    /// The cell at a place, where the grid is stacked `levels` high. A column and row lie on `level`.
    /// `name` is the parameter that an error blames.
    pub fn find(&self, name: &str, place: Place, levels: u32, level: u32) -> Result<Cell> {
        let count = self.cell_count() as u32;
        match place {
            Place::Cell(cell) => {
                let last = count * levels - 1;
                require!(
                    cell <= last,
                    InvalidParameter,
                    "`{name}` must be a cell from 0 to {last}, not {cell}"
                );
                Ok(cell)
            }
            Place::At(column, row) => with_grid!(self, grid => grid.place(column, row))
                .map(|cell| cell + level * count)
                .map_err(|error| Error::InvalidParameter(crate::message!("`{name}` {error}"))),
        }
    }
}
