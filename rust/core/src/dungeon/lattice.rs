//! One floor as nodes, which are the tiles whose column and row are both even. Rooms cover rectangles of
//! nodes and corridors step from node to node, so a wall always lies between any two things.

use super::plan::{Doorway, Plan, Rect};
use crate::{Result, grid::Side, layout::dungeon::tile::*, memory};

pub type Node = [u32; 2];

/// What a node is, besides a room's number plus one.
pub const FREE: u32 = 0;
pub const PATH: u32 = u32::MAX;

pub struct Lattice {
    pub size: [u32; 2],
    nodes: Vec<u32>,
    pub rooms: Vec<Rect>,
    /// Each way between two nodes, as the lower node and the axis along which the other lies.
    pub steps: Vec<(Node, usize)>,
}

/// The node some steps toward a side. Past the lattice's edge it wraps, and so lies outside.
#[inline]
pub fn toward(mut node: Node, side: Side, steps: u32) -> Node {
    let axis = side as usize % 2;
    node[axis] = if side < 2 { node[axis].wrapping_add(steps) } else { node[axis].wrapping_sub(steps) };
    node
}

impl Lattice {
    pub fn new(size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            size,
            nodes: memory::zeroed(size[0] as usize * size[1] as usize)?,
            rooms: Vec::new(),
            steps: Vec::new(),
        })
    }

    #[inline]
    pub fn index(&self, [x, y]: Node) -> usize {
        x as usize + y as usize * self.size[0] as usize
    }

    #[inline]
    pub fn get(&self, node: Node) -> Option<u32> {
        (node[0] < self.size[0] && node[1] < self.size[1]).then(|| self.nodes[self.index(node)])
    }

    #[inline]
    pub fn room_at(&self, node: Node) -> Option<u32> {
        self.get(node).filter(|&own| own != FREE && own != PATH).map(|own| own - 1)
    }

    pub fn rows(&self, rect: Rect) -> impl Iterator<Item = &[u32]> {
        (rect.low[1]..rect.high[1])
            .map(move |y| &self.nodes[self.index([rect.low[0], y])..][..rect.size(0) as usize])
    }

    pub fn add_room(&mut self, rect: Rect) {
        self.rooms.push(rect);
        for y in rect.low[1]..rect.high[1] {
            let first = self.index([rect.low[0], y]);
            self.nodes[first..][..rect.size(0) as usize].fill(self.rooms.len() as u32);
        }
    }

    /// Opens the way from a node toward a side, and returns the node there.
    #[inline]
    pub fn step(&mut self, from: Node, side: Side) -> Node {
        let to = toward(from, side, 1);
        for index in [from, to].map(|node| self.index(node)) {
            self.nodes[index] = if self.nodes[index] == FREE { PATH } else { self.nodes[index] };
        }
        self.steps.push((if side < 2 { from } else { to }, side as usize % 2));
        to
    }

    /// Leads a corridor from a node into a room, first along `axis` and then along the other.
    pub fn lead(&mut self, mut node: Node, room: Rect, axis: usize) {
        for axis in [axis, 1 - axis] {
            while !(room.low[axis]..room.high[axis]).contains(&node[axis]) {
                node = self.step(node, axis as Side + if node[axis] < room.low[axis] { 0 } else { 2 });
            }
        }
    }
}

/// The plan of floors that share their coordinates, cut down to what they use unless `size` in tiles is given.
pub fn planned(floors: &[Lattice], size: Option<[u32; 2]>) -> Result<Plan> {
    let corners = || {
        let rooms = floors
            .iter()
            .flat_map(|floor| &floor.rooms)
            .flat_map(|room| [room.low, room.high.map(|at| at - 1)]);
        rooms.chain(
            floors
                .iter()
                .flat_map(|floor| &floor.steps)
                .flat_map(|&(node, axis)| [node, toward(node, axis as Side, 1)]),
        )
    };
    let widen = |[low, high]: [Node; 2], at: Node| {
        [[0, 1].map(|axis| low[axis].min(at[axis])), [0, 1].map(|axis| high[axis].max(at[axis]))]
    };
    let [low, high] =
        if size.is_some() { [[0; 2]; 2] } else { corners().fold([[u32::MAX; 2], [0; 2]], widen) };
    let mut plan =
        Plan::new(size.unwrap_or([0, 1].map(|axis| 2 * (high[axis] - low[axis]) + 1)), floors.len() as u32)?;
    let shifted = |node: Node| [node[0] - low[0], node[1] - low[1]];
    for (level, floor) in (0..).zip(floors) {
        let first_room = plan.rooms.len() as u32;
        for room in &floor.rooms {
            let bounds = Rect { low: shifted(room.low), high: shifted(room.high) }.in_tiles();
            plan.add_room(level, bounds);
            for y in bounds.low[1]..bounds.high[1] {
                let first = plan.index(level, [bounds.low[0], y]);
                plan.tiles[first..][..bounds.size(0) as usize].fill(ROOM);
            }
        }
        for &(node, axis) in &floor.steps {
            let tile = plan.beside(plan.index(level, shifted(node).map(|at| 2 * at)), axis as Side);
            if plan.tiles[tile] != ROCK {
                continue;
            }
            plan.tiles[tile] = CORRIDOR;
            for (side, end) in [(axis as Side + 2, node), (axis as Side, toward(node, axis as Side, 1))] {
                if let Some(room) = floor.room_at(end) {
                    plan.tiles[tile] = DOOR;
                    plan.doorways.push(Doorway { tile, side, room: first_room + room });
                } else {
                    let next = plan.beside(tile, side);
                    plan.tiles[next] = CORRIDOR;
                }
            }
        }
    }
    Ok(plan)
}
