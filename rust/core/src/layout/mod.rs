//! A grid, its open passages, and what stands on it.

mod bytes;
mod components;
pub(crate) mod coordinates;
pub mod dungeon;
mod edits;
mod floor_edit;
mod links;
mod locks;
mod notes;
mod solve;
mod stats;

use std::sync::Arc;

pub use edits::WallEdit;
pub(crate) use edits::set_side;
pub(crate) use floor_edit::BlockGrid;
use glam::{DVec3, Vec3};
pub(crate) use links::Links;
pub use links::{Link, LinkKind};
pub(crate) use notes::Notes;
pub(crate) use solve::Ways;
pub use solve::{Method, Routing, UNREACHED};
pub use stats::Stats;

use crate::{
    Result, Warning,
    grid::{AnyGrid, Cell, Edge, Grid, Outlines, Place, Shape, Sides, Spot, Stack},
    memory,
};

/// A finished maze. It never changes, and everything else is computed from it on request.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// The grid of each floor.
    grid: Arc<AnyGrid>,
    contents: Contents,
    notes: Arc<Notes>,
}

/// What a layout holds besides its grid. Cells are numbered floor after floor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Contents {
    pub levels: u32,
    pub pieces: u32,
    pub start: Cell,
    pub goal: Cell,
    pub links: Links,
    /// Each cell's open sides. A passage is open in both of its cells; an open side on the border
    /// is a gap in the outer wall.
    pub open: Vec<Sides>,
}

/// Evaluates an expression with the [`Ways`] through a layout, on its concrete grid.
macro_rules! with_ways {
    ($layout:expr, $ways:ident => $body:expr) => {
        $crate::with_grid!($layout.grid(), floor => {
            let floors = &$crate::grid::Stack::new(floor, $layout.levels());
            let $ways = &$layout.ways(floors);
            $body
        })
    };
}
pub(crate) use with_ways;

/// Every shut side, once.
#[derive(Debug, Clone, PartialEq)]
pub struct Walls {
    /// The two ends of each wall, in cell units, with the floor's number as z.
    pub ends: Vec<[Vec3; 2]>,
    /// The cells to the left and right of it, going from the first end; -1 is the outside.
    pub cells: Vec<[i32; 2]>,
}

impl Layout {
    pub(crate) fn new(grid: AnyGrid, contents: Contents) -> Self {
        Self { grid: Arc::new(grid), contents, notes: Arc::default() }
    }

    pub(crate) fn noted(self, notes: Notes) -> Self {
        Self { notes: Arc::new(notes), ..self }
    }

    /// Sets what can only be told once the passages can be searched.
    pub(crate) fn settle(&mut self, pieces: u32, start: Cell, goal: Cell) {
        (self.contents.pieces, self.contents.start, self.contents.goal) = (pieces, start, goal);
    }

    /// The parameters that it was made from, unless it comes from another program's file.
    pub fn recipe(&self) -> Option<&serde_json::Map<String, serde_json::Value>> {
        self.notes.recipe.as_ref()
    }

    /// The stored warnings of its generator or reader.
    pub fn warnings(&self) -> &[Warning] {
        &self.notes.warnings
    }

    /// The warnings to report for a layout that was just generated.
    pub fn iter_generator_warnings(&self) -> impl Iterator<Item = Warning> {
        let count = self.piece_count();
        (count > 1)
            .then_some(Warning::Disconnected { count })
            .into_iter()
            .chain(self.warnings().iter().cloned())
    }

    /// The warnings to report for a layout that was just read.
    pub fn iter_reader_warnings(&self) -> impl Iterator<Item = Warning> {
        self.warnings().iter().filter(|warning| matches!(warning, Warning::NoLattice)).cloned()
    }

    /// Whether each cell is one open block of a map, rather than a cell with walls round it.
    pub fn is_blocks(&self) -> bool {
        self.notes.is_blocks
    }

