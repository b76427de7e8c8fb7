//! Which rooms adjoin, how far each is from the start, and the roles that follow.

use super::{DungeonRecipe, Plan};
use crate::{
    Result,
    layout::dungeon::{Role, tile::*},
    memory,
    random::Random,
    sets::Sets,
};

/// Where a room meets a link, which is a door, a system of corridors, or a stair.
#[derive(Clone, Copy)]
pub struct Joint {
    pub room: u32,
    pub link: u32,
    /// The tile outside the room, and the tile inside it.
    pub passage: [usize; 2],
}

/// The indices of some items, grouped by a key.
struct Groups {
    firsts: Vec<u32>,
    items: Vec<u32>,
}

impl Groups {
    fn new(count: usize, keys: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone) -> Self {
        let (mut firsts, mut items) = (vec![0; count + 1], vec![0; keys.len()]);
        keys.clone().for_each(|key| firsts[key as usize] += 1);
        (0..count).for_each(|key| firsts[key + 1] += firsts[key]);
        for (index, key) in keys.enumerate().rev() {
            firsts[key as usize] -= 1;
            items[firsts[key as usize] as usize] = index as u32;
        }
        Self { firsts, items }
    }

    fn of(&self, key: u32) -> impl Iterator<Item = usize> {
        self.items[self.firsts[key as usize] as usize..self.firsts[key as usize + 1] as usize]
            .iter()
            .map(|&item| item as usize)
    }
}

pub struct Graph {
    pub joints: Vec<Joint>,
    by_link: Groups,
    /// The rooms that can be reached, nearest first.
    pub order: Vec<u32>,
    distances: Vec<u32>,
    /// The joint through which each room is first entered, and the room from which each link is.
    pub entries: Vec<usize>,
    pub owners: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Graph {
    pub fn of(plan: &Plan) -> Result<Self> {
        // Zero is a tile that no link has reached.
        let (mut labels, mut links, mut spreading): (Vec<u32>, _, _) =
            (memory::zeroed(plan.tiles.len())?, 0, Vec::new());
        let mut joints = memory::reserved(plan.doorways.len() + 2 * plan.stairs.len())?;
        for way in &plan.doorways {
            if labels[way.tile] == 0 {
                links += 1;
                labels[way.tile] = links;
                spreading.push(way.tile);
            }
            while let Some(tile) = spreading.pop() {
                for next in [0, 1, 2, 3].map(|side| plan.beside(tile, side)) {
                    if matches!(plan.tiles[next], CORRIDOR | DOOR)
                        && std::mem::replace(&mut labels[next], links) == 0
                    {
                        spreading.push(next);
                    }
                }
            }
            joints.push(Joint {
                room: way.room,
                link: labels[way.tile] - 1,
                passage: [way.tile, plan.beside(way.tile, way.side)],
            });
        }
        for stair in &plan.stairs {
            for (room, tile, side) in [
                (stair.rooms[0], stair.tile, stair.head ^ 2),
                (stair.rooms[1], stair.tile + plan.floor(), stair.head),
            ] {
                joints.push(Joint { room, link: links, passage: [tile, plan.beside(tile, side)] });
            }
            links += 1;
        }

        let count = plan.rooms.len();
        let (by_room, by_link) = (
            Groups::new(count, joints.iter().map(|joint| joint.room)),
            Groups::new(links as usize, joints.iter().map(|joint| joint.link)),
        );
        let (mut order, mut distances, mut entries, mut owners) =
            (vec![0], vec![NONE; count], vec![0; count], vec![NONE; links as usize]);
        distances[0] = 0;
        let mut done = 0;
        while let Some(&room) = order.get(done) {
            done += 1;
            for link in by_room.of(room).map(|joint| joints[joint].link) {
                if owners[link as usize] != NONE {
                    continue;
                }
                owners[link as usize] = room;
                for (joint, next) in by_link.of(link).map(|joint| (joint, joints[joint].room as usize)) {
                    if distances[next] == NONE {
                        (distances[next], entries[next]) = (distances[room as usize] + 1, joint);
                        order.push(next as u32);
                    }
                }
            }
        }
        Ok(Self { joints, by_link, order, distances, entries, owners })
    }

    pub fn distance(&self, room: u32) -> Option<u32> {
        Some(self.distances[room as usize]).filter(|&distance| distance != NONE)
    }

    pub fn boss(&self) -> u32 {
        self.order[self.order.len() - 1]
    }

    /// The room from which a room other than the start is first reached.
    pub fn parent(&self, room: u32) -> u32 {
        self.owners[self.joints[self.entries[room as usize]].link as usize]
    }

    /// The rooms that each link joins, where those are several.
    pub fn connections(&self) -> Vec<Vec<u32>> {
        let rooms = |link| {
            let mut rooms: Vec<u32> = self.by_link.of(link).map(|joint| self.joints[joint].room).collect();
            rooms.sort_unstable();
            rooms.dedup();
            rooms
        };
        (0..self.owners.len() as u32).map(rooms).filter(|rooms| rooms.len() > 1).collect()
    }

    /// How many groups of rooms are cut off from each other.
    pub fn pieces(&self) -> u32 {
        let count = self.distances.len();
        let Some(Ok(mut sets)) = (self.order.len() < count).then(|| Sets::new(count + self.owners.len()))
        else {
            return 1;
        };
        self.joints.iter().for_each(|joint| _ = sets.join(joint.room, count as u32 + joint.link));
        (0..count as u32).map(|room| sets.root(room)).collect::<rustc_hash::FxHashSet<_>>().len() as u32
    }

    /// Special rooms lie beyond the start's neighbours and nearer than the boss. If few fit, each kind gets its turn.
    pub fn roles(&self, recipe: &DungeonRecipe, random: &mut Random) -> Vec<Role> {
        let (mut roles, farthest) =
            (vec![Role::Combat; self.distances.len()], self.distances[self.boss() as usize]);
        (roles[self.boss() as usize], roles[0]) = (Role::Boss, Role::Safe);
        let mut between: Vec<u32> = self
            .order
            .iter()
            .copied()
            .filter(|&room| (2..farthest).contains(&self.distances[room as usize]))
            .collect();
        let counts = [(Role::Loot, recipe.loot), (Role::Shop, recipe.shops), (Role::Forge, recipe.forges)];
        let rounds = 0..recipe.loot.max(recipe.shops).max(recipe.forges);
        let wanted = rounds.flat_map(|round| counts.into_iter().filter(move |&(_, count)| round < count));
        for (index, (role, _)) in wanted.take(between.len()).enumerate() {
            roles[random.next_of(&mut between, index) as usize] = role;
        }
        roles
    }
}
