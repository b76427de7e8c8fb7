//! A dungeon's tiles: `.` nothing, `x` room, `#` corridor and `o` door, or the same as bytes from 0 to 3.

use super::{
    filled,
    grids::{picture_lines, unexpected, wrong_length},
};
use crate::{
    Error, Layout, LinkKind, Result,
    dungeon::Plan,
    formats::{Format, Writing, squares::Squares},
    grid::Cell,
    memory,
    tile::CHARACTERS,
};

/// The tile of each place, floor after floor.
fn tiles(squares: &Squares, format: Format) -> Result<Vec<u8>> {
    let dungeon = squares.layout.dungeon().ok_or_else(|| {
        Error::ParameterConflict(format!("{} holds only dungeons, and this is a maze", format.name()).into())
    })?;
    let mut tiles = memory::zeroed(squares.width * squares.height * squares.layout.levels() as usize)?;
    (0..).zip(&dungeon.tiles).for_each(|(cell, &tile)| tiles[squares.place(cell)] = tile);
    Ok(tiles)
}

fn rows<'a>(squares: &Squares, places: &'a [u8], level: u32) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    places[level as usize * squares.width * squares.height..].chunks(squares.width).take(squares.height).rev()
}

pub fn write(layout: &Layout, format: Format, writing: &Writing) -> Result<Vec<u8>> {
    let squares = Squares::on_any_floors(layout, format)?;
    let (tiles, level) = (tiles(&squares, format)?, writing.one_level(layout, format)?);
    let mut bytes = memory::reserved((squares.width + 1) * squares.height)?;
    for row in rows(&squares, &tiles, level) {
        match format {
            Format::Bytes => bytes.extend(row),
            _ => bytes.extend(row.iter().map(|&tile| CHARACTERS[tile as usize]).chain(*b"\n")),
        }
    }
    Ok(bytes)
}

/// Every floor. Where there are several, `<` is a stair up and `>` a stair down. The route is `+`.
pub fn sketch(layout: &Layout, writing: &Writing) -> Result<String> {
    let squares = Squares::on_any_floors(layout, Format::Dungeon)?;
    let mut letters =
        memory::collect(tiles(&squares, Format::Dungeon)?.into_iter().map(|tile| CHARACTERS[tile as usize]))?;
    squares.route(writing)?.into_iter().for_each(|place| letters[place] = b'+');
    let stairs = layout.links().iter().filter(|link| link.kind == LinkKind::Stair);
    stairs
        .flat_map(|link| link.ends.into_iter().zip(*b"<>"))
        .for_each(|((cell, _), mark): ((Cell, _), _)| letters[squares.place(cell)] = mark);
    let mut text = String::new();
    for level in writing.levels(layout)?.rev() {
        if layout.levels() > 1 {
            text += &format!("Floor {}\n", level + 1);
        }
        rows(&squares, &letters, level)
            .for_each(|row| text.extend(row.iter().map(|&letter| letter as char).chain(['\n'])));
    }
    Ok(text)
}

pub fn read(text: &str) -> Result<Layout> {
    let rows = picture_lines(filled(text), b".x#oXO")?;
    let (width, mut tiles) = (rows[0].text.trim().len(), memory::reserved(text.len())?);
    for row in rows.iter().rev() {
        let (letters, indent) = (row.text.trim(), row.text.len() - row.text.trim_start().len());
        for (at, byte) in letters.bytes().enumerate() {
            let tile = CHARACTERS.iter().position(|&letter| letter == byte.to_ascii_lowercase());
            tiles.push(tile.ok_or_else(|| unexpected(row, indent + at, "one of . x # o"))? as u8);
        }
        if letters.len() != width {
            return Err(wrong_length(row, letters.len(), width));
        }
    }
    Plan::of_tiles(width, &tiles)
}
