//! The room graph of a dungeon whose tiles were edited.

use super::{
    Plan,
    graph::Graph,
    plan::{Doorway, Rect, Stair},
};
use crate::{
    Layout, Result,
    error::require,
    grid::Cell,
    layout::{
        coordinates::{Coordinates, SIDE_STEPS},
        dungeon::NO_ROOM,
    },
    memory,
};

/// The fields of a dungeon that follow from its room graph.
pub struct RoomConnectivity {
    pub distances: Vec<Option<u32>>,
    pub connections: Vec<Vec<u32>>,
    pub piece_count: u32,
}

impl RoomConnectivity {
    /// `tiles` and `cell_rooms` have the tile and the room index of each cell of `layout`.
    pub fn compute(layout: &Layout, tiles: &[u8], cell_rooms: &[u32], room_count: usize) -> Result<Self> {
        require!(room_count > 0, Unsatisfiable, "a dungeon needs at least one room");
        let coordinates = Coordinates::new(layout.grid()).expect("a dungeon has square cells");
        let mut plan = Plan::new(coordinates.size.as_uvec2().into(), layout.levels())?;
        let get_plan_index = |plan: &Plan, cell: Cell| {
            plan.index(coordinates.get_level(cell), coordinates.get_position(cell).as_uvec2().into())
        };
        // The graph reads only the number of rooms.
        (0..room_count).for_each(|_| plan.add_room(0, Rect { low: [0; 2], high: [1; 2] }));
        for (cell, &tile) in (0..).zip(tiles) {
            let index = get_plan_index(&plan, cell);
            plan.tiles[index] = tile;
            for side in layout.open_sides()[cell as usize].when(cell_rooms[cell as usize] == NO_ROOM).iter() {
                let position = coordinates.get_position(cell) + SIDE_STEPS[side as usize];
                let neighbor = coordinates.find_cell(position, coordinates.get_level(cell));
                let room = neighbor.map_or(NO_ROOM, |neighbor| cell_rooms[neighbor as usize]);
                if room != NO_ROOM {
                    memory::push(&mut plan.doorways, Doorway { tile: index, side, room })?;
                }
            }
        }
        for link in layout.links() {
            let (cell, head) = link.ends[0];
            let rooms = link.ends.map(|(cell, _)| cell_rooms[cell as usize]);
            if !rooms.contains(&NO_ROOM) {
                let stair = Stair { tile: get_plan_index(&plan, cell), head, rooms };
                memory::push(&mut plan.stairs, stair)?;
            }
        }
        let graph = Graph::of(&plan)?;
        Ok(Self {
            distances: (0..room_count as u32).map(|room| graph.distance(room)).collect(),
            connections: graph.connections(),
            piece_count: graph.pieces(),
        })
    }
}
