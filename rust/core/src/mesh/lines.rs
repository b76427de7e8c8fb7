//! Lines and points that go with the mesh: the walls' centre lines, the route, and places in cells.

use glam::{DVec3, Vec3};

use super::Look;
use crate::{
    Layout, LinkKind, Method, Result,
    error::require,
    grid::{Cell, Edge, Grid, Outlines, Place, Side, Spot, Stack},
    layout::Ways,
    layout::{shut_edges, with_ways},
    memory,
    parameter::Parameters,
};

/// Lines through points, in the units of the mesh. A closed line ends on its first point.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Polylines {
    /// The points of all lines, one line after another.
    pub points: Vec<Vec3>,
    /// How many points each line has.
    pub sizes: Vec<u32>,
}

/// Draws one line at a time, with no point in the middle of a straight stretch.
#[derive(Default)]
struct Pen {
    lines: Polylines,
    /// The last two points of the current line.
    behind: [DVec3; 2],
    size: u32,
}

impl Pen {
    fn line_to(&mut self, point: DVec3) -> Result<()> {
        let (before, after) = (self.behind[1] - self.behind[0], point - self.behind[1]);
        if self.size > 0 && after.length_squared() < 1e-18 {
            return Ok(());
        }
        if self.size > 1 && before.cross(after).length() < 1e-7 * before.dot(after) {
            self.lines.points.pop();
        } else {
            self.behind[0] = self.behind[1];
            self.size += 1;
        }
        self.behind[1] = point;
        memory::push(&mut self.lines.points, point.as_vec3())
    }

    fn lift(&mut self) -> Result<()> {
        match std::mem::take(&mut self.size) {
            0 => Ok(()),
            size => memory::push(&mut self.lines.sizes, size),
        }
    }
}

impl Layout {
    /// The centre lines of the walls, on the floor. Each runs on through bends, and ends where walls end
    /// or meet.
    pub fn wall_lines(&self, look: &Look) -> Result<Polylines> {
        look.check_ranges()?;
        let mut pen = Pen::default();
        with_ways!(self, ways => for level in look.shown(self.levels()) {
            wall_lines(self, ways.floors, level, look, &mut pen)?;
        });
        Ok(pen.lines)
    }

    /// A smooth line along the route, `height` above the floor. It breaks at a wrapped edge, and where
    /// it leaves the floors that are shown.
    pub fn route_line(&self, look: &Look, method: Method, height: f64) -> Result<Polylines> {
        look.check_ranges()?;
        require!(height.is_finite(), InvalidParameter, "`height` must be a finite number, not {height}");
        let route = self.solve(self.start(), self.goal(), method)?;
        let mut pen = Pen::default();
        with_ways!(self, ways => trace_route(ways, &route, look, height, &mut |point| match point {
            Some([at, _]) => pen.line_to(at),
            None => pen.lift(),
        }))?;
        Ok(pen.lines)
    }

    /// The middle of a cell's floor in the mesh, and the direction up from there.
    pub fn locate(&self, cell: Cell, look: &Look) -> Result<[Vec3; 2]> {
        let cell = self.find("cell", Place::Cell(cell))?;
        with_ways!(self, ways => {
            let (grid, spot) = (ways.floors.floor, ways.floors.local(cell));
            Ok([placed(ways.floors, cell, grid.center(spot), 0.0, look), cell_up(grid, spot).normalize_or(DVec3::Z)].map(|at| at.as_vec3()))
        })
    }
}

pub(super) fn cell_up<G: Outlines>(grid: &G, spot: Spot) -> DVec3 {
    let count = if grid.style().flat { 1 } else { grid.edge_count(spot) };
    (0..count).map(|edge| grid.up(spot, edge)).sum::<DVec3>() / f64::from(count)
}

