//! Guesses the fit of a tile, by trying every way to stand it up.

use glam::{Vec3, vec3};

use super::{
    Model,
    model::{Piece, median},
};
use crate::{
    Result,
    tiles::{Fit, Scheme, Slot, TileSet, slot::WALL_BLOCKS},
};

/// The turns about x and y that bring each axis to point up, the likeliest first.
const TILTS: [[f32; 2]; 6] = [[0.0, 0.0], [90.0, 0.0], [-90.0, 0.0], [180.0, 0.0], [0.0, 90.0], [0.0, -90.0]];
/// From metres, centimetres and millimetres, either way.
pub(super) const UNITS: [f32; 5] = [1.0, 100.0, 0.01, 1000.0, 0.001];

/// What the other pieces of a kit suggest.
#[derive(Default)]
pub(super) struct Habits {
    tilt: [f32; 2],
    scale: Option<f32>,
    /// Whether the set's wall height is still to be found, so that any will do.
    any_height: bool,
}

impl Habits {
    /// Flat pieces look much the same upside down, so they get no say in the tilt.
    pub fn of(set: &TileSet, among: impl Fn(usize) -> bool) -> Self {
        let tiles = || {
            set.tiles
                .iter()
                .enumerate()
                .filter(|&(number, tile)| tile.weight > 0.0 && among(number))
                .map(|(_, tile)| tile)
        };
        let votes = |tilt: &[f32; 2]| {
            tiles().filter(|tile| !tile.slot.is_ground() && tile.fit.turn[..2] == *tilt).count()
        };
        let spanning = || tiles().filter(|tile| set.must_span(tile.slot)[0]).map(|tile| tile.fit.scale[0]);
        Self {
            tilt: TILTS.into_iter().rev().max_by_key(votes).unwrap_or_default(),
            scale: spanning().find(|scale| UNITS.contains(scale)).or_else(|| median(spanning())),
            any_height: false,
        }
    }

    /// 0 for a scale that is a change of unit, or near that of the other pieces, and more the further off it is.
    pub fn oddness(&self, scale: f32) -> f32 {
        let off = libm::logf(scale / self.scale.unwrap_or(1.0)).abs();
        if UNITS.contains(&scale) || off < 0.22 { 0.0 } else { off }
    }
}

fn rounded(value: f32, unit: f32) -> f32 {
    let step = 10f64.powf(f64::from(unit).log10().floor() - 4.0);
    ((f64::from(value) / step).round() * step) as f32 + 0.0
}

impl TileSet {
    /// The set with a guessed fit for each of the tiles with these numbers, given a model for every tile.
    /// Pieces keep their proportions.
    pub fn fitted(&self, models: &[Model], numbers: &[usize]) -> Result<Self> {
        self.check_models(models)?;
        Ok(self.guessed(models, numbers, false))
    }

    pub(super) fn guessed(&self, models: &[Model], numbers: &[usize], any_height: bool) -> Self {
        let mut set = self.clone();
        let mut habits = Habits { any_height, ..Habits::of(self, |number| !numbers.contains(&number)) };
        for _ in 0..2 {
            for (number, model) in models
                .iter()
                .enumerate()
                .filter(|(number, model)| numbers.contains(number) && !model.is_empty())
            {
                set.tiles[number].fit = self.guess(self.tiles[number].slot, model, &habits);
            }
            habits = Habits {
                any_height,
                ..Habits::of(&set, |number| {
                    (!any_height || numbers.contains(&number)) && !models[number].is_empty()
                })
            };
        }
        set
    }

    /// Fits that might mend a piece, the mildest first: moved, guessed afresh, and stretched.
    pub(super) fn fixes(&self, slot: Slot, model: &Model, fit: &Fit) -> [Fit; 4] {
        let (moved, guessed) =
            (self.placed(slot, model, *fit), self.guess(slot, model, &Habits::of(self, |_| true)));
        let turns = [0.0, 90.0, 180.0, 270.0]
            .map(|more| Fit { turn: [fit.turn[0], fit.turn[1], (fit.turn[2] + more) % 360.0], ..*fit });
        let stretched = turns.map(|fit| self.stretched(slot, model, fit));
        let stretched = stretched.into_iter().min_by_key(|fit| self.misfits(slot, &model.fitted(fit)).len());
        [moved, stretched.unwrap_or(moved), guessed, self.stretched(slot, model, guessed)]
    }

