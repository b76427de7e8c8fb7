//! The commands that make something new.

use std::{
    hash::{BuildHasher, RandomState},
    path::Path,
};

use clap::ArgMatches;
use mazesmith::{
    DungeonRecipe, Error, Layout, Marble, MazeRecipe, Progress, files,
    formats::{Batch, Book, Format, read_mask},
    grid::{Shape, Surface},
    parameter::{Parameters, convert_whole_floats},
};
use serde_json::{Map, Value};

use crate::{
    Failure, Result, flags,
    streams::{self, Target},
    usage,
};

fn in_file(path: &Path) -> impl Fn(Error) -> Failure {
    move |error| Failure::Input(error.with_source_name(path.display()))
}

pub fn object(path: &Path) -> Result<Map<String, Value>> {
    let mut fields: Map<String, Value> = serde_json::from_str(&files::text(&streams::read(path)?))
        .map_err(|error| in_file(path)(Error::Parse(error.to_string().into())))?;
    fields.values_mut().for_each(convert_whole_floats);
    Ok(fields)
}

/// The values in the recipe file, with those of the flags over them.
pub fn values<P: Parameters>(given: &ArgMatches) -> Result<Map<String, Value>> {
    let mut values = Map::new();
    if let Some(path) = streams::path(given, "recipe") {
        let file = object(path)?;
        values = match file.get("notes").and_then(|notes| notes["recipe"].as_object()) {
            Some(recipe) => recipe.clone(),
            None if file.contains_key("mazesmith_layout") => {
                return Err(in_file(path)(Error::Parse("this maze was not made from a recipe".into())));
            }
            None => file,
        };
        P::from_values(values.clone()).map_err(in_file(path))?;
    }
    values.extend(flags::values::<P>(given));
    Ok(values)
}

fn recipe(given: &ArgMatches) -> Result<MazeRecipe> {
    let mut values = values::<MazeRecipe>(given)?;
    // Short enough to type, and to go into Blender's field.
    values.entry("seed").or_insert_with(|| (RandomState::new().hash_one(()) % 1_000_000_000).into());
    let has_size = ["width", "height"].map(|name| values.contains_key(name));
    let mut recipe = MazeRecipe::from_values(values)?;
    if let Some(path) = streams::path(given, "mask") {
        let mask = read_mask(&streams::read(path)?).map_err(in_file(path))?;
        // A picture has far more pixels than a maze should have cells.
        recipe.width = if has_size[0] { recipe.width } else { mask.size()[0].min(40) };
        recipe.set_mask(mask, [has_size[0] || !has_size[1], has_size[1]]);
    }
    Ok(recipe)
}

fn surface(path: &Path) -> Result<Surface> {
    // The library would give each group and material vertices of its own, which cuts the surface apart.
    let is_kept = |line: &&str| !matches!(line.split_whitespace().next(), Some("g" | "o" | "usemtl"));
    let text: String = files::text(&streams::read(path)?).split_inclusive('\n').filter(is_kept).collect();
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..tobj::LoadOptions::default() };
    let loaded = tobj::load_obj_buf(&mut text.as_bytes(), &options, |_| Ok(Default::default()));
    let (mut positions, mut corners, mut starts) = (Vec::new(), Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in
        loaded.map_err(|error| in_file(path)(Error::Parse(error.to_string().into())))?.0
    {
        let sizes =
            if mesh.face_arities.is_empty() { vec![3; mesh.indices.len() / 3] } else { mesh.face_arities };
        starts.extend(
            sizes.iter().scan(corners.len() as u32, |next, size| Some(std::mem::replace(next, *next + size))),
        );
        corners.extend(mesh.indices.iter().map(|index| index + positions.len() as u32));
        positions.extend(mesh.positions.as_chunks().0.iter().map(|&[x, y, z]| glam::vec3(x, -z, y)));
    }
    Surface::new(&positions, &starts, &corners).map_err(in_file(path))
}

