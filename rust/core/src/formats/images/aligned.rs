//! Reads images whose blocks are aligned with the pixels: no rotation and a whole number of pixels per block.

use std::ops::Range;

use super::{
    Picture,
    color::{Polarity, classify_mark},
    components::{Connectivity, label_components},
};
use crate::{
    Result,
    formats::blocks::{Block, Blocks},
    memory,
};

/// In pixels. Thicker walls are still read if the corridors are just as wide.
const MAX_WALL_THICKNESS: usize = 128;
/// The largest difference in one channel between a wall pixel and the most frequent wall color.
const WALL_COLOR_TOLERANCE: u8 = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum PixelClass {
    Wall,
    /// On the wall side of the threshold, but not the wall color: a shadow, a blurred edge or a solution.
    UncertainWall,
    Open,
    Start,
    Goal,
}

impl PixelClass {
    fn is_wall(self) -> bool {
        matches!(self, Self::Wall | Self::UncertainWall)
    }
}

/// The column and row ranges of a rectangle.
pub type Bounds = [Range<usize>; 2];

/// The bounding box of the pixels that satisfy `is_set`.
pub fn find_bounds<T>(width: usize, pixels: &[T], is_set: impl Fn(&T) -> bool) -> Option<Bounds> {
    let spans = pixels.chunks(width).enumerate().filter_map(|(y, row)| {
        Some([row.iter().position(&is_set)?..row.iter().rposition(&is_set)? + 1, y..y + 1])
    });
    spans.reduce(|[columns, rows], [span, row]| {
        [columns.start.min(span.start)..columns.end.max(span.end), rows.start..row.end]
    })
}

/// Classifies every pixel with one global threshold, and counts the distinct brightness levels.
fn classify_pixels(picture: &Picture, polarity: Polarity) -> Result<(Vec<PixelClass>, usize)> {
    let runs = || picture.pixels.chunk_by(|a, b| a == b);
    let mut histogram = [0_usize; 256];
    let mut examples = [[0; 4]; 256];
    for run in runs() {
        let level = usize::from(polarity.compute_level(run[0]));
        histogram[level] += run.len();
        examples[level] = run[0];
    }
    // The threshold is halfway between the extreme levels that each cover 0.1% of the image.
    let frequent_levels = || (0..256).filter(|&level| 1000 * histogram[level] >= picture.pixels.len());
    let low = frequent_levels().next().unwrap_or(0);
    let high = frequent_levels().next_back().unwrap_or(255);
    let threshold = if high - low < 48 { 128 } else { low.midpoint(high) };
    let wall_level = (0..threshold).max_by_key(|&level| histogram[level]).unwrap_or(0);
    let wall_color = polarity.composite(examples[wall_level]);
    let tolerance = WALL_COLOR_TOLERANCE.min((threshold - wall_level) as u8 / 2);

    let classify_pixel = |pixel: [u8; 4], has_marks: bool| match classify_mark(pixel).filter(|_| has_marks) {
        Some(Block::Start) => PixelClass::Start,
        Some(_) => PixelClass::Goal,
        None if usize::from(polarity.compute_level(pixel)) >= threshold => PixelClass::Open,
        None => {
            let color = polarity.composite(pixel);
            let is_wall_color =
                (0..3).all(|channel| color[channel].abs_diff(wall_color[channel]) <= tolerance);
            if is_wall_color { PixelClass::Wall } else { PixelClass::UncertainWall }
        }
    };
    let mut classes = memory::reserved(picture.pixels.len())?;
    for has_marks in [true, false] {
        let mut counts = [0_usize; 5];
        classes.clear();
        for run in runs() {
            let class = classify_pixel(run[0], has_marks);
            counts[class as usize] += run.len();
            classes.extend(std::iter::repeat_n(class, run.len()));
        }
        // Where red or green far outweighs the walls, it is the color of the walls or of the floor.
        let [wall, uncertain, _, start, goal] = counts;
        if start.max(goal) <= 8 * (wall + uncertain) {
            break;
        }
    }
    Ok((classes, histogram.iter().filter(|&&count| count > 0).count()))
}

