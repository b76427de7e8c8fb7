//! Pictures: making one of a layout, and the files that hold them.

mod aligned;
mod binarize;
mod color;
mod components;
mod deskew;
mod evidence;
mod fitted;
mod lattice_fit;
mod marks;
mod maze_count;
mod outer_wall;
mod pixel_map;
mod reader;
mod sampler;
mod segments;

use std::io::Cursor;

use glam::Vec2;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
    codecs::{jpeg::JpegEncoder, png, webp::WebPEncoder},
};

use super::{
    Format, Reading, Writing,
    blocks::Blocks,
    drawing::{self, Color, GOAL, PAPER, ROUTE, START},
};
use crate::{Error, Layout, Progress, Result, error::require, grid::Mask, memory};

/// The most pixels in a picture that is read or written.
const MOST_PIXELS: usize = 256_000_000;

/// Pixels of red, green, blue and alpha, row after row from the top.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    /// Pixels in each row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// The pixels.
    pub pixels: Vec<[u8; 4]>,
}

pub fn is_picture(bytes: &[u8]) -> bool {
    matches!(
        image::guess_format(bytes),
        Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP | ImageFormat::Gif)
    ) || is_bmp(bytes)
}

/// Text may begin with the signature `BM` too, so the size of the bitmap header is checked as well.
fn is_bmp(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BM") && matches!(bytes.get(14..18), Some([12..=124, 0, 0, 0]))
}

fn check_size(width: usize, height: usize) -> Result<()> {
    require!(
        (1..=MOST_PIXELS).contains(&width.saturating_mul(height)) && width.max(height) < 1 << 24,
        Limit,
        "a picture must have from 1 to {MOST_PIXELS} pixels, not {width} x {height}"
    );
    Ok(())
}

/// The mask in a picture's file: what is opaque, or if nothing is clear what is dark, without its margin.
pub fn read_mask(bytes: &[u8]) -> Result<Mask> {
    let Picture { width, pixels, .. } = Picture::decode(bytes)?;
    let has_clear = pixels.iter().any(|pixel| pixel[3] < 128);
    let inside = memory::collect(
        pixels
            .iter()
            .map(|&pixel| if has_clear { pixel[3] >= 128 } else { color::compute_luma(pixel) < 128 }),
    )?;
    let [columns, rows] =
        aligned::find_bounds(width, &inside, |&is_inside| is_inside).unwrap_or([0..1, 0..1]);
    Mask::new(
        columns.len(),
        &memory::gather(rows.rev().flat_map(|y| inside[y * width..][columns.clone()].iter().copied()))?,
    )
}

impl Picture {
    pub(crate) fn blank(width: usize, height: usize) -> Result<Self> {
        check_size(width, height)?;
        Ok(Self { width, height, pixels: memory::collect(std::iter::repeat_n([255; 4], width * height))? })
    }

    /// Paints the pixels from one corner up to another.
    pub(crate) fn fill(&mut self, low: Vec2, high: Vec2, color: Color) {
        Self::fill_rows(&mut self.pixels, self.width, low, high, color);
    }

    /// The same on some rows of this width.
    #[inline]
    pub(crate) fn fill_rows(
        pixels: &mut [[u8; 4]],
        width: usize,
        low: Vec2,
        high: Vec2,
        [red, green, blue]: Color,
    ) {
        let [left, right] = [low.x, high.x].map(|x| (x as usize).min(width));
        let count = pixels.len();
        for y in (low.y as usize..high.y as usize).take_while(|y| y * width < count) {
            pixels[y * width..][left..right].fill([red, green, blue, 255]);
        }
    }

