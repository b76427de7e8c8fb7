//! A tile set, as `tileset.json` holds it.

use std::path::PathBuf;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Edges, Matching, Scheme, Slot};
use crate::{
    Error, Look, Result,
    error::require,
    grid::Shape,
    parameter::{Parameters, listed},
};

const VERSION: u32 = 1;

/// The most tiles in a set.
pub const MOST_TILES: usize = 4096;

/// Named tiles, and the sizes that they were made for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TileSet {
    /// What a browser calls it.
    pub name: String,
    /// How it cuts a maze into pieces.
    pub scheme: Scheme,
    /// The distance from the middle of one cell to the middle of the next. A block is half as wide.
    #[serde(default = "unsaid")]
    pub cell_size: f64,
    /// The thickness of a whole wall.
    #[serde(default = "unsaid")]
    pub wall_thickness: f64,
    /// The height of the walls above the floor, or of one layer of a map.
    #[serde(default = "unsaid")]
    pub wall_height: f64,
    /// The depth of a floor's slab, which with the wall height makes one storey.
    #[serde(default = "unsaid")]
    pub floor_thickness: f64,
    /// The tiles, in the order in which placements number them.
    pub tiles: Vec<Tile>,
    /// Which tiles may touch in a map.
    #[serde(flatten)]
    pub matching: Matching,
    /// Where the paths of its pictures begin, if it has any.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The files that were passed over in reading it, each with the reason.
    #[serde(skip)]
    pub warnings: Vec<crate::Warning>,
    /// Whatever else the file holds, such as a licence or where the geometry is, kept as it is.
    #[serde(flatten)]
    pub extras: serde_json::Map<String, serde_json::Value>,
}

/// One piece of a set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// The name of its geometry: in a .blend, a collection.
    pub name: String,
    /// What it is for.
    #[serde(default = "free")]
    pub slot: Slot,
    /// How often it is picked, beside the other tiles of its slot. At 0 it never is.
    #[serde(default = "one")]
    pub weight: f64,
    /// Whether it is turned at random, as far as its slot allows.
    #[serde(default)]
    pub spin: bool,
    /// Whether it is mirrored at random.
    #[serde(default)]
    pub mirror: bool,
    /// What brings its geometry to the size and place of its slot.
    #[serde(default)]
    pub fit: Fit,
    /// Its sides and picture, for maps.
    #[serde(flatten)]
    pub edges: Edges,
}

fn unsaid() -> f64 {
    f64::NAN
}

fn free() -> Slot {
    Slot::Free
}

fn one() -> f64 {
    1.0
}

/// A scale, then a turn, then an offset.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fit {
    /// Along x, y and z.
    pub offset: [f32; 3],
    /// Degrees about x, then y, then z.
    pub turn: [f32; 3],
    /// Along the geometry's own axes.
    pub scale: [f32; 3],
}

impl Default for Fit {
    fn default() -> Self {
        Self { offset: [0.0; 3], turn: [0.0; 3], scale: [1.0; 3] }
    }
}

impl Fit {
    pub(crate) fn matrix(&self) -> Affine3A {
        let [x, y, z] = self.turn.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::XYZEx, x, y, z);
        Affine3A::from_scale_rotation_translation(self.scale.into(), rotation, self.offset.into())
    }
}

/// A set's sizes, for geometry.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    pub cell: f32,
    pub thickness: f32,
    pub height: f32,
    pub slab: f32,
}

impl Sizes {
    pub fn of(look: &Look) -> Self {
        let [cell, thickness, height, slab] =
            [look.cell_size, look.wall_thickness, look.wall_height, look.floor_thickness]
                .map(|size| size as f32);
        Self { cell, thickness, height, slab }
    }

    pub fn storey(self) -> f32 {
        self.height + self.slab
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    mazesmith_tileset: u32,
    #[serde(flatten)]
    set: T,
}

#[derive(Deserialize)]
struct Unread {}

impl Tile {
    /// A tile of weight 1 that needs no fit.
    pub fn new(name: impl Into<String>, slot: Slot) -> Self {
        Self {
            name: name.into(),
            slot,
            weight: 1.0,
            spin: false,
            mirror: false,
            fit: Fit::default(),
            edges: Edges::default(),
        }
    }
}

impl TileSet {
    /// A set with one tile in each slot, named for it, and sizes that suit a player.
    pub fn starter(scheme: Scheme) -> Self {
        Self {
            name: "Tiles".into(),
            scheme,
            cell_size: 4.0,
            wall_thickness: if scheme == Scheme::Blocks { 2.0 } else { 0.4 },
            wall_height: 3.0,
            floor_thickness: 0.2,
            tiles: scheme.slots().into_iter().map(|slot| Tile::new(slot.name(), slot)).collect(),
            matching: Matching::default(),
            folder: PathBuf::new(),
            warnings: Vec::new(),
            extras: serde_json::Map::new(),
        }
    }

