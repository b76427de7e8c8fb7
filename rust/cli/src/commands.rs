//! The commands, their flags and their help.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, builder::PossibleValuesParser, value_parser};
use mazesmith::{
    DungeonRecipe, Look, Marble, MazeRecipe,
    formats::{Book, Format, Reading, Writing},
    parameter::Parameters,
    tilemap::TileMapRecipe,
};

use crate::flags;

const RECIPE: &str =
    "JSON with flags under their Python names, or a result that was written as JSON. Flags overrule it";

fn path(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_name("FILE").value_parser(value_parser!(PathBuf)).help(help)
}

fn format(name: &'static str, help: &'static str, offered: fn(Format) -> bool) -> Arg {
    let names = Format::ALL.iter().filter(|&&format| offered(format)).map(|format| format.name());
    Arg::new(name)
        .long(name)
        .value_name("FORMAT")
        .help(help)
        .ignore_case(true)
        .value_parser(PossibleValuesParser::new(names))
}

fn output(help: &'static str) -> Arg {
    path("output", help).short('o').long("output")
}

/// The flags of a command that writes a maze.
fn writing() -> Vec<Arg> {
    let format = format("format", "What to write, where the file's name does not settle it", |_| true);
    [
        vec![format],
        flags::of(Writing::parameters(), "Drawing"),
        flags::of(Look::parameters(), "Mesh (stl, obj, glb)"),
    ]
    .concat()
}

/// The flags of a command that reads a maze.
fn reading(format_flag: &'static str) -> Vec<Arg> {
    let file = path("file", "The maze, or - for standard input").required(true);
    let format =
        format(format_flag, "What the input is, where its contents do not settle it", Format::is_read);
    [vec![file, format], flags::of(Reading::parameters(), "Input")].concat()
}

fn recipe(left_out: &[&str]) -> Vec<Arg> {
    let own = flags::of(MazeRecipe::parameters(), "Maze")
        .into_iter()
        .filter(|flag| !left_out.contains(&flag.get_id().as_str()));
    let seed = |flag: Arg| {
        if flag.get_id() == "seed" {
            flag.help("The same seed and flags always give the same maze [default: a random one]")
        } else {
            flag
        }
    };
    let file = path("recipe", RECIPE);
    own.map(seed).chain([file.long("recipe")]).collect()
}

/// The flags of a command that makes one layout or many.
fn making() -> [Arg; 2] {
    let count =
        Arg::new("count").long("count").value_name("K").value_parser(value_parser!(u32).range(1..=1_000_000));
    [
        output("The file to write, or - for standard output. With --count, a folder or a name to number"),
        count.help("Write K numbered files, each with the next seed"),
    ]
}

fn end(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("X,Y").allow_hyphen_values(true).help(help)
}

/// `tilemap` and `tiles`.
fn for_maps() -> [Command; 2] {
    let set =
        path("set", "A folder of pictures, a WaveFunctionCollapse .xml, or a tileset.json or its folder")
            .value_name("SET")
            .required(true);
    let wish = |name: &'static str, form: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(form).action(ArgAction::Append).help(help).help_heading("Map")
    };
    let is_written = |format: Format| format.is_picture() || matches!(format, Format::Json | Format::Tiled);
    let tilemap = Command::new("tilemap")
        .about("Make a map in which every tile's edges fit, and print it or write it to a file")
        .args([
            set.clone(),
            output("The file to write, or - for standard output"),
            path("recipe", RECIPE).long("recipe"),
        ])
        .arg(format("format", "What to write, where the file's name does not settle it", is_written))
        .arg(path("cells", "A folder to write each cell's picture into").long("cells").value_name("FOLDER"))
        .args(flags::of(TileMapRecipe::parameters(), "Map"))
        .arg(wish(
            "fixed",
            "X,Y=NAME",
            "Fix the tile or kind of a cell; X,Y,Z for blocks, and NAME:POSE for one pose",
        ))
        .arg(wish(
            "counts",
            "NAME=LEAST..MOST",
            "Limit the number of a tile or kind; either end may be left out",
        ))
        .arg(wish("weights", "NAME=FACTOR", "Make a tile or kind more or less common"))
        .arg(path("follow", "A maze whose passages the --path follows").long("follow").help_heading("Map"))
        .after_help(
            "Examples:
  mazesmith tilemap Countryside --width 24 --path road -o map.png
  mazesmith tilemap Countryside --wrap both --counts bridge=2..4 -o map.json",
        );
    let tiles = Command::new("tiles")
        .about(
            "Test a set for tile maps: name each side that nothing matches and each tile that cannot appear",
        )
        .arg(set)
        .args(flags::of(TileMapRecipe::parameters(), "Map"))
        .after_help("Example:\n  mazesmith tiles Countryside");
    [tilemap, tiles]
}

