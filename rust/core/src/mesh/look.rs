//! The parameters of a mesh.

use std::ops::Range;

use super::stairs::MOST_STEPS;
use crate::{
    Result,
    error::require,
    grid::{AnyGrid, Outlines, Shape, Spot, Style},
    parameter::{Kind, Parameters, choices, parameters},
    with_grid,
};

/// The most faces in a mesh, going by an estimate made before any work.
pub const MAX_FACES: u64 = 32_000_000;

choices! {
    /// How surfaces are cut into faces. The solid is the same either way.
    pub enum Topology {
        /// Few faces, with vertices only where a wall turns
        Merged = 0, "merged", "Merged";
        /// Even faces that carry their cell's number, distance and role on the route as attributes
        PerCell = 1, "per_cell", "Per Cell";
    }
}

/// The smallest value of a length parameter.
const MIN_LENGTH: f64 = 0.0001;

/// Rounds a lower bound up to four decimals, so that the value that an error message shows is accepted.
fn round_up_length(length: f64) -> f64 {
    (length * 1e4).ceil() / 1e4
}

const fn length(least: f64, most: f64) -> Kind {
    Kind::Length { min: MIN_LENGTH, max: 100_000.0, usual: [least, most] }
}

parameters! {
    /// Everything that decides how a layout becomes a mesh.
    pub struct Look {
        /// The distance from the middle of one cell to the middle of the next. A maze on a mesh keeps that mesh's size
        cell_size: f64 = 2.0, "Cell Size", length(0.5, 10.0);
        /// The height of the walls above the floor
        wall_height: f64 = 2.0, "Wall Height", length(0.05, 10.0);
        /// The thickness of the walls. Half the cell size gives full blocks, as wide as the corridors
        wall_thickness: f64 = 0.2, "Thickness", length(0.02, 5.0);
        /// Stand the walls on a slab
        floor: bool = true, "Floor", Kind::Switch;
        /// Cover the maze with a slab
        ceiling: bool = false, "Ceiling", Kind::Switch;
        /// The thickness of the floor and of the ceiling
        floor_thickness: f64 = 0.2, "Slab Depth", length(0.02, 5.0);
        /// How far the floor of a maze on a mesh lies above that mesh
        offset: f64 = 0.0, "Offset", Kind::Length { min: 0.0, max: 100_000.0, usual: [0.0, 1.0] };
        /// The space left between one floor and the next, to see inside
        spread: f64 = 0.0, "Spread", Kind::Length { min: 0.0, max: 100_000.0, usual: [0.0, 50.0] };
        /// The one floor to build, counting from 1 and at most the highest; 0 builds them all
        show_level: u32 = 0, "Only Floor", Kind::Whole { min: 0, max: 1000, usual: [0, 10] };
        /// How surfaces are cut into faces
        topology: Topology = Topology::Merged, "Topology", Topology::KIND;
        /// Color the floor by its distance from the start
        distance_color: bool = false, "Distance Color", Kind::Switch;
    }
}

/// What the checks need to know of a maze.
pub struct Extent {
    style: Style,
    /// On each floor.
    cells: u64,
    levels: u32,
    /// Those of bridges included.
    stairs: u64,
    /// The points of a usual cell, and how many of those can be merged away.
    points: (f64, f64),
    /// The greatest coordinate, in cell units.
    reach: f64,
}

impl Extent {
    /// `grid` may be a stand-in of about the right size for `shape`.
    pub fn of(grid: &AnyGrid, shape: Shape, levels: u32, stairs: u64) -> Self {
        fn measure<G: Outlines>(grid: &G, levels: u32) -> Extent {
            let count = grid.cell_count() as u32;
            let sample = || (0..count).rev().take(64).map(|cell| grid.at(cell));
            let mean =
                |of: &dyn Fn(_) -> u32| f64::from(sample().map(of).sum::<u32>()) / sample().len() as f64;
            let merging = mean(&|spot| grid.runs_on(spot).iter().map(|sides| sides.len()).sum());
            let [low, high] = grid.bounds();
            let reach = low.abs().max(high.abs()).max_element() + grid.style().unit;
            Extent {
                style: grid.style(),
                cells: count.into(),
                levels,
                stairs: 0,
                points: (mean(&|spot| grid.edge_count(spot)), 0.28 * merging),
                reach,
            }
        }
        let mut extent = Self { stairs, ..with_grid!(grid, grid => measure(grid, levels)) };
        if shape == Shape::Voronoi {
            extent.style = Style::VORONOI;
        }
        extent
    }
}

