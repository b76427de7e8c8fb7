//! Pixel colors: wall polarity, transparency and the start and goal colors.

use glam::{DVec2, Vec3};

use super::Picture;
use crate::formats::blocks::Block;

/// Whether walls are darker or lighter than the floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Polarity {
    DarkWalls,
    LightWalls,
}

impl Polarity {
    /// The sign of the brightness change from a wall to the floor.
    pub fn sign(self) -> f32 {
        if self == Self::DarkWalls { 1.0 } else { -1.0 }
    }

    /// Composites `pixel` over white for dark walls and over black for light walls, so transparent is floor.
    #[inline]
    pub fn composite(self, [red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
        if alpha == 255 {
            return [red, green, blue];
        }
        let alpha = u32::from(alpha);
        let backdrop = if self == Self::DarkWalls { 255 * (255 - alpha) } else { 0 };
        [red, green, blue].map(|channel| ((u32::from(channel) * alpha + backdrop) / 255) as u8)
    }

    /// The luma of `pixel`, inverted for light walls so that walls always have the lower values.
    #[inline]
    pub fn compute_level(self, pixel: [u8; 4]) -> u8 {
        let [red, green, blue, alpha] = pixel;
        compute_luma(if self == Self::DarkWalls { pixel } else { [!red, !green, !blue, alpha] })
    }
}

/// The luma of a pixel composited over white.
#[inline]
pub fn compute_luma([red, green, blue, alpha]: [u8; 4]) -> u8 {
    let gray = (77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8;
    (255 - (255 - gray) * u32::from(alpha) / 255) as u8
}

/// Returns `Goal` for a saturated red pixel and `Start` for a saturated green one.
#[inline]
pub fn classify_mark(pixel: [u8; 4]) -> Option<Block> {
    let [red, green, blue, alpha] = pixel.map(i32::from);
    if alpha < 128 {
        None
    } else if red - green.max(blue) > 110 && (green - blue).abs() < 50 {
        Some(Block::Goal)
    } else if green - red.max(blue) > 70 {
        Some(Block::Start)
    } else {
        None
    }
}

pub fn to_vector(color: [u8; 3]) -> Vec3 {
    Vec3::from_array(color.map(f32::from))
}

/// Interpolates the color at `point` bilinearly. Pixel centers are at half-integer coordinates, and a point
/// outside the image takes the color of the nearest pixel.
#[inline]
pub fn sample_color(picture: &Picture, polarity: Polarity, point: DVec2) -> Vec3 {
    let locate = |coordinate: f64, size: usize| {
        let clamped = (coordinate - 0.5).clamp(0.0, (size - 1) as f64);
        let index = clamped as u32 as usize;
        (index, (index + 1).min(size - 1), (clamped - index as f64) as f32)
    };
    let (left, right, x_weight) = locate(point.x, picture.width);
    let (top, bottom, y_weight) = locate(point.y, picture.height);
    let get_color = |x: usize, y: usize| to_vector(polarity.composite(picture.pixels[x + y * picture.width]));
    let blend_row = |y| get_color(left, y) * (1.0 - x_weight) + get_color(right, y) * x_weight;
    blend_row(top) * (1.0 - y_weight) + blend_row(bottom) * y_weight
}
