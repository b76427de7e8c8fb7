//! Times Mazesmith and its peers in one run, and prints the ratios as Markdown tables.
//!
//! Mazesmith is charged its wall time. A peer is charged only its user CPU time, so its page faults
//! are free. An argument keeps just the rows whose name contains it.

mod dungeons;
mod job;
mod tilemaps;

use std::{hint::black_box, time::Instant};

use amaze::{
    generators::*,
    preamble::{BfsSolver, GridCoord2D, MazeSolver},
};
use knossos::maze as knossos;
use mazesmith::{Algorithm, MazeRecipe, Progress, grid::Shape};

fn user_seconds() -> f64 {
    // SAFETY: `rusage` is plain integers, and `getrusage` only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_utime.tv_sec as f64 + usage.ru_utime.tv_usec as f64 * 1e-6
}

fn wall_seconds() -> f64 {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// Nanoseconds a cell: the least of three means, each over seeds from 1 up for a fifth of a second.
fn time<T>(clock: fn() -> f64, cells: usize, mut job: impl FnMut(u64) -> T) -> f64 {
    let mut mean = || {
        let (begun, before, mut runs) = (Instant::now(), clock(), 0);
        while runs == 0 || begun.elapsed().as_secs_f64() < 0.2 {
            runs += 1;
            black_box(job(runs));
        }
        (clock() - before) * 1e9 / (runs as f64 * cells as f64)
    };
    mean().min(mean()).min(mean())
}

fn recipe(algorithm: Algorithm, size: u32) -> MazeRecipe {
    // This many rings hold about as many cells as the square.
    MazeRecipe { algorithm, width: size, height: size, rings: size * 5 / 9, ..MazeRecipe::default() }
}

fn ours(recipe: &MazeRecipe) -> Option<f64> {
    let cells = recipe.generate(Progress::IGNORED).ok()?.cell_count();
    Some(time(wall_seconds, cells, |seed| {
        MazeRecipe { seed, ..recipe.clone() }.generate(Progress::IGNORED).unwrap()
    }))
}

fn amaze<G: MazeGenerator2D>(size: usize) -> f64 {
    time(user_seconds, size * size, |seed| G::new_from_seed(seed).generate(size, size))
}

fn knossos<A: knossos::Algorithm + 'static>(size: usize, algorithm: fn() -> A) -> f64 {
    time(user_seconds, size * size, |seed| {
        let builder = knossos::OrthogonalMazeBuilder::new().width(size).height(size).seed(Some(seed));
        builder.algorithm(Box::new(algorithm())).build()
    })
}

