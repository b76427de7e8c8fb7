//! Detects a page with several mazes or floors, which need not share a lattice.

use std::ops::Range;

use super::{
    Picture,
    binarize::binarize_drawing,
    color::{Polarity, compute_luma},
    components::{Component, Connectivity, label_components},
    deskew::project_image,
    fitted::{FittedMaze, fit_maze},
    outer_wall::BoundingBox,
};
use crate::{
    Error, Result,
    formats::blocks::{Block, Blocks},
    memory,
    sets::Sets,
};

/// In pixels. A smaller figure is a speck.
const MIN_FIGURE_SIZE: usize = 7;
/// A figure that is this many times smaller than a maze is a logo, whatever it shows.
const MAX_SIZE_RATIO: usize = 5;
/// The mean number of lines across a figure, along both axes, that letters do not reach.
const MIN_CROSSINGS: f64 = 3.5;
/// Only this many of the largest components have their bounding boxes compared pairwise.
const MAX_BOX_COMPARISONS: u32 = 512;

/// Wall components that interlock, such as the two sides of the solution of one maze.
struct Figure {
    bounds: BoundingBox,
    wall_area: usize,
    /// The pixels between the first and the last wall pixel of each row.
    span_area: usize,
    /// The mean number of walls that a row crosses, and that a column crosses.
    crossings: [f64; 2],
}

impl Figure {
    fn extent(&self) -> usize {
        self.bounds.size().into_iter().sum()
    }

    fn has_thin_lines(&self) -> bool {
        5 * self.wall_area < 2 * self.span_area
    }

    /// Whether it has the line density of a maze of any cell shape.
    fn is_dense(&self) -> bool {
        let crossings = self.crossings[0].min(self.crossings[1]);
        crossings >= MIN_CROSSINGS * if self.has_thin_lines() { 1.0 } else { 3.0 }
    }

    /// Whether both have the same outline, as the floors of one maze do.
    fn is_congruent(&self, other: &Self) -> bool {
        let is_close = |a: usize, b: usize, divisor: usize| a.abs_diff(b) <= 2 + a.max(b) / divisor;
        (0..2).all(|axis| is_close(self.bounds.size()[axis], other.bounds.size()[axis], 30))
            && is_close(self.wall_area, other.wall_area, 3)
    }
}

/// The range from the first to the last pixel of `component` in each of its rows.
fn iterate_row_spans(component: &Component, width: usize) -> impl Iterator<Item = Range<usize>> {
    let rows = component.runs.chunk_by(move |a, b| a.start / width == b.start / width);
    rows.map(|runs| runs[0].start..runs[runs.len() - 1].end)
}

/// Removes the frames: components that cross most rows only twice and surround a large component.
fn remove_frames(components: &mut Vec<Component>, width: usize) {
    const CANDIDATE_COUNT: usize = 8;
    let get_extent = |component: &Component| component.bounds.size().into_iter().sum::<usize>();
    components.sort_by_key(|component| std::cmp::Reverse(get_extent(component)));
    for index in (0..components.len().min(CANDIDATE_COUNT)).rev() {
        let outer = &components[index];
        let rows = outer.runs.chunk_by(|a, b| a.start / width == b.start / width);
        let is_outline = 5 * rows.filter(|runs| runs.len() <= 2).count() >= 4 * outer.bounds.size()[1];
        let is_surrounded = |inner: &Component| {
            12 * get_extent(inner) > get_extent(outer)
                && (0..2).all(|axis| {
                    outer.bounds.min[axis] < inner.bounds.min[axis]
                        && inner.bounds.max[axis] < outer.bounds.max[axis]
                })
        };
        if is_outline && components[index + 1..].iter().any(is_surrounded) {
            components.remove(index);
        }
    }
}

/// Whether `a` and `b` share more of the smaller box than neighbors on a rotated page do.
fn has_overlap(a: &BoundingBox, b: &BoundingBox) -> bool {
    let intersection = BoundingBox {
        min: [0, 1].map(|axis| a.min[axis].max(b.min[axis])),
        max: [0, 1].map(|axis| a.max[axis].min(b.max[axis])),
    };
    let compute_area = |bounds: &BoundingBox| bounds.size().into_iter().product::<usize>();
    8 * compute_area(&intersection) > compute_area(a).min(compute_area(b))
}

