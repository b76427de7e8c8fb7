//! A wall on each shut side, a post on each corner, and floors, on any flat grid.

use glam::{Vec3, vec3};

use super::dresser::{Dresser, heading, quarters};
use crate::{
    Part, Progress, Result,
    grid::{Edge, Outlines, Shape, Spot},
    layout::shut_edges,
    memory,
    tiles::{
        Slot,
        survey::{Holds, Survey, flat},
    },
};

/// Pieces that overlap differ in height by this share, so that their tops do not flicker.
const NUDGE: f32 = 0.0005;

impl Dresser<'_> {
    pub fn walls<G: Outlines>(&mut self, survey: &Survey<G>, progress: Progress) -> Result<()> {
        let (grid, is_square) = (survey.grid, survey.layout.grid().shape() == Shape::Square);
        // The three steps do not depend on each other, so each core can take its own.
        self.share(3, progress, &|own, mut steps, progress| {
            steps.try_for_each(|step| match step {
                0 => shut_edges(grid, survey.open, |spot, edge| {
                    progress.tick(spot.cell as usize, survey.open.len())?;
                    own.wall(survey, spot, edge, is_square)
                }),
                1 => own.posts_and_cells(survey, is_square),
                _ => own.slabs(survey, is_square),
            })
        })
    }

    fn posts_and_cells<G: Outlines>(&mut self, survey: &Survey<G>, is_square: bool) -> Result<()> {
        let grid = survey.grid;
        let mut has_post: Vec<bool> = memory::zeroed(grid.corner_count())?;
        for spot in grid.spots() {
            for edge in 0..grid.edge_count(spot) {
                let corner = grid.corner(spot, edge);
                if has_post[corner] || survey.is_bare(spot, edge) || survey.is_buried(spot, edge) {
                    continue;
                }
                has_post[corner] = true;
                let at = survey.point(spot, edge, 0.0, 0.0);
                if is_square {
                    self.put(Slot::Post, at, 0.0)?;
                } else {
                    let nudge = if grid.style().regular { 0.0 } else { NUDGE * (corner % 8) as f32 };
                    let angle = heading(survey.point(spot, edge, 0.125, 0.0) - at);
                    self.put_scaled(Slot::Post, at, angle, Vec3::ONE.with_z(1.0 + nudge))?;
                }
            }
            if survey.is_filled(spot) {
                self.solid_top(survey, spot)?;
            } else if survey.holds(spot) == Holds::Steps {
                self.stair(survey, spot)?;
            }
            if is_square {
                self.square_slabs(survey, spot)?;
            }
        }
        Ok(())
    }

    fn slabs<G: Outlines>(&mut self, survey: &Survey<G>, is_square: bool) -> Result<()> {
        for (slot, part, wanted) in
            [(Slot::Floor, Part::Floor, self.look.floor), (Slot::Ceiling, Part::Ceiling, self.covered)]
        {
            if wanted && !is_square {
                self.pave(survey, slot, part)?;
            }
            if wanted {
                self.skirt(survey, part)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn wall<G: Outlines>(
        &mut self,
        survey: &Survey<G>,
        spot: Spot,
        edge: Edge,
        is_square: bool,
    ) -> Result<()> {
        if survey.is_buried(spot, edge) {
            return Ok(());
        } else if is_square {
            // The front of an outer wall faces out.
            return self.put(Slot::Wall, survey.point(spot, edge, 0.5, 0.0), quarters(edge as u8 + 1));
        }
        // Chords overlap, or the outside of each bend would gape.
        let chords = survey.chords(spot, edge);
        let overlap = if chords > 1 { self.inset() / 2.0 } else { 0.0 };
        survey.lines(spot, edge, 0.0).enumerate().try_for_each(|(index, [from, to])| {
            let scale = vec3(from.distance(to).max(1e-3) + overlap, 1.0, 1.0 - NUDGE * (index % 2) as f32);
            self.put_scaled(Slot::Wall, from.midpoint(to), heading(to - from), scale)
        })
    }

    /// Covers a cell that is solid wall, a little below the tops of the walls round it.
    fn solid_top<G: Outlines>(&mut self, survey: &Survey<G>, spot: Spot) -> Result<()> {
        let (cell, height) = (self.sizes.cell, self.sizes.height);
        survey.polygons(spot).into_iter().try_for_each(|polygon| {
            self.build(&crate::Hull::prism(
                polygon.into_iter().map(|at| at * cell),
                [0.9 * height, 0.97 * height],
                Part::WallSide,
            ))
        })
    }

    #[inline(always)]
    fn square_slabs<G: Outlines>(&mut self, survey: &Survey<G>, spot: Spot) -> Result<()> {
        let at = flat(survey.grid.center(spot));
        if survey.holds(spot) == Holds::Opening {
            self.put(Slot::Opening, at, quarters(survey.open[spot.cell as usize].pick(0) + 1))?;
        } else if self.look.floor {
            let in_room = survey.is_room(spot) && self.picker.has(Slot::RoomFloor);
            self.put(if in_room { Slot::RoomFloor } else { Slot::Floor }, at, 0.0)?;
        }
        if self.covered { self.put(Slot::Ceiling, at, 0.0) } else { Ok(()) }
    }

    /// Slabs end on the middle of the outer wall, and this carries them on to its outside.
    fn skirt<G: Outlines>(&mut self, survey: &Survey<G>, part: Part) -> Result<()> {
        let inset = self.inset();
        let mut last_outer = rustc_hash::FxHashMap::default();
        for (spot, edge) in survey.border() {
            let mut ends = [glam::Vec2::ZERO; 2];
            for (index, [from, to]) in survey.lines(spot, edge, 0.0).enumerate() {
                let out = -(to - from).normalize_or_zero().perp() * inset;
                self.slab([from + out, to + out, to, from], part)?;
                ends = [if index == 0 { from + out } else { ends[0] }, to + out];
            }
            // Where the border bends outward, a wedge is left between two strips.
            for (end, corner) in survey.ends(spot, edge).into_iter().enumerate() {
                memory::grow(&mut last_outer, 1)?;
                let Some(other) = last_outer.insert(corner, ends[end]) else { continue };
                let at = survey.point(spot, edge, end as f32, 0.0);
                let [a, b] =
                    if end == 0 { [other, ends[0]] } else { [ends[1], other] }.map(|outer| outer - at);
                if a.perp_dot(b) > 0.01 * inset * inset {
                    let reach = inset * inset / (inset * inset + a.dot(b)).max(0.25 * inset * inset);
                    self.slab([at, at + a, at + (a + b) * reach, at + b], part)?;
                }
            }
        }
        Ok(())
    }
}
