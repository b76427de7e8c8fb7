//! Grids: densely numbered cells, who lies across each side, and what each cell looks like.
//!
//! Algorithms and solvers see [`Grid`], row algorithms also [`Rows`], the mesher [`Outlines`], and
//! options that go by position [`Landmarks`]. All are generic with static dispatch, so each is written
//! once and costs nothing extra.

mod any;
mod circle;
mod hex;
mod mask;
mod masked;
mod octagon;
mod outlines;
pub(crate) mod packed;
mod rectangle;
mod sides;
mod square;
mod stack;
mod surface;
mod table;
mod triangle;
mod voronoi;
mod weld;

use arrayvec::ArrayVec;

pub use any::{AnyGrid, Place, Shape};
pub use circle::Circle;
pub use hex::Hex;
pub use mask::{Mask, Outline};
pub use masked::Masked;
pub use octagon::Octagon;
pub use outlines::{Edge, Landmarks, Outlines, Style};
pub use sides::Sides;
pub use square::Square;
pub use stack::Stack;
pub use surface::Surface;
pub(crate) use surface::area;
pub(crate) use table::Table;
pub use triangle::Triangle;
pub(crate) use voronoi::voronoi;

/// The most cells in a layout.
pub const MAX_CELLS: u32 = 250_000_000;

/// A cell's number, from 0 up.
pub type Cell = u32;

/// A side's number within its cell, below 8. A side is where a passage can be, and sides go anticlockwise.
pub type Side = u8;

/// A cell together with where it lies, so that stepping from it needs no division.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    /// The cell's number.
    pub cell: Cell,
    /// Its place in its row.
    pub column: u32,
    /// Its row or ring.
    pub row: u32,
}

/// How cells adjoin.
pub trait Grid: Sync {
    /// How many cells there are; at least one.
    fn cell_count(&self) -> usize;

    /// Where a cell lies.
    fn at(&self, cell: Cell) -> Spot;

    /// How many sides a cell has.
    fn side_count(&self, spot: Spot) -> Side;

    /// The cell across a side, or `None` at the border.
    fn step(&self, spot: Spot, side: Side) -> Option<Spot>;

    /// The side of the cell across `side` that leads back.
    fn back(&self, spot: Spot, side: Side) -> Side;

    /// The sides whose passages run along x, or around a circle. The others count as along y.
    fn along_x(&self, spot: Spot) -> Sides;

    /// The cells that touch the border, in rising order.
    fn border(&self) -> impl Iterator<Item = Spot>;

    /// A cell that is far from the border, if the grid can tell one at once.
    fn innermost(&self) -> Cell {
        self.cell_count() as Cell / 2
    }

    /// Every cell in rising order.
    #[inline(always)]
    fn spots(&self) -> impl ExactSizeIterator<Item = Spot> {
        (0..self.cell_count() as Cell).map(|cell| self.at(cell))
    }

    /// Calls `visit` with each side that has a cell across it, and that cell.
    #[inline(always)]
    fn around(&self, spot: Spot, mut visit: impl FnMut(Side, Spot)) {
        for side in 0..self.side_count(spot) {
            if let Some(neighbor) = self.step(spot, side) {
                visit(side, neighbor);
            }
        }
    }

    /// The sides across which lies a cell that passes `test`.
    #[inline(always)]
    fn sides_toward(&self, spot: Spot, test: impl Fn(Cell) -> bool) -> Sides {
        let mut sides = Sides::NONE;
        self.around(spot, |side, neighbor| sides |= Sides::only(side).when(test(neighbor.cell)));
        sides
    }

    /// The cells round the corner at the end of a side, each with the side that leads to the next,
    /// starting with this one. There are none if the border comes first, or there are over eight.
    fn ring(&self, spot: Spot, side: Side) -> Option<ArrayVec<(Spot, Side), 8>> {
        let mut ring = ArrayVec::new();
        let mut at = (spot, side);
        while ring.is_empty() || at != (spot, side) {
            ring.try_push(at).ok()?;
            let next = self.step(at.0, at.1)?;
            let count = self.side_count(next);
            at = (next, (self.back(at.0, at.1) + count - 1) % count);
        }
        Some(ring)
    }

    /// The sides that lie on the border.
    #[inline(always)]
    fn outer_sides(&self, spot: Spot) -> Sides {
        Sides::all(self.side_count(spot)) & !self.sides_toward(spot, |_| true)
    }
}

/// A grid whose cells are numbered row after row, or ring after ring.
pub trait Rows: Grid {
    /// The side toward the next column.
    const NEXT: Side = 0;
    /// The side toward the previous column.
    const PREVIOUS: Side;
    /// Whether the last cell of a row adjoins its first.
    const RINGS: bool = false;

    /// How many rows there are.
    fn row_count(&self) -> u32;

    /// How many cells a row has: a multiple of those in the row before.
    fn row_len(&self, row: u32) -> u32;

    /// The cell at a column and row.
    fn spot(&self, column: u32, row: u32) -> Spot;

    /// The sides that lead to the next row, which are the same side twice where there is only one.
    /// The first exists in every column and stays in it; the second may be missing at a row's ends.
    fn up(&self, row: u32) -> [Side; 2];

    /// Likewise for the previous row.
    fn down(&self, row: u32) -> [Side; 2];
}
