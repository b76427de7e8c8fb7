//! The commands that read a maze.

use std::fmt::Write;

use clap::ArgMatches;
use mazesmith::{
    Layout, Method, Progress,
    formats::Writing,
    grid::{Cell, Place},
};

use serde_json::json;

use crate::{
    Result, flags,
    streams::{self, Target},
    usage,
};

pub fn draw(given: &ArgMatches) -> Result<()> {
    streams::write(None, streams::load(given, "format")?.sketch(&flags::read(given)?)?.as_bytes())
}

pub fn stats(given: &ArgMatches) -> Result<()> {
    streams::write(None, format!("{:#}\n", json!(streams::load(given, "format")?.stats()?)).as_bytes())
}

pub fn animate(given: &ArgMatches) -> Result<()> {
    let (layout, pace) =
        (streams::load(given, "format")?, given.get_one("frames_per_cell").expect("it has a default"));
    let walk = layout.walk(&flags::read(given)?, Method::Shortest, *pace)?;
    let positions = Vec::from_iter(walk.positions.iter().map(|at| at.to_array()));
    let all = json!({"carving": layout.carving(Progress::IGNORED)?, "positions": positions, "rotations": walk.rotations});
    streams::write(None, format!("{all}\n").as_bytes())
}

pub fn convert(given: &ArgMatches) -> Result<()> {
    let format = streams::format(given, "format")?;
    if format.is_none() && streams::path(given, "output").is_some_and(streams::is_stream) {
        return Err(usage("standard output has no name to settle the format; give --format"));
    }
    Target::new(given, format)?.write(&streams::load(given, "input-format")?)
}

/// The cell that a flag names, by its number, as X,Y, or as X,Y,FLOOR.
fn end(layout: &Layout, given: &ArgMatches, flag: &str, otherwise: Cell) -> Result<Cell> {
    let Some(text) = given.get_one::<String>(flag) else { return Ok(otherwise) };
    let numbers: Option<Vec<i64>> = text.split(',').map(flags::parse_integer).collect();
    let (name, levels) = (format!("--{flag}"), layout.levels());
    let find = |place, level| Ok(layout.grid().find(&name, place, levels, level)?);
    match numbers.as_deref() {
        Some(&[cell]) if Cell::try_from(cell).is_ok() && layout.place_of(0).is_none() => {
            find(Place::Cell(cell as Cell), 0)
        }
        Some(&[x, y]) => find(Place::At(x, y), if flag == "to" { levels - 1 } else { 0 }),
        Some(&[x, y, level]) if (0..levels.into()).contains(&level) => find(Place::At(x, y), level as u32),
        _ if layout.place_of(0).is_none() => {
            Err(usage(format!("{name} must be a cell's number, not {text:?}")))
        }
        _ => Err(usage(format!(
            "{name} must be X,Y, or X,Y,FLOOR with a floor from 0 to {}, not {text:?}",
            levels - 1
        ))),
    }
}

pub fn solve(given: &ArgMatches) -> Result<()> {
    let (mut target, layout) = (Target::new(given, None)?, streams::load(given, "format")?);
    let start = end(&layout, given, "from", layout.start())?;
    let goal = if given.contains_id("from") { layout.nearest_goal(start)? } else { layout.goal() };
    let layout = layout.with_ends(start, end(&layout, given, "to", goal)?)?;
    target.writing = Writing { route: true, ..target.writing };
    let route = layout.solve(layout.start(), layout.goal(), target.writing.method)?;
    if streams::path(given, "output").is_some_and(|path| !streams::is_stream(path)) {
        target.write(&layout)?;
    }
    let mut text = String::new();
    if given.get_flag("draw") {
        text = layout.sketch(&target.writing)?;
    } else {
        for cell in route {
            match layout.place_of(cell) {
                Some([x, y, _]) if layout.levels() == 1 => writeln!(text, "{x} {y}"),
                Some([x, y, level]) => writeln!(text, "{x} {y} {level}"),
                None => writeln!(text, "{cell}"),
            }
            .expect("a string takes it");
        }
    }
    streams::write(None, text.as_bytes())
}
