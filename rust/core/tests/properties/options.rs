//! What each option promises, in any mix with the others.

use std::collections::HashSet;

use glam::{Vec3, Vec3Swizzles, vec2};
use mazesmith::{
    Entrance, Error, Layout, LinkKind, MazeRecipe, Method, Symmetry, UNREACHED, Wrap,
    grid::{Grid, Landmarks, Mask, Shape},
    with_grid,
};
use proptest::prelude::*;

use crate::{
    mazes::{gaps, relaxed},
    recipes::{any_maze, generate, seeded, shapes},
};

fn degrees(layout: &Layout) -> Vec<usize> {
    let mut degrees = vec![0; layout.cell_count()];
    layout.passages().unwrap().as_flattened().iter().for_each(|&cell| degrees[cell as usize] += 1);
    degrees
}

fn dead_ends(layout: &Layout) -> usize {
    degrees(layout).iter().filter(|&&degree| degree == 1).count()
}

/// The connected parts that have a passage, and the independent loops.
pub fn parts_and_loops(layout: &Layout) -> (usize, usize) {
    let mut parents: Vec<usize> = (0..layout.cell_count()).collect();
    let root = |parents: &[usize], cell: u32| {
        std::iter::successors(Some(cell as usize), |&at| Some(parents[at]).filter(|&up| up != at))
            .last()
            .unwrap()
    };
    let mut loops = 0;
    for [a, b] in layout.passages().unwrap() {
        let (a, b) = (root(&parents, a), root(&parents, b));
        loops += usize::from(a == b);
        parents[a.max(b)] = a.min(b);
    }
    (
        degrees(layout)
            .iter()
            .enumerate()
            .filter(|&(cell, &degree)| degree > 0 && parents[cell] == cell)
            .count(),
        loops,
    )
}

fn count_links(layout: &Layout, kind: LinkKind) -> usize {
    layout.links().iter().filter(|link| link.kind == kind).count()
}

#[test]
fn braid_removes_its_share_of_dead_ends() {
    for shape in [Shape::Square, Shape::Hex, Shape::Circle, Shape::Octagon] {
        for (levels, weave, seed) in (0..6).flat_map(|seed| [(1, 0.0, seed), (3, 0.0, seed), (1, 1.0, seed)])
        {
            let base = MazeRecipe { shape, levels, weave, seed, ..MazeRecipe::default() };
            let before = dead_ends(&generate(&base)) as f64;
            for braid in [0.25, 0.5, 1.0] {
                let left = dead_ends(&generate(&MazeRecipe { braid, ..base.clone() })) as f64;
                assert!(
                    (left - before * (1.0 - braid)).abs() <= if braid == 1.0 { 0.0 } else { 1.5 },
                    "{base:?} {braid}: {left}"
                );
            }
        }
    }
}

#[test]
fn sparseness_fills_its_share_and_keeps_the_route() {
    for (shape, entrance) in
        shapes().into_iter().flat_map(|shape| [(shape, Entrance::Corners), (shape, Entrance::Farthest)])
    {
        let with =
            |sparseness| generate(&MazeRecipe { shape, entrance, sparseness, ..MazeRecipe::default() });
        let route = |layout: &Layout| layout.solve(layout.start(), layout.goal(), Method::Shortest).unwrap();
        let full = with(0.0);
        for share in [0.3, 1.0] {
            let filled = degrees(&with(share)).iter().filter(|&&degree| degree == 0).count();
            assert_eq!(filled as f64, (share * (full.cell_count() - route(&full).len()) as f64).round());
            assert_eq!(route(&with(share)), route(&full));
        }
    }
}

#[test]
fn straightness_makes_corridors_straighter() {
    let straight = |straightness| {
        let layout = generate(&MazeRecipe { straightness, width: 60, height: 60, ..MazeRecipe::default() });
        layout.open_sides().iter().filter(|sides| [0b0101, 0b1010].contains(&sides.0)).count()
    };
    assert!([0.0, 0.3, 0.6, 0.9].map(straight).is_sorted_by(|a, b| a + 200 < *b));
}

