//! Tile maps by wave function collapse: a tile in every cell, such that every edge fits.

mod bytes;
mod field;
mod limits;
mod mending;
mod network;
mod options;
mod pictures;
mod pose;
mod profiles;
mod recipe;
mod report;
mod rules;
mod sources;
mod support;
mod sweep;
mod update;
mod wave;
mod writing;

use std::sync::Arc;

use field::Field;
use glam::{UVec3, Vec3};
use mending::Mender;
pub use pose::Pose;
pub use profiles::Skin;
pub use recipe::{Pin, TileMapRecipe, Wishes};
pub use report::{Mismatch, Neighbors};
use rules::Rules;
pub use rules::Variant;
pub use update::{EarlierMap, MapHistory};
use wave::Wave;

use crate::{
    Progress, Result,
    error::require,
    memory,
    tiles::{Placements, TileSet},
};

/// A finished map, in which every cell has a tile and every edge fits.
#[derive(Debug, Clone)]
pub struct TileMap {
    set: Arc<TileSet>,
    recipe: TileMapRecipe,
    wishes: Wishes,
    field: Field,
    variants: Vec<Variant>,
    cells: Vec<u16>,
}

/// Compares what [`TileMap::to_bytes`] stores, which excludes the directory that the set was loaded from.
impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        (self.field, &self.cells, &self.recipe, &self.wishes)
            == (other.field, &other.cells, &other.recipe, &other.wishes)
            && self.set.to_json() == other.set.to_json()
    }
}

/// A variant index, or `None`, for each cell.
type PartialCells = Vec<Option<u16>>;

/// Existing cells that the solver starts from.
#[derive(Default)]
struct InitialCells<'a> {
    /// Hard constraints. Empty if there are none.
    kept: &'a [Option<u16>],
    /// Complete maps. The first that satisfies every constraint is the result.
    candidates: Vec<Vec<u16>>,
    /// Soft constraints, in descending priority.
    preferred: Vec<PartialCells>,
}

impl TileMapRecipe {
    /// Makes a map, or tells where none could be made.
    pub fn generate(&self, set: Arc<TileSet>, wishes: Wishes, progress: Progress) -> Result<TileMap> {
        self.generate_keeping(&[], set, wishes, progress)
    }

    /// Makes a map round the cells that are `kept`: none, or for each cell a number from [`TileMap::variants`] of
    /// a map of the same set and subset.
    pub fn generate_keeping(
        &self,
        kept: &[Option<u16>],
        set: Arc<TileSet>,
        wishes: Wishes,
        progress: Progress,
    ) -> Result<TileMap> {
        let rules = Rules::new(&set, &self.subset)?;
        let field = self.field(rules.grid, wishes.follow.as_ref())?;
        require!(
            (kept.is_empty() || kept.len() == field.len())
                && kept.iter().flatten().all(|&own| usize::from(own) < rules.variants.len()),
            ParameterConflict,
            "the cells to keep come from a map of another size or set"
        );
        self.generate_from(
            &InitialCells { kept, ..InitialCells::default() },
            &rules,
            field,
            &set,
            &wishes,
            progress,
        )
    }

    fn generate_from(
        &self,
        initial: &InitialCells,
        rules: &Rules,
        field: Field,
        set: &Arc<TileSet>,
        wishes: &Wishes,
        progress: Progress,
    ) -> Result<TileMap> {
        let solve = match rules.variants.len().div_ceil(64) {
            1 => Self::solve::<1>,
            2 => Self::solve::<2>,
            3..=4 => Self::solve::<4>,
            5..=16 => Self::solve::<16>,
            _ => Self::solve::<{ rules::MOST_VARIANTS / 64 }>,
        };
        let cells = solve(self, rules, field, wishes, initial, progress)?;
        // The followed maze is only an input of the solver.
        let wishes = Wishes { follow: None, ..wishes.clone() };
        Ok(TileMap {
            set: set.clone(),
            recipe: self.clone(),
            wishes,
            field,
            variants: rules.variants.clone(),
            cells,
        })
    }

