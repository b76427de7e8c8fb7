//! Completes the posts on the border with the points on the far side of the outer wall.

use glam::DVec3;

use super::{
    Topology,
    points::{FLAG_BITS, KEPT, OUTSIDE, Point, Points, Region, STRIP, UNLINKED},
    shrink::Floor,
};
use crate::{
    Result,
    grid::{Edge, Outlines, Spot},
    memory,
};

const FLOOR: usize = Region::Floor as usize;
const WALL: usize = Region::Wall as usize;

/// One straight piece of an edge on the border.
#[derive(Clone, Copy)]
pub struct Segment {
    spot: Spot,
    edge: Edge,
    /// Its number within the edge.
    index: u32,
    /// Its first point.
    from: u32,
}

/// The outer face of the wall at one end of a segment.
struct Face {
    point: DVec3,
    normal: DVec3,
    /// The way the segment runs.
    along: DVec3,
    /// Whether the point needs no vertex if the face goes straight on from it.
    runs_on: bool,
}

impl<G: Outlines> Floor<'_, G> {
    /// The segments on the border, in the order of their points.
    pub(super) fn border(&self, firsts: &[u32]) -> Result<Vec<Segment>> {
        let (grid, mut border) = (self.grid, Vec::new());
        for spot in grid.border() {
            for edge in (0..grid.edge_count(spot)).filter(|&edge| grid.across(spot, edge).is_none()) {
                let first = firsts[spot.cell as usize] + self.offset(spot, edge);
                for index in 0..grid.segments(spot, edge) {
                    memory::push(&mut border, Segment { spot, edge, index, from: first + index })?;
                }
            }
        }
        Ok(border)
    }

    pub(super) fn link_outside(&self, border: &[Segment], points: &mut Points) -> Result<()> {
        // For each segment, the points outside its end and its start.
        let mut outer: Vec<[u32; 2]> = memory::zeroed(border.len())?;
        for (leaving, arriving) in self.pair_up(border, points)? {
            let first = points.all.len() as u32;
            self.add_outside(&border[arriving], &border[leaving], points);
            let (last, inner_end) = (points.all.len() - 1, points.next(Region::Floor, border[arriving].from));
            let shut = !points.has_strip(Region::Floor, border[leaving].from);
            points.all[inner_end as usize].next[WALL] = first;
            points.all[last].next[WALL] = border[leaving].from;
            points.all[last].tag |= STRIP[WALL] * u32::from(shut);
            (outer[arriving][0], outer[leaving][1]) = (first, last as u32);
        }
        for ([end, start], segment) in outer.into_iter().zip(border) {
            let gap = points.has_strip(Region::Floor, segment.from);
            points.all[end as usize].next[FLOOR] = start;
            points.all[end as usize].tag |= STRIP[FLOOR] * u32::from(gap);
        }
        Ok(())
    }

    /// Each segment, with the one that arrives where it starts.
    fn pair_up(&self, border: &[Segment], points: &Points) -> Result<Vec<(usize, usize)>> {
        let mut ends = memory::collect(
            border
                .iter()
                .enumerate()
                .map(|(index, segment)| (points.next(Region::Floor, segment.from), index)),
        )?;
        ends.sort_unstable();
        let mut pairs = memory::collect(border.iter().enumerate().map(|(leaving, segment)| {
            let mut last = segment.from;
            while points.next(Region::Wall, last) != UNLINKED {
                last = points.next(Region::Wall, last);
            }
            (leaving, ends[ends.partition_point(|&(end, _)| end < last)].1)
        }))?;

        // Where cells touch at a corner only, they share one post, and the outside lies between them.
        let corner = |&(leaving, _): &(usize, usize)| {
            let Segment { spot, edge, index, from } = border[leaving];
            if index == 0 { (self.grid.corner(spot, edge), 0) } else { (usize::MAX, from) }
        };
        pairs.sort_by_cached_key(corner);
        for fans in pairs.chunk_by_mut(|a, b| corner(a) == corner(b)).filter(|fans| fans.len() > 1) {
            let angle =
                |&(leaving, _): &(usize, usize)| self.face(&border[leaving], 0).along.truncate().to_angle();
            fans.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            for index in (1..fans.len()).rev() {
                (fans[index].1, fans[index - 1].1) = (fans[index - 1].1, fans[index].1);
            }
        }
        Ok(pairs)
    }

    /// `end` is 0 for a segment's start and 1 for its end.
    fn face(&self, segment: &Segment, end: u32) -> Face {
        let (grid, Segment { spot, edge, index, .. }) = (self.grid, *segment);
        let (segments, side) = (grid.segments(spot, edge), grid.side_of(spot, edge));
        let point = grid.outer_point(spot, edge, f64::from(index + end) / f64::from(segments), self.inset());
        let normal = grid.normal(spot, edge, point);
        let along = match grid.style().flat {
            true => DVec3::Z.cross(normal),
            false => (grid.point(spot, edge, 1.0, 0.0) - grid.point(spot, edge, 0.0, 0.0)).normalize(),
        };
        let straight_wall = side & grid.runs_on(spot)[end as usize] & !self.open_anywhere[spot.cell as usize];
        let runs_on = self.look.topology == Topology::Merged
            && index + end == end * segments
            && !straight_wall.is_empty();
        Face { point, normal, along, runs_on }
    }

    /// Adds the one to three points that lead the outer face from one segment to the next.
    fn add_outside(&self, arriving: &Segment, leaving: &Segment, points: &mut Points) {
        let (before, after) = (self.face(arriving, 1), self.face(leaving, 0));
        let mut add = |position: DVec3, kept: bool, beside: &Segment| {
            let (point, vertex) = (points.all.len() as u32, points.of_vertex.len() as u32);
            points.all.push(Point {
                next: [UNLINKED, point + 1],
                tag: vertex << FLAG_BITS | OUTSIDE | (KEPT * u32::from(kept)),
            });
            if kept {
                points.of_vertex.push(point);
                points.positions.push(self.scaled(leaving.spot, leaving.edge, position));
                points
                    .ups
                    .extend((!points.style.flat).then(|| self.grid.up(leaving.spot, leaving.edge).as_vec3()));
                points.cells.extend(self.look.has_cell_data().then_some(beside.spot.cell));
            }
        };

        // The two faces meet this far on from the first point, and this far back from the second.
        let (between, turn, cosine) =
            (after.point - before.point, before.along.dot(after.normal), before.along.dot(after.along));
        let (on, back) =
            (between.dot(after.normal) / turn, between.dot(before.normal) / after.along.dot(before.normal));
        let mitre = before.point + before.along * on;
        // Flat, irregular cells have masked neighbours all round, whose corners the points already are.
        let exact = self.grid.style().flat && !self.grid.style().regular;
        let room = if exact { between.length() } else { between.dot(before.along + after.along) };
        if room < 1e-3 * between.length().max(1e-3 * self.inset()) {
            // A hollow corner, or a joint within an arc: the faces meet in one point.
            let sound = turn < -0.3 && on.abs() < 2.0 * between.length();
            add(if sound { mitre } else { before.point.midpoint(after.point) }, true, leaving);
        } else {
            // A sharp corner gets its tip. Blunt ones are cut off, as they are inside the maze.
            let tipped = !exact
                && turn > 0.0
                && (-0.6..0.25).contains(&cosine)
                && on.min(back) > 0.1 * between.length();
            let even = tipped || cosine > 0.9;
            add(before.point, !(even && before.runs_on), arriving);
            if tipped {
                add(mitre, true, leaving);
            }
            add(after.point, !(even && after.runs_on), leaving);
        }
    }
}
