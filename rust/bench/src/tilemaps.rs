//! Tile maps, beside wfc and ghx_proc_gen. All three get the same variants, weights and pairs.

use std::{num::NonZeroU32, path::Path, sync::Arc, time::Instant};

use direction::{CardinalDirection::*, CardinalDirectionTable};
use ghx_proc_gen::{
    generator::{
        RngMode,
        builder::GeneratorBuilder,
        model::ModelCollection,
        rules::RulesBuilder,
        socket::{SocketCollection, SocketsCartesian2D},
    },
    ghx_grid::cartesian::{coordinates::Cartesian2D, grid::CartesianGrid},
};
use mazesmith::{
    Progress,
    tilemap::{Neighbors, TileMapRecipe, Wishes},
    tiles::TileSet,
};
use rand08::{SeedableRng, rngs::StdRng};

use crate::{mark, time, user_seconds, wall_seconds};

/// Milliseconds for each finished map, in the tries that begin within two seconds.
fn until_finished(mut attempt: impl FnMut(u64) -> bool) -> Option<f64> {
    let (begun, before) = (Instant::now(), user_seconds());
    let finished = (1..).take_while(|_| begun.elapsed().as_secs() < 2).filter(|&seed| attempt(seed)).count();
    (finished > 0).then(|| 1e3 * (user_seconds() - before) / finished as f64)
}

fn wfc(rules: &[Neighbors], size: u32) -> Option<f64> {
    let pattern = |own: &Neighbors| {
        let mut table = CardinalDirectionTable::default();
        for (side, beside) in [East, North, West, South].into_iter().zip(&own.beside) {
            table[side] = beside.iter().map(|&other| other as u32).collect();
        }
        wfc::PatternDescription::new(NonZeroU32::new(own.weight.div_ceil(1 << 10)), table)
    };
    let stats = wfc::GlobalStats::new(wfc::PatternTable::from_vec(rules.iter().map(pattern).collect()));
    until_finished(|seed| {
        let mut random = StdRng::seed_from_u64(seed);
        let mut run =
            wfc::RunOwn::new_wrap(wfc::Size::new(size, size), &stats, wfc::wrap::WrapNone, &mut random);
        // It can report success with cells undecided.
        run.collapse(&mut random).is_ok()
            && run.into_wave().grid().iter().all(|cell| cell.chosen_pattern_id().is_ok())
    })
}

fn ghx(rules: &[Neighbors], size: u32) -> Option<f64> {
    let (mut sockets, mut models) = (SocketCollection::new(), ModelCollection::<Cartesian2D>::new());
    let all: Vec<[_; 4]> = rules.iter().map(|_| std::array::from_fn(|_| sockets.create())).collect();
    for (own, &[x_pos, y_pos, x_neg, y_neg]) in rules.iter().zip(&all) {
        sockets.add_connection(x_pos, own.beside[0].iter().map(|&other| all[other][2]));
        sockets.add_connection(y_pos, own.beside[1].iter().map(|&other| all[other][3]));
        models
            .create(SocketsCartesian2D::Simple { x_pos, x_neg, y_pos, y_neg })
            .with_weight(own.weight as f32);
    }
    let rules = Arc::new(RulesBuilder::new_cartesian_2d(models, sockets).build().ok()?);
    until_finished(|seed| {
        let grid = CartesianGrid::new_cartesian_2d(size, size, false, false);
        let builder = GeneratorBuilder::new().with_shared_rules(rules.clone()).with_grid(grid);
        let generator = builder.with_max_retry_count(0).with_rng(RngMode::Seeded(seed)).build();
        generator.is_ok_and(|mut generator| generator.generate().is_ok())
    })
}

/// `WFC_RULES` names the folder that has the rule files of WaveFunctionCollapse.
pub fn rows() {
    let mut sets =
        vec![(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tile_library/maps/Countryside"), "")];
    if let Some(folder) = std::env::var_os("WFC_RULES") {
        let files = [("Knots.xml", "Standard"), ("Circuit.xml", "Turnless"), ("Summer.xml", "")];
        sets.extend(files.map(|(name, subset)| (Path::new(&folder).join(name), subset)));
    }
    println!("\n| Tile map | ms | Seeds finished | wfc, ms | ghx_proc_gen, ms | Times faster (target 10) |");
    println!("|---|---|---|---|---|---|");
    for (path, subset) in sets {
        let set = Arc::new(TileSet::load(&path).unwrap());
        let rules = set.neighbors(subset).unwrap();
        for (size, seeds) in [(64, 100), (256, 100), (1000, 5)] {
            let make = |seed| {
                let recipe = TileMapRecipe {
                    width: size,
                    height: size,
                    seed,
                    subset: subset.into(),
                    ..Default::default()
                };
                recipe.generate(set.clone(), Wishes::default(), Progress::IGNORED).is_ok()
            };
            let (ours, finished) =
                (time(wall_seconds, 1, make) / 1e6, (1..=seeds).filter(|&seed| make(seed)).count());
            let peers = if size < 1000 { vec![wfc(&rules, size), ghx(&rules, size)] } else { vec![] };
            let [wfc, ghx] = [0, 1].map(|peer| {
                peers.get(peer).map_or(String::new(), |own| {
                    own.map_or("none finished".into(), |own| format!("{own:.1}"))
                })
            });
            let ratio = peers.into_iter().flatten().reduce(f64::min).map(|fastest| fastest / ours);
            let ratio = ratio.map_or(String::new(), |ratio| mark(ratio, ratio >= 10.0));
            println!(
                "| {}, {size}x{size} | {ours:.2} | {finished} of {seeds} | {wfc} | {ghx} | {ratio} |",
                set.name
            );
        }
    }
}
