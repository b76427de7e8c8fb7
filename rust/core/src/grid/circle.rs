//! Rings of cells around a round room.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{Cell, Edge, Grid, Landmarks, Outlines, Rows, Side, Sides, Spot, Style, rectangle::within};
use crate::{Error, Result, error::require};

/// Ring 0 is one cell of radius 1 at the origin, with eight sides. Ring `r` spans the radii `r` to
/// `r + 1`, and its columns go anticlockwise from the x axis. Ring 1 has eight cells, and the count
/// doubles whenever the radius does, so a cell's inner side is always 0.79 to 1.57 units long.
///
/// Sides 0 to 3 face anticlockwise, inward, clockwise and outward. Where the next ring doubles,
/// side 4 faces outward too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Size")]
pub struct Circle {
    rings: u32,
}

#[derive(Deserialize)]
struct Size {
    rings: u32,
}

impl TryFrom<Size> for Circle {
    type Error = Error;

    fn try_from(size: Size) -> Result<Self> {
        Self::new(size.rings)
    }
}

const ANTICLOCKWISE: Side = 0;
const INWARD: Side = 1;
const CLOCKWISE: Side = 2;
const OUTWARD: Side = 3;

/// A full circle is drawn with at least this many straight pieces.
const SEGMENTS: u32 = 64;

/// The cells in any ring but the centre.
#[inline(always)]
fn ring_len(ring: u32) -> u32 {
    8 << (ring | 1).ilog2()
}

/// The first cell of any ring but the centre.
#[inline(always)]
fn ring_start(ring: u32) -> Cell {
    let band = 1 << (ring | 1).ilog2();
    1 + 8 * (band * band - 1) / 3 + (ring - band) * 8 * band
}

/// Whether a ring has more cells than the one inside it; true of the centre too.
#[inline(always)]
fn doubles(ring: u32) -> bool {
    ring & ring.wrapping_sub(1) == 0
}

fn direction(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}

/// The angle by which a wall along a radius shortens an arc.
fn setback(radius: f64, inset: f64) -> f64 {
    libm::asin(inset / radius)
}

impl Circle {
    /// The most rings, which hold just under [`MAX_CELLS`](super::MAX_CELLS).
    pub const MAX_RINGS: u32 = 9000;

    /// A grid of `rings` rings, counting the centre.
    pub fn new(rings: u32) -> Result<Self> {
        let most = Self::MAX_RINGS;
        require!(
            (1..=most).contains(&rings),
            InvalidParameter,
            "`rings` must be from 1 to {most}, not {rings}"
        );
        Ok(Self { rings })
    }

    /// Whether each cell of a ring has several outward sides.
    #[inline(always)]
    fn splits(&self, ring: u32) -> bool {
        doubles(ring + 1) && (ring + 1 < self.rings || ring == 0)
    }

    /// Which of the cell's outward sides this is, of how many; `None` for any other side.
    #[inline(always)]
    fn outward(&self, spot: Spot, side: Side) -> Option<(u32, u32)> {
        let first = if spot.row == 0 { 0 } else { OUTWARD };
        Some((side.checked_sub(first)?.into(), (self.side_count(spot) - first).into()))
    }

    /// The angle at a number of columns round a ring.
    fn angle(&self, ring: u32, columns: f64) -> f64 {
        TAU * columns / f64::from(self.row_len(ring))
    }

    /// A step from the centre, or from a ring beside the border or a doubling.
    #[inline(never)]
    fn uneven_step(&self, spot: Spot, side: Side) -> Option<Spot> {
        let Spot { column, row, .. } = spot;
        let len = self.row_len(row);
        Some(match (self.outward(spot, side), side) {
            (Some(_), _) if row + 1 == self.rings => return None,
            (Some((index, count)), _) => self.spot(column * count + index, row + 1),
            (None, INWARD) => self.spot(column * self.row_len(row - 1) / len, row - 1),
            (None, ANTICLOCKWISE) => self.spot((column + 1) % len, row),
            (None, _) => self.spot((column + len - 1) % len, row),
        })
    }

    /// Whether a ring is as long as both of its neighbours, as nearly all are.
    #[inline(always)]
    fn is_even(&self, ring: u32) -> bool {
        !doubles(ring) && !doubles(ring + 1) && ring + 1 < self.rings
    }

