//! What an animation needs: the walls that carving takes away, and the way of a camera along the route.

use glam::{DMat3, DQuat, DVec3, EulerRot, Vec3};

use super::{Look, lines::trace_route, picking::on_side};
use crate::{
    Layout, Method, Progress, Result, error::require, grid::Outlines, layout::with_ways, memory,
    parameter::Parameters,
};

/// The most frames in a walk, which is as many as Blender has.
const MOST_FRAMES: usize = 1_000_000;

/// Boxes that fill every passage of the mesh, in the order of carving. A curved wall takes several.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WallPieces {
    /// The middle of each one's base.
    pub positions: Vec<Vec3>,
    /// Radians about x, then y, then z.
    pub rotations: Vec<Vec3>,
    /// Its length, thickness and height.
    pub sizes: Vec<Vec3>,
    /// How many walls were carved before its own.
    pub steps: Vec<u32>,
}

/// A camera's place on each frame.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Walk {
    /// Where it is.
    pub positions: Vec<Vec3>,
    /// Quaternions as w, x, y and z, for a camera that looks along its -z with y up.
    pub rotations: Vec<[f32; 4]>,
}

impl Layout {
    /// The walls that carving took away. With the mesh they make the maze as it was before.
    pub fn wall_pieces(&self, look: &Look, progress: Progress) -> Result<WallPieces> {
        self.check(look)?;
        let (order, shown, mut pieces) =
            (self.carved_sides(progress)?, look.shown(self.levels()), WallPieces::default());
        with_ways!(self, ways => {
            let (floors, grid) = (ways.floors, ways.floors.floor);
            for (step, wall @ (cell, side)) in (0..).zip(order.into_iter().filter(|wall| shown.contains(&floors.level(wall.0)))) {
                let segments = grid.segments(floors.local(cell), grid.edge_of(floors.local(cell), side));
                for segment in 0..segments {
                    let at = |share: f64, height| on_side(floors, wall, (f64::from(segment) + share) / f64::from(segments), height, look);
                    let (along, middle) = (at(1.0, 0.0) - at(0.0, 0.0), at(0.0, 0.0).midpoint(at(1.0, 0.0)));
                    let rise = (at(0.5, look.wall_height) - at(0.5, 0.0)).reject_from(along);
                    let (x, z) = (along.normalize(), rise.normalize());
                    // Slightly small, and each by another amount, since faces in one plane render black.
                    let shrink = 0.998 - 0.001 * f64::from((step + segment) % 7);
                    let size = DVec3::new(along.length(), look.wall_thickness * shrink, rise.length() * shrink);
                    let turn = DVec3::from(DMat3::from_cols(x, z.cross(x), z).to_euler(EulerRot::XYZEx));
                    memory::push(&mut pieces.positions, middle.as_vec3())?;
                    memory::push(&mut pieces.rotations, turn.as_vec3())?;
                    memory::push(&mut pieces.sizes, size.as_vec3())?;
                    memory::push(&mut pieces.steps, step)?;
                }
            }
        });
        Ok(pieces)
    }

    /// A walk along the route at an even pace, below the tops of the walls and looking round each bend. It cuts
    /// where the route's line breaks.
    pub fn walk(&self, look: &Look, method: Method, frames_per_cell: f64) -> Result<Walk> {
        look.check_ranges()?;
        require!(
            (1.0..=1000.0).contains(&frames_per_cell),
            InvalidParameter,
            "frames_per_cell must be from 1 to 1000, not {frames_per_cell}"
        );
        let route = self.solve(self.start(), self.goal(), method)?;
        let most = MOST_FRAMES as f64 / frames_per_cell;
        require!(
            route.len() as f64 <= most,
            Limit,
            "a walk at this pace may pass {most:.0} cells, not {}",
            route.len()
        );
        let style = self.grid().style();
        let (unit, mut line, mut walk) = (look.scale(style) * style.unit, Vec::new(), Walk::default());
        with_ways!(self, ways => trace_route(ways, &route, look, 0.7 * look.wall_height, &mut |point| match point {
            Some([at, up]) => {
                let along = line.last().map_or(0.0, |&(along, last, _): &(f64, DVec3, _)| along + last.distance(at) / unit);
                memory::push(&mut line, (along, at, up))
            }
            None => walk.add(&std::mem::take(&mut line), frames_per_cell),
        }))?;
        Ok(walk)
    }
}

impl Walk {
    /// Each point of the line has its distance along it in cells, its position and its up.
    fn add(&mut self, line: &[(f64, DVec3, DVec3)], frames_per_cell: f64) -> Result<()> {
        let Some(&(length, ..)) = line.last() else { return Ok(()) };
        let at = |along: f64| {
            let next = line.partition_point(|point| point.0 < along).min(line.len() - 1);
            let (a, b) = (line[next.saturating_sub(1)], line[next]);
            let share = if b.0 > a.0 { ((along - a.0) / (b.0 - a.0)).min(1.0) } else { 0.0 };
            [a.1.lerp(b.1, share), a.2.lerp(b.2, share)]
        };
        let frames = (length * frames_per_cell).ceil().max(1.0);
        for frame in 0..=frames as u32 {
            let along = length * f64::from(frame) / frames;
            // Chords of several lengths even out the bends, and reach further ahead than behind.
            let chords = [0.4, 0.7, 1.0].map(|reach| {
                [0, 1].map(|part| at(along + reach)[part] + at(along - reach / 2.0)[part] * [-1.0, 1.0][part])
            });
            let [ahead, up] = [0, 1].map(|part| chords.iter().map(|own| own[part]).sum::<DVec3>());
            let up = up.normalize_or(DVec3::Z);
            let back = -(ahead - up * 0.5 * ahead.dot(up)).normalize_or(up.any_orthonormal_vector());
            let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
            let turn = DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).as_quat();
            let turn = glam::vec4(turn.w, turn.x, turn.y, turn.z);
            // Of the two quaternions for a turn, only the nearer blends with the last.
            let is_far = self.rotations.last().is_some_and(|&last| turn.dot(last.into()) < 0.0);
            memory::push(&mut self.positions, at(along)[0].as_vec3())?;
            memory::push(&mut self.rotations, if is_far { -turn } else { turn }.into())?;
        }
        Ok(())
    }
}
