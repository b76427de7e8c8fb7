//! A dungeon in the making: tiles, and the rooms and doorways on them.

use serde_json::{Map, Value};

use super::{DungeonRecipe, graph::Graph};
use crate::{
    Layout, Link, LinkKind, Result,
    error::require,
    grid::{AnyGrid, Cell, MAX_CELLS, Masked, Side, Sides, Square},
    layout::{
        Contents, Links, Notes,
        dungeon::{Dungeon, Lock, Room, tile::*},
    },
    memory,
    random::Random,
};

/// Columns and rows from `low` up to but without `high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub low: [u32; 2],
    pub high: [u32; 2],
}

impl Rect {
    pub fn size(&self, axis: usize) -> u32 {
        self.high[axis] - self.low[axis]
    }

    pub fn middle(&self) -> [u32; 2] {
        [0, 1].map(|axis| (self.low[axis] + self.high[axis] - 1) / 2)
    }

    pub fn holds(&self, at: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.low[axis]..self.high[axis]).contains(&at[axis]))
    }

    /// The tiles that a rectangle of nodes spans.
    pub fn in_tiles(&self) -> Self {
        Self { low: self.low.map(|node| 2 * node), high: self.high.map(|node| 2 * node - 1) }
    }

    pub fn places(self) -> impl Iterator<Item = [u32; 2]> {
        (self.low[1]..self.high[1]).flat_map(move |y| (self.low[0]..self.high[0]).map(move |x| [x, y]))
    }
}

pub struct PlannedRoom {
    pub level: u32,
    /// No other room's tiles lie within, unless it was read from a file.
    pub bounds: Rect,
    pub center: usize,
}

/// A way into a room: the tile outside it, and the side of that tile toward it.
#[derive(Clone, Copy)]
pub struct Doorway {
    pub tile: usize,
    pub side: Side,
    pub room: u32,
}

/// A stair's lower tile, the side toward which it climbs, and the rooms below and above.
pub struct Stair {
    pub tile: usize,
    pub head: Side,
    pub rooms: [u32; 2],
}

/// Tiles are numbered row after row and floor after floor, with a border of rock round each floor.
pub struct Plan {
    pub size: [u32; 2],
    pub levels: u32,
    pub tiles: Vec<u8>,
    pub rooms: Vec<PlannedRoom>,
    pub doorways: Vec<Doorway>,
    pub stairs: Vec<Stair>,
    /// Whether doors that are not locked have frames.
    pub has_frames: bool,
}

/// Marks a room tile that holds a stair or its opening.
pub const STAIR: u8 = 4;

impl Plan {
    pub fn new(size: [u32; 2], levels: u32) -> Result<Self> {
        let count = (u64::from(size[0]) + 2) * (u64::from(size[1]) + 2) * u64::from(levels);
        require!(
            count <= MAX_CELLS.into(),
            Limit,
            "it spans {count} tiles, and a dungeon may span {MAX_CELLS}"
        );
        Ok(Self {
            size,
            levels,
            tiles: memory::zeroed(count as usize)?,
            rooms: Vec::new(),
            doorways: Vec::new(),
            stairs: Vec::new(),
            has_frames: true,
        })
    }

    pub fn stride(&self) -> usize {
        self.size[0] as usize + 2
    }

    pub fn floor(&self) -> usize {
        self.stride() * (self.size[1] as usize + 2)
    }

    #[inline]
    pub fn index(&self, level: u32, [x, y]: [u32; 2]) -> usize {
        level as usize * self.floor() + (y as usize + 1) * self.stride() + x as usize + 1
    }

    #[inline]
    pub fn beside(&self, tile: usize, side: Side) -> usize {
        tile.wrapping_add([1, self.stride(), usize::MAX, self.stride().wrapping_neg()][side as usize % 4])
    }

    pub fn add_room(&mut self, level: u32, bounds: Rect) {
        self.rooms.push(PlannedRoom { level, bounds, center: self.index(level, bounds.middle()) });
    }

