//! Kruskal's maze: open the walls in random order, skipping those that would close a loop.
//!
//! That is the lightest spanning tree under random weights, and Borůvka's method finds the same tree
//! while reading memory in order: each group of cells opens its lightest wall, groups merge, repeat.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use super::{Carver, Dice};
use crate::{
    Result,
    grid::{Grid, Side},
    memory,
};

/// A wall between two groups.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Wall {
    groups: [u32; 2],
    weight: u32,
    /// Its cell times eight, plus its side.
    place: u32,
}

pub fn carve<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let count = grid.cell_count();

    let sides: usize = grid.spots().map(|spot| usize::from(grid.side_count(spot))).sum();
    let mut walls: Vec<Wall> = memory::reserved(sides / 2)?;
    // For each group: the weight of its lightest wall, and below that the wall's index.
    let mut lightest = memory::collect(std::iter::repeat_n(u64::MAX, count))?;
    for spot in grid.spots() {
        progress.stage(0.0, 0.3).tick(spot.cell as usize, count)?;
        grid.around(
            spot,
            #[inline(always)]
            |side, next| {
                if next.cell > spot.cell {
                    // The favoured axis draws from a shorter range, so its walls come up sooner.
                    let weight = (random.draw() >> 8) * bias.weight(!grid.along_x(spot).contains(side));
                    let wall = Wall {
                        groups: [spot.cell, next.cell],
                        weight,
                        place: spot.cell << 3 | u32::from(side),
                    };
                    offer(&mut lightest, wall, walls.len());
                    walls.push(wall);
                }
            },
        );
    }

    let (mut merged, mut weights) = (memory::zeroed::<u32>(count)?, Vec::new());
    while !walls.is_empty() {
        progress.report(1.0 - 0.7 * lightest.len() as f32 / count as f32)?;
        // Each group points at the one across its lightest wall. Two that chose the same wall would
        // point at each other, so the lower becomes the root of the merged group.
        merged.truncate(lightest.len());
        for ((group, &rank), merged) in (0..).zip(&lightest).zip(&mut merged) {
            let wall = walls[rank as u32 as usize];
            let other = wall.groups[0] ^ wall.groups[1] ^ group;
            let is_root = (lightest[other as usize] == rank) & (group < other);
            *merged = select_unpredictable(is_root, group, other);
            maze.carve_if(!is_root, grid.at(wall.place >> 3), wall.place as Side & 7);
            if LOGS && !is_root {
                memory::push(&mut weights, wall.weight)?;
            }
        }
        let groups = renumber(&mut merged, &mut lightest);
        lightest.truncate(groups);
        lightest.fill(u64::MAX);

        let mut kept = 0;
        for index in 0..walls.len() {
            let groups = walls[index].groups.map(|group| merged[group as usize]);
            walls[kept] = Wall { groups, ..walls[index] };
            kept += usize::from(groups[0] != groups[1]);
        }
        walls.truncate(kept);
        for (index, &wall) in walls.iter().enumerate() {
            offer(&mut lightest, wall, index);
        }
    }
    // Kruskal would have opened them from the lightest on.
    if let Some(log) = maze.log {
        let mut weighed =
            memory::collect(weights.iter().copied().zip(log.drain(log.len() - weights.len()..)))?;
        weighed.sort_unstable();
        log.extend(weighed.into_iter().map(|(_, wall)| wall));
    }
    Ok(())
}

#[inline(always)]
fn offer(lightest: &mut [u64], wall: Wall, index: usize) {
    let rank = u64::from(wall.weight) << 32 | index as u64;
    for group in wall.groups {
        lightest[group as usize] = lightest[group as usize].min(rank);
    }
}

/// Replaces each pointer toward a root by that root's number among the roots, and counts them.
fn renumber(merged: &mut [u32], numbers: &mut [u64]) -> usize {
    let mut roots = 0;
    for (group, &next) in merged.iter().enumerate() {
        numbers[group] = roots;
        roots += u64::from(next as usize == group);
    }
    for group in 0..merged.len() {
        // Chains are short: three hops without a test nearly always end at the root.
        let mut root = (0..3).fold(merged[group], |root, _| merged[root as usize]);
        while merged[root as usize] != root {
            root = merged[root as usize];
        }
        merged[group] = root;
    }
    for root in merged {
        *root = numbers[*root as usize] as u32;
    }
    roots as usize
}
