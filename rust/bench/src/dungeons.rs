//! Dungeons, beside mapgen.

use mapgen::{BspInterior, MapBuffer, MapBuilder, NearestCorridors, SimpleRooms};
use mazesmith::{DungeonRecipe, DungeonStyle, Progress};

use crate::{mark, time, user_seconds, wall_seconds};

/// Nanoseconds for a dungeon.
fn ours(recipe: &DungeonRecipe) -> f64 {
    time(wall_seconds, 1, |seed| {
        DungeonRecipe { seed, ..recipe.clone() }.generate(Progress::IGNORED).unwrap()
    })
}

/// Each pass tries 30 rooms, so it takes this many for about a thousand.
fn scattered() -> MapBuffer {
    let mut builder = MapBuilder::new(600, 600);
    (0..50).for_each(|_| _ = builder.with(SimpleRooms::new()));
    builder.with(NearestCorridors::new()).build()
}

fn packed() -> MapBuffer {
    MapBuilder::new(300, 300).with(BspInterior::new()).build()
}

pub fn rows() {
    println!(
        "\n| Dungeon | ns a room, 1,000 rooms | At 10,000, times that (target 1.5) | mapgen | Times faster | Target |"
    );
    println!("|---|---|---|---|---|---|");
    let styles = DungeonStyle::ALL.iter().map(|&style| (style, false, 0));
    for (style, maze, locks) in
        styles.chain([(DungeonStyle::Partition, true, 0), (DungeonStyle::Rooms, false, 100)])
    {
        let sized = |rows: u32, columns: u32| DungeonRecipe {
            style,
            maze,
            locks,
            rooms: rows * columns,
            rows,
            columns,
            ..DungeonRecipe::default()
        };
        let (small, large) = (ours(&sized(25, 40)), ours(&sized(100, 100)));
        let peer = match (style, maze, locks) {
            (DungeonStyle::Rooms, _, 0) => Some((
                time(user_seconds, scattered().rooms.len(), |_| scattered()),
                small / 1e3,
                "room",
                10.0,
            )),
            (DungeonStyle::Partition, false, _) => {
                let rooms = packed().rooms.len() as u32;
                let same =
                    DungeonRecipe { style, rooms, width: 300, height: 300, ..DungeonRecipe::default() };
                Some((time(user_seconds, 300 * 300, |_| packed()), ours(&same) / 9e4, "tile", 1.0))
            }
            _ => None,
        };
        let peer = peer.map_or(" | |".into(), |(theirs, own, unit, target)| {
            format!("{theirs:.1} ns a {unit} | {} | {target}", mark(theirs / own, theirs / own >= target))
        });
        let (name, growth) = (
            format!(
                "`{}`{}{}",
                style.name(),
                if maze { ", `maze`" } else { "" },
                if locks > 0 { ", 100 locks" } else { "" }
            ),
            large / small / 10.0,
        );
        println!("| {name} | {:.0} | {} | {peer} |", small / 1e3, mark(growth, growth <= 1.5));
    }
}
