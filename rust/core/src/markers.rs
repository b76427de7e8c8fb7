//! The named positions of a dungeon that a game needs: start, boss, keys, stairs and doors.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Dungeon, Layout, LinkKind, Look, NO_ROOM, Result, Role, grid::Cell, parameter::Parameters};

/// A named position in a dungeon.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Marker {
    /// The stable ID. Unlike `name`, it does not change when other markers are added or removed.
    pub id: String,
    /// The display name, such as "Key 2". It is unique in the dungeon.
    pub name: String,
    /// The position on the floor, in mesh units.
    pub position: [f32; 3],
    /// The rotation about z, in radians, that points +y through a door or up a stair.
    pub rotation: f32,
    /// `marker` is "start", "boss", "door", "stair" or "key". All have `cell` and `level`.
    pub properties: Map<String, Value>,
}

impl Marker {
    fn with_property(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.properties.insert(name.into(), value.into());
        self
    }
}

/// Builds the markers of one dungeon. Each method omits those on floors that `look` hides.
struct MarkerBuilder<'a> {
    layout: &'a Layout,
    dungeon: &'a Dungeon,
    look: &'a Look,
}

impl MarkerBuilder<'_> {
    fn get_level(&self, cell: Cell) -> u32 {
        cell / self.layout.grid().cell_count() as Cell
    }

    /// Formats a cell's coordinates, which unlike its index do not depend on the other cells.
    fn format_coordinates(&self, cell: Cell) -> String {
        self.layout
            .place_of(cell)
            .map_or_else(|| cell.to_string(), |[x, y, level]| format!("{x},{y},{level}"))
    }

    fn build_marker(&self, kind: &str, id: String, name: String, cell: Cell, pose: (Vec3, f32)) -> Marker {
        let (position, rotation) = pose;
        Marker { id, name, position: position.into(), rotation, properties: Map::new() }
            .with_property("marker", kind)
            .with_property("cell", cell)
            .with_property("level", self.get_level(cell))
    }

    /// Builds the start marker and, if a room has the boss role, the boss marker at the goal.
    fn build_endpoints(&self) -> Result<Vec<Marker>> {
        let endpoints = [
            (Role::Safe, "start", "Start", self.layout.start()),
            (Role::Boss, "boss", "Boss", self.layout.goal()),
        ];
        let mut markers = Vec::new();
        for (role, kind, name, cell) in endpoints {
            let has_role = self.dungeon.rooms.iter().any(|room| room.role == role);
            if let Some(position) = self.layout.shown_at(cell, self.look).filter(|_| has_role) {
                let marker = self.build_marker(kind, kind.into(), name.into(), cell, (position, 0.0));
                markers.push(marker.with_property("room", self.find_room(cell)?));
            }
        }
        Ok(markers)
    }

    /// Returns the index of the room that contains `cell`, or -1 in a corridor.
    fn find_room(&self, cell: Cell) -> Result<i64> {
        if let Some(index) = self.dungeon.rooms.iter().position(|room| room.center == cell) {
            return Ok(index as i64);
        }
        let index = self.layout.cell_rooms()?[cell as usize];
        Ok(if index == NO_ROOM { -1 } else { index.into() })
    }

    fn build_keys(&self) -> impl Iterator<Item = Marker> {
        (1_u32..).zip(&self.dungeon.locks).filter_map(|(number, lock)| {
            let pose = (self.layout.shown_at(lock.key, self.look)?, 0.0);
            let marker =
                self.build_marker("key", format!("key/{number}"), format!("Key {number}"), lock.key, pose);
            Some(marker.with_property("lock", number))
        })
    }

    fn build_stairs(&self) -> impl Iterator<Item = Marker> {
        let stairs = self.layout.links().iter().filter(|link| link.kind == LinkKind::Stair);
        (1_u32..).zip(stairs).filter_map(|(number, stair)| {
            let (cell, upper_side) = stair.ends[0];
            // Side 1 faces +y.
            let rotation = f32::from((upper_side + 3) % 4) * FRAC_PI_2;
            let pose = (self.layout.shown_at(cell, self.look)?, rotation);
            let id = format!("stair/{}", self.format_coordinates(cell));
            let marker = self.build_marker("stair", id, format!("Stair {number}"), cell, pose);
            Some(marker.with_property("to_level", self.get_level(cell) + 1))
        })
    }

    fn build_doors(&self) -> impl Iterator<Item = Marker> {
        (1_usize..).zip(&self.dungeon.doors).filter_map(|(number, &passage)| {
            let pose = self.layout.doorway(passage, self.look)?;
            let [outside, inside] = passage.map(|cell| self.format_coordinates(cell));
            let id = format!("door/{outside}/{inside}");
            // The locked doors come first, so door 2 takes key 2.
            let is_locked = number <= self.dungeon.locks.len();
            let marker = self.build_marker("door", id, format!("Door {number}"), passage[0], pose);
            Some(
                marker
                    .with_property("locked", is_locked)
                    .with_property("lock", if is_locked { number } else { 0 }),
            )
        })
    }
}

impl Layout {
    /// The start, the boss, and each key, stair and door of a dungeon, on the floors that are shown.
    pub fn markers(&self, look: &Look) -> Result<Vec<Marker>> {
        look.check_ranges()?;
        let Some(dungeon) = self.dungeon() else { return Ok(Vec::new()) };
        let builder = MarkerBuilder { layout: self, dungeon, look };
        let mut markers = builder.build_endpoints()?;
        markers.extend(builder.build_keys().chain(builder.build_stairs()).chain(builder.build_doors()));
        Ok(markers)
    }
}
