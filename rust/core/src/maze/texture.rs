//! Changes to a finished maze: loops, and dead ends opened or filled in.

use super::site::{Site, Use, Wall};
use crate::{
    Progress, Result,
    error::require,
    grid::{Cell, Grid, Landmarks, Sides},
    memory,
};

impl<G: Landmarks> Site<'_, G> {
    /// Opens a wall in `share` of the dead ends. A cell with just one neighbour stays a dead end.
    pub fn braid(&mut self, share: f64, progress: Progress) -> Result<()> {
        let mut dead_ends =
            memory::gather((0..self.open.len() as Cell).filter(|&cell| self.is_dead_end(cell)))?;
        let mut wanted = (share * dead_ends.len() as f64).round() as i64;
        for index in 0..dead_ends.len() {
            progress.tick(index, dead_ends.len())?;
            let cell = self.random.next_of(&mut dead_ends, index);
            if wanted <= 0 || !self.is_dead_end(cell) {
                continue;
            }
            // Best is a wall that leaves the centre room and every post standing, and ends two dead ends.
            let tie_breaks = self.random.bits().to_le_bytes();
            let cost = |&side: &u8| {
                let wall = (cell, side);
                let two = self.is_dead_end(self.across(wall));
                (
                    self.leaves_center(wall),
                    two && wanted == 1,
                    self.frees_post(wall),
                    !two,
                    tie_breaks[usize::from(side)],
                )
            };
            if let Some(side) = (self.movable(cell) & !self.open[cell as usize]).iter().min_by_key(cost) {
                let mut touched: Vec<Cell> =
                    self.wall_orbit((cell, side)).iter().flat_map(|wall| wall.0).collect();
                touched.sort_unstable();
                touched.dedup();
                wanted -= touched.iter().filter(|&&cell| self.is_dead_end(cell)).count() as i64;
                self.open_wall((cell, side));
            }
        }
        Ok(())
    }

    /// Opens `count` further walls; first those whose posts stay standing. The halves of a mirrored maze
    /// meet at one place only, so up to a quarter go on the line between them.
    pub fn loops(&mut self, count: u32, progress: Progress) -> Result<()> {
        let mut walls = memory::gather(self.shut_walls())?;
        require!(
            count as usize <= walls.len(),
            Unsatisfiable,
            "`loops` must be from 0 to {} in this maze, not {count}",
            walls.len()
        );
        let mut made = 0;
        for (on_mirror, choosy) in [(true, true), (false, true), (false, false)] {
            let wanted = if !on_mirror { count } else { count / 4 * u32::from(!self.images.is_empty()) };
            for index in 0..walls.len() {
                if made >= wanted {
                    break;
                }
                progress.tick_at(index, made as usize, count as usize)?;
                let wall = self.random.next_of(&mut walls, index);
                let fits = !on_mirror || self.wall_orbit(wall).len() <= self.images.len();
                if fits && !(choosy && (self.frees_post(wall) || self.leaves_center(wall))) {
                    made += self.open_wall(wall);
                }
            }
        }
        Ok(())
    }

    /// Fills in `share` of the cells that lie on no loop and on no way between cells that are in use.
    pub fn thin_out(&mut self, share: f64, progress: Progress) -> Result<()> {
        let full = memory::collect(self.open.iter().copied())?;
        let fillable = |site: &Self, cell| {
            site.is_dead_end(cell) && site.orbit(cell).iter().all(|&cell| site.used(cell) == Use::Free)
        };
        let mut leaves = memory::gather((0..full.len() as Cell).filter(|&cell| fillable(self, cell)))?;
        // Fill everything first, to learn how much there is and an order in which it can go.
        let mut order = memory::reserved(full.len())?;
        while !leaves.is_empty() {
            progress.tick(order.len(), full.len())?;
            let cell = leaves.swap_remove(self.random.below(leaves.len() as u32) as usize);
            if fillable(self, cell) {
                let behind = self.across((cell, self.open[cell as usize].pick(0)));
                self.fill(cell);
                order.push(cell);
                leaves.extend(Some(behind).filter(|&cell| fillable(self, cell)));
            }
        }
        self.open = full;
        order[..(share * order.len() as f64).round() as usize].iter().for_each(|&cell| self.fill(cell));
        Ok(())
    }

    fn fill(&mut self, cell: Cell) {
        for cell in self.orbit(cell) {
            for side in std::mem::take(&mut self.open[cell as usize]).iter() {
                let next = self.across((cell, side)) as usize;
                self.open[next] =
                    self.open[next] & !Sides::only(self.floors.back(self.floors.at(cell), side));
            }
        }
    }

    /// A stair has one open side too, but leads on to the next floor.
    #[inline(always)]
    fn is_dead_end(&self, cell: Cell) -> bool {
        self.open[cell as usize].len() == 1 && self.used(cell) != Use::Stair
    }

    /// Whether a wall is the last one at either of its posts.
    fn frees_post(&self, (cell, side): Wall) -> bool {
        let spot = self.floors.at(cell);
        let from_behind = (self.floors.at(self.across((cell, side))), self.floors.back(spot, side));
        [(spot, side), from_behind]
            .into_iter()
            .filter_map(|(spot, side)| self.floors.ring(spot, side))
            .any(|ring| ring[1..].iter().all(|&(spot, side)| self.open[spot.cell as usize].contains(side)))
    }
}
