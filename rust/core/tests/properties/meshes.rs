use mazesmith::{Algorithm, Layout, Look, MazeRecipe, Topology, grid::Shape};
use proptest::{prelude::*, sample::select};

use crate::{
    recipes::{any_maze, combinations, generate, seeded, shapes},
    solids::*,
};

fn any_look(thickest: f64) -> impl Strategy<Value = Look> {
    let thickness = prop_oneof![Just(0.1), Just(thickest.min(0.5)), Just(thickest), 0.03..thickest];
    (0.5..4.0, thickness, any::<[bool; 2]>(), select(Topology::ALL)).prop_map(
        |(cell_size, share, [floor, ceiling], topology)| Look {
            cell_size,
            wall_thickness: cell_size * share,
            floor,
            ceiling,
            topology,
            ..Look::default()
        },
    )
}

fn any_built() -> impl Strategy<Value = (MazeRecipe, Layout, Look)> {
    let floors = (prop_oneof![Just(0.0), Just(1.5)], prop_oneof![3 => Just(0), 1 => 1..4_u32]);
    any_maze(11).prop_flat_map(move |(recipe, layout)| {
        let ruled_out: Vec<_> = recipe.clashes().iter().map(|clash| clash.0).collect();
        let look = (any_look(layout.grid().style().thickest_wall), floors.clone()).prop_map(
            move |(look, (spread, show_level))| Look {
                floor: look.floor || ruled_out.contains(&"floor"),
                ceiling: look.ceiling && !ruled_out.contains(&"ceiling"),
                spread,
                show_level,
                ..look
            },
        );
        (Just(recipe), Just(layout), look)
    })
}

fn assert_solid(layout: &Layout, look: &Look) {
    let mesh = build(layout, look);
    assert_closed(&mesh);
    assert_sound_faces(&mesh, look);
    assert_open_like_layout(&mesh, layout, look);
    assert_true_uvs(&mesh, look);
}

#[test]
fn the_smallest_mazes_are_solid() {
    for base in combinations() {
        for (width, height) in [(1, 1), (1, 5), (2, 1), (2, 2), (3, 3)] {
            for &topology in Topology::ALL {
                assert_solid(
                    &generate(&MazeRecipe { width, height, rings: width, ..base.clone() }),
                    &Look { topology, ..Look::default() },
                );
            }
        }
    }
}

#[test]
fn mazes_built_on_several_threads_are_solid() {
    for shape in shapes() {
        let layout =
            generate(&MazeRecipe { shape, width: 150, height: 90, rings: 66, ..MazeRecipe::default() });
        let mesh = build(&layout, &Look::default());
        assert_closed(&mesh);
        assert_sound_faces(&mesh, &Look::default());
        assert_true_uvs(&mesh, &Look::default());
        let estimate = layout.check(&Look::default()).unwrap() as f64;
        assert!((0.75..1.1).contains(&(mesh.face_starts.len() as f64 / estimate)));
    }
}

#[test]
fn a_voronoi_border_is_sound_however_its_cells_stray() {
    for seed in 0..40 {
        let layout = generate(&MazeRecipe {
            shape: Shape::Voronoi,
            width: 300,
            height: 4,
            seed,
            ..MazeRecipe::default()
        });
        assert_sound_faces(&build(&layout, &Look::default()), &Look::default());
    }
}

#[test]
fn the_default_maze_has_few_faces() {
    for size in [20, 100] {
        let layout = generate(&MazeRecipe { width: size, height: size, ..MazeRecipe::default() });
        let per_cell = build(&layout, &Look::default()).face_starts.len() as f64 / f64::from(size * size);
        assert!(per_cell <= 3.2, "{per_cell} faces a cell");
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn meshes_are_solid_and_open_like_the_layout((recipe, layout, look) in any_built()) {
        println!("{recipe:?} {look:?}");
        assert_solid(&layout, &look);
    }

    #[test]
    fn topology_leaves_the_solid_alone((recipe, layout, look) in any_built()) {
        let [merged, per_cell] = [Topology::Merged, Topology::PerCell].map(|topology| volume(&build(&layout, &Look { topology, ..look })));
        // Merged draws an arc with fewer chords, which shows most on one thick-walled cell near the centre.
        let slack = if recipe.shape == Shape::Circle { 0.03 } else { 1e-5 };
        prop_assert!((merged / per_cell - 1.0).abs() < slack, "{} and {}", merged, per_cell);
    }

    #[test]
    fn a_square_maze_has_the_volume_of_its_walls_and_posts(
        width in 1..12u32, height in 1..12u32, algorithm in select(Algorithm::ALL), look in any_look(0.95),
    ) {
        let layout = generate(&MazeRecipe { width, height, algorithm, ..MazeRecipe::default() });
        let (size, thick) = (look.cell_size, look.wall_thickness);
        let posts = f64::from((width + 1) * (height + 1)) * thick * thick;
        let walls = layout.walls().unwrap().ends.len() as f64 * (size - thick) * thick;
        let footprint = (f64::from(width) * size + thick) * (f64::from(height) * size + thick);
        let slabs = f64::from(u8::from(look.floor) + u8::from(look.ceiling));
        let expected = (posts + walls) * look.wall_height + footprint * look.floor_thickness * slabs;
        prop_assert!((volume(&build(&layout, &look)) / expected - 1.0).abs() < 1e-4);
    }
}