    fn solve<const W: usize>(
        &self,
        rules: &Rules,
        field: Field,
        wishes: &Wishes,
        initial: &InitialCells,
        progress: Progress,
    ) -> Result<Vec<u16>> {
        if !self.path.is_empty() {
            rules.check_label("the path to connect", &self.path)?;
        }
        let (weights, is_used) = wishes.weigh(rules)?;
        let mut wave = Wave::<W>::new(rules, field, weights, self.seed)?;
        wave.apply_limits(self, wishes, &is_used, initial.kept)?;
        let mut mender = Mender::new(&mut wave, wishes, progress.stage(0.8, 1.0))?;
        let joins_paths = !self.path.is_empty() && wishes.follow.is_none();
        if !mender.adopt_first_valid(&initial.candidates, joins_paths.then_some(&self.path))? {
            mender.wave.sweep(&initial.preferred, progress.stage(0.0, 0.8))?;
            mender.mend(self, joins_paths)?;
        }
        let is_block = |cell: u32| wave.variant(cell) + 1 < rules.variants.len();
        require!(
            rules.grid != crate::tiles::MapGrid::Blocks || (0..field.len() as u32).any(is_block),
            Unsatisfiable,
            "no block found a place: a stack must end in a top labelled air, and an outer wall needs that label too"
        );
        memory::collect((0..field.len() as u32).map(|cell| wave.variant(cell) as u16))
    }
}

impl TileMap {
    /// The set that it is made of.
    pub fn set(&self) -> &Arc<TileSet> {
        &self.set
    }

    /// Columns, rows and layers.
    pub fn size(&self) -> [u32; 3] {
        self.field.size
    }

    /// What each cell holds: along x, then y, then z.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Variant> {
        self.cells.iter().map(|&variant| self.variants[usize::from(variant)])
    }

    /// Each cell's tile and the number of its pose. An empty block has the tile -1.
    pub fn numbers(&self) -> Result<(Vec<i32>, Vec<u8>)> {
        let tile =
            |own: Variant| if own.tile as usize == self.set.tiles.len() { -1 } else { own.tile as i32 };
        Ok((
            memory::collect(self.cells().map(tile))?,
            memory::collect(self.cells().map(|own| own.pose.number(self.field.grid)))?,
        ))
    }

    /// For each cell, a number that stands for its tile, pose and part.
    pub fn variants(&self) -> &[u16] {
        &self.cells
    }

    /// For each cell, the one by which its tile is counted, fixed and placed: itself, unless the tile is larger.
    pub fn anchors(&self) -> Result<Vec<u32>> {
        memory::collect((0..self.cells.len() as u32).zip(self.cells()).map(|(cell, own)| {
            let flat = (own.pose.matrix(self.field.grid) * own.part.truncate().as_vec2()).round();
            let anchor =
                UVec3::from(self.field.place(cell)).as_ivec3() - flat.as_ivec2().extend(own.part.z as i32);
            self.field.cell(anchor.rem_euclid(UVec3::from(self.field.size).as_ivec3()).as_uvec3().into())
        }))
    }

    /// Where each tile goes, by the middle of its base, at the set's cell size and with its wall height for a layer.
    pub fn placements(&self) -> Result<Placements> {
        let (set, grid, mut placed) = (&self.set, self.field.grid, Placements::default());
        let offsets: Vec<_> = (self.variants.iter())
            .map(|own| {
                set.tiles
                    .get(own.tile as usize)
                    .filter(|_| own.is_anchor())
                    .map(|tile| own.offset(tile, grid))
            })
            .collect();
        let count = self.cells.iter().filter(|&&variant| offsets[usize::from(variant)].is_some()).count();
        (placed.tiles, placed.positions) = (memory::reserved(count)?, memory::reserved(count)?);
        (placed.rotations, placed.mirrored) = (memory::reserved(count)?, memory::reserved(count)?);
        placed.scales = memory::collect(std::iter::repeat_n(Vec3::ONE, count))?;
        for ((cell, &variant), own) in (0..).zip(&self.cells).zip(self.cells()) {
            let (Some(offset), place) = (offsets[usize::from(variant)], self.field.place(cell)) else {
                continue;
            };
            let position = (self.field.center(place) - offset) * set.cell_size as f32;
            placed.tiles.push(own.tile);
            placed.positions.push(position.extend(place[2] as f32 * set.wall_height as f32));
            placed.rotations.push(own.pose.radians(grid));
            placed.mirrored.push(own.pose.mirrored);
        }
        Ok(placed)
    }
}
