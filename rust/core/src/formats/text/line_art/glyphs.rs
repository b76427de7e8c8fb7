//! Classifies the characters of a maze that is drawn with lines.

use crate::{Result, formats::text::Line, memory};

/// The class of a character. The low four bits are the arms of a stroke, in the order of a square's sides.
pub type Glyph = u8;

pub const BLANK: Glyph = 0;
pub const EAST: Glyph = 1;
pub const NORTH: Glyph = 2;
pub const WEST: Glyph = 4;
pub const SOUTH: Glyph = 8;
pub const HORIZONTAL: Glyph = EAST | WEST;
pub const VERTICAL: Glyph = NORTH | SOUTH;
/// A corner of cells: `+`, or a box-drawing character other than a straight line.
pub const POST: Glyph = 16;
/// A letter that may be the start or a goal.
pub const MARKER: Glyph = 32;
/// A step of a route or the shading of a filled cell, neither of which changes the walls.
pub const DECORATION: Glyph = 64;
pub const UNKNOWN: Glyph = 128;

/// The light, heavy, double and rounded box-drawing characters for each set of arms.
const BOX_CHARACTERS: [&str; 16] = [
    "",
    "╶╺",
    "╵╹",
    "└┗╚╰╘╙┕┖",
    "╴╸",
    "─━═",
    "┘┛╝╯╛╜┙┚",
    "┴┻╩╧╨┷┸",
    "╷╻",
    "┌┏╔╭╒╓┍┎",
    "│┃║",
    "├┣╠╞╟┝┠",
    "┐┓╗╮╕╖┑┒",
    "┬┳╦╤╥┯┰",
    "┤┫╣╡╢┥┨",
    "┼╋╬╪╫┿╂",
];
const BOX_BLOCK_START: usize = 0x2500;

/// Lookup tables from characters to glyphs.
pub struct GlyphTable {
    ascii: [Glyph; 256],
    box_drawing: [Glyph; 128],
}

impl GlyphTable {
    /// `posts` and `horizontals` are the ASCII characters with those roles in this drawing.
    pub fn new(posts: &[u8], horizontals: &[u8]) -> Self {
        let mut ascii = [UNKNOWN; 256];
        let classes: [(&[u8], Glyph); 6] = [
            (b" ", BLANK),
            (b"|Ii!", VERTICAL),
            (b"SEGXFABsegx", MARKER),
            (b".*oO<>^v", DECORATION),
            (horizontals, HORIZONTAL),
            (posts, POST),
        ];
        for (characters, glyph) in classes {
            characters.iter().for_each(|&byte| ascii[usize::from(byte)] = glyph);
        }
        let mut box_drawing = [UNKNOWN; 128];
        for (arms, characters) in (0..).zip(BOX_CHARACTERS) {
            let glyph = if arms == HORIZONTAL || arms == VERTICAL { arms } else { arms | POST };
            characters
                .chars()
                .for_each(|character| box_drawing[character as usize - BOX_BLOCK_START] = glyph);
        }
        Self { ascii, box_drawing }
    }

    pub fn classify(&self, character: char) -> Glyph {
        match character {
            '\0'..='\x7f' => self.ascii[character as usize],
            '\u{2500}'..='\u{257f}' => self.box_drawing[character as usize - BOX_BLOCK_START],
            '\u{a0}' => BLANK,
            '•' | '·' | '▒' | '←' | '↑' | '→' | '↓' => DECORATION,
            _ => UNKNOWN,
        }
    }

    pub fn classify_line<'a>(&self, line: Line<'a>) -> Result<GlyphRow<'a>> {
        let text = line.text.trim_end();
        let glyphs = if text.is_ascii() {
            memory::collect(text.bytes().map(|byte| self.ascii[usize::from(byte)]))?
        } else {
            memory::gather(text.chars().map(|character| self.classify(character)))?
        };
        Ok(GlyphRow::new(line, glyphs))
    }
}

/// A line with one glyph for each character, without trailing blanks.
pub struct GlyphRow<'a> {
    pub line: Line<'a>,
    pub glyphs: Vec<Glyph>,
    /// The bitwise OR of the glyphs.
    pub union: Glyph,
}

impl<'a> GlyphRow<'a> {
    pub fn new(line: Line<'a>, glyphs: Vec<Glyph>) -> Self {
        let union = glyphs.iter().fold(BLANK, |union, glyph| union | glyph);
        Self { line, glyphs, union }
    }

    #[inline]
    pub fn get(&self, column: usize) -> Glyph {
        self.glyphs.get(column).copied().unwrap_or(BLANK)
    }

    pub fn contains(&self, glyph: Glyph) -> bool {
        self.union & glyph != 0
    }

    /// The first glyph that is not blank.
    pub fn get_first(&self) -> Glyph {
        self.glyphs.iter().copied().find(|&glyph| glyph != BLANK).unwrap_or(BLANK)
    }

    /// The byte offset of a column in the line.
    pub fn get_offset(&self, column: usize) -> usize {
        self.line.text.char_indices().nth(column).map_or(self.line.text.len(), |(offset, _)| offset)
    }

    pub fn create_error(&self, column: usize, cause: impl std::fmt::Display) -> crate::Error {
        self.line.error(self.get_offset(column), cause)
    }
}
