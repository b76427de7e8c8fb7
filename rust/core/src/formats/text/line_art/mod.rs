//! Reads mazes whose walls are lines: `+--+`, micromouse, box drawing and `_|`.

mod glyphs;
mod lattice;
mod numbered;

use glyphs::{BLANK, GlyphRow, GlyphTable, HORIZONTAL, MARKER, POST, SOUTH, UNKNOWN, VERTICAL};
use lattice::Lattice;

use super::{Line, detect::sample_lines, filled, grids::lacks_its_bottom, lines, topology};
use crate::{
    Error, Layout, Result,
    error::require,
    formats::{Format, squares::Draft},
    memory,
};

/// The largest cell size in characters that is tried where posts do not show the size.
const MAX_PITCH: usize = 16;

enum Style {
    /// ASCII posts with dashes between them. Holds the post characters.
    Posts(Vec<u8>),
    BoxDrawing,
    /// An underscore is the south wall of its cell, so a row of cells takes one line.
    Underscores,
}

fn consists_of(line: &str, characters: &str) -> bool {
    line.chars().all(|character| characters.contains(character))
}

fn is_underscore_top(line: &str) -> bool {
    line.contains('_') && consists_of(line.trim(), "_ .,")
}

fn is_underscore_row(line: &str) -> bool {
    line.contains('|') && consists_of(line.trim(), "|_ .")
}

fn detect_style(text: &str) -> Option<Style> {
    let sample: Vec<&str> = sample_lines(text).collect();
    let has_strokes =
        sample.iter().any(|line| line.contains(['|', '│']) || line.contains("--") || line.contains("+-+"));
    let table = GlyphTable::new(b"", b"");
    let mut box_row_count = 0;
    for (index, line) in sample.iter().enumerate() {
        let has_posts = line.starts_with(['o', 'O', '+']) || line.starts_with('.') && line.contains("-.");
        if has_strokes && has_posts && line.len() > 2 && consists_of(line, "oO+.:-=─ SEG*v") {
            let mut posts = b"+:".to_vec();
            if line.starts_with('.') {
                posts.push(b'.');
            } else if line.starts_with(['o', 'O']) {
                posts.extend(b"oO");
            }
            return Some(Style::Posts(posts));
        } else if is_underscore_top(line) && sample.get(index + 1).is_some_and(|next| is_underscore_row(next))
        {
            return Some(Style::Underscores);
        }
        let is_box_stroke =
            |character: char| !character.is_ascii() && table.classify(character) & (POST | VERTICAL) != 0;
        box_row_count += usize::from(line.chars().any(is_box_stroke));
    }
    (box_row_count >= 2).then_some(Style::BoxDrawing)
}

/// The format of the text, if it is drawn with lines.
pub fn detect_format(text: &str) -> Option<Format> {
    detect_style(text)
        .map(|style| if matches!(style, Style::Posts(_)) { Format::Micromouse } else { Format::Drawing })
}

pub fn read(text: &str) -> Result<Layout> {
    let style = detect_style(text).unwrap_or_else(|| Style::Posts(b"+oO".to_vec()));
    let mut rows = match &style {
        Style::Underscores => split_underscore_rows(text)?,
        Style::Posts(posts) => select_rows(text, &GlyphTable::new(posts, b"-="))?,
        Style::BoxDrawing if numbered::is_numbered(text) => return numbered::read(text),
        Style::BoxDrawing => select_rows(text, &GlyphTable::new(b"", b""))?,
    };
    let is_post_row = |row: &&GlyphRow| row.contains(POST | HORIZONTAL);
    let has_all_posts = matches!(style, Style::Posts(_))
        && rows.iter().filter(is_post_row).all(|row| row.get_first() == POST && !row.contains(VERTICAL));
    if has_all_posts {
        rows.retain(|row| !row.glyphs.is_empty());
    }
    let draft = fit_lattice(&rows, has_all_posts, matches!(style, Style::Underscores))?;

    let width = draft.width;
    let height = draft.open.len() / width;
    let count_gaps = |first: usize, step: usize, count: usize, side: u8| {
        draft.open[first..].iter().step_by(step).take(count).filter(|sides| sides.contains(side)).count()
    };
    let top_gap_count = count_gaps((height - 1) * width, 1, width, 1);
    let bottom_gap_count = count_gaps(0, 1, width, 3);
    let last_row = &rows[rows.len() - 1];
    let continues_below = last_row.glyphs.iter().any(|&glyph| glyph & POST != 0 && glyph & SOUTH != 0);
    if continues_below || lacks_its_bottom(top_gap_count, bottom_gap_count, width) {
        return Err(last_row.line.cut_off("its last row is no outer wall"));
    }
    let gap_count = top_gap_count
        + bottom_gap_count
        + count_gaps(0, width, height, 2)
        + count_gaps(width - 1, width, height, 0);
    require!(
        has_all_posts || gap_count <= 4 || topology::is_outer_wall(gap_count, 2 * (width + height)),
        Parse,
        "the drawing has no rectangular outer wall: {gap_count} sides on its border are open"
    );
    draft.finish()
}

