//! Proposes lattices from the periodic edges in the projection profiles of an image.

use std::ops::Range;

use glam::{DVec2, dvec2};

use super::{Picture, color::Polarity, deskew::Projection};

const MIN_PITCH: f64 = 1.9;
const MAX_PITCH_CANDIDATES: usize = 6;
const MAX_LATTICE_CANDIDATES: usize = 12;
/// The largest ratio between the sides of a cell. It is below 2, so a harmonic never pairs with a fundamental.
const MAX_CELL_ASPECT: f64 = 1.7;
/// Lines beyond the image on each side, so that every visible cell has neighbors.
const PADDING_LINES: f64 = 2.0;

/// A brightness step in a projection profile.
#[derive(Clone, Copy)]
struct Edge {
    position: f64,
    /// The height of the step, in gray levels.
    strength: f64,
}

/// The edges where the brightness changes in the direction of `sign`, in ascending order.
fn find_edges(projection: &Projection, sign: f32) -> Vec<Edge> {
    let gradient = &projection.gradient;
    let noise_floor = 0.03 * gradient.iter().fold(0.0_f32, |max, value| max.max(value.abs()));
    let mut edges = Vec::new();
    let mut start = 0;
    for run in gradient.chunk_by(|a, b| (a * sign > noise_floor) == (b * sign > noise_floor)) {
        if run[0] * sign > noise_floor {
            let peak = run.iter().fold(0.0_f32, |max, value| max.max(value.abs()));
            let (mut strength, mut moment) = (0.0, 0.0);
            // The tails of a run may belong to a caption or to uneven light.
            for (index, value) in run.iter().enumerate().filter(|(_, value)| value.abs() > 0.2 * peak) {
                strength += f64::from(value.abs());
                moment += f64::from(value.abs()) * (start + index) as f64;
            }
            edges.push(Edge { position: moment / strength - projection.padding as f64, strength });
        }
        start += run.len();
    }
    // The two sides of a frame must not outweigh the walls of a small maze.
    let mut strengths: Vec<f64> = edges.iter().map(|edge| edge.strength).collect();
    strengths.sort_by(|a, b| b.total_cmp(a));
    if let Some(&limit) = strengths.get(2) {
        edges.iter_mut().for_each(|edge| edge.strength = edge.strength.min(limit));
    }
    edges
}

/// The most frequent distances between edges of the same direction.
fn find_pitches(edge_lists: [&[Edge]; 2]) -> Vec<f64> {
    let mut distances: Vec<(f64, f64)> = Vec::new();
    for edges in edge_lists {
        for (index, first) in edges.iter().enumerate() {
            let following = edges[index + 1..].iter().take(8);
            distances.extend(
                following.map(|edge| (edge.position - first.position, edge.strength.min(first.strength))),
            );
        }
    }
    distances.retain(|&(distance, _)| distance >= MIN_PITCH);
    distances.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Prefix sums of the weights and of the weighted distances.
    let mut sums = vec![DVec2::ZERO];
    for (index, &(distance, weight)) in distances.iter().enumerate() {
        sums.push(sums[index] + dvec2(weight, weight * distance));
    }
    let get_window = |distance: f64| (0.04 * distance).max(1.1);
    let mut modes: Vec<(f64, f64)> = (distances.iter().enumerate())
        .map(|(index, &(distance, _))| {
            let end = distances.partition_point(|other| other.0 <= distance + get_window(distance));
            let total = sums[end] - sums[index];
            // The small penalty on distance ranks a fundamental above its multiples.
            (total.y / total.x, total.x / distance.sqrt().sqrt())
        })
        .collect();
    modes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut pitches: Vec<f64> = Vec::new();
    for (pitch, _) in modes {
        if pitches.len() < MAX_PITCH_CANDIDATES
            && pitches.iter().all(|other| (other - pitch).abs() > 0.1 * pitch)
        {
            pitches.push(pitch);
        }
    }
    pitches
}

/// A weighted least-squares fit of edge position against line number.
#[derive(Default)]
struct Regression {
    weight: f64,
    sum: DVec2,
    /// The sums of number squared and of number times position.
    products: DVec2,
}

impl Regression {
    fn add(&mut self, number: i32, edge: Edge) {
        let point = dvec2(f64::from(number), edge.position);
        self.weight += edge.strength;
        self.sum += point * edge.strength;
        self.products += point * (point.x * edge.strength);
    }

    /// Returns the origin and the pitch. `prior_pitch` counts as `prior_weight` mean observations.
    fn solve(&self, prior_pitch: f64, prior_weight: f64) -> (f64, f64) {
        let mean = self.sum / self.weight;
        let covariance = self.products / self.weight - mean * mean.x;
        let pitch = (covariance.y + prior_weight * prior_pitch) / (covariance.x + prior_weight);
        (mean.y - pitch * mean.x, pitch)
    }
}

/// Equally spaced edges: number `n` is at `origin + n * pitch`.
struct Comb {
    origin: f64,
    pitch: f64,
    /// The matched edges with their numbers, in ascending order.
    matches: Vec<(i32, Edge)>,
    strength: f64,
}

