//! Fills any flat area, with holes or in several pieces.

use arrayvec::ArrayVec;
use glam::Vec2;
use spade::{ConstrainedDelaunayTriangulation, Triangulation};

use super::polygon::is_plump;
use crate::{
    Error, Result,
    delaunay::{Numbered, triangulate},
    memory,
};

/// Triangles and convex quads, anticlockwise, for the area that lies to the left of `edges`.
pub fn tessellate(positions: &[Vec2], edges: &[[u32; 2]]) -> Result<Vec<ArrayVec<u32, 4>>> {
    let points = memory::collect(positions.iter().map(|at| at.as_dvec2()))?;
    let (mut plane, vertices) = triangulate::<ConstrainedDelaunayTriangulation<Numbered>>(&points)?;
    let overlap =
        || Error::ParameterConflict(crate::message!("walls run into each other; lower `wall_thickness`"));
    if plane.num_vertices() != positions.len() {
        return Err(overlap());
    }
    // An edge comes back in pieces if a vertex lies on it, and not at all if it crosses another.
    let mut added = Vec::with_capacity(edges.len());
    for &[from, to] in edges {
        match plane.try_add_constraint(vertices[from as usize], vertices[to as usize])[..] {
            [edge] => added.push(edge),
            _ => return Err(overlap()),
        }
    }

    // Spread from the left of each edge, without crossing one.
    let mut spreading: Vec<_> = added.into_iter().map(|edge| plane.directed_edge(edge)).collect();
    let mut inside = vec![false; plane.num_all_faces()];
    while let Some(edge) = spreading.pop() {
        if !std::mem::replace(&mut inside[edge.face().index()], true) {
            spreading.extend(
                [edge.next(), edge.prev()]
                    .into_iter()
                    .filter(|edge| !edge.is_constraint_edge())
                    .map(|edge| edge.rev()),
            );
        }
    }
    if inside[plane.outer_face().index()] {
        return Err(overlap());
    }

    let mut faces = Vec::new();
    for triangle in plane.inner_faces() {
        if !std::mem::take(&mut inside[triangle.index()]) {
            continue;
        }
        let mut shared = triangle
            .adjacent_edges()
            .into_iter()
            .filter(|edge| !edge.is_constraint_edge() && inside[edge.rev().face().index()]);
        let quad = shared.find_map(|edge| {
            let quad = [edge.from(), edge.rev().next().to(), edge.to(), edge.next().to()]
                .map(|vertex| vertex.data().number);
            is_plump(4, |index| positions[quad[index % 4] as usize])
                .then_some((edge.rev().face().index(), quad))
        });
        faces.push(match quad {
            Some((partner, quad)) => {
                inside[partner] = false;
                quad.into()
            }
            None => triangle.vertices().iter().map(|vertex| vertex.data().number).collect(),
        });
    }
    Ok(faces)
}