    /// Every goal. Of several, [`goal`](Self::goal) is the nearest.
    pub fn goals(&self) -> Vec<Cell> {
        if self.notes.goals.contains(&self.goal()) { self.notes.goals.clone() } else { vec![self.goal()] }
    }

    /// The goal that the fewest steps lead to.
    pub fn nearest_goal(&self, start: Cell) -> Result<Cell> {
        let goals = self.goals();
        let distances = (goals.len() > 1).then(|| self.distances(start)).transpose()?;
        Ok(distances
            .and_then(|distances| goals.into_iter().min_by_key(|&goal| distances[goal as usize]))
            .unwrap_or(self.goal()))
    }

    /// A cell's column, row and floor, unless its grid has no rows. On a circle the row is the ring.
    pub fn place_of(&self, cell: Cell) -> Option<[u32; 3]> {
        with_ways!(self, ways => self.grid.shape().has_places().then(|| {
            let spot = ways.floors.local(cell);
            [spot.column, spot.row, ways.floors.level(cell)]
        }))
    }

    /// The columns and rows of its grid, or `None` if it is round or has no rows.
    pub fn size(&self) -> Option<[u32; 2]> {
        let whole = if let AnyGrid::Masked(masked) = self.grid() { masked.whole() } else { self.grid() };
        let last = crate::with_grid!(whole, grid => grid.at(grid.cell_count() as Cell - 1));
        (whole.shape().has_places() && whole.shape() != Shape::Circle)
            .then_some([last.column + 1, last.row + 1])
    }

