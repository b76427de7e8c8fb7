//! A maze under construction, and the one pass that makes forced passages part of it.

use arrayvec::ArrayVec;

use crate::{
    Link, Progress, Result,
    grid::{Cell, Grid, Landmarks, Side, Sides, Spot, Stack},
    memory,
    random::Random,
    sets::Sets,
};

/// A side of a cell that has another cell across it.
pub type Wall = (Cell, Side);

/// What a cell is set aside for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Nothing.
    Free,
    /// It stays an ordinary cell: an end of the route, or the way to a stair.
    Clear,
    /// Part of an open room.
    Room,
    /// Part of the room in the centre, which gets as few doors as it can.
    Center,
    /// It holds a stair or its opening, and its sides stay as they are.
    Stair,
}

pub struct Site<'a, G> {
    pub floors: Stack<'a, G>,
    pub open: Vec<Sides>,
    pub links: Vec<Link>,
    pub uses: Vec<Use>,
    /// The sides that must stay as they are; empty if there are none.
    pub pinned: Vec<Sides>,
    pub random: Random,
    /// The cells that passages have joined so far.
    pub sets: Sets,
    /// For each symmetry, the cell that each cell lands on.
    pub images: Vec<Vec<Cell>>,
}

impl<'a, G: Landmarks> Site<'a, G> {
    pub fn new(floors: Stack<'a, G>, images: Vec<Vec<Cell>>, random: Random) -> Result<Self> {
        let count = floors.cell_count();
        let uses = memory::collect(std::iter::repeat_n(Use::Free, count))?;
        Ok(Self {
            floors,
            open: memory::zeroed(count)?,
            links: Vec::new(),
            uses,
            pinned: Vec::new(),
            random,
            sets: Sets::new(count)?,
            images,
        })
    }

    #[inline(always)]
    pub fn used(&self, cell: Cell) -> Use {
        self.uses[cell as usize]
    }

    /// Whether nothing is forced, so that a draft can stand as it is.
    pub fn is_untouched(&self) -> bool {
        self.images.is_empty()
            && self.pinned.is_empty()
            && !self.uses.contains(&Use::Center)
            && self.open.iter().all(|own| own.is_empty())
    }

    /// Sets a free cell aside.
    pub fn keep_clear(&mut self, cell: Cell) {
        if self.used(cell) == Use::Free {
            self.uses[cell as usize] = Use::Clear;
        }
    }

    /// Frees a cell that was kept clear, unless a stair or a tunnel needs it.
    pub fn release(&mut self, cell: Cell) {
        let needed = !(self.open[cell as usize] & !self.movable(cell)).is_empty();
        if self.used(cell) == Use::Clear && !needed {
            self.uses[cell as usize] = Use::Free;
        }
    }

    /// A cell and its images, which may repeat.
    #[inline(always)]
    pub fn orbit(&self, cell: Cell) -> ArrayVec<Cell, 4> {
        std::iter::once(cell).chain(self.images.iter().map(|image| image[cell as usize])).collect()
    }

    #[inline(always)]
    pub fn across(&self, (cell, side): Wall) -> Cell {
        self.floors.step(self.floors.at(cell), side).expect("a wall has a cell on each side").cell
    }

    /// The sides of a cell that may be opened or shut.
    #[inline(always)]
    pub fn movable(&self, cell: Cell) -> Sides {
        let sides = self.floors.sides_toward(self.floors.at(cell), |next| self.used(next) != Use::Stair);
        sides.when(self.used(cell) != Use::Stair) & self.unpinned(cell)
    }

    #[inline(always)]
    pub fn unpinned(&self, cell: Cell) -> Sides {
        !self.pinned.get(cell as usize).copied().unwrap_or(Sides::NONE)
    }

    /// A side between two cells that may be opened or shut.
    pub fn wall_between(&self, from: Cell, to: Cell) -> Option<Wall> {
        let sides = self.floors.sides_toward(self.floors.at(from), |next| next == to) & self.movable(from);
        let open = sides & self.open[from as usize];
        open.iter().chain(sides.iter()).next().map(|side| (from, side))
    }

    /// Every wall that may be opened, once.
    pub fn shut_walls(&self) -> impl Iterator<Item = Wall> {
        self.floors.spots().flat_map(|spot| {
            let higher = self.floors.sides_toward(spot, |next| next > spot.cell);
            (higher & self.movable(spot.cell) & !self.open[spot.cell as usize])
                .iter()
                .map(move |side| (spot.cell, side))
        })
    }

