//! The parameters of a dungeon, and which of them go together.

use crate::{
    Look, Result,
    error::require,
    grid::{AnyGrid, MAX_CELLS, Shape, Square},
    mesh::Extent,
    parameter::{Clash, Kind, Parameters, SEED, SHARE, choices, count, parameters},
};

const MOST_ROOMS: u32 = 200_000;

choices! {
    /// How rooms are laid out.
    pub enum DungeonStyle {
        /// Grown room by room, and joined by corridors
        Rooms = 0, "rooms", "Rooms";
        /// Packed into an area, wall to wall or with a maze between them
        Partition = 1, "partition", "Partition";
        /// Equal rooms in rows and columns, with exactly one way between any two
        Cells = 2, "cells", "Cells";
        /// Caverns joined by tunnels
        Caves = 3, "caves", "Caves";
    }
}

const TILES: Kind = Kind::Pair { min: 1, max: 1000, parts: ["X", "Y"] };
const RANGE: Kind = Kind::Pair { min: 1, max: 1000, parts: ["Least", "Most"] };

parameters! {
    /// Everything that decides a dungeon's layout.
    pub struct DungeonRecipe {
        /// How rooms are laid out
        style: DungeonStyle = DungeonStyle::Rooms, "Style", DungeonStyle::KIND;
        /// Rooms, on all floors together
        rooms: u32 = 11, "Rooms", count(1, MOST_ROOMS as u64, 100);
        /// The same seed and settings always give the same dungeon
        seed: u64 = 42, "Seed", SEED;
        /// Floors, one above another and joined by stairs
        levels: u32 = 1, "Floors", count(1, 100, 10);
        /// Locked doors. Each has a key that can be reached first, and none can be walked around
        locks: u32 = 0, "Locks", count(0, MOST_ROOMS as u64, 10);
        /// The least size of a room in tiles, rounded up to odd. In the Cells style, the size of every room
        min: [u32; 2] = [4, 4], "Min Size", TILES;
        /// The greatest size of a room in tiles, rounded down to odd
        max: [u32; 2] = [7, 7], "Max Size", TILES;
        /// The least and greatest gap between a room and the one it grows from, in tiles, rounded inward to odd
        spacing: [u32; 2] = [3, 5], "Spacing", RANGE;
        /// The least and greatest length of a corridor's first straight run, where the gap has room for it
        extension: [u32; 2] = [2, 4], "Extension", RANGE;
        /// Tiles along x of the area to fill; 0 suits it to the rooms
        width: u32 = 0, "Width", count(0, 30_000, 200);
        /// Tiles along y of the area to fill; 0 suits it to the rooms
        height: u32 = 0, "Height", count(0, 30_000, 200);
        /// The share of further ways between neighbors that are opened, each of which makes a loop
        loops: f64 = 0.2, "Loops", SHARE;
        /// Fill the space between the rooms with a maze
        maze: bool = false, "Maze", Kind::Switch;
        /// How much of that maze's dead ends is trimmed away
        trim: f64 = 1.0, "Trim", SHARE;
        /// Rows of rooms on each floor
        rows: u32 = 3, "Rows", count(1, MOST_ROOMS as u64, 12);
        /// Columns of rooms on each floor
        columns: u32 = 4, "Columns", count(1, MOST_ROOMS as u64, 12);
        /// Rooms with treasure, as far as they fit
        loot: u32 = 1, "Loot", count(0, MOST_ROOMS as u64, 10);
        /// Shops, as far as they fit
        shops: u32 = 1, "Shops", count(0, MOST_ROOMS as u64, 10);
        /// Forges, as far as they fit
        forges: u32 = 1, "Forges", count(0, MOST_ROOMS as u64, 10);
    }
}

/// A recipe's sizes in nodes. A node is every second tile, so `n` nodes span `2n - 1` tiles.
pub struct Sizes {
    pub min: [u32; 2],
    pub max: [u32; 2],
    /// The nodes between two rooms.
    pub gap: [u32; 2],
    pub extension: [u32; 2],
    /// What a floor spans, or for grown rooms about that.
    pub area: [u32; 2],
    /// On all floors.
    pub rooms: u32,
}

impl Sizes {
    /// The rooms on a floor.
    pub fn on_level(&self, level: u32, levels: u32) -> u32 {
        self.rooms / levels + u32::from(level < self.rooms % levels)
    }
}

/// The least nodes across a cavern.
pub const CAVERN: u32 = 4;

impl DungeonRecipe {
    /// The parameters, of a recipe or a look, that the settings here rule out.
    pub fn clashes(&self) -> Vec<Clash> {
        let unused: &[&str] = match self.style {
            DungeonStyle::Rooms => &["width", "height", "loops", "maze", "trim", "rows", "columns"],
            DungeonStyle::Partition => &["spacing", "extension", "rows", "columns"],
            DungeonStyle::Cells => &["rooms", "max", "extension", "width", "height", "loops", "maze", "trim"],
            DungeonStyle::Caves => &["min", "max", "spacing", "extension", "maze", "trim", "rows", "columns"],
        };
        let mut clashes: Vec<Clash> = unused.iter().map(|&name| (name, "not in this style")).collect();
        clashes.extend((self.levels > 1).then_some(("floor", "stairs stand on the floor")));
        clashes
    }