    fn guess(&self, slot: Slot, model: &Model, habits: &Habits) -> Fit {
        let candidate = |(rank, tilt): (usize, [f32; 2]), quarters: u8| {
            let turn = [tilt[0], tilt[1], 90.0 * f32::from(quarters)];
            let size = model.fitted(&Fit { turn, ..Fit::default() }).size();
            let scale = self.scale(slot, size, habits);
            let own_height = habits.any_height && !slot.is_ground() && size.z * scale > 0.1 * self.square();
            let wall_height = if own_height { f64::from(size.z * scale) } else { self.wall_height };
            let set = Self {
                tiles: Vec::new(),
                wall_height,
                cell_size: self.cell_size,
                wall_thickness: self.wall_thickness,
                floor_thickness: self.floor_thickness,
                ..Self::starter(self.scheme)
            };
            let ([low, high], sizes) = (set.bounds(slot), set.sizes());
            let fit = set.placed(slot, model, Fit { turn, scale: [scale; 3], ..Fit::default() });
            let piece = model.fitted(&fit);
            let misfits = set.misfits(slot, &piece).len();
            let shape = ((piece.size() - (high - low)).abs() / sizes.cell).min(Vec3::ONE).element_sum();
            let oddness = if tilt == habits.tilt { 0.0 } else { 0.6 + 0.05 * rank as f32 }
                + 0.01 * f32::from(quarters)
                + 2.0 * f32::from(habits.oddness(scale) > 0.0);
            // Pivots are mostly at the foot.
            let pivot = fit.offset[2];
            let hangs = !slot.is_ground()
                && slot != Slot::Ceiling
                && (0.8 * piece.high.z..=1.1 * piece.high.z).contains(&pivot);
            let is_behind = misfits == 0 && !model.is_twisted && set.shows_its_back(slot, &piece);
            (
                fit,
                4.0 * misfits as f32
                    + 3.0 * shape
                    + oddness
                    + 0.5 * f32::from(hangs)
                    + 0.5 * f32::from(is_behind),
            )
        };
        let all = TILTS.into_iter().enumerate().flat_map(|tilt| (0..4).map(move |quarters| (tilt, quarters)));
        let best = all.map(|(tilt, quarters)| candidate(tilt, quarters)).min_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or_else(Fit::default, |(fit, _)| fit)
    }

    /// The scale that brings a piece of this size to its slot's: a change of unit, if one will do.
    fn scale(&self, slot: Slot, size: Vec3, habits: &Habits) -> f32 {
        let [low, high] = self.bounds(slot);
        let ratios = (high - low) / size;
        // Ornaments may stick out of a piece that spans its cell. Others vary in every way.
        let (exact, allowed) = match self.must_span(slot) {
            [true, true] => (ratios.x.max(ratios.y), 0.75..1.011),
            [true, false] => (ratios.x, 0.8..1.011 + (self.wall_thickness / self.cell_size) as f32),
            _ => (ratios.z, 0.6..1.6),
        };
        let usual = UNITS.into_iter().chain(habits.scale).find(|unit| allowed.contains(&(exact / unit)));
        usual.unwrap_or(if exact.is_normal() && exact < 1e6 { rounded(exact, exact) } else { 1.0 })
    }

