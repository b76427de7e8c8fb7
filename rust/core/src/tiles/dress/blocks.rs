//! A tile for each block: one on each cell, side and corner of a square grid.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::dresser::{Dresser, quarters};
use crate::{
    Progress, Result,
    grid::{Outlines, Sides},
    memory,
    tiles::{
        Slot,
        flights::Flight,
        slot::{FLOOR_BLOCKS, WALL_BLOCKS, matching},
        survey::{Holds, Survey, flat},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Outside,
    Wall,
    Floor,
    Room,
    /// Part of a stair or of the hole above it, which has a tile of its own.
    Taken,
}

/// The block across a side, in a map whose rows are `width` long.
#[inline(always)]
fn beside(index: usize, side: u32, width: usize) -> usize {
    index.wrapping_add_signed([1, width as isize, -1, -(width as isize)][side as usize % 4])
}

impl Dresser<'_> {
    pub fn blocks<G: Outlines>(&mut self, survey: &Survey<G>, progress: Progress) -> Result<()> {
        // The map has a margin of one block outside the outer wall.
        let [low, high] = survey.grid.bounds().map(flat);
        let [width, height] = ((high - low) * 2.0 + 5.0).to_array().map(|count| count as usize);
        let mut map = memory::collect(std::iter::repeat_n(Block::Outside, width * height))?;
        let beside = |index, side| beside(index, side, width);
        let index_of =
            |at: Vec2| ((at.x - low.x) * 2.0) as usize + 2 + (((at.y - low.y) * 2.0) as usize + 2) * width;

        // Only a walled-in cell shows the floor block that has no neighbours, so the test of stairs keeps its own hollow.
        let is_hollow = self.picker.in_turn && survey.layout.levels() > 1;
        for spot in survey.grid.spots() {
            let (index, is_room) = (index_of(flat(survey.grid.center(spot))), survey.is_room(spot));
            map[index] = if survey.is_filled(spot) && !is_hollow {
                Block::Wall
            } else if is_room {
                Block::Room
            } else {
                Block::Floor
            };
            for edge in 0..4 {
                let in_room = is_room && (survey.is_bare(spot, edge) || survey.is_bare(spot, (edge + 1) % 4));
                let side = beside(index, edge);
                map[side] = if survey.is_shut(spot, edge) {
                    Block::Wall
                } else if in_room {
                    Block::Room
                } else {
                    Block::Floor
                };
                map[beside(side, edge + 3)] =
                    if survey.is_bare(spot, edge) { Block::Room } else { Block::Wall };
            }
        }
        for spot in survey.grid.spots().filter(|&spot| survey.holds(spot) != Holds::Nothing) {
            let (at, cell) = (flat(survey.grid.center(spot)), survey.first + spot.cell);
            let (index, link) = (index_of(at), survey.ways.links.at(cell)[0]);
            if survey.holds(spot) == Holds::Opening {
                let (exit, below) = (survey.open[spot.cell as usize].pick(0), link.other);
                let flight = Flight::in_cell(survey.ways, below, self.look, Some(self.set.scheme));
                map[index] = Block::Taken;
                if flight.is_straight() {
                    map[beside(index, exit.into())] = Block::Taken;
                    self.put(Slot::Opening, flight.middle() / self.sizes.cell, quarters(exit + 1))?;
                }
            } else if self.stair(survey, spot)? {
                (map[index], map[beside(index, link.side.into())]) = (Block::Taken, Block::Taken);
            }
        }

        self.share(height - 2, progress, &|own, rows, progress| {
            own.block_rows((&map, width), low, rows.start + 1..rows.end + 1, progress)
        })
    }

    /// Places some rows of a map of this width, for a grid whose lowest cell is at `low`.
    fn block_rows(
        &mut self,
        (map, width): (&[Block], usize),
        low: Vec2,
        rows: Range<usize>,
        progress: Progress,
    ) -> Result<()> {
        for row in rows.clone() {
            progress.tick_row(row as u32, rows.end as u32)?;
            for column in 1..width - 1 {
                let (index, at) = (column + row * width, low + vec2(column as f32, row as f32) / 2.0 - 1.0);
                let is_open =
                    |side: u32| Sides::only(side as u8).when(map[beside(index, side, width)] != Block::Wall);
                let open = is_open(0) | is_open(1) | is_open(2) | is_open(3);
                let tile = match map[index] {
                    Block::Outside => continue,
                    Block::Wall => Some(matching(&WALL_BLOCKS, open)),
                    Block::Taken => None,
                    _ if !self.look.floor => None,
                    Block::Room if self.picker.has(Slot::RoomFloor) => Some((Slot::RoomFloor, 0)),
                    Block::Room | Block::Floor => Some(matching(&FLOOR_BLOCKS, open)),
                };
                if let Some((slot, turns)) = tile {
                    self.put(slot, at, quarters(turns))?;
                }
                if self.covered {
                    self.put(Slot::Ceiling, at, 0.0)?;
                }
            }
        }
        Ok(())
    }
}
