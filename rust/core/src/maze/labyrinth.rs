//! One winding path with no forks.
//!
//! The cells are first grouped into small rings, each round one corner. A loop grows by taking in one
//! ring after another, and then any short detour through the cells left over. Cut at the start, it is
//! a path, whose free end then wanders to the cells still left and at last to the goal. A loop cannot
//! pass a narrow neck but the end can, so growing and wandering take turns.

use arrayvec::ArrayVec;

use crate::{
    Progress, Result,
    grid::{Cell, Grid, Table},
    memory,
    random::{Bias, Random},
};

/// Moving the free end takes time in step with the path, so very large grids are refused.
pub const MAX_CELLS: u64 = 4_000_000;

const NONE: Cell = Cell::MAX;
const ROUNDS: usize = 4;
const LONGEST_DETOUR: usize = 5;
/// The most cells that the free end may turn round in search of leftover cells, for each cell there is.
const EFFORT: usize = 64;

/// A path from `start` through nearly all cells. `distance` measures between two cells, and the path
/// ends as near to `goal` as it can, on a cell that `may_end` if it finds one.
pub fn path(
    grid: &Table,
    [start, goal]: [Cell; 2],
    distance: impl Fn(Cell, Cell) -> f64,
    may_end: impl Fn(Cell) -> bool,
    (bias, random): (Bias, &mut Random),
    progress: Progress,
) -> Result<Vec<Cell>> {
    let count = grid.cell_count();
    let rings = rings(grid)?;
    let places = memory::collect(std::iter::repeat_n(NONE, count))?;
    let mut path = Path { grid, cells: memory::reserved(count)?, places, effort: 0, pivot: NONE };
    approach(grid, start, &rings)?.into_iter().for_each(|cell| path.push(cell));

    let patience = 200 + 8 * count.isqrt();
    for round in 0..ROUNDS {
        let before = path.cells.len();
        let [from, to] = [round, round + 1].map(|round| 0.5 * round as f32 / ROUNDS as f32);
        let next = grow(grid, &path.cells, &rings, bias, random, progress.stage(from, to))?;
        path.cells.clear();
        path.places.fill(NONE);
        let mut cell = start;
        while path.places[cell as usize] == NONE {
            path.push(cell);
            cell = next[cell as usize];
        }
        for target in (0..count as Cell).filter(|&cell| next[cell as usize] == NONE) {
            for _ in 0..patience {
                if path.places[target as usize] != NONE
                    || path.effort > (EFFORT * count + 2_000_000) * (round + 1) / ROUNDS
                {
                    break;
                }
                path.wander(|cell| distance(cell, target), random);
            }
        }
        if path.cells.len() == count || path.cells.len() <= before + count / 100 {
            break;
        }
    }
    let is_inside = grid.outer_sides(grid.at(goal)).is_empty();
    for tries in 0..4 * patience {
        progress.stage(0.5, 1.0).tick_at(tries << 10 | 0x3FF, tries, 4 * patience)?;
        // On some grids every second cell is out of reach, so the end settles for less and less.
        let end = path.end();
        let near = if tries < 3 * patience { (tries * 4 / patience) as f64 * 0.5 } else { f64::MAX };
        if may_end(end) && distance(end, goal) <= near {
            break;
        }
        // On triangles the end cannot be steered at all, so for a goal inside the maze the path gives up
        // its last cells instead.
        let spare = path.cells.len() * tries.saturating_sub(2 * patience) / patience;
        let nearby =
            neighbors(grid, goal).into_iter().chain([goal]).filter(|&cell| is_inside && may_end(cell));
        let place = nearby
            .map(|cell| path.places[cell as usize] as usize)
            .filter(|&place| place < path.cells.len())
            .max();
        if let Some(place) = place.filter(|place| place + spare >= path.cells.len()) {
            path.cells.truncate(place + 1);
            break;
        }
        path.wander(|cell| distance(cell, goal), random);
    }
    path.cells.truncate(1 + path.cells.iter().rposition(|&cell| may_end(cell)).unwrap_or(0));
    Ok(path.cells)
}

