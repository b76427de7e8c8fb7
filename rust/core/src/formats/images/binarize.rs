//! Binarizes a line drawing under uneven light.

use glam::Vec3;

use super::{
    Picture,
    color::{Polarity, classify_mark, to_vector},
};
use crate::{
    Result,
    formats::blocks::{Block, Blocks},
    memory,
};

/// The number of tiles along the longer side of the image, each with its own floor level.
const TILE_COUNT: usize = 16;

/// The lowest level with more than `fraction` of the histogram at or below it.
fn find_percentile(histogram: &[usize; 256], fraction: f64) -> usize {
    let target = (histogram.iter().sum::<usize>() as f64 * fraction) as usize;
    let mut count = 0;
    let exceeds_target = |bin: &usize| {
        count += bin;
        count > target
    };
    histogram.iter().position(exceeds_target).unwrap_or(255)
}

/// How much each pixel differs from the floor of its tile, toward the wall side.
fn compute_contrasts(picture: &Picture, polarity: Polarity) -> Result<Vec<u8>> {
    let tile_size = picture.width.max(picture.height).div_ceil(TILE_COUNT).max(32);
    let mut levels = memory::collect(picture.pixels.iter().map(|&pixel| polarity.compute_level(pixel)))?;
    for band in levels.chunks_mut(tile_size * picture.width) {
        for left in (0..picture.width).step_by(tile_size) {
            let columns = left..picture.width.min(left + tile_size);
            let mut histogram = [0; 256];
            for &level in band.chunks(picture.width).flat_map(|row| &row[columns.clone()]) {
                histogram[usize::from(level)] += 1;
            }
            let floor_level = find_percentile(&histogram, 0.8);
            // Light multiplies the contrast of dark walls by the same factor as the floor.
            let divisor = if polarity == Polarity::DarkWalls { floor_level.max(64) } else { 255 };
            let table: [u8; 256] =
                std::array::from_fn(|level| (floor_level.saturating_sub(level) * 255 / divisor) as u8);
            for level in band.chunks_mut(picture.width).flat_map(|row| &mut row[columns.clone()]) {
                *level = table[usize::from(*level)];
            }
        }
    }
    Ok(levels)
}

/// The color without its brightness.
fn compute_chroma(color: [u8; 3]) -> Vec3 {
    let color = to_vector(color);
    color - color.element_sum() / 3.0
}

/// One block per pixel. Lines of another hue than the walls, such as a solution, are floor.
pub fn binarize_drawing(picture: &Picture, polarity: Polarity) -> Result<Blocks> {
    let contrasts = compute_contrasts(picture, polarity)?;
    let mut histogram = [0; 256];
    contrasts.iter().for_each(|&contrast| histogram[usize::from(contrast)] += 1);
    // Below one half, so that thin antialiased lines stay connected.
    let threshold = (find_percentile(&histogram, 0.99) * 2 / 5).max(24) as u8;

    // Outlines weigh a thin wall as much as a thick solution line, and walls are the longer of the two.
    let mut channel_histograms = [[0; 256]; 3];
    for (pair, &pixel) in contrasts.windows(2).zip(&picture.pixels) {
        if pair[0] > threshold && pair[1] <= threshold {
            for (histogram, value) in channel_histograms.iter_mut().zip(polarity.composite(pixel)) {
                histogram[usize::from(value)] += 1;
            }
        }
    }
    let wall_chroma =
        compute_chroma(channel_histograms.map(|histogram| find_percentile(&histogram, 0.5) as u8));
    let hue = if wall_chroma.length() > 25.0 { wall_chroma.normalize() } else { Vec3::ZERO };
    let classify_pixel = |(&pixel, &contrast): (&[u8; 4], &u8)| {
        let mark = classify_mark(pixel);
        if mark.is_none() && contrast <= threshold {
            return Block::Open;
        }
        let chroma = compute_chroma(polarity.composite(pixel));
        let has_wall_hue =
            chroma.distance(hue * chroma.dot(hue).max(0.0)) < 15.0 + 0.25 * f32::from(contrast);
        if has_wall_hue && contrast > threshold { Block::Wall } else { mark.unwrap_or(Block::Open) }
    };
    Blocks::from_top(
        picture.width,
        memory::collect(picture.pixels.iter().zip(&contrasts).map(classify_pixel))?,
    )
}
