//! Pages to print: one maze, or a book of them with the answers at the back.

use std::{collections::HashSet, path::Path};

use glam::{Vec2, vec2};

use super::{
    Writing,
    drawing::{self, Document, Drawing, Font},
};
use crate::{
    Layout, MazeRecipe, Progress, Result,
    error::require,
    files,
    grid::Shape,
    parameter::{Kind, Parameters, choices, count, parameters},
};

/// Points in a millimetre.
const MM: f32 = 72.0 / 25.4;
/// The narrowest corridor that a pencil can follow, in millimetres.
const PENCIL: f32 = 2.0;
/// Darker than the usual route, since books are often printed in grey.
const ANSWER: drawing::Color = [0xe0, 0x58, 0x00];
const MOST_TRIES: u32 = 500;

choices! {
    /// The size of a sheet.
    pub enum Page {
        /// 210 by 297 mm
        A4 = 0, "a4", "A4";
        /// 148 by 210 mm
        A5 = 1, "a5", "A5";
        /// 297 by 420 mm
        A3 = 2, "a3", "A3";
        /// 8.5 by 11 inches
        Letter = 3, "letter", "Letter";
        /// 6 by 9 inches, a usual paperback
        Trade = 4, "trade", "6 x 9 in";
        /// 8.5 by 8.5 inches
        Square = 5, "square", "8.5 x 8.5 in";
    }
}

impl Page {
    /// In points.
    fn size(self) -> Vec2 {
        match self {
            Self::A4 => vec2(210.0, 297.0) * MM,
            Self::A5 => vec2(148.0, 210.0) * MM,
            Self::A3 => vec2(297.0, 420.0) * MM,
            Self::Letter => vec2(612.0, 792.0),
            Self::Trade => vec2(432.0, 648.0),
            Self::Square => Vec2::splat(612.0),
        }
    }
}

parameters! {
    /// Everything that decides a puzzle book, besides the recipe of its mazes.
    pub struct Book {
        /// What stands at the top of each page
        title: String = "Mazes".into(), "Title", Kind::Text;
        /// How many mazes the book has
        count: u32 = 12, "Mazes", count(1, 10_000, 200);
        /// The cells across the first maze. Its height follows the page
        first_size: u32 = 10, "First Size", count(2, 1000, 60);
        /// The cells across the last maze
        last_size: u32 = 30, "Last Size", count(2, 1000, 60);
        /// The size of the paper
        page: Page = Page::A4, "Page", Page::KIND;
        /// The blank border of each page, in millimeters
        margin: f64 = 15.0, "Margin, mm", Kind::Number { min: 0.0, max: 100.0 };
        /// Mazes on each page
        per_page: u32 = 1, "Per Page", count(1, 24, 6);
        /// Answers on each page; 0 leaves them out
        answers_per_page: u32 = 6, "Answers per Page", count(0, 48, 12);
        /// The thickness of the walls, in millimeters
        line_width: f64 = 0.7, "Lines, mm", Kind::Number { min: 0.05, max: 10.0 };
        /// A TrueType or OpenType file for the text. If empty, DejaVu Sans
        font: String = String::new(), "Font", Kind::Text;
    }
}

/// One maze on A4, or on as large a page as its cells need.
pub fn single_page(layout: &Layout, writing: &Writing) -> Result<Vec<u8>> {
    let (drawn, margin) = (drawing::of(layout, writing)?, 10.0 * MM);
    let paper = if drawn.size.x > 1.15 * drawn.size.y {
        glam::Vec2Swizzles::yx(Page::A4.size())
    } else {
        Page::A4.size()
    };
    // PDF readers take pages of up to 200 inches.
    let largest = (14_400.0 - 2.0 * margin) / drawn.size.max_element();
    let scale =
        ((paper - 2.0 * margin) / drawn.size).min_element().clamp(1.25 * PENCIL * MM, 25.0 * MM).min(largest);
    let mut page = Drawing { size: paper.max(drawn.size * scale + 2.0 * margin), ..Drawing::default() };
    let offset = (page.size - drawn.size * scale) / 2.0;
    page.place(drawn, scale, offset);
    let mut document = Document::new(Font::new(None)?);
    document.add_page(&page)?;
    document.finish("Maze")
}

