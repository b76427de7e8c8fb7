//! The formats with a letter for each block: `blocks`, `bits` and `movingai`.

use super::{Line, bits, filled};
use crate::{
    Error, Layout, Result,
    error::require,
    formats::{
        Format, Writing,
        blocks::{Block, Blocks},
    },
    grid::MAX_CELLS,
    memory,
};

pub fn write(layout: &Layout, format: Format, writing: &Writing) -> Result<Vec<u8>> {
    let picture = Blocks::of(layout, format, writing)?;
    let (width, height) = (picture.width, picture.height());
    let mut text = memory::reserved(64 + (width + 1) * height)?;
    let skipped = usize::from(format == Format::Bits && !layout.is_blocks());
    if format == Format::MovingAi {
        text.extend(format!("type octile\nheight {height}\nwidth {width}\nmap\n").bytes());
    }
    for row in picture.rows().take(height - skipped).skip(skipped) {
        // Editors drop blanks from the ends of lines, which only an outer wall makes up for.
        let letters = match format {
            Format::Bits => b"01111",
            Format::MovingAi => b"@....",
            _ if layout.is_blocks() || !row.contains(&Block::Wall) => b"#.SE+",
            _ => b"# SE+",
        };
        text.extend(row[skipped..width - skipped].iter().map(|&block| letters[block as usize]));
        text.push(b'\n');
    }
    if format == Format::Bits {
        bits::declare_polarity_if_ambiguous(&mut text, layout)?;
    }
    Ok(text)
}

/// The lines from the first to the last that are mostly these letters. The others are a title or notes.
pub(super) fn picture_lines<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    letters: &[u8],
) -> Result<Vec<Line<'a>>> {
    let is_row = |line: &Line| {
        let marks = || line.text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        let is_word =
            |run: &[u8]| run.iter().all(|byte| byte.is_ascii_alphabetic() && !letters.contains(byte));
        let foreign = marks().filter(|byte| !letters.contains(byte)).count();
        foreign == 0 || 4 * foreign <= marks().count() && !line.text.as_bytes().windows(2).any(is_word)
    };
    let is_edge = |line: &Line| is_row(line) && !line.text.trim().is_empty();
    let mut rows = memory::gather(lines.skip_while(|line| !is_edge(line)))?;
    rows.truncate(rows.iter().rposition(is_edge).map_or(0, |last| last + 1));
    require!(!rows.is_empty(), Parse, "it has no row that is made of {:?}", String::from_utf8_lossy(letters));
    Ok(rows)
}

pub(super) fn unexpected(line: &Line, at: usize, expected: &str) -> Error {
    let letter = line
        .text
        .char_indices()
        .take_while(|&(index, _)| index <= at)
        .last()
        .map_or(' ', |(_, letter)| letter);
    line.error(at, format_args!("expected {expected}, not {letter:?}"))
}

pub(super) fn wrong_length(line: &Line, found: usize, width: usize) -> Error {
    let at =
        if found > width && line.text.trim_end().len() == found { width } else { line.text.trim_end().len() };
    line.error(at, format_args!("this row has {found} blocks, and should have {width}"))
}

/// Whether a maze of this many cells across has so many more gaps below than above that rows must be missing.
pub fn lacks_its_bottom(top_gaps: usize, bottom_gaps: usize, width: usize) -> bool {
    bottom_gaps > top_gaps + 2 && 4 * bottom_gaps > width
}

pub fn read_moving_ai(text: &str) -> Result<Blocks> {
    let (mut lines, mut size) = (filled(text), [None; 2]);
    let mut last = filled(text).next().expect("the text is not empty");
    loop {
        last = lines.next().ok_or_else(|| last.cut_off("it has no line that says map"))?;
        let mut words = last.text.split_whitespace();
        let name = words.next().unwrap_or_default().to_lowercase();
        if let Some(axis) = ["width", "height"].iter().position(|&own| own == name) {
            let count = words
                .next()
                .and_then(|word| word.parse::<u32>().ok())
                .filter(|count| (1..=MAX_CELLS).contains(count));
            size[axis] = Some(count.ok_or_else(|| {
                last.error(name.len() + 1, format_args!("{name} must be from 1 to {MAX_CELLS}"))
            })? as usize);
        } else if name == "map" && words.next().is_none() {
            break;
        }
    }
    let [Some(width), Some(height)] = size else {
        return Err(last.error(0, "the width and height must come before the map"));
    };
    require!(
        width.saturating_mul(height) <= 4 * MAX_CELLS as usize,
        Limit,
        "{width} x {height} blocks are too many"
    );
    let mut blocks = memory::reserved((width * height).min(text.len()))?;
    for row in 0..height {
        last = lines.next().ok_or_else(|| last.cut_off(format_args!("it has {row} rows of {height}")))?;
        let letters = last.text.trim_end();
        for (at, byte) in letters.bytes().enumerate() {
            blocks.push(match byte.to_ascii_uppercase() {
                b'.' | b'G' | b'S' => Block::Open,
                b'@' | b'O' | b'T' | b'W' => Block::Wall,
                _ => return Err(unexpected(&last, at, "one of . G S @ O T W")),
            });
        }
        if letters.len() != width {
            return Err(wrong_length(&last, letters.len(), width));
        }
    }
    match lines.next() {
        Some(line) => Err(line.error(0, format_args!("there are more rows than the height of {height}"))),
        None => Blocks::from_top(width, blocks),
    }
}
