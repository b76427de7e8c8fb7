//! A picture of blocks that are wall or open, as text and images hold it.

use super::{
    Format, Writing,
    squares::{Draft, Squares},
};
use crate::{
    Layout, Result,
    error::require,
    grid::{AnyGrid, Cell, Grid, Sides, Square},
    layout::BlockGrid,
    memory,
    tile::ROCK,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Wall,
    Open,
    Start,
    Goal,
    Route,
}

pub struct Blocks {
    pub width: usize,
    /// Row after row, from the bottom.
    pub blocks: Vec<Block>,
}

const STEPS: [[isize; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

impl Blocks {
    pub fn height(&self) -> usize {
        self.blocks.len() / self.width
    }

    /// The rows from the top down.
    pub fn rows(&self) -> impl Iterator<Item = &[Block]> {
        self.blocks.chunks(self.width).rev()
    }

    /// From blocks that are given from the top row down.
    pub fn from_top(width: usize, mut blocks: Vec<Block>) -> Result<Self> {
        require!(!blocks.is_empty(), Parse, "it holds no maze");
        blocks.reverse();
        blocks.chunks_mut(width).for_each(<[Block]>::reverse);
        Ok(Self { width, blocks })
    }

    /// A block on each cell, side and corner, or for a map just its own.
    pub fn of(layout: &Layout, format: Format, writing: &Writing) -> Result<Self> {
        let squares = Squares::of(layout, format)?;
        let (pitch, border) = if layout.is_blocks() { (1, 0) } else { (2, 1) };
        let width = pitch * squares.width + border;
        let tiles = BlockGrid::render(layout, 0)?.tiles;
        let get_block = |tile| if tile == ROCK { Block::Wall } else { Block::Open };
        let mut blocks = memory::collect(tiles.into_iter().map(get_block))?;
        let index = |place: usize| {
            pitch * (place % squares.width) + border + (pitch * (place / squares.width) + border) * width
        };
        let route = squares.route(writing)?;
        for (from, to) in route.iter().zip(route.iter().skip(1)).map(|(&from, &to)| (index(from), index(to)))
        {
            blocks[to] = Block::Route;
            if [2, 2 * width].contains(&from.abs_diff(to))
                && !layout.is_blocks()
                && blocks[from.midpoint(to)] == Block::Open
            {
                blocks[from.midpoint(to)] = Block::Route;
            }
        }
        layout.goals().into_iter().for_each(|goal| blocks[index(squares.place(goal))] = Block::Goal);
        blocks[index(squares.place(layout.start()))] = Block::Start;
        let grid = Self { width, blocks };
        if format.is_read() { grid.make_unambiguous(layout, format) } else { Ok(grid) }
    }

    /// Ensures that a reader takes a map for a map and a maze for a maze, or refuses the layout.
    fn make_unambiguous(self, layout: &Layout, format: Format) -> Result<Self> {
        if !layout.is_blocks() {
            require!(
                !matches!(layout.grid(), AnyGrid::Masked(_)) || self.is_lattice(1),
                ParameterConflict,
                "{} cannot hold this maze's openings into its masked cells; use cells or json",
                format.name()
            );
            return Ok(self);
        }
        // A format without start and goal symbols can fit the lattice where one with them does not.
        let erase_symbol = |&block: &Block| if block == Block::Wall { block } else { Block::Open };
        let unmarked =
            Self { width: self.width, blocks: memory::collect(self.blocks.iter().map(erase_symbol))? };
        if !unmarked.is_lattice(0) && !unmarked.is_lattice(1) {
            return Ok(self);
        }
        // An even width fits no lattice, and a column of wall on the right moves no cell.
        let padded = self.blocks.chunks(self.width).flat_map(|row| row.iter().copied().chain([Block::Wall]));
        Ok(Self { width: self.width + 1, blocks: memory::gather(padded)? })
    }

    /// The maze whose walls these are, if they lie on the usual lattice, and otherwise a map of the open
    /// blocks. `borders` are the thicknesses of outer wall to try.
    pub fn layout(&self, borders: [usize; 2]) -> Result<Layout> {
        let marked = |mark| (0..self.blocks.len()).filter(move |&index| self.blocks[index] == mark);
        if let Some(second) = marked(Block::Start).nth(1) {
            let (x, y) = (second % self.width + 1, self.height() - second / self.width);
            return Err(crate::Error::Parse(
                format!("it has more than one start; one is in row {y}, column {x}").into(),
            ));
        }
        let (start, goals) = (marked(Block::Start).next(), memory::gather(marked(Block::Goal))?);
        match borders.into_iter().find(|&border| self.is_lattice(border)) {
            Some(border) => self.lattice(border, start, goals)?.infer_and_finish(false),
            None => self.map(start, goals)?.finish(),
        }
    }

    #[inline(always)]
    fn is_open(&self, x: usize, y: usize, [right, up]: [isize; 2]) -> bool {
        let (x, y) = (x.wrapping_add_signed(right), y.wrapping_add_signed(up));
        x < self.width
            && self
                .blocks
                .get(y.saturating_mul(self.width).saturating_add(x))
                .is_some_and(|&block| block != Block::Wall)
    }

    #[inline(always)]
    fn open_sides(&self, x: usize, y: usize) -> Sides {
        (0..4).fold(Sides::NONE, |sides, side| {
            sides | Sides::only(side).when(self.is_open(x, y, STEPS[side as usize]))
        })
    }

    /// Whether cells on every second block, with walls between them, are joined just as the blocks are.
    pub fn is_lattice(&self, border: usize) -> bool {
        let (width, height) = (self.width, self.height());
        let exterior = std::cell::LazyCell::new(|| self.find_exterior(border));
        let fits = |(x, y): (usize, usize)| {
            let block = self.blocks[x + y * width];
            let on_border = border == 1 && (x == 0 || y == 0 || x == width - 1 || y == height - 1);
            match ((x + border) % 2, (y + border) % 2, block) {
                // A solid cell has no passage, unless it is masked and an entrance leads into it.
                (0, 0, Block::Wall) => self.open_sides(x, y).iter().all(|side| {
                    self.is_entrance(x, y, STEPS[side as usize])
                        && exterior[x / 2 + y / 2 * width.div_ceil(2)]
                }),
                (0, 0, _) | (_, _, Block::Wall) => true,
                // An open post between two walls would be a way through.
                (1, 1, Block::Open | Block::Route) => {
                    !on_border && ![0b0101, 0b1010].contains(&self.open_sides(x, y).0)
                }
                (1, 1, _) => false,
                (_, _, Block::Start | Block::Goal) => on_border,
                _ => true,
            }
        };
        width % 2 == 1
            && height % 2 == 1
            && width.min(height) > 2 * border
            && self.blocks.iter().any(|&block| block != Block::Wall)
            && (0..height).all(|y| (0..width).all(|x| fits((x, y))))
    }

    /// Whether the side of the solid cell at `x`, `y` is a gap between two corner posts, with an open cell beyond.
    fn is_entrance(&self, x: usize, y: usize, [right, up]: [isize; 2]) -> bool {
        self.is_open(x, y, [2 * right, 2 * up])
            && !self.is_open(x, y, [right + up, up + right])
            && !self.is_open(x, y, [right - up, up - right])
    }

    /// Marks the solid cells that are connected to the border through solid cells. The cell at the block `x`, `y`
    /// has the index `x / 2 + y / 2 * width.div_ceil(2)`.
    fn find_exterior(&self, border: usize) -> Vec<bool> {
        let (width, height) = (self.width, self.height());
        let mut is_exterior = vec![false; width.div_ceil(2) * height.div_ceil(2)];
        let columns = (border..width).step_by(2).flat_map(|x| [[x, border], [x, height - 1 - border]]);
        let rows = (border..height).step_by(2).flat_map(|y| [[border, y], [width - 1 - border, y]]);
        let mut pending: Vec<[usize; 2]> = columns.chain(rows).collect();
        while let Some([x, y]) = pending.pop() {
            if x < width
                && y < height
                && self.blocks[x + y * width] == Block::Wall
                && !std::mem::replace(&mut is_exterior[x / 2 + y / 2 * width.div_ceil(2)], true)
            {
                pending
                    .extend(STEPS.map(|[right, up]| {
                        [x.wrapping_add_signed(2 * right), y.wrapping_add_signed(2 * up)]
                    }));
            }
        }
        is_exterior
    }

    fn lattice(&self, border: usize, start: Option<usize>, goals: Vec<usize>) -> Result<Draft> {
        let [width, height] = [self.width, self.height()].map(|count| count / 2 + 1 - border);
        let mut open = memory::reserved(width * height)?;
        for y in 0..height {
            let centers = (0..width).map(|x| (2 * x + border, 2 * y + border));
            open.extend(centers.map(|(x, y)| self.open_sides(x, y).when(self.is_open(x, y, [0, 0]))));
        }
        // A mark in a gap belongs to the cell inside it.
        let place = |index: usize| {
            (index % self.width / 2).min(width - 1) + (index / self.width / 2).min(height - 1) * width
        };
        Ok(Draft {
            width,
            open,
            start: start.map(place),
            goals: goals.into_iter().map(place).collect(),
            kept: None,
        })
    }

    fn map(&self, start: Option<usize>, goals: Vec<usize>) -> Result<Draft> {
        let grid = Square::new(
            u32::try_from(self.width).unwrap_or(u32::MAX),
            u32::try_from(self.height()).unwrap_or(u32::MAX),
        )?;
        let kept = memory::collect(self.blocks.iter().map(|&block| block != Block::Wall))?;
        let is_kept = |cell: Cell| kept[cell as usize];
        let open = memory::collect(
            grid.spots().map(|spot| grid.sides_toward(spot, is_kept).when(is_kept(spot.cell))),
        )?;
        Ok(Draft { width: self.width, open, start, goals, kept: Some(kept) })
    }
}
