//! What goes into a dungeon besides its walls: door frames and props.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use crate::{
    Hull, Layout, Look, Mesh, Part, Result,
    grid::{Cell, Outlines},
    layout::{dungeon::NO_ROOM, with_ways},
    memory,
    parameter::{Kind, Parameters, SEED, SHARE, parameters},
    random::Random,
    tiles::{Scheme, Slot, TileSet},
};

parameters! {
    /// How props are scattered in the rooms of a dungeon.
    pub struct Scatter {
        /// The share of a room's free tiles that get a prop
        density: f64 = 0.15, "Density", SHARE;
        /// Decides where the props go
        seed: u64 = 1, "Prop Seed", SEED;
        /// Draw all props from one random sequence, as a dungeon that release 1.0.0 stored does. Editing a room then moves the props of others
        sequential: bool = false, "Sequential", Kind::Switch;
    }
}

/// Places for props.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Props {
    /// On the floor, in the units of the mesh.
    pub positions: Vec<Vec3>,
    /// The turn of each about z, in radians.
    pub rotations: Vec<f32>,
    /// The number of the [`Role`](crate::Role) of each one's room.
    pub roles: Vec<u32>,
    /// The stable ID of each prop, below 2^63. It depends only on the seed and on the coordinates of its cell.
    pub ids: Vec<u64>,
}

/// The number of values that each random coordinate of a prop can take.
const JITTER_STEPS: u32 = 1024;

/// Hashes a seed and a cell's coordinates, which unlike its index do not depend on the other cells.
fn hash_cell(seed: u64, coordinates: [u32; 3]) -> u64 {
    coordinates.into_iter().fold(seed, |hash, coordinate| Random::new(hash).bits() ^ u64::from(coordinate))
}

impl Layout {
    /// The middle of a cell's floor, if that floor is shown.
    pub(crate) fn shown_at(&self, cell: Cell, look: &Look) -> Option<Vec3> {
        with_ways!(self, ways => {
            let (level, middle) = (ways.floors.level(cell), ways.floors.floor.center(ways.floors.local(cell)) * look.cell_size);
            look.shown(self.levels()).contains(&level).then(|| middle.with_z(look.elevation(level)).as_vec3())
        })
    }

    /// The middle of a passage, and the turn that points +y through it.
    pub(crate) fn doorway(&self, [from, to]: [Cell; 2], look: &Look) -> Option<(Vec3, f32)> {
        let (from, to) = (self.shown_at(from, look)?, self.shown_at(to, look)?);
        let side = [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X]
            .iter()
            .position(|way| way.dot((to - from).truncate()) > 0.0)?;
        Some((from.midpoint(to), side as f32 * FRAC_PI_2))
    }

    /// A frame in each door of a dungeon, to go with its mesh. Material 0 is a plain door and 1 a locked one.
    pub fn door_frames(&self, look: &Look) -> Result<Mesh> {
        look.check_ranges()?;
        let Look { cell_size, wall_height, wall_thickness, floor_thickness, .. } = *look;
        let set = TileSet {
            cell_size,
            wall_height,
            wall_thickness,
            floor_thickness,
            ..TileSet::starter(Scheme::Walls)
        };
        // A little proud of the wall, so that it shows.
        let frame: Vec<Hull> = set
            .plain(Slot::Door)
            .iter()
            .map(|hull| Hull { part: Part::Floor, ..hull.mapped(|at| at * Vec3::new(1.02, 1.7, 1.01)) })
            .collect();
        let mut mesh = Mesh::default();
        for (number, &door) in self.dungeon().iter().flat_map(|dungeon| dungeon.doors.iter().enumerate()) {
            let Some((position, rotation)) = self.doorway(door, look) else { continue };
            let (turn, first) = (Vec2::from_angle(rotation).round(), mesh.materials.len());
            frame.iter().try_for_each(|hull| {
                mesh.add_hull(
                    &hull.mapped(|at| turn.rotate(at.truncate()).extend(at.z) + position),
                    cell_size as f32,
                )
            })?;
            mesh.materials[first..]
                .fill(self.dungeon().is_some_and(|dungeon| number < dungeon.locks.len()).into());
        }
        Ok(mesh)
    }

    /// Places for props inside the rooms of a dungeon, clear of doors, stairs, keys, the start and the boss.
    pub fn scatter(&self, scatter: &Scatter, look: &Look) -> Result<Props> {
        scatter.check_ranges().and(look.check_ranges())?;
        let (Some(dungeon), mut props) = (self.dungeon(), Props::default()) else {
            return Ok(Props::default());
        };
        let (mut rooms, mut random) = (self.cell_rooms()?, Random::new(scatter.seed));
        with_ways!(self, ways => {
            let is_way_in = |cell: &Cell| rooms[*cell as usize] == NO_ROOM || !ways.links.at(*cell).is_empty();
            let mut taken = memory::gather((0..self.cell_count() as Cell).filter(is_way_in))?;
            for cell in taken.clone() {
                ways.around(cell, |next, open| taken.extend(open.then_some(next)));
            }
            taken.extend(dungeon.locks.iter().map(|lock| lock.key).chain([self.start(), self.goal()]));
            // A cell that is open on two opposite sides only is a neck, which a prop would block.
            taken.extend((0..self.cell_count() as Cell).filter(|&cell| [0b0101, 0b1010].contains(&ways.open[cell as usize].0)));
            taken.into_iter().for_each(|cell| rooms[cell as usize] = NO_ROOM);
        });
        for (cell, &room) in (0..).zip(&rooms).filter(|(_, room)| **room != NO_ROOM) {
            let cell_hash = hash_cell(scatter.seed, self.place_of(cell).unwrap_or([cell, 0, 0]));
            if !scatter.sequential {
                random = Random::new(cell_hash);
            }
            // Every cell draws alike, so a change of density or floor moves no prop.
            let is_used = random.chance(scatter.density);
            let jitter = [(); 3].map(|()| random.below(JITTER_STEPS));
            let [x, y, turn] = jitter.map(|step| step as f32 / JITTER_STEPS as f32);
            if let Some(middle) = self.shown_at(cell, look).filter(|_| is_used) {
                memory::push(
                    &mut props.positions,
                    middle
                        + Vec3::new(x - 0.5, y - 0.5, 0.0)
                            * 0.3
                            * (look.cell_size - look.wall_thickness) as f32,
                )?;
                memory::push(&mut props.rotations, turn * TAU)?;
                memory::push(&mut props.roles, dungeon.rooms[room as usize].role as u32)?;
                memory::push(&mut props.ids, Random::new(cell_hash).bits() >> 1)?;
            }
        }
        Ok(props)
    }
}
