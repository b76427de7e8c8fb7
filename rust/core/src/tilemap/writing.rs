//! A map as files.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::json;

use super::{TileMap, TileMapRecipe, Wishes, rules};
use crate::{
    Progress, Result,
    error::require,
    files::{self, SheetNamer},
    formats::{Format, tiled_map},
    memory,
    tiles::MapGrid,
};

const VERSION: u32 = 1;
const MOST_FILES: usize = 100_000;

#[derive(Serialize)]
struct Stored<'a> {
    mazesmith_tilemap: u32,
    set: &'a str,
    grid: MapGrid,
    size: [u32; 3],
    recipe: Asked<'a>,
    names: Vec<&'a str>,
    tiles: Vec<i32>,
    poses: Vec<u8>,
    /// Only where some tile spans several cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<[u32; 3]>>,
}

#[derive(Serialize)]
struct Asked<'a> {
    #[serde(flatten)]
    recipe: &'a TileMapRecipe,
    #[serde(flatten)]
    wishes: &'a Wishes,
}

impl TileMap {
    /// The contents of a JSON, PNG, JPEG or WebP file.
    pub fn encode(&self, format: Format, progress: Progress) -> Result<Vec<u8>> {
        if format.is_picture() {
            return self.picture(progress)?.encode(format);
        }
        require!(
            format != Format::Tiled,
            InvalidParameter,
            "a Tiled map has its picture beside it, so it needs the name of a file"
        );
        require!(
            format == Format::Json,
            InvalidParameter,
            "a tile map is written as json, png, jpg, webp or tmj, not {}",
            format.name()
        );
        let ((tiles, poses), has_parts) = (self.numbers()?, self.variants.iter().any(|own| !own.is_anchor()));
        memory::ensure_room(40 * tiles.len())?;
        let stored = Stored {
            mazesmith_tilemap: VERSION,
            set: &self.set.name,
            grid: self.field.grid,
            size: self.field.size,
            recipe: Asked { recipe: &self.recipe, wishes: &self.wishes },
            names: self.set.tiles.iter().map(|tile| tile.name.as_str()).collect(),
            tiles,
            poses,
            parts: has_parts.then(|| self.cells().map(|own| own.part.into()).collect()),
        };
        Ok((serde_json::to_string(&stored).expect("it is plain data") + "\n").into_bytes())
    }

    /// Writes a file, and for Tiled its tile sheet, all or none. Without `format`, the extension selects it.
    pub fn save(&self, path: &Path, format: Option<Format>, progress: Progress) -> Result<()> {
        files::write_together(&self.encode_files(path, format, progress)?, progress.stage(1.0, 1.0))
    }

    /// The files that [`save`](Self::save) writes: `path`, and before it any that it references.
    pub fn encode_files(
        &self,
        path: &Path,
        format: Option<Format>,
        progress: Progress,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        match format.map_or_else(|| Format::of_path(path), Ok)? {
            Format::Tiled => self.encode_tiled_files(path),
            format => Ok(vec![(path.into(), self.encode(format, progress)?)]),
        }
    }

