//! Finds the green start and the red goals on a fitted lattice.

use arrayvec::ArrayVec;
use glam::{DVec2, Vec3, dvec2};

use super::{
    sampler::{Palette, SampleClass, Sampler},
    segments::{Segment, SegmentGrid, get_offsets},
};
use crate::{Result, formats::blocks::Block, memory};

/// The fraction of a cell's interior that a mark must cover.
const MIN_COVERAGE: f32 = 0.08;
/// The same for a cell that is not at a gap in the outer wall, where a false mark would move an end.
const MIN_INNER_COVERAGE: f32 = 0.18;
/// The same where a solution line has the color of the mark.
const MIN_COVERAGE_WITH_LINE: f32 = 0.45;

const FADED_SATURATION: f32 = 0.5;
const TRACE_SATURATION: f32 = 0.2;

/// JPEG stores chroma at a lower resolution than luma, so it can tint a cell but hardly changes its luma.
/// A mark away from a gap must differ from the floor by this much luma, or exceed `VIVID_SATURATION`.
const MIN_LUMA_CONTRAST: f32 = 20.0;
const VIVID_SATURATION: f32 = 2.0;
const LUMA_WEIGHTS: Vec3 = Vec3::new(0.299, 0.587, 0.114);

/// A difference in redness between the two ends that noise does not reach, though a solution line may.
const AMBIGUOUS_REDNESS: f32 = 50.0;
/// A difference that a solution line does not reach either, since it passes through both ends.
const CONCLUSIVE_REDNESS: f32 = 150.0;

/// The fractions of a cell that have the hue of a mark.
struct Coverage {
    cell: usize,
    interior: f32,
    /// The largest fraction of an open side.
    side: f32,
    /// The number of neighbors into which the hue continues.
    link_count: usize,
}

/// How strongly `color` shows the hue of `mark`. The threshold for a mark is 1.
fn compute_saturation(mark: Block, color: Vec3, palette: Palette) -> f32 {
    // A mark on a dark floor is blended with that floor, so the tint of the floor is removed.
    let has_dark_floor = palette.floor.length() < palette.wall.length();
    let color =
        if has_dark_floor { color - palette.floor * (1.0 - color.max_element() / 255.0) } else { color };
    let white_level = palette.floor.max_element().max(150.0);
    let Vec3 { x: red, y: green, z: blue } = color * (255.0 / white_level);
    if mark == Block::Start {
        (green - red.max(blue)) / 60.0
    } else if (green - blue).abs() < 0.45 * (red - green.max(blue)) {
        (red - green.max(blue)) / 95.0
    } else {
        0.0
    }
}

fn is_at_gap(grid: &SegmentGrid, is_floor: &[bool], cell: usize) -> bool {
    grid.get_sides(cell)
        .iter()
        .any(|&(neighbor, side)| !is_floor[neighbor] && grid.get_segment(side) == Segment::Open)
}

/// The mean color of the central quarter of `cell`.
fn measure_center_color(sampler: &Sampler, palette: Palette, cell: usize) -> Vec3 {
    let (center, half_size) = sampler.get_interior(cell);
    let offsets = (-2..=2).flat_map(|y| (-2..=2).map(move |x| dvec2(x.into(), y.into()) / 4.0));
    offsets.map(|offset| sampler.sample(center + offset * half_size).unwrap_or(palette.floor)).sum::<Vec3>()
        / 25.0
}

/// Red minus green at the center of `cell`, relative to the floor and corrected for dim light.
fn measure_redness(sampler: &Sampler, palette: Palette, cell: usize) -> f32 {
    let difference = measure_center_color(sampler, palette, cell) - palette.floor;
    (difference.x - difference.y) * 255.0 / palette.floor.max_element().max(150.0)
}

