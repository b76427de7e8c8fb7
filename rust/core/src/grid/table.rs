//! A grid that looks its neighbours up.

use super::{Cell, Grid, Side, Sides, Spot};
use crate::{Result, memory};

/// Adjacency alone, with no geometry.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// Each cell's first entry in `across`, its side count and its sides along x.
    cells: Vec<(u32, Side, Sides)>,
    /// For each side: the cell across it times eight, plus the side that leads back.
    across: Vec<u32>,
}

const BORDER: u32 = u32::MAX;

impl Table {
    /// An empty table with room for so many cells, and sides of cells.
    pub fn new(cells: usize, sides: usize) -> Result<Self> {
        Ok(Self { cells: memory::reserved(cells)?, across: memory::reserved(sides)? })
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.across.clear();
    }

    /// Adds a cell, given for each side the cell across it and the side that leads back.
    #[inline(always)]
    pub fn push(&mut self, along_x: Sides, sides: impl Iterator<Item = Option<(Cell, Side)>>) {
        let first = self.across.len();
        self.across.extend(sides.map(|side| side.map_or(BORDER, |(cell, back)| cell << 3 | u32::from(back))));
        self.cells.push((first as u32, (self.across.len() - first) as Side, along_x));
    }

    #[inline(always)]
    fn entry(&self, spot: Spot, side: Side) -> u32 {
        self.across[self.cells[spot.cell as usize].0 as usize + usize::from(side)]
    }
}

impl Grid for Table {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Spot {
        Spot { cell, column: 0, row: 0 }
    }

    #[inline(always)]
    fn side_count(&self, spot: Spot) -> Side {
        self.cells[spot.cell as usize].1
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        Some(self.entry(spot, side)).filter(|&entry| entry != BORDER).map(|entry| self.at(entry >> 3))
    }

    #[inline(always)]
    fn back(&self, spot: Spot, side: Side) -> Side {
        self.entry(spot, side) as Side & 7
    }

    #[inline(always)]
    fn along_x(&self, spot: Spot) -> Sides {
        self.cells[spot.cell as usize].2
    }

    #[inline(always)]
    fn around(&self, spot: Spot, mut visit: impl FnMut(Side, Spot)) {
        let (first, count, _) = self.cells[spot.cell as usize];
        for (side, &entry) in (0..).zip(&self.across[first as usize..][..count.into()]) {
            if entry != BORDER {
                visit(side, self.at(entry >> 3));
            }
        }
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        self.spots().filter(|&spot| !self.outer_sides(spot).is_empty())
    }
}
