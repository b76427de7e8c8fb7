//! The tiles, rooms, doors and locks of an edited dungeon.

use std::collections::BTreeMap;

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Patch, block_grid::UNSPECIFIED};
use crate::{
    Layout, Result,
    dungeon::RoomConnectivity,
    grid::Cell,
    layout::{
        coordinates::{Coordinates, SIDE_STEPS},
        dungeon::{
            Dungeon, Lock, NO_ROOM, Role, Room,
            tile::{CORRIDOR, DOOR, ROCK, ROOM},
        },
    },
    memory,
    sets::Sets,
};

/// A room of the original, or a new one. `center` is `None` if it was erased or merged into another.
#[derive(Clone, Copy)]
struct RoomSlot {
    role: Role,
    center: Option<Cell>,
}

/// Carries the contents of a dungeon over to the cells of the edited layout.
struct DungeonMapper<'a> {
    patch: &'a Patch<'a>,
    original: &'a Dungeon,
    layout: &'a Layout,
    coordinates: Coordinates<'a>,
    tiles: Vec<u8>,
}

impl Patch<'_> {
    /// Returns the dungeon on the cells of `layout`, and its piece count. `is_moved` is for the start and goal.
    pub(super) fn map_dungeon(
        &self,
        original: &Dungeon,
        layout: &Layout,
        is_moved: [bool; 2],
    ) -> Result<(Dungeon, u32)> {
        let coordinates = layout.get_coordinates()?;
        let get_tile =
            |cell| self.resolve_tile(original, coordinates.get_position(cell), coordinates.get_level(cell));
        let tiles = memory::collect((0..layout.cell_count() as Cell).map(get_tile))?;
        DungeonMapper { patch: self, original, layout, coordinates, tiles }.build_dungeon(is_moved)
    }

    fn get_original_tile(&self, original: &Dungeon, position: IVec2, level: u32) -> u8 {
        let cell = self.coordinates.find_cell(position - self.offset, level);
        cell.map_or(ROCK, |cell| original.tiles[cell as usize])
    }

    /// An unspecified block keeps its tile. A new one is room where it completes a 2 x 2 square of room, and
    /// otherwise corridor.
    fn resolve_tile(&self, original: &Dungeon, position: IVec2, level: u32) -> u8 {
        let get_known_tile = |position| match (
            self.blocks.get_tile(position),
            self.get_original_tile(original, position, level),
        ) {
            (UNSPECIFIED, before) if before != ROCK => before,
            (after, _) => after,
        };
        if level != self.level {
            return self.get_original_tile(original, position, level);
        }
        let completes_square = |step: IVec2| {
            let square = [step, step.perp(), step + step.perp()];
            square.iter().all(|offset| matches!(get_known_tile(position + offset), ROOM | UNSPECIFIED))
        };
        match get_known_tile(position) {
            UNSPECIFIED if SIDE_STEPS.into_iter().any(completes_square) => ROOM,
            UNSPECIFIED => CORRIDOR,
            tile => tile,
        }
    }
}

