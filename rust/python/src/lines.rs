//! The `Walls` and `Lines` result classes.

use mazesmith::Polylines;
use pyo3::prelude::*;

use crate::convert::array;

/// Every wall of a layout.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Walls {
    /// The two ends of each wall, (walls, 2, 3), in cell units.
    pub ends: Py<PyAny>,
    /// The cells to the left and right of each wall, (walls, 2); -1 is the outside.
    pub cells: Py<PyAny>,
}

#[pymethods]
impl Walls {
    fn __len__(&self, py: Python) -> PyResult<usize> {
        self.cells.bind(py).len()
    }
}

/// Lines through points. A closed line ends on its first point.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Lines {
    /// The points of all lines, one line after another, (points, 3), in the units of the mesh.
    points: Py<PyAny>,
    /// How many points each line has.
    sizes: Py<PyAny>,
}

impl Lines {
    pub fn new(py: Python, lines: Polylines) -> PyResult<Self> {
        Ok(Self {
            points: array::<f32, _>(py, lines.points, &[3])?,
            sizes: array::<i32, _>(py, lines.sizes, &[])?,
        })
    }
}
