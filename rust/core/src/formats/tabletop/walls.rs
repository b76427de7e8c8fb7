//! Joins wall polylines so that no two share an endpoint.
//!
//! Foundry's Universal VTT importer adds two connector walls wherever one polyline ends at the start of another.

use glam::{IVec2, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::Polylines;

/// Continues each polyline straight through its junctions. The walls must lie on a square lattice of unit cells, where
/// that leaves at most one polyline ending at each junction. The line segments stay the same.
pub fn join_polylines(walls: &Polylines) -> Vec<Vec<Vec2>> {
    let mut remaining_points = walls.points.iter().map(|point| point.xy());
    let polylines: Vec<Vec<Vec2>> =
        walls.sizes.iter().map(|&size| remaining_points.by_ref().take(size as usize).collect()).collect();
    let partners = pair_opposite_ends(&polylines);

    let mut is_used = vec![false; polylines.len()];
    let mut joined = Vec::new();
    // Open chains start at an unpaired end. Every polyline left after those is part of a cycle.
    let open_ends = (0..partners.len()).filter(|&end| partners[end].is_none());
    for first_end in open_ends.chain(0..partners.len()) {
        let mut chain: Vec<Vec2> = Vec::new();
        let mut next_end = Some(first_end);
        while let Some(end) = next_end.filter(|end| !is_used[end / 2]) {
            is_used[end / 2] = true;
            chain.pop();
            if end % 2 == 0 {
                chain.extend(&polylines[end / 2]);
            } else {
                chain.extend(polylines[end / 2].iter().rev());
            }
            next_end = partners[end ^ 1];
        }
        if !chain.is_empty() {
            if next_end.is_some() {
                start_at_corner(&mut chain);
            }
            joined.push(chain);
        }
    }
    joined
}

/// For each end, the end that leaves the same point in the opposite direction. Polyline `i` has the ends `2 * i`
/// and `2 * i + 1`.
fn pair_opposite_ends(polylines: &[Vec<Vec2>]) -> Vec<Option<usize>> {
    let mut partners = vec![None; 2 * polylines.len()];
    let mut unpaired: FxHashMap<(IVec2, IVec2), usize> = FxHashMap::default();
    let end_segments = polylines
        .iter()
        .flat_map(|points| [(points[0], points[1]), (points[points.len() - 1], points[points.len() - 2])]);
    for (end, (point, neighbor)) in end_segments.enumerate() {
        // Lattice points lie at half-integer coordinates.
        let vertex = (2.0 * point).round().as_ivec2();
        let direction = get_direction(point, neighbor);
        if let Some(partner) = unpaired.remove(&(vertex, -direction)) {
            partners[end] = Some(partner);
            partners[partner] = Some(end);
        } else {
            unpaired.insert((vertex, direction), end);
        }
    }
    partners
}

fn get_direction(from: Vec2, to: Vec2) -> IVec2 {
    (to - from).round().as_ivec2().signum()
}

/// Rotates a closed polyline to start at a corner. A chain turns only where no other wall meets it.
fn start_at_corner(cycle: &mut Vec<Vec2>) {
    let is_corner =
        |points: &[Vec2]| get_direction(points[0], points[1]) != get_direction(points[1], points[2]);
    let corner_index = cycle.windows(3).position(is_corner).map_or(0, |index| index + 1);
    cycle.pop();
    cycle.rotate_left(corner_index);
    cycle.push(cycle[0]);
}
