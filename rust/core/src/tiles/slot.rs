//! The ways to cut a maze into pieces, and the places that each has for them.

use crate::{grid::Sides, parameter::choices};

choices! {
    /// How a set cuts a maze into pieces.
    pub enum Scheme {
        /// Walls, posts and floors, which dress every flat shape
        Walls = 0, "walls", "Wall, Post, Floor";
        /// A tile for each square cell, with its floor and half of each wall
        Cells = 1, "cells", "6-Piece";
        /// A tile for each block of a square maze whose walls are as wide as its corridors
        Blocks = 2, "blocks", "12-Piece";
        /// No maze: the tiles fit one another by their sides, and make tile maps
        Map = 3, "map", "Tile Map";
    }
}

choices! {
    /// What a tile is for.
    pub enum Slot {
        /// A cell that is solid wall
        NoPath = 0, "no_path", "No Path";
        /// A cell open toward -Y
        DeadEnd = 1, "dead_end", "Dead End";
        /// A cell open toward -Y and +Y
        Straight = 2, "straight", "Straight";
        /// A cell open toward -Y and +X
        Turn = 3, "turn", "Turn";
        /// A cell open toward -Y, -X and +X
        Tee = 4, "t_int", "T Junction";
        /// A cell open on all sides
        FourWay = 5, "four_way", "Four Way";
        /// A floor block with wall on all sides
        Floor0 = 6, "floor_0_sided", "Floor 0 Sided";
        /// A floor block with more floor toward -Y
        Floor1 = 7, "floor_1_sided", "Floor 1 Sided";
        /// A floor block with more floor toward -Y and +Y
        Floor2 = 8, "floor_2_sided", "Floor 2 Sided";
        /// A floor block with more floor toward -Y and +X
        FloorCorner = 9, "floor_corner", "Floor Corner";
        /// A floor block with more floor toward -Y, -X and +X
        Floor3 = 10, "floor_3_sided", "Floor 3 Sided";
        /// A floor block with more floor on all sides
        Floor4 = 11, "floor_4_sided", "Floor 4 Sided";
        /// A wall block with more wall on all sides
        Wall0 = 12, "wall_0_sided", "Wall 0 Sided";
        /// A wall block that faces -Y
        Wall1 = 13, "wall_1_sided", "Wall 1 Sided";
        /// A wall block that faces -Y and +Y
        Wall2 = 14, "wall_2_sided", "Wall 2 Sided";
        /// A wall block that faces -Y and +X
        WallCorner = 15, "wall_corner", "Wall Corner";
        /// A wall block that faces -Y, -X and +X
        Wall3 = 16, "wall_3_sided", "Wall 3 Sided";
        /// A wall block that stands alone
        Wall4 = 17, "wall_4_sided", "Wall 4 Sided";
        /// A wall one cell long, along X. An outer wall has the room on its +Y side
        Wall = 18, "wall", "Wall";
        /// What stands on a corner, where walls meet or end
        Post = 19, "post", "Post";
        /// The floor of one cell
        Floor = 20, "floor", "Floor";
        /// Steps that climb one storey toward +Y
        Stair = 21, "stair", "Stair";
        /// The floor above a stair, with the opening through which one steps off toward -Y
        Opening = 22, "stair_opening", "Stair Opening";
        /// A frame in the doorway of a room, which lies toward -Y
        Door = 23, "door", "Door";
        /// A frame in a gap of the outer wall, with the outside toward -Y
        Entrance = 24, "entrance", "Entrance";
        /// What covers the highest floor, when the maze has a ceiling
        Ceiling = 25, "ceiling", "Ceiling";
        /// The floor of an open room
        RoomFloor = 26, "room_floor", "Room Floor";
        /// Half a cell of a room's wall, with the room toward -Y
        RoomWall = 27, "room_wall", "Room Wall";
        /// Where two walls of a room meet, with the room toward +X and -Y
        InnerCorner = 28, "room_inner_corner", "Inner Corner";
        /// Where a wall juts into a room, with the room toward +X and -Y
        OuterCorner = 29, "room_outer_corner", "Outer Corner";
        /// A tile of a map, which goes wherever its sides fit
        Free = 30, "free", "Tile";
    }
}

/// The six ways in which a square can be open, unturned.
const PATTERNS: [u8; 6] = [0b0000, 0b1000, 0b1010, 0b1001, 0b1101, 0b1111];

/// A slot for each of the six patterns.
pub(crate) type Family = [Slot; 6];
pub(crate) const CELLS: Family =
    [Slot::NoPath, Slot::DeadEnd, Slot::Straight, Slot::Turn, Slot::Tee, Slot::FourWay];
