//! What the map of a dungeon has besides its walls: colours, doors, locks, keys and a legend.

use glam::{Vec2, vec2};

use super::{Color, Drawing, Paths, Style, maze::figure};
use crate::{
    Dungeon, Layout, Result, Role,
    grid::Cell,
    layout::dungeon::{NO_ROOM, tile},
};

pub const CORRIDOR: Color = [0xe4, 0xe0, 0xd6];
pub const DOOR: Color = [0x9a, 0x62, 0x32];
pub const LOCK: Color = [0xff, 0xc4, 0x00];
pub const STAIR: Color = [0x3a, 0x5f, 0xc8];

fn rectangle(low: Vec2, high: Vec2) -> [Vec2; 4] {
    [low, vec2(high.x, low.y), high, vec2(low.x, high.y)]
}

/// Colours each cell that `middle` gives a place for.
pub fn floors(
    drawing: &mut Drawing,
    layout: &Layout,
    dungeon: &Dungeon,
    middle: impl Fn(Cell) -> Option<Vec2>,
) -> Result<()> {
    let (rooms, mut areas) = (layout.cell_rooms()?, vec![Paths::default(); Role::ALL.len() + 1]);
    let area = |cell: Cell| match rooms[cell as usize] {
        NO_ROOM => (dungeon.tiles[cell as usize] != tile::ROCK).then_some(0),
        room => Some(dungeon.rooms[room as usize].role as usize + 1),
    };
    let mut cells =
        (0..layout.cell_count() as Cell).filter_map(|cell| Some((area(cell)?, middle(cell)?))).peekable();
    while let Some((own, first)) = cells.next() {
        let mut last = first;
        while let Some((_, next)) =
            cells.next_if(|&(other, at)| other == own && at.abs_diff_eq(last + Vec2::X, 0.1))
        {
            last = next;
        }
        // Rows overlap a little, which leaves no hairline between them.
        areas[own].add(rectangle(first - 0.54, last + 0.54))?;
    }
    let kinds =
        [("corridors", CORRIDOR)].into_iter().chain(Role::ALL.iter().map(|role| (role.name(), role.color())));
    kinds.zip(areas).for_each(|((name, color), paths)| drawing.add(name, Style::Filled, color, paths));
    Ok(())
}

/// Doors, and with `marks` the numbers of locks and their keys.
pub fn doors(
    drawing: &mut Drawing,
    dungeon: &Dungeon,
    middle: impl Fn(Cell) -> Option<Vec2>,
    marks: bool,
) -> Result<()> {
    let (mut doors, mut locks) = (Paths::default(), Paths::default());
    for (outside, inside) in dungeon.doors.iter().filter_map(|door| middle(door[0]).zip(middle(door[1]))) {
        let (at, half) = (outside.midpoint(inside), Vec2::splat(0.44) - (inside - outside).abs() * 0.3);
        doors.add(rectangle(at - half, at + half))?;
    }
    for (number, lock) in dungeon.locks.iter().enumerate().filter(|_| marks) {
        let door = middle(lock.passage[0])
            .zip(middle(lock.passage[1]))
            .map(|(outside, inside)| outside.midpoint(inside));
        for (at, corners) in
            [(door, 4), (middle(lock.key), 24)].into_iter().filter_map(|(at, corners)| Some((at?, corners)))
        {
            locks.add(figure(
                at,
                if corners == 4 { Vec2::splat(0.5) } else { Vec2::Y * 0.55 },
                corners,
                1.0,
            ))?;
            drawing.label(
                (number + 1).to_string(),
                at - Vec2::Y * 0.27,
                if number < 9 { 0.78 } else { 0.55 },
            );
        }
    }
    drawing.add("doors", Style::Filled, DOOR, doors);
    drawing.add("lock-outlines", Style::Round(0.16), super::INK, locks.closed()?);
    drawing.add("locks-and-keys", Style::Filled, LOCK, locks);
    Ok(())
}

/// The drawing with a row beneath it that says what each colour and figure means.
pub fn with_legend(drawing: Drawing, dungeon: &Dungeon, has_stairs: bool) -> Result<Drawing> {
    let used = Role::ALL.iter().filter(|&&role| dungeon.rooms.iter().any(|room| room.role == role));
    let mut entries: Vec<(&str, Color, u32)> = used.map(|role| (role.label(), role.color(), 4)).collect();
    entries.extend([("Lock", LOCK, 4), ("Key", LOCK, 24)].into_iter().filter(|_| !dungeon.locks.is_empty()));
    entries.extend(has_stairs.then_some(("Stair", STAIR, 3)));
    let unit = (drawing.size.x / 40.0).round().max(1.0);
    let size =
        vec2(drawing.size.x.max((3.6 * unit * entries.len() as f32).ceil()), drawing.size.y + 3.0 * unit);
    let (mut sheet, offset) =
        (Drawing { size, ..Drawing::default() }, vec2(((size.x - drawing.size.x) / 2.0).floor(), 3.0 * unit));
    sheet.place(drawing, 1.0, offset);
    for (index, &(name, color, corners)) in entries.iter().enumerate() {
        let (at, mut swatch) = (
            vec2(size.x / 2.0 + 3.6 * unit * (index as f32 - (entries.len() - 1) as f32 / 2.0), 2.3 * unit),
            Paths::default(),
        );
        swatch.add(figure(
            at,
            if corners == 4 { Vec2::splat(0.5) } else { Vec2::Y * 0.58 } * unit,
            corners,
            1.0,
        ))?;
        sheet.add("legend", Style::Round(0.14 * unit), super::INK, swatch.closed()?);
        sheet.add("legend", Style::Filled, color, swatch);
        sheet.label(name, at - Vec2::Y * 1.55 * unit, 0.8 * unit);
    }
    Ok(sheet)
}