/// Blocks that were read from a pixel-aligned grid.
pub struct AlignedBlocks {
    pub blocks: Blocks,
    /// The distance in pixels from one block to the second next.
    pub pitch: usize,
    /// Whether walls are thinner than corridors.
    pub has_thin_walls: bool,
    /// Whether the background suggests a speck on a lattice line, or a gap wider than one cell.
    pub has_irregular_exterior: bool,
    /// The number of blocks that one global threshold does not classify reliably.
    pub uncertain_count: usize,
    /// The number of blocks that have the color of a mark.
    pub mark_count: usize,
}

/// A rectangle of classified pixels.
struct Region<'a> {
    width: usize,
    classes: &'a [PixelClass],
    bounds: Bounds,
    /// For each axis and offset, the number of transitions between wall and floor.
    transitions: [Vec<usize>; 2],
}

impl<'a> Region<'a> {
    fn new(width: usize, classes: &'a [PixelClass], bounds: Bounds) -> Self {
        let mut transitions = bounds.clone().map(|range| vec![0; range.len()]);
        let get_row = |y: usize| &classes[y * width..][bounds[0].clone()];
        let count_transition = |(&a, &b): (&PixelClass, &PixelClass)| {
            // Antialiasing between two overlapping marks is dark, but it is not a wall.
            let is_mark_edge = |a, b| a == PixelClass::UncertainWall && b != PixelClass::Open;
            usize::from(a.is_wall() != b.is_wall() && !is_mark_edge(a, b) && !is_mark_edge(b, a))
        };
        for (index, y) in bounds[1].clone().enumerate() {
            let row = get_row(y);
            for (count, pair) in transitions[0][1..].iter_mut().zip(row.iter().zip(&row[1..])) {
                *count += count_transition(pair);
            }
            if index > 0 {
                transitions[1][index] = row.iter().zip(get_row(y - 1)).map(count_transition).sum();
            }
        }
        Self { width, classes, bounds, transitions }
    }

    /// Whether 90% of the transitions are on the boundaries of alternating `wall` and `corridor` strips.
    fn has_strips(&self, wall: usize, corridor: usize) -> bool {
        let pitch = wall + corridor;
        let tolerance = wall.min(corridor) / 4;
        let (mut aligned_count, mut total_count) = (0, 0);
        for (offset, &count) in self.transitions.iter().flat_map(|counts| counts.iter().enumerate()) {
            if count > 0 && [0, wall, pitch].iter().any(|&edge| (offset % pitch).abs_diff(edge) <= tolerance)
            {
                aligned_count += count;
            }
            total_count += count;
        }
        10 * aligned_count >= 9 * total_count
    }

    /// Reads strips that are alternately `wall` and `corridor` pixels wide, if every block is uniform.
    fn sample_blocks(&self, wall: usize, corridor: usize) -> Option<AlignedBlocks> {
        if !self.has_strips(wall, corridor) {
            return None;
        }
        let pitch = wall + corridor;
        let [columns, rows] = self.bounds.clone().map(|range| {
            let starts = range.clone().step_by(pitch);
            let strips = starts.flat_map(|start| [start..start + wall, start + wall..start + pitch]);
            strips.filter(|strip| strip.end <= range.end).collect::<Vec<_>>()
        });
        let mut blocks = memory::reserved(columns.len() * rows.len()).ok()?;
        let mut uncertain_count = 0;
        let mut mark_count = 0;
        let mut class_counts = vec![[0_u32; 5]; columns.len()];
        for strip in &rows {
            for line in strip.clone().map(|y| &self.classes[y * self.width..]) {
                for (counts, column) in class_counts.iter_mut().zip(&columns) {
                    line[column.clone()].iter().for_each(|&class| counts[class as usize] += 1);
                }
            }
            for counts in &mut class_counts {
                let [certain, uncertain, open, start, goal] = std::mem::take(counts).map(u64::from);
                let wall = certain + uncertain;
                let area = wall + open + start + goal;
                let block = match () {
                    () if 5 * wall > 4 * area => Block::Wall,
                    () if 5 * wall >= area => return None,
                    () if 20 * start > area => Block::Start,
                    () if 20 * goal > area => Block::Goal,
                    () => Block::Open,
                };
                let has_line = block == Block::Open && (100 * (start + goal) > area || 12 * wall > area);
                uncertain_count += usize::from(2 * uncertain > area || has_line);
                mark_count += usize::from(matches!(block, Block::Start | Block::Goal));
                blocks.push(block);
            }
        }
        let blocks = Blocks::from_top(columns.len(), blocks).ok()?;
        Some(AlignedBlocks {
            blocks,
            pitch,
            has_thin_walls: wall < corridor,
            has_irregular_exterior: false,
            uncertain_count,
            mark_count,
        })
    }

