//! A tile for each cell.

use std::ops::Range;

use super::dresser::{Dresser, quarters};
use crate::{
    Progress, Result,
    grid::{Cell, Outlines},
    tiles::{
        Slot,
        slot::{CELLS, matching},
        survey::{Holds, Survey, flat},
    },
};

impl Dresser<'_> {
    pub fn cells<G: Outlines>(&mut self, survey: &Survey<G>, progress: Progress) -> Result<()> {
        self.share(survey.open.len(), progress, &|own, cells, progress| {
            own.some_cells(survey, cells, progress)
        })
    }

    fn some_cells<G: Outlines>(
        &mut self,
        survey: &Survey<G>,
        cells: Range<usize>,
        progress: Progress,
    ) -> Result<()> {
        for cell in cells.clone() {
            progress.tick(cell, cells.end)?;
            let (spot, open) = (survey.grid.at(cell as Cell), survey.open[cell]);
            let (at, (slot, turns)) = (flat(survey.grid.center(spot)), matching(&CELLS, open));
            match survey.holds(spot) {
                Holds::Opening => self.put(Slot::Opening, at, quarters(turns))?,
                Holds::Steps if self.stair(survey, spot)? => {}
                // A room's walls come in quarters of a cell, with the other fittings.
                _ if survey.is_room(spot) => self.put(Slot::RoomFloor, at, 0.0)?,
                _ => self.put(slot, at, quarters(turns))?,
            }
            if self.covered {
                self.put(Slot::Ceiling, at, 0.0)?;
            }
        }
        Ok(())
    }
}
