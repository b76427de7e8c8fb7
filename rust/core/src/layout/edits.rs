//! Walls that are opened or shut by hand.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Layout, with_ways};
use crate::{
    Error, PinRejection, Result,
    error::require,
    grid::{AnyGrid, Cell, Grid, Place, Side, Sides, Stack},
    memory, with_grid,
};

/// One wall, and what is to become of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WallEdit {
    /// A cell beside it.
    pub cell: Place,
    /// The floor of a cell that is given by column and row, from 0.
    #[serde(default)]
    pub level: u32,
    /// The cell across it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Place>,
    /// In place of `to`, the number of the cell's side, which may be on the border.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// Whether it is to be a passage.
    pub open: bool,
}

impl WallEdit {
    /// Its cell and side, or `None` if the maze does not reach there.
    pub(crate) fn find(&self, grid: &AnyGrid, levels: u32) -> Result<Option<(Cell, Side)>> {
        require!(
            self.to.is_some() != self.side.is_some(),
            InvalidParameter,
            "a wall needs either to or side: {}",
            json!(self)
        );
        let find =
            |place| (self.level < levels).then(|| grid.find("", place, levels, self.level).ok()).flatten();
        let (Some(cell), Some(to)) = (find(self.cell), self.to.map_or(Some(None), |to| find(to).map(Some)))
        else {
            return Ok(None);
        };
        with_grid!(grid, floor => {
            let floors = Stack::new(floor, levels);
            let side = self.side.or(floors.sides_toward(floors.at(cell), |next| Some(next) == to).iter().next());
            require!(side.is_some(), InvalidParameter, "a wall lies between cells that adjoin, and these do not: {}", json!(self));
            Ok(side.filter(|&side| side < floors.side_count(floors.at(cell))).map(|side| (cell, side)))
        })
    }
}

/// Opens or shuts a side in both of its cells.
pub(crate) fn set_side<G: Grid>(grid: &G, open: &mut [Sides], (cell, side): (Cell, Side), is_open: bool) {
    let spot = grid.at(cell);
    let behind = grid.step(spot, side).map(|next| (next.cell, grid.back(spot, side)));
    for (cell, side) in behind.into_iter().chain([(cell, side)]) {
        open[cell as usize] = open[cell as usize] & !Sides::only(side) | Sides::only(side).when(is_open);
    }
}

impl Layout {
    /// The same maze with just these walls changed, even if that cuts the goal off.
    pub fn edited(&self, edits: &[WallEdit]) -> Result<Self> {
        require!(
            self.dungeon().is_none() && !self.is_blocks(),
            ParameterConflict,
            "the walls of a dungeon or a map of blocks cannot be edited one by one"
        );
        memory::ensure_room(self.cell_count())?;
        let mut edited = self.clone();
        for edit in edits {
            if let Some(reason) = edited.edit(edit)? {
                return Err(Error::InvalidParameter(format!("the wall {} {reason}", json!(edit)).into()));
            }
        }
        let notes = std::sync::Arc::make_mut(&mut edited.notes);
        notes.warnings.clear();
        let recipe = notes.recipe.as_mut();
        if let Some(listed) = recipe.and_then(|recipe| recipe.get_mut("edits")?.as_array_mut()) {
            listed.extend(edits.iter().map(|edit| json!(edit)));
        }
        Ok(edited)
    }

    /// The same maze with no gap in its outer wall.
    pub(crate) fn closed(&self) -> Result<Self> {
        require!(
            self.links().is_empty(),
            ParameterConflict,
            "a maze with stairs, bridges or tunnels cannot be closed"
        );
        let mut closed = self.clone();
        with_ways!(self, ways => for spot in ways.floors.border() {
            closed.contents.open[spot.cell as usize] = ways.open[spot.cell as usize] & !ways.floors.outer_sides(spot);
        });
        Ok(closed)
    }

    /// Changes a wall, or tells why it cannot be changed.
    pub(crate) fn edit(&mut self, edit: &WallEdit) -> Result<Option<PinRejection>> {
        let Some((cell, side)) = edit.find(&self.grid, self.levels())? else {
            return Ok(Some(PinRejection::OutsideMaze));
        };
        let is_fixed = with_ways!(self, ways => {
            let next = ways.floors.step(ways.floors.at(cell), side).map(|next| next.cell);
            let mut ends = [cell].into_iter().chain(next).flat_map(|cell| ways.links.at(cell));
            ends.any(|end| end.kind != super::LinkKind::Wrap || next.is_none() && end.side == side)
        });
        if is_fixed {
            return Ok(Some(PinRejection::OnLink));
        }
        let (levels, open) = (self.contents.levels, &mut self.contents.open);
        with_grid!(&*self.grid, floor => set_side(&Stack::new(floor, levels), open, (cell, side), edit.open));
        Ok(None)
    }
}
