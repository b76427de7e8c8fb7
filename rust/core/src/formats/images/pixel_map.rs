//! Reads a line drawing that has no square lattice as a map of the pixels inside its outer wall.

use std::ops::Range;

use super::{
    components::{Component, Connectivity, label_components},
    outer_wall::BoundingBox,
};
use crate::{
    Result,
    formats::blocks::{Block, Blocks},
    memory,
};

/// Narrower corridors are blocks of a map, not the space between drawn lines.
const MIN_CORRIDOR_WIDTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Interior,
    Wall,
    /// Within the closing radius of a wall, and not yet known to be exterior.
    NearWall,
    Exterior,
}

/// The floor inside the outer wall of a drawing.
pub struct PixelMap {
    pub blocks: Blocks,
    /// Whether it has the proportions of a maze: thin walls around long corridors, and few gaps.
    pub is_maze_like: bool,
    pub has_ends: bool,
}

/// The wall components without frames, specks, arrows and letters.
fn find_main_walls(image: &Blocks) -> Result<Vec<Component>> {
    let size = [image.width, image.height()];
    let mut components =
        label_components(size, Connectivity::Eight, |index| image.blocks[index] == Block::Wall)?;
    let get_extent = |component: &Component| component.bounds.size().into_iter().sum::<usize>();
    components.sort_by_key(|component| std::cmp::Reverse(get_extent(component)));
    // A frame, or a dark background, crosses each row about twice and surrounds the next largest component.
    let is_frame = |pair: &[Component]| {
        2 * pair[0].runs.len() <= 5 * pair[0].bounds.size()[1]
            && pair[0].bounds.contains(&pair[1].bounds)
            && 5 * get_extent(&pair[1]) > get_extent(&pair[0])
    };
    let frame_count = components.windows(2).take_while(|pair| is_frame(pair)).count();
    components.drain(..frame_count);
    let Some(main) = components.iter().max_by_key(|component| component.runs.len()) else {
        return Ok(components);
    };
    let (main_bounds, main_extent) = (main.bounds, get_extent(main));
    components.retain(|component| {
        let [width, height] = component.bounds.size();
        let is_solid = 2 * component.area > width * height;
        main_bounds.contains(&component.bounds) || 6 * (width + height) >= main_extent && !is_solid
    });
    Ok(components)
}

/// The median horizontal wall thickness and the median horizontal distance between walls.
fn measure_widths(walls: &[Component], width: usize) -> Result<[usize; 2]> {
    let mut runs = memory::gather(walls.iter().flat_map(|component| component.runs.iter().cloned()))?;
    runs.sort_unstable_by_key(|run| run.start);
    let pairs = runs.windows(2).filter(|pair| pair[0].start / width == pair[1].start / width);
    let distances = memory::gather(pairs.map(|pair| pair[1].start - pair[0].end))?;
    Ok([memory::collect(runs.iter().map(|run| run.len()))?, distances].map(|mut values| {
        let median_index = values.len() / 2;
        if values.is_empty() { 0 } else { *values.select_nth_unstable(median_index).1 }
    }))
}

/// Marks the pixels within Chebyshev distance `radius` of a wall.
fn dilate_walls(zones: &mut [Zone], width: usize, radius: usize) -> Result<()> {
    let mut is_near: Vec<bool> = memory::zeroed(zones.len())?;
    for (row, near_row) in zones.chunks(width).zip(is_near.chunks_mut(width)) {
        let mut filled_end = 0;
        for x in (0..width).filter(|&x| row[x] == Zone::Wall) {
            let end = width.min(x + radius + 1);
            near_row[filled_end.max(x.saturating_sub(radius))..end].fill(true);
            filled_end = end;
        }
    }
    let height = zones.len() / width;
    for is_reversed in [false, true] {
        let mut remaining: Vec<u32> = memory::zeroed(width)?;
        for y in (0..height).map(|y| if is_reversed { height - 1 - y } else { y }) {
            let row = zones[y * width..].iter_mut().zip(&is_near[y * width..]);
            for ((zone, &is_near), remaining) in row.zip(&mut remaining) {
                *remaining = if is_near { radius as u32 + 1 } else { remaining.saturating_sub(1) };
                if *remaining > 0 && *zone == Zone::Interior {
                    *zone = Zone::NearWall;
                }
            }
        }
    }
    Ok(())
}

