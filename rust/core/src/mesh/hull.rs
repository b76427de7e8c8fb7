//! Convex blocks, of which starter pieces, the infill between tiles and collision are all made.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::{MAX_FACES, Mesh, Part};
use crate::{Result, error::require, memory};

/// A block with upright sides, a level underside and a flat top that may slope.
#[derive(Debug, Clone, PartialEq)]
pub struct Hull {
    /// The corners of its top, anticlockwise from above.
    pub top: Vec<Vec3>,
    /// The height of its underside.
    pub bottom: f32,
    /// What it belongs to. The top of a wall is [`Part::WallTop`].
    pub part: Part,
}

impl Hull {
    pub(crate) fn prism(
        outline: impl IntoIterator<Item = Vec2>,
        [bottom, top]: [f32; 2],
        part: Part,
    ) -> Self {
        Self { top: outline.into_iter().map(|at| at.extend(top)).collect(), bottom, part }
    }

    pub(crate) fn cuboid(x: [f32; 2], y: [f32; 2], z: [f32; 2], part: Part) -> Self {
        Self::prism([vec2(x[0], y[0]), vec2(x[1], y[0]), vec2(x[1], y[1]), vec2(x[0], y[1])], z, part)
    }

    /// A box along a line.
    pub(crate) fn beam(from: Vec2, to: Vec2, width: f32, z: [f32; 2], part: Part) -> Self {
        let left = (to - from).normalize_or(Vec2::X).perp() * width / 2.0;
        Self::prism([from - left, to - left, to + left, from + left], z, part)
    }

    /// The block once `change`, which must keep it upright and not mirror it, has moved every point.
    pub(crate) fn mapped(&self, change: impl Fn(Vec3) -> Vec3) -> Self {
        let bottom = change(Vec3::Z * self.bottom).z;
        Self { top: self.top.iter().map(|&at| change(at)).collect(), bottom, part: self.part }
    }

    /// The corners of its underside, and then those of its top.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.top.iter().map(|at| at.with_z(self.bottom)).chain(self.top.iter().copied())
    }
}

impl Mesh {
    /// Blocks as one mesh, each closed in itself. A texture repeats once in `cell_size`.
    pub fn of_hulls<'a>(hulls: impl IntoIterator<Item = &'a Hull>, cell_size: f32) -> Result<Self> {
        let mut mesh = Self::default();
        hulls.into_iter().try_for_each(|hull| mesh.add_hull(hull, cell_size))?;
        Ok(mesh)
    }

    fn check_room(&self, more_faces: usize) -> Result<()> {
        require!(
            (self.face_starts.len() + more_faces) as u64 <= MAX_FACES,
            Limit,
            "the geometry for the set's empty slots would have over {MAX_FACES} faces; fill them or lower the size"
        );
        Ok(())
    }

    /// Adds a mesh that was made of blocks alone.
    pub(crate) fn add_hulls_of(&mut self, other: &Self) -> Result<()> {
        self.check_room(other.face_starts.len())?;
        let [vertex, edge, corner] =
            [self.positions.len(), self.edges.len(), self.corner_verts.len()].map(|len| len as u32);
        memory::append(&mut self.positions, &other.positions, |own| own)?;
        memory::append(&mut self.edges, &other.edges, |ends| ends.map(|end| vertex + end))?;
        memory::append(&mut self.face_starts, &other.face_starts, |own| corner + own)?;
        memory::append(&mut self.corner_verts, &other.corner_verts, |own| vertex + own)?;
        memory::append(&mut self.corner_edges, &other.corner_edges, |own| edge + own)?;
        memory::append(&mut self.uvs, &other.uvs, |own| own)?;
        memory::append(&mut self.parts, &other.parts, |own| own)?;
        memory::append(&mut self.materials, &other.materials, |own| own)?;
        memory::append(&mut self.sharp_faces, &other.sharp_faces, |own| own)
    }

    pub(crate) fn add_hull(&mut self, hull: &Hull, cell_size: f32) -> Result<()> {
        self.check_room(hull.top.len() + 2)?;
        let (count, vertex, edge) =
            (hull.top.len() as u32, self.positions.len() as u32, self.edges.len() as u32);
        hull.corners().try_for_each(|at| memory::push(&mut self.positions, at))?;
        // Each corner has three edges: on along the underside, on along the top, and up.
        let next = |corner: u32| (corner + 1) % count;
        for corner in 0..count {
            for ends in
                [[corner, next(corner)], [count + corner, count + next(corner)], [corner, count + corner]]
            {
                memory::push(&mut self.edges, ends.map(|end| vertex + end))?;
            }
        }
        let mut face = |corners: &mut dyn Iterator<Item = (u32, u32)>,
                        uv: &dyn Fn(Vec3) -> Vec2,
                        part: Part| {
            memory::push(&mut self.face_starts, self.corner_verts.len() as u32)?;
            memory::push(&mut self.parts, part as u32)?;
            memory::push(&mut self.materials, part.material())?;
            memory::push(&mut self.sharp_faces, true)?;
            for (own_vertex, own_edge) in corners {
                memory::push(&mut self.corner_verts, vertex + own_vertex)?;
                memory::push(&mut self.corner_edges, edge + own_edge)?;
                memory::push(&mut self.uvs, uv(self.positions[(vertex + own_vertex) as usize] / cell_size))?;
            }
            Ok(())
        };
        let from_above = |at: Vec3| at.xy() + 0.5;
        let top = if hull.part == Part::WallSide { Part::WallTop } else { hull.part };
        face(&mut (0..count).map(|corner| (count + corner, 3 * corner + 1)), &from_above, top)?;
        face(&mut (0..count).rev().map(|corner| (next(corner), 3 * corner)), &from_above, hull.part)?;
        (0..count).try_for_each(|a| {
            let b = next(a);
            let along = (hull.top[b as usize] - hull.top[a as usize]).xy().normalize_or_zero();
            let corners = [(a, 3 * a), (b, 3 * b + 2), (count + b, 3 * a + 1), (count + a, 3 * a + 2)];
            face(&mut corners.into_iter(), &|at| vec2(at.xy().dot(along) + 0.5, at.z), hull.part)
        })
    }
}
