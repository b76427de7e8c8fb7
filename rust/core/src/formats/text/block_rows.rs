//! Parses rows of `#`, floor and markers, with one or several characters for each block.

use super::{
    Line,
    grids::{lacks_its_bottom, picture_lines, unexpected, wrong_length},
    lines,
};
use crate::{
    Result,
    error::require,
    formats::blocks::{Block, Blocks},
    grid::MAX_CELLS,
    memory,
};

/// The lines of the grid, without the title and the notes.
pub fn select_rows(text: &str) -> Result<Vec<Line<'_>>> {
    // A word that consists of marker letters is a title, unless it is the start and the goal.
    let is_word = |line: &Line| {
        let trimmed = line.text.trim();
        trimmed.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b' ')
            && !trimmed.bytes().all(|byte| b"SEGseg ".contains(&byte))
    };
    let rows = picture_lines(lines(text).filter(|line| !is_word(line)), b"#.+SEGXFABO@segx")?;
    let (first, last) = (rows[0].number, rows[rows.len() - 1].number);
    if rows.len() == last - first + 1 {
        return Ok(rows);
    }
    memory::gather(lines(text).take(last).skip(first - 1))
}

fn measure_indent(rows: &[Line]) -> usize {
    let non_blank = rows.iter().filter(|row| !row.text.trim().is_empty());
    non_blank.map(|row| row.text.len() - row.text.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0)
}

/// Replaces each run of `pitch` characters by one. Returns `None` as soon as `merge` rejects a run.
fn merge_columns(rows: &[Line], pitch: usize, merge: impl Fn(&[u8]) -> Option<u8>) -> Option<String> {
    let indent = measure_indent(rows);
    let mut output = Vec::new();
    let mut line_number = 1;
    for row in rows {
        output.extend(std::iter::repeat_n(b'\n', row.number - line_number));
        line_number = row.number;
        for run in row.text.trim_end().as_bytes().get(indent..).unwrap_or_default().chunks(pitch) {
            output.push(merge(run)?);
        }
    }
    String::from_utf8(output).ok()
}

/// Converts `# . #` to `#.#`, if every row has separators.
pub fn remove_separators(rows: &[Line]) -> Option<String> {
    let merge = |run: &[u8]| run[1..].iter().all(|&byte| byte == b' ').then_some(run[0]);
    let merged = [2, 3].into_iter().find_map(|pitch| merge_columns(rows, pitch, merge))?;
    merged.lines().any(|row| row.len() >= 3).then_some(merged)
}

/// Converts `##  ##` to `# #`, if every block is `pitch` characters wide.
pub fn remove_repetition(rows: &[Line], pitch: usize) -> Option<String> {
    merge_columns(rows, pitch, |run| {
        if run.contains(&b'#') {
            return (run.len() == pitch && run.iter().all(|&byte| byte == b'#')).then_some(b'#');
        }
        let mut markers = run.iter().filter(|byte| !b" .+".contains(byte));
        match markers.next() {
            Some(&marker) => markers.all(|&other| other == marker).then_some(marker),
            None => run.iter().copied().max(),
        }
    })
}

/// Parses rows with one character for each block. With `is_space_wall`, spaces are never padding.
pub fn parse_rows(text: &str, rows: Vec<Line>, is_space_wall: bool) -> Result<Blocks> {
    // A straight corridor between two gaps is a blank line, which only the lattice tells from a stray one.
    let blank_count = rows.iter().filter(|row| row.text.trim().is_empty()).count();
    if blank_count == 1
        && !rows.iter().any(|row| row.text.contains('.'))
        && let Ok(grid) = parse_blocks(text, rows.clone(), is_space_wall, true)
        && grid.is_lattice(1)
    {
        return Ok(grid);
    }
    parse_blocks(text, rows, is_space_wall, false)
}

