//! Locks and keys.
//!
//! Each lock shuts the way by which a room is first entered, and so starts a zone. Every other way between
//! two zones is walled up, so no lock can be walked around. Each key lies in the zone that opens just before
//! its lock, so the level can always be finished.

use super::{Plan, graph::Graph};
use crate::{layout::dungeon::tile::*, random::Random};

impl Plan {
    /// Returns each lock's two tiles and the tile of its key, in an order in which they can be opened.
    pub(super) fn lock(
        &mut self,
        graph: &Graph,
        count: u32,
        random: &mut Random,
    ) -> Vec<([usize; 2], usize)> {
        if count == 0 {
            return Vec::new();
        }
        // Half of them are spread along the way to the boss, whose own door is the first.
        let way: Vec<u32> = std::iter::successors(Some(graph.boss()), |&room| Some(graph.parent(room)))
            .take_while(|&room| room != 0)
            .collect();
        let (on_way, mut is_locked) =
            (way.len().min(count.div_ceil(2) as usize), vec![false; self.rooms.len()]);
        (0..on_way).for_each(|index| is_locked[way[index * way.len() / on_way] as usize] = true);
        let mut others: Vec<u32> =
            graph.order[1..].iter().copied().filter(|&room| !is_locked[room as usize]).collect();
        (0..count as usize - on_way)
            .for_each(|index| is_locked[random.next_of(&mut others, index) as usize] = true);

        let (mut zones, mut passages, mut deepest) = (vec![0; self.rooms.len()], Vec::new(), vec![0]);
        // A key is best found off the way that leads on.
        let mut leads_on = vec![false; self.rooms.len()];
        for &room in graph.order[1..].iter().rev() {
            leads_on[graph.parent(room) as usize] |= is_locked[room as usize] || leads_on[room as usize];
        }
        for &room in &graph.order[1..] {
            if is_locked[room as usize] {
                passages.push(graph.joints[graph.entries[room as usize]].passage);
                deepest.push(room);
            }
            let zone =
                if is_locked[room as usize] { passages.len() } else { zones[graph.parent(room) as usize] };
            zones[room as usize] = zone;
            if !leads_on[room as usize] || leads_on[deepest[zone] as usize] {
                deepest[zone] = room;
            }
        }

        for (index, joint) in graph.joints.iter().enumerate() {
            let is_entry = joint.room != 0 && graph.entries[joint.room as usize] == index;
            if !is_entry && zones[joint.room as usize] != zones[graph.owners[joint.link as usize] as usize] {
                self.wall_up(joint.passage[0]);
            }
        }
        let tiles = &self.tiles;
        self.doorways.retain(|way| tiles[way.tile] != ROCK);
        // The middle of the first room is the start.
        passages
            .into_iter()
            .zip(deepest)
            .map(|(passage, room)| (passage, self.free_tile(room, usize::from(room == 0))))
            .collect()
    }

    /// Fills a door, and the corridor that then leads nowhere.
    fn wall_up(&mut self, door: usize) {
        let mut filling = vec![door];
        while let Some(tile) = filling.pop() {
            self.tiles[tile] = ROCK;
            let around = |tile| [0, 1, 2, 3].map(|side| self.beside(tile, side));
            let is_dead_end = |&next: &usize| {
                matches!(self.tiles[next], CORRIDOR | DOOR)
                    && around(next).iter().filter(|&&beyond| self.tiles[beyond] != ROCK).count() < 2
            };
            filling.extend(around(tile).into_iter().filter(is_dead_end));
        }
    }
}
