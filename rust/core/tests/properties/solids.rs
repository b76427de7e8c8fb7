//! Checks on a mesh.

use std::collections::{HashMap, HashSet};

use glam::{DVec2, DVec3};
use mazesmith::{
    Layout, Look, Mesh, Part, Progress,
    grid::{Grid, Outlines},
    with_grid,
};

pub fn build(layout: &Layout, look: &Look) -> Mesh {
    layout.mesh(look, Progress::IGNORED).unwrap()
}

fn faces(mesh: &Mesh) -> impl Iterator<Item = std::ops::Range<usize>> {
    let ends = mesh.face_starts.iter().skip(1).map(|&end| end as usize).chain([mesh.corner_verts.len()]);
    mesh.face_starts.iter().zip(ends).map(|(&start, end)| start as usize..end)
}

pub fn polygons(mesh: &Mesh) -> impl Iterator<Item = Vec<DVec3>> {
    faces(mesh).map(|face| {
        mesh.corner_verts[face].iter().map(|&vertex| mesh.positions[vertex as usize].as_dvec3()).collect()
    })
}

/// Twice the area, along the normal.
pub fn area(polygon: &[DVec3]) -> DVec3 {
    polygon.windows(2).map(|pair| (pair[0] - polygon[0]).cross(pair[1] - polygon[0])).sum()
}

pub fn volume(mesh: &Mesh) -> f64 {
    polygons(mesh).map(|polygon| area(&polygon).dot(polygon[0]) / 6.0).sum()
}

pub fn assert_closed(mesh: &Mesh) {
    let mut uses = HashSet::new();
    for face in faces(mesh) {
        assert!((3..=4).contains(&face.len()));
        for corner in face.clone() {
            let next = if corner + 1 == face.end { face.start } else { corner + 1 };
            let (from, to) = (mesh.corner_verts[corner], mesh.corner_verts[next]);
            let edge = mesh.edges[mesh.corner_edges[corner] as usize];
            assert!(edge == [from, to] || edge == [to, from], "a corner names its edge");
            assert!(uses.insert([from, to]), "no two faces run the same way along an edge");
        }
    }
    assert_eq!(uses.len(), 2 * mesh.edges.len());
    assert!(
        mesh.edges.iter().all(|&[a, b]| uses.contains(&[a, b]) && uses.contains(&[b, a])),
        "each edge has two faces"
    );
    let places: HashSet<_> =
        mesh.positions.iter().map(|at| (at.as_dvec3() * 1e5).round().as_i64vec3()).collect();
    assert_eq!(places.len(), mesh.positions.len(), "no vertex is doubled");
    assert_eq!(
        mesh.corner_verts.iter().collect::<HashSet<_>>().len(),
        mesh.positions.len(),
        "no vertex is loose"
    );
}

/// Faces are convex and face out. In a closed mesh, flat faces that all face the right way cannot overlap.
pub fn assert_sound_faces(mesh: &Mesh, look: &Look) {
    let mut facing = HashMap::new();
    for (polygon, part) in polygons(mesh).zip(&mesh.parts) {
        assert!(
            area(&polygon).length() > 1e-5 * look.wall_thickness * look.cell_size,
            "{polygon:?} has area"
        );
        let normal = area(&polygon).normalize();
        for index in (0..4).filter(|_| polygon.len() == 4) {
            let [a, b, c] = [0, 1, 2].map(|step| polygon[(index + step) % polygon.len()]);
            assert!(
                (b - a).normalize().cross((c - b).normalize()).dot(normal) > 1e-4,
                "{polygon:?} is convex"
            );
        }
        if polygon.iter().all(|at| at.z == polygon[0].z) {
            assert_eq!(
                *facing.entry((polygon[0].z.to_bits(), part)).or_insert(normal.z > 0.0),
                normal.z > 0.0,
                "{polygon:?} faces out"
            );
        }
    }
    assert!(volume(mesh) > 0.0);
}

/// How many times the walls' cross-section winds round a point: 1 inside a wall and 0 elsewhere.
fn winding(sides: &[[DVec2; 2]], point: DVec2) -> i32 {
    let crossing =
        |&[a, b]: &[DVec2; 2]| match (a.y <= point.y, b.y <= point.y, (b - a).perp_dot(point - a) > 0.0) {
            (true, false, true) => 1,
            (false, true, false) => -1,
            _ => 0,
        };
    sides.iter().map(crossing).sum()
}

pub fn assert_open_like_layout(mesh: &Mesh, layout: &Layout, look: &Look) {
    let on_floor = layout.grid().cell_count();
    for (level, open) in layout.open_sides().chunks(on_floor).enumerate() {
        let z = level as f64 * (look.wall_height + look.floor_thickness + look.spread);
        let is_wall = |polygon: &Vec<DVec3>| {
            polygon.iter().map(|at| ((at.z - z) / look.wall_height * 1e4).round()).eq([0.0, 0.0, 1e4, 1e4])
        };
        let sides: Vec<[DVec2; 2]> = polygons(mesh)
            .filter(is_wall)
            .map(|polygon| [polygon[0].truncate(), polygon[1].truncate()])
            .collect();
        let in_wall = |point: DVec3| winding(&sides, point.truncate() * look.cell_size);
        let hidden = look.show_level > 0 && look.show_level.min(layout.levels()) != level as u32 + 1;
        assert_eq!(sides.is_empty(), hidden);
        with_grid!(layout.grid(), grid => for (spot, &open) in grid.spots().zip(open).filter(|_| !hidden) {
            assert_eq!(in_wall(grid.center(spot)), i32::from(layout.is_filled((level * on_floor) as u32 + spot.cell)));
            for edge in 0..grid.edge_count(spot) {
                let shut = (open & grid.side_of(spot, edge)).is_empty();
                assert_eq!(in_wall(grid.point(spot, edge, 0.5, 0.0)), i32::from(shut), "{spot:?} edge {edge}");
            }
        });
    }
}

pub fn assert_true_uvs(mesh: &Mesh, look: &Look) {
    let mut on_walls = HashMap::new();
    let mut seams = 0;
    for (face, &part) in faces(mesh).zip(&mesh.parts) {
        let at = |corner: usize| mesh.positions[mesh.corner_verts[corner] as usize];
        for (a, b) in face.clone().zip(face.clone().skip(1)).chain([(face.start, face.start + 2)]) {
            assert!(
                (mesh.uvs[a].distance(mesh.uvs[b]) - at(a).distance(at(b))).abs() < 1e-3,
                "UVs are at world scale"
            );
        }
        let [a, b, c] = [0, 1, 2].map(|index| mesh.uvs[face.start + index]);
        assert!((b - a).perp_dot(c - b) > 0.0, "UVs are not mirrored");
        if part == Part::WallSide as u32 && face.len() == 4 && (a.y, c.y) == (0.0, look.wall_height as f32) {
            for corner in [face.start, face.start + 1] {
                let u = mesh.uvs[corner].x;
                let other = *on_walls.entry(mesh.corner_verts[corner]).or_insert(u);
                // Each loop has one seam, where it starts at 0. Other steps are whole laps.
                seams += usize::from(
                    u.min(other) > 0.0 && ((u - other) - ((u - other) / 256.0).round() * 256.0).abs() > 1e-3,
                );
            }
        }
    }
    assert_eq!(seams, 0);
}
