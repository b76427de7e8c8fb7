//! The grid, open sides and links of an edited layout.

use glam::IVec2;

use super::{BlockGrid, Patch};
use crate::{
    Link, LinkKind, Result,
    error::require,
    grid::{AnyGrid, Cell, MAX_CELLS, Masked, Side, Sides, Square},
    layout::{
        coordinates::{Coordinates, SIDE_STEPS, get_index, iterate_positions},
        dungeon::tile::ROCK,
    },
    memory,
};

/// Refuses blocks that thin walls between cells cannot represent.
pub fn check_lattice(blocks: &BlockGrid) -> Result<()> {
    let size = blocks.size;
    require!(
        size.min_element() >= 3 && size % 2 == IVec2::ONE,
        Parse,
        "a maze needs odd numbers of rows and columns, at least 3, but there are {} rows and {} columns",
        size.y,
        size.x
    );
    let is_passable = |block: IVec2| get_index(block, size).is_none() || blocks.is_open(block);
    for corner in iterate_positions(size / 2 + 1).map(|position| 2 * position) {
        // A side that is not joined to the next one through the cell between them ends an open arc.
        let ends_arc = |step: &IVec2| {
            is_passable(corner + step)
                && !(is_passable(corner + step + step.perp()) && is_passable(corner + step.perp()))
        };
        if blocks.is_open(corner) && SIDE_STEPS.into_iter().filter(ends_arc).count() > 1 {
            let cause = "a passage cannot lead through a corner between cells; make this block a wall";
            return Err(blocks.create_error(corner, cause));
        }
    }
    Ok(())
}

