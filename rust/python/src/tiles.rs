//! `TileSet`, and the records that dressing and inspecting return.

use std::{ffi::OsString, path::PathBuf, sync::Arc};

use glam::Vec3;
use mazesmith::{
    grid::Shape,
    parameter::Kind,
    tilemap::Skin,
    tiles::{self, Dressing, Model, Scheme, Slot},
};
use numpy::IntoPyArray;
use pyo3::{prelude::*, types::PyDict};
use serde_json::json;

use crate::{
    Error,
    convert::{array, plain, read},
    errors::{Raise, create_argument_error, warn},
    formats::with_look,
    input::numbers,
    layout::Layout,
    mesh::Mesh,
};

/// Named tiles, and the sizes that they were made for. It never changes, and holds no geometry.
#[pyclass(frozen, eq, from_py_object, module = "mazesmith")]
#[derive(Clone, PartialEq)]
pub struct TileSet(pub Arc<tiles::TileSet>);

/// One piece of a set.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Tile {
    /// The name of its geometry.
    name: String,
    /// What it is for.
    slot: String,
    /// How often it is picked, beside the other tiles of its slot.
    weight: f64,
    /// Whether it is turned at random, as far as its slot allows.
    spin: bool,
    /// Whether it is mirrored at random.
    mirror: bool,
    /// The `scale`, `turn` in degrees and `offset` that bring its geometry to its slot.
    fit: Py<PyAny>,
    /// For maps, the label of each side, anticlockwise from +x and then top and bottom.
    sides: Vec<String>,
    /// For maps, its category.
    kind: String,
}

/// Where tiles go. Each is fitted, mirrored along x if it says so, scaled, turned, and moved to its position.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Placements {
    /// The number of each one's tile in the set.
    tiles: Py<PyAny>,
    /// Where its origin goes, (placements, 3).
    positions: Py<PyAny>,
    /// Its turn about z, anticlockwise, in radians.
    rotations: Py<PyAny>,
    /// Whether it is mirrored.
    mirrored: Py<PyAny>,
    /// Its stretch along its own axes, (placements, 3).
    scales: Py<PyAny>,
    /// Plain geometry for what no tile covers.
    infill: Py<Mesh>,
}

/// Something wrong with a set.
#[pyclass(frozen, get_all, module = "mazesmith")]
#[derive(FromPyObject)]
pub struct Problem {
    /// "missing", "size", "flipped", "opening" or "seam".
    defect: String,
    /// The slot that it is in.
    slot: String,
    /// The number of the tile at fault, or None if the slot is empty.
    tile: Option<usize>,
    /// The side at fault, such as "+X" or "top", or an empty string.
    side: String,
    /// What is wrong, in words that follow the tile's name.
    text: String,
    /// A fit with which the tile would not have it, or None.
    fix: Py<PyAny>,
}

impl Placements {
    pub fn new(py: Python, placed: tiles::Placements) -> PyResult<Self> {
        Ok(Self {
            tiles: array::<i32, _>(py, placed.tiles, &[])?,
            positions: array::<f32, _>(py, placed.positions, &[3])?,
            rotations: array::<f32, _>(py, placed.rotations, &[])?,
            mirrored: placed.mirrored.into_pyarray(py).into_any().unbind(),
            scales: array::<f32, _>(py, placed.scales, &[3])?,
            infill: Py::new(py, Mesh::new(py, placed.infill)?)?,
        })
    }
}

#[pymethods]
impl Placements {
    fn __len__(&self, py: Python) -> PyResult<usize> {
        self.tiles.bind(py).len()
    }
}

#[pymethods]
impl Problem {
    fn __repr__(&self) -> String {
        format!("<Problem: {} {} {}>", self.slot, self.side, self.text)
    }
}

fn choice<T: serde::de::DeserializeOwned>(kind: Kind, name: &str, given: &str) -> PyResult<T> {
    let canonical_name = kind.parse(name, given.into()).raise()?;
    Ok(serde_json::from_value(canonical_name).expect("it is one of the choices"))
}

fn rows(positions: &Bound<PyAny>, triangles: &Bound<PyAny>) -> PyResult<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let rows = |shape: &[usize]| matches!(shape, [_, 3] | [0]);
    let ((positions, _), (triangles, _)) =
        numbers::<f32>(positions, "iuf", rows)?.zip(numbers::<u32>(triangles, "iu", rows)?).ok_or_else(
            || Error::new_err("a model is a pair of arrays: positions (n, 3) and triangles (m, 3)"),
        )?;
    Ok((bytemuck::cast_slice(&positions).into(), bytemuck::cast_slice(&triangles).into()))
}