impl DungeonMapper<'_> {
    fn build_dungeon(self, is_moved: [bool; 2]) -> Result<(Dungeon, u32)> {
        self.check_stairs()?;
        let locks = self.map_locks()?;
        let doors = self.map_doors(&locks)?;
        let mut components = self.layout.find_components(|cells| {
            let [lower, higher] = cells.map(|cell| self.coordinates.get_level(cell));
            lower == higher && cells.iter().all(|&cell| self.tiles[cell as usize] == ROOM)
        })?;
        let mut slots = self.match_rooms(&mut components)?;
        self.move_endpoints(&mut slots, &mut components, is_moved)?;

        let mut rooms = Vec::new();
        let mut new_indices = Vec::new();
        let mut room_by_root = FxHashMap::default();
        for RoomSlot { role, center } in slots {
            new_indices.push(center.map(|_| rooms.len() as u32));
            let Some(center) = center else { continue };
            room_by_root.insert(components.root(center), rooms.len() as u32);
            rooms.push(Room { role, level: self.coordinates.get_level(center), distance: None, center });
        }
        let get_room = |cell| room_by_root.get(&components.root(cell)).copied().unwrap_or(NO_ROOM);
        let cell_rooms = memory::collect((0..self.tiles.len() as Cell).map(get_room))?;
        let RoomConnectivity { distances, mut connections, piece_count } =
            RoomConnectivity::compute(self.layout, &self.tiles, &cell_rooms, rooms.len())?;
        rooms.iter_mut().zip(distances).for_each(|(room, distance)| room.distance = distance);
        self.restore_order(&mut connections, &new_indices);
        Ok((Dungeon { rooms, connections, doors, locks, tiles: self.tiles }, piece_count))
    }

    /// Sorts the connections that the original has into their original order, followed by the new ones.
    fn restore_order(&self, connections: &mut [Vec<u32>], new_indices: &[Option<u32>]) {
        let mut ranks: FxHashMap<Vec<u32>, Vec<usize>> = FxHashMap::default();
        for (rank, rooms) in self.original.connections.iter().enumerate().rev() {
            let mapped = rooms.iter().filter_map(|&room| new_indices[room as usize]).collect();
            ranks.entry(mapped).or_default().push(rank);
        }
        connections.sort_by_cached_key(|rooms| ranks.get_mut(rooms).and_then(Vec::pop).unwrap_or(usize::MAX));
    }

    /// Maps a cell of the original if its tile is unchanged.
    fn map_unchanged(&self, original_cell: Cell) -> Option<Cell> {
        let cell = self.patch.map_cell(original_cell, &self.coordinates)?;
        (self.tiles[cell as usize] == self.original.tiles[original_cell as usize]).then_some(cell)
    }

    fn require_unchanged(&self, original_cell: Cell, cause: impl std::fmt::Display) -> Result<Cell> {
        let position = self.patch.get_position(original_cell);
        self.map_unchanged(original_cell).ok_or_else(|| self.patch.create_error(position, cause))
    }

    fn check_stairs(&self) -> Result<()> {
        let (layout, coordinates) = (self.patch.original, self.patch.coordinates);
        for (cell, _) in layout.links().iter().flat_map(|link| link.ends) {
            let steps = layout.open_sides()[cell as usize].iter().map(|side| SIDE_STEPS[side as usize]);
            let find_landing = |step| {
                coordinates.find_cell(coordinates.get_position(cell) + step, coordinates.get_level(cell))
            };
            for cell in steps.filter_map(find_landing).chain([cell]) {
                self.require_unchanged(cell, "a stair and its landing must remain room tiles")?;
            }
        }
        Ok(())
    }

    fn map_locks(&self) -> Result<Vec<Lock>> {
        let map_lock = |(number, lock): (usize, &Lock)| {
            let [outside, inside] = lock
                .passage
                .map(|cell| self.require_unchanged(cell, format_args!("the edit removes lock {number}")));
            let key = self.patch.map_cell(lock.key, &self.coordinates).ok_or_else(|| {
                self.patch.create_error(
                    self.patch.get_position(lock.key),
                    format_args!("the edit walls up key {number}"),
                )
            });
            Ok(Lock { passage: [outside?, inside?], key: key? })
        };
        (1..).zip(&self.original.locks).map(map_lock).collect()
    }

    /// The locks, the remaining doors in their original order, and a frame for each new door tile.
    fn map_doors(&self, locks: &[Lock]) -> Result<Vec<[Cell; 2]>> {
        let find_frame = |cell: Cell| {
            let find_neighbor = |side| {
                let position = self.coordinates.get_position(cell) + SIDE_STEPS[side as usize];
                self.coordinates.find_cell(position, self.coordinates.get_level(cell))
            };
            let mut neighbors = self.layout.open_sides()[cell as usize].iter().filter_map(find_neighbor);
            neighbors.find(|&neighbor| self.tiles[neighbor as usize] == ROOM).map(|inside| [cell, inside])
        };
        let remaining = self.original.doors.iter().skip(locks.len()).filter_map(|&[outside, inside]| {
            let outside = self.map_unchanged(outside)?;
            self.map_unchanged(inside).map(|inside| [outside, inside]).or_else(|| find_frame(outside))
        });
        let is_new_door = |&cell: &Cell| {
            let position = self.coordinates.get_position(cell);
            self.tiles[cell as usize] == DOOR
                && self.patch.get_original_tile(self.original, position, self.patch.level) != DOOR
        };
        let added = self.coordinates.get_cells(self.patch.level).filter(is_new_door).filter_map(find_frame);
        memory::gather(locks.iter().map(|lock| lock.passage).chain(remaining).chain(added))
    }

    /// Assigns each connected component of room tiles to the room whose center it contains, or else to a room
    /// that it overlaps. The remaining components become new rooms.
    fn match_rooms(&self, components: &mut Sets) -> Result<Vec<RoomSlot>> {
        let is_free =
            |cell: Cell| self.tiles[cell as usize] == ROOM && self.layout.contents.links.at(cell).is_empty();
        let map_free = |cell| self.patch.map_cell(cell, &self.coordinates).filter(|&cell| is_free(cell));
        let rooms = &self.original.rooms;
        let original_rooms = self.patch.original.cell_rooms()?;
        // The remaining cell of each room that is nearest to its center.
        let mut nearest: Vec<Option<(i64, Cell)>> = vec![None; rooms.len()];
        for (original_cell, &room) in (0..).zip(&original_rooms).filter(|(_, room)| **room != NO_ROOM) {
            let Some(cell) = map_free(original_cell) else { continue };
            let offset =
                self.patch.get_position(original_cell) - self.patch.get_position(rooms[room as usize].center);
            let candidate = (offset.as_i64vec2().length_squared(), cell);
            let best = &mut nearest[room as usize];
            *best = Some(best.map_or(candidate, |best| best.min(candidate)));
        }

        let mut slots: Vec<RoomSlot> =
            rooms.iter().map(|room| RoomSlot { role: room.role, center: None }).collect();
        // A merged room takes the first role that is not combat, with the safe and boss rooms first.
        let mut order: Vec<usize> = (0..rooms.len()).collect();
        order.sort_by_key(|&index| {
            (index != 0, rooms[index].role != Role::Boss, rooms[index].role == Role::Combat)
        });
        let mut claimed = FxHashSet::default();
        for index in order {
            let center = nearest[index].map(|(_, cell)| cell);
            slots[index].center = center.filter(|&cell| claimed.insert(components.root(cell)));
        }
        let mut unclaimed: BTreeMap<Cell, Vec<Cell>> = BTreeMap::new();
        for cell in self.coordinates.get_cells(self.patch.level).filter(|&cell| is_free(cell)) {
            let root = components.root(cell);
            if !claimed.contains(&root) {
                memory::push(unclaimed.entry(root).or_default(), cell)?;
            }
        }
        let create_slot =
            |cells: Vec<Cell>| RoomSlot { role: Role::Combat, center: Some(cells[cells.len() / 2]) };
        slots.extend(unclaimed.into_values().map(create_slot));
        Ok(slots)
    }

    /// Makes the room of a moved start the first room, and that of a moved goal the boss room.
    fn move_endpoints(
        &self,
        slots: &mut [RoomSlot],
        components: &mut Sets,
        [is_start_moved, is_goal_moved]: [bool; 2],
    ) -> Result<()> {
        let create_error =
            |cell, cause: &str| self.patch.create_error(self.coordinates.get_position(cell), cause);
        let mut find_slot = |slots: &[RoomSlot], cell: Cell| {
            let root = components.root(cell);
            let index = slots
                .iter()
                .position(|slot| slot.center.is_some_and(|center| components.root(center) == root));
            index.ok_or_else(|| create_error(cell, "the start and the goal of a dungeon must be in rooms"))
        };
        let (start, goal) = (self.layout.start(), self.layout.goal());
        let boss = slots.iter().position(|slot| slot.role == Role::Boss);
        let shared_room = "the start and the boss must be in different rooms";
        if is_start_moved {
            let index = find_slot(slots, start)?;
            if Some(index) == boss && !is_goal_moved {
                return Err(create_error(start, shared_room));
            }
            slots[index].center = slots[0].center;
            slots[0].center = Some(start);
        } else if let Some(room) = self.original.rooms.first() {
            self.require_unchanged(room.center, "the start must remain on a room tile")?;
        }
        let Some(boss) = boss else { return Ok(()) };
        if is_goal_moved {
            let index = find_slot(slots, goal)?;
            if index == 0 {
                return Err(create_error(goal, shared_room));
            }
            slots[boss].role = slots[index].role;
            slots[index] = RoomSlot { role: Role::Boss, center: Some(goal) };
        } else {
            let center = self
                .require_unchanged(self.original.rooms[boss].center, "the boss must remain on a room tile")?;
            if slots[boss].center.is_none() {
                return Err(create_error(center, shared_room));
            }
        }
        Ok(())
    }
}
