//! A maze between the rooms of a floor.
//!
//! It is carved in small patches that meet mostly through rooms. One maze that touched every room would
//! leave them all next to the start.

use super::{
    DungeonRecipe,
    lattice::{FREE, Lattice, Node, toward},
    plan::Rect,
};
use crate::{
    Progress, Result,
    grid::{Side, Sides},
    memory,
    random::Random,
    sets::Sets,
};

/// The most nodes in a patch.
const PATCH: usize = 24;

pub fn fill(
    floor: &mut Lattice,
    recipe: &DungeonRecipe,
    random: &mut Random,
    progress: Progress,
) -> Result<()> {
    let (whole, rooms) = (Rect { low: [0; 2], high: floor.size }, floor.rooms.len() as u32);
    // The room or patch of each node, from 1.
    let mut parts = memory::gather(floor.rows(whole).flatten().copied())?;
    let (mut count, mut trail) = (rooms, Vec::new());
    for first in whole.places() {
        progress.tick(floor.index(first), parts.len())?;
        if parts[floor.index(first)] != FREE {
            continue;
        }
        count += 1;
        parts[floor.index(first)] = count;
        trail.splice(.., [first]);
        let mut left = PATCH;
        while let Some(&node) = trail.last().filter(|_| left > 0) {
            let is_free = |side: Side| {
                floor.get(toward(node, side, 1)).is_some()
                    && parts[floor.index(toward(node, side, 1))] == FREE
            };
            let sides = (0..4).fold(Sides::NONE, |sides, side| sides | Sides::only(side).when(is_free(side)));
            if sides.is_empty() {
                trail.pop();
                continue;
            }
            let next = floor.step(node, sides.pick(random.draw()));
            parts[floor.index(next)] = count;
            trail.push(next);
            left -= 1;
        }
    }

    let ends = |floor: &Lattice, (node, side): (Node, Side)| {
        [node, toward(node, side, 1)].map(|node| parts[floor.index(node)] - 1)
    };
    let walls = whole
        .places()
        .flat_map(|node| [(node, 0), (node, 1)])
        .filter(|&(node, side)| floor.get(toward(node, side, 1)).is_some());
    let mut walls = memory::gather(walls.filter(|&wall| ends(floor, wall)[0] != ends(floor, wall)[1]))?;
    random.shuffle(&mut walls);
    // Doors onto the maze come first, then doors between rooms, and gaps between patches only where they must.
    walls.sort_by_key(|&wall| [2, 0, 1][ends(floor, wall).iter().filter(|&&part| part < rooms).count()]);
    let (mut sets, mut seen) = (Sets::new(count as usize)?, rustc_hash::FxHashSet::default());
    for wall in walls {
        let [a, b] = ends(floor, wall);
        if seen.insert((a.min(b), a.max(b)))
            && (sets.join(a, b) || a.min(b) < rooms && random.chance(recipe.loops / 2.0))
        {
            floor.step(wall.0, wall.1);
        }
    }
    trim(floor, recipe.trim)
}

/// Takes a share of the nodes that lead nowhere away, from the tips inward.
fn trim(floor: &mut Lattice, share: f64) -> Result<()> {
    let mut open: Vec<Sides> = memory::zeroed(floor.size[0] as usize * floor.size[1] as usize)?;
    for &(node, axis) in &floor.steps {
        open[floor.index(node)] |= Sides::only(axis as Side);
        open[floor.index(toward(node, axis as Side, 1))] |= Sides::only(axis as Side + 2);
    }
    let is_tip =
        |open: &[Sides], node: Node| open[floor.index(node)].len() == 1 && floor.room_at(node).is_none();
    let mut tips =
        memory::gather(Rect { low: [0; 2], high: floor.size }.places().filter(|&node| is_tip(&open, node)))?;
    let mut done = 0;
    while let Some(&node) = tips.get(done) {
        done += 1;
        for side in std::mem::take(&mut open[floor.index(node)]).iter() {
            let next = toward(node, side, 1);
            open[floor.index(next)] = open[floor.index(next)] & !Sides::only(side ^ 2);
            if is_tip(&open, next) {
                memory::push(&mut tips, next)?;
            }
        }
    }
    let mut is_gone: Vec<bool> = memory::zeroed(open.len())?;
    tips[..(share * tips.len() as f64).round() as usize]
        .iter()
        .for_each(|&node| is_gone[floor.index(node)] = true);
    let mut steps = std::mem::take(&mut floor.steps);
    steps.retain(|&(node, axis)| {
        !is_gone[floor.index(node)] && !is_gone[floor.index(toward(node, axis as Side, 1))]
    });
    floor.steps = steps;
    Ok(())
}
