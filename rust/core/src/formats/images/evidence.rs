//! Collects the evidence for and against a maze that was found on a lattice.

use glam::DVec2;

use super::{
    outer_wall::{MazeRegion, find_components, is_stray_wall},
    sampler::{Palette, SampleClass, Sampler},
    segments::{CellFill, Segment, SegmentGrid},
};
use crate::{Result, memory};

/// Counts over the floor cells of a maze.
#[derive(Default)]
pub struct Evidence {
    pub cell_count: usize,
    pub inner_wall_count: usize,
    /// Open segments in the outer wall.
    pub gap_count: usize,
    /// Nodes without a wall, as in a room.
    pub open_node_count: usize,
    /// Cells with the wall color at their center. At twice the true pitch, nearly all have a post there.
    pub centered_post_count: usize,
    /// Cells with the wall color in a corner, as where diagonal walls cross them.
    pub stained_count: usize,
    /// Inner walls that join the outer wall.
    pub branch_count: usize,
    /// Whether solid cells, rather than background, surround the maze.
    pub has_solid_margin: bool,
    pub ambiguous_count: usize,
    /// A cell beside the first ambiguous segment, and the deskewed position of that segment.
    pub first_ambiguity: Option<(usize, DVec2)>,
}

impl Evidence {
    pub fn new(
        sampler: &Sampler,
        grid: &SegmentGrid,
        region: &MazeRegion,
        palettes: &[Palette],
    ) -> Result<Self> {
        let (width, node_count) = (grid.width, grid.segments.len());
        let mut is_exterior: Vec<bool> = memory::zeroed(node_count)?;
        let get_neighbors = |cell: usize| {
            let neighbors = [cell + 1, cell + width, cell.wrapping_sub(1), cell.wrapping_sub(width)];
            neighbors.into_iter().filter(|&neighbor| region.is_floor.get(neighbor) == Some(&false))
        };
        find_components(node_count, 0..1, get_neighbors)?
            .into_iter()
            .flatten()
            .for_each(|cell| is_exterior[cell] = true);

        let is_outer_node =
            |node: usize| [0, 1, width, width + 1].iter().any(|step| is_exterior[node - step]);
        let is_masked = region.is_floor.iter().filter(|&&is_floor| is_floor).count()
            != region.bounds.size().into_iter().product::<usize>();
        let mut evidence = Self::default();
        let (mut outer_count, mut solid_count) = (0, 0);
        let mut solid_neighbor = None;
        for cell in grid.iterate_nodes().filter(|&cell| region.is_floor[cell]) {
            evidence.cell_count += 1;
            evidence.stained_count += usize::from(grid.fills[cell] != CellFill::Floor);
            let center_class = palettes[cell].classify(sampler.sample(sampler.get_interior(cell).0));
            evidence.centered_post_count += usize::from(center_class == SampleClass::Wall);
            for (neighbor, side) in grid.get_sides(cell) {
                let is_inner = region.is_floor[neighbor];
                if is_inner && neighbor < cell {
                    continue;
                }
                outer_count += usize::from(!is_inner);
                solid_count += usize::from(!is_inner && !grid.fills[neighbor].is_floor());
                if grid.fills[neighbor] == CellFill::Solid && region.is_enclosed[neighbor] {
                    solid_neighbor.get_or_insert(cell);
                }
                // Beside a masked maze, an arrow at a gap can add a cell or hide one. A wall outside the image is unknown.
                let is_gap = !is_inner
                    && grid.get_segment(side) == Segment::Open
                    && grid.fills[neighbor] != CellFill::Solid;
                let is_cropped = is_gap && sampler.sample(sampler.get_span(side.0, side.1).center).is_none();
                let far_side = (side.0 + neighbor - cell, side.1);
                if is_cropped
                    || is_gap
                        && is_masked
                        && (grid.fills[cell] != CellFill::Floor
                            || grid.get_segment(far_side) == Segment::Wall && !region.is_enclosed[neighbor])
                {
                    evidence.add_ambiguity(cell, sampler.get_span(side.0, side.1).center);
                }
                match grid.get_segment(side) {
                    Segment::Wall if is_inner => {
                        let (node, axis) = side;
                        evidence.inner_wall_count += 1;
                        evidence.branch_count +=
                            usize::from([node, node + [1, width][axis]].into_iter().any(is_outer_node));
                    }
                    Segment::Wall => {}
                    Segment::Open if is_inner => {}
                    // A solution that fills the corridors with the wall color cuts the maze into parts.
                    Segment::Open
                        if grid.fills[neighbor].is_floor()
                            || is_exterior[neighbor]
                                && region.component_count == 1
                                && count_entrances(grid, region, neighbor) == 1 =>
                    {
                        evidence.gap_count += 1
                    }
                    _ => evidence.add_ambiguity(cell, sampler.get_span(side.0, side.1).center),
                }
            }
            let is_open_node = grid.get_arms(cell).iter().all(|arm| arm.1 == Segment::Open);
            evidence.open_node_count += usize::from(is_open_node && !grid.has_post[cell]);

            if grid.get_corners(cell).into_iter().any(|node| is_defective_node(grid, region, node))
                || has_loose_outer_wall(sampler, grid, region, palettes[cell], cell)
                || has_bridge_rails(sampler, grid, palettes[cell], cell)
            {
                evidence.add_ambiguity(cell, sampler.get_interior(cell).0);
            }
        }
        evidence.has_solid_margin = 2 * solid_count > outer_count;
        // Sealed floor beside solid cells suggests a solution that fills corridors in nearly the wall color.
        let has_sealed_floor = region.has_discarded_neighbor || region.component_count > 1;
        if let Some(cell) = solid_neighbor.filter(|_| has_sealed_floor && 8 * solid_count < 7 * outer_count) {
            evidence.add_ambiguity(cell, sampler.get_interior(cell).0);
        }
        Ok(evidence)
    }

