//! `marble`, and the maze to print that it returns.

use std::{path::PathBuf, sync::Arc};

use mazesmith::{
    Look, Marble, MarbleForm, MazeRecipe,
    formats::{Format, Writing},
    parameter::{Parameters, refuse_rest},
};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    convert::{interruptible, plain, read, values},
    errors::Raise,
    formats, input,
    layout::Layout,
    mesh::Mesh,
};

/// A maze for a ball, in millimetres. It never changes.
#[pyclass(frozen, module = "mazesmith")]
pub struct MarbleMaze {
    layout: Arc<mazesmith::Layout>,
    sizes: Marble,
    look: Look,
    mesh: mazesmith::Mesh,
}

/// Makes a marble maze to print, or gives a `layout` that fits the body of one. The keywords are those of
/// `parameters()["marble"]`, and without a layout those of `maze`.
#[pyfunction]
#[pyo3(signature = (layout=None, **keywords))]
pub fn marble(py: Python, layout: Option<&Layout>, keywords: Option<&Bound<PyDict>>) -> PyResult<MarbleMaze> {
    let (marble, rest) = formats::parted::<Marble>(py, keywords)?;
    let (layout, look) = match layout {
        Some(Layout(layout, _)) => {
            refuse_rest(&values(Some(&rest)), &[Marble::parameters()]).raise()?;
            let shape = (marble.form == MarbleForm::Flat).then_some(layout.grid().shape());
            let usual = MazeRecipe::default();
            (
                layout.clone(),
                marble.plan(&MazeRecipe { shape: shape.unwrap_or(usual.shape), ..usual }).raise()?.1,
            )
        }
        None => {
            let plan = marble.plan(&input::recipe(Some(&rest))?).raise()?;
            (
                Layout::announced(py, interruptible(py, |progress| marble.generate(&plan, progress))?)?.0,
                plan.1,
            )
        }
    };
    let mesh = interruptible(py, |progress| marble.mesh(&layout, &look, progress))?;
    Ok(MarbleMaze { layout, sizes: marble, look, mesh })
}

/// The keywords of `maze` with the size that fits a marble maze, and those of its look in millimetres.
#[pyfunction]
pub fn marble_plan(py: Python, recipe: &Bound<PyDict>, marble: &Bound<PyDict>) -> PyResult<Py<PyAny>> {
    plain(py, &read::<Marble>(Some(marble))?.plan(&input::recipe(Some(recipe))?).raise()?)
}

#[pymethods]
impl MarbleMaze {
    /// Its cells and passages.
    #[getter]
    fn layout(&self) -> Layout {
        self.layout.clone().into()
    }

    /// The sizes that it came to, as the keywords of `Layout.mesh` and `Layout.route_line`.
    #[getter]
    fn look(&self, py: Python) -> PyResult<Py<PyAny>> {
        plain(py, &self.look)
    }

    /// The closed body.
    #[getter]
    fn mesh(&self, py: Python) -> PyResult<Mesh> {
        Mesh::new(py, self.mesh.clone())
    }

    /// Writes the body as STL, OBJ or binary glTF. Without `format`, the name must settle it.
    #[pyo3(signature = (path, format=None, *, scale=1.0))]
    fn save(&self, py: Python, path: PathBuf, format: Option<&str>, scale: f64) -> PyResult<()> {
        Writing { scale, ..Writing::default() }.check_ranges().raise()?;
        let format = formats::format(format)?.map_or_else(|| Format::of_path(&path), Ok).raise()?;
        py.detach(|| mazesmith::files::write(&path, &self.mesh.clone().scaled(scale as f32).encode(format)?))
            .raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Layout,))> {
        let constructor = py.import("mazesmith")?.getattr("marble")?;
        let sizes = plain(py, &self.sizes)?.into_bound(py).cast_into::<PyDict>()?;
        let with_sizes = py.import("functools")?.call_method("partial", (constructor,), Some(&sizes))?;
        Ok((with_sizes, (self.layout(),)))
    }

    fn __repr__(&self) -> String {
        format!("<MarbleMaze of {} cells>", self.layout.cell_count())
    }
}
