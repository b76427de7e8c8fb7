//! Reads walls and markers from glyph rows, once the positions of the posts are known.

use super::glyphs::{BLANK, EAST, GlyphRow, HORIZONTAL, MARKER, NORTH, POST, SOUTH, UNKNOWN, VERTICAL, WEST};
use crate::{
    Result,
    error::require,
    formats::{
        blocks::Block,
        squares::Draft,
        text::{block_rows::parse_marker, grids::unexpected},
    },
    grid::{MAX_CELLS, Sides},
    memory,
};

/// The positions of the posts in a drawing.
pub struct Lattice {
    /// The column of the leftmost posts.
    pub left: usize,
    /// The distance between two columns of posts.
    pub pitch: usize,
    /// The number of cells in a row.
    pub width: usize,
    /// The indices of the rows that hold posts, from the top down.
    pub post_rows: Vec<usize>,
}

impl Lattice {
    fn get_right(&self) -> usize {
        self.left + self.width * self.pitch
    }

    pub fn read_draft(&self, rows: &[GlyphRow]) -> Result<Draft> {
        let height = self.post_rows.len() - 1;
        let cell_count = self.width.saturating_mul(height);
        require!(
            cell_count <= MAX_CELLS as usize,
            Limit,
            "a maze has at most {MAX_CELLS} cells, not {} x {height}",
            self.width
        );
        // Missing characters are blanks, so a small file could otherwise allocate a large grid.
        let glyph_count: usize = rows.iter().map(|row| row.glyphs.len()).sum();
        require!(
            self.get_right().saturating_mul(rows.len()) <= 64 * glyph_count,
            Parse,
            "its rows differ too much in length to be one drawing"
        );
        rows.iter().try_for_each(|row| self.check_characters(row))?;

        let mut open: Vec<Sides> = memory::zeroed(cell_count)?;
        let mut north_gaps = self.read_horizontal_gaps(&rows[self.post_rows[0]])?;
        for (cells, &[top, bottom]) in open.chunks_mut(self.width).rev().zip(self.post_rows.array_windows()) {
            let side_gaps = self.read_vertical_gaps(&rows[top..=bottom])?;
            let south_gaps = self.read_horizontal_gaps(&rows[bottom])?;
            for (x, cell) in cells.iter_mut().enumerate() {
                *cell = Sides::only(0).when(side_gaps[x + 1])
                    | Sides::only(1).when(north_gaps[x])
                    | Sides::only(2).when(side_gaps[x])
                    | Sides::only(3).when(south_gaps[x]);
            }
            north_gaps = south_gaps;
        }
        let (start, goals) = self.read_markers(rows)?;
        Ok(Draft { width: self.width, open, start, goals, kept: None })
    }

    fn check_characters(&self, row: &GlyphRow) -> Result<()> {
        if row.contains(UNKNOWN) {
            let column = row.glyphs.iter().position(|&glyph| glyph == UNKNOWN).unwrap_or(0);
            return Err(unexpected(&row.line, row.get_offset(column), "a wall, a space, S, G or E"));
        }
        let mut outside = (0..self.left).chain(self.get_right() + 1..row.glyphs.len());
        match outside.find(|&column| row.get(column) != BLANK) {
            Some(column) => Err(row.create_error(column, "this character is outside the outer wall")),
            None => Ok(()),
        }
    }

    /// For each cell, whether its side on a row of posts is open.
    fn read_horizontal_gaps(&self, row: &GlyphRow) -> Result<Vec<bool>> {
        let mut gaps = memory::reserved(self.width)?;
        for post in (0..self.width).map(|x| self.left + x * self.pitch) {
            let is_wall = if self.pitch == 1 {
                let is_wall = row.get(post) & EAST != 0;
                if is_wall != (row.get(post + 1) & WEST != 0) {
                    return Err(row.create_error(post, "this stroke does not join the one to its right"));
                }
                is_wall
            } else {
                let is_wall = row.get(post + 1) == HORIZONTAL;
                for column in post + 1..post + self.pitch {
                    let glyph = row.get(column);
                    if (glyph == HORIZONTAL) != is_wall || glyph & (POST | VERTICAL) != 0 {
                        return Err(row.create_error(column, "a wall must be all dashes or all blanks"));
                    }
                }
                is_wall
            };
            gaps.push(!is_wall);
        }
        Ok(gaps)
    }

