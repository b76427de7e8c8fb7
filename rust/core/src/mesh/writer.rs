//! Writes the mesh: whole sheets of a plan in parallel, and the few other faces one by one.

use std::ops::Range;

use glam::{Vec2, Vec3, vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Mesh, Part, faces::Faces, outline::is_corner, plan::Plan, polygon, tessellate::tessellate};
use crate::{
    Result,
    grid::{Cell, Style},
    memory,
};

/// The fewest items worth a task.
const TASK: usize = 1 << 14;

pub const NO_CELL: Cell = Cell::MAX;

/// Where the parts of a mesh came from.
#[derive(Default)]
pub struct Origins {
    /// The cell of each vertex, or empty if the look has no use for it.
    pub cells: Vec<Cell>,
    /// The vertices that lie on a floor.
    pub on_floor: Vec<Range<usize>>,
    /// Each floor, with the face after its last.
    pub level_ends: Vec<(u32, usize)>,
}

/// A plan's outline at one height.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub plan: &'a Plan,
    z: f32,
    /// Whether its vertices belong to cells, as those on the far side of a slab do not.
    in_cells: bool,
    first_vertex: u32,
    first_edge: u32,
}

/// The faces that fill one side of a sheet.
#[derive(Clone, Copy)]
pub struct Cap<'a> {
    pub sheet: Sheet<'a>,
    faces: &'a Faces,
    first_inner: u32,
    first_chord: u32,
}

impl Cap<'_> {
    #[inline(always)]
    fn vertex(&self, own: u32) -> u32 {
        own.checked_sub(self.sheet.plan.outline.next.len() as u32)
            .map_or(self.sheet.first_vertex + own, |inner| self.first_inner + inner)
    }

    #[inline(always)]
    fn edge(&self, own: u32) -> u32 {
        own.checked_sub(self.sheet.plan.outline.next.len() as u32)
            .map_or(self.sheet.first_edge + own, |chord| self.first_chord + chord)
    }
}

/// What a face is, and what it is made of.
#[derive(Clone, Copy)]
pub struct Finish(pub Part, pub u32);

impl Finish {
    pub const WALL: Self = Self::of(Part::WallSide);
    pub const WALL_TOP: Self = Self::of(Part::WallTop);
    pub const CEILING: Self = Self::of(Part::Ceiling);
    pub const FLOOR: Self = Self::of(Part::Floor);
    pub const TREAD: Self = Self(Part::Floor, Part::WallTop.material());

    const fn of(part: Part) -> Self {
        Self(part, part.material())
    }
}

pub struct Writer {
    pub mesh: Mesh,
    pub origins: Origins,
    style: Style,
    wants_cells: bool,
    /// The edges that still lack a second face, the lower vertex first.
    loose: FxHashMap<[u32; 2], u32>,
}

impl Writer {
    /// With room for so many vertices and faces, which must be at least as many as are added.
    pub fn new(vertices: usize, faces: usize, style: Style, wants_cells: bool) -> Result<Self> {
        let mesh = Mesh {
            positions: memory::reserved(vertices)?,
            edges: memory::reserved(2 * faces)?,
            face_starts: memory::reserved(faces)?,
            corner_verts: memory::reserved(4 * faces)?,
            corner_edges: memory::reserved(4 * faces)?,
            uvs: memory::reserved(4 * faces)?,
            parts: memory::reserved(faces)?,
            materials: memory::reserved(faces)?,
            sharp_faces: memory::reserved(faces)?,
            sharp_edges: memory::reserved(if style.curved { 2 * faces } else { 0 })?,
            ..Mesh::default()
        };
        let origins = Origins {
            cells: memory::reserved(if wants_cells { vertices } else { 0 })?,
            ..Origins::default()
        };
        Ok(Self { mesh, origins, style, wants_cells, loose: FxHashMap::default() })
    }

    pub fn finish(mut self) -> (Mesh, Origins) {
        debug_assert!(self.loose.is_empty(), "the mesh is closed");
        self.sharpen_new_edges();
        (self.mesh, self.origins)
    }

