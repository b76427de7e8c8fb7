//! The `blocks` format: a grid with any wall symbol, which is translated to `#` before the rows are parsed.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

use super::{
    Line, Syntax, block_rows,
    detect::{create_unknown_format_error, is_prose, sample_lines},
    filled, lines, topology,
};
use crate::{Error, Layout, Result, error::require, formats::blocks::Blocks, memory};

/// Conventional wall symbols. Of two in one grid, the earlier one is the wall.
const WALL_SYMBOLS: &str = "#█⬛🧱▓■◼X@*%W▒";
/// Symbols that are floor by convention, besides the space.
const FLOOR_SYMBOLS: &str = "._-·•";
const MARKER_SYMBOLS: &str = "SEG+";

/// The symbols of a grid, in upper case.
struct Alphabet {
    wall: char,
    /// The floor symbol, if it is neither a space nor a dot.
    floor: Option<char>,
}

/// The symbols in `rows` by descending frequency.
fn count_symbols<'a>(rows: impl Iterator<Item = &'a str>) -> Vec<(char, usize)> {
    let mut counts = BTreeMap::new();
    for symbol in rows.flat_map(str::chars).filter(|&symbol| !symbol.is_whitespace() && symbol != '\u{fe0f}')
    {
        *counts.entry(symbol.to_ascii_uppercase()).or_insert(0) += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

fn detect_alphabet(text: &str) -> Option<Alphabet> {
    let sample = sample_lines(text).filter(|line| !is_prose(line));
    let is_solid = |symbol: char| !FLOOR_SYMBOLS.contains(symbol) && !MARKER_SYMBOLS.contains(symbol);
    // A line of one repeated symbol may underline a title.
    let mixed_rows = sample.clone().filter(|line| line.chars().any(|symbol| !line.starts_with(symbol)));
    let counts = count_symbols(mixed_rows);
    let top = counts.iter().copied().find(|&(symbol, _)| is_solid(symbol));
    let hash_count = sample.clone().map(|line| line.matches('#').count()).sum::<usize>();
    let wall = match top {
        Some((symbol, count)) if count > 4 * hash_count => symbol,
        None if hash_count == 0 => counts.iter().find(|&&(symbol, count)| symbol == '+' && count > 4)?.0,
        _ => '#',
    };

    let has_wall = |line: &&str| line.chars().any(|symbol| symbol.to_ascii_uppercase() == wall);
    let other = count_symbols(sample.filter(has_wall))
        .into_iter()
        .find(|&(symbol, _)| symbol != wall && !MARKER_SYMBOLS.contains(symbol));
    let floor = other.filter(|&(symbol, count)| symbol != '.' && count > 2).map(|(symbol, _)| symbol);
    let get_rank = |symbol: char| WALL_SYMBOLS.find(symbol).unwrap_or(usize::MAX);
    Some(match floor {
        Some(floor) if get_rank(floor) < get_rank(wall) => Alphabet { wall: floor, floor: Some(wall) },
        _ => Alphabet { wall, floor },
    })
}

/// Replaces the wall by `#` and the floor by `.`, and keeps every line and column number.
fn translate_symbols<'a>(text: &'a str, alphabet: &Alphabet) -> Result<Cow<'a, str>> {
    if alphabet.wall == '#' && alphabet.floor.is_none() && !text.contains('\u{a0}') {
        return Ok(text.into());
    }
    memory::ensure_room(text.len())?;
    let translate = |symbol: char| match symbol.to_ascii_uppercase() {
        upper if upper == alphabet.wall => '#',
        upper if Some(upper) == alphabet.floor => '.',
        '\u{a0}' | '\u{3000}' => ' ',
        '#' => '?',
        _ => symbol,
    };
    Ok(text.chars().filter(|&symbol| symbol != '\u{fe0f}').map(translate).collect())
}

