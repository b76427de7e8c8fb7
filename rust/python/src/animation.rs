//! The records that animate a layout.

use pyo3::prelude::*;

use crate::convert::array;

/// Boxes that fill every passage of a mesh, in the order of carving. A curved wall takes several.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct WallPieces {
    /// The middle of each one's base, (pieces, 3).
    positions: Py<PyAny>,
    /// Radians about x, then y, then z, (pieces, 3).
    rotations: Py<PyAny>,
    /// Length, thickness and height, (pieces, 3).
    sizes: Py<PyAny>,
    /// How many walls were carved before each one's own.
    steps: Py<PyAny>,
}

impl WallPieces {
    pub fn new(py: Python, pieces: mazesmith::WallPieces) -> PyResult<Self> {
        Ok(Self {
            positions: array::<f32, _>(py, pieces.positions, &[3])?,
            rotations: array::<f32, _>(py, pieces.rotations, &[3])?,
            sizes: array::<f32, _>(py, pieces.sizes, &[3])?,
            steps: array::<i32, _>(py, pieces.steps, &[])?,
        })
    }
}

/// A camera's place on each frame.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Walk {
    /// Where it is, (frames, 3).
    positions: Py<PyAny>,
    /// Quaternions as w, x, y and z, (frames, 4), for a camera that looks along its -z with y up.
    rotations: Py<PyAny>,
}

impl Walk {
    pub fn new(py: Python, walk: mazesmith::Walk) -> PyResult<Self> {
        Ok(Self {
            positions: array::<f32, _>(py, walk.positions, &[3])?,
            rotations: array::<f32, _>(py, walk.rotations, &[4])?,
        })
    }
}
