//! What each cell may still hold. Between calls, every option of a cell fits some option of each neighbour.

use super::{
    PartialCells,
    field::{Field, OUTSIDE},
    options::Options,
    rules::Rules,
    support::Support,
};
use crate::{Error, Message, Progress, Result, memory, random::Random};

/// The most cells that are decided together.
pub const PATCH: usize = 256;
const DECIDED: i16 = i16::MAX;

/// A cell whose options all clash with those of a neighbour.
#[derive(Clone, Copy)]
pub struct Clash<const W: usize> {
    pub cell: u32,
    own: Options<W>,
    /// The neighbour, its side that faces the cell, and its options.
    from: (u32, usize, Options<W>),
}

pub struct Wave<'a, const W: usize> {
    pub rules: &'a Rules<'a>,
    pub field: Field,
    pub cells: Vec<Options<W>>,
    /// What each cell may hold before any choice is made.
    pub fresh: Vec<Options<W>>,
    pub random: Random,
    neighbors: Vec<u32>,
    support: Support<W>,
    weights: Vec<u32>,
    /// Cells that have changed, each with what it held: the work still to do, and the way back.
    changes: Vec<(u32, Options<W>)>,
    /// Each cell's place in the patch, or `PATCH`.
    places: Vec<u16>,
    /// For each place, its cell's number of options above the place itself, so that the least is the next to decide.
    keys: [i16; PATCH + 1],
}

impl<'a, const W: usize> Wave<'a, W> {
    pub fn new(rules: &'a Rules, field: Field, weights: Vec<u32>, seed: u64) -> Result<Self> {
        let all = (0..rules.variants.len()).collect();
        Ok(Self {
            rules,
            field,
            cells: memory::collect(std::iter::repeat_n(all, field.len()))?,
            fresh: Vec::new(),
            random: Random::new(seed),
            neighbors: field.neighbors()?,
            support: Support::new(rules),
            weights,
            changes: Vec::new(),
            places: memory::collect(std::iter::repeat_n(PATCH as u16, field.len()))?,
            keys: [DECIDED; PATCH + 1],
        })
    }

    /// The variants for which something holds.
    pub fn those(&self, holds: impl Fn(usize) -> bool) -> Options<W> {
        (0..self.rules.variants.len()).filter(|&variant| holds(variant)).collect()
    }

    /// The cell toward each side, or [`OUTSIDE`].
    #[inline(always)]
    pub fn around(&self, cell: u32) -> &[u32] {
        let sides = self.rules.beside.len();
        &self.neighbors[cell as usize * sides..][..sides]
    }

    /// What a decided cell holds.
    #[inline(always)]
    pub fn variant(&self, cell: u32) -> usize {
        self.cells[cell as usize].first().expect("no cell is ever left empty")
    }

    /// Takes the cells as they stand for those that every later choice starts from.
    pub fn settle(&mut self) -> Result<()> {
        // Most cells hold the same, and where that supports itself they have nothing to pass on.
        let usual = self.cells[self.field.cell(self.field.size.map(|size| size / 2)) as usize];
        let is_stable =
            self.support.of(usual)[..self.rules.beside.len()].iter().all(|&own| own & usual == usual);
        for cell in 0..self.cells.len() as u32 {
            let is_usual = |&cell: &u32| cell == OUTSIDE || self.cells[cell as usize] == usual;
            if !(is_stable && is_usual(&cell) && self.around(cell).iter().all(is_usual)) {
                self.spread(&[cell])
                    .map_err(|clash| Error::Unsatisfiable(self.explain(&clash, "no map is possible")))?;
            }
        }
        self.fresh = memory::collect(self.cells.iter().copied())?;
        Ok(())
    }

    #[inline(always)]
    fn set(&mut self, cell: u32, options: Options<W>) {
        let (place, count) = (self.places[cell as usize], options.len().min(126) as i16);
        self.cells[cell as usize] = options;
        self.keys[usize::from(place).min(PATCH)] =
            if count == 1 { DECIDED } else { count << 8 | place as i16 };
    }

    /// Passes the changes on until all is in step, or takes them all back.
    #[inline(always)]
    fn propagate(&mut self) -> Result<(), Clash<W>> {
        let (mut done, sides) = (0, self.rules.beside.len());
        while let Some(&(from, _)) = self.changes.get(done) {
            let theirs = self.cells[from as usize];
            for (side, fitting) in self.support.of(theirs).into_iter().enumerate().take(sides) {
                let cell = self.neighbors[from as usize * sides + side];
                let Some(&own) = self.cells.get(cell as usize).filter(|&&own| own & fitting != own) else {
                    continue;
                };
                if (own & fitting).is_empty() {
                    while let Some((changed, before)) = self.changes.pop() {
                        self.set(changed, before);
                    }
                    return Err(Clash { cell, own, from: (from, side, theirs) });
                }
                self.changes.push((cell, own));
                self.set(cell, own & fitting);
            }
            done += 1;
        }
        self.changes.clear();
        Ok(())
    }

