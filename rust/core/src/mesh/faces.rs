//! The faces that fill one region of a plan, with their edges.

use std::collections::HashMap;

use glam::Vec3;

use super::{outline::Outline, points::Points, tessellate::tessellate};
use crate::{Result, memory};

/// Vertices are numbered as in the outline, and then come the inner ones. Edges likewise, and then come
/// the chords.
#[derive(Default)]
pub struct Faces {
    pub starts: Vec<u32>,
    pub verts: Vec<u32>,
    pub edges: Vec<u32>,
    /// The edges that are not on the outline.
    pub chords: Vec<[u32; 2]>,
    pub inner: Vec<Inner>,
    /// For each inner vertex of the plan that these faces use, its number here.
    numbers: Vec<u32>,
    /// The chords that have one face only, by the plan's vertices, the lower first.
    loose_chords: HashMap<[u32; 2], u32>,
}

/// A vertex that is on no outline.
#[derive(Clone, Copy)]
pub struct Inner {
    pub position: Vec3,
    pub up: Vec3,
    /// A vertex of the plan in the same cell.
    pub beside: u32,
}

impl Faces {
    /// A vertex of the plan as these faces number it.
    pub fn vertex(&self, outline: &Outline, vertex: u32) -> u32 {
        (vertex as usize).checked_sub(outline.next.len()).map_or(vertex, |inner| self.numbers[inner])
    }

    /// The edge between two vertices of the plan, where the faces end.
    pub fn edge(&self, outline: &Outline, from: u32, to: u32) -> u32 {
        let on_outline = [[from, to], [to, from]]
            .into_iter()
            .find(|&[from, to]| outline.next.get(from as usize) == Some(&to));
        on_outline.map_or_else(|| self.loose_chords[&[from.min(to), from.max(to)]], |[from, _]| from)
    }

    /// The vertices and edges of the same faces, seen from below.
    pub fn flipped(&self) -> Result<[Vec<u32>; 2]> {
        let (mut verts, mut edges) =
            (memory::collect(self.verts.iter().copied())?, memory::collect(self.edges.iter().copied())?);
        let ends = self.starts.iter().skip(1).map(|&end| end as usize).chain([self.verts.len()]);
        for (&start, end) in self.starts.iter().zip(ends) {
            verts[start as usize + 1..end].reverse();
            edges[start as usize..end].reverse();
        }
        Ok([verts, edges])
    }
}

/// Collects faces, and gives the two that share a chord the same edge without a hash table.
pub struct FaceWriter<'a> {
    faces: Faces,
    outline: &'a [u32],
    points: &'a Points,
    /// Whether the faces lie to the left of the outline.
    inside: bool,
    /// For each vertex, the newest chord to a higher vertex that has only one face yet, plus one.
    waiting: Vec<u32>,
    /// For each chord, the one that waited at its vertex before it, likewise.
    earlier: Vec<u32>,
    /// Vertices that were added after those of the plan.
    hubs: Vec<Inner>,
    /// If faces with inner vertices are to be dissolved: the edges of those that join the outline's.
    dissolved: Option<Vec<[u32; 2]>>,
}

impl<'a> FaceWriter<'a> {
    pub fn new(outline: &'a Outline, points: &'a Points, inside: bool, dissolve: bool) -> Result<Self> {
        // A plane figure has at most this many triangles, and half as many chords again.
        let vertices = points.positions.len();
        let most = 2 * vertices + vertices / 4;
        Ok(Self {
            faces: Faces {
                starts: memory::reserved(most)?,
                verts: memory::reserved(3 * most)?,
                edges: memory::reserved(3 * most)?,
                chords: memory::reserved(most + vertices)?,
                ..Faces::default()
            },
            outline: &outline.next,
            points,
            inside,
            waiting: memory::zeroed(vertices)?,
            earlier: memory::reserved(most + vertices)?,
            hubs: Vec::new(),
            dissolved: dissolve.then(|| memory::reserved(3 * most)).transpose()?,
        })
    }

    /// Adds a vertex in the middle of a polygon.
    pub fn add_hub(&mut self, polygon: &[u32], points: &Points) -> u32 {
        let mean = |of: &[Vec3]| {
            polygon.iter().map(|&vertex| of.get(vertex as usize).unwrap_or(&Vec3::Z)).sum::<Vec3>()
                / polygon.len() as f32
        };
        self.hubs.push(Inner {
            position: mean(&points.positions),
            up: mean(&points.ups),
            beside: polygon[0],
        });
        (self.waiting.len() + self.hubs.len() - 1) as u32
    }

