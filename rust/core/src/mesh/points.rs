//! The corners of the shrunken cells, linked into cells and posts.
//!
//! Each point is a corner of one cell's floor face and of one post. Floor and wall are then the same
//! kind of thing: polygons (cells, or posts) joined by strips (open sides, or shut ones). Everything
//! after this works on these links alone, whatever the grid.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;

use crate::{
    Result,
    grid::{Cell, Style},
    memory,
};

/// One of the two areas that share the plan between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    /// Cells, joined by open sides.
    Floor = 0,
    /// Posts, joined by shut sides.
    Wall = 1,
}

impl Region {
    pub fn other(self) -> Self {
        if self == Self::Floor { Self::Wall } else { Self::Floor }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    /// By region: the next point anticlockwise round the cell, and round the post.
    pub next: [u32; 2],
    /// The flags below, and above them the vertex.
    pub tag: u32,
}

/// By region: a strip of that region lies across the edge to the next point.
pub const STRIP: [u32; 2] = [1, 2];
/// The point has a vertex. Without one it lies in the middle of a straight wall.
pub const KEPT: u32 = 4;
/// The point lies on the outer face of the outer wall, in no cell.
pub const OUTSIDE: u32 = 8;
/// The point's cell is solid wall.
pub const FILLED: u32 = 16;
/// The point's cell gets no floor face, since a stair or its opening goes there.
pub const PATCH: u32 = 32;
pub const FLAG_BITS: u32 = 6;

pub const UNLINKED: u32 = u32::MAX;

pub struct Points {
    pub all: Vec<Point>,
    /// Each cell's first point, and after them the first point outside.
    pub firsts: Vec<u32>,
    /// The point of each vertex.
    pub of_vertex: Vec<u32>,
    /// The position of each vertex.
    pub positions: Vec<Vec3>,
    /// The step that raises each vertex by one unit, or empty if the grid is flat.
    pub ups: Vec<Vec3>,
    /// The cell of each vertex, or empty if the look has no use for it.
    pub cells: Vec<Cell>,
    /// The vertices from this one on are on no outline: they lie within the floor or within a wall.
    pub first_inner: usize,
    /// Whether any point may lack a vertex.
    pub merges: bool,
    pub style: Style,
}

impl Points {
    /// The next point anticlockwise round this point's polygon in a region.
    #[inline(always)]
    pub fn next(&self, region: Region, point: u32) -> u32 {
        self.all[point as usize].next[region as usize]
    }

    #[inline(always)]
    pub fn previous(&self, region: Region, point: u32) -> u32 {
        let mut before = self.next(region, point);
        while self.next(region, before) != point {
            before = self.next(region, before);
        }
        before
    }

    /// The points of this point's polygon, starting with itself.
    #[inline(always)]
    pub fn round(&self, region: Region, point: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(point), move |&at| {
            Some(self.next(region, at)).filter(|&next| next != point)
        })
    }

    /// Whether a strip of the region lies across the edge from this point to the next.
    #[inline(always)]
    pub fn has_strip(&self, region: Region, point: u32) -> bool {
        self.has(STRIP[region as usize], point)
    }

    /// The point that starts the edge at the strip's other end.
    #[inline(always)]
    pub fn across(&self, region: Region, point: u32) -> u32 {
        self.all[self.next(region, point) as usize].next[1 - region as usize]
    }

    #[inline(always)]
    fn has(&self, flag: u32, point: u32) -> bool {
        self.all[point as usize].tag & flag != 0
    }

    #[inline(always)]
    pub fn is_kept(&self, point: u32) -> bool {
        self.has(KEPT, point)
    }

    #[inline(always)]
    pub fn is_outside(&self, point: u32) -> bool {
        self.has(OUTSIDE, point)
    }

    #[inline(always)]
    pub fn is_filled(&self, point: u32) -> bool {
        self.has(FILLED, point)
    }

    #[inline(always)]
    pub fn is_patch(&self, point: u32) -> bool {
        self.has(PATCH, point)
    }

    /// Reads a point some rows further on. A sweep that follows walls ahead of itself would otherwise
    /// wait for memory at every step up.
    #[inline(always)]
    pub fn look_ahead(&self, point: u32) {
        std::hint::black_box(self.all.get(point as usize + (1 << 15)).map(|point| point.tag));
    }

    /// The vertex of a kept point.
    #[inline(always)]
    pub fn vertex(&self, point: u32) -> u32 {
        self.all[point as usize].tag >> FLAG_BITS
    }

    /// The loops of vertices round the whole footprint and its holes, with the footprint on their left.
    pub fn rim(&self) -> Result<Vec<Vec<u32>>> {
        let first = self.firsts[self.firsts.len() - 1];
        let mut seen: Vec<bool> = memory::zeroed(self.all.len() - first as usize)?;
        let mut loops = Vec::new();
        for mut point in first..self.all.len() as u32 {
            let mut vertices = Vec::new();
            while !std::mem::replace(&mut seen[(point - first) as usize], true) {
                if self.is_kept(point) {
                    memory::push(&mut vertices, self.vertex(point))?;
                }
                let on_post = self.next(Region::Wall, point);
                point = if self.is_outside(on_post) {
                    on_post
                } else {
                    self.next(Region::Wall, self.across(Region::Wall, point))
                };
            }
            if !vertices.is_empty() {
                memory::push(&mut loops, vertices)?;
            }
        }
        Ok(loops)
    }

    /// A post is floor if no wall touches it. On the border it stays, to part two gaps.
    #[inline(always)]
    fn has_free_post(&self, point: u32) -> bool {
        let walled = |point| self.has_strip(Region::Wall, point);
        let near = (0..3).fold((point, walled(point)), |(at, any), _| {
            let next = self.next(Region::Wall, at);
            (next, any | walled(next))
        });
        let post = || self.round(Region::Wall, point);
        !near.1 && !post().any(walled) && (post().count() == 2 || !post().any(|at| self.is_outside(at)))
    }

    /// Renumbers the vertices so that those on no outline come last.
    pub fn move_inner_vertices_last(&mut self) -> Result<()> {
        let mut inner: Vec<bool> = memory::reserved(self.of_vertex.len())?;
        inner.par_extend(
            self.of_vertex
                .par_iter()
                .with_min_len(1 << 12)
                .map(|&point| self.is_filled(point) | self.has_free_post(point)),
        );
        self.first_inner = inner.iter().filter(|&&inner| !inner).count();
        let early = (0..self.first_inner).filter(|&vertex| inner[vertex]);
        let late = (self.first_inner..inner.len()).filter(|&vertex| !inner[vertex]);
        fn swap<T>(items: &mut [T], a: usize, b: usize) {
            if !items.is_empty() {
                items.swap(a, b);
            }
        }
        for (b, a) in late.zip(early) {
            swap(&mut self.of_vertex, a, b);
            swap(&mut self.positions, a, b);
            swap(&mut self.ups, a, b);
            swap(&mut self.cells, a, b);
            for vertex in [a, b] {
                let tag = &mut self.all[self.of_vertex[vertex] as usize].tag;
                *tag = *tag & ((1 << FLAG_BITS) - 1) | (vertex as u32) << FLAG_BITS;
            }
        }
        Ok(())
    }
}
