//! `Job`: a build on a Rust thread that holds no Python object.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    thread::JoinHandle,
};

use glam::Vec3;
use mazesmith::{
    Look, Marble, MazeRecipe, Progress,
    formats::{Batch, Format},
    tiles::{self, Dressing},
};
use pyo3::{
    prelude::*,
    types::{PyDict, PyTuple},
};

use crate::{
    Error,
    convert::{read, read_integer},
    errors::Raise,
    formats,
    input::Recipe,
    layout::{Layout, Markers},
    mesh::Mesh,
    tilemap::{Order, TileMap},
    tiles::{Placements, TileSet},
};

type Built = mazesmith::Result<Outcome>;

enum Outcome {
    Built(Arc<mazesmith::Layout>, Box<Geometry>),
    Map(Box<mazesmith::tilemap::TileMap>),
    Written,
}

enum Geometry {
    Mesh(mazesmith::Mesh),
    Tiles(tiles::Placements),
}

enum Start {
    Recipe(Recipe),
    Layout(Arc<mazesmith::Layout>),
    Marble(Marble, Box<(MazeRecipe, Look)>),
}

#[derive(Default)]
struct Shared {
    /// The bits of an `f32`.
    progress: AtomicU32,
    cancelled: AtomicBool,
}

/// Builds a layout and its mesh in the background. `source` is a dict of `maze` keywords, one of
/// `dungeon` keywords with a `style`, or a
/// `Layout`, and `look` a dict of `mesh` keywords. `mesh` gives `maze_on_mesh` its
/// positions, faces and face starts, and `markers` moves the ends for the mesh's data. `tiles` is a `TileSet`
/// and a dict of the keywords for dressing, to get placements in place of the mesh, and `marble` a dict of the sizes of a
/// marble maze, to get its body. Bad values raise
/// `Error` at once.
#[pyclass(frozen, module = "mazesmith")]
pub struct Job {
    shared: Arc<Shared>,
    thread: Mutex<Option<JoinHandle<Built>>>,
}

fn build(
    start: Start,
    look: &Look,
    markers: Markers,
    (tiles, marble): (Option<(TileSet, Dressing)>, Option<Marble>),
    progress: Progress,
) -> Built {
    let (layout, share) = match start {
        Start::Recipe(recipe) => (Arc::new(recipe.generate(0, progress.stage(0.0, 0.5))?), 0.5),
        Start::Marble(marble, plan) => (Arc::new(marble.generate(&plan, progress.stage(0.0, 0.5))?), 0.5),
        Start::Layout(layout) => (layout, 0.0),
    };
    if let Some((set, dressing)) = tiles {
        let placed = layout.place(&set.0, &dressing, look, progress.stage(share, 1.0))?;
        return Ok(Outcome::Built(layout, Geometry::Tiles(placed).into()));
    }
    let marked = (markers != [None; 2])
        .then(|| layout.with_ends_near(markers.map(|point| point.map(Vec3::from)), look))
        .transpose()?;
    let (marked, progress) = (marked.as_ref().unwrap_or(&layout), progress.stage(share, 1.0));
    let mesh =
        marble.map_or_else(|| marked.mesh(look, progress), |marble| marble.mesh(marked, look, progress))?;
    Ok(Outcome::Built(layout, Geometry::Mesh(mesh).into()))
}

impl Job {
    fn spawn(work: impl FnOnce(Progress) -> Built + Send + 'static) -> PyResult<Self> {
        let shared = Arc::new(Shared::default());
        let watched = shared.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            work(Progress::new(&|share: f32| {
                watched.progress.store(share.to_bits(), Relaxed);
                !watched.cancelled.load(Relaxed)
            }))
        });
        let thread =
            thread.map_err(|error| mazesmith::Error::ThreadSpawn(error.to_string().into())).raise()?;
        Ok(Self { shared, thread: Mutex::new(Some(thread)) })
    }

    fn thread(&self) -> std::sync::MutexGuard<'_, Option<JoinHandle<Built>>> {
        self.thread.lock().expect("nothing panics while it holds the lock")
    }
}