    /// A wall and its images, each once, as the two cells and the side of the first.
    #[inline(always)]
    pub fn wall_orbit(&self, wall: Wall) -> ArrayVec<([Cell; 2], Side), 4> {
        let mut orbit = ArrayVec::new();
        orbit.push(([wall.0, self.across(wall)], wall.1));
        for image in &self.images {
            let [from, to] = orbit[0].0.map(|cell| image[cell as usize]);
            if !orbit.iter().any(|(cells, _)| *cells == [from, to] || *cells == [to, from]) {
                let side = self.floors.sides_toward(self.floors.at(from), |next| next == to).iter().next();
                orbit.extend(side.map(|side| ([from, to], side)));
            }
        }
        orbit
    }

    /// Opens a wall and its images, and returns how many were shut.
    #[inline(always)]
    pub fn open_wall(&mut self, wall: Wall) -> u32 {
        let mut opened = 0;
        for ([from, to], side) in self.wall_orbit(wall) {
            opened += u32::from(!self.open[from as usize].contains(side));
            self.open_if(true, self.floors.at(from), side, to);
            self.sets.join(from, to);
        }
        opened
    }

    #[inline(always)]
    fn open_if(&mut self, wanted: bool, spot: Spot, side: Side, next: Cell) {
        self.open[spot.cell as usize] |= Sides::only(side).when(wanted);
        self.open[next as usize] |= Sides::only(self.floors.back(spot, side)).when(wanted);
    }

    /// Whether all these pairs of cells can be joined without closing a loop.
    #[inline(always)]
    pub fn closes_no_loop(&mut self, pairs: impl IntoIterator<Item = [Cell; 2]>) -> bool {
        let mut merged = ArrayVec::<[Cell; 2], 4>::new();
        pairs.into_iter().all(|pair| {
            let roots = pair.map(|cell| {
                merged
                    .iter()
                    .fold(self.sets.root(cell), |root, &[old, new]| if root == old { new } else { root })
            });
            merged.push(roots);
            roots[0] != roots[1]
        })
    }

    #[inline(always)]
    fn open_unless_loop(&mut self, wall: Wall) {
        if self.closes_no_loop(self.wall_orbit(wall).into_iter().map(|(cells, _)| cells)) {
            self.open_wall(wall);
        }
    }

    pub fn leaves_center(&self, wall: Wall) -> bool {
        (self.used(wall.0) == Use::Center) != (self.used(self.across(wall)) == Use::Center)
    }

    /// Adds to the forced passages those of `draft` that close no loop, and then any that join what is
    /// left. Only symmetry can make a loop necessary. `spans` is whether the draft joins all that can be joined.
    pub fn join(&mut self, draft: &[Sides], mut spans: bool, progress: Progress) -> Result<()> {
        for (cell, &drafted) in (0..).zip(draft) {
            progress.tick(cell as usize, draft.len())?;
            let (spot, free) = (self.floors.at(cell), self.unpinned(cell));
            let mut lower = ArrayVec::<_, 8>::new();
            self.floors
                .around(spot, |side, next| lower.extend((next.cell < cell).then_some((side, next.cell))));
            for (side, next) in lower {
                let [here, there] = [cell, next].map(|cell| self.used(cell));
                let wanted = (drafted & free).contains(side)
                    & (here != Use::Stair)
                    & (there != Use::Stair)
                    & ((here == Use::Center) == (there == Use::Center));
                spans &= wanted == drafted.contains(side);
                if self.images.is_empty() {
                    // The same as below, with no branch on what the draft holds.
                    let joins = self.sets.join_if(wanted, cell, next);
                    self.open_if(joins, spot, side, next);
                } else if wanted {
                    self.open_unless_loop((cell, side));
                }
            }
        }

        if spans && self.images.is_empty() {
            return Ok(());
        }
        let roots = memory::collect((0..draft.len() as Cell).map(|cell| self.sets.root(cell)))?;
        let mut parting = Vec::new();
        for spot in self.floors.spots() {
            let apart = self.floors.sides_toward(spot, |next| {
                (next > spot.cell) & (roots[next as usize] != roots[spot.cell as usize])
            });
            if !apart.is_empty() {
                (apart & self.movable(spot.cell))
                    .iter()
                    .try_for_each(|side| memory::push(&mut parting, (spot.cell, side)))?;
            }
        }
        self.random.shuffle(&mut parting);
        for center in [false, true] {
            for &wall in &parting {
                if self.leaves_center(wall) == center {
                    self.open_unless_loop(wall);
                }
            }
            for &wall in &parting {
                if self.leaves_center(wall) == center && self.closes_no_loop([[wall.0, self.across(wall)]]) {
                    self.open_wall(wall);
                }
            }
        }
        Ok(())
    }
}