    #[inline(always)]
    fn even_step(spot: Spot, side: Side) -> Spot {
        let around = [1, 0, -1, 0][side as usize & 3];
        let outward = [0, -1, 0, 1][side as usize & 3];
        let len = ring_len(spot.row);
        let column = spot.column.wrapping_add_signed(around) & (len - 1);
        let cell = (spot.cell - spot.column + column).wrapping_add_signed(outward * len as i32);
        Spot { cell, column, row: spot.row.wrapping_add_signed(outward) }
    }
}

impl Grid for Circle {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        ring_start(self.rings) as usize
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Spot {
        if cell == 0 {
            return Spot { cell, column: 0, row: 0 };
        }
        // The rings from 2^power on start at cell (8 * 4^power - 5) / 3.
        let power = ((3 * cell + 5).ilog2() - 3) / 2;
        let offset = cell - ((8 << (2 * power)) - 5) / 3;
        Spot { cell, column: offset & ((8 << power) - 1), row: (1 << power) + (offset >> (power + 3)) }
    }

    #[inline(always)]
    fn side_count(&self, spot: Spot) -> Side {
        match (self.splits(spot.row), spot.row) {
            (false, _) => 4,
            (true, 0) => 8,
            (true, _) => 5,
        }
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        if self.is_even(spot.row) { Some(Self::even_step(spot, side)) } else { self.uneven_step(spot, side) }
    }

    #[inline(always)]
    fn back(&self, spot: Spot, side: Side) -> Side {
        match (spot.row, side) {
            _ if self.is_even(spot.row) => side ^ 2,
            (0, _) | (_, OUTWARD..) => INWARD,
            (1, INWARD) => spot.column as Side,
            (ring, INWARD) if doubles(ring) => OUTWARD + (spot.column & 1) as Side,
            _ => side ^ 2,
        }
    }

    #[inline(always)]
    fn along_x(&self, spot: Spot) -> Sides {
        (Sides::only(ANTICLOCKWISE) | Sides::only(CLOCKWISE)).when(spot.row > 0)
    }

    fn innermost(&self) -> Cell {
        0
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        (0..self.row_len(self.rings - 1)).map(|column| self.spot(column, self.rings - 1))
    }

    #[inline(always)]
    fn around(&self, spot: Spot, mut visit: impl FnMut(Side, Spot)) {
        if self.is_even(spot.row) {
            for side in 0..4 {
                visit(side, Self::even_step(spot, side));
            }
        } else {
            for side in 0..self.side_count(spot) {
                if let Some(neighbor) = self.uneven_step(spot, side) {
                    visit(side, neighbor);
                }
            }
        }
    }
}

impl Rows for Circle {
    const PREVIOUS: Side = CLOCKWISE;
    const RINGS: bool = true;

    fn row_count(&self) -> u32 {
        self.rings
    }

    #[inline(always)]
    fn row_len(&self, row: u32) -> u32 {
        if row == 0 { 1 } else { ring_len(row) }
    }

    #[inline(always)]
    fn spot(&self, column: u32, row: u32) -> Spot {
        Spot { cell: if row == 0 { 0 } else { ring_start(row) + column }, column, row }
    }

    #[inline(always)]
    fn up(&self, row: u32) -> [Side; 2] {
        if row == 0 { [1, 5] } else { [OUTWARD, OUTWARD + Side::from(self.splits(row))] }
    }

    #[inline(always)]
    fn down(&self, _: u32) -> [Side; 2] {
        [INWARD; 2]
    }
}

impl Outlines for Circle {
    fn style(&self) -> Style {
        Style { thickest_wall: 0.6, curved: true, ..Style::LATTICE }
    }

    fn center(&self, spot: Spot) -> DVec3 {
        let radius = if spot.row == 0 { 0.0 } else { f64::from(spot.row) + 0.5 };
        direction(self.angle(spot.row, f64::from(spot.column) + 0.5)).extend(0.0) * radius
    }

    fn corner_count(&self) -> usize {
        self.cell_count() + ring_len(self.rings) as usize
    }

