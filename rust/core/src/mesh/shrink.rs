//! Shrinks each cell of one floor by half a wall, and links the corners into [`Points`].
//!
//! A cell's points go edge by edge: one at the start of each segment of the edge, and one more at its
//! end if a wall butts on there.

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{
    Look, Topology,
    points::{FLAG_BITS, KEPT, Point, Points, Region, STRIP, UNLINKED},
};
use crate::{
    Result,
    grid::{Cell, Edge, Outlines, Side, Sides, Spot},
    memory,
};

/// Cells for one task. The result does not depend on it.
const CHUNK: usize = 1 << 12;

pub struct Floor<'a, G> {
    pub grid: &'a G,
    pub look: &'a Look,
    pub open: &'a [Sides],
    /// The open sides of this floor and of those joined to it, whose rims must have the same vertices.
    pub open_anywhere: &'a [Sides],
    /// For each cell, the flags that all of its points have; empty if none has any.
    pub flags: &'a [u8],
}

/// The parts of the arrays that one task writes.
struct Share<'a> {
    points: &'a mut [Point],
    of_vertex: &'a mut [u32],
    positions: &'a mut [Vec3],
    ups: &'a mut [Vec3],
    cells: &'a mut [Cell],
    first_point: u32,
    first_vertex: u32,
}

