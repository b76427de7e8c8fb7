//! Stairs between floors, and bridges, which are two stairs and a deck.

use arrayvec::ArrayVec;

use super::{
    pieces::Pieces,
    site::{Site, Use},
};
use crate::{
    Link, LinkKind, Progress, Result,
    error::require,
    grid::{Cell, Grid, Landmarks, Side, Sides},
    memory,
};

/// How nearly the two ends of a stair face each other, as a cosine: straight, or any way that leaves
/// room for steps.
const STRAIGHT: f64 = -0.8;
const WINDING: f64 = 0.1;

/// The bridges that a share of weave asks for. As close as they can stand, each takes 12 cells.
pub fn bridge_count(share: f64, cells: usize) -> usize {
    (share * cells as f64 / 12.0).ceil() as usize
}

impl<G: Landmarks> Site<'_, G> {
    /// Joins each floor of each piece to the next. A piece other than `main` may be too small for that.
    pub fn stairs(&mut self, count: u32, pieces: &Pieces, main: usize) -> Result<()> {
        let on_floor = self.floors.floor.cell_count() as Cell;
        let mut cells = memory::collect(0..on_floor)?;
        for level in 1..self.floors.levels() {
            let mut made: Vec<u32> = memory::zeroed(pieces.sizes.len())?;
            let mut wanting = made.len();
            for (bend, index) in [STRAIGHT, WINDING]
                .into_iter()
                .flat_map(|bend| (0..on_floor as usize).map(move |index| (bend, index)))
            {
                let cell = self.random.next_of(&mut cells, index);
                let made = &mut made[pieces.of(cell)];
                if *made < count && self.try_stair(cell + self.floors.first_on(level - 1), on_floor, bend) {
                    *made += 1;
                    wanting -= usize::from(*made == count);
                    if wanting == 0 {
                        break;
                    }
                }
            }
            require!(
                made[main] > 0,
                Unsatisfiable,
                "`levels` is {}, but floors {level} and {} have no room for a stair that blocks no passage; \
                 use a larger maze or set `levels` to {level}",
                self.floors.levels(),
                level + 1
            );
            require!(
                made[main] == count,
                Unsatisfiable,
                "`stairs` must be at most {} here, not {count}: there is no room for more up to floor {} without blocking a passage",
                made[main],
                level + 1
            );
        }
        Ok(())
    }

    /// Builds bridges at `share` of the places that have room for one.
    pub fn bridges(&mut self, share: f64, progress: Progress) -> Result<()> {
        let mut cells = memory::collect(0..self.floors.cell_count() as Cell)?;
        let mut wanted = bridge_count(share, cells.len());
        for index in 0..cells.len() {
            progress.tick(index, cells.len())?;
            let cell = self.random.next_of(&mut cells, index);
            wanted -= usize::from(self.try_bridge(cell));
            if wanted == 0 {
                break;
            }
        }
        Ok(())
    }

    fn try_stair(&mut self, lower: Cell, on_floor: Cell, bend: f64) -> bool {
        let upper = lower + on_floor;
        if [lower, upper].iter().any(|&cell| self.used(cell) != Use::Free) || self.movable(lower).is_empty() {
            return false;
        }
        let foot = self.movable(lower).pick(self.random.draw());
        let Some(head) = self.facing(lower, foot, self.movable(upper), bend) else { return false };
        let landings = [self.across((lower, foot)), self.across((upper, head))];
        let walls = [(lower, foot), (upper, head)];
        self.closes_no_loop([landings])
            && self.build(LinkKind::Stair, walls, [(lower, head), (upper, foot)], bend == STRAIGHT)
    }

    fn try_bridge(&mut self, middle: Cell) -> bool {
        let sides = self.movable(middle);
        if self.used(middle) != Use::Free || sides.len() < 4 {
            return false;
        }
        let first = sides.pick(self.random.draw());
        let Some(second) = self.facing(middle, first, sides, STRAIGHT) else { return false };
        // The passage beneath leaves by one side on each hand of the bridge.
        let between = Sides::all(first.max(second)) & !Sides::all(first.min(second));
        let hands =
            [between, !between].map(|hand| hand & sides & !(Sides::only(first) | Sides::only(second)));
        let ramp = |side| {
            let (cell, top) = (self.across((middle, side)), self.floors.back(self.floors.at(middle), side));
            let foot = self
                .facing(cell, top, self.movable(cell), STRAIGHT)
                .filter(|_| self.used(cell) == Use::Free)?;
            Some(((cell, foot), (cell, top)))
        };
        let (Some(near), Some(far), false) = (ramp(first), ramp(second), hands.contains(&Sides::NONE)) else {
            return false;
        };
        let under = hands.map(|hand| (middle, hand.pick(self.random.draw())));
        let pairs = [
            [self.across(near.0), self.across(far.0)],
            [middle, self.across(under[0])],
            [middle, self.across(under[1])],
        ];
        let ramps = [near.0.0, far.0.0];
        let built = !pairs.as_flattened().iter().any(|cell| ramps.contains(cell))
            && self.closes_no_loop(pairs)
            && self.build(LinkKind::Bridge, [near.0, far.0], [near.1, far.1], true);
        for wall in under.into_iter().filter(|_| built) {
            self.open_wall(wall);
            self.keep_clear(middle);
            self.keep_clear(self.across(wall));
        }
        built
    }

    /// The one of `among` that most nearly faces `side` across a cell, if it does so well enough.
    fn facing(&self, cell: Cell, side: Side, among: Sides, bend: f64) -> Option<Side> {
        let normal = |side| self.floors.floor.doorway(self.floors.local(cell), side).1;
        let from = normal(side);
        // Rounding keeps equal angles equal, whatever the last digits of a cosine are.
        let cosines = among.iter().map(|other| ((from.dot(normal(other)) * 1e6).round() as i64, other));
        cosines.min().filter(|&(cosine, _)| (cosine as f64) < bend * 1e6).map(|(_, side)| side)
    }

    /// Gives two cells over to a link, unless that would cut any cell off. Each keeps one door.
    fn build(
        &mut self,
        kind: LinkKind,
        doors: [(Cell, Side); 2],
        ends: [(Cell, Side); 2],
        roomy: bool,
    ) -> bool {
        let cells = doors.map(|door| door.0);
        let fits = doors.iter().all(|&door| {
            let fits = self.can_spare(door, roomy);
            self.uses[door.0 as usize] = Use::Stair;
            fits
        });
        if !fits {
            cells.iter().for_each(|&cell| self.uses[cell as usize] = Use::Free);
            return false;
        }
        for door in doors {
            self.open_wall(door);
            self.keep_clear(self.across(door));
        }
        self.sets.join(cells[0], cells[1]);
        self.links.push(Link { kind, ends });
        true
    }

    /// Whether the neighbours of a cell still reach each other close by without it. If `roomy`, none
    /// of them may be left as a dead end that braiding could not open.
    fn can_spare(&self, (cell, door): (Cell, Side), roomy: bool) -> bool {
        let onward = |from: Cell| {
            self.movable(from).iter().map(move |side| self.across((from, side))).filter(|&next| next != cell)
        };
        let mut missing: ArrayVec<Cell, 8> = onward(cell).collect();
        let landing = self.across((cell, door));
        if roomy && missing.iter().any(|&next| onward(next).count() + usize::from(next == landing) < 2) {
            return false;
        }
        let mut reached: ArrayVec<Cell, 48> = missing.pop().into_iter().collect();
        let mut next = 0;
        while let Some(&from) = reached.get(next).filter(|_| !missing.is_empty()) {
            next += 1;
            for to in onward(from) {
                missing.retain(|cell| *cell != to);
                if !reached.contains(&to) && !reached.is_full() {
                    reached.push(to);
                }
            }
        }
        missing.is_empty()
    }
}
