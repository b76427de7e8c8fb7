//! Brings a finished map within its counts, joins its paths and takes away what floats, by solving small areas
//! again. Each attempt either succeeds or changes nothing, so the map stays whole throughout.

use super::{
    TileMapRecipe, Wishes,
    network::Network,
    options::Options,
    wave::{PATCH, Wave},
};
use crate::{Error, Progress, Result, error::require, memory, tiles::MapGrid};

const ROUNDS: u32 = 48;

/// The limits on the number of one tile or kind.
struct Tally<'a, const W: usize> {
    name: &'a str,
    anchors: Options<W>,
    limits: [u32; 2],
    count: u32,
}

impl<const W: usize> Tally<'_, W> {
    fn miss(&self, count: u32) -> u32 {
        self.limits[0].saturating_sub(count) + count.saturating_sub(self.limits[1])
    }
}

pub struct Mender<'a, 'w, const W: usize> {
    pub wave: &'w mut Wave<'a, W>,
    tallies: Vec<Tally<'w, W>>,
    /// Whether work may upset the counts, for a later round to put right.
    pub is_lenient: bool,
    progress: Progress<'w>,
}

impl<'a, 'w, const W: usize> Mender<'a, 'w, W> {
    /// Refuses counts that cannot be met whatever is chosen.
    pub fn new(wave: &'w mut Wave<'a, W>, wishes: &'w Wishes, progress: Progress<'w>) -> Result<Self> {
        let mut tallies = Vec::new();
        for (name, &(least, most)) in &wishes.counts {
            let (is_named, most) = (wave.rules.named(name)?, most.unwrap_or(u32::MAX));
            let anchors = wave.those(|variant| is_named(variant) && wave.rules.variants[variant].is_anchor());
            let cells =
                |lacking: Options<W>| wave.fresh.iter().filter(|&&own| (own & lacking).is_empty()).count();
            let (certain, possible) = (cells(!anchors), wave.fresh.len() - cells(anchors));
            require!(
                least <= most,
                InvalidParameter,
                "the least count of {name:?}, {least}, is above its greatest, {most}"
            );
            require!(
                least as usize <= possible,
                Unsatisfiable,
                "{name:?} fits {possible} cells, and its least count is {least}"
            );
            require!(
                certain <= most as usize,
                Unsatisfiable,
                "{name:?} must lie in {certain} cells, and its greatest count is {most}"
            );
            tallies.push(Tally { name, anchors, limits: [least, most], count: 0 });
        }
        Ok(Self { wave, tallies, is_lenient: false, progress })
    }

    fn count_tiles(&mut self) {
        for tally in &mut self.tallies {
            tally.count =
                self.wave.cells.iter().filter(|&&domain| !(domain & tally.anchors).is_empty()).count() as u32;
        }
    }

    /// Assigns the first of the `candidates` that satisfies every constraint, and returns whether one did.
    /// `path_label` is the label that must form one connected component.
    pub fn adopt_first_valid(&mut self, candidates: &[Vec<u16>], path_label: Option<&str>) -> Result<bool> {
        for cells in candidates {
            if !self.wave.allows_cells(cells) {
                continue;
            }
            for (domain, &variant) in self.wave.cells.iter_mut().zip(cells) {
                *domain = Options::only(variant.into());
            }
            self.count_tiles();
            let wave = &mut *self.wave;
            if self.tallies.iter().all(|tally| tally.miss(tally.count) == 0)
                && path_label.map_or(Ok(true), |label| Network::of_label(wave, label).is_connected(wave))?
                && (wave.field.grid != MapGrid::Blocks || Network::of_solids(wave).is_grounded(wave)?)
            {
                return Ok(true);
            }
            wave.cells.copy_from_slice(&wave.fresh);
        }
        Ok(false)
    }

