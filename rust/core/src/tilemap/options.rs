//! A set of variants as bits.

use std::ops::{BitAnd, BitOr, Not};

use bytemuck::Zeroable;

/// `W` words are enough for every variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Zeroable)]
pub struct Options<const W: usize>(pub [u64; W]);

impl<const W: usize> Options<W> {
    pub const NONE: Self = Self([0; W]);

    #[inline(always)]
    pub fn only(variant: usize) -> Self {
        std::iter::once(variant).collect()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn contains(self, variant: usize) -> bool {
        self.0[variant / 64] >> (variant % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        self.iter().next()
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut words, mut word) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(word)? == 0 {
                word += 1;
            }
            let bit = words[word].trailing_zeros() as usize;
            words[word] &= words[word] - 1;
            Some(64 * word + bit)
        })
    }
}

impl<const W: usize> FromIterator<usize> for Options<W> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = usize>>(variants: I) -> Self {
        let mut words = [0; W];
        variants.into_iter().for_each(|variant| words[variant / 64] |= 1 << (variant % 64));
        Self(words)
    }
}

impl<const W: usize> BitAnd for Options<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> BitOr for Options<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const W: usize> Not for Options<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
