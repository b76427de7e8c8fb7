//! One floor of a maze, seen from above.

use std::collections::HashMap;

use glam::Vec3;

use super::{
    Look,
    faces::Faces,
    outline::Outline,
    points::{FILLED, PATCH, Points, Region},
    regions,
    shrink::Floor,
};
use crate::{
    Layout, LinkKind, Progress, Result,
    grid::{Cell, Outlines, Sides, Stack},
    memory,
};

pub struct Plan {
    pub level: u32,
    /// Whether the walls carry a slab: the ceiling, or the next floor.
    pub covered: bool,
    pub positions: Vec<Vec3>,
    /// The step that raises each vertex by one unit, or empty if the grid is flat.
    pub ups: Vec<Vec3>,
    /// The cell of each vertex, or empty if the look has no use for it.
    pub cells: Vec<Cell>,
    pub outline: Outline,
    pub floor: Faces,
    pub walls: Faces,
    /// The loops round the footprint, which lies to their left.
    pub rim: Vec<Vec<u32>>,
    /// The loop round each cell that has no floor face, anticlockwise.
    pub patches: HashMap<Cell, Vec<u32>>,
}

/// The plans of the floors that are shown, from the lowest up.
pub fn of_floors<G: Outlines>(
    layout: &Layout,
    floors: &Stack<G>,
    look: &Look,
    progress: Progress,
) -> Result<Vec<Plan>> {
    let (grid, shown) = (floors.floor, look.shown(floors.levels()));
    let open =
        |level| &layout.open_sides()[floors.first_on(level) as usize..floors.first_on(level + 1) as usize];
    let joined = look.spread == 0.0 && shown.len() > 1;
    let mut open_anywhere: Vec<Sides> = memory::zeroed(if joined { grid.cell_count() } else { 0 })?;
    for level in shown.clone() {
        open_anywhere.iter_mut().zip(open(level)).for_each(|(anywhere, &here)| *anywhere |= here);
    }

    let with_stairs = layout.links().iter().filter(|link| link.kind != LinkKind::Wrap);
    let mut patched = memory::gather(with_stairs.flat_map(|link| link.ends).map(|(cell, _)| cell))?;
    patched.sort_unstable();
    let mut flags: Vec<u8> = Vec::new();
    if !patched.is_empty() || bytemuck::cast_slice::<_, u8>(layout.open_sides()).contains(&0) {
        flags = memory::collect(
            (0..layout.cell_count() as Cell).map(|cell| FILLED as u8 * u8::from(layout.is_filled(cell))),
        )?;
        patched.iter().for_each(|&cell| flags[cell as usize] = PATCH as u8);
    }

    let plan = |level: u32| {
        let [from, to] = [level, level + 1].map(|level| (level - shown.start) as f32 / shown.len() as f32);
        let [first, end] = [level, level + 1].map(|level| floors.first_on(level));
        let floor = Floor {
            grid,
            look,
            open: open(level),
            open_anywhere: if joined { &open_anywhere } else { open(level) },
            flags: flags.get(first as usize..end as usize).unwrap_or_default(),
        };
        let covered = if level + 1 == floors.levels() { look.ceiling } else { joined };
        let patched = &patched
            [patched.partition_point(|&cell| cell < first)..patched.partition_point(|&cell| cell < end)];
        Plan::new(floor.points()?, (level, first), covered, patched, look, progress.stage(from, to))
    };
    shown.clone().map(plan).collect()
}

impl Plan {
    fn new(
        mut points: Points,
        (level, first): (u32, Cell),
        covered: bool,
        patched: &[Cell],
        look: &Look,
        progress: Progress,
    ) -> Result<Self> {
        progress.report(0.3)?;
        let outline = Outline::new(&points)?;
        progress.report(0.5)?;
        // A slab that is not flat has no outline to fill, so it repeats the faces of both regions.
        let (slabs, flat) = (u8::from(look.floor) + u8::from(covered), points.style.flat);
        let fill = |region, wanted| {
            if wanted { regions::fill(&points, &outline, region) } else { Ok(Faces::default()) }
        };
        let (floor, walls) =
            rayon::join(|| fill(Region::Floor, slabs > 0), || fill(Region::Wall, slabs < 2 || !flat));
        let (floor, walls, rim) = (floor?, walls?, points.rim()?);
        let round = |cell: Cell| {
            points
                .round(Region::Floor, points.firsts[(cell - first) as usize])
                .map(|point| points.vertex(point))
        };
        let patches = patched.iter().map(|&cell| (cell, round(cell).collect())).collect();
        points.cells.iter_mut().for_each(|cell| *cell += first);
        let Points { positions, ups, cells, .. } = points;
        Ok(Self { level, covered, positions, ups, cells, outline, floor, walls, rim, patches })
    }
}
