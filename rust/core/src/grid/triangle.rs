//! The triangular lattice.

use glam::{DVec2, DVec3, dvec2, dvec3};
use serde::{Deserialize, Serialize};

use super::{Cell, Edge, Grid, Landmarks, Outlines, Side, Sides, Spot, Style, rectangle::Rectangle};
use crate::Result;

/// Triangles whose centres are one unit apart. The first points up, and they alternate along rows and
/// columns. Side 0 faces right.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Triangle(Rectangle);

pub const COLUMN_WIDTH: f64 = super::hex::ROW_HEIGHT;
pub const ROW_HEIGHT: f64 = 1.5;

/// By whether the cell points down, and the side: one of [`Rectangle::DIRECTIONS`], and the way back.
const DIRECTION: [[u8; 4]; 2] = [[0, 2, 3, 0], [0, 1, 2, 0]];
const BACK: [[Side; 4]; 2] = [[2, 0, 1, 0], [1, 2, 0, 0]];
/// Likewise each corner from the centre, in columns and half units.
const CORNERS: [[[i32; 2]; 3]; 2] = [[[1, -1], [0, 2], [-1, -1]], [[0, -2], [1, 1], [-1, 1]]];

#[inline(always)]
fn points_down(spot: Spot) -> usize {
    ((spot.column ^ spot.row) & 1) as usize
}

impl Triangle {
    /// A grid of `height` rows of `width` cells.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Rectangle::new(width, height).map(Self)
    }

    /// Whether passages can join all cells. In a single column they only join pairs.
    pub(crate) fn is_connected(&self) -> bool {
        self.0.width > 1 || self.0.height == 1
    }
}

impl Grid for Triangle {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.0.cell_count()
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Spot {
        self.0.at(cell)
    }

    #[inline(always)]
    fn side_count(&self, _: Spot) -> Side {
        3
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        self.0.step(spot, DIRECTION[points_down(spot)][side as usize & 3] as usize & 3)
    }

    #[inline(always)]
    fn back(&self, spot: Spot, side: Side) -> Side {
        BACK[points_down(spot)][side as usize & 3]
    }

    #[inline(always)]
    fn along_x(&self, spot: Spot) -> Sides {
        [Sides(0b011), Sides(0b101)][points_down(spot)]
    }

    #[inline(always)]
    fn around(&self, spot: Spot, visit: impl FnMut(Side, Spot)) {
        let down = points_down(spot) as i32;
        self.0.around(spot, [[1, 0], [down - 1, down], [-down, down - 1]], visit);
    }

    fn innermost(&self) -> Cell {
        self.0.innermost()
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        self.0.border().filter(|&spot| !self.outer_sides(spot).is_empty())
    }
}

impl Outlines for Triangle {
    #[inline(always)]
    fn style(&self) -> Style {
        Style { unit: ROW_HEIGHT, ..Style::LATTICE }
    }

    #[inline(always)]
    fn center(&self, spot: Spot) -> DVec3 {
        dvec3(
            f64::from(spot.column) * COLUMN_WIDTH,
            f64::from(spot.row) * ROW_HEIGHT + points_down(spot) as f64 / 2.0,
            0.0,
        )
    }

    fn corner_count(&self) -> usize {
        (self.0.width as usize + 2) * (self.0.height as usize + 1)
    }

    fn corner(&self, spot: Spot, edge: Edge) -> usize {
        let [right, up] = CORNERS[points_down(spot)][edge as usize];
        (spot.column + 1).wrapping_add_signed(right) as usize
            + (spot.row as usize + usize::from(up > 0)) * (self.0.width as usize + 2)
    }

    #[inline(always)]
    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let offset = |corner: Edge| {
            let [right, up] = CORNERS[points_down(spot)][corner as usize % 3];
            dvec3(f64::from(right) * COLUMN_WIDTH, f64::from(up) / 2.0, 0.0)
        };
        self.center(spot) + offset(edge).lerp(offset(edge + 1), share) * (1.0 - 2.0 * inset)
    }
}

impl Landmarks for Triangle {
    fn place(&self, column: i64, row: i64) -> Result<Cell> {
        self.0.place(column, row)
    }

    fn near(&self, point: DVec2) -> Option<Spot> {
        self.0.nearest(point.x / COLUMN_WIDTH, (point.y - 0.25) / ROW_HEIGHT)
    }

    fn middle(&self) -> DVec2 {
        dvec2(
            f64::from((self.0.width - 1) / 2) * COLUMN_WIDTH,
            f64::from(self.0.height / 2) * ROW_HEIGHT - 0.5,
        )
    }

    fn period(&self) -> [Option<f64>; 2] {
        [(self.0.width, COLUMN_WIDTH), (self.0.height, ROW_HEIGHT)]
            .map(|(count, size)| count.is_multiple_of(2).then(|| f64::from(count) * size))
    }
}
