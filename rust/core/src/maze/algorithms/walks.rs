//! The two algorithms that make every spanning tree equally likely, both by a random walk.

use super::{Carver, Dice};
use crate::{
    Result,
    grid::{Grid, Side, Sides, Spot},
    memory,
};

/// The longest side of a grid that a walk takes on. A walk needs the square of that many steps to
/// cross it, however narrow the grid is.
pub const LONGEST_SIDE: u32 = 20_000;

/// Wilson's: from each free cell, walk until the maze is hit, and carve the walk without its loops.
pub fn wilson<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let mut bytes = [0; BATCH];
    let grid = maze.grid;
    let count = grid.cell_count();
    const IN_MAZE: Side = Side::MAX;
    // The side by which the walk last left each cell. Overwriting it is what erases a loop.
    let mut exits: Vec<Side> = memory::zeroed(count)?;
    // Every root gives the same odds, and one in the middle is found soonest.
    exits[grid.innermost() as usize] = IN_MAZE;
    let mut walk = Walk::new(grid, dice, &mut bytes);
    let mut done = 1;
    for start in grid.spots() {
        let mut spot = start;
        while exits[spot.cell as usize] != IN_MAZE {
            if let Some((side, next)) = walk.step(spot, done)? {
                exits[spot.cell as usize] = side;
                spot = next;
            }
        }
        spot = start;
        while exits[spot.cell as usize] != IN_MAZE {
            let side = std::mem::replace(&mut exits[spot.cell as usize], IN_MAZE);
            spot = maze.carve(spot, side);
            done += 1;
        }
    }
    Ok(())
}

/// Aldous and Broder's: walk until every cell is seen, and carve each step that enters a new one.
pub fn aldous_broder<G: Grid, const LOGS: bool>(mut maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let (mut random, mut bytes) = (dice.random.clone(), [0; BATCH]);
    let grid = maze.grid;
    let count = grid.cell_count();
    let mut spot = grid.at(random.below(count as u32));
    let mut walk = Walk::new(grid, Dice { random, ..dice }, &mut bytes);
    let mut done = 1;
    while done < count {
        if let Some((side, next)) = walk.step(spot, done)? {
            if !maze.is_carved(next.cell) {
                maze.carve(spot, side);
                done += 1;
            }
            spot = next;
        }
    }
    Ok(())
}

/// Random steps at a byte each. A step into the border stays put, which keeps the walk fair.
struct Walk<'a, G> {
    grid: &'a G,
    dice: Dice<'a>,
    /// Random bytes, of which those before `used` are spent.
    bytes: &'a mut [u8; BATCH],
    used: usize,
    batches: usize,
    /// The side count and the sides along x of the usual cell.
    usual: (Side, Sides),
    /// The side of a usual cell for each byte. Bytes left over after equal shares stay put.
    sides: Box<[Side; 256]>,
}

const BATCH: usize = 1024;

impl<'a, G: Grid> Walk<'a, G> {
    #[inline(always)]
    fn new(grid: &'a G, dice: Dice<'a>, bytes: &'a mut [u8; BATCH]) -> Self {
        let last = grid.at(grid.cell_count() as u32 - 1);
        let (count, along_x) = (grid.side_count(last), grid.along_x(last));
        let weight = |side| dice.bias.weight(along_x.contains(side));
        let total: u32 = (0..count).map(weight).sum();
        let mut shares =
            (0..count).flat_map(|side| std::iter::repeat_n(side, (256 * weight(side) / total) as usize));
        let sides = Box::new(std::array::from_fn(|_| shares.next().unwrap_or(Side::MAX)));
        Self { grid, dice, bytes, used: BATCH, batches: 0, usual: (count, along_x), sides }
    }

    /// The side taken and the cell reached, unless the walk stays put. `done` cells are in the maze.
    #[inline(always)]
    fn step(&mut self, spot: Spot, done: usize) -> Result<Option<(Side, Spot)>> {
        if self.used >= BATCH {
            self.dice.random.fill(self.bytes);
            (self.used, self.batches) = (0, self.batches + 1);
            self.dice.progress.tick_at(self.batches << 8 | 0xFF, done, self.grid.cell_count())?;
        }
        let mut side = self.sides[self.bytes[self.used] as usize];
        self.used += 1;
        let (count, along_x) = (self.grid.side_count(spot), self.grid.along_x(spot));
        if count != self.usual.0 || (!self.dice.bias.is_even() && along_x != self.usual.1) {
            side = self.dice.bias.pick(Sides::all(count), along_x, &mut self.dice.random);
        }
        Ok(if side < count { self.grid.step(spot, side).map(|next| (side, next)) } else { None })
    }
}
