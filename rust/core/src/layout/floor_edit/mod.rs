//! Exports one floor as text or pixels, and applies an edited copy to the layout.
//!
//! The block size is that of the layout, so nothing is inferred from the content. Whatever the edit does not
//! touch keeps its coordinates, and an edit that cannot keep the layout's meaning is refused.

mod alignment;
mod block_grid;
mod codecs;
mod endpoints;
mod locks;
mod passages;
mod rooms;

pub(crate) use block_grid::BlockGrid;
use block_grid::Endpoints;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Contents, Layout, Links, Notes, coordinates::Coordinates};
use crate::{
    Error, Result,
    error::require,
    formats::{Format, Picture, Reading},
    grid::Cell,
};

/// The result of applying an edited floor.
#[derive(Debug, Clone)]
pub struct FloorEdit {
    /// The edited layout. Without a change it is the original, recipe included.
    pub layout: Layout,
    /// The revision to pass with further edits of the same text or picture.
    pub revision: String,
    /// Whether the edit changed the coordinates of the start or a goal.
    pub has_moved_endpoints: bool,
}

/// The state of a floor when it was exported.
#[derive(Serialize, Deserialize)]
struct Revision {
    digest: u64,
    endpoints: Endpoints,
}

impl Revision {
    fn serialize_state(grid: &BlockGrid, endpoints: Endpoints) -> String {
        serde_json::json!(Self { digest: grid.compute_digest(), endpoints }).to_string()
    }
}

/// An edited block grid, aligned with the floor that it replaces.
struct Patch<'a> {
    original: &'a Layout,
    coordinates: Coordinates<'a>,
    /// The zero-based index of the floor.
    level: u32,
    blocks: &'a BlockGrid,
    /// The translation from the original to the edited grid, in cells.
    offset: IVec2,
}

impl Patch<'_> {
    /// The column and row of a cell of the original in the edited grid.
    fn get_position(&self, original_cell: Cell) -> IVec2 {
        self.coordinates.get_position(original_cell) + self.offset
    }

    fn is_on_floor(&self, original_cell: Cell) -> bool {
        self.coordinates.get_level(original_cell) == self.level
    }

    fn is_open(&self, position: IVec2) -> bool {
        self.blocks.is_open(self.original.get_center_block(position))
    }

    /// The cell in `edited` that corresponds to a cell of the original, unless it is now a wall or cropped.
    fn map_cell(&self, original_cell: Cell, edited: &Coordinates) -> Option<Cell> {
        let position = self.get_position(original_cell);
        let cell = edited.find_cell(position, self.coordinates.get_level(original_cell))?;
        (!self.is_on_floor(original_cell) || self.is_open(position)).then_some(cell)
    }

    /// An error at the cell with the column and row `position` in the edited grid.
    fn create_error(&self, position: IVec2, cause: impl std::fmt::Display) -> Error {
        self.blocks.create_error(self.original.get_center_block(position), cause)
    }

    fn build_layout(&self, exported: &Endpoints) -> Result<FloorEdit> {
        let grid = self.build_grid()?;
        let edited = Coordinates::new(&grid).expect("the grid is square");
        let mut open = self.build_open_sides(&edited)?;
        let links = Links::new(self.map_links(&edited, &mut open)?, open.len())?;
        let [start, goals] = self.resolve_endpoints(exported, &edited, &open)?;
        let contents = Contents {
            levels: self.original.levels(),
            pieces: 1,
            start: start.cells[0],
            goal: goals.cells[0],
            links,
            open,
        };
        let notes = Notes {
            goals: if goals.cells.len() > 1 { goals.cells } else { Vec::new() },
            is_blocks: self.original.is_blocks(),
            ..Notes::default()
        };
        let mut layout = Layout::new(grid, contents).noted(notes);
        layout.contents.goal = layout.nearest_goal(layout.start())?;
        if let Some(original) = self.original.dungeon() {
            let (dungeon, piece_count) =
                self.map_dungeon(original, &layout, [start.is_moved, goals.is_moved])?;
            layout.contents.pieces = piece_count;
            std::sync::Arc::make_mut(&mut layout.notes).dungeon = Some(dungeon);
            self.check_locks(&layout)?;
        } else {
            layout.contents.pieces = layout.count_components(&layout.find_components(|_| true)?);
        }
        let endpoints = Endpoints { starts: start.blocks, goals: goals.blocks };
        Ok(FloorEdit {
            revision: Revision::serialize_state(&BlockGrid::render(&layout, self.level)?, endpoints),
            has_moved_endpoints: start.is_moved || goals.is_moved || self.offset != IVec2::ZERO,
            layout: if layout == *self.original { self.original.clone() } else { layout },
        })
    }
}

