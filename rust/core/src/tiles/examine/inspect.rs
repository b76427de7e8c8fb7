//! Finds what is wrong with each tile.

use glam::{Vec3, vec3};
use rustc_hash::FxHashMap;

use super::{
    Defect, Finding, Model, OUTWARD, Problem, SIDES,
    joints::Joints,
    model::{Piece, median},
};
use crate::{
    Result,
    error::require,
    tiles::{Fit, Scheme, Slot, TileSet, slot::WALL_BLOCKS},
};

impl TileSet {
    /// Every problem of the set, given a model for each tile.
    pub fn inspect(&self, models: &[Model]) -> Result<Vec<Problem>> {
        self.check_models(models)?;
        let is_filled = |slot| self.tiles.iter().any(|tile| tile.slot == slot && tile.weight > 0.0);
        let missing = |slot, tile, text: &str| Problem {
            defect: Defect::Missing,
            slot,
            tile,
            side: "",
            text: text.into(),
            fix: None,
        };
        let empty = self.scheme.required().into_iter().filter(|&slot| !is_filled(slot));
        let mut problems: Vec<Problem> =
            empty.map(|slot| missing(slot, None, "has no piece, so plain geometry stands in")).collect();

        let joints = Joints::new(self, models);
        for (number, (tile, model)) in
            self.tiles.iter().zip(models).enumerate().filter(|(_, (tile, _))| tile.weight > 0.0)
        {
            if model.is_empty() {
                problems.push(missing(tile.slot, Some(number), "has no faces"));
                continue;
            }
            let findings = |fit: &Fit| {
                let piece = model.fitted(fit);
                let mut findings = self.misfits(tile.slot, &piece);
                // A piece that is out of place meets nothing, and is seen from the wrong side.
                let is_in_place = findings.is_empty();
                if is_in_place {
                    findings.extend(joints.seams(tile.slot, &piece));
                }
                if model.is_twisted || is_in_place && self.shows_its_back(tile.slot, &piece) {
                    findings.push((
                        Defect::Flipped,
                        "",
                        "has faces that point inward; recalculate its normals".into(),
                    ));
                }
                findings
            };
            let found = findings(&tile.fit);
            let fixes =
                (!found.is_empty()).then(|| self.fixes(tile.slot, model, &tile.fit)).into_iter().flatten();
            let best = fixes.map(|fit| (findings(&fit), fit)).min_by_key(|(left, _)| left.len());
            let best = best.filter(|(left, _)| left.len() < found.len());
            problems.extend(found.into_iter().map(|(defect, side, text)| {
                let fix = best.as_ref().filter(|(left, _)| left.iter().all(|other| other.0 != defect));
                Problem {
                    defect,
                    slot: tile.slot,
                    tile: Some(number),
                    side,
                    text,
                    fix: fix.map(|(_, fit)| *fit),
                }
            }));
        }
        Ok(problems)
    }

    pub(super) fn check_models(&self, models: &[Model]) -> Result<()> {
        require!(
            models.len() == self.tiles.len(),
            InvalidParameter,
            "the set has {} tiles, but {} models were given",
            self.tiles.len(),
            models.len()
        );
        self.check_for_mazes()
    }

    /// Whether a slot's tile must reach its bounds along x, and along y.
    pub(super) fn must_span(&self, slot: Slot) -> [bool; 2] {
        match slot {
            Slot::Wall | Slot::RoomWall => [true, false],
            Slot::Stair if self.scheme != Scheme::Cells => [false, true],
            Slot::Post | Slot::Door | Slot::Entrance | Slot::InnerCorner | Slot::OuterCorner => [false; 2],
            _ => [true; 2],
        }
    }

