//! The lattice of octagons and squares.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use glam::{DVec2, DVec3, dvec2, dvec3};
use serde::{Deserialize, Serialize};

use super::{Cell, Edge, Grid, Landmarks, Outlines, Side, Sides, Spot, Style, rectangle::Rectangle};
use crate::Result;

/// Octagons and squares on the two colours of a chessboard, starting with an octagon. A cell's centre
/// is (column, row), and side 0 faces east.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Octagon(Rectangle);

/// An octagon's sides. A square has every second one.
const DIRECTIONS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// 1 for a square and 0 for an octagon: the shift from its sides to [`DIRECTIONS`].
#[inline(always)]
fn square(spot: Spot) -> u8 {
    ((spot.column ^ spot.row) & 1) as u8
}

/// A corner from the centre of a cell whose sides are one unit from it.
#[inline(always)]
fn corner_offset(spot: Spot, corner: Edge) -> DVec3 {
    const T: f64 = SQRT_2 - 1.0;
    const OCTAGON: [[f64; 2]; 8] =
        [[1.0, -T], [1.0, T], [T, 1.0], [-T, 1.0], [-1.0, T], [-1.0, -T], [-T, -1.0], [T, -1.0]];
    let [x, y] = OCTAGON[(corner << square(spot)) as usize & 7];
    if square(spot) == 1 { dvec3(x.signum(), y.signum(), 0.0) } else { dvec3(x, y, 0.0) }
}

impl Octagon {
    /// A grid of `width` columns and `height` rows.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Rectangle::new(width, height).map(Self)
    }
}

impl Grid for Octagon {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.0.cell_count()
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Spot {
        self.0.at(cell)
    }

    #[inline(always)]
    fn side_count(&self, spot: Spot) -> Side {
        8 >> square(spot)
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        let [right, up] = DIRECTIONS[(side << square(spot)) as usize & 7];
        self.0.shifted(spot, right, up)
    }

    #[inline(always)]
    fn back(&self, spot: Spot, side: Side) -> Side {
        let direction = side << square(spot);
        // Only a straight step from an octagon reaches a square.
        (direction ^ 4) >> (!(square(spot) | direction) & 1)
    }

    #[inline(always)]
    fn along_x(&self, spot: Spot) -> Sides {
        // The diagonals are shared out, one line to each axis.
        [Sides(0b0011_0011), Sides(0b0101)][square(spot) as usize]
    }

    #[inline(always)]
    fn around(&self, spot: Spot, visit: impl FnMut(Side, Spot)) {
        match square(spot) {
            0 => self.0.around(spot, DIRECTIONS, visit),
            _ => self.0.around(spot, Rectangle::DIRECTIONS, visit),
        }
    }

    fn innermost(&self) -> Cell {
        self.0.innermost()
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        self.0.border()
    }
}

impl Outlines for Octagon {
    fn style(&self) -> Style {
        Style { thickest_wall: 0.4, ..Style::LATTICE }
    }

    #[inline(always)]
    fn center(&self, spot: Spot) -> DVec3 {
        dvec3(spot.column.into(), spot.row.into(), 0.0)
    }

    fn corner_count(&self) -> usize {
        4 * (self.0.width as usize + 2) * (self.0.height as usize + 2)
    }

    fn corner(&self, spot: Spot, edge: Edge) -> usize {
        // Every corner belongs to one square, which may lie just outside the grid.
        let point = self.point(spot, edge, 0.0, 0.0).truncate() + 1.0;
        let (owner, offset) = (point.round(), point - point.round());
        4 * (owner.x as usize + owner.y as usize * (self.0.width as usize + 2))
            + usize::from(offset.x > 0.0)
            + 2 * usize::from(offset.y > 0.0)
    }

    #[inline(always)]
    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let reach = [FRAC_1_SQRT_2, 1.0 - FRAC_1_SQRT_2][square(spot) as usize];
        self.center(spot)
            + corner_offset(spot, edge).lerp(corner_offset(spot, edge + 1), share) * (reach - inset)
    }
}

impl Landmarks for Octagon {
    fn place(&self, column: i64, row: i64) -> Result<Cell> {
        self.0.place(column, row)
    }

    fn near(&self, point: DVec2) -> Option<Spot> {
        self.0.nearest(point.x, point.y)
    }

    fn middle(&self) -> DVec2 {
        dvec2(((self.0.width - 1) / 2).into(), ((self.0.height - 1) / 2).into())
    }

    fn period(&self) -> [Option<f64>; 2] {
        [self.0.width, self.0.height].map(|count| count.is_multiple_of(2).then_some(count.into()))
    }
}
