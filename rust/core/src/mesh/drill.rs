//! Round cups and holes in the floor of a finished mesh.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::{Mesh, Part};
use crate::{Error, Result, error::require};

const SEGMENTS: usize = 32;

/// A circle on a flat part of the floor.
#[derive(Clone, Copy)]
pub struct Bore {
    pub center: DVec3,
    pub up: DVec3,
    pub radius: f64,
}

impl Bore {
    /// A point as seen from above the circle, and its height over it.
    fn flatten(&self, point: Vec3) -> (DVec2, f64) {
        let (offset, (x, y)) = (point.as_dvec3() - self.center, self.up.any_orthonormal_pair());
        (DVec2::new(offset.dot(x), offset.dot(y)), offset.dot(self.up))
    }
}

struct Face {
    /// Each vertex with its UV.
    corners: Vec<(u32, Vec2)>,
    part: u32,
    material: u32,
    normal: Vec3,
}

/// A mesh whose faces can be replaced.
pub struct Shell {
    positions: Vec<Vec3>,
    faces: Vec<Face>,
}

/// How far the origin lies outside a convex outline, or 0 if it lies inside.
fn gap(outline: &[DVec2]) -> f64 {
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
    let distance = |(a, b): (&DVec2, &DVec2)| {
        a.lerp(*b, (a.dot(a - b) / a.distance_squared(*b)).clamp(0.0, 1.0)).length()
    };
    let is_inside = [1.0, -1.0].iter().any(|way| edges().all(|(a, b)| a.perp_dot(*b) * way >= 0.0));
    if is_inside { 0.0 } else { edges().map(distance).fold(f64::INFINITY, f64::min) }
}

impl Shell {
    pub fn new(mesh: Mesh) -> Self {
        let face = |face| Face {
            corners: mesh.corners(face).map(|corner| (mesh.corner_verts[corner], mesh.uvs[corner])).collect(),
            part: mesh.parts[face],
            material: mesh.materials[face],
            normal: mesh.normal(face),
        };
        Self { faces: (0..mesh.face_starts.len()).map(face).collect(), positions: mesh.positions }
    }

    /// A dish whose middle lies `depth` below the floor.
    pub fn cup(&mut self, bore: Bore, depth: f64) -> Result<()> {
        let mut above = self.cut(bore, 0.0)?;
        for share in [0.75, 0.5, 0.25] {
            let below =
                self.ring(Bore { radius: bore.radius * share, ..bore }, depth * (1.0 - share * share));
            self.band(&above, &below);
            above = below;
        }
        self.add_face(above);
        Ok(())
    }

    /// A hole through a slab that is `depth` thick.
    pub fn hole(&mut self, bore: Bore, depth: f64) -> Result<()> {
        let rims = [self.cut(bore, 0.0)?, self.cut(bore, depth)?];
        self.band(&rims[0], &rims[1]);
        Ok(())
    }

    /// New vertices round the circle, anticlockwise from above.
    fn ring(&mut self, bore: Bore, depth: f64) -> Vec<u32> {
        let ((x, y), first) = (bore.up.any_orthonormal_pair(), self.positions.len() as u32);
        self.positions.extend((0..SEGMENTS).map(|step| {
            let (sine, cosine) = libm::sincos(TAU * step as f64 / SEGMENTS as f64);
            (bore.center + (x * cosine + y * sine) * bore.radius - bore.up * depth).as_vec3()
        }));
        (first..self.positions.len() as u32).collect()
    }

    fn band(&mut self, above: &[u32], below: &[u32]) {
        for (a, b) in (0..SEGMENTS).map(|a| (a, (a + 1) % SEGMENTS)) {
            self.add_face(vec![above[a], above[b], below[b], below[a]]);
        }
    }

    fn add_face(&mut self, vertices: Vec<u32>) {
        let corners =
            vertices.into_iter().map(|vertex| (vertex, self.positions[vertex as usize].truncate())).collect();
        self.faces.push(Face {
            corners,
            part: Part::Floor as u32,
            material: Part::Floor.material(),
            normal: Vec3::ZERO,
        });
    }

