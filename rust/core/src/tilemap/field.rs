//! The cells of a map, and what lies beside each.

use glam::{Vec2, vec2};

use crate::{
    Result,
    grid::{Grid, Hex},
    memory,
    tiles::MapGrid,
};

/// In place of a cell beyond the map's edge.
pub const OUTSIDE: u32 = u32::MAX;

/// Cells are numbered along x, then y, then z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Field {
    pub grid: MapGrid,
    pub size: [u32; 3],
    pub wraps: [bool; 3],
}

impl Field {
    pub fn len(&self) -> usize {
        self.size.iter().map(|&size| size as usize).product()
    }

    #[inline]
    pub fn cell(&self, [x, y, z]: [u32; 3]) -> u32 {
        x + self.size[0] * (y + self.size[1] * z)
    }

    pub fn place(&self, cell: u32) -> [u32; 3] {
        let [width, height, _] = self.size;
        [cell % width, cell / width % height, cell / (width * height)]
    }

    /// A cell in words.
    pub fn name(&self, cell: u32) -> String {
        let [x, y, z] = self.place(cell);
        if self.grid == MapGrid::Blocks {
            format!("cell ({x}, {y}, {z})")
        } else {
            format!("cell ({x}, {y})")
        }
    }

    /// The middle of a cell from above, in cell widths.
    pub fn center(&self, [x, y, _]: [u32; 3]) -> Vec2 {
        match self.grid {
            MapGrid::Hex => vec2(x as f32 + (y % 2) as f32 / 2.0, y as f32 * 0.75_f32.sqrt()),
            _ => vec2(x as f32, y as f32),
        }
    }

    /// For each cell, the one toward each side.
    pub fn neighbors(&self) -> Result<Vec<u32>> {
        const BOX: [[i32; 3]; 6] = [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
        let (sides, hexagons) = (self.grid.sides().len(), Hex::new(3, 4)?);
        let steps = [2, 1].map(|row| {
            let spot = hexagons.at(3 * row + 1);
            let hex = |side| {
                let cell = hexagons.step(spot, side as u8).expect("it is an inner cell").cell as i32;
                [cell % 3 - 1, cell / 3 - row as i32, 0]
            };
            if self.grid == MapGrid::Hex { std::array::from_fn(hex) } else { BOX }
        });
        let mut neighbours = memory::zeroed(sides * self.len())?;
        for (row, cells) in (0..).zip(neighbours.chunks_mut(sides * self.size[0] as usize)) {
            let [y, z] = [row % self.size[1], row / self.size[1]];
            for (side, step) in steps[y as usize % 2][..sides].iter().enumerate() {
                let beside = self.moved(1, y, step[1]).zip(self.moved(2, z, step[2]));
                let first = beside.map(|(y, z)| self.cell([0, y, z]));
                for (x, own) in (0..).zip(cells.chunks_exact_mut(sides)) {
                    own[side] = first.zip(self.moved(0, x, step[0])).map_or(OUTSIDE, |(first, x)| first + x);
                }
            }
        }
        Ok(neighbours)
    }

    #[inline]
    fn moved(&self, axis: usize, at: u32, by: i32) -> Option<u32> {
        let (size, to) = (self.size[axis] as i32, at as i32 + by);
        if (0..size).contains(&to) {
            Some(to as u32)
        } else {
            self.wraps[axis].then(|| to.rem_euclid(size) as u32)
        }
    }

    /// Adds the cells up to `reach` from one along every axis.
    pub fn around(&self, cell: u32, reach: u32, cells: &mut Vec<u32>) {
        let place = self.place(cell);
        let along = |axis: usize| {
            let steps = -(reach as i32)..=reach as i32;
            steps.filter_map(move |by| self.moved(axis, place[axis], by)).take(self.size[axis] as usize)
        };
        for z in along(2) {
            along(1).for_each(|y| cells.extend(along(0).map(|x| self.cell([x, y, z]))));
        }
    }
}
