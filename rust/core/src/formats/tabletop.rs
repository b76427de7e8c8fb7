//! Maps for other tools: Tiled, and Universal VTT for virtual tabletops.

mod walls;

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Format, Picture, Writing,
    blocks::Blocks,
    drawing::{self, Color, GOAL, INK, ROUTE, START, dungeon as colors},
    squares::Squares,
};
use crate::{
    Layout, LinkKind, Look, Progress, Result, Role,
    error::require,
    layout::dungeon::{NO_ROOM, tile},
    memory,
};

const TILE_SIZE: usize = 16;
/// The smallest grid size that Foundry accepts.
const MIN_PIXELS_PER_GRID: u32 = 20;
/// The largest image that [`Picture`] allocates.
const MAX_IMAGE_PIXEL_COUNT: usize = 256_000_000;

/// The tiles of a Tiled map. The first five are a maze's blocks, and each role's floor follows these.
const TILES: [(&str, Color); 8] = [
    ("wall", INK),
    ("corridor", colors::CORRIDOR),
    ("start", START),
    ("goal", GOAL),
    ("route", ROUTE),
    ("door", colors::DOOR),
    ("locked_door", colors::LOCK),
    ("stair", colors::STAIR),
];

fn kinds() -> impl Iterator<Item = (&'static str, Color)> {
    TILES.into_iter().chain(Role::ALL.iter().map(|role| (role.name(), role.color())))
}

/// The picture that goes with a Tiled map.
pub fn tiled_picture() -> Result<Vec<u8>> {
    let mut picture = Picture::blank(TILE_SIZE * kinds().count(), TILE_SIZE)?;
    for (index, (_, color)) in kinds().enumerate() {
        let (low, size) = (vec2((index * TILE_SIZE) as f32, 0.0), TILE_SIZE as f32);
        picture.fill(low, low + size, color.map(|part| part - part / 8));
        picture.fill(low, low + size - 1.0, color);
    }
    picture.encode(Format::Png)
}

/// A Tiled map whose picture is the file named. It has a layer for each floor, and a dungeon's markers.
pub fn tiled(layout: &Layout, writing: &Writing, picture: &str) -> Result<Vec<u8>> {
    let mut layers = Vec::new();
    let mut add = |name: String, [width, height]: [usize; 2], tiles: Vec<u8>| {
        let is_first = layers.is_empty();
        layers.push(json!({"type": "tilelayer", "name": name, "width": width, "height": height, "visible": is_first, "data": tiles}));
    };
    let size;
    let mut objects = 0;
    if let Some(dungeon) = layout.dungeon() {
        let (squares, rooms) = (Squares::on_any_floors(layout, Format::Tiled)?, layout.cell_rooms()?);
        size = [squares.width, squares.height];
        memory::ensure_room(40 * size[0] * size[1] * layout.levels() as usize)?;
        let mut tiles = vec![0; size[0] * size[1] * layout.levels() as usize];
        for (cell, (&own, &room)) in (0..).zip(dungeon.tiles.iter().zip(&rooms)) {
            tiles[squares.place(cell)] = match own {
                tile::ROCK => 0,
                tile::DOOR => 6,
                _ if room == NO_ROOM => 2,
                _ => (TILES.len() + 1) as u8 + dungeon.rooms[room as usize].role as u8,
            };
        }
        dungeon.locks.iter().for_each(|lock| tiles[squares.place(lock.passage[0])] = 7);
        layout
            .links()
            .iter()
            .filter(|link| link.kind == LinkKind::Stair)
            .flat_map(|link| link.ends)
            .for_each(|end| tiles[squares.place(end.0)] = 8);
        let levels = writing.levels(layout)?;
        for level in levels.clone() {
            let floor = &tiles[level as usize * size[0] * size[1]..][..size[0] * size[1]];
            add(
                format!("Floor {}", level + 1),
                size,
                floor.chunks(size[0]).rev().flatten().copied().collect(),
            );
        }
        let markers = layout.markers(&Look { cell_size: TILE_SIZE as f64, ..Look::default() })?;
        for level in levels.clone() {
            let object = |marker: &crate::Marker| {
                let property = |(name, value): (&String, &Value)| json!({"name": name, "value": value, "type": match value { Value::Bool(_) => "bool", Value::String(_) => "string", _ => "int" }});
                let ([x, y, _], half) = (marker.position, TILE_SIZE as f32 / 2.0);
                objects += 1;
                json!({
                    "id": objects, "name": marker.name, "type": marker.properties["marker"], "point": true, "visible": true,
                    "x": x + half, "y": (size[1] * TILE_SIZE) as f32 - half - y, "width": 0, "height": 0, "rotation": 0,
                    "properties": marker.properties.iter().map(property).collect::<Vec<_>>(),
                })
            };
            let own: Vec<Value> =
                markers.iter().filter(|marker| marker.properties["level"] == level).map(object).collect();
            layers.push(json!({"type": "objectgroup", "name": format!("Markers {}", level + 1), "visible": level == levels.start, "draworder": "topdown", "objects": own}));
        }
    } else {
        let blocks = Blocks::of(layout, Format::Tiled, writing)?;
        size = [blocks.width, blocks.height()];
        memory::ensure_room(40 * blocks.blocks.len())?;
        add("Maze".into(), size, blocks.rows().flatten().map(|&block| block as u8 + 1).collect());
    }
    for (id, layer) in (1..).zip(&mut layers) {
        (layer["id"], layer["x"], layer["y"], layer["opacity"]) = (json!(id), json!(0), json!(0), json!(1));
    }
    let count = kinds().count();
    let tileset = json!({
        "firstgid": 1, "name": "Mazesmith", "image": picture, "imagewidth": count * TILE_SIZE, "imageheight": TILE_SIZE,
        "tilewidth": TILE_SIZE, "tileheight": TILE_SIZE, "tilecount": count, "columns": count, "margin": 0, "spacing": 0,
        "tiles": kinds().enumerate().map(|(id, (name, _))| json!({"id": id, "type": name})).collect::<Vec<_>>(),
    });
    Ok((tiled_map(size, [TILE_SIZE; 2], layers, tileset, objects).to_string() + "\n").into_bytes())
}