/// Equal frames that share the body of a page.
struct Frames {
    /// The top left corner of the first.
    corner: Vec2,
    size: Vec2,
    columns: u32,
    /// The size of the number above each.
    caption: f32,
}

impl Frames {
    /// What is left for a maze under its number.
    fn room(&self) -> Vec2 {
        self.size - Vec2::Y * 1.6 * self.caption
    }
}

impl Book {
    /// The PDF. The recipe's seed is that of the first maze, and its size gives way to the book's.
    pub fn encode(&self, recipe: &MazeRecipe, progress: Progress) -> Result<Vec<u8>> {
        self.check_ranges()?;
        let font =
            (!self.font.is_empty()).then(|| files::read(Path::new(&self.font), 256 << 20)).transpose()?;
        let mut document = Document::new(Font::new(font.as_deref())?);
        let title = if self.title.trim().is_empty() { "" } else { &self.title };
        document.font.glyphs(title)?;
        let (frames, last) = (self.frames(self.per_page)?, self.count - 1);
        let sized = |index: u32| {
            let share = if last == 0 { 0.0 } else { f64::from(index) / f64::from(last) };
            fitted(
                recipe,
                (f64::from(self.first_size) * (1.0 - share) + f64::from(self.last_size) * share).round()
                    as u32,
                frames.room(),
            )
        };
        for index in [0, last] {
            self.drawn(&sized(index).generate(progress.stage(0.0, 0.0))?, &frames, None)?;
        }

        let (mut layouts, mut seen, mut seed) = (Vec::new(), HashSet::new(), recipe.seed);
        for index in 0..self.count {
            progress.report(0.3 * index as f32 / self.count as f32)?;
            let mut tries = 0;
            let layout = loop {
                let layout = MazeRecipe { seed, ..sized(index) }.generate(Progress::IGNORED)?;
                (seed, tries) = (seed.wrapping_add(1), tries + 1);
                if seen.insert(layout.open_sides().iter().map(|sides| sides.0).collect::<Vec<u8>>()) {
                    break layout;
                }
                require!(
                    tries < MOST_TRIES,
                    SearchExhausted,
                    "there are not {} different mazes as small as these; raise `first_size` or lower `count`",
                    self.count
                );
            };
            layouts.push(layout);
        }

        let mut number = 0;
        for (per_page, is_answer) in
            [(self.per_page, false), (self.answers_per_page, true)].into_iter().filter(|part| part.0 > 0)
        {
            let own = self.frames(per_page)?;
            for (first, group) in (0..).step_by(per_page as usize).zip(layouts.chunks(per_page as usize)) {
                progress.report(0.3 + 0.35 * (f32::from(is_answer) + first as f32 / self.count as f32))?;
                number += 1;
                let mut page =
                    self.sheet(if is_answer { "Answers" } else { title }, number, &document.font)?;
                for (index, layout) in (0..).zip(group) {
                    let (drawn, scale) = self.drawn(layout, &own, is_answer.then_some(&frames))?;
                    let top_left = own.corner
                        + own.size * vec2((index % own.columns) as f32, -((index / own.columns) as f32));
                    let (size, spare) = (drawn.size * scale, own.room() - drawn.size * scale);
                    let offset = top_left + vec2(spare.x / 2.0, spare.y / 2.0 - own.size.y);
                    page.label(
                        format!("Maze {}", first + index + 1),
                        offset + vec2(size.x / 2.0, size.y - 0.4 * scale + 0.3 * own.caption),
                        own.caption,
                    );
                    page.place(drawn, scale, offset);
                }
                document.add_page(&page)?;
            }
        }
        document.finish(title)
    }

