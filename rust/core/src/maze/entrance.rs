//! The start and goal, and the gaps in the outer wall that lead to them.

use std::collections::HashSet;

use glam::DVec3;

use super::{pieces::Pieces, wrap::Seam};
use crate::{
    Result, UNREACHED,
    grid::{Cell, Landmarks, Side, Sides, Stack},
    layout::Ways,
    memory,
    parameter::choices,
};

choices! {
    /// Where a maze is entered and left.
    pub enum Entrance {
        /// In at the bottom left and out at the top right
        Corners = 0, "corners", "Opposite Corners";
        /// In at the middle of the bottom and out at the middle of the top
        Sides = 1, "sides", "Opposite Sides";
        /// At the two border cells with the longest route between them
        Farthest = 2, "farthest", "Farthest Apart";
        /// In at the middle of the bottom, with the goal in the center
        Center = 3, "center", "To the Center";
        /// At the cells given as start and goal; one that is not on the border gets no gap
        Chosen = 4, "chosen", "Chosen Cells";
        /// No gaps: the outer wall is closed
        None = 5, "none", "None";
    }
}

/// The start, on the lowest floor, and the goal, on the highest, of each piece of a maze.
pub struct Ends<'a, G> {
    floors: &'a Stack<'a, G>,
    pieces: &'a Pieces,
    entrance: Entrance,
    given: [Option<Cell>; 2],
    /// Sides on the border that meet the opposite edge, and so cannot be a gap.
    wrapped: HashSet<(Cell, Side)>,
    /// For each piece, the cells of one floor where an end may lie.
    candidates: Vec<Vec<Cell>>,
    pub of_piece: Vec<[Cell; 2]>,
}

impl<'a, G: Landmarks> Ends<'a, G> {
    /// Chooses the ends that go by position, and takes those that are `given`.
    pub fn new(
        floors: &'a Stack<'a, G>,
        pieces: &'a Pieces,
        entrance: Entrance,
        given: [Option<Cell>; 2],
        seams: &[Seam],
    ) -> Result<Self> {
        let (grid, count) = (floors.floor, pieces.sizes.len());
        let wrapped = seams.as_flattened().iter().copied().collect();
        let mut ends = Self {
            floors,
            pieces,
            entrance,
            given,
            wrapped,
            candidates: Vec::new(),
            of_piece: memory::reserved(count)?,
        };
        // Cells that face the outside are best, then any on the border, and a closed surface has neither.
        let mut candidates = memory::collect(std::iter::repeat_n(Vec::new(), count))?;
        let mut offer = |cells: &mut dyn Iterator<Item = Cell>| {
            let lacking = memory::collect(candidates.iter().map(Vec::is_empty))?;
            if !lacking.contains(&true) {
                return Ok(());
            }
            cells
                .filter(|&cell| lacking[pieces.of(cell)])
                .try_for_each(|cell| memory::push(&mut candidates[pieces.of(cell)], cell))
        };
        offer(
            &mut grid
                .border()
                .filter(|&spot| !(grid.exits(spot) & ends.gap_sides(spot.cell)).is_empty())
                .map(|spot| spot.cell),
        )?;
        offer(&mut grid.border().map(|spot| spot.cell).filter(|&cell| !ends.gap_sides(cell).is_empty()))?;
        offer(&mut (0..grid.cell_count() as Cell))?;

        let center = |cell| grid.center(grid.at(cell));
        let mut middles = memory::reserved(count)?;
        for cells in &candidates {
            let centers = memory::collect(cells.iter().map(|&cell| center(cell)))?;
            let low = centers.iter().copied().fold(DVec3::INFINITY, DVec3::min);
            let high = centers.iter().copied().fold(DVec3::NEG_INFINITY, DVec3::max);
            let middle = low.midpoint(high);
            let targets = match entrance {
                Entrance::Sides | Entrance::Center => [middle.with_y(low.y), middle.with_y(high.y)],
                _ => [low, high],
            };
            let nearest = |target: DVec3, taken: Option<Cell>| {
                let ranked = centers
                    .iter()
                    .zip(cells)
                    .map(|(at, &cell)| (Some(cell) == taken, rank(at.distance_squared(target)), cell));
                ranked.min().map_or(0, |(.., cell)| cell)
            };
            let start = nearest(targets[0], None);
            ends.of_piece.push([start, nearest(targets[1], Some(start))]);
            middles.push((
                if count == 1 && grid.style().flat { grid.middle().extend(0.0) } else { middle },
                u64::MAX,
            ));
        }
        for spot in grid.spots().take_while(|_| entrance == Entrance::Center) {
            let (piece, (middle, least)) = (pieces.of(spot.cell), &mut middles[pieces.of(spot.cell)]);
            let distance = rank(grid.center(spot).distance_squared(*middle));
            if distance < *least && spot.cell != ends.of_piece[piece][0] {
                (*least, ends.of_piece[piece][1]) = (distance, spot.cell);
            }
        }
        ends.of_piece.iter_mut().for_each(|[_, goal]| *goal += floors.first_on(floors.levels() - 1));
        ends.candidates = candidates;
        (0..2).for_each(|end| ends.take_given(end));
        Ok(ends)
    }

