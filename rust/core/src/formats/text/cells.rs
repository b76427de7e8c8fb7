//! `ROWS COLS`, and then a line for each cell: `x=2 y=0 l=1 r=0 u=1 d=1`, where 1 is a wall.
//!
//! Comments after the cells describe a maze with a mask: `# start 2 0`, `# goal 5 7`, and `# mask 0011100` for
//! each row from y = 0, where 1 is a cell of the maze.

use super::{Line, filled};
use crate::{
    Error, Layout, Result,
    formats::squares::{Draft, Squares},
    grid::{AnyGrid, Cell, Grid, MAX_CELLS, Sides, Square},
    memory,
};

/// The fields of a line. The walls come in the order of a square's sides.
const FIELDS: [u8; 6] = *b"ruldxy";

pub fn write(squares: &Squares) -> Result<Vec<u8>> {
    let (open, mut number) = (squares.open_both_ways()?, itoa::Buffer::new());
    let digits = (squares.width.ilog10() + squares.height.ilog10()) as usize;
    let mut text = memory::reserved(32 + open.len() * (24 + digits))?;
    text.extend(format!("{} {}\n", squares.height, squares.width).bytes());
    for (y, row) in open.chunks(squares.width).enumerate() {
        let row_number = format!(" y={y}");
        for (x, sides) in row.iter().enumerate() {
            let mut walls = *b" l=1 r=1 u=1 d=1\n";
            [2, 0, 1, 3]
                .into_iter()
                .enumerate()
                .for_each(|(field, side)| walls[4 * field + 3] -= u8::from(sides.contains(side)));
            for part in [b"x=", number.format(x).as_bytes(), row_number.as_bytes(), &walls] {
                text.extend_from_slice(part);
            }
        }
    }
    if matches!(squares.layout.grid(), AnyGrid::Masked(_)) {
        write_mask_comments(squares, &mut text)?;
    }
    Ok(text)
}

fn write_mask_comments(squares: &Squares, text: &mut Vec<u8>) -> Result<()> {
    let (layout, width) = (squares.layout, squares.width);
    let goals = layout.goals().into_iter().map(|goal| ("goal", goal));
    for (name, cell) in [("start", layout.start())].into_iter().chain(goals) {
        let index = squares.place(cell);
        text.extend(format!("# {name} {} {}\n", index % width, index / width).bytes());
    }
    let mut digits = memory::collect(std::iter::repeat_n(b'0', width * squares.height))?;
    (0..layout.cell_count() as Cell).for_each(|cell| digits[squares.place(cell)] = b'1');
    for row in digits.chunks(width) {
        text.extend(b"# mask ".iter().chain(row).chain(b"\n"));
    }
    Ok(())
}

/// Applies the `start`, `goal` and `mask` comments to `draft` and finishes it. Other comments are ignored.
fn apply_comments(comments: &[Line], mut draft: Draft) -> Result<Layout> {
    let (width, cell_count) = (draft.width, draft.open.len());
    let mut mask = Vec::new();
    let mut last_mask_line = None;
    let mut endpoints = Vec::new();
    for line in comments {
        let comment = line.text.trim_start().trim_start_matches('#').to_ascii_lowercase();
        match comment.split_whitespace().collect::<Vec<_>>()[..] {
            ["mask", row] if row.bytes().all(|digit| b"01".contains(&digit)) => {
                if row.len() != width || mask.len() == cell_count {
                    return Err(line.error(
                        0,
                        format_args!("the mask must have {} rows of {width} digits", cell_count / width),
                    ));
                }
                mask.extend(row.bytes().map(|digit| digit == b'1'));
                last_mask_line = Some(line);
            }
            [name @ ("start" | "goal"), x, y] => {
                let (Ok(x), Ok(y)) = (x.parse::<usize>(), y.parse::<usize>()) else { continue };
                let index = (x < width && y < cell_count / width).then(|| x + y * width);
                endpoints.push((name == "start", index, line));
            }
            _ => {}
        }
    }
    let Some(last_mask_line) = last_mask_line else { return draft.finish_with_mask(None) };
    if mask.len() < cell_count {
        return Err(last_mask_line.cut_off(format_args!(
            "the mask has {} of {} rows",
            mask.len() / width,
            cell_count / width
        )));
    }
    for (is_start, index, line) in endpoints {
        let index = index
            .filter(|&index| mask[index])
            .ok_or_else(|| line.error(0, "this cell is outside the mask"))?;
        if is_start { draft.start = Some(index) } else { draft.goals.push(index) }
    }
    draft.finish_with_mask(Some(mask))
}

pub fn is_cell(line: &str) -> bool {
    let mut letters = line.bytes().filter(|letter| !letter.is_ascii_whitespace());
    letters.next().is_some_and(|name| FIELDS.contains(&name.to_ascii_lowercase()))
        && letters.next() == Some(b'=')
}

