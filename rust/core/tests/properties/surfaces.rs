//! Mazes on the faces of meshes.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};
use mazesmith::{Algorithm, Layout, Look, MazeRecipe, Method, Part, Progress, grid::Surface};
use proptest::{prelude::*, sample::select};

use crate::{options::parts_and_loops, recipes::seeded, solids::*};

#[derive(Debug, Clone)]
struct Source {
    positions: Vec<Vec3>,
    faces: Vec<Vec<u32>>,
}

impl Source {
    /// Quads over two parameters from 0 to 1, welded where they meet.
    fn sheet(columns: u32, rows: u32, at: impl Fn(f32, f32) -> Vec3) -> Self {
        let mut positions: Vec<Vec3> = Vec::new();
        let mut vertex = |column: u32, row: u32| {
            let point = at(column as f32 / columns as f32, row as f32 / rows as f32);
            positions.iter().position(|other| other.distance(point) < 1e-3).unwrap_or_else(|| {
                positions.push(point);
                positions.len() - 1
            }) as u32
        };
        let quad = |index| {
            [(0, 0), (1, 0), (1, 1), (0, 1)]
                .map(|(right, up)| vertex(index % columns + right, index / columns + up))
                .to_vec()
        };
        let faces = (0..columns * rows).map(quad).collect();
        Self { positions, faces }
    }

    fn maze(&self, recipe: &MazeRecipe) -> mazesmith::Result<Layout> {
        let starts: Vec<u32> = self
            .faces
            .iter()
            .scan(0, |sum, face| Some(std::mem::replace(sum, *sum + face.len() as u32)))
            .collect();
        recipe.generate_on(Surface::new(&self.positions, &starts, &self.faces.concat())?, Progress::IGNORED)
    }
}

fn round(angle: f32, radius: f32, z: f32) -> Vec3 {
    vec3(angle.cos() * radius, angle.sin() * radius, z)
}

fn sphere() -> Source {
    Source::sheet(40, 9, |u, v| round(u * TAU, (v * PI).sin() * 10.0, (v * PI).cos() * -10.0))
}

fn mobius() -> Source {
    Source::sheet(24, 3, |u, v| {
        round(u * TAU, 10.0 + (v - 0.5) * 6.0 * (u * PI).cos(), (v - 0.5) * 6.0 * (u * PI).sin())
    })
}