impl<G: Outlines> Floor<'_, G> {
    pub fn points(&self) -> Result<Points> {
        let (grid, count) = (self.grid, self.open.len());
        let mut firsts = memory::reserved(count + 1)?;
        firsts.push(0);
        firsts.extend(grid.spots().scan(0, |total, spot| {
            *total += self.offset(spot, grid.edge_count(spot));
            Some(*total)
        }));
        let border = self.border(&firsts)?;
        let chunks: Vec<_> =
            (0..count.div_ceil(CHUNK)).map(|chunk| chunk * CHUNK..count.min((chunk + 1) * CHUNK)).collect();
        let sizes: Vec<[usize; 2]> = (chunks.par_iter())
            .map(|cells| {
                let points = (firsts[cells.end] - firsts[cells.start]) as usize;
                let dropped: u32 = cells.clone().map(|cell| self.dropped(grid.at(cell as Cell)).len()).sum();
                [points, points - dropped as usize]
            })
            .collect();

        // Each segment of the border adds up to three points outside.
        fn array<T: Zeroable>(wanted: bool, len: usize, border: usize) -> Result<Vec<T>> {
            let mut items = memory::zeroed(if wanted { len + 3 * border } else { 0 })?;
            items.truncate(len);
            Ok(items)
        }
        let [point_count, vertex_count] =
            [0, 1].map(|index| sizes.iter().map(|size| size[index]).sum::<usize>());
        let style = grid.style();
        let mut points = Points {
            all: array(true, point_count, border.len())?,
            of_vertex: array(true, vertex_count, border.len())?,
            positions: array(true, vertex_count, border.len())?,
            ups: array(!style.flat, vertex_count, border.len())?,
            cells: array(self.look.has_cell_data(), vertex_count, border.len())?,
            firsts,
            first_inner: 0,
            merges: false,
            style,
        };

        fn front<'a, T>(items: &mut &'a mut [T], len: usize) -> &'a mut [T] {
            items.split_off_mut(..len).unwrap_or_default()
        }
        let (mut all, mut of_vertex, mut cells) =
            (&mut points.all[..], &mut points.of_vertex[..], &mut points.cells[..]);
        let (mut positions, mut ups, firsts) =
            (&mut points.positions[..], &mut points.ups[..], &points.firsts[..]);
        let mut first_vertex = 0;
        rayon::scope(|scope| {
            for (chunk, &[point_count, vertex_count]) in chunks.into_iter().zip(&sizes) {
                let mut share = Share {
                    points: front(&mut all, point_count),
                    of_vertex: front(&mut of_vertex, vertex_count),
                    positions: front(&mut positions, vertex_count),
                    ups: front(&mut ups, vertex_count),
                    cells: front(&mut cells, vertex_count),
                    first_point: firsts[chunk.start],
                    first_vertex,
                };
                first_vertex += vertex_count as u32;
                scope.spawn(move |_| {
                    chunk.fold(0, |vertex, cell| {
                        self.link_cell(grid.at(cell as Cell), firsts, &mut share, vertex)
                    });
                });
            }
        });
        self.link_outside(&border, &mut points)?;
        points.merges = points.of_vertex.len() < points.all.len();
        points.move_inner_vertices_last()?;
        Ok(points)
    }

    /// Half a wall, in cell units.
    #[inline(always)]
    pub(super) fn inset(&self) -> f64 {
        self.look.wall_thickness / self.look.scale(self.grid.style()) / 2.0
    }

    /// How many of a cell's points come before an edge.
    #[inline(always)]
    pub(super) fn offset(&self, spot: Spot, edge: Edge) -> u32 {
        if !self.grid.style().curved {
            return edge;
        }
        (0..edge).map(|edge| self.grid.segments(spot, edge)).sum::<u32>()
            + (self.grid.butted(spot) & Sides::all(edge as Side)).len()
    }

    /// A point in cell units as a position in the mesh.
    #[inline(always)]
    pub(super) fn scaled(&self, spot: Spot, edge: Edge, point: DVec3) -> Vec3 {
        let mut position = point * self.look.scale(self.grid.style());
        if !self.grid.style().flat {
            position += self.grid.up(spot, edge) * self.look.lift(self.grid, spot);
        }
        position.as_vec3()
    }

    #[inline(always)]
    fn flags(&self, spot: Spot) -> u32 {
        self.flags.get(spot.cell as usize).map_or(0, |&flags| flags.into())
    }

    /// The sides of a cell whose first point needs no vertex: a wall passes an open side there.
    #[inline(always)]
    fn dropped(&self, spot: Spot) -> Sides {
        let count = self.grid.side_count(spot);
        let following = |sides: Sides| Sides(sides.0 << 1 | sides.0 >> (count - 1)) & Sides::all(count);
        let open = self.open[spot.cell as usize];
        let [starts, ends] = self.grid.runs_on(spot);
        let dropped = (starts & !open & following(open)) | (following(ends & !open) & open);
        dropped.when(self.look.topology == Topology::Merged && self.flags(spot) == 0)
    }

    /// Writes a cell's points, and its vertices from `vertex` on. Returns the vertex after them.
    #[inline(always)]
    fn link_cell(&self, spot: Spot, firsts: &[u32], share: &mut Share, mut vertex: usize) -> usize {
        let (grid, inset) = (self.grid, self.inset());
        let first = firsts[spot.cell as usize];
        let len = self.offset(spot, grid.edge_count(spot));
        let (open, dropped, flags) = (self.open[spot.cell as usize], self.dropped(spot), self.flags(spot));
        let points = &mut share.points[(first - share.first_point) as usize..][..len as usize];
        // A step round the cell gives its first point the next in the cell, and its second point the
        // next round the post.
        let mut at = 0;
        for edge in 0..grid.edge_count(spot) {
            let (segments, side) = (grid.segments(spot, edge), grid.side_of(spot, edge));
            let is = |sides: Sides| !(sides & side).is_empty();
            let opposite = grid
                .across(spot, edge)
                .map(|(next, back)| firsts[next.cell as usize] + self.offset(next, back));
            for index in 0..segments + u32::from(is(grid.butted(spot))) {
                let to = if at + 1 == len { 0 } else { at + 1 };
                let is_segment = index < segments;
                let kept = index > 0 || !is(dropped);
                let start = &mut points[at as usize];
                start.next[Region::Floor as usize] = first + to;
                start.tag |= (share.first_vertex + vertex as u32) << FLAG_BITS
                    | flags
                    | (KEPT * u32::from(kept))
                    | (STRIP[Region::Floor as usize] * u32::from(is_segment & is(open)));
                let end = &mut points[to as usize];
                end.next[Region::Wall as usize] = match is_segment {
                    true => opposite.map_or(UNLINKED, |opposite| opposite + segments - 1 - index),
                    false => first + at,
                };
                end.tag |= STRIP[Region::Wall as usize] * u32::from(is_segment & !is(open));
                // Written whether kept or not, which is cheaper than a branch where walls are straight.
                if vertex < share.of_vertex.len() && (kept || !grid.style().curved) {
                    share.of_vertex[vertex] = first + at;
                    share.positions[vertex] = self.scaled(
                        spot,
                        edge,
                        grid.point(spot, edge, f64::from(index) / f64::from(segments), inset),
                    );
                    if !grid.style().flat {
                        share.ups[vertex] = grid.up(spot, edge).as_vec3();
                    }
                    if let Some(cell) = share.cells.get_mut(vertex) {
                        *cell = spot.cell;
                    }
                }
                vertex += usize::from(kept);
                at += 1;
            }
        }
        vertex
    }
}
