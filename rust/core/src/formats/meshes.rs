//! A mesh as STL, OBJ or binary glTF. STL has z up, and the others y, as their readers expect.

use glam::{Vec2, Vec3, vec3};
use serde_json::json;

use super::Format;
use crate::{Error, Mesh, Result, error::require, memory};

/// In the order of a mesh's material numbers, each with a linear colour.
const MATERIALS: [(&str, [f32; 3]); 3] =
    [("Wall", [0.5, 0.22, 0.11]), ("WallTop", [0.86, 0.78, 0.62]), ("Floor", [0.075, 0.13, 0.14])];

impl Mesh {
    /// Builds a mesh with just the data that [`encode`](Self::encode) reads: `uvs` has an item for each corner
    /// and `materials` one for each triangle. Material indices past the last are clamped to it.
    pub fn from_triangles(
        positions: Vec<Vec3>,
        corner_verts: Vec<u32>,
        uvs: Vec<Vec2>,
        mut materials: Vec<u32>,
    ) -> Result<Self> {
        require!(!materials.is_empty(), InvalidParameter, "The mesh has no faces.");
        require!(
            corner_verts.len() == 3 * materials.len() && uvs.len() == corner_verts.len(),
            InvalidParameter,
            "Each of the {} triangles needs 3 vertex indices, 3 uvs and 1 material.",
            corner_verts.len() / 3
        );
        require!(
            corner_verts.iter().all(|&vertex| (vertex as usize) < positions.len()),
            InvalidParameter,
            "A vertex index is out of range for {} positions.",
            positions.len()
        );
        require!(
            positions.iter().all(|position| position.is_finite()),
            InvalidParameter,
            "Every position must be finite."
        );
        materials.iter_mut().for_each(|material| *material = (*material).min(MATERIALS.len() as u32 - 1));
        let face_starts = memory::collect((0..corner_verts.len() as u32).step_by(3))?;
        Ok(Self { positions, face_starts, corner_verts, uvs, materials, ..Self::default() })
    }

    /// The contents of an STL, OBJ or binary glTF file.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Stl => stl(self),
            Format::Obj => obj(self),
            Format::Glb => glb(self),
            _ => Err(Error::InvalidParameter(
                format!("a mesh is written as stl, obj or glb, not {}", format.name()).into(),
            )),
        }
    }

    /// Multiplies every position by a positive `factor`.
    pub fn scaled(mut self, factor: f32) -> Self {
        self.positions.iter_mut().for_each(|position| *position *= factor);
        self
    }

    /// The corners of the triangles of a face.
    fn triangles(&self, face: usize) -> impl Iterator<Item = [usize; 3]> {
        let first = self.face_starts[face] as usize;
        self.corners(face).skip(2).map(move |corner| [first, corner - 1, corner])
    }

    fn triangle_count(&self) -> usize {
        self.corner_verts.len() - 2 * self.face_starts.len()
    }

    fn faces_of(&self, material: usize) -> impl Iterator<Item = usize> {
        (0..self.face_starts.len()).filter(move |&face| self.materials[face] as usize == material)
    }
}

fn y_up(at: Vec3) -> Vec3 {
    vec3(at.x, at.z, 0.0 - at.y)
}

fn stl(mesh: &Mesh) -> Result<Vec<u8>> {
    let mut bytes = memory::reserved(84 + 50 * mesh.triangle_count())?;
    bytes.extend(format!("{:80}", "Mazesmith").bytes().chain((mesh.triangle_count() as u32).to_le_bytes()));
    for face in 0..mesh.face_starts.len() {
        for [a, b, c] in mesh.triangles(face).map(|corners| corners.map(|corner| mesh.corner(corner))) {
            bytes.extend_from_slice(bytemuck::cast_slice(&[
                (b - a).cross(c - a).normalize_or_zero(),
                a,
                b,
                c,
            ]));
            bytes.extend_from_slice(&[0; 2]);
        }
    }
    Ok(bytes)
}

