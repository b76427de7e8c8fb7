//! `tilemap`, and the map that it returns.

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use mazesmith::{
    Progress,
    formats::Format,
    message,
    tilemap::{self as maps, EarlierMap, MapHistory, TileMapRecipe, Wishes},
};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyDict},
};

use crate::{
    convert::{interruptible, nested, read},
    errors::{Raise, convert_error, create_argument_error, warn},
    formats,
    input::numbers,
    layout::Layout,
    tiles::{Placements, TileSet},
};

/// A finished map, in which every cell has a tile and every edge fits. It never changes.
#[pyclass(frozen, eq, module = "mazesmith")]
#[derive(PartialEq)]
pub struct TileMap(pub maps::TileMap);

/// Makes a map from a set whose tiles have sides. `parameters()["tilemap"]` lists the keywords, besides `fixed`,
/// `counts`, `weights`, `follow`, `keep`, `previous` and `edited`.
/// It warns of each side that nothing matches.
#[pyfunction]
#[pyo3(signature = (tileset, **keywords))]
pub fn tilemap(py: Python, tileset: &Bound<PyAny>, keywords: Option<&Bound<PyDict>>) -> PyResult<TileMap> {
    let order = Order::read(tileset, keywords)?;
    order.set.mismatches(&order.recipe).raise()?.into_iter().try_for_each(|mismatch| {
        warn(py, &mazesmith::Warning::TileUnusable { description: mismatch.text })
    })?;
    interruptible(py, |progress| order.fill(progress)).map(TileMap)
}

/// The arguments of `tilemap`.
pub struct Order {
    set: Arc<mazesmith::tiles::TileSet>,
    recipe: TileMapRecipe,
    wishes: Wishes,
    kept: Vec<Option<u16>>,
    history: MapHistory,
}

/// Reads the value of the keyword `name`: a map, or a map and a dict of renamed tiles.
fn read_earlier_map(name: &str, value: &Bound<PyAny>) -> PyResult<EarlierMap> {
    let (map, renamed_tiles) = match value.cast::<TileMap>() {
        Ok(map) => (map.clone(), Default::default()),
        Err(_) => value.extract::<(Bound<TileMap>, _)>().map_err(|_| {
            create_argument_error(format!(
                "`{name}` must be a TileMap, or a tuple of one and a dict from old to new tile names"
            ))
        })?,
    };
    Ok(EarlierMap { map: map.get().0.clone(), renamed_tiles })
}

impl Order {
    pub fn fill(self, progress: Progress) -> mazesmith::Result<maps::TileMap> {
        if self.kept.is_empty() {
            self.recipe.update(&self.history, self.set, self.wishes, progress)
        } else {
            self.recipe.generate_keeping(&self.kept, self.set, self.wishes, progress)
        }
    }

    pub fn read(tileset: &Bound<PyAny>, keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let set = tileset
            .extract::<TileSet>()
            .map_err(|_| create_argument_error("`tileset` must be a TileSet, as from TileSet.load"))?
            .0;
        let keywords = keywords.map_or_else(|| Ok(PyDict::new(tileset.py())), |keywords| keywords.copy())?;
        let take = |name: &str| {
            keywords
                .call_method1("pop", (name, tileset.py().None()))
                .map(|own| Some(own).filter(|own| !own.is_none()))
        };
        let (mut given, mut kept) = (serde_json::Map::new(), Vec::new());
        for name in ["fixed", "counts", "weights"] {
            given.extend(take(name)?.map(|own| (name.into(), nested(&own))));
        }
        let mut wishes = Wishes::take_from(&mut given).raise()?;
        if let Some(maze) = take("follow")? {
            let maze =
                maze.cast::<Layout>().map_err(|_| create_argument_error("`follow` must be a Layout"))?;
            wishes.follow = Some((*maze.get().0).clone());
        }
        if let Some(keep) = take("keep")? {
            let (variants, _) = numbers::<i64>(&keep, "iu", |_| true)?.ok_or_else(|| {
                create_argument_error("`keep` must be a map's variants, with -1 for each cell to choose anew")
            })?;
            kept.extend(
                variants.into_iter().map(|own| (own >= 0).then(|| u16::try_from(own).unwrap_or(u16::MAX))),
            );
        }
        let take_map = |name: &str| take(name)?.map(|value| read_earlier_map(name, &value)).transpose();
        let history = MapHistory { previous: take_map("previous")?, edited: take_map("edited")? };
        if !kept.is_empty() && (history.previous.is_some() || history.edited.is_some()) {
            return Err(convert_error(&mazesmith::Error::ParameterConflict(message!(
                "`keep` cannot be combined with `previous` or `edited`"
            ))));
        }
        Ok(Self { set, recipe: read(Some(&keywords))?, wishes, kept, history })
    }
}

