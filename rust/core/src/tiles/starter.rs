//! Plain geometry for every slot. It is what a new set starts from, and what stands in for an empty slot.

use glam::{Vec2, Vec3, vec2};

use super::{
    Scheme, Slot, TileSet,
    flights::Flight,
    set::Sizes,
    slot::{CELLS, WALL_BLOCKS},
};
use crate::{Hull, Part, grid::Sides};

const WALL: Part = Part::WallSide;

fn span(width: f32) -> [f32; 2] {
    [-width / 2.0, width / 2.0]
}

/// A square frame, as a block on each corner and on each side that is not open.
fn frame(Sizes { cell, thickness, .. }: Sizes, open: Sides, z: [f32; 2], part: Part) -> Vec<Hull> {
    let (outer, inner) = (cell / 2.0, (cell - thickness) / 2.0);
    let quarter = |side: u8| {
        let turn = move |at: Vec3| (0..side).fold(at, |at, _| at.truncate().perp().extend(at.z));
        let from = if open.contains(side) { inner } else { -inner };
        Hull::cuboid([inner, outer], [from, outer], z, part).mapped(turn)
    };
    (0..4).map(quarter).collect()
}

impl TileSet {
    /// The width of a tile that fills its square: a cell, or a block.
    pub(crate) fn square(&self) -> f32 {
        self.cell_size as f32 / if self.scheme == Scheme::Blocks { 2.0 } else { 1.0 }
    }

    /// The stair of this set, about the origin of its tile.
    pub(crate) fn flight(&self) -> Flight {
        let Sizes { cell, thickness, .. } = self.sizes();
        let half = (cell - thickness) / 2.0;
        let run = if self.scheme == Scheme::Blocks { cell / 2.0 } else { half };
        Flight { ends: [-run, run].map(|y| [vec2(half, y), vec2(-half, y)]) }
    }

    /// The plain geometry of a slot, at this set's sizes.
    pub fn plain(&self, slot: Slot) -> Vec<Hull> {
        let sizes @ Sizes { cell, thickness, height, slab } = self.sizes();
        let (square, upright, below) = (span(self.square()), [0.0, height], [-slab, 0.0]);
        let floor = Hull::cuboid(square, square, below, Part::Floor);
        let half = thickness / 2.0;
        // The size of posts and frames.
        let trim = 0.06 * cell.min(2.0 * height);
        match (slot, self.scheme) {
            (Slot::NoPath, _) => vec![floor, Hull::cuboid(square, square, upright, WALL)],
            _ if CELLS.contains(&slot) => [vec![floor], frame(sizes, slot.open(), upright, WALL)].concat(),
            _ if WALL_BLOCKS.contains(&slot) => vec![Hull::cuboid(square, square, [-slab, height], WALL)],
            (Slot::Wall, _) => vec![Hull::cuboid(square, span(thickness), upright, WALL)],
            (Slot::Post, _) => {
                let width = span(thickness + 0.6 * trim);
                vec![Hull::cuboid(width, width, [0.0, height + slab / 2.0], WALL)]
            }
            (Slot::Stair, Scheme::Cells) => [self.plain(Slot::DeadEnd), self.flight().steps(sizes)].concat(),
            (Slot::Stair, Scheme::Walls) => self.flight().steps(sizes),
            (Slot::Stair, Scheme::Blocks) => {
                [vec![Hull::cuboid(square, span(cell), below, Part::Floor)], self.flight().steps(sizes)]
                    .concat()
            }
            (Slot::Opening, Scheme::Cells) => {
                [frame(sizes, Sides::NONE, below, Part::Floor), frame(sizes, slot.open(), upright, WALL)]
                    .concat()
            }
            (Slot::Opening, Scheme::Walls) => frame(sizes, Sides::NONE, below, Part::Floor),
            (Slot::Opening, Scheme::Blocks) => [[-half, trim / 4.0 - half], [half - trim / 4.0, half]]
                .map(|x| Hull::cuboid(x, span(cell), below, Part::Floor))
                .into(),
            (Slot::Door | Slot::Entrance, _) => {
                let (edge, depth) = ((cell - thickness) / 2.0, span(thickness.min(4.0 * trim) * 0.8));
                let lintel = height - trim * if slot == Slot::Door { 2.0 } else { 1.0 };
                let jamb = |x| Hull::cuboid(x, depth, [0.0, lintel], WALL);
                vec![
                    jamb([-edge, trim - edge]),
                    jamb([edge - trim, edge]),
                    Hull::cuboid([-edge, edge], depth, [lintel, height], WALL),
                ]
            }
            (Slot::Ceiling, _) => vec![Hull::cuboid(square, square, [height, height + slab], Part::Ceiling)],
            (Slot::RoomWall, _) => vec![Hull::cuboid(span(cell / 2.0), [-half, 0.0], upright, WALL)],
            (Slot::InnerCorner, Scheme::Cells) => vec![
                Hull::cuboid([0.0, cell / 2.0], [-half, 0.0], upright, WALL),
                Hull::cuboid([0.0, half], [-cell / 2.0, -half], upright, WALL),
            ],
            (Slot::OuterCorner, Scheme::Cells) => {
                vec![Hull::cuboid([0.0, half], [-half, 0.0], upright, WALL)]
            }
            (Slot::InnerCorner, _) => {
                let nook = vec2(half, -half);
                vec![Hull::prism(
                    [nook, nook - Vec2::Y * 2.0 * trim, nook + Vec2::X * 2.0 * trim],
                    upright,
                    WALL,
                )]
            }
            (Slot::OuterCorner, _) => {
                let [near, far] = [half - trim / 4.0, half + trim / 2.0];
                vec![Hull::cuboid([near, far], [-far, -near], [0.0, 0.98 * height], WALL)]
            }
            _ => vec![floor],
        }
    }

    /// The lowest and highest corner of a slot's plain geometry.
    pub fn bounds(&self, slot: Slot) -> [Vec3; 2] {
        let widen = |[low, high]: [Vec3; 2], at: Vec3| [low.min(at), high.max(at)];
        self.plain(slot).iter().flat_map(Hull::corners).fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen)
    }
}
