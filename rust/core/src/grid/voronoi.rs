//! Organic cells: the Voronoi diagram of scattered points.

use glam::{DVec2, Vec3, dvec2};
use spade::{DelaunayTriangulation, Triangulation};

use super::{Surface, rectangle::Rectangle, weld::weld};
use crate::{
    Result,
    delaunay::{Numbered, triangulate},
    error::require,
    memory,
    random::Random,
};

/// A shorter edge is wall.
const NARROWEST: f32 = 0.42;
/// How far a point strays from its place in a brick pattern.
const SCATTER: f64 = 0.36;
/// Rings of points round the maze: two that become cells for the outer wall to stand against, since a
/// cell may touch one that is two rings away, and two more to close those.
const MARGIN: u32 = 4;

/// About one cell for each unit of area, and which of them are the `width` by `height` cells of the
/// maze itself. The rest are a margin, to be masked.
pub fn voronoi(width: u32, height: u32, seed: u64) -> Result<(Surface, Vec<bool>)> {
    let most = Surface::MAX_FACES as u64 / 2;
    let [columns, rows] = [width, height].map(|count| u64::from(count) + 2 * u64::from(MARGIN));
    require!(
        columns * rows <= most,
        Limit,
        "`width` times `height` must be from 1 to about {most} cells for `shape` voronoi, not {width} x {height}"
    );
    let grid = Rectangle::new(columns as u32, rows as u32)?;

    let mut random = Random::new(!seed);
    // In a very narrow maze, cells that strayed far would lose touch.
    let scatter = SCATTER * f64::from(width.min(height).min(4) - 1).max(0.5) / 3.0;
    let mut stray = || (f64::from(random.draw()) / f64::from(u32::MAX) - 0.5) * 2.0 * scatter;
    let spots = || (0..grid.cell_count() as u32).map(|cell| grid.at(cell));
    let points = spots().map(|spot| {
        let at = dvec2(f64::from(spot.column) + f64::from(spot.row % 2) / 2.0 - 0.25, spot.row.into())
            - f64::from(MARGIN);
        at + dvec2(stray(), stray())
    });
    let (plane, vertices) = triangulate::<DelaunayTriangulation<Numbered>>(&memory::collect(points)?)?;

    // A true Voronoi corner is the centre of a triangle's circle, and two of those may almost
    // coincide. Moving each toward the triangle's centroid lengthens the shortest edges.
    let mut corners: Vec<Vec3> = memory::zeroed(plane.num_all_faces())?;
    for triangle in plane.inner_faces() {
        // In a fixed order, so that the result does not depend on how the triangle is stored.
        let mut points = triangle.vertices().map(|vertex| *vertex.data());
        points.sort_by_key(|point| point.number);
        let [a, b, c] = points.map(|point| point.at);
        let (b, c): (DVec2, DVec2) = (b - a, c - a);
        let circumcenter = (c * b.length_squared() - b * c.length_squared()).perp() / (-2.0 * b.perp_dot(c));
        corners[triangle.index()] = (a + circumcenter.lerp((b + c) / 3.0, 0.4)).as_vec2().extend(0.0);
    }

    let count = grid.cell_count();
    let (mut starts, mut verts, mut inner) =
        (memory::reserved(count)?, memory::reserved(6 * count)?, memory::reserved(count)?);
    for (spot, vertex) in spots().zip(vertices) {
        let depth =
            spot.column.min(spot.row).min(grid.width - 1 - spot.column).min(grid.height - 1 - spot.row);
        if depth >= MARGIN - 2 {
            let mut spokes: Vec<_> = plane.vertex(vertex).out_edges().collect();
            let first = (0..spokes.len()).min_by_key(|&index| spokes[index].to().data().number).unwrap_or(0);
            spokes.rotate_left(first);
            starts.push(verts.len() as u32);
            verts.extend(spokes.iter().map(|spoke| spoke.face().index() as u32));
            inner.push(depth >= MARGIN);
        }
    }
    Ok((weld(&corners, &starts, &verts, Some(NARROWEST))?, inner))
}