/// Groups the wall components whose row spans or bounding boxes overlap.
fn find_figures(image: &Blocks) -> Result<Vec<Figure>> {
    let width = image.width;
    let is_wall = |index: usize| image.blocks.get(index) == Some(&Block::Wall);
    let mut components = label_components([width, image.height()], Connectivity::Eight, is_wall)?;
    components.retain(|component| component.bounds.size().iter().any(|&size| size >= MIN_FIGURE_SIZE));
    remove_frames(&mut components, width);
    let mut spans = memory::gather((0..).zip(&components).flat_map(|(label, component): (u32, _)| {
        iterate_row_spans(component, width).map(move |span| (span, label))
    }))?;
    spans.sort_unstable_by_key(|(span, _)| span.start);
    let mut sets = Sets::new(components.len())?;
    spans.dedup_by(|(span, label), (previous, previous_label)| {
        let overlaps = span.start < previous.end;
        if overlaps {
            sets.join(*label, *previous_label);
            previous.end = previous.end.max(span.end);
        }
        overlaps
    });
    let boxes = || (0..MAX_BOX_COMPARISONS).zip(components.iter().map(|component| &component.bounds));
    for (label, bounds) in boxes() {
        for (other_label, _) in boxes().take(label as usize).filter(|other| has_overlap(bounds, other.1)) {
            sets.join(label, other_label);
        }
    }
    let mut span_areas: Vec<usize> = memory::zeroed(components.len())?;
    spans.iter().for_each(|(span, label)| span_areas[sets.root(*label) as usize] += span.len());
    let mut members =
        memory::gather((0..).zip(&components).map(|(label, member)| (sets.root(label), member)))?;
    members.sort_unstable_by_key(|member| member.0);
    memory::gather(members.chunk_by(|a, b| a.0 == b.0).map(|group| {
        let iterate_runs = || group.iter().flat_map(|member| member.1.runs.iter().cloned());
        let bounds = BoundingBox::new(width, iterate_runs().flat_map(|run| [run.start, run.end - 1]));
        let column_run_count = iterate_runs().flatten().filter(|&index| !is_wall(index + width)).count();
        let [column_count, row_count] = bounds.size().map(|count| count as f64);
        Figure {
            bounds,
            wall_area: group.iter().map(|member| member.1.area).sum(),
            span_area: span_areas[group[0].0 as usize],
            crossings: [iterate_runs().count() as f64 / row_count, column_run_count as f64 / column_count],
        }
    }))
}

/// Walls cover the smaller part of a page, so they are light if most of it is dark or transparent.
fn estimate_polarity(picture: &Picture) -> Polarity {
    // A prime step avoids aliasing with the lattice.
    let iterate_samples = || picture.pixels.iter().step_by(7);
    let opaque_lumas = || iterate_samples().filter(|pixel| pixel[3] >= 128).map(|&pixel| compute_luma(pixel));
    let opaque_count = opaque_lumas().count();
    let mean = opaque_lumas().map(usize::from).sum::<usize>() / opaque_count.max(1);
    let has_light_walls = if 2 * opaque_count < iterate_samples().count() {
        mean >= 192
    } else {
        2 * opaque_lumas().filter(|&luma| usize::from(luma) < mean.min(128)).count() > opaque_count
    };
    if has_light_walls { Polarity::LightWalls } else { Polarity::DarkWalls }
}

/// The square maze in `figure`, if it has too many regular walls to be a letter or a logo.
fn fit_figure(picture: &Picture, figure: &Figure, polarity: Polarity) -> Result<Option<FittedMaze>> {
    const MARGIN: usize = 3;
    // The rows of `Blocks`, and so of a figure, count from the bottom.
    let BoundingBox { min, max } = figure.bounds;
    let columns = min[0].saturating_sub(MARGIN)..picture.width.min(max[0] + 1 + MARGIN);
    let rows = min[1].saturating_sub(MARGIN)..picture.height.min(max[1] + 1 + MARGIN);
    let get_row = |y: usize| &picture.pixels[(picture.height - 1 - y) * picture.width..][columns.clone()];
    let pixels = memory::gather(rows.clone().rev().flat_map(get_row).copied())?;
    let crop = Picture { width: columns.len(), height: rows.len(), pixels };
    Ok(fit_maze(&crop, &project_image(&crop, polarity)?, polarity)?.filter(|maze| {
        maze.evidence.inner_wall_count >= 4 && 8 * maze.evidence.ambiguous_count <= maze.evidence.cell_count
    }))
}

