//! Mazes as layouts, routes and watertight meshes.
//!
//! A [`MazeRecipe`] gives a [`Layout`]: a [`grid`] with its open passages. A layout is solved,
//! stored, or turned into a [`Mesh`] with a [`Look`].
//!
//! ```
//! use mazesmith::{Look, MazeRecipe, Method, Progress};
//!
//! let recipe = MazeRecipe { width: 30, seed: 7, ..MazeRecipe::default() };
//! let layout = recipe.generate(Progress::IGNORED)?;
//! let route = layout.solve(layout.start(), layout.goal(), Method::Shortest)?;
//! let mesh = layout.mesh(&Look::default(), Progress::IGNORED)?;
//! assert!(route.len() >= 49 && !mesh.face_starts.is_empty());
//! # Ok::<(), mazesmith::Error>(())
//! ```

mod delaunay;
mod dungeon;
mod error;
pub mod files;
pub mod formats;
mod furnish;
pub mod grid;
mod layout;
mod marble;
mod markers;
mod maze;
mod memory;
mod mesh;
pub mod parameter;
mod progress;
mod random;
mod sets;
mod threads;
pub mod tilemap;
pub mod tiles;

pub use dungeon::{DungeonRecipe, DungeonStyle};
pub use error::{Error, ErrorCode, Location, Message, ParseError, PinRejection, Result, Warning};
pub use furnish::{Props, Scatter};
pub use layout::{
    Layout, Link, LinkKind, Method, Routing, Stats, UNREACHED, WallEdit, Walls,
    dungeon::{Dungeon, Lock, NO_ROOM, Role, Room, tile},
};
pub use marble::{Marble, MarbleForm};
pub use markers::Marker;
pub use maze::{Algorithm, Corner, Entrance, MazeRecipe, Symmetry, Wrap};
pub use memory::ensure_room;
pub use mesh::{
    CellData, Hull, LayoutPoint, Look, MAX_FACES, Mesh, Part, PickedWall, Polylines, Topology, Walk,
    WallPieces,
};
pub use progress::Progress;
