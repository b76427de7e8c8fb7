//! Reads a maze by verifying candidate lattices against the image.

use glam::DVec2;

use super::{
    Picture,
    color::Polarity,
    deskew::Projection,
    evidence::Evidence,
    lattice_fit::propose_lattices,
    marks::{Endpoints, find_endpoints},
    outer_wall::{MazeRegion, find_maze_region},
    sampler::Sampler,
    segments::{Segment, SegmentGrid, classify_lattice},
};
use crate::{
    Error, Result,
    formats::blocks::{Block, Blocks},
    memory,
};

/// The most gaps in the outer wall of a maze that is masked or disconnected. More are a sign of a misfit.
const MAX_IRREGULAR_GAPS: usize = 4;

/// A maze that was read on a fitted lattice, with the evidence for it.
pub struct FittedMaze {
    pub blocks: Blocks,
    pub polarity: Polarity,
    /// In pixels.
    pub pitch: f64,
    /// The wall thickness as a fraction of the pitch.
    pub wall_fraction: f64,
    pub component_count: usize,
    /// Whether a sealed region beside the maze was taken for a hole in its mask.
    pub has_hole: bool,
    pub has_marks: bool,
    pub evidence: Evidence,
    /// Cells and segments outside the maze that have content.
    pub clutter_count: usize,
    /// The error for the first ambiguous segment.
    pub ambiguity: Option<Error>,
    /// The error for a mark that is neither clearly present nor clearly absent.
    pub mark_ambiguity: Option<Error>,
}

/// Whether the walls on every second line come in aligned pairs, as they do at half the true pitch.
fn is_subdivided(grid: &SegmentGrid, region: &MazeRegion) -> bool {
    let ([left, top], [right, bottom]) = (region.bounds.min, region.bounds.max);
    let (mut pair_count, mut single_count) = (0, 0);
    for node in
        (top..bottom).step_by(2).flat_map(|y| (left..right).step_by(2).map(move |x| x + y * grid.width))
    {
        for (axis, step) in [1, grid.width].into_iter().enumerate() {
            match [node, node + step].map(|start| grid.segments[start][axis] == Segment::Wall) {
                [true, true] => pair_count += 1,
                [false, false] => {}
                _ => single_count += 1,
            }
        }
    }
    pair_count > 20 * single_count
}

/// Converts the floor cells to blocks with an outer wall.
fn build_blocks(grid: &SegmentGrid, region: &MazeRegion, endpoints: &Endpoints) -> Result<Blocks> {
    let [width, height] = region.bounds.size().map(|count| 2 * count + 1);
    let mut blocks = memory::collect(std::iter::repeat_n(Block::Wall, width * height))?;
    let get_center = |cell: usize| {
        let [x, y] = [cell % grid.width - region.bounds.min[0], cell / grid.width - region.bounds.min[1]];
        2 * x + 1 + (2 * y + 1) * width
    };
    for cell in grid.iterate_nodes().filter(|&cell| region.is_floor[cell]) {
        let center = get_center(cell);
        blocks[center] = Block::Open;
        for ((_, side), index) in
            grid.get_sides(cell).into_iter().zip([center - width, center - 1, center + width, center + 1])
        {
            if grid.get_segment(side) != Segment::Wall {
                blocks[index] = Block::Open;
            }
        }
    }
    endpoints.goals.iter().for_each(|&cell| blocks[get_center(cell)] = Block::Goal);
    if let Some(cell) = endpoints.start {
        blocks[get_center(cell)] = Block::Start;
    }
    Blocks::from_top(width, blocks)
}

