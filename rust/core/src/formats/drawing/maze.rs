//! The drawing of a layout, in cell units, with its floors side by side.

use std::{f32::consts::TAU, ops::Range};

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::{Color, Drawing, INK, PAPER, Paths, Style, dungeon};
use crate::{
    Layout, LinkKind, Look, Polylines, Result,
    error::require,
    formats::Writing,
    grid::{Cell, Grid, Outlines, Shape, Stack},
    layout::with_ways,
};

/// The start and goal are known by these colours when a picture is read, and the route is light enough
/// to count as open.
pub const START: Color = [0x1f, 0xb1, 0x4c];
pub const GOAL: Color = [0xe8, 0x2c, 0x2c];
pub const ROUTE: Color = [0xff, 0xb0, 0x20];

/// The blank border, and half the space between two floors.
const MARGIN: f32 = 1.0;
const MOST_CELLS: usize = 25_000_000;

/// Where each floor goes on the sheet.
struct Sheet {
    origin: Vec2,
    pitch: Vec2,
    columns: u32,
    rows: u32,
    levels: Range<u32>,
}

impl Sheet {
    fn at(&self, level: u32, point: Vec2) -> Vec2 {
        let level = level - self.levels.start;
        point
            + self.origin
            + self.pitch * vec2((level % self.columns) as f32, (self.rows - 1 - level / self.columns) as f32)
    }
}

/// Floors lie 4 apart, and a stair climbs 1, so a point's height tells its floor and whether it is raised.
fn look() -> Look {
    Look { cell_size: 1.0, wall_height: 0.5, floor_thickness: 0.5, spread: 3.0, ..Look::default() }
}

fn level_of(point: Vec3) -> u32 {
    ((point.z + 1.0) / 4.0) as u32
}

/// The stretches of lines that stay on one floor and pass `keep`.
fn flattened(lines: &Polylines, sheet: &Sheet, keep: impl Fn(Vec3) -> bool) -> Result<Paths> {
    let (mut paths, mut rest) = (Paths::default(), &lines.points[..]);
    for &size in &lines.sizes {
        let line;
        (line, rest) = rest.split_at(size as usize);
        for run in line
            .chunk_by(|&a, &b| level_of(a) == level_of(b) && keep(a) && keep(b))
            .filter(|run| sheet.levels.contains(&level_of(run[0])))
        {
            paths.add(run.iter().map(|&point| sheet.at(level_of(point), point.xy())))?;
        }
    }
    Ok(paths)
}

/// A polygon with its first corner toward `up`, every second one drawn in to `waist`.
pub fn figure(middle: Vec2, up: Vec2, corners: u32, waist: f32) -> impl Iterator<Item = Vec2> {
    (0..corners).map(move |corner| {
        let (sine, cosine) = libm::sincosf(TAU * corner as f32 / corners as f32);
        middle + vec2(cosine, sine).rotate(up) * if corner % 2 == 1 { waist } else { 1.0 }
    })
}

pub fn of(layout: &Layout, writing: &Writing) -> Result<Drawing> {
    let drawing = checked(layout, writing, false)?;
    match layout.dungeon() {
        Some(own) => dungeon::with_legend(drawing, own, layout.levels() > 1),
        None => Ok(drawing),
    }
}

/// A floor of square cells to play on: the whole grid with one cell of margin, and nothing that gives the game away.
pub fn board(layout: &Layout, writing: &Writing) -> Result<Drawing> {
    checked(layout, writing, true)
}

fn checked(layout: &Layout, writing: &Writing, is_board: bool) -> Result<Drawing> {
    require!(
        layout.grid().style().flat,
        ParameterConflict,
        "a drawing holds only flat mazes, and this one is on a mesh"
    );
    require!(
        layout.cell_count() <= MOST_CELLS,
        Limit,
        "a drawing holds up to {MOST_CELLS} cells, not {}",
        layout.cell_count()
    );
    with_ways!(layout, ways => draw(layout, ways.floors, writing, is_board))
}

