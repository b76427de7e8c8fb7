//! Disjoint sets.

use crate::{Result, memory};

/// Items from 0 up, each at first in a set of its own.
pub struct Sets {
    parents: Vec<u32>,
}

impl Sets {
    pub fn new(count: usize) -> Result<Self> {
        Ok(Self { parents: memory::collect(0..count as u32)? })
    }

    /// The item that stands for an item's set.
    #[inline(always)]
    pub fn root(&mut self, item: u32) -> u32 {
        // Three hops without a test nearly always end at the root.
        let mut root = (0..3).fold(item, |root, _| self.parents[root as usize]);
        while self.parents[root as usize] != root {
            let above = self.parents[self.parents[root as usize] as usize];
            self.parents[root as usize] = above;
            root = above;
        }
        self.parents[item as usize] = root;
        root
    }

    /// The item that an item hangs under, which is itself if it is a root.
    #[inline(always)]
    pub fn above(&self, item: u32) -> u32 {
        self.parents[item as usize]
    }

    /// Hangs the set of `root` under an item, which may be `root` itself.
    #[inline(always)]
    pub fn hang(&mut self, root: u32, under: u32) {
        self.parents[root as usize] = under;
    }

    /// Merges two items' sets, and tells whether they were apart.
    #[inline(always)]
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        self.join_if(true, a, b)
    }

    /// Like [`join`](Self::join) if `wanted`, without a branch. The lower root stays one.
    #[inline(always)]
    pub fn join_if(&mut self, wanted: bool, a: u32, b: u32) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.hang(a.max(b), std::hint::select_unpredictable(wanted, a.min(b), a.max(b)));
        wanted & (a != b)
    }
}
