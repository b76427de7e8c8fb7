//! Sets of a cell's sides.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use bytemuck::{Pod, Zeroable};

use super::Side;

/// Some of one cell's sides, a bit for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Sides(pub u8);

impl Sides {
    /// No side.
    pub const NONE: Self = Self(0);

    /// Just this side.
    #[inline(always)]
    pub const fn only(side: Side) -> Self {
        Self(1 << (side & 7))
    }

    /// Every side of a cell that has `count`.
    #[inline(always)]
    pub const fn all(count: Side) -> Self {
        Self(((1u32 << count) - 1) as u8)
    }

    /// These sides if `condition` holds and none otherwise, without a branch.
    #[inline(always)]
    #[must_use]
    pub const fn when(self, condition: bool) -> Self {
        Self(self.0 & (condition as u8).wrapping_neg())
    }

    /// Whether `side` is one of these.
    #[inline(always)]
    pub const fn contains(self, side: Side) -> bool {
        self.0 >> (side & 7) & 1 != 0
    }

    /// Whether there are none.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether there are two or more.
    #[inline(always)]
    pub const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// How many there are.
    #[inline(always)]
    pub fn len(self) -> u32 {
        u32::from(LISTS[self.0 as usize].0)
    }

    /// The sides half-way round from these, in a cell that has `count`.
    #[inline(always)]
    #[must_use]
    pub const fn opposite(self, count: Side) -> Self {
        let (bits, half) = (self.0 as u32, count / 2);
        Self(((bits << half | bits >> half) & ((1 << (2 * half)) - 1)) as u8)
    }

    /// The sides in rising order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Side> {
        let (len, list) = &LISTS[self.0 as usize];
        list.iter().copied().take(*len as usize)
    }

    /// One of these sides, each as likely as the next if `draw` is uniform.
    #[inline(always)]
    pub fn pick(self, draw: u32) -> Side {
        PICKS[self.0 as usize][((u64::from(draw) * SHARES as u64) >> 32) as usize]
    }
}

/// Each set as its size and its members.
static LISTS: [(u8, [Side; 8]); 256] = {
    let mut lists = [(0, [0; 8]); 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (set, side) = (index / 8, index % 8);
        if set >> side & 1 != 0 {
            lists[set].1[lists[set].0 as usize] = side as Side;
            lists[set].0 += 1;
        }
        index += 1;
    }
    lists
};

/// Divides evenly among any number of sides but seven, where the odds are off by one in seventeen.
const SHARES: usize = 120;

/// Each set's members, repeated. One look-up is faster than counting the set and indexing it.
static PICKS: [[Side; 128]; 256] = {
    let mut picks = [[0; 128]; 256];
    let mut index = SHARES;
    while index < 256 * SHARES {
        let (set, share) = (index / SHARES, index % SHARES);
        picks[set][share] = LISTS[set].1[share % LISTS[set].0 as usize];
        index += 1;
    }
    picks
};

impl BitOr for Sides {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Sides {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Sides {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Sides {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
