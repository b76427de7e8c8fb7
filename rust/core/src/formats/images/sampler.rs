//! Samples an image on a lattice, and tracks the wall and floor colors through uneven light.

use std::collections::VecDeque;

use glam::{DVec2, Vec3, dvec2};

use super::{
    Picture,
    color::{Polarity, sample_color},
    lattice_fit::Lattice,
};
use crate::{Result, memory};

/// The smallest brightness difference between wall and floor, summed over the three channels.
const MIN_CONTRAST: f32 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SampleClass {
    Floor,
    Wall,
    /// Another color, or halfway between floor and wall.
    Other,
}

/// The local floor and wall colors.
#[derive(Clone, Copy, Default)]
pub struct Palette {
    pub floor: Vec3,
    pub wall: Vec3,
    /// The least coverage of a wall. Thin lines vary more, since resampling rounds them to whole pixels.
    min_wall_coverage: f32,
}

impl Palette {
    pub fn contrast(&self) -> f32 {
        self.wall.distance(self.floor)
    }

    pub fn blend(self, other: Self) -> Self {
        Self { floor: (self.floor + other.floor) / 2.0, wall: (self.wall + other.wall) / 2.0, ..self }
    }

    /// The position of `color` along the line from floor, at 0, to wall, at 1.
    pub fn compute_coverage(&self, color: Vec3) -> f32 {
        (color - self.floor).dot(self.wall - self.floor) / self.wall.distance_squared(self.floor)
    }

    /// The distance of `color` from the line from floor to wall, as a fraction of the contrast.
    pub fn compute_residual(&self, color: Vec3) -> f32 {
        color.distance(self.floor + (self.wall - self.floor) * self.compute_coverage(color)) / self.contrast()
    }

    /// Classifies a color by its coverage and by its distance from the line from floor to wall.
    /// `None`, for a point outside the image, is floor.
    pub fn classify(&self, color: Option<Vec3>) -> SampleClass {
        let Some(color) = color else { return SampleClass::Floor };
        let coverage = self.compute_coverage(color);
        let residual = self.compute_residual(color);
        if coverage < 0.8 * self.min_wall_coverage && residual < 0.5 {
            SampleClass::Floor
        } else if coverage > self.min_wall_coverage && residual < 0.45 * coverage {
            SampleClass::Wall
        } else {
            SampleClass::Other
        }
    }

    /// Adapts a neighbor's palette to the `measured` colors of a cell. Returns whether either was accepted;
    /// a solid cell, a mark or a missing wall measures a color too different to be a change of light.
    fn adapt(&mut self, measured: [Option<Vec3>; 2]) -> bool {
        let contrast = self.contrast();
        let tolerance = (0.15 * self.floor.length()).clamp(0.2 * contrast, 0.5 * contrast);
        let floor = measured[0].filter(|color| color.distance(self.floor) < tolerance);
        if let Some(floor) = floor {
            // Light multiplies both colors, but a dark floor is too noisy to measure the factor.
            if self.floor.length() > self.wall.length() {
                self.wall *= floor.length() / self.floor.length();
            }
            self.floor = floor;
        }
        let wall = measured[1].filter(|color| color.distance(self.wall) < 0.3 * contrast);
        if let Some(wall) = wall {
            self.wall += (wall - self.wall) * if wall.length() > self.floor.length() { 0.6 } else { 0.25 };
        }
        floor.is_some()
    }
}

/// The part of a lattice line between two adjacent posts.
pub struct Span {
    pub center: DVec2,
    /// From the center to the last point that the blur of a post does not reach.
    pub half_length: DVec2,
    /// The unit vector across the line.
    pub normal: DVec2,
    /// The distance between the parallel samples that are averaged.
    spread: f64,
}

pub struct Sampler<'a> {
    pub picture: &'a Picture,
    pub polarity: Polarity,
    pub lattice: &'a Lattice,
}

