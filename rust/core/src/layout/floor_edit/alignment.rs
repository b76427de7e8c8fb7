//! Locates the original floor in a block grid that was extended or cropped.

use glam::IVec2;

use super::block_grid::{BlockGrid, UNSPECIFIED};
use crate::{
    Result,
    layout::{coordinates::iterate_positions, dungeon::tile::ROCK},
    memory,
};

/// Above this many block comparisons in total, each offset is scored on a sample of the blocks.
const COMPARISON_BUDGET: usize = 50_000_000;
const MIN_SAMPLE_COUNT: usize = 64;

pub struct Alignment {
    /// The translation from the original to the edited grid, in cells.
    pub offset: IVec2,
    /// Whether at least half of the compared blocks are unchanged.
    pub is_similar: bool,
}

/// Finds the offset at which the most blocks are unchanged. Ties go to the offset nearest to zero.
pub fn find_alignment(original: &BlockGrid, edited: &BlockGrid, pitch: i32) -> Result<Alignment> {
    let growth = (edited.size - original.size) / pitch;
    let offset_counts = growth.abs() + 1;
    // Mazes differ only in their side blocks, and dungeons and maps are mostly rock.
    let is_informative =
        |&block: &IVec2| if pitch == 2 { block.element_sum() % 2 == 1 } else { original.is_open(block) };
    let blocks = || iterate_positions(original.size).filter(is_informative);
    let offset_count = offset_counts.x as usize * offset_counts.y as usize;
    let stride = blocks().count().div_ceil((COMPARISON_BUDGET / offset_count).max(MIN_SAMPLE_COUNT));
    let samples = memory::gather(blocks().step_by(stride.max(1)))?;
    let count_matches = |offset: IVec2| {
        let is_match = |&&block: &&IVec2| {
            let (before, after) = (original.get_tile(block), edited.get_tile(block + pitch * offset));
            before == after || before != ROCK && after == UNSPECIFIED
        };
        samples.iter().filter(is_match).count()
    };
    let offsets = iterate_positions(offset_counts).map(|distance| distance * growth.signum());
    let (offset, match_count) = offsets
        .map(|offset| (offset, count_matches(offset)))
        .min_by_key(|&(_, match_count)| std::cmp::Reverse(match_count))
        .expect("zero is always a candidate");
    Ok(Alignment { offset, is_similar: 2 * match_count >= samples.len() })
}
