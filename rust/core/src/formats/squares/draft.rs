//! Turns the cells that a reader found into a layout.

use glam::{IVec2, ivec2};

use super::mask::StoredCells;
use crate::{
    Layout, Result,
    error::require,
    grid::{AnyGrid, Cell, Grid, Masked, Sides, Square},
    layout::{Contents, Links, Notes, coordinates::Coordinates},
    memory,
    sets::Sets,
};

/// A maze that has been read. Cells are indexed `x + y * width`.
pub struct Draft {
    pub width: usize,
    /// Neighbors agree about each side, except that a side may be open toward a masked cell.
    pub open: Vec<Sides>,
    pub start: Option<usize>,
    pub goals: Vec<usize>,
    /// For a map of open blocks, which indices are cells.
    pub kept: Option<Vec<bool>>,
}

impl Draft {
    /// Unmarked endpoints lie at the gaps in the outer wall, or else in opposite corners.
    pub fn finish(self) -> Result<Layout> {
        self.infer_and_finish(true)
    }

    /// Like [`finish`](Self::finish). See [`StoredCells::infer_mask`] for `has_shared_walls`.
    pub(in crate::formats) fn infer_and_finish(self, has_shared_walls: bool) -> Result<Layout> {
        let mut endpoints: Vec<usize> = self.goals.iter().copied().chain(self.start).collect();
        endpoints.sort_unstable();
        endpoints.dedup();
        let size = ivec2(self.width as i32, (self.open.len() / self.width) as i32);
        let cells = StoredCells { size, open: &self.open, endpoints: &endpoints };
        let mask = if self.kept.is_some() { None } else { cells.infer_mask(has_shared_walls)? };
        self.finish_with_mask(mask)
    }

    /// Like [`finish`](Self::finish) with a known `mask`, which must contain the marked endpoints.
    pub(in crate::formats) fn finish_with_mask(self, mask: Option<Vec<bool>>) -> Result<Layout> {
        let Self { width, mut open, start, mut goals, kept } = self;
        let is_blocks = kept.is_some();
        let whole = AnyGrid::Square(Square::new(width as u32, (open.len() / width) as u32)?);
        let grid = match kept.or(mask) {
            Some(is_kept) => {
                require!(is_kept.contains(&true), Parse, "it has no open block");
                let mut flags = is_kept.iter();
                open.retain(|_| flags.next() == Some(&true));
                AnyGrid::Masked(Masked::new(whole, &is_kept)?)
            }
            None => whole,
        };
        let get_cell = |index: usize| match &grid {
            AnyGrid::Masked(masked) => {
                masked.cells().partition_point(|&kept| (kept as usize) < index) as Cell
            }
            _ => index as Cell,
        };
        goals.sort_unstable();
        goals.dedup();
        let start = start.map(get_cell);
        let goals: Vec<Cell> = goals.into_iter().map(get_cell).collect();

        let contents = Contents { levels: 1, pieces: 1, start: 0, goal: 0, links: Links::default(), open };
        let notes = Notes {
            goals: if goals.len() > 1 { goals.clone() } else { Vec::new() },
            is_blocks,
            ..Notes::default()
        };
        let mut layout = Layout::new(grid, contents).noted(notes);
        let mut components = layout.find_components(|_| true)?;
        let [start, goal] = if is_blocks {
            choose_map_endpoints(&layout, &mut components, start, &goals)?
        } else {
            choose_maze_endpoints(&layout, start, &goals)?
        };
        layout.settle(1, start, goal);
        layout.settle(layout.count_components(&components), start, layout.nearest_goal(start)?);
        Ok(layout)
    }
}