fn cube() -> Source {
    let positions = (0..8)
        .map(|bits| vec3((bits & 1) as f32, (bits >> 1 & 1) as f32, (bits >> 2) as f32) * 4.0 - 2.0)
        .collect();
    Source {
        positions,
        faces: [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
            .map(Vec::from)
            .to_vec(),
    }
}

/// A tube with an n-gon at its top.
fn cup(sides: u32) -> Source {
    let mut cup = Source::sheet(sides, 3, |u, v| round(u * TAU, sides as f32 / 3.0, v * 6.0));
    cup.faces.push((2 * sides..3 * sides).map(|face| cup.faces[face as usize][3]).collect());
    cup
}

/// One face, shaped like a comb.
fn comb(teeth: u32) -> Source {
    let tooth = |index: u32| {
        [[0.0, 2.0], [0.0, 6.0], [-2.0, 6.0], [-2.0, 2.0]].map(|[x, y]| vec3(x - 4.0 * index as f32, y, 0.0))
    };
    let positions: Vec<Vec3> = (0..teeth)
        .flat_map(tooth)
        .chain([vec3(-4.0 * teeth as f32, 0.0, 0.0), vec3(2.0, 0.0, 0.0)])
        .collect();
    Source { faces: vec![(0..positions.len() as u32).collect()], positions }
}

fn sources() -> Vec<Source> {
    let torus =
        Source::sheet(20, 10, |u, v| round(u * TAU, 10.0 + 4.0 * (v * TAU).cos(), 4.0 * (v * TAU).sin()));
    let hills = Source::sheet(8, 7, |u, v| vec3(u * 16.0, v * 14.0, (u * 6.0).sin() + (v * 5.0).cos()));
    vec![
        sphere(),
        torus,
        mobius(),
        cube(),
        cup(12),
        cup(100),
        comb(3),
        comb(12),
        hills,
        Source::sheet(1, 1, |u, v| vec3(u, v, 0.0)),
    ]
}

#[test]
fn a_one_sided_surface_has_a_cell_on_each_side() {
    let layout = mobius().maze(&MazeRecipe::default()).unwrap();
    assert_eq!((layout.cell_count(), parts_and_loops(&layout)), (2 * 72, (1, 0)));
}

#[test]
fn walls_rise_outward_by_their_height_even_on_a_mirrored_source() {
    let mut mirrored = cube();
    mirrored.positions.iter_mut().for_each(|at| at.x = -at.x);
    for source in [cube(), mirrored] {
        let mesh = build(
            &source.maze(&MazeRecipe::default()).unwrap(),
            &Look { wall_height: 0.5, ..Look::default() },
        );
        for (polygon, &part) in
            polygons(&mesh).zip(&mesh.parts).filter(|(_, part)| **part != Part::WallSide as u32)
        {
            let expected = if part == Part::Floor as u32 { 2.0 } else { 2.5 };
            assert!(polygon.iter().all(|at| (at.abs().max_element() - expected).abs() < 1e-5));
        }
    }
}

#[test]
fn an_edge_with_three_faces_is_a_border() {
    let positions = vec![Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::Y, -Vec3::X];
    let layout = Source { positions, faces: vec![vec![0, 1, 2], vec![0, 1, 3], vec![0, 1, 4]] }
        .maze(&MazeRecipe::default())
        .unwrap();
    assert_eq!((layout.piece_count(), layout.passages().unwrap().len()), (3, 0));
}

#[test]
fn an_invalid_source_is_rejected() {
    let triangle = || vec![Vec3::ZERO, Vec3::X, Vec3::Y];
    for (positions, faces) in [
        (triangle(), vec![]),
        (triangle(), vec![vec![0, 1, 3]]),
        (triangle(), vec![vec![0, 1, 2], vec![0, 1]]),
        (vec![Vec3::ZERO, Vec3::X, Vec3::NAN], vec![vec![0, 1, 2]]),
    ] {
        let error = Source { positions, faces }.maze(&MazeRecipe::default()).unwrap_err();
        assert_eq!(error.code(), mazesmith::ErrorCode::InvalidParameter, "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_order_and_winding_of_faces_gives_one_maze_and_a_closed_mesh(
        (mut source, order) in select(sources()).prop_flat_map(|source| (Just(source.clone()), Just(source.faces).prop_shuffle())),
        turned: u64, seed: u64, algorithm in select(&Algorithm::ALL[..9]), [floor, ceiling, labyrinth] in any::<[bool; 3]>(),
        (braid, sparseness) in select(&[(0.0, 0.0), (0.0, 0.5), (1.0, 0.0)][..]), wall_thickness in 0.05..3.0,
    ) {
        source.faces = order;
        source.faces.iter_mut().enumerate().filter(|(index, _)| turned >> (index % 64) & 1 == 1).for_each(|(_, face)| face.reverse());
        let labyrinth = labyrinth && braid + sparseness == 0.0;
        let layout = source.maze(&MazeRecipe { algorithm, seed, braid, sparseness, labyrinth, ..MazeRecipe::default() }).unwrap();
        let (parts, loops) = parts_and_loops(&layout);
        prop_assert!(layout.piece_count() == 1 && parts <= 1 && (loops == 0 || braid > 0.0));
        prop_assert!(labyrinth || braid + sparseness > 0.0 || layout.passages().unwrap().len() == layout.cell_count() - 1);
        prop_assert_eq!(&Layout::from_bytes(&layout.to_bytes().unwrap()).unwrap(), &layout);

        let look = Look { floor, ceiling, wall_thickness, wall_height: 0.7, ..Look::default() };
        let mesh = build(&layout, &look);
        assert_closed(&mesh);
        prop_assert!(volume(&mesh) > 0.0 && polygons(&mesh).all(|polygon| area(&polygon).length() > 1e-6));
        prop_assert!(layout.route_line(&look, Method::Shortest, 0.3).unwrap().points.iter().all(|point| point.is_finite()));
    }
}
