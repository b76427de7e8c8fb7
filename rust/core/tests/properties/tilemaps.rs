//! Maps from sets of random labels.

use std::sync::Arc;

use mazesmith::{
    Progress, Wrap,
    tilemap::{TileMapRecipe, Wishes},
    tiles::TileSet,
};
use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::json;

use crate::recipes::seeded;

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_edge_fits(
        tiles in vec(vec(select(&["a", "b", "c"][..]), 4), 1..12),
        (width, height, seed) in (1..40_u32, 1..40_u32, any::<u64>()),
        wrap in select(Wrap::ALL),
    ) {
        // With a plain tile among them, a map always exists.
        let tiles = [tiles, vec![vec!["a"; 4]]].concat();
        let listed = tiles.iter().enumerate().map(|(name, sides)| json!({"name": name.to_string(), "sides": sides, "spin": true}));
        let text = json!({"mazesmith_tileset": 1, "name": "", "scheme": "map", "tiles": Vec::from_iter(listed)}).to_string();
        let recipe = TileMapRecipe { width, height, seed, wrap, ..TileMapRecipe::default() };
        let map = recipe.generate(Arc::new(TileSet::from_json(&text)?), Wishes::default(), Progress::IGNORED)?;
        let cells = Vec::from_iter(map.cells());
        let label = |x: u32, y: u32, side: usize| {
            let own = cells[(x % width + y % height * width) as usize];
            tiles[own.tile as usize][(side + 4 - usize::from(own.pose.turn)) % 4]
        };
        for (x, y) in (0..width * height).map(|cell| (cell % width, cell / width)) {
            if x + 1 < width || matches!(wrap, Wrap::X | Wrap::Both) {
                prop_assert_eq!(label(x, y, 0), label(x + 1, y, 2));
            }
            if y + 1 < height || matches!(wrap, Wrap::Y | Wrap::Both) {
                prop_assert_eq!(label(x, y, 1), label(x, y + 1, 3));
            }
        }
    }
}