/// Reads a grid of symbols. With `is_explicit`, the caller chose the format, so the wall symbol is not in doubt.
pub fn read(text: &str, invert: bool, is_explicit: bool, syntax: Syntax) -> Result<Layout> {
    let is_default_row = |line: Line| {
        let row = line.text.trim();
        row.contains(['#', 'S']) && row.bytes().all(|byte| b"#. +SEG".contains(&byte))
    };
    let alphabet = match detect_alphabet(text) {
        Some(alphabet) => alphabet,
        None if is_explicit || filled(text).any(is_default_row) => Alphabet { wall: '#', floor: None },
        None => return Err(create_unknown_format_error()),
    };
    let is_known_wall = WALL_SYMBOLS.contains(alphabet.wall);
    let translated = translate_symbols(text, &alphabet)?;
    let mut rows = match block_rows::select_rows(&translated) {
        Err(error) if error.is_rejection() && !is_explicit => return Err(create_unknown_format_error()),
        result => result?,
    };
    if !is_explicit && !is_known_wall && rows.len() < 3 {
        return Err(create_unknown_format_error());
    }

    let has_dots = rows.iter().any(|row| row.text.contains('.'));
    let is_literal = is_explicit && alphabet.wall == '#' && syntax == Syntax::Compact;
    let unseparated = if has_dots || !is_literal { block_rows::remove_separators(&rows) } else { None };
    if let Some(unseparated) = &unseparated {
        rows = block_rows::select_rows(unseparated)?;
    }
    let has_solid_floor = alphabet.floor.is_some_and(|floor| !FLOOR_SYMBOLS.contains(floor));
    if let Some(floor) = alphabet.floor.filter(|_| has_solid_floor) {
        // Beside spaces, a second symbol is a route if it is conventional for one; otherwise it may be a wall.
        let has_spaces = rows.iter().any(|row| row.text.trim().contains(' '));
        let has_original_dots = sample_lines(text).any(|line| line.contains('.') && !is_prose(line));
        require!(
            !has_spaces && !has_original_dots
                || "*O".contains(floor) && parse_grid(&translated, rows.clone(), false, true)?.is_lattice(1),
            Parse,
            "the grid has both {:?} and {floor:?} besides its floor; use one symbol for every wall",
            alphabet.wall
        );
    }
    let is_space_wall = invert && !has_dots;
    if is_space_wall && unseparated.is_none() {
        rows = include_blank_rows(&translated, &rows)?;
    }
    // Only the lattice with an outer wall shows that # is not a dungeon's corridor.
    let may_be_dungeon = alphabet.wall == '#'
        && alphabet.floor.is_none()
        && syntax == Syntax::Compact
        && unseparated.is_none()
        && rows.iter().all(|row| row.text.trim().bytes().all(|byte| b"#.".contains(&byte)));
    let grid = parse_grid(&translated, rows, is_space_wall, !is_literal && !invert)?;

    if invert {
        return topology::invert_blocks(&grid)?.layout([1, 0]);
    } else if is_explicit {
        return grid.layout([1, 0]);
    }
    require!(
        !may_be_dungeon || grid.is_lattice(1),
        Parse,
        "it has only # and ., so it could be blocks, where # is wall, or dungeon, where # is corridor; give `format`"
    );
    if alphabet.wall == '#' && !has_solid_floor
        || topology::is_enclosed(&grid) && topology::fills_interior(&grid)
    {
        return grid.layout([1, 0]);
    }
    let inverted = topology::invert_blocks(&grid)?;
    if has_solid_floor && topology::is_enclosed(&inverted) && topology::fills_interior(&inverted) {
        return inverted.layout([1, 0]);
    } else if is_known_wall && grid.is_lattice(0) && topology::is_connected(&grid)? {
        return grid.layout([0, 1]);
    }
    Err(Error::Parse(crate::message!(
        "the grid has no outer wall, so it is ambiguous: format 'blocks' reads {:?} as wall, and `invert` reads it as \
         floor; give `format` or `invert`",
        alphabet.wall
    ).into()))
}

/// Adds the lines of spaces above and below `rows` that are as long as the first row.
fn include_blank_rows<'a>(text: &'a str, rows: &[Line<'a>]) -> Result<Vec<Line<'a>>> {
    let numbers = rows[0].number..=rows[rows.len() - 1].number;
    let is_blank_row = |line: &Line| line.text.len() == rows[0].text.len() && line.text.trim().is_empty();
    memory::gather(lines(text).filter(|line| numbers.contains(&line.number) || is_blank_row(line)))
}

/// Parses the rows. With `allows_repetition`, blocks may be several characters wide.
fn parse_grid(text: &str, rows: Vec<Line>, is_space_wall: bool, allows_repetition: bool) -> Result<Blocks> {
    for pitch in [2, 3, 4].into_iter().filter(|_| allows_repetition) {
        let Some(merged) = block_rows::remove_repetition(&rows, pitch) else { continue };
        match block_rows::select_rows(&merged).and_then(|rows| block_rows::parse_rows(&merged, rows, false)) {
            Ok(grid) if topology::is_enclosed(&grid) && grid.is_lattice(1) => return Ok(grid),
            // A map has dots, and its columns may repeat by chance.
            Err(error) if !merged.contains('.') => return Err(error),
            _ => {}
        }
    }
    block_rows::parse_rows(text, rows, is_space_wall)
}
