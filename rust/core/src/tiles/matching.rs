//! What a set says about which of its tiles may touch, for tile maps.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path},
};

use serde::{Deserialize, Serialize};

use super::{Tile, TileSet};
use crate::{
    Result,
    error::require,
    parameter::{choices, listed},
};

/// The built-in tile of a set of blocks, whose every side is [`AIR`].
pub(crate) const EMPTY: &str = "empty";
pub(crate) const AIR: &str = "air";

/// The most cells that a tile may span along each axis.
const LONGEST: u32 = 16;

choices! {
    /// The cells that a set's tiles are made for.
    pub enum MapGrid {
        /// Squares in one layer
        Square = 0, "square", "Square";
        /// Hexagons with a corner at the top
        Hex = 1, "hex", "Hexagonal";
        /// Boxes in layers, with a top and a bottom
        Blocks = 2, "blocks", "3D Blocks";
    }
}

impl MapGrid {
    /// The names of a tile's sides, in the order in which it lists their labels.
    pub fn sides(self) -> &'static [&'static str] {
        match self {
            Self::Square => &["+X", "+Y", "-X", "-Y"],
            Self::Hex => &["east", "northeast", "northwest", "west", "southwest", "southeast"],
            Self::Blocks => &["+X", "+Y", "-X", "-Y", "top", "bottom"],
        }
    }

    /// The upright sides, which is also the steps in a full turn.
    pub fn turns(self) -> usize {
        if self == Self::Hex { 6 } else { 4 }
    }

    pub(crate) fn opposite(self, side: usize) -> usize {
        if side < self.turns() { (side + self.turns() / 2) % self.turns() } else { side ^ 1 }
    }
}

/// The turns and mirrors that leave a square tile as it is, named for a letter that has the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Likeness {
    X,
    I,
    #[serde(rename = "\\")]
    Diagonal,
    L,
    T,
    #[default]
    F,
}

/// A tile's part in a map.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Edges {
    /// A label for each of [`MapGrid::sides`], or for a side of several cells one for each, parted by spaces.
    /// Without any, the tile touches only what [`Matching::allow`] lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sides: Vec<String>,
    /// The cells that it covers along x, y and z, if more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<[u32; 3]>,
    /// Which of its poses are one and the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symmetry: Option<Likeness>,
    /// A category, which can be weighted and counted as a whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// Its picture, or one for each pose, as paths inside the set's folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<String>,
}

impl Edges {
    pub(crate) fn size(&self) -> [u32; 3] {
        self.span.unwrap_or([1; 3])
    }
}

/// A set's part in a map.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Matching {
    /// The cells that the tiles are made for; squares if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<MapGrid>,
    /// A tile and pose, and the tile and pose that may lie toward +x of it, in every turn and mirror of the two.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<(String, u8, String, u8)>,
    /// Tiles that never touch.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbid: Vec<[String; 2]>,
    /// Named selections of tiles.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub subsets: BTreeMap<String, Vec<String>>,
}

impl TileSet {
    /// The cells that its tiles are made for.
    pub fn grid(&self) -> MapGrid {
        self.matching.grid.unwrap_or(MapGrid::Square)
    }

    pub(super) fn check_matching(&self) -> Result<()> {
        let (grid, Matching { allow, forbid, subsets, .. }) = (self.grid(), &self.matching);
        let mut names = BTreeSet::from_iter((grid == MapGrid::Blocks).then_some(EMPTY));
        for tile in &self.tiles {
            require!(
                names.insert(&tile.name),
                InvalidParameter,
                "the name {:?} is taken by another tile",
                tile.name
            );
            tile.check_edges(grid)?;
        }
        let posed = allow.iter().flat_map(|(left, a, right, b)| [(left, *a), (right, *b)]);
        let others = forbid.iter().flatten().chain(subsets.values().flatten()).map(|name| (name, 0));
        for (name, pose) in posed.chain(others) {
            require!(
                names.contains(name.as_str()),
                InvalidParameter,
                "a pair or subset names {name:?}, which is no tile of the set"
            );
            let poses = 2 * grid.turns();
            require!(
                usize::from(pose) < poses,
                InvalidParameter,
                "a pose of {name:?} must be below {poses}, not {pose}"
            );
        }
        Ok(())
    }
}

impl Tile {
    fn check_edges(&self, grid: MapGrid) -> Result<()> {
        let (name, Edges { sides, symmetry, pictures, .. }, [x, y, z]) =
            (&self.name, &self.edges, self.edges.size());
        let most = match grid {
            MapGrid::Square => [LONGEST, LONGEST, 1],
            MapGrid::Hex => [1; 3],
            MapGrid::Blocks => [LONGEST; 3],
        };
        require!(
            [x, y, z].iter().zip(most).all(|(size, most)| (1..=most).contains(size)),
            InvalidParameter,
            "tile {name:?} must span from [1, 1, 1] to {most:?} cells, not {:?}",
            [x, y, z]
        );
        require!(
            sides.len() == grid.sides().len() || sides.is_empty() && x * y * z == 1,
            InvalidParameter,
            "tile {name:?} must have a label for each of {}, and has {}",
            listed(grid.sides().iter().copied()),
            sides.len()
        );
        for ((labels, side), cells) in
            sides.iter().zip(grid.sides()).zip([y * z, x * z, y * z, x * z, x * y, x * y])
        {
            let count = labels.split_whitespace().count() as u32;
            require!(
                count == 1 || count == cells,
                InvalidParameter,
                "the {side} side of tile {name:?} must have one label without spaces, or one for each of its cells, not {labels:?}"
            );
        }
        require!(
            symmetry.is_none() || grid != MapGrid::Hex && x * y * z == 1,
            InvalidParameter,
            "tile {name:?} cannot have a symmetry, which is for tiles of one square cell"
        );
        for path in pictures {
            require!(
                Path::new(path)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
                InvalidParameter,
                "the picture {path:?} of tile {name:?} lies outside the set's folder"
            );
        }
        Ok(())
    }
}
