//! Cuts a small polygon into convex quads, and triangles where it must.

use glam::{Vec2, Vec3};

use super::{faces::FaceWriter, points::Points, tessellate::tessellate};

/// A polygon with more vertices is not searched for its best diagonals.
const SMALL: usize = 32;

/// Fills a simple polygon whose vertices go anticlockwise.
pub fn fill(polygon: &[u32], points: &Points, faces: &mut FaceWriter) {
    if polygon.len() == 3 {
        return faces.add_any(polygon);
    }
    let position = |vertex: u32| points.positions[vertex as usize];
    let axes = if points.style.flat {
        [Vec3::X, Vec3::Y]
    } else {
        axes(polygon.iter().map(|&vertex| position(vertex)))
    };
    let flattened =
        |vertex: u32| Vec2::from(axes.map(|axis| axis.dot(position(vertex) - position(polygon[0]))));
    let at =
        |index: usize| flattened(polygon[if index < polygon.len() { index } else { index - polygon.len() }]);
    if polygon.len() <= 8 && is_plump(polygon.len(), at) {
        return fan(polygon, faces);
    }
    if polygon.len() > SMALL {
        return fill_large(polygon, &(0..polygon.len()).map(at).collect::<Vec<_>>(), points, faces);
    }
    let mut pieces = vec![polygon.to_vec()];
    while let Some(piece) = pieces.pop() {
        let corners: Vec<Vec2> = piece.iter().map(|&vertex| flattened(vertex)).collect();
        let simple = piece.len() == 3 || (piece.len() == 4 && is_plump(4, |index| corners[index % 4]));
        match if simple { None } else { best_cut(&corners) } {
            Some((from, to)) => {
                pieces.extend([piece[from..=to].to_vec(), [&piece[to..], &piece[..=from]].concat()])
            }
            None => fan(&piece, faces),
        }
    }
}

/// Right and up in a polygon's plane, as seen from its front. Right is level, so faces in one plane
/// agree and a texture stands upright on them.
pub fn axes(corners: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    let normal = crate::grid::area(corners).normalize_or_zero().as_vec3();
    let level = Vec3::Z.cross(normal);
    let right = if level.length_squared() < 1e-6 { Vec3::X * normal.z.signum() } else { level.normalize() };
    [right, normal.cross(right)]
}

/// Whether a polygon is convex enough that quads fanning out from any corner are sound.
#[inline]
pub fn is_plump(len: usize, at: impl Fn(usize) -> Vec2) -> bool {
    let least_turn = if len == 4 { 0.002 } else { 0.5 };
    (0..len).all(|index| {
        let (before, after) = (at(index + 1) - at(index), at(index + 2) - at(index + 1));
        before.perp_dot(after) > least_turn * before.dot(after).abs()
    })
}

/// Fills a polygon with spokes from its middle, if that sees all of it. Diagonals would meet a round
/// outline at so shallow an angle that Blender's Bevel has no room.
fn fill_large(polygon: &[u32], corners: &[Vec2], points: &Points, faces: &mut FaceWriter) {
    let len = polygon.len();
    let edges: Vec<[u32; 2]> = (0..len).map(|index| [index as u32, ((index + 1) % len) as u32]).collect();
    let middle = corners.iter().sum::<Vec2>() / len as f32;
    if edges
        .iter()
        .all(|&[from, to]| (corners[from as usize] - middle).perp_dot(corners[to as usize] - middle) > 0.0)
    {
        let hub = faces.add_hub(polygon, points);
        return edges
            .iter()
            .for_each(|&[from, to]| faces.add([hub, polygon[from as usize], polygon[to as usize]]));
    }
    match tessellate(corners, &edges) {
        Ok(pieces) => pieces.into_iter().for_each(|mut piece| {
            piece.iter_mut().for_each(|index| *index = polygon[*index as usize]);
            faces.add_any(&piece);
        }),
        // The source's face crosses itself, so nothing fills it cleanly; a fan at least closes it.
        Err(_) => fan(polygon, faces),
    }
}

fn fan(polygon: &[u32], faces: &mut FaceWriter) {
    for index in (1..polygon.len() - 1).step_by(2) {
        match polygon[index..] {
            [b, c, d, ..] => faces.add([polygon[0], b, c, d]),
            _ => faces.add([polygon[0], polygon[index], polygon[index + 1]]),
        }
    }
}

/// The diagonal that meets the outline most squarely, of those that lie inside. Short ones win close
/// calls, and so do those that leave no odd piece.
fn best_cut(corners: &[Vec2]) -> Option<(usize, usize)> {
    let len = corners.len();
    let at = |index: usize| corners[index % len];
    // The cosine of the narrower angle beside the diagonal at `from`, if it points inward there.
    let narrowness = |from: usize, to: usize| {
        let [ahead, behind, cut] =
            [from + 1, from + len - 1, to].map(|other| (at(other) - at(from)).normalize_or_zero());
        let (past_ahead, short_of_behind) = (ahead.perp_dot(cut) > 0.0, cut.perp_dot(behind) > 0.0);
        let inward = if ahead.perp_dot(behind) > 0.0 {
            past_ahead && short_of_behind
        } else {
            past_ahead || short_of_behind
        };
        inward.then(|| ahead.dot(cut).max(behind.dot(cut)))
    };
    let crosses = |from: usize, to: usize| {
        let parts =
            |a: Vec2, b: Vec2, c: Vec2, d: Vec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0;
        (0..len).filter(|&edge| [from, to].iter().all(|&end| end != edge && end != (edge + 1) % len)).any(
            |edge| {
                parts(at(from), at(to), at(edge), at(edge + 1))
                    && parts(at(edge), at(edge + 1), at(from), at(to))
            },
        )
    };

    let mut best = (f32::INFINITY, None);
    for from in 0..len {
        for to in (from + 2..len).filter(|&to| to + 1 < from + len) {
            let (Some(here), Some(there)) = (narrowness(from, to), narrowness(to, from)) else { continue };
            let odd = len.is_multiple_of(2) && (to - from).is_multiple_of(2);
            let cost = at(from).distance(at(to)) / (1.0001 - here.max(there)) * if odd { 2.0 } else { 1.0 };
            if cost < best.0 && !crosses(from, to) {
                best = (cost, Some((from, to)));
            }
        }
    }
    best.1
}
