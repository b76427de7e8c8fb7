//! What the library hands out.

/// How a call went. After anything but `MS_OK`, `ms_last_error` says why.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum MsStatus {
    /// It worked.
    MsOk = 0,
    /// A value or file is bad, or a pointer is null.
    MsInvalid = 1,
    /// No passages lead from the start to the goal.
    MsNoRoute = 2,
    /// The system refused an allocation.
    MsOutOfMemory = 3,
    /// A fault in Mazesmith. Nothing was changed.
    MsInternal = 4,
}

/// The category of a failure. Those with no status of their own have the status `MS_INVALID`.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum MsErrorCode {
    /// No call has failed on this thread.
    MsErrorNone = 0,
    /// A value is out of range, unknown or of the wrong type, or a pointer is null.
    MsErrorInvalidParameter = 1,
    /// Values that are valid on their own cannot be combined.
    MsErrorParameterConflict = 2,
    /// Input is malformed or ambiguous.
    MsErrorParse = 3,
    /// A file cannot be read or written.
    MsErrorIo = 4,
    /// The job exceeds a documented limit.
    MsErrorLimit = 5,
    /// The system refused an allocation or a thread.
    MsErrorOutOfMemory = 6,
    /// No result satisfies the constraints.
    MsErrorUnsatisfiable = 7,
    /// The search reached its step limit. Another seed may succeed.
    MsErrorSearchExhausted = 8,
    /// No passages lead from the start to the goal.
    MsErrorNoRoute = 9,
    /// A fault in Mazesmith.
    MsErrorInternal = 10,
}

impl From<maze::ErrorCode> for MsErrorCode {
    fn from(code: maze::ErrorCode) -> Self {
        use maze::ErrorCode;
        match code {
            ErrorCode::InvalidParameter => Self::MsErrorInvalidParameter,
            ErrorCode::ParameterConflict => Self::MsErrorParameterConflict,
            ErrorCode::Parse => Self::MsErrorParse,
            ErrorCode::Io => Self::MsErrorIo,
            ErrorCode::Limit => Self::MsErrorLimit,
            ErrorCode::OutOfMemory => Self::MsErrorOutOfMemory,
            ErrorCode::Unsatisfiable => Self::MsErrorUnsatisfiable,
            ErrorCode::SearchExhausted => Self::MsErrorSearchExhausted,
            ErrorCode::NoRoute => Self::MsErrorNoRoute,
            // No C call can be cancelled.
            ErrorCode::Cancelled => Self::MsErrorInternal,
        }
    }
}

impl MsErrorCode {
    pub(crate) fn to_status(self) -> MsStatus {
        match self {
            Self::MsErrorNone => MsStatus::MsOk,
            Self::MsErrorNoRoute => MsStatus::MsNoRoute,
            Self::MsErrorOutOfMemory => MsStatus::MsOutOfMemory,
            Self::MsErrorInternal => MsStatus::MsInternal,
            _ => MsStatus::MsInvalid,
        }
    }
}

/// A finished maze. It never changes, so threads may share it.
pub struct MsLayout(pub(crate) maze::Layout);

/// The size of a layout.
#[repr(C)]
pub struct MsSize {
    /// On all floors. They are numbered from 0, floor after floor.
    pub cell_count: u32,
    /// Columns, or 0 if the grid is round or has no rows.
    pub width: u32,
    /// Rows, likewise.
    pub height: u32,
    /// Floors.
    pub levels: u32,
    /// The cell where the route begins.
    pub start: u32,
    /// The cell where it ends.
    pub goal: u32,
}

/// One cell.
#[repr(C)]
pub struct MsCell {
    /// Its middle in cell units, with the floor's number as z.
    pub center: [f32; 3],
    /// A bit for each side that is open. A square's sides from bit 0 up are +x, +y, -x and -y.
    pub open_sides: u8,
    /// Whether it is solid wall.
    pub filled: bool,
}

/// Every cell of a layout. Free it with `ms_cells_free`.
#[repr(C)]
pub struct MsCells {
    /// The cells.
    pub items: *mut MsCell,
    /// How many there are.
    pub count: usize,
}

/// Numbers of cells. Free them with `ms_numbers_free`.
#[repr(C)]
pub struct MsNumbers {
    /// The numbers.
    pub items: *mut u32,
    /// How many there are.
    pub count: usize,
}

/// The contents of a file, followed by a zero byte that is not counted. Free it with `ms_bytes_free`.
#[repr(C)]
pub struct MsBytes {
    /// The bytes. For a text format they are a C string in UTF-8.
    pub data: *mut u8,
    /// How many there are.
    pub size: usize,
}

/// A closed solid of triangles and convex quads, with z up. Free it with `ms_mesh_free`.
#[repr(C)]
pub struct MsMesh {
    /// x, y and z for each vertex.
    pub positions: *mut f32,
    /// The first corner of each face. Its corners go anticlockwise, and end where the next face's start.
    pub face_starts: *mut u32,
    /// For each face: 0 for wall, 1 for wall top and ceiling, 2 for floor.
    pub materials: *mut u32,
    /// The vertex of each corner.
    pub corner_verts: *mut u32,
    /// u and v for each corner.
    pub uvs: *mut f32,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// How many faces there are.
    pub face_count: usize,
    /// How many corners there are.
    pub corner_count: usize,
}

/// A room of a dungeon.
#[repr(C)]
pub struct MsRoom {
    /// 0 safe, 1 combat, 2 loot, 3 shop, 4 forge or 5 boss.
    pub role: u32,
    /// Its floor, from 0.
    pub level: u32,
    /// How many rooms one enters on the way to it from the start, or -1 if no way leads there.
    pub distance: i32,
    /// A cell in its middle.
    pub center: u32,
}

/// A door that takes a key.
#[repr(C)]
pub struct MsLock {
    /// The cell before it, and the cell behind it.
    pub passage: [u32; 2],
    /// The cell where its key lies.
    pub key: u32,
}

/// What a dungeon holds; for a maze, no rooms. Free it with `ms_rooms_free`.
#[repr(C)]
pub struct MsRooms {
    /// The start is in the first.
    pub rooms: *mut MsRoom,
    /// In an order in which they can be opened.
    pub locks: *mut MsLock,
    /// For each door, the cell outside its room and the cell inside.
    pub doors: *mut u32,
    /// The number of each cell's room, or -1.
    pub cell_rooms: *mut i32,
    /// How many rooms there are.
    pub room_count: usize,
    /// How many locks there are.
    pub lock_count: usize,
    /// How many doors there are.
    pub door_count: usize,
    /// How many cells there are.
    pub cell_count: usize,
}