impl Layout {
    /// The floor `level`, counted from 1, as text for [`edit_floor_text`](Self::edit_floor_text).
    pub fn format_floor(&self, level: u32) -> Result<String> {
        self.render_block_grid(level)?.to_text(self, level - 1)
    }

    /// The floor `level`, counted from 1, as a PNG file with one pixel per block.
    pub fn render_floor(&self, level: u32) -> Result<Vec<u8>> {
        self.render_block_grid(level)?.to_picture(self, level - 1)?.encode(Format::Png)
    }

    /// Identifies the current blocks, start and goals of the floor `level`, to detect a stale copy later.
    pub fn get_floor_revision(&self, level: u32) -> Result<String> {
        let grid = self.render_block_grid(level)?;
        Ok(Revision::serialize_state(&grid, grid.endpoints.clone()))
    }

    /// Applies an edited copy of [`format_floor`](Self::format_floor). With `revision`, a copy of another
    /// state of the floor is refused. Unrelated text replaces a layout without stairs, bridges, tunnels or locks.
    pub fn edit_floor_text(&self, text: &str, level: u32, revision: Option<&str>) -> Result<FloorEdit> {
        let original = self.render_block_grid(level)?;
        let exported = parse_revision(revision, &original, level)?;
        let decode = || replace_layout(Self::decode(text.as_bytes(), None, &Reading::default())?);
        if self.is_replaceable() && !codecs::is_floor_text(text, self) {
            return decode();
        }
        let edited = BlockGrid::from_text(text, self, &original)?;
        let (result, is_similar) = self.apply_block_grid(&original, &edited, level, &exported)?;
        match result {
            Err(error)
                if error.is_rejection()
                    && !is_similar
                    && self.is_replaceable()
                    && self.dungeon().is_some() =>
            {
                decode()
            }
            result => result,
        }
    }

    /// Applies an edited copy of [`render_floor`](Self::render_floor), with `revision` as for text.
    pub fn edit_floor_picture(
        &self,
        picture: &Picture,
        level: u32,
        revision: Option<&str>,
    ) -> Result<FloorEdit> {
        let original = self.render_block_grid(level)?;
        let exported = parse_revision(revision, &original, level)?;
        self.apply_block_grid(&original, &BlockGrid::from_picture(picture, &original)?, level, &exported)?.0
    }

    fn render_block_grid(&self, level: u32) -> Result<BlockGrid> {
        require!(
            (1..=self.levels()).contains(&level),
            InvalidParameter,
            "`level` must be from 1 to {}, not {level}",
            self.levels()
        );
        BlockGrid::render(self, level - 1)
    }

    /// Whether one floor of blocks shows all of its passages and locks.
    fn is_replaceable(&self) -> bool {
        self.levels() == 1
            && self.links().is_empty()
            && self.dungeon().is_none_or(|dungeon| dungeon.locks.is_empty())
    }

    /// Returns the result of the edit, and whether `edited` resembles `original`.
    fn apply_block_grid(
        &self,
        original: &BlockGrid,
        edited: &BlockGrid,
        level: u32,
        exported: &Endpoints,
    ) -> Result<(Result<FloorEdit>, bool)> {
        if !self.is_blocks() {
            passages::check_lattice(edited)?;
        }
        let alignment = alignment::find_alignment(original, edited, self.block_pitch())?;
        let patch = Patch {
            original: self,
            coordinates: self.get_coordinates()?,
            level: level - 1,
            blocks: edited,
            offset: alignment.offset,
        };
        Ok((patch.build_layout(exported), alignment.is_similar))
    }
}

/// Returns the endpoints that the exported copy showed, after checking that it was a copy of `current`.
fn parse_revision(revision: Option<&str>, current: &BlockGrid, level: u32) -> Result<Endpoints> {
    let Some(revision) = revision else { return Ok(current.endpoints.clone()) };
    let revision: Revision = serde_json::from_str(revision).map_err(|error| {
        Error::InvalidParameter(format!("revision must come from get_floor_revision: {error}").into())
    })?;
    require!(
        revision.digest == current.compute_digest(),
        ParameterConflict,
        "floor {level} has changed since this copy of it was made; edit a new copy"
    );
    Ok(revision.endpoints)
}

fn replace_layout(layout: Layout) -> Result<FloorEdit> {
    // A JSON text can hold a layout whose cells are not square, and which therefore has no revision.
    let revision = layout.get_floor_revision(1).unwrap_or_default();
    Ok(FloorEdit { layout, revision, has_moved_endpoints: true })
}
