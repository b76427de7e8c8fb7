//! Lines, areas and labels on a white sheet, from which SVG, PDF and pictures are all made.

pub mod dungeon;
mod font;
mod maze;
mod pdf;
mod raster;
mod svg;

pub use font::Font;
use glam::Vec2;
pub use maze::{GOAL, ROUTE, START, board, of};
pub use pdf::Document;
pub use raster::raster;
pub use svg::svg;

pub type Color = [u8; 3];

pub const INK: Color = [0x14, 0x16, 0x1c];
pub const PAPER: Color = [0xff; 3];

/// Runs of points, one after another.
#[derive(Debug, Clone, Default)]
pub struct Paths {
    points: Vec<Vec2>,
    ends: Vec<usize>,
}

impl Paths {
    pub fn add(&mut self, points: impl IntoIterator<Item = Vec2>) -> crate::Result<()> {
        let start = self.points.len();
        points.into_iter().try_for_each(|point| crate::memory::push(&mut self.points, point))?;
        if self.points.len() < start + 2 {
            self.points.truncate(start);
            return Ok(());
        }
        crate::memory::push(&mut self.ends, self.points.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Vec2]> {
        std::iter::once(&0).chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.points[start..end])
    }

    /// The same paths, each going on to where it began.
    pub fn closed(&self) -> crate::Result<Self> {
        let mut closed = Self::default();
        self.iter().try_for_each(|path| closed.add(path.iter().chain(&path[..1]).copied()))?;
        Ok(closed)
    }

    pub fn point_count(&self) -> usize {
        self.points.len()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    Filled,
    /// Lines of this width, with round ends and bends.
    Round(f32),
    /// Lines of this width, with square ones.
    Square(f32),
}

/// Paths that are drawn alike.
#[derive(Debug, Clone)]
pub struct Layer {
    /// What it shows, as an id for SVG.
    pub name: &'static str,
    pub style: Style,
    pub color: Color,
    pub paths: Paths,
}

#[derive(Debug, Clone)]
pub struct Label {
    pub text: String,
    /// The middle of its baseline.
    pub at: Vec2,
    pub size: f32,
}

/// The origin is at the bottom left. Later layers lie on top, and labels on top of all.
#[derive(Debug, Clone, Default)]
pub struct Drawing {
    pub size: Vec2,
    pub layers: Vec<Layer>,
    pub labels: Vec<Label>,
}

impl Drawing {
    pub fn add(&mut self, name: &'static str, style: Style, color: Color, paths: Paths) {
        if !paths.ends.is_empty() {
            self.layers.push(Layer { name, style, color, paths });
        }
    }

    pub fn label(&mut self, text: impl Into<String>, at: Vec2, size: f32) {
        self.labels.push(Label { text: text.into(), at, size });
    }

    /// Rejects a coordinate or size that is NaN or infinite, since PDF and SVG have no syntax for those.
    fn check_finite(&self) -> crate::Result<()> {
        let is_layer_finite = |layer: &Layer| {
            let has_finite_width = match layer.style {
                Style::Filled => true,
                Style::Round(width) | Style::Square(width) => width.is_finite(),
            };
            has_finite_width && layer.paths.points.iter().all(|point| point.is_finite())
        };
        crate::error::require!(
            self.size.is_finite()
                && self.layers.iter().all(is_layer_finite)
                && self.labels.iter().all(|label| label.at.is_finite() && label.size.is_finite()),
            InvalidParameter,
            "cannot write the drawing: it has a coordinate or size that is not a finite number"
        );
        Ok(())
    }

    /// Takes in another drawing, scaled about its origin and then moved.
    pub fn place(&mut self, other: Self, scale: f32, offset: Vec2) {
        for mut layer in other.layers {
            layer.paths.points.iter_mut().for_each(|at| *at = *at * scale + offset);
            if let Style::Round(width) | Style::Square(width) = &mut layer.style {
                *width *= scale;
            }
            self.layers.push(layer);
        }
        other
            .labels
            .into_iter()
            .for_each(|label| self.label(label.text, label.at * scale + offset, label.size * scale));
    }
}