/// The lines of the text. A blank line is a row without walls, unless the text is double-spaced.
fn collect_lines(text: &str) -> Result<Vec<Line<'_>>> {
    let is_double_spaced =
        filled(text).zip(filled(text).skip(1)).all(|(line, next)| next.number > line.number + 1);
    if is_double_spaced { memory::gather(filled(text)) } else { memory::gather(lines(text)) }
}

/// The rows from the first row of posts to the last.
fn select_rows<'a>(text: &'a str, table: &GlyphTable) -> Result<Vec<GlyphRow<'a>>> {
    let mut rows = Vec::new();
    for line in collect_lines(text)? {
        memory::push(&mut rows, table.classify_line(line)?)?;
    }
    let is_edge = |row: &GlyphRow| row.contains(POST) && !row.contains(UNKNOWN) && row.glyphs.len() > 1;
    let (Some(first), Some(last)) = (rows.iter().position(is_edge), rows.iter().rposition(is_edge)) else {
        return Err(Error::Parse("it has no row of posts, as in o---o---o".into()));
    };
    // Double lines have no stubs, so an outer wall between two gaps has no post.
    let max_length = rows.iter().take(last + 1).skip(first).map(|row| row.glyphs.len()).max().unwrap_or(0);
    let is_straight_wall =
        |index: &usize| rows[*index].union == HORIZONTAL && rows[*index].glyphs.len() == max_length;
    let is_inner_row =
        |index: usize| rows[index].glyphs.contains(&VERTICAL) || rows[index].line.text.trim().contains(' ');
    let first = (first.saturating_sub(3)..first.saturating_sub(1))
        .rfind(is_straight_wall)
        .filter(|_| is_inner_row(first))
        .unwrap_or(first);
    let last =
        (last + 2..rows.len()).take(2).find(is_straight_wall).filter(|_| is_inner_row(last)).unwrap_or(last);
    // A title may start with the letter I, which is also a wall.
    let is_cell_row = |row: &GlyphRow| {
        row.get_first() == VERTICAL
            && (!row.contains(UNKNOWN) || !row.line.text.trim_start().starts_with(['I', 'i']))
    };
    if first == last || rows[last + 1..].iter().find(|row| !row.glyphs.is_empty()).is_some_and(is_cell_row) {
        let last_line = filled(text).last().unwrap_or(rows[last].line);
        return Err(last_line.cut_off("it does not end on a row of posts"));
    } else if first > 0 && is_cell_row(&rows[first - 1]) {
        return Err(rows[first - 1].line.error(0, "expected a row of posts above this row"));
    }
    rows.truncate(last + 1);
    rows.drain(..first);
    Ok(rows)
}

/// Splits each line of a `_|` maze into a row of cells and the row of south walls below it.
fn split_underscore_rows(text: &str) -> Result<Vec<GlyphRow<'_>>> {
    let table = GlyphTable::new(b"", b"_");
    let lines = collect_lines(text)?;
    // A row between two gaps may have no bar, so the top wall can be further above the first bar.
    let first_bar = lines.iter().position(|line| is_underscore_row(line.text)).unwrap_or(0);
    let is_top = |index: &usize| {
        is_underscore_top(lines[*index].text)
            && lines[*index].text.trim_end().len() + 4 >= lines[first_bar].text.trim_end().len()
    };
    let first = (first_bar.saturating_sub(2)..first_bar).find(is_top).or(first_bar.checked_sub(1));
    let last = lines.iter().rposition(|line| line.text.contains('|') || is_underscore_top(line.text));
    let (first, last) =
        first.zip(last).ok_or_else(|| Error::Parse("it has no top wall of underscores".into()))?;
    let mut rows = Vec::new();
    for (index, &line) in lines[first..=last].iter().enumerate() {
        let row = table.classify_line(line)?;
        if let Some(column) = row.glyphs.iter().position(|glyph| index > 0 && glyph & (MARKER | UNKNOWN) != 0)
        {
            return Err(
                row.create_error(column, "expected _, | or a space; any other character hides a wall")
            );
        }
        for stroke in [VERTICAL, HORIZONTAL].into_iter().skip(usize::from(index == 0)) {
            let glyphs =
                memory::collect(row.glyphs.iter().map(|&glyph| if glyph == stroke { glyph } else { BLANK }))?;
            memory::push(&mut rows, GlyphRow::new(line, glyphs))?;
        }
    }
    Ok(rows)
}

