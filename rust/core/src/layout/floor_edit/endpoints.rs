//! The start and goals of an edited layout.

use glam::IVec2;

use super::{Endpoints, Patch};
use crate::{
    Result,
    grid::{Cell, Sides},
    layout::coordinates::{Coordinates, SIDE_STEPS},
};

/// The start or the goals.
pub struct ResolvedEndpoint {
    /// Sorted, and never empty.
    pub cells: Vec<Cell>,
    /// The blocks that the next edit of the same source is compared with.
    pub blocks: Vec<[i32; 2]>,
    pub is_moved: bool,
}

impl Patch<'_> {
    /// Returns the start and the goals. Each moves only if its symbols differ from those in `exported`.
    pub(super) fn resolve_endpoints(
        &self,
        exported: &Endpoints,
        edited: &Coordinates,
        open: &[Sides],
    ) -> Result<[ResolvedEndpoint; 2]> {
        let Endpoints { starts, goals } = &self.blocks.endpoints;
        if let [first, .., _] = starts[..] {
            return Err(self.blocks.create_error(first.into(), "there is more than one start"));
        }
        let [first_default, last_default] = self.find_default_endpoints(edited, open);
        Ok([
            self.resolve_endpoint(
                "start",
                &[self.original.start()],
                [&exported.starts, starts],
                first_default,
                edited,
            )?,
            self.resolve_endpoint(
                "goal",
                &self.original.goals(),
                [&exported.goals, goals],
                last_default,
                edited,
            )?,
        ])
    }

    /// The cells that replace a start and a goal that were cropped off a maze or map with one floor: the first
    /// and last opening in the outer wall, or else the first and last open cell.
    fn find_default_endpoints(&self, edited: &Coordinates, open: &[Sides]) -> [Option<Cell>; 2] {
        if edited.size == self.coordinates.size
            || self.original.levels() > 1
            || self.original.dungeon().is_some()
        {
            return [None; 2];
        }
        let has_opening = |&cell: &Cell| {
            let is_outside =
                |side| edited.find_cell(edited.get_position(cell) + SIDE_STEPS[side as usize], 0).is_none();
            open[cell as usize].iter().any(is_outside)
        };
        let open_cells = || edited.get_cells(0).filter(|&cell| !open[cell as usize].is_empty());
        let first = open_cells().find(has_opening).or_else(|| open_cells().next());
        let last = open_cells().rfind(has_opening).filter(|&cell| Some(cell) != first);
        [first, last.or_else(|| open_cells().rfind(|&cell| Some(cell) != first))]
    }

    fn resolve_endpoint(
        &self,
        name: &str,
        original_cells: &[Cell],
        [exported_blocks, edited_blocks]: [&Vec<[i32; 2]>; 2],
        default_cell: Option<Cell>,
        edited: &Coordinates,
    ) -> Result<ResolvedEndpoint> {
        let shift = self.offset * self.original.block_pitch();
        let exported_blocks: Vec<[i32; 2]> =
            exported_blocks.iter().map(|&block| IVec2::from(block).saturating_add(shift).into()).collect();
        let has_symbol = !edited_blocks.is_empty();
        let is_moved = has_symbol && *edited_blocks != exported_blocks;
        // The exported symbols differ from the layout's own cells where a marker overrides them.
        let erased = exported_blocks.iter().map(|&block| IVec2::from(block));
        let own = original_cells.iter().filter(|&&cell| self.is_on_floor(cell));
        let walled_block = erased
            .chain(own.map(|&cell| self.original.get_center_block(self.get_position(cell))))
            .find(|&block| !self.blocks.is_open(block));
        let mapped: Option<Vec<Cell>> =
            original_cells.iter().map(|&cell| self.map_cell(cell, edited)).collect();

        let (mut cells, is_moved) = match (mapped, default_cell) {
            (Some(cells), _) if !is_moved && walled_block.is_none() => (cells, false),
            _ if has_symbol => {
                let cells =
                    edited_blocks.iter().map(|&block| self.find_marked_cell(name, block.into(), edited));
                (cells.collect::<Result<_>>()?, is_moved)
            }
            (_, Some(cell)) => (vec![cell], true),
            _ => {
                let cause =
                    format_args!("the edit walls up the {name}; mark another cell as the {name} to move it");
                return Err(self.blocks.create_error(walled_block.unwrap_or_default(), cause));
            }
        };
        cells.sort_unstable();
        cells.dedup();
        let blocks = if has_symbol || is_moved { edited_blocks.clone() } else { exported_blocks };
        Ok(ResolvedEndpoint { cells, blocks, is_moved })
    }

    /// The cell that a symbol marks. A symbol in the outer wall marks the cell inside.
    fn find_marked_cell(&self, name: &str, block: IVec2, edited: &Coordinates) -> Result<Cell> {
        let pitch = self.original.block_pitch();
        let position = (block / pitch).min(edited.size - 1);
        let center = self.original.get_center_block(position);
        let inner_block = if pitch == 2 { block.clamp(IVec2::ONE, self.blocks.size - 2) } else { block };
        let cell = edited
            .find_cell(position, self.level)
            .filter(|_| inner_block == center && self.is_open(position));
        cell.ok_or_else(|| {
            self.blocks
                .create_error(block, format_args!("the {name} must be on an open cell, not between cells"))
        })
    }
}