fn draw<G: Outlines>(
    layout: &Layout,
    floors: &Stack<G>,
    writing: &Writing,
    is_board: bool,
) -> Result<Drawing> {
    let (grid, shown, line) = (floors.floor, writing.levels(layout)?, writing.line_width as f32);
    let (levels, has_headings) = (shown.len() as u32, layout.levels() > 1 && !is_board);
    let outline = |spot| {
        let shares = move |edge| {
            (0..grid.segments(spot, edge))
                .map(move |part| (edge, f64::from(part) / f64::from(grid.segments(spot, edge))))
        };
        (0..grid.edge_count(spot))
            .flat_map(shares)
            .map(move |(edge, share)| grid.point(spot, edge, share, 0.0).as_vec3().xy())
    };
    let [low, high] = grid
        .border()
        .flat_map(outline)
        .fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)]);
    let whole = layout
        .size()
        .filter(|_| is_board)
        .map(|size| [Vec2::splat(-0.5), glam::UVec2::from(size).as_vec2() - 0.5]);
    let ([low, high], rim) = (whole.unwrap_or([low, high]), if is_board { 0.0 } else { line });
    let heading = if has_headings { ((high - low).max_element() / 18.0).round().max(1.0) } else { 0.0 };
    let pitch = high - low + rim + 2.0 * MARGIN + vec2(2.0, 1.0) * heading;
    let columns = ((levels as f32 * pitch.y / pitch.x).sqrt().ceil() as u32).clamp(1, levels);
    let sheet = Sheet {
        origin: rim / 2.0 + MARGIN + Vec2::X * heading - low,
        pitch,
        columns,
        rows: levels.div_ceil(columns),
        levels: shown.clone(),
    };
    let mut drawing = Drawing { size: pitch * vec2(columns as f32, sheet.rows as f32), ..Drawing::default() };
    for level in shown.clone().filter(|_| has_headings) {
        drawing.label(
            format!("Floor {}", level + 1),
            sheet.at(level, vec2(low.x.midpoint(high.x), high.y + 0.8)),
            heading,
        );
    }
    let is_shown = |cell: Cell| shown.contains(&floors.level(cell));
    let middle = |cell: Cell| {
        is_shown(cell).then(|| sheet.at(floors.level(cell), grid.center(floors.local(cell)).as_vec3().xy()))
    };
    let area = |cell: Cell| {
        outline(floors.local(cell))
            .map(move |at| (floors.level(cell), at))
            .map(|(level, at)| sheet.at(level, at))
    };

    let mut filled = Paths::default();
    (0..floors.cell_count() as Cell)
        .filter(|&cell| layout.is_filled(cell) && is_shown(cell) && layout.dungeon().is_none())
        .try_for_each(|cell| filled.add(area(cell)))?;
    drawing.add("filled", Style::Filled, INK, filled);
    layout.dungeon().map_or(Ok(()), |own| dungeon::floors(&mut drawing, layout, own, middle))?;
    let (corridor, route) = (
        1.0 - line,
        writing
            .route
            .then(|| layout.route_line(&look(), writing.method, 0.0))
            .transpose()?
            .unwrap_or_default(),
    );
    drawing.add(
        "route",
        Style::Round(0.3 * corridor),
        if layout.dungeon().is_some() { dungeon::STAIR } else { ROUTE },
        flattened(&route, &sheet, |_| true)?,
    );
    let wall = if layout.grid().shape() == Shape::Square { Style::Square(line) } else { Style::Round(line) };
    drawing.add("walls", wall, INK, flattened(&layout.wall_lines(&look())?, &sheet, |_| true)?);

    let (mut decks, mut rails, mut stairs) = (Paths::default(), Paths::default(), Paths::default());
    for link in layout.links() {
        let [(near, side), (far, back)] = link.ends;
        let end = |cell, side, share| {
            let spot = floors.local(cell);
            sheet.at(
                floors.level(cell),
                grid.point(spot, grid.edge_of(spot, side), share, 0.5 * writing.line_width + 0.02)
                    .as_vec3()
                    .xy(),
            )
        };
        if link.kind == LinkKind::Bridge {
            let [a, b, c, d] =
                [end(near, side, 0.14), end(far, back, 0.86), end(far, back, 0.14), end(near, side, 0.86)];
            decks.add([a, b, c, d])?;
            let onward = (b - a).normalize_or_zero() * 0.1;
            [[a + onward, b - onward], [d + onward, c - onward]]
                .into_iter()
                .try_for_each(|rail| rails.add(rail))?;
        } else if link.kind == LinkKind::Stair {
            for (at, up) in [(near, Vec2::Y), (far, Vec2::NEG_Y)]
                .into_iter()
                .filter_map(|(cell, up)| Some((middle(cell)?, up)))
            {
                stairs.add(figure(at, up * 0.4 * corridor, 3, 1.0))?;
            }
        }
    }
    if decks.point_count() > 0 {
        drawing.add("bridges", Style::Filled, PAPER, decks);
        drawing.add("rails", Style::Round(0.8 * line), INK, rails);
        drawing.add(
            "route-over-bridges",
            Style::Round(0.3 * corridor),
            ROUTE,
            flattened(&route, &sheet, |at| at.z > 0.3)?,
        );
    }
    drawing.add("stairs", Style::Filled, dungeon::STAIR, stairs);
    layout.dungeon().map_or(Ok(()), |own| dungeon::doors(&mut drawing, own, middle, !is_board))?;
    if is_board {
        return Ok(drawing);
    }

    let (mut start, mut goals) = (Paths::default(), Paths::default());
    let size = corridor * if layout.dungeon().is_some() { 1.8 } else { 1.0 };
    middle(layout.start()).map_or(Ok(()), |at| start.add(figure(at, Vec2::Y * 0.32 * size, 24, 1.0)))?;
    layout
        .goals()
        .into_iter()
        .filter_map(middle)
        .try_for_each(|at| goals.add(figure(at, Vec2::Y * 0.44 * size, 10, 0.48)))?;
    drawing.add("goal", Style::Filled, GOAL, goals);
    drawing.add("start", Style::Filled, START, start);
    Ok(drawing)
}