    pub(crate) fn ways<'a, G>(&'a self, floors: &'a Stack<'a, G>) -> Ways<'a, G> {
        Ways { floors, open: &self.contents.open, links: &self.contents.links }
    }

    /// The grid of each floor.
    pub fn grid(&self) -> &AnyGrid {
        &self.grid
    }

    /// How many floors there are.
    pub fn levels(&self) -> u32 {
        self.contents.levels
    }

    /// How many separate pieces the grid has, each with a maze of its own.
    pub fn piece_count(&self) -> u32 {
        self.contents.pieces
    }

    /// Whether the grid has no border, like a sphere, so that there can be no entrance.
    pub fn is_closed(&self) -> bool {
        crate::with_grid!(self.grid(), grid => grid.border().next().is_none())
    }

    /// Each cell's open sides, gaps in the outer wall included.
    pub fn open_sides(&self) -> &[Sides] {
        &self.contents.open
    }

    /// The stairs, bridges and tunnels through wrapped edges.
    pub fn links(&self) -> &[Link] {
        &self.contents.links.all
    }

    /// How many cells there are, on all floors.
    pub fn cell_count(&self) -> usize {
        self.contents.open.len()
    }

    /// The cell where the route begins.
    pub fn start(&self) -> Cell {
        self.contents.start
    }

    /// The cell where the route ends.
    pub fn goal(&self) -> Cell {
        self.contents.goal
    }

    /// Whether a cell is solid wall: it has no open side, and is neither start nor goal.
    #[inline]
    pub fn is_filled(&self, cell: Cell) -> bool {
        self.contents.open[cell as usize].is_empty()
            && cell != self.start()
            && cell != self.goal()
            && self.notes.goals.binary_search(&cell).is_err()
    }

    /// The cell at a place. A column and row lie on the highest floor if `name` is "goal", and
    /// otherwise on the lowest.
    pub fn find(&self, name: &str, place: Place) -> Result<Cell> {
        self.grid.find(name, place, self.levels(), if name == "goal" { self.levels() - 1 } else { 0 })
    }

    /// The same walls and gaps, with another start and goal.
    pub fn with_ends(&self, start: Cell, goal: Cell) -> Result<Self> {
        self.check_ends(start, goal)?;
        let Contents { levels, pieces, ref links, ref open, .. } = self.contents;
        let (links, open) = (links.clone(), memory::collect(open.iter().copied())?);
        let contents = Contents { levels, pieces, start, goal, links, open };
        Ok(Self { grid: self.grid.clone(), contents, notes: self.notes.clone() })
    }

    fn check_ends(&self, start: Cell, goal: Cell) -> Result<()> {
        for (name, cell) in [("start", start), ("goal", goal)] {
            if self.is_filled(self.find(name, Place::Cell(cell))?) {
                let place =
                    self.place_of(cell).map_or(format!("cell {cell}"), |[x, y, _]| format!("({x}, {y})"));
                return Err(crate::Error::InvalidParameter(crate::message!(
                    "`{name}` must be an open cell, and {place} is solid wall"
                )));
            }
        }
        Ok(())
    }

    /// The middle of every cell, in cell units, with the floor's number as z.
    pub fn centers(&self) -> Result<Vec<Vec3>> {
        with_ways!(self, ways => {
            let floors = ways.floors;
            let center = |cell| raised(floors.floor.center(floors.local(cell)), floors.level(cell));
            memory::collect((0..self.cell_count() as Cell).map(center))
        })
    }

    /// The two cells of every passage and link, the lower number first.
    pub fn passages(&self) -> Result<Vec<[Cell; 2]>> {
        let halves: usize = self.open_sides().iter().map(|sides| sides.len() as usize).sum();
        // One spare place, since every pair is written and only an open one is kept.
        let mut passages = memory::zeroed(halves / 2 + self.links().len() + 1)?;
        let mut count = 0;
        with_ways!(self, ways => for cell in 0..self.cell_count() as Cell {
            ways.around(cell, |next, open| {
                passages[count] = [cell, next];
                count += usize::from(open & (next > cell));
            });
        });
        passages.truncate(count);
        Ok(passages)
    }

    /// Every wall, with its ends and the cells on its two sides.
    pub fn walls(&self) -> Result<Walls> {
        let mut walls = Walls { ends: Vec::new(), cells: Vec::new() };
        with_ways!(self, ways => {
            let grid = ways.floors.floor;
            for (level, open) in (0..).zip(self.open_sides().chunks(grid.cell_count())) {
                let number = |spot: Spot| (ways.floors.first_on(level) + spot.cell) as i32;
                shut_edges(grid, open, |spot, edge| {
                    memory::push(&mut walls.ends, [0.0, 1.0].map(|share| raised(grid.point(spot, edge, share, 0.0), level)))?;
                    memory::push(&mut walls.cells, [number(spot), grid.across(spot, edge).map_or(-1, |(next, _)| number(next))])
                })?;
            }
        });
        Ok(walls)
    }

    /// A route between two cells, both included.
    pub fn solve(&self, start: Cell, goal: Cell, method: Method) -> Result<Vec<Cell>> {
        self.check_ends(start, goal)?;
        with_ways!(self, ways => ways.route(start, goal, method))
    }

    /// The steps from `start` to every cell, or [`UNREACHED`](crate::UNREACHED).
    pub fn distances(&self, start: Cell) -> Result<Vec<u32>> {
        let start = self.find("start", Place::Cell(start))?;
        with_ways!(self, ways => ways.distances(std::iter::once(start)))
    }
}

#[inline(always)]
fn raised(point: DVec3, level: u32) -> Vec3 {
    point.as_vec3() + Vec3::Z * level as f32
}

/// Visits every wall of one floor once, as an edge of the lower of its cells.
#[inline(always)]
pub(crate) fn shut_edges<G: Outlines>(
    grid: &G,
    open: &[Sides],
    mut visit: impl FnMut(Spot, Edge) -> Result<()>,
) -> Result<()> {
    for (spot, &open) in grid.spots().zip(open) {
        for edge in 0..grid.edge_count(spot) {
            if grid.across(spot, edge).is_none_or(|(next, _)| next.cell > spot.cell)
                && (grid.side_of(spot, edge) & open).is_empty()
            {
                visit(spot, edge)?;
            }
        }
    }
    Ok(())
}
