//! Loads a tile set, from its own file or from other tools' forms.

mod pack;
mod xml;

use std::path::{Path, PathBuf};

use crate::{Result, files, tiles::TileSet};

impl TileSet {
    /// Reads a `tileset.json` or the one in a folder, a WaveFunctionCollapse `.xml`, or a folder of pictures.
    pub fn load(path: &Path) -> Result<Self> {
        let described = path.join("tileset.json");
        let file = if path.is_dir() { &described } else { path };
        let set = if path.is_dir() && !described.exists() {
            pack::read(path)?
        } else {
            let (bytes, stem) = (files::read(file, 16 << 20)?, file.file_stem().unwrap_or_default());
            let is_xml = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
            let text = files::text(&bytes);
            let directory = file.parent().unwrap_or(file);
            let set = if is_xml {
                xml::read(&text, &stem.to_string_lossy(), directory)
            } else {
                Self::from_json(&text)
            };
            set.map_err(|error| error.into_parse_error().with_source_name(file.display()))?
        };
        let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
        let folder = file.parent().filter(|_| set.tiles.iter().any(|tile| !tile.edges.pictures.is_empty()));
        Ok(Self { folder: folder.map(PathBuf::from).unwrap_or_default(), ..set })
    }
}
