//! Polygons as cells: the faces of a mesh, or a Voronoi diagram.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Cell, Edge, Grid, Landmarks, Outlines, Side, Sides, Spot, Style, Table, packed};
use crate::{Error, Result, error::require, memory};

/// Marks an edge that no other cell shares.
pub(super) const NO_TWIN: u32 = u32::MAX;

/// An edge of one cell.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct HalfEdge {
    /// The corner at which it starts.
    pub corner: u32,
    /// The same edge in the cell across it.
    pub twin: u32,
}

/// All that is stored of a surface. Cells face the same way as their neighbours.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Polygons {
    pub flat: bool,
    #[serde(with = "packed")]
    pub corners: Vec<Vec3>,
    /// Each cell's first edge, and after them the count.
    #[serde(with = "packed")]
    pub starts: Vec<u32>,
    #[serde(with = "packed")]
    pub edges: Vec<HalfEdge>,
    /// For each edge, 1 if it is a side.
    #[serde(with = "packed")]
    pub sides: Vec<u8>,
    /// For each cell, 1 if another lies back to back with it.
    #[serde(with = "packed")]
    pub backed: Vec<u8>,
}

/// A grid of arbitrary polygons. Up to eight edges of each are sides; the rest are always wall.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Polygons")]
pub struct Surface {
    #[serde(flatten)]
    polygons: Polygons,
    #[serde(skip)]
    cells: Vec<Face>,
    /// The cell of each edge, and the side that it is.
    #[serde(skip)]
    owners: Vec<(Cell, Sides)>,
    #[serde(skip)]
    ups: Vec<Vec3>,
    #[serde(skip)]
    table: Table,
    #[serde(skip)]
    unit: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Face {
    center: Vec3,
    normal: Vec3,
    /// The most that it shrinks. Walls round a small face get thinner rather than swallow it.
    most_inset: f32,
}

/// Twice a polygon's area, along its normal.
pub fn area(mut corners: impl Iterator<Item = Vec3>) -> DVec3 {
    let first = corners.next().unwrap_or_default().as_dvec3();
    let spokes = corners.map(|corner| corner.as_dvec3() - first);
    spokes.fold((DVec3::ZERO, DVec3::ZERO), |(sum, before), spoke| (sum + before.cross(spoke), spoke)).0
}

/// `index % len` for an index below three times `len`, without a division.
#[inline(always)]
fn wrapped(index: usize, len: usize) -> usize {
    index - len * (usize::from(index >= len) + usize::from(index >= 2 * len))
}

/// The way a corner moves as both of its edges move inward by one unit. Needles are cut short.
fn mitre(before: DVec3, after: DVec3, normal: DVec3) -> DVec3 {
    let [before, after] = [before, after].map(|edge| normal.cross(edge).normalize_or_zero());
    (before + after) / (1.0 + before.dot(after)).max(0.02)
}

impl Polygons {
    fn range(&self, cell: usize) -> std::ops::Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    fn position(&self, edge: usize) -> Vec3 {
        self.corners[self.edges[edge].corner as usize]
    }

    fn check(&self) -> Result<()> {
        let (edges, count) = (&self.edges, self.backed.len());
        let sound = (1..=Surface::MAX_FACES * 2).contains(&count)
            && self.starts.len() == count + 1
            && (self.starts[0], self.starts[count] as usize, self.sides.len())
                == (0, edges.len(), edges.len())
            && self.starts.windows(2).all(|pair| pair[1].saturating_sub(pair[0]) >= 3)
            && self.corners.iter().all(|corner| corner.is_finite())
            && (0..count).all(|cell| {
                (1..=8).contains(&self.sides[self.range(cell)].iter().filter(|&&side| side != 0).count())
            })
            && edges.iter().enumerate().all(|(index, &HalfEdge { corner, twin })| {
                let mutual = |other: &HalfEdge| {
                    other.twin as usize == index
                        && twin as usize != index
                        && self.sides[twin as usize] == self.sides[index]
                };
                (corner as usize) < self.corners.len()
                    && (twin == NO_TWIN || edges.get(twin as usize).is_some_and(mutual))
            });
        require!(sound, InvalidParameter, "its faces do not fit together");
        Ok(())
    }