    /// What is wrong with a piece's size and place, and failing that with its openings.
    pub(super) fn misfits(&self, slot: Slot, piece: &Piece) -> Vec<Finding> {
        let ([low, high], sizes, width) = (self.bounds(slot), self.sizes(), self.square());
        // A post hides the end of a wall.
        let slack = 0.01 * width + if slot == Slot::Wall { sizes.thickness / 2.0 } else { 0.0 };
        let mut findings = Vec::new();
        for (side, out) in OUTWARD.into_iter().enumerate() {
            let past = piece.low.dot(out).max(piece.high.dot(out)) - low.dot(out).max(high.dot(out));
            if past < -slack && self.must_span(slot)[side % 2] {
                findings.push((
                    Defect::Size,
                    SIDES[side],
                    format!("does not fill its cell: it is {:.3} short", -past),
                ));
            } else if past > 0.3 * sizes.cell {
                findings.push((Defect::Size, SIDES[side], format!("reaches {past:.3} beyond its cell")));
            }
        }
        let is_wall = matches!(slot, Slot::Wall | Slot::Post | Slot::RoomWall | Slot::NoPath)
            || WALL_BLOCKS.contains(&slot);
        if is_wall && piece.high.z < 0.5 * sizes.height {
            findings.push((
                Defect::Size,
                "top",
                format!("ends {:.3} below the top of the walls", sizes.height - piece.high.z),
            ));
        } else if piece.low.z > high.z + slack
            || matches!(slot, Slot::Wall | Slot::Post) && piece.low.z > 0.02 * sizes.height
        {
            findings.push((
                Defect::Size,
                "bottom",
                format!("floats {:.3} too high", piece.low.z - low.z.max(0.0)),
            ));
        } else if piece.high.z > 2.5 * sizes.storey() {
            findings.push((
                Defect::Size,
                "top",
                format!("rises {:.3} above the walls", piece.high.z - sizes.height),
            ));
        } else if slot == Slot::Ceiling && piece.high.z < 0.9 * sizes.height {
            findings.push((Defect::Size, "top", format!("hangs {:.3} too low", sizes.height - piece.high.z)));
        }
        if findings.is_empty() {
            findings.extend(self.wrong_openings(slot, piece));
        }
        if findings.is_empty() {
            findings.extend(self.wrong_ground(slot, piece));
        }
        findings
    }

    fn wrong_openings(&self, slot: Slot, piece: &Piece) -> Vec<Finding> {
        let (sizes, half) = (self.sizes(), self.square() / 2.0);
        // Whether most of some level rays toward a side get through, from `start` along it to `end`.
        let is_clear = |out: Vec3, start: f32, end: f32| {
            let eyes =
                [0.35, 0.5, 0.65].into_iter().flat_map(|up| [-0.1, 0.0, 0.1].map(|across| (up, across)));
            let eye = |(up, across): (f32, f32)| {
                out * start * half + out.cross(Vec3::Z) * across * half + Vec3::Z * up * sizes.height
            };
            eyes.filter(|&place| piece.reach(eye(place), out) > (end - start) * half).count() > 4
        };
        let mut findings = Vec::new();
        if slot == Slot::Stair {
            let run = self.flight().run().y;
            let [foot, head] = [-0.35, 0.35].map(|share| {
                piece.height_under(vec3(
                    0.0,
                    share * run,
                    0.98 * sizes.height + sizes.storey() * share.max(0.0),
                ))
            });
            if foot.unwrap_or(0.0) + 0.2 * sizes.height > head.unwrap_or(0.0) {
                findings.push((Defect::Opening, "+Y", "must climb toward this side".into()));
            }
        }
        for (side, out) in (0..).zip(OUTWARD) {
            let is_open = slot.open().contains(side);
            let text = match slot {
                Slot::NoPath | Slot::Stair => continue,
                _ if slot.is_cell(self.scheme) && is_clear(out, 0.0, 1.05) != is_open => {
                    if is_open {
                        "is shut, but must be open"
                    } else {
                        "is open, but must be shut"
                    }
                }
                _ if WALL_BLOCKS.contains(&slot) && is_open && is_clear(-out, -1.6, -0.1) => {
                    "has no face toward the floor"
                }
                _ => continue,
            };
            findings.push((Defect::Opening, SIDES[side as usize], text.into()));
        }
        findings
    }