#[pymethods]
impl Job {
    #[new]
    #[pyo3(signature = (source, look, *, mesh=None, markers=[None; 2], tiles=None, marble=None))]
    fn new(
        source: &Bound<PyAny>,
        look: &Bound<PyDict>,
        mesh: Option<[Bound<PyAny>; 3]>,
        markers: Markers,
        tiles: Option<(TileSet, Bound<PyDict>)>,
        marble: Option<&Bound<PyDict>>,
    ) -> PyResult<Self> {
        let marble = marble.map(|marble| read::<Marble>(Some(marble))).transpose()?;
        let tiles =
            tiles.map(|(set, dressing)| read(Some(&dressing)).map(|dressing| (set, dressing))).transpose()?;
        let look: Look = read(Some(look))?;
        let start = if let Ok(layout) = source.cast::<Layout>() {
            layout.get().0.check(&look).raise()?;
            Start::Layout(layout.get().0.clone())
        } else if let Some(marble) = &marble {
            Start::Marble(
                marble.clone(),
                marble.plan(&crate::input::recipe(Some(source.cast()?))?).raise()?.into(),
            )
        } else {
            let recipe = Recipe::read(source.cast()?, mesh)?;
            recipe.check_with(&look)?;
            Start::Recipe(recipe)
        };
        Self::spawn(move |progress| build(start, &look, markers, (tiles, marble), progress))
    }

    /// Does `tilemap` in the background, without its warnings.
    #[staticmethod]
    #[pyo3(signature = (tileset, **keywords))]
    fn tilemap(tileset: &Bound<PyAny>, keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let order = Order::read(tileset, keywords)?;
        Self::spawn(move |progress| Ok(Outcome::Map(order.fill(progress)?.into())))
    }

    /// Does `layout.save` in the background.
    #[staticmethod]
    #[pyo3(signature = (layout, path, format=None, **keywords))]
    fn save(
        layout: &Layout,
        path: PathBuf,
        format: Option<&str>,
        keywords: Option<&Bound<PyDict>>,
    ) -> PyResult<Self> {
        let (layout, format, (writing, look)) =
            (layout.0.clone(), formats::format(format)?, formats::writing(keywords)?);
        Self::spawn(move |progress| {
            layout.save(&path, format, &writing, &look, progress).map(|()| Outcome::Written)
        })
    }

    /// Does `puzzle_book` in the background.
    #[staticmethod]
    #[pyo3(signature = (path, **keywords))]
    fn puzzle_book(py: Python, path: PathBuf, keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let (book, recipe) = formats::book(py, keywords)?;
        Self::spawn(move |progress| {
            mazesmith::files::write(&path, &book.encode(&recipe, progress)?).map(|()| Outcome::Written)
        })
    }

    /// Writes `STEM_1` to `STEM_COUNT` in a folder, on all cores, each from the next seed. The keywords are
    /// those of `save`.
    #[staticmethod]
    #[pyo3(signature = (recipe, folder, count, format, *, stem="maze".into(), mesh=None, **keywords))]
    fn batch(
        recipe: &Bound<PyDict>,
        folder: PathBuf,
        count: &Bound<PyAny>,
        format: &str,
        stem: String,
        mesh: Option<[Bound<PyAny>; 3]>,
        keywords: Option<&Bound<PyDict>>,
    ) -> PyResult<Self> {
        let (recipe, format) = (Recipe::read(recipe, mesh)?, Format::named(format).raise()?);
        let count = read_integer("count", count, 0)?;
        let (batch, (writing, look)) = (
            Batch { folder, stem, extension: format.extension().into(), count, format },
            formats::writing(keywords)?,
        );
        Self::spawn(move |progress| {
            let make = |index: u32| recipe.generate(index.into(), Progress::IGNORED);
            batch.write(make, &writing, &look, progress).map(|()| Outcome::Written)
        })
    }

    /// The share of the work that is done, from 0 to 1.
    #[getter]
    fn progress(&self) -> f32 {
        f32::from_bits(self.shared.progress.load(Relaxed))
    }

    /// Whether `result` would return at once.
    #[getter]
    fn done(&self) -> bool {
        self.thread().as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Asks the work to stop, after which `result` raises `Error` unless it had finished.
    fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    /// Waits for the layout and its mesh or placements, or for the tile map. It gives them once,
    /// and for a file nothing.
    fn result(&self, py: Python) -> PyResult<Py<PyTuple>> {
        let thread =
            self.thread().take().ok_or_else(|| Error::new_err("the job's result was already taken"))?;
        let built = py.detach(|| thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let (layout, geometry) = match built.raise()? {
            Outcome::Built(layout, geometry) => (layout, geometry),
            Outcome::Map(map) => return Ok((TileMap(*map),).into_pyobject(py)?.unbind()),
            Outcome::Written => return Ok(PyTuple::empty(py).unbind()),
        };
        let geometry = match *geometry {
            Geometry::Mesh(mesh) => Py::new(py, Mesh::new(py, mesh)?)?.into_any(),
            Geometry::Tiles(placed) => Py::new(py, Placements::new(py, placed)?)?.into_any(),
        };
        Ok((Layout::from(layout), geometry).into_pyobject(py)?.unbind())
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}
