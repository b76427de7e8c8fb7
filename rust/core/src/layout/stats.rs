//! How hard a maze is.

use std::{cmp::Reverse, collections::BinaryHeap};

use serde::Serialize;

use super::{Layout, with_ways};
use crate::{
    Result, UNREACHED,
    grid::{Cell, Outlines},
    layout::Ways,
    memory,
};

/// The measures of a maze. Those of the route are 0 if the goal is cut off.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Stats {
    /// The cells of a shortest route, both ends included.
    pub route_length: u32,
    /// Cells with one passage, other than the start and goal.
    pub dead_ends: u32,
    /// Cells with three or more passages.
    pub junctions: u32,
    /// The cells of the route at which there is more than one way on.
    pub decisions: u32,
    /// The share of the maze that is explored before the goal is found, by someone who always goes on from the
    /// place that lies nearest to the goal as the crow flies.
    pub difficulty: f64,
}

impl<G: Outlines> Ways<'_, G> {
    /// `distances` are from the start.
    pub fn difficulty(&self, [start, goal]: [Cell; 2], distances: &[u32]) -> Result<f64> {
        let (floors, mut seen) = (self.floors, memory::zeroed::<bool>(distances.len())?);
        let center = |cell| floors.floor.center(floors.local(cell));
        let (target, mut known, mut explored) = (center(goal), BinaryHeap::from([Reverse((0, 0, start))]), 0);
        seen[start as usize] = true;
        while let Some(Reverse((.., cell))) = known.pop() {
            explored += 1;
            if cell == goal {
                break;
            }
            self.around(cell, |next, open| {
                if open && !std::mem::replace(&mut seen[next as usize], true) {
                    // In single precision, so that the last digits decide nothing.
                    let distance = (center(next).distance_squared(target) as f32).to_bits();
                    known.push(Reverse((floors.level(next).abs_diff(floors.level(goal)), distance, next)));
                }
            });
        }
        Ok(f64::from(explored) / distances.iter().filter(|&&own| own != UNREACHED).count() as f64)
    }
}

impl Layout {
    /// Measures the maze between its start and goal.
    pub fn stats(&self) -> Result<Stats> {
        let (ends, mut stats) = ([self.start(), self.goal()], Stats::default());
        let distances = self.distances(ends[0])?;
        with_ways!(self, ways => {
            for cell in 0..self.cell_count() as Cell {
                let degree = ways.degree(cell);
                stats.dead_ends += u32::from((degree == 1) & (cell != ends[0]) & (cell != ends[1]));
                stats.junctions += u32::from(degree > 2);
            }
            if let Some(route) = ways.downhill(&distances, ends[1])? {
                let is_fork = |&&cell: &&Cell| cell != ends[1] && ways.degree(cell) + u8::from(cell == ends[0]) > 2;
                (stats.route_length, stats.decisions) = (route.len() as u32, route.iter().filter(is_fork).count() as u32);
                stats.difficulty = ways.difficulty(ends, &distances)?;
            }
        });
        Ok(stats)
    }
}