    /// The common divisors of the width and the height after subtracting `remainder`, in descending order.
    fn find_divisors(&self, remainder: usize) -> impl Iterator<Item = usize> {
        let [width, height] = self.bounds.clone().map(|range| range.len().saturating_sub(remainder));
        (1..=width.min(height)).rev().filter(move |size| width % size == 0 && height % size == 0)
    }

    /// Reads the largest equal blocks that fit. One pixel per block always does.
    fn read_equal_blocks(&self) -> Option<AlignedBlocks> {
        self.find_divisors(0).find_map(|size| self.sample_blocks(size, size))
    }
}

/// Fills the background around a line drawing of a maze that is not a rectangle, except for the gaps in its
/// outer wall. Returns whether that background is irregular for a masked maze.
fn fill_exterior(blocks: &mut Blocks) -> bool {
    let (width, height) = (blocks.width, blocks.height());
    let blocks = &mut blocks.blocks;
    let top_and_bottom = (0..width).step_by(2).flat_map(|x| [[x, 0], [x, height - 1]]);
    let left_and_right = (0..height).step_by(2).flat_map(|y| [[0, y], [width - 1, y]]);
    let mut stack: Vec<[usize; 2]> =
        top_and_bottom.chain(left_and_right).filter(|[x, y]| blocks[x + y * width] != Block::Wall).collect();

    let get_window = |[x, y]: [usize; 2]| {
        let get_range = |center: usize, size: usize| center.saturating_sub(1)..size.min(center + 2);
        get_range(y, height).flat_map(move |y| get_range(x, width).map(move |x| [x, y]))
    };
    let mut exterior_cells = Vec::new();
    while let Some(post) = stack.pop() {
        // The four cells around an exterior post are exterior, and so are their open corners.
        for [x, y] in get_window(post) {
            if std::mem::replace(&mut blocks[x + y * width], Block::Wall) != Block::Wall
                && x % 2 == 1
                && y % 2 == 1
            {
                exterior_cells.push([x, y]);
                stack.extend(
                    get_window([x, y])
                        .filter(|[x, y]| x % 2 == 0 && y % 2 == 0 && blocks[x + y * width] != Block::Wall),
                );
            }
        }
    }
    let count_cells =
        |axis: usize, line: usize| exterior_cells.iter().filter(|cell| cell[axis] == line).count();
    let has_empty_side = [1, width.saturating_sub(2)].iter().any(|&x| count_cells(0, x) == height / 2)
        || [1, height.saturating_sub(2)].iter().any(|&y| count_cells(1, y) == width / 2);
    let corner_count = exterior_cells
        .iter()
        .filter(|&&[x, y]| (x == 1 || x + 2 == width) && (y == 1 || y + 2 == height))
        .count();
    let is_irregular = !exterior_cells.is_empty() && (has_empty_side || corner_count < 2);
    for [x, y] in exterior_cells {
        for [step_x, step_y] in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
            let [next_x, next_y] = [x.wrapping_add_signed(2 * step_x), y.wrapping_add_signed(2 * step_y)];
            if next_x >= width || next_y >= height || blocks[next_x + next_y * width] == Block::Wall {
                blocks[x.wrapping_add_signed(step_x) + y.wrapping_add_signed(step_y) * width] = Block::Wall;
            }
        }
    }
    is_irregular
}

/// Fills the holes and narrow notches of a mask: regions of a lattice that adjoin another region, and have no
/// inner wall, no mark and at most one gap.
pub fn fill_holes(blocks: &mut Blocks) -> Result<()> {
    let size @ [width, height] = [blocks.width, blocks.height()];
    let blocks = &mut blocks.blocks;
    for region in label_components(size, Connectivity::Four, |index| blocks[index] != Block::Wall)? {
        let contains = |index: usize| {
            let run_index = region.runs.partition_point(|run| run.end <= index);
            region.runs.get(run_index).is_some_and(|run| run.contains(&index))
        };
        let (mut gap_count, mut is_empty, mut is_adjacent) = (0, true, false);
        for cell in region.iterate_pixels().filter(|index| index % width % 2 == 1 && index / width % 2 == 1) {
            let (x, y, row_step) = (cell % width, cell / width, width as isize);
            is_empty &= blocks[cell] == Block::Open;
            for (has_neighbor, step) in
                [(x > 1, -1), (x + 2 < width, 1), (y > 1, -row_step), (y + 2 < height, row_step)]
            {
                let neighbor = cell.wrapping_add_signed(2 * step);
                let is_open = contains(cell.wrapping_add_signed(step));
                let is_inner = has_neighbor && contains(neighbor);
                gap_count += usize::from(is_open && !is_inner);
                is_empty &= is_open || !is_inner;
                is_adjacent |= has_neighbor && !is_inner && blocks[neighbor] != Block::Wall;
            }
        }
        if is_empty && is_adjacent && gap_count < 2 {
            region.iterate_pixels().for_each(|index| blocks[index] = Block::Wall);
        }
    }
    Ok(())
}