type Peer = (&'static str, fn(usize) -> f64);

const BACKTRACKER: Peer = ("amaze backtracker", amaze::<RecursiveBacktracker4>);
const GROWING: Peer = ("amaze growing tree", |size| {
    time(user_seconds, size * size, |seed| {
        GrowingTree4::new_from_seed_with_selector(seed, RandomCell).generate(size, size)
    })
});
const ELLER: Peer = ("amaze Eller", amaze::<Eller4>);

/// The peer for a large maze with the ratio to reach, and all the peers for a small one.
fn peers(algorithm: Algorithm) -> Option<(Peer, f64, Vec<fn(usize) -> f64>)> {
    use Algorithm::*;
    use knossos::{Bias, Method};
    let sidewinder = |size| knossos(size, || knossos::Sidewinder);
    let division = |size| knossos(size, || knossos::RecursiveDivision);
    let aldous_broder = |size| knossos(size, || knossos::AldousBroder);
    let binary_tree = amaze::<BinaryTree4>;
    Some(match algorithm {
        Backtracker => (
            BACKTRACKER,
            3.0,
            vec![BACKTRACKER.1, |size| knossos(size, || knossos::GrowingTree::new(Method::Newest))],
        ),
        BreadthFirst | Prim | GrowingTree => (
            GROWING,
            4.0,
            vec![GROWING.1, |size| knossos(size, || knossos::GrowingTree::new(Method::Random))],
        ),
        Kruskal => (
            ("amaze Kruskal", amaze::<Kruskal4>),
            5.0,
            vec![amaze::<Kruskal4>, |size| knossos(size, || knossos::Kruskal)],
        ),
        Eller | Dube => (ELLER, 15.0, vec![ELLER.1, |size| knossos(size, || knossos::Eller)]),
        BinaryTree => (
            ("amaze binary tree", binary_tree),
            8.0,
            vec![binary_tree, |size| knossos(size, || knossos::BinaryTree::new(Bias::NorthEast))],
        ),
        Sidewinder => (("knossos sidewinder", sidewinder), 3.0, vec![sidewinder, amaze::<Sidewinder4>]),
        HuntAndKill => (
            BACKTRACKER,
            2.0,
            vec![amaze::<HuntAndKill4>, |size| knossos(size, || knossos::HuntAndKill::new())],
        ),
        Division => (("knossos division", division), 3.0, vec![division]),
        Wilson => (BACKTRACKER, 1.5, vec![amaze::<Wilson4>]),
        AldousBroder => (("knossos Aldous-Broder", aldous_broder), 15.0, vec![aldous_broder]),
        BlobbyDivision => return None,
    })
}

fn mark(ratio: f64, met: bool) -> String {
    format!("{ratio:.1}{}", if met { "" } else { " (missed)" })
}

fn algorithm_row(algorithm: Algorithm) {
    let large = recipe(algorithm, 1000);
    let square = ours(&large).unwrap();
    let against = match peers(algorithm) {
        Some(((name, peer), target, small_peers)) => {
            let peer = peer(1000);
            let small = small_peers.iter().map(|peer| peer(100)).fold(f64::MAX, f64::min)
                / ours(&recipe(algorithm, 100)).unwrap();
            format!(
                "{name} {peer:.0} | {} | {target} | {}",
                mark(peer / square, peer / square >= target),
                mark(small, small >= 2.0)
            )
        }
        None => "| | |".into(),
    };
    let variants = [
        MazeRecipe { shape: Shape::Hex, ..large.clone() },
        MazeRecipe { shape: Shape::Circle, ..large.clone() },
        MazeRecipe { shape: Shape::Triangle, ..large.clone() },
        MazeRecipe { shape: Shape::Octagon, ..large.clone() },
        MazeRecipe { bias: -0.8, ..large },
    ];
    let costs = variants.map(|variant| {
        ours(&variant).map_or(String::new(), |cost| mark(cost / square, cost / square <= 2.0))
    });
    println!("| `{}` | {square:.1} | {against} | {} |", algorithm.name(), costs.join(" | "));
}

fn route_row() {
    let layout = recipe(Algorithm::Kruskal, 1000).generate(Progress::IGNORED).unwrap();
    let cells = layout.cell_count();
    let ours = time(wall_seconds, cells, |_| {
        layout.solve(0, cells as u32 - 1, mazesmith::Method::Shortest).unwrap()
    });
    let maze = Kruskal4::new_from_seed(1).generate(1000, 1000);
    let peer = time(user_seconds, cells, |_| {
        BfsSolver.solve(&maze, GridCoord2D::new(0, 0), GridCoord2D::new(999, 999)).unwrap()
    });
    println!(
        "| shortest route | {ours:.1} | amaze BFS {peer:.0} | {} | 6 | | | | | | |",
        mark(peer / ours, peer / ours >= 6.0)
    );
}

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    if filter == "job" {
        return job::run(std::env::args().nth(2).unwrap().parse().unwrap());
    }
    println!(
        "| Job | ns a cell | Peer, ns a cell | Times faster | Target | At 100x100 (target 2) | Hex | Circle | Triangle | Octagon | Bias -0.8 |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|");
    Algorithm::ALL
        .iter()
        .filter(|algorithm| algorithm.name().contains(&filter))
        .for_each(|&algorithm| algorithm_row(algorithm));
    if "route".contains(&filter) {
        route_row();
    }
    if "dungeons".contains(&filter) {
        dungeons::rows();
    }
    if "tilemaps".contains(&filter) {
        tilemaps::rows();
    }
}