pub fn maze(given: &ArgMatches) -> Result<()> {
    let (recipe, surface) = (recipe(given)?, streams::path(given, "on").map(surface).transpose()?);
    if recipe.shape == Shape::Mesh && surface.is_none() {
        return Err(usage("a maze on a mesh needs that mesh; give it with --on"));
    }
    write(given, "maze", recipe.seed, |seed| {
        let recipe = recipe.reseeded(seed);
        surface.clone().map_or_else(
            || recipe.generate(Progress::IGNORED),
            |surface| recipe.generate_on(surface, Progress::IGNORED),
        )
    })
}

fn remarked(layout: Layout) -> Layout {
    layout.iter_generator_warnings().for_each(|warning| streams::print_warning(&warning));
    layout
}

pub fn marble(given: &ArgMatches) -> Result<()> {
    let (marble, path) = (flags::read::<Marble>(given)?, streams::path(given, "output"));
    let format = path.filter(|path| !streams::is_stream(path)).map_or(Ok(Format::Stl), Format::of_path)?;
    let plan = marble.plan(&recipe(given)?)?;
    let layout = remarked(marble.generate(&plan, Progress::IGNORED)?);
    streams::write(path, &marble.mesh(&layout, &plan.1, Progress::IGNORED)?.encode(format)?)?;
    streams::note(format_args!("seed {}", plan.0.seed));
    Ok(())
}

pub fn dungeon(given: &ArgMatches) -> Result<()> {
    let recipe = DungeonRecipe::from_values(values::<DungeonRecipe>(given)?)?;
    write(given, "dungeon", recipe.seed, |seed| {
        DungeonRecipe { seed, ..recipe.clone() }.generate(Progress::IGNORED)
    })
}

/// Writes the layout that a seed gives, or with `--count` those of it and the seeds after it.
pub fn write(
    given: &ArgMatches,
    stem: &str,
    seed: u64,
    make: impl Fn(u64) -> mazesmith::Result<Layout> + Sync,
) -> Result<()> {
    let format = streams::format(given, "format")?;
    let Some(&count) = given.get_one::<u32>("count") else {
        let target = Target::new(given, format)?;
        target.write(&remarked(make(seed)?))?;
        streams::note(format_args!("seed {seed}"));
        return Ok(());
    };

    let path = streams::path(given, "output").unwrap_or(Path::new("."));
    if streams::is_stream(path) {
        return Err(usage("--count writes files, so -o must be a folder or a name to number"));
    }
    let is_folder = path.is_dir()
        || path.extension().is_none()
        || path.to_string_lossy().ends_with(std::path::is_separator);
    let format = match format {
        Some(format) => format,
        None if is_folder => return Err(usage("--count needs --format, or with -o a name such as maze.svg")),
        None => Format::of_path(path)?,
    };
    let part = |part: Option<&std::ffi::OsStr>, otherwise: &str| {
        part.filter(|_| !is_folder).map_or(otherwise.into(), |part| part.to_string_lossy().into())
    };
    let folder = if is_folder { path } else { path.parent().unwrap_or(path) };
    let batch = Batch {
        folder: folder.into(),
        stem: part(path.file_stem(), stem),
        extension: part(path.extension(), format.extension()),
        count,
        format,
    };
    let (writing, look) = (flags::read(given)?, flags::read(given)?);
    // What a format cannot hold shows on the first maze, before any file is written.
    make(seed)?.encode(format, &writing, &look, Progress::IGNORED)?;
    let make = |index: u32| make(seed.wrapping_add(index.into()));
    streams::with_bar(count, |progress| batch.write(make, &writing, &look, progress))?;
    streams::note(format_args!(
        "wrote {} to {}, from seed {seed}",
        batch.path(1).display(),
        batch.path(count).display()
    ));
    Ok(())
}

pub fn book(given: &ArgMatches) -> Result<()> {
    let (book, recipe): (Book, _) = (flags::read(given)?, recipe(given)?);
    let pdf = streams::with_bar(book.count, |progress| book.encode(&recipe, progress))?;
    streams::write(streams::path(given, "output"), &pdf)?;
    streams::note(format_args!("seed {}", recipe.seed));
    Ok(())
}