    /// The dungeon of rows of tiles, given from the bottom up.
    pub fn of_tiles(width: usize, tiles: &[u8]) -> Result<Layout> {
        let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let mut plan = Self::new([count(width), count(tiles.len() / width)], 1)?;
        for (y, row) in (0..).zip(tiles.chunks(width)) {
            let first = plan.index(0, [0, y]);
            plan.tiles[first..][..width].copy_from_slice(row);
        }
        let mut seen: Vec<bool> = memory::zeroed(plan.tiles.len())?;
        for first in 0..plan.tiles.len() {
            if plan.tiles[first] != ROOM || std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let (mut found, mut done, room) = (vec![first], 0, plan.rooms.len() as u32);
            while let Some(&tile) = found.get(done) {
                done += 1;
                for (side, next) in [0, 1, 2, 3].map(|side| (side, plan.beside(tile, side))) {
                    match plan.tiles[next] {
                        ROOM if !std::mem::replace(&mut seen[next], true) => memory::push(&mut found, next)?,
                        CORRIDOR | DOOR => {
                            memory::push(&mut plan.doorways, Doorway { tile: next, side: side ^ 2, room })?
                        }
                        _ => {}
                    }
                }
            }
            found.sort_unstable();
            memory::push(
                &mut plan.rooms,
                PlannedRoom {
                    level: 0,
                    bounds: Rect { low: [0; 2], high: [0; 2] },
                    center: found[found.len() / 2],
                },
            )?;
        }
        require!(!plan.rooms.is_empty(), Parse, "it has no room, which is drawn with x");
        plan.finish(&DungeonRecipe::default(), None, &mut Random::new(0))
    }

    /// A tile of a room that holds no stair, as near its middle as can be, and after `skip` others.
    pub fn free_tile(&self, room: u32, skip: usize) -> usize {
        let PlannedRoom { level, bounds, center } = self.rooms[room as usize];
        let near = [center].into_iter().chain((0..4).map(|side| self.beside(center, side)));
        let mut free = near
            .chain(bounds.places().map(|at| self.index(level, at)))
            .filter(|&tile| self.tiles[tile] == ROOM);
        free.nth(skip).unwrap_or(center)
    }

    pub(super) fn finish(
        mut self,
        recipe: &DungeonRecipe,
        values: Option<Map<String, Value>>,
        random: &mut Random,
    ) -> Result<Layout> {
        let mut graph = Graph::of(&self)?;
        let roles = graph.roles(recipe, random);
        let (boss, locks) = (graph.boss(), self.lock(&graph, recipe.locks, random));
        if !locks.is_empty() {
            graph = Graph::of(&self)?;
        }
        let (grid, open, mut tiles) = self.cells()?;
        let on_floor = grid.cells().len() as Cell;
        let cell = |tile: usize| self.cell(&grid, tile);
        let stair = |stair: &Stair| Link {
            kind: LinkKind::Stair,
            ends: [(cell(stair.tile), stair.head), (cell(stair.tile) + on_floor, stair.head ^ 2)],
        };
        let links: Vec<Link> = self.stairs.iter().map(stair).collect();
        links.iter().flat_map(|link| link.ends).for_each(|end| tiles[end.0 as usize] = ROOM);

        let locks: Vec<Lock> = locks
            .into_iter()
            .map(|(passage, key)| Lock { passage: passage.map(cell), key: cell(key) })
            .collect();
        // A door between two rooms is a doorway of both, and has one frame.
        let framed = self.doorways.iter().filter(|way| self.has_frames && self.tiles[way.tile] == DOOR);
        let mut doors: Vec<[Cell; 2]> = locks
            .iter()
            .map(|lock| lock.passage)
            .chain(framed.map(|way| [cell(way.tile), cell(self.beside(way.tile, way.side))]))
            .collect();
        let mut has_frame: Vec<bool> = memory::zeroed(tiles.len())?;
        doors.retain(|door| !std::mem::replace(&mut has_frame[door[0] as usize], true));
        let room = |(number, room): (u32, &PlannedRoom)| Room {
            role: roles[number as usize],
            level: room.level,
            distance: graph.distance(number),
            center: cell(self.free_tile(number, 0)),
        };
        let rooms: Vec<Room> = (0..).zip(&self.rooms).map(room).collect();
        let goal = if boss == 0 { cell(self.free_tile(0, 1)) } else { rooms[boss as usize].center };
        let contents = Contents {
            levels: self.levels,
            pieces: graph.pieces(),
            start: rooms[0].center,
            goal,
            links: Links::new(links, open.len())?,
            open,
        };
        let dungeon = Dungeon { rooms, connections: graph.connections(), doors, locks, tiles };
        Ok(Layout::new(AnyGrid::Masked(grid), contents).noted(Notes {
            recipe: values,
            is_blocks: true,
            dungeon: Some(dungeon),
            ..Notes::default()
        }))
    }

