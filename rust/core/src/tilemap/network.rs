//! Tiles that hang together: paths, which must be one piece, and blocks, which must reach the ground.

use super::{field::OUTSIDE, mending::Mender, options::Options, wave::Wave};
use crate::{Result, memory, sets::Sets, tiles::AIR};

/// Within a tile, all the sides that belong to a network are joined.
pub struct Network<const W: usize> {
    members: Options<W>,
    /// For each side, the variants that lead on there.
    ports: [Options<W>; 6],
}

impl<const W: usize> Network<W> {
    pub fn of_label(wave: &Wave<W>, label: &str) -> Self {
        let (rules, labelled) = (wave.rules, wave.showing(label));
        let any = labelled.iter().fold(Options::NONE, |any, &own| any | own);
        let members = wave.those(|variant| {
            rules.of_tile[rules.variants[variant].tile as usize].clone().any(|own| any.contains(own))
        });
        let inner = |side: usize| members & wave.those(|variant| rules.faces[variant][side].is_inner());
        Self { members, ports: std::array::from_fn(|side| labelled[side] | inner(side)) }
    }

    pub fn of_solids(wave: &Wave<W>) -> Self {
        let members = wave.those(|variant| variant + 1 < wave.rules.variants.len());
        Self { members, ports: wave.showing(AIR).map(|air| members & !air) }
    }

    fn has(&self, wave: &Wave<W>, cell: u32) -> bool {
        self.members.contains(wave.variant(cell))
    }

    /// The cells of each piece, lowest first, and the sets that they form.
    fn pieces(&self, wave: &Wave<W>) -> Result<(Vec<Vec<u32>>, Sets)> {
        let mut sets = Sets::new(wave.cells.len())?;
        let cells = memory::gather((0..wave.cells.len() as u32).filter(|&cell| self.has(wave, cell)))?;
        for &cell in &cells {
            for (ports, &next) in self.ports.iter().zip(wave.around(cell)) {
                if next != OUTSIDE && ports.contains(wave.variant(cell)) && self.has(wave, next) {
                    sets.join(cell, next);
                }
            }
        }
        let mut rooted = memory::collect(cells.iter().map(|&cell| (sets.root(cell), cell)))?;
        rooted.sort_unstable();
        let pieces = rooted.chunk_by(|a, b| a.0 == b.0).map(|piece| piece.iter().map(|own| own.1).collect());
        Ok((memory::gather(pieces)?, sets))
    }

    /// Returns whether the network has at most one connected component.
    pub fn is_connected(&self, wave: &Wave<W>) -> Result<bool> {
        Ok(self.pieces(wave)?.0.len() < 2)
    }

    /// Returns whether every connected component reaches the lowest layer.
    pub fn is_grounded(&self, wave: &Wave<W>) -> Result<bool> {
        Ok(self.pieces(wave)?.0.iter().all(|component| wave.field.place(component[0])[2] == 0))
    }

    /// The variants that lead on wherever a cell does now. `exactly` bars them from leading anywhere else,
    /// but for the sides that are `added`.
    fn keeping(&self, wave: &Wave<W>, cell: u32, exactly: bool, added: impl Fn(u32) -> bool) -> Options<W> {
        let sides = self.ports.iter().zip(wave.around(cell));
        sides.fold(!Options::NONE, |allowed, (&ports, &next)| {
            if ports.contains(wave.variant(cell)) || added(next) {
                allowed & ports
            } else if exactly {
                allowed & !ports
            } else {
                allowed
            }
        })
    }
}

impl<const W: usize> Mender<'_, '_, W> {
    /// Takes a piece away. What lies round it keeps its own connections.
    fn erase(&mut self, network: &Network<W>, piece: &[u32], reach: u32, exactly: bool) -> Result<bool> {
        self.rework(piece, reach, |wave, cell| match piece.binary_search(&cell) {
            Ok(_) => !network.members,
            Err(_) => network.keeping(wave, cell, exactly, |_| false),
        })
    }