/// A point of a cell as a point of the mesh, `height` above that cell's floor.
#[inline]
pub(super) fn placed<G: Outlines>(
    floors: &Stack<G>,
    cell: Cell,
    point: DVec3,
    height: f64,
    look: &Look,
) -> DVec3 {
    let (grid, spot) = (floors.floor, floors.local(cell));
    let lift = height + look.elevation(floors.level(cell)) + look.lift(grid, spot);
    point * look.scale(grid.style()) + if lift == 0.0 { DVec3::ZERO } else { cell_up(grid, spot) * lift }
}

fn wall_lines<G: Outlines>(
    layout: &Layout,
    floors: &Stack<G>,
    level: u32,
    look: &Look,
    pen: &mut Pen,
) -> Result<()> {
    let (grid, first) = (floors.floor, floors.first_on(level));
    let mut walls: Vec<(Cell, Edge)> = Vec::new();
    shut_edges(grid, &layout.open_sides()[first as usize..], |spot, edge| {
        let filled = |spot: Spot| layout.is_filled(first + spot.cell);
        // In a map, what is no cell is solid too.
        let buried =
            filled(spot) && grid.across(spot, edge).map_or(layout.is_blocks(), |(next, _)| filled(next));
        if buried { Ok(()) } else { memory::push(&mut walls, (spot.cell, edge)) }
    })?;
    let ends = |wall: usize| {
        let (spot, edge) = (grid.at(walls[wall].0), walls[wall].1);
        [grid.corner(spot, edge), grid.corner(spot, (edge + 1) % grid.edge_count(spot))]
    };
    let (scale, elevation) = (look.scale(grid.style()), DVec3::Z * look.elevation(level));
    // Where two walls meet, either one and the exclusive or of both give the other.
    let mut meeting: Vec<u8> = memory::zeroed(grid.corner_count())?;
    let mut mixed: Vec<u32> = memory::zeroed(grid.corner_count())?;
    for wall in 0..walls.len() {
        for corner in ends(wall) {
            meeting[corner] = meeting[corner].saturating_add(1);
            mixed[corner] ^= wall as u32;
        }
    }

    let mut drawn: Vec<bool> = memory::zeroed(walls.len())?;
    // What is left after the lines that have ends is closed loops.
    for loops in [false, true] {
        for mut wall in 0..walls.len() {
            let start = ends(wall).into_iter().find(|&corner| loops || meeting[corner] != 2);
            let Some(mut corner) = start.filter(|_| !drawn[wall]) else { continue };
            while !std::mem::replace(&mut drawn[wall], true) {
                let (spot, edge, [from, to]) = (grid.at(walls[wall].0), walls[wall].1, ends(wall));
                let segments = grid.segments(spot, edge);
                for index in 0..=segments {
                    let share = f64::from(index) / f64::from(segments);
                    pen.line_to(
                        grid.point(spot, edge, if corner == from { share } else { 1.0 - share }, 0.0) * scale
                            + elevation,
                    )?;
                }
                corner ^= from ^ to;
                if meeting[corner] == 2 {
                    wall ^= mixed[corner] as usize;
                }
            }
            pen.lift()?;
        }
    }
    Ok(())
}

/// How a route crosses the outline of a cell.
#[derive(Clone, Copy)]
struct Crossing {
    side: Side,
    link: Option<LinkKind>,
}

