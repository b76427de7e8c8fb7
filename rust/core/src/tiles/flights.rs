//! Where the stairs and bridges of a layout run, for tiles and collision alike.

use glam::Vec2;

use super::{Scheme, set::Sizes};
use crate::{
    Hull, Look, Part,
    grid::{Cell, Outlines},
    layout::Ways,
    mesh::stair_ends,
};

/// A flight of steps that climbs one storey.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Flight {
    /// The right and left ends of its foot, and of its head, as one climbs.
    pub ends: [[Vec2; 2]; 2],
}

impl Flight {
    /// The stair in a cell that has one. Among blocks, a straight one takes the block beyond its head too,
    /// since one block is too short to climb a storey in.
    pub fn in_cell<G: Outlines>(ways: &Ways<G>, cell: Cell, look: &Look, scheme: Option<Scheme>) -> Self {
        let (foot, head) = (ways.open[cell as usize].pick(0), ways.links.at(cell)[0].side);
        let mut flight = Self { ends: stair_ends(ways.floors, cell, [foot, head], 0.0, look) };
        if scheme == Some(Scheme::Blocks) && flight.is_straight() {
            let run = flight.run();
            flight.ends[1] = flight.ends[1].map(|at| at + run);
        }
        flight
    }

    /// From the middle of its foot to the middle of its head.
    pub fn run(&self) -> Vec2 {
        let [foot, head] = self.ends.map(|[right, left]| right.midpoint(left));
        head - foot
    }

    pub fn middle(&self) -> Vec2 {
        self.ends.as_flattened().iter().sum::<Vec2>() / 4.0
    }

    pub fn width(&self) -> f32 {
        self.ends[0][0].distance(self.ends[0][1])
    }

    /// Whether it is a rectangle from above, so that a stair tile can stand for it.
    pub fn is_straight(&self) -> bool {
        let across = self.run().normalize().perp() * self.width();
        self.ends.iter().all(|&[right, left]| (left - right).distance(across) < 0.02 * self.width())
    }

    fn across(&self, share: f32) -> [Vec2; 2] {
        [0, 1].map(|hand| self.ends[0][hand].lerp(self.ends[1][hand], share))
    }

    /// A block for each step.
    pub fn steps(&self, sizes: Sizes) -> Vec<Hull> {
        let count = (18.0 * sizes.storey() / sizes.cell).round().clamp(3.0, 24.0);
        let step = |index: u32| {
            let [[a, d], [b, c]] = [index, index + 1].map(|edge| self.across(edge as f32 / count));
            Hull::prism([a, b, c, d], [0.0, sizes.storey() * (index + 1) as f32 / count], Part::Floor)
        };
        (0..count as u32).map(step).collect()
    }

    /// A slope from the foot to the head. One that winds is not flat, and so takes two blocks.
    pub fn ramp(&self, sizes: Sizes) -> Vec<Hull> {
        let ([a, d], [b, c]) =
            (self.ends[0].map(|at| at.extend(0.0)), self.ends[1].map(|at| at.extend(sizes.storey())));
        let tops =
            if self.is_straight() { vec![vec![a, b, c, d]] } else { vec![vec![a, b, c], vec![a, c, d]] };
        tops.into_iter().map(|top| Hull { top, bottom: -sizes.slab, part: Part::Floor }).collect()
    }

    /// The deck from its head to that of the flight that faces it.
    pub fn deck(&self, other: &Self, sizes: Sizes) -> Hull {
        let ([right, left], [far_left, far_right]) = (self.ends[1], other.ends[1]);
        Hull::prism(
            [right, far_right, far_left, left],
            [sizes.height + sizes.slab / 5.0, sizes.storey()],
            Part::Floor,
        )
    }
}
