//! What may lie beside a cell, given what the cell may still hold.

use rustc_hash::FxHashMap;

use super::{options::Options, rules::Rules};

pub struct Support<const W: usize> {
    /// By side and variant: the variants that have the same neighbours there, and those neighbours.
    groups: Vec<Vec<[Options<W>; 2]>>,
    /// For small sets, the answer on every side for each value of each byte of the options.
    by_byte: Vec<[[Options<W>; 6]; 256]>,
}

impl<const W: usize> Support<W> {
    /// Above this, the table would cost more to fill and to fetch than it saves.
    const HAS_TABLE: bool = W <= 2;

    pub fn new(rules: &Rules) -> Self {
        let grouped = |beside: &Vec<fixedbitset::FixedBitSet>| {
            let mut alike = FxHashMap::default();
            for (variant, own) in beside.iter().enumerate() {
                let group = alike.entry(own).or_insert_with(|| [Options::NONE, own.ones().collect()]);
                group[0] = group[0] | Options::only(variant);
            }
            beside.iter().map(|own| alike[own]).collect::<Vec<_>>()
        };
        let groups: Vec<_> = rules.beside.iter().map(grouped).collect();
        let bytes = if Self::HAS_TABLE { rules.variants.len().div_ceil(8) } else { 0 };
        let mut by_byte: Vec<[[Options<W>; 6]; 256]> = bytemuck::zeroed_vec(bytes);
        for (byte, table) in by_byte.iter_mut().enumerate() {
            for value in 1..1_usize << (rules.variants.len() - 8 * byte).min(8) {
                for (side, groups) in groups.iter().enumerate() {
                    let lowest = groups[8 * byte + value.trailing_zeros() as usize][1];
                    table[value][side] = table[value & (value - 1)][side] | lowest;
                }
            }
        }
        Self { groups, by_byte }
    }

    /// For each side.
    #[inline(always)]
    pub fn of(&self, options: Options<W>) -> [Options<W>; 6] {
        let mut beside = [Options::NONE; 6];
        if Self::HAS_TABLE {
            for (byte, table) in self.by_byte.iter().enumerate() {
                let found = &table[usize::from((options.0[byte / 8 % W] >> (byte % 8 * 8)) as u8)];
                beside = std::array::from_fn(|side| beside[side] | found[side]);
            }
            return beside;
        }
        for (beside, groups) in beside.iter_mut().zip(&self.groups) {
            let mut left = options;
            while let Some(variant) = left.first() {
                (left, *beside) = (left & !groups[variant][0], *beside | groups[variant][1]);
            }
        }
        beside
    }
}