    /// The picture of a layout.
    pub fn of(layout: &Layout, writing: &Writing, progress: Progress) -> Result<Self> {
        // A map is drawn as it was read.
        if writing.blocks || layout.is_blocks() && layout.dungeon().is_none() {
            let blocks = Blocks::of(layout, Format::Png, writing)?;
            let scale = if writing.pixels > 0 {
                writing.pixels as usize
            } else {
                (2048 / blocks.width.max(blocks.height())).clamp(1, 16)
            };
            let mut picture = Self::blank(blocks.width * scale, blocks.height() * scale)?;
            for (row, lines) in blocks.rows().zip(picture.pixels.chunks_mut(blocks.width * scale * scale)) {
                for (pixels, &block) in lines.chunks_mut(scale).zip(row.iter().cycle()) {
                    let [red, green, blue] = [[0; 3], PAPER, START, GOAL, ROUTE][block as usize];
                    pixels.fill([red, green, blue, 255]);
                }
            }
            return Ok(picture);
        }
        let on_floor = layout.size().map_or(layout.grid().cell_count() as f64, |[width, height]| {
            f64::from(width) * f64::from(height)
        });
        let across = (on_floor * f64::from(layout.levels())).sqrt();
        let scale =
            if writing.pixels > 0 { writing.pixels.max(2) } else { ((2400.0 / across) as u32).clamp(4, 48) };
        // Walls of whole pixels are sharp, and can be read back.
        let line = (writing.line_width * f64::from(scale)).round().clamp(1.0, f64::from(scale / 2));
        drawing::raster(
            &drawing::of(layout, &Writing { line_width: line / f64::from(scale), ..writing.clone() })?,
            scale,
            progress,
        )
    }

    /// Reads a PNG, JPEG, WebP, GIF or BMP.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let damaged = |error: &dyn std::error::Error| {
            Error::Parse(format!("it is no picture that can be read: {error}").into())
        };
        let mut reader =
            ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| damaged(&error))?;
        // The library fills in the rest of a JPEG that stops short.
        require!(
            reader.format() != Some(ImageFormat::Jpeg)
                || bytes.windows(2).rev().any(|pair| pair == [0xff, 0xd9]),
            Parse,
            "the picture is cut off"
        );
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(8 * MOST_PIXELS as u64);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(|error| damaged(&error))?;
        let (width, height) = decoder.dimensions();
        check_size(width as usize, height as usize)?;
        memory::ensure_room(decoder.total_bytes() as usize + 6 * width as usize * height as usize)?;
        let orientation = decoder.orientation().map_err(|error| damaged(&error))?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(|error| damaged(&error))?;
        image.apply_orientation(orientation);
        let (width, height) = (image.width() as usize, image.height() as usize);
        Ok(Self { width, height, pixels: memory::collect(image.into_rgba8().as_chunks().0.iter().copied())? })
    }

    /// The contents of a PNG, JPEG or WebP file.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>> {
        let keeps_alpha = format != Format::Jpeg && self.pixels.iter().any(|pixel| pixel[3] < 255);
        let opaque = (!keeps_alpha)
            .then(|| memory::collect(self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue])))
            .transpose()?;
        let (data, kind) = match &opaque {
            Some(pixels) => (pixels.as_flattened(), ExtendedColorType::Rgb8),
            None => (self.pixels.as_flattened(), ExtendedColorType::Rgba8),
        };
        memory::ensure_room(2 * data.len())?;
        let (mut bytes, width, height) = (Vec::new(), self.width as u32, self.height as u32);
        let most = match format {
            Format::Jpeg => 65_535,
            Format::WebP => 16_383,
            _ => u32::MAX,
        };
        require!(
            width.max(height) <= most,
            Limit,
            "{} holds up to {most} pixels each way, not {width} x {height}",
            format.name()
        );
        match format {
            Format::Jpeg => {
                JpegEncoder::new_with_quality(&mut bytes, 92).write_image(data, width, height, kind)
            }
            Format::WebP => WebPEncoder::new_lossless(&mut bytes).write_image(data, width, height, kind),
            _ => png::PngEncoder::new_with_quality(
                &mut bytes,
                png::CompressionType::Level(2),
                png::FilterType::Up,
            )
            .write_image(data, width, height, kind),
        }
        .map_err(|error| Error::Limit(format!("cannot write the picture: {error}").into()))?;
        Ok(bytes)
    }

    /// Reads the maze in the image. Green marks the start and red a goal; `reading.invert` forces light walls.
    pub fn layout(&self, reading: &Reading) -> Result<Layout> {
        check_size(self.width, self.height)?;
        require!(
            self.pixels.len() == self.width * self.height,
            InvalidParameter,
            "a picture must have a pixel for each row and column"
        );
        reader::read_layout(self, reading.invert)
    }
}