impl Comb {
    /// Grows a comb in both directions from `seed`, refining the pitch with every matched edge.
    fn grow(edges: &[Edge], seed: Edge, initial_pitch: f64) -> Option<Self> {
        let mut regression = Regression::default();
        regression.add(0, seed);
        let mut matches = vec![(0, seed)];
        let mut miss_counts = [0; 2];
        for distance in 1..=3 * edges.len() as i32 {
            for (miss_count, number) in miss_counts.iter_mut().zip([distance, -distance]) {
                if *miss_count < 3 {
                    let (origin, pitch) = regression.solve(initial_pitch, 0.5);
                    *miss_count += 1;
                    if let Some(edge) = find_edge_near(edges, origin + pitch * f64::from(number), pitch) {
                        regression.add(number, edge);
                        matches.push((number, edge));
                        *miss_count = 0;
                    }
                }
            }
        }
        // A frame or a caption near a lattice line is an outlier.
        let mut fit = regression.solve(initial_pitch, 1e-6);
        for _ in 0..2 {
            let get_residual =
                |&(number, edge): &(i32, Edge)| (fit.0 + fit.1 * f64::from(number) - edge.position).abs();
            let mut residuals: Vec<f64> = matches.iter().map(get_residual).collect();
            residuals.sort_by(f64::total_cmp);
            let limit = (2.0 * residuals[residuals.len() / 2]).max(0.7);
            matches.retain(|entry| get_residual(entry) <= limit);
            let mut regression = Regression::default();
            matches.iter().for_each(|&(number, edge)| regression.add(number, edge));
            fit = regression.solve(initial_pitch, 1e-6);
        }
        matches.sort_by_key(|entry| entry.0);
        let line_count = (matches[matches.len() - 1].0 - matches[0].0 + 1) as usize;
        let strength = matches.iter().map(|entry| entry.1.strength).sum();
        let is_periodic = matches.len() >= 2 && 5 * matches.len() >= 3 * line_count && fit.1 >= MIN_PITCH;
        is_periodic.then_some(Self { origin: fit.0, pitch: fit.1, matches, strength })
    }

    fn find_position(&self, number: i32) -> Option<f64> {
        let index = self.matches.binary_search_by_key(&number, |entry| entry.0).ok()?;
        Some(self.matches[index].1.position)
    }

    /// The number of the tooth at `position`, with a fraction.
    fn compute_number(&self, position: f64) -> f64 {
        (position - self.origin) / self.pitch
    }

    fn get_center(&self) -> (i32, f64) {
        let number = self.matches[self.matches.len() / 2].0;
        (number, self.origin + self.pitch * f64::from(number))
    }
}

fn get_tolerance(pitch: f64) -> f64 {
    (0.1 * pitch).max(1.0).min(0.3 * pitch)
}

/// The strongest edge within the tolerance of `position`.
fn find_edge_near(edges: &[Edge], position: f64, pitch: f64) -> Option<Edge> {
    let tolerance = get_tolerance(pitch);
    let start = edges.partition_point(|edge| edge.position < position - tolerance);
    let nearby = edges[start..].iter().take_while(|edge| edge.position <= position + tolerance);
    nearby.max_by(|a, b| a.strength.total_cmp(&b.strength)).copied()
}

/// The two strongest combs of about this pitch. A drawn solution adds one between the walls.
fn find_combs(edges: &[Edge], pitch: f64) -> Vec<Comb> {
    let compute_support = |edge: &Edge| -> f64 {
        let neighbors =
            [-2.0, -1.0, 1.0, 2.0].map(|step| find_edge_near(edges, edge.position + step * pitch, pitch));
        neighbors.iter().flatten().map(|neighbor| neighbor.strength.min(edge.strength)).sum()
    };
    let mut seeds: Vec<(f64, Edge)> = edges.iter().map(|edge| (compute_support(edge), *edge)).collect();
    seeds.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut combs: Vec<Comb> = Vec::new();
    let mut attempt_count = 0;
    for (_, seed) in seeds {
        let is_matched = |comb: &Comb| {
            comb.find_position(comb.compute_number(seed.position).round() as i32) == Some(seed.position)
        };
        if attempt_count < 4 && !combs.iter().any(is_matched) {
            attempt_count += 1;
            combs.extend(Comb::grow(edges, seed, pitch));
        }
    }
    combs.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    combs.truncate(2);
    // Noise matches a comb too, but only with a small part of its edges, or with weak ones at a tiny pitch.
    let total_strength: f64 = edges.iter().map(|edge| edge.strength).sum();
    combs.retain(|comb| {
        comb.strength > 0.1 * total_strength && comb.strength * comb.pitch > 30.0 * comb.matches.len() as f64
    });
    combs
}

/// The wall lines that cross one axis, extended over the whole image.
#[derive(Clone)]
pub struct Axis {
    /// The center of each line, in deskewed coordinates.
    pub lines: Vec<f64>,
    pub pitch: f64,
    pub wall_thickness: f64,
    /// The lines that have edges in the profile.
    pub observed: Range<usize>,
    strength: f64,
}