fn neighbors(grid: &Table, cell: Cell) -> ArrayVec<Cell, 8> {
    let mut found = ArrayVec::new();
    grid.around(grid.at(cell), |_, next| found.push(next.cell));
    found
}

/// For each cell, the next in its ring, or [`NONE`].
fn rings(grid: &Table) -> Result<Vec<Cell>> {
    let mut next = memory::collect(std::iter::repeat_n(NONE, grid.cell_count()))?;
    for spot in grid.spots() {
        let mut rings = (0..grid.side_count(spot)).filter_map(|side| grid.ring(spot, side));
        let unused = |ring: &[(crate::grid::Spot, _)]| {
            (0..ring.len()).all(|index| {
                next[ring[index].0.cell as usize] == NONE
                    && ring[..index].iter().all(|other| other.0 != ring[index].0)
            })
        };
        if next[spot.cell as usize] == NONE
            && let Some(ring) = rings.find(|ring| ring.len() > 2 && unused(ring))
        {
            for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                next[from.0.cell as usize] = to.0.cell;
            }
        }
    }
    Ok(next)
}

/// A shortest way from `start` to a cell that is in a ring, or just `start` if there is none.
fn approach(grid: &Table, start: Cell, rings: &[Cell]) -> Result<Vec<Cell>> {
    let mut before = memory::collect(std::iter::repeat_n(NONE, rings.len()))?;
    let (mut queue, mut index) = (memory::reserved(rings.len())?, 0);
    queue.push(start);
    before[start as usize] = start;
    while let Some(&cell) = queue.get(index).filter(|&&cell| rings[cell as usize] == NONE) {
        index += 1;
        for next in neighbors(grid, cell) {
            if before[next as usize] == NONE {
                before[next as usize] = cell;
                queue.push(next);
            }
        }
    }
    let end = queue.get(index).copied().unwrap_or(start);
    let mut way = memory::gather(std::iter::successors(Some(end), |&cell| {
        (cell != start).then(|| before[cell as usize])
    }))?;
    way.reverse();
    Ok(way)
}

/// Lengthens a path by rings and detours. Returns for each cell the next, or [`NONE`]; the last leads
/// back to one before it.
fn grow(
    grid: &Table,
    path: &[Cell],
    rings: &[Cell],
    bias: Bias,
    random: &mut Random,
    progress: Progress,
) -> Result<Vec<Cell>> {
    let count = grid.cell_count();
    let mut next = memory::collect(std::iter::repeat_n(NONE, count))?;
    let ring_from =
        |first: Cell| std::iter::successors(Some(first), |&cell| Some(rings[cell as usize])).skip(1).take(8);
    // Cells whose way to the next may yet take in a ring, and those that may only take a detour.
    let (mut fresh, mut tried) = (memory::reserved(2 * count)?, memory::reserved(2 * count)?);
    for (&cell, &after) in path.iter().zip(path.iter().skip(1).chain(path.last())) {
        next[cell as usize] = after;
    }
    fresh.extend(path);
    let (mut tries, mut done) = (0, 1);
    while !fresh.is_empty() || !tried.is_empty() {
        tries += 1;
        progress.tick_at(tries, done, count)?;
        let is_fresh = !fresh.is_empty();
        let list: &mut Vec<Cell> = if is_fresh { &mut fresh } else { &mut tried };
        // Choosing among the last few makes long corridors.
        let from = list.swap_remove(list.len() - 1 - random.below(list.len().min(4) as u32) as usize);
        let to = next[from as usize];
        let free = |cell: Cell| next[cell as usize] == NONE;

        let mut detour = ArrayVec::<Cell, 8>::new();
        if from == to
            && rings[from as usize] != NONE
            && ring_from(from).all(|cell| cell == from || free(cell))
        {
            detour.extend(ring_from(from).take_while(|&cell| cell != from));
        } else if is_fresh {
            let spot = grid.at(from);
            let takes_ring = |first: Cell| {
                let last = (rings[first as usize] != NONE)
                    .then(|| ring_from(first).take_while(|&cell| cell != first).last());
                last.flatten()
                    .is_some_and(|last| ring_from(first).all(free) && neighbors(grid, last).contains(&to))
            };
            let sides = grid.sides_toward(spot, takes_ring);
            if let Some(first) =
                sides.iter().next().and_then(|side| grid.step(spot, side).map(|first| (side, first.cell)))
            {
                if !bias.accepts(grid.along_x(spot).contains(first.0), random.draw()) {
                    fresh.push(from);
                    continue;
                }
                detour.extend(
                    std::iter::once(first.1).chain(ring_from(first.1).take_while(|&cell| cell != first.1)),
                );
            }
        } else {
            (1..=LONGEST_DETOUR).any(|len| find_detour(grid, from, to, len, &free, &mut detour));
        }

        if detour.is_empty() {
            tried.extend(is_fresh.then_some(from));
            continue;
        }
        done += detour.len();
        for (cell, after) in
            std::iter::once(from).chain(detour.iter().copied()).zip(detour.iter().copied().chain([to]))
        {
            next[cell as usize] = after;
            fresh.push(cell);
        }
    }
    Ok(next)
}

