//! The C library. Its header is made from this source, comments included.

#![allow(clippy::missing_safety_doc, reason = "the header's preamble states the rules for all functions")]

mod boundary;
mod tilemap;
mod types;

use std::{
    ffi::{CStr, c_char},
    path::Path,
};

use boundary::{Out, borrowed, given, guarded, handed, options, taken_back, text};
use maze::{
    DungeonRecipe, Layout, Look, MazeRecipe, Progress, Routing,
    formats::{Format, Reading},
    parameter::{Parameters, two_groups},
};
pub use tilemap::*;
pub use types::*;

/// The library's version, such as "1.0.0". It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn ms_version() -> *const c_char {
    const VERSION: &CStr =
        match CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
            Ok(version) => version,
            Err(_) => unreachable!(),
        };
    VERSION.as_ptr()
}

/// Why the last call on this thread failed. The text lasts until the next call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn ms_last_error() -> *const c_char {
    boundary::last_error()
}

/// The category of the last failure on this thread. It is more specific than the call's status.
#[unsafe(no_mangle)]
pub extern "C" fn ms_last_error_code() -> MsErrorCode {
    boundary::get_last_error_code()
}

fn boxed(layout: Layout) -> *mut MsLayout {
    Box::into_raw(Box::new(MsLayout(layout)))
}

/// Makes a maze from a recipe such as `{"width": 30, "seed": 7}`. Free it with `ms_layout_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_maze(recipe: *const c_char, layout: *mut *mut MsLayout) -> MsStatus {
    guarded(unsafe { Out::new(layout) }, || {
        Ok(boxed(MazeRecipe::from_values(unsafe { options(recipe) }?)?.generate(Progress::IGNORED)?))
    })
}

/// Makes one chunk of the endless maze of a recipe such as `{"width": 16, "height": 16, "seed": 7}`. It fits its
/// neighbours whenever and wherever they are made. Free it with `ms_layout_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_chunk(
    recipe: *const c_char,
    x: i32,
    y: i32,
    layout: *mut *mut MsLayout,
) -> MsStatus {
    guarded(unsafe { Out::new(layout) }, || {
        let recipe = MazeRecipe::from_values(unsafe { options(recipe) }?)?;
        MazeRecipe { endless: true, chunk: [x, y], ..recipe }.generate(Progress::IGNORED).map(boxed)
    })
}

/// Makes a dungeon from a recipe such as `{"rooms": 20, "locks": 2}`. Free it with `ms_layout_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_dungeon(recipe: *const c_char, layout: *mut *mut MsLayout) -> MsStatus {
    guarded(unsafe { Out::new(layout) }, || {
        Ok(boxed(DungeonRecipe::from_values(unsafe { options(recipe) }?)?.generate(Progress::IGNORED)?))
    })
}

unsafe fn format(name: *const c_char) -> maze::Result<Option<Format>> {
    unsafe { text(name) }?.map(Format::named).transpose()
}

/// Reads a maze from the contents of a file. With a null `format`, they must settle it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_read(
    data: *const u8,
    size: usize,
    format: *const c_char,
    options: *const c_char,
    layout: *mut *mut MsLayout,
) -> MsStatus {
    guarded(unsafe { Out::new(layout) }, || {
        let (bytes, reading) =
            (unsafe { borrowed(data, size) }?, Reading::from_values(unsafe { self::options(options) }?)?);
        Layout::decode(bytes, unsafe { self::format(format) }?, &reading).map(boxed)
    })
}

/// Reads a maze from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_load(
    path: *const c_char,
    format: *const c_char,
    options: *const c_char,
    layout: *mut *mut MsLayout,
) -> MsStatus {
    guarded(unsafe { Out::new(layout) }, || {
        let (path, reading) = (
            given(unsafe { text(path) }?, "path")?,
            Reading::from_values(unsafe { self::options(options) }?)?,
        );
        Layout::load(Path::new(path), unsafe { self::format(format) }?, &reading).map(boxed)
    })
}

