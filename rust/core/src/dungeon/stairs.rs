//! Stairs. Each stands in a room, under an opening in a room of the floor above.

use super::{
    Plan,
    plan::{STAIR, Stair},
};
use crate::{grid::Side, layout::dungeon::tile::*, random::Random};

impl Plan {
    /// Joins each floor to the next, from the first of its rooms in `preferred` that has a place for it, or
    /// else from the last that has.
    pub(super) fn with_stairs(mut self, preferred: &[u32], random: &mut Random) -> Option<Self> {
        for level in 0..self.levels - 1 {
            let rooms = self.rooms.partition_point(|room| room.level < level) as u32
                ..self.rooms.partition_point(|room| room.level <= level) as u32;
            preferred
                .iter()
                .copied()
                .filter(|room| rooms.contains(room))
                .chain(rooms.clone().rev())
                .find(|&room| self.add_stair(room, random))?;
        }
        Some(self)
    }

    /// Builds a stair up from a room, along its wall if it can be, and says whether there was a place for one.
    pub(super) fn add_stair(&mut self, room: u32, random: &mut Random) -> bool {
        let (level, bounds) = (self.rooms[room as usize].level, self.rooms[room as usize].bounds);
        let mut best = None;
        for (at, tile) in bounds.places().map(|at| (at, self.index(level, at))) {
            let above = tile + self.floor();
            if !self.can_spare(tile) || !self.can_spare(above) {
                continue;
            }
            for head in (0..4).filter(|&head| {
                self.tiles[self.beside(tile, head ^ 2)] == ROOM
                    && self.tiles[self.beside(above, head)] == ROOM
            }) {
                let walls = [tile, above]
                    .into_iter()
                    .flat_map(|own| [1, 3].map(|turn| self.beside(own, head + turn)))
                    .filter(|&next| self.tiles[next] == ROCK);
                best = best.max(Some((walls.count(), random.draw(), at, head as Side)));
            }
        }
        let Some((.., at, head)) = best else { return false };
        let first = self.rooms.partition_point(|own| own.level <= level);
        let in_line = room as usize + first - self.rooms.partition_point(|own| own.level < level);
        let holds = |&number: &usize| {
            self.rooms.get(number).is_some_and(|own| own.level == level + 1 && own.bounds.holds(at))
        };
        let upper = [in_line]
            .into_iter()
            .chain(first..self.rooms.len())
            .find(holds)
            .expect("a room tile lies in a room");
        let (tile, floor) = (self.index(level, at), self.floor());
        (self.tiles[tile], self.tiles[tile + floor]) = (STAIR, STAIR);
        self.stairs.push(Stair { tile, head, rooms: [room, upper as u32] });
        true
    }

    /// Whether a tile is room that is by no door or stair, and whose neighbours still reach each other round it.
    fn can_spare(&self, tile: usize) -> bool {
        if self.tiles[tile] != ROOM {
            return false;
        }
        let ring = [0, 1, 2, 3].map(|side| {
            [self.beside(tile, side), self.beside(self.beside(tile, side), side + 1)]
                .map(|next| self.tiles[next])
        });
        let runs = (0..4)
            .filter(|&side| {
                ring[side][0] == ROOM && (ring[side][1] != ROOM || ring[(side + 1) % 4][0] != ROOM)
            })
            .count();
        runs <= 1 && ring.iter().all(|&[next, corner]| next <= ROOM && corner != STAIR)
    }
}