/// Marks what a square of this `radius` can cover from outside without crossing a wall: the complement of a
/// morphological closing, which seals the gaps in the outer wall. `zones` has a margin wider than `radius`.
fn mark_exterior(zones: &mut [Zone], width: usize, radius: usize) -> Result<()> {
    dilate_walls(zones, width, radius)?;
    let size = [width, zones.len() / width];
    let free_regions = label_components(size, Connectivity::Four, |index| zones[index] == Zone::Interior)?;
    free_regions[0].runs.iter().for_each(|run| zones[run.clone()].fill(Zone::Exterior));
    let steps = [-1, 1]
        .into_iter()
        .flat_map(|sign| [1, width - 1, width, width + 1].map(|step| sign * step as isize));
    let steps: Vec<isize> = steps.collect();
    let touches_exterior =
        |index: usize| steps.iter().any(|&step| zones[index.wrapping_add_signed(step)] == Zone::Exterior);
    let mut frontier = memory::gather(
        (0..zones.len()).filter(|&index| zones[index] == Zone::NearWall && touches_exterior(index)),
    )?;
    frontier.iter().for_each(|&index| zones[index] = Zone::Exterior);
    for _ in 1..radius {
        for index in std::mem::take(&mut frontier) {
            for neighbor in steps.iter().map(|&step| index.wrapping_add_signed(step)) {
                if zones[neighbor] == Zone::NearWall {
                    zones[neighbor] = Zone::Exterior;
                    memory::push(&mut frontier, neighbor)?;
                }
            }
        }
    }
    Ok(())
}

/// The centers of the dots of one color, the largest first. A solution line is too long to be one.
fn find_marks(blocks: &[Block], width: usize, mark: Block, corridor_width: usize) -> Result<Vec<usize>> {
    let mut dots =
        label_components([width, blocks.len() / width], Connectivity::Eight, |index| blocks[index] == mark)?;
    dots.sort_by_key(|dot| std::cmp::Reverse(dot.area));
    let largest_area = dots.first().map_or(0, |dot| dot.area);
    dots.retain(|dot| {
        let [dot_width, dot_height] = dot.bounds.size();
        let is_compact = dot_width.max(dot_height) <= (2 * corridor_width).min(2 * dot_width.min(dot_height));
        is_compact && 4 * dot.area >= largest_area && 100 * dot.area >= corridor_width.pow(2)
    });
    Ok(dots.iter().map(|dot| dot.find_center(width)).collect())
}

