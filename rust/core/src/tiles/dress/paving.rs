//! Square floor tiles under cells of another shape. They are laid in rows wherever a whole one fits, and
//! plain slabs fill the rest.

use glam::{IVec2, Vec2, ivec2};

use super::dresser::Dresser;
use crate::{
    Part, Result,
    grid::Outlines,
    memory,
    tiles::{
        Slot,
        survey::{Holds, Survey, flat},
    },
};

/// The square whose middle is at whole numbers, and that holds a point.
fn square_at(point: Vec2) -> IVec2 {
    (point + 0.5).floor().as_ivec2()
}

/// The squares that the box round some points touches.
fn squares_under(points: &[Vec2]) -> impl Iterator<Item = IVec2> + Clone + use<> {
    let low = square_at(points.iter().copied().fold(Vec2::INFINITY, Vec2::min));
    let high = square_at(points.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max));
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| ivec2(x, y)))
}

/// The part of a convex polygon that lies in a square.
fn clipped(polygon: &[Vec2], square: IVec2) -> Vec<Vec2> {
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().fold(polygon.to_vec(), |polygon, out| {
        let beyond = |at: Vec2| (at - square.as_vec2()).dot(out) - 0.5;
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            kept.extend((beyond(a) <= 0.0).then_some(a));
            kept.extend(
                (beyond(a) * beyond(b) < 0.0).then(|| a.lerp(b, beyond(a) / (beyond(a) - beyond(b)))),
            );
        }
        kept.dedup_by(|a, b| a.abs_diff_eq(*b, 1e-4));
        if kept.len() > 1 && kept[0].abs_diff_eq(kept[kept.len() - 1], 1e-4) {
            kept.pop();
        }
        kept
    })
}

impl Dresser<'_> {
    pub fn pave<G: Outlines>(&mut self, survey: &Survey<G>, slot: Slot, part: Part) -> Result<()> {
        let grid = survey.grid;
        let is_hole = |spot| part == Part::Floor && survey.holds(spot) == Holds::Opening;
        let holes = grid
            .spots()
            .filter(|&spot| is_hole(spot))
            .flat_map(|spot| (0..grid.edge_count(spot)).map(move |edge| (spot, edge)));
        let outline = memory::gather(
            survey.border().chain(holes).flat_map(|(spot, edge)| survey.lines(spot, edge, 0.0)),
        )?;
        let low = square_at(outline.as_flattened().iter().copied().fold(Vec2::INFINITY, Vec2::min));
        let size =
            square_at(outline.as_flattened().iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max)) - low + 2;
        let index = |square: IVec2| {
            let square = (square - low).clamp(IVec2::ZERO, size - 1);
            square.x as usize + square.y as usize * size.x as usize
        };

        // A square gets a tile if the outline is crossed an odd number of times to its left, and stays out of it.
        let mut laid: Vec<bool> = memory::zeroed(size.x as usize * size.y as usize)?;
        if self.picker.has(slot) {
            for &[a, b] in &outline {
                for y in a.y.min(b.y).ceil() as i32..a.y.max(b.y).ceil() as i32 {
                    let x = a.x + (b.x - a.x) * (y as f32 - a.y) / (b.y - a.y);
                    laid[index(ivec2(x.ceil() as i32, y))] ^= true;
                }
            }
            for row in laid.chunks_mut(size.x as usize) {
                (1..row.len()).for_each(|column| row[column] ^= row[column - 1]);
            }
            outline
                .iter()
                .flat_map(|line| squares_under(line))
                .for_each(|square| laid[index(square)] = false);
        }
        for square in
            squares_under(&[low.as_vec2(), (low + size - 1).as_vec2()]).filter(|&square| laid[index(square)])
        {
            self.put(slot, square.as_vec2(), 0.0)?;
        }

        for spot in grid.spots() {
            let (middle, corner) = (flat(grid.center(spot)), |edge| survey.point(spot, edge, 0.0, 0.0));
            let reach = (0..grid.edge_count(spot))
                .map(|edge| corner(edge).distance_squared(middle))
                .fold(0.0, f32::max)
                .sqrt();
            if is_hole(spot) {
                survey.rim(spot, self.inset()).try_for_each(|strip| self.slab(strip, part))?;
            } else if !self.picker.has(slot) {
                survey.polygons(spot).into_iter().try_for_each(|polygon| self.slab(polygon, part))?;
            } else if !squares_under(&[middle - reach, middle + reach]).all(|square| laid[index(square)]) {
                for polygon in survey.polygons(spot) {
                    let rest = squares_under(&polygon).filter(|&square| !laid[index(square)]);
                    let mut pieces =
                        rest.map(|square| clipped(&polygon, square)).filter(|piece| piece.len() > 2);
                    pieces.try_for_each(|piece| self.slab(piece, part))?;
                }
            }
        }
        Ok(())
    }
}
