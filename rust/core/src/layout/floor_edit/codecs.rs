//! A block grid as text and as pixels.

use glam::{IVec2, ivec2};

use super::block_grid::{BlockGrid, UNSPECIFIED};
use crate::{
    Error, Layout, LinkKind, Result,
    error::require,
    formats::Picture,
    grid::Cell,
    layout::{
        coordinates::{get_index, iterate_positions},
        dungeon::tile::{CHARACTERS, CORRIDOR, ROCK},
    },
    memory,
};

const START_COLOR: [u8; 4] = [0x1f, 0xb1, 0x4c, 0xff];
const GOAL_COLOR: [u8; 4] = [0xe8, 0x2c, 0x2c, 0xff];
// These are light and neither green nor red, so they decode as open blocks.
const LINK_COLOR: [u8; 4] = [0x9c, 0xc4, 0xff, 0xff];
const KEY_COLOR: [u8; 4] = [0xff, 0xe0, 0x60, 0xff];
const LOCK_COLOR: [u8; 4] = [0xd8, 0xb0, 0xff, 0xff];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symbol {
    Tile(u8),
    Start,
    Goal,
}

/// The cells of stairs and bridges, each with its character.
fn list_link_cells(layout: &Layout) -> impl Iterator<Item = (Cell, u8)> {
    layout.links().iter().flat_map(|link| {
        let characters: &[u8] = match link.kind {
            LinkKind::Stair => b"<>",
            LinkKind::Bridge => b"==",
            LinkKind::Wrap => b"",
        };
        link.ends.into_iter().map(|(cell, _)| cell).zip(characters.iter().copied())
    })
}

fn parse_character(character: char, is_dungeon: bool) -> Option<Symbol> {
    match u8::try_from(character.to_ascii_lowercase()).ok()? {
        b's' => Some(Symbol::Start),
        b'e' => Some(Symbol::Goal),
        byte if is_dungeon => {
            CHARACTERS.iter().position(|&known| known == byte).map(|tile| Symbol::Tile(tile as u8))
        }
        b'#' => Some(Symbol::Tile(ROCK)),
        b' ' | b'.' | b'+' | b'<' | b'>' | b'=' => Some(Symbol::Tile(CORRIDOR)),
        _ => None,
    }
}

/// Whether most visible characters of `text` are those of a floor of `layout`.
pub fn is_floor_text(text: &str, layout: &Layout) -> bool {
    let visible = || text.chars().filter(|character| !character.is_whitespace());
    let is_known = |&character: &char| parse_character(character, layout.dungeon().is_some()).is_some();
    2 * visible().filter(is_known).count() > visible().count()
}

fn classify_pixel(pixel: [u8; 4]) -> Symbol {
    let [red, green, blue, alpha] = pixel.map(i32::from);
    if alpha < 128 {
        Symbol::Tile(UNSPECIFIED)
    } else if red - green.max(blue) > 110 && (green - blue).abs() < 50 {
        Symbol::Goal
    } else if green - red.max(blue) > 70 {
        Symbol::Start
    } else {
        let luma = (77 * red + 150 * green + 29 * blue) >> 8;
        Symbol::Tile(if luma < 128 { ROCK } else { UNSPECIFIED })
    }
}

/// Pixels per block: 1, unless `picture` is a whole multiple of `size` and consists of uniform squares.
fn find_scale(picture: &Picture, size: IVec2) -> usize {
    let scale = picture.width / size.x as usize;
    if scale < 2 || [picture.width, picture.height] != size.to_array().map(|count| count as usize * scale) {
        return 1;
    }
    let to_center = |coordinate: usize| coordinate / scale * scale + scale / 2;
    let matches_center = |&(index, &pixel): &(usize, &[u8; 4])| {
        let center = to_center(index % picture.width) + to_center(index / picture.width) * picture.width;
        classify_pixel(pixel) == classify_pixel(picture.pixels[center])
    };
    let match_count = picture.pixels.iter().enumerate().filter(matches_center).count();
    if 4 * match_count >= 3 * picture.pixels.len() { scale } else { 1 }
}

impl BlockGrid {
    /// Overwrites the elements of `values`, one per block, at the given cells on `level`.
    fn draw_cells<T>(
        &self,
        values: &mut [T],
        (layout, level): (&Layout, u32),
        cells: impl Iterator<Item = (Cell, T)>,
    ) -> Result<()> {
        let coordinates = layout.get_coordinates()?;
        for (cell, value) in cells.filter(|(cell, _)| coordinates.get_level(*cell) == level) {
            let block = layout.get_center_block(coordinates.get_position(cell));
            values[get_index(block, self.size).expect("every cell has a block")] = value;
        }
        Ok(())
    }

