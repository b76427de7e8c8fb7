//! Fills the floor or the walls with faces.
//!
//! A run is a straight row of strips, with the polygons that it passes through. At each end it
//! reaches into the polygon there as far as the first vertices, which mitres a bend. Whatever is left
//! of a polygon is the shape between its own vertices. When every point has a vertex, runs are single
//! strips and polygons stay whole, which is the Per Cell topology.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::{
    faces::{FaceWriter, Faces},
    outline::Outline,
    points::{Points, Region},
    polygon,
};
use crate::{Result, memory};

pub fn fill(points: &Points, outline: &Outline, region: Region) -> Result<Faces> {
    let count = points.of_vertex.len();
    // Open rooms and filled cells are full of vertices that are on no outline. Where walls turn at every
    // corner they stay, since diagonals would graze those corners and leave Blender's Bevel no room.
    let dissolve = points.merges && !points.style.curved && points.first_inner < count;
    let mut filler = Filler {
        points,
        faces: FaceWriter::new(outline, points, region == Region::Wall, dissolve)?,
        done: memory::zeroed(count)?,
        right: memory::reserved(count)?,
        left: memory::reserved(count)?,
    };
    match region {
        Region::Floor => filler.fill(Region::Floor),
        Region::Wall => filler.fill(Region::Wall),
    }
    filler.faces.finish()
}

/// By region: the vertex's polygon has its faces. And then: a finished run ended at the vertex.
const POLYGON_DONE: [u8; 2] = [1, 2];
const RUN_DONE: u8 = 4;

const BATCH: usize = 256;

/// Whether a run starts with this point at its right; and the point at its mouth, and the one at its left.
#[inline(always)]
fn run_start(points: &Points, region: Region, point: u32) -> (bool, [u32; 2]) {
    let next = |point| points.next(region, point);
    let direct = points.has_strip(region, point);
    let mouth = select_unpredictable(direct, point, next(point));
    let left = select_unpredictable(points.is_kept(next(mouth)), next(mouth), next(next(mouth)));
    (
        points.has_strip(region, mouth) & (direct | !points.is_kept(mouth)) & points.is_kept(left),
        [mouth, left],
    )
}

struct Filler<'a> {
    points: &'a Points,
    faces: FaceWriter<'a>,
    /// For each vertex, what has been made and must not be made again from there.
    done: Vec<u8>,
    /// The vertices along the two sides of the current run.
    right: Vec<u32>,
    left: Vec<u32>,
}