impl Axis {
    /// Pairs the comb where walls begin with the comb where they end.
    fn new(leading: &Comb, trailing: &Comb, projection: &Projection) -> Option<Self> {
        let strength = leading.strength + trailing.strength;
        let pitch = (leading.pitch * leading.strength + trailing.pitch * trailing.strength) / strength;
        let (center_number, center) = leading.get_center();
        let trailing_number = trailing.compute_number(center).ceil();
        let wall_thickness = trailing.origin + trailing.pitch * trailing_number - center;
        if (leading.pitch - trailing.pitch).abs() > 0.05 * pitch || wall_thickness > 0.85 * pitch {
            return None;
        }
        let start = -(projection.padding as f64);
        let end = start + projection.gradient.len() as f64;
        let first = ((start - center) / pitch - PADDING_LINES).floor() as i32 - 1;
        let last = ((end - center) / pitch + PADDING_LINES).ceil() as i32;
        // Measured positions follow lines that were rounded to whole pixels.
        let locate_line = |offset: i32| {
            let measured = leading
                .find_position(center_number + offset)
                .zip(trailing.find_position(trailing_number as i32 + offset));
            measured.map_or(center + wall_thickness / 2.0 + pitch * f64::from(offset), |(a, b)| a.midpoint(b))
        };
        let get_index = |number: i32| (number - center_number - first).clamp(0, last - first) as usize;
        let observed =
            get_index(leading.matches[0].0)..get_index(leading.matches[leading.matches.len() - 1].0);
        Some(Self {
            lines: (first..=last).map(locate_line).collect(),
            pitch,
            wall_thickness,
            observed,
            strength,
        })
    }
}

fn find_axes(projection: &Projection, polarity: Polarity) -> Vec<Axis> {
    let leading_edges = find_edges(projection, -polarity.sign());
    let trailing_edges = find_edges(projection, polarity.sign());
    let mut axes: Vec<Axis> = Vec::new();
    for pitch in find_pitches([&leading_edges, &trailing_edges]) {
        let trailing_combs = find_combs(&trailing_edges, pitch);
        for leading in find_combs(&leading_edges, pitch) {
            for axis in trailing_combs.iter().filter_map(|trailing| Axis::new(&leading, trailing, projection))
            {
                let is_duplicate = |other: &Axis| {
                    other.lines.len() == axis.lines.len()
                        && other.lines.iter().zip(&axis.lines).all(|(a, b)| (a - b).abs() < 0.3)
                };
                if !axes.iter().any(is_duplicate) {
                    axes.push(axis);
                }
            }
        }
    }
    axes
}

/// A possibly rotated grid of wall lines. A node is the crossing of two lines, and is numbered row by row
/// from the top left. A cell has the number of its top left node.
pub struct Lattice {
    pub axes: [Axis; 2],
    slopes: DVec2,
    center: DVec2,
}

impl Lattice {
    /// The number of nodes in a row.
    pub fn width(&self) -> usize {
        self.axes[0].lines.len()
    }

    pub fn node_count(&self) -> usize {
        self.width() * self.axes[1].lines.len()
    }

    /// The wall thickness as a fraction of the pitch.
    pub fn wall_fraction(&self) -> f64 {
        self.axes.iter().map(|axis| axis.wall_thickness / axis.pitch).sum::<f64>() / 2.0
    }

    /// The deskewed coordinates of `node`.
    pub fn get_position(&self, node: usize) -> DVec2 {
        dvec2(self.axes[0].lines[node % self.width()], self.axes[1].lines[node / self.width()])
    }

    /// Converts deskewed coordinates to image coordinates.
    #[inline]
    pub fn to_image(&self, point: DVec2) -> DVec2 {
        let offset = point - self.center;
        self.center
            + (offset + self.slopes * dvec2(offset.y, offset.x)) / (1.0 - self.slopes.x * self.slopes.y)
    }
}

/// Candidate lattices, the most likely first.
pub fn propose_lattices(
    picture: &Picture,
    projections: &[Projection; 2],
    polarity: Polarity,
) -> Vec<Lattice> {
    let [x_axes, y_axes] = projections.each_ref().map(|projection| find_axes(projection, polarity));
    let mut pairs: Vec<(f64, [&Axis; 2])> = Vec::new();
    for x_axis in &x_axes {
        for y_axis in &y_axes {
            let aspect = x_axis.pitch.max(y_axis.pitch) / x_axis.pitch.min(y_axis.pitch);
            let fractions = [x_axis, y_axis].map(|axis| axis.wall_thickness / axis.pitch);
            if aspect <= MAX_CELL_ASPECT && (fractions[0] - fractions[1]).abs() < 0.2 {
                let score = x_axis.strength * y_axis.strength * (2.0 - fractions[0] - fractions[1]) / aspect;
                pairs.push((score, [x_axis, y_axis]));
            }
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let slopes = dvec2(projections[0].slope, projections[1].slope);
    let center = dvec2(picture.width as f64, picture.height as f64) / 2.0;
    let best_pairs = pairs.into_iter().take(MAX_LATTICE_CANDIDATES);
    best_pairs.map(|(_, axes)| Lattice { axes: axes.map(Axis::clone), slopes, center }).collect()
}