    /// The `dungeon` format for a dungeon, and otherwise the `blocks` format with stairs and bridges.
    pub(super) fn to_text(&self, layout: &Layout, level: u32) -> Result<String> {
        let alphabet = match layout.dungeon() {
            Some(_) => CHARACTERS,
            None if layout.is_blocks() => b"#...",
            None => b"#   ",
        };
        let mut characters = memory::collect(self.tiles.iter().map(|&tile| alphabet[tile as usize]))?;
        if layout.dungeon().is_none() {
            let goals = layout.goals().into_iter().map(|goal| (goal, b'E'));
            let cells = list_link_cells(layout).chain(goals).chain([(layout.start(), b'S')]);
            self.draw_cells(&mut characters, (layout, level), cells)?;
        }
        let mut text = memory::reserved(characters.len() + self.size.y as usize)?;
        for row in characters.chunks(self.size.x as usize).rev() {
            // A row of spaces alone would be skipped as a blank line.
            let space = if row.contains(&b'#') { b' ' } else { b'.' };
            text.extend(row.iter().map(|&character| if character == b' ' { space } else { character }));
            text.push(b'\n');
        }
        Ok(String::from_utf8(text).expect("the characters are ASCII"))
    }

    /// One pixel per block.
    pub(super) fn to_picture(&self, layout: &Layout, level: u32) -> Result<Picture> {
        let get_color = |&tile: &u8| if tile == ROCK { [0, 0, 0, 0xff] } else { [0xff; 4] };
        let mut pixels = memory::collect(self.tiles.iter().map(get_color))?;
        let locks = layout.dungeon().into_iter().flat_map(|dungeon| &dungeon.locks);
        let cells = list_link_cells(layout)
            .map(|(cell, _)| (cell, LINK_COLOR))
            .chain(locks.flat_map(|lock| [(lock.passage[0], LOCK_COLOR), (lock.key, KEY_COLOR)]))
            .chain(layout.goals().into_iter().map(|goal| (goal, GOAL_COLOR)))
            .chain([(layout.start(), START_COLOR)]);
        self.draw_cells(&mut pixels, (layout, level), cells)?;
        let width = self.size.x as usize;
        pixels.reverse();
        pixels.chunks_mut(width).for_each(<[_]>::reverse);
        Ok(Picture { width, height: self.size.y as usize, pixels })
    }

    fn set_symbol(&mut self, block: IVec2, symbol: Symbol) -> Result<()> {
        let index = get_index(block, self.size).expect("the block is in the grid");
        self.tiles[index] = if let Symbol::Tile(tile) = symbol { tile } else { UNSPECIFIED };
        match symbol {
            Symbol::Start => memory::push(&mut self.endpoints.starts, block.into()),
            Symbol::Goal => memory::push(&mut self.endpoints.goals, block.into()),
            Symbol::Tile(_) => Ok(()),
        }
    }

    /// Parses an edited copy of `original`, which is a floor of `layout`.
    pub(super) fn from_text(text: &str, layout: &Layout, original: &Self) -> Result<Self> {
        let is_dungeon = layout.dungeon().is_some();
        let lines = text.trim_start_matches('\u{feff}').lines();
        let rows = memory::gather((1_usize..).zip(lines).filter(|(_, row)| !row.trim().is_empty()))?;
        let width = rows.first().map_or(0, |(_, row)| row.trim_end().chars().count());
        require!(
            width * rows.len() <= 64 * text.len(),
            Parse,
            "the rows differ too much in length to form a grid"
        );
        let mut grid = Self::new(width, rows.len())?;
        grid.line_numbers = memory::collect(rows.iter().map(|&(line_number, _)| line_number))?;
        for (y, &(line_number, row)) in (0..).zip(rows.iter().rev()) {
            let create_error =
                |column: usize, cause: String| Error::parse_at("line", line_number, column + 1, cause);
            let length = row.trim_end().chars().count();
            // Editors trim trailing spaces. Where the original had none, a character was deleted instead.
            let is_trimmed = !is_dungeon
                && (row.chars().count() >= width
                    || grid.size != original.size
                    || original.is_open(ivec2(grid.size.x - 1, y)));
            if length > width || length < width && !is_trimmed {
                let cause = format!("this row has {length} blocks, but the first row has {width}");
                return Err(create_error(length.min(width), cause));
            }
            for (x, character) in row.trim_end().chars().chain(std::iter::repeat(' ')).take(width).enumerate()
            {
                let symbol = parse_character(character, is_dungeon).ok_or_else(|| {
                    let expected = if is_dungeon { ". x # o S E" } else { "# . S E or a space" };
                    create_error(x, format!("expected one of {expected}, not {character:?}"))
                })?;
                grid.set_symbol(ivec2(x as i32, y), symbol)?;
            }
        }
        Ok(grid)
    }

    /// Decodes an edited picture of `original`.
    pub(super) fn from_picture(picture: &Picture, original: &Self) -> Result<Self> {
        require!(
            Some(picture.pixels.len()) == picture.width.checked_mul(picture.height),
            InvalidParameter,
            "a picture of {} x {} cannot have {} pixels",
            picture.width,
            picture.height,
            picture.pixels.len()
        );
        let scale = find_scale(picture, original.size);
        let mut grid = Self::new(picture.width / scale, picture.height / scale)?;
        for block in iterate_positions(grid.size) {
            let [x, y] = [block.x, grid.size.y - 1 - block.y].map(|index| index as usize * scale + scale / 2);
            grid.set_symbol(block, classify_pixel(picture.pixels[x + y * picture.width]))?;
        }
        Ok(grid)
    }
}
