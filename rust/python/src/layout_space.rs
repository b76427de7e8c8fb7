//! The `LayoutSpace` class.

use glam::DVec2;
use mazesmith::{LayoutPoint, Look, parameter::Parameters};
use pyo3::{prelude::*, types::PyDict};

use crate::{convert::read, errors::Raise};

/// x and y in cell units, the index of the floor, and the height above that floor in mesh units.
type PointTuple = (f64, f64, u32, f64);

/// Converts between points of the flat mesh that has a look and points that do not depend on the look.
#[pyclass(frozen, module = "mazesmith")]
pub struct LayoutSpace(Look);

#[pymethods]
impl LayoutSpace {
    #[new]
    #[pyo3(signature = (**look))]
    fn new(look: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let look: Look = read(look)?;
        look.check_ranges().raise()?;
        Ok(Self(look))
    }

    /// Converts a mesh point to `(x, y, level, height)`, in a layout that has `level_count` floors.
    fn to_layout(&self, point: [f64; 3], level_count: u32) -> PointTuple {
        let LayoutPoint { position, level, height } = self.0.to_layout_space(point.into(), level_count);
        (position.x, position.y, level, height)
    }

    /// Converts `(x, y, level, height)` to a mesh point.
    fn to_mesh(&self, point: PointTuple) -> [f64; 3] {
        let (x, y, level, height) = point;
        self.0.to_mesh_space(LayoutPoint { position: DVec2::new(x, y), level, height }).into()
    }
}
