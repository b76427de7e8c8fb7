//! The native half of the `mazesmith` Python package. It converts values and holds no logic.

mod animation;
mod arrays;
mod convert;
mod dungeon;
mod errors;
mod formats;
mod input;
mod job;
mod layout;
mod layout_space;
mod lines;
mod marble;
mod mesh;
mod mesh_file;
mod pickling;
mod tilemap;
mod tiles;

use errors::Error;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::path::PathBuf;

    use mazesmith::{
        DungeonRecipe, Look, Marble, MazeRecipe, Role, Routing, Scatter,
        formats::{Book, Picture, Reading, Writing},
        grid::Mask,
        parameter::Parameters,
        tilemap::TileMapRecipe,
        tiles::Dressing,
    };
    use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
    use pyo3::{
        prelude::*,
        types::{IntoPyDict, PyDict},
    };

    #[pymodule_export]
    use crate::{
        animation::{Walk, WallPieces},
        dungeon::{Lock, Props, Room},
        job::Job,
        layout::Layout,
        layout_space::LayoutSpace,
        lines::{Lines, Walls},
        marble::{MarbleMaze, marble, marble_plan},
        mesh::Mesh,
        mesh_file::save_triangles,
        pickling::restore_record,
        tilemap::{TileMap, tilemap},
        tiles::{Placements, Problem, Tile, TileSet},
    };
    use crate::{
        arrays::borrow_bytes,
        convert::{interruptible, plain, read, read_integer},
        errors::{Raise, create_argument_error, warn},
        formats::{book, format},
        input::{self, Recipe, Source},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn initialize_module(module: &Bound<PyModule>) -> PyResult<()> {
        crate::pickling::register_records(module.py())
    }

    /// Runs a reader without the GIL, and issues its warnings.
    fn read_layout(
        py: Python,
        reader: impl FnOnce() -> mazesmith::Result<mazesmith::Layout> + Send,
    ) -> PyResult<Layout> {
        let layout = py.detach(reader).raise()?;
        layout.iter_reader_warnings().try_for_each(|warning| warn(py, &warning))?;
        Ok(layout.into())
    }

    /// Makes a maze. `parameters()["maze"]` lists the keywords.
    #[pyfunction]
    #[pyo3(signature = (**recipe))]
    fn maze(py: Python, recipe: Option<&Bound<PyDict>>) -> PyResult<Layout> {
        let recipe = input::recipe(recipe)?;
        Layout::announced(py, interruptible(py, |progress| recipe.generate(progress))?)
    }

    /// Makes a maze whose cells are the faces of a mesh. `faces` lists each face's vertices, or with
    /// `face_starts` is one flat array. The keywords are those of `maze`.
    #[pyfunction]
    #[pyo3(signature = (positions, faces, *, face_starts=None, **recipe))]
    fn maze_on_mesh(
        py: Python,
        positions: &Bound<PyAny>,
        faces: &Bound<PyAny>,
        face_starts: Option<&Bound<PyAny>>,
        recipe: Option<&Bound<PyDict>>,
    ) -> PyResult<Layout> {
        let (recipe, source) = (input::recipe(recipe)?, Source::read(positions, faces, face_starts)?);
        Layout::announced(py, interruptible(py, |progress| recipe.generate_on(source.surface()?, progress))?)
    }

    /// Makes a dungeon. `parameters()["dungeon"]` lists the keywords.
    #[pyfunction]
    #[pyo3(signature = (**recipe))]
    fn dungeon(py: Python, recipe: Option<&Bound<PyDict>>) -> PyResult<Layout> {
        let recipe: DungeonRecipe = read(recipe)?;
        interruptible(py, |progress| recipe.generate(progress)).map(Layout::from)
    }

    /// The name of each role that a room can have, in the order of their numbers, with its colour in sRGB.
    #[pyfunction]
    fn roles(py: Python) -> PyResult<Bound<PyDict>> {
        Role::ALL.iter().map(|role| (role.name(), <(u8, u8, u8)>::from(role.color()))).into_py_dict(py)
    }

    /// Reads a maze from a file. Without `format`, its contents must settle it.
    #[pyfunction]
    #[pyo3(signature = (path, format=None, **reading))]
    fn load(
        py: Python,
        path: PathBuf,
        format: Option<&str>,
        reading: Option<&Bound<PyDict>>,
    ) -> PyResult<Layout> {
        let (format, reading) = (self::format(format)?, read(reading)?);
        read_layout(py, || mazesmith::Layout::load(&path, format, &reading))
    }

    /// Reads a maze from the contents of a file, as str or bytes.
    #[pyfunction]
    #[pyo3(signature = (data, format=None, **reading))]
    fn loads(
        py: Python,
        data: &Bound<PyAny>,
        format: Option<&str>,
        reading: Option<&Bound<PyDict>>,
    ) -> PyResult<Layout> {
        let data = if data.is_instance_of::<pyo3::types::PyString>() {
            &data.call_method1("encode", ("utf-8", "replace"))?
        } else {
            data
        };
        let bytes: std::borrow::Cow<[u8]> =
            data.extract().map_err(|_| create_argument_error("`data` must be str or bytes"))?;
        let (format, reading) = (self::format(format)?, read(reading)?);
        read_layout(py, || mazesmith::Layout::decode(&bytes, format, &reading))
    }

    /// Reads a maze from a picture, given as (rows, columns, 4) bytes of RGBA with the top row first.
    #[pyfunction]
    #[pyo3(signature = (pixels, **reading))]
    fn from_pixels(py: Python, pixels: &Bound<PyAny>, reading: Option<&Bound<PyDict>>) -> PyResult<Layout> {
        let reading = read(reading)?;
        let (bytes, shape) = input::numbers::<u8>(pixels, "iu", |shape| matches!(shape, [_, _, 4]))?
            .ok_or_else(|| {
                create_argument_error("`pixels` must be an array of whole numbers: rows, columns, and RGBA")
            })?;
        let picture = Picture { width: shape[1], height: shape[0], pixels: bytes.as_chunks().0.to_vec() };
        read_layout(py, || picture.layout(&reading))
    }

    /// Writes a PDF of mazes. The keywords are those of `parameters()["book"]` and of `maze`.
    #[pyfunction]
    #[pyo3(signature = (path, **keywords))]
    fn puzzle_book(py: Python, path: PathBuf, keywords: Option<&Bound<PyDict>>) -> PyResult<()> {
        let (book, recipe) = book(py, keywords)?;
        interruptible(py, |progress| mazesmith::files::write(&path, &book.encode(&recipe, progress)?))
    }

    /// Each file format with its name, description and extension, and whether it is read and is text.
    #[pyfunction]
    fn formats(py: Python) -> PyResult<Py<PyAny>> {
        plain(py, &crate::formats::described())
    }

    /// A mask of the area that triangles cover, given as (triangles, 3, 2), with `size` pixels along
    /// its longer side.
    #[pyfunction]
    fn rasterize<'py>(
        py: Python<'py>,
        triangles: &Bound<PyAny>,
        size: &Bound<PyAny>,
    ) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let (corners, _) = input::numbers::<f32>(triangles, "iuf", |shape| matches!(shape, [_, 3, 2] | [0]))?
            .ok_or_else(|| {
                create_argument_error("`triangles` must be an array of x and y for three corners each")
            })?;
        if !corners.iter().all(|coordinate| coordinate.is_finite()) {
            return Err(create_argument_error("`triangles` must have finite coordinates"));
        }
        let size = read_integer("size", size, 1)?;
        let mask = py.detach(|| Mask::from_triangles(bytemuck::cast_slice(&corners), size)).raise()?;
        let [width, height] = mask.size();
        mask.pixels().raise()?.into_pyarray(py).reshape([height as usize, width as usize])
    }

    /// Raises `Error` for a value that is out of range or clashes with another; otherwise estimates the faces.
    #[pyfunction]
    fn check(recipe: &Bound<PyDict>, look: &Bound<PyDict>) -> PyResult<u64> {
        Recipe::read(recipe, None)?.check_with(&read(Some(look))?)
    }

    /// The keywords of `maze` and `mesh` that this recipe rules out, each with the reason.
    #[pyfunction]
    fn clashes(recipe: &Bound<PyDict>) -> PyResult<Vec<(&'static str, &'static str)>> {
        Ok(Recipe::read(recipe, None)?.clashes())
    }

    /// Each keyword with its default, limits and description, under the name of its group.
    #[pyfunction]
    fn parameters(py: Python) -> PyResult<Py<PyAny>> {
        let groups = [
            ("maze", MazeRecipe::parameters()),
            ("dungeon", DungeonRecipe::parameters()),
            ("tilemap", TileMapRecipe::parameters()),
            ("marble", Marble::parameters()),
            ("look", Look::parameters()),
            ("route", Routing::parameters()),
            ("dressing", Dressing::parameters()),
            ("scatter", Scatter::parameters()),
            ("reading", Reading::parameters()),
            ("writing", Writing::parameters()),
            ("book", Book::parameters()),
        ];
        let groups = groups.into_iter().map(|(name, group)| Ok((name, plain(py, &group)?)));
        Ok(groups.collect::<PyResult<Vec<_>>>()?.into_py_dict(py)?.into_any().unbind())
    }

    /// The ways in which a tile set can cut a maze into pieces, each with its slots.
    #[pyfunction]
    fn schemes(py: Python) -> PyResult<Py<PyAny>> {
        plain(py, &crate::tiles::schemes())
    }

    /// A fast 64-bit hash of each array's bytes, the same in every release.
    #[pyfunction]
    #[pyo3(signature = (*arrays))]
    fn digests(py: Python, arrays: Vec<Bound<PyAny>>) -> PyResult<Vec<u64>> {
        let arrays = arrays.iter().map(borrow_bytes).collect::<PyResult<Vec<_>>>()?;
        let arrays = arrays.iter().map(|array| array.as_slice()).collect::<Result<Vec<_>, _>>()?;
        Ok(py.detach(|| arrays.into_iter().map(twox_hash::XxHash3_64::oneshot).collect()))
    }
}