fn models(given: Vec<[Bound<PyAny>; 2]>) -> PyResult<Vec<Model>> {
    let model = |[positions, triangles]: &[Bound<PyAny>; 2]| {
        let (positions, triangles) = rows(positions, triangles)?;
        Model::new(&positions, &triangles).raise()
    };
    given.iter().map(model).collect()
}

impl From<tiles::TileSet> for TileSet {
    fn from(set: tiles::TileSet) -> Self {
        Self(Arc::new(set))
    }
}

/// Each scheme with its slots, as JSON.
pub fn schemes() -> serde_json::Value {
    let described = |kind: Kind, name: &str| {
        json!(kind)["choices"].as_array().into_iter().flatten().find(|choice| choice["name"] == name).cloned()
    };
    let scheme = |&scheme: &Scheme| {
        let slot = |slot: Slot| {
            let mut entry = described(Slot::KIND, slot.name())?;
            (entry["required"], entry["open"]) =
                (scheme.required().contains(&slot).into(), slot.open().iter().collect());
            Some(entry)
        };
        let mut entry = described(Scheme::KIND, scheme.name())?;
        entry["slots"] = scheme.slots().into_iter().filter_map(slot).collect();
        Some(entry)
    };
    Scheme::FOR_MAZES.iter().filter_map(scheme).collect()
}

