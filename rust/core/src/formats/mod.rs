//! Layouts in and out of files. Every interface goes through [`Layout::decode`] and [`Layout::encode`].

mod batch;
mod blocks;
mod book;
mod drawing;
mod images;
mod meshes;
mod options;
mod save;
mod squares;
mod tabletop;
mod text;

use std::path::Path;

pub use batch::Batch;
pub use book::{Book, Page};
pub use images::{Picture, read_mask};
pub use options::{Reading, Writing};
pub(crate) use tabletop::tiled_map;

use crate::{
    Layout, Look, Progress, Result,
    error::require,
    files,
    parameter::{choices, listed},
};

/// The most bytes in a file that is read.
pub const MOST_BYTES: u64 = 2 << 30;

choices! {
    /// A kind of file.
    pub enum Format {
        /// Mazesmith's own, with the recipe and nothing lost
        Json = 0, "json", "Mazesmith JSON";
        /// A line of text for each cell, with its four walls
        Cells = 1, "cells", "Cell List";
        /// A line drawing in text, with numbered rows and columns
        Drawing = 2, "drawing", "Text Drawing";
        /// Rows of # for wall and space for open, with S and E
        Blocks = 3, "blocks", "Text Blocks";
        /// Rows of 1 for open and 0 for wall, with no outer wall
        Bits = 4, "bits", "Bits";
        /// Rows of . for nothing, x for room, # for corridor and o for door
        Dungeon = 5, "dungeon", "Dungeon Text";
        /// A dungeon's tiles as the bytes 0 to 3, with no header
        Bytes = 6, "bytes", "Dungeon Bytes";
        /// The text of micromouse contests, with posts and dashes
        Micromouse = 7, "micromouse", "Micromouse";
        /// A map of the Moving AI pathfinding benchmarks
        MovingAi = 8, "movingai", "Moving AI Map";
        /// A picture with sharp lines
        Png = 9, "png", "PNG";
        /// A picture, for where PNG will not do
        Jpeg = 10, "jpg", "JPEG";
        /// A picture, without loss
        WebP = 11, "webp", "WebP";
        /// A drawing for the web, a cutter or a vector editor
        Svg = 12, "svg", "SVG";
        /// A page to print
        Pdf = 13, "pdf", "PDF";
        /// The mesh, for 3D printing
        Stl = 14, "stl", "STL";
        /// The mesh with UVs, as text
        Obj = 15, "obj", "OBJ";
        /// The mesh with UVs and materials, as binary glTF
        Glb = 16, "glb", "glTF Binary";
        /// A map for the Tiled editor, with its picture beside it
        Tiled = 17, "tmj", "Tiled Map";
        /// Walls, doors and a picture for virtual tabletops
        UniversalVtt = 18, "uvtt", "Universal VTT";
        /// A micromouse maze with a line for each cell: x, y, and its north, east, south and west walls
        Num = 19, "num", "Micromouse Numbers";
    }
}

impl Format {
    /// The format of this name, in any case.
    pub fn named(name: &str) -> Result<Self> {
        let name = name.to_lowercase().replace("jpeg", "jpg");
        Self::KIND.check("format", &name.as_str().into())?;
        Ok(*Self::ALL.iter().find(|format| format.name() == name).expect("it was checked"))
    }

    /// What its files' names end in.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Cells | Self::Drawing | Self::Blocks | Self::Bits | Self::Dungeon | Self::Micromouse => {
                "txt"
            }
            Self::Bytes => "bin",
            Self::MovingAi => "map",
            _ => self.name(),
        }
    }

    /// Whether it can be read as well as written.
    pub fn is_read(self) -> bool {
        self.is_picture() || matches!(self.extension(), "txt" | "map" | "num" | "json")
    }

    /// Whether its files are pixels.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::WebP)
    }

    /// Whether its files are text.
    pub fn is_text(self) -> bool {
        matches!(self.extension(), "txt" | "map" | "num" | "json" | "svg" | "obj" | "tmj" | "uvtt")
    }

    /// The format to write a file of this name in.
    pub fn of_path(path: &Path) -> Result<Self> {
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .replace("jpeg", "jpg")
            .replace("dd2vtt", "uvtt");
        let fitting: Vec<Self> =
            Self::ALL.iter().copied().filter(|format| format.extension() == extension).collect();
        let offered = if fitting.is_empty() { Self::ALL } else { &fitting };
        require!(
            fitting.len() == 1,
            InvalidParameter,
            "the name {} does not settle the format; give `format` as one of {}",
            path.display(),
            listed(offered.iter().map(|format| format.name()))
        );
        Ok(fitting[0])
    }
}

impl Layout {
    /// Reads a maze from the contents of a file. Without a format, the contents must settle it.
    pub fn decode(bytes: &[u8], format: Option<Format>, reading: &Reading) -> Result<Self> {
        require!(bytes.len() as u64 <= MOST_BYTES, Limit, "it is over the limit of {} MB", MOST_BYTES >> 20);
        if format.map_or_else(|| images::is_picture(bytes), Format::is_picture) {
            return Picture::decode(bytes)?.layout(reading);
        }
        require!(
            format.is_none_or(Format::is_read),
            InvalidParameter,
            "{} is written, but not read",
            format.map_or("", Format::name)
        );
        text::decode(&files::text(bytes), format, reading)
    }

    /// Reads a maze from a file. A size in its name, as in `10x10_maze.txt`, serves for a single line of bits.
    pub fn load(path: &Path, format: Option<Format>, reading: &Reading) -> Result<Self> {
        let reading = reading.or_named(&path.file_name().unwrap_or_default().to_string_lossy());
        Self::decode(&files::read(path, MOST_BYTES)?, format, &reading)
            .map_err(|error| error.with_source_name(path.display()))
    }

    /// The contents of a file. Only the formats that hold a mesh use `look`. A Tiled map names its picture
    /// `tiles.png`; [`files`](Self::files) gives the picture too.
    pub fn encode(
        &self,
        format: Format,
        writing: &Writing,
        look: &Look,
        progress: Progress,
    ) -> Result<Vec<u8>> {
        use crate::parameter::Parameters;
        writing.check_ranges()?;
        writing.levels(self)?;
        match format {
            Format::Json => self.to_json(),
            Format::Tiled => tabletop::tiled(self, writing, "tiles.png"),
            Format::UniversalVtt => tabletop::universal_vtt(self, writing, progress),
            Format::Png | Format::Jpeg | Format::WebP => Picture::of(self, writing, progress)?.encode(format),
            Format::Svg => drawing::svg(&drawing::of(self, writing)?),
            Format::Pdf => book::single_page(self, writing),
            Format::Stl | Format::Obj | Format::Glb => self
                .mesh(&Look { show_level: look.show_level.max(writing.level), ..look.clone() }, progress)?
                .scaled(writing.scale as f32)
                .encode(format),
            Format::Cells
            | Format::Drawing
            | Format::Blocks
            | Format::Bits
            | Format::Dungeon
            | Format::Bytes
            | Format::Micromouse
            | Format::Num
            | Format::MovingAi => text::encode(self, format, writing),
        }
    }

    /// A picture for a terminal: a dungeon's map, the `drawing` format where that can hold the maze, and
    /// otherwise dots.
    pub fn sketch(&self, writing: &Writing) -> Result<String> {
        if self.dungeon().is_some() {
            return text::dungeon_sketch(self, writing);
        } else if squares::Squares::on_any_floors(self, Format::Drawing).is_ok() {
            return Ok(String::from_utf8(text::encode(self, Format::Drawing, writing)?).expect("it is text"));
        }
        text::dots(self, writing)
    }
}
