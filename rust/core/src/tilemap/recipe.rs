//! What is asked of a tile map.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{field::Field, rules::Rules};
use crate::{
    Error, Layout, Result, Wrap,
    error::require,
    grid::Shape,
    parameter::{Kind, Parameters, SEED, parameters},
    tiles::{AIR, MapGrid},
};

const MOST_CELLS: u64 = 25_000_000;
const LENGTH: Kind = Kind::Whole { min: 1, max: 1_000_000, usual: [1, 128] };

parameters! {
    /// The size of a tile map, and the rules for its edges and paths.
    pub struct TileMapRecipe {
        /// Cells along X
        width: u32 = 16, "Width", LENGTH;
        /// Cells along Y
        height: u32 = 16, "Height", LENGTH;
        /// Layers of a set of 3D blocks
        layers: u32 = 4, "Layers", Kind::Whole { min: 1, max: 1000, usual: [1, 16] };
        /// The same seed, set and settings always give the same map
        seed: u64 = 1, "Seed", SEED;
        /// Use only the tiles of this subset, or of this folder of pictures
        subset: String = String::new(), "Subset", Kind::Text;
        /// Make opposite edges fit each other, so that the map can repeat
        wrap: Wrap = Wrap::None, "Wrap", Wrap::KIND;
        /// The label of the sides that face out of the map, which for blocks may be air too; or one for each edge, anticlockwise from +X. Empty or * allows any
        border: String = String::new(), "Border", Kind::Text;
        /// Join all sides with this label into one network. When following a maze, the label of its passages
        path: String = String::new(), "Connect", Kind::Text;
        /// The label on the bottom of the lowest layer of blocks; empty allows any, as does a set without "ground"
        ground: String = "ground".into(), "Ground", Kind::Text;
        /// The label on top of the highest layer of blocks; empty allows any
        sky: String = AIR.into(), "Sky", Kind::Text;
    }
}

/// A cell whose tile is fixed beforehand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// Its column and row, and for blocks its layer.
    pub cell: Vec<u32>,
    /// The name of a tile, or a kind.
    pub tile: String,
    /// The number of a pose; any if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pose: Option<u8>,
}

/// What is asked of particular cells and tiles. A name is that of a tile or of a kind.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wishes {
    /// Cells that are fixed beforehand.
    pub fixed: Vec<Pin>,
    /// The least and the greatest number of each; `None` is no limit.
    pub counts: BTreeMap<String, (u32, Option<u32>)>,
    /// Factors on the set's own weights.
    pub weights: BTreeMap<String, f64>,
    /// A maze whose passages the `path` follows. It sets the map's size.
    #[serde(skip)]
    pub follow: Option<Layout>,
}

impl Wishes {
    /// Reads those of the named values that are its own, and leaves the others.
    pub fn take_from(values: &mut Map<String, Value>) -> Result<Self> {
        fn take<T: serde::de::DeserializeOwned + Default>(
            values: &mut Map<String, Value>,
            name: &str,
            like: &str,
        ) -> Result<T> {
            let mut value = values.remove(name).unwrap_or_default();
            crate::parameter::convert_whole_floats(&mut value);
            let read = serde_json::from_value::<Option<T>>(value);
            read.map(Option::unwrap_or_default).map_err(|error| {
                Error::InvalidParameter(crate::message!("`{name}` must be like {like}: {error}"))
            })
        }
        Ok(Self {
            fixed: take(values, "fixed", r#"[{"cell": [3, 4], "tile": "well"}]"#)?,
            counts: take(values, "counts", r#"{"well": [1, 3]}"#)?,
            weights: take(values, "weights", r#"{"road": 0.5}"#)?,
            follow: None,
        })
    }

    /// Each variant's weight as a whole number, and whether it is above zero. A tile shares its weight among
    /// its variants.
    pub(super) fn weigh(&self, rules: &Rules) -> Result<(Vec<u32>, Vec<bool>)> {
        let shared = |variant: &super::Variant| {
            rules.tiles[variant.tile as usize].weight / rules.of_tile[variant.tile as usize].len() as f64
        };
        let mut weights: Vec<f64> = rules.variants.iter().map(shared).collect();
        for (name, factor) in &self.weights {
            require!(
                (0.0..=1e9).contains(factor),
                InvalidParameter,
                "the weight of {name:?} must be from 0 to 1e9, not {factor}"
            );
            let is_named = rules.named(name)?;
            (0..weights.len())
                .filter(|&variant| is_named(variant))
                .for_each(|variant| weights[variant] *= factor);
        }
        let total: f64 = weights.iter().sum();
        let whole = weights.iter().map(|weight| ((weight / total * f64::from(1 << 30)) as u32).max(1));
        Ok((whole.collect(), weights.iter().map(|&weight| weight > 0.0).collect()))
    }
}

impl TileMapRecipe {
    pub(super) fn field(&self, grid: MapGrid, follow: Option<&Layout>) -> Result<Field> {
        self.check_ranges()?;
        let mut size = [self.width, self.height, if grid == MapGrid::Blocks { self.layers } else { 1 }];
        if let Some(maze) = follow {
            let shape = if grid == MapGrid::Hex { Shape::Hex } else { Shape::Square };
            require!(
                maze.grid().shape() == shape && maze.levels() == 1 && maze.links().is_empty(),
                ParameterConflict,
                "this set can follow only a {} maze with no stairs, bridges or wrapping",
                shape.name()
            );
            require!(
                !self.path.is_empty(),
                ParameterConflict,
                "to follow a maze, give `path` as the label of its passages"
            );
            size[..2].copy_from_slice(&maze.size().expect("both shapes have rows"));
        }
        let cells: u64 = size.iter().map(|&size| u64::from(size)).product();
        require!(cells <= MOST_CELLS, Limit, "a tile map may have {MOST_CELLS} cells, not {cells}");
        let [x, y] = self.wrap.axes();
        let wraps = [x, y, false];
        require!(
            grid != MapGrid::Hex || !wraps[1] || size[1].is_multiple_of(2),
            ParameterConflict,
            "hexagons wrap along y only with an even `height`, not {}",
            size[1]
        );
        Ok(Field { grid, size, wraps })
    }
}
