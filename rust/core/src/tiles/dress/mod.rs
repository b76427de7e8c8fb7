//! From a layout and a tile set to placements. Each scheme has a file, and they share a [`Dresser`].

mod blocks;
mod cells;
mod dresser;
mod fittings;
mod paving;
mod picker;
mod sharing;
mod walls;

use dresser::Dresser;
use glam::Vec3;

use super::{Scheme, TileSet, survey::Survey};
use crate::{
    Error, Layout, Look, Mesh, Progress, Result,
    layout::with_ways,
    parameter::{Kind, SEED, parameters},
};

parameters! {
    /// How a layout is dressed in a tile set.
    pub struct Dressing {
        /// Decides which variant of a piece goes where
        seed: u64 = 1, "Variation", SEED;
        /// Stretch the pieces to the maze's own cell size and wall height, instead of adopting the set's
        stretch: bool = false, "Stretch", Kind::Switch;
        /// Use each variant in turn whatever its weight, to see them all
        in_turn: bool = false, "Every Variant", Kind::Switch;
    }
}

/// Where tiles go. Each is fitted, mirrored along x if it says so, scaled, turned, and moved to its position.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Placements {
    /// The number of each one's tile in the set.
    pub tiles: Vec<u32>,
    /// Where its origin goes.
    pub positions: Vec<Vec3>,
    /// Its turn about z, anticlockwise, in radians.
    pub rotations: Vec<f32>,
    /// Whether it is mirrored.
    pub mirrored: Vec<bool>,
    /// Its stretch along its own axes; never negative.
    pub scales: Vec<Vec3>,
    /// Plain geometry for what no tile covers: empty slots, winding stairs, bridge decks, and the edges of floors.
    pub infill: Mesh,
}

impl Layout {
    /// Dresses the layout in a tile set. The sizes in `look` give way to the set's, as in [`TileSet::look`].
    pub fn place(
        &self,
        set: &TileSet,
        dressing: &Dressing,
        look: &Look,
        progress: Progress,
    ) -> Result<Placements> {
        let look = self.dressed_look(set, dressing, look)?;
        let levels = look.shown(self.levels());
        let mut dresser = Dresser::new(set, dressing, &look, self.grid().cell_count(), levels.len())?;
        dresser.has_plain_doors = self.dungeon().is_some();
        with_ways!(self, ways => for (done, level) in levels.clone().enumerate() {
            let [from, to] = [done, done + 1].map(|done| done as f32 / levels.len() as f32);
            let (survey, progress) = (Survey::new(self, ways, level)?, progress.stage(from, to));
            dresser.enter(level, look.ceiling && level + 1 == self.levels());
            match set.scheme {
                Scheme::Walls => dresser.walls(&survey, progress)?,
                Scheme::Cells => dresser.cells(&survey, progress)?,
                Scheme::Blocks => dresser.blocks(&survey, progress)?,
                Scheme::Map => unreachable!("such a set has no dressed look"),
            }
            dresser.fittings(&survey)?;
        });
        Ok(dresser.placed)
    }

    /// The look that the layout has in a set, unless the set cannot dress it.
    pub fn dressed_look(&self, set: &TileSet, dressing: &Dressing, look: &Look) -> Result<Look> {
        set.check_for_mazes()?;
        if let Some(reason) = set.obstacle(self.grid().shape()) {
            let shape = self.grid().shape().name();
            return Err(Error::ParameterConflict(
                format!("the tile set {:?} {reason}, and this maze is {shape}", set.name).into(),
            ));
        }
        let look = set.look(look, dressing.stretch);
        self.check(&look)?;
        Ok(look)
    }
}