    pub fn mend(&mut self, recipe: &TileMapRecipe, joins_paths: bool) -> Result<()> {
        self.count_tiles();
        let paths = joins_paths.then(|| Network::of_label(self.wave, &recipe.path));
        let solids = (self.wave.field.grid == MapGrid::Blocks).then(|| Network::of_solids(self.wave));
        let mut fault = None;
        for round in 0..ROUNDS {
            let reach = [1, 2, 1, 3, 2, 5][round as usize % 6];
            let faults = [
                self.fix_counts(reach)?,
                solids.as_ref().map(|solids| self.ground(solids, reach)).transpose()?.flatten(),
                paths
                    .as_ref()
                    .map(|paths| self.join(paths, &recipe.path, reach, round))
                    .transpose()?
                    .flatten(),
            ];
            fault = faults.into_iter().flatten().next();
            if fault.is_none() {
                break;
            }
        }
        fault.map_or(Ok(()), |fault| Err(Error::SearchExhausted(format!("no map was found: {fault}").into())))
    }

    /// Solves the cells near `core` again, within the limits that `wanted` gives for each of them. No count may
    /// get further from its own limits.
    pub fn rework(
        &mut self,
        core: &[u32],
        reach: u32,
        wanted: impl Fn(&Wave<W>, u32) -> Options<W>,
    ) -> Result<bool> {
        self.progress.report(0.5)?;
        let (wave, mut area) = (&mut *self.wave, Vec::new());
        let window: u32 = wave.field.size.iter().map(|&size| size.min(2 * reach + 1)).product();
        memory::ensure_room(8 * core.len() * window as usize)?;
        core.iter().for_each(|&cell| wave.field.around(cell, reach, &mut area));
        area.sort_unstable();
        area.dedup();
        let before =
            memory::collect(area.iter().map(|&cell| (cell, wave.cells[cell as usize], wanted(wave, cell))))?;
        wave.reopen(&area);
        let mut is_done = before.iter().all(|&(cell, _, wanted)| {
            let own = wave.cells[cell as usize];
            own & wanted == own || !(own & wanted).is_empty() && wave.narrow(cell, own & wanted).is_ok()
        }) && area.chunks_mut(PATCH).all(|patch| wave.decide(patch).is_ok());

        let recount = |tally: &Tally<W>| {
            let has = |own: Options<W>| u32::from(!(own & tally.anchors).is_empty());
            before
                .iter()
                .fold(tally.count, |count, &(cell, old, _)| count + has(wave.cells[cell as usize]) - has(old))
        };
        let counts: Vec<u32> = self.tallies.iter().map(recount).collect();
        is_done &= self.is_lenient
            || self
                .tallies
                .iter()
                .zip(&counts)
                .all(|(tally, &count)| tally.miss(count) <= tally.miss(tally.count));
        if is_done {
            self.tallies.iter_mut().zip(counts).for_each(|(tally, count)| tally.count = count);
        } else {
            before.iter().for_each(|&(cell, old, _)| wave.cells[cell as usize] = old);
        }
        Ok(is_done)
    }

    /// Works on the counts, and tells of one that was out of its limits.
    fn fix_counts(&mut self, reach: u32) -> Result<Option<String>> {
        let mut fault = None;
        for number in 0..self.tallies.len() {
            let Tally { name, anchors, limits: [least, most], count } = self.tallies[number];
            if (least..=most).contains(&count) {
                continue;
            }
            let (is_short, mut failures) = (count < least, 0);
            let bound = if is_short {
                format!("least count of {least}")
            } else {
                format!("greatest count of {most}")
            };
            fault = Some(format!("{name:?} came to {count}, against its {bound}"));
            let wanted = if is_short { anchors } else { !anchors };
            let mut cells = memory::collect(0..self.wave.cells.len() as u32)?;
            for index in 0..cells.len() {
                let (cell, count) = (self.wave.random.next_of(&mut cells, index), self.tallies[number].count);
                if (least..=most).contains(&count) || failures > 2000 {
                    break;
                }
                let lacks = |own: &[Options<W>], cell: u32| (own[cell as usize] & wanted).is_empty();
                if lacks(&self.wave.cells, cell) && !lacks(&self.wave.fresh, cell) {
                    // Cells that are as wanted stay so, and the count moves one way only.
                    let limit = |wave: &Wave<W>, other| {
                        if other == cell || !lacks(&wave.cells, other) { wanted } else { !Options::NONE }
                    };
                    failures = if self.rework(&[cell], reach, limit)? { 0 } else { failures + 1 };
                }
            }
        }
        Ok(fault)
    }
}