    fn heading(&self) -> f32 {
        self.page.size().x / 30.0
    }

    fn frames(&self, count: u32) -> Result<Frames> {
        let (paper, margin) = (self.page.size(), self.margin as f32 * MM);
        let body = paper - 2.0 * margin - Vec2::Y * (1.8 * self.heading() + 16.0);
        let size = |columns: u32| body / vec2(columns as f32, count.div_ceil(columns) as f32);
        let columns = (1..=count)
            .rev()
            .max_by(|&a, &b| size(a).min_element().total_cmp(&size(b).min_element()))
            .unwrap_or(1);
        require!(
            size(columns).min_element() > 15.0 * MM,
            ParameterConflict,
            "a `margin` of {} mm leaves no room for {count} mazes on a page",
            self.margin
        );
        let caption = (size(columns).x / 18.0).clamp(7.0, 13.0);
        Ok(Frames { corner: vec2(margin, margin + 16.0 + body.y), size: size(columns), columns, caption })
    }

    /// A page with its heading and number.
    fn sheet(&self, heading: &str, number: u32, font: &Font) -> Result<Drawing> {
        let (paper, margin) = (self.page.size(), self.margin as f32 * MM);
        let mut page = Drawing { size: paper, ..Drawing::default() };
        let heading_width = font.width(heading)?;
        if heading_width > 0.0 {
            let size = self.heading().min((paper.x - 2.0 * margin) / heading_width);
            page.label(heading, vec2(paper.x / 2.0, paper.y - margin - self.heading()), size);
        }
        page.label(number.to_string(), vec2(paper.x / 2.0, margin + 1.0), 9.0);
        Ok(page)
    }

    /// A maze, and the scale at which it fills its frame. An answer is its puzzle, shrunk.
    fn drawn(&self, layout: &Layout, frames: &Frames, puzzle: Option<&Frames>) -> Result<(Drawing, f32)> {
        let size = drawing::of(layout, &Writing::default())?.size;
        let (cell, line) =
            ((puzzle.unwrap_or(frames).room() / size).min_element() / MM, self.line_width as f32);
        require!(
            cell - line >= PENCIL,
            ParameterConflict,
            "a maze of {} cells would have corridors {:.1} mm wide, and a pencil needs {PENCIL}; lower `first_size`, `last_size`, `per_page` or `line_width`, or use a larger page",
            layout.cell_count(),
            (cell - line).max(0.0)
        );
        let least = if puzzle.is_some() { 0.1 } else { 0.0 };
        let writing = Writing {
            route: puzzle.is_some(),
            line_width: f64::from(line / cell).clamp(least, 0.8),
            ..Writing::default()
        };
        let mut drawn = drawing::of(layout, &writing)?;
        drawn
            .layers
            .iter_mut()
            .filter(|layer| layer.color == drawing::ROUTE)
            .for_each(|layer| layer.color = ANSWER);
        let scale = (frames.room() / drawn.size).min_element();
        Ok((drawn, scale))
    }
}

/// The recipe with this many cells across, and as many rows as fill the room.
fn fitted(recipe: &MazeRecipe, size: u32, room: Vec2) -> MazeRecipe {
    let (shape, is_plain) =
        (recipe.shape, recipe.levels == 1 && recipe.outline == crate::grid::Outline::Rectangle);
    let width = if shape == Shape::Triangle { size * 3 / 2 } else { size };
    // The drawing has a margin of one cell.
    let rows = if is_plain { ((size + 2) as f32 * room.y / room.x - 2.0) / size as f32 } else { 1.0 };
    let height = recipe
        .mask
        .as_ref()
        .map_or_else(|| shape.rows_for(width, rows.into()).max(2), |mask| mask.height_for(shape, width));
    MazeRecipe { width, height, rings: (size / 2).max(2), ..recipe.clone() }
}
