//! Small fixed mazes that between them use every tile of a set in every turn.

use std::{collections::BTreeSet, f32::consts::FRAC_PI_2};

use super::{Dressing, TileSet};
use crate::{
    Layout, Link, LinkKind, Look, Progress, Result,
    grid::{AnyGrid, Cell, Grid, Masked, Sides, Square},
    layout::{Contents, Links},
};

/// A maze to test a set on, with [`Dressing::in_turn`].
#[derive(Debug, Clone)]
pub struct Exhibit {
    /// What it shows.
    pub name: &'static str,
    /// As many copies, side by side, as it takes to show each variant.
    pub layout: Layout,
    /// Whether it is to have a ceiling.
    pub ceiling: bool,
}

/// Pictures of blocks, a floor each, that are the same after a quarter turn. `>`, `^`, `<` and `v` are
/// stairs that climb that way.
const PLANS: [(&str, &[&str]); 3] = [
    (
        "Maze",
        &["
        #############.#####
        #.............#.#.#
        #####.#.#.#.#.#.#.#
        #...#.#.#.#.....#.#
        ###.#########.###.#
        ......###.....#...#
        #.#.#.###.#######.#
        #...#.#.....###...#
        #.###.#.....#####.#
        #...#.........#...#
        #.#####.....#.###.#
        #...###.....#.#...#
        #.#######.###.#.#.#
        #...#.....###......
        #.###.#########.###
        #.#.....#.#.#.#...#
        #.#.#.#.#.#.#.#####
        #.#.#.............#
        #####.#############"],
    ),
    (
        "Stairs",
        &[
            "
        #####.#
        ..#<..#
        #.#####
        #v#.#^#
        #####.#
        #..>#..
        #.#####",
            "
        #######
        #...#.#
        #####.#
        #.#.#.#
        #.#####
        #.#...#
        #######",
        ],
    ),
    (
        "Ceiling",
        &["
        ###.#
        ....#
        #.#.#
        #....
        #.###"],
    ),
];

/// Copies of a plan along x, with an empty column between each and the next.
fn laid_out(floors: &[&str], copies: u32) -> Result<Layout> {
    let floors: Vec<Vec<&[u8]>> =
        floors.iter().map(|floor| floor.split_whitespace().rev().map(str::as_bytes).collect()).collect();
    let size = floors[0].len() as u32 / 2;
    let whole = Square::new((size + 1) * copies - 1, size)?;
    let kept: Vec<bool> = whole.spots().map(|spot| spot.column % (size + 1) < size).collect();
    let grid = Masked::new(AnyGrid::Square(whole), &kept)?;
    let (mut open, mut links) = (Vec::new(), Vec::new());
    for (rows, spot) in floors.iter().flat_map(|rows| grid.spots().map(move |spot| (rows, spot))) {
        let (x, y) = (2 * (spot.column % (size + 1)) as usize + 1, 2 * spot.row as usize + 1);
        let around = [rows[y][x + 1], rows[y + 1][x], rows[y][x - 1], rows[y - 1][x]];
        if let Some(head) = b">^<v".iter().position(|&mark| mark == rows[y][x]) {
            let (cell, head) = (open.len() as Cell, head as u8);
            links.push(Link {
                kind: LinkKind::Stair,
                ends: [(cell, head), (cell + grid.cell_count() as Cell, head ^ 2)],
            });
        }
        open.push(
            (0..4).fold(Sides::NONE, |sides, side| {
                sides | Sides::only(side).when(around[side as usize] == b'.')
            }),
        );
    }
    let links = Links::new(links, open.len())?;
    let contents = Contents { levels: floors.len() as u32, pieces: 1, start: 0, goal: 0, links, open };
    Ok(Layout::new(AnyGrid::Masked(grid), contents))
}

impl TileSet {
    /// The mazes to test this set on.
    pub fn exhibits(&self) -> Result<Vec<Exhibit>> {
        self.check_for_mazes()?;
        let variants = |slot| {
            self.tiles
                .iter()
                .filter(|tile| tile.slot == slot)
                .map(|tile| 1 + u32::from(tile.mirror))
                .sum::<u32>()
        };
        let enough = 4 * self.tiles.iter().map(|tile| variants(tile.slot)).max().unwrap_or(1);
        let (mut exhibits, mut seen) = (Vec::new(), BTreeSet::new());
        for (name, floors) in PLANS {
            let ceiling = name == "Ceiling";
            let shown = |copies: u32| -> Result<BTreeSet<(u32, bool, u8)>> {
                let (dressing, look) =
                    (Dressing { in_turn: true, ..Dressing::default() }, Look { ceiling, ..Look::default() });
                let placed = laid_out(floors, copies)?.place(self, &dressing, &look, Progress::IGNORED)?;
                let turns = placed.rotations.iter().map(|turn| (turn / FRAC_PI_2).round() as u8 % 4);
                let used = placed.tiles.iter().zip(&placed.mirrored).zip(turns);
                Ok(used
                    .map(|((&tile, &mirrored), turn)| (tile, mirrored, turn))
                    .chain(seen.iter().copied())
                    .collect())
            };
            let (all, mut copies) = (shown(enough)?, 1);
            while copies < enough && shown(copies)?.len() < all.len() {
                copies = (copies + copies.div_ceil(4)).min(enough);
            }
            exhibits.push(Exhibit { name, layout: laid_out(floors, copies)?, ceiling });
            seen = all;
        }
        Ok(exhibits)
    }
}
