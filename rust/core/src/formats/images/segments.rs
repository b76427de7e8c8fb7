//! Classifies the cells of a lattice and the wall segments between them.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::sampler::{Palette, SampleClass, Sampler, Span};
use crate::{Result, memory};

const MAX_SPAN_SAMPLES: usize = 9;
/// A segment with this coverage along its whole length is not clearly open.
const FAINT_COVERAGE: f32 = 0.18;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Segment {
    Open,
    Wall,
    Ambiguous,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CellFill {
    Floor,
    /// One corner has the wall color.
    Stained,
    /// At least two corners have the wall color.
    Partial,
    Solid,
}

impl CellFill {
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Floor | Self::Stained)
    }
}

/// The state of every node, cell and segment of a lattice.
pub struct SegmentGrid {
    /// The number of nodes in a row.
    pub width: usize,
    /// The segments from each node to the right and downward. They are the top and left sides of its cell.
    pub segments: Vec<[Segment; 2]>,
    pub fills: Vec<CellFill>,
    /// Whether each node has another color than the floor.
    pub has_post: Vec<bool>,
}

impl SegmentGrid {
    /// The neighbors of `cell`, each with the node and axis of the segment between them.
    pub fn get_sides(&self, cell: usize) -> [(usize, (usize, usize)); 4] {
        let width = self.width;
        [
            (cell - width, (cell, 0)),
            (cell - 1, (cell, 1)),
            (cell + width, (cell + width, 0)),
            (cell + 1, (cell + 1, 1)),
        ]
    }

    /// The neighbors of `node` in the order right, down, left, up, each with the segment between them.
    pub fn get_arms(&self, node: usize) -> [(usize, Segment); 4] {
        let (left, up) = (node - 1, node - self.width);
        let [right, down] = self.segments[node];
        [
            (node + 1, right),
            (node + self.width, down),
            (left, self.segments[left][0]),
            (up, self.segments[up][1]),
        ]
    }

    pub fn get_segment(&self, (node, axis): (usize, usize)) -> Segment {
        self.segments[node][axis]
    }

    pub fn get_corners(&self, cell: usize) -> [usize; 4] {
        [cell, cell + 1, cell + self.width, cell + self.width + 1]
    }

    /// The nodes that have a neighbor on every side.
    pub fn iterate_nodes(&self) -> impl Iterator<Item = usize> + use<> {
        let width = self.width;
        (1..self.segments.len() / width - 1).flat_map(move |y| (1..width - 1).map(move |x| x + y * width))
    }
}

/// Offsets from -1 to 1, about one pixel apart.
pub fn get_offsets(span: &Span) -> impl Iterator<Item = f64> + use<> {
    let half_count = (span.half_length.element_sum().ceil() as i32).min(MAX_SPAN_SAMPLES as i32 / 2);
    (-half_count..=half_count).map(move |index| f64::from(index) / f64::from(half_count.max(1)))
}