    fn spread(&mut self, from: &[u32]) -> Result<(), Clash<W>> {
        self.changes.extend(from.iter().map(|&cell| (cell, self.cells[cell as usize])));
        self.propagate()
    }

    /// Leaves a cell just these options, unless that leads to a clash.
    #[inline(always)]
    pub fn narrow(&mut self, cell: u32, options: Options<W>) -> Result<(), Clash<W>> {
        self.changes.push((cell, self.cells[cell as usize]));
        self.set(cell, options);
        self.propagate()
    }

    /// Returns whether a complete map lies within the initial domains, and every edge of it fits.
    pub fn allows_cells(&self, cells: &[u16]) -> bool {
        self.fresh.iter().zip(cells).all(|(domain, &variant)| domain.contains(variant.into()))
            && self.rules.find_contradiction(cells, &self.neighbors).is_none()
    }

    /// Assigns each cell its `preferred` variant, except where that propagates to a contradiction.
    pub fn assign_preferred(&mut self, preferred: &[PartialCells], progress: Progress) -> Result<()> {
        for cells in preferred {
            for (cell, variant) in (0..).zip(cells) {
                if cell % 4096 == 0 {
                    progress.report(0.0)?;
                }
                let domain = self.cells[cell as usize];
                if let Some(variant) = variant.map(usize::from)
                    && domain.contains(variant)
                    && domain.len() > 1
                {
                    // `narrow` reverts a contradiction, which leaves the cell to the solver.
                    _ = self.narrow(cell, Options::only(variant));
                }
            }
        }
        Ok(())
    }

    /// Forgets the choices in an area. What its surroundings rule out stays ruled out.
    pub fn reopen(&mut self, area: &[u32]) {
        area.iter().for_each(|&cell| self.cells[cell as usize] = self.fresh[cell as usize]);
        let is_narrowed =
            |cell: &u32| *cell != OUTSIDE && self.cells[*cell as usize] != self.fresh[*cell as usize];
        let rim: Vec<u32> =
            area.iter().flat_map(|&cell| self.around(cell)).copied().filter(is_narrowed).collect();
        assert!(self.spread(&rim).is_ok(), "what the area held before is still possible");
    }

    /// Decides up to [`PATCH`] cells, those with the fewest options first, until one can hold nothing.
    pub fn decide(&mut self, patch: &mut [u32]) -> Result<(), Clash<W>> {
        self.random.shuffle(patch);
        self.keys.fill(DECIDED);
        for (place, &cell) in (0..).zip(&*patch) {
            self.places[cell as usize] = place;
            self.set(cell, self.cells[cell as usize]);
        }
        let result = loop {
            let least = self.keys[..PATCH].iter().fold(DECIDED, |least, &key| least.min(key));
            if least == DECIDED {
                break Ok(());
            }
            let cell = patch[usize::from(least as u8)];
            let options = self.cells[cell as usize];
            let chosen = self.pick(options);
            if self.narrow(cell, chosen).is_err()
                && let Err(clash) = self.narrow(cell, options & !chosen)
            {
                break Err(clash);
            }
        };
        patch.iter().for_each(|&cell| self.places[cell as usize] = PATCH as u16);
        result
    }

    /// One of the options, by weight.
    #[inline(always)]
    pub fn pick(&mut self, options: Options<W>) -> Options<W> {
        let draw = self.random.below(options.iter().map(|variant| self.weights[variant]).sum());
        let (mut below, mut chosen) = (0, 0);
        for variant in options.iter() {
            chosen = std::hint::select_unpredictable(below <= draw, variant, chosen);
            below += self.weights[variant];
        }
        Options::only(chosen)
    }

    /// Describes a contradiction, after the `verdict` on the whole map.
    pub fn explain(
        &self,
        &Clash { cell, own, from: (from, side, theirs) }: &Clash<W>,
        verdict: &str,
    ) -> Message {
        let (sides, back) = (self.field.grid.sides(), self.field.grid.opposite(side));
        Message::from(format!(
            "{verdict}: no tile left for {} ({}) has a {} side that fits the {} side of a tile left for {} ({})",
            self.field.name(cell),
            self.rules.names(own.iter()),
            sides[back],
            sides[side],
            self.field.name(from),
            self.rules.names(theirs.iter()),
        ))
    }
}
