//! Pickling and copying of the record classes, whose state is exactly their attributes.
//!
//! A class that wraps a value of the core, such as `Layout`, defines `__reduce__` instead.

use pyo3::{
    PyTypeInfo,
    prelude::*,
    types::{PyDict, PyType},
};

use crate::{
    Error,
    animation::{Walk, WallPieces},
    dungeon::{Lock, Props, Room},
    lines::{Lines, Walls},
    mesh::Mesh,
    tiles::{Placements, Problem, Tile},
};

/// Each class must have `get_all`, and derive `FromPyObject`, which reads its fields from attributes.
macro_rules! record_classes {
    ($($class:ident),+) => {
        /// Registers the record classes with `copyreg`, which `pickle`, `copy` and `multiprocessing` consult.
        pub fn register_records(py: Python) -> PyResult<()> {
            let copyreg = py.import("copyreg")?;
            let reducer = wrap_pyfunction!(reduce_record, py)?;
            $(copyreg.call_method1("pickle", ($class::type_object(py), &reducer))?;)+
            Ok(())
        }

        /// Rebuilds a pickled record. Pickles store the name of this function.
        #[pyfunction]
        #[pyo3(name = "_restore_record")]
        pub fn restore_record(class: &Bound<PyType>, attributes: &Bound<PyDict>) -> PyResult<Py<PyAny>> {
            let py = class.py();
            let state = py.import("types")?.call_method("SimpleNamespace", (), Some(attributes))?;
            $(if class.is($class::type_object(py)) {
                return Ok(Py::new(py, state.extract::<$class>()?)?.into_any());
            })+
            Err(Error::new_err(format!("{class} is not a record class")))
        }
    };
}

record_classes!(Lines, Lock, Mesh, Placements, Problem, Props, Room, Tile, Walk, WallPieces, Walls);

/// The value of `__reduce__`: `_restore_record` and its arguments.
#[pyfunction]
fn reduce_record<'py>(record: &Bound<'py, PyAny>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
    let py = record.py();
    let attributes = PyDict::new(py);
    for name in record.dir()? {
        let name: String = name.extract()?;
        if !name.starts_with('_') {
            attributes.set_item(&name, record.getattr(&name)?)?;
        }
    }
    let restore = py.import("mazesmith._native")?.getattr("_restore_record")?;
    Ok((restore, (record.get_type(), attributes).into_pyobject(py)?.into_any()))
}