#[pymethods]
impl TileSet {
    /// Reads a `tileset.json` or the one in a folder, a WaveFunctionCollapse `.xml`, or a folder of pictures.
    /// It warns of each file that it passes over.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let mut set = py.detach(|| tiles::TileSet::load(&path)).raise()?;
        set.warnings.drain(..).try_for_each(|warning| warn(py, &warning))?;
        Ok(set.into())
    }

    /// Reads the text of a `tileset.json`, whose pictures lie in `folder`.
    #[staticmethod]
    #[pyo3(signature = (text, folder=None))]
    fn from_json(text: &str, folder: Option<PathBuf>) -> PyResult<Self> {
        let set = tiles::TileSet::from_json(text).raise()?;
        Ok(tiles::TileSet { folder: folder.unwrap_or_default(), ..set }.into())
    }

    /// For maps: "square", "hex" or "blocks".
    #[getter]
    fn grid(&self) -> &'static str {
        self.0.grid().name()
    }

    /// The set with each label "?", and those of tiles that have none, worked out from geometry. `skins` has for
    /// each tile its positions, its triangles, and each triangle's number among the names in `materials`.
    #[pyo3(signature = (skins, materials, tolerance=0.01))]
    fn labelled(
        &self,
        py: Python,
        skins: Vec<[Bound<PyAny>; 3]>,
        materials: Vec<String>,
        tolerance: f64,
    ) -> PyResult<Self> {
        let skin = |[positions, triangles, materials]: &[Bound<PyAny>; 3]| {
            let (positions, triangles) = rows(positions, triangles)?;
            let (materials, _) =
                numbers::<u32>(materials, "iu", |shape| shape.len() == 1)?.ok_or_else(|| {
                    Error::new_err("a skin's materials are an array with a number for each triangle")
                })?;
            Ok(Skin { positions, triangles, materials })
        };
        let skins = skins.iter().map(skin).collect::<PyResult<Vec<_>>>()?;
        py.detach(|| self.0.labelled(&skins, &materials, tolerance)).raise().map(Self::from)
    }

    /// The names of its subsets.
    #[getter]
    fn subsets(&self) -> Vec<&String> {
        self.0.matching.subsets.keys().collect()
    }

    /// Each side that nothing matches and each tile that cannot lie inside a map, as a dict of `tile`, `side`
    /// and `text`. The keywords are those of `parameters()["tilemap"]`.
    #[pyo3(signature = (**recipe))]
    fn mismatches(&self, py: Python, recipe: Option<&Bound<PyDict>>) -> PyResult<Py<PyAny>> {
        plain(py, &self.0.mismatches(&read(recipe)?).raise()?)
    }

    /// A set with one tile in each slot of a scheme, named for its slot.
    #[staticmethod]
    #[pyo3(signature = (scheme="walls"))]
    fn starter(scheme: &str) -> PyResult<Self> {
        Ok(tiles::TileSet::starter(choice(Scheme::KIND, "scheme", scheme)?).into())
    }

    /// A set with a tile for each name that says which piece it is.
    #[staticmethod]
    #[pyo3(signature = (names, scheme=None))]
    fn from_names(names: Vec<String>, scheme: Option<&str>) -> PyResult<Self> {
        let scheme = scheme.map(|scheme| choice(Scheme::KIND, "scheme", scheme)).transpose()?;
        tiles::TileSet::from_names(&names.iter().map(String::as_str).collect::<Vec<_>>(), scheme)
            .raise()
            .map(Self::from)
    }

    /// Whether a name marks a collider, a far level of detail, or something to ignore.
    #[staticmethod]
    fn passes_over(name: &str) -> bool {
        tiles::TileSet::passes_over(name)
    }

    /// The text of its `tileset.json`.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// What a browser calls it.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// "walls", "cells" or "blocks" for mazes, or "map".
    #[getter]
    fn scheme(&self) -> &'static str {
        self.0.scheme.name()
    }

    /// The tiles, in the order in which placements number them.
    #[getter]
    fn tiles(&self, py: Python) -> PyResult<Vec<Tile>> {
        let tile = |tiles::Tile { name, slot, weight, spin, mirror, fit, edges }| {
            Ok(Tile {
                name,
                slot: slot.name().into(),
                weight,
                spin,
                mirror,
                fit: plain(py, &fit)?,
                sides: edges.sides,
                kind: edges.kind,
            })
        };
        self.0.tiles.iter().cloned().map(tile).collect()
    }

    /// Why it cannot dress a maze of this shape, or None.
    fn obstacle(&self, shape: &str) -> PyResult<Option<&'static str>> {
        Ok(self.0.obstacle(choice(Shape::KIND, "shape", shape)?))
    }

    /// The look that a maze has in it, given the keywords of `place`. Pass it on to `route_line` and the like.
    #[pyo3(signature = (**keywords))]
    fn look(&self, py: Python, keywords: Option<&Bound<PyDict>>) -> PyResult<Py<PyAny>> {
        let (dressing, look) = with_look::<Dressing>(keywords)?;
        plain(py, &self.0.look(&look, dressing.stretch))
    }

    /// The plain geometry of a slot, at this set's sizes.
    fn plain(&self, py: Python, slot: &str) -> PyResult<Mesh> {
        let hulls = self.0.plain(choice(Slot::KIND, "slot", slot)?);
        Mesh::new(py, mazesmith::Mesh::of_hulls(&hulls, self.0.cell_size as f32).raise()?)
    }

    /// Small mazes that, placed with `in_turn`, use every tile in every turn. Each comes with its name, and
    /// with whether it is to have a ceiling.
    fn exhibits(&self) -> PyResult<Vec<(&'static str, Layout, bool)>> {
        let exhibits = self.0.exhibits().raise()?.into_iter();
        Ok(exhibits.map(|exhibit| (exhibit.name, exhibit.layout.into(), exhibit.ceiling)).collect())
    }

    /// Every problem of the set. `models` has positions and triangles for each tile, before its fit.
    fn inspect(&self, py: Python, models: Vec<[Bound<PyAny>; 2]>) -> PyResult<Vec<Problem>> {
        let models = self::models(models)?;
        let problem = |tiles::Problem { defect, slot, tile, side, text, fix }| {
            Ok(Problem {
                defect: defect.name().into(),
                slot: slot.name().into(),
                tile,
                side: side.into(),
                text,
                fix: plain(py, &fix)?,
            })
        };
        py.detach(|| self.0.inspect(&models)).raise()?.into_iter().map(problem).collect()
    }

    /// The set with a guessed fit for the tiles with these numbers.
    fn fitted(&self, py: Python, models: Vec<[Bound<PyAny>; 2]>, numbers: &Bound<PyAny>) -> PyResult<Self> {
        let (numbers, _) = self::numbers::<u32>(numbers, "iu", |shape| shape.len() == 1)?
            .ok_or_else(|| create_argument_error("`numbers` must be a list of tile indices"))?;
        let numbers: Vec<usize> = numbers.into_iter().map(|index| index as usize).collect();
        let models = self::models(models)?;
        py.detach(|| self.0.fitted(&models, &numbers)).raise().map(Self::from)
    }

    /// The set with the sizes that its models were made for, and a guessed fit for each.
    fn measured(&self, py: Python, models: Vec<[Bound<PyAny>; 2]>) -> PyResult<Self> {
        let models = self::models(models)?;
        py.detach(|| self.0.measured(&models)).raise().map(Self::from)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (String, OsString))> {
        Ok((this.getattr("from_json")?, (this.get().to_json(), this.get().0.folder.clone().into())))
    }

    fn __repr__(&self) -> String {
        format!("<TileSet {:?} of {} tiles>", self.0.name, self.0.tiles.len())
    }
}
