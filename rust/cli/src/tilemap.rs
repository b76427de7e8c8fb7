//! The commands that take a set for tile maps.

use std::sync::Arc;

use clap::ArgMatches;
use mazesmith::{
    Error, Layout, Progress,
    formats::{Format, Reading},
    parameter::Parameters,
    tilemap::{Pin, TileMapRecipe, Wishes},
    tiles::TileSet,
};

use crate::{Failure, Result, flags, generate, streams, usage};

fn load(given: &ArgMatches) -> Result<Arc<TileSet>> {
    let set = TileSet::load(streams::path(given, "set").expect("it is required")).map_err(Failure::Input)?;
    set.warnings.iter().for_each(streams::print_warning);
    Ok(set.into())
}

/// Each use of a flag, as `read` makes it out.
fn each<T>(given: &ArgMatches, flag: &str, like: &str, read: impl Fn(&str) -> Option<T>) -> Result<Vec<T>> {
    let one = |text: &String| {
        read(text).ok_or_else(|| usage(format!("--{flag} must be like {like}, not {text:?}")))
    };
    given.get_many::<String>(flag).into_iter().flatten().map(one).collect()
}

/// What the recipe file asks, with the flags over it.
fn asked(given: &ArgMatches) -> Result<(TileMapRecipe, Wishes)> {
    let mut values = streams::path(given, "recipe").map(generate::object).transpose()?.unwrap_or_default();
    if values.contains_key("mazesmith_tilemap") {
        values = values.get("recipe").and_then(|recipe| recipe.as_object().cloned()).unwrap_or_default();
    }
    let mut wishes = Wishes::take_from(&mut values)?;
    values.extend(flags::values::<TileMapRecipe>(given));
    wishes.fixed.extend(each(given, "fixed", "3,4=well", |text| {
        let (cell, tile) = text.split_once('=')?;
        let posed =
            tile.rsplit_once(':').and_then(|(tile, pose)| Some((tile, Some(flags::parse_integer(pose)?))));
        let (tile, pose) = posed.unwrap_or((tile, None));
        Some(Pin {
            cell: cell.split(',').map(flags::parse_integer).collect::<Option<_>>()?,
            tile: tile.into(),
            pose,
        })
    })?);
    wishes.counts.extend(each(given, "counts", "well=1..3", |text| {
        let (name, range) = text.rsplit_once('=')?;
        let (least, most) = range.split_once("..").unwrap_or((range, range));
        let end =
            |text: &str| if text.is_empty() { Some(None) } else { flags::parse_integer(text).map(Some) };
        Some((name.into(), (end(least)?.unwrap_or(0), end(most)?)))
    })?);
    wishes.weights.extend(each(given, "weights", "road=0.5", |text| {
        text.rsplit_once('=').and_then(|(name, factor)| Some((name.into(), factor.parse().ok()?)))
    })?);
    let maze = streams::path(given, "follow").map(|path| Layout::load(path, None, &Reading::default()));
    wishes.follow = maze.transpose().map_err(Failure::Input)?.inspect(streams::print_reader_warnings);
    Ok((TileMapRecipe::from_values(values)?, wishes))
}

pub fn make(given: &ArgMatches) -> Result<()> {
    let (set, (recipe, wishes), format) = (load(given)?, asked(given)?, streams::format(given, "format")?);
    let (path, cells) = (streams::path(given, "output"), streams::path(given, "cells"));
    let file = path.filter(|path| !streams::is_stream(path));
    let named = format.map(Ok).or(file.map(Format::of_path)).transpose()?;
    if file.is_none() && cells.is_none() {
        streams::spare_terminal(named)?;
    }
    set.mismatches(&recipe)?.iter().for_each(|own| streams::note(format_args!("note: {}", own.text)));
    let map = streams::with_bar(100, |progress| recipe.generate(set, wishes, progress))?;
    if let Some(folder) = cells {
        let format = named.filter(|format| format.is_picture()).unwrap_or(Format::Png);
        let map_files = file.map(|file| map.encode_files(file, named, Progress::IGNORED)).transpose();
        let map_files = map_files.map_err(Failure::Input)?.unwrap_or_default();
        map.save_cells_with(folder, format, &map_files, Progress::IGNORED).map_err(Failure::Input)?;
    }
    match (file, named) {
        _ if cells.is_some() && (file.is_some() || path.is_none()) => {}
        (Some(file), _) => map.save(file, named, Progress::IGNORED).map_err(Failure::Input)?,
        (None, Some(format)) => streams::write(None, &map.encode(format, Progress::IGNORED)?)?,
        (None, None) => streams::write(None, map.sketch()?.as_bytes())?,
    }
    streams::note(format_args!("seed {}", recipe.seed));
    Ok(())
}

pub fn test(given: &ArgMatches) -> Result<()> {
    let (set, recipe) = (load(given)?, flags::read::<TileMapRecipe>(given)?);
    let mut problems: Vec<String> = set.mismatches(&recipe)?.into_iter().map(|own| own.text).collect();
    let has_pictures =
        set.tiles.iter().flat_map(|tile| &tile.edges.pictures).any(|own| set.folder.join(own).exists());
    let map = recipe.generate(set.clone(), Wishes::default(), Progress::IGNORED);
    let drawn = map.and_then(|map| has_pictures.then(|| map.pictures()).transpose());
    problems.extend(drawn.err().map(|error| error.to_string()));
    if problems.is_empty() {
        return streams::write(
            None,
            format!("{}: every side has a match, and a map can be made\n", set.name).as_bytes(),
        );
    }
    streams::write(None, (problems.join("\n") + "\n").as_bytes())?;
    Err(Failure::Input(Error::Unsatisfiable(format!("{} did not pass", set.name).into())))
}
