//! The keywords of reading and writing files.

use mazesmith::{
    Look, MazeRecipe,
    formats::{Book, Format, Writing},
    parameter::{Parameters, two_groups},
};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    convert::values,
    errors::{Raise, convert_error},
    input,
};

pub fn format(name: Option<&str>) -> PyResult<Option<Format>> {
    name.map(Format::named).transpose().raise()
}

/// Parts keywords into those of one group and those of `Look`.
pub fn with_look<P: Parameters>(keywords: Option<&Bound<PyDict>>) -> PyResult<(P, Look)> {
    two_groups(values(keywords)).raise()
}

pub fn writing(keywords: Option<&Bound<PyDict>>) -> PyResult<(Writing, Look)> {
    with_look(keywords)
}

/// Parts keywords into those of one group and the rest.
pub fn parted<'py, P: Parameters>(
    py: Python<'py>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<(P, Bound<'py, PyDict>)> {
    let rest = keywords.map_or_else(|| Ok(PyDict::new(py)), |keywords| keywords.copy())?;
    for parameter in P::parameters() {
        rest.call_method1("pop", (parameter.name, py.None()))?;
    }
    Ok((P::take_from(&mut values(keywords)).raise()?, rest))
}

/// Parts keywords into those of a book and those of its mazes.
pub fn book(py: Python, keywords: Option<&Bound<PyDict>>) -> PyResult<(Book, MazeRecipe)> {
    let (book, rest) = parted::<Book>(py, keywords)?;
    for name in ["width", "height", "rings"] {
        if rest.contains(name)? {
            return Err(convert_error(&mazesmith::Error::ParameterConflict(mazesmith::message!(
                "a book sets `{name}` itself; give `first_size` and `last_size`"
            ))));
        }
    }
    Ok((book, input::recipe(Some(&rest))?))
}

/// Each format with what is known of it.
pub fn described() -> serde_json::Value {
    let mut formats = serde_json::json!(Format::KIND)["choices"].take();
    for (entry, format) in formats.as_array_mut().into_iter().flatten().zip(Format::ALL) {
        (entry["extension"], entry["is_read"], entry["is_text"]) =
            (format.extension().into(), format.is_read().into(), format.is_text().into());
    }
    formats
}
