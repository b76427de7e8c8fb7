//! Brings a finished maze to a route length or a difficulty.
//!
//! Opening a wall between two branches, and shutting the route between the places where they leave it, sends the
//! route through those branches. Shutting one of the branches instead hands part of it to the other, so that it
//! is met sooner or later. The maze keeps its number of loops, and nearly all of its algorithm's passages.

use std::collections::BTreeMap;

use super::{
    MazeRecipe,
    site::{Site, Use, Wall},
};
use crate::{
    Progress, Result, UNREACHED, Warning,
    grid::{Cell, Landmarks},
    layout::Ways,
    layout::{Links, set_side},
    memory,
};

/// The cells that all rounds together may look at, and the fewest and most rounds whatever that comes to.
const EFFORT: usize = 20_000_000;
const ROUNDS: [usize; 2] = [200, 4000];

/// What is asked of the route.
#[derive(Clone, Copy)]
pub enum Aim {
    Length(u32),
    Difficulty(f64),
}

impl MazeRecipe {
    pub(super) fn aim(&self) -> Option<Aim> {
        let length = (self.route_length > 0).then_some(Aim::Length(self.route_length));
        length.or((self.difficulty > 0.0).then_some(Aim::Difficulty(self.difficulty)))
    }
}

impl Aim {
    /// How far a measure falls short, or 0 if it is near enough.
    fn miss(self, measure: f64) -> f64 {
        let (target, tolerance) = match self {
            Self::Length(cells) => (cells.into(), 1.0),
            Self::Difficulty(share) => (share, 0.02),
        };
        if (target - measure).abs() <= tolerance { 0.0 } else { target - measure }
    }

    fn to_warning(self, actual: f64) -> Option<Warning> {
        (self.miss(actual) != 0.0).then_some(match self {
            Self::Length(requested) => Warning::RouteLengthMissed { requested, actual },
            Self::Difficulty(requested) => Warning::DifficultyMissed { requested, actual },
        })
    }
}

/// A route, and its length or difficulty.
type Measured = (Vec<Cell>, f64);

