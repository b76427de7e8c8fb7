//! Rooms that are grown one by one, each beside an earlier one.

use super::{
    DungeonRecipe, Plan,
    lattice::{self, FREE, Lattice, Node, PATH, toward},
    plan::Rect,
    recipe::Sizes,
};
use crate::{Progress, Result, grid::Side, random::Random};

pub fn plan(
    recipe: &DungeonRecipe,
    sizes: &Sizes,
    random: &mut Random,
    progress: Progress,
) -> Result<Option<Plan>> {
    // There is space all round, for floors that start off the middle.
    let size = [0, 1].map(|axis| {
        sizes.area[axis] * if recipe.levels > 1 { 3 } else { 2 } / 2 + 2 * (sizes.max[axis] + sizes.gap[1])
    });
    let middle = size.map(|nodes| nodes / 2);
    let mut first = Rect {
        low: middle,
        high: [0, 1].map(|axis| middle[axis] + random.within(sizes.min[axis], sizes.max[axis])),
    };
    let (mut floors, mut stair_rooms, mut before) = (Vec::new(), Vec::new(), 0);
    for level in 0..recipe.levels {
        let mut floor = Growth { lattice: Lattice::new(size)?, sizes, random };
        let stage =
            progress.stage(level as f32 / recipe.levels as f32, (level + 1) as f32 / recipe.levels as f32);
        if !floor.grow(first, sizes.on_level(level, recipe.levels) as usize, stage)? {
            return Ok(None);
        }
        // The next floor starts over a late room, the nearest such to the middle, so that floors do not drift apart.
        let rooms = &floor.lattice.rooms;
        let away = |&room: &usize| {
            (0..2)
                .map(|axis| u64::from(rooms[room].middle()[axis].abs_diff(middle[axis])).pow(2))
                .sum::<u64>()
        };
        let chosen = (rooms.len() * 3 / 4..rooms.len()).min_by_key(away).unwrap_or(0);
        first = rooms[chosen];
        stair_rooms.push((before + chosen) as u32);
        before += rooms.len();
        floors.push(floor.lattice);
    }
    Ok(lattice::planned(&floors, None)?.with_stairs(&stair_rooms, random))
}

struct Growth<'a> {
    lattice: Lattice,
    sizes: &'a Sizes,
    random: &'a mut Random,
}

