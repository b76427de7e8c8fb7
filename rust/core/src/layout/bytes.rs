//! A layout as bytes, which is how a .blend stores it, and as JSON.
//!
//! One line of JSON holds the format version, the grid, the floors, the start, the goal, the links and
//! the notes. One byte for each cell follows, with bit `n` set where side `n` is open. In a JSON file
//! those bytes are the list `open` instead.

use serde::{Deserialize, Serialize};

use super::{Contents, Layout, Link, LinkKind, Links, Notes, with_ways};
use crate::{
    Error, Result,
    error::require,
    grid::{AnyGrid, Cell, Grid, MAX_CELLS, Shape, Sides, Spot, Stack},
    layout::Ways,
    memory,
};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    mazesmith_layout: u32,
}

#[derive(Serialize, Deserialize)]
struct Header<G, L, N> {
    mazesmith_layout: u32,
    #[serde(default)]
    notes: N,
    grid: G,
    levels: u32,
    pieces: u32,
    start: Cell,
    goal: Cell,
    links: L,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    open: Vec<u8>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Parse(format!("the stored layout is damaged: {cause}").into())
}

impl Layout {
    fn header(&self, open: Vec<u8>) -> Result<Vec<u8>> {
        let Contents { levels, pieces, start, goal, .. } = self.contents;
        memory::ensure_room(3 * (self.grid.stored_size() + 64 * self.links().len() + 3 * open.len()))?;
        let (grid, links, notes) = (self.grid(), self.links(), &*self.notes);
        serde_json::to_vec(&Header {
            mazesmith_layout: VERSION,
            notes,
            grid,
            levels,
            pieces,
            start,
            goal,
            links,
            open,
        })
        .map_err(damaged)
    }

    /// The layout in a form that every later release reads.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (header, open) = (self.header(Vec::new())?, self.open_sides());
        let mut bytes = memory::reserved(header.len() + 1 + open.len())?;
        for part in [&header, &b"\n"[..], bytemuck::cast_slice(open)] {
            bytes.extend_from_slice(part);
        }
        Ok(bytes)
    }

    pub(crate) fn to_json(&self) -> Result<Vec<u8>> {
        let mut text = self.header(memory::collect(self.open_sides().iter().map(|sides| sides.0))?)?;
        text.push(b'\n');
        Ok(text)
    }

    pub(crate) fn from_json(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), None)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(|| damaged("it has no header"))?;
        Self::read(&bytes[..end], Some(&bytes[end + 1..]))
    }

    fn read(header: &[u8], cells: Option<&[u8]>) -> Result<Self> {
        // An irregular grid takes several times its stored size once it is unpacked.
        memory::ensure_room(8 * header.len())?;
        let version = serde_json::from_slice::<Versioned>(header).map_err(damaged)?.mazesmith_layout;
        require!(
            version <= VERSION,
            Parse,
            "the stored layout has format version {version}, and this Mazesmith reads up to {VERSION}; update Mazesmith"
        );
        let Header::<AnyGrid, Vec<Link>, Notes> {
            grid, levels, pieces, start, goal, links, notes, open, ..
        } = serde_json::from_slice(header).map_err(damaged)?;
        let cells = cells.unwrap_or(&open);
        let count = grid.cell_count() as u64 * u64::from(levels);
        if cells.len() as u64 != count || count > MAX_CELLS.into() {
            return Err(damaged(format!("it has {} of {count} cells", cells.len())));
        }
        if !notes.goals.is_sorted() || notes.is_blocks && grid.shape() != Shape::Square {
            return Err(damaged("its notes do not fit it"));
        }
        if links
            .iter()
            .flat_map(|link| link.ends)
            .map(|end| end.0)
            .chain([start, goal])
            .chain(notes.goals.iter().copied())
            .any(|cell| u64::from(cell) >= count)
        {
            return Err(damaged("it names a cell that it does not have"));
        }
        let (links, open) =
            (Links::new(links, cells.len())?, memory::collect(cells.iter().map(|&byte| Sides(byte)))?);
        let layout = Self::new(grid, Contents { levels, pieces, start, goal, links, open }).noted(notes);
        with_ways!(layout, ways => {
            if let Some(cell) = first_contradiction(ways.floors, ways.open) {
                return Err(damaged(format!("cell {cell} disagrees with its neighbours about a wall")));
            }
            if let Some(link) = layout.links().iter().find(|link| !is_sound(link, ways)) {
                return Err(damaged(format!("the link at cell {} does not fit its cells", link.ends[0].0)));
            }
        });
        if layout.dungeon().is_some_and(|dungeon| !dungeon.fits(&layout)) {
            return Err(damaged("its rooms or doors do not fit its cells"));
        }
        Ok(layout)
    }
}

fn is_sound<G: Grid>(link: &Link, Ways { floors, open, links }: &Ways<G>) -> bool {
    let [first, second] = link.ends;
    let has_sides = link
        .ends
        .iter()
        .all(|&(cell, side)| side < floors.side_count(floors.at(cell)) && links.at(cell).len() <= 8);
    let across = |(cell, side)| floors.step(floors.at(cell), side).map(|next: Spot| next.cell);
    let holds_stair = |&(cell, side): &(Cell, _)| {
        open[cell as usize].len() == 1 && !open[cell as usize].contains(side) && links.at(cell).len() == 1
    };
    has_sides
        && first.0 != second.0
        && match link.kind {
            LinkKind::Wrap => {
                link.ends.iter().all(|&end| across(end).is_none() && open[end.0 as usize].contains(end.1))
            }
            LinkKind::Stair => link.ends.iter().all(holds_stair) && second.0 == first.0 + floors.first_on(1),
            LinkKind::Bridge => {
                link.ends.iter().all(holds_stair)
                    && across(first).is_some()
                    && across(first) == across(second)
            }
        }
}

fn first_contradiction<G: Grid>(grid: &Stack<G>, open: &[Sides]) -> Option<Cell> {
    let contradicts = |&spot: &Spot| {
        let sides = open[spot.cell as usize];
        let mut wrong = !(sides & !Sides::all(grid.side_count(spot))).is_empty();
        grid.around(spot, |side, next| {
            wrong |= sides.contains(side) != open[next.cell as usize].contains(grid.back(spot, side));
        });
        wrong
    };
    grid.spots().find(contradicts).map(|spot| spot.cell)
}
