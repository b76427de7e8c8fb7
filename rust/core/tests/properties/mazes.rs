use std::collections::HashMap;

use mazesmith::{
    Algorithm, Entrance, Layout, Look, MazeRecipe, UNREACHED,
    grid::{Grid, Landmarks, Place, Shape},
    with_grid,
};
use proptest::prelude::*;

use crate::recipes::{any_recipe, combinations, generate, seeded};

/// Distances by plain relaxation, which shares nothing with the solver.
pub fn relaxed(layout: &Layout, start: u32) -> Vec<u32> {
    let passages = layout.passages().unwrap();
    let mut distances = vec![UNREACHED; layout.cell_count()];
    distances[start as usize] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for [a, b] in passages.iter().flat_map(|&[a, b]| [[a as usize, b as usize], [b as usize, a as usize]])
        {
            if distances[a].saturating_add(1) < distances[b] {
                (distances[b], changed) = (distances[a] + 1, true);
            }
        }
    }
    distances
}

fn assert_spanning_tree(recipe: &MazeRecipe) {
    let layout = generate(recipe);
    // A single column of triangles falls into pairs.
    let pieces =
        if (recipe.shape, recipe.width) == (Shape::Triangle, 1) { recipe.height as usize / 2 + 1 } else { 1 };
    assert_eq!(layout.passages().unwrap().len(), layout.cell_count() - pieces, "{recipe:?}");
    assert!(pieces > 1 || !layout.distances(0).unwrap().contains(&UNREACHED), "{recipe:?}");
    // Reading it back also checks that both cells of each side agree.
    assert_eq!(Layout::from_bytes(&layout.to_bytes().unwrap()).as_ref(), Ok(&layout));
}

/// The cell of each gap in the outer wall.
pub fn gaps(layout: &Layout) -> Vec<u32> {
    with_grid!(layout.grid(), grid => grid
        .border()
        .flat_map(|spot| (grid.outer_sides(spot) & layout.open_sides()[spot.cell as usize]).iter().map(move |_| spot.cell))
        .collect())
}

fn share_along_x(recipe: &MazeRecipe) -> f64 {
    let (mut along, mut all) = (0, 0);
    for seed in 0..if recipe.shape == Shape::Square { 24 } else { 6 } {
        let layout = generate(&MazeRecipe { seed, entrance: Entrance::None, ..recipe.clone() });
        with_grid!(layout.grid(), grid => for (spot, &open) in grid.spots().zip(layout.open_sides()) {
            along += (open & grid.along_x(spot)).len();
            all += open.len();
        });
    }
    f64::from(along) / f64::from(all)
}

#[test]
fn the_smallest_mazes_are_perfect() {
    for base in combinations() {
        for (size, seed) in (0..25).flat_map(|size| (0..8).map(move |seed| (size, seed))) {
            let (width, height) = (1 + size % 5, 1 + size / 5);
            assert_spanning_tree(&MazeRecipe { width, height, rings: width, seed, ..base.clone() });
        }
    }
}

#[test]
fn large_mazes_need_no_call_stack() {
    let small_stack = std::thread::Builder::new().stack_size(128 << 10);
    let run = || {
        for base in combinations() {
            assert_spanning_tree(&MazeRecipe { width: 300, height: 200, rings: 130, ..base });
        }
    };
    small_stack.spawn(run).unwrap().join().unwrap();
}

#[test]
fn bias_is_smooth_and_strong() {
    for base in combinations() {
        let base = MazeRecipe { width: 32, height: 32, rings: 16, ..base };
        let shares = [-1.0, -0.8, -0.4, 0.0, 0.4, 0.8, 1.0]
            .map(|bias| share_along_x(&MazeRecipe { bias, ..base.clone() }));
        let name = format!("{:?} {:?} {shares:.2?}", base.shape, base.algorithm);
        assert!(shares.windows(2).all(|pair| pair[0] > pair[1] && pair[0] - pair[1] < 0.4), "{name}");
        // A triangle has just one side along y, so at most half of the passages can run that way.
        assert!(shares[1] >= 0.6 && (shares[5] <= 0.4 || base.shape == Shape::Triangle), "{name}");
        assert!(base.shape != Shape::Square || (shares[3] - 0.5).abs() < 0.04, "{name}");
    }
}

#[test]
fn walks_make_every_maze_equally_often() {
    // By Kirchhoff's theorem, these grids have so many spanning trees.
    for (shape, size, trees) in
        [(Shape::Square, 3, 192), (Shape::Hex, 2, 8), (Shape::Triangle, 3, 6), (Shape::Octagon, 2, 8)]
    {
        for algorithm in [Algorithm::Wilson, Algorithm::AldousBroder] {
            let mut seen = HashMap::new();
            for seed in 0..trees * 100 {
                let recipe =
                    MazeRecipe { shape, algorithm, width: size, height: size, seed, ..MazeRecipe::default() };
                *seen.entry(generate(&recipe).passages().unwrap()).or_insert(0.0) += 1.0;
            }
            let chi_squared: f64 = seen.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum();
            let freedom = (trees - 1) as f64;
            assert_eq!(seen.len() as u64, trees);
            assert!(chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(), "{algorithm:?}: {chi_squared}");
        }
    }
}

#[test]
fn chosen_cells_get_a_gap_only_on_the_border() {
    let (start, goal) = (Some(Place::At(0, 7)), Some(Place::Cell(5 + 20 * 5)));
    let layout = generate(&MazeRecipe { entrance: Entrance::Chosen, start, goal, ..MazeRecipe::default() });
    assert_eq!((layout.start(), layout.goal(), gaps(&layout)), (140, 105, vec![140]));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn passages_are_a_spanning_tree(recipe in any_recipe(24)) {
        assert_spanning_tree(&recipe);
    }

    #[test]
    fn gaps_lead_to_start_and_goal(recipe in any_recipe(7)) {
        let layout = generate(&recipe);
        if layout.piece_count() > 1 || layout.cell_count() == 1 {
            return Ok(());
        }
        let (start, goal) = (layout.start(), layout.goal());
        let expected = match recipe.entrance {
            Entrance::None => vec![],
            Entrance::Center => vec![start],
            _ => vec![start.min(goal), start.max(goal)],
        };
        prop_assert_eq!(gaps(&layout), expected);
        if recipe.entrance == Entrance::Farthest {
            let border: Vec<u32> = with_grid!(layout.grid(), grid => grid.border().filter(|&spot| !grid.exits(spot).is_empty()).map(|spot| spot.cell).collect());
            let farthest = |&from: &u32| {
                let distances = layout.distances(from).unwrap();
                border.iter().map(|&to| distances[to as usize]).max()
            };
            prop_assert_eq!(Some(relaxed(&layout, start)[goal as usize]), border.iter().filter_map(farthest).max());
        }
    }

    #[test]
    fn wall_lines_cover_each_wall_once(recipe in any_recipe(10)) {
        let layout = generate(&recipe);
        let lines = layout.wall_lines(&Look { cell_size: 1.0, ..Look::default() }).unwrap();
        let mut points = &lines.points[..];
        let drawn: f32 = (lines.sizes.iter())
            .map(|&size| points.split_off(..size as usize).unwrap().windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>())
            .sum();
        let chords: f32 = layout.walls().unwrap().ends.iter().map(|ends| ends[0].distance(ends[1])).sum();
        // An arc is at most 2.7% longer than its chord.
        let slack = if recipe.shape == Shape::Circle { 1.027 } else { 1.0001 };
        prop_assert!(points.is_empty() && drawn > chords * 0.9999 && drawn < chords * slack);
    }
}