/// Returns `None` if the center of `cell` does not have the hue of `mark`.
fn measure_mark(
    sampler: &Sampler,
    grid: &SegmentGrid,
    is_floor: &[bool],
    palette: Palette,
    cell: usize,
    mark: Block,
) -> Option<Coverage> {
    let floor_saturation = compute_saturation(mark, palette.floor, palette).max(0.0);
    let measure_saturation = |point: DVec2| {
        sampler.sample(point).map_or(0.0, |color| compute_saturation(mark, color, palette) - floor_saturation)
    };
    let (center, half_size) = sampler.get_interior(cell);
    let sample_square = |radius: i32, scale: f64| {
        let offsets =
            (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| dvec2(x.into(), y.into())));
        offsets
            .map(move |offset| measure_saturation(center + offset * half_size * (scale / f64::from(radius))))
    };
    // The blur of walls of the same hue reaches all but the center.
    let has_wall_hue = compute_saturation(mark, palette.wall, palette) > 0.3;
    let center_samples: ArrayVec<f32, 9> = sample_square(1, if has_wall_hue { 0.1 } else { 0.5 }).collect();
    let peak = center_samples.iter().copied().fold(0.0, f32::max);
    // A faded mark must fill the center, which noise does not.
    let has_gap = is_at_gap(grid, is_floor, cell);
    let is_faded_mark = (has_gap || peak > 0.9)
        && !has_wall_hue
        && center_samples.iter().sum::<f32>() > 9.0 * FADED_SATURATION;
    if peak <= 1.0 && !is_faded_mark {
        return None;
    }
    let luma_contrast =
        (measure_center_color(sampler, palette, cell) - palette.floor).dot(LUMA_WEIGHTS).abs();
    let is_chroma_artifact = !has_gap && peak < VIVID_SATURATION && luma_contrast < MIN_LUMA_CONTRAST;
    let threshold = if is_faded_mark { FADED_SATURATION.max(0.4 * peak) } else { 1.0 };
    let interior = sample_square(4, 1.0).filter(|&saturation| saturation > threshold).count() as f32 / 81.0;
    // A solution ends at a mark, so a patch of color on a line that passes through is part of that line.
    let is_crossed = |&(neighbor, (node, axis)): &(usize, (usize, usize))| {
        let span = sampler.get_span(node, axis);
        let is_colored = |offset: f64| {
            let color = sampler.sample(span.center + span.half_length * offset);
            palette.classify(color) != SampleClass::Floor
                || color.is_some_and(|color| palette.compute_residual(color) > 0.15 && !has_gap)
        };
        is_floor[neighbor]
            && grid.get_segment((node, axis)) == Segment::Open
            && get_offsets(&span).any(is_colored)
    };
    let is_on_line = interior < 0.7 && grid.get_sides(cell).into_iter().filter(is_crossed).count() >= 2;
    let interior = if is_on_line || is_chroma_artifact || !has_gap && interior < MIN_INNER_COVERAGE {
        0.0
    } else {
        interior
    };
    let open_sides =
        grid.get_sides(cell).into_iter().filter(|&(_, side)| grid.get_segment(side) == Segment::Open);
    let side_coverages = open_sides.map(|(neighbor, (node, axis))| {
        let span = sampler.get_span(node, axis);
        let offsets = get_offsets(&span);
        let count = offsets
            .filter(|&offset| measure_saturation(span.center + span.half_length * offset) > 0.4 * peak);
        (neighbor, count.count() as f32 / get_offsets(&span).count() as f32)
    });
    let mut coverage = Coverage { cell, interior, side: 0.0, link_count: 0 };
    for (neighbor, side) in side_coverages {
        coverage.side = coverage.side.max(side);
        coverage.link_count += usize::from(side > 0.0 && is_floor[neighbor]);
    }
    Some(coverage)
}

/// The only cell at a gap in the outer wall with a trace of `mark`, as JPEG compression leaves of a small dot.
/// The threshold can be low, because such a cell is an end anyway.
fn find_trace_at_gap(
    sampler: &Sampler,
    grid: &SegmentGrid,
    palettes: &[Palette],
    is_floor: &[bool],
    mark: Block,
) -> Result<Vec<usize>> {
    let has_trace = |&cell: &usize| {
        let palette = palettes[cell];
        let measure_saturation = |color: Vec3| compute_saturation(mark, color, palette);
        let background = measure_saturation(palette.floor).max(measure_saturation(palette.wall)).max(0.0);
        sampler
            .sample(sampler.get_interior(cell).0)
            .is_some_and(|color| measure_saturation(color) > background + TRACE_SATURATION)
    };

    let cells = memory::gather(
        grid.iterate_nodes()
            .filter(|&cell| is_floor[cell] && is_at_gap(grid, is_floor, cell))
            .filter(has_trace),
    )?;
    Ok(if cells.len() == 1 { cells } else { Vec::new() })
}