    /// The height of what one walks on in a piece, looking down from `eye`.
    pub(super) fn ground(&self, piece: &Piece, eye: f32) -> Option<f32> {
        let places = [-1.0, 0.1, 1.0].into_iter().flat_map(|x| [(x, -1.0), (x, 0.1), (x, 1.0)]);
        let under = |(x, y)| piece.height_under(vec3(x, y, 0.0) * 0.12 * self.square() + Vec3::Z * eye);
        let heights: Vec<f32> = places.filter_map(under).collect();
        // A rug or a rail may cover most of a floor that is just where it should be.
        let is_level = heights.iter().filter(|z| z.abs() < 1e-3 * self.square()).count() > 1;
        if is_level { Some(0.0) } else { median(heights) }
    }

    /// Whether one walks on a slot's tile at floor level.
    pub(super) fn is_walked_on(&self, slot: Slot) -> bool {
        slot.is_ground()
            || slot.is_cell(self.scheme) && !matches!(slot, Slot::NoPath | Slot::Stair | Slot::Opening)
    }

    fn wrong_ground(&self, slot: Slot, piece: &Piece) -> Option<Finding> {
        let sizes = self.sizes();
        if slot == Slot::Stair {
            let short = sizes.storey() - self.top_tread(piece)?;
            let text = format!(
                "ends {:.3} {} the next floor",
                short.abs(),
                if short > 0.0 { "below" } else { "above" }
            );
            return (short > 0.12 * sizes.storey() || short < -0.03 * sizes.storey()).then_some((
                Defect::Seam,
                "+Y",
                text,
            ));
        } else if !self.is_walked_on(slot) {
            return None;
        }
        match self.ground(piece, 0.5 * sizes.height) {
            None => Some((Defect::Size, "bottom", "has no floor to walk on".into())),
            Some(z) if z.abs() > 0.015 * self.square() => {
                let text = format!(
                    "has its floor {:.3} {} that of its neighbors",
                    z.abs(),
                    if z > 0.0 { "above" } else { "below" }
                );
                Some((Defect::Seam, "bottom", text))
            }
            Some(_) => None,
        }
    }

    /// The height of the highest step, going by the middle line of a stair.
    pub(super) fn top_tread(&self, piece: &Piece) -> Option<f32> {
        let along = |step: u32| piece.low.y + piece.size().y * step as f32 / 64.0;
        let middle = piece.low.x.midpoint(piece.high.x);
        (32..64)
            .filter_map(|step| piece.height_under(vec3(middle, along(step), piece.high.z + piece.size().z)))
            .reduce(f32::max)
    }

    /// Whether a large shell is mostly seen from behind, from where a player can be.
    pub(super) fn shows_its_back(&self, slot: Slot, piece: &Piece) -> bool {
        let (sizes, [low, high]) = (self.sizes(), self.bounds(slot));
        let middle = Vec3::Z * 0.55 * sizes.height;
        let eyes: Vec<Vec3> = match slot {
            Slot::NoPath | Slot::Wall0 => vec![Vec3::Z * (piece.high.z + sizes.height)],
            Slot::Stair => vec![vec3(0.0, low.y * 0.7, 0.8 * sizes.height)],
            Slot::Ceiling | Slot::Opening => vec![middle],
            Slot::InnerCorner | Slot::OuterCorner => vec![middle + vec3(0.5, -0.5, 0.0) * sizes.cell],
            _ if self.is_walked_on(slot) => vec![middle],
            _ => slot
                .open()
                .iter()
                .map(|side| middle + OUTWARD[side as usize] * (high.max_element() + sizes.cell / 4.0))
                .collect(),
        };
        let mut seen: FxHashMap<u32, [u32; 2]> = FxHashMap::default();
        for (eye, index) in eyes.into_iter().flat_map(|eye| (0..343).map(move |index| (eye, index))) {
            let share = (vec3((index % 7) as f32, (index / 7 % 7) as f32, (index / 49) as f32) + 0.45) / 7.0;
            if let Some(hit) =
                piece.cast(eye, (piece.low + piece.size() * share - eye).normalize_or(Vec3::NEG_Z))
            {
                seen.entry(hit.shell).or_default()[usize::from(hit.from_behind)] += 1;
            }
        }
        let all: u32 = seen.values().flatten().sum();
        seen.values().any(|&[front, back]| back > 4 * front && 12 * back > all)
    }
}