/// How an image was read on the assumption that it has one maze.
#[derive(Clone, Copy)]
pub enum Interpretation {
    /// A connected maze that includes every wall pixel.
    WholeImage,
    /// A maze on a lattice, with its `size` in pixels.
    Lattice { size: [f64; 2], component_count: usize },
    /// A map of equal blocks, where separate buildings are not mazes.
    BlockMap,
    /// A map of pixels, or an error.
    Other,
}

/// Whether a maze of `maze_size` pixels extends over all of `figures`.
fn covers_figures(maze_size: [f64; 2], figures: &[&Figure], width: usize) -> bool {
    let corners = figures.iter().flat_map(|figure| [figure.bounds.min, figure.bounds.max]);
    let size = BoundingBox::new(width, corners.map(|[x, y]| x + y * width)).size().map(|count| count as f64);
    // Rotation enlarges a bounding box by a fraction of its other side.
    (0..2).all(|axis| maze_size[axis] + 0.14 * size[1 - axis] >= size[axis])
}

/// Returns an error if `picture` has several mazes, unless `interpretation` has them all as parts of one mask.
pub fn check_maze_count(picture: &Picture, invert: bool, interpretation: Interpretation) -> Result<()> {
    if matches!(interpretation, Interpretation::WholeImage) {
        return Ok(());
    }
    let polarity = if invert { Polarity::LightWalls } else { estimate_polarity(picture) };
    let mut figures = find_figures(&binarize_drawing(picture, polarity)?)?;
    // The second limit bounds the number of figures.
    let min_size = MIN_FIGURE_SIZE.max(picture.width.max(picture.height) / 100);
    let max_extent = figures.iter().map(Figure::extent).max().unwrap_or(0);
    figures.retain(|figure| {
        figure.bounds.size().iter().all(|&size| size >= min_size)
            && MAX_SIZE_RATIO * figure.extent() >= max_extent
    });
    if figures.len() < 2 {
        return Ok(());
    }
    let is_block_map = matches!(interpretation, Interpretation::BlockMap);
    let largest = figures.iter().max_by_key(|figure| figure.extent());
    let largest =
        largest.filter(|largest| figures.iter().filter(|figure| figure.is_congruent(largest)).count() > 1);
    let mut mazes = Vec::new();
    let mut start_count = 0;
    for figure in &figures {
        let fitted = fit_figure(picture, figure, polarity)?;
        start_count +=
            usize::from(fitted.as_ref().is_some_and(|maze| maze.blocks.blocks.contains(&Block::Start)));
        // A floor of a few cells has too few walls for the other tests, but all floors have one size.
        let is_floor = largest.is_some_and(|largest| figure.is_congruent(largest))
            && figure.has_thin_lines()
            && figure.crossings.iter().all(|&count| count > 1.5);
        let is_drawing = is_floor || figure.is_dense() && 2 * figure.extent() >= max_extent;
        if fitted.is_some_and(|maze| !is_block_map || maze.is_conclusive()) || is_drawing && !is_block_map {
            memory::push(&mut mazes, figure)?;
        }
    }
    if mazes.len() < 2 {
        return Ok(());
    }
    if let Interpretation::Lattice { size, component_count } = interpretation
        && covers_figures(size, &mazes, picture.width)
    {
        let count_copies = |figure: &Figure| {
            let has_same_area =
                |other: &Figure| 20 * figure.span_area.abs_diff(other.span_area) <= figure.span_area;
            mazes.iter().filter(|other| figure.is_congruent(other) && has_same_area(other)).count()
        };
        let has_floors = mazes.iter().all(|figure| count_copies(figure) > 1);
        // Noise or a straight solution can split the walls of a connected maze into several figures.
        if component_count == 1 || component_count >= mazes.len() && start_count < 2 && !has_floors {
            return Ok(());
        }
    }
    Err(Error::Parse(
        format!("the image has {} separate mazes or floors; crop it to one", mazes.len()).into(),
    ))
}
