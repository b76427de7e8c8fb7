//! Passages between cells that share no side.

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    grid::{Cell, Side},
    memory,
};

/// What a link is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    /// A stair in the first cell, up through an opening in the second, which lies above it.
    Stair,
    /// A stair in each cell, and a deck over the cell between them.
    Bridge,
    /// A gap in each cell, at opposite edges of the maze.
    Wrap,
}

/// A passage between two cells that share no side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// What it is.
    pub kind: LinkKind,
    /// Each cell, and the side toward which the link leaves it. For a stair or bridge that side is
    /// shut, and the cell has one other that is open.
    pub ends: [(Cell, Side); 2],
}

/// A link as seen from one of its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct End {
    pub kind: LinkKind,
    pub side: Side,
    pub other: Cell,
}

/// A layout's links, which can be looked up by cell.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Links {
    pub all: Vec<Link>,
    /// Each cell's first index into `ends`, and after them the count. Empty if there are no links.
    firsts: Vec<u32>,
    ends: Vec<End>,
}

impl Links {
    pub fn new(all: Vec<Link>, cells: usize) -> Result<Self> {
        if all.is_empty() {
            return Ok(Self::default());
        }
        let from = |link: &Link, end: usize| {
            (link.ends[end].0, End { kind: link.kind, side: link.ends[end].1, other: link.ends[1 - end].0 })
        };
        let mut ends = memory::gather(all.iter().flat_map(|link| [from(link, 0), from(link, 1)]))?;
        ends.sort_unstable_by_key(|(cell, end)| (*cell, end.side));
        let mut firsts = memory::reserved(cells + 1)?;
        for (index, cell) in ends.iter().map(|end| end.0 as usize).chain([cells]).enumerate() {
            firsts.resize(cell + 1, index as u32);
        }
        Ok(Self { all, firsts, ends: memory::collect(ends.iter().map(|end| end.1))? })
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> &[End] {
        match self.firsts.get(cell as usize..cell as usize + 2) {
            Some(&[first, end]) => &self.ends[first as usize..end as usize],
            _ => &[],
        }
    }
}
