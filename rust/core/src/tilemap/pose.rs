//! The ways in which a tile can lie.

use glam::{Mat2, Vec2};

use crate::tiles::{Likeness, MapGrid, Tile};

/// Mirrored along x or not, and then turned anticlockwise by whole sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Pose {
    /// Whether it is mirrored.
    pub mirrored: bool,
    /// Quarter turns, or sixths for a hexagon.
    pub turn: u8,
}

impl Pose {
    /// Turns count from 0, and then again for the mirrored tile.
    pub(super) fn numbered(number: u8, grid: MapGrid) -> Self {
        let turns = grid.turns() as u8;
        Self { mirrored: number >= turns, turn: number % turns }
    }

    /// Its turn, plus a full turn's steps if it is mirrored.
    pub fn number(self, grid: MapGrid) -> u8 {
        self.turn + u8::from(self.mirrored) * grid.turns() as u8
    }

    pub(super) fn all(grid: MapGrid) -> impl Iterator<Item = Self> {
        (0..2 * grid.turns() as u8).map(move |number| Self::numbered(number, grid))
    }

    /// The different poses that a tile may take.
    pub(super) fn of(tile: &Tile, grid: MapGrid) -> Vec<Self> {
        let allowed =
            Self::all(grid).filter(|pose| (tile.spin || pose.turn == 0) && (tile.mirror || !pose.mirrored));
        let mut poses: Vec<Self> = Vec::new();
        for pose in allowed {
            if !poses.iter().any(|other| other.looks_like(pose, tile, grid)) {
                poses.push(pose);
            }
        }
        poses
    }

    pub(super) fn looks_like(self, other: Self, tile: &Tile, grid: MapGrid) -> bool {
        let unchanged: &[u8] = match tile.edges.symmetry.unwrap_or_default() {
            Likeness::X => return true,
            Likeness::I => &[0, 2, 4, 6],
            Likeness::Diagonal => &[0, 2, 5, 7],
            Likeness::L => &[0, 7],
            Likeness::T => &[0, 4],
            Likeness::F => &[0],
        };
        unchanged.iter().any(|&same| self.after(Self::numbered(same, grid), grid) == other)
    }

    /// `first`, and then this.
    pub(super) fn after(self, first: Self, grid: MapGrid) -> Self {
        let turns = grid.turns() as u8;
        let turn = self.turn + if self.mirrored { turns - first.turn } else { first.turn };
        Self { mirrored: self.mirrored != first.mirrored, turn: turn % turns }
    }

    /// Where a side of the tile comes to face.
    pub(super) fn side(self, side: usize, grid: MapGrid) -> usize {
        let turns = grid.turns();
        if side >= turns {
            return side;
        }
        (usize::from(self.turn) + if self.mirrored { turns * 3 / 2 - side } else { side }) % turns
    }

    pub(super) fn radians(self, grid: MapGrid) -> f32 {
        f32::from(self.turn) * std::f32::consts::TAU / grid.turns() as f32
    }

    pub(super) fn matrix(self, grid: MapGrid) -> Mat2 {
        let (sine, cosine) = libm::sincosf(self.radians(grid));
        let x = if grid == MapGrid::Hex { Vec2::new(cosine, sine) } else { Vec2::new(cosine, sine).round() };
        Mat2::from_cols(if self.mirrored { -x } else { x }, x.perp())
    }
}
