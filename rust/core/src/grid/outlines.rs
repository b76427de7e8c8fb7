//! What cells look like and where they lie, in cell units.

use glam::{DVec2, DVec3};

use super::{Cell, Grid, Side, Sides, Spot};
use crate::{Error, Result};

/// An edge's number within its cell's outline. Edges go anticlockwise, and edge `n` starts at corner
/// `n`. On a lattice each edge is the side of the same number. An irregular cell may have further
/// edges, which are always wall.
pub type Edge = u32;

/// What holds for a whole grid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    /// The thickest wall that leaves every cell some floor.
    pub thickest_wall: f64,
    /// Whether some edges are arcs.
    pub curved: bool,
    /// Whether the grid lies in the plane z = 0. One that does not keeps the units of its source.
    pub flat: bool,
    /// Whether the cells are a lattice, whose walls are equally thick and whose edges are all long.
    pub regular: bool,
    /// The width of a usual cell.
    pub unit: f64,
}

impl Style {
    /// Flat, with straight edges half a unit from each cell's centre.
    pub const LATTICE: Self =
        Self { thickest_wall: 0.95, curved: false, flat: true, regular: true, unit: 1.0 };
    /// Flat, with irregular cells.
    pub const VORONOI: Self = Self { thickest_wall: 0.5, regular: false, ..Self::LATTICE };
}

/// The outline of every cell.
pub trait Outlines: Grid {
    /// What holds for the whole grid.
    #[inline(always)]
    fn style(&self) -> Style {
        Style::LATTICE
    }

    /// The middle of a cell.
    fn center(&self, spot: Spot) -> DVec3;

    /// A bound on the numbers that [`corner`](Self::corner) gives.
    fn corner_count(&self) -> usize;

    /// The number of the corner at which an edge starts, shared by all cells that meet there.
    fn corner(&self, spot: Spot, edge: Edge) -> usize;

    /// The point `share` of the way along an edge, once the cell has shrunk by `inset`.
    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3;

    /// How many edges a cell has.
    #[inline(always)]
    fn edge_count(&self, spot: Spot) -> Edge {
        self.side_count(spot).into()
    }

    /// The side that an edge is, if it is one.
    #[inline(always)]
    fn side_of(&self, _spot: Spot, edge: Edge) -> Sides {
        Sides::only(edge as Side)
    }

    /// The edge that a side is.
    #[inline(always)]
    fn edge_of(&self, _spot: Spot, side: Side) -> Edge {
        side.into()
    }

    /// The cell across an edge and its own number for that edge, or `None` at the border.
    #[inline(always)]
    fn across(&self, spot: Spot, edge: Edge) -> Option<(Spot, Edge)> {
        Some((self.step(spot, edge as Side)?, self.back(spot, edge as Side).into()))
    }

    /// The direction out of the cell at a point of an edge.
    fn normal(&self, spot: Spot, edge: Edge, _point: DVec3) -> DVec3 {
        (self.point(spot, edge, 1.0, 0.0) - self.point(spot, edge, 0.0, 0.0)).cross(DVec3::Z).normalize()
    }

    /// The point across the wall from [`point`](Self::point), on an edge at the border.
    fn outer_point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let inner = self.point(spot, edge, share, inset);
        inner + self.normal(spot, edge, inner) * (2.0 * inset)
    }

    /// The step that raises the corner at the start of an edge by one unit.
    #[inline(always)]
    fn up(&self, _spot: Spot, _edge: Edge) -> DVec3 {
        DVec3::Z
    }

    /// Whether another cell lies back to back with this one, as on a Möbius strip.
    #[inline(always)]
    fn is_backed(&self, _spot: Spot) -> bool {
        false
    }

    /// How many straight pieces draw an edge. Both of its cells give the same answer.
    #[inline(always)]
    fn segments(&self, _spot: Spot, _edge: Edge) -> u32 {
        1
    }

    /// The sides that the next side continues without a bend, where another wall may butt on.
    #[inline(always)]
    fn butted(&self, _spot: Spot) -> Sides {
        Sides::NONE
    }

    /// The sides whose line runs on into the next cell past their start, and past their end. A wall
    /// that passes such a corner needs no vertex there. Only straight sides may be in both sets.
    #[inline(always)]
    fn runs_on(&self, _spot: Spot) -> [Sides; 2] {
        [Sides::NONE; 2]
    }

    /// The middle of a side, and the direction out of the cell there.
    fn doorway(&self, spot: Spot, side: Side) -> (DVec3, DVec3) {
        let edge = self.edge_of(spot, side);
        let middle = self.point(spot, edge, 0.5, 0.0);
        (middle, self.normal(spot, edge, middle))
    }

    /// The lowest and highest coordinates of the cells' centres.
    fn bounds(&self) -> [DVec3; 2] {
        let widen = |[low, high]: [DVec3; 2], spot| [low.min(self.center(spot)), high.max(self.center(spot))];
        let nothing = [DVec3::INFINITY, DVec3::NEG_INFINITY];
        if self.style().flat { self.border().fold(nothing, widen) } else { self.spots().fold(nothing, widen) }
    }
}

/// Cells by position. An irregular grid keeps the defaults.
pub trait Landmarks: Outlines {
    /// The cell at a column and row; negative ones count back from the end. An error's text is to
    /// follow a parameter's name.
    fn place(&self, _column: i64, _row: i64) -> Result<Cell> {
        Err(Error::InvalidParameter(
            "must be a cell's number, since this shape has no columns and rows".into(),
        ))
    }

    /// The cell whose centre is this point, if there is one; for other points, one near it or none.
    fn near(&self, _point: DVec2) -> Option<Spot> {
        None
    }

    /// A point near the middle, about which the pattern of cells mirrors along both axes.
    fn middle(&self) -> DVec2 {
        let [low, high] = self.bounds();
        low.midpoint(high).truncate()
    }

    /// How far along x, and along y, a copy of the grid would continue the pattern.
    fn period(&self) -> [Option<f64>; 2] {
        [None; 2]
    }

    /// The sides on the border that face the outside rather than a hole.
    fn exits(&self, spot: Spot) -> Sides {
        self.outer_sides(spot)
    }
}