    fn add_ambiguity(&mut self, cell: usize, position: DVec2) {
        self.ambiguous_count += 1;
        self.first_ambiguity.get_or_insert((cell, position));
    }
}

/// The open sides between `cell` and the floor. A solid cell with several is floor under a blot or a mark.
fn count_entrances(grid: &SegmentGrid, region: &MazeRegion, cell: usize) -> usize {
    let sides = grid.get_sides(cell).into_iter();
    sides
        .filter(|&(neighbor, side)| region.is_floor[neighbor] && grid.get_segment(side) == Segment::Open)
        .count()
}

/// Whether a straight wall has a hole at `node`, or a wall leads from it into the background.
fn is_defective_node(grid: &SegmentGrid, region: &MazeRegion, node: usize) -> bool {
    let [right, down, left, up] = grid.get_arms(node).map(|arm| arm.1 == Segment::Wall);
    let arms = [(right, node, 0), (down, node, 1), (left, node - 1, 0), (up, node - grid.width, 1)];
    !grid.has_post[node] && (left && right || up && down)
        || arms
            .iter()
            .any(|&(is_wall, start, axis)| is_wall && is_stray_wall(grid, &region.is_enclosed, start, axis))
}

/// Whether an outer wall of `cell` stops short of its post, as the base of an arrowhead beside a gap does.
fn has_loose_outer_wall(
    sampler: &Sampler,
    grid: &SegmentGrid,
    region: &MazeRegion,
    palette: Palette,
    cell: usize,
) -> bool {
    grid.get_sides(cell).into_iter().any(|(neighbor, (node, axis))| {
        // A line without end caps covers only the inner half of its last post.
        let inset = DVec2::AXES[axis] * (0.2 * sampler.lattice.axes[axis].wall_thickness);
        let is_loose = |(end, inset): (usize, DVec2)| {
            !grid.has_post[end]
                && palette.classify(sampler.sample(sampler.lattice.get_position(end) + inset))
                    == SampleClass::Floor
        };
        !region.is_floor[neighbor]
            && grid.segments[node][axis] == Segment::Wall
            && [(node, inset), (node + [1, grid.width][axis], -inset)].into_iter().any(is_loose)
    })
}

/// Whether a crossing has a line on each side of its center, as a bridge in a weave maze does.
fn has_bridge_rails(sampler: &Sampler, grid: &SegmentGrid, palette: Palette, cell: usize) -> bool {
    if grid.get_sides(cell).iter().any(|&(_, side)| grid.get_segment(side) != Segment::Open) {
        return false;
    }
    let (center, half_size) = sampler.get_interior(cell);
    let is_wall =
        |offset: DVec2| palette.classify(sampler.sample(center + offset * half_size)) == SampleClass::Wall;
    let has_rail = |across: DVec2| {
        (4..=12).any(|step| {
            [-0.8, 0.0, 0.8]
                .iter()
                .all(|&along| is_wall(across * (f64::from(step) / 10.0) + across.perp() * along))
        })
    };
    DVec2::AXES.into_iter().any(|across| has_rail(across) && has_rail(-across))
}