impl Patch<'_> {
    fn is_solid(&self, original_cell: Cell) -> bool {
        match self.original.dungeon() {
            Some(dungeon) => dungeon.tiles[original_cell as usize] == ROCK,
            None => self.original.is_filled(original_cell),
        }
    }

    /// The sides of the cell at `position` whose adjacent block is open.
    fn get_open_blocks(&self, position: IVec2) -> Sides {
        let center = self.original.get_center_block(position);
        (0..4).fold(Sides::NONE, |sides, side| {
            sides | Sides::only(side).when(self.blocks.is_open(center + SIDE_STEPS[side as usize]))
        })
    }

    /// A maze keeps its mask and gains the cells that the edit opens. The mask of a dungeon or a map is the
    /// union of the open blocks of all floors.
    pub(super) fn build_grid(&self) -> Result<AnyGrid> {
        let is_maze = !self.original.is_blocks();
        let size = self.blocks.size / self.original.block_pitch();
        let whole = AnyGrid::Square(Square::new(size.x as u32, size.y as u32)?);
        let total = whole.cell_count() as u64 * u64::from(self.original.levels());
        require!(
            total <= MAX_CELLS.into(),
            Limit,
            "the floors would have {total} cells, and the limit is {MAX_CELLS}"
        );
        if is_maze && self.coordinates.mask.is_none() && self.original.levels() == 1 {
            return Ok(whole);
        }
        let mut is_kept: Vec<bool> = memory::zeroed(whole.cell_count())?;
        for (is_kept, position) in is_kept.iter_mut().zip(iterate_positions(size)) {
            *is_kept = self.is_open(position) && !(is_maze && self.get_open_blocks(position).is_empty());
        }
        for cell in 0..self.original.cell_count() as Cell {
            let position = self.get_position(cell);
            let is_needed = !self.is_on_floor(cell) && !self.is_solid(cell);
            match get_index(position, size) {
                Some(index) => is_kept[index] |= is_maze || is_needed,
                None if is_needed => {
                    let floor = self.coordinates.get_level(cell) + 1;
                    return Err(
                        self.create_error(position, format_args!("cropping here would cut floor {floor}"))
                    );
                }
                None => {}
            }
        }
        require!(is_kept.contains(&true), Parse, "there is no open block");
        if is_maze && !is_kept.contains(&false) {
            return Ok(whole);
        }
        Masked::new(whole, &is_kept).map(AnyGrid::Masked)
    }

    /// Copies the open sides of the other floors, and reads those of the edited floor from the blocks.
    pub(super) fn build_open_sides(&self, edited: &Coordinates) -> Result<Vec<Sides>> {
        let cell_count = edited.get_cells(self.original.levels() - 1).end;
        let mut open: Vec<Sides> = memory::zeroed(cell_count as usize)?;
        for (cell, &sides) in
            (0..).zip(self.original.open_sides()).filter(|(cell, _)| !self.is_on_floor(*cell))
        {
            let Some(mapped) = self.map_cell(cell, edited) else { continue };
            open[mapped as usize] = sides;
            for neighbor in sides.iter().map(|side| self.get_position(cell) + SIDE_STEPS[side as usize]) {
                let was_outside = self.coordinates.find_cell(neighbor - self.offset, 0).is_none();
                if was_outside && edited.find_cell(neighbor, 0).is_some() {
                    let floor = self.coordinates.get_level(cell) + 1;
                    let cause = format_args!("a new cell here would block an opening of floor {floor}");
                    return Err(self.create_error(neighbor, cause));
                }
            }
        }
        for cell in edited.get_cells(self.level) {
            let position = edited.get_position(cell);
            let leads_to_solid_cell = |side: Side| {
                let neighbor = position + SIDE_STEPS[side as usize];
                edited.find_cell(neighbor, 0).is_some() && !self.is_open(neighbor)
            };
            for side in self.get_open_blocks(position).when(self.is_open(position)).iter() {
                open[cell as usize] |= Sides::only(side).when(!leads_to_solid_cell(side));
            }
        }
        Ok(open)
    }

    /// Renumbers the links. A tunnel that is closed at both ends is removed.
    pub(super) fn map_links(&self, edited: &Coordinates, open: &mut [Sides]) -> Result<Vec<Link>> {
        let mut links = memory::reserved(self.original.links().len())?;
        for link in self.original.links() {
            let ends = if link.kind == LinkKind::Wrap {
                match link.ends.map(|end| self.map_tunnel_end(end, edited, open)) {
                    [Some(first), Some(second)] => [first, second],
                    [None, None] => continue,
                    [first, _] => {
                        let (cell, side) = link.ends[usize::from(first.is_some())];
                        let center = self.original.get_center_block(self.get_position(cell));
                        let cause = "the edit closes one end of a tunnel; close both ends to remove it";
                        return Err(self.blocks.create_error(center + SIDE_STEPS[side as usize], cause));
                    }
                }
            } else {
                let [first, second] = link.ends.map(|(cell, side)| {
                    self.map_stair_cell(cell, link.kind, edited, open).map(|mapped| (mapped, side))
                });
                [first?, second?]
            };
            links.push(Link { kind: link.kind, ends });
        }
        Ok(links)
    }

    fn map_tunnel_end(
        &self,
        (cell, side): (Cell, Side),
        edited: &Coordinates,
        open: &[Sides],
    ) -> Option<(Cell, Side)> {
        let mapped = self.map_cell(cell, edited)?;
        let neighbor = self.get_position(cell) + SIDE_STEPS[side as usize];
        (open[mapped as usize].contains(side) && edited.find_cell(neighbor, 0).is_none())
            .then_some((mapped, side))
    }

    /// Maps a cell with the steps of a stair or bridge, which must keep its one open side.
    fn map_stair_cell(
        &self,
        cell: Cell,
        kind: LinkKind,
        edited: &Coordinates,
        open: &mut [Sides],
    ) -> Result<Cell> {
        let name = if kind == LinkKind::Stair { "stair" } else { "bridge" };
        let position = self.get_position(cell);
        let create_error =
            |block| self.blocks.create_error(block, format_args!("the edit walls up a {name}"));
        let center = self.original.get_center_block(position);
        let mapped = self.map_cell(cell, edited).ok_or_else(|| create_error(center))?;
        let before = self.original.open_sides()[cell as usize];
        if let Some(side) = (before & !open[mapped as usize]).iter().next() {
            let step = SIDE_STEPS[side as usize];
            let is_side_open = self.blocks.is_open(center + step);
            return Err(create_error(center + if is_side_open { 2 * step } else { step }));
        }
        for side in (open[mapped as usize] & !before).iter() {
            let step = SIDE_STEPS[side as usize];
            if !self.original.is_blocks() {
                let cause = format_args!("this wall belongs to a {name} and cannot be opened");
                return Err(self.blocks.create_error(center + step, cause));
            }
            // In a dungeon the walls of a stair have no blocks.
            let neighbor = edited.find_cell(position + step, self.level).expect("an open block is a cell");
            open[neighbor as usize] = open[neighbor as usize] & !Sides::only(side ^ 2);
        }
        open[mapped as usize] = before;
        Ok(mapped)
    }
}