    /// Adds the vertices and edges of a plan's outline.
    pub fn sheet<'a>(&mut self, plan: &'a Plan, z: f64, in_cells: bool) -> Sheet<'a> {
        let (mesh, z, count) = (&mut self.mesh, z as f32, plan.outline.next.len());
        let sheet = Sheet {
            plan,
            z,
            in_cells,
            first_vertex: mesh.positions.len() as u32,
            first_edge: mesh.edges.len() as u32,
        };
        let positions = plan.positions[..count].par_iter().with_min_len(TASK);
        match self.style.flat {
            true => mesh.positions.par_extend(positions.map(|at| at.with_z(z))),
            false => mesh.positions.par_extend(positions.zip(&plan.ups).map(|(at, up)| at + up * z)),
        }
        let edges = plan.outline.next.par_iter().enumerate().with_min_len(TASK);
        mesh.edges
            .par_extend(edges.map(|(from, &to)| [sheet.first_vertex + from as u32, sheet.first_vertex + to]));
        self.origins
            .cells
            .extend(plan.cells.iter().take(count).map(|&cell| if in_cells { cell } else { NO_CELL }));
        sheet
    }

    /// Adds faces to a sheet, facing up or down.
    pub fn cap<'a>(
        &mut self,
        sheet: Sheet<'a>,
        faces: &'a Faces,
        up: bool,
        finish: Finish,
    ) -> Result<Cap<'a>> {
        let mesh = &mut self.mesh;
        let cap = Cap {
            sheet,
            faces,
            first_inner: mesh.positions.len() as u32,
            first_chord: mesh.edges.len() as u32,
        };
        mesh.positions.extend(faces.inner.iter().map(|inner| inner.position + inner.up * sheet.z));
        let cells = faces.inner.iter().filter_map(|inner| sheet.plan.cells.get(inner.beside as usize));
        self.origins.cells.extend(cells.map(|&cell| if sheet.in_cells { cell } else { NO_CELL }));
        mesh.edges.par_extend(
            faces.chords.par_iter().with_min_len(TASK).map(|ends| ends.map(|vertex| cap.vertex(vertex))),
        );

        let flipped = (!up).then(|| faces.flipped()).transpose()?;
        let [verts, edges] = flipped.as_ref().map_or([&faces.verts, &faces.edges], <[_; 2]>::each_ref);
        let first = mesh.corner_verts.len();
        mesh.face_starts
            .par_extend(faces.starts.par_iter().with_min_len(TASK).map(|start| first as u32 + start));
        mesh.corner_verts.par_extend(verts.par_iter().with_min_len(TASK).map(|&vertex| cap.vertex(vertex)));
        mesh.corner_edges.par_extend(edges.par_iter().with_min_len(TASK).map(|&edge| cap.edge(edge)));
        if self.style.flat {
            // Seen from below, x runs the other way, and a texture would be mirrored.
            let (facing, positions) = (vec2(if up { 1.0 } else { -1.0 }, 1.0), &mesh.positions);
            let corners = mesh.corner_verts[first..].par_iter().with_min_len(TASK);
            mesh.uvs.par_extend(corners.map(|&vertex| positions[vertex as usize].truncate() * facing));
        } else {
            for end in faces.starts.iter().skip(1).map(|&end| end as usize).chain([verts.len()]) {
                self.project(first + end);
            }
        }
        self.label(finish, true);
        Ok(cap)
    }

    /// Adds an upright quad for each edge of the outline, between two of its sheets.
    pub fn band(&mut self, lower: Sheet, upper: Sheet, lengths: &[[f32; 2]], height: f64) {
        let (mesh, Plan { outline, positions, .. }) = (&mut self.mesh, lower.plan);
        let (first_edge, first_corner) = (mesh.edges.len() as u32, mesh.corner_verts.len() as u32);
        let each =
            || outline.next.par_iter().enumerate().with_min_len(TASK).map(|(from, &to)| (from as u32, to));
        let (low, high) = (lower.first_vertex, upper.first_vertex);
        mesh.edges.par_extend(each().map(|(from, _)| [low + from, high + from]));
        mesh.face_starts.par_extend(each().map(|(from, _)| first_corner + 4 * from));
        memory::extend_in_groups(
            &mut mesh.corner_verts,
            each().map(|(from, to)| [low + from, low + to, high + to, high + from]),
        );
        let edges = |(from, to)| {
            [lower.first_edge + from, first_edge + to, upper.first_edge + from, first_edge + from]
        };
        memory::extend_in_groups(&mut mesh.corner_edges, each().map(edges));
        let height = height as f32;
        let uvs = |&[start, end]: &[f32; 2]| {
            [vec2(start, 0.0), vec2(end, 0.0), vec2(end, height), vec2(start, height)]
        };
        memory::extend_in_groups(&mut mesh.uvs, lengths.par_iter().with_min_len(TASK).map(uvs));

        self.label(Finish::WALL, !self.style.curved);
        self.sharpen_new_edges();
        let direction =
            |from: u32| positions[outline.next[from as usize] as usize] - positions[from as usize];
        for (from, &to) in (0..).zip(&outline.next).take_while(|_| self.style.curved) {
            self.mesh.sharp_edges[(first_edge + to) as usize] = is_corner(direction(from), direction(to));
        }
    }

    /// The mesh's vertices for a loop of the plan's, along which a cap ends. Faces can then be added there.
    pub fn seam(&mut self, cap: Cap, vertices: &[u32]) -> Result<Vec<u32>> {
        let outline = &cap.sheet.plan.outline;
        let own = |vertex| cap.vertex(cap.faces.vertex(outline, vertex));
        memory::grow(&mut self.loose, vertices.len())?;
        for (&from, &to) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
            self.loose.insert(
                [own(from).min(own(to)), own(from).max(own(to))],
                cap.edge(cap.faces.edge(outline, from, to)),
            );
        }
        memory::collect(vertices.iter().map(|&vertex| own(vertex)))
    }

    pub fn position(&self, vertex: u32) -> Vec3 {
        self.mesh.positions[vertex as usize]
    }

    pub fn vertex(&mut self, position: Vec3, cell: Cell) -> Result<u32> {
        if self.wants_cells {
            memory::push(&mut self.origins.cells, cell)?;
        }
        memory::push(&mut self.mesh.positions, position)?;
        Ok(self.mesh.positions.len() as u32 - 1)
    }

    /// Adds one face, anticlockwise from outside.
    pub fn face(&mut self, vertices: &[u32], finish: Finish) -> Result<()> {
        let mesh = &mut self.mesh;
        memory::grow(&mut self.loose, vertices.len())?;
        mesh.face_starts.push(mesh.corner_verts.len() as u32);
        for (&from, &to) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
            let ends = [from.min(to), from.max(to)];
            let edge = self.loose.remove(&ends).unwrap_or_else(|| {
                self.loose.insert(ends, mesh.edges.len() as u32);
                mesh.edges.push(ends);
                mesh.edges.len() as u32 - 1
            });
            mesh.corner_verts.push(from);
            mesh.corner_edges.push(edge);
        }
        self.project(self.mesh.corner_verts.len());
        self.label(finish, true);
        Ok(())
    }

    /// Joins two loops, one above the other, that have the solid on their left.
    pub fn skirt(&mut self, lower: &[u32], upper: &[u32], finish: Finish) -> Result<()> {
        let (len, mut length) = (lower.len(), 0.0);
        for from in 0..len {
            let (to, beyond) = ((from + 1) % len, (from + 2) % len);
            self.face(&[lower[from], lower[to], upper[to], upper[from]], finish)?;
            let [start, end, next, top] =
                [lower[from], lower[to], lower[beyond], upper[from]].map(|vertex| self.position(vertex));
            let (width, height, first) = (start.distance(end), start.distance(top), self.mesh.uvs.len() - 4);
            let uvs =
                [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(|[u, v]| vec2(length + u, v));
            self.mesh.uvs[first..].copy_from_slice(&uvs);
            // Whole laps are dropped, before single precision gets coarse.
            length = (length + width) % 1024.0;
            if self.style.curved {
                self.sharpen_new_edges();
                self.mesh.sharp_edges[self.mesh.corner_edges[first + 1] as usize] =
                    is_corner(end - start, next - end);
                self.mesh.sharp_faces.last_mut().into_iter().for_each(|sharp| *sharp = false);
            }
        }
        Ok(())
    }

    /// Fills the level area to the left of some loops, as seen from above. A `hub` within it is used too.
    pub fn fill(&mut self, loops: &[Vec<u32>], hub: Option<Vec3>, up: bool, finish: Finish) -> Result<()> {
        let mut vertices = memory::gather(loops.iter().flatten().copied())?;
        let mut edges = memory::reserved(vertices.len())?;
        for len in loops.iter().map(|vertices| vertices.len() as u32) {
            let first = edges.len() as u32;
            edges.extend((0..len).map(|index| [first + index, first + (index + 1) % len]));
        }
        let corners: Vec<Vec2> = memory::gather(
            vertices.iter().map(|&vertex| self.position(vertex)).chain(hub).map(Vec3::truncate),
        )?;
        for mut face in tessellate(&corners, &edges)? {
            if let Some(hub) = hub.filter(|_| face.contains(&(vertices.len() as u32))) {
                vertices.push(self.vertex(hub, NO_CELL)?);
            }
            face.iter_mut().for_each(|index| *index = vertices[*index as usize]);
            if !up {
                face.reverse();
            }
            self.face(&face, finish)?;
        }
        Ok(())
    }

    /// Gives texture coordinates to the corners up to `end` that have none yet, which are one face.
    fn project(&mut self, end: usize) {
        let Mesh { uvs, corner_verts, positions, .. } = &mut self.mesh;
        let corners = corner_verts[uvs.len()..end].iter().map(|&vertex| positions[vertex as usize]);
        let axes = polygon::axes(corners.clone());
        uvs.extend(corners.map(|at| Vec2::from(axes.map(|axis| axis.dot(at)))));
    }

    /// Gives the faces that were just added their part, material and shading.
    fn label(&mut self, Finish(part, material): Finish, flat: bool) {
        let Mesh { face_starts, parts, materials, sharp_faces, .. } = &mut self.mesh;
        let count = face_starts.len();
        let (mut label_parts, mut label_materials) =
            (|| parts.resize(count, part as u32), || materials.resize(count, material));
        if count - sharp_faces.len() > TASK {
            rayon::join(label_parts, label_materials);
        } else {
            label_parts();
            label_materials();
        }
        sharp_faces.resize(count, flat);
    }

    fn sharpen_new_edges(&mut self) {
        if self.style.curved {
            self.mesh.sharp_edges.resize(self.mesh.edges.len(), true);
        }
    }
}