/// Extends `detour` by `len` free cells that lead from `from` to `to`. It recurses `len` deep.
fn find_detour(
    grid: &Table,
    from: Cell,
    to: Cell,
    len: usize,
    free: &impl Fn(Cell) -> bool,
    detour: &mut ArrayVec<Cell, 8>,
) -> bool {
    if len == 0 {
        return neighbors(grid, from).contains(&to);
    }
    for cell in neighbors(grid, from).into_iter().filter(|&cell| free(cell)) {
        if !detour.contains(&cell) {
            detour.push(cell);
            if find_detour(grid, cell, to, len - 1, free, detour) {
                return true;
            }
            detour.pop();
        }
    }
    false
}

struct Path<'a> {
    grid: &'a Table,
    cells: Vec<Cell>,
    /// Each cell's index in `cells`, or [`NONE`].
    places: Vec<u32>,
    /// How many cells have been turned round so far.
    effort: usize,
    /// The neighbour that the end was last joined to. Choosing it again would undo that move.
    pivot: Cell,
}

impl Path<'_> {
    fn end(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    fn push(&mut self, cell: Cell) {
        self.places[cell as usize] = self.cells.len() as u32;
        self.cells.push(cell);
    }

    /// Steps into a free cell if there is one. Otherwise joins the end to a neighbour, and cuts the loop
    /// that this makes just past there, which gives a new end; mostly the one with the least `distance`.
    fn wander(&mut self, distance: impl Fn(Cell) -> f64, random: &mut Random) {
        let mut around = neighbors(self.grid, self.end());
        if let Some(&free) = around.iter().find(|&&cell| self.places[cell as usize] == NONE) {
            return self.push(free);
        }
        let is_cut = |path: &Self, cell: Cell| {
            (path.places[cell as usize] as usize).saturating_add(2) < path.cells.len()
        };
        // From a blind alley, the end backs out.
        while self.cells.len() > 2 && !around.iter().any(|&cell| is_cut(self, cell)) {
            self.places[self.cells[self.cells.len() - 1] as usize] = NONE;
            self.cells.pop();
            around = neighbors(self.grid, self.end());
        }
        around.retain(|cell| is_cut(self, *cell));
        if around.len() > 1 {
            around.retain(|cell| *cell != self.pivot);
        }
        let cut = |cell: Cell| self.places[cell as usize] as usize + 1;
        random.shuffle(&mut around);
        let choices = if random.below(3) == 0 { 1 } else { 8 };
        let nearest = around
            .iter()
            .take(choices)
            .map(|&cell| cut(cell))
            .min_by_key(|&cut| (distance(self.cells[cut]) * 1e3) as u64);
        let Some(cut) = nearest else { return };
        self.pivot = self.cells[cut - 1];
        self.cells[cut..].reverse();
        (cut as u32..).zip(&self.cells[cut..]).for_each(|(place, &cell)| self.places[cell as usize] = place);
        self.effort += self.cells.len() - cut;
    }
}
