//! From a recipe to a dungeon.
//!
//! A style lays rooms and corridors on a [`Plan`] of tiles. What follows is the same for all: stairs, the
//! room graph, locks, roles, and the layout.

mod caves;
mod cells;
mod connectivity;
mod graph;
mod grown;
mod lattice;
mod locks;
mod partition;
mod plan;
mod recipe;
mod split;
mod stairs;
mod winding;

pub(crate) use connectivity::RoomConnectivity;
pub(crate) use plan::Plan;
pub use recipe::{DungeonRecipe, DungeonStyle};

use crate::{Error, Layout, Progress, Result, parameter::Parameters, random::Random};

/// A plan may by chance have no place for a stair, and is then drawn again.
const MOST_TRIES: u32 = 200;

impl DungeonRecipe {
    /// Makes the dungeon.
    pub fn generate(&self, progress: Progress) -> Result<Layout> {
        let (sizes, mut random) = (self.sizes()?, Random::new(self.seed));
        for _ in 0..MOST_TRIES {
            let drawing = progress.stage(0.0, 0.7);
            let plan = match self.style {
                DungeonStyle::Rooms => grown::plan(self, &sizes, &mut random, drawing)?,
                DungeonStyle::Partition => partition::plan(self, &sizes, &mut random, drawing)?,
                DungeonStyle::Cells => cells::plan(self, &sizes, &mut random)?,
                DungeonStyle::Caves => caves::plan(self, &sizes, &mut random, drawing)?,
            };
            progress.report(0.7)?;
            if let Some(plan) = plan {
                return plan.finish(self, Some(self.to_values()), &mut random);
            }
        }
        Err(Error::SearchExhausted("no place was found for the stairs; make the rooms larger".into()))
    }
}
