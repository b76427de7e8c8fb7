//! The records of a dungeon.

use mazesmith::{Layout, NO_ROOM};
use pyo3::{prelude::*, types::PyTuple};

use crate::{convert::array, errors::Raise};

/// A room of a dungeon.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Room {
    /// "safe", "combat", "loot", "shop", "forge" or "boss".
    role: String,
    /// Its cells, in rising order.
    cells: Py<PyAny>,
    /// A cell in its middle.
    center: u32,
    /// Its floor, from 0.
    level: u32,
    /// How many rooms one enters on the way to it from the start, or None if no way leads there.
    distance: Option<u32>,
    /// The numbers of the rooms that one can go to without passing through another.
    neighbors: Vec<u32>,
}

/// A door that takes a key.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Lock {
    /// The cell before it, and the cell behind it.
    pub passage: (u32, u32),
    /// The cell where its key lies.
    pub key: u32,
}

/// Places for props.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Props {
    /// On the floor, (props, 3), in the units of the mesh.
    pub positions: Py<PyAny>,
    /// The turn of each about z, in radians.
    pub rotations: Py<PyAny>,
    /// The number of the role of each one's room, as `roles()` lists them.
    pub roles: Py<PyAny>,
    /// The stable ID of each prop. It depends only on the seed and on the coordinates of its cell.
    pub ids: Py<PyAny>,
}

#[pymethods]
impl Room {
    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("<Room: {}, {} cells>", self.role, self.cells.bind(py).len()?))
    }
}

pub fn rooms(py: Python, layout: &Layout) -> PyResult<Py<PyTuple>> {
    let Some(dungeon) = layout.dungeon() else { return Ok(PyTuple::empty(py).unbind()) };
    let (mut cells, mut neighbors) =
        (vec![Vec::new(); dungeon.rooms.len()], vec![Vec::new(); dungeon.rooms.len()]);
    (0_u32..)
        .zip(layout.cell_rooms().raise()?)
        .filter(|&(_, room)| room != NO_ROOM)
        .for_each(|(cell, room)| cells[room as usize].push(cell));
    mazesmith::ensure_room(dungeon.connections.iter().map(|link| 8 * link.len().pow(2)).sum()).raise()?;
    for (link, &room) in dungeon.connections.iter().flat_map(|link| link.iter().map(move |room| (link, room)))
    {
        neighbors[room as usize].extend(link.iter().filter(|&&other| other != room));
    }
    let room = |((room, cells), mut neighbors): ((&mazesmith::Room, Vec<u32>), Vec<u32>)| {
        neighbors.sort_unstable();
        neighbors.dedup();
        let &mazesmith::Room { role, center, level, distance } = room;
        Ok(Room {
            role: role.name().into(),
            cells: array::<i32, _>(py, cells, &[])?,
            center,
            level,
            distance,
            neighbors,
        })
    };
    let rooms = dungeon.rooms.iter().zip(cells).zip(neighbors).map(room).collect::<PyResult<Vec<_>>>()?;
    Ok(PyTuple::new(py, rooms)?.unbind())
}
