//! The text formats.

mod arrays;
mod bits;
mod block_rows;
mod cells;
mod detect;
mod diagram;
mod dungeon;
mod grids;
mod line_art;
mod micromouse;
mod num;
mod symbols;
mod tables;
mod topology;

pub use diagram::dots;
pub use dungeon::sketch as dungeon_sketch;

use super::{Format, Reading, Writing, squares::Squares};
use crate::{Error, Layout, ParseError, Result, error::require};

/// A line without its end, and its number from 1.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    /// An error at a byte of the line.
    fn error(&self, at: usize, cause: impl std::fmt::Display) -> Error {
        let column = self.text.char_indices().take_while(|&(index, _)| index < at).count()
            + at.saturating_sub(self.text.len())
            + 1;
        Error::parse_at("line", self.number, column, cause)
    }

    fn cut_off(&self, cause: impl std::fmt::Display) -> Error {
        self.error(self.text.len(), format_args!("the file is cut off: {cause}"))
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(end)).map(|(number, text)| Line { number, text: text.trim_end_matches('\r') })
}

/// The lines that are not blank.
fn filled(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    lines(text).filter(|line| !line.text.trim().is_empty())
}

/// Reads a maze in `format`, or in the format that is detected from the text.
pub fn decode(text: &str, format: Option<Format>, reading: &Reading) -> Result<Layout> {
    require!(filled(text).next().is_some(), Parse, "it is empty");
    let allows_array = matches!(format, None | Some(Format::Json | Format::Bits | Format::Blocks));
    if allows_array
        && !detect::is_layout_json(text)
        && let Some(offset) = arrays::find_array(text)
    {
        let rows = arrays::convert_to_rows(text, offset)?;
        let format = format.filter(|&format| format != Format::Json);
        return decode_lines(&rows, format, reading, Syntax::Separated).map_err(|mut error| {
            if let Error::Parse(ParseError { location: Some(location), .. }) = &mut error {
                location.unit = "array row";
            }
            error
        });
    }
    decode_lines(text, format, reading, Syntax::Compact)
}

/// How the blocks of a grid were written in the input.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// One character for each block, as Mazesmith writes them.
    Compact,
    /// As the fields of a table or the elements of an array.
    Separated,
}

fn decode_lines(text: &str, format: Option<Format>, reading: &Reading, syntax: Syntax) -> Result<Layout> {
    match format.or_else(|| detect::detect_wall_format(text)) {
        format @ (None | Some(Format::Bits | Format::Blocks)) => match tables::convert_to_rows(text)? {
            Some(rows) => decode_grid(&rows, format, reading, Syntax::Separated),
            None => decode_grid(text, format, reading, syntax),
        },
        Some(format) => {
            require!(
                !reading.invert,
                ParameterConflict,
                "`invert` applies only to images and to grids of two symbols, not to format '{}'",
                format.name()
            );
            match format {
                Format::Cells => cells::read(text),
                Format::Dungeon => dungeon::read(text),
                Format::Micromouse | Format::Drawing => line_art::read(text),
                Format::MovingAi => grids::read_moving_ai(text)?.layout([1, 0]),
                Format::Num => num::read(text),
                _ => Layout::from_json(text),
            }
        }
    }
}

/// Reads a grid that has one character for each block.
fn decode_grid(text: &str, format: Option<Format>, reading: &Reading, syntax: Syntax) -> Result<Layout> {
    let is_explicit = format.is_some();
    let format = match format {
        Some(format) => format,
        None => detect::detect_grid_format(text, reading, syntax)?,
    };
    match format {
        Format::Bits => bits::read(text, reading, is_explicit, syntax),
        Format::Dungeon => decode_lines(text, Some(format), reading, syntax),
        _ => symbols::read(text, reading.invert, is_explicit, syntax),
    }
}

pub fn encode(layout: &Layout, format: Format, writing: &Writing) -> Result<Vec<u8>> {
    match format {
        Format::Cells => cells::write(&Squares::of(layout, format)?),
        Format::Micromouse => micromouse::write(&Squares::of(layout, format)?),
        Format::Num => num::write(&Squares::of(layout, format)?),
        Format::Dungeon | Format::Bytes => dungeon::write(layout, format, writing),
        Format::Drawing => diagram::write(&Squares::on_any_floors(layout, format)?, writing),
        _ => grids::write(layout, format, writing),
    }
}