/// Frees a layout. What was got from it stays valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_free(layout: *mut MsLayout) {
    drop((!layout.is_null()).then(|| unsafe { Box::from_raw(layout) }));
}

unsafe fn inner<'a>(layout: *const MsLayout) -> maze::Result<&'a Layout> {
    given(unsafe { layout.as_ref() }, "layout").map(|layout| &layout.0)
}

/// Gives a layout's size, start and goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_size(layout: *const MsLayout, size: *mut MsSize) -> MsStatus {
    guarded(unsafe { Out::new(size) }, || {
        let layout = unsafe { inner(layout) }?;
        let ([width, height], cell_count) = (layout.size().unwrap_or_default(), layout.cell_count() as u32);
        Ok(MsSize {
            cell_count,
            width,
            height,
            levels: layout.levels(),
            start: layout.start(),
            goal: layout.goal(),
        })
    })
}

/// Gives the layout's remarks as text, one per line. It is empty if there are none. Check it after reading an
/// image: it says when no square lattice fits. Free it with `ms_bytes_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_remarks(layout: *const MsLayout, text: *mut MsBytes) -> MsStatus {
    guarded(unsafe { Out::new(text) }, || {
        let remarks = unsafe { inner(layout) }?.warnings();
        Ok(to_bytes(remarks.iter().flat_map(|warning| format!("{warning}\n").into_bytes()).collect()))
    })
}

/// Hands `data` to the caller, with a terminating zero byte.
fn to_bytes(mut data: Vec<u8>) -> MsBytes {
    data.reserve_exact(1);
    data.push(0);
    MsBytes { size: data.len() - 1, data: handed(data) }
}

/// Gives every cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_cells(layout: *const MsLayout, cells: *mut MsCells) -> MsStatus {
    guarded(unsafe { Out::new(cells) }, || {
        let layout = unsafe { inner(layout) }?;
        let (centers, count) = (layout.centers()?, layout.cell_count());
        maze::ensure_room(count * size_of::<MsCell>())?;
        let cell = |cell: usize| MsCell {
            center: centers[cell].into(),
            open_sides: layout.open_sides()[cell].0,
            filled: layout.is_filled(cell as u32),
        };
        Ok(MsCells { items: handed((0..count).map(cell).collect()), count })
    })
}

fn numbers(items: Vec<u32>) -> MsNumbers {
    MsNumbers { count: items.len(), items: handed(items) }
}

/// Gives the two cells of each passage, stair, bridge and tunnel, one pair after another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_passages(layout: *const MsLayout, pairs: *mut MsNumbers) -> MsStatus {
    guarded(unsafe { Out::new(pairs) }, || {
        Ok(numbers(unsafe { inner(layout) }?.passages()?.into_flattened()))
    })
}

/// Gives a dungeon's rooms, locks and doors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_rooms(layout: *const MsLayout, rooms: *mut MsRooms) -> MsStatus {
    guarded(unsafe { Out::new(rooms) }, || {
        let (layout, none) = (unsafe { inner(layout) }?, maze::Dungeon::default());
        let (dungeon, cell_rooms) = (layout.dungeon().unwrap_or(&none), layout.cell_rooms()?);
        let room = |room: &maze::Room| MsRoom {
            role: room.role as u32,
            level: room.level,
            distance: room.distance.map_or(-1, u32::cast_signed),
            center: room.center,
        };
        Ok(MsRooms {
            rooms: handed(dungeon.rooms.iter().map(room).collect()),
            locks: handed(
                dungeon.locks.iter().map(|lock| MsLock { passage: lock.passage, key: lock.key }).collect(),
            ),
            doors: handed(dungeon.doors.concat()),
            cell_rooms: handed(bytemuck::cast_vec(cell_rooms)),
            room_count: dungeon.rooms.len(),
            lock_count: dungeon.locks.len(),
            door_count: dungeon.doors.len(),
            cell_count: layout.cell_count(),
        })
    })
}