    fn corner(&self, spot: Spot, edge: Edge) -> usize {
        let side = edge as Side;
        // A corner has the number of the cell whose inner clockwise corner it is, or would be.
        let count = u32::from(self.side_count(spot)) - if spot.row == 0 { 0 } else { 3 };
        let outer_len = self.row_len(spot.row) * count;
        let (ring, column) = match (self.outward(spot, side), side) {
            (Some((index, _)), _) => (spot.row + 1, spot.column * count + index),
            (None, ANTICLOCKWISE) => (spot.row + 1, (spot.column + 1) * count % outer_len),
            (None, INWARD) => (spot.row, (spot.column + 1) % ring_len(spot.row)),
            (None, _) => (spot.row, spot.column),
        };
        self.spot(column, ring).cell as usize
    }

    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let side = edge as Side;
        let (ring, column) = (f64::from(spot.row), f64::from(spot.column));
        let (inner, outer) = (ring + inset, ring + 1.0 - inset);
        let angle = |part: f64| self.angle(spot.row, column + part);
        let between = |from: f64, to: f64| from + (to - from) * share;
        let (radius, angle) = match (self.outward(spot, side), side) {
            (Some((index, count)), _) => {
                // A wall that butts on from outside is as wide here as it is in its own ring.
                let margin = |butted: bool| {
                    setback(if butted || spot.row == 0 { ring + 1.0 + inset } else { outer }, inset)
                };
                let from = angle(f64::from(index) / f64::from(count)) + margin(index > 0);
                let to = angle(f64::from(index + 1) / f64::from(count)) - margin(index + 1 < count);
                (outer, between(from, to))
            }
            (None, INWARD) => {
                let margin = setback(inner, inset);
                (inner, between(angle(1.0) - margin, angle(0.0) + margin))
            }
            (None, ANTICLOCKWISE) => {
                let radius = between(outer, inner);
                (radius, angle(1.0) - setback(radius, inset))
            }
            (None, _) => {
                let radius = between(inner, outer);
                (radius, angle(0.0) + setback(radius, inset))
            }
        };
        direction(angle).extend(0.0) * radius
    }

    fn normal(&self, spot: Spot, edge: Edge, point: DVec3) -> DVec3 {
        let around =
            |part: f64| direction(self.angle(spot.row, f64::from(spot.column) + part)).perp().extend(0.0);
        match (self.outward(spot, edge as Side), edge as Side) {
            (Some(_), _) => point.normalize(),
            (None, INWARD) => -point.normalize(),
            (None, ANTICLOCKWISE) => around(1.0),
            (None, _) => -around(0.0),
        }
    }

    #[inline(always)]
    fn segments(&self, spot: Spot, edge: Edge) -> u32 {
        let side = edge as Side;
        if spot.row >= SEGMENTS / 8 {
            return 1;
        }
        match (self.outward(spot, side), side) {
            (Some((_, count)), _) => SEGMENTS / (self.row_len(spot.row) * count),
            (None, INWARD) => SEGMENTS / ring_len(spot.row),
            (None, _) => 1,
        }
    }

    #[inline(always)]
    fn butted(&self, spot: Spot) -> Sides {
        if spot.row == 0 { Sides::all(8) } else { Sides::only(OUTWARD).when(self.splits(spot.row)) }
    }

    #[inline(always)]
    fn runs_on(&self, spot: Spot) -> [Sides; 2] {
        // Each side gives up one end only. That keeps one vertex for each cell along an arc, and no
        // face reaches across a doubling.
        let starts = Sides::only(ANTICLOCKWISE) | Sides::only(INWARD).when(spot.row > 1);
        let ends = Sides::only(CLOCKWISE) | Sides::only(self.side_count(spot) - 1);
        [starts.when(spot.row > 0), ends.when(spot.row > 0)]
    }
}

impl Landmarks for Circle {
    fn place(&self, column: i64, row: i64) -> Result<Cell> {
        let ring = within("ring", row, self.rings)?;
        Ok(self.spot(within("column", column, self.row_len(ring))?, ring).cell)
    }

    fn near(&self, point: DVec2) -> Option<Spot> {
        let ring = Some(point.length() as u32).filter(|&ring| ring < self.rings)?;
        let column = libm::atan2(point.y, point.x).rem_euclid(TAU) / self.angle(ring, 1.0);
        Some(self.spot(column as u32 % self.row_len(ring), ring))
    }

    fn middle(&self) -> DVec2 {
        DVec2::ZERO
    }
}
