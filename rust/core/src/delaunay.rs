//! Delaunay triangulation that takes linear time for points in a row, too.

use glam::DVec2;
use spade::{HasPosition, Point2, Triangulation, handles::FixedVertexHandle};

use crate::{Error, Result, memory, random::Random};

/// A point that knows its number.
#[derive(Clone, Copy)]
pub struct Numbered {
    pub at: DVec2,
    pub number: u32,
}

impl HasPosition for Numbered {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.at.x, self.at.y)
    }
}

/// Triangulates points, and gives each one's vertex.
///
/// They go in as a sparse sample and then as ever denser ones, each along a Z-shaped curve. Loading them
/// all at once takes quadratic time on a long, thin figure.
pub fn triangulate<T: Triangulation<Vertex = Numbered>>(
    points: &[DVec2],
) -> Result<(T, Vec<FixedVertexHandle>)> {
    memory::ensure_room(512 * points.len())?;
    let mut plane = T::with_capacity(points.len(), 3 * points.len(), 2 * points.len());
    let mut vertices = vec![FixedVertexHandle::from_index(0); points.len()];
    let low = points.iter().copied().fold(DVec2::INFINITY, DVec2::min);
    let scale = f64::from(1 << 28)
        / points.iter().map(|at| (at - low).max_element()).fold(f64::MIN_POSITIVE, f64::max);
    let mut random = Random::new(0);
    let mut order = memory::collect(points.iter().enumerate().map(|(number, at)| {
        let cell = ((at - low) * scale).as_u64vec2();
        let round = u64::from(11 - random.draw().leading_zeros() / 3);
        (round << 60 | spaced(cell.x) << 1 | spaced(cell.y), number as u32)
    }))?;
    order.sort_unstable();
    for (_, number) in order {
        let inserted = plane.insert(Numbered { at: points[number as usize], number });
        vertices[number as usize] = inserted.map_err(|error| {
            Error::InvalidParameter(format!("a position is out of range: {error}").into())
        })?;
    }
    Ok((plane, vertices))
}

/// The low 32 bits, with a zero before each.
fn spaced(bits: u64) -> u64 {
    let steps = [
        (16, 0x0000_FFFF_0000_FFFF),
        (8, 0x00FF_00FF_00FF_00FF),
        (4, 0x0F0F_0F0F_0F0F_0F0F),
        (2, 0x3333_3333_3333_3333),
        (1, 0x5555_5555_5555_5555),
    ];
    steps.into_iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
