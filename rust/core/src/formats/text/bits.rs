//! Grids of 0 and 1, and the detection of their polarity: whether 1 is open or wall.

use super::{
    Syntax,
    detect::sample_lines,
    filled,
    grids::{picture_lines, unexpected, wrong_length},
    topology,
};
use crate::{
    Error, Layout, Result,
    error::require,
    formats::{
        Reading,
        blocks::{Block, Blocks},
    },
    memory,
};

/// The title that declares the polarity of a `bits` file whose rows fit both.
const POLARITY_TITLE: &str = "# 1 is open";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Polarity {
    OneIsOpen,
    OneIsWall,
    Ambiguous,
}

/// Whether a line has only bits, markers and separators.
pub fn is_bit_row(line: &str) -> bool {
    line.contains(['0', '1']) && line.bytes().all(|byte| b"01 \t,;SEGseg".contains(&byte))
}

/// Reads a grid of bits. The polarity is detected unless `is_explicit` or `reading.invert` sets it.
pub fn read(text: &str, reading: &Reading, is_explicit: bool, syntax: Syntax) -> Result<Layout> {
    let grid = parse_bits(text, reading, syntax)?;
    let read_inverted = || {
        let inverted = topology::invert_blocks(&grid)?;
        inverted.layout(if topology::is_enclosed(&inverted) { [1, 0] } else { [0, 1] })
    };
    if reading.invert {
        return read_inverted();
    }
    if is_explicit || sample_lines(text).any(|line| line.eq_ignore_ascii_case(POLARITY_TITLE)) {
        return grid.layout([0, 1]);
    }
    // The usual case needs no second grid: one connected maze that has no outer wall of ones.
    if !has_border_of_ones(&grid) {
        let layout = grid.layout([0, 1])?;
        if layout.piece_count() == 1 && (syntax == Syntax::Compact || !layout.is_blocks()) {
            return Ok(layout);
        }
    }
    match detect_polarity(&grid, syntax)? {
        Polarity::OneIsOpen => grid.layout([0, 1]),
        Polarity::OneIsWall => read_inverted(),
        Polarity::Ambiguous => Err(Error::Parse(crate::message!("the grid is ambiguous: format 'bits' reads 1 as open, and `invert` reads 1 as wall; give `format` or `invert`").into())),
    }
}

/// Prepends the polarity title to the `bits` text of `layout` if the text would not read back without it.
pub fn declare_polarity_if_ambiguous(text: &mut Vec<u8>, layout: &Layout) -> Result<()> {
    let width = text.iter().position(|&byte| byte == b'\n').unwrap_or(0);
    let rows = text.chunks(width + 1).map(|row| &row[..width]);
    let height = rows.len();
    let mut gap_count = 0;
    for (y, row) in rows.enumerate() {
        let step = if y == 0 || y + 1 == height { 1 } else { (width - 1).max(1) };
        gap_count += row.iter().step_by(step).filter(|&&byte| byte == b'0').count();
    }
    let may_be_enclosed = topology::is_outer_wall(gap_count, 2 * (width + height));
    if may_be_enclosed || layout.is_blocks() && layout.piece_count() > 1 {
        let reading = Reading { width: width as u32, ..Reading::default() };
        let grid = parse_bits(&String::from_utf8_lossy(text), &reading, Syntax::Compact)?;
        if detect_polarity(&grid, Syntax::Compact)? != Polarity::OneIsOpen {
            text.splice(..0, POLARITY_TITLE.bytes().chain(*b"\n"));
        }
    }
    Ok(())
}

/// Parses the rows with 1 as open.
fn parse_bits(text: &str, reading: &Reading, syntax: Syntax) -> Result<Blocks> {
    let rows = match syntax {
        Syntax::Compact => picture_lines(filled(text), b"01,;SEG")?,
        // The conversion of a table or an array has already removed the title.
        Syntax::Separated => memory::gather(filled(text))?,
    };
    let mut blocks = memory::reserved(text.len())?;
    let mut width = 0;
    for row in &rows {
        let row_start = blocks.len();
        if row.text.bytes().fold(true, |is_plain, byte| is_plain & (byte | 1 == b'1')) {
            blocks.extend(row.text.bytes().map(|byte| if byte == b'0' { Block::Wall } else { Block::Open }));
        } else {
            for (offset, byte) in row.text.bytes().enumerate() {
                blocks.push(match byte.to_ascii_uppercase() {
                    b' ' | b'\t' | b',' | b';' => continue,
                    b'0' => Block::Wall,
                    b'1' => Block::Open,
                    b'S' => Block::Start,
                    b'E' | b'G' => Block::Goal,
                    _ => return Err(unexpected(row, offset, "0 or 1")),
                });
            }
        }
        let row_length = blocks.len() - row_start;
        if width == 0 {
            width = row_length;
        } else if row_length != width && row_length > 0 {
            return Err(wrong_length(row, row_length, width));
        }
    }
    if width == blocks.len() && width > 0 {
        let bit_count = width;
        let [explicit_width, explicit_height] = [reading.width, reading.height].map(|size| size as usize);
        require!(
            explicit_width + explicit_height > 0,
            Parse,
            "it is one line of {bit_count} bits; give its `width` or `height`"
        );
        width = if explicit_width > 0 { explicit_width } else { bit_count / explicit_height };
        if width == 0 || bit_count % width != 0 || explicit_height > 0 && bit_count / width != explicit_height
        {
            return Err(rows[0].error(
                rows[0].text.len(),
                format_args!(
                    "its {bit_count} bits do not make a picture of width {explicit_width} and height {explicit_height}"
                ),
            ));
        }
    }
    Blocks::from_top(width, blocks)
}