impl<G: Landmarks> Site<'_, G> {
    fn ways<'a>(&'a self, links: &'a Links) -> Ways<'a, G> {
        Ways { floors: &self.floors, open: &self.open, links }
    }

    fn measure(&self, aim: Aim, ends: [Cell; 2], links: &Links) -> Result<Option<Measured>> {
        let ways = self.ways(links);
        let distances = ways.distances(std::iter::once(ends[0]))?;
        let Some(route) = ways.downhill(&distances, ends[1])? else { return Ok(None) };
        let measure = match aim {
            Aim::Length(_) => route.len() as f64,
            Aim::Difficulty(_) => ways.difficulty(ends, &distances)?,
        };
        Ok(Some((route, measure)))
    }

    /// Returns a remark if the aim was missed.
    pub fn tune(
        &mut self,
        aim: Aim,
        ends: [Cell; 2],
        links: &Links,
        progress: Progress,
    ) -> Result<Option<Warning>> {
        let Some((mut route, mut measure)) = self.measure(aim, ends, links)? else { return Ok(None) };
        let (mut failures, mut set_aside) = (0, None);
        let rounds = (EFFORT / self.open.len()).clamp(ROUNDS[0], ROUNDS[1]);
        // After so many rounds in a row that get no nearer, the search starts over or ends.
        let patience = rounds / 8;
        for round in 0..rounds {
            progress.report(round as f32 / (round + 30) as f32)?;
            let miss = aim.miss(measure);
            if miss == 0.0 || failures >= patience && set_aside.is_some() {
                break;
            } else if failures >= patience {
                // No single shortcut may help, while a direct route can always grow.
                (set_aside, failures) = (Some((memory::collect(self.open.iter().copied())?, measure)), 0);
                self.straighten(ends, links)?;
                (route, measure) = self.measure(aim, ends, links)?.expect("the route was there before");
                continue;
            }
            let change = match aim {
                Aim::Length(_) => miss as i64,
                Aim::Difficulty(_) => {
                    let size = 2 << self.random.below(route.len().ilog2() + 1);
                    if (miss > 0.0) == self.random.chance(0.8) { size } else { -size }
                }
            };
            let roots = self.roots(&route, links)?;
            let is_graft = matches!(aim, Aim::Difficulty(_)) && failures % 2 == 1;
            let swaps = if is_graft {
                self.graft(&roots, miss > 0.0, links)?
            } else {
                self.detours(&route, &roots, change)?
            };
            self.swap(&swaps, true);
            match self
                .measure(aim, ends, links)?
                .filter(|(_, new)| aim.miss(*new).abs() <= miss.abs() && !swaps.is_empty())
            {
                Some(next) => {
                    failures = if aim.miss(next.1).abs() < miss.abs() { 0 } else { failures + 1 };
                    (route, measure) = next;
                }
                None => {
                    self.swap(&swaps, false);
                    failures += if swaps.is_empty() && matches!(aim, Aim::Length(_)) { patience } else { 1 };
                }
            }
        }
        if let Some(before) =
            set_aside.filter(|(_, before)| aim.miss(*before).abs() < aim.miss(measure).abs())
        {
            (self.open, measure) = before;
        }
        Ok(aim.to_warning(measure))
    }

    /// Opens the first wall of each pair and shuts the second, or takes that back.
    fn swap(&mut self, swaps: &[[Wall; 2]], forward: bool) {
        for &[opened, shut] in swaps {
            set_side(&self.floors, &mut self.open, opened, forward);
            set_side(&self.floors, &mut self.open, shut, !forward);
        }
    }

    /// The wall between two cells, unless it is part of a room or must stay as it is.
    fn loose_wall(&self, from: Cell, to: Cell) -> Option<Wall> {
        let uses = [from, to].map(|cell| self.used(cell));
        self.wall_between(from, to).filter(|_| !uses.contains(&Use::Center) && uses != [Use::Room; 2])
    }

    /// For each cell: where its branch leaves the route, and how far away that is.
    fn roots(&self, route: &[Cell], links: &Links) -> Result<Vec<(u32, u32)>> {
        let mut roots = memory::collect(std::iter::repeat_n((UNREACHED, 0_u32), self.open.len()))?;
        let mut queue = memory::reserved(self.open.len())?;
        queue.extend_from_slice(route);
        (0..).zip(route).for_each(|(place, &cell)| roots[cell as usize] = (place, 0));
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            let (place, depth) = roots[cell as usize];
            self.ways(links).around(cell, |next, open| {
                if open && roots[next as usize].0 == UNREACHED {
                    roots[next as usize] = (place, depth + 1);
                    queue.push(next);
                }
            });
            done += 1;
        }
        Ok(roots)
    }

    /// A swap that hands part of a branch to one that leaves the route earlier, or later.
    fn graft(&mut self, roots: &[(u32, u32)], is_earlier: bool, links: &Links) -> Result<Vec<[Wall; 2]>> {
        let ends = |site: &Self, wall: Wall| {
            let mut ends = [wall.0, site.across(wall)];
            ends.sort_by_key(|&cell| roots[cell as usize].0 ^ if is_earlier { !0 } else { 0 });
            ends
        };
        let parts = |&wall: &Wall| {
            let [moved, other] = ends(self, wall).map(|cell| roots[cell as usize]);
            moved.0 != other.0 && moved.1 > 0 && moved.0.max(other.0) != UNREACHED
        };
        let mut walls = memory::gather(self.shut_walls().filter(parts))?;
        if walls.is_empty() {
            return Ok(Vec::new());
        }
        let wall = self.random.next_of(&mut walls, 0);
        let [mut above, other] = ends(self, wall);
        let (opened, mut below) = (self.loose_wall(above, other), above);
        for _ in 0..=self.random.below(roots[above as usize].1) {
            below = above;
            let (place, depth) = roots[below as usize];
            self.ways(links).around(below, |next, open| {
                above = if open && roots[next as usize] == (place, depth - 1) { next } else { above }
            });
        }
        Ok(Vec::from_iter(opened.zip(self.loose_wall(below, above)).map(Into::into)))
    }

    /// Swaps on separate stretches of the route that together change its length by up to `change`.
    fn detours(&mut self, route: &[Cell], roots: &[(u32, u32)], mut change: i64) -> Result<Vec<[Wall; 2]>> {
        let effect = |site: &Self, wall: Wall| {
            let [(a, near), (b, far)] = [wall.0, site.across(wall)].map(|cell| roots[cell as usize]);
            (a.min(b), a.max(b), i64::from(near + far + 1) - i64::from(a.abs_diff(b)))
        };
        let fits = |(first, last, gain): (u32, u32, i64), change: i64| {
            first < last
                && last != UNREACHED
                && gain.signum() == change.signum()
                && gain != 0
                && gain.abs() <= change.abs() + 1
        };
        let mut walls = memory::gather(self.shut_walls().filter(|&wall| fits(effect(self, wall), change)))?;
        self.random.shuffle(&mut walls);
        let (mut taken, mut swaps) = (BTreeMap::new(), Vec::new());
        for wall in walls {
            let (first, last, gain) = effect(self, wall);
            let is_free = taken.range(..=last).next_back().is_none_or(|(_, &end)| end < first);
            if !is_free
                || !fits((first, last, gain), change)
                || self.loose_wall(wall.0, self.across(wall)).is_none()
            {
                continue;
            }
            let cut = self.random.within(first, last - 1) as usize;
            if let Some(shut) = self.loose_wall(route[cut], route[cut + 1]) {
                taken.insert(first, last);
                swaps.push([wall, shut]);
                change -= if gain.abs() > change.abs() { change } else { gain };
            }
        }
        Ok(swaps)
    }

    /// Makes the route as short as the grid allows, through as few walls as that takes.
    fn straighten(&mut self, [start, goal]: [Cell; 2], links: &Links) -> Result<()> {
        let (ways, count) = (self.ways(links), self.open.len());
        let distances = ways.distances(std::iter::once(start))?;
        let parent = |cell: Cell| {
            let mut parent = cell;
            ways.around(cell, |next, open| {
                parent =
                    if open && distances[next as usize] < distances[cell as usize] { next } else { parent }
            });
            parent
        };
        // For each cell: the steps to it, the walls on the way, and the cell before.
        let mut best = memory::collect(std::iter::repeat_n((UNREACHED, 0, start), count))?;
        let (mut queue, mut done) = (memory::reserved(count)?, 0);
        queue.push(start);
        best[start as usize].0 = 0;
        while let Some(&cell) = queue.get(done) {
            let (steps, walls, _) = best[cell as usize];
            ways.around(cell, |next, open| {
                let (offer, above) = ((steps + 1, walls + u32::from(!open), cell), parent(next));
                let can_swap = || self.loose_wall(cell, next).and(self.loose_wall(next, above)).is_some();
                let is_usable = above == cell || open && parent(cell) != next || can_swap();
                if offer < best[next as usize] && is_usable {
                    queue.extend((best[next as usize].0 == UNREACHED).then_some(next));
                    best[next as usize] = offer;
                }
            });
            done += 1;
        }
        // Each cell of the new route gives up the passage by which it was reached for one from the cell before it.
        let back = std::iter::successors(Some(goal), |&cell| Some(best[cell as usize].2))
            .take_while(|&cell| cell != start);
        let steps = memory::gather(back.map(|cell| (best[cell as usize].2, cell, parent(cell))))?;
        for &(before, cell, above) in steps.iter().rev() {
            let is_shut = |&(cell, side): &Wall| !self.open[cell as usize].contains(side);
            if let Some(swap) =
                self.loose_wall(before, cell).filter(is_shut).zip(self.loose_wall(cell, above))
            {
                self.swap(&[swap.into()], true);
            }
        }
        Ok(())
    }
}