impl TileMap {
    fn shaped<T: numpy::Element>(&self, py: Python, items: Vec<T>) -> PyResult<Py<PyAny>> {
        crate::arrays::load_numpy(py)?;
        let [width, height, layers] = self.0.size().map(|size| size as usize);
        let is_flat = self.0.set().grid() != mazesmith::tiles::MapGrid::Blocks;
        Ok(items
            .into_pyarray(py)
            .reshape(&[layers, height, width][usize::from(is_flat)..])?
            .into_any()
            .unbind())
    }
}

/// The arguments of `TileMap.from_bytes`.
type PickleArguments<'py> = (Bound<'py, PyBytes>, OsString);

#[pymethods]
impl TileMap {
    /// The set that it is made of.
    #[getter]
    fn tileset(&self) -> TileSet {
        TileSet(self.0.set().clone())
    }

    /// Columns, rows and layers.
    #[getter]
    fn size(&self) -> (u32, u32, u32) {
        self.0.size().into()
    }

    /// The number of each cell's tile in the set, as `[y, x]` or for blocks `[z, y, x]`. An empty block is -1.
    #[getter]
    fn tiles(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.shaped(py, self.0.numbers().raise()?.0)
    }

    /// The pose of each cell's tile: its turns anticlockwise, plus a full turn's if it is mirrored first.
    #[getter]
    fn poses(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.shaped(py, self.0.numbers().raise()?.1)
    }

    /// For each cell, the number of the one by which its tile is fixed and placed: its own, unless the tile is larger.
    #[getter]
    fn anchors(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.shaped::<i32>(py, bytemuck::cast_vec(self.0.anchors().raise()?))
    }

    /// Where each tile goes.
    #[getter]
    fn placements(&self, py: Python) -> PyResult<Placements> {
        Placements::new(py, py.detach(|| self.0.placements()).raise()?)
    }

    /// For each cell, a number that stands for its tile, pose and part. `keep` takes these.
    #[getter]
    fn variants(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.shaped(py, self.0.variants().iter().map(|&own| i32::from(own)).collect())
    }

    /// The picture of each number in `variants`, as (variants, rows, columns, 4) bytes.
    fn pictures(&self, py: Python) -> PyResult<Py<PyAny>> {
        crate::arrays::load_numpy(py)?;
        let pictures = py.detach(|| self.0.pictures()).raise()?;
        let shape = [pictures.len(), pictures[0].height, pictures[0].width, 4];
        mazesmith::ensure_room(2 * shape.iter().product::<usize>()).raise()?;
        let bytes: Vec<u8> = pictures.into_iter().flat_map(|own| own.pixels.into_flattened()).collect();
        Ok(bytes.into_pyarray(py).reshape(shape)?.into_any().unbind())
    }

    /// The map's picture, as (rows, columns, 4) bytes of RGBA with the top row first.
    fn pixels(&self, py: Python) -> PyResult<Py<PyAny>> {
        crate::arrays::load_numpy(py)?;
        let picture = interruptible(py, |progress| self.0.picture(progress))?;
        let shape = [picture.height, picture.width, 4];
        Ok(picture.pixels.into_flattened().into_pyarray(py).reshape(shape)?.into_any().unbind())
    }

    /// Writes a PNG, JPEG or WebP, a Tiled map, or JSON. Without `format`, the name must settle it.
    #[pyo3(signature = (path, format=None))]
    fn save(&self, py: Python, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let format = formats::format(format)?;
        interruptible(py, |progress| self.0.save(&path, format, progress))
    }

    /// Writes each cell's picture into a folder, named for its column and row.
    #[pyo3(signature = (folder, format="png"))]
    fn save_cells(&self, py: Python, folder: PathBuf, format: &str) -> PyResult<()> {
        let format = Format::named(format).raise()?;
        interruptible(py, |progress| self.0.save_cells(&folder, format, progress))
    }

    /// Serializes the cells, the tile set and the parameters, without the directory of the set.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let bytes = py.detach(|| self.0.to_bytes()).raise()?;
        PyBytes::new_with(py, bytes.len(), |buffer| {
            buffer.copy_from_slice(&bytes);
            Ok(())
        })
    }

    /// Reads the output of `to_bytes`. `directory` is the set's directory, which only drawing the map needs.
    #[staticmethod]
    #[pyo3(signature = (data, directory=None))]
    fn from_bytes(py: Python, data: &[u8], directory: Option<PathBuf>) -> PyResult<Self> {
        let map = py.detach(|| maps::TileMap::from_bytes(data)).raise()?;
        Ok(Self(map.with_picture_directory(&directory.unwrap_or_default())))
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, PickleArguments<'py>)> {
        let map = this.get();
        Ok((this.getattr("from_bytes")?, (map.to_bytes(this.py())?, map.0.set().folder.clone().into())))
    }

    fn __str__(&self) -> PyResult<String> {
        self.0.sketch().raise()
    }

    fn __repr__(&self) -> String {
        format!("<TileMap of {:?} cells in {:?}>", self.size(), self.0.set().name)
    }
}
