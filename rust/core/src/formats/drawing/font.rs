//! The font of labels.

use ttf_parser::{Face, GlyphId};

use crate::{Error, Result, error::require};

pub struct Font<'a> {
    pub data: &'a [u8],
    pub face: Face<'a>,
}

impl<'a> Font<'a> {
    /// A TrueType font, or else DejaVu Sans.
    pub fn new(data: Option<&'a [u8]>) -> Result<Self> {
        let data = data.unwrap_or(dejavu::sans::regular());
        let face = Face::parse(data, 0).map_err(|error| {
            Error::Parse(crate::message!("`font` is no TrueType or OpenType font: {error}").into())
        })?;
        require!(
            face.tables().glyf.is_some() || face.tables().cff.is_some(),
            Parse,
            "`font` has no outlines that can be embedded"
        );
        Ok(Self { data, face })
    }

    /// Each letter of a text, with its glyph.
    pub fn glyphs(&self, text: &str) -> Result<Vec<(char, GlyphId)>> {
        let missing = |letter| {
            Error::ParameterConflict(
                format!("the font has no {letter:?} for {text:?}; give a font that has").into(),
            )
        };
        text.chars()
            .map(|letter| Ok((letter, self.face.glyph_index(letter).ok_or_else(|| missing(letter))?)))
            .collect()
    }

    /// In units of the font's size.
    pub fn advance(&self, glyph: GlyphId) -> f32 {
        self.scaled(self.face.glyph_hor_advance(glyph).unwrap_or(0))
    }

    pub fn scaled(&self, units: impl Into<f32>) -> f32 {
        units.into() / f32::from(self.face.units_per_em())
    }

    pub fn width(&self, text: &str) -> Result<f32> {
        Ok(self.glyphs(text)?.into_iter().map(|(_, glyph)| self.advance(glyph)).sum())
    }
}
