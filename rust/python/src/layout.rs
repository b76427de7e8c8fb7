//! The `Layout` class.

use std::{path::PathBuf, sync::Arc};

use glam::Vec3;
use mazesmith::{
    LinkKind, Look, Method, Routing, WallEdit,
    formats::Picture,
    grid::{Cell, Place},
    parameter::{Item, Kind, Parameters},
};
use numpy::IntoPyArray;
use pyo3::{
    prelude::*,
    sync::PyOnceLock,
    types::{PyBytes, PyDict, PyString, PyTuple},
};

use crate::{
    animation::{Walk, WallPieces},
    convert::{array, interruptible, nested, plain, read, value},
    dungeon::{self, Lock, Props},
    errors::{Raise, create_argument_error},
    formats::{format, with_look, writing},
    input,
    lines::{Lines, Walls},
    mesh::Mesh,
    tiles::{Placements, TileSet},
};

/// A finished maze or dungeon. It never changes, and its arrays are computed each time they are asked for.
#[pyclass(frozen, eq, module = "mazesmith")]
pub struct Layout(pub Arc<mazesmith::Layout>, pub PyOnceLock<Py<PyTuple>>);

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl From<Arc<mazesmith::Layout>> for Layout {
    fn from(layout: Arc<mazesmith::Layout>) -> Self {
        Self(layout, PyOnceLock::new())
    }
}

impl From<mazesmith::Layout> for Layout {
    fn from(layout: mazesmith::Layout) -> Self {
        Arc::new(layout).into()
    }
}

/// The points of the mesh at which the start and the goal are marked.
pub type Markers = [Option<[f32; 3]>; 2];

/// Raises `MemoryError` where `PyBytes::new` would panic.
fn copied<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, bytes.len(), |room| {
        room.copy_from_slice(bytes);
        Ok(())
    })
}

fn method(given: Option<&Bound<PyAny>>) -> PyResult<Method> {
    Routing::from_values(given.map(|given| ("method".into(), value(given))).into_iter().collect())
        .raise()
        .map(|routing| routing.method)
}

fn walls(name: &str, given: &Bound<PyAny>) -> PyResult<Vec<WallEdit>> {
    let listed = nested(given);
    Kind::List { item: Item::Wall }.check(name, &listed).raise()?;
    Ok(serde_json::from_value(listed).expect("it was checked"))
}

impl Layout {
    /// A new layout, with a warning for each remark, and if it is in several pieces.
    pub fn announced(py: Python, layout: mazesmith::Layout) -> PyResult<Self> {
        layout.iter_generator_warnings().try_for_each(|warning| crate::errors::warn(py, &warning))?;
        Ok(layout.into())
    }

    fn links(&self, py: Python, kind: LinkKind) -> PyResult<Py<PyAny>> {
        let cells = self
            .0
            .links()
            .iter()
            .filter(|link| link.kind == kind)
            .map(|link| link.ends.map(|(cell, _)| cell));
        array::<i32, _>(py, cells.collect(), &[2])
    }

    fn cell(&self, name: &str, given: Option<&Bound<PyAny>>, otherwise: Cell) -> PyResult<Cell> {
        given.map_or(Ok(otherwise), |given| self.0.find(name, Place::read(name, value(given))?)).raise()
    }
}