impl Sampler<'_> {
    /// The color at a deskewed point, or `None` outside the image.
    #[inline]
    pub fn sample(&self, point: DVec2) -> Option<Vec3> {
        let point = self.lattice.to_image(point);
        let size = dvec2(self.picture.width as f64, self.picture.height as f64);
        // The outer wall of a tight crop may be centered slightly outside the image.
        let tolerance = (0.2 * self.lattice.axes[0].pitch).min(0.75);
        let is_inside = point.min_element() > -tolerance && (point - size).max_element() < tolerance;
        is_inside.then(|| sample_color(self.picture, self.polarity, point))
    }

    /// The center of `cell`, and the half size of its interior without the blur of the walls.
    pub fn get_interior(&self, cell: usize) -> (DVec2, DVec2) {
        let low = self.lattice.get_position(cell);
        let high = self.lattice.get_position(cell + self.lattice.width() + 1);
        let thickness = DVec2::from_array(self.lattice.axes.each_ref().map(|axis| axis.wall_thickness));
        let corridor = high - low - thickness;
        let inset = (corridor * 0.1 + 0.5).max(DVec2::splat(1.2));
        ((low + high) / 2.0, (corridor / 2.0 - inset).max(DVec2::ZERO))
    }

    /// The span from `node` to the next node along `axis`.
    pub fn get_span(&self, node: usize, axis: usize) -> Span {
        let (cell_center, half_size) = self.get_interior(node);
        let (direction, normal) = (DVec2::AXES[axis], DVec2::AXES[1 - axis]);
        let across = &self.lattice.axes[1 - axis];
        // Three samples one pixel apart sum to the same value wherever a thin line falls between pixels.
        let spread = match across.wall_thickness {
            thickness if thickness >= 3.0 => thickness / 4.0,
            thickness if across.pitch - thickness >= 4.0 => 1.0,
            _ => 0.0,
        };
        let center = cell_center * direction + self.lattice.get_position(node) * normal;
        Span { center, half_length: half_size * direction, normal, spread }
    }

    /// The mean color across `span` at `offset`, which runs from -1 to 1.
    pub fn sample_span(&self, span: &Span, offset: f64) -> Option<Vec3> {
        let point = span.center + span.half_length * offset;
        let center = self.sample(point)?;
        if span.spread == 0.0 {
            return Some(center);
        }
        let sample_side =
            |side: f64| self.sample(point + span.normal * (side * span.spread)).unwrap_or(center);
        Some((center + sample_side(-1.0) + sample_side(1.0)) / 3.0)
    }

    /// The colors in the corners of `cell`, which a solution or a mark seldom covers.
    pub fn sample_corners(&self, cell: usize) -> [Option<Vec3>; 4] {
        let (center, half_size) = self.get_interior(cell);
        let corners = [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(-1.0, 1.0), dvec2(1.0, 1.0)];
        corners.map(|corner| self.sample(center + half_size * corner))
    }

    /// Increases from wall to floor.
    fn compute_level(&self, color: Vec3) -> f32 {
        color.element_sum() * self.polarity.sign()
    }

    /// The most likely floor color and wall color at `cell`.
    fn measure_colors(&self, cell: usize) -> [Option<Vec3>; 2] {
        let compare_levels = |a: &Vec3, b: &Vec3| self.compute_level(*a).total_cmp(&self.compute_level(*b));
        let mut corners: arrayvec::ArrayVec<Vec3, 4> =
            self.sample_corners(cell).into_iter().flatten().collect();
        corners.sort_unstable_by(compare_levels);
        let floor = match corners[..] {
            [_, second, third, _] => Some((second + third) / 2.0),
            _ => corners.last().copied(),
        };
        // A thin post is blurred differently from a thin wall, so only a thick one gives the wall color.
        if self.lattice.wall_fraction() > 0.4 && self.get_span(cell, 0).spread != 1.0 {
            return [floor, self.sample(self.lattice.get_position(cell))];
        }
        let measure_span = |axis| {
            let span = self.get_span(cell, axis);
            Some((self.sample_span(&span, -0.8)? + self.sample_span(&span, 0.8)?) / 2.0)
        };
        [floor, (0..2).filter_map(measure_span).min_by(compare_levels)]
    }

    /// The cells that have a neighbor on every side.
    pub fn iterate_cells(&self) -> impl Iterator<Item = usize> + use<> {
        let width = self.lattice.width();
        (1..self.lattice.axes[1].lines.len() - 2)
            .flat_map(move |y| (1..width - 2).map(move |x| x + y * width))
    }

    /// The palette of every cell, grown from a cell of median contrast. Returns `None` without contrast.
    pub fn estimate_palettes(&self) -> Result<Option<Vec<Palette>>> {
        let (width, node_count) = (self.lattice.width(), self.lattice.node_count());
        let mut measured = memory::collect(std::iter::repeat_n([None; 2], node_count))?;
        self.iterate_cells().for_each(|cell| measured[cell] = self.measure_colors(cell));

        let min_wall_coverage = if self.lattice.wall_fraction() < 0.25 { 0.4 } else { 0.55 };
        let [columns, rows] = self.lattice.axes.each_ref().map(|axis| axis.observed.clone());
        let observed_cells = rows.flat_map(|y| columns.clone().map(move |x| x + y * width));
        let mut seeds = memory::gather(observed_cells.filter_map(|cell| {
            let palette = Palette { floor: measured[cell][0]?, wall: measured[cell][1]?, min_wall_coverage };
            let contrast = self.compute_level(palette.floor) - self.compute_level(palette.wall);
            (contrast >= MIN_CONTRAST).then_some((contrast, cell, palette))
        }))?;
        if seeds.is_empty() {
            return Ok(None);
        }
        let rank = seeds.len() * 3 / 5;
        let (_, &mut (_, seed, seed_palette), _) =
            seeds.select_nth_unstable_by(rank, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        // Cells with an accepted measurement are expanded first, so the search goes around solid regions.
        let mut palettes = memory::collect(std::iter::repeat_n(seed_palette, node_count))?;
        let mut is_visited: Vec<bool> = memory::zeroed(node_count)?;
        let mut queues = [VecDeque::from([seed]), VecDeque::new()];
        is_visited[seed] = true;
        while let Some(cell) = queues[0].pop_front().or_else(|| queues[1].pop_front()) {
            for neighbor in [cell + 1, cell + width, cell.wrapping_sub(1), cell.wrapping_sub(width)] {
                if neighbor < node_count && !std::mem::replace(&mut is_visited[neighbor], true) {
                    palettes[neighbor] = palettes[cell];
                    let is_accepted = palettes[neighbor].adapt(measured[neighbor]);
                    queues[usize::from(!is_accepted)].push_back(neighbor);
                }
            }
        }
        Ok(Some(palettes))
    }
}