pub(crate) const FLOOR_BLOCKS: Family =
    [Slot::Floor0, Slot::Floor1, Slot::Floor2, Slot::FloorCorner, Slot::Floor3, Slot::Floor4];
pub(crate) const WALL_BLOCKS: Family =
    [Slot::Wall0, Slot::Wall1, Slot::Wall2, Slot::WallCorner, Slot::Wall3, Slot::Wall4];

/// A square's sides after some quarter turns anticlockwise.
pub(crate) const fn turned(sides: Sides, quarters: u8) -> Sides {
    Sides((sides.0 << quarters | sides.0 >> (4 - quarters)) & 0b1111)
}

/// A square's sides with left and right swapped.
pub(crate) const fn mirrored(sides: Sides) -> Sides {
    Sides(sides.0 & 0b1010 | (sides.0 & 1) << 2 | sides.0 >> 2 & 1)
}

/// The member of a family that has these open sides, and the quarter turns that it takes.
#[inline(always)]
pub(crate) fn matching(family: &Family, open: Sides) -> (Slot, u8) {
    const FOUND: [(usize, u8); 16] = {
        let (mut found, mut index) = ([(0, 0); 16], 24);
        while index > 0 {
            index -= 1;
            let (pattern, quarters) = (index / 4, (index % 4) as u8);
            found[turned(Sides(PATTERNS[pattern]), quarters).0 as usize] = (pattern, quarters);
        }
        found
    };
    let (pattern, quarters) = FOUND[open.0 as usize & 15];
    (family[pattern], quarters)
}

impl Scheme {
    /// Those that dress mazes.
    pub const FOR_MAZES: [Self; 3] = [Self::Walls, Self::Cells, Self::Blocks];

    /// The slots that a set should fill.
    pub fn required(self) -> Vec<Slot> {
        match self {
            Self::Walls => vec![Slot::Wall, Slot::Post, Slot::Floor],
            Self::Cells => CELLS.to_vec(),
            Self::Blocks => [FLOOR_BLOCKS, WALL_BLOCKS].concat(),
            Self::Map => vec![Slot::Free],
        }
    }

    /// Every slot, the required ones first.
    pub fn slots(self) -> Vec<Slot> {
        use Slot::{Ceiling, Door, Entrance, InnerCorner, Opening, OuterCorner, RoomFloor, RoomWall, Stair};
        let optional =
            [Stair, Opening, Door, Entrance, Ceiling, RoomFloor, RoomWall, InnerCorner, OuterCorner];
        let optional = optional.iter().filter(|_| self != Self::Map);
        let mut slots = self.required();
        slots.extend(optional.filter(|&&slot| slot != Slot::RoomWall || self == Self::Cells));
        slots
    }
}

impl Slot {
    /// The sides toward which it is open, or that it faces. A turn or mirror that keeps them gives the
    /// same piece.
    pub fn open(self) -> Sides {
        Sides(match self {
            Self::Wall => PATTERNS[2],
            Self::Post | Self::Floor | Self::Ceiling | Self::RoomFloor | Self::Free => PATTERNS[5],
            Self::InnerCorner | Self::OuterCorner => PATTERNS[3],
            Self::Stair | Self::Opening | Self::Door | Self::Entrance | Self::RoomWall => PATTERNS[1],
            _ => {
                let place = |family: &Family| family.iter().position(|&slot| slot == self);
                PATTERNS[[CELLS, FLOOR_BLOCKS, WALL_BLOCKS]
                    .iter()
                    .find_map(place)
                    .expect("the rest are in families")]
            }
        })
    }

    /// Whether it is a whole cell, with walls round its shut sides.
    pub(crate) fn is_cell(self, scheme: Scheme) -> bool {
        CELLS.contains(&self) || scheme == Scheme::Cells && matches!(self, Self::Stair | Self::Opening)
    }

    /// Whether it is a square to walk on, and nothing more.
    pub(crate) fn is_ground(self) -> bool {
        FLOOR_BLOCKS.contains(&self) || matches!(self, Self::Floor | Self::RoomFloor)
    }

    /// Whether it only adorns what other pieces have built, so that leaving it out makes no hole.
    pub(crate) fn is_trim(self, scheme: Scheme) -> bool {
        matches!(self, Self::Door | Self::Entrance)
            || scheme != Scheme::Cells && matches!(self, Self::InnerCorner | Self::OuterCorner)
    }
}
