//! Serialization of a tile map.
//!
//! The first line is a JSON header with the format version, the tile set, the parameters, the size and a palette.
//! Each palette entry identifies a tile by name, with its pose and part. A zlib stream follows, with one
//! little-endian `u16` palette index for each cell. Nothing depends on the solver's numbering of variants.

use std::{fmt::Display, path::Path, sync::Arc};

use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::{Pose, TileMap, TileMapRecipe, Wishes, rules, rules::Rules};
use crate::{Error, Result, error::require, memory, tiles::TileSet};

const FORMAT_VERSION: u32 = 1;
const MAX_HEADER_BYTES: usize = 64 << 20;
const COMPRESSION_LEVEL: u8 = 1;

#[derive(Deserialize)]
struct VersionHeader {
    mazesmith_tilemap_bytes: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    mazesmith_tilemap_bytes: u32,
    tileset: serde_json::Value,
    recipe: TileMapRecipe,
    constraints: Wishes,
    size: [u32; 3],
    palette: Vec<PaletteEntry>,
}

#[derive(Serialize, Deserialize)]
struct PaletteEntry {
    tile: String,
    pose: u8,
    part: [u32; 3],
}

impl PaletteEntry {
    fn find_variant(&self, rules: &Rules) -> Result<u16> {
        let Self { tile, pose, part } = self;
        let tile_index = rules.tiles.iter().position(|candidate| candidate.name == *tile);
        tile_index
            .filter(|_| usize::from(*pose) < 2 * rules.grid.turns())
            .and_then(|index| rules.find_variant(index, Pose::numbered(*pose, rules.grid), (*part).into()))
            .ok_or_else(|| {
                create_damage_error(format!(
                    "its set has no tile {tile:?} with pose {pose} and part {part:?}"
                ))
            })
    }
}

fn create_damage_error(cause: impl Display) -> Error {
    Error::Parse(format!("the stored tile map is damaged: {cause}").into())
}

fn parse_header(json: &[u8]) -> Result<Header> {
    memory::ensure_room(16 * json.len())?;
    let version =
        serde_json::from_slice::<VersionHeader>(json).map_err(create_damage_error)?.mazesmith_tilemap_bytes;
    require!(
        version <= FORMAT_VERSION,
        Parse,
        "the stored tile map has format version {version}, and this Mazesmith reads up to {FORMAT_VERSION}; update Mazesmith"
    );
    serde_json::from_slice(json).map_err(create_damage_error)
}

/// Returns the variant of each cell. `palette` holds the variant of each palette index.
fn decode_cells(stream: &[u8], palette: &[u16], cell_count: usize) -> Result<Vec<u16>> {
    let byte_count = 2 * cell_count;
    memory::ensure_room(2 * byte_count)?;
    let indices = decompress_to_vec_zlib_with_limit(stream, byte_count)
        .ok()
        .filter(|indices| indices.len() == byte_count)
        .ok_or_else(|| create_damage_error(format!("its cell data does not decode to {cell_count} cells")))?;
    let mut cells = memory::reserved(cell_count)?;
    for &index in indices.as_chunks().0 {
        let index = usize::from(u16::from_le_bytes(index));
        let variant = palette.get(index).ok_or_else(|| {
            create_damage_error(format!(
                "a cell has index {index}, and the palette has {} entries",
                palette.len()
            ))
        })?;
        cells.push(*variant);
    }
    Ok(cells)
}

impl TileMap {
    /// Serializes the map in a form that every later release reads. The directory of the set is omitted.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let tiles = rules::tiles(&self.set);
        let mut palette = Vec::new();
        let mut palette_indices = vec![None; self.variants.len()];
        let mut indices = memory::reserved(2 * self.cells.len())?;
        for (&variant_index, variant) in self.cells.iter().zip(self.cells()) {
            let index = palette_indices[usize::from(variant_index)].get_or_insert_with(|| {
                palette.push(PaletteEntry {
                    tile: tiles[variant.tile as usize].name.clone(),
                    pose: variant.pose.number(self.field.grid),
                    part: variant.part.into(),
                });
                palette.len() as u16 - 1
            });
            indices.extend(index.to_le_bytes());
        }
        let header = Header {
            mazesmith_tilemap_bytes: FORMAT_VERSION,
            tileset: serde_json::from_str(&self.set.to_json()).map_err(create_damage_error)?,
            recipe: self.recipe.clone(),
            constraints: self.wishes.clone(),
            size: self.field.size,
            palette,
        };
        let mut bytes = serde_json::to_vec(&header).map_err(create_damage_error)?;
        require!(
            bytes.len() < MAX_HEADER_BYTES,
            Limit,
            "the tile set and fixed cells take {} MB, and a stored tile map allows {} MB",
            bytes.len() >> 20,
            MAX_HEADER_BYTES >> 20
        );
        memory::ensure_room(2 * indices.len())?;
        bytes.push(b'\n');
        bytes.extend(compress_to_vec_zlib(&indices, COMPRESSION_LEVEL));
        Ok(bytes)
    }

    /// Reads the output of [`to_bytes`](Self::to_bytes), and verifies that every edge fits.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header_length = bytes.iter().take(MAX_HEADER_BYTES).position(|&byte| byte == b'\n');
        let header_length = header_length.ok_or_else(|| create_damage_error("it has no header"))?;
        let Header { tileset, recipe, constraints, size, palette, .. } =
            parse_header(&bytes[..header_length])?;
        let set = Arc::new(TileSet::from_json(&tileset.to_string()).map_err(create_damage_error)?);
        let rules = Rules::new(&set, &recipe.subset).map_err(create_damage_error)?;

        // A map that follows a maze has the maze's size instead of the recipe's.
        let [width, height, layers] = size;
        let sized_recipe = TileMapRecipe { width, height, layers, ..recipe.clone() };
        let field = sized_recipe.field(rules.grid, None).map_err(create_damage_error)?;
        if field.size != size {
            return Err(create_damage_error(format!("it has {layers} layers, and its set has no blocks")));
        }
        if palette.len() > rules.variants.len() {
            return Err(create_damage_error("its palette has more entries than its set has variants"));
        }
        let palette = palette.iter().map(|entry| entry.find_variant(&rules)).collect::<Result<Vec<_>>>()?;
        let cells = decode_cells(&bytes[header_length + 1..], &palette, field.len())?;
        if let Some(cell) = rules.find_contradiction(&cells, &field.neighbors()?) {
            return Err(create_damage_error(format!("{} does not fit its neighbours", field.name(cell))));
        }
        let variants = rules.variants;
        Ok(Self { set, recipe, wishes: constraints, field, variants, cells })
    }

    /// Sets the directory that the picture paths of the set are relative to.
    pub fn with_picture_directory(mut self, directory: &Path) -> Self {
        Arc::make_mut(&mut self.set).folder = directory.into();
        self
    }
}