    fn face(&self, cell: usize) -> Face {
        let range = self.range(cell);
        let at = |index: usize| self.position(range.start + wrapped(index, range.len())).as_dvec3();
        let along = |index: usize| at(index + 1) - at(index);
        let area = area(range.clone().map(|edge| self.position(edge)));
        let normal = area.normalize_or(DVec3::Z);
        let moves = |index: usize| mitre(along(index + range.len() - 1), along(index), normal);
        let (mut sum, mut perimeter, mut most, mut start) = (DVec3::ZERO, 0.0, f64::INFINITY, moves(0));
        for index in 0..range.len() {
            // An edge is gone once its two ends have met.
            let (edge, end) = (along(index), moves(index + 1));
            most = most.min(edge.length_squared() / (start - end).dot(edge).max(0.0));
            (sum, perimeter, start) = (sum + at(index), perimeter + edge.length(), end);
        }
        // A hollow outline pinches shut before that, at about its area over its perimeter.
        let most_inset = (0.75 * most).min(0.75 * area.length() / perimeter) as f32;
        Face { center: (sum / range.len() as f64).as_vec3(), normal: normal.as_vec3(), most_inset }
    }

    /// The mean normal at each corner, lengthened on a crease so that walls keep their height.
    fn ups(&self, cells: &[Face], owners: &[(Cell, Sides)]) -> Result<Vec<Vec3>> {
        let normals = || {
            self.edges
                .iter()
                .zip(owners)
                .map(|(edge, owner)| (edge.corner as usize, cells[owner.0 as usize].normal))
        };
        let mut ups: Vec<Vec3> = memory::zeroed(self.corners.len())?;
        for (cell, face) in cells.iter().enumerate() {
            let range = self.range(cell);
            for (index, edge) in range.clone().enumerate() {
                let toward = |step| {
                    (self.position(range.start + wrapped(index + step, range.len())) - self.position(edge))
                        .normalize_or_zero()
                };
                // The weight grows with the angle, so how a flat area is cut up hardly matters.
                ups[self.edges[edge].corner as usize] +=
                    face.normal * (1.001 - toward(1).dot(toward(range.len() - 1)));
            }
        }
        let mut rises = memory::collect(std::iter::repeat_n(1.0_f32, ups.len()))?;
        for (corner, normal) in normals() {
            ups[corner] = ups[corner].normalize_or(normal);
            rises[corner] = rises[corner].min(ups[corner].dot(normal));
        }
        ups.iter_mut().zip(rises).for_each(|(up, rise)| *up /= rise.max(0.5));
        Ok(ups)
    }
}

impl TryFrom<Polygons> for Surface {
    type Error = Error;

    fn try_from(polygons: Polygons) -> Result<Self> {
        polygons.check()?;
        crate::threads::sharing(polygons.backed.len(), || polygons.measured())
    }
}

impl Polygons {
    fn measured(self) -> Result<Surface> {
        let (count, polygons) = (self.backed.len(), self);
        let mut cells = memory::reserved(count)?;
        cells.par_extend((0..count).into_par_iter().map(|cell| polygons.face(cell)));
        let mut owners = memory::reserved(polygons.edges.len())?;
        for cell in 0..count {
            let mut side = 0;
            for &is_side in &polygons.sides[polygons.range(cell)] {
                owners.push((cell as Cell, Sides::only(side).when(is_side != 0)));
                side += Side::from(is_side != 0);
            }
        }

        let area: f64 = (0..count)
            .map(|cell| area(polygons.range(cell).map(|edge| polygons.position(edge))).length())
            .sum();
        let (table, ups) = rayon::join(|| polygons.table(&cells, &owners), || polygons.ups(&cells, &owners));
        Ok(Surface {
            polygons,
            cells,
            owners,
            ups: ups?,
            table: table?,
            unit: (area / 2.0 / count as f64).sqrt(),
        })
    }

    fn table(&self, cells: &[Face], owners: &[(Cell, Sides)]) -> Result<Table> {
        let mut table = Table::new(cells.len(), self.edges.len())?;
        for (cell, face) in cells.iter().enumerate() {
            let (mut along_x, mut across) = (Sides::NONE, ArrayVec::<_, 8>::new());
            for edge in self.range(cell).filter(|&edge| self.sides[edge] != 0) {
                let next = owners.get(self.edges[edge].twin as usize);
                across.push(next.map(|&(cell, back)| (cell, back.0.trailing_zeros() as Side)));
                // x is the level direction along the surface, or the x axis where all are level.
                let other = next.map_or(face, |next| &cells[next.0 as usize]);
                let level = Vec3::Z.cross(face.normal + other.normal);
                let x = if level.length_squared() < 0.01 { Vec3::X } else { level.normalize() };
                let way = other.center - face.center;
                along_x |= owners[edge].1.when(2.0 * way.dot(x) * way.dot(x) > way.length_squared());
            }
            table.push(along_x, across.into_iter());
        }
        Ok(table)
    }
}

impl Surface {
    /// The most faces of a source mesh.
    pub const MAX_FACES: usize = 10_000_000;

