//! Recipes, masks and source meshes, from whatever numpy can read.

use glam::Vec3;
use mazesmith::{
    DungeonRecipe, Layout, Look, MazeRecipe, Progress,
    grid::{Mask, Surface},
    parameter::Clash,
};
use numpy::{Element, PyArrayDescrMethods, PyUntypedArrayMethods};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    arrays::{convert_array, to_untyped_array},
    convert::read,
    errors::{Raise, create_argument_error},
};

/// The numbers in an array, if it has numbers of one of these numpy `kinds` and a shape that `fits`. They are in
/// row-major order. Raises `Error` for a value that `T` cannot represent.
pub fn numbers<T: Element + Copy>(
    given: &Bound<PyAny>,
    kinds: &str,
    fits: fn(&[usize]) -> bool,
) -> PyResult<Option<(Vec<T>, Vec<usize>)>> {
    let Some(array) = to_untyped_array(given)? else { return Ok(None) };
    let shape = array.shape().to_vec();
    if !fits(&shape) {
        return Ok(None);
    }
    // An empty list has the dtype float64, whatever it is meant to hold.
    if array.is_empty() {
        return Ok(Some((Vec::new(), shape)));
    }
    if !kinds.as_bytes().contains(&array.dtype().kind()) {
        return Ok(None);
    }
    // For the converted array, its copy here, and what the caller makes of that.
    mazesmith::ensure_room(array.len().saturating_mul(4 * size_of::<T>())).raise()?;
    Ok(Some((convert_array::<T>(&array)?.as_slice()?.to_vec(), shape)))
}

/// Reads the keywords of `maze`. A size that is left out follows the mask's.
pub fn recipe(keywords: Option<&Bound<PyDict>>) -> PyResult<MazeRecipe> {
    let Some(keywords) = keywords else { return Ok(MazeRecipe::default()) };
    // `Layout.recipe` has its mask packed, as the core reads it.
    if keywords.get_item("mask")?.is_some_and(|mask| mask.is_instance_of::<PyDict>()) {
        return read(Some(keywords));
    }
    let keywords = keywords.copy()?;
    let given = keywords.call_method1("pop", ("mask", keywords.py().None()))?;
    let mut recipe: MazeRecipe = read(Some(&keywords))?;
    if !given.is_none() {
        let (pixels, shape) =
            numbers::<bool>(&given, "biuf", |shape| shape.len() == 2)?.ok_or_else(|| {
                create_argument_error(
                    "`mask` must be a two-dimensional array that is true where the maze goes",
                )
            })?;
        let mask = Mask::new(shape[1], &pixels).raise()?;
        recipe.set_mask(mask, [keywords.contains("width")?, keywords.contains("height")?]);
    }
    Ok(recipe)
}

/// What a dict of keywords asks for: a dungeon if it has a `style`, and otherwise a maze.
pub enum Recipe {
    Maze(Box<MazeRecipe>, Option<Source>),
    Dungeon(DungeonRecipe),
}

impl Recipe {
    /// `mesh` is the positions, faces and face starts for a maze on a mesh.
    pub fn read(keywords: &Bound<PyDict>, mesh: Option<[Bound<PyAny>; 3]>) -> PyResult<Self> {
        if keywords.contains("style")? {
            return read(Some(keywords)).map(Self::Dungeon);
        }
        let source = mesh.map(|[positions, faces, starts]| Source::read(&positions, &faces, Some(&starts)));
        Ok(Self::Maze(recipe(Some(keywords))?.into(), source.transpose()?))
    }

    pub fn check_with(&self, look: &Look) -> PyResult<u64> {
        match self {
            Self::Maze(recipe, _) => recipe.check_with(look).raise(),
            Self::Dungeon(recipe) => recipe.check_with(look).raise(),
        }
    }

    pub fn clashes(&self) -> Vec<Clash> {
        match self {
            Self::Maze(recipe, _) => recipe.clashes(),
            Self::Dungeon(recipe) => recipe.clashes(),
        }
    }

    /// The layout of the seed that is `later` than the recipe's own.
    pub fn generate(&self, later: u64, progress: Progress) -> mazesmith::Result<Layout> {
        match self {
            Self::Dungeon(recipe) => {
                DungeonRecipe { seed: recipe.seed.wrapping_add(later), ..recipe.clone() }.generate(progress)
            }
            Self::Maze(recipe, source) => {
                let recipe = recipe.reseeded(recipe.seed.wrapping_add(later));
                source.as_ref().map_or_else(
                    || recipe.generate(progress),
                    |source| recipe.generate_on(source.surface()?, progress),
                )
            }
        }
    }
}

/// A copy of a source mesh, which a thread can take along.
pub struct Source {
    positions: Vec<Vec3>,
    face_starts: Vec<u32>,
    corner_verts: Vec<u32>,
}

impl Source {
    pub fn read(
        positions: &Bound<PyAny>,
        faces: &Bound<PyAny>,
        face_starts: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let (positions, _) = numbers::<f32>(positions, "iuf", |shape| matches!(shape, [_, 3] | [0]))?
            .ok_or_else(|| {
                create_argument_error("`positions` must be an array of x, y and z for each vertex")
            })?;
        let whole = |given, fits| numbers::<i64>(given, "iu", fits);
        let flat = |given| PyResult::Ok(whole(given, |shape| shape.len() == 1)?.map(|(items, _)| items));
        let lists = || {
            let faces: Vec<Vec<i64>> = faces.extract().ok()?;
            Some((
                faces
                    .iter()
                    .scan(0, |sum, face| Some(std::mem::replace(sum, *sum + face.len() as i64)))
                    .collect(),
                faces.concat(),
            ))
        };
        let table = |(corners, shape): (Vec<i64>, Vec<usize>)| {
            ((0..shape[0]).map(|face| (face * shape[1]) as i64).collect(), corners)
        };
        let read: Option<(Vec<i64>, Vec<i64>)> = match face_starts {
            Some(starts) => flat(starts)?.zip(flat(faces)?),
            None if faces.hasattr("shape")? => {
                whole(faces, |shape| shape.len() == 2)?.map(table).or_else(lists)
            }
            None => {
                mazesmith::ensure_room(160 * faces.len().unwrap_or(0)).raise()?;
                lists()
            }
        };
        let (starts, corners) = read.ok_or_else(|| {
            create_argument_error(
                "`faces` must be a list of each face's vertex numbers, or with `face_starts` one flat array",
            )
        })?;
        let narrowed = |items: Vec<i64>| {
            items.into_iter().map(|item| item.clamp(i32::MIN.into(), i32::MAX.into()) as u32).collect()
        };
        Ok(Self {
            positions: bytemuck::cast_slice(&positions).into(),
            face_starts: narrowed(starts),
            corner_verts: narrowed(corners),
        })
    }

    pub fn surface(&self) -> mazesmith::Result<Surface> {
        Surface::new(&self.positions, &self.face_starts, &self.corner_verts)
    }
}