/// Keeps one start block, since a painted dot may cover several.
fn remove_extra_starts(mut aligned: AlignedBlocks) -> AlignedBlocks {
    let start_count = aligned.blocks.blocks.iter().filter(|&&block| block == Block::Start).count();
    let starts = aligned.blocks.blocks.iter_mut().filter(|block| **block == Block::Start);
    starts.skip(1).for_each(|block| *block = Block::Open);
    // Many green blocks in a maze are its solution.
    if aligned.pitch > 2 && start_count > 4 && aligned.blocks.is_lattice(1) {
        let starts = aligned.blocks.blocks.iter_mut().filter(|block| **block == Block::Start);
        starts.for_each(|block| *block = Block::Open);
    }
    aligned
}

/// An image after thresholding.
pub struct ThresholdedImage {
    width: usize,
    classes: Vec<PixelClass>,
    wall_bounds: Bounds,
    /// The number of distinct brightness levels.
    pub level_count: usize,
}

impl ThresholdedImage {
    /// Returns `None` unless the image has both wall and floor pixels.
    pub fn new(picture: &Picture, polarity: Polarity) -> Result<Option<Self>> {
        let (classes, level_count) = classify_pixels(picture, polarity)?;
        let has_floor = classes.iter().any(|class| !class.is_wall());
        let wall_bounds = find_bounds(picture.width, &classes, |class| class.is_wall()).filter(|_| has_floor);
        Ok(wall_bounds.map(|wall_bounds| Self { width: picture.width, classes, wall_bounds, level_count }))
    }

    /// Reads a maze whose outer wall is the bounding box of the wall pixels.
    pub fn read_lattice(&self) -> Option<AlignedBlocks> {
        let region = Region::new(self.width, &self.classes, self.wall_bounds.clone());
        let mut sizes: Vec<(usize, usize)> = (1..=MAX_WALL_THICKNESS)
            .flat_map(|wall| region.find_divisors(wall).map(move |pitch| (pitch, wall)))
            .filter(|&(pitch, wall)| pitch >= 2 * wall)
            .collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        sizes.into_iter().find_map(|(pitch, wall)| {
            let mut aligned = region.sample_blocks(wall, pitch - wall)?;

            aligned.has_irregular_exterior = aligned.has_thin_walls && fill_exterior(&mut aligned.blocks);
            aligned.blocks.is_lattice(1).then(|| remove_extra_starts(aligned))
        })
    }

    /// Reads a map of equal blocks. A margin is floor if it is a whole number of blocks wide and no wall
    /// runs along it.
    pub fn read_map(&self) -> Result<AlignedBlocks> {
        let read_region = |bounds: Bounds| {
            let aligned = Region::new(self.width, &self.classes, bounds).read_equal_blocks();
            aligned.map(remove_extra_starts).ok_or(crate::Error::OutOfMemory { bytes: self.classes.len() })
        };
        let image_bounds = [0..self.width, 0..self.classes.len() / self.width];
        let cropped = read_region(self.wall_bounds.clone())?;
        let (width, height) = (cropped.blocks.width, cropped.blocks.height());
        let is_wall_row = |y: usize| {
            let row = &cropped.blocks.blocks[y * width..][..width];
            4 * row.iter().filter(|&&block| block == Block::Wall).count() > 3 * width
        };
        if self.wall_bounds == image_bounds || height > 2 && is_wall_row(0) && is_wall_row(height - 1) {
            return Ok(cropped);
        }
        let uncropped = read_region(image_bounds)?;
        let has_margin = width.min(height) > 4 && uncropped.pitch < cropped.pitch;
        Ok(if has_margin { cropped } else { uncropped })
    }
}