    fn encode_tiled_files(&self, path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let [width, height, _] = self.field.size.map(|size| size as usize);
        let cuts = self.cuts()?;
        // Tiled rounds the width and height of a hexagon down to even numbers, so odd sizes are doubled.
        let is_odd_hexagon = self.field.grid == MapGrid::Hex && cuts.size().iter().any(|size| size % 2 == 1);
        let scale = if is_odd_hexagon { 2 } else { 1 };
        let size = cuts.size().map(|size| scale * size);
        let (sheet, columns) = cuts.sheet()?;
        let sheet = if is_odd_hexagon { sheet.upscale(scale)? } else { sheet };
        let sheet_bytes = sheet.encode(Format::Png)?;
        let name = SheetNamer::default().choose_name(path, &sheet_bytes);
        memory::ensure_room(80 * self.cells.len())?;
        let data: Vec<u16> = self.cells.chunks(width).rev().flatten().map(|variant| variant + 1).collect();
        let layer = json!({
            "type": "tilelayer", "id": 1, "name": "Map", "x": 0, "y": 0, "width": width, "height": height,
            "opacity": 1, "visible": true, "data": data,
        });
        let named = |(id, own): (usize, &super::Variant)| json!({"id": id, "type": self.set.tiles[own.tile as usize].name});
        let tileset = json!({
            "firstgid": 1, "name": self.set.name, "image": name, "imagewidth": sheet.width, "imageheight": sheet.height,
            "tilewidth": size[0], "tileheight": size[1], "tilecount": cuts.0.len(), "columns": columns, "margin": 0,
            "spacing": 0, "tiles": self.variants.iter().enumerate().map(named).collect::<Vec<_>>(),
        });
        let mut map = tiled_map([width, height], size, vec![layer], tileset, 0);
        if self.field.grid == MapGrid::Hex {
            // Tiled counts rows from the top.
            (map["orientation"], map["staggeraxis"]) = ("hexagonal".into(), "y".into());
            map["staggerindex"] = if height % 2 == 0 { "even" } else { "odd" }.into();
            map["hexsidelength"] = (2 * scale * cuts.hex_row()).saturating_sub(size[1]).into();
        }
        Ok(vec![
            (path.with_file_name(name), sheet_bytes),
            (path.into(), (map.to_string() + "\n").into_bytes()),
        ])
    }

    /// Writes each cell's image into `directory`, all or none. Each is named for its column and row, as in `3_0.png`.
    pub fn save_cells(&self, directory: &Path, format: Format, progress: Progress) -> Result<()> {
        self.save_cells_with(directory, format, &[], progress)
    }

    /// Like [`save_cells`](Self::save_cells), and writes `other_files` in the same transaction.
    pub fn save_cells_with(
        &self,
        directory: &Path,
        format: Format,
        other_files: &[(PathBuf, Vec<u8>)],
        progress: Progress,
    ) -> Result<()> {
        require!(
            format.is_picture(),
            InvalidParameter,
            "a file for each cell is png, jpg or webp, not {}",
            format.name()
        );
        require!(
            self.cells.len() <= MOST_FILES,
            Limit,
            "a file for each cell is for up to {MOST_FILES} cells, not {}",
            self.cells.len()
        );
        let contents = self.cuts()?.0.iter().map(|cut| cut.encode(format)).collect::<Result<Vec<_>>>()?;
        let cell_files = (0..).zip(&self.cells).map(|(cell, &variant)| {
            let [x, y, _] = self.field.place(cell);
            (directory.join(format!("{x}_{y}.{}", format.extension())), &contents[usize::from(variant)])
        });
        let outputs: Vec<_> =
            cell_files.chain(other_files.iter().map(|(path, bytes)| (path.clone(), bytes))).collect();
        files::write_in_directory(directory, || files::write_together(&outputs, progress))
    }

    /// Each cell's tile and pose in aligned columns, with the top row first and a blank line between layers.
    pub fn sketch(&self) -> Result<String> {
        let tiles = rules::tiles(&self.set);
        let word = |own: &super::Variant| match own.pose.number(self.field.grid) {
            0 => tiles[own.tile as usize].name.clone(),
            pose => format!("{}:{pose}", tiles[own.tile as usize].name),
        };
        let words: Vec<String> = self.variants.iter().map(word).collect();
        let column = words.iter().map(|word| word.chars().count() + 1).max().unwrap_or(0);
        memory::ensure_room(self.cells.len().saturating_mul(2 * column))?;
        let ([width, height, _], mut text) = (self.field.size.map(|size| size as usize), String::new());
        for layer in self.cells.chunks(width * height) {
            text.extend((!text.is_empty()).then_some('\n'));
            for row in layer.chunks(width).rev() {
                row.iter().for_each(|&variant| _ = write!(text, "{:column$}", words[usize::from(variant)]));
                text.truncate(text.trim_end_matches(' ').len());
                text.push('\n');
            }
        }
        Ok(text)
    }
}