impl Growth<'_> {
    /// Says whether all the rooms found a place.
    fn grow(&mut self, first: Rect, count: usize, progress: Progress) -> Result<bool> {
        self.lattice.add_room(first);
        let (mut untried, mut rounds): (Vec<(u32, Side)>, _) = (Vec::new(), 0);
        while self.lattice.rooms.len() < count {
            progress.tick(self.lattice.rooms.len(), count)?;
            if untried.is_empty() {
                untried.extend(
                    (0..self.lattice.rooms.len() as u32)
                        .flat_map(|room| [0, 1, 2, 3].map(|side| (room, side))),
                );
                rounds += 1;
                if rounds > 20 {
                    return Ok(false);
                }
            }
            let (parent, side) = untried.swap_remove(self.random.below(untried.len() as u32) as usize);
            if let Some(room) = self.add_beside(self.lattice.rooms[parent as usize], side) {
                untried.extend(
                    (0..4)
                        .filter(|&own| own != side ^ 2)
                        .map(|own| (self.lattice.rooms.len() as u32 - 1, own)),
                );
                // Most rooms keep to the one link. Each other side may get one if a room lies that way.
                for own in (0..4).filter(|&own| own != side ^ 2) {
                    if self.random.below(100) < 60 {
                        self.link_onward(room, own);
                    }
                }
            }
        }
        Ok(true)
    }

    fn add_beside(&mut self, parent: Rect, side: Side) -> Option<Rect> {
        let (Sizes { min, max, gap, .. }, along, across) =
            (self.sizes, side as usize % 2, 1 - side as usize % 2);
        let (size, nodes) =
            ([0, 1].map(|axis| self.random.within(min[axis], max[axis])), self.random.within(gap[0], gap[1]));
        let mut low = [0; 2];
        low[along] = if side < 2 {
            parent.high[along] + nodes
        } else {
            parent.low[along].checked_sub(nodes + size[along])?
        };
        low[across] = self
            .random
            .within(parent.low[across] + 1, parent.high[across] + size[across] - 1)
            .checked_sub(size[across])?;
        let room = Rect { low, high: [low[0] + size[0], low[1] + size[1]] };
        let clear = Rect {
            low: [low[0].checked_sub(gap[0])?, low[1].checked_sub(gap[0])?],
            high: room.high.map(|at| at + gap[0]),
        };
        self.lattice.get(clear.high)?;
        let is_free = self.lattice.rows(room).all(|row| row.iter().all(|&node| node == FREE))
            && self.lattice.rows(clear).all(|row| row.iter().all(|&node| node == FREE || node == PATH));
        let path = is_free.then(|| self.path(parent, room, side, nodes))??;
        self.lattice.add_room(room);
        self.dig(path, room, side);
        Some(room)
    }

    /// Links a room to the one that lies toward a side, if one is near and no corridor is in between.
    fn link_onward(&mut self, room: Rect, side: Side) {
        let across = 1 - side as usize % 2;
        let from = edge(room, side, self.random.within(room.low[across], room.high[across] - 1));
        let reach = 2 * self.sizes.gap[1] + 3;
        let nodes = (0..=reach)
            .find(|&nodes| self.lattice.get(toward(from, side, nodes + 1)) != Some(FREE))
            .unwrap_or(reach);
        if let Some(other) = self
            .lattice
            .room_at(toward(from, side, nodes + 1))
            .map(|other| self.lattice.rooms[other as usize])
            && let Some(path) = self.path(room, other, side, nodes)
        {
            self.dig(path, other, side);
        }
    }

    /// The corridor between two rooms that face each other over some nodes: where it starts, how far it first
    /// runs, and the line on which it arrives. It bends where it can, and is otherwise straight.
    fn path(&mut self, from: Rect, to: Rect, side: Side, nodes: u32) -> Option<(Node, u32, u32)> {
        let (across, [least, most]) = (1 - side as usize % 2, self.sizes.extension);
        let [start, end] = [from, to].map(|room| self.random.within(room.low[across], room.high[across] - 1));
        let shared = self
            .random
            .within(from.low[across].max(to.low[across]), from.high[across].min(to.high[across]) - 1);
        let run = self.random.within(least.min(nodes), most.min(nodes));
        let is_clear = |&(start, run, end): &(Node, u32, u32)| {
            let on_line = |line: u32, steps: u32| toward(edge(from, side, line), side, steps);
            let bend = (start[across].min(end)..=start[across].max(end))
                .filter(|_| run > 0)
                .map(|line| on_line(line, run));
            let ahead =
                (1..=nodes).map(|steps| on_line(if steps < run { start[across] } else { end }, steps));
            bend.chain(ahead).all(|node| self.lattice.get(node) == Some(FREE))
        };
        let bent = (edge(from, side, start), run, end);
        [bent]
            .into_iter()
            .filter(|_| least <= nodes)
            .chain([(edge(from, side, shared), 0, shared)])
            .find(is_clear)
    }

    fn dig(&mut self, (start, run, end): (Node, u32, u32), room: Rect, side: Side) {
        let (across, mut line) = (1 - side as usize % 2, room);
        (line.low[across], line.high[across]) = (end, end + 1);
        let bend = (0..run).fold(start, |node, _| self.lattice.step(node, side));
        self.lattice.lead(bend, line, across);
    }
}

/// The node of a room that lies at one of its sides, on a line across it.
fn edge(room: Rect, side: Side, line: u32) -> Node {
    let (along, mut node) = (side as usize % 2, [line; 2]);
    node[along] = if side < 2 { room.high[along] - 1 } else { room.low[along] };
    node
}