    /// Refuses what cannot be made, before any work. A setting that the style does not use has no effect.
    pub(super) fn sizes(&self) -> Result<Sizes> {
        self.check_ranges()?;
        let style = self.style;
        let uses = |name| self.clashes().iter().all(|clash| clash.0 != name);
        let odd = |name: &str, [least, most]: [u32; 2], used: bool| {
            require!(
                !used || least <= most,
                ParameterConflict,
                "{name}: the least, {least}, is above the greatest, {most}"
            );
            require!(
                !used || least < most || least % 2 == 1,
                ParameterConflict,
                "{name}: there is no odd number from {least} to {most}"
            );
            Ok([least / 2 + 1, most.div_ceil(2).max(least / 2 + 1)])
        };
        let x = odd("`min` and `max` along x", [self.min[0], self.max[0]], uses("max"))?;
        let y = odd("`min` and `max` along y", [self.min[1], self.max[1]], uses("max"))?;
        let gap = odd("`spacing`", self.spacing, style == DungeonStyle::Rooms)?.map(|nodes| nodes - 1);
        let [least, most] = self.extension;
        require!(
            !uses("extension") || least <= most,
            ParameterConflict,
            "`extension`: the least, {least}, is above the greatest, {most}"
        );
        let (min, max) =
            if style == DungeonStyle::Caves { ([CAVERN; 2], [7; 2]) } else { ([x[0], y[0]], [x[1], y[1]]) };
        require!(
            self.levels == 1 || min[0].min(min[1]) > 2,
            ParameterConflict,
            "`min` must be at least 4 with several floors, to leave room for a stair, not {:?}",
            self.min
        );

        let rooms = if style == DungeonStyle::Cells {
            u64::from(self.rows) * u64::from(self.columns) * u64::from(self.levels)
        } else {
            self.rooms.into()
        };
        require!(
            rooms <= MOST_ROOMS.into(),
            Limit,
            "`rows` x `columns` x `levels` must be at most {MOST_ROOMS} rooms, not {rooms}"
        );
        let (rooms, levels, locks) = (rooms as u32, self.levels, self.locks);
        require!(
            rooms >= levels,
            ParameterConflict,
            "`rooms` must be at least `levels`, one for each floor: {rooms} rooms cannot fill {levels} floors"
        );
        require!(
            locks < rooms,
            ParameterConflict,
            "`locks` must be below `rooms`, since each shuts off a room: {rooms} rooms take {} locks, not {locks}",
            rooms - 1
        );

        let on_level = rooms.div_ceil(levels);
        let across = f64::from(on_level).sqrt();
        let area = match style {
            DungeonStyle::Cells => [(self.columns, min[0]), (self.rows, min[1])]
                .map(|(count, size)| count * (size + gap[0]) - gap[0]),
            DungeonStyle::Rooms => [0, 1].map(|axis| (1.6 * across + 1.0) as u32 * (max[axis] + gap[1])),
            _ => self.area(
                on_level,
                min,
                max.map(|size| size + if self.maze && uses("maze") { 2 } else { 0 }),
            )?,
        };
        let tiles = 4 * u64::from(area[0]) * u64::from(area[1]) * u64::from(levels);
        require!(
            tiles <= MAX_CELLS.into(),
            Limit,
            "{rooms} rooms on {levels} floors would span about {tiles} tiles, and a dungeon may span {MAX_CELLS}"
        );
        Ok(Sizes {
            min,
            max,
            gap,
            extension: [least.div_ceil(2), (most / 2).max(least.div_ceil(2))],
            area,
            rooms,
        })
    }

    /// The nodes that a floor of packed rooms spans.
    fn area(&self, rooms: u32, least: [u32; 2], usual: [u32; 2]) -> Result<[u32; 2]> {
        let given = [self.width, self.height].map(|tiles| tiles.div_ceil(2));
        let beside = |axis: usize| {
            let lines = (given[1 - axis] / usual[1 - axis]).max(1);
            rooms.div_ceil(lines) * usual[axis]
        };
        let area = match given {
            [0, 0] => {
                let columns = (1.3 * f64::from(rooms)).sqrt().round() as u32;
                [columns * usual[0], rooms.div_ceil(columns) * usual[1]]
            }
            [0, height] => [beside(0), height],
            [width, 0] => [width, beside(1)],
            _ => given,
        };
        let fitting = (area[0] / least[0]) * (area[1] / least[1]);
        let ([width, height], [x, y]) = (area.map(|nodes| 2 * nodes - 1), least.map(|nodes| 2 * nodes - 1));
        let [width, height] = [(self.width, width), (self.height, height)]
            .map(|(given, own)| if given > 0 { given } else { own });
        require!(
            rooms <= fitting,
            Unsatisfiable,
            "{rooms} rooms cannot fit on a floor of {width} x {height} tiles: at {x} x {y} and a wall between them, it holds {fitting}"
        );
        Ok(area)
    }

    /// Refuses a recipe or a look that cannot be built, and otherwise estimates the faces.
    pub fn check_with(&self, look: &Look) -> Result<u64> {
        let sizes = self.sizes()?;
        look.check_clashes(&self.clashes())?;
        let share = if self.style == DungeonStyle::Rooms { 1 } else { 2 };
        let stand_in = AnyGrid::Square(Square::new(share * sizes.area[0], share * sizes.area[1])?);
        let look = Look { topology: crate::Topology::PerCell, ..look.clone() };
        look.check(&Extent::of(&stand_in, Shape::Square, self.levels, self.levels.into()))
    }
}
