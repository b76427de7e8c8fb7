//! Some of the cells of another grid.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{AnyGrid, Cell, Edge, Grid, Landmarks, Mask, Outlines, Side, Sides, Spot, Style};
use crate::{Error, Result, error::require, memory};

/// The cells that a mask keeps, numbered in their old order. Neighbours come from the whole grid.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Masked {
    whole: Box<AnyGrid>,
    /// One row, with a pixel for each cell of the whole grid.
    kept: Mask,
    /// Each cell's number in the whole grid.
    #[serde(skip)]
    cells: Vec<Cell>,
    /// For each cell of the whole grid: its number here, or [`HOLE`].
    #[serde(skip)]
    numbers: Vec<Cell>,
    /// The cells at the border, and for each cell of the whole grid whether it lies outside rather than in a
    /// hole. Both are worked out when they are first needed.
    #[serde(skip)]
    border: OnceLock<Vec<Cell>>,
    #[serde(skip)]
    outside: OnceLock<Vec<bool>>,
}

impl PartialEq for Masked {
    fn eq(&self, other: &Self) -> bool {
        (&self.whole, &self.kept) == (&other.whole, &other.kept)
    }
}

#[derive(Deserialize)]
struct Stored {
    whole: AnyGrid,
    kept: Mask,
}

impl TryFrom<Stored> for Masked {
    type Error = Error;

    fn try_from(Stored { whole, kept }: Stored) -> Result<Self> {
        require!(
            kept.size() == [whole.cell_count() as u32, 1],
            InvalidParameter,
            "its mask does not fit its grid"
        );
        Self::new(whole, &kept.pixels()?)
    }
}

const HOLE: Cell = Cell::MAX;

/// Evaluates an expression with the whole grid, and with a spot as that knows it.
macro_rules! on_whole {
    ($self:ident, $grid:ident => $body:expr) => {
        match &*$self.whole {
            AnyGrid::Square($grid) => $body,
            other => out_of_line(|| crate::with_grid!(other, $grid => $body, _ => unreachable!("masks do not nest"))),
        }
    };
    ($self:ident, $grid:ident, $spot:ident => $body:expr) => {{
        let $spot = Spot { cell: $self.cells[$spot.cell as usize], ..$spot };
        on_whole!($self, $grid => $body)
    }};
}

/// Keeps the other shapes out of a caller's loop, which then has room for the square one.
#[inline(never)]
fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl Masked {
    /// Keeps the cells for which `kept` is true.
    pub fn new(whole: AnyGrid, kept: &[bool]) -> Result<Self> {
        require!(
            !matches!(whole, AnyGrid::Masked(_)),
            InvalidParameter,
            "a masked grid cannot be masked again"
        );
        let mask = Mask::new(kept.len(), kept)?;
        // One spare place, since every cell is written and only one that is kept stays.
        let (mut cells, mut count) = (memory::zeroed(mask.count() + 1)?, 0);
        let numbers = memory::collect((0..kept.len() as Cell).zip(kept).map(|(cell, &kept)| {
            cells[count as usize] = cell;
            count += Cell::from(kept);
            std::hint::select_unpredictable(kept, count.wrapping_sub(1), HOLE)
        }))?;
        cells.pop();
        Ok(Self {
            whole: Box::new(whole),
            kept: mask,
            cells,
            numbers,
            border: OnceLock::new(),
            outside: OnceLock::new(),
        })
    }

    /// The number here of a cell of the whole grid that is kept.
    pub(crate) fn number(&self, whole: Cell) -> Cell {
        self.numbers[whole as usize]
    }

    /// The grid before it was masked.
    pub fn whole(&self) -> &AnyGrid {
        &self.whole
    }

    /// Each cell's number in the whole grid.
    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// What lies across each side, with one look at which grid the whole is.
    #[inline(never)]
    fn neighbors(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        let mut found = [Spot { cell: HOLE, ..spot }; 8];
        let count = on_whole!(self, grid, spot => {
            grid.around(spot, |side, next| found[side as usize & 7] = Spot { cell: self.numbers[next.cell as usize], ..next });
            grid.side_count(spot)
        });
        found.into_iter().take(count.into())
    }

    #[inline(always)]
    fn own(&self, spot: Spot) -> Option<Spot> {
        Some(Spot { cell: self.numbers[spot.cell as usize], ..spot }).filter(|spot| spot.cell < HOLE)
    }
}

/// Tells the masked cells that can be reached from the border from those in holes.
fn outside<G: Grid>(grid: &G, numbers: &[Cell]) -> Vec<bool> {
    let (mut outside, mut spreading) = (vec![false; numbers.len()], Vec::new());
    let mut reach = |spreading: &mut Vec<Cell>, spot: Spot| {
        if numbers[spot.cell as usize] == HOLE && !std::mem::replace(&mut outside[spot.cell as usize], true) {
            spreading.push(spot.cell);
        }
    };
    grid.border().for_each(|spot| reach(&mut spreading, spot));
    while let Some(cell) = spreading.pop() {
        grid.around(grid.at(cell), |_, next| reach(&mut spreading, next));
    }
    outside
}

