//! The loops along which walls meet the floor or the outside.

use glam::Vec3;
use rayon::prelude::*;

use super::points::{Points, Region};
use crate::{Result, memory};

/// Loops of vertices. Edge `n` of an outline runs from vertex `n` to the next, with solid on its left.
pub struct Outline {
    pub next: Vec<u32>,
}

impl Outline {
    /// The outline of the walls.
    pub fn new(points: &Points) -> Result<Self> {
        let onward = |point| {
            let beyond = points.next(Region::Wall, point);
            if points.has_strip(Region::Wall, point) {
                points.next(Region::Wall, points.next(Region::Floor, beyond))
            } else {
                beyond
            }
        };
        let mut next = memory::reserved(points.first_inner)?;
        next.par_extend(points.of_vertex[..points.first_inner].par_iter().with_min_len(1 << 12).map(
            |&start| {
                points.look_ahead(start);
                let mut point = onward(start);
                while !points.is_kept(point) {
                    point = onward(point);
                }
                points.vertex(point)
            },
        ));
        Ok(Self { next })
    }

    /// How far along its loop each edge starts and ends, for texture coordinates.
    ///
    /// A loop has to break somewhere, and does so at a corner. A long one starts again from near zero
    /// at other corners, before single precision gets coarse. It steps back by a power of two, so
    /// that a repeating texture shows no seam there.
    pub fn lengths(&self, positions: &[Vec3], cell_size: f64) -> Result<Vec<[f32; 2]>> {
        let lap = (512.0 * cell_size).log2().ceil().exp2();
        let mut lengths: Vec<[f32; 2]> = memory::zeroed(self.next.len())?;
        let after = |vertex: usize| self.next[vertex] as usize;
        let direction = |vertex: usize| positions[after(vertex)] - positions[vertex];
        for first in 0..lengths.len() {
            if lengths[first][1] != 0.0 {
                continue;
            }
            let mut before = first;
            while !is_corner(direction(before), direction(after(before))) && after(before) != first {
                before = after(before);
            }
            let (mut vertex, mut length) = (after(before), 0.0);
            loop {
                let (start, edge) = (length as f32, direction(vertex));
                length += f64::from(edge.length());
                lengths[vertex] = [start, length as f32];
                if vertex == before {
                    break;
                }
                vertex = after(vertex);
                if length > lap && is_corner(edge, direction(vertex)) {
                    length %= lap;
                }
            }
        }
        Ok(lengths)
    }
}

/// Whether two edges in a row turn by more than about 25 degrees, which no arc does.
#[inline]
pub fn is_corner(before: Vec3, after: Vec3) -> bool {
    let along = before.dot(after);
    along * along.abs() < 0.82 * before.length_squared() * after.length_squared()
}
