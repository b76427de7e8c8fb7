//! Updates an existing map after its parameters or its tile set have changed.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    InitialCells, PartialCells, TileMap, TileMapRecipe, Wishes,
    field::Field,
    rules::{self, Rules},
};
use crate::{
    Error, Progress, Result, memory,
    tiles::{Tile, TileSet},
};

/// An earlier map, whose tiles are matched to those of the current set by name.
#[derive(Debug, Clone)]
pub struct EarlierMap {
    /// The map.
    pub map: TileMap,
    /// The current name of each tile that has been renamed since, by its name in `map`.
    pub renamed_tiles: BTreeMap<String, String>,
}

/// The maps that [`TileMapRecipe::update`] takes cells from. One that has another seed or grid, or none of
/// the current tiles, is ignored.
#[derive(Debug, Clone, Default)]
pub struct MapHistory {
    /// The latest result.
    pub previous: Option<EarlierMap>,
    /// The map as the user last edited it, which the parameters alone cannot reproduce.
    pub edited: Option<EarlierMap>,
}

fn compute_weight(tile: &Tile, wishes: &Wishes) -> f64 {
    let factors = wishes.weights.iter().filter(|(name, _)| **name == tile.name || **name == tile.edges.kind);
    factors.fold(tile.weight, |weight, (_, factor)| weight * factor)
}

impl EarlierMap {
    /// Returns the index in `rules` of each tile of the map, or `None` for a tile that was removed.
    fn match_tiles(&self, rules: &Rules) -> Vec<Option<usize>> {
        let indices: FxHashMap<&String, usize> = rules.tiles.iter().map(|tile| &tile.name).zip(0..).collect();
        let find_index = |tile: &Tile| indices.get(self.renamed_tiles.get(&tile.name).unwrap_or(&tile.name));
        rules::tiles(&self.map.set).into_iter().map(|tile| find_index(tile).copied()).collect()
    }

    /// Returns whether the map's set has a tile in common with the subset of `rules`, besides the empty block.
    fn shares_tiles(&self, rules: &Rules) -> bool {
        let indices = self.match_tiles(rules);
        indices[..self.map.set.tiles.len()].iter().flatten().any(|&index| !rules.of_tile[index].is_empty())
    }

    /// Compares only the tiles that both sets have, so adding a tile is not a change of weights.
    fn has_same_weights(&self, rules: &Rules, wishes: &Wishes) -> bool {
        rules::tiles(&self.map.set).into_iter().zip(self.match_tiles(rules)).all(|(tile, index)| {
            index.is_none_or(|index| {
                compute_weight(tile, &self.map.wishes) == compute_weight(rules.tiles[index], wishes)
            })
        })
    }

    /// Returns the variant of `rules` that the map has at the coordinates of each cell of `field`.
    fn convert_cells(&self, rules: &Rules, field: Field) -> Result<PartialCells> {
        let map = &self.map;
        let tile_indices = self.match_tiles(rules);
        let variants: Vec<Option<u16>> = (map.variants.iter())
            .map(|variant| {
                rules.find_variant(tile_indices[variant.tile as usize]?, variant.pose, variant.part)
            })
            .collect();
        memory::collect((0..field.len() as u32).map(|cell| {
            let coordinates = field.place(cell);
            let is_inside = (0..3).all(|axis| coordinates[axis] < map.field.size[axis]);
            is_inside.then(|| variants[usize::from(map.cells[map.field.cell(coordinates) as usize])])?
        }))
    }
}

impl TileMapRecipe {
    /// Makes a map that keeps the cells of earlier maps of the same seed. The first case that applies decides:
    ///
    /// 1. `edited` satisfies every constraint: it is the result, so reverting a change restores it.
    /// 2. `previous` satisfies every constraint: it is the result. Without `edited`, its weights must match too.
    /// 3. There is an `edited` map: the cells that violate a constraint are solved again, with their
    ///    surroundings where necessary.
    /// 4. Otherwise, or if that finds no map, the result is that of [`generate`](Self::generate).
    pub fn update(
        &self,
        history: &MapHistory,
        set: Arc<TileSet>,
        wishes: Wishes,
        progress: Progress,
    ) -> Result<TileMap> {
        let rules = Rules::new(&set, &self.subset)?;
        let field = self.field(rules.grid, wishes.follow.as_ref())?;
        let is_applicable = |earlier: &&EarlierMap| {
            earlier.map.recipe.seed == self.seed
                && earlier.map.field.grid == field.grid
                && earlier.shares_tiles(&rules)
        };
        let edited = history.edited.as_ref().filter(is_applicable);
        let previous = (history.previous.as_ref())
            .filter(is_applicable)
            .filter(|previous| edited.is_some() || previous.has_same_weights(&rules, &wishes));

        let mut initial = InitialCells::default();
        for earlier in [edited, previous].into_iter().flatten() {
            let cells = earlier.convert_cells(&rules, field)?;
            if earlier.map.field.size == field.size && cells.iter().all(Option::is_some) {
                initial.candidates.push(memory::gather(cells.iter().flatten().copied())?);
            }
            if edited.is_some() {
                initial.preferred.push(cells);
            }
        }
        // The cells on screen have priority, unless the map grows back over edited cells that were cropped:
        // the border that was solved for the smaller size must not displace those.
        if let (Some(edited), Some(previous)) = (edited, previous) {
            let restores_cropped_cells =
                (0..3).any(|axis| previous.map.size()[axis] < edited.map.size()[axis].min(field.size[axis]));
            if !restores_cropped_cells {
                initial.preferred.reverse();
            }
        }
        match self.generate_from(&initial, &rules, field, &set, &wishes, progress) {
            Err(Error::Unsatisfiable(_) | Error::SearchExhausted(_)) if edited.is_some() => {
                self.generate(set.clone(), wishes, progress)
            }
            result => result,
        }
    }
}