#[test]
fn a_labyrinth_visits_nearly_every_cell_and_reaches_its_goal() {
    for (shape, size, seed) in
        shapes().into_iter().flat_map(|shape| (0..8).map(move |seed| (shape, 14 + seed as u32, seed)))
    {
        let base = MazeRecipe {
            shape,
            width: size,
            height: size,
            rings: size / 2,
            seed,
            labyrinth: true,
            ..MazeRecipe::default()
        };
        let layout = generate(&base);
        let share =
            degrees(&layout).iter().filter(|&&degree| degree > 0).count() as f64 / layout.cell_count() as f64;
        let least = match shape {
            Shape::Square | Shape::Hex => 1.0,
            Shape::Triangle => 0.8,
            _ => 0.96,
        };
        assert!(share >= least && gaps(&layout).len() == 2, "{base:?}: {share}");

        let inward = MazeRecipe { entrance: Entrance::Center, ..base };
        let goals =
            [true, false].map(|labyrinth| generate(&MazeRecipe { labyrinth, ..inward.clone() }).goal());
        let centers = layout.centers().unwrap();
        let off = centers[goals[0] as usize].distance(centers[goals[1] as usize]);
        assert!(off < if shape == Shape::Triangle { 4.5 } else { 2.1 }, "{inward:?}: {off}");
    }
}

#[test]
fn a_labyrinth_fills_a_ragged_mask() {
    let ring: Vec<bool> = (0..31 * 31)
        .map(|index: i32| (37..225).contains(&((index % 31 - 15).pow(2) + (index / 31 - 15).pow(2))))
        .collect();
    for (shape, seed) in [Shape::Square, Shape::Hex, Shape::Octagon]
        .into_iter()
        .flat_map(|shape| (0..30).map(move |seed| (shape, seed)))
    {
        let mask = Mask::new(31, &ring).ok();
        let layout = generate(&MazeRecipe {
            shape,
            seed,
            mask,
            width: 31,
            height: 31,
            labyrinth: true,
            ..MazeRecipe::default()
        });
        let filled = degrees(&layout).iter().filter(|&&degree| degree == 0).count();
        assert!(filled < layout.cell_count() / 12, "{shape:?} {seed}: {filled}");
    }
}

#[test]
fn rooms_are_open_and_the_center_has_one_door() {
    let layout = generate(&MazeRecipe { center_room: 6, ..MazeRecipe::default() });
    let inside = |cell: u32| (7..13).contains(&(cell % 20)) && (7..13).contains(&(cell / 20));
    let doors = layout.passages().unwrap().iter().filter(|&&[a, b]| inside(a) != inside(b)).count();
    assert_eq!((doors, parts_and_loops(&layout)), (1, (1, 25)));
    assert_eq!(
        parts_and_loops(&generate(&MazeRecipe { rooms: 7, room_size: 2, ..MazeRecipe::default() })),
        (1, 7)
    );
    for shape in shapes() {
        assert!(parts_and_loops(&generate(&MazeRecipe { shape, rooms: 4, ..MazeRecipe::default() })).1 >= 4);
    }
}

#[test]
fn weave_builds_bridges_in_step_with_its_share() {
    for shape in shapes().into_iter().filter(|&shape| shape != Shape::Triangle) {
        let bridges = |weave| {
            count_links(&generate(&MazeRecipe { shape, weave, ..MazeRecipe::default() }), LinkKind::Bridge)
        };
        let counts = [0.01, 0.3, 1.0].map(bridges);
        assert!(counts[0] == 1 && counts.is_sorted_by(|a, b| a + 3 < *b), "{shape:?} {counts:?}");
    }
}

