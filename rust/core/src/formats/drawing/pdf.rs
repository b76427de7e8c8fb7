//! Drawings as the pages of a PDF, with the font embedded. Their unit is the point.

use std::collections::BTreeMap;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr,
    types::{CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap},
};
use subsetter::GlyphRemapper;

use super::{Drawing, Font, INK, Style};
use crate::{Error, Result, memory};

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
const FONT: Name = Name(b"F");

pub struct Document<'a> {
    pub font: Font<'a>,
    pdf: Pdf,
    next: Ref,
    tree: Ref,
    font_id: Ref,
    pages: Vec<Ref>,
    glyphs: GlyphRemapper,
    /// The letter that each glyph of the subset stands for.
    letters: BTreeMap<u16, char>,
}

impl<'a> Document<'a> {
    pub fn new(font: Font<'a>) -> Self {
        let [tree, font_id, next] = [1, 2, 3].map(Ref::new);
        Self {
            font,
            pdf: Pdf::new(),
            next,
            tree,
            font_id,
            pages: Vec::new(),
            glyphs: GlyphRemapper::new(),
            letters: BTreeMap::new(),
        }
    }

    pub fn add_page(&mut self, drawing: &Drawing) -> Result<()> {
        drawing.check_finite()?;
        memory::ensure_room(
            64 * drawing.layers.iter().map(|layer| layer.paths.point_count()).sum::<usize>(),
        )?;
        let (mut content, tidy) = (Content::new(), |value: f32| (value * 100.0).round() / 100.0);
        for layer in &drawing.layers {
            let [red, green, blue] = layer.color.map(|part| tidy(f32::from(part) / 255.0));
            match layer.style {
                Style::Filled => content.set_fill_rgb(red, green, blue),
                Style::Round(width) => content
                    .set_line_width(width)
                    .set_line_cap(LineCapStyle::RoundCap)
                    .set_line_join(LineJoinStyle::RoundJoin),
                Style::Square(width) => content
                    .set_line_width(width)
                    .set_line_cap(LineCapStyle::ProjectingSquareCap)
                    .set_line_join(LineJoinStyle::MiterJoin),
            }
            .set_stroke_rgb(red, green, blue);
            for path in layer.paths.iter() {
                content.move_to(tidy(path[0].x), tidy(path[0].y));
                path[1..].iter().for_each(|at| _ = content.line_to(tidy(at.x), tidy(at.y)));
                if layer.style != Style::Filled {
                    content.stroke();
                }
            }
            // Areas that touch are filled in one go, which leaves no hairline between them.
            if layer.style == Style::Filled {
                content.fill_nonzero();
            }
        }
        content.set_fill_gray(f32::from(INK[1]) / 255.0);
        for label in &drawing.labels {
            let mut codes = Vec::new();
            for (letter, glyph) in self.font.glyphs(&label.text)? {
                let code = self.glyphs.remap(glyph.0);
                self.letters.insert(code, letter);
                codes.extend(code.to_be_bytes());
            }
            let left = label.at.x - self.font.width(&label.text)? * label.size / 2.0;
            content
                .begin_text()
                .set_font(FONT, label.size)
                .next_line(left, label.at.y)
                .show(Str(&codes))
                .end_text();
        }

        let (id, contents) = (self.next.bump(), self.next.bump());
        self.pdf.stream(contents, &compress_to_vec_zlib(&content.finish(), 2)).filter(Filter::FlateDecode);
        let mut page = self.pdf.page(id);
        page.parent(self.tree)
            .media_box(Rect::new(0.0, 0.0, drawing.size.x, drawing.size.y))
            .contents(contents);
        let mut resources = page.resources();
        if !drawing.labels.is_empty() {
            resources.fonts().pair(FONT, self.font_id);
        }
        self.pages.push(id);
        Ok(())
    }

    pub fn finish(mut self, title: &str) -> Result<Vec<u8>> {
        if !self.letters.is_empty() {
            self.embed_font()?;
        }
        self.pdf.pages(self.tree).count(self.pages.len() as i32).kids(self.pages);
        self.pdf.catalog(self.next.bump()).pages(self.tree);
        self.pdf.document_info(self.next.bump()).title(TextStr(title)).creator(TextStr("Mazesmith"));
        Ok(self.pdf.finish())
    }

    fn embed_font(&mut self) -> Result<()> {
        let (font, name) = (&self.font, Name(b"MAZESM+Labels"));
        let [glyphs, descriptor, file, to_unicode] = [(); 4].map(|()| self.next.bump());
        let subset = subsetter::subset(font.data, 0, &self.glyphs)
            .map_err(|error| Error::Parse(crate::message!("`font` cannot be embedded: {error}").into()))?;
        let is_true_type = font.face.tables().glyf.is_some();
        self.pdf
            .type0_font(self.font_id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(to_unicode);

        let mut writer = self.pdf.cid_font(glyphs);
        writer
            .subtype(if is_true_type { CidFontType::Type2 } else { CidFontType::Type0 })
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor);
        if is_true_type {
            writer.cid_to_gid_map_predefined(Name(b"Identity"));
        }
        writer.widths().consecutive(
            0,
            self.glyphs.remapped_gids().map(|glyph| 1000.0 * font.advance(ttf_parser::GlyphId(glyph))),
        );
        writer.finish();

        let (bounds, size) = (font.face.global_bounding_box(), |units: i16| 1000.0 * font.scaled(units));
        let mut writer = self.pdf.font_descriptor(descriptor);
        writer.name(name).flags(FontFlags::SYMBOLIC).italic_angle(0.0).stem_v(80.0);
        writer.bbox(Rect::new(
            size(bounds.x_min),
            size(bounds.y_min),
            size(bounds.x_max),
            size(bounds.y_max),
        ));
        writer
            .ascent(size(font.face.ascender()))
            .descent(size(font.face.descender()))
            .cap_height(size(font.face.ascender()));
        if is_true_type {
            writer.font_file2(file)
        } else {
            writer.font_file3(file)
        };
        writer.finish();

        let packed = compress_to_vec_zlib(&subset, 6);
        let mut stream = self.pdf.stream(file, &packed);
        stream.filter(Filter::FlateDecode);
        if is_true_type {
            stream.pair(Name(b"Length1"), subset.len() as i32)
        } else {
            stream.pair(Name(b"Subtype"), Name(b"OpenType"))
        };
        stream.finish();

        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.letters.iter().for_each(|(&code, &letter)| map.pair(code, letter));
        self.pdf.cmap(to_unicode, &map.finish());
        Ok(())
    }
}
