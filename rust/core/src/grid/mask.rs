//! Ways to say which cells a maze has: a built-in outline, or a picture.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Shape, hex, packed, rectangle::Rectangle, triangle};
use crate::{Error, Result, error::require, memory, parameter::choices};

choices! {
    /// The figure that a maze fills.
    pub enum Outline {
        /// Every cell
        Rectangle = 0, "rectangle", "Rectangle";
        /// The largest ellipse that fits
        Circle = 1, "circle", "Circle";
        /// A triangle that points up
        Triangle = 2, "triangle", "Triangle";
        /// A hexagon with a flat top
        Hexagon = 3, "hexagon", "Hexagon";
        /// A square that stands on a corner
        Diamond = 4, "diamond", "Diamond";
    }
}

impl Outline {
    /// Whether the figure that spans -1 to 1 along both axes holds a point.
    pub(crate) fn holds(self, point: DVec2) -> bool {
        let DVec2 { x, y } = point.abs();
        let size = match self {
            Self::Rectangle => x.max(y),
            Self::Circle => point.length(),
            Self::Triangle => y.max(2.0 * x + point.y),
            Self::Hexagon => y.max(x + y / 2.0),
            Self::Diamond => x + y,
        };
        size <= 1.0 + 1e-9
    }
}

/// A picture of where a maze goes, which is stretched over its grid.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Mask {
    width: u32,
    height: u32,
    /// One bit for each pixel, row after row from the bottom.
    #[serde(with = "packed")]
    bits: Vec<u8>,
}

#[derive(Deserialize)]
struct Unchecked {
    width: u32,
    height: u32,
    #[serde(with = "packed")]
    bits: Vec<u8>,
}

impl TryFrom<Unchecked> for Mask {
    type Error = Error;

    fn try_from(Unchecked { width, height, bits }: Unchecked) -> Result<Self> {
        let pixels = Rectangle::new(width, height)?.cell_count();
        require!(
            bits.len() == pixels.div_ceil(8),
            InvalidParameter,
            "`mask` must have one bit for each of its {pixels} pixels"
        );
        Ok(Self { width, height, bits })
    }
}

impl Shape {
    /// The rows that make a grid of this many columns `proportion` times as tall as it is wide.
    pub(crate) fn rows_for(self, width: u32, proportion: f64) -> u32 {
        let stretch = match self {
            Self::Hex => 1.0 / hex::ROW_HEIGHT,
            Self::Triangle => triangle::COLUMN_WIDTH / triangle::ROW_HEIGHT,
            _ => 1.0,
        };
        ((f64::from(width) * stretch * proportion).round() as u32).max(1)
    }
}

impl Mask {
    /// From rows of `width` pixels, the bottom row first. A maze has cells where they are true.
    pub fn new(width: usize, pixels: &[bool]) -> Result<Self> {
        require!(
            pixels.contains(&true),
            InvalidParameter,
            "`mask` is empty: it leaves no cell to make a maze of"
        );
        // The product gathers the lowest bit of each of eight bytes in the top byte.
        let packed =
            |eight: [u8; 8]| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        let (eights, rest) = pixels.as_chunks::<8>();
        let mut bits = memory::reserved(pixels.len().div_ceil(8))?;
        bits.extend(eights.iter().map(|eight| packed(eight.map(u8::from))));
        bits.extend(
            (!rest.is_empty())
                .then(|| packed(std::array::from_fn(|index| u8::from(rest.get(index) == Some(&true))))),
        );
        let size = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        Self::try_from(Unchecked { width: size(width), height: size(pixels.len() / width.max(1)), bits })
    }

    /// The area that triangles cover, over their bounds, with `size` pixels along the longer side.
    pub fn from_triangles(triangles: &[[Vec2; 3]], size: u32) -> Result<Self> {
        let corners = || triangles.iter().flatten().copied();
        let low = corners().fold(Vec2::INFINITY, Vec2::min);
        let span = corners().fold(Vec2::NEG_INFINITY, Vec2::max) - low;
        require!(
            corners().all(Vec2::is_finite) && span.min_element() > 0.0,
            InvalidParameter,
            "`mask` is empty: its shape has no area"
        );
        let counts = (span / span.max_element() * size as f32).round().max(Vec2::ONE);
        let grid = Rectangle::new(counts.x as u32, counts.y as u32)?;
        let mut pixels: Vec<bool> = memory::zeroed(grid.cell_count())?;
        for triangle in triangles {
            // Pixel centres lie at whole numbers.
            let [a, b, c] = triangle.map(|corner| (corner - low) / span * counts - 0.5);
            for row in
                a.y.min(b.y).min(c.y).ceil() as u32..(a.y.max(b.y).max(c.y).ceil() as u32).min(grid.height)
            {
                let y = row as f32;
                let crossings =
                    [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.y <= y) != (to.y <= y));
                let xs =
                    crossings.map(|(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
                let (left, right) =
                    xs.fold((f32::MAX, f32::MIN), |(left, right), x| (left.min(x), right.max(x)));
                // The slack closes the seam between two triangles.
                for column in (left - 1e-3).ceil() as u32..((right + 1e-3).ceil() as u32).min(grid.width) {
                    pixels[grid.spot(column, row).cell as usize] = true;
                }
            }
        }
        Self::new(grid.width as usize, &pixels)
    }

    /// How many pixels are set.
    pub(crate) fn count(&self) -> usize {
        self.bits.iter().map(|byte| byte.count_ones() as usize).sum()
    }

    /// The pixels along x and along y.
    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    /// The rows that keep the picture's proportions on a grid of this shape and width.
    pub fn height_for(&self, shape: Shape, width: u32) -> u32 {
        shape.rows_for(width, f64::from(self.height) / f64::from(self.width))
    }

    /// Whether the picture, stretched from -1 to 1 along both axes, holds a point.
    pub(crate) fn holds(&self, point: DVec2) -> bool {
        let pixel =
            |at: f64, count: u32| (((at + 1.0) / 2.0 * f64::from(count)) as u32).min(count - 1) as usize;
        self.get(pixel(point.x, self.width) + pixel(point.y, self.height) * self.width as usize)
    }

    /// The pixels, row after row from the bottom.
    pub fn pixels(&self) -> Result<Vec<bool>> {
        memory::collect((0..self.width as usize * self.height as usize).map(|pixel| self.get(pixel)))
    }

    fn get(&self, pixel: usize) -> bool {
        self.bits[pixel / 8] >> (pixel % 8) & 1 == 1
    }
}
