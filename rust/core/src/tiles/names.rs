//! Which slot a piece belongs in, going by its name.

use super::{Scheme, Slot, Tile, TileSet};
use crate::{Result, error::require};

/// What kits call each slot, besides its own name. Of several that a name holds, the first here wins.
const ALIASES: &[(Slot, &[&str])] = &[
    (
        Slot::Opening,
        &[
            "stair hole",
            "stairs hole",
            "stairs opening",
            "stairwell",
            "floor hole",
            "floor opening",
            "opening",
        ],
    ),
    (Slot::InnerCorner, &["inner corner", "corner inner", "inside corner", "corner inside"]),
    (Slot::OuterCorner, &["outer corner", "corner outer", "outside corner", "corner outside"]),
    (Slot::RoomFloor, &["floor room"]),
    (Slot::Stair, &["stairs", "staircase", "steps", "ramp"]),
    (Slot::Entrance, &["entry", "gate", "gateway"]),
    (Slot::Door, &["doorway", "doorframe", "arch", "archway"]),
    (Slot::Ceiling, &["roof"]),
    (Slot::NoPath, &["nopath", "solid", "closed", "filled"]),
    (Slot::DeadEnd, &["deadend", "end", "cap"]),
    (Slot::Tee, &["t", "tee", "tjunction", "three way", "3 way"]),
    (Slot::FourWay, &["fourway", "4 way", "x", "cross", "crossing", "crossroads", "intersection"]),
    (Slot::Turn, &["corner", "bend", "curve", "l"]),
    (Slot::Straight, &["corridor", "hall", "hallway", "i"]),
    (Slot::Post, &["pillar", "column", "pole"]),
    (Slot::Wall, &["walls", "fence", "hedge"]),
    (Slot::Floor, &["ground", "flooring"]),
];

const PASSED_OVER: &[&str] = &[
    "ignore",
    "ucx",
    "ubx",
    "usp",
    "ucp",
    "collider",
    "collision",
    "colonly",
    "convcolonly",
    "lod 1",
    "lod 2",
    "lod 3",
    "lod 4",
];

/// A name's words in lower case, each between spaces: "SM_DeadEnd01" is " sm dead end 01 ".
fn words(name: &str) -> String {
    let (mut spaced, mut before) = (String::new(), ' ');
    for letter in name.chars() {
        if before.is_lowercase() && letter.is_uppercase() || before.is_numeric() != letter.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        before = letter;
    }
    // In "4x3" the x is a size, not a crossing.
    let all: Vec<&str> = spaced.split_whitespace().collect();
    let is_number = |index: Option<usize>| {
        index.and_then(|index| all.get(index)).is_some_and(|word| word.parse::<u32>().is_ok())
    };
    let kept = (0..all.len()).filter(|&index| all[index] != "x" || !is_number(index.checked_sub(1)));
    kept.fold(" ".into(), |text, index| text + all[index] + " ")
}

impl Scheme {
    /// The slot that a piece's name points to.
    pub fn slot_for(self, name: &str) -> Option<Slot> {
        let (is_passed_over, name, slots) = (TileSet::passes_over(name), words(name), self.slots());
        let holds = |alias: &str| name.contains(&words(alias));
        let of_several_words =
            slots.iter().filter(|slot| slot.name().contains('_')).find(|slot| holds(slot.name()));
        let known = ALIASES.iter().filter(|(slot, _)| slots.contains(slot));
        let by_alias = || {
            known
                .clone()
                .find(|(slot, aliases)| holds(slot.name()) || aliases.iter().any(|alias| holds(alias)))
        };
        let slot = of_several_words.or_else(|| by_alias().map(|(slot, _)| slot)).copied();
        // A kit's corner or end of a wall is no variant of its straight wall.
        let is_other_wall =
            slot == Some(Slot::Wall) && ["corner", "end", "half", "sided"].into_iter().any(holds);
        slot.filter(|_| !is_other_wall && !is_passed_over)
    }
}

impl TileSet {
    /// Whether a name marks a collider, a far level of detail, or something to ignore.
    pub fn passes_over(name: &str) -> bool {
        let name = words(name);
        PASSED_OVER.iter().any(|word| name.contains(&words(word)))
    }

    /// A set with a tile for each name that points to a slot. Unless a scheme is given, it has the one
    /// whose required slots the names fill best.
    pub fn from_names(names: &[&str], scheme: Option<Scheme>) -> Result<Self> {
        let filled = |scheme: &Scheme| {
            let found: Vec<Slot> = names.iter().filter_map(|name| scheme.slot_for(name)).collect();
            scheme.required().iter().filter(|slot| found.contains(slot)).count()
        };
        let scheme =
            scheme.or(Scheme::FOR_MAZES.into_iter().rev().max_by_key(filled)).unwrap_or(Scheme::Walls);
        let tiles: Vec<Tile> =
            names.iter().filter_map(|&name| Some(Tile::new(name, scheme.slot_for(name)?))).collect();
        require!(
            !tiles.is_empty(),
            InvalidParameter,
            "none of the {} names says which piece it is; name them as in wall, post, floor, or dead_end, straight, turn",
            names.len()
        );
        let set = Self { tiles, ..Self::starter(scheme) };
        set.check()?;
        Ok(set)
    }
}
