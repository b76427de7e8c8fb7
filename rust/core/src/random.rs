//! The source of chance, and the bias that tilts it.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::grid::{Side, Sides};

/// A named generator with integer-only draws, so that a seed means the same on every platform.
#[derive(Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Two independent draws.
    #[inline(always)]
    pub fn pair(&mut self) -> (u32, u32) {
        let bits = self.bits();
        ((bits >> 32) as u32, bits as u32)
    }

    #[inline(always)]
    pub fn draw(&mut self) -> u32 {
        self.pair().0
    }

    #[inline(always)]
    pub fn below(&mut self, bound: u32) -> u32 {
        scale(self.draw(), bound)
    }

    /// From `least` to `most`, both included.
    #[inline(always)]
    pub fn within(&mut self, least: u32, most: u32) -> u32 {
        least + self.below(most - least + 1)
    }

    /// True for this share of draws.
    #[inline(always)]
    pub fn chance(&mut self, share: f64) -> bool {
        f64::from(self.draw()) < share * 2f64.powi(32)
    }

    /// Brings a random one of the items from `index` on to `index`, and returns it. Doing so for each
    /// index in turn is a shuffle that can stop early.
    #[inline(always)]
    pub fn next_of<T: Copy>(&mut self, items: &mut [T], index: usize) -> T {
        items.swap(index, index + self.below((items.len() - index) as u32) as usize);
        items[index]
    }

    pub fn shuffle<T: Copy>(&mut self, items: &mut [T]) {
        for index in 0..items.len() {
            self.next_of(items, index);
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }
}

/// Maps a draw onto `0..bound`.
#[inline(always)]
pub fn scale(draw: u32, bound: u32) -> u32 {
    ((u64::from(draw) * u64::from(bound)) >> 32) as u32
}

/// The weights of passages along x and along y. They add up to [`Bias::TOTAL`]; neither is zero.
#[derive(Clone, Copy)]
pub struct Bias {
    pub x: u32,
    pub y: u32,
    /// The chance, out of [`Bias::TOTAL`], that a walk goes straight on where it can.
    pub straight: u32,
}

impl Bias {
    pub const TOTAL: u32 = 256;
    const LEAST: u32 = 4;

    pub fn new(bias: f64, straightness: f64) -> Self {
        let half = f64::from(Self::TOTAL / 2);
        let y = (half + bias * (half - f64::from(Self::LEAST))).round() as u32;
        Self { x: Self::TOTAL - y, y, straight: (straightness * f64::from(Self::TOTAL)).round() as u32 }
    }

    #[inline(always)]
    pub fn is_even(self) -> bool {
        self.x == self.y
    }

    #[inline(always)]
    pub fn weight(self, along_x: bool) -> u32 {
        std::hint::select_unpredictable(along_x, self.x, self.y)
    }

    /// One of `sides`, in proportion to its weight.
    #[inline(always)]
    pub fn pick(self, sides: Sides, along_x: Sides, random: &mut Random) -> Side {
        let (first, second) = random.pair();
        if self.is_even() {
            return sides.pick(first);
        }
        let (xs, ys) = (sides & along_x, sides & !along_x);
        let x_weight = xs.len() * self.x;
        let take_x = scale(second, x_weight + ys.len() * self.y) < x_weight;
        std::hint::select_unpredictable(take_x, xs, ys).pick(first)
    }

    /// Whether a step is taken now: always on the heavier axis, and in proportion on the other.
    #[inline(always)]
    pub fn accepts(self, along_x: bool, draw: u32) -> bool {
        scale(draw, self.x.max(self.y)) < self.weight(along_x)
    }
}