impl Grid for Masked {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Spot {
        Spot { cell, ..on_whole!(self, grid => grid.at(self.cells[cell as usize])) }
    }

    #[inline(always)]
    fn side_count(&self, spot: Spot) -> Side {
        on_whole!(self, grid, spot => grid.side_count(spot))
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        self.own(on_whole!(self, grid, spot => grid.step(spot, side))?)
    }

    #[inline(always)]
    fn back(&self, spot: Spot, side: Side) -> Side {
        on_whole!(self, grid, spot => grid.back(spot, side))
    }

    #[inline(always)]
    fn along_x(&self, spot: Spot) -> Sides {
        on_whole!(self, grid, spot => grid.along_x(spot))
    }

    #[inline(always)]
    fn around(&self, spot: Spot, mut visit: impl FnMut(Side, Spot)) {
        // The usual case is worth a copy of the caller's loop.
        if let AnyGrid::Square(grid) = &*self.whole {
            let spot = Spot { cell: self.cells[spot.cell as usize], ..spot };
            return grid.around(
                spot,
                #[inline(always)]
                |side, next| self.own(next).into_iter().for_each(|next| visit(side, next)),
            );
        }
        for (side, next) in (0..).zip(self.neighbors(spot)).filter(|(_, next)| next.cell < HOLE) {
            visit(side, next);
        }
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        let find = || {
            on_whole!(self, grid => {
                let is_at_border = |spot| (0..grid.edge_count(spot)).any(|edge| grid.across(spot, edge).is_none_or(|(next, _)| self.numbers[next.cell as usize] == HOLE));
                (0..).zip(&self.cells).filter(|&(_, &cell)| is_at_border(grid.at(cell))).map(|(number, _)| number).collect()
            })
        };
        self.border.get_or_init(find).iter().map(|&cell| self.at(cell))
    }
}

impl Outlines for Masked {
    #[inline]
    fn style(&self) -> Style {
        on_whole!(self, grid => grid.style())
    }

    #[inline]
    fn center(&self, spot: Spot) -> DVec3 {
        on_whole!(self, grid, spot => grid.center(spot))
    }

    fn corner_count(&self) -> usize {
        on_whole!(self, grid => grid.corner_count())
    }

    fn corner(&self, spot: Spot, edge: Edge) -> usize {
        on_whole!(self, grid, spot => grid.corner(spot, edge))
    }

    #[inline]
    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        on_whole!(self, grid, spot => grid.point(spot, edge, share, inset))
    }

    #[inline]
    fn edge_count(&self, spot: Spot) -> Edge {
        on_whole!(self, grid, spot => grid.edge_count(spot))
    }

    #[inline]
    fn side_of(&self, spot: Spot, edge: Edge) -> Sides {
        on_whole!(self, grid, spot => grid.side_of(spot, edge))
    }

    fn edge_of(&self, spot: Spot, side: Side) -> Edge {
        on_whole!(self, grid, spot => grid.edge_of(spot, side))
    }

    #[inline]
    fn across(&self, spot: Spot, edge: Edge) -> Option<(Spot, Edge)> {
        let (next, back) = on_whole!(self, grid, spot => grid.across(spot, edge))?;
        Some((self.own(next)?, back))
    }

    fn normal(&self, spot: Spot, edge: Edge, point: DVec3) -> DVec3 {
        on_whole!(self, grid, spot => grid.normal(spot, edge, point))
    }

    /// The wall is the one that would stand between the cell and its masked neighbour.
    fn outer_point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        on_whole!(self, grid, spot => match grid.across(spot, edge) {
            Some((next, back)) => grid.point(next, back, 1.0 - share, inset),
            None => grid.outer_point(spot, edge, share, inset),
        })
    }

    #[inline]
    fn segments(&self, spot: Spot, edge: Edge) -> u32 {
        on_whole!(self, grid, spot => grid.segments(spot, edge))
    }

    #[inline]
    fn butted(&self, spot: Spot) -> Sides {
        on_whole!(self, grid, spot => grid.butted(spot))
    }

    #[inline]
    fn runs_on(&self, spot: Spot) -> [Sides; 2] {
        on_whole!(self, grid, spot => grid.runs_on(spot))
    }
}

impl Landmarks for Masked {
    fn place(&self, column: i64, row: i64) -> Result<Cell> {
        let cell = self.numbers[on_whole!(self, grid => grid.place(column, row))? as usize];
        require!(
            cell < HOLE,
            InvalidParameter,
            "must be a cell of the maze, and ({column}, {row}) lies outside its outline or mask"
        );
        Ok(cell)
    }

    fn near(&self, point: DVec2) -> Option<Spot> {
        self.own(on_whole!(self, grid => grid.near(point))?)
    }

    fn middle(&self) -> DVec2 {
        on_whole!(self, grid => grid.middle())
    }

    fn period(&self) -> [Option<f64>; 2] {
        on_whole!(self, grid => grid.period())
    }

    fn exits(&self, spot: Spot) -> Sides {
        let outside = self.outside.get_or_init(|| on_whole!(self, grid => outside(grid, &self.numbers)));
        on_whole!(self, grid, spot => grid.outer_sides(spot) | grid.sides_toward(spot, |cell| outside[cell as usize]))
    }
}
