//! Division: cut a region with a straight wall, or one along a ring, leave one gap in it, and do the
//! same to each half.

use std::hint::select_unpredictable;

use super::{Carver, Dice};
use crate::random::scale;
use crate::{Result, grid::Rows};

/// Columns count in the region's first row; in longer rows they stretch to the same angle.
#[derive(Clone, Copy)]
struct Region {
    column: u32,
    row: u32,
    width: u32,
    height: u32,
}

const BATCH: usize = 64;

pub fn carve<G: Rows, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { mut random, bias, progress } = dice;
    let grid = maze.grid;
    let count = grid.cell_count();
    // A region of rings may reach past column 0. Rings have a power of two of cells.
    let spot = |column: u32, row: u32| {
        grid.spot(if G::RINGS { column & (grid.row_len(row) - 1) } else { column }, row)
    };
    let stretch = |from: u32, to: u32| grid.row_len(to).ilog2() - grid.row_len(from).ilog2();

    let whole = Region { column: 0, row: 0, width: grid.row_len(0), height: grid.row_count() };
    let mut waiting = vec![whole; usize::from(count > 1)];
    let mut halves = [whole; 2 * BATCH];
    let (mut batches, mut done) = (0, 0);
    while !waiting.is_empty() {
        batches += 1;
        progress.tick_at(batches << 6 | 0x3F, done, count)?;
        // Regions are cut in batches and without branches, so the processor works on several at once.
        let rest = waiting.len().saturating_sub(BATCH);
        let mut made = 0;
        for &region in &waiting[rest..] {
            let Region { column, row, width, height } = region;
            let (cut, gap) = random.pair();
            // A flat wall, between rows, makes passages along x. The longer way is cut more often.
            let flat_weight = u64::from(height - 1) * u64::from(bias.x);
            let total = flat_weight + u64::from(width - 1) * u64::from(bias.y);
            let flat = u64::from(random.draw() >> 8) * total < flat_weight << 24;
            let first_size = 1 + scale(cut, select_unpredictable(flat, height, width) - 1);
            let (left, below) = (first_size * u32::from(!flat), first_size * u32::from(flat));

            let shift = stretch(row, row + below);
            let mut second = Region {
                column: (column + left) << shift,
                row: row + below,
                width: (width - left) << shift,
                height: height - below,
            };
            let offset = scale(gap, select_unpredictable(flat, second.width, height));
            let (across, up) = (offset * u32::from(flat), offset * u32::from(!flat));
            let slanted = (gap & 1 == 1) & (across > 0) & (across + 1 < second.width);
            let down = grid.down(second.row);
            let side =
                select_unpredictable(flat, select_unpredictable(slanted, down[1], down[0]), G::PREVIOUS);
            maze.carve(
                spot((second.column + across) << stretch(second.row, second.row + up), second.row + up),
                side,
            );
            if G::RINGS && second.width == grid.row_len(second.row) {
                // Whole rings start with one wall along a radius, at a fresh angle each time.
                second.column = random.below(second.width);
            }

            let first = Region {
                width: select_unpredictable(flat, width, left),
                height: select_unpredictable(flat, below, height),
                ..region
            };
            for half in [first, second] {
                halves[made % (2 * BATCH)] = half;
                made += usize::from(half.width | half.height > 1);
            }
        }
        done += waiting.len() - rest;
        waiting.truncate(rest);
        waiting.extend_from_slice(&halves[..made]);
    }
    Ok(())
}
