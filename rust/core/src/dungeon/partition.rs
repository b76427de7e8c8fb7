//! Rooms that are packed into an area, one in each plot of it.

use super::{
    DungeonRecipe, Plan,
    lattice::{self, Lattice},
    plan::Rect,
    recipe::Sizes,
    split::{self, Border},
    winding,
};
use crate::{Progress, Result, grid::Side, random::Random};

/// The size in tiles of the map of an area.
pub fn map_size(recipe: &DungeonRecipe, sizes: &Sizes) -> [u32; 2] {
    [(recipe.width, sizes.area[0]), (recipe.height, sizes.area[1])]
        .map(|(given, nodes)| given.max(2 * nodes - 1))
}

pub fn plan(
    recipe: &DungeonRecipe,
    sizes: &Sizes,
    random: &mut Random,
    progress: Progress,
) -> Result<Option<Plan>> {
    let mut floors = Vec::new();
    for level in 0..recipe.levels {
        progress.report(level as f32 / recipe.levels as f32)?;
        let (plots, mut floor) = (
            split::plots(sizes.area, sizes.on_level(level, recipe.levels), sizes.min, random),
            Lattice::new(sizes.area)?,
        );
        for (number, plot) in plots.iter().enumerate() {
            let mut room = *plot;
            for axis in 0..2 {
                let most = sizes.max[axis].min(plot.size(axis));
                let size = if recipe.maze { random.within(sizes.min[axis], most) } else { most };
                // On every floor a room lies in the first corner, so there is always one above another.
                room.low[axis] += if number == 0 && recipe.levels > 1 {
                    0
                } else {
                    random.within(0, plot.size(axis) - size)
                };
                room.high[axis] = room.low[axis] + size;
            }
            floor.add_room(room);
        }
        if recipe.maze {
            winding::fill(
                &mut floor,
                recipe,
                random,
                progress
                    .stage(level as f32 / recipe.levels as f32, (level + 1) as f32 / recipe.levels as f32),
            )?;
        } else {
            for border in split::spanning(
                split::borders(&plots, sizes.area)?,
                |border| border.plots,
                plots.len(),
                recipe.loops,
                random,
            )? {
                join(&mut floor, &plots, border, random);
            }
        }
        floors.push(floor);
    }
    Ok(lattice::planned(&floors, Some(map_size(recipe, sizes)))?.with_stairs(&[], random))
}

/// Crosses the border where both rooms face it if there is such a place, and leads on to each.
fn join(floor: &mut Lattice, plots: &[Rect], Border { plots: numbers, axis }: Border, random: &mut Random) {
    let ([near, far], rooms) =
        (numbers.map(|number| plots[number as usize]), numbers.map(|number| floor.rooms[number as usize]));
    let shared =
        |[a, b]: [Rect; 2]| (a.low[1 - axis].max(b.low[1 - axis]), a.high[1 - axis].min(b.high[1 - axis]));
    let (low, high) = Some(shared(rooms)).filter(|(low, high)| low < high).unwrap_or(shared([near, far]));
    let mut node = [random.within(low, high - 1); 2];
    node[axis] = near.high[axis] - 1;
    let beyond = floor.step(node, axis as Side);
    floor.lead(node, rooms[0], 1 - axis);
    floor.lead(beyond, rooms[1], 1 - axis);
}