    /// Adds a face with these vertices, anticlockwise.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, verts: [u32; N]) {
        let ends = |index: usize| [verts[index], verts[(index + 1) % N]];
        if let Some(dissolved) = &mut self.dissolved {
            let on_outline = |ends: &[u32]| ends.iter().all(|&vertex| (vertex as usize) < self.outline.len());
            if !on_outline(&verts) {
                return dissolved.extend((0..N).map(ends).filter(|ends| on_outline(ends)));
            }
        }
        let mut edges = [0; N];
        for (index, edge) in edges.iter_mut().enumerate() {
            *edge = self.edge(ends(index));
        }
        self.faces.starts.push(self.faces.verts.len() as u32);
        self.faces.verts.extend_from_slice(&verts);
        self.faces.edges.extend_from_slice(&edges);
    }

    /// Adds a triangle or a quad.
    pub fn add_any(&mut self, verts: &[u32]) {
        match *verts {
            [a, b, c] => self.add([a, b, c]),
            _ => self.add([verts[0], verts[1], verts[2], verts[3]]),
        }
    }

    #[inline(always)]
    fn edge(&mut self, [from, to]: [u32; 2]) -> u32 {
        let (start, end) = if self.inside { (from, to) } else { (to, from) };
        if self.outline.get(start as usize) == Some(&end) {
            return start;
        }
        let (low, high) = (from.min(to), from.max(to));
        let (mut link, mut later) = (self.waiting[low as usize], 0);
        while link != 0 {
            let chord = link as usize - 1;
            if self.faces.chords[chord][1] == high {
                match later {
                    0 => self.waiting[low as usize] = self.earlier[chord],
                    _ => self.earlier[later as usize - 1] = self.earlier[chord],
                }
                return (self.outline.len() + chord) as u32;
            }
            (link, later) = (self.earlier[chord], link);
        }
        self.faces.chords.push([low, high]);
        self.earlier.push(std::mem::replace(&mut self.waiting[low as usize], self.faces.chords.len() as u32));
        (self.outline.len() + self.faces.chords.len() - 1) as u32
    }

    pub fn finish(mut self) -> Result<Faces> {
        if let Some(edges) = self.dissolved.take().filter(|edges| !edges.is_empty()) {
            self.refill(edges)?;
        }
        for &first in self.waiting.iter().filter(|&&first| first != 0) {
            for link in std::iter::successors(Some(first), |&link| {
                Some(self.earlier[link as usize - 1]).filter(|&link| link != 0)
            }) {
                self.faces
                    .loose_chords
                    .insert(self.faces.chords[link as usize - 1], self.outline.len() as u32 + link - 1);
            }
        }
        self.number_inner_vertices()?;
        Ok(self.faces)
    }

    /// Fills the area of the dissolved faces from its outline alone.
    fn refill(&mut self, mut edges: Vec<[u32; 2]>) -> Result<()> {
        let unordered = |&[from, to]: &[u32; 2]| [from.min(to), from.max(to)];
        edges.sort_unstable_by_key(unordered);
        let mut edges = memory::gather(
            edges
                .chunk_by(|a, b| unordered(a) == unordered(b))
                .filter(|same| same.len() == 1)
                .map(|same| same[0]),
        )?;
        let mut vertices = memory::collect(edges.iter().map(|edge| edge[0]))?;
        vertices.sort_unstable();
        vertices.dedup();
        edges
            .as_flattened_mut()
            .iter_mut()
            .for_each(|end| *end = vertices.partition_point(|vertex| vertex < end) as u32);
        let positions = memory::collect(
            vertices.iter().map(|&vertex| self.points.positions[vertex as usize].truncate()),
        )?;
        for mut face in tessellate(&positions, &edges)? {
            face.iter_mut().for_each(|index| *index = vertices[*index as usize]);
            self.add_any(&face);
        }
        Ok(())
    }

    /// Keeps just the inner vertices that the faces use.
    fn number_inner_vertices(&mut self) -> Result<()> {
        let (Faces { verts, chords, inner, numbers, .. }, points, first) =
            (&mut self.faces, self.points, self.outline.len());
        *numbers =
            memory::collect(std::iter::repeat_n(u32::MAX, points.positions.len() + self.hubs.len() - first))?;
        if numbers.is_empty() {
            return Ok(());
        }
        for vertex in
            verts.iter_mut().chain(chords.as_flattened_mut()).filter(|vertex| **vertex as usize >= first)
        {
            let old = *vertex as usize;
            if numbers[old - first] == u32::MAX {
                numbers[old - first] = (first + inner.len()) as u32;
                let up = points.ups.get(old).copied().unwrap_or(Vec3::Z);
                let own = points.positions.get(old).map(|&position| Inner { position, up, beside: *vertex });
                memory::push(inner, own.unwrap_or_else(|| self.hubs[old - points.positions.len()]))?;
            }
            *vertex = numbers[old - first];
        }
        Ok(())
    }
}
