//! The micromouse `.num` format: a line `x y north east south west` for each cell, where 1 is a wall.

use super::{Line, detect::sample_lines, filled, grids::lacks_its_bottom};
use crate::{
    Layout, Result,
    error::require,
    formats::squares::{Draft, Squares},
    grid::{MAX_CELLS, Sides},
    memory,
};

/// The side of each wall field: north, east, south and west.
const FIELD_SIDES: [u8; 4] = [1, 0, 3, 2];

pub fn write(squares: &Squares) -> Result<Vec<u8>> {
    let open = squares.open_both_ways()?;
    let extra_digit_count = (squares.width.ilog10() + squares.height.ilog10()) as usize;
    let mut text = memory::reserved(open.len() * (12 + extra_digit_count))?;
    let mut buffer = itoa::Buffer::new();
    for x in 0..squares.width {
        for y in 0..squares.height {
            text.extend_from_slice(buffer.format(x).as_bytes());
            text.push(b' ');
            text.extend_from_slice(buffer.format(y).as_bytes());
            for side in FIELD_SIDES {
                text.extend([b' ', b'1' - u8::from(open[x + y * squares.width].contains(side))]);
            }
            text.push(b'\n');
        }
    }
    Ok(text)
}

/// The coordinates and the open sides on a line, if it is a valid record.
fn parse_record(line: &str) -> Option<([u32; 2], Sides)> {
    let mut fields = line.split([' ', '\t', ',', ';', '"']).filter(|field| !field.is_empty());
    let coordinates = [fields.next()?.parse().ok()?, fields.next()?.parse().ok()?];
    let mut open = Sides::NONE;
    for side in FIELD_SIDES {
        match fields.next()? {
            "0" => open |= Sides::only(side),
            "1" => {}
            _ => return None,
        }
    }
    fields.next().is_none().then_some((coordinates, open))
}

/// Whether a line is a record, valid or not, as opposed to a title or a note.
fn is_data_line(line: &str) -> bool {
    line.trim_start_matches([' ', '\t', '"', ',', ';']).starts_with(|first: char| first.is_ascii_digit())
        && !line.contains(char::is_alphabetic)
}

/// Tells records from a grid of bits with six columns, whose first two columns do not enumerate cells.
pub fn is_num(text: &str) -> bool {
    let data_lines = sample_lines(text).filter(|line| is_data_line(line));
    let mut coordinates: Vec<[u32; 2]> =
        data_lines.clone().filter_map(parse_record).map(|record| record.0).collect();
    let line_count = data_lines.count();
    if 2 * coordinates.len() <= line_count {
        return false;
    }
    coordinates.sort_unstable();
    coordinates.iter().flatten().any(|&coordinate| coordinate > 1)
        || coordinates.len() == line_count
            && matches!(
                coordinates[..],
                [[0, 0]] | [[0, 0], [0, 1] | [1, 0]] | [[0, 0], [0, 1], [1, 0], [1, 1]]
            )
}

pub fn read(text: &str) -> Result<Layout> {
    let mut lines = memory::gather(filled(text).skip_while(|line| !is_data_line(line.text)))?;
    lines.truncate(lines.iter().rposition(|line| is_data_line(line.text)).map_or(0, |index| index + 1));
    require!(!lines.is_empty(), Parse, "it has no line of the form: x y north east south west");
    let mut records: Vec<([u32; 2], Sides, &Line)> = memory::reserved(lines.len())?;
    for line in &lines {
        let (coordinates, open) = parse_record(line.text).ok_or_else(|| {
            line.error(0, "expected x, y, and 0 or 1 for each of north, east, south and west")
        })?;
        records.push((coordinates, open, line));
    }
    let get_extent =
        |axis: usize| records.iter().map(|record| record.0[axis] as usize + 1).max().unwrap_or(1);
    let [width, height] = [0, 1].map(get_extent);
    let cell_count = width.saturating_mul(height);
    let last_line = lines[lines.len() - 1];
    require!(
        cell_count <= MAX_CELLS as usize,
        Limit,
        "a maze has at most {MAX_CELLS} cells, not {width} x {height}"
    );
    if records.len() < cell_count {
        let record_count = records.len();
        return Err(last_line.cut_off(format_args!("it lists {record_count} of {width} x {height} cells")));
    }

    let mut open: Vec<Sides> = memory::zeroed(cell_count)?;
    let mut is_listed: Vec<bool> = memory::zeroed(cell_count)?;
    for &([x, y], sides, line) in &records {
        let index = x as usize + y as usize * width;
        if std::mem::replace(&mut is_listed[index], true) {
            return Err(line.error(0, format_args!("cell ({x}, {y}) is listed twice")));
        }
        open[index] = sides;
    }
    for &(coordinates, sides, line) in &records {
        let [x, y] = coordinates.map(|coordinate| coordinate as usize);
        for (side, next_x, next_y) in [(0, x + 1, y), (1, x, y + 1)] {
            if next_x < width
                && next_y < height
                && open[next_x + next_y * width].contains(side ^ 2) != sides.contains(side)
            {
                return Err(line.error(
                    0,
                    format_args!(
                        "cells ({x}, {y}) and ({next_x}, {next_y}) disagree about the wall between them"
                    ),
                ));
            }
        }
    }
    // Records are ordered by column, so truncation removes the east wall.
    let count_gaps =
        |x: usize, side: u8| open[x..].iter().step_by(width).filter(|sides| sides.contains(side)).count();
    if lacks_its_bottom(count_gaps(0, 2), count_gaps(width - 1, 0), height) {
        return Err(last_line.cut_off("its last column has no outer wall"));
    }
    Draft { width, open, start: None, goals: Vec::new(), kept: None }.finish()
}
