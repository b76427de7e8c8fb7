//! Stairs and bridges. Each stair is a block that grows out of its cell's floor, just clear of the walls.

use glam::{Vec2, Vec3};

use super::{
    Look,
    polygon::is_plump,
    writer::{Cap, Finish, Writer},
};
use crate::{
    Error, Result,
    grid::{Cell, Outlines, Side, Stack},
};

pub const MOST_STEPS: usize = 24;
/// A bound on the faces, and on the vertices, that one stair adds besides those round its cell.
pub const MOST_FACES: usize = 6 * MOST_STEPS + 24;

pub struct Stair {
    cell: Cell,
    /// The right and left ends of its foot, and of its head, as one climbs.
    ends: [[Vec2; 2]; 2],
    z: f32,
}

/// The ends of a stair that is entered through the side `foot`, and climbs toward the side `head`. A
/// straight one leaves a share `margin` of its cell's width free on each hand.
pub fn stair_ends<G: Outlines>(
    floors: &Stack<G>,
    cell: Cell,
    [foot, head]: [Side; 2],
    margin: f64,
    look: &Look,
) -> [[Vec2; 2]; 2] {
    let (grid, spot, inset) = (floors.floor, floors.local(cell), look.wall_thickness / look.cell_size / 2.0);
    let point = |side, share| {
        (grid.point(spot, grid.edge_of(spot, side), share, inset) * look.cell_size).truncate().as_vec2()
    };
    // A stair that winds round a corner needs room there for the narrow ends of its steps.
    let winds = grid.doorway(spot, foot).1.dot(grid.doorway(spot, head).1) > -0.6;
    let (near, far) = if winds { (0.15, 0.85) } else { (margin, 1.0 - margin) };
    [[point(foot, far), point(foot, near)], [point(head, near), point(head, far)]]
}

impl Stair {
    pub fn new<G: Outlines>(floors: &Stack<G>, cell: Cell, foot: Side, head: Side, look: &Look) -> Self {
        let ends = stair_ends(floors, cell, [foot, head], 0.03, look);
        Self { cell, ends, z: look.elevation(floors.level(cell)) as f32 }
    }

    /// The ends, drawn toward their middle until the block stands free inside the cell's outline.
    fn fitted(&self, outline: &[Vec2]) -> Result<[[Vec2; 2]; 2]> {
        let middle = self.ends.as_flattened().iter().sum::<Vec2>() / 4.0;
        let within = |polygon: &[Vec2], point: Vec2| {
            let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
            edges
                .filter(|&(a, b)| {
                    (a.y <= point.y) != (b.y <= point.y) && ((b - a).perp_dot(point - a) > 0.0) == (a.y < b.y)
                })
                .count()
                % 2
                == 1
        };
        let scaled = |scale: f32| self.ends.map(|end| end.map(|at| middle.lerp(at, scale)));
        let fits = |&scale: &f32| {
            let [[a, d], [b, c]] = scaled(scale + 0.01);
            let block = [a, b, c, d];
            is_plump(4, |index| block[index % 4])
                && block.iter().all(|&at| within(outline, at))
                && !outline.iter().any(|&at| within(&block, at))
        };
        let scale = [0.975, 0.93, 0.86, 0.75, 0.6, 0.4, 0.2].into_iter().find(fits);
        scale.map(scaled).ok_or_else(|| {
            Error::ParameterConflict(crate::message!(
                "the stair in cell {} has no room; lower `wall_thickness`",
                self.cell
            ))
        })
    }
}

/// Builds one stair, or two with a deck between their heads.
pub fn build(writer: &mut Writer, floor: Cap, stairs: &[Stair], look: &Look) -> Result<()> {
    let heads = stairs.iter().map(|stair| block(writer, floor, stair, look)).collect::<Result<Vec<_>>>()?;
    match heads[..] {
        [[right, left, top_left, top_right]] => {
            writer.face(&[right, left, top_left, top_right], Finish::WALL)
        }
        // The two heads face each other, so one's right is the other's left.
        [[a, b, c, d], [far_b, far_a, far_d, far_c]] => {
            writer.face(&[d, far_d, far_c, c], Finish::TREAD)?;
            [[a, far_a, far_d, d], [c, far_c, far_b, b], [b, far_b, far_a, a]]
                .iter()
                .try_for_each(|face| writer.face(face, Finish::WALL))
        }
        _ => unreachable!("a link has one stair or two"),
    }
}

/// Builds a stair but for the top of its back, and returns the corners of that opening, anticlockwise.
fn block(writer: &mut Writer, floor: Cap, stair: &Stair, look: &Look) -> Result<[u32; 4]> {
    let round = writer.seam(floor, &floor.sheet.plan.patches[&stair.cell])?;
    let [foot, head] =
        stair.fitted(&round.iter().map(|&vertex| writer.position(vertex).truncate()).collect::<Vec<_>>())?;
    let rise = look.rise() as f32;
    let steps = look.steps();
    // The right and left vertices some way along the stair, at some height.
    let pair = |writer: &mut Writer, along: usize, height: f32| -> Result<[u32; 2]> {
        let at = |hand: usize| {
            Vec3::from((foot[hand].lerp(head[hand], along as f32 / steps as f32), stair.z + height))
        };
        Ok([writer.vertex(at(0), stair.cell)?, writer.vertex(at(1), stair.cell)?])
    };
    let (front, back) = (pair(writer, 0, 0.0)?, pair(writer, steps, 0.0)?);
    // A deck's underside starts here, just clear of the wall tops.
    let waist = pair(writer, steps, rise - 0.8 * look.floor_thickness as f32)?;
    writer.fill(&[round, vec![front[0], front[1], back[1], back[0]]], None, true, Finish::FLOOR)?;
    writer.face(&[back[0], back[1], waist[1], waist[0]], Finish::WALL)?;

    let mut nook = front;
    for step in 1..=steps {
        let height = rise * step as f32 / steps as f32;
        let (nose, next) = (pair(writer, step - 1, height)?, pair(writer, step, height)?);
        writer.face(&[nook[1], nook[0], nose[0], nose[1]], Finish::WALL)?;
        writer.face(&[nose[1], nose[0], next[0], next[1]], Finish::TREAD)?;
        let beneath: &[_] =
            if step == steps { &[[nook, back, waist], [nook, waist, next]] } else { &[[nook, back, next]] };
        for &[a, b, c] in beneath.iter().chain([&[nook, next, nose]]) {
            writer.face(&[a[0], b[0], c[0]], Finish::WALL)?;
            writer.face(&[c[1], b[1], a[1]], Finish::WALL)?;
        }
        nook = next;
    }
    Ok([waist[0], waist[1], nook[1], nook[0]])
}
