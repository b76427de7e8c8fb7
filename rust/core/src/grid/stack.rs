//! Copies of a grid, one above another.

use super::{Cell, Grid, Side, Sides, Spot, rectangle::Rectangle};

/// The floors of a maze as one grid, numbered floor after floor. No side leads between floors.
#[derive(Debug)]
pub struct Stack<'a, G> {
    /// The grid of each floor.
    pub floor: &'a G,
    /// A column for each cell of a floor, and a row for each floor.
    numbering: Rectangle,
}

impl<'a, G: Grid> Stack<'a, G> {
    pub(crate) fn new(floor: &'a G, levels: u32) -> Self {
        let numbering = Rectangle::new(floor.cell_count() as u32, levels).expect("the size was checked");
        Self { floor, numbering }
    }

    /// How many floors there are.
    pub fn levels(&self) -> u32 {
        self.numbering.height
    }

    /// The floor that a cell is on.
    #[inline(always)]
    pub fn level(&self, cell: Cell) -> u32 {
        if self.numbering.height == 1 { 0 } else { self.numbering.at(cell).row }
    }

    /// A cell as the floor's own grid knows it.
    #[inline(always)]
    pub fn local(&self, cell: Cell) -> Spot {
        self.floor.at(cell - self.first_on(self.level(cell)))
    }

    /// The first cell of a floor.
    #[inline(always)]
    pub fn first_on(&self, level: u32) -> Cell {
        level * self.numbering.width
    }

    #[inline(always)]
    fn lowered(&self, spot: Spot) -> (Spot, Cell) {
        let first = self.first_on(self.level(spot.cell));
        (Spot { cell: spot.cell - first, ..spot }, first)
    }
}

#[inline(always)]
fn raised(spot: Spot, first: Cell) -> Spot {
    Spot { cell: spot.cell + first, ..spot }
}

impl<G: Grid> Grid for Stack<'_, G> {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.numbering.cell_count()
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Spot {
        Spot { cell, ..self.local(cell) }
    }

    #[inline(always)]
    fn side_count(&self, spot: Spot) -> Side {
        self.floor.side_count(self.lowered(spot).0)
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        let (spot, first) = self.lowered(spot);
        self.floor.step(spot, side).map(|next| raised(next, first))
    }

    #[inline(always)]
    fn back(&self, spot: Spot, side: Side) -> Side {
        self.floor.back(self.lowered(spot).0, side)
    }

    #[inline(always)]
    fn along_x(&self, spot: Spot) -> Sides {
        self.floor.along_x(self.lowered(spot).0)
    }

    #[inline(always)]
    fn around(&self, spot: Spot, mut visit: impl FnMut(Side, Spot)) {
        let (spot, first) = self.lowered(spot);
        self.floor.around(spot, |side, next| visit(side, raised(next, first)));
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        (0..self.levels())
            .flat_map(move |level| self.floor.border().map(move |spot| raised(spot, self.first_on(level))))
    }
}