    /// Reads the text of a `tileset.json`.
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let broken = |error| Error::Parse(format!("not a valid tile set: {error}").into());
        let version = serde_json::from_str::<Versioned<Unread>>(text).map_err(broken)?.mazesmith_tileset;
        require!(
            version <= VERSION,
            Parse,
            "the tile set has format version {version}, and this Mazesmith reads up to {VERSION}; update Mazesmith"
        );
        let mut set: Self = serde_json::from_str(text).map_err(broken)?;
        set.extras.remove("mazesmith_tileset");
        let usual = Self::starter(Scheme::Map);
        for (name, size, otherwise) in [
            ("cell_size", &mut set.cell_size, usual.cell_size),
            ("wall_thickness", &mut set.wall_thickness, usual.wall_thickness),
            ("wall_height", &mut set.wall_height, usual.wall_height),
            ("floor_thickness", &mut set.floor_thickness, usual.floor_thickness),
        ] {
            require!(
                !size.is_nan() || set.scheme == Scheme::Map,
                Parse,
                "not a valid tile set: missing field {name:?}"
            );
            *size = if size.is_nan() { otherwise } else { *size };
        }
        set.check().map_err(Error::into_parse_error)?;
        Ok(set)
    }

    /// The text of its `tileset.json`.
    pub fn to_json(&self) -> String {
        let versioned = Versioned { mazesmith_tileset: VERSION, set: self };
        serde_json::to_string_pretty(&versioned).expect("a set is plain data") + "\n"
    }

    /// Refuses sizes that are out of range, and tiles that the scheme has no place for.
    pub fn check(&self) -> Result<()> {
        self.look(&Look::default(), false).check_ranges()?;
        let (cell, thickness) = (self.cell_size, self.wall_thickness);
        require!(
            thickness <= 0.95 * cell || self.scheme == Scheme::Map,
            InvalidParameter,
            "wall_thickness must be at most 0.95 of cell_size, not {thickness}"
        );
        require!(
            self.scheme != Scheme::Blocks || (2.0 * thickness / cell - 1.0).abs() < 1e-5,
            InvalidParameter,
            "wall_thickness must be half of cell_size in a 12-piece set, not {thickness}"
        );
        require!(
            self.tiles.len() <= MOST_TILES,
            Limit,
            "a set may have {MOST_TILES} tiles, not {}",
            self.tiles.len()
        );
        let slots = self.scheme.slots();
        for Tile { name, slot, weight, fit, .. } in &self.tiles {
            require!(
                slots.contains(slot),
                InvalidParameter,
                "tile {name:?} is in the slot {}, and the slots of a {} set are {}",
                slot.name(),
                self.scheme.name(),
                listed(slots.iter().map(|slot| slot.name()))
            );
            require!(
                (0.0..=1e9).contains(weight),
                InvalidParameter,
                "tile {name:?} must have a weight from 0 to 1e9, not {weight}"
            );
            require!(
                fit.matrix().is_finite() && Vec3::from(fit.scale).abs().min_element() > 0.0,
                InvalidParameter,
                "tile {name:?} must have a fit whose numbers are finite, and whose scale is not 0"
            );
        }
        if self.scheme == Scheme::Map { self.check_matching() } else { Ok(()) }
    }

    pub(super) fn check_for_mazes(&self) -> Result<()> {
        require!(
            self.scheme != Scheme::Map,
            ParameterConflict,
            "the tile set {:?} makes tile maps, and cannot dress a maze",
            self.name
        );
        self.check()
    }

    /// Why it cannot dress a maze of this shape, if it cannot.
    pub fn obstacle(&self, shape: Shape) -> Option<&'static str> {
        match (self.scheme, shape) {
            (Scheme::Map, _) => Some("is for tile maps"),
            (_, Shape::Mesh) => Some("needs a flat maze"),
            (Scheme::Walls, _) | (_, Shape::Square) => None,
            _ => Some("needs square cells"),
        }
    }

    /// The look of a maze that is dressed in it: `look` with the set's sizes. With `stretch`, the cell
    /// size and wall height stay, and the other two keep their proportion to them.
    pub fn look(&self, look: &Look, stretch: bool) -> Look {
        let (cell_size, wall_height) =
            if stretch { (look.cell_size, look.wall_height) } else { (self.cell_size, self.wall_height) };
        let wall_thickness = self.wall_thickness * (cell_size / self.cell_size);
        let floor_thickness = self.floor_thickness * (wall_height / self.wall_height);
        let Look { floor, ceiling, spread, show_level, .. } = *look;
        Look {
            cell_size,
            wall_height,
            wall_thickness,
            floor_thickness,
            floor,
            ceiling,
            spread,
            show_level,
            ..Look::default()
        }
    }

    pub(crate) fn sizes(&self) -> Sizes {
        Sizes::of(&self.look(&Look::default(), false))
    }
}
