//! Converts the core's errors and warnings to the classes in `_errors.py`.

use mazesmith::{Message, ParseError};
use pyo3::{prelude::*, types::PyDict};

pyo3::import_exception!(mazesmith._errors, Error);

pub trait Raise<T> {
    /// Turns the core's error into `mazesmith.Error`.
    fn raise(self) -> PyResult<T>;
}

impl<T> Raise<T> for mazesmith::Result<T> {
    fn raise(self) -> PyResult<T> {
        self.map_err(|error| convert_error(&error))
    }
}

/// Returns the error for a bad argument. Each parameter name in `markup` is in backticks.
pub fn create_argument_error(markup: impl AsRef<str>) -> PyErr {
    convert_error(&mazesmith::Error::InvalidParameter(Message::from_markup(markup.as_ref())))
}

pub fn convert_error(error: &mazesmith::Error) -> PyErr {
    Python::attach(|py| create_error(py, error).unwrap_or_else(|failure| failure))
}

fn create_error(py: Python, error: &mazesmith::Error) -> PyResult<PyErr> {
    let message = error.message();
    let details = PyDict::new(py);
    details.set_item("segments", message.segments())?;
    match error {
        mazesmith::Error::InvalidRoute { position, .. } => details.set_item("at", position)?,
        mazesmith::Error::Parse(ParseError { location: Some(location), .. }) => {
            details.set_item("location", (location.line, location.column))?;
        }
        _ => {}
    }
    let instance = py.get_type::<Error>().call((message.to_string(), error.code().name()), Some(&details))?;
    Ok(PyErr::from_value(instance))
}

/// Returns an instance of `mazesmith.Warning`.
pub fn create_warning<'py>(py: Python<'py>, warning: &mazesmith::Warning) -> PyResult<Bound<'py, PyAny>> {
    py.import("mazesmith._errors")?.call_method1("Warning", (warning.to_string(), warning.code()))
}

/// Issues a warning through Python's `warnings` module.
pub fn warn(py: Python, warning: &mazesmith::Warning) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (create_warning(py, warning)?,)).map(drop)
}
