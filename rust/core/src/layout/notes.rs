//! What a layout may say besides its passages.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::dungeon::Dungeon;
use crate::{Warning, grid::Cell};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// The parameters that it was made from, if it was made here. Its passages never depend on them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Map<String, Value>>,
    /// How it differs from what was requested. Release 1.0.0 stored these as text, under `remarks`.
    #[serde(alias = "remarks", skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// Every goal in rising order, where there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub goals: Vec<Cell>,
    /// Whether it is a map in which each cell is one open block, and walls are the blocks that are not cells.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_blocks: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dungeon: Option<Dungeon>,
}

/// Two layouts that are the same are equal however they came about.
impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        (&self.goals, self.is_blocks, &self.dungeon) == (&other.goals, other.is_blocks, &other.dungeon)
    }
}
