//! Detects the format of a text from its contents.

use super::{Line, Syntax, bits, cells, filled, grids::picture_lines, line_art, num, topology};
use crate::{
    Error, Result,
    formats::{
        Format, Reading,
        blocks::{Block, Blocks},
    },
    memory,
    parameter::listed,
};

/// The first non-blank lines, trimmed and truncated, so that detection takes constant time.
pub fn sample_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    const MAX_LINE_COUNT: usize = 50;
    const MAX_LINE_LENGTH: usize = 400;
    filled(text).take(MAX_LINE_COUNT).map(|line| {
        let trimmed = line.text.trim();
        &trimmed[..trimmed.floor_char_boundary(MAX_LINE_LENGTH)]
    })
}

/// Whether a line is a title or a note. A grid row has at most a wall letter and a floor letter besides its
/// start and goal.
pub fn is_prose(line: &str) -> bool {
    let letters = line.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_uppercase());
    let letter_set = letters.fold(0_u32, |set, letter| set | 1 << (letter - b'A'));
    let has_lowercase_vowel = line.contains(['a', 'i', 'u']);
    letter_set.count_ones() > 4 || letter_set.count_ones() > 2 && has_lowercase_vowel
}

/// The error for a text that no reader accepts.
pub fn create_unknown_format_error() -> Error {
    let names = listed(Format::ALL.iter().filter(|format| format.is_read()).map(|format| format.name()));
    Error::Parse(format!("it is in none of the formats that are read: {names}").into())
}

/// Whether the text is a layout in Mazesmith's JSON format.
pub fn is_layout_json(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains("\"mazesmith_layout\"")
}

/// Detects every format that is not a plain grid of blocks.
pub fn detect_wall_format(text: &str) -> Option<Format> {
    for line in sample_lines(text) {
        let prefix: String = line.chars().filter(|character| !character.is_whitespace()).take(16).collect();
        match prefix.to_lowercase().as_bytes() {
            [b'{', ..] => return Some(Format::Json),
            [b'x' | b'y', b'=', ..] => return Some(Format::Cells),
            prefix if prefix.starts_with(b"typeoctile") => return Some(Format::MovingAi),
            _ if cells::is_cell(line) && line.matches('=').count() == 6 => return Some(Format::Cells),
            _ => {}
        }
    }
    if num::is_num(text) {
        return Some(Format::Num);
    }
    line_art::detect_format(text)
}

/// Chooses among `bits`, `dungeon` and `blocks`.
pub fn detect_grid_format(text: &str, reading: &Reading, syntax: Syntax) -> Result<Format> {
    let bit_row_count = sample_lines(text).filter(|line| bits::is_bit_row(line)).count();
    let other_row_count =
        sample_lines(text).filter(|line| !bits::is_bit_row(line) && !is_prose(line)).count();
    if bit_row_count >= other_row_count.max(1) {
        return Ok(Format::Bits);
    }
    let is_room_row = |line: Line| {
        let row = line.text.trim().as_bytes();
        (row.contains(&b'x') || row.contains(&b'X')) && row.iter().all(|byte| b".x#oXO".contains(byte))
    };
    let is_tile_row = |line: &&str| line.bytes().all(|byte| b".x#oXO".contains(&byte));
    let is_mostly_tiles = 2 * sample_lines(text).filter(is_tile_row).count() >= other_row_count;
    if syntax == Syntax::Compact
        && is_mostly_tiles
        && filled(text).any(is_room_row)
        && is_dungeon(text, reading.invert)?
    {
        return Ok(Format::Dungeon);
    }
    Ok(Format::Blocks)
}

/// Tells a dungeon, whose `x` is a room, from a maze whose `X` is the wall or the goal.
fn is_dungeon(text: &str, invert: bool) -> Result<bool> {
    let rows = picture_lines(filled(text), b".x#oXOSEG")?;
    let rows = memory::collect(rows.iter().map(|row| row.text.trim().as_bytes()))?;
    let mut histogram = [0_usize; 256];
    rows.iter().copied().flatten().for_each(|&byte| histogram[usize::from(byte)] += 1);
    let count = |symbols: &[u8]| symbols.iter().map(|&byte| histogram[usize::from(byte)]).sum::<usize>();
    let [room_count, corridor_count, door_count] = [&b"xX"[..], b"#", b"oO"].map(count);
    // A maze may have one X as its goal and one O as its start, but not in lower case.
    if corridor_count > 0 && door_count > 0 && (room_count > 1 || room_count == 1 && count(b"XO") == 0) {
        return Ok(true);
    }
    if invert || count(b".x#oXO") < histogram.iter().sum() {
        return Ok(false);
    }
    let width = rows[0].len();
    if rows.iter().any(|row| row.len() != width) {
        // The dungeon reader reports the row.
        return Ok(true);
    }

    // The walls of a maze are one block thick, and a room is wider.
    let has_wide_room = || {
        rows.array_windows().any(|[upper, lower]| {
            (1..width).any(|x| !upper[x - 1..=x].contains(&b'.') && !lower[x - 1..=x].contains(&b'.'))
        })
    };
    let has_only_doors = corridor_count == 0 && door_count > 0 && count(b"XO") == 0 && count(b".") > 0;
    if has_only_doors && (door_count > 1 || has_wide_room()) {
        return Ok(true);
    }

    let wall = if corridor_count > 0 { b'#' } else { b'x' };
    let to_block = |byte: &u8| if byte.eq_ignore_ascii_case(&wall) { Block::Wall } else { Block::Open };
    let is_repeated = |pitch: &usize| {
        width.is_multiple_of(*pitch)
            && rows
                .iter()
                .flat_map(|row| row.chunks(*pitch))
                .all(|run| run.iter().all(|&byte| byte == run[0]))
    };
    let pitch = [4, 3, 2].into_iter().find(is_repeated).unwrap_or(1);
    let blocks = memory::gather(rows.iter().flat_map(|row| row.iter().step_by(pitch)).map(to_block))?;
    let grid = Blocks::from_top(width / pitch, blocks)?;
    let is_maze = topology::is_enclosed(&grid)
        && (topology::fills_interior(&grid) || 4 * count(b".") > width * rows.len());
    if is_maze && (wall == b'x' || room_count == 1) {
        return Ok(false);
    }
    let is_plausible_dungeon = if door_count > 0 || count(b".") == 0 {
        true
    } else if wall == b'#' {
        !is_maze && (room_count > 1 || count(b"X") == 0)
    } else {
        has_wide_room() && (count(b"X") == 0 || topology::is_connected(&topology::invert_blocks(&grid)?)?)
    };
    if is_plausible_dungeon {
        return Ok(true);
    }
    let meaning = if wall == b'#' { "# as wall and X as the goal" } else { "X as wall" };
    Err(Error::Parse(crate::message!(
        "the grid is ambiguous: format 'blocks' reads {meaning}, and format 'dungeon' reads X as a room; give `format`"
    ).into()))
}
