//! Lifts the plans of the floors into one solid.

use glam::Vec3;

use super::{
    Look, Mesh,
    plan::Plan,
    stairs::{self, Stair},
    writer::{Cap, Finish, NO_CELL, Origins, Writer},
};
use crate::{
    Layout, Link, LinkKind, Progress, Result,
    grid::{Cell, Outlines, Stack, Style},
    memory,
};

pub fn extrude<G: Outlines>(
    plans: &[Plan],
    layout: &Layout,
    floors: &Stack<G>,
    look: &Look,
    progress: Progress,
) -> Result<(Mesh, Origins)> {
    let style = floors.floor.style();
    let (vertices, faces) = plans
        .iter()
        .map(|plan| bound(plan, style))
        .fold((0, 0), |sum, more| (sum.0 + more.0, sum.1 + more.1));
    let mut solid = Solid { writer: Writer::new(vertices, faces, style, look.has_cell_data())?, look, style };
    let stairs_in = |level: u32, end: usize| {
        layout
            .links()
            .iter()
            .filter(move |link| link.kind != LinkKind::Wrap && floors.level(link.ends[end].0) == level)
    };
    // The loops of the floor below, at the top of its walls, if this floor lies on them.
    let mut below: Option<Vec<Vec<u32>>> = None;
    for (index, plan) in plans.iter().enumerate() {
        progress.report(index as f32 / plans.len() as f32)?;
        let is_stair = |link: &&Link| link.kind == LinkKind::Stair;
        let wells: Vec<Cell> = stairs_in(plan.level, 1).filter(is_stair).map(|link| link.ends[1].0).collect();
        let stairs: Vec<Cell> =
            stairs_in(plan.level, 0).filter(is_stair).map(|link| link.ends[0].0).collect();
        let (foot, head) = solid.walls(plan)?;

        if look.floor {
            let loops = solid.slab_loops(foot, &wells)?;
            let far = match below.take() {
                Some(loops) => loops,
                None => {
                    solid.far_side(plan, &loops, look.elevation(plan.level) - look.floor_thickness, false)?
                }
            };
            far.iter()
                .zip(&loops)
                .try_for_each(|(lower, upper)| solid.writer.skirt(lower, upper, Finish::FLOOR))?;
        }
        for link in stairs_in(plan.level, 0) {
            let stair = |&(cell, head): &_| {
                Stair::new(floors, cell, layout.open_sides()[cell as usize].pick(0), head, look)
            };
            let count = if link.kind == LinkKind::Bridge { 2 } else { 1 };
            stairs::build(
                &mut solid.writer,
                foot,
                &link.ends[..count].iter().map(stair).collect::<Vec<_>>(),
                look,
            )?;
        }
        if plan.covered {
            for well in &wells {
                let round = solid.writer.seam(head, &plan.patches[well])?;
                solid.writer.fill(&[round], None, false, Finish::CEILING)?;
            }
            let loops = solid.slab_loops(head, &stairs)?;
            if index + 1 < plans.len() {
                below = Some(loops);
            } else {
                let far = solid.far_side(plan, &loops, look.elevation(plan.level) + look.rise(), true)?;
                loops
                    .iter()
                    .zip(&far)
                    .try_for_each(|(lower, upper)| solid.writer.skirt(lower, upper, Finish::CEILING))?;
            }
        }
        solid.writer.origins.level_ends.push((plan.level, solid.writer.mesh.face_starts.len()));
    }
    Ok(solid.writer.finish())
}

/// At least as many vertices and faces as a plan makes.
fn bound(plan: &Plan, style: Style) -> (usize, usize) {
    let Plan { outline, floor, walls, .. } = plan;
    let sheets = if style.flat { 2 } else { 4 };
    let loops: usize = plan.rim.iter().chain(plan.patches.values()).map(Vec::len).sum();
    let others = 6 * loops + plan.patches.len() * stairs::MOST_FACES + 2;
    let vertices = sheets * (outline.next.len() + floor.inner.len() + walls.inner.len());
    let caps = if style.flat {
        2 * floor.starts.len().max(walls.starts.len())
    } else {
        4 * (floor.starts.len() + walls.starts.len())
    };
    (vertices + others, caps + outline.next.len() + others)
}

struct Solid<'a> {
    writer: Writer,
    look: &'a Look,
    style: Style,
}

impl Solid<'_> {
    /// Adds one floor's walls, with the faces at their foot and at their head.
    fn walls<'a>(&mut self, plan: &'a Plan) -> Result<(Cap<'a>, Cap<'a>)> {
        let cell_size = self.look.scale(self.style) * self.style.unit;
        let (lengths, caps) =
            rayon::join(|| plan.outline.lengths(&plan.positions, cell_size), || self.caps(plan));
        let (foot, head) = caps?;
        self.writer.band(foot.sheet, head.sheet, &lengths?, self.look.wall_height);
        Ok((foot, head))
    }

    fn caps<'a>(&mut self, plan: &'a Plan) -> Result<(Cap<'a>, Cap<'a>)> {
        let (writer, look) = (&mut self.writer, self.look);
        let first = writer.mesh.positions.len();
        let lower = writer.sheet(plan, look.elevation(plan.level), true);
        let foot = match look.floor {
            true => writer.cap(lower, &plan.floor, true, Finish::FLOOR)?,
            false => writer.cap(lower, &plan.walls, false, Finish::WALL)?,
        };
        writer.origins.on_floor.push(first..writer.mesh.positions.len());
        let upper = writer.sheet(plan, look.elevation(plan.level) + look.wall_height, true);
        let head = match plan.covered {
            true => writer.cap(upper, &plan.floor, false, Finish::CEILING)?,
            false => writer.cap(upper, &plan.walls, true, Finish::WALL_TOP)?,
        };
        Ok((foot, head))
    }

    /// Where a slab ends on one of its sides: the rim, and round the cells that are openings.
    fn slab_loops(&mut self, cap: Cap, openings: &[Cell]) -> Result<Vec<Vec<u32>>> {
        let plan = cap.sheet.plan;
        let mut loops = plan.rim.iter().map(|rim| self.writer.seam(cap, rim)).collect::<Result<Vec<_>>>()?;
        for cell in openings {
            let mut round = self.writer.seam(cap, &plan.patches[cell])?;
            round.reverse();
            loops.push(round);
        }
        Ok(loops)
    }

    /// Adds the underside of a floor or the top of a ceiling, and returns its copies of `loops`.
    fn far_side(&mut self, plan: &Plan, loops: &[Vec<u32>], z: f64, up: bool) -> Result<Vec<Vec<u32>>> {
        let finish = if up { Finish::CEILING } else { Finish::FLOOR };
        if self.style.flat {
            let mut copy = |vertices: &Vec<u32>| {
                let mut copies = memory::reserved(vertices.len())?;
                for &vertex in vertices {
                    copies.push(self.writer.vertex(self.writer.position(vertex).with_z(z as f32), NO_CELL)?);
                }
                Ok(copies)
            };
            let copies = loops.iter().map(&mut copy).collect::<Result<Vec<_>>>()?;
            // Points on one circle alone would give slivers.
            self.writer.fill(&copies, self.style.curved.then_some(Vec3::Z * z as f32), up, finish)?;
            Ok(copies)
        } else if loops.is_empty() && !up {
            // Under a closed surface there is just the solid body.
            Ok(Vec::new())
        } else {
            let sheet = self.writer.sheet(plan, z, false);
            self.writer.cap(sheet, &plan.walls, up, finish)?;
            let cap = self.writer.cap(sheet, &plan.floor, up, finish)?;
            self.slab_loops(cap, &[])
        }
    }
}
