//! What stands on a layout that is a dungeon: rooms, doors, locks and keys.

use serde::{Deserialize, Serialize};

use super::{Layout, with_ways};
use crate::{
    Result,
    grid::{Cell, Grid, packed},
    memory,
    parameter::choices,
};

choices! {
    /// What a room is for.
    pub enum Role {
        /// Where the player starts
        Safe = 0, "safe", "Safe";
        /// Any room with no other role
        Combat = 1, "combat", "Combat";
        /// A room with treasure
        Loot = 2, "loot", "Loot";
        /// A room with a trader
        Shop = 3, "shop", "Shop";
        /// A room to craft in
        Forge = 4, "forge", "Forge";
        /// The room farthest from the start
        Boss = 5, "boss", "Boss";
    }
}

impl Role {
    /// Its colour on a map, in sRGB.
    pub fn color(self) -> [u8; 3] {
        [
            [0x7c, 0xcf, 0x85],
            [0xec, 0x8f, 0x86],
            [0xf5, 0xdc, 0x62],
            [0x7d, 0xb4, 0xf0],
            [0xf7, 0xa8, 0x4c],
            [0xb6, 0x8a, 0xe6],
        ][self as usize]
    }
}

/// What a tile of a dungeon is, as [`Dungeon::tiles`] and the `bytes` format number it.
#[allow(missing_docs)]
pub mod tile {
    pub const ROCK: u8 = 0;
    pub const ROOM: u8 = 1;
    pub const CORRIDOR: u8 = 2;
    pub const DOOR: u8 = 3;
    /// The character of each tile in the `dungeon` format.
    pub(crate) const CHARACTERS: &[u8; 4] = b".x#o";
}

/// One room.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Room {
    /// What it is for.
    pub role: Role,
    /// Its floor, from 0.
    pub level: u32,
    /// How many rooms one enters on the way to it from the start, unless no way leads there.
    pub distance: Option<u32>,
    /// A cell in its middle. The room is all the room tiles that are joined to this one.
    pub center: Cell,
}

/// A door that takes a key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lock {
    /// The cell before it, and the cell behind it.
    pub passage: [Cell; 2],
    /// The cell where its key lies.
    pub key: Cell,
}

/// The rooms of a dungeon, and what joins them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dungeon {
    /// The start is in the first.
    pub rooms: Vec<Room>,
    /// The room graph: for each door, system of corridors and stair, the rooms that it joins.
    pub connections: Vec<Vec<u32>>,
    /// Each door frame, as the cell outside a room and the cell inside it.
    pub doors: Vec<[Cell; 2]>,
    /// The locks, in an order in which they can be opened. Each is one of the doors.
    pub locks: Vec<Lock>,
    /// The [`tile`] of each cell.
    #[serde(with = "packed")]
    pub tiles: Vec<u8>,
}

/// The room of a cell that is in none.
pub const NO_ROOM: u32 = u32::MAX;

impl Dungeon {
    /// Whether it names only cells, rooms and passages that a layout has.
    pub(super) fn fits(&self, layout: &Layout) -> bool {
        let count = layout.cell_count();
        let is_passage = |&[a, b]: &[Cell; 2]| {
            (a as usize) < count
                && with_ways!(layout, ways => !(ways.open[a as usize] & ways.floors.sides_toward(ways.floors.at(a), |next| next == b)).is_empty())
        };
        layout.is_blocks()
            && self.tiles.len() == count
            && self.tiles.iter().all(|&own| own <= tile::DOOR)
            && self
                .rooms
                .iter()
                .map(|room| room.center)
                .chain(self.locks.iter().map(|lock| lock.key))
                .all(|cell| (cell as usize) < count)
            && self.connections.iter().flatten().all(|&room| (room as usize) < self.rooms.len())
            && self.doors.iter().chain(self.locks.iter().map(|lock| &lock.passage)).all(is_passage)
    }
}

impl Layout {
    /// Its rooms, doors and locks, if it is a dungeon.
    pub fn dungeon(&self) -> Option<&Dungeon> {
        self.notes.dungeon.as_ref()
    }

    /// The number of each cell's room, or [`NO_ROOM`].
    pub fn cell_rooms(&self) -> Result<Vec<u32>> {
        let mut rooms = memory::collect(std::iter::repeat_n(NO_ROOM, self.cell_count()))?;
        let (Some(dungeon), mut spreading) = (self.dungeon(), Vec::new()) else { return Ok(rooms) };
        with_ways!(self, ways => for (number, room) in (0..).zip(&dungeon.rooms) {
            rooms[room.center as usize] = number;
            spreading.push(room.center);
            while let Some(cell) = spreading.pop() {
                ways.floors.around(ways.floors.at(cell), |side, next| {
                    let next = next.cell as usize;
                    if ways.open[cell as usize].contains(side) && dungeon.tiles[next] == tile::ROOM && rooms[next] == NO_ROOM {
                        rooms[next] = number;
                        spreading.push(next as Cell);
                    }
                });
            }
        });
        Ok(rooms)
    }
}
