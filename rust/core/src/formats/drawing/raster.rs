//! A drawing as pixels.

use glam::Vec2;
use rayon::prelude::*;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, PixmapMut, Stroke, Transform};

use super::{Color, Drawing, Font, INK, Style};
use crate::{Progress, Result, formats::Picture};

/// A long path is slow to scan, since every row of pixels looks at all of it.
const BATCH: usize = 64;
/// A picture is drawn in up to this many bands at once, each with at least so many rows.
const BANDS: usize = 4;
const LEAST_ROWS: usize = 512;

struct Glyphs(PathBuilder);

impl ttf_parser::OutlineBuilder for Glyphs {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }
    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }
    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }
    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }
    fn close(&mut self) {
        self.0.close();
    }
}

fn paint([red, green, blue]: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

/// With `scale` pixels for each unit of the drawing.
pub fn raster(drawing: &Drawing, scale: u32, progress: Progress) -> Result<Picture> {
    let (scale, size) = (scale as f32, (drawing.size * scale as f32).round());
    let mut picture = Picture::blank(size.x as usize, size.y as usize)?;
    let pixel = |at: glam::Vec2| glam::vec2(at.x * scale, size.y - at.y * scale);
    // The bands do not depend on the number of threads, so neither do the pixels.
    let (width, rows) = (picture.width, picture.height.div_ceil(BANDS).max(LEAST_ROWS));
    let paths = drawing.layers.iter().map(|layer| layer.paths.point_count()).sum();
    crate::threads::sharing(paths, || {
        let bands = picture.pixels.par_chunks_mut(rows * width).enumerate();
        bands.try_for_each(|(number, pixels)| {
            let top = glam::vec2(0.0, (number * rows) as f32);
            let stage = progress.stage(number as f32 / BANDS as f32, (number + 1) as f32 / BANDS as f32);
            Band { pixels, width }.draw(drawing, scale, |at| pixel(at) - top, stage)
        })
    })?;
    write_labels(&mut picture, drawing, scale, pixel)?;
    Ok(picture)
}

/// Some rows of a picture.
struct Band<'a> {
    pixels: &'a mut [[u8; 4]],
    width: usize,
}

impl Band<'_> {
    fn draw(
        &mut self,
        drawing: &Drawing,
        scale: f32,
        pixel: impl Fn(Vec2) -> Vec2 + Copy,
        progress: Progress,
    ) -> Result<()> {
        let (total, mut done) = (drawing.layers.iter().map(|layer| layer.paths.point_count()).sum(), 0);
        for layer in &drawing.layers {
            for (index, path) in layer.paths.iter().enumerate() {
                done += path.len();
                progress.tick_at(index << 6 | 63, done, total)?;
                match layer.style {
                    // Such lines run along the axes, and on whole pixels.
                    Style::Square(width) => {
                        for [a, b] in path.windows(2).map(|ends| [pixel(ends[0]), pixel(ends[1])]) {
                            Picture::fill_rows(
                                self.pixels,
                                self.width,
                                (a.min(b) - width * scale / 2.0).round(),
                                (a.max(b) + width * scale / 2.0).round(),
                                layer.color,
                            );
                        }
                    }
                    Style::Round(width) => {
                        let stroke = Stroke {
                            width: width * scale,
                            line_cap: LineCap::Round,
                            line_join: LineJoin::Round,
                            ..Stroke::default()
                        };
                        for start in (0..path.len() - 1).step_by(BATCH) {
                            let points =
                                path[start..path.len().min(start + BATCH + 1)].iter().map(|&at| pixel(at));
                            self.within(points, width * scale, |canvas, path| {
                                canvas.stroke_path(
                                    path,
                                    &paint(layer.color),
                                    &stroke,
                                    Transform::identity(),
                                    None,
                                )
                            });
                        }
                    }
                    Style::Filled => {
                        self.within(path.iter().map(|&at| pixel(at)), 0.0, |canvas, path| {
                            // The thin outline closes the seam between two areas that touch.
                            let (paint, edge) =
                                (paint(layer.color), Stroke { width: 0.0, ..Stroke::default() });
                            canvas.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
                            if layer.color == INK {
                                canvas.stroke_path(path, &paint, &edge, Transform::identity(), None);
                            }
                        })
                    }
                }
            }
        }
        Ok(())
    }
}

fn write_labels(
    picture: &mut Picture,
    drawing: &Drawing,
    scale: f32,
    pixel: impl Fn(Vec2) -> Vec2,
) -> Result<()> {
    let font = Font::new(None)?;
    let mut canvas = canvas(picture);
    for label in &drawing.labels {
        let (mut at, unit) = (pixel(label.at), font.scaled(1.0_f32) * label.size * scale);
        at.x -= font.width(&label.text)? * label.size * scale / 2.0;
        for (_, glyph) in font.glyphs(&label.text)? {
            let mut outline = Glyphs(PathBuilder::new());
            font.face.outline_glyph(glyph, &mut outline);
            if let Some(path) = outline.0.finish() {
                canvas.fill_path(
                    &path,
                    &paint(INK),
                    FillRule::Winding,
                    Transform::from_row(unit, 0.0, 0.0, -unit, at.x, at.y),
                    None,
                );
            }
            at.x += font.advance(glyph) * label.size * scale;
        }
    }
    Ok(())
}

fn canvas(picture: &mut Picture) -> PixmapMut<'_> {
    PixmapMut::from_bytes(picture.pixels.as_flattened_mut(), picture.width as u32, picture.height as u32)
        .expect("the size was checked")
}

impl Band<'_> {
    /// Draws a path on just the rows that it touches. The library goes through a large picture tile by tile.
    fn within(
        &mut self,
        points: impl Iterator<Item = Vec2> + Clone,
        reach: f32,
        draw: impl FnOnce(&mut PixmapMut, &tiny_skia::Path),
    ) {
        let [low, high] =
            points.clone().fold([f32::MAX, f32::MIN], |[low, high], at| [low.min(at.y), high.max(at.y)]);
        let [top, bottom] =
            [low - reach - 2.0, high + reach + 2.0].map(|y| (y as usize).min(self.pixels.len() / self.width));
        if top >= bottom {
            return;
        }
        let mut builder = PathBuilder::new();
        points.enumerate().for_each(|(index, at)| {
            if index == 0 {
                builder.move_to(at.x, at.y - top as f32)
            } else {
                builder.line_to(at.x, at.y - top as f32)
            }
        });
        let rows = self.pixels[top * self.width..bottom * self.width].as_flattened_mut();
        if let Some((mut canvas, path)) =
            PixmapMut::from_bytes(rows, self.width as u32, (bottom - top) as u32).zip(builder.finish())
        {
            draw(&mut canvas, &path);
        }
    }
}