/// Gives the cells of a route, both ends included. `options` may name a `method`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_solve(
    layout: *const MsLayout,
    start: u32,
    goal: u32,
    options: *const c_char,
    route: *mut MsNumbers,
) -> MsStatus {
    guarded(unsafe { Out::new(route) }, || {
        let method = Routing::from_values(unsafe { self::options(options) }?)?.method;
        unsafe { inner(layout) }?.solve(start, goal, method).map(numbers)
    })
}

/// Gives the walls and floor as one solid, with a look such as `{"cell_size": 4}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_mesh(
    layout: *const MsLayout,
    look: *const c_char,
    mesh: *mut MsMesh,
) -> MsStatus {
    guarded(unsafe { Out::new(mesh) }, || {
        let made = unsafe { inner(layout) }?
            .mesh(&Look::from_values(unsafe { options(look) }?)?, Progress::IGNORED)?;
        Ok(MsMesh {
            vertex_count: made.positions.len(),
            face_count: made.face_starts.len(),
            corner_count: made.corner_verts.len(),
            positions: handed(bytemuck::cast_vec(made.positions)),
            face_starts: handed(made.face_starts),
            materials: handed(made.materials),
            corner_verts: handed(made.corner_verts),
            uvs: handed(bytemuck::cast_vec(made.uvs)),
        })
    })
}

/// Gives the contents of a file in a format such as "blocks" or "png", with options such as `{"route": true}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_write(
    layout: *const MsLayout,
    format: *const c_char,
    options: *const c_char,
    bytes: *mut MsBytes,
) -> MsStatus {
    guarded(unsafe { Out::new(bytes) }, || {
        let (format, (writing, look)) = (
            given(unsafe { self::format(format) }?, "format")?,
            two_groups(unsafe { self::options(options) }?)?,
        );
        unsafe { inner(layout) }?.encode(format, &writing, &look, Progress::IGNORED).map(to_bytes)
    })
}

/// Writes a file in one step. With a null `format`, its name must settle it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_layout_save(
    layout: *const MsLayout,
    path: *const c_char,
    format: *const c_char,
    options: *const c_char,
) -> MsStatus {
    guarded(unsafe { Out::new(&mut ()) }, || {
        let (path, (writing, look)) =
            (given(unsafe { text(path) }?, "path")?, two_groups(unsafe { self::options(options) }?)?);
        unsafe { inner(layout) }?.save(
            Path::new(path),
            unsafe { self::format(format) }?,
            &writing,
            &look,
            Progress::IGNORED,
        )
    })
}

/// Frees the cells, and leaves the struct empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_cells_free(cells: *mut MsCells) {
    unsafe { boundary::emptied(cells, |cells| taken_back(cells.items, cells.count)) }
}

/// Frees the numbers, and leaves the struct empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_numbers_free(numbers: *mut MsNumbers) {
    unsafe { boundary::emptied(numbers, |numbers| taken_back(numbers.items, numbers.count)) }
}

/// Frees the bytes, and leaves the struct empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_bytes_free(bytes: *mut MsBytes) {
    unsafe { boundary::emptied(bytes, |bytes| taken_back(bytes.data, bytes.size + 1)) }
}

/// Frees the mesh, and leaves the struct empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_mesh_free(mesh: *mut MsMesh) {
    unsafe {
        boundary::emptied(mesh, |mesh| {
            taken_back(mesh.positions, 3 * mesh.vertex_count);
            taken_back(mesh.face_starts, mesh.face_count);
            taken_back(mesh.materials, mesh.face_count);
            taken_back(mesh.corner_verts, mesh.corner_count);
            taken_back(mesh.uvs, 2 * mesh.corner_count);
        });
    }
}

/// Frees the rooms, and leaves the struct empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ms_rooms_free(rooms: *mut MsRooms) {
    unsafe {
        boundary::emptied(rooms, |rooms| {
            taken_back(rooms.rooms, rooms.room_count);
            taken_back(rooms.locks, rooms.lock_count);
            taken_back(rooms.doors, 2 * rooms.door_count);
            taken_back(rooms.cell_rooms, rooms.cell_count);
        });
    }
}
