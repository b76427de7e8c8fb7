//! Conditions that the user should know of, although the call succeeded.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a pinned wall cannot be applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PinRejection {
    /// A stair, bridge or tunnel uses the wall.
    OnLink,
    /// The grid has no such wall.
    OutsideMaze,
}

impl fmt::Display for PinRejection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::OnLink => "belongs to a stair, bridge or tunnel",
            Self::OutsideMaze => "lies outside the maze",
        })
    }
}

/// A way in which a result differs from what the caller probably expects. A layout stores its warnings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Warning {
    /// The grid has `count` connected components, each with a maze of its own.
    Disconnected { count: u32 },
    /// The pinned walls leave no route.
    GoalUnreachable,
    /// `count` pinned walls were not applied.
    PinsIgnored { reason: PinRejection, count: u32 },
    /// The route has `actual` cells, the nearest length that the search found.
    RouteLengthMissed { requested: u32, actual: f64 },
    /// The difficulty is `actual`, the nearest that the search found.
    DifficultyMissed { requested: f64, actual: f64 },
    /// An image was read as a map of pixels.
    NoLattice,
    /// A file in a tile set's directory is no tile.
    FileSkipped { file: String, reason: String },
    /// A tile cannot appear in a map.
    TileUnusable { description: String },
    /// A warning that release 1.0.0 stored as text.
    #[serde(untagged)]
    Unclassified(String),
}

impl Warning {
    /// The value of `warning.code` in Python.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Disconnected { .. } => "disconnected",
            Self::GoalUnreachable => "goal_unreachable",
            Self::PinsIgnored { .. } => "pins_ignored",
            Self::RouteLengthMissed { .. } => "route_length_missed",
            Self::DifficultyMissed { .. } => "difficulty_missed",
            Self::NoLattice => "no_lattice",
            Self::FileSkipped { .. } => "file_skipped",
            Self::TileUnusable { .. } => "tile_unusable",
            Self::Unclassified(_) => "unclassified",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Disconnected { count } => {
                write!(formatter, "the maze is in {count} separate pieces, and each has a maze of its own")
            }
            Self::GoalUnreachable => formatter.write_str("the pinned walls cut the goal off from the start"),
            Self::PinsIgnored { reason, count } => {
                write!(formatter, "each pinned wall that {reason} is ignored: {count} in all")
            }
            Self::RouteLengthMissed { requested, actual } => {
                write!(formatter, "the nearest route length found to {requested} is {actual}")
            }
            Self::DifficultyMissed { requested, actual } => {
                write!(formatter, "the nearest difficulty found to {requested} is {actual:.2}")
            }
            Self::NoLattice => formatter.write_str(
                "no square lattice fits the image, so it was read as a map with one cell per floor pixel",
            ),
            Self::FileSkipped { file, reason } => write!(formatter, "{file} is skipped: {reason}"),
            Self::TileUnusable { description: text } | Self::Unclassified(text) => formatter.write_str(text),
        }
    }
}
