//! Open rooms: cells with no walls between them.

use glam::{DVec3, dvec3};

use super::site::{Site, Use};
use crate::{
    Result,
    error::require,
    grid::{Cell, Grid, Landmarks, Outline},
    memory,
};

impl<G: Landmarks> Site<'_, G> {
    /// Opens a room of about `size` cells across in the middle of each floor.
    pub fn center_room(&mut self, size: u32, figure: Outline) -> Result<()> {
        let grid = self.floors.floor;
        let middle = grid.middle();
        let inside =
            |&spot: &_| figure.holds((grid.center(spot).truncate() - middle) * (2.0 / f64::from(size)));
        let cells = memory::gather(grid.spots().filter(inside).map(|spot| spot.cell))?;
        for level in 0..self.floors.levels() {
            let first = self.floors.first_on(level);
            self.open_room(&memory::collect(cells.iter().map(|cell| first + cell))?, Use::Center);
        }
        Ok(())
    }

    /// Opens `count` rooms that do not touch, each from 2 to `size` cells across.
    pub fn random_rooms(&mut self, count: u32, size: u32) -> Result<()> {
        let mut seeds = memory::collect(0..self.floors.cell_count() as Cell)?;
        let mut reached: Vec<u32> = memory::zeroed(seeds.len())?;
        let (mut room, mut made) = (Vec::new(), 0);
        for index in 0..seeds.len() {
            if made >= count {
                break;
            }
            let seed = self.random.next_of(&mut seeds, index);
            let mut span = || f64::from(1 + self.random.below(size - 1));
            let span = dvec3(span(), span(), span());
            if self.gather_room(seed, span, &mut room, &mut reached, index as u32 + 1)? {
                self.open_room(&room, Use::Room);
                made += self.images.len() as u32 + 1;
            }
        }
        let alternative = if size > 2 { "lower `room_size`" } else { "use a larger maze" };
        require!(
            made >= count,
            Unsatisfiable,
            "`rooms` must be at most about {made} in a maze of this size, not {count}; or {alternative}"
        );
        Ok(())
    }

    /// Collects the cells in a box round a seed, and tells whether they make a room that touches no other.
    fn gather_room(
        &self,
        seed: Cell,
        span: DVec3,
        room: &mut Vec<Cell>,
        reached: &mut [u32],
        mark: u32,
    ) -> Result<bool> {
        let (floors, grid) = (&self.floors, self.floors.floor);
        let offset =
            |cell| (grid.center(floors.local(cell)) - grid.center(floors.local(seed))) / grid.style().unit;
        let low = -(span / 2.0).floor();
        room.clear();
        room.push(seed);
        reached[seed as usize] = mark;
        let (mut next, mut inner_sides) = (0, 0);
        while let Some(&cell) = room.get(next) {
            next += 1;
            let spot = floors.at(cell);
            let in_room = |cell| matches!(self.used(cell), Use::Room | Use::Center);
            if in_room(cell) || !floors.sides_toward(spot, in_room).is_empty() {
                return Ok(false);
            }
            let in_box = floors.sides_toward(spot, |cell| {
                offset(cell).cmpge(low - 0.55).all() && offset(cell).cmple(low + span + 0.55).all()
            });
            inner_sides += in_box.len() as usize;
            for cell in in_box.iter().map(|side| self.across((cell, side))) {
                if std::mem::replace(&mut reached[cell as usize], mark) != mark {
                    memory::push(room, cell)?;
                }
            }
        }
        // Cells that enclose no corner are only a corridor.
        Ok(inner_sides >= 2 * room.len())
    }

    fn open_room(&mut self, cells: &[Cell], kind: Use) {
        for &cell in cells {
            for image in self.orbit(cell) {
                self.uses[image as usize] = kind;
            }
        }
        for &cell in cells {
            let inner = self.floors.sides_toward(self.floors.at(cell), |next| self.used(next) == kind);
            for side in (inner & self.unpinned(cell)).iter() {
                self.open_wall((cell, side));
            }
        }
    }
}
