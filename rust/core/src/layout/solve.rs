//! Routes and distances. Each method is right on mazes with loops and open rooms.

use std::hint::select_unpredictable;

use crate::{
    Error, Result,
    grid::{Cell, Grid, Sides, Stack},
    layout::Links,
    memory,
    parameter::{choices, parameters},
};

/// The distance of a cell that no route reaches.
pub const UNREACHED: u32 = u32::MAX;

choices! {
    /// How a route is found. In a maze without loops, all give the same one.
    pub enum Method {
        /// Breadth-first search, which finds a shortest route
        Shortest = 0, "shortest", "Shortest";
        /// Follow passages and back out of dead ends; the route found may be a long one
        DepthFirst = 1, "depth_first", "Depth First";
        /// Fill in dead ends until only routes and loops are left, then take the shortest of those
        DeadEndFilling = 2, "dead_end_filling", "Dead-End Filling";
    }
}

parameters! {
    /// Everything that decides a route, besides its ends.
    pub struct Routing {
        /// How the route is found. In a maze without loops, all methods give the same one
        method: Method = Method::Shortest, "Method", Method::KIND;
    }
}

/// Where one can walk: through open sides, and along links.
pub struct Ways<'a, G> {
    pub floors: &'a Stack<'a, G>,
    pub open: &'a [Sides],
    pub links: &'a Links,
}

impl<G: Grid> Ways<'_, G> {
    /// Calls `visit` with every cell next to this one, and whether the way there is open. Leaving the
    /// test to the caller saves it a branch.
    #[inline(always)]
    pub fn around(&self, cell: Cell, mut visit: impl FnMut(Cell, bool)) {
        let sides = self.open[cell as usize];
        self.floors.around(self.floors.at(cell), |side, next| visit(next.cell, sides.contains(side)));
        self.links.at(cell).iter().for_each(|end| visit(end.other, true));
    }

    /// How many passages and links a cell has.
    #[inline(always)]
    pub fn degree(&self, cell: Cell) -> u8 {
        let mut degree = 0;
        self.around(cell, |_, open| degree += u8::from(open));
        degree
    }

    /// The steps to every cell from the nearest of `starts`.
    pub fn distances(&self, starts: impl Iterator<Item = Cell>) -> Result<Vec<u32>> {
        self.search(starts, None, |_| true)
    }

    /// A route, `start` first, that visits no cell twice.
    pub fn route(&self, start: Cell, goal: Cell, method: Method) -> Result<Vec<Cell>> {
        let starts = std::iter::once(start);
        let route = match method {
            Method::Shortest => self.downhill(&self.search(starts, Some(goal), |_| true)?, goal)?,
            Method::DepthFirst => self.depth_first(start, goal)?,
            Method::DeadEndFilling => {
                let degrees = self.fill_dead_ends([start, goal])?;
                self.downhill(&self.search(starts, Some(goal), |cell| degrees[cell as usize] > 0)?, goal)?
            }
        };
        route.ok_or(Error::NoRoute { start, goal })
    }

    /// A shortest route to `goal` from the cell at distance 0, if there is one.
    pub fn downhill(&self, distances: &[u32], goal: Cell) -> Result<Option<Vec<Cell>>> {
        if distances[goal as usize] == UNREACHED {
            return Ok(None);
        }
        let mut route: Vec<Cell> = memory::zeroed(distances[goal as usize] as usize + 1)?;
        let mut cell = goal;
        for (distance, place) in route.iter_mut().enumerate().rev() {
            *place = cell;
            self.around(*place, |next, open| {
                cell = select_unpredictable(open & (distances[next as usize] < distance as u32), next, cell);
            });
        }
        Ok(Some(route))
    }

    /// Distances through the cells that are `allowed`, as far as it takes to reach `goal`.
    fn search(
        &self,
        starts: impl Iterator<Item = Cell>,
        goal: Option<Cell>,
        allowed: impl Fn(Cell) -> bool,
    ) -> Result<Vec<u32>> {
        let count = self.open.len();
        let mut distances = memory::collect(std::iter::repeat_n(UNREACHED, count))?;
        // One spare place, since every neighbour is written and only a new one is kept.
        let mut queue: Vec<Cell> = memory::zeroed(count + 1)?;
        let (mut head, mut tail) = (0, 0);
        for start in starts {
            (queue[tail], distances[start as usize]) = (start, 0);
            tail += 1;
        }
        while head < tail && Some(queue[head]) != goal {
            let cell = queue[head];
            head += 1;
            let onward = distances[cell as usize] + 1;
            self.around(cell, |next, open| {
                let known = &mut distances[next as usize];
                let new = open & (*known == UNREACHED) & allowed(next);
                *known = select_unpredictable(new, onward, *known);
                queue[tail] = next;
                tail += usize::from(new);
            });
        }
        Ok(distances)
    }

    fn depth_first(&self, start: Cell, goal: Cell) -> Result<Option<Vec<Cell>>> {
        let mut seen: Vec<bool> = memory::zeroed(self.open.len())?;
        let mut route = memory::reserved(self.open.len())?;
        route.push(start);
        while let Some(&cell) = route.last().filter(|&&cell| cell != goal) {
            seen[cell as usize] = true;
            let mut onward = cell;
            self.around(cell, |next, open| {
                onward = select_unpredictable(open & !seen[next as usize], next, onward)
            });
            if onward == cell {
                route.pop();
            } else {
                route.push(onward);
            }
        }
        route.shrink_to_fit();
        Ok(Some(route).filter(|route| !route.is_empty()))
    }

    /// Each cell's degree once dead ends other than `ends` are filled in; 0 for a filled cell.
    fn fill_dead_ends(&self, ends: [Cell; 2]) -> Result<Vec<u8>> {
        let mut degrees = memory::collect((0..self.open.len() as Cell).map(|cell| self.degree(cell)))?;
        ends.iter().for_each(|&end| degrees[end as usize] += 2);
        for mut cell in 0..self.open.len() as Cell {
            while degrees[cell as usize] == 1 {
                degrees[cell as usize] = 0;
                self.around(cell, |next, open| {
                    cell = select_unpredictable(open & (degrees[next as usize] > 0), next, cell)
                });
                degrees[cell as usize] -= 1;
            }
        }
        Ok(degrees)
    }
}
