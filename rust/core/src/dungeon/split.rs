//! Cuts an area into plots, and chooses which neighbours are joined.

use super::plan::Rect;
use crate::{Result, memory, random::Random, sets::Sets};

/// Exactly `count` plots of at least `least` nodes, which must fit. The first lies at the origin.
pub fn plots(area: [u32; 2], count: u32, least: [u32; 2], random: &mut Random) -> Vec<Rect> {
    let capacity = |plot: &Rect| (plot.size(0) / least[0]) * (plot.size(1) / least[1]);
    let (mut plots, mut uncut) =
        (Vec::with_capacity(count as usize), vec![(Rect { low: [0; 2], high: area }, count)]);
    while let Some((plot, count)) = uncut.pop() {
        if count == 1 {
            plots.push(plot);
            continue;
        }
        let lines = [0, 1].map(|axis| plot.size(axis) / least[axis]);
        let is_taller =
            u64::from(plot.size(1)) * u64::from(least[0]) > u64::from(plot.size(0)) * u64::from(least[1]);
        let axis = usize::from(lines[0] < 2 || lines[1] >= 2 && is_taller);
        let (length, share) =
            (plot.size(axis), random.within(count * 3 / 8, count * 5 / 8 + 1).clamp(1, count - 1));
        let halves = |cut: u32| {
            let (mut near, mut far) = (plot, plot);
            (near.high[axis], far.low[axis]) = (plot.low[axis] + cut, plot.low[axis] + cut);
            [near, far]
        };
        let even = ((u64::from(length) * u64::from(share) + u64::from(count / 2)) / u64::from(count)) as u32;
        let cut = (even + random.below(3)).saturating_sub(1).clamp(least[axis], length - least[axis]);
        // A cut on a whole number of least sizes wastes no space.
        let [near, far] = Some(halves(cut))
            .filter(|[near, far]| capacity(near) + capacity(far) >= count)
            .unwrap_or_else(|| halves(cut / least[axis] * least[axis]));
        let share = share.clamp(count.saturating_sub(capacity(&far)), capacity(&near));
        uncut.extend([(far, count - share), (near, share)]);
    }
    plots
}

/// Two plots that touch: the second lies beyond the first along the axis.
#[derive(Clone, Copy)]
pub struct Border {
    pub plots: [u32; 2],
    pub axis: usize,
}

pub fn borders(plots: &[Rect], area: [u32; 2]) -> Result<Vec<Border>> {
    // Plots come in an order in which each finds those to its left and below it already there.
    let mut lasts = [memory::zeroed::<u32>(area[1] as usize)?, memory::zeroed(area[0] as usize)?];
    let mut borders = memory::reserved(3 * plots.len())?;
    for (number, plot) in (0..).zip(plots) {
        for (axis, lasts) in lasts.iter_mut().enumerate() {
            let lines = &mut lasts[plot.low[1 - axis] as usize..plot.high[1 - axis] as usize];
            borders.extend(
                lines
                    .chunk_by(u32::eq)
                    .filter(|_| plot.low[axis] > 0)
                    .map(|run| Border { plots: [run[0], number], axis }),
            );
            lines.fill(number);
        }
    }
    Ok(borders)
}

/// Kruskal's algorithm: keeps, in random order, the ways that join all `count` things, and `loops` of the rest.
pub fn spanning<T: Copy>(
    mut ways: Vec<T>,
    ends: impl Fn(&T) -> [u32; 2],
    count: usize,
    loops: f64,
    random: &mut Random,
) -> Result<Vec<T>> {
    let mut sets = Sets::new(count)?;
    random.shuffle(&mut ways);
    ways.retain(|way| sets.join(ends(way)[0], ends(way)[1]) | random.chance(loops));
    Ok(ways)
}