fn has_border_of_ones(grid: &Blocks) -> bool {
    let (perimeter, gap_count) = topology::count_border_blocks(grid, |block| block != Block::Open);
    topology::is_outer_wall(gap_count, perimeter)
}

/// The properties of a grid under one polarity.
struct Candidate {
    gap_count: usize,
    is_enclosed: bool,
    is_connected: bool,
    fills_interior: bool,
    /// On the lattice that has an outer wall.
    is_walled_lattice: bool,
    /// On the lattice that has no outer wall.
    is_bare_lattice: bool,
}

impl Candidate {
    fn new(grid: &Blocks) -> Result<Self> {
        let is_enclosed = topology::is_enclosed(grid);
        Ok(Self {
            gap_count: topology::count_border_blocks(grid, |block| block != Block::Wall).1,
            is_enclosed,
            is_connected: topology::is_connected(grid)?,
            fills_interior: topology::fills_interior(grid),
            is_walled_lattice: is_enclosed && grid.is_lattice(1),
            is_bare_lattice: grid.is_lattice(0),
        })
    }

    fn is_maze(&self) -> bool {
        self.is_connected && self.fills_interior && (self.is_enclosed || self.is_bare_lattice)
    }

    fn is_closed_lattice(&self) -> bool {
        self.gap_count == 0 && self.is_walled_lattice && self.fills_interior
    }
}

/// The walls of a w x h maze are the passages of a (w+1) x (h+1) maze without an outer wall, so the lattice
/// fits under both polarities. The border and the connected components decide.
fn detect_polarity(grid: &Blocks, syntax: Syntax) -> Result<Polarity> {
    if !grid.blocks.contains(&Block::Wall) {
        return Ok(Polarity::OneIsOpen);
    }
    let one_is_open = Candidate::new(grid)?;
    let one_is_wall = Candidate::new(&topology::invert_blocks(grid)?)?;
    let short_side = grid.width.min(grid.height());
    // With an outer wall, such a grid would be a single corridor or at most 2 x 2 cells.
    let is_tiny = short_side <= 3 || grid.width.max(grid.height()) <= 5;
    let has_markers = grid.blocks.iter().any(|block| matches!(block, Block::Start | Block::Goal));
    if syntax == Syntax::Compact && !has_markers {
        // A small braided maze often has a corridor along its whole border; a large one seldom does.
        let is_large = short_side > 7 && grid.blocks.len() > 11 * 11;
        return Ok(if is_tiny {
            Polarity::OneIsOpen
        } else {
            detect_compact_polarity(&one_is_open, &one_is_wall, is_large)
        });
    }
    Ok(if one_is_wall.is_closed_lattice() && !is_tiny {
        Polarity::OneIsWall
    } else if one_is_open.is_closed_lattice() {
        Polarity::OneIsOpen
    } else {
        // An outer wall with an entrance and an exit may also enclose a maze that has no solution.
        let may_be_unsolvable = one_is_wall.is_walled_lattice && one_is_wall.gap_count <= 2 && !is_tiny;
        match (one_is_open.is_maze(), one_is_wall.is_maze()) {
            (true, false) if !may_be_unsolvable => Polarity::OneIsOpen,
            (false, true) => Polarity::OneIsWall,
            (true, true) if one_is_wall.gap_count == 0 && !is_tiny => Polarity::OneIsWall,
            (true, true) if one_is_open.gap_count == 0 => Polarity::OneIsOpen,
            _ => Polarity::Ambiguous,
        }
    })
}

/// Rows without separators are the `bits` format, unless they are a better maze when inverted.
fn detect_compact_polarity(one_is_open: &Candidate, one_is_wall: &Candidate, is_large: bool) -> Polarity {
    if one_is_open.is_connected {
        let is_ambiguous = if one_is_wall.is_enclosed && one_is_wall.is_maze() {
            // With one gap, the ones are a perfect maze that has long straight corridors.
            one_is_wall.gap_count == 0 || !one_is_open.is_bare_lattice
        } else {
            one_is_wall.is_closed_lattice() && is_large
        };
        if is_ambiguous { Polarity::Ambiguous } else { Polarity::OneIsOpen }
    } else if one_is_open.is_bare_lattice && !one_is_wall.is_enclosed {
        Polarity::OneIsOpen
    } else if one_is_wall.is_maze() {
        Polarity::OneIsWall
    } else if one_is_wall.is_enclosed || one_is_wall.is_connected && !one_is_open.is_enclosed {
        Polarity::Ambiguous
    } else {
        Polarity::OneIsOpen
    }
}