fn obj(mesh: &Mesh) -> Result<Vec<u8>> {
    let mut text = memory::reserved(256 + 52 * mesh.positions.len() + 56 * mesh.corner_verts.len())?;
    let mut line = |name: &str, values: &[f32]| {
        text.extend_from_slice(name.as_bytes());
        for &value in values {
            text.push(b' ');
            text.extend_from_slice(zmij::Buffer::new().format(value).trim_end_matches(".0").as_bytes());
        }
        text.push(b'\n');
    };
    line("o Maze", &[]);
    mesh.positions.iter().for_each(|&at| line("v", &y_up(at).to_array()));
    mesh.uvs.iter().for_each(|uv| line("vt", &uv.to_array()));
    for (material, (name, _)) in MATERIALS.iter().enumerate() {
        text.extend(mesh.faces_of(material).take(1).flat_map(|_| format!("usemtl {name}\n").into_bytes()));
        for face in mesh.faces_of(material) {
            text.push(b'f');
            for corner in mesh.corners(face) {
                for (before, index) in [(b' ', mesh.corner_verts[corner] as usize), (b'/', corner)] {
                    text.push(before);
                    text.extend_from_slice(itoa::Buffer::new().format(index + 1).as_bytes());
                }
            }
            text.push(b'\n');
        }
    }
    Ok(text)
}

fn glb(mesh: &Mesh) -> Result<Vec<u8>> {
    let (corners, indices) = (mesh.corner_verts.len(), 3 * mesh.triangle_count());
    let size = 32 * corners + 4 * indices;
    require!(
        size < (u32::MAX - 4096) as usize,
        Limit,
        "glb holds up to 4 GB, and this mesh would take {} MB",
        size >> 20
    );
    let [low, high] = mesh.positions.iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], &at| {
        [low.min(y_up(at)), high.max(y_up(at))]
    });
    let attribute = |offset: usize, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": corners, "type": kind});
    let mut accessors = vec![attribute(0, "VEC3"), attribute(12, "VEC3"), attribute(24, "VEC2")];
    (accessors[0]["min"], accessors[0]["max"]) = (json!(low.to_array()), json!(high.to_array()));
    let (mut primitives, mut offset) = (Vec::new(), 0);
    for material in 0..MATERIALS.len() {
        let count: usize = mesh.faces_of(material).map(|face| 3 * (mesh.corners(face).len() - 2)).sum();
        if count > 0 {
            primitives.push(json!({"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": accessors.len(), "material": material}));
            accessors.push(json!({"bufferView": 1, "byteOffset": offset, "componentType": 5125, "count": count, "type": "SCALAR"}));
            offset += 4 * count;
        }
    }
    let materials = MATERIALS.map(|(name, [red, green, blue])| {
        json!({"name": name, "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.8}})
    });
    let document = json!({
        "asset": {"version": "2.0", "generator": "Mazesmith"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Maze", "mesh": 0}],
        "meshes": [{"name": "Maze", "primitives": primitives}],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": [
            {"buffer": 0, "byteLength": 32 * corners, "byteStride": 32, "target": 34962},
            {"buffer": 0, "byteOffset": 32 * corners, "byteLength": 4 * indices, "target": 34963},
        ],
        "buffers": [{"byteLength": size}],
    });
    let mut document = document.to_string().into_bytes();
    document.resize(document.len().next_multiple_of(4), b' ');

    let (total, word) = (28 + document.len() + size, |number: usize| (number as u32).to_le_bytes());
    let mut bytes = memory::reserved(total)?;
    for part in [
        b"glTF",
        &word(2),
        &word(total),
        &word(document.len()),
        b"JSON",
        &document[..],
        &word(size),
        b"BIN\0",
    ] {
        bytes.extend_from_slice(part);
    }
    for face in 0..mesh.face_starts.len() {
        let normal = y_up(mesh.normal(face));
        for corner in mesh.corners(face) {
            let (at, Vec2 { x: u, y: v }) = (y_up(mesh.corner(corner)), mesh.uvs[corner]);
            bytes.extend_from_slice(bytemuck::cast_slice(&[
                at.x,
                at.y,
                at.z,
                normal.x,
                normal.y,
                normal.z,
                u,
                1.0 - v,
            ]));
        }
    }
    for face in (0..MATERIALS.len()).flat_map(|material| mesh.faces_of(material)) {
        mesh.triangles(face).for_each(|corners| bytes.extend_from_slice(corners.map(word).as_flattened()));
    }
    Ok(bytes)
}
