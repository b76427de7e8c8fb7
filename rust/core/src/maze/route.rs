//! A drawn route: from a curve or a list of cells to cells that adjoin.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MazeRecipe, site::Site};
use crate::{
    Error, Result,
    error::require,
    grid::{AnyGrid, Cell, Landmarks, Outlines, Spot},
    memory, with_grid,
};

/// The most cells in a loop that counts as a wobble of the line, and is left out.
const WOBBLE: usize = 8;
/// Places looked at for each cell's width of a line.
const SAMPLES: f64 = 8.0;

/// The cells that a line has passed.
struct Trail<'a, G> {
    grid: &'a G,
    cells: Vec<Cell>,
    places: FxHashMap<Cell, usize>,
    /// The longest loop that is left out rather than refused.
    wobble: usize,
}

impl MazeRecipe {
    pub(super) fn has_route(&self) -> bool {
        !self.through.is_empty() || !self.curve.is_empty()
    }

    /// The cells of the drawn route, if there is one.
    pub(super) fn route(&self, any: &AnyGrid) -> Result<Vec<Cell>> {
        if !self.has_route() {
            return Ok(Vec::new());
        }
        let named = self.through.iter().map(|&place| any.find("through", place, 1, 0));
        let named = named.collect::<Result<Vec<_>>>()?;
        let cells = with_grid!(any, grid => {
            let mut trail = Trail { grid, cells: Vec::new(), places: FxHashMap::default(), wobble: if named.is_empty() { WOBBLE } else { 1 } };
            if named.is_empty() { trail.follow(&self.curve)? } else { trail.visit(&named)? }
            trail.cells
        });
        require!(
            cells.len() > 1,
            Unsatisfiable,
            "the route must lead from one cell to another, and lies in just one"
        );
        Ok(cells)
    }
}

fn fault(what: &str, at: DVec3, advice: &str) -> Error {
    let [x, y] = [at.x, at.y].map(|part| (part * 10.0).round() / 10.0 + 0.0);
    Error::InvalidRoute {
        message: format!("the route {what} at ({x}, {y}){advice}").into(),
        position: at.into(),
    }
}

fn crossing(at: DVec3) -> Error {
    fault("crosses or touches itself", at, "; keep its lines a cell apart")
}

