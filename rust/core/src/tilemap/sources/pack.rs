//! A folder of pictures that are named by their sides, or a folder of such folders.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use image::ImageReader;

use crate::{
    Error, Result, Warning,
    error::require,
    tiles::{Edges, MOST_TILES, Scheme, Slot, Tile, TileSet},
};

const NAMING: &str = "KIND_0_TOP_RIGHT_BOTTOM_LEFT.png or KIND_1_ALL.png";

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// In the same order on every platform, and without hidden ones.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = std::fs::read_dir(folder).and_then(|entries| {
        entries
            .take(4 * MOST_TILES + 1)
            .map(|entry| entry.map(|entry| entry.path()))
            .collect::<Result<Vec<_>, _>>()
    });
    let mut paths = listed.map_err(|error| Error::from_io("read", folder, &error))?;
    require!(
        paths.len() <= 4 * MOST_TILES,
        Limit,
        "{} holds more than {} files",
        folder.display(),
        4 * MOST_TILES
    );
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort_by_key(|path| (name_of(path).to_lowercase(), name_of(path)));
    Ok(paths)
}

/// Each inner folder becomes a subset.
pub fn read(folder: &Path) -> Result<TileSet> {
    let name = name_of(&folder.canonicalize().unwrap_or_else(|_| folder.into()));
    let mut set = TileSet { name, tiles: Vec::new(), ..TileSet::starter(Scheme::Map) };
    let (inner, files): (Vec<_>, Vec<_>) = entries(folder)?.into_iter().partition(|path| path.is_dir());
    add(&mut set, &files, "");
    let is_one_pack = !set.tiles.is_empty();
    for own in inner {
        let (name, first) = (name_of(&own), set.tiles.len());
        if is_one_pack {
            set.warnings.push(Warning::FileSkipped {
                file: name.to_string(),
                reason: "it is a directory inside a pack".into(),
            });
            continue;
        }
        add(&mut set, &entries(&own)?, &format!("{name}/"));
        if set.tiles.len() > first {
            set.matching
                .subsets
                .insert(name, set.tiles[first..].iter().map(|tile| tile.name.clone()).collect());
        }
    }
    require!(
        !set.tiles.is_empty(),
        Parse,
        "{} holds no tileset.json, and no picture named like {NAMING}{}",
        folder.display(),
        set.warnings.first().map_or(String::new(), |note| format!("; {note}"))
    );
    set.check()?;
    Ok(set)
}

/// Adds the pictures that have the commonest size, and a note for each other file.
fn add(set: &mut TileSet, files: &[PathBuf], prefix: &str) {
    let (mut found, mut sizes) = (Vec::new(), BTreeMap::<_, usize>::new());
    for path in files {
        match tile(path, prefix) {
            Ok((tile, size)) => {
                *sizes.entry(size).or_default() += 1;
                found.push((tile, size));
            }
            Err(reason) => {
                set.warnings.push(Warning::FileSkipped { file: format!("{prefix}{}", name_of(path)), reason })
            }
        }
    }
    let Some((&usual, _)) = sizes.iter().max_by_key(|(_, count)| **count) else { return };
    for (mut tile, (width, height)) in found {
        let file = &tile.edges.pictures[0];
        if (width, height) != usual {
            let reason = format!("it has {width} x {height} pixels, and most have {} x {}", usual.0, usual.1);
            set.warnings.push(Warning::FileSkipped { file: file.clone(), reason });
            continue;
        }
        // The same sides may come in two formats.
        if set.tiles.iter().any(|other| other.name == tile.name) {
            tile.name = file.clone();
        }
        set.tiles.push(tile);
    }
}

fn tile(path: &Path, prefix: &str) -> Result<(Tile, (u32, u32)), String> {
    let size = Some(path)
        .filter(|path| path.is_file())
        .and_then(|path| {
            ImageReader::open(path).and_then(ImageReader::with_guessed_format).ok()?.into_dimensions().ok()
        })
        .ok_or("it is no PNG, JPEG, GIF or WebP picture")?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if stem.contains("EMP") {
        return Err("EMP in its name marks a placeholder".into());
    }
    let words: Vec<&str> = stem.split('_').map(str::trim).collect();
    let is_label = |word: &&str| !word.is_empty() && !word.contains(char::is_whitespace);
    let sides = match words[..] {
        [_, "0" | "2", top, right, bottom, left] => Some([right, top, left, bottom]),
        [_, "1", all] => Some([all; 4]),
        _ => None,
    };
    let sides = sides
        .filter(|sides| sides.iter().all(is_label))
        .ok_or_else(|| format!("its name is not like {NAMING}"))?;
    let edges = Edges {
        sides: sides.map(String::from).into(),
        kind: words[0].into(),
        pictures: vec![format!("{prefix}{}", name_of(path))],
        ..Edges::default()
    };
    Ok((Tile { edges, ..Tile::new(format!("{prefix}{stem}"), Slot::Free) }, size))
}