/// The floor cells that have `mark`, the largest mark first. A solution line of the same color is not a mark: it
/// covers as much of a side of a cell as of its interior.
fn find_marks(
    sampler: &Sampler,
    grid: &SegmentGrid,
    palettes: &[Palette],
    is_floor: &[bool],
    mark: Block,
) -> Result<Vec<usize>> {
    let cells = grid.iterate_nodes().filter(|&cell| is_floor[cell]);
    let mut coverages = memory::gather(
        cells.filter_map(|cell| measure_mark(sampler, grid, is_floor, palettes[cell], cell, mark)),
    )?;
    if coverages.is_empty() {
        return find_trace_at_gap(sampler, grid, palettes, is_floor, mark);
    }
    // A faint line may show in two adjacent cells but not between them.
    let colored_cells = memory::collect(coverages.iter().map(|coverage| coverage.cell))?;
    for coverage in &mut coverages {
        let is_linked = |&(neighbor, side): &(usize, (usize, usize))| {
            grid.get_segment(side) == Segment::Open && colored_cells.binary_search(&neighbor).is_ok()
        };
        coverage.link_count =
            coverage.link_count.max(grid.get_sides(coverage.cell).into_iter().filter(is_linked).count());
    }
    let has_line = coverages.iter().filter(|coverage| coverage.side > 0.0).count() >= 2;
    // A long line may end in a cell that it covers more than the others.
    let min_coverage = match coverages.len() {
        _ if !has_line => MIN_COVERAGE,
        0..8 => MIN_COVERAGE_WITH_LINE,
        _ => MIN_COVERAGE_WITH_LINE + 0.15,
    };
    coverages.retain(|coverage| {
        coverage.interior >= min_coverage
            && (!has_line || coverage.link_count <= 1)
            && (coverage.side == 0.0 || coverage.interior >= coverage.side + 0.15)
    });
    coverages.sort_by(|a, b| b.interior.total_cmp(&a.interior));
    // Marks of one kind have about one size; smaller patches are bends of a faint line.
    let largest = coverages.first().map_or(0.0, |coverage| coverage.interior);
    coverages.retain(|coverage| 2.0 * coverage.interior >= largest);
    memory::collect(coverages.iter().map(|coverage| coverage.cell))
}

/// The marked cells of a maze.
pub struct Endpoints {
    pub start: Option<usize>,
    pub goals: Vec<usize>,
    /// A cell whose color leaves it uncertain which end is the start.
    pub ambiguous_cell: Option<usize>,
}

/// Finds the marks. Where the ends are the two gaps in the outer wall, their order is checked by comparing their
/// colors: a solution line can blend with a mark until neither has its hue, but it tints both ends alike.
pub fn find_endpoints(
    sampler: &Sampler,
    grid: &SegmentGrid,
    palettes: &[Palette],
    is_floor: &[bool],
) -> Result<Endpoints> {
    let start = find_marks(sampler, grid, palettes, is_floor, Block::Start)?.first().copied();
    let goals = find_marks(sampler, grid, palettes, is_floor, Block::Goal)?;
    let mut endpoints = Endpoints { start, goals, ambiguous_cell: None };
    let gap_cells = grid.iterate_nodes().filter(|&cell| is_floor[cell] && is_at_gap(grid, is_floor, cell));
    let mut ends: ArrayVec<usize, 3> = gap_cells.take(3).collect();
    let get_redness = |cell: usize| measure_redness(sampler, palettes[cell], cell);
    ends.sort_by(|&a, &b| get_redness(a).total_cmp(&get_redness(b)));
    let [greener, redder] = ends[..] else { return Ok(endpoints) };
    let difference = get_redness(redder) - get_redness(greener);
    if difference < AMBIGUOUS_REDNESS {
        return Ok(endpoints);
    }
    match (start, &endpoints.goals[..]) {
        (None, []) if difference >= CONCLUSIVE_REDNESS => {
            endpoints.start = Some(greener);
            endpoints.goals = vec![redder];
        }
        (None, []) => endpoints.ambiguous_cell = Some(redder),
        (Some(cell), _) if cell == redder => endpoints.ambiguous_cell = Some(cell),
        (_, &[cell]) if cell == greener && start != Some(cell) => endpoints.ambiguous_cell = Some(cell),
        _ => {}
    }
    Ok(endpoints)
}