#[test]
fn a_mask_keeps_its_cells_and_each_piece_gets_gaps() {
    let rows = ["###.###", "#.#.###", "###....", "......#"];
    let pixels: Vec<bool> = rows.concat().chars().map(|pixel| pixel == '#').collect();
    let layout = generate(&MazeRecipe {
        width: 7,
        height: 4,
        mask: Mask::new(7, &pixels).ok(),
        ..MazeRecipe::default()
    });
    let expected = (0..28)
        .filter(|&index| pixels[index])
        .map(|index| Vec3::new((index % 7) as f32, (index / 7) as f32, 0.0));
    assert!(layout.centers().unwrap().into_iter().eq(expected));
    assert_eq!((layout.piece_count(), gaps(&layout).len()), (3, 6));
    assert_eq!(layout.solve(0, 14, Method::Shortest), Err(Error::NoRoute { start: 0, goal: 14 }));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_piece_is_connected_with_the_loops_asked_for((recipe, layout) in any_maze(14)) {
        let (parts, loops) = parts_and_loops(&layout);
        let whole = recipe.sparseness == 0.0 && !recipe.labyrinth;
        if layout.piece_count() == 1 {
            let reached = layout.distances(layout.start()).unwrap();
            prop_assert!((0..layout.cell_count()).all(|cell| reached[cell] != UNREACHED || (!whole && layout.is_filled(cell as u32))));
            // Tunnels can join pieces of a mask that each have their own stairs.
            if recipe.wrap == Wrap::None {
                prop_assert_eq!(count_links(&layout, LinkKind::Stair) as u32, (recipe.levels - 1) * recipe.stairs);
            }
        }
        prop_assert!(parts as u32 <= layout.piece_count() * recipe.levels);
        prop_assert!(layout.solve(layout.start(), layout.goal(), Method::Shortest).is_ok());
        if recipe.braid == 0.0 && recipe.rooms + recipe.center_room == 0 && recipe.symmetry == Symmetry::None {
            prop_assert_eq!(loops, recipe.loops as usize);
        }
        prop_assert!(!recipe.labyrinth || degrees(&layout).iter().all(|&degree| degree <= 2));
        prop_assert_eq!(Layout::from_bytes(&layout.to_bytes().unwrap()), Ok(layout));
    }

    #[test]
    fn symmetric_mazes_map_onto_themselves((recipe, layout) in any_maze(14)) {
        let moves: &[fn(glam::Vec2) -> glam::Vec2] = match recipe.symmetry {
            Symmetry::None => &[],
            Symmetry::MirrorX => &[|at| vec2(-at.x, at.y)],
            Symmetry::MirrorY => &[|at| vec2(at.x, -at.y)],
            Symmetry::MirrorXy => &[|at| vec2(-at.x, at.y), |at| vec2(at.x, -at.y)],
            Symmetry::HalfTurn => &[|at| -at],
            Symmetry::QuarterTurn => &[|at| at.perp()],
        };
        let (centers, middle) = (layout.centers().unwrap(), with_grid!(layout.grid(), grid => grid.middle()).as_vec2());
        let moved = |change: fn(glam::Vec2) -> glam::Vec2| -> HashSet<_> {
            let place = |cell: u32| (change(centers[cell as usize].xy() - middle) * 7.3).round().as_ivec2().to_array();
            layout.passages().unwrap().iter().map(|&[a, b]| (place(a).min(place(b)), place(a).max(place(b)))).collect()
        };
        prop_assert!(moves.iter().all(|&change| moved(change) == moved(|at| at)));
    }

    #[test]
    fn wrapped_edges_have_the_same_gaps((recipe, layout) in any_maze(10)) {
        if recipe.wrap == Wrap::Both && recipe.shape == Shape::Square && recipe.mask.is_none() && layout.cell_count() == (recipe.width * recipe.height) as usize {
            let open = |cell: u32, side| layout.open_sides()[cell as usize].contains(side);
            let (width, height) = (recipe.width, recipe.height);
            prop_assert!((0..height).all(|row| open(row * width, 2) == open(row * width + width - 1, 0)));
            prop_assert!((0..width).all(|column| open(column, 3) == open(column + width * (height - 1), 1)));
        }
        let on_border = |(cell, side): (u32, u8)| with_grid!(layout.grid(), grid => grid.step(grid.at(cell % grid.cell_count() as u32), side).is_none());
        prop_assert!(layout.links().iter().all(|link| link.kind != LinkKind::Wrap || link.ends.into_iter().all(on_border)));
    }

    #[test]
    fn every_method_finds_a_route_if_there_is_one((_, layout) in any_maze(9), start: u32, goal: u32) {
        let [start, goal] = [start, goal].map(|cell| cell % layout.cell_count() as u32);
        let (distances, passages) = (relaxed(&layout, start), layout.passages().unwrap().into_iter().collect::<HashSet<_>>());
        for &method in Method::ALL {
            if layout.is_filled(start) || layout.is_filled(goal) {
                prop_assert!(matches!(layout.solve(start, goal, method), Err(Error::InvalidParameter(_))));
                continue;
            }
            let Ok(route) = layout.solve(start, goal, method) else {
                prop_assert_eq!(distances[goal as usize], UNREACHED);
                continue;
            };
            prop_assert_eq!((route[0], route[route.len() - 1], route.len()), (start, goal, route.iter().collect::<HashSet<_>>().len()));
            prop_assert!(method == Method::DepthFirst || route.len() as u32 == distances[goal as usize] + 1);
            prop_assert!(route.windows(2).all(|pair| passages.contains(&[pair[0].min(pair[1]), pair[0].max(pair[1])])));
        }
        prop_assert_eq!(layout.distances(start).unwrap(), distances);
    }
}
