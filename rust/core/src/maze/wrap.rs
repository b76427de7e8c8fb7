//! Passages that leave at one edge and come back at the opposite one.

use glam::DVec2;

use super::site::Site;
use crate::{
    Link, LinkKind, Result,
    error::require,
    grid::{Cell, Landmarks, Side, Sides},
    memory,
    parameter::choices,
};

choices! {
    /// Which edges of a maze meet.
    pub enum Wrap {
        /// None do
        None = 0, "none", "None";
        /// The right edge meets the left
        X = 1, "x", "X";
        /// The top edge meets the bottom
        Y = 2, "y", "Y";
        /// Both pairs meet, which leaves no edge for an entrance
        Both = 3, "both", "X and Y";
    }
}

/// Two sides on the border that lie on each other when the maze is tiled.
pub type Seam = [(Cell, Side); 2];

impl Wrap {
    pub(crate) fn axes(self) -> [bool; 2] {
        [matches!(self, Self::X | Self::Both), matches!(self, Self::Y | Self::Both)]
    }

    /// The seams of each pair of edges that meet.
    pub(super) fn seams<G: Landmarks>(self, grid: &G) -> Result<Vec<Vec<Seam>>> {
        let shifts = (0..2)
            .filter(|&axis| self.axes()[axis])
            .filter_map(|axis| Some(DVec2::AXES[axis] * grid.period()[axis]?));
        let along = |shift: DVec2| {
            let sides =
                grid.border().flat_map(|spot| grid.outer_sides(spot).iter().map(move |side| (spot, side)));
            let seams = memory::gather(sides.filter_map(|(spot, side)| {
                let (middle, normal) = grid.doorway(spot, side);
                let other = grid.near((middle + normal * 0.45).truncate() - shift)?;
                let meets = |&back: &Side| {
                    grid.doorway(other, back).0.truncate().distance_squared(middle.truncate() - shift) < 1e-6
                };
                Some([(spot.cell, side), (other.cell, grid.outer_sides(other).iter().find(meets)?)])
            }))?;
            require!(
                !seams.is_empty(),
                Unsatisfiable,
                "`wrap` {} needs cells that touch both edges, and this outline or mask has none",
                self.name()
            );
            Ok(seams)
        };
        shifts.map(along).collect()
    }
}

impl<G: Landmarks> Site<'_, G> {
    /// Opens `count` of these seams on each floor, evenly spaced where they can be, or if that is 0 a
    /// random half.
    pub fn tunnels(&mut self, seams: &[Seam], all: &[Seam], count: u32) -> Result<()> {
        let wanted = if count == 0 { seams.len().div_ceil(2) } else { count as usize };
        require!(
            wanted <= seams.len(),
            Unsatisfiable,
            "`tunnels` must be from 0 to {} on this edge, not {count}",
            seams.len()
        );
        for level in 0..self.floors.levels() {
            let first = self.floors.first_on(level);
            let is_open =
                |site: &Self, seam: &Seam| site.open[(first + seam[0].0) as usize].contains(seam[0].1);
            let mut made = seams.iter().filter(|seam| is_open(self, seam)).count();
            let mut shuffled = memory::collect(seams.iter().copied())?;
            self.random.shuffle(&mut shuffled);
            let spaced = (0..count as usize).map(|index| seams[(2 * index + 1) * seams.len() / (2 * wanted)]);
            for seam in spaced.chain(shuffled) {
                let cells = seam.map(|(cell, _)| first + cell);
                if made >= wanted || is_open(self, &seam) || !self.closes_no_loop([cells]) {
                    continue;
                }
                for (image, (from, to)) in
                    self.orbit(cells[0]).into_iter().zip(self.orbit(cells[1])).enumerate()
                {
                    // `all` is sorted by the first cell, which is the one at the right or top.
                    let find = |from: Cell, to: Cell| {
                        let start = all.partition_point(|seam| seam[0].0 < from);
                        all[start..]
                            .iter()
                            .take_while(|seam| seam[0].0 == from)
                            .find(|seam| seam[1].0 == to)
                            .copied()
                    };
                    let found =
                        if image == 0 { Some(seam) } else { find(from, to).or_else(|| find(to, from)) };
                    if let Some(found) = found.filter(|found| !is_open(self, found)) {
                        made += usize::from(found[0].1 == seam[0].1 || self.images.is_empty());
                        self.open_seam(found.map(|(cell, side)| (first + cell, side)))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn open_seam(&mut self, ends: Seam) -> Result<()> {
        for (cell, side) in ends {
            self.open[cell as usize] |= Sides::only(side);
            self.keep_clear(cell);
        }
        self.sets.join(ends[0].0, ends[1].0);
        memory::push(&mut self.links, Link { kind: LinkKind::Wrap, ends })
    }
}
