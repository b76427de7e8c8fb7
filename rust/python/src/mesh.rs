//! `Mesh`: the core's arrays, owned by numpy.

use numpy::IntoPyArray;
use pyo3::{prelude::*, types::PyDict};

use crate::convert::array;

/// Closed solids of convex faces, laid out as Blender stores them.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Mesh {
    /// Each vertex, (vertices, 3).
    positions: Py<PyAny>,
    /// The two vertices of each edge, (edges, 2).
    edges: Py<PyAny>,
    /// The first corner of each face. Its corners end where the next face's start.
    face_starts: Py<PyAny>,
    /// The vertex of each corner.
    corner_verts: Py<PyAny>,
    /// The edge from each corner to the next.
    corner_edges: Py<PyAny>,
    /// The texture coordinates of each corner, (corners, 2), in the units of the positions.
    uvs: Py<PyAny>,
    /// The material of each face: 0 for wall, 1 for wall top and ceiling, 2 for floor.
    materials: Py<PyAny>,
    /// Whether each face is shaded flat.
    sharp_faces: Py<PyAny>,
    /// Whether shading breaks at each edge, or None where every face is flat.
    sharp_edges: Option<Py<PyAny>>,
    /// Linear RGBA for each vertex, (vertices, 4), or None without `distance_color`.
    colors: Option<Py<PyAny>>,
    /// Named arrays with one value for each face.
    attributes: Py<PyDict>,
}

impl Mesh {
    pub fn new(py: Python, mesh: mazesmith::Mesh) -> PyResult<Self> {
        let flags = |flags: Vec<bool>| flags.into_pyarray(py).into_any().unbind();
        let attributes = PyDict::new(py);
        attributes.set_item("part", array::<i32, _>(py, mesh.parts, &[])?)?;
        if let Some(data) = mesh.cell_data {
            attributes.set_item("cell", data.cell.into_pyarray(py))?;
            attributes.set_item("level", data.level.into_pyarray(py))?;
            attributes.set_item("distance", data.distance.into_pyarray(py))?;
            attributes.set_item("on_route", flags(data.on_route))?;
            attributes.set_item("dead_end", flags(data.dead_end))?;
            if !data.role.is_empty() {
                attributes.set_item("room", data.room.into_pyarray(py))?;
                attributes.set_item("role", data.role.into_pyarray(py))?;
            }
        }
        Ok(Self {
            positions: array::<f32, _>(py, mesh.positions, &[3])?,
            edges: array::<i32, _>(py, mesh.edges, &[2])?,
            face_starts: array::<i32, _>(py, mesh.face_starts, &[])?,
            corner_verts: array::<i32, _>(py, mesh.corner_verts, &[])?,
            corner_edges: array::<i32, _>(py, mesh.corner_edges, &[])?,
            uvs: array::<f32, _>(py, mesh.uvs, &[2])?,
            materials: array::<i32, _>(py, mesh.materials, &[])?,
            sharp_faces: flags(mesh.sharp_faces),
            sharp_edges: (!mesh.sharp_edges.is_empty()).then(|| flags(mesh.sharp_edges)),
            colors: (!mesh.colors.is_empty()).then(|| array::<f32, _>(py, mesh.colors, &[4])).transpose()?,
            attributes: attributes.unbind(),
        })
    }
}

#[pymethods]
impl Mesh {
    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("<Mesh of {} faces>", self.face_starts.bind(py).len()?))
    }
}
