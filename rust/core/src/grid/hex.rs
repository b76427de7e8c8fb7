//! The hexagonal lattice.

use glam::{DVec2, DVec3, dvec2, dvec3};
use serde::{Deserialize, Serialize};

use super::{Cell, Edge, Grid, Landmarks, Outlines, Rows, Side, Sides, Spot, rectangle::Rectangle};
use crate::Result;

/// Hexagons one unit wide with a corner at the top; odd rows lie half a cell to the right. Side 0
/// faces east.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hex(Rectangle);

/// By the row's parity and the side. Eight entries let a mask stand in for a bounds check.
const RIGHT: [[i32; 8]; 2] = [[1, 0, -1, -1, -1, 0, 0, 0], [1, 1, 0, -1, 0, 1, 0, 0]];
const UP: [i32; 8] = [0, 1, 1, 0, -1, -1, 0, 0];
const BACK: [Side; 8] = [3, 4, 5, 0, 1, 2, 0, 0];

pub const ROW_HEIGHT: f64 = 0.866_025_403_784_438_6;
/// Each corner from the centre, in half columns and thirds of a row.
const CORNERS: [[i32; 2]; 6] = [[1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1], [0, -2]];

#[inline(always)]
fn corner_offset(corner: Edge) -> DVec3 {
    let [right, up] = CORNERS[corner as usize % 6];
    dvec3(f64::from(right) / 2.0, f64::from(up) * (ROW_HEIGHT / 3.0), 0.0)
}

impl Hex {
    /// A grid of `height` rows of `width` cells.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Rectangle::new(width, height).map(Self)
    }
}

impl Grid for Hex {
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
        6
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        let side = side as usize & 7;
        self.0.shifted(spot, RIGHT[spot.row as usize & 1][side], UP[side])
    }

    #[inline(always)]
    fn back(&self, _: Spot, side: Side) -> Side {
        BACK[side as usize & 7]
    }

    #[inline(always)]
    fn along_x(&self, _: Spot) -> Sides {
        Sides(0b00_1001)
    }

    #[inline(always)]
    fn around(&self, spot: Spot, visit: impl FnMut(Side, Spot)) {
        let shift = (spot.row & 1) as i32;
        self.0.around(
            spot,
            [[1, 0], [shift, 1], [shift - 1, 1], [-1, 0], [shift - 1, -1], [shift, -1]],
            visit,
        );
    }

    fn innermost(&self) -> Cell {
        self.0.innermost()
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        self.0.border()
    }
}

impl Rows for Hex {
    const PREVIOUS: Side = 3;

    fn row_count(&self) -> u32 {
        self.0.height
    }

    #[inline(always)]
    fn row_len(&self, _: u32) -> u32 {
        self.0.width
    }

    #[inline(always)]
    fn spot(&self, column: u32, row: u32) -> Spot {
        self.0.spot(column, row)
    }

    #[inline(always)]
    fn up(&self, row: u32) -> [Side; 2] {
        [[1, 2], [2, 1]][row as usize & 1]
    }

    #[inline(always)]
    fn down(&self, row: u32) -> [Side; 2] {
        [[5, 4], [4, 5]][row as usize & 1]
    }
}

impl Outlines for Hex {
    #[inline(always)]
    fn center(&self, spot: Spot) -> DVec3 {
        dvec3(f64::from(2 * spot.column + (spot.row & 1)) / 2.0, f64::from(spot.row) * ROW_HEIGHT, 0.0)
    }

    fn corner_count(&self) -> usize {
        (2 * self.0.width as usize + 2) * (self.0.height as usize + 1)
    }

    fn corner(&self, spot: Spot, edge: Edge) -> usize {
        // Corners lie on a zigzag line between each two rows, one for each half column.
        let [right, up] = CORNERS[edge as usize];
        let along = (2 * spot.column + (spot.row & 1) + 1).wrapping_add_signed(right) as usize;
        let line = spot.row as usize + usize::from(up > 0);
        along + line * (2 * self.0.width as usize + 2)
    }

    #[inline(always)]
    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let offset = corner_offset(edge).lerp(corner_offset(edge + 1), share);
        self.center(spot) + offset * (1.0 - 2.0 * inset)
    }
}

impl Landmarks for Hex {
    fn place(&self, column: i64, row: i64) -> Result<Cell> {
        self.0.place(column, row)
    }

    fn near(&self, point: DVec2) -> Option<Spot> {
        let row = (point.y / ROW_HEIGHT).round();
        self.0.nearest(point.x - row % 2.0 / 2.0, row)
    }

    fn middle(&self) -> DVec2 {
        dvec2(f64::from(self.0.width - 1) / 2.0, f64::from((self.0.height - 1) / 2) * ROW_HEIGHT)
    }

    fn period(&self) -> [Option<f64>; 2] {
        [
            Some(self.0.width.into()),
            self.0.height.is_multiple_of(2).then(|| f64::from(self.0.height) * ROW_HEIGHT),
        ]
    }
}
