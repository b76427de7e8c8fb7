//! Estimates the skew of an image from projection profiles of its gradient.

use super::{Picture, color::Polarity};
use crate::{Result, memory};

/// The number of pixel rows or columns that are summed before any shear is applied.
const BAND_SIZE: usize = 8;
/// The largest slope of the first search pass: about 8 degrees.
const MAX_SLOPE: f64 = 0.14;

/// The brightness gradient along one axis, summed along the lines that cross that axis.
pub struct Projection {
    /// The displacement of those lines along the axis, per pixel of their length.
    pub slope: f64,
    /// The mean gradient in gray levels. Entry `index` is at coordinate `index - padding` at the image center.
    pub gradient: Vec<f32>,
    pub padding: usize,
}

/// The gradient of each band of `BAND_SIZE` lines. Entry `i` of a band is pixel `i` minus pixel `i - 1`.
struct Bands {
    length: usize,
    line_count: usize,
    gradients: Vec<i16>,
}

impl Bands {
    fn new(length: usize, line_count: usize) -> Result<Self> {
        Ok(Self { length, line_count, gradients: memory::zeroed(length * line_count.div_ceil(BAND_SIZE))? })
    }

    /// Replaces sums of brightness by their differences.
    fn differentiate(&mut self) {
        for band in self.gradients.chunks_mut(self.length) {
            let mut previous = band[0];
            for value in band {
                *value -= std::mem::replace(&mut previous, *value);
            }
        }
    }

    /// The energy of the profiles of groups of `group_size` bands, each group sheared by `slope`.
    fn compute_sharpness(&self, slope: f64, group_size: usize) -> f64 {
        let padding = (slope.abs() * (group_size * BAND_SIZE) as f64) as usize + 1;
        let mut profile = vec![0_i32; self.length + 2 * padding];
        let mut energy = 0;
        for group in self.gradients.chunks(group_size * self.length) {
            let center = (group.len() / self.length - 1) as f64 / 2.0;
            profile.fill(0);
            for (index, band) in group.chunks(self.length).enumerate() {
                let shift = (slope * (index as f64 - center) * BAND_SIZE as f64).round();
                let target = &mut profile[(padding as f64 - shift) as usize..];
                target.iter_mut().zip(band).for_each(|(sum, &value)| *sum += i32::from(value));
            }
            energy +=
                profile.iter().map(|&sum| u128::from(u64::from(sum.unsigned_abs()).pow(2))).sum::<u128>();
        }
        energy as f64
    }

    /// Searches from coarse to fine. Each pass doubles the line length, and so halves the slope step.
    fn estimate_slope(&self) -> f64 {
        let band_count = self.line_count.div_ceil(BAND_SIZE);
        let search = |center: f64, group_size: usize, drift: f64, step_count: i32| {
            let step = drift / (group_size * BAND_SIZE) as f64;
            // Among equal scores the first wins, which is the nearest to `center`.
            let offsets = (1..=step_count).flat_map(|offset| [offset, -offset]);
            let mut best = (center, self.compute_sharpness(center, group_size));
            for slope in offsets.map(|offset| center + f64::from(offset) * step) {
                let sharpness = self.compute_sharpness(slope, group_size);
                if sharpness > best.1 {
                    best = (slope, sharpness);
                }
            }
            best.0
        };
        let mut group_size = band_count.min(8);
        let mut slope = search(0.0, group_size, 1.0, (MAX_SLOPE * (group_size * BAND_SIZE) as f64) as i32);
        while group_size < band_count {
            group_size = band_count.min(2 * group_size);
            slope = search(slope, group_size, 1.0, 3);
        }
        slope = search(slope, band_count, 0.25, 4);
        // Shifts are rounded, so an unrotated image scores the same at tiny slopes.
        let is_unrotated =
            self.compute_sharpness(0.0, band_count) >= self.compute_sharpness(slope, band_count);
        // No line that leaves the image fits a maze, and its padding would be out of proportion to the image.
        let leaves_image = slope.abs() * self.line_count as f64 > self.length as f64;
        if is_unrotated || leaves_image { 0.0 } else { slope }
    }

    fn project(mut self) -> Result<Projection> {
        self.differentiate();
        let slope = self.estimate_slope();
        let padding = (slope.abs() * (self.line_count / 2 + BAND_SIZE) as f64) as usize + 2;
        let mut gradient: Vec<f32> = memory::zeroed(self.length + 2 * padding)?;
        let scale = 1.0 / (3 * self.line_count) as f32;
        for (index, band) in self.gradients.chunks(self.length).enumerate() {
            let distance = (index as f64 + 0.5) * BAND_SIZE as f64 - self.line_count as f64 / 2.0;
            let offset = padding as f64 - slope * distance;
            let fraction = offset.fract() as f32;
            for (start, weight) in [(offset as usize, 1.0 - fraction), (offset as usize + 1, fraction)] {
                for (sum, &value) in gradient[start..].iter_mut().zip(band) {
                    *sum += f32::from(value) * (weight * scale);
                }
            }
        }
        Ok(Projection { slope, gradient, padding })
    }
}

/// Projects the image onto its x and y axes. `polarity` only selects the backdrop of transparent pixels.
pub fn project_image(picture: &Picture, polarity: Polarity) -> Result<[Projection; 2]> {
    let Picture { width, height, .. } = *picture;
    let mut x_bands = Bands::new(width, height)?;
    let mut y_bands = Bands::new(height, width)?;
    let mut brightness: Vec<i16> = memory::zeroed(width)?;
    for (y, row) in picture.pixels.chunks(width).enumerate() {
        // Equal channel weights keep yellow on white and blue on black visible, which luma does not.
        for (value, &pixel) in brightness.iter_mut().zip(row) {
            *value = polarity.composite(pixel).into_iter().map(i16::from).sum();
        }
        let band = &mut x_bands.gradients[y / BAND_SIZE * width..];
        band.iter_mut().zip(&brightness).for_each(|(sum, value)| *sum += value);
        for (index, values) in brightness.chunks(BAND_SIZE).enumerate() {
            y_bands.gradients[index * height + y] = values.iter().sum();
        }
    }
    Ok([x_bands.project()?, y_bands.project()?])
}
