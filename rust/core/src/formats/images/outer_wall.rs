//! Separates the cells of a maze from its margin, with any frame, caption or arrow in it.

use super::segments::{CellFill, Segment, SegmentGrid};
use crate::{Result, memory};

/// An inclusive bounding box of nodes, cells or pixels.
#[derive(Debug, Clone, Copy)]
pub struct BoundingBox {
    pub min: [usize; 2],
    pub max: [usize; 2],
}

impl BoundingBox {
    /// The bounding box of `indices` in a grid of this `width`.
    pub fn new(width: usize, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut bounds = Self { min: [usize::MAX; 2], max: [0; 2] };
        for point in indices.into_iter().map(|index| [index % width, index / width]) {
            bounds.min = [0, 1].map(|axis| bounds.min[axis].min(point[axis]));
            bounds.max = [0, 1].map(|axis| bounds.max[axis].max(point[axis]));
        }
        bounds
    }

    pub fn size(&self) -> [usize; 2] {
        [0, 1].map(|axis| (self.max[axis] + 1).saturating_sub(self.min[axis]))
    }

    pub fn contains(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    /// The number of axes on which `index` lies on the border: 2 for a corner.
    fn count_borders(&self, width: usize, index: usize) -> usize {
        let point = [index % width, index / width];
        (0..2).filter(|&axis| [self.min[axis], self.max[axis]].contains(&point[axis])).count()
    }
}

/// The connected components that contain `seeds`, in a graph of `node_count` nodes.
pub fn find_components<I: Iterator<Item = usize>>(
    node_count: usize,
    seeds: impl Iterator<Item = usize>,
    get_neighbors: impl Fn(usize) -> I,
) -> Result<Vec<Vec<usize>>> {
    let mut is_visited: Vec<bool> = memory::zeroed(node_count)?;
    let mut components = Vec::new();
    for seed in seeds {
        if std::mem::replace(&mut is_visited[seed], true) {
            continue;
        }
        let mut component = vec![seed];
        let mut next_index = 0;
        while let Some(&node) = component.get(next_index) {
            next_index += 1;
            for neighbor in get_neighbors(node) {
                if !std::mem::replace(&mut is_visited[neighbor], true) {
                    memory::push(&mut component, neighbor)?;
                }
            }
        }
        memory::push(&mut components, component)?;
    }
    Ok(components)
}

fn count_arms(grid: &SegmentGrid, node: usize, state: Segment) -> usize {
    grid.get_arms(node).iter().filter(|arm| arm.1 == state).count()
}

/// Whether each cell is surrounded by the nodes in `is_wall_node`. The exterior spreads from the border
/// through nodes without walls, so it cannot pass a gap that is one cell wide.
fn find_enclosed_cells(grid: &SegmentGrid, is_wall_node: &[bool]) -> Result<Vec<bool>> {
    let (width, node_count) = (grid.width, is_wall_node.len());
    let mut is_enclosed = memory::collect(std::iter::repeat_n(true, node_count))?;
    let steps = [1, width - 1, width, width + 1];
    let get_neighbors = |node: usize| {
        let neighbors = steps.into_iter().flat_map(move |step| [node + step, node.wrapping_sub(step)]);
        neighbors.filter(|&neighbor| is_wall_node.get(neighbor) == Some(&false))
    };
    for node in find_components(node_count, 0..1, get_neighbors)?.into_iter().flatten() {
        [0, 1, width, width + 1].into_iter().for_each(|step| is_enclosed[node.saturating_sub(step)] = false);
    }
    Ok(is_enclosed)
}

/// Whether the segment from `node` along `axis` is a wall with background on both sides.
pub fn is_stray_wall(grid: &SegmentGrid, is_enclosed: &[bool], node: usize, axis: usize) -> bool {
    let cells = [node, node - [grid.width, 1][axis]];
    grid.segments[node][axis] == Segment::Wall
        && cells.iter().all(|&cell| !is_enclosed[cell] && grid.fills[cell].is_floor())
}

/// Whether each cell is enclosed by the walls of the maze, ignoring walls that belong to the margin.
fn find_interior(grid: &SegmentGrid) -> Result<Vec<bool>> {
    let node_count = grid.segments.len();
    let wall_nodes = grid.iterate_nodes().filter(|&node| count_arms(grid, node, Segment::Wall) > 0);
    let get_neighbors =
        |node| grid.get_arms(node).into_iter().filter(|arm| arm.1 == Segment::Wall).map(|arm| arm.0);
    let components = find_components(node_count, wall_nodes, get_neighbors)?;
    let count_junctions =
        |nodes: &[usize]| nodes.iter().filter(|&&node| count_arms(grid, node, Segment::Wall) > 2).count();
    let mut is_wall_node: Vec<bool> = memory::zeroed(node_count)?;
    let Some(main) = components.iter().max_by_key(|nodes| (count_junctions(nodes), nodes.len())) else {
        return Ok(is_wall_node);
    };
    let main_bounds = BoundingBox::new(grid.width, main.iter().copied());
    components.iter().flatten().for_each(|&node| is_wall_node[node] = true);
    let is_enclosed = find_enclosed_cells(grid, &is_wall_node)?;

    let mut strokes = Vec::new();
    for nodes in &components {
        let bounds = BoundingBox::new(grid.width, nodes.iter().copied());
        if main_bounds.contains(&bounds) {
            continue;
        }
        let is_irregular = |node: usize| {
            count_arms(grid, node, Segment::Ambiguous) > 0
                || (0..2).any(|axis| is_stray_wall(grid, &is_enclosed, node, axis))
        };
        let irregular_count = nodes.iter().filter(|&&node| is_irregular(node)).count();
        let is_corner = |&&node: &&usize| {
            let [right, down, left, up] = grid.get_arms(node).map(|arm| arm.1 == Segment::Wall);
            right != left && down != up
        };
        // A frame has at most four corners and no junction, however little of it lies on the lattice.
        let corner_count = nodes.iter().filter(is_corner).count();
        let is_loop = nodes.iter().all(|&node| count_arms(grid, node, Segment::Wall) == 2);
        // A caption that touches a frame adds walls to it.
        let border_count = nodes.iter().filter(|&&node| bounds.count_borders(grid.width, node) > 0).count();
        let is_closed = border_count + 4 == 2 * (bounds.size()[0] + bounds.size()[1])
            && nodes.iter().all(|&node| {
                bounds.count_borders(grid.width, node) == 0 || count_arms(grid, node, Segment::Wall) >= 2
            });
        let is_rectangular =
            is_loop || (is_closed || irregular_count > 0) && 10 * border_count >= 7 * nodes.len();
        let is_frame = is_rectangular && bounds.contains(&main_bounds);
        if is_frame
            || nodes.len() == 2
            || irregular_count > count_junctions(nodes) + corner_count.saturating_sub(4)
        {
            nodes.iter().for_each(|&node| is_wall_node[node] = false);
        } else if bounds.size().contains(&1)
            && (0..2).all(|axis| bounds.size()[axis] + 2 < main_bounds.size()[axis])
        {
            strokes.push(nodes);
        }
    }
    // A short straight wall between the only two gaps is part of the outer wall. Otherwise it is decoration.
    let is_enclosed = find_enclosed_cells(grid, &is_wall_node)?;
    let sides = grid.iterate_nodes().filter(|&cell| is_enclosed[cell]).flat_map(|cell| grid.get_sides(cell));
    let gaps =
        sides.filter(|&(neighbor, side)| !is_enclosed[neighbor] && grid.get_segment(side) == Segment::Open);
    if strokes.is_empty() || gaps.count() <= 2 {
        return Ok(is_enclosed);
    }
    strokes.into_iter().flatten().for_each(|&node| is_wall_node[node] = false);
    find_enclosed_cells(grid, &is_wall_node)
}

/// The floor cells of a maze.
pub struct MazeRegion {
    pub is_floor: Vec<bool>,
    /// Whether each cell, floor or solid, is inside the outer wall.
    pub is_enclosed: Vec<bool>,
    pub bounds: BoundingBox,
    pub component_count: usize,
    /// The enclosed floor cells that were discarded as margin or as a hole of a mask.
    pub discarded_count: usize,
    /// Whether one of those cells is adjacent to the largest component.
    pub has_discarded_neighbor: bool,
}

/// Keeps the largest connected component of the enclosed floor, and the others that look like mazes.
fn select_floor(grid: &SegmentGrid, is_enclosed: Vec<bool>) -> Result<Option<MazeRegion>> {
    let node_count = grid.segments.len();
    let is_candidate = |cell: usize| is_enclosed[cell] && grid.fills[cell] != CellFill::Solid;
    let get_neighbors = |cell| {
        let sides = grid.get_sides(cell).into_iter();
        sides
            .filter(|&(neighbor, side)| grid.get_segment(side) != Segment::Wall && is_candidate(neighbor))
            .map(|side| side.0)
    };
    let components =
        find_components(node_count, grid.iterate_nodes().filter(|&cell| is_candidate(cell)), get_neighbors)?;
    let mut labels: Vec<u32> = memory::zeroed(node_count)?;
    for (label, cells) in (1..).zip(&components) {
        cells.iter().for_each(|&cell| labels[cell] = label);
    }
    // The inner walls and the ambiguous segments of each component.
    let counts = memory::collect(components.iter().map(|cells| {
        let (mut wall_count, mut ambiguous_count) = (0_usize, 0_usize);
        for (&cell, (neighbor, side)) in
            cells.iter().flat_map(|cell| grid.get_sides(*cell).map(|side| (cell, side)))
        {
            wall_count +=
                usize::from(grid.get_segment(side) == Segment::Wall && labels[neighbor] == labels[cell]);
            ambiguous_count += usize::from(grid.get_segment(side) == Segment::Ambiguous);
        }
        (wall_count, ambiguous_count)
    }))?;
    let Some(main_index) =
        (0..components.len()).max_by_key(|&index| (counts[index].0, components[index].len()))
    else {
        return Ok(None);
    };
    let main_bounds = BoundingBox::new(grid.width, components[main_index].iter().copied());

    let mut is_floor: Vec<bool> = memory::zeroed(node_count)?;
    let (mut component_count, mut discarded_count) = (0, 0);
    let mut has_discarded_neighbor = false;
    for (index, (cells, (wall_count, ambiguous_count))) in components.iter().zip(counts).enumerate() {
        let is_inside = main_bounds.contains(&BoundingBox::new(grid.width, cells.iter().copied()));
        let opens_into_solid = |&cell: &usize| {
            let sides = grid.get_sides(cell);
            sides.iter().any(|&(neighbor, side)| {
                grid.get_segment(side) == Segment::Open && grid.fills[neighbor] == CellFill::Solid
            })
        };
        let mut sides = cells.iter().flat_map(|&cell| grid.get_sides(cell));
        let is_adjacent = sides.any(|(neighbor, _)| labels[neighbor] as usize == main_index + 1);
        // A part of a mask that is one cell wide has no inner wall, but it has an entrance and an exit.
        let sides = cells.iter().flat_map(|&cell| grid.get_sides(cell));
        let gaps = sides
            .filter(|&(neighbor, side)| !is_enclosed[neighbor] && grid.get_segment(side) == Segment::Open);
        let is_corridor = ambiguous_count == 0 && cells.len() >= 4 && gaps.count() == 2;
        let is_maze = wall_count > 2 * ambiguous_count
            || is_corridor && !is_adjacent
            || is_adjacent && wall_count > 0 && cells.len() >= 6
            || is_inside && (wall_count > 0 || cells.iter().any(opens_into_solid));
        if index == main_index || is_maze {
            cells.iter().for_each(|&cell| is_floor[cell] = true);
            component_count += 1;
        } else {
            discarded_count += cells.len();
            has_discarded_neighbor |= is_adjacent;
        }
    }
    let bounds = BoundingBox::new(grid.width, (0..node_count).filter(|&cell| is_floor[cell]));
    Ok(Some(MazeRegion {
        is_floor,
        is_enclosed,
        bounds,
        component_count,
        discarded_count,
        has_discarded_neighbor,
    }))
}

/// The cells that the exterior reached through a gap wider than one cell. Unlike a notch in the outline of a
/// masked maze, they lead into the maze.
fn find_wide_gaps(grid: &SegmentGrid, region: &MazeRegion) -> Result<Vec<usize>> {
    let width = grid.width;
    let is_exterior = |cell: usize| {
        !region.is_enclosed[cell]
            && grid.fills[cell].is_floor()
            && region.bounds.contains(&BoundingBox::new(width, [cell]))
    };
    let get_neighbors =
        |cell| grid.get_sides(cell).into_iter().map(|side| side.0).filter(|&neighbor| is_exterior(neighbor));
    let notches = find_components(
        grid.segments.len(),
        grid.iterate_nodes().filter(|&cell| is_exterior(cell)),
        get_neighbors,
    )?;
    let count_cells = |cells: &[usize], border_count| {
        cells.iter().filter(|&&cell| region.bounds.count_borders(width, cell) == border_count).count()
    };
    let corner_count: usize = notches.iter().map(|cells| count_cells(cells, 2)).sum();
    let is_gap = |cells: &&Vec<usize>| {
        let sides = cells.iter().flat_map(|&cell| grid.get_sides(cell));
        let passage_count = sides
            .filter(|&(neighbor, side)| grid.get_segment(side) == Segment::Open && region.is_floor[neighbor])
            .count();
        if count_cells(cells, 2) > 0 {
            passage_count > 0 && cells.len() == 1 && corner_count == 1
        } else {
            passage_count > 1 || passage_count == 1 && count_cells(cells, 1) <= 3
        }
    };
    memory::gather(notches.iter().filter(is_gap).flatten().copied())
}

/// Finds the maze in `grid`. Returns `None` if no floor cell is enclosed.
pub fn find_maze_region(grid: &SegmentGrid) -> Result<Option<MazeRegion>> {
    let Some(mut region) = select_floor(grid, find_interior(grid)?)? else { return Ok(None) };
    let gap_cells = find_wide_gaps(grid, &region)?;
    if gap_cells.is_empty() {
        return Ok(Some(region));
    }
    gap_cells.into_iter().for_each(|cell| region.is_enclosed[cell] = true);
    select_floor(grid, region.is_enclosed)
}