fn choose_maze_endpoints(layout: &Layout, start: Option<Cell>, goals: &[Cell]) -> Result<[Cell; 2]> {
    let open = layout.open_sides();
    let gaps = crate::with_grid!(layout.grid(), grid => {
        let cells = grid.border().filter(|&spot| !(open[spot.cell as usize] & grid.outer_sides(spot)).is_empty());
        memory::gather(cells.map(|spot| spot.cell))?
    });
    let open_cells = || (0..open.len() as Cell).filter(|&cell| !open[cell as usize].is_empty());
    // Without an outer wall, a masked maze shows only its gaps into masked cells, which may be just the exit.
    if let (AnyGrid::Masked(_), None, [], &[gap]) = (layout.grid(), start, goals, &gaps[..])
        && 2 * gap as usize > open.len()
    {
        return Ok([open_cells().next().unwrap_or(0), gap]);
    }
    let start = start.or(gaps.iter().copied().find(|gap| goals.binary_search(gap).is_err()));
    let start = start.or_else(|| open_cells().next()).unwrap_or(0);
    let goal = goals.first().copied().or(gaps.iter().copied().rfind(|&gap| gap != start));
    Ok([start, goal.or_else(|| open_cells().next_back()).unwrap_or(open.len() as Cell - 1)])
}

/// The middle cell of each gap in the outer wall of a map, sorted. A map whose border is mostly open has none.
fn find_map_gaps(layout: &Layout) -> Result<Vec<Cell>> {
    let coordinates = Coordinates::new(layout.grid()).expect("a map has square cells");
    let last = coordinates.size - 1;
    let edges = [
        (IVec2::ZERO, IVec2::X, last.x),
        (ivec2(last.x, 0), IVec2::Y, last.y),
        (last, IVec2::NEG_X, last.x),
        (ivec2(0, last.y), IVec2::NEG_Y, last.y),
    ];
    let positions = edges
        .into_iter()
        .flat_map(|(corner, step, length)| (0..length).map(move |index| corner + index * step));
    let mut border = memory::gather(positions.map(|position| coordinates.find_cell(position, 0)))?;
    if last.min_element() < 2 || 3 * border.iter().flatten().count() > border.len() {
        return Ok(Vec::new());
    }
    // Starting on a wall keeps a gap at the first corner in one run.
    let first_wall = border.iter().position(Option::is_none).unwrap_or(0);
    border.rotate_left(first_wall);
    let mut gaps = memory::gather(border.split(Option::is_none).filter_map(|run| *run.get(run.len() / 2)?))?;
    gaps.sort_unstable();
    Ok(gaps)
}

/// Unmarked endpoints of a map are connected to each other, and lie in gaps of its outer wall where possible.
fn choose_map_endpoints(
    layout: &Layout,
    components: &mut Sets,
    start: Option<Cell>,
    goals: &[Cell],
) -> Result<[Cell; 2]> {
    let cells = 0..layout.cell_count() as Cell;
    let roots = memory::collect(cells.clone().map(|cell| components.root(cell)))?;
    let gaps = find_map_gaps(layout)?;
    let root = match start.or(goals.first().copied()) {
        Some(cell) => roots[cell as usize],
        None => {
            let mut sizes: Vec<[u32; 2]> = memory::zeroed(roots.len())?;
            gaps.iter().for_each(|&gap| sizes[roots[gap as usize] as usize][0] += 1);
            roots.iter().for_each(|&root| sizes[root as usize][1] += 1);
            // The largest component with two gaps, or else the largest.
            let get_rank = |&root: &Cell| (sizes[root as usize][0] >= 2, sizes[root as usize][1]);
            cells.clone().rev().max_by_key(get_rank).unwrap_or(0)
        }
    };
    let is_connected = |cell: &Cell| roots[*cell as usize] == root;
    let start = start.unwrap_or_else(|| {
        let mut candidates = gaps.iter().copied().chain(cells.clone()).filter(is_connected);
        candidates.find(|cell| goals.binary_search(cell).is_err()).unwrap_or(root)
    });
    let goal = goals.first().copied().unwrap_or_else(|| {
        let candidates = cells.chain(gaps.iter().copied());
        candidates.filter(is_connected).rfind(|&cell| cell != start).unwrap_or(start)
    });
    Ok([start, goal])
}