pub fn tiled_map(
    size: [usize; 2],
    tile: [usize; 2],
    layers: Vec<Value>,
    tileset: Value,
    objects: usize,
) -> Value {
    let mut map = json!({
        "type": "map", "version": "1.10", "tiledversion": "1.10.0", "orientation": "orthogonal", "renderorder": "right-down", "infinite": false,
        "width": size[0], "height": size[1], "tilewidth": tile[0], "tileheight": tile[1],
        "nextlayerid": layers.len() + 1, "nextobjectid": objects + 1, "tilesets": [tileset],
    });
    map["layers"] = layers.into();
    map
}

#[derive(Serialize)]
struct Point {
    x: f32,
    y: f32,
}

/// The walls have types of their own, since as JSON values they would take a hundred times the memory.
#[derive(Serialize)]
struct Tabletop {
    line_of_sight: Vec<Vec<Point>>,
    #[serde(flatten)]
    rest: Value,
}

/// The resolution for a map of `width` by `height` squares. A `requested` value of 0 selects it from the map's size.
fn choose_pixels_per_grid(requested: u32, [width, height]: [usize; 2]) -> Result<u32> {
    let max_pixels = (MAX_IMAGE_PIXEL_COUNT / (width * height)).isqrt() as u32;
    require!(
        max_pixels >= MIN_PIXELS_PER_GRID,
        Limit,
        "format uvtt needs at least {MIN_PIXELS_PER_GRID} pixels per grid square, so it holds at most {} squares, \
         but this map has {width} x {height} with its margin; use a smaller layout",
        MAX_IMAGE_PIXEL_COUNT / MIN_PIXELS_PER_GRID.pow(2) as usize
    );
    require!(
        requested <= max_pixels,
        Limit,
        "`pixels` must be at most {max_pixels} for a uvtt map of {width} x {height} squares, not {requested}"
    );
    let pixels = if requested > 0 { requested } else { (8000 / width.max(height) as u32).min(70) };
    Ok(pixels.max(MIN_PIXELS_PER_GRID))
}

/// One floor with its walls, doors and picture, and a square of margin all round.
pub fn universal_vtt(layout: &Layout, writing: &Writing, progress: Progress) -> Result<Vec<u8>> {
    let squares = Squares::on_any_floors(layout, Format::UniversalVtt)?;
    let (level, size) =
        (writing.one_level(layout, Format::UniversalVtt)? + 1, [squares.width + 2, squares.height + 2]);
    let look = Look { cell_size: 1.0, show_level: level, ..Look::default() };
    let point = |at: Vec2| Point { x: at.x + 1.5, y: size[1] as f32 - 1.5 - at.y };
    let pixels = choose_pixels_per_grid(writing.pixels, size)?;
    let wall_lines = layout.wall_lines(&look)?;
    memory::ensure_room(200 * wall_lines.points.len())?;
    let line_of_sight = walls::join_polylines(&wall_lines)
        .into_iter()
        .map(|line| line.into_iter().map(point).collect())
        .collect();
    // Some tabletops take an open door for a window, so all are closed.
    let portal = |marker: &crate::Marker| {
        let (at, half) =
            (Vec3::from(marker.position).xy(), Vec2::from_angle(marker.rotation).round().abs() / 2.0);
        let rotation = if half.x > 0.0 { 0.0 } else { std::f64::consts::FRAC_PI_2 };
        json!({"position": point(at), "bounds": [point(at - half * vec2(1.0, -1.0)), point(at + half * vec2(1.0, -1.0))], "rotation": rotation, "closed": true, "freestanding": false})
    };
    let drawn = drawing::board(layout, &Writing { level, ..writing.clone() })?;
    let rest = json!({
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": size[0], "y": size[1]}, "pixels_per_grid": pixels},
        "objects_line_of_sight": [],
        "portals": layout.markers(&look)?.iter().filter(|marker| marker.properties["marker"] == "door").map(portal).collect::<Value>(),
        "lights": [],
        "environment": {"baked_lighting": false, "ambient_light": "ffffffff"},
        "image": STANDARD.encode(drawing::raster(&drawn, pixels, progress)?.encode(Format::Png)?),
    });
    let map = Tabletop { line_of_sight, rest };
    Ok((serde_json::to_string(&map).expect("it is plain data") + "\n").into_bytes())
}
