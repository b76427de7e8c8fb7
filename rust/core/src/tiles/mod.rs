//! Tile sets, and dressing a layout in one.
//!
//! A [`TileSet`] gives each [`Slot`] of its [`Scheme`] any number of weighted tiles. It holds no geometry:
//! a tile is a name, and [`Placements`] say where each one goes. Only checking and fitting tiles looks at
//! their [`Model`]s.
//!
//! A tile's origin is at floor level. Unturned, it opens toward -y first, and a wall runs along x.

mod collision;
mod dress;
mod examine;
mod flights;
mod matching;
mod names;
mod set;
mod showcase;
mod slot;
mod starter;
mod survey;

pub use dress::{Dressing, Placements};
pub use examine::{Defect, Model, Problem};
pub(crate) use matching::{AIR, EMPTY};
pub use matching::{Edges, Likeness, MapGrid, Matching};
pub use set::{Fit, MOST_TILES, Tile, TileSet};
pub use showcase::Exhibit;
pub use slot::{Scheme, Slot};
