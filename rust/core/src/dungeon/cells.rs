//! Equal rooms in rows, columns and floors, joined by Kruskal's algorithm.

use super::{
    DungeonRecipe, Plan,
    lattice::{self, Lattice},
    plan::Rect,
    recipe::Sizes,
    split,
};
use crate::{Result, memory, random::Random};

pub fn plan(recipe: &DungeonRecipe, sizes: &Sizes, random: &mut Random) -> Result<Option<Plan>> {
    let (counts, strides) =
        ([recipe.columns, recipe.rows, recipe.levels], [1, recipe.columns, recipe.columns * recipe.rows]);
    let mut floors = (0..recipe.levels).map(|_| Lattice::new(sizes.area)).collect::<Result<Vec<_>>>()?;
    for (floor, place) in (0..floors.len()).flat_map(|floor| {
        Rect { low: [0; 2], high: [recipe.columns, recipe.rows] }.places().map(move |place| (floor, place))
    }) {
        let low = [0, 1].map(|axis| place[axis] * (sizes.min[axis] + sizes.gap[0]));
        floors[floor].add_room(Rect { low, high: [0, 1].map(|axis| low[axis] + sizes.min[axis]) });
    }
    let ways = (0..sizes.rooms).flat_map(|room| [0, 1, 2].map(|axis| (room, axis)));
    let ways = memory::gather(
        ways.filter(|&(room, axis): &(u32, usize)| room / strides[axis] % counts[axis] + 1 < counts[axis]),
    )?;
    let ways = split::spanning(
        ways,
        |&(room, axis)| [room, room + strides[axis]],
        sizes.rooms as usize,
        0.0,
        random,
    )?;
    for &(room, axis) in ways.iter().filter(|way| way.1 < 2) {
        let (floor, own) = (&mut floors[(room / strides[2]) as usize], (room % strides[2]) as usize);
        let mut node = floor.rooms[own].middle();
        node[axis] = floor.rooms[own].high[axis] - 1;
        floor.lead(node, floor.rooms[own + strides[axis] as usize], axis);
    }
    let mut plan = lattice::planned(&floors, None)?;
    let has_stairs = ways.iter().filter(|way| way.1 == 2).all(|&(room, _)| plan.add_stair(room, random));
    Ok(has_stairs.then_some(plan))
}