/// Each field's value, and the byte at which it stands.
fn fields(line: Line) -> Result<[(u32, usize); 6]> {
    let (bytes, mut found, mut at) = (line.text.as_bytes(), [None; 6], 0);
    let skip = |at: usize, skipped: fn(u8) -> bool| {
        at + bytes[at..].iter().take_while(|&&byte| skipped(byte)).count()
    };
    loop {
        at = skip(at, |byte| matches!(byte, b' ' | b'\t' | b',' | b';'));
        let Some(name) = bytes.get(at).map(u8::to_ascii_lowercase) else { break };
        let equals = skip(at + 1, |byte| byte == b' ');
        let field =
            FIELDS.iter().position(|&field| field == name).filter(|_| bytes.get(equals) == Some(&b'='));
        let field = field.ok_or_else(|| line.error(at, "expected one of x=, y=, l=, r=, u= and d="))?;
        let first = skip(equals + 1, |byte| byte == b' ');
        let end = skip(first, |byte| byte.is_ascii_digit());
        let value = bytes[first..end]
            .iter()
            .fold(0_u32, |value, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()));
        if end == first || field < 4 && value > 1 {
            return Err(line.error(
                first,
                format_args!(
                    "{} must be {}",
                    name as char,
                    if field < 4 { "0 or 1" } else { "a whole number" }
                ),
            ));
        } else if found[field].replace((value, at)).is_some() {
            return Err(line.error(at, format_args!("{} is given twice", name as char)));
        }
        at = end;
    }
    match found.iter().position(Option::is_none) {
        Some(field) => Err(line.error(at, format_args!("the line has no {}=", FIELDS[field] as char))),
        None => Ok(found.map(Option::unwrap_or_default)),
    }
}

pub fn read(text: &str) -> Result<Layout> {
    let size = |line: &Line| {
        let mut words = line.text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
        let mut number = || {
            words
                .next()
                .filter(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
                .map(|word| word.parse().unwrap_or(u64::MAX))
        };
        number().zip(number()).filter(|_| words.next().is_none())
    };
    let mut lines = filled(text).peekable();
    let mut header = None;
    while let Some(line) = lines.next_if(|line| !is_cell(line.text)) {
        header = size(&line).map(|size| (line, size)).or(header);
    }
    let Some((header, (rows, columns))) = header else {
        let line = lines.next().or(filled(text).next()).expect("the text is not empty");
        return Err(line.error(0, "expected the numbers of rows and of columns first"));
    };
    let count = rows.saturating_mul(columns);
    crate::error::require!(
        count <= MAX_CELLS.into(),
        Limit,
        "a maze may have {MAX_CELLS} cells, not {rows} x {columns}"
    );
    if count == 0 {
        return Err(header.error(0, format_args!("a maze needs at least 1 cell, not {rows} x {columns}")));
    } else if count > text.len() as u64 {
        return Err(header.error(
            0,
            format_args!("the file is cut off: it is far too short for {rows} x {columns} cells"),
        ));
    }

    let grid = Square::new(columns as u32, rows as u32)?;
    // A cell that has been read has this bit set besides its open sides.
    const SEEN: Sides = Sides::only(4);
    let (mut open, mut last): (Vec<Sides>, _) = (memory::zeroed(grid.cell_count())?, header);
    let mut comments = Vec::new();
    for line in lines {
        if line.text.trim_start().starts_with('#') {
            memory::push(&mut comments, line)?;
            continue;
        }
        let [walls @ .., (x, x_at), (y, y_at)] = fields(line)?;
        if let Some((at, most)) = [(x, x_at, columns), (y, y_at, rows)]
            .into_iter()
            .find_map(|(own, at, count)| (u64::from(own) >= count).then_some((at, count - 1)))
        {
            return Err(line.error(
                at,
                format_args!(
                    "it must be from 0 to {most}, since there are {rows} rows and {columns} columns"
                ),
            ));
        }
        let spot = grid.at(x + y * columns as u32);
        if open[spot.cell as usize].contains(4) {
            return Err(line.error(x_at, format_args!("cell ({x}, {y}) is listed twice")));
        }
        let sides =
            (0..4).fold(SEEN, |sides, side| sides | Sides::only(side).when(walls[side as usize].0 == 0));
        let mut clash: Option<Error> = None;
        grid.around(spot, |side, next| {
            let other = open[next.cell as usize];
            if other.contains(4) && other.contains(side ^ 2) != sides.contains(side) {
                let cause = format!(
                    "cells ({x}, {y}) and ({}, {}) disagree about the wall between them",
                    next.column, next.row
                );
                clash = Some(line.error(walls[side as usize].1, cause));
            }
        });
        clash.map_or(Ok(()), Err)?;
        (open[spot.cell as usize], last) = (sides, line);
    }
    if let Some(spot) = grid.spots().find(|spot| !open[spot.cell as usize].contains(4)) {
        return Err(last.cut_off(format_args!("cell ({}, {}) is missing", spot.column, spot.row)));
    }
    open.iter_mut().for_each(|sides| *sides = *sides & !SEEN);
    apply_comments(
        &comments,
        Draft { width: columns as usize, open, start: None, goals: Vec::new(), kept: None },
    )
}