fn parse_blocks(
    text: &str,
    mut rows: Vec<Line>,
    is_space_wall: bool,
    keeps_blank_rows: bool,
) -> Result<Blocks> {
    let top = rows[0].text.trim();
    let has_top_wall = !is_space_wall
        && top.starts_with('#')
        && top.ends_with('#')
        && 4 * top.matches('#').count() >= 2 * top.len() + 2
        && !top.contains("  ");
    let indent = if has_top_wall { measure_indent(&rows) } else { 0 };
    // Without an outer wall, trailing spaces are blocks if they make all rows equally long.
    let has_equal_rows =
        !has_top_wall && rows.iter().all(|row| row.text.is_empty() || row.text.len() == rows[0].text.len());
    require!(
        has_equal_rows || !is_space_wall,
        Parse,
        "with `invert` a space is a wall, so all rows must have the same length, including trailing spaces"
    );
    let get_length =
        |row: &Line| if has_equal_rows { row.text } else { row.text.trim_end() }.len().saturating_sub(indent);
    rows.retain(|row| keeps_blank_rows || get_length(row) > 0);
    let width =
        if has_top_wall { get_length(&rows[0]) } else { rows.iter().map(get_length).max().unwrap_or(0) };
    let has_spaces =
        rows.iter().any(|row| row.text.trim_end().get(indent..).is_some_and(|text| text.contains(' ')));
    let has_dots = rows.iter().any(|row| row.text.contains('.'));
    require!(
        width.saturating_mul(rows.len()) <= 4 * MAX_CELLS as usize,
        Limit,
        "it has {} rows of {width} blocks, which is too many",
        rows.len()
    );
    // Short rows are padded, so a small file could otherwise allocate a large grid.
    require!(
        width * rows.len() <= 64 * text.len(),
        Parse,
        "its rows differ too much in length to be one picture"
    );

    let mut blocks = memory::reserved(width * rows.len())?;
    let mut goal_letter = None;
    for (index, row) in rows.iter().enumerate() {
        let length = get_length(row);
        let bytes = &row.text.as_bytes().get(indent..).unwrap_or_default()[..length.min(width)];
        let row_start = blocks.len();
        blocks.extend(bytes.iter().map(|&byte| if byte == b'#' { Block::Wall } else { Block::Open }));
        let is_plain = |byte: u8| (byte == b'#') | (byte == b' ') | (byte == b'.') | (byte == b'+');
        if !bytes.iter().fold(true, |is_row_plain, &byte| is_row_plain & is_plain(byte)) {
            for x in (0..bytes.len()).filter(|&x| !is_plain(bytes[x])) {
                blocks[row_start + x] = parse_marker(row, indent + x, &mut goal_letter)?;
            }
        }
        if length < width && index + 1 == rows.len() && (has_top_wall || !has_spaces) {
            return Err(row.cut_off(format_args!("this row has {length} blocks of {width}")));
        } else if length > width || length < width && !has_spaces && has_dots {
            return Err(wrong_length(row, length, width));
        }
        blocks.resize(row_start + width, Block::Open);
    }
    let count_gaps = |row: &[Block]| row.iter().filter(|&&block| block != Block::Wall).count();
    let has_left_wall =
        blocks.iter().step_by(width).filter(|&&block| block == Block::Wall).count() + 2 >= rows.len();
    // A map with its start and goal, such as a cave, need not have an outer wall or the posts of a maze.
    let is_marked_map = has_dots
        && goal_letter.is_some()
        && blocks.contains(&Block::Start)
        && blocks
            .chunks(width)
            .step_by(2)
            .any(|row| row.iter().step_by(2).any(|&block| block != Block::Wall));
    if has_top_wall
        && has_left_wall
        && !is_marked_map
        && lacks_its_bottom(
            count_gaps(&blocks[..width]),
            count_gaps(&blocks[blocks.len() - width..]),
            width / 2,
        )
    {
        return Err(rows[rows.len() - 1].cut_off("its last row is no outer wall"));
    }
    Blocks::from_top(width, blocks)
}

/// Parses the start or goal at `offset`. `goal_letter` is the letter of the goals found so far.
pub fn parse_marker(row: &Line, offset: usize, goal_letter: &mut Option<u8>) -> Result<Block> {
    let letter = row.text.as_bytes()[offset].to_ascii_uppercase();
    match letter {
        b'S' | b'A' | b'O' | b'@' => Ok(Block::Start),
        // Two different letters may be an entrance and an exit, and a repeated X may be a route.
        b'E' | b'G' | b'X' | b'F' | b'B' => match goal_letter.replace(letter) {
            Some(previous) if previous != letter || !b"EG".contains(&letter) => Err(row.error(
                offset,
                format_args!(
                    "{} is ambiguous after the goal {}; mark the start with S, and every goal with E or every goal with G",
                    char::from(letter),
                    char::from(previous)
                ),
            )),
            _ => Ok(Block::Goal),
        },
        _ => Err(unexpected(row, offset, "a wall, floor, S for the start, or E or G for a goal")),
    }
}
