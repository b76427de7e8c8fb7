//! Tile sets, and the maps that are made of them.

use std::{
    ffi::{CString, c_char},
    path::Path,
    sync::Arc,
};

use maze::{
    Progress,
    parameter::Parameters,
    tilemap::{TileMap, TileMapRecipe, Wishes},
    tiles::TileSet,
};

use crate::{
    MsLayout, MsStatus,
    boundary::{self, Out, given, guarded, handed, options, taken_back, text},
};

/// Tiles and the rules for their sides. It never changes, so threads may share it.
pub struct MsTileSet(Arc<TileSet>, Vec<CString>);

/// A finished tile map. It never changes, so threads may share it.
pub struct MsTileMap(TileMap);

/// What the cells of a tile map hold: along x, then y, then z. Free it with `ms_tiles_free`.
#[repr(C)]
pub struct MsTiles {
    /// Columns, rows and layers.
    pub size: [u32; 3],
    /// The number of each cell's tile in the set, or -1 for an empty block.
    pub tiles: *mut i32,
    /// Its turns anticlockwise, plus a full turn's if it is mirrored along x first.
    pub poses: *mut u8,
    /// The length of both.
    pub count: usize,
}

/// Reads a folder of pictures, a WaveFunctionCollapse XML file or a tileset.json. Free it with `ms_tileset_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tileset_load(path: *const c_char, set: *mut *mut MsTileSet) -> MsStatus {
    guarded(unsafe { Out::new(set) }, || {
        let set = TileSet::load(Path::new(given(unsafe { text(path) }?, "path")?))?;
        let names =
            set.tiles.iter().map(|tile| CString::new(tile.name.as_str()).unwrap_or_default()).collect();
        Ok(Box::into_raw(Box::new(MsTileSet(set.into(), names))))
    })
}

/// The name of a tile, which lasts as long as the set, or null if it has no tile of this number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tileset_name(set: *const MsTileSet, tile: i32) -> *const c_char {
    let name = unsafe { set.as_ref() }.and_then(|set| set.1.get(usize::try_from(tile).ok()?));
    name.map_or(std::ptr::null(), |name| name.as_ptr())
}

/// Frees a set. Its maps stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tileset_free(set: *mut MsTileSet) {
    drop((!set.is_null()).then(|| unsafe { Box::from_raw(set) }));
}

/// Makes a map from a recipe such as `{"width": 40, "path": "road"}`. `follow` is a maze for the path to follow,
/// or null. Free the map with `ms_tilemap_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tilemap(
    set: *const MsTileSet,
    recipe: *const c_char,
    follow: *const MsLayout,
    map: *mut *mut MsTileMap,
) -> MsStatus {
    guarded(unsafe { Out::new(map) }, || {
        let (set, mut values) = (given(unsafe { set.as_ref() }, "set")?, unsafe { options(recipe) }?);
        let follow = unsafe { follow.as_ref() }.map(|maze| maze.0.clone());
        let wishes = Wishes { follow, ..Wishes::take_from(&mut values)? };
        let map = TileMapRecipe::from_values(values)?.generate(set.0.clone(), wishes, Progress::IGNORED)?;
        Ok(Box::into_raw(Box::new(MsTileMap(map))))
    })
}

/// Gives every cell's tile and pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tilemap_tiles(map: *const MsTileMap, tiles: *mut MsTiles) -> MsStatus {
    guarded(unsafe { Out::new(tiles) }, || {
        let map = &given(unsafe { map.as_ref() }, "map")?.0;
        let (tiles, poses) = map.numbers()?;
        Ok(MsTiles { size: map.size(), count: tiles.len(), tiles: handed(tiles), poses: handed(poses) })
    })
}

/// Writes a map as "png", "jpg", "webp", "tmj" or "json". With a null `format`, the file's name must settle it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tilemap_save(
    map: *const MsTileMap,
    path: *const c_char,
    format: *const c_char,
) -> MsStatus {
    guarded(unsafe { Out::new(&mut ()) }, || {
        let (map, path) = (given(unsafe { map.as_ref() }, "map")?, given(unsafe { text(path) }?, "path")?);
        map.0.save(Path::new(path), unsafe { crate::format(format) }?, Progress::IGNORED)
    })
}

/// Frees a map. What was got from it stays valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tilemap_free(map: *mut MsTileMap) {
    drop((!map.is_null()).then(|| unsafe { Box::from_raw(map) }));
}

/// Frees the tiles, and leaves the struct empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_tiles_free(tiles: *mut MsTiles) {
    unsafe {
        boundary::emptied(tiles, |tiles| {
            taken_back(tiles.tiles, tiles.count);
            taken_back(tiles.poses, tiles.count);
        });
    }
}