impl Filler<'_> {
    /// Inlined, so that each region gets code of its own.
    #[inline(always)]
    fn fill(&mut self, region: Region) {
        let points = self.points;
        let mut starts = [[0; 3]; BATCH];
        for (first, batch) in (0..).step_by(BATCH).zip(points.of_vertex.chunks(BATCH)) {
            // Finding the starts of runs apart from following them leaves this loop without a branch
            // that is hard to predict.
            let mut count = 0;
            for (vertex, &point) in (first..).zip(batch) {
                points.look_ahead(point);
                if vertex >= points.first_inner {
                    // Off the outline, a point's cell and its post are both in the one region.
                    if points.is_filled(point) != (region == Region::Wall) {
                        continue;
                    }
                    self.rest_of_polygon(region.other(), vertex, point);
                }
                if region == Region::Wall || !(points.is_outside(point) | points.is_patch(point)) {
                    self.rest_of_polygon(region, vertex, point);
                } else if !points.has_strip(region, point) {
                    continue;
                }
                let (is_start, [mouth, left]) = run_start(points, region, point);
                starts[count % BATCH] = [vertex as u32, mouth, left];
                count += usize::from(is_start & (self.done[vertex] & RUN_DONE == 0));
            }
            for &[vertex, mouth, left] in &starts[..count] {
                if self.done[vertex as usize] & RUN_DONE == 0 {
                    self.run(region, vertex, mouth, left);
                }
            }
        }
    }

    /// Adds the shape between a polygon's vertices, if it has three.
    #[inline(always)]
    fn rest_of_polygon(&mut self, polygons: Region, vertex: usize, point: u32) {
        let (points, done) = (self.points, POLYGON_DONE[polygons as usize]);
        let kept = || points.round(polygons, point).filter(|&at| points.is_kept(at));
        if self.done[vertex] & done == 0
            && points.round(polygons, point).map(|at| u32::from(points.is_kept(at))).sum::<u32>() >= 3
        {
            self.right.clear();
            self.right.extend(kept().map(|at| points.vertex(at)));
            self.right.iter().for_each(|&vertex| self.done[vertex as usize] |= done);
            polygon::fill(&self.right, points, &mut self.faces);
        }
    }

    /// Adds the run that leaves through `mouth`, with `vertex` at the right of its start and the point
    /// `left` at the left.
    #[inline(always)]
    fn run(&mut self, region: Region, vertex: u32, mut mouth: u32, left: u32) {
        let points = self.points;
        let next = |point| points.next(region, point);
        let or_beyond = |point, beyond| select_unpredictable(points.is_kept(point), point, beyond);
        self.right.clear();
        self.left.clear();
        self.right.push(vertex);
        self.left.push(points.vertex(left));
        loop {
            let left = points.across(region, mouth);
            let right = next(left);
            if !points.merges || (points.is_outside(left) && region == Region::Floor) {
                return self.finish_run(right, left);
            }
            let (far_right, far_left) = (next(right), points.previous(region, left));
            let (end_right, end_left) = (or_beyond(right, far_right), or_beyond(left, far_left));
            if points.is_kept(end_right) & points.is_kept(end_left) {
                return self.finish_run(end_right, end_left);
            }
            // The run passes through. One of its sides may have vertices, where another strip joins.
            mouth = if points.is_kept(end_right) { points.previous(region, far_left) } else { far_right };
            for (side, passed) in [(&mut self.right, [right, mouth]), (&mut self.left, [left, next(mouth)])] {
                for point in passed {
                    side.push(points.vertex(point));
                    side.truncate(side.len() - usize::from(!points.is_kept(point)));
                }
            }
        }
    }

    /// Cuts the run into as many quads as it can have, and triangles for the rest.
    #[inline(always)]
    fn finish_run(&mut self, right: u32, left: u32) {
        let points = self.points;
        self.done[points.vertex(left) as usize] |= RUN_DONE;
        self.right.push(points.vertex(right));
        self.left.push(points.vertex(left));
        if points.style.curved || !points.style.regular {
            // Between arcs, or cells that shrink unevenly, a run may be hollow on one side.
            self.right.extend(self.left.iter().rev());
            return polygon::fill(&self.right, points, &mut self.faces);
        }
        if let (&[a, b], &[d, c]) = (&self.right[..], &self.left[..]) {
            return self.faces.add([a, b, c, d]);
        }
        // Whether the side with more vertices should move on alone.
        #[inline(always)]
        fn lags(more: &[u32], fewer: &[u32], positions: &[Vec3]) -> bool {
            let gap = |vertex: u32| positions[vertex as usize].distance_squared(positions[fewer[1] as usize]);
            more.len() > fewer.len() && (fewer.len() == 1 || gap(more[2]) < gap(more[1]))
        }
        let (mut right, mut left) = (&self.right[..], &self.left[..]);
        while right.len() + left.len() > 2 {
            if lags(right, left, &points.positions) {
                self.faces.add([right[0], right[1], left[0]]);
                right = &right[1..];
            } else if lags(left, right, &points.positions) {
                self.faces.add([right[0], left[1], left[0]]);
                left = &left[1..];
            } else {
                self.faces.add([right[0], right[1], left[1], left[0]]);
                (right, left) = (&right[1..], &left[1..]);
            }
        }
    }
}
