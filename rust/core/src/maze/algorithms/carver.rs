//! The sink to which every algorithm reports its passages.

use crate::{
    grid::{Cell, Grid, Rows, Side, Sides, Spot},
    maze::Log,
    random::{Bias, Random},
};

/// Opens passages in a grid that starts with none. Keeping their order, with `LOGS`, would halve the speed
/// of some algorithms even as a branch not taken.
pub struct Carver<'a, G, const LOGS: bool> {
    pub grid: &'a G,
    open: &'a mut [Sides],
    pub log: Log<'a>,
    /// The cells to carve, if not all. Only an algorithm that [grows](crate::Algorithm::grows) heeds this.
    only: Option<&'a [Cell]>,
}

impl<'a, G: Grid, const LOGS: bool> Carver<'a, G, LOGS> {
    pub fn new(grid: &'a G, open: &'a mut [Sides], log: Log<'a>) -> Self {
        Self { grid, open, log, only: None }
    }

    /// For one piece of the grid. The cells round it must count as carved.
    pub fn within(self, cells: &'a [Cell]) -> Self {
        Self { only: Some(cells), ..self }
    }

    /// How many cells are to be carved, and a random one of them.
    pub fn start(&self, random: &mut Random) -> (usize, Cell) {
        let count = self.only.map_or(self.grid.cell_count(), <[_]>::len);
        let index = random.below(count as u32);
        (count, self.only.map_or(index, |cells| cells[index as usize]))
    }

    /// Whether any passage leads to a cell yet.
    #[inline(always)]
    pub fn is_carved(&self, cell: Cell) -> bool {
        !self.open[cell as usize].is_empty()
    }

    /// The sides toward cells that no passage leads to yet.
    #[inline(always)]
    pub fn free_sides(&self, spot: Spot) -> Sides {
        self.grid.sides_toward(spot, |cell| !self.is_carved(cell))
    }

    /// The one of `free` by which a walk goes on.
    #[inline(always)]
    pub fn onward(&self, spot: Spot, mut free: Sides, bias: Bias, random: &mut Random) -> Side {
        if bias.straight > 0 {
            let ahead = free & self.open[spot.cell as usize].opposite(self.grid.side_count(spot));
            free = std::hint::select_unpredictable(
                !ahead.is_empty() & (random.below(Bias::TOTAL) < bias.straight),
                ahead,
                free,
            );
        }
        bias.pick(free, self.grid.along_x(spot), random)
    }

    /// Opens a side that is not on the border, and returns the cell across it.
    #[inline(always)]
    pub fn carve(&mut self, spot: Spot, side: Side) -> Spot {
        self.carve_if(true, spot, side)
    }

    /// Like [`carve`](Self::carve) if `wanted`. It does not branch, as a coin toss cannot be predicted.
    #[inline(always)]
    pub fn carve_if(&mut self, wanted: bool, spot: Spot, side: Side) -> Spot {
        let Some(next) = self.grid.step(spot, side) else {
            debug_assert!(!wanted, "algorithms leave the border shut");
            return spot;
        };
        self.open[spot.cell as usize] |= Sides::only(side).when(wanted);
        self.open[next.cell as usize] |= Sides::only(self.grid.back(spot, side)).when(wanted);
        if LOGS && let Some(log) = &mut self.log {
            log.extend(wanted.then_some((spot.cell, side)));
        }
        next
    }
}

impl<G: Rows, const LOGS: bool> Carver<'_, G, LOGS> {
    /// Opens `chosen[column]` in each cell of a row. Only sides in `among` are chosen.
    pub fn carve_row(&mut self, row: u32, chosen: &[Sides], among: Sides) {
        let grid = self.grid;
        let last = chosen.len() - 1;
        if LOGS {
            for (column, sides) in (0..).zip(chosen) {
                sides.iter().for_each(|side| _ = self.carve(grid.spot(column, row), side));
            }
            return;
        }
        for side in among.iter() {
            let mut one_by_one = |column: usize| {
                if chosen[column].contains(side) {
                    self.carve(grid.spot(column as u32, row), side);
                }
            };
            // Between a row's ends, neighbours in an equally long row are a fixed number of cells
            // away, so both halves of every passage go in as vector operations.
            let first = grid.spot(1, row);
            let across = if last > 1 { grid.step(first, side) } else { None };
            let Some(across) = across.filter(|next| grid.row_len(next.row) == grid.row_len(row)) else {
                (0..=last).for_each(one_by_one);
                continue;
            };
            one_by_one(0);
            one_by_one(last);
            for (start, opened) in [(first.cell, side), (across.cell, grid.back(first, side))] {
                let (wanted, opened) = (Sides::only(side), Sides::only(opened));
                for (open, &choice) in self.open[start as usize..].iter_mut().zip(&chosen[1..last]) {
                    *open |= opened.when(!(choice & wanted).is_empty());
                }
            }
        }
    }
}