/// Reads the maze on one lattice. Returns `None` if the lattice does not explain the image.
fn read_candidate(sampler: &Sampler) -> Result<Option<FittedMaze>> {
    let Some(palettes) = sampler.estimate_palettes()? else { return Ok(None) };
    let grid = classify_lattice(sampler, &palettes)?;
    let Some(region) = find_maze_region(&grid)? else { return Ok(None) };
    let evidence = Evidence::new(sampler, &grid, &region, &palettes)?;
    let [column_count, row_count] = region.bounds.size();
    let is_regular = evidence.cell_count == column_count * row_count && region.component_count == 1;
    // Each separate part of a mask has its own entrance and exit.
    let max_gap_count = if is_regular {
        column_count + row_count
    } else {
        MAX_IRREGULAR_GAPS.max(2 * region.component_count)
    };
    let is_plausible = column_count.min(row_count) >= 2
        && evidence.inner_wall_count >= (2 + 2 * evidence.ambiguous_count).max(evidence.cell_count / 8)
        && evidence.gap_count <= max_gap_count
        && 4 * evidence.stained_count <= evidence.cell_count
        && evidence.centered_post_count < evidence.cell_count.min(12 + evidence.cell_count * 3 / 5)
        && !(32 * evidence.open_node_count > evidence.cell_count && is_subdivided(&grid, &region));
    if !is_plausible {
        return Ok(None);
    }
    let ambiguity = evidence.first_ambiguity.map(|(cell, position)| {
        let pixel = sampler.lattice.to_image(position).max(DVec2::ZERO).as_uvec2();
        let (column, row) =
            (cell % grid.width - region.bounds.min[0], region.bounds.max[1] - cell / grid.width);
        Error::Parse(
            format!(
                "the wall of cell ({column}, {row}) at pixel x={}, y={} from the top left is ambiguous; \
             draw it in full or erase it (ambiguous walls: {})",
                pixel.x, pixel.y, evidence.ambiguous_count
            )
            .into(),
        )
    });
    let is_clutter = |&cell: &usize| {
        let touches_maze = [cell, cell - 1, cell - grid.width].iter().any(|&other| region.is_floor[other]);
        !touches_maze && grid.fills[cell].is_floor() && grid.segments[cell] != [Segment::Open; 2]
    };
    let clutter_count = region.discarded_count + grid.iterate_nodes().filter(is_clutter).count();
    let endpoints = find_endpoints(sampler, &grid, &palettes, &region.is_floor)?;
    let blocks = build_blocks(&grid, &region, &endpoints)?;
    let has_marks = endpoints.start.is_some() || !endpoints.goals.is_empty();
    let mark_ambiguity = endpoints.ambiguous_cell.map(|cell| {
        let pixel = sampler.lattice.to_image(sampler.get_interior(cell).0).max(DVec2::ZERO).as_uvec2();
        Error::Parse(
            format!(
                "the color at pixel x={}, y={} from the top left is ambiguous as a start or goal mark; \
             draw a larger green or red dot there, or erase it",
                pixel.x, pixel.y
            )
            .into(),
        )
    });
    Ok(Some(FittedMaze {
        blocks,
        polarity: sampler.polarity,
        pitch: sampler.lattice.axes[0].pitch,
        wall_fraction: sampler.lattice.wall_fraction(),
        component_count: region.component_count,
        has_hole: region.has_discarded_neighbor,
        has_marks,
        evidence,
        clutter_count,
        ambiguity,
        mark_ambiguity,
    }))
}

impl FittedMaze {
    /// Whether no other lattice of the same polarity can explain the image better.
    pub fn is_conclusive(&self) -> bool {
        self.ambiguity.is_none()
            && self.component_count == 1
            && self.evidence.inner_wall_count > self.clutter_count.max(15)
    }

    /// Whether this may be the outer wall of a maze of the other polarity, read as a corridor.
    pub fn may_be_inverted(&self) -> bool {
        let evidence = &self.evidence;
        let has_ring_corridor = evidence.branch_count <= 2 && evidence.cell_count >= 30;
        has_ring_corridor && evidence.has_solid_margin && evidence.gap_count == 0 && !self.has_marks
    }

    pub fn score(&self) -> isize {
        self.evidence.inner_wall_count as isize - self.evidence.ambiguous_count as isize
    }
}

/// The best reading of `picture` with walls of this `polarity`, if any lattice fits.
pub fn fit_maze(
    picture: &Picture,
    projections: &[Projection; 2],
    polarity: Polarity,
) -> Result<Option<FittedMaze>> {
    let mut best: Option<FittedMaze> = None;
    for lattice in propose_lattices(picture, projections, polarity) {
        let Some(maze) = read_candidate(&Sampler { picture, polarity, lattice: &lattice })? else { continue };
        if maze.is_conclusive() {
            return Ok(Some(maze));
        }
        if best.as_ref().is_none_or(|best| maze.score() > best.score()) {
            best = Some(maze);
        }
    }
    Ok(best)
}