#[pymethods]
impl Layout {
    /// The shape of the cells.
    #[getter]
    fn shape(&self) -> &'static str {
        self.0.grid().shape().name()
    }

    /// How many cells there are.
    #[getter]
    fn cell_count(&self) -> usize {
        self.0.cell_count()
    }

    /// How many floors there are.
    #[getter]
    fn levels(&self) -> u32 {
        self.0.levels()
    }

    /// How many separate pieces there are, each with a maze of its own.
    #[getter]
    fn piece_count(&self) -> u32 {
        self.0.piece_count()
    }

    /// Whether the maze has no border, like one on a sphere, and so no entrance.
    #[getter]
    fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// For each cell, whether it is solid wall.
    #[getter]
    fn filled(&self, py: Python) -> PyResult<Py<PyAny>> {
        crate::arrays::load_numpy(py)?;
        let filled: Vec<bool> = (0..self.0.cell_count() as Cell).map(|cell| self.0.is_filled(cell)).collect();
        Ok(filled.into_pyarray(py).into_any().unbind())
    }

    /// The passages that are stairs, (stairs, 2): the cell with the steps, and the one above it.
    #[getter]
    fn stairs(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.links(py, LinkKind::Stair)
    }

    /// The passages that are bridges, (bridges, 2): the cells at their two ends.
    #[getter]
    fn bridges(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.links(py, LinkKind::Bridge)
    }

    /// The passages through wrapped edges, (tunnels, 2).
    #[getter]
    fn tunnels(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.links(py, LinkKind::Wrap)
    }

    /// The rooms of a dungeon. The start is in the first.
    #[getter]
    fn rooms(&self, py: Python) -> PyResult<Py<PyTuple>> {
        Ok(self.1.get_or_try_init(py, || dungeon::rooms(py, &self.0))?.clone_ref(py))
    }

    /// The role of each room of a dungeon, as its number in `roles()`.
    #[getter]
    fn room_roles(&self, py: Python) -> PyResult<Py<PyAny>> {
        array::<i32, _>(
            py,
            self.0.dungeon().iter().flat_map(|own| &own.rooms).map(|room| room.role as u32).collect(),
            &[],
        )
    }

    /// The locks of a dungeon, in an order in which they can be opened.
    #[getter]
    fn locks(&self) -> Vec<Lock> {
        self.0
            .dungeon()
            .iter()
            .flat_map(|own| &own.locks)
            .map(|lock| Lock { passage: lock.passage.into(), key: lock.key })
            .collect()
    }

    /// The doors of a dungeon, (doors, 2): the cell outside a room, and the cell inside. The locked ones come first.
    #[getter]
    fn doors(&self, py: Python) -> PyResult<Py<PyAny>> {
        array::<i32, _>(py, self.0.dungeon().map_or(Vec::new(), |own| own.doors.clone()), &[2])
    }

    /// A dict for a dungeon's start and boss, and for each key, stair and door, on the mesh that has this look.
    #[pyo3(signature = (**look))]
    fn markers(&self, py: Python, look: Option<&Bound<PyDict>>) -> PyResult<Py<PyAny>> {
        plain(py, &self.0.markers(&read(look)?).raise()?)
    }

    /// The same dungeon with the key of each lock in the corresponding one of `cells`.
    fn with_keys(&self, cells: Vec<Cell>) -> PyResult<Self> {
        self.0.with_keys(&cells).raise().map(Self::from)
    }

    /// The indices of the `locks`, each `(passage, key cell)`, that a player at the start can never open.
    fn find_blocked_locks(&self, py: Python, locks: Vec<([Cell; 2], Cell)>) -> PyResult<Vec<usize>> {
        let locks: Vec<_> =
            locks.into_iter().map(|(passage, key)| mazesmith::Lock { passage, key }).collect();
        py.detach(|| self.0.find_blocked_locks(&locks)).raise()
    }

    /// The open cell nearest to a point of the mesh that has this look, on the floor of that point.
    #[pyo3(signature = (point, **look))]
    fn find_nearest_cell(&self, point: [f32; 3], look: Option<&Bound<PyDict>>) -> PyResult<Cell> {
        self.0.find_nearest_cell(point.into(), &read(look)?).raise()
    }

    /// A frame in each door of a dungeon, to go with `mesh`. Material 0 is a plain door and 1 a locked one.
    #[pyo3(signature = (**look))]
    fn door_frames(&self, py: Python, look: Option<&Bound<PyDict>>) -> PyResult<Mesh> {
        Mesh::new(py, self.0.door_frames(&read(look)?).raise()?)
    }

    /// Places for props in a dungeon's rooms. The keywords are those of `parameters()["scatter"]` and of `mesh`.
    #[pyo3(signature = (**keywords))]
    fn scatter(&self, py: Python, keywords: Option<&Bound<PyDict>>) -> PyResult<Props> {
        let (scatter, look) = with_look(keywords)?;
        let props = py.detach(|| self.0.scatter(&scatter, &look)).raise()?;
        Ok(Props {
            positions: array::<f32, _>(py, props.positions, &[3])?,
            rotations: array::<f32, _>(py, props.rotations, &[])?,
            roles: array::<i32, _>(py, props.roles, &[])?,
            ids: array::<u64, _>(py, props.ids, &[])?,
        })
    }

    /// The cell where the route begins.
    #[getter]
    fn start(&self) -> Cell {
        self.0.start()
    }

    /// The cell where the route ends.
    #[getter]
    fn goal(&self) -> Cell {
        self.0.goal()
    }

    /// Every goal. Of several, `goal` is the nearest.
    #[getter]
    fn goals(&self, py: Python) -> PyResult<Py<PyAny>> {
        array::<i32, _>(py, self.0.goals(), &[])
    }

    /// The columns and rows of its grid, or None if it is round or has no rows.
    #[getter]
    fn size(&self) -> Option<(u32, u32)> {
        self.0.size().map(Into::into)
    }

    /// The keywords that it was made from, or None if it comes from another program's file.
    #[getter]
    fn recipe(&self, py: Python) -> PyResult<Py<PyAny>> {
        plain(py, &self.0.recipe())
    }

    /// The middle of every cell, (cells, 3), in cell units, with the floor's number as z.
    #[getter]
    fn centers(&self, py: Python) -> PyResult<Py<PyAny>> {
        array::<f32, _>(py, py.detach(|| self.0.centers()).raise()?, &[3])
    }

    /// The two cells of every passage, (passages, 2), the lower number first.
    #[getter]
    fn passages(&self, py: Python) -> PyResult<Py<PyAny>> {
        array::<i32, _>(py, py.detach(|| self.0.passages()).raise()?, &[2])
    }

    /// Every wall, with its ends and the cells on its two sides.
    #[getter]
    fn walls(&self, py: Python) -> PyResult<Walls> {
        let walls = py.detach(|| self.0.walls()).raise()?;
        Ok(Walls {
            ends: array::<f32, _>(py, walls.ends, &[2, 3])?,
            cells: array::<i32, _>(py, walls.cells, &[2])?,
        })
    }

    /// The cells of a route, both ends included; by default a shortest one.
    #[pyo3(signature = (start=None, goal=None, *, method=None))]
    fn solve(
        &self,
        py: Python,
        start: Option<&Bound<PyAny>>,
        goal: Option<&Bound<PyAny>>,
        method: Option<&Bound<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        let method = self::method(method)?;
        let from = self.cell("start", start, self.0.start())?;
        let usual = if start.is_some() && goal.is_none() {
            self.0.nearest_goal(from).raise()?
        } else {
            self.0.goal()
        };
        let (start, goal) = (from, self.cell("goal", goal, usual)?);
        array::<i32, _>(py, py.detach(|| self.0.solve(start, goal, method)).raise()?, &[])
    }

    /// The steps from the start to every cell, or -1 where no route leads.
    #[pyo3(signature = (start=None))]
    fn distances(&self, py: Python, start: Option<&Bound<PyAny>>) -> PyResult<Py<PyAny>> {
        let start = self.cell("start", start, self.0.start())?;
        array::<i32, _>(py, py.detach(|| self.0.distances(start)).raise()?, &[])
    }

    /// Where it falls short of what was asked, as sentences.
    #[getter]
    fn remarks(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    /// The same as `Warning` objects, which have a `code`.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.warnings().iter().map(|warning| crate::errors::create_warning(py, warning)).collect()
    }

    /// Its `route_length`, `dead_ends`, `junctions`, `decisions` and `difficulty`.
    fn stats(&self, py: Python) -> PyResult<Py<PyAny>> {
        plain(py, &py.detach(|| self.0.stats()).raise()?)
    }

    /// The same maze with just these walls changed, each like `{"cell": (3, 4), "to": (3, 5), "open": True}`.
    fn edited(&self, edits: &Bound<PyAny>) -> PyResult<Self> {
        self.0.edited(&walls("edits", edits)?).raise().map(Self::from)
    }

    /// The floor `level`, counted from 1, as text for `edit_floor`.
    #[pyo3(signature = (level=1))]
    fn format_floor(&self, py: Python, level: u32) -> PyResult<String> {
        py.detach(|| self.0.format_floor(level)).raise()
    }

    /// The floor `level`, counted from 1, as a PNG file with one pixel per block.
    #[pyo3(signature = (level=1))]
    fn render_floor<'py>(&self, py: Python<'py>, level: u32) -> PyResult<Bound<'py, PyBytes>> {
        copied(py, &py.detach(|| self.0.render_floor(level)).raise()?)
    }

    /// Identifies the current state of the floor `level`, so that `edit_floor` can refuse a stale copy.
    #[pyo3(signature = (level=1))]
    fn get_floor_revision(&self, py: Python, level: u32) -> PyResult<String> {
        py.detach(|| self.0.get_floor_revision(level)).raise()
    }

    /// Applies the edited text or RGBA pixels of a floor. Returns the new layout, the revision for further edits
    /// of `source`, and whether the start or a goal moved.
    #[pyo3(signature = (source, level=1, *, revision=None))]
    fn edit_floor(
        &self,
        py: Python,
        source: &Bound<PyAny>,
        level: u32,
        revision: Option<&str>,
    ) -> PyResult<(Self, String, bool)> {
        let edit = if let Ok(text) = source.cast::<PyString>() {
            let text = text.to_cow()?;
            py.detach(|| self.0.edit_floor_text(&text, level, revision))
        } else {
            let (bytes, shape) = input::numbers::<u8>(source, "iu", |shape| matches!(shape, [_, _, 4]))?
                .ok_or_else(|| {
                    create_argument_error(
                        "`source` must be a str or an integer array of shape (rows, columns, 4)",
                    )
                })?;
            let picture = Picture { width: shape[1], height: shape[0], pixels: bytes.as_chunks().0.to_vec() };
            py.detach(|| self.0.edit_floor_picture(&picture, level, revision))
        };
        edit.raise().map(|edit| (edit.layout.into(), edit.revision, edit.has_moved_endpoints))
    }

    /// The `wall` nearest to a point of the mesh that has this look, with its `corners` and its `distance` in cells.
    #[pyo3(signature = (point, **look))]
    fn wall_at(&self, py: Python, point: [f32; 3], look: Option<&Bound<PyDict>>) -> PyResult<Py<PyAny>> {
        plain(py, &self.0.wall_at(point.into(), &read(look)?))
    }

    /// The four corners of each of these walls on the mesh that has this look, or None where it is not shown.
    #[pyo3(signature = (walls, **look))]
    fn wall_corners(
        &self,
        py: Python,
        walls: &Bound<PyAny>,
        look: Option<&Bound<PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        plain(py, &self.0.wall_corners(&self::walls("walls", walls)?, &read(look)?).raise()?)
    }

    /// The two cells of each passage between neighbours, (passages, 2), in the order in which they were carved.
    fn carving(&self, py: Python) -> PyResult<Py<PyAny>> {
        array::<i32, _>(py, interruptible(py, |progress| self.0.carving(progress))?, &[2])
    }

    /// The walls that carving took away from the mesh that has this look.
    #[pyo3(signature = (**look))]
    fn wall_pieces(&self, py: Python, look: Option<&Bound<PyDict>>) -> PyResult<WallPieces> {
        let look: Look = read(look)?;
        WallPieces::new(py, interruptible(py, |progress| self.0.wall_pieces(&look, progress))?)
    }

    /// A camera's walk along the route of the mesh that has this look.
    #[pyo3(signature = (*, method=None, frames_per_cell=16.0, **look))]
    fn walk(
        &self,
        py: Python,
        method: Option<&Bound<PyAny>>,
        frames_per_cell: f64,
        look: Option<&Bound<PyDict>>,
    ) -> PyResult<Walk> {
        let (method, look) = (self::method(method)?, read::<Look>(look)?);
        Walk::new(py, py.detach(|| self.0.walk(&look, method, frames_per_cell)).raise()?)
    }

    /// The centre lines of the walls, on the mesh that has this look.
    #[pyo3(signature = (**look))]
    fn wall_lines(&self, py: Python, look: Option<&Bound<PyDict>>) -> PyResult<Lines> {
        let look: Look = read(look)?;
        Lines::new(py, py.detach(|| self.0.wall_lines(&look)).raise()?)
    }

    /// A smooth line along the route, `height` above the floor of the mesh that has this look.
    #[pyo3(signature = (*, method=None, height=0.0, **look))]
    fn route_line(
        &self,
        py: Python,
        method: Option<&Bound<PyAny>>,
        height: f64,
        look: Option<&Bound<PyDict>>,
    ) -> PyResult<Lines> {
        let (method, look) = (self::method(method)?, read::<Look>(look)?);
        Lines::new(py, py.detach(|| self.0.route_line(&look, method, height)).raise()?)
    }

    /// The middle of a cell's floor on the mesh that has this look, and the direction up from there.
    #[pyo3(signature = (cell, **look))]
    fn locate(&self, cell: &Bound<PyAny>, look: Option<&Bound<PyDict>>) -> PyResult<[[f32; 3]; 2]> {
        Ok(self.0.locate(self.cell("cell", Some(cell), 0)?, &read(look)?).raise()?.map(Vec3::into))
    }

    /// The same walls, with the start and goal in the cells nearest to points of the mesh that has this look.
    #[pyo3(signature = (start=None, goal=None, **look))]
    fn with_ends_near(
        &self,
        py: Python,
        start: Option<[f32; 3]>,
        goal: Option<[f32; 3]>,
        look: Option<&Bound<PyDict>>,
    ) -> PyResult<Self> {
        let (markers, look) = ([start, goal].map(|point| point.map(Vec3::from)), read(look)?);
        py.detach(|| self.0.with_ends_near(markers, &look)).raise().map(Self::from)
    }

    /// The walls and floor as one solid. `parameters()["look"]` lists the keywords.
    #[pyo3(signature = (**look))]
    fn mesh(&self, py: Python, look: Option<&Bound<PyDict>>) -> PyResult<Mesh> {
        let look: Look = read(look)?;
        Mesh::new(py, interruptible(py, |progress| self.0.mesh(&look, progress))?)
    }

    /// Dresses the layout in a tile set. The keywords are those of `parameters()["dressing"]` and of `mesh`.
    #[pyo3(signature = (tileset, **keywords))]
    fn place(&self, py: Python, tileset: TileSet, keywords: Option<&Bound<PyDict>>) -> PyResult<Placements> {
        let (dressing, look) = with_look(keywords)?;
        Placements::new(
            py,
            interruptible(py, |progress| self.0.place(&tileset.0, &dressing, &look, progress))?,
        )
    }

    /// Convex blocks for the walls, slabs and stairs, to go with `mesh`, or given a tile set with `place`.
    #[pyo3(signature = (tileset=None, **keywords))]
    fn collision(
        &self,
        py: Python,
        tileset: Option<TileSet>,
        keywords: Option<&Bound<PyDict>>,
    ) -> PyResult<Vec<Mesh>> {
        let (dressing, mut look) = with_look(keywords)?;
        if let Some(set) = &tileset {
            look = self.0.dressed_look(&set.0, &dressing, &look).raise()?;
        }
        let hulls = py.detach(|| self.0.collision(&look, tileset.map(|set| set.0.scheme))).raise()?;
        hulls
            .iter()
            .map(|hull| Mesh::new(py, mazesmith::Mesh::of_hulls([hull], look.cell_size as f32).raise()?))
            .collect()
    }

    /// Writes a file in one step. The keywords are those of `parameters()["writing"]` and of `mesh`.
    #[pyo3(signature = (path, format=None, **keywords))]
    fn save(
        &self,
        py: Python,
        path: PathBuf,
        format: Option<&str>,
        keywords: Option<&Bound<PyDict>>,
    ) -> PyResult<()> {
        let (format, (writing, look)) = (self::format(format)?, writing(keywords)?);
        interruptible(py, |progress| self.0.save(&path, format, &writing, &look, progress))
    }

    /// What `save` would write: a str for a text format, and otherwise bytes.
    #[pyo3(signature = (format, **keywords))]
    fn dumps<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        keywords: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (format, (writing, look)) =
            (mazesmith::formats::Format::named(format).raise()?, writing(keywords)?);
        let bytes = interruptible(py, |progress| self.0.encode(format, &writing, &look, progress))?;
        if format.is_text() {
            PyString::from_bytes(py, &bytes).map(Bound::into_any)
        } else {
            copied(py, &bytes).map(Bound::into_any)
        }
    }

    /// The layout in a form that every later release reads.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        copied(py, &self.0.to_bytes().raise()?)
    }

    /// Reads what `to_bytes` wrote.
    #[staticmethod]
    fn from_bytes(py: Python, data: &[u8]) -> PyResult<Self> {
        py.detach(|| mazesmith::Layout::from_bytes(data)).raise().map(Self::from)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        Ok((this.getattr("from_bytes")?, (this.get().to_bytes(this.py())?,)))
    }

    fn __repr__(&self) -> String {
        format!("<Layout of {} {} cells>", self.cell_count(), self.shape())
    }
}
