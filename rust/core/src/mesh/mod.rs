//! From a layout to one closed solid.
//!
//! Every cell shrinks by half a wall into a floor face. That leaves a strip on each side and a post
//! on each corner. Shut sides and the posts they touch are wall, and the rest is floor.
//!
//! 1. [`shrink`] and [`border`] link the corners of the shrunken cells into [`points`], and give a
//!    vertex to those that need one.
//! 2. [`outline`] joins the vertices into the loops where wall meets floor or outside.
//! 3. [`regions`] fills the floor and the walls with flat faces. That completes a floor's [`plan`].
//! 4. [`solid`] lifts the plans to their heights and closes the steps with upright faces, and
//!    [`stairs`] fills the cells that were left out for stairs and bridges.

mod animation;
mod border;
mod cell_data;
mod drill;
mod faces;
mod hull;
mod layout_space;
mod lines;
mod look;
mod outline;
mod picking;
mod plan;
mod points;
mod polygon;
mod regions;
mod shrink;
mod solid;
mod stairs;
mod tessellate;
mod writer;

pub use animation::{Walk, WallPieces};
pub use cell_data::CellData;
pub(crate) use drill::{Bore, Shell};
use glam::{Vec2, Vec3};
pub use hull::Hull;
pub use layout_space::LayoutPoint;
pub use lines::Polylines;
pub(crate) use look::Extent;
pub use look::{Look, MAX_FACES, Topology};
pub use picking::PickedWall;
pub(crate) use stairs::stair_ends;

use crate::{
    Layout, LinkKind, Progress, Result, error::require, grid::Outlines, layout::Ways, layout::with_ways,
};

/// What a face is a part of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The floor, with the edge and underside of its slab.
    Floor = 0,
    /// The upright faces of walls, and their undersides where there is no floor.
    WallSide = 1,
    /// The tops of walls.
    WallTop = 2,
    /// The ceiling, with the edge and top of its slab.
    Ceiling = 3,
}

impl Part {
    /// Its number in [`Mesh::materials`].
    pub(crate) const fn material(self) -> u32 {
        match self {
            Self::WallSide => 0,
            Self::WallTop | Self::Ceiling => 1,
            Self::Floor => 2,
        }
    }
}

/// Closed solids of convex faces that face outward, laid out as Blender stores them. A maze is one solid
/// of triangles and quads.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mesh {
    /// Each vertex.
    pub positions: Vec<Vec3>,
    /// The two vertices of each edge.
    pub edges: Vec<[u32; 2]>,
    /// The first corner of each face. Its corners end where the next face's start.
    pub face_starts: Vec<u32>,
    /// The vertex of each corner.
    pub corner_verts: Vec<u32>,
    /// The edge from each corner to the next.
    pub corner_edges: Vec<u32>,
    /// The texture coordinates of each corner, in the units of the positions.
    pub uvs: Vec<Vec2>,
    /// The [`Part`] of each face.
    pub parts: Vec<u32>,
    /// The material of each face: 0 for wall, 1 for wall top and ceiling, 2 for floor.
    pub materials: Vec<u32>,
    /// Whether each face is shaded flat. Only the upright faces of a round maze are not.
    pub sharp_faces: Vec<bool>,
    /// Whether shading breaks at each edge; empty where every face is flat.
    pub sharp_edges: Vec<bool>,
    /// What is known of each face's cell, with [`Topology::PerCell`].
    pub cell_data: Option<CellData>,
    /// A linear RGBA colour for each vertex with [`Look::distance_color`], or else empty.
    pub colors: Vec<[f32; 4]>,
}

impl Mesh {
    /// The corners of a face.
    pub(crate) fn corners(&self, face: usize) -> std::ops::Range<usize> {
        self.face_starts[face] as usize
            ..self.face_starts.get(face + 1).map_or(self.corner_verts.len(), |&next| next as usize)
    }

    pub(crate) fn corner(&self, corner: usize) -> Vec3 {
        self.positions[self.corner_verts[corner] as usize]
    }

    pub(crate) fn normal(&self, face: usize) -> Vec3 {
        let first = self.face_starts[face] as usize;
        let arm = |corner| self.corner(corner) - self.corner(first);
        self.corners(face)
            .skip(2)
            .map(|corner| arm(corner - 1).cross(arm(corner)))
            .sum::<Vec3>()
            .normalize_or(Vec3::Z)
    }
}

impl Layout {
    /// Refuses a look that cannot be built on this layout, and otherwise estimates the faces.
    pub fn check(&self, look: &Look) -> Result<u64> {
        let count = |kind| self.links().iter().filter(|link| link.kind == kind).count() as u64;
        let stairs = count(LinkKind::Stair) + 2 * count(LinkKind::Bridge);
        require!(
            look.floor || stairs == 0,
            ParameterConflict,
            "`floor` must be true, since stairs and bridges stand on it"
        );
        require!(
            !look.ceiling || count(LinkKind::Bridge) == 0,
            ParameterConflict,
            "`ceiling` must be false, since bridges rise above the walls"
        );
        look.check(&Extent::of(self.grid(), self.grid().shape(), self.levels(), stairs))
    }

    /// The walls and floor as one solid. That of a dungeon is always per cell, so that faces have their room.
    pub fn mesh(&self, look: &Look, progress: Progress) -> Result<Mesh> {
        let look = &Look {
            topology: if self.dungeon().is_some() { Topology::PerCell } else { look.topology },
            ..look.clone()
        };
        self.check(look)?;
        crate::threads::sharing(
            self.cell_count(),
            || with_ways!(self, ways => self.build_mesh(ways, look, progress)),
        )
    }

    fn build_mesh<G: Outlines>(&self, ways: &Ways<G>, look: &Look, progress: Progress) -> Result<Mesh> {
        let plans = plan::of_floors(self, ways.floors, look, progress.stage(0.0, 0.6))?;
        let (mut mesh, origins) = solid::extrude(&plans, self, ways.floors, look, progress.stage(0.6, 1.0))?;
        cell_data::add(&mut mesh, &origins, self, ways, look)?;
        Ok(mesh)
    }
}
