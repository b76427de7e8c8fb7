//! A maze as rows of square cells, which is what all the text formats come down to.

mod draft;
mod mask;

pub use draft::Draft;

use super::{Format, Writing};
use crate::{
    Error, Layout, LinkKind, Result,
    error::require,
    grid::{AnyGrid, Cell, Grid, Rows, Sides, Square},
    memory,
};

/// A layout on its whole grid. Places are numbered `x + y * width`, floor after floor.
pub struct Squares<'a> {
    pub layout: &'a Layout,
    pub width: usize,
    pub height: usize,
    /// The place of each cell of a floor, if some places have none.
    places: Option<&'a [Cell]>,
}

impl<'a> Squares<'a> {
    /// Refuses what the format cannot hold.
    pub fn of(layout: &'a Layout, format: Format) -> Result<Self> {
        let (squares, floors) = (Self::on_any_floors(layout, format)?, layout.levels());
        require!(
            floors == 1,
            ParameterConflict,
            "{} holds only one floor, and this maze has {floors} floors",
            format.name()
        );
        if matches!(format, Format::Micromouse | Format::Num) {
            squares.check_shared_walls(format)?;
        }
        Ok(squares)
    }

    /// Refuses a maze whose entrances would be read back as dead ends, or its dead ends as entrances.
    fn check_shared_walls(&self, format: Format) -> Result<()> {
        if self.places.is_none() && !self.layout.open_sides().contains(&Sides::NONE) {
            return Ok(());
        }
        let has_endpoints = format == Format::Micromouse;
        let goals = self.layout.goals().into_iter().filter(|_| has_endpoints);
        let draft = Draft {
            width: self.width,
            open: self.open_both_ways()?,
            start: has_endpoints.then(|| self.place(self.layout.start())),
            goals: goals.map(|goal| self.place(goal)).collect(),
            kept: None,
        };
        let decoded = draft.finish()?;
        require!(
            Squares::on_any_floors(&decoded, format)?.open()? == self.open()?,
            ParameterConflict,
            "{} cannot distinguish an entrance from a dead end at the edge of this mask; use cells, blocks or json",
            format.name()
        );
        Ok(())
    }

    pub fn on_any_floors(layout: &'a Layout, format: Format) -> Result<Self> {
        let (name, shape) = (format.name(), layout.grid().shape());
        let (whole, places) = match layout.grid() {
            AnyGrid::Masked(masked) => (masked.whole(), Some(masked.cells())),
            whole => (whole, None),
        };
        let what = if format.is_picture() { format!("{name} with blocks") } else { name.into() };
        let AnyGrid::Square(square) = whole else {
            return Err(Error::ParameterConflict(
                format!("{what} holds only square cells, and this maze is {}", shape.name()).into(),
            ));
        };
        require!(
            layout.links().iter().all(|link| link.kind != LinkKind::Bridge),
            ParameterConflict,
            "{what} cannot hold the crossings that bridges make"
        );
        // A drawing is also the terminal output for a maze, where a tunnel shows as two gaps.
        require!(
            format == Format::Drawing || layout.links().iter().all(|link| link.kind != LinkKind::Wrap),
            ParameterConflict,
            "{what} cannot hold the tunnels that `wrap` makes; use json"
        );
        Ok(Self { layout, width: square.row_len(0) as usize, height: square.row_count() as usize, places })
    }

    pub fn place(&self, cell: Cell) -> usize {
        self.places.map_or(cell as usize, |places| {
            let (level, own) = (cell as usize / places.len(), cell as usize % places.len());
            level * self.width * self.height + places[own] as usize
        })
    }

    /// The open sides of each place; none where there is no cell.
    pub fn open(&self) -> Result<Vec<Sides>> {
        let mut open = memory::zeroed(self.width * self.height * self.layout.levels() as usize)?;
        (0..).zip(self.layout.open_sides()).for_each(|(cell, &sides)| open[self.place(cell)] = sides);
        Ok(open)
    }

    /// The same, with a gap in the outer wall open from both of its sides even where one is not a cell.
    pub fn open_both_ways(&self) -> Result<Vec<Sides>> {
        let mut open = self.open()?;
        if self.places.is_some() {
            let grid = Square::new(self.width as u32, self.height as u32)?;
            for floor in open.chunks_mut(grid.cell_count()) {
                for spot in grid.spots() {
                    grid.around(spot, |side, next| {
                        floor[next.cell as usize] |=
                            Sides::only(side ^ 2).when(floor[spot.cell as usize].contains(side));
                    });
                }
            }
        }
        Ok(open)
    }

    /// The places along the route, if it is asked for.
    pub fn route(&self, writing: &Writing) -> Result<Vec<usize>> {
        let route = if writing.route {
            self.layout.solve(self.layout.start(), self.layout.goal(), writing.method)?
        } else {
            Vec::new()
        };
        memory::collect(route.into_iter().map(|cell| self.place(cell)))
    }
}
