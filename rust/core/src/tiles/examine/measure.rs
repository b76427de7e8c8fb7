//! Works out a set's sizes from a kit that does not state them.

use glam::{Vec3, vec3};

use super::{
    Defect, Model, OUTWARD,
    fitting::{Habits, UNITS},
    model::{Piece, median},
};
use crate::{
    Result,
    tiles::{Fit, Scheme, Slot, Tile, TileSet, slot::WALL_BLOCKS},
};

/// To three digits, which is how such sizes are chosen.
fn tidy(size: f32) -> f64 {
    format!("{size:.2e}").parse().expect("it is a number")
}

/// The size that most pieces share, and of several such the greatest.
fn commonest(sizes: impl Iterator<Item = f32>) -> Option<f32> {
    let sizes: Vec<f32> = sizes.filter(|size| size.is_normal()).collect();
    let alike = |size: f32| sizes.iter().filter(|&&other| (other / size - 1.0).abs() < 0.02).count();
    sizes.iter().copied().max_by(|&a, &b| alike(a).cmp(&alike(b)).then(a.total_cmp(&b)))
}

impl TileSet {
    /// The set with the sizes that its models were made for, and a guessed fit for each. A tile that is
    /// plainly not what its slot is for, such as a lamp among the floors, gets a weight of 0.
    pub fn measured(&self, models: &[Model]) -> Result<Self> {
        self.check_models(models)?;
        let (mut set, all) = (self.clone(), (0..models.len()).collect::<Vec<_>>());
        if let Some(width) = self.measure_square(models) {
            let factor = width / f64::from(self.square());
            set.cell_size = width * if self.scheme == Scheme::Blocks { 2.0 } else { 1.0 };
            set.wall_thickness = set.cell_size * (self.wall_thickness / self.cell_size);
            (set.wall_height, set.floor_thickness) =
                (self.wall_height * factor, self.floor_thickness * factor);
        }
        // Heights show once the pieces stand upright, and they decide the fits in turn.
        let required: Vec<usize> = all
            .iter()
            .copied()
            .filter(|&number| self.scheme.required().contains(&self.tiles[number].slot))
            .collect();
        for any_height in [true, false] {
            set = set.guessed(models, &required, any_height);
            set.measure_walls(models);
        }
        set = set.guessed(models, &all, false);
        let habits = Habits::of(&set, |number| required.contains(&number) && !models[number].is_empty());
        // How ill each suits its slot: whether its size is wrong, and how far it had to be scaled.
        let faults = |(tile, model): (&Tile, &Model)| {
            let is_misfit = model.is_empty()
                || set
                    .misfits(tile.slot, &model.fitted(&tile.fit))
                    .iter()
                    .any(|misfit| misfit.0 == Defect::Size);
            100.0 * f32::from(is_misfit) + habits.oddness(tile.fit.scale[0])
        };
        let faults: Vec<f32> = set.tiles.iter().zip(models).map(faults).collect();
        for (number, tile) in set.tiles.iter_mut().enumerate() {
            let has_better = self
                .tiles
                .iter()
                .zip(&faults)
                .any(|(other, fault)| other.slot == tile.slot && fault + 0.2 < faults[number]);
            if has_better || !required.contains(&number) && habits.oddness(tile.fit.scale[0]) > 0.0 {
                tile.weight = 0.0;
            }
        }
        Ok(set)
    }