    /// Works on the blocks that nothing holds up, and tells of one.
    pub fn ground(&mut self, solids: &Network<W>, reach: u32) -> Result<Option<String>> {
        let (field, mut fault) = (self.wave.field, None);
        for piece in solids.pieces(self.wave)?.0.iter().filter(|piece| field.place(piece[0])[2] > 0) {
            let name = &self.wave.rules.tile_of(self.wave.variant(piece[0])).name;
            fault = Some(format!("nothing holds up {name} in {}", field.name(piece[0])));
            self.erase(solids, piece, reach - 1, true)?;
        }
        Ok(fault)
    }

    /// Works on the pieces of a path, and tells of two that were apart.
    pub fn join(
        &mut self,
        paths: &Network<W>,
        label: &str,
        reach: u32,
        round: u32,
    ) -> Result<Option<String>> {
        let (mut pieces, mut sets) = paths.pieces(self.wave)?;
        if pieces.len() < 2 {
            return Ok(None);
        }
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        let [main, other] = [0, 1].map(|piece| self.wave.field.name(pieces[piece][0]));
        if round >= 6 && round % 2 == 1 {
            // What could not be joined in the first rounds may go instead.
            self.is_lenient = round % 8 == 3;
            for piece in &pieces[1..] {
                self.erase(paths, piece, reach - 1, round % 4 == 1)?;
            }
            self.is_lenient = false;
        } else {
            let (mut gaps, back) = self.gaps(&pieces)?;
            self.wave.random.shuffle(&mut gaps);
            gaps.sort_by_key(|gap| gap.map(|cell| back[cell as usize].steps).iter().sum::<u32>());
            let mut failures = 0;
            for gap in gaps {
                let [a, b] = gap.map(|cell| back[cell as usize].source);
                if sets.root(a) == sets.root(b) || failures > 2000 {
                    continue;
                }
                let home = |cell: u32| {
                    std::iter::successors(Some(cell), |&cell| {
                        Some(back[cell as usize]).filter(|own| own.steps > 0).map(|own| own.next)
                    })
                };
                let mut route: Vec<u32> = home(gap[0]).collect();
                route.reverse();
                route.extend(home(gap[1]));
                let mut steps: Vec<[u32; 2]> =
                    route.windows(2).flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]]).collect();
                steps.sort_unstable();
                let mut attempt = |exactly| {
                    self.rework(&route, reach, |wave, cell| {
                        paths.keeping(wave, cell, exactly, |next| steps.binary_search(&[cell, next]).is_ok())
                    })
                };
                let is_joined = attempt(true)? || attempt(false)?;
                failures = if sets.join_if(is_joined, a, b) { 0 } else { failures + 1 };
            }
        }
        Ok(Some(format!("the {label} in {other} cannot be joined to that in {main}")))
    }

    /// Neighbouring cells whose nearest pieces differ, and each cell's way to its nearest.
    fn gaps(&self, pieces: &[Vec<u32>]) -> Result<(Vec<[u32; 2]>, Vec<Way>)> {
        let unreached = Way { source: OUTSIDE, next: OUTSIDE, steps: 0 };
        let mut ways = memory::collect(std::iter::repeat_n(unreached, self.wave.cells.len()))?;
        let (mut queue, mut gaps, mut done) = (memory::reserved(ways.len())?, Vec::new(), 0);
        for piece in pieces {
            piece.iter().for_each(|&cell| ways[cell as usize].source = piece[0]);
            queue.extend_from_slice(piece);
        }
        while let Some(&cell) = queue.get(done) {
            let own = ways[cell as usize];
            for &next in self.wave.around(cell).iter().filter(|&&next| next != OUTSIDE) {
                if ways[next as usize].source == OUTSIDE {
                    ways[next as usize] = Way { next: cell, steps: own.steps + 1, ..own };
                    queue.push(next);
                } else if ways[next as usize].source != own.source {
                    memory::push(&mut gaps, [cell, next])?;
                }
            }
            done += 1;
        }
        Ok((gaps, ways))
    }
}

/// From a cell to the nearest piece of a path.
#[derive(Clone, Copy)]
struct Way {
    /// The first cell of that piece.
    source: u32,
    next: u32,
    steps: u32,
}
