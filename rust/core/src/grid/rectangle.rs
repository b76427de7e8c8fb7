//! The numbering that lattices with equal rows share.

use serde::{Deserialize, Serialize};

use super::{Cell, MAX_CELLS, Side, Spot};
use crate::{Error, Result, error::require};

/// `width` by `height` cells, numbered `column + row * width`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Size")]
pub struct Rectangle {
    pub width: u32,
    pub height: u32,
    /// Turns division by `width` into a multiplication.
    #[serde(skip)]
    reciprocal: u64,
    /// How far a step by one of [`Self::DIRECTIONS`] moves a cell's number.
    #[serde(skip)]
    strides: [i32; 4],
}

#[derive(Deserialize)]
struct Size {
    width: u32,
    height: u32,
}

impl TryFrom<Size> for Rectangle {
    type Error = Error;

    fn try_from(size: Size) -> Result<Self> {
        Self::new(size.width, size.height)
    }
}

impl Rectangle {
    /// Right and up, for the four ways to step.
    pub const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

    pub fn new(width: u32, height: u32) -> Result<Self> {
        let cells = u64::from(width) * u64::from(height);
        require!(
            (1..=MAX_CELLS.into()).contains(&cells),
            Limit,
            "`width` times `height` must be from 1 to {MAX_CELLS} cells, not {width} x {height} = {cells}"
        );
        let strides = Self::DIRECTIONS.map(|[right, up]| right + up * width as i32);
        Ok(Self { width, height, reciprocal: u64::MAX / u64::from(width), strides })
    }

    #[inline(always)]
    pub fn cell_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> Spot {
        let row = (((u128::from(cell) + 1) * u128::from(self.reciprocal)) >> 64) as u32;
        Spot { cell, column: cell - row * self.width, row }
    }

    #[inline(always)]
    pub fn spot(&self, column: u32, row: u32) -> Spot {
        Spot { cell: column + row * self.width, column, row }
    }

    #[inline(always)]
    fn moved(&self, spot: Spot, right: i32, up: i32) -> Spot {
        Spot {
            cell: spot.cell.wrapping_add_signed(right + up * self.width as i32),
            column: spot.column.wrapping_add_signed(right),
            row: spot.row.wrapping_add_signed(up),
        }
    }

    #[inline(always)]
    pub fn shifted(&self, spot: Spot, right: i32, up: i32) -> Option<Spot> {
        Some(self.moved(spot, right, up)).filter(|next| next.column < self.width && next.row < self.height)
    }

    #[inline(always)]
    pub fn step(&self, spot: Spot, direction: usize) -> Option<Spot> {
        let [right, up] = Self::DIRECTIONS[direction];
        let cell = spot.cell.wrapping_add_signed(self.strides[direction]);
        self.shifted(spot, right, up).map(|next| Spot { cell, ..next })
    }

    /// Visits the cells at these offsets, of at most one column and row, with one test for them all.
    #[inline(always)]
    pub fn around<const N: usize>(
        &self,
        spot: Spot,
        offsets: [[i32; 2]; N],
        mut visit: impl FnMut(Side, Spot),
    ) {
        let inland = |at: u32, size: u32| at.wrapping_sub(1) < size.saturating_sub(2);
        if inland(spot.column, self.width) && inland(spot.row, self.height) {
            for (side, [right, up]) in (0..).zip(offsets) {
                visit(side, self.moved(spot, right, up));
            }
        } else {
            for (side, [right, up]) in (0..).zip(offsets) {
                if let Some(next) = self.shifted(spot, right, up) {
                    visit(side, next);
                }
            }
        }
    }

    /// The cell at a column and row, if there is one.
    pub fn place(&self, column: i64, row: i64) -> Result<Cell> {
        Ok(self.spot(within("column", column, self.width)?, within("row", row, self.height)?).cell)
    }

    /// The cell nearest to a column and row, if that lies within the rectangle.
    pub fn nearest(&self, column: f64, row: f64) -> Option<Spot> {
        let (column, row) = (column.round(), row.round());
        let inside =
            (0.0..f64::from(self.width)).contains(&column) && (0.0..f64::from(self.height)).contains(&row);
        inside.then(|| self.spot(column as u32, row as u32))
    }

    pub fn innermost(&self) -> Cell {
        self.spot(self.width / 2, self.height / 2).cell
    }

    pub fn border(&self) -> impl Iterator<Item = Spot> {
        (0..self.height).flat_map(move |row| {
            let whole = row == 0 || row == self.height - 1;
            let stride = if whole { 1 } else { (self.width - 1).max(1) };
            (0..self.width).step_by(stride as usize).map(move |column| self.spot(column, row))
        })
    }
}

/// An index into `count` columns or rows, where a negative one counts back from the end.
pub fn within(what: &str, index: i64, count: u32) -> Result<u32> {
    let count = i64::from(count);
    require!(
        (-count..count).contains(&index),
        InvalidParameter,
        "must be in a {what} from 0 to {}, not {index}",
        count - 1
    );
    Ok(index.rem_euclid(count) as u32)
}
