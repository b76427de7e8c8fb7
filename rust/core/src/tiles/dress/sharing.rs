//! Spreads dressing over the cores, with the same result as on one.

use std::ops::Range;

use rayon::prelude::*;

use super::{Placements, dresser::Dresser};
use crate::{Progress, Result, memory, threads};

/// A floor with fewer cells is dressed before threads would pay.
const LEAST_CELLS: usize = 100_000;

/// A trait object, so that the threads' code is compiled once and not for each grid.
type Work<'a, D> = dyn Fn(&mut D, Range<usize>, Progress) -> Result<()> + Sync + 'a;

impl Dresser<'_> {
    /// Calls `work` for ranges that make up `0..len`, and keeps what it places in their order. The first
    /// range reports progress for all.
    pub fn share(&mut self, len: usize, progress: Progress, work: &Work<Self>) -> Result<()> {
        if self.floor_cells < LEAST_CELLS || self.picker.in_turn {
            return work(self, 0..len, progress);
        }
        threads::pool(0)?.install(|| {
            let count = rayon::current_num_threads().min(len);
            let range = |index: usize| len * index / count..len * (index + 1) / count;
            let mut helpers = (1..count).map(|_| self.helper(count)).collect::<Result<Vec<_>>>()?;
            let (first, others) = rayon::join(
                || work(self, range(0), progress),
                || {
                    (helpers.par_iter_mut().enumerate())
                        .map(|(index, helper)| work(helper, range(index + 1), Progress::IGNORED))
                        .collect::<Vec<_>>()
                },
            );
            others.into_iter().fold(first, Result::and)?;
            helpers.into_iter().try_for_each(|helper| self.placed.append(&helper.placed))
        })
    }
}

impl Placements {
    pub(super) fn with_room(room: usize) -> Result<Self> {
        Ok(Self {
            tiles: memory::reserved(room)?,
            positions: memory::reserved(room)?,
            rotations: memory::reserved(room)?,
            mirrored: memory::reserved(room)?,
            scales: memory::reserved(room)?,
            ..Self::default()
        })
    }

    fn append(&mut self, other: &Self) -> Result<()> {
        memory::append(&mut self.tiles, &other.tiles, |own| own)?;
        memory::append(&mut self.positions, &other.positions, |own| own)?;
        memory::append(&mut self.rotations, &other.rotations, |own| own)?;
        memory::append(&mut self.mirrored, &other.mirrored, |own| own)?;
        memory::append(&mut self.scales, &other.scales, |own| own)?;
        self.infill.add_hulls_of(&other.infill)
    }
}