/// Finds the floor inside the outer wall of `image`, which has one block per pixel. The ends are the marks,
/// or else the gaps in that wall. Returns `None` if no wall encloses a floor.
pub fn extract_pixel_map(image: &Blocks) -> Result<Option<PixelMap>> {
    let walls = find_main_walls(image)?;
    let wall_area: usize = walls.iter().map(|wall| wall.area).sum();
    // The rock of a cave map is thick and reaches the border of the image, where a drawing has background.
    let count_border_pixels = |run: &Range<usize>| {
        let is_border_row = run.start < image.width || run.end > image.blocks.len() - image.width;
        let ends = [run.start, run.end].into_iter().filter(|end| end % image.width == 0);
        if is_border_row { run.len() } else { ends.count() }
    };
    let border_count: usize = walls.iter().flat_map(|wall| &wall.runs).map(count_border_pixels).sum();
    if 4 * border_count >= image.width + image.height() && 5 * wall_area > image.blocks.len() {
        return Ok(None);
    }
    let [wall_thickness, corridor_width] = measure_widths(&walls, image.width)?;
    let corners = walls.iter().flat_map(|wall| [wall.bounds.min, wall.bounds.max]);
    let bounds = BoundingBox::new(image.width, corners.map(|[x, y]| x + y * image.width));
    if corridor_width < MIN_CORRIDOR_WIDTH || 3 * corridor_width > 2 * bounds.size()[0].min(bounds.size()[1])
    {
        return Ok(None);
    }
    let radius = corridor_width;
    let padding = radius + 2;
    let [width, height] = [image.width, image.height()].map(|count| count + 2 * padding);
    let to_padded = |index: usize| index % image.width + padding + (index / image.width + padding) * width;
    let to_image = |index: usize| index % width - padding + (index / width - padding) * image.width;
    let mut zones = memory::collect(std::iter::repeat_n(Zone::Interior, width * height))?;
    for run in walls.iter().flat_map(|wall| &wall.runs) {
        zones[to_padded(run.start)..][..run.len()].fill(Zone::Wall);
    }
    mark_exterior(&mut zones, width, radius)?;

    let is_inside = |index: usize| matches!(zones[index], Zone::Interior | Zone::NearWall);
    let regions = label_components([width, height], Connectivity::Four, is_inside)?;
    let inside_area: usize = regions.iter().map(|region| region.area).sum();
    let Some(floor) = regions.iter().max_by_key(|region| region.area) else { return Ok(None) };

    if 4 * floor.area < inside_area || 2 * floor.area < wall_area {
        return Ok(None);
    }
    let mut blocks = memory::collect(std::iter::repeat_n(Block::Wall, image.blocks.len()))?;
    let mut is_in_gap: Vec<bool> = memory::zeroed(blocks.len())?;
    // Small pockets between a concave outer wall and the exterior are left out; sealed parts of the maze too.
    for run in &floor.runs {
        let start = to_image(run.start);
        blocks[start..][..run.len()].copy_from_slice(&image.blocks[start..][..run.len()]);
        for (index, padded) in (start..).zip(run.clone()) {
            let neighbors = [padded - 1, padded + 1, padded - width, padded + width];
            is_in_gap[index] = blocks[index] != Block::Wall
                && neighbors.iter().any(|&neighbor| zones[neighbor] == Zone::Exterior);
        }
    }
    let mut gaps =
        label_components([image.width, image.height()], Connectivity::Eight, |index| is_in_gap[index])?;
    gaps.retain(|gap| 4 * gap.area >= corridor_width);
    let mut gap_centers: Vec<usize> = gaps.iter().map(|gap| gap.find_center(image.width)).collect();
    let mut start = find_marks(&blocks, image.width, Block::Start, corridor_width)?.first().copied();
    let mut goals = find_marks(&blocks, image.width, Block::Goal, corridor_width)?;
    // A missing end is the gap that is farthest from the other end.
    let take_gap = |gap_centers: &mut Vec<usize>, other: Option<usize>| {
        let compute_distance = |center: usize| {
            other.map_or(0, |other| {
                (center % image.width).abs_diff(other % image.width)
                    + (center / image.width).abs_diff(other / image.width)
            })
        };
        let index = (0..gap_centers.len()).rev().max_by_key(|&index| compute_distance(gap_centers[index]))?;
        Some(gap_centers.remove(index))
    };
    start = start.or_else(|| take_gap(&mut gap_centers, goals.first().copied()));
    if goals.is_empty() {
        goals.extend(take_gap(&mut gap_centers, start));
    }
    blocks.iter_mut().filter(|block| **block != Block::Wall).for_each(|block| *block = Block::Open);
    goals.iter().for_each(|&goal| blocks[goal] = Block::Goal);
    start.into_iter().for_each(|start| blocks[start] = Block::Start);

    let is_maze_like = gaps.len() <= 4
        && 2 * wall_thickness <= corridor_width
        && 4 * wall_area <= 3 * floor.area
        && 10 * floor.area >= 8 * inside_area
        && floor.area >= 10 * corridor_width.pow(2);
    let has_ends = start.is_some() && !goals.is_empty();
    Ok(Some(PixelMap { blocks: Blocks { width: image.width, blocks }, is_maze_like, has_ends }))
}