/// The spacings, largest first, of the lattices that contain all of the ascending `positions`.
fn list_pitches(positions: &[usize]) -> Vec<usize> {
    let divides =
        |pitch: usize| positions.iter().all(|position| (position - positions[0]).is_multiple_of(pitch));
    let smallest_distance = positions.array_windows().map(|[low, high]| high - low).min().unwrap_or(1);
    let candidates = (2..=MAX_PITCH.min(smallest_distance - 1)).chain([smallest_distance]).rev();
    let pitches: Vec<usize> = candidates.filter(|&pitch| divides(pitch)).collect();
    if pitches.is_empty() { vec![1] } else { pitches }
}

/// Reads the rows on the coarsest lattice that fits them. With `has_all_posts`, only posts define it.
fn fit_lattice(rows: &[GlyphRow], has_all_posts: bool, has_alternating_rows: bool) -> Result<Draft> {
    let mut column_unions = memory::zeroed::<u8>(rows.iter().map(|row| row.glyphs.len()).max().unwrap_or(0))?;
    for row in rows.iter().filter(|row| !has_all_posts || row.contains(POST)) {
        column_unions.iter_mut().zip(&row.glyphs).for_each(|(union, glyph)| *union |= glyph);
    }
    let columns = memory::gather(
        (0..column_unions.len()).filter(|&column| column_unions[column] & (POST | VERTICAL) != 0),
    )?;
    let [left, .., right] = columns[..] else {
        return Err(rows[0].line.error(0, "expected at least two columns of posts"));
    };
    let is_post_row = |index: &usize| {
        if has_alternating_rows { index.is_multiple_of(2) } else { rows[*index].contains(POST | HORIZONTAL) }
    };
    let post_rows = memory::gather((0..rows.len()).filter(is_post_row))?;
    let column_pitches = list_pitches(&columns);

    if has_all_posts
        && let Some(row) =
            post_rows.iter().map(|&index| &rows[index]).find(|row| row.glyphs.len() != right + 1)
    {
        return Err(row.create_error(
            row.glyphs.len().min(right + 1),
            format_args!("expected the last post in column {}", right + 1),
        ));
    }
    // ASCII posts have no arms, so only box drawing can show walls between adjacent posts.
    let has_arms = rows[0].glyphs.iter().any(|&glyph| glyph & POST != 0 && glyph != POST);
    if !has_arms && column_pitches == [1] {
        return Err(rows[0].line.error(left, "the posts are not evenly spaced"));
    }
    let row_pitches = if has_all_posts { vec![1] } else { list_pitches(&post_rows) };
    require!(
        has_all_posts || has_arms || row_pitches != [1],
        Parse,
        "the rows of posts are not evenly spaced"
    );

    let read_draft = |[pitch, row_pitch]: [usize; 2]| {
        let post_rows = if has_all_posts {
            post_rows.clone()
        } else {
            memory::collect((0..rows.len()).step_by(row_pitch))?
        };
        Lattice { left, pitch, width: (right - left) / pitch, post_rows }.read_draft(rows)
    };
    let mut candidates =
        row_pitches.iter().flat_map(|&row_pitch| column_pitches.iter().map(move |&pitch| [pitch, row_pitch]));
    let mut first_error = None;
    while let Some([pitch, row_pitch]) = candidates.next() {
        let draft = match read_draft([pitch, row_pitch]) {
            Ok(draft) => draft,
            Err(error) => {
                first_error.get_or_insert(error);
                continue;
            }
        };
        let is_undetermined = if has_all_posts {
            draft.open.len() == 1 && rows.len() > 3
                || draft.start.is_some_and(|start| draft.goals.contains(&start)) && draft.width == 1
        } else {
            // Without posts, one large cell looks the same as several cells in a row.
            let has_large_cell = draft.width == 1 && pitch > 3
                || draft.open.len() == draft.width && row_pitch > 2
                || row_pitch > pitch.max(3);
            let is_subdivision =
                |other: &[usize; 2]| pitch.is_multiple_of(other[0]) && row_pitch.is_multiple_of(other[1]);
            has_large_cell || candidates.any(|other| !is_subdivision(&other) && read_draft(other).is_ok())
        };
        require!(!is_undetermined, Parse, "the drawing has too few inner walls to show the size of a cell");
        return Ok(draft);
    }
    Err(first_error.expect("each axis has at least one pitch"))
}