/// Calls `draw` with each point of the route's line and the direction up from it, and with `None` at each break.
pub(super) fn trace_route<G: Outlines>(
    ways: &Ways<G>,
    route: &[Cell],
    look: &Look,
    height: f64,
    draw: &mut dyn FnMut(Option<[DVec3; 2]>) -> Result<()>,
) -> Result<()> {
    let (floors, grid, style) = (ways.floors, ways.floors.floor, ways.floors.floor.style());
    // Nobody sees the bends of a very long route, and they would be most of its points.
    let steps = if route.len() > 20_000 { 2 } else { 6 };
    let toward = |cell: Cell, other: Cell| {
        let sides = ways.open[cell as usize] & floors.sides_toward(floors.at(cell), |next| next == other);
        let link = ways
            .links
            .at(cell)
            .iter()
            .find(|end| end.other == other)
            .map(|end| Crossing { side: end.side, link: Some(end.kind) });
        sides.iter().next().map(|side| Crossing { side, link: None }).or(link)
    };
    let gaps = |cell: Cell| {
        let sides = (ways.open[cell as usize] & floors.outer_sides(floors.at(cell))).iter();
        sides
            .filter(move |&side| ways.links.at(cell).iter().all(|end| end.side != side))
            .map(|side| Crossing { side, link: None })
    };

    // Thick walls would touch a circular arc, so the bends then keep to the middle of the cell.
    let tightness = ((look.wall_thickness / (look.scale(style) * style.unit) - 0.25) / 0.5).clamp(0.0, 1.0);
    for (index, &cell) in route.iter().enumerate() {
        let (first, last, spot) = (index == 0, index + 1 == route.len(), floors.local(cell));
        let way_in = if first { gaps(cell).last() } else { toward(cell, route[index - 1]) };
        let way_out = match last {
            true => gaps(cell).find(|gap| way_in.is_none_or(|way| way.side != gap.side)),
            false => toward(cell, route[index + 1]),
        };
        let is_opening =
            ways.links.at(cell).iter().any(|end| end.kind == LinkKind::Stair && end.other < cell);
        if !look.shown(floors.levels()).contains(&floors.level(cell)) {
            draw(None)?;
            continue;
        } else if is_opening && !(first && last) {
            // The stair below has drawn this stretch.
            continue;
        }

        // Where the route crosses, and the direction out of the cell there.
        let doorway = |way: Option<Crossing>| match way {
            None => (placed(floors, cell, grid.center(spot), height, look), DVec3::ZERO, cell_up(grid, spot)),
            Some(Crossing { side, link }) => {
                let (middle, normal) = grid.doorway(spot, side);
                let climb =
                    if matches!(link, Some(LinkKind::Stair | LinkKind::Bridge)) { look.rise() } else { 0.0 };
                let edge = grid.edge_of(spot, side);
                let up = grid.up(spot, edge).midpoint(grid.up(spot, (edge + 1) % grid.edge_count(spot)));
                let lift = height + climb + look.elevation(floors.level(cell)) + look.lift(grid, spot);
                (middle * look.scale(style) + up * lift, normal, up)
            }
        };
        let ((from, behind, first_up), (to, ahead, last_up)) = (doorway(way_in), doorway(way_out));
        let wraps = |way: Option<Crossing>| way.is_some_and(|way| way.link == Some(LinkKind::Wrap));
        let overshoot = 0.5 * look.scale(style) * style.unit;
        if first || wraps(way_in) {
            draw(None)?;
            draw(Some([from + behind * overshoot, first_up]))?;
        }
        // A cubic that leaves and meets each doorway squarely; this reach makes it a circular arc.
        let half_turn = (0.5 - behind.dot(ahead) / 2.0).max(0.0).sqrt();
        let reach = if style.flat { (to - from).truncate().length() } else { from.distance(to) }
            * (1.0 + tightness * (1.0 + behind.dot(ahead)).min(1.0) * behind.length() * ahead.length() * 1.2)
            / (1.5 * (1.0 + half_turn));
        let slope = if style.flat { DVec3::Z * (to.z - from.z) / 3.0 } else { DVec3::ZERO };
        let controls = [from, from - behind * reach + slope, to - ahead * reach - slope, to];
        for step in 0..=steps {
            let share = f64::from(step) / f64::from(steps);
            draw(Some([bezier(controls, share), first_up.lerp(last_up, share)]))?;
        }
        if last || wraps(way_out) {
            draw(Some([to + ahead * overshoot, last_up]))?;
        }
    }
    draw(None)
}

fn bezier([a, b, c, d]: [DVec3; 4], share: f64) -> DVec3 {
    let rest = 1.0 - share;
    a * rest.powi(3) + (b * rest + c * share) * (3.0 * rest * share) + d * share.powi(3)
}
