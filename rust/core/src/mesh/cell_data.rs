//! What the layout knows of each cell, put on the mesh for nodes and shaders.

use glam::{Vec3, vec3};

use super::{
    Look, Mesh, Topology,
    writer::{NO_CELL, Origins},
};
use crate::{Layout, Result, UNREACHED, grid::Grid, layout::Ways, memory};

/// One value for each face. A face that touches several cells belongs to the one farthest from the
/// start, so the route's faces end where a side passage begins.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CellData {
    /// The face's cell, or -1 on the far side of a slab and the edge that leads there.
    pub cell: Vec<i32>,
    /// The floor that the face is on, from 0 up.
    pub level: Vec<i32>,
    /// The steps from the start to the cell, or -1 if there is no cell or no route.
    pub distance: Vec<i32>,
    /// Whether the shortest route from start to goal passes through the cell.
    pub on_route: Vec<bool>,
    /// Whether there is just one way out of the cell.
    pub dead_end: Vec<bool>,
    /// In a dungeon, the number of the cell's room and that of its [`Role`](crate::Role), or -1. Otherwise empty.
    pub room: Vec<i32>,
    /// See `room`.
    pub role: Vec<i32>,
}

/// From the start to the farthest cell, in linear RGB. Lightness falls all the way, so the order
/// reads without colour vision too.
const RAMP: [Vec3; 5] = [
    vec3(1.0, 0.80, 0.16),
    vec3(0.98, 0.30, 0.06),
    vec3(0.62, 0.05, 0.17),
    vec3(0.17, 0.02, 0.33),
    vec3(0.015, 0.02, 0.16),
];
const UNCOLORED: [f32; 4] = [0.8, 0.8, 0.8, 1.0];

pub fn add<G: Grid>(
    mesh: &mut Mesh,
    origins: &Origins,
    layout: &Layout,
    ways: &Ways<G>,
    look: &Look,
) -> Result<()> {
    if !look.has_cell_data() {
        return Ok(());
    }
    let (open, cells) = (layout.open_sides(), &origins.cells);
    let distances = ways.distances(std::iter::once(layout.start()))?;

    if look.distance_color {
        let farthest = distances.iter().copied().filter(|&distance| distance != UNREACHED).max().unwrap_or(0);
        mesh.colors = memory::collect(std::iter::repeat_n(UNCOLORED, cells.len()))?;
        for vertex in origins.on_floor.iter().cloned().flatten() {
            let distance = distances[cells[vertex] as usize];
            if distance != UNREACHED {
                mesh.colors[vertex] = color(distance as f32 / farthest.max(1) as f32);
            }
        }
    }

    if look.topology == Topology::PerCell {
        let mut on_route: Vec<bool> = memory::zeroed(open.len())?;
        for cell in ways.downhill(&distances, layout.goal())?.unwrap_or_default() {
            on_route[cell as usize] = true;
        }
        let cell_of = |&vertex: &u32| Some(cells[vertex as usize]).filter(|&cell| cell != NO_CELL);
        let cell = memory::collect((0..mesh.face_starts.len()).map(|face| {
            let farthest =
                mesh.corner_verts[mesh.corners(face)].iter().try_fold((0, 0), |farthest, vertex| {
                    cell_of(vertex).map(|cell| farthest.max((distances[cell as usize].wrapping_add(1), cell)))
                });
            farthest.map_or(-1, |(_, cell)| cell as i32)
        }))?;
        fn spread<T: Copy>(cells: &[i32], none: T, value: impl Fn(usize) -> T) -> Result<Vec<T>> {
            memory::collect(cells.iter().map(|&cell| usize::try_from(cell).map_or(none, &value)))
        }
        let mut level = memory::reserved(cell.len())?;
        origins.level_ends.iter().for_each(|&(number, end)| level.resize(end, number as i32));
        let is_dead_end = |cell: usize| open[cell].len() == 1 && ways.degree(cell as u32) <= 1;
        let (mut room, mut role) = (Vec::new(), Vec::new());
        if let Some(dungeon) = layout.dungeon() {
            let rooms = layout.cell_rooms()?;
            room = spread(&cell, -1, |cell| rooms[cell] as i32)?;
            role = spread(&room, -1, |room| dungeon.rooms[room].role as i32)?;
        }
        mesh.cell_data = Some(CellData {
            room,
            role,
            level,
            distance: spread(&cell, -1, |cell| distances[cell] as i32)?,
            on_route: spread(&cell, false, |cell| on_route[cell])?,
            dead_end: spread(&cell, false, is_dead_end)?,
            cell,
        });
    }
    Ok(())
}

fn color(share: f32) -> [f32; 4] {
    let place = share * (RAMP.len() - 1) as f32;
    let stop = (place as usize).min(RAMP.len() - 2);
    RAMP[stop].lerp(RAMP[stop + 1], place - stop as f32).extend(1.0).to_array()
}