    /// Where some of them fit as they are, those that had to be scaled are left out.
    fn pieces<'a>(
        &'a self,
        models: &'a [Model],
        wanted: impl Fn(Slot) -> bool + 'a,
    ) -> impl Iterator<Item = (Slot, Piece<'a>)> {
        let tiles = self.tiles.iter().zip(models).filter(move |(tile, model)| {
            wanted(tile.slot) && self.scheme.required().contains(&tile.slot) && !model.is_empty()
        });
        let (exact, scaled): (Vec<_>, Vec<_>) =
            tiles.partition(|(tile, _)| UNITS.contains(&tile.fit.scale[0]));
        if exact.is_empty() { scaled } else { exact }
            .into_iter()
            .map(|(tile, model)| (tile.slot, model.fitted(&tile.fit)))
    }

    /// The width of the square pieces, or failing those the length of the walls, in metres.
    fn measure_square(&self, models: &[Model]) -> Option<f64> {
        // Each piece's three sizes in rising order.
        let sizes = |wanted: &dyn Fn(Slot) -> bool| -> Vec<[f32; 3]> {
            let tiles =
                self.tiles.iter().zip(models).filter(|(tile, model)| wanted(tile.slot) && !model.is_empty());
            let in_metres = |(_, model): (_, &Model)| {
                let mut sizes = model.fitted(&Fit::default()).size().to_array();
                sizes.sort_by(f32::total_cmp);
                UNITS
                    .into_iter()
                    .find(|unit| (0.3..30.0).contains(&(unit * sizes[2])))
                    .map(|unit| sizes.map(|size| unit * size))
            };
            tiles.filter_map(in_metres).collect()
        };
        let squares =
            sizes(&|slot| self.scheme.required().contains(&slot) && self.must_span(slot) == [true; 2]);
        let (square, walls) = (
            commonest(squares.iter().map(|&[a, b, c]| if b - a < c - b { a } else { b })),
            sizes(&|slot| slot == Slot::Wall),
        );
        // Where floors are smaller than the walls are long, the walls decide.
        let suits = |square: &f32| {
            walls.is_empty()
                || walls
                    .iter()
                    .flat_map(|wall| &wall[1..])
                    .any(|size| (0.85..1.15).contains(&(size / square)))
        };
        square.filter(suits).or_else(|| commonest(walls.iter().map(|wall| wall[2]))).map(tidy)
    }

    fn measure_walls(&mut self, models: &[Model]) {
        let cell = self.cell_size as f32;
        let is_corridor = |slot| self.is_walked_on(slot) && !slot.is_ground();
        let height = match self.scheme {
            Scheme::Map => None,
            Scheme::Cells => commonest(self.pieces(models, is_corridor).map(|(_, piece)| piece.high.z)),
            Scheme::Blocks => median(
                self.pieces(models, |slot| WALL_BLOCKS.contains(&slot)).map(|(_, piece)| piece.size().z),
            ),
            // An ornament may stand on a wall.
            Scheme::Walls => commonest(self.pieces(models, |slot| slot == Slot::Wall).map(|(_, piece)| {
                let top = |along: f32| piece.height_under(vec3(along * cell, 0.0, piece.high.z + cell));
                median([-0.4, -0.22, 0.03, 0.22, 0.4].into_iter().filter_map(top)).unwrap_or(piece.high.z)
            })),
        };
        let slab = self
            .pieces(models, |slot| self.is_walked_on(slot))
            .map(|(_, piece)| -piece.low.z)
            .reduce(f32::min);
        let eye = Vec3::Z * 0.5 * height.unwrap_or(cell);
        let thickness = match self.scheme {
            Scheme::Blocks | Scheme::Map => None,
            Scheme::Cells => median(self.pieces(models, is_corridor).flat_map(|(slot, piece)| {
                (!slot.open())
                    .iter()
                    .filter(|&side| side < 4)
                    .map(move |side| cell - 2.0 * piece.reach(eye, OUTWARD[side as usize]))
            })),
            Scheme::Walls => median(self.pieces(models, |slot| slot == Slot::Wall).flat_map(|(_, piece)| {
                [-0.3, 0.05, 0.3]
                    .map(|along| 2.0 * (cell - piece.reach(eye + vec3(along, -1.0, 0.0) * cell, Vec3::Y)))
            })),
        };
        self.floor_thickness = slab.map_or(self.floor_thickness, |slab| tidy(slab.clamp(0.005 * cell, cell)));
        // A wall block reaches down as far as the floors do.
        let sunk = if self.scheme == Scheme::Blocks { slab.unwrap_or(0.0).max(0.0) } else { 0.0 };
        self.wall_height =
            height.map_or(self.wall_height, |height| tidy((height - sunk).clamp(0.02 * cell, 20.0 * cell)));
        self.wall_thickness =
            thickness.map_or(self.wall_thickness, |thickness| tidy(thickness.clamp(0.01 * cell, 0.9 * cell)));
    }
}