    /// The grid of the places that are open on some floor, and each cell's open sides and tile.
    fn cells(&self) -> Result<(Masked, Vec<Sides>, Vec<u8>)> {
        let ([width, height], stride) = (self.size.map(|count| count as usize), self.stride());
        let rows = || {
            (0..self.levels)
                .flat_map(|level| (0..height).map(move |y| (y, level)))
                .map(|(y, level)| (y, self.index(level, [0, y as u32])))
        };
        let mut kept: Vec<bool> = memory::zeroed(width * height)?;
        for (y, first) in rows() {
            kept[y * width..][..width]
                .iter_mut()
                .zip(&self.tiles[first..])
                .for_each(|(kept, &tile)| *kept |= tile != ROCK);
        }
        let grid = Masked::new(AnyGrid::Square(Square::new(self.size[0], self.size[1])?), &kept)?;

        let count = grid.cells().len() * self.levels as usize;
        let (mut open, mut tiles): (Vec<Sides>, Vec<u8>) =
            (memory::zeroed(count + 1)?, memory::zeroed(count + 1)?);
        let (mut row, mut cell) = (vec![0_u8; width], 0);
        for (y, first) in rows() {
            let [own, east, north, west, south] =
                [first, first + 1, first + stride, first - 1, first - stride]
                    .map(|first| &self.tiles[first..][..width]);
            let is_open = |tile: u8| u8::from(tile.wrapping_sub(1) < DOOR);
            for x in 0..width {
                row[x] = (is_open(east[x])
                    | is_open(north[x]) << 1
                    | is_open(west[x]) << 2
                    | is_open(south[x]) << 3)
                    * is_open(own[x]);
            }
            // One spare place, since every tile is written and only a cell is kept.
            for ((&sides, &tile), &kept) in row.iter().zip(own).zip(&kept[y * width..]) {
                (open[cell], tiles[cell]) = (Sides(sides), tile);
                cell += usize::from(kept);
            }
        }
        open.truncate(count);
        tiles.truncate(count);
        for (tile, side) in self
            .stairs
            .iter()
            .flat_map(|stair| [(stair.tile, stair.head ^ 2), (stair.tile + self.floor(), stair.head)])
        {
            for (tile, side) in [(tile, side), (self.beside(tile, side), side ^ 2)] {
                open[self.cell(&grid, tile) as usize] |= Sides::only(side);
            }
        }
        Ok((grid, open, tiles))
    }

    fn cell(&self, grid: &Masked, tile: usize) -> Cell {
        let (tile, floor, stride) = (tile as u32, self.floor() as u32, self.stride() as u32);
        let (level, y, x) = (tile / floor, tile % floor / stride, tile % stride);
        level * grid.cells().len() as Cell + grid.number(x - 1 + (y - 1) * self.size[0])
    }
}
