//! Converts between mesh space and layout space.
//!
//! Mesh space depends on the cell size, the wall height and the spread. Layout space does not, so a position
//! that is stored in it stays in its cell and on its floor when those change.

use glam::{DVec2, DVec3, Vec3};

use super::{Look, lines::placed};
use crate::{
    Layout, Result,
    error::require,
    grid::{Cell, Grid, Outlines, Stack},
    layout::with_ways,
};

/// A position in a flat layout.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LayoutPoint {
    /// The horizontal position, in cell units.
    pub position: DVec2,
    /// The index of the floor.
    pub level: u32,
    /// The height above the surface of that floor, in mesh units.
    pub height: f64,
}

impl Look {
    /// Converts a mesh-space point. It belongs to the floor whose walls are vertically nearest to it.
    pub fn to_layout_space(&self, point: DVec3, level_count: u32) -> LayoutPoint {
        let level_spacing = self.elevation(1);
        let nearest_level = ((point.z - self.wall_height / 2.0) / level_spacing).round();
        let level = (nearest_level as u32).min(level_count.saturating_sub(1));
        LayoutPoint {
            position: point.truncate() / self.cell_size,
            level,
            height: point.z - self.elevation(level),
        }
    }

    /// The inverse of [`to_layout_space`](Self::to_layout_space).
    pub fn to_mesh_space(&self, point: LayoutPoint) -> DVec3 {
        (point.position * self.cell_size).extend(self.elevation(point.level) + point.height)
    }
}

impl Layout {
    /// Returns the open cell nearest to a mesh-space point, on the floor that the point belongs to.
    pub fn find_nearest_cell(&self, point: Vec3, look: &Look) -> Result<Cell> {
        self.find_cell_for("point", point, look)
    }

    /// The same walls, with the start and goal in the cells nearest to these mesh-space points.
    pub fn with_ends_near(&self, [start, goal]: [Option<Vec3>; 2], look: &Look) -> Result<Self> {
        let start = start.map_or(Ok(self.start()), |point| self.find_cell_for("start", point, look))?;
        let goal = goal.map_or(Ok(self.goal()), |point| self.find_cell_for("goal", point, look))?;
        self.with_ends(start, goal)
    }

    fn find_cell_for(&self, parameter: &str, point: Vec3, look: &Look) -> Result<Cell> {
        require!(
            point.is_finite(),
            InvalidParameter,
            "`{parameter}` must have finite coordinates, not {point}."
        );
        let cell =
            with_ways!(self, ways => find_nearest_open_cell(self, ways.floors, point.as_dvec3(), look));
        Ok(cell.unwrap_or(self.start()))
    }
}

fn find_nearest_open_cell<G: Grid + Outlines>(
    layout: &Layout,
    floors: &Stack<G>,
    point: DVec3,
    look: &Look,
) -> Option<Cell> {
    let level = look.to_layout_space(point, layout.levels()).level;
    let get_distance = |cell| {
        let center = floors.floor.center(floors.local(cell));
        placed(floors, cell, center, 0.0, look).distance_squared(point)
    };
    (floors.first_on(level)..floors.first_on(level + 1))
        .filter(|&cell| !layout.is_filled(cell))
        .map(|cell| (get_distance(cell), cell))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, cell)| cell)
}
