//! Chooses among the tiles of a slot.

use glam::Vec2;

use super::Dressing;
use crate::tiles::{
    Slot, TileSet,
    slot::{mirrored, turned},
};

/// A tile, in one of the ways that it may lie in its slot.
#[derive(Debug, Clone, Copy)]
pub struct Variant {
    pub tile: u32,
    pub quarters: u8,
    pub mirrored: bool,
}

#[derive(Clone, Default)]
struct Choices {
    variants: Vec<Variant>,
    /// The draw below which each variant, or one before it, is picked.
    bounds: Vec<u64>,
    /// For each value of a draw's top byte, the first variant that it can give.
    firsts: Vec<u32>,
    /// For each quarter turn, how many have been picked in turn.
    taken: [usize; 4],
}

#[derive(Clone)]
pub struct Picker {
    slots: Vec<Choices>,
    seed: u64,
    pub in_turn: bool,
}

/// SplitMix64's finaliser.
#[inline(always)]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Picker {
    pub fn new(set: &TileSet, dressing: &Dressing) -> Self {
        let choices = |&slot: &Slot| {
            let tiles = || (0..).zip(&set.tiles).filter(|(_, tile)| tile.slot == slot && tile.weight > 0.0);
            let (total, mut sum, mut choices) =
                (tiles().map(|(_, tile)| tile.weight).sum::<f64>(), 0.0, Choices::default());
            for (number, tile) in tiles() {
                let ways = |mirror: bool| {
                    let open = if mirror { mirrored(slot.open()) } else { slot.open() };
                    let turns = (0..4).filter(move |&quarters| turned(open, quarters) == slot.open());
                    let turns = turns.take(if tile.spin && !dressing.in_turn { 4 } else { 1 });
                    turns.map(move |quarters| Variant { tile: number, quarters, mirrored: mirror })
                };
                let ways: Vec<Variant> = ways(false).chain(ways(true).filter(|_| tile.mirror)).collect();
                for &variant in &ways {
                    sum += tile.weight / ways.len() as f64;
                    choices.variants.push(variant);
                    choices.bounds.push((sum / total * 2f64.powi(32)) as u64);
                }
            }
            choices.bounds.last_mut().into_iter().for_each(|last| *last = u64::MAX);
            choices.firsts = (0..256)
                .map(|top| choices.bounds.partition_point(|&bound| bound <= top << 24) as u32)
                .collect();
            choices
        };
        Self {
            slots: Slot::ALL.iter().map(choices).collect(),
            seed: mix(dressing.seed),
            in_turn: dressing.in_turn,
        }
    }

    #[inline(always)]
    pub fn has(&self, slot: Slot) -> bool {
        !self.slots[slot as usize].variants.is_empty()
    }

    /// The choice depends only on the place, so a change elsewhere in the maze leaves it alone.
    #[inline(always)]
    pub fn pick(&mut self, slot: Slot, level: u32, at: Vec2, angle: f32) -> Option<Variant> {
        let choices = &mut self.slots[slot as usize];
        if self.in_turn {
            return choices.next_in_turn(slot, angle);
        } else if choices.variants.len() < 2 {
            return choices.variants.first().copied();
        }
        let [x, y] = (at * 16.0).as_ivec2().to_array().map(|part| u64::from(part as u32));
        let salt = (u64::from(level) << 8 | slot as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let draw = mix((self.seed ^ salt).wrapping_add(x << 32 | y)) >> 32;
        let mut index = choices.firsts[(draw >> 24) as usize] as usize;
        while choices.bounds[index] <= draw {
            index += 1;
        }
        Some(choices.variants[index])
    }
}

impl Choices {
    /// Goes through the variants, and then through the turns that leave the slot as it is.
    #[cold]
    fn next_in_turn(&mut self, slot: Slot, angle: f32) -> Option<Variant> {
        let taken =
            &mut self.taken[(angle / std::f32::consts::FRAC_PI_2).round().rem_euclid(4.0) as usize % 4];
        let variant = *self.variants.get(taken.checked_rem(self.variants.len())?)?;
        let same = (0..4).filter(|&quarters| turned(slot.open(), quarters) == slot.open());
        let more = same.cycle().nth(*taken / self.variants.len() % 4)?;
        *taken += 1;
        Some(Variant { quarters: (variant.quarters + more) % 4, ..variant })
    }
}