/// `marble`, `stats` and `animate`.
fn for_direction() -> [Command; 3] {
    let marble = Command::new("marble")
        .about("Write a maze for a ball as a closed body to print, in millimetres")
        .arg(output("The STL, OBJ or glTF file to write, or - for STL on standard output").required(true))
        .args(flags::of(Marble::parameters(), "Marble"))
        .args(recipe(&Vec::from_iter(
            Marble::clashes()
                .into_iter()
                .map(|clash| clash.0)
                .chain(["chunk", "chunks", "doors", "stairs", "tunnels"]),
        )))
        .after_help("Example:\n  mazesmith marble --size-x 120 --size-y 80 --ball 6 -o tray.stl");
    let stats = Command::new("stats")
        .about("Print a maze's route length, dead ends, junctions, decisions and difficulty as JSON")
        .args(reading("format"))
        .after_help("Example:\n  mazesmith maze --format json | mazesmith stats -");
    let pace = Arg::new("frames_per_cell").long("frames-per-cell").value_name("N").default_value("16");
    let animate = Command::new("animate")
        .about("Print the order in which a maze was carved, and a camera's walk along its route, as JSON")
        .args(reading("format"))
        .arg(pace.value_parser(value_parser!(f64)).help("The pace of the walk"))
        .args(flags::of(Look::parameters(), "Mesh"))
        .after_help("Example:\n  mazesmith maze --algorithm prim --format json | mazesmith animate -");
    [marble, stats, animate]
}

pub fn all() -> Command {
    let maze = Command::new("maze")
        .about("Make a maze, and draw it in the terminal or write it to a file")
        .args(making())
        .arg(path("on", "An OBJ mesh whose faces are the cells").long("on"))
        .args(recipe(&[]))
        .args(writing())
        .after_help(
            "Examples:
  mazesmith maze --width 12 --height 8 --route
  mazesmith maze --shape circle --rings 12 --seed 7 -o round.svg
  mazesmith maze --through \"0,0 15,4 3,12 19,19\" --route
  mazesmith maze --count 100 --format cells -o mazes/
  mazesmith maze --cell-size 10 --wall-height 6 --wall-thickness 2 -o print.stl",
        );
    let dungeon = Command::new("dungeon")
        .about("Make a dungeon, and print its map or write it to a file")
        .args(making())
        .arg(path("recipe", RECIPE).long("recipe"))
        .args(flags::of(DungeonRecipe::parameters(), "Dungeon"))
        .args(writing())
        .after_help(
            "Examples:
  mazesmith dungeon --rooms 20 --min 4 4 --max 9 7 --locks 2
  mazesmith dungeon --style caves --levels 3 -o caves.png
  mazesmith dungeon --style partition --maze -o map.uvtt",
        );
    let book = Command::new("book")
        .about("Write a PDF of mazes that grow in size, with the answers at the back")
        .arg(output("The PDF to write, or - for standard output").required(true))
        .args(flags::of(Book::parameters(), "Book"))
        .args(recipe(&["width", "height", "rings"]))
        .after_help("Example:\n  mazesmith book --title \"Rainy Day\" --count 40 --per-page 2 -o book.pdf");
    let solve = Command::new("solve")
        .about("Print the route through a maze, one cell a line")
        .args(reading("format"))
        .arg(end("from", "Where to start, with the floor from 0 as a third number [default: the file's start]"))
        .arg(end("to", "Where to end [default: the file's goal]"))
        .arg(Arg::new("draw").long("draw").action(ArgAction::SetTrue).help("Draw the route instead of listing it"))
        .arg(output("Draw the route in this file as well"))
        .args(flags::of(Writing::parameters(), "Drawing").into_iter().filter(|flag| flag.get_id() != "route"))
        .after_help("Examples:\n  mazesmith solve maze_1.txt --from 0,0 --to 9,9 --method depth_first\n  mazesmith solve scan.png -o solved.png");
    let draw = Command::new("draw")
        .about("Print a line drawing of a maze")
        .args(reading("format"))
        .args(
            flags::of(Writing::parameters(), "Drawing")
                .into_iter()
                .filter(|flag| ["route", "method", "level"].contains(&flag.get_id().as_str())),
        )
        .after_help("Example:\n  mazesmith draw maze_1.txt --route");
    let convert = Command::new("convert")
        .about("Write a maze in another format")
        .args(reading("input-format"))
        .arg(output("The file to write, or - for standard output").required(true))
        .args(writing())
        .after_help("Examples:\n  mazesmith convert maze_1.txt -o maze.pdf --route\n  mazesmith maze --format json | mazesmith convert - --format blocks -o -");
    Command::new("mazesmith")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Makes, solves, draws and converts mazes, dungeons and tile maps")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([maze, dungeon])
        .subcommands(for_maps())
        .subcommands([book, solve, draw, convert])
        .subcommands(for_direction())
        .after_help(
            "Examples:
  mazesmith maze --shape hex -o maze.svg
  mazesmith solve maze.png --draw

Exit codes: 0 done, 1 a file is bad or cannot be read or written, 2 bad usage, 3 no route",
        )
}
