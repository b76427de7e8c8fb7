//! The parameters of reading and writing.

use std::ops::Range;

use super::Format;
use crate::{
    Layout, Method, Result,
    error::require,
    grid::MAX_CELLS,
    parameter::{Kind, parameters},
};

const SIZE: Kind = Kind::Whole { min: 0, max: MAX_CELLS as u64, usual: [0, 200] };

parameters! {
    /// What a file may leave unsaid.
    pub struct Reading {
        /// The blocks in each row of a file that is one line of bits; 0 takes it from the height or the file's name
        width: u32 = 0, "Width", SIZE;
        /// The rows of a file that is one line of bits
        height: u32 = 0, "Height", SIZE;
        /// Swap wall and floor: 1 is a wall in a grid of numbers, and light pixels are walls in an image
        invert: bool = false, "Invert", Kind::Switch;
    }
}

impl Reading {
    /// With the size in a file's name, if none is given.
    pub(super) fn or_named(&self, name: &str) -> Self {
        let size = |word: &str| {
            let (width, height) = word.split_once(['x', 'X'])?;
            Some(Self { width: width.parse().ok()?, height: height.parse().ok()?, ..self.clone() })
        };
        let named = name.split(|letter: char| !letter.is_ascii_alphanumeric()).find_map(size);
        named.filter(|_| self.width == 0 && self.height == 0).unwrap_or_else(|| self.clone())
    }
}

parameters! {
    /// How a maze is drawn, in pictures and in text.
    pub struct Writing {
        /// Draw the route from the start to the goal
        route: bool = false, "Route", Kind::Switch;
        /// How the route is found. In a maze without loops, all methods give the same one
        method: Method = Method::Shortest, "Method", Method::KIND;
        /// The one floor to write, counting from 1; 0 writes them all
        level: u32 = 0, "Only Floor", Kind::Whole { min: 0, max: 1000, usual: [0, 10] };
        /// The thickness of the walls in a drawing, as a share of a cell
        line_width: f64 = 0.125, "Line Width", Kind::Factor { min: 0.01, max: 0.5 };
        /// Pixels for each cell of a picture, or with Blocks for each block; 0 suits them to the size of the maze
        pixels: u32 = 0, "Pixels", Kind::Whole { min: 0, max: 4096, usual: [0, 128] };
        /// Make a picture of equal square blocks with no margin, to paint on or for a program to read
        blocks: bool = false, "Blocks", Kind::Switch;
        /// The factor from mesh units to the units of an STL, OBJ or glTF file
        scale: f64 = 1.0, "Scale", Kind::Number { min: 1e-6, max: 1e6 };
    }
}

impl Writing {
    /// The floors to write.
    pub(super) fn levels(&self, layout: &Layout) -> Result<Range<u32>> {
        require!(
            self.level <= layout.levels(),
            InvalidParameter,
            "`level` must be from 0 to {}, not {}",
            layout.levels(),
            self.level
        );
        Ok(if self.level == 0 { 0..layout.levels() } else { self.level - 1..self.level })
    }

    /// The floor to write, in a format that holds one.
    pub(super) fn one_level(&self, layout: &Layout, format: Format) -> Result<u32> {
        let levels = self.levels(layout)?;
        require!(
            levels.len() == 1,
            ParameterConflict,
            "{} holds only one floor, and this has {} floors; choose one with `level`",
            format.name(),
            levels.len()
        );
        Ok(levels.start)
    }
}
