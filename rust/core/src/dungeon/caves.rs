//! A cavern in each plot of an area. Tunnels belong to their caverns, and meet in a neck on the border.

use super::{
    DungeonRecipe, Plan, partition,
    plan::{Doorway, Rect},
    recipe::Sizes,
    split::{self, Border},
};
use crate::{Progress, Result, grid::Side, layout::dungeon::tile::*, random::Random};

/// The tiles between two values of the noise that roughens a cavern.
const GRAIN: u32 = 3;

pub fn plan(
    recipe: &DungeonRecipe,
    sizes: &Sizes,
    random: &mut Random,
    progress: Progress,
) -> Result<Option<Plan>> {
    let mut plan =
        Plan { has_frames: false, ..Plan::new(partition::map_size(recipe, sizes), recipe.levels)? };
    for level in 0..recipe.levels {
        let (plots, first) = (
            split::plots(sizes.area, sizes.on_level(level, recipe.levels), sizes.min, random),
            plan.rooms.len() as u32,
        );
        for plot in &plots {
            progress.tick_row(plan.rooms.len() as u32, sizes.rooms)?;
            plan.add_room(level, plot.in_tiles());
            hollow(&mut plan, level, plot.in_tiles(), random);
        }
        for Border { plots: numbers, axis } in split::spanning(
            split::borders(&plots, sizes.area)?,
            |border| border.plots,
            plots.len(),
            recipe.loops,
            random,
        )? {
            let [near, far] = numbers.map(|number| plots[number as usize]);
            let (low, high) =
                (near.low[1 - axis].max(far.low[1 - axis]), near.high[1 - axis].min(far.high[1 - axis]) - 1);
            let mut neck = [2 * random.within(low + (high - low) / 4, high - (high - low) / 4); 2];
            neck[axis] = 2 * near.high[axis] - 1;
            let tile = plan.index(level, neck);
            plan.tiles[tile] = DOOR;
            for (number, side) in numbers.into_iter().zip([axis as Side + 2, axis as Side]) {
                plan.doorways.push(Doorway { tile, side, room: first + number });
                tunnel(
                    &mut plan,
                    level,
                    super::lattice::toward(neck, side, 1),
                    plots[number as usize].in_tiles(),
                    random,
                );
            }
        }
    }
    Ok(plan.with_stairs(&[], random))
}

/// Opens what is joined to the middle of a plot and lies within a rough ellipse.
fn hollow(plan: &mut Plan, level: u32, plot: Rect, random: &mut Random) {
    let columns = plot.size(0) / GRAIN + 2;
    let noise: Vec<f32> =
        (0..columns * (plot.size(1) / GRAIN + 2)).map(|_| random.below(1024) as f32 / 1024.0).collect();
    let is_inside = |at: [u32; 2]| {
        let [x, y] = [0, 1].map(|axis| at[axis] - plot.low[axis]);
        let mix = |a: f32, b: f32, at: u32| a + (b - a) * (at % GRAIN) as f32 / GRAIN as f32;
        let [below, above] = [0, 1]
            .map(|up| (x / GRAIN + (y / GRAIN + up) * columns) as usize)
            .map(|first| mix(noise[first], noise[first + 1], x));
        let [u, v] = [(x, 0), (y, 1)].map(|(own, axis)| (2 * own + 1) as f32 / plot.size(axis) as f32 - 1.0);
        (u * u + v * v).sqrt() < 0.48 + 0.62 * mix(below, above, y)
    };
    let mut spreading = vec![plot.middle()];
    while let Some(at) = spreading.pop() {
        let tile = plan.index(level, at);
        if std::mem::replace(&mut plan.tiles[tile], ROOM) == ROCK {
            spreading.extend(
                (0..4)
                    .map(|side| super::lattice::toward(at, side, 1))
                    .filter(|&next| plot.holds(next) && is_inside(next)),
            );
        }
    }
}

/// Wanders from a tile of a plot to its middle, here one tile wide and there two.
fn tunnel(plan: &mut Plan, level: u32, mut at: [u32; 2], plot: Rect, random: &mut Random) {
    let middle = plot.middle();
    while at != middle {
        let away = [0, 1].map(|axis| at[axis].abs_diff(middle[axis]));
        let axis = usize::from(random.below(away[0] + away[1]) >= away[0]);
        let wider = super::lattice::toward(at, random.below(4) as Side, 1);
        for tile in [at, wider]
            .into_iter()
            .filter(|&own| plot.holds(own))
            .map(|own| plan.index(level, own))
            .collect::<Vec<_>>()
        {
            plan.tiles[tile] = ROOM;
        }
        at[axis] = if at[axis] < middle[axis] { at[axis] + 1 } else { at[axis] - 1 };
    }
}