impl Look {
    /// Scene units for each cell unit.
    pub(super) fn scale(&self, style: Style) -> f64 {
        if style.flat { self.cell_size } else { 1.0 }
    }

    /// The height of a floor's surface.
    pub(crate) fn elevation(&self, level: u32) -> f64 {
        f64::from(level) * (self.rise() + self.spread)
    }

    /// The height that a stair climbs.
    pub(super) fn rise(&self) -> f64 {
        self.wall_height + self.floor_thickness
    }

    /// The steps of a stair.
    pub(super) fn steps(&self) -> usize {
        ((9.0 * self.rise() / self.cell_size).round() as usize).clamp(3, MOST_STEPS)
    }

    /// How far a cell's floor lies above the grid. Cells that lie back to back are lifted so that each has a
    /// slab that does not touch the other.
    #[inline(always)]
    pub(super) fn lift<G: Outlines>(&self, grid: &G, spot: Spot) -> f64 {
        match (grid.style().flat, grid.is_backed(spot)) {
            (true, _) => 0.0,
            (false, false) => self.offset,
            (false, true) => self.offset.max(self.floor_thickness * (f64::from(self.floor) + 0.01)),
        }
    }

    /// The floors that are built, of a maze that has `levels`.
    pub(crate) fn shown(&self, levels: u32) -> Range<u32> {
        match self.show_level.min(levels) {
            0 => 0..levels,
            level => level - 1..level,
        }
    }

    /// Whether the mesh says which cell each part of it belongs to, and so changes with the start and goal.
    pub fn has_cell_data(&self) -> bool {
        self.topology == Topology::PerCell || self.distance_color
    }

    /// Refuses a look that is out of range or cannot be built, and otherwise estimates the faces.
    pub(crate) fn check(&self, extent: &Extent) -> Result<u64> {
        self.check_ranges()?;
        let Extent { style, cells, levels, stairs, points: (points, merging), reach } = *extent;
        let (scale, wall_thickness) = (self.scale(style), self.wall_thickness);
        require!(
            scale * style.thickest_wall * 1.000_001 >= MIN_LENGTH,
            ParameterConflict,
            "`cell_size` must be at least {} on this shape to leave room for the thinnest wall, not {}",
            round_up_length(MIN_LENGTH / style.thickest_wall),
            scale as f32
        );
        // The slack lets the limit itself through after a round trip in single precision.
        require!(
            wall_thickness <= scale * style.thickest_wall * 1.000_001,
            ParameterConflict,
            "`wall_thickness` must be from {MIN_LENGTH} to {} ({} of `cell_size` on this shape), not {}",
            (scale * style.thickest_wall) as f32,
            style.thickest_wall,
            wall_thickness as f32
        );

        // Each point of a cell costs an upright face and half a face above and below. A slab that is
        // not flat costs one more.
        let points = points - if self.topology == Topology::Merged { merging } else { 0.0 };
        let cells = cells * self.shown(levels).len() as u64;
        let faces = (cells as f64 * points * if style.flat { 2.2 } else { 3.1 }) as u64
            + stairs * (6 * self.steps() as u64 + 16);
        require!(
            faces <= MAX_FACES,
            Limit,
            "{cells} cells would make about {faces} faces, and a mesh may have {MAX_FACES}; lower the size"
        );

        // Positions are single precision, so whatever is too small beside the whole would collapse.
        let resolution = |extent: f64| extent * 4.0 * f64::from(f32::EPSILON);
        let across = resolution(reach * scale);
        require!(
            !style.flat || across <= scale * style.thickest_wall.min(0.5),
            Limit,
            "single-precision positions cannot resolve walls in a maze this long ({reach:.0} cells); lower the size"
        );
        let narrowest = if style.flat { wall_thickness.min(scale - wall_thickness) } else { wall_thickness };
        require!(
            narrowest >= across,
            ParameterConflict,
            "`wall_thickness` must leave walls and corridors at least {} wide in a maze this long, not {}",
            round_up_length(across),
            narrowest as f32
        );
        let least = resolution(self.elevation(levels - 1) + self.wall_height);
        for (name, height) in [
            ("wall_height", self.wall_height),
            ("floor_thickness", self.floor_thickness),
            ("spread", self.spread),
        ] {
            require!(
                height >= least || height == 0.0,
                ParameterConflict,
                "`{name}` must be at least {} in a maze this tall, not {}",
                round_up_length(least),
                height as f32
            );
        }
        Ok(faces)
    }
}
