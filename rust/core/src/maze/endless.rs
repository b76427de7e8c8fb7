//! A maze without end, in chunks. Each chunk is a maze of its own with doors in all four borders, so any
//! rectangle of them is connected. Two chunks draw the doors between them from the same numbers.

use super::{Entrance, Log, MazeRecipe};
use crate::{
    Progress, Result,
    grid::{AnyGrid, Cell, Rows, Sides},
    layout::{Contents, Links},
    memory,
    random::Random,
};

impl MazeRecipe {
    /// The numbers for a chunk's inside, or for the border after it along an axis.
    fn chunk_random(&self, [x, y]: [i64; 2], axis: Option<usize>) -> Random {
        let parts = [x as u64, y as u64, axis.map_or(0, |axis| axis as u64 + 1)];
        parts.into_iter().fold(Random::new(self.seed), |mut random, part| Random::new(random.bits() ^ part))
    }

    pub(super) fn join_chunks(&self, whole: &AnyGrid, log: Log, progress: Progress) -> Result<Contents> {
        let open = match whole {
            AnyGrid::Square(whole) => self.carve_chunks(whole, log, progress)?,
            AnyGrid::Hex(whole) => self.carve_chunks(whole, log, progress)?,
            _ => unreachable!("the recipe was checked"),
        };
        Ok(Contents {
            levels: 1,
            pieces: 1,
            start: 0,
            goal: open.len() as Cell - 1,
            links: Links::default(),
            open,
        })
    }

    fn carve_chunks<G: Rows>(&self, whole: &G, mut log: Log, progress: Progress) -> Result<Vec<Sides>> {
        let mut inside = Self { endless: false, entrance: Entrance::None, ..self.clone() };
        let (grid, size @ [width, height], count) =
            (inside.lattice()?, [self.width, self.height], self.chunks[0] * self.chunks[1]);
        let mut open: Vec<Sides> = memory::zeroed(whole.cell_count())?;
        for index in 0..count {
            let place = [index % self.chunks[0], index / self.chunks[0]];
            let chunk = [0, 1].map(|axis| i64::from(self.chunk[axis]) + i64::from(place[axis]));
            let cell = |[x, y]: [u32; 2]| whole.spot(place[0] * width + x, place[1] * height + y).cell;
            let stage = progress.stage(index as f32 / count as f32, (index + 1) as f32 / count as f32);
            stage.report(0.0)?;
            inside.seed = self.chunk_random(chunk, None).bits();
            let logged = log.as_ref().map_or(0, |log| log.len());
            let carved = inside.contents(&grid, log.as_deref_mut(), &mut Vec::new(), stage)?.open;
            for (y, row) in (0..).zip(carved.chunks(width as usize)) {
                open[cell([0, y]) as usize..][..row.len()].copy_from_slice(row);
            }
            for (own, _) in log.iter_mut().flat_map(|log| &mut log[logged..]) {
                *own = cell([*own % width, *own / width]);
            }

            let sides = [[G::PREVIOUS, G::NEXT], [whole.down(0)[0], whole.up(height - 1)[0]]];
            for (axis, is_far) in [(0, false), (0, true), (1, false), (1, true)] {
                let (mut before, mut door) = (chunk, [0; 2]);
                before[axis] -= i64::from(!is_far);
                door[axis] = (size[axis] - 1) * u32::from(is_far);
                let mut random = self.chunk_random(before, Some(axis));
                let bound =
                    |part: u32| (u64::from(part) * u64::from(size[1 - axis]) / u64::from(self.doors)) as u32;
                for part in 0..self.doors {
                    door[1 - axis] = random.within(bound(part), bound(part + 1) - 1);
                    open[cell(door) as usize] |= Sides::only(sides[axis][usize::from(is_far)]);
                }
            }
        }
        Ok(open)
    }
}