/// A wall covers its whole span. A solution line or an arrow covers only a part, and continues into a cell.
fn classify_segment(
    sampler: &Sampler,
    palette: Palette,
    node: usize,
    axis: usize,
    is_solid: bool,
) -> Segment {
    let span = sampler.get_span(node, axis);
    let colors: ArrayVec<Option<Vec3>, MAX_SPAN_SAMPLES> =
        get_offsets(&span).map(|offset| sampler.sample_span(&span, offset)).collect();
    let samples: ArrayVec<(f64, SampleClass), MAX_SPAN_SAMPLES> =
        get_offsets(&span).zip(&colors).map(|(offset, &color)| (offset, palette.classify(color))).collect();
    let count_class = |class| samples.iter().filter(|sample| sample.1 == class).count();
    let (floor_count, wall_count) = (count_class(SampleClass::Floor), count_class(SampleClass::Wall));
    let sample_count = samples.len();
    let is_tinted =
        |color: &Option<Vec3>| color.is_some_and(|color| palette.compute_coverage(color) > FAINT_COVERAGE);
    if floor_count == sample_count && !colors.iter().all(is_tinted) {
        return Segment::Open;
    }
    let across = &sampler.lattice.axes[1 - axis];
    let side_distance = across.wall_thickness / 2.0
        + ((across.pitch - across.wall_thickness) / 2.0).min(1.5 + 0.1 * across.pitch);
    let sample_sides = |offset: f64| {
        let point = span.center + span.half_length * offset;
        [-side_distance, side_distance].map(|distance| sampler.sample(point + span.normal * distance))
    };

    if floor_count == sample_count {
        // A faint wall, unless the cells have the same tint.
        return if sample_sides(0.0).iter().any(is_tinted) { Segment::Open } else { Segment::Ambiguous };
    }
    if floor_count == 0 {
        let Some(color) = sampler.sample(span.center) else { return Segment::Ambiguous };
        let is_similar =
            |a: Vec3, b: Vec3| a.distance(b) < 0.2 * palette.contrast().max(a.distance(palette.floor));
        let continuing_count =
            sample_sides(0.0).into_iter().flatten().filter(|&side| is_similar(color, side)).count();
        let has_wall_color = is_similar(palette.wall, color);
        return match continuing_count {
            // A solution that fills the corridor, in a color of its own or in that of the walls.
            2 if !is_solid && !has_wall_color && sampler.lattice.wall_fraction() > 0.3 => Segment::Open,
            2 if !is_solid => Segment::Ambiguous,
            1 if wall_count == 0 => Segment::Open,
            1 if !has_wall_color && sampler.lattice.wall_fraction() > 0.4 && !is_solid => Segment::Ambiguous,
            _ if 3 * wall_count >= 2 * sample_count => Segment::Wall,
            _ => Segment::Ambiguous,
        };
    }
    let open_end_count =
        [0, sample_count - 1].into_iter().filter(|&end| samples[end].1 == SampleClass::Floor).count();
    let is_isolated =
        |offset| sample_sides(offset).into_iter().all(|side| palette.classify(side) == SampleClass::Floor);
    let isolated_count =
        samples.iter().filter(|&&(offset, class)| class != SampleClass::Floor && is_isolated(offset)).count();
    let is_open = match open_end_count {
        2 => 2 * isolated_count < sample_count,
        1 => 4 * isolated_count < sample_count,
        _ => wall_count == 0 && isolated_count == 0 || sample_count >= 7 && floor_count + 2 == sample_count,
    };
    if is_open {
        Segment::Open
    } else if sample_count >= 7 && wall_count + 1 == sample_count {
        // One light speck.
        Segment::Wall
    } else {
        Segment::Ambiguous
    }
}

pub fn classify_lattice(sampler: &Sampler, palettes: &[Palette]) -> Result<SegmentGrid> {
    let (width, node_count) = (sampler.lattice.width(), sampler.lattice.node_count());
    let mut grid = SegmentGrid {
        width,
        segments: memory::collect(std::iter::repeat_n([Segment::Open; 2], node_count))?,
        fills: memory::collect(std::iter::repeat_n(CellFill::Floor, node_count))?,
        has_post: memory::zeroed(node_count)?,
    };
    for cell in sampler.iterate_cells() {
        let palette = palettes[cell];
        // Thin walls are measured with some floor around them, so a solid cell may exceed their color.
        let max_distance =
            if sampler.lattice.wall_fraction() > 0.4 { 0.25 * palette.contrast() } else { f32::INFINITY };
        let is_wall = |color: Option<Vec3>| {
            palette.classify(color) == SampleClass::Wall
                && color.is_some_and(|color| color.distance(palette.wall) < max_distance)
        };
        grid.fills[cell] =
            match sampler.sample_corners(cell).into_iter().filter(|&color| is_wall(color)).count() {
                0 => CellFill::Floor,
                1 => CellFill::Stained,
                4 if is_wall(sampler.sample(sampler.get_interior(cell).0)) => CellFill::Solid,
                _ => CellFill::Partial,
            };
        grid.has_post[cell] =
            palette.classify(sampler.sample(sampler.lattice.get_position(cell))) != SampleClass::Floor;
        for (axis, neighbor) in [cell - width, cell - 1].into_iter().enumerate() {
            let is_solid = grid.fills[cell] == CellFill::Solid || grid.fills[neighbor] == CellFill::Solid;
            grid.segments[cell][axis] =
                classify_segment(sampler, palette.blend(palettes[neighbor]), cell, axis, is_solid);
        }
    }
    Ok(grid)
}