    /// Takes the circle out of the floor, or at a `depth` out of its underside, and returns the rim.
    fn cut(&mut self, bore: Bore, depth: f64) -> Result<Vec<u32>> {
        let (rim, facing) = (self.ring(bore, depth), if depth == 0.0 { bore.up } else { -bore.up });
        let flat = |vertex: u32| bore.flatten(self.positions[vertex as usize]);
        let is_hit = |face: &mut Face| {
            face.normal.as_dvec3().dot(facing) > 0.999
                && face.corners.iter().all(|corner| (flat(corner.0).1 + depth).abs() < 0.02 * bore.radius)
                && gap(&Vec::from_iter(face.corners.iter().map(|corner| flat(corner.0).0)))
                    < bore.radius * 1.001
        };
        let hit: Vec<Face> = self.faces.extract_if(.., is_hit).collect();
        let sides = hit.iter().flat_map(|face| face.corners.iter().zip(face.corners.iter().cycle().skip(1)));
        let sides: Vec<[u32; 2]> = sides.map(|(a, b)| [a.0, b.0]).collect();
        let shared: FxHashSet<_> = sides.iter().collect();
        let outline: Vec<[u32; 2]> =
            sides.iter().copied().filter(|&[a, b]| !shared.contains(&[b, a])).collect();
        let is_clear = |side: &[u32; 2]| gap(&[flat(side[0]).0, flat(side[1]).0]) > bore.radius;
        require!(
            !hit.is_empty() && outline.iter().all(is_clear),
            Unsatisfiable,
            "the start or goal has no room for the ball"
        );

        let (mut cut, mut vertices) =
            (ConstrainedDelaunayTriangulation::<Point2<f64>>::new(), FxHashMap::default());
        let (circle, mut first) = ((0..SEGMENTS).map(|a| [rim[a], rim[(a + 1) % SEGMENTS]]), None);
        for side in outline.into_iter().chain(circle) {
            let [a, b] = side.map(|vertex| {
                let handle = cut.insert(<[f64; 2]>::from(flat(vertex).0).into());
                handle
                    .inspect(|&handle| _ = vertices.insert(handle, vertex))
                    .map_err(|error| Error::Unsatisfiable(error.to_string().into()))
            });
            let (a, b) = (a?, b?);
            require!(
                !cut.try_add_constraint(a, b).is_empty(),
                Unsatisfiable,
                "the start or goal has no room for the ball"
            );
            first = Some(if side[1] == rim[0] { [b, a] } else { first.unwrap_or([a, b]) });
        }
        // The new faces are those that can be reached from outside the rim without crossing a side.
        let [from, to] = first.expect("the rim has sides");
        let (mut waiting, mut seen, mut made) =
            (Vec::from_iter(cut.get_edge_from_neighbors(from, to)), FxHashSet::default(), Vec::new());
        while let Some(edge) = waiting.pop() {
            if let Some(face) = edge.face().as_inner().filter(|face| seen.insert(face.fix())) {
                made.push(face.vertices().map(|vertex| vertices[&vertex.fix()]));
                waiting.extend(
                    face.adjacent_edges()
                        .iter()
                        .filter(|edge| !edge.is_constraint_edge())
                        .map(|edge| edge.rev()),
                );
            }
        }
        for [a, b, c] in made {
            self.add_face(if depth == 0.0 { vec![a, b, c] } else { vec![c, b, a] });
        }
        Ok(rim)
    }

    /// The mesh, shaded flat and without the vertices that no face uses.
    pub fn finish(self) -> Mesh {
        let (mut mesh, mut numbers, mut edges) =
            (Mesh::default(), vec![None; self.positions.len()], FxHashMap::default());
        for face in &self.faces {
            let first = mesh.corner_verts.len();
            for &(vertex, uv) in &face.corners {
                mesh.corner_verts.push(*numbers[vertex as usize].get_or_insert_with(|| {
                    mesh.positions.push(self.positions[vertex as usize]);
                    mesh.positions.len() as u32 - 1
                }));
                mesh.uvs.push(uv);
            }
            let own = &mesh.corner_verts[first..];
            for (&a, &b) in own.iter().zip(own.iter().cycle().skip(1)) {
                mesh.corner_edges.push(*edges.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                    mesh.edges.push([a, b]);
                    mesh.edges.len() as u32 - 1
                }));
            }
            mesh.face_starts.push(first as u32);
            mesh.parts.push(face.part);
            mesh.materials.push(face.material);
            mesh.sharp_faces.push(true);
        }
        mesh
    }
}
