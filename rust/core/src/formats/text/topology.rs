//! Measurements of a block grid that show which of its two symbols is the wall.

use crate::{
    Result,
    formats::blocks::{Block, Blocks},
    memory,
};

/// Whether a boundary of `perimeter` units with `gap_count` openings counts as an outer wall.
pub fn is_outer_wall(gap_count: usize, perimeter: usize) -> bool {
    gap_count <= (perimeter / 4).min(4).max(perimeter / 10)
}

/// The number of blocks on the border, and how many of them `is_gap` accepts.
pub fn count_border_blocks(grid: &Blocks, is_gap: impl Fn(Block) -> bool) -> (usize, usize) {
    let mut perimeter = 0;
    let mut gap_count = 0;
    for (y, row) in grid.rows().enumerate() {
        let step = if y == 0 || y + 1 == grid.height() { 1 } else { (grid.width - 1).max(1) };
        for &block in row.iter().step_by(step) {
            perimeter += 1;
            gap_count += usize::from(is_gap(block));
        }
    }
    (perimeter, gap_count)
}

/// Whether the border is wall except for a few gaps.
pub fn is_enclosed(grid: &Blocks) -> bool {
    let (perimeter, gap_count) = count_border_blocks(grid, |block| block != Block::Wall);
    grid.width.min(grid.height()) >= 3 && is_outer_wall(gap_count, perimeter)
}

/// Whether open blocks come within one block of all four sides. This tells the interior of a maze from an
/// obstacle in an open field.
pub fn fills_interior(grid: &Blocks) -> bool {
    let has_open = |blocks: &[Block]| blocks.iter().any(|&block| block != Block::Wall);
    let depth = grid.width.min(2);
    grid.rows().take(2).any(has_open)
        && grid.blocks.chunks(grid.width).take(2).any(has_open)
        && grid.rows().any(|row| has_open(&row[..depth]))
        && grid.rows().any(|row| has_open(&row[grid.width - depth..]))
}

/// Whether the open blocks form exactly one connected component.
pub fn is_connected(grid: &Blocks) -> Result<bool> {
    let mut is_unvisited = memory::collect(grid.blocks.iter().map(|&block| block != Block::Wall))?;
    let Some(first) = is_unvisited.iter().position(|&is_open| is_open) else { return Ok(false) };
    is_unvisited[first] = false;
    let mut stack = vec![first];
    while let Some(index) = stack.pop() {
        let x = index % grid.width;
        let left = if x > 0 { index - 1 } else { index };
        let right = if x + 1 < grid.width { index + 1 } else { index };
        for neighbor in [left, right, index.wrapping_sub(grid.width), index + grid.width] {
            if is_unvisited.get_mut(neighbor).is_some_and(std::mem::take) {
                memory::push(&mut stack, neighbor)?;
            }
        }
    }
    Ok(!is_unvisited.contains(&true))
}

/// The grid with wall and floor swapped. The start and the goals stay open.
pub fn invert_blocks(grid: &Blocks) -> Result<Blocks> {
    let blocks = memory::collect(grid.blocks.iter().map(|&block| match block {
        Block::Wall => Block::Open,
        Block::Open => Block::Wall,
        marker => marker,
    }))?;
    Ok(Blocks { width: grid.width, blocks })
}