    pub(super) fn stored_size(&self) -> usize {
        16 * (self.polygons.corners.len() + self.polygons.edges.len())
    }

    #[inline(always)]
    fn half_edge(&self, spot: Spot, edge: Edge) -> usize {
        (self.polygons.starts[spot.cell as usize] + edge) as usize
    }

    fn position(&self, spot: Spot, corner: Edge) -> DVec3 {
        self.polygons
            .position(self.half_edge(spot, wrapped(corner as usize, self.edge_count(spot) as usize) as Edge))
            .as_dvec3()
    }

    fn inset(&self, spot: Spot, inset: f64) -> f64 {
        inset.min(self.cells[spot.cell as usize].most_inset.into())
    }
}

impl Grid for Surface {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        self.table.cell_count()
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Spot {
        self.table.at(cell)
    }

    #[inline(always)]
    fn side_count(&self, spot: Spot) -> Side {
        self.table.side_count(spot)
    }

    #[inline(always)]
    fn step(&self, spot: Spot, side: Side) -> Option<Spot> {
        self.table.step(spot, side)
    }

    #[inline(always)]
    fn back(&self, spot: Spot, side: Side) -> Side {
        self.table.back(spot, side)
    }

    #[inline(always)]
    fn along_x(&self, spot: Spot) -> Sides {
        self.table.along_x(spot)
    }

    #[inline(always)]
    fn around(&self, spot: Spot, visit: impl FnMut(Side, Spot)) {
        self.table.around(spot, visit);
    }

    fn border(&self) -> impl Iterator<Item = Spot> {
        self.spots().filter(|&spot| {
            self.polygons.edges[self.polygons.range(spot.cell as usize)]
                .iter()
                .any(|edge| edge.twin == NO_TWIN)
        })
    }
}

impl Outlines for Surface {
    fn style(&self) -> Style {
        match self.polygons.flat {
            true => Style::VORONOI,
            false => Style {
                thickest_wall: f64::INFINITY,
                flat: false,
                regular: false,
                unit: self.unit,
                ..Style::LATTICE
            },
        }
    }

    fn center(&self, spot: Spot) -> DVec3 {
        self.cells[spot.cell as usize].center.as_dvec3()
    }

    fn corner_count(&self) -> usize {
        self.polygons.corners.len()
    }

    fn corner(&self, spot: Spot, edge: Edge) -> usize {
        self.polygons.edges[self.half_edge(spot, edge)].corner as usize
    }

    fn point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let normal = self.cells[spot.cell as usize].normal.as_dvec3();
        let shrunken = |corner: Edge| {
            let [before, at, after] =
                [self.edge_count(spot) - 1, 0, 1].map(|step| self.position(spot, corner + step));
            if inset == 0.0 {
                at
            } else {
                at + mitre(at - before, after - at, normal) * self.inset(spot, inset)
            }
        };
        if share == 0.0 { shrunken(edge) } else { shrunken(edge).lerp(shrunken(edge + 1), share) }
    }

    #[inline(always)]
    fn edge_count(&self, spot: Spot) -> Edge {
        self.polygons.range(spot.cell as usize).len() as Edge
    }

    #[inline(always)]
    fn side_of(&self, spot: Spot, edge: Edge) -> Sides {
        self.owners[self.half_edge(spot, edge)].1
    }

    fn edge_of(&self, spot: Spot, side: Side) -> Edge {
        (0..self.edge_count(spot))
            .find(|&edge| self.side_of(spot, edge).contains(side))
            .expect("the cell has this side")
    }

    #[inline(always)]
    fn across(&self, spot: Spot, edge: Edge) -> Option<(Spot, Edge)> {
        let twin = self.polygons.edges[self.half_edge(spot, edge)].twin;
        self.owners
            .get(twin as usize)
            .map(|&(cell, _)| (self.at(cell), twin - self.polygons.starts[cell as usize]))
    }

    fn normal(&self, spot: Spot, edge: Edge, _: DVec3) -> DVec3 {
        let along = self.position(spot, edge + 1) - self.position(spot, edge);
        along.cross(self.cells[spot.cell as usize].normal.as_dvec3()).normalize_or_zero()
    }

    fn outer_point(&self, spot: Spot, edge: Edge, share: f64, inset: f64) -> DVec3 {
        let inner = self.point(spot, edge, share, inset);
        inner + self.normal(spot, edge, inner) * (2.0 * self.inset(spot, inset))
    }

    fn up(&self, spot: Spot, edge: Edge) -> DVec3 {
        self.ups[self.corner(spot, edge)].as_dvec3()
    }

    fn is_backed(&self, spot: Spot) -> bool {
        self.polygons.backed[spot.cell as usize] != 0
    }
}

impl Landmarks for Surface {}