    /// The piece that holds the route: that of a given end, or else the largest.
    pub fn main(&self) -> usize {
        self.given.iter().flatten().next().map_or_else(|| self.pieces.largest(), |&cell| self.piece(cell))
    }

    /// The start and goal of the whole maze.
    pub fn route(&self) -> [Cell; 2] {
        [0, 1].map(|end| self.given[end].unwrap_or(self.of_piece[self.main()][end]))
    }

    /// Whether a cell is where the goal belongs: on the border, unless it is to have no gap.
    pub fn suits_goal(&self, cell: Cell) -> bool {
        let goal = self.of_piece[self.piece(cell)][1];
        !self.gaps()[1] || self.gap_sides(goal).is_empty() || !self.gap_sides(cell).is_empty()
    }

    /// Moves a piece's goal, even from a cell that was given.
    pub fn end_at(&mut self, piece: usize, goal: Cell) {
        self.given[1] = self.given[1].map(|given| if self.piece(given) == piece { goal } else { given });
        self.of_piece[piece][1] = goal;
    }

    /// Moves the ends as far apart as they go, among the cells that are `allowed`.
    pub fn spread(&mut self, ways: &Ways<G>, allowed: impl Fn(Cell) -> bool) -> Result<()> {
        // In a tree, the cell farthest from any cell is one end of a longest route.
        for (end, level) in [(0, 0), (1, self.floors.levels() - 1)] {
            let distances = ways.distances(self.of_piece.iter().map(|ends| ends[1 - end]))?;
            for (cells, ends) in self.candidates.iter().zip(&mut self.of_piece) {
                let cells = cells.iter().map(|cell| cell + self.floors.first_on(level));
                let reached = cells.filter(|&cell| allowed(cell) && distances[cell as usize] != UNREACHED);
                ends[end] = reached.max_by_key(|&cell| distances[cell as usize]).unwrap_or(ends[end]);
            }
            self.take_given(end);
        }
        Ok(())
    }

    /// Opens the outer wall below each start and above each goal, or as near to that as it can.
    pub fn open_gaps(&self, open: &mut [Sides]) {
        let grid = self.floors.floor;
        for ends in &self.of_piece {
            for end in (0..2).filter(|&end| self.gaps()[end]) {
                let (cell, spot) = (ends[end] as usize, self.floors.local(ends[end]));
                let merit = |&side: &Side| {
                    let facing = grid.doorway(spot, side).1.y * [-1.0, 1.0][end];
                    (grid.exits(spot).contains(side), rank(facing + 1.0))
                };
                if let Some(side) = (self.gap_sides(spot.cell) & !open[cell]).iter().max_by_key(merit) {
                    open[cell] |= Sides::only(side);
                }
            }
        }
    }

    fn gaps(&self) -> [bool; 2] {
        [self.entrance != Entrance::None, !matches!(self.entrance, Entrance::None | Entrance::Center)]
    }

    /// The sides of a cell of one floor that can be a gap.
    #[inline]
    fn gap_sides(&self, cell: Cell) -> Sides {
        let outer = self.floors.floor.outer_sides(self.floors.floor.at(cell));
        if self.wrapped.is_empty() {
            return outer;
        }
        outer
            .iter()
            .filter(|&side| !self.wrapped.contains(&(cell, side)))
            .fold(Sides::NONE, |sides, side| sides | Sides::only(side))
    }

    fn piece(&self, cell: Cell) -> usize {
        self.pieces.of(self.floors.local(cell).cell)
    }

    fn take_given(&mut self, end: usize) {
        if let Some(cell) = self.given[end] {
            let piece = self.piece(cell);
            self.of_piece[piece][end] = cell;
        }
    }
}

/// A measure that is not negative, in single precision, so that its last digits decide nothing.
fn rank(measure: f64) -> u64 {
    (measure.max(0.0) as f32).to_bits().into()
}
