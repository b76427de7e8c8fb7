//! Conversion between cell numbers and coordinates on a square grid.

use glam::{IVec2, ivec2};

use crate::grid::{AnyGrid, Cell, Masked, Rows};

/// The step across each side of a square cell.
pub const SIDE_STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The row-major index of `position` in a rectangle of `size`, or `None` outside it.
#[inline]
pub fn get_index(position: IVec2, size: IVec2) -> Option<usize> {
    let is_inside = position.min_element() >= 0 && position.x < size.x && position.y < size.y;
    is_inside.then(|| position.x as usize + position.y as usize * size.x as usize)
}

/// The positions in a rectangle of `size`, in row-major order.
pub fn iterate_positions(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

/// Maps the cells of a stack of square grids, masked or not, to their column, row and level.
#[derive(Clone, Copy)]
pub struct Coordinates<'a> {
    /// Columns and rows of the unmasked grid.
    pub size: IVec2,
    pub mask: Option<&'a Masked>,
    cells_per_level: Cell,
}

impl<'a> Coordinates<'a> {
    /// Returns `None` unless the cells of `grid` are square.
    pub fn new(grid: &'a AnyGrid) -> Option<Self> {
        let (whole, mask) = match grid {
            AnyGrid::Masked(masked) => (masked.whole(), Some(masked)),
            whole => (whole, None),
        };
        let AnyGrid::Square(square) = whole else { return None };
        let size = ivec2(square.row_len(0) as i32, square.row_count() as i32);
        Some(Self { size, mask, cells_per_level: grid.cell_count() as Cell })
    }

    pub fn get_level(&self, cell: Cell) -> u32 {
        cell / self.cells_per_level
    }

    pub fn get_cells(&self, level: u32) -> std::ops::Range<Cell> {
        level * self.cells_per_level..(level + 1) * self.cells_per_level
    }

    #[inline]
    pub fn get_position(&self, cell: Cell) -> IVec2 {
        let local = cell % self.cells_per_level;
        let index = self.mask.map_or(local, |mask| mask.cells()[local as usize]) as i32;
        ivec2(index % self.size.x, index / self.size.x)
    }

    /// Returns `None` outside the grid or its mask.
    #[inline]
    pub fn find_cell(&self, position: IVec2, level: u32) -> Option<Cell> {
        let index = get_index(position, self.size)? as Cell;
        let local = self.mask.map_or(index, |mask| mask.number(index));
        (local < self.cells_per_level).then(|| level * self.cells_per_level + local)
    }
}
