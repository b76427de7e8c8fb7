//! Decides a whole map, patch by patch, and repairs it round each clash.
//!
//! Taking the fewest options over the whole map leaves enclosed holes that some sets cannot fill, and going
//! cell by cell along rows skews the pattern. Patches along a Hilbert curve advance as often in one direction
//! as in another, so the pattern has no lean. The curve leaves bays, though, and a set that cannot fill those
//! starts over in rows of patches, taken to and fro, which keep every hole near open ground.

use std::collections::BTreeSet;

use super::{
    PartialCells,
    field::Field,
    wave::{Clash, PATCH, Wave},
};
use crate::{Progress, Result};

/// Repairs without getting any further, after which the curve is given up, the last rows are taken back, and
/// the search ends.
const BRIEF: u32 = 250;
const STUCK: u32 = 4000;
const PATIENCE: u32 = 30_000;

/// One layer deep: a roof that was chosen first would force a house, whatever the weights on the ground.
const SHAPE: [u32; 3] = [PATCH.isqrt() as u32, PATCH.isqrt() as u32, 1];

/// The patches of a map, in the order in which they are decided.
struct Patches {
    field: Field,
    grid: Field,
    order: Vec<u32>,
    ranks: Vec<u32>,
}

impl Patches {
    /// Layer by layer, and in each by the keys of their columns and rows.
    fn new(field: Field, key: impl Fn(u32, u32) -> u64) -> Self {
        let grid = Field { size: [0, 1, 2].map(|axis| field.size[axis].div_ceil(SHAPE[axis])), ..field };
        let mut order: Vec<u32> = (0..grid.len() as u32).collect();
        order.sort_by_cached_key(|&patch| {
            let [x, y, z] = grid.place(patch);
            (z, key(x, y))
        });
        let mut ranks = vec![0; order.len()];
        (0..).zip(&order).for_each(|(rank, &patch)| ranks[patch as usize] = rank);
        Self { field, grid, order, ranks }
    }

    fn rank_of(&self, cell: u32) -> u32 {
        let place = self.field.place(cell);
        self.ranks[self.grid.cell([0, 1, 2].map(|axis| place[axis] / SHAPE[axis])) as usize]
    }

    fn add_cells(&self, rank: u32, cells: &mut Vec<u32>) {
        let low = self.grid.place(self.order[rank as usize]);
        let span =
            |axis: usize| low[axis] * SHAPE[axis]..self.field.size[axis].min((low[axis] + 1) * SHAPE[axis]);
        for z in span(2) {
            span(1).for_each(|y| cells.extend(span(0).map(|x| self.field.cell([x, y, z]))));
        }
    }
}

impl<const W: usize> Wave<'_, W> {
    pub fn sweep(&mut self, preferred: &[PartialCells], progress: Progress) -> Result<()> {
        self.assign_preferred(preferred, progress)?;
        let curve = Patches::new(self.field, |x, y| fast_hilbert::xy2h(x, y, 20));
        if self.sweep_along(&curve, BRIEF, progress)?.is_none() {
            return Ok(());
        }
        self.cells.copy_from_slice(&self.fresh);
        self.assign_preferred(preferred, progress)?;
        // Short rows are cheap to take back.
        let is_wide = self.field.size[0] > self.field.size[1];
        let rows = Patches::new(self.field, |x, y| {
            let (along, row) = if is_wide { (y, x) } else { (x, y) };
            u64::from(row) << 32 | u64::from(if row.is_multiple_of(2) { along } else { !along })
        });
        let clash = self.sweep_along(&rows, PATIENCE, progress)?;
        clash.map_or(Ok(()), |clash| {
            Err(crate::Error::SearchExhausted(
                self.explain(&clash, &format!("no map was found in {PATIENCE} repairs")),
            ))
        })
    }

    /// Returns the clash at which it gave up, if it did.
    fn sweep_along(
        &mut self,
        patches: &Patches,
        patience: u32,
        progress: Progress,
    ) -> Result<Option<Clash<W>>> {
        let (count, row) = (patches.order.len() as u32, patches.grid.size[0].min(patches.grid.size[1]));
        let (mut reopened, mut cells) = (BTreeSet::new(), Vec::new());
        let mut repairs = vec![0_u32; count as usize];
        // The patches begun, the most there ever were, and the repairs since each last grew.
        let (mut begun, mut furthest, mut stuck, mut stalled) = (0, 0, 0_u32, 0);
        loop {
            let rank = match reopened.pop_first() {
                Some(rank) => rank,
                None if begun == count => return Ok(None),
                None => {
                    (begun, stuck) = (begun + 1, 0);
                    if begun > furthest {
                        (furthest, stalled) = (begun, 0);
                    }
                    begun - 1
                }
            };
            progress.report(furthest as f32 / count as f32)?;
            cells.clear();
            patches.add_cells(rank, &mut cells);
            let Err(clash) = self.decide(&mut cells) else { continue };
            (stuck, stalled) = (stuck + 1, stalled + 1);
            if stalled > patience {
                return Ok(Some(clash));
            }
            cells.clear();
            if stuck > STUCK {
                // The cells ahead go too, since what is taken back has narrowed them.
                (begun, reopened) = (rank.saturating_sub(2 * row), BTreeSet::new());
                (begun..count.min(furthest + 3 * row)).for_each(|rank| patches.add_cells(rank, &mut cells));
            } else {
                // Each doubling of the reach comes a quarter as often, so every size gets the same share of the work.
                // Counting for each patch keeps the clashes of one wide repair from calling for a wider.
                repairs[rank as usize] += 1;
                self.field.around(clash.cell, 2 << (repairs[rank as usize].trailing_zeros() / 2), &mut cells);
                let ranks = cells.iter().map(|&cell| patches.rank_of(cell));
                reopened.extend(ranks.filter(|&other| other < begun).chain([rank]));
            }
            self.reopen(&cells);
        }
    }
}
