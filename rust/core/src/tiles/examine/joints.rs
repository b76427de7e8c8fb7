//! Whether the edges of tiles meet. Each edge is compared with the shape that most edges of its kind have.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Defect, Finding, Model, OUTWARD, SIDES, model::Piece};
use crate::tiles::{
    Slot, TileSet,
    slot::{FLOOR_BLOCKS, WALL_BLOCKS},
};

/// The kinds of edge. Any two of one kind may come to lie against each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    /// The open side of a cell, all the way round.
    Corridor,
    /// The edge of a floor.
    Ground,
    /// The top of a wall, where the next one carries it on.
    Crest,
}

/// How far some rays go at an edge, from left to right.
type Profile = Vec<f32>;

pub struct Joints<'a> {
    set: &'a TileSet,
    /// For each kind, the usual profile and the first tile that has it.
    usual: Vec<(Joint, Profile, &'a str)>,
}

impl<'a> Joints<'a> {
    pub fn new(set: &'a TileSet, models: &[Model]) -> Self {
        let mut joints = Self { set, usual: Vec::new() };
        let tiles =
            set.tiles.iter().zip(models).filter(|(tile, model)| tile.weight > 0.0 && !model.is_empty());
        let pieces = tiles.map(|(tile, model)| (tile, model.fitted(&tile.fit)));
        let mut kinds: Vec<(Joint, Profile, &str, u32)> = Vec::new();
        for (tile, piece) in pieces.filter(|(tile, piece)| set.misfits(tile.slot, piece).is_empty()) {
            for (joint, _, profile) in joints.edges(tile.slot, &piece) {
                match kinds
                    .iter_mut()
                    .find(|kind| kind.0 == joint && joints.gap(joint, kind.1.iter(), &profile).is_none())
                {
                    Some(kind) => kind.3 += 1,
                    None => kinds.push((joint, profile, &tile.name, 1)),
                }
            }
        }
        kinds.sort_by_key(|kind| std::cmp::Reverse(kind.3));
        joints.usual = kinds.into_iter().map(|(joint, profile, name, _)| (joint, profile, name)).collect();
        joints
    }

    pub fn seams(&self, slot: Slot, piece: &Piece) -> Vec<Finding> {
        let seam = |(joint, side, profile): (Joint, usize, Profile)| {
            let (_, usual, name) = self.usual.iter().find(|usual| usual.0 == joint)?;
            // A neighbour faces the other way, so its left is this one's right.
            let gap = self.gap(joint, usual.iter().rev(), &profile)?;
            let by = if gap.is_finite() { format!(", by up to {gap:.3}") } else { String::new() };
            Some((Defect::Seam, SIDES[side], format!("does not meet the edge of {name}{by}")))
        };
        self.edges(slot, piece).into_iter().filter_map(seam).collect()
    }

    /// The greatest difference, if more rays differ than a crack or an ornament would account for.
    fn gap<'b>(&self, joint: Joint, usual: impl Iterator<Item = &'b f32>, profile: &Profile) -> Option<f32> {
        let tolerance =
            if joint == Joint::Crest { 0.04 * self.set.sizes().height } else { 0.015 * self.set.square() };
        let gaps: Vec<f32> =
            usual.zip(profile).map(|(a, b)| (a - b).abs()).filter(|&gap| gap > tolerance).collect();
        (8 * gaps.len() > profile.len()).then(|| gaps.into_iter().fold(0.0, f32::max))
    }

    fn edges(&self, slot: Slot, piece: &Piece) -> Vec<(Joint, usize, Profile)> {
        let (sizes, width) = (self.set.sizes(), self.set.square());
        let is_open = |side: usize| slot.open().contains(side as u8);
        let joint = |side: usize| match slot {
            Slot::Stair | Slot::Opening => None,
            _ if slot.is_cell(self.set.scheme) => is_open(side).then_some(Joint::Corridor),
            _ if FLOOR_BLOCKS.contains(&slot) => is_open(side).then_some(Joint::Ground),
            _ if slot.is_ground() => Some(Joint::Ground),
            _ if slot == Slot::Wall || WALL_BLOCKS.contains(&slot) => {
                (!is_open(side)).then_some(Joint::Crest)
            }
            _ => None,
        };
        let profile = |joint: Joint, out: Vec3| -> Profile {
            let hidden = if slot == Slot::Wall { sizes.thickness / 2.0 } else { 0.0 };
            let (edge, right) = (out * (0.488 * width - hidden), out.cross(Vec3::Z));
            let down = |spread: f32, from: f32| {
                let eye =
                    move |index: u32| edge + right * spread * (index as f32 / 15.0 - 0.5) + Vec3::Z * from;
                (0..16).map(|index| piece.reach(eye(index), Vec3::NEG_Z)).collect()
            };
            match joint {
                Joint::Ground => down(0.6 * width, 0.5 * sizes.height),
                Joint::Crest => down(0.3 * sizes.thickness, 2.0 * sizes.storey()),
                Joint::Corridor => (0..48)
                    .map(|index| {
                        let (sine, cosine) = libm::sincosf((index as f32 + 0.5) * TAU / 48.0);
                        piece.reach(edge + Vec3::Z * 0.45 * sizes.height, right * sine - Vec3::Z * cosine)
                    })
                    .collect(),
            }
        };
        (0..4)
            .filter_map(|side| joint(side).map(|joint| (joint, side, profile(joint, OUTWARD[side]))))
            .collect()
    }
}