    /// The fit with the offset that puts the piece in its slot.
    fn placed(&self, slot: Slot, model: &Model, fit: Fit) -> Fit {
        let ([low, high], sizes) = (self.bounds(slot), self.sizes());
        let piece = model.fitted(&Fit { offset: [0.0; 3], ..fit });
        let (middle, mut offset) =
            (piece.low.midpoint(piece.high), low.midpoint(high) - piece.low.midpoint(piece.high));
        for axis in 0..2 {
            // Ornaments shift the middle of the bounds, so a pivot in the middle or on an edge knows better.
            let covers = |shift: &f32| {
                let slack = 1e-3 * sizes.cell;
                piece.low[axis] + shift <= low[axis] + slack && piece.high[axis] + shift >= high[axis] - slack
            };
            let distance = |shift: &f32| (shift - offset[axis]).abs();
            let pivots = [0.0, low[axis], high[axis], self.square() / 2.0, -self.square() / 2.0].into_iter();
            let fitting = pivots.filter(|shift| distance(shift) < 0.15 * sizes.cell).filter(covers);
            offset[axis] = fitting.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(offset[axis]);
        }
        if slot == Slot::Wall {
            let places = || {
                (0..15).map(|index| {
                    piece.low
                        + piece.size()
                            * vec3(0.1 + 0.2 * (index % 5) as f32, 0.0, 0.2 + 0.3 * (index / 5) as f32)
                })
            };
            let face = |y: f32, toward: Vec3| {
                median(places().map(|at| y + toward.y * piece.reach(at.with_y(y), toward)))
            };
            let faces =
                face(piece.low.y - sizes.cell, Vec3::Y).zip(face(piece.high.y + sizes.cell, Vec3::NEG_Y));
            offset.y = faces.map_or(offset.y, |(front, back)| -front.midpoint(back));
        } else if slot == Slot::RoomWall
            || self.scheme == Scheme::Cells && matches!(slot, Slot::InnerCorner | Slot::OuterCorner)
        {
            offset.y = -piece.high.y;
            offset.x = if slot == Slot::RoomWall { offset.x } else { -piece.low.x };
        }

        let centered = model.fitted(&Fit { offset: offset.with_z(0.0).into(), ..fit });
        offset.z = -self.floor_level(slot, &centered).unwrap_or(middle.z - piece.size().z / 2.0);
        Fit { offset: offset.to_array().map(|part| rounded(part, sizes.cell)), ..fit }
    }

    /// The height in a piece that belongs at floor level, unless that is just its lowest point.
    fn floor_level(&self, slot: Slot, piece: &Piece) -> Option<f32> {
        let (sizes, tall) = (self.sizes(), piece.size().z);
        let is_solid = slot == Slot::NoPath || WALL_BLOCKS.contains(&slot);
        // A pivot a little above the bottom marks the floor, with a slab or foundation under it.
        let pivot = (-0.25 * tall..=0.0).contains(&piece.low.z).then_some(0.0);
        match slot {
            _ if slot.is_ground() => self.ground(piece, piece.high.z + sizes.height),
            _ if self.is_walked_on(slot) => self.ground(piece, piece.low.z + 0.5 * tall),
            _ if is_solid && (tall < 0.9 * sizes.height || pivot.is_none()) => {
                Some(piece.high.z - sizes.height)
            }
            Slot::Ceiling => {
                let from = piece.low.z - sizes.height;
                let underside = median([-0.3, 0.1, 0.3].map(|share| {
                    from + piece
                        .reach(vec3(share, share * 0.7, 0.0) * self.square() + Vec3::Z * from, Vec3::Z)
                }));
                Some(underside.unwrap_or(piece.low.z) - sizes.height)
            }
            Slot::Opening if self.scheme != Scheme::Cells && tall < 0.5 * sizes.height => {
                Some(piece.high.z.min(piece.low.z + sizes.slab))
            }
            Slot::Stair | Slot::Opening if self.scheme == Scheme::Cells => {
                pivot.or(Some(piece.low.z + sizes.slab))
            }
            _ => pivot,
        }
    }

    /// The fit with each axis scaled as far as the piece falls short, and a stair to its storey.
    fn stretched(&self, slot: Slot, model: &Model, fit: Fit) -> Fit {
        let ([low, high], fit) = (self.bounds(slot), self.placed(slot, model, fit));
        let piece = model.fitted(&fit);
        let (ratios, spans) = ((high - low) / piece.size(), self.must_span(slot));
        let [x, y] = [0, 1]
            .map(|axis| if spans[axis] && !(0.75..1.0).contains(&ratios[axis]) { ratios[axis] } else { 1.0 });
        let z = match slot {
            Slot::Stair => self.top_tread(&piece).map_or(1.0, |top| self.sizes().storey() / top),
            _ if slot == Slot::Wall || WALL_BLOCKS.contains(&slot) => self.sizes().height / piece.high.z,
            _ => 1.0,
        };
        // The same stretch along the model's own axes.
        let turn = Fit { turn: fit.turn, ..Fit::default() }.matrix().matrix3;
        let stretch = [0, 1, 2].map(|axis| Vec3::from(turn.col(axis)).powf(2.0).dot(vec3(x, y, z)));
        if !stretch.iter().all(|factor| (0.2..5.0).contains(factor)) {
            return fit;
        }
        let scale =
            [0, 1, 2].map(|axis| fit.scale[axis] * stretch[axis]).map(|scale| rounded(scale, scale.abs()));
        self.placed(slot, model, Fit { scale, ..fit })
    }
}