    /// For each column of posts, whether it is open between the first and the last of `rows`.
    fn read_vertical_gaps(&self, rows: &[GlyphRow]) -> Result<Vec<bool>> {
        let posts = (0..self.width + 1).map(|x| self.left + x * self.pitch);
        let [top, cell_rows @ .., bottom] = rows else { unreachable!("there are two rows of posts") };
        let Some(first) = cell_rows.first() else {
            if let Some(post) =
                posts.clone().find(|&post| (top.get(post) & SOUTH == 0) != (bottom.get(post) & NORTH == 0))
            {
                return Err(top.create_error(post, "this stroke does not join the one below it"));
            }
            return memory::collect(posts.map(|post| top.get(post) & SOUTH == 0));
        };
        for (index, row) in cell_rows.iter().enumerate() {
            if row.contains(HORIZONTAL | POST) {
                let column =
                    row.glyphs.iter().position(|glyph| glyph & (HORIZONTAL | POST) != 0).unwrap_or(0);
                return Err(row.create_error(column, "expected a row of cells, not a row of posts"));
            }
            let is_stroke = |column: &usize| row.get(*column) == VERTICAL;
            let stroke_count = row.glyphs.iter().filter(|&&glyph| glyph == VERTICAL).count();
            if stroke_count != posts.clone().filter(is_stroke).count() {
                let mut strokes = (self.left..row.glyphs.len()).filter(is_stroke);
                let column =
                    strokes.find(|column| !(column - self.left).is_multiple_of(self.pitch)).unwrap_or(0);
                return Err(row.create_error(column, "this wall is not in a column of posts"));
            }
            if index > 0
                && let Some(post) =
                    posts.clone().find(|post| is_stroke(post) != (first.get(*post) == VERTICAL))
            {
                return Err(
                    row.create_error(post, "expected a row of posts, or the same walls as in the row above")
                );
            }
        }
        memory::collect(posts.map(|post| first.get(post) != VERTICAL))
    }

    /// The cell indices of the start and the goals. A marker in a gap of the outer wall marks the cell inside.
    fn read_markers(&self, rows: &[GlyphRow]) -> Result<(Option<usize>, Vec<usize>)> {
        let height = self.post_rows.len() - 1;
        let mut start = None;
        let mut goals = Vec::new();
        let mut goal_letter = None;
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.contains(MARKER)) {
            let rows_above = self.post_rows.partition_point(|&post_row| post_row <= index) - 1;
            let is_on_inner_row = self.post_rows[rows_above] == index && (1..height).contains(&rows_above);
            for (column, (offset, _)) in
                row.line.text.char_indices().enumerate().filter(|&(column, _)| row.get(column) == MARKER)
            {
                let x = (column - self.left) / self.pitch;
                let is_on_inner_column =
                    (column - self.left).is_multiple_of(self.pitch) && (1..self.width).contains(&x);
                if is_on_inner_row || is_on_inner_column {
                    return Err(row.line.error(offset, "this marker is between two cells"));
                }
                let cell = x.min(self.width - 1) + (height - 1 - rows_above.min(height - 1)) * self.width;
                if parse_marker(&row.line, offset, &mut goal_letter)? == Block::Goal {
                    memory::push(&mut goals, cell)?;
                } else if start.replace(cell).is_some_and(|previous| previous != cell) {
                    return Err(row.line.error(offset, "this is a second start"));
                }
            }
        }
        Ok((start, goals))
    }
}
