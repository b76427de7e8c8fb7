//! Times one job of `scripts/bench_jobs.py`, which sends it as JSON.

use std::{hint::black_box, io::stdin, path::Path, sync::Arc};

use mazesmith::{
    DungeonRecipe, Layout, Look, MazeRecipe, Progress, Routing,
    formats::{Format, Reading, Writing},
    parameter::Parameters,
    tilemap::{TileMapRecipe, Wishes},
    tiles::TileSet,
};
use serde_json::Value;

use crate::wall_seconds;

/// Prints the seconds of the best run, among as many as begin within `budget`, and on Linux the peak in kB.
pub fn run(budget: f64) {
    let job: Value = serde_json::from_reader(stdin().lock()).unwrap();
    let (text, values) =
        (|name: &str| job[name].as_str().unwrap(), |name: &str| job[name].as_object().unwrap().clone());
    let make = || match text("make") {
        "maze" => MazeRecipe::from_values(values("recipe")).unwrap().generate(Progress::IGNORED).unwrap(),
        _ => DungeonRecipe::from_values(values("recipe")).unwrap().generate(Progress::IGNORED).unwrap(),
    };
    let write = |layout: &Layout| {
        layout
            .encode(
                Format::named(text("format")).unwrap(),
                &Writing::default(),
                &Look::default(),
                Progress::IGNORED,
            )
            .unwrap()
    };
    let seconds = match text("step") {
        _ if text("make") == "tilemap" => {
            let (set, recipe) = (
                Arc::new(TileSet::load(Path::new(text("set"))).unwrap()),
                TileMapRecipe::from_values(values("recipe")).unwrap(),
            );
            best(budget, || recipe.generate(set.clone(), Wishes::default(), Progress::IGNORED).unwrap())
        }
        "solve" => {
            let (layout, method) = (make(), Routing::from_values(values("options")).unwrap().method);
            best(budget, || layout.solve(layout.start(), layout.goal(), method).unwrap())
        }
        "mesh" => {
            let (layout, look) = (make(), Look::from_values(values("options")).unwrap());
            best(budget, || layout.mesh(&look, Progress::IGNORED).unwrap())
        }
        "write" => {
            let layout = make();
            best(budget, || write(&layout))
        }
        "read" => {
            let bytes = write(&make());
            best(budget, || Layout::decode(&bytes, None, &Reading::default()).unwrap())
        }
        _ => best(budget, make),
    };
    // The system's own figure for the peak starts at that of the parent process.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    println!("{seconds} {}", peak.unwrap_or("nan"));
}

fn best<T>(budget: f64, mut job: impl FnMut() -> T) -> f64 {
    // The first run may pay for memory that the system has never handed out.
    black_box(job());
    let (begun, mut best) = (wall_seconds(), f64::MAX);
    while best == f64::MAX || wall_seconds() - begun < budget {
        let before = wall_seconds();
        black_box(job());
        best = best.min(wall_seconds() - before);
    }
    best
}
