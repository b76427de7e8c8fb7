//! Eller's and Dube's algorithms, which grow a maze by one strip of cells at a time.
//!
//! Every set of connected cells on the growing face is carried into the new strip at least once,
//! neighbours along the strip are joined at random, and at the end all sets are joined.

use std::hint::select_unpredictable;

use super::{Carver, Dice};
use crate::{
    Result,
    grid::{Cell, Rows, Side, Spot},
    memory,
    random::{Bias, Random},
    sets::Sets,
};

/// Eller's: row after row.
pub fn eller<G: Rows, const LOGS: bool>(maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { random, bias, progress } = dice;
    let grid = maze.grid;
    let rows = grid.row_count();
    let mut strips = Strips::new(maze, random)?;
    for row in 0..rows {
        progress.tick_row(row, rows)?;
        if row > 0 {
            let face = (0..grid.row_len(row - 1)).map(|column| grid.spot(column, row - 1));
            strips.carry(face, grid.up(row - 1), bias.y);
        }
        let len = grid.row_len(row);
        let walls = if G::RINGS && len > 1 { len } else { len - 1 };
        let first = if G::RINGS { strips.random.below(len) } else { 0 };
        let weight = if row + 1 == rows { Bias::TOTAL } else { bias.x };
        for columns in [first..walls, 0..first] {
            strips.join(columns.map(|column| grid.spot(column, row)), |_| G::NEXT, weight);
        }
    }
    Ok(())
}

/// Dube's: a rectangle grows from the centre cell, toward +x, -y, -x and +y in turn.
pub fn dube<G: Rows, const LOGS: bool>(maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    let Dice { random, bias, progress } = dice;
    let grid = maze.grid;
    let (width, height) = (grid.row_len(0), grid.row_count());
    let mut strips = Strips::new(maze, random)?;
    let (mut left, mut bottom) = (width / 2, height / 2);
    let (mut right, mut top) = (left, bottom);
    let upright = |column, rows: std::ops::Range<u32>| rows.map(move |row| grid.spot(column, row));
    let level = |columns: std::ops::Range<u32>, row| columns.map(move |column| grid.spot(column, row));
    let up = |spot: Spot| grid.up(spot.row)[0];

    for turn in 0.. {
        let area = (right - left + 1) as usize * (top - bottom + 1) as usize;
        if area == grid.cell_count() {
            break;
        }
        progress.tick_at(turn << 8 | 0xFF, area, grid.cell_count())?;
        match turn % 4 {
            0 if right + 1 < width => {
                strips.carry(upright(right, bottom..top + 1), [G::NEXT; 2], bias.x);
                right += 1;
                strips.join(upright(right, bottom..top), up, bias.y);
            }
            1 if bottom > 0 => {
                strips.carry(level(left..right + 1, bottom), grid.down(bottom), bias.y);
                bottom -= 1;
                strips.join(level(left..right, bottom), |_| G::NEXT, bias.x);
            }
            2 if left > 0 => {
                strips.carry(upright(left, bottom..top + 1), [G::PREVIOUS; 2], bias.x);
                left -= 1;
                strips.join(upright(left, bottom..top), up, bias.y);
            }
            3 if top + 1 < height => {
                strips.carry(level(left..right + 1, top), grid.up(top), bias.y);
                top += 1;
                strips.join(level(left..right, top), |_| G::NEXT, bias.x);
            }
            _ => {}
        }
    }

    // Every set touches the border.
    for row in [bottom, top] {
        strips.join(level(left..right, row), |_| G::NEXT, Bias::TOTAL);
    }
    for column in [left, right] {
        strips.join(upright(column, bottom..top), up, Bias::TOTAL);
    }
    Ok(())
}

struct Strips<'a, G, const LOGS: bool> {
    maze: Carver<'a, G, LOGS>,
    random: Random,
    sets: Sets,
    /// For the root of each set on the face: its highest draw so far.
    best: Vec<u32>,
    /// The root and the draw of each cell on the face.
    face: Vec<(Cell, u32)>,
}

impl<'a, G: Rows, const LOGS: bool> Strips<'a, G, LOGS> {
    fn new(maze: Carver<'a, G, LOGS>, random: Random) -> Result<Self> {
        let grid = maze.grid;
        let count = grid.cell_count();
        let longest = grid.row_count().max(grid.row_len(grid.row_count() - 1));
        Ok(Self {
            maze,
            random,
            sets: Sets::new(count)?,
            best: memory::zeroed(count)?,
            face: memory::reserved(longest as usize)?,
        })
    }

    /// Opens a side of a cell in the set `ours`, if that is wanted and joins two sets. Returns the root
    /// of the cell across it.
    #[inline(always)]
    fn open(&mut self, wanted: bool, ours: Cell, spot: Spot, side: Side) -> Cell {
        let next = self.maze.grid.step(spot, side).expect("strips stay inside the grid");
        let theirs = self.sets.root(next.cell);
        let joins = wanted & (ours != theirs);
        let root = select_unpredictable(joins, ours, theirs);
        self.sets.hang(theirs, root);
        self.maze.carve_if(joins, spot, side);
        root
    }

    /// Carries each cell of a face through one of `sides` by chance, and in each set the cell that
    /// came nearest to it.
    fn carry(&mut self, face: impl Iterator<Item = Spot> + Clone, sides: [Side; 2], weight: u32) {
        self.face.clear();
        for spot in face.clone() {
            let (root, draw) = (self.sets.root(spot.cell), self.random.draw());
            self.best[root as usize] = self.best[root as usize].max(draw);
            self.face.push((root, draw));
        }
        // The carries that sets need come on top of these, so chance gets less than its share.
        let chance = weight * weight * weight / Bias::TOTAL;
        let last = self.face.len() - 1;
        for (index, spot) in face.enumerate() {
            let (root, draw) = self.face[index];
            let wanted = (draw == self.best[root as usize]) | (!draw >> 16 < chance);
            let slanted = (draw & 1 == 1) & (G::RINGS | ((index > 0) & (index < last)));
            let side = select_unpredictable(slanted, sides[1], sides[0]);
            if G::RINGS || sides[0] == sides[1] {
                let next = self.maze.carve_if(wanted, spot, side).cell;
                self.sets.hang(next, select_unpredictable(wanted, root, next));
            } else {
                // Two cells of the face may reach the same new cell, which joins their sets.
                let ours = self.sets.root(root);
                self.open(wanted, ours, spot, side);
            }
        }
        for &(root, _) in &self.face {
            self.best[root as usize] = 0;
        }
    }

    /// Joins each cell to the next, across `side`, with a chance of `weight` in [`Bias::TOTAL`].
    #[inline(always)]
    fn join(&mut self, cells: impl Iterator<Item = Spot>, side: impl Fn(Spot) -> Side, weight: u32) {
        let mut cells = cells.peekable();
        let Some(first) = cells.peek() else { return };
        let mut ours = self.sets.root(first.cell);
        for spot in cells {
            let wanted = self.random.draw() >> 24 < weight;
            ours = self.open(wanted, ours, spot, side(spot));
        }
    }
}
