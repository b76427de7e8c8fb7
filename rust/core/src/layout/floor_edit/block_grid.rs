//! One floor of a layout as a grid of blocks.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Layout, Result,
    error::require,
    grid::Cell,
    layout::{
        coordinates::{Coordinates, SIDE_STEPS, get_index},
        dungeon::tile::{CORRIDOR, ROCK},
    },
    memory,
};

/// The tile of an open block whose kind the source does not state, such as a white pixel.
pub const UNSPECIFIED: u8 = 4;

/// The block positions of the start and goal symbols, in row-major order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Endpoints {
    pub starts: Vec<[i32; 2]>,
    pub goals: Vec<[i32; 2]>,
}

/// A maze has a block for each cell, side and corner. A dungeon or a map has one for each cell.
pub struct BlockGrid {
    pub size: IVec2,
    /// The dungeon tile of each block, row-major from the bottom. An open block of a maze is a corridor.
    pub tiles: Vec<u8>,
    pub endpoints: Endpoints,
    /// For a parsed text, the line number of each row from the top.
    pub line_numbers: Vec<usize>,
}

impl Layout {
    /// The distance in blocks between the centers of adjacent cells.
    pub(super) fn block_pitch(&self) -> i32 {
        if self.is_blocks() { 1 } else { 2 }
    }

    /// The block at the center of the cell at `position`.
    pub(super) fn get_center_block(&self, position: IVec2) -> IVec2 {
        self.block_pitch() * (position + 1) - 1
    }

    pub(super) fn get_coordinates(&self) -> Result<Coordinates<'_>> {
        Coordinates::new(self.grid()).ok_or_else(|| {
            let shape = self.grid().shape().name();
            Error::ParameterConflict(
                format!("only square cells can be edited as blocks, and shape is {shape}").into(),
            )
        })
    }
}

impl BlockGrid {
    /// Renders the floor with the zero-based index `level`.
    pub fn render(layout: &Layout, level: u32) -> Result<Self> {
        let coordinates = layout.get_coordinates()?;
        let size = layout.get_center_block(coordinates.size);
        let width = size.x as usize;
        let get_block = |cell: Cell| layout.get_center_block(coordinates.get_position(cell));
        let mut tiles: Vec<u8> = memory::zeroed(width * size.y as usize)?;
        for cell in coordinates.get_cells(level) {
            let block = get_block(cell);
            let center = block.x as usize + block.y as usize * width;
            if layout.is_blocks() {
                tiles[center] = layout.dungeon().map_or(CORRIDOR, |dungeon| dungeon.tiles[cell as usize]);
            } else if !layout.is_filled(cell) {
                tiles[center] = CORRIDOR;
                for side in layout.open_sides()[cell as usize].iter() {
                    let step = SIDE_STEPS[side as usize];
                    tiles[center.wrapping_add_signed((step.x + step.y * size.x) as isize)] = CORRIDOR;
                }
            }
        }
        if !layout.is_blocks() {
            for y in (2..size.y as usize - 1).step_by(2) {
                for corner in (2..width - 1).step_by(2).map(|x| x + y * width) {
                    let sides = [corner - 1, corner + 1, corner - width, corner + width];
                    if sides.iter().all(|&side| tiles[side] != ROCK) {
                        tiles[corner] = CORRIDOR;
                    }
                }
            }
        }
        let get_blocks = |cells: Vec<Cell>| {
            let visible = cells.into_iter().filter(|&cell| coordinates.get_level(cell) == level);
            visible.map(|cell| get_block(cell).into()).collect()
        };
        // The start symbol hides a goal in the same cell.
        let goals = layout.goals().into_iter().filter(|&goal| goal != layout.start()).collect();
        let endpoints = Endpoints { starts: get_blocks(vec![layout.start()]), goals: get_blocks(goals) };
        Ok(Self { size, tiles, endpoints, line_numbers: Vec::new() })
    }

    /// A grid of walls.
    pub(super) fn new(width: usize, height: usize) -> Result<Self> {
        let max_block_count = i32::MAX as usize;
        require!(
            (1..=max_block_count).contains(&width.saturating_mul(height)),
            Limit,
            "a floor must have from 1 to {max_block_count} blocks, not {width} x {height}"
        );
        Ok(Self {
            size: IVec2::new(width as i32, height as i32),
            tiles: memory::zeroed(width * height)?,
            endpoints: Endpoints::default(),
            line_numbers: Vec::new(),
        })
    }

    /// Blocks outside the grid are rock.
    #[inline]
    pub(super) fn get_tile(&self, block: IVec2) -> u8 {
        get_index(block, self.size).map_or(ROCK, |index| self.tiles[index])
    }

    #[inline]
    pub(super) fn is_open(&self, block: IVec2) -> bool {
        self.get_tile(block) != ROCK
    }

    /// FNV-1a of the size and tiles. It is stored in .blend files, so it must not depend on the platform.
    pub(super) fn compute_digest(&self) -> u64 {
        let bytes = self.size.x.to_le_bytes().into_iter().chain(self.tiles.iter().copied());
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }

    /// An error at the block nearest to `block`, with rows and columns counted from 1 at the top left.
    pub(super) fn create_error(&self, block: IVec2, cause: impl std::fmt::Display) -> Error {
        let nearest = block.clamp(IVec2::ZERO, self.size - 1);
        let row_index = (self.size.y - 1 - nearest.y) as usize;
        let row = self.line_numbers.get(row_index).copied().unwrap_or(row_index + 1);
        Error::parse_at("row", row, nearest.x as usize + 1, cause)
    }
}
