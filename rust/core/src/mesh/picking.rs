//! From a point of the mesh to the wall there, and back.

use glam::{DVec3, Vec3};
use serde::Serialize;

use super::{Look, lines::placed};
use crate::{
    Layout, Result, WallEdit,
    grid::{Cell, Grid, Outlines, Place, Side, Stack},
    layout::with_ways,
};

/// The place for a wall, whether one stands there or not.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct PickedWall {
    /// The wall as it is now. It has the same cell and side from whichever side it is picked.
    pub wall: WallEdit,
    /// Its ends on the floor, and then at the top.
    pub corners: [[f32; 3]; 4],
    /// From its middle to the point, leaving height out, in cell widths.
    pub distance: f64,
}

/// The point of the mesh that lies `share` of the way along a side, and `height` above the floor.
pub(super) fn on_side<G: Outlines>(
    floors: &Stack<G>,
    (cell, side): (Cell, Side),
    share: f64,
    height: f64,
    look: &Look,
) -> DVec3 {
    let (grid, spot) = (floors.floor, floors.local(cell));
    let edge = grid.edge_of(spot, side);
    let up = grid.up(spot, edge).lerp(grid.up(spot, (edge + 1) % grid.edge_count(spot)), share);
    let lift = height + look.elevation(floors.level(cell)) + look.lift(grid, spot);
    grid.point(spot, edge, share, 0.0) * look.scale(grid.style()) + up * lift
}

fn corners<G: Outlines>(floors: &Stack<G>, wall: (Cell, Side), look: &Look) -> [[f32; 3]; 4] {
    [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
        .map(|(share, up)| on_side(floors, wall, share, up * look.wall_height, look).as_vec3().into())
}

impl Layout {
    /// The wall nearest to a point of the mesh, on the floors that are shown.
    pub fn wall_at(&self, point: Vec3, look: &Look) -> Option<PickedWall> {
        let (point, middle) = (point.as_dvec3(), look.wall_height / 2.0);
        with_ways!(self, ways => {
            let (floors, grid, shown) = (ways.floors, ways.floors.floor, look.shown(self.levels()));
            let distance = |cell| placed(floors, cell, grid.center(floors.local(cell)), middle, look).distance_squared(point);
            let cells = (floors.first_on(shown.start)..floors.first_on(shown.end)).map(|cell| (distance(cell), cell));
            let nearest = floors.at(cells.min_by(|a, b| a.0.total_cmp(&b.0))?.1);
            // From the upright face between these shares of a side.
            let away = |wall, shares: [f64; 2]| {
                let [from, to] = shares.map(|share| on_side(floors, wall, share, 0.0, look));
                let up = (on_side(floors, wall, 0.5, 1.0, look) - on_side(floors, wall, 0.5, 0.0, look)).normalize();
                let (along, offset) = (to - from, (point - from).reject_from_normalized(up));
                (offset - along * (offset.dot(along) / along.length_squared().max(1e-30)).clamp(0.0, 1.0)).length()
            };
            // Where cells differ in size, the nearest centre may be a neighbour's.
            let near = (0..floors.side_count(nearest)).filter_map(|side| floors.step(nearest, side)).chain([nearest]);
            let walls = near.flat_map(|spot| (0..floors.side_count(spot)).map(move |side| (spot, side)));
            let distances = walls.map(|(spot, side)| (away((spot.cell, side), [0.1, 0.9]), spot, side));
            let (_, spot, side) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let behind = floors.step(spot, side).map(|next| (next.cell, floors.back(spot, side)));
            let (cell, own) = behind.map_or((spot.cell, side), |behind| behind.min((spot.cell, side)));
            let (place, level) = self.place_of(cell).map_or((Place::Cell(cell), 0), |[x, y, level]| (Place::At(x.into(), y.into()), level));
            Some(PickedWall {
                wall: WallEdit { cell: place, level, to: None, side: Some(own), open: ways.open[cell as usize].contains(own) },
                corners: corners(floors, (cell, own), look),
                distance: away((cell, own), [0.5; 2]) / (look.scale(grid.style()) * grid.style().unit),
            })
        })
    }

    /// The corners of each of these walls, as [`PickedWall`] has them, unless it is not shown.
    pub fn wall_corners(&self, walls: &[WallEdit], look: &Look) -> Result<Vec<Option<[[f32; 3]; 4]>>> {
        let shown = look.shown(self.levels());
        let find = |wall: &WallEdit| {
            let found = wall.find(self.grid(), self.levels())?;
            Ok(with_ways!(self, ways => {
                found.filter(|own| shown.contains(&ways.floors.level(own.0))).map(|own| corners(ways.floors, own, look))
            }))
        };
        walls.iter().map(find).collect()
    }
}
