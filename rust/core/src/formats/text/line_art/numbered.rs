//! Reads the `drawing` format, whose row and column numbers give the exact size.

use super::{
    glyphs::{BLANK, GlyphTable},
    lattice::Lattice,
};
use crate::{
    Error, Layout, Result,
    error::require,
    formats::{
        squares::Draft,
        text::{Line, detect::sample_lines, filled},
    },
    grid::Sides,
    memory,
    sets::Sets,
};

/// The row number at the start of a line, and the byte offset of its end.
fn parse_row_number(line: &str) -> Option<(usize, usize)> {
    let indent = line.len() - line.trim_start_matches(' ').len();
    let digits = line[indent..].split(' ').next()?;
    let end = indent + digits.len();
    let is_label = !line[end..]
        .contains(|character: char| character.is_ascii_alphanumeric() && !"SGsg".contains(character));
    digits.parse().ok().filter(|_| is_label).map(|number| (number, end))
}

/// Whether a line with box-drawing characters or a marker starts with a row number.
pub fn is_numbered(text: &str) -> bool {
    sample_lines(text).any(|line| parse_row_number(line).is_some() && line.contains(['│', 'S', 'G']))
}

pub fn read(text: &str) -> Result<Layout> {
    let lines: Vec<Line> = memory::gather(filled(text))?;
    let is_floor_title = |line: &Line| {
        line.text.trim().strip_prefix("Floor ").is_some_and(|number| number.parse::<u32>().is_ok())
    };
    if let Some(line) =
        lines.iter().find(|line| is_floor_title(line) || line.text.contains('▲') || line.text.contains('▼'))
    {
        return Err(
            line.error(0, "a drawing of a maze with several floors cannot be read; use format 'json'")
        );
    }
    let first_label = (1..lines.len()).find_map(|index| Some((index, parse_row_number(lines[index].text)?)));
    let Some((first_index, (top_number, label_end))) = first_label else {
        return Err(lines[0].error(0, "expected the top wall above the first numbered row"));
    };
    let lines = &lines[first_index - 1..];
    let height = top_number.saturating_add(1);
    let Some(column_labels) = lines.get(height.saturating_mul(2).saturating_add(1)) else {
        return Err(lines[lines.len() - 1]
            .cut_off(format_args!("expected {height} rows and then the column numbers")));
    };
    let width = column_labels.text.split_whitespace().count();
    if !column_labels.text.split_whitespace().enumerate().all(|(x, label)| label.parse() == Ok(x)) {
        return Err(column_labels.error(0, "expected the column numbers, counting from 0"));
    }
    if let Some(line) = lines[2 * height + 2..].iter().find(|line| line.text.contains('│')) {
        return Err(line.error(0, "expected one drawing, but this is a second one"));
    }

    let table = GlyphTable::new(b"", b"");
    let mut rows = memory::reserved(2 * height + 1)?;
    for (index, &line) in lines[..=2 * height].iter().enumerate() {
        let mut row = table.classify_line(line)?;
        if index % 2 == 1 {
            let y = top_number - index / 2;
            if parse_row_number(line.text) != Some((y, label_end)) {
                return Err(line.error(0, format_args!("expected the row number {y}")));
            }
            row.glyphs[..label_end].fill(BLANK);
            row = super::GlyphRow::new(line, row.glyphs);
        }
        rows.push(row);
    }
    let pitch = (width - 1).to_string().len().max(3) + 1;
    let post_rows = memory::collect((0..rows.len()).step_by(2))?;
    let draft = Lattice { left: label_end + 1, pitch, width, post_rows }.read_draft(&rows)?;
    let shaded_count =
        lines[..=2 * height].iter().map(|line| line.text.matches('▒').count()).sum::<usize>() / (pitch - 1);
    check_rectangular(&draft, shaded_count)?;
    draft.finish()
}

/// A drawing shows a position without a cell as open floor, and a wrapped passage or a tunnel as two gaps.
/// Rejects every drawing that may contain one of these. `shaded_count` is the number of filled cells.
fn check_rectangular(draft: &Draft, shaded_count: usize) -> Result<()> {
    let Draft { width, open, .. } = draft;
    let width = *width;
    let height = open.len() / width;
    let mut is_marked: Vec<bool> = memory::zeroed(open.len())?;
    draft.start.iter().chain(&draft.goals).for_each(|&cell| is_marked[cell] = true);
    let get_gaps = |cell: usize| {
        let (x, y) = (cell % width, cell / width);
        let outer_sides = Sides::only(0).when(x + 1 == width)
            | Sides::only(1).when(y + 1 == height)
            | Sides::only(2).when(x == 0)
            | Sides::only(3).when(y == 0);
        open[cell] & outer_sides
    };
    let list_neighbors = |cell: usize| {
        let east = (cell % width + 1 < width).then_some((0, cell + 1));
        east.into_iter().chain((cell + width < open.len()).then_some((1, cell + width)))
    };

    let mut components = Sets::new(open.len())?;
    let mut has_unmarked_gap = false;
    for cell in 0..open.len() {
        let gaps = get_gaps(cell).when(!is_marked[cell]);
        has_unmarked_gap |= !gaps.is_empty();
        let mut is_exterior = gaps.0.count_ones() > 1;
        for (_, neighbor) in list_neighbors(cell).filter(|&(side, _)| open[cell].contains(side)) {
            components.join(cell as u32, neighbor as u32);
            is_exterior |=
                !gaps.is_empty() && !is_marked[neighbor] && !(gaps & get_gaps(neighbor)).is_empty();
        }
        if is_exterior {
            return Err(create_shape_error(cell, width));
        }
    }

    // A component with no marker and no inner wall may be a hole in the mask.
    let mut is_maze: Vec<bool> = memory::zeroed(open.len())?;
    for cell in 0..open.len() {
        let root = components.root(cell as u32);
        let has_inner_wall = list_neighbors(cell)
            .any(|(side, neighbor)| !open[cell].contains(side) && components.root(neighbor as u32) == root);
        is_maze[root as usize] |= is_marked[cell] || has_inner_wall;
    }
    let mut component_count = 0;
    let mut sealed_count = 0;
    for cell in (0..open.len()).filter(|&cell| components.root(cell as u32) as usize == cell) {
        if is_maze[cell] {
            component_count += 1;
        } else if open[cell].is_empty() && sealed_count < shaded_count {
            sealed_count += 1;
        } else {
            return Err(create_shape_error(cell, width));
        }
    }
    require!(
        component_count == 1 || !has_unmarked_gap,
        Parse,
        "the drawing has {component_count} separate parts with gaps in the outer wall, which may be wrapped passages \
         or tunnels; use format 'json'"
    );
    Ok(())
}

fn create_shape_error(cell: usize, width: usize) -> Error {
    Error::Parse(format!(
        "the drawing does not show whether ({}, {}) is a cell or is outside the maze; use format 'json' for a maze \
         that is not a full rectangle",
        cell % width,
        cell / width
    ).into())
}