impl<G: Outlines> Trail<'_, G> {
    fn end(&self) -> Spot {
        self.grid.at(self.cells[self.cells.len() - 1])
    }

    fn enter(&mut self, cell: Cell) -> Result<()> {
        match self.places.get(&cell) {
            None => {
                memory::grow(&mut self.places, 1)?;
                self.places.insert(cell, self.cells.len());
                memory::push(&mut self.cells, cell)
            }
            Some(&place) if self.cells.len() - place <= self.wobble => {
                self.cells.drain(place + 1..).for_each(|cell| _ = self.places.remove(&cell));
                Ok(())
            }
            Some(_) => Err(crossing(self.grid.center(self.grid.at(cell)))),
        }
    }

    /// The neighbour on the way to a point, or `None` if the point lies in this cell.
    fn toward(&self, spot: Spot, point: DVec3) -> Result<Option<Spot>> {
        let (grid, mut is_outside, mut best) = (self.grid, false, None::<(f64, Spot)>);
        for edge in 0..grid.edge_count(spot) {
            // Each point is taken along its own normal, which measures from an arc as well as from a line.
            let (middle, along) =
                (grid.point(spot, edge, 0.5, 0.0), |at| grid.normal(spot, edge, at).dot(at));
            if along(point) - along(middle) > 1e-6 {
                let (distance, across) = (middle.distance_squared(point), grid.across(spot, edge));
                is_outside |= across.is_none();
                if !grid.side_of(spot, edge).is_empty() && best.is_none_or(|best| distance < best.0 - 1e-9) {
                    best = across.map(|(next, _)| (distance, next)).or(best);
                }
            }
        }
        if is_outside && best.is_none() {
            return Err(fault("leaves the maze", point, ""));
        }
        Ok(best.map(|best| best.1))
    }

    /// Stops early, and says so, where it comes back to one of the first `closing` cells.
    fn line(&mut self, from: DVec3, to: DVec3, closing: usize) -> Result<bool> {
        let (length, mut done) = (from.distance(to), 0.0);
        while done < length {
            done = length.min(done + 1.0 / SAMPLES);
            for _ in 0..WOBBLE {
                let Some(next) = self.toward(self.end(), from.lerp(to, done / length))? else { break };
                if self
                    .places
                    .get(&next.cell)
                    .is_some_and(|&place| place < closing && self.cells.len() - place > 3)
                {
                    return Ok(true);
                }
                self.enter(next.cell)?;
            }
        }
        Ok(false)
    }

    fn follow(&mut self, curve: &[[f64; 2]]) -> Result<()> {
        let (grid, points) = (self.grid, Vec::from_iter(curve.iter().map(|&[x, y]| DVec3::new(x, y, 0.0))));
        let distances = grid.spots().map(|spot| (grid.center(spot).distance_squared(points[0]), spot));
        let mut first = distances.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a grid has a cell").1;
        for _ in 0..WOBBLE {
            first = self.toward(first, points[0])?.unwrap_or(first);
        }
        self.enter(first.cell)?;
        // A closed curve ends where it meets its own beginning, on its last stretch near there.
        let is_closed = points[0].distance(points[points.len() - 1]) < 0.5;
        let reach = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
        let home = points.iter().rposition(|point| point.distance(points[0]) >= reach.min(WOBBLE as f64));
        for (index, pair) in points.windows(2).enumerate() {
            if self.line(pair[0], pair[1], if is_closed && Some(index) >= home { WOBBLE } else { 0 })? {
                break;
            }
        }
        Ok(())
    }

    fn visit(&mut self, cells: &[Cell]) -> Result<()> {
        let (grid, named) = (self.grid, FxHashSet::from_iter(cells));
        self.enter(cells[0])?;
        for &cell in &cells[1..] {
            let (from, to) = (grid.center(self.end()), grid.center(grid.at(cell)));
            // A sharp turn takes a step or two aside, to get clear of the way that led to it.
            let (mut asides, began) = (2, self.cells.len());
            while self.end().cell != cell && grid.sides_toward(self.end(), |next| next == cell).is_empty() {
                let (end, here) = (self.end(), grid.center(self.end()));
                let cost = |next: &Spot| {
                    let (at, is_taken) = (
                        grid.center(*next),
                        self.places.contains_key(&next.cell) || named.contains(&next.cell),
                    );
                    let (is_aside, off) =
                        (at.distance(to) >= here.distance(to), (at - from).reject_from(to - from).length());
                    (is_taken, is_aside, (if is_aside { at.distance(to) } else { off } as f32).to_bits())
                };
                let near = || (0..grid.side_count(end)).filter_map(|side| grid.step(end, side));
                let is_blocked = near().any(|next| cost(&next).0 && !cost(&next).1);
                match near().min_by_key(cost).map(|next| (next, cost(&next))) {
                    Some((next, (false, is_aside, _)))
                        if !is_aside || asides > 0 && (self.cells.len() < began + 4 || !is_blocked) =>
                    {
                        asides -= u32::from(is_aside);
                        self.enter(next.cell)?;
                    }
                    _ if is_blocked => return Err(crossing(here)),
                    _ => return Err(fault("leaves the maze", here, "")),
                }
            }
            self.enter(cell)?;
        }
        Ok(())
    }
}

impl<G: Landmarks> Site<'_, G> {
    /// Opens the way along these cells, but for a wall that is pinned shut.
    pub fn open_route(&mut self, route: &[Cell]) {
        for pair in route.windows(2) {
            if let Some(wall) = self.wall_between(pair[0], pair[1]) {
                self.open_wall(wall);
            }
        }
    }
}
