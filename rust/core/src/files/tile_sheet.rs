//! Names the tile sheet of a Tiled map so that writing it changes no unrelated file and no other map.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use serde::Deserialize;

use crate::formats::MOST_BYTES;

/// The extensions of Tiled's maps and tilesets.
const TILED_EXTENSIONS: [&str; 6] = ["tmj", "tmx", "tsj", "tsx", "json", "xml"];

/// Names the tile sheets of the maps in one directory. It scans that directory at most once, and only if an
/// existing sheet would change.
#[derive(Default)]
pub(crate) struct SheetNamer {
    /// For each image, the maps and tilesets that reference it. All paths are canonical.
    referrers: OnceLock<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl SheetNamer {
    /// The file name for `sheet_bytes`: `STEM_tiles.png`, `STEM_tiles_2.png` and so on. An existing file is chosen
    /// only if it has the same bytes, or if `map_path` is the only map in its directory that references it.
    pub fn choose_name(&self, map_path: &Path, sheet_bytes: &[u8]) -> String {
        let stem = map_path.file_stem().unwrap_or_default().to_string_lossy();
        let current_images = read_image_references(map_path);
        let is_usable = |name: &String| {
            let path = map_path.with_file_name(name);
            path.symlink_metadata().is_err()
                || has_contents(&path, sheet_bytes)
                || current_images.contains(name) && path.is_file() && !self.is_shared(&path, map_path)
        };
        let current_sheets = current_images.iter().filter(|name| is_sheet_name(name, &stem)).cloned();
        let candidates = (1_u64..).map(|number| format_sheet_name(&stem, number));
        current_sheets.chain(candidates).find(is_usable).expect("a directory has finitely many files")
    }

    fn is_shared(&self, sheet_path: &Path, map_path: &Path) -> bool {
        let referrers = self.referrers.get_or_init(|| index_referrers(map_path));
        let canonical_map = map_path.canonicalize().ok();
        let sheet_referrers = sheet_path.canonicalize().ok().and_then(|path| referrers.get(&path));
        sheet_referrers.into_iter().flatten().any(|referrer| Some(referrer) != canonical_map.as_ref())
    }
}

fn format_sheet_name(stem: &str, number: u64) -> String {
    if number == 1 { format!("{stem}_tiles.png") } else { format!("{stem}_tiles_{number}.png") }
}

/// Whether `format_sheet_name` can return `name`. Any other image that a map references is the user's.
fn is_sheet_name(name: &str, stem: &str) -> bool {
    let number = name.trim_end_matches(".png").rsplit('_').next().and_then(|digits| digits.parse().ok());
    name == format_sheet_name(stem, number.unwrap_or(1))
}

fn has_contents(path: &Path, expected: &[u8]) -> bool {
    path.is_file() && super::read(path, expected.len() as u64).is_ok_and(|bytes| bytes == expected)
}

/// Reads the Tiled files in the directory of `map_path`, and the files that have its extension.
fn index_referrers(map_path: &Path) -> HashMap<PathBuf, Vec<PathBuf>> {
    let directory = Path::new(".").join(map_path.with_file_name(""));
    let is_tiled_file = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        path.extension() == map_path.extension()
            || TILED_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let paths = fs::read_dir(&directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut referrers: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    for path in paths.filter(is_tiled_file) {
        for image in read_image_references(&path) {
            if let Ok(image_path) = directory.join(image).canonicalize() {
                referrers.entry(image_path).or_default().extend(path.canonicalize());
            }
        }
    }
    referrers
}

/// The parts of a JSON map, tileset, layer or tile that can reference an image.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TiledNode {
    image: Option<String>,
    tilesets: Vec<TiledNode>,
    layers: Vec<TiledNode>,
    tiles: Vec<TiledNode>,
}

/// The image paths in a JSON or XML file of Tiled. Empty for any other file.
fn read_image_references(path: &Path) -> Vec<String> {
    // Reading a pipe would block.
    let bytes = path.is_file().then(|| super::read(path, MOST_BYTES).ok()).flatten().unwrap_or_default();
    let text = super::text(&bytes);
    if text.trim_start().starts_with('<') {
        let tokens = xmlparser::Tokenizer::from(&*text).map_while(Result::ok);
        return tokens
            .filter_map(|token| match token {
                xmlparser::Token::Attribute { local, value, .. } if local.as_str() == "source" => {
                    Some(value.replace("&apos;", "'").replace("&amp;", "&"))
                }
                _ => None,
            })
            .collect();
    }
    let mut images = Vec::new();
    let mut pending = Vec::from_iter(serde_json::from_str::<TiledNode>(&text));
    while let Some(node) = pending.pop() {
        images.extend(node.image);
        pending.extend([node.tilesets, node.layers, node.tiles].into_iter().flatten());
    }
    images
}
