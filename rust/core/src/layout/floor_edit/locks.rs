//! Checks that an edited dungeon still needs its locks and can still be finished.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Patch;
use crate::{
    Layout, Method, Result,
    grid::Cell,
    layout::{
        dungeon::{Lock, tile::ROCK},
        with_ways,
    },
};

fn get_locks(layout: &Layout) -> &[Lock] {
    layout.dungeon().map_or(&[], |dungeon| &dungeon.locks)
}

/// The locked passages, in both directions.
fn collect_locked_passages(layout: &Layout) -> FxHashSet<[Cell; 2]> {
    get_locks(layout).iter().flat_map(|lock| [lock.passage, [lock.passage[1], lock.passage[0]]]).collect()
}

impl Patch<'_> {
    pub(super) fn check_locks(&self, edited: &Layout) -> Result<()> {
        self.check_bypasses(edited)?;
        self.check_reachability(edited)
    }

    /// A zone is a connected component with all locks shut. Refuses a new tile that joins two zones.
    fn check_bypasses(&self, edited: &Layout) -> Result<()> {
        let Some(original) = self.original.dungeon().filter(|dungeon| !dungeon.locks.is_empty()) else {
            return Ok(());
        };
        let coordinates = edited.get_coordinates()?;
        let original_locked = collect_locked_passages(self.original);
        let mut original_zones =
            self.original.find_components(|passage| !original_locked.contains(&passage))?;
        // A zone has the number of the lock that leads into it, and the zone of the start has 0.
        let mut zone_numbers = FxHashMap::default();
        for (number, lock) in (1_usize..).zip(&original.locks) {
            zone_numbers.entry(original_zones.root(lock.passage[0])).or_insert(0);
            zone_numbers.insert(original_zones.root(lock.passage[1]), number);
        }

        let is_new = |cell: Cell| {
            let position = coordinates.get_position(cell) - self.offset;
            let before = self.coordinates.find_cell(position, coordinates.get_level(cell));
            before.is_none_or(|before| original.tiles[before as usize] == ROCK)
        };
        let locked = collect_locked_passages(edited);
        let mut zones = edited
            .find_components(|passage| !locked.contains(&passage) && !passage.into_iter().any(is_new))?;
        // Corridors have no number, so one that is cut off from its zone can be reused by another.
        let lock_cells = original.locks.iter().flat_map(|lock| [lock.key, lock.passage[0], lock.passage[1]]);
        let mut numbers = FxHashMap::default();
        let cell_rooms = self.original.cell_rooms()?;
        let room_cells =
            (0..).zip(&cell_rooms).filter(|(_, room)| **room != crate::NO_ROOM).map(|(cell, _)| cell);
        for original_cell in room_cells.chain(lock_cells) {
            let number = zone_numbers.get(&original_zones.root(original_cell));
            if let Some((cell, &number)) = self.map_cell(original_cell, &coordinates).zip(number) {
                numbers.insert(zones.root(cell), number);
            }
        }
        for cell in coordinates.get_cells(self.level).filter(|&cell| is_new(cell)) {
            let mut neighbors = Vec::new();
            with_ways!(edited, ways => ways.around(cell, |neighbor, is_open| neighbors.extend(is_open.then_some(neighbor))));
            for neighbor in neighbors {
                let [own, other] = [cell, neighbor].map(|cell| numbers.get(&zones.root(cell)).copied());
                if let Some((own, other)) = own.zip(other).filter(|(own, other)| own != other) {
                    let cause = format_args!("the edit bypasses lock {}", own.max(other));
                    return Err(self.create_error(coordinates.get_position(cell), cause));
                }
                zones.join(cell, neighbor);
                numbers.extend(own.or(other).map(|number| (zones.root(cell), number)));
            }
        }
        Ok(())
    }

    /// Refuses an edit after which a key, a stair or the goal is no longer reachable.
    fn check_reachability(&self, edited: &Layout) -> Result<()> {
        let coordinates = edited.get_coordinates()?;
        let was_reachable = self.original.find_reachable_cells(get_locks(self.original))?;
        let is_reachable = edited.find_reachable_cells(get_locks(edited))?;
        let locks = get_locks(self.original).iter().zip(get_locks(edited));
        let keys = (1..)
            .zip(locks)
            .map(|(number, (before, after))| (format!("key {number}"), before.key, after.key));
        let stairs = self.original.links().iter().zip(edited.links());
        let stairs = stairs.map(|(before, after)| ("a stair".to_owned(), before.ends[0].0, after.ends[0].0));
        let lost = keys
            .chain(stairs)
            .chain([("the boss".to_owned(), self.original.goal(), edited.goal())])
            .find(|&(_, before, after)| was_reachable[before as usize] && !is_reachable[after as usize]);
        let Some((name, original_cell, cell)) = lost else { return Ok(()) };

        // The cause is a new wall on the original route, or else a moved start or goal.
        let route = self.original.solve(self.original.start(), original_cell, Method::Shortest)?;
        let wall = route.into_iter().find(|&cell| self.map_cell(cell, &coordinates).is_none());
        let moved = if coordinates.get_level(edited.start()) == self.level { edited.start() } else { cell };
        let position = wall.map_or(coordinates.get_position(moved), |wall| self.get_position(wall));
        Err(self.create_error(position, format_args!("the edit makes {name} unreachable from the start")))
    }
}
