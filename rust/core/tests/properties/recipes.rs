//! Recipes to test with.

use mazesmith::{
    Algorithm, Corner, Entrance, Layout, MazeRecipe, Progress, Symmetry, Wrap,
    grid::{Mask, Outline, Shape},
    parameter::Parameters,
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

/// `MAZESMITH_EFFORT=20` runs twenty times the cases.
pub fn seeded(cases: u32) -> ProptestConfig {
    let cases = cases * std::env::var("MAZESMITH_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_local_rejects: 4 * cases,
        ..ProptestConfig::default()
    }
}

pub fn shapes() -> Vec<Shape> {
    Shape::ALL.iter().copied().filter(|&shape| shape != Shape::Mesh).collect()
}

/// Every shape with every algorithm that it takes.
pub fn combinations() -> Vec<MazeRecipe> {
    let all = shapes().into_iter().flat_map(|shape| {
        Algorithm::ALL.iter().map(move |&algorithm| MazeRecipe { shape, algorithm, ..MazeRecipe::default() })
    });
    all.filter(|recipe| recipe.check().is_ok()).collect()
}

pub fn any_recipe(largest: u32) -> impl Strategy<Value = MazeRecipe> {
    let sizes = (1..=largest, 1..=largest, 1..=largest);
    let bias = prop_oneof![Just(0.0), Just(1.0), Just(-1.0), -1.0..1.0];
    let choices = (select(Corner::ALL), select(Entrance::ALL), 0.0..=1.0);
    (select(combinations()), sizes, bias, any::<u64>(), choices).prop_map(
        |(base, (width, height, rings), bias, seed, (corner, entrance, winding))| MazeRecipe {
            width,
            height,
            rings,
            bias,
            seed,
            corner,
            entrance,
            winding,
            ..base
        },
    )
}

/// Any mix of options, with those that clash put back to their defaults.
pub fn any_options(largest: u32) -> impl Strategy<Value = MazeRecipe> {
    fn seldom<S: Strategy<Value: Clone>>(usual: S::Value, other: S) -> impl Strategy<Value = S::Value> {
        (0..4, other).prop_map(move |(roll, other)| if roll == 0 { other } else { usual.clone() })
    }
    let share = || seldom(0.0, prop_oneof![Just(1.0), 0.0..1.0]);
    let pixels = proptest::collection::vec(proptest::bool::weighted(0.7), 36);
    let mask = seldom(None, pixels.prop_map(|pixels| Mask::new(6, &pixels).ok()));
    let form = (
        seldom(Outline::Rectangle, select(Outline::ALL)),
        mask,
        seldom(Symmetry::None, select(Symmetry::ALL)),
        seldom(Wrap::None, select(Wrap::ALL)),
    );
    let counts = (
        seldom(0, 1..5_u32),
        seldom(0, 1..4_u32),
        seldom(0, 1..3_u32),
        seldom(0, 1..3_u32),
        seldom(1, 2..4_u32),
        1..3_u32,
    );
    let shares = (share(), share(), share(), share(), proptest::bool::weighted(0.1));
    (any_recipe(largest), form, counts, shares).prop_map(|(base, form, counts, shares)| {
        let ((outline, mask, symmetry, wrap), (center_room, loops, rooms, tunnels, levels, stairs)) =
            (form, counts);
        let (braid, sparseness, straightness, weave, labyrinth) = shares;
        let recipe = MazeRecipe {
            outline,
            mask,
            symmetry,
            wrap,
            center_room,
            loops,
            rooms,
            tunnels,
            levels,
            stairs,
            braid,
            sparseness,
            straightness,
            weave,
            labyrinth,
            ..base
        };
        let mut values = serde_json::json!(recipe).as_object().unwrap().clone();
        recipe.clashes().iter().for_each(|(name, _)| drop(values.remove(*name)));
        MazeRecipe::from_values(values).unwrap()
    })
}

/// Recipes with their mazes. Those that are refused, mostly for want of room, are left out.
pub fn any_maze(largest: u32) -> impl Strategy<Value = (MazeRecipe, Layout)> {
    any_options(largest).prop_filter_map("refused", |recipe| {
        recipe.generate(Progress::IGNORED).ok().map(|layout| (recipe, layout))
    })
}

pub fn generate(recipe: &MazeRecipe) -> Layout {
    recipe.generate(Progress::IGNORED).unwrap_or_else(|error| panic!("{recipe:?}: {error}"))
}
