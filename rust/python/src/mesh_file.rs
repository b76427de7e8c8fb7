//! Writes a mesh that was changed outside the core.

use std::path::PathBuf;

use bytemuck::{Pod, cast_slice};
use mazesmith::{Mesh, files, formats::Format};
use pyo3::prelude::*;

use crate::{
    errors::{Raise, create_argument_error},
    formats,
    input::numbers,
};

/// Reads an array of floats whose last axis has the length of `T`.
fn read_vectors<T: Pod>(name: &str, array: &Bound<PyAny>) -> PyResult<Vec<T>> {
    let length = size_of::<T>() / size_of::<f32>();
    numbers::<f32>(array, "iuf", |_| true)?
        .filter(|(_, shape)| shape.last() == Some(&length))
        .map(|(values, _)| cast_slice(&values).to_vec())
        .ok_or_else(|| {
            create_argument_error(format!("`{name}` must be an array of vectors of {length} numbers."))
        })
}

fn read_indices(name: &str, array: &Bound<PyAny>) -> PyResult<Vec<u32>> {
    numbers::<u32>(array, "iu", |_| true)?
        .map(|(indices, _)| indices)
        .ok_or_else(|| create_argument_error(format!("`{name}` must be an array of integers.")))
}

/// Writes triangles as STL, OBJ or binary glTF, with a UV for each corner and a material for each triangle.
#[pyfunction]
#[pyo3(signature = (path, positions, triangles, uvs, materials, format=None))]
pub fn save_triangles(
    py: Python,
    path: PathBuf,
    positions: &Bound<PyAny>,
    triangles: &Bound<PyAny>,
    uvs: &Bound<PyAny>,
    materials: &Bound<PyAny>,
    format: Option<&str>,
) -> PyResult<()> {
    let format = formats::format(format)?.map_or_else(|| Format::of_path(&path), Ok).raise()?;
    let mesh = Mesh::from_triangles(
        read_vectors("positions", positions)?,
        read_indices("triangles", triangles)?,
        read_vectors("uvs", uvs)?,
        read_indices("materials", materials)?,
    )
    .raise()?;
    py.detach(|| files::write(&path, &mesh.encode(format)?)).raise()
}
