//! The square lattice.

use glam::{DVec2, DVec3, dvec2, dvec3};
use serde::{Deserialize, Serialize};

use super::{Cell, Edge, Grid, Landmarks, Outlines, Rows, Side, Sides, Spot, rectangle::Rectangle};
use crate::Result;

/// Square cells. Sides 0 to 3 face east, north, west and south; a cell's centre is (column, row).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Square(Rectangle);

const CORNERS: [DVec2; 4] = [dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0), dvec2(-1.0, -1.0)];

impl Square {
    /// A grid of `width` columns and `height` rows.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Rectangle::new(width, height).map(Self)
    }
}

impl Grid for Square {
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
        4
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        self.0.step(spot, side as usize & 3)
    }

    #[inline(always)]
    fn back(&self, _: Spot, side: Side) -> Side {
        side ^ 2
    }

    #[inline(always)]
    fn along_x(&self, _: Spot) -> Sides {
        Sides(0b0101)
    }

    #[inline(always)]
    fn around(&self, spot: Spot, visit: impl FnMut(Side, Spot)) {
        self.0.around(spot, Rectangle::DIRECTIONS, visit);
    }

    fn innermost(&self) -> Cell {
        self.0.innermost()
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        self.0.border()
    }
}

impl Rows for Square {
    const PREVIOUS: Side = 2;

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
    fn up(&self, _: u32) -> [Side; 2] {
        [1, 1]
    }

    #[inline(always)]
    fn down(&self, _: u32) -> [Side; 2] {
        [3, 3]
    }
}

impl Outlines for Square {
    #[inline(always)]
    fn center(&self, spot: Spot) -> DVec3 {
        dvec3(spot.column.into(), spot.row.into(), 0.0)
    }

    fn corner_count(&self) -> usize {
        (self.0.width as usize + 1) * (self.0.height as usize + 1)
    }

    fn corner(&self, spot: Spot, edge: Edge) -> usize {
        let offset = CORNERS[edge as usize];
        let column = spot.column as usize + usize::from(offset.x > 0.0);
        let row = spot.row as usize + usize::from(offset.y > 0.0);
        column + row * (self.0.width as usize + 1)
    }

    #[inline(always)]
    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let offset = CORNERS[edge as usize & 3].lerp(CORNERS[(edge as usize + 1) & 3], share);
        self.center(spot) + offset.extend(0.0) * (0.5 - inset)
    }

    #[inline(always)]
    fn runs_on(&self, _: Spot) -> [Sides; 2] {
        [Sides::all(4); 2]
    }
}

impl Landmarks for Square {
    fn place(&self, column: i64, row: i64) -> Result<Cell> {
        self.0.place(column, row)
    }

    fn near(&self, point: DVec2) -> Option<Spot> {
        self.0.nearest(point.x, point.y)
    }

    fn middle(&self) -> DVec2 {
        dvec2((self.0.width - 1).into(), (self.0.height - 1).into()) / 2.0
    }

    fn period(&self) -> [Option<f64>; 2] {
        [Some(self.0.width.into()), Some(self.0.height.into())]
    }
}
