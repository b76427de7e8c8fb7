"""The mazesmith command, beside the Python package."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

import mazesmith as ms

COMMAND = os.environ["MAZESMITH_COMMAND"]
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, code=0, given=None, mentions=()):
    """Runs the command, and asserts its exit code and that stderr has each of `mentions` as a whole token."""
    result = subprocess.run([COMMAND, *shlex.split(line)], input=given, capture_output=True, encoding="utf-8")
    assert result.returncode == code, result.stderr
    for value in mentions:
        assert re.search(rf"(?<![\w.-]){re.escape(str(value))}(?!\w|\.\d)", result.stderr), result.stderr
    return result


def test_a_maze_is_drawn_with_a_seed_that_repeats_it():
    first = run("maze --width 9 --height 4")
    seed = int(re.fullmatch(r"seed (\d+)\n", first.stderr)[1])
    assert (
        first.stdout
        == ms.maze(width=9, height=4, seed=seed).dumps("drawing")
        != run("maze --width 9 --height 4").stdout
    )
    assert re.fullmatch("[\u2800-\u28ff \n]+", run("maze --shape hex --route").stdout)


def test_every_parameter_is_a_flag():
    shown = run("maze --help").stdout + run("book --help").stdout + run("solve --help").stdout
    names = {
        own["name"]
        for group in ("maze", "look", "writing", "reading", "book")
        for own in ms.parameters()[group]
    }
    assert {f"--{name.replace('_', '-')}" for name in names} <= set(re.findall(r"--[a-z-]+", shown))
    text = run(
        "maze --algorithm Hunt-And-Kill --bias -0.5 --entrance chosen --start -1,0 --goal 7"
        " --seed 5 --format json"
    ).stdout
    assert ms.loads(text) == ms.maze(
        algorithm="hunt_and_kill", bias=-0.5, entrance="chosen", start=(-1, 0), goal=7, seed=5
    )
    assert run("maze --seed 2 --floor false --ceiling --format obj").stdout == ms.maze(seed=2).dumps(
        "obj", floor=False, ceiling=True
    )


def test_a_recipe_file_is_a_list_of_values_or_a_saved_maze():
    Path("recipe.json").write_text(json.dumps({"shape": "hex", "width": 6, "seed": 9}))
    run("maze --recipe recipe.json --height 3 -o a.json")
    run("maze --recipe a.json -o b.json")
    assert ms.load("a.json") == ms.load("b.json") == ms.maze(shape="hex", width=6, height=3, seed=9)


def test_masks_and_meshes_come_from_files():
    Image.frombytes("L", (4, 2), bytes([0, 0, 255, 255, 0, 0, 0, 0])).save("mask.png")
    assert ms.loads(run("maze --mask mask.png --width 8 --format json").stdout).cell_count == 24
    ms.maze(width=1, height=1).save("solid.obj")
    assert ms.loads(run("maze --on solid.obj --wall-thickness 0.01 --format json").stdout).shape == "mesh"


def test_a_batch_numbers_its_files_and_seeds():
    run("maze --count 12 --format cells --seed 4 --width 5")
    assert sorted(path.name for path in Path().iterdir()) == sorted(
        f"maze_{number}.txt" for number in range(1, 13)
    )
    assert Path("maze_12.txt").read_text() == ms.maze(width=5, seed=15).dumps("cells")
    run("maze --count 2 -o new/round.svg --shape circle")
    assert sorted(path.name for path in Path("new").iterdir()) == ["round_1.svg", "round_2.svg"]


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_batch_shows_progress_only_on_a_terminal():
    line = "maze --count 30 --width 300 --height 300 --format cells"
    assert run(line).stderr.count("\n") == 1
    ours, theirs = os.openpty()
    subprocess.run([COMMAND, *line.split()], stderr=theirs, env={"TERM": "xterm"}, check=True)
    assert b"/30" in os.read(ours, 4096)


@pytest.mark.parametrize("method", ["shortest", "depth_first", "dead_end_filling"])
def test_solve_prints_the_route(method):
    layout = ms.maze(width=7, height=5, braid=0.5)
    layout.save("maze_1.txt", "cells")
    route = run(f"solve maze_1.txt --from 6,0 --to 1,4 --method {method}").stdout.splitlines()
    assert route == [f"{cell % 7} {cell // 7}" for cell in layout.solve((6, 0), (1, 4), method=method)]
    own = run("solve - -o solved.png", given=layout.dumps("blocks")).stdout.splitlines()
    assert (own[0], own[-1]) == ("0 0", "6 4") and Path("solved.png").read_bytes() == layout.dumps(
        "png", route=True
    )
    assert (
        run("solve maze_1.txt --draw").stdout
        == run("draw maze_1.txt --route").stdout
        == layout.dumps("drawing", route=True)
    )


def test_a_dungeon_takes_the_flags_of_dungen_and_prints_its_map():
    assert run(
        "dungeon --seed 42 --rooms 11 --min 4 4 --max 7 7 --spacing 3 5 --extension 2 4"
    ).stdout == ms.dungeon().dumps("dungeon")
    assert run("dungeon --min 3 5 --max 3 9 --format json").stdout == ms.dungeon(
        min=(3, 5), max=(3, 9)
    ).dumps("json")
    floors = run("dungeon --levels 2").stdout
    assert floors.startswith("Floor 2\n") and floors.count("<") == floors.count(">") == 1
    run("dungeon --min 9 9", 2, mentions=[9, 7])
    run("dungeon -o level.tmj")
    assert sorted(path.name for path in Path().iterdir()) == ["level.tmj", "level_tiles.png"]


def test_convert_reads_and_writes_streams():
    layout = ms.maze()
    assert run("convert - -o - --format micromouse", given=layout.dumps("json")).stdout == layout.dumps(
        "micromouse"
    )


@pytest.mark.parametrize(
    ("line", "code", "mentions"),
    [
        ("maze --width 0", 2, ["--width", 0, 1]),
        ("maze --colour red", 2, ["--colour"]),
        ("maze --shape hex --format cells", 2, ["cells", "hex"]),
        ("maze --count 3 --shape hex --format cells", 2, ["cells", "hex"]),
        ("maze -o maze.txt", 2, ["maze.txt", "format"]),
        ("maze -o no/maze.svg", 1, ["no/maze.svg"]),
        ("book --last-size 200 -o book.pdf", 2, ["last_size"]),
        ("solve missing.txt", 1, ["missing.txt"]),
        ("solve bad.txt", 1, ["bad.txt", 2, 8]),
        ("solve split.txt --from 9,9", 2, ["--from", 0, 1, 9]),
        ("solve split.txt", 3, [0, 1]),
    ],
)
def test_exit_codes_tell_failures_apart(line, code, mentions):
    Path("bad.txt").write_text("1 1\nx=0 y=0")
    Path("split.txt").write_text("#####\n#S#E#\n#####")
    result = run(line, code, mentions=mentions)
    assert not result.stdout and len(list(Path().iterdir())) == 2


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(
        [COMMAND, "maze", "--width=500", "--height=500", "--seed=1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"seed 1\n", 0)


def test_the_examples_in_the_help_and_the_manual_run():
    ms.maze().save("maze_1.txt", "cells")
    for name in "maze.png", "scan.png", "logo.png":
        ms.maze().save(name)
    commands = re.findall(r"^  (\w+)  ", run("--help").stdout.partition("Examples")[0], re.MULTILINE)
    texts = [
        *(run(f"{name} --help").stdout for name in ["", *commands] if name != "help"),
        (ROOT / "docs/command.md").read_text(),
    ]
    lines = [line for text in texts for line in re.findall(r"^ +(mazesmith .*)$", text, re.MULTILINE)]
    assert len(lines) > 12
    shutil.copytree(ROOT / "tile_library/maps/Countryside", "Countryside")
    for line in lines:
        subprocess.run(
            line.replace("mazesmith ", f"{shlex.quote(COMMAND)} "),
            shell=True,
            check=True,
            capture_output=True,
        )


def test_a_tile_map_is_the_one_that_python_makes():
    folder = shutil.copytree(ROOT / "tile_library/maps/Countryside", "set")
    tileset, maze = ms.TileSet.load(folder), ms.maze(width=6, height=5)
    wishes = {
        "fixed": [{"cell": [2, 3], "tile": "farm", "pose": 1}],
        "counts": {"boat": (1, None)},
        "weights": {"trees": 3},
    }
    run("tilemap set --seed 4 --fixed 2,3=farm:1 --counts boat=1.. --weights trees=3 -o map.json")
    assert run("tilemap set --recipe map.json").stdout == str(ms.tilemap(tileset, seed=4, **wishes))
    maze.save("maze.json")
    run("tilemap set --follow maze.json --path road -o map.png --cells cells")
    assert (
        Image.open("map.png").convert("RGBA").tobytes()
        == ms.tilemap(tileset, follow=maze, path="road").pixels().tobytes()
    )
    assert len(list(Path("cells").iterdir())) == 30
    run("tilemap set --counts boat", 2, mentions=["--counts", "boat"])
    run("tilemap nothing", 1, mentions=["nothing"])


def test_tiles_names_what_nothing_matches():
    for name in "1_1_G.png", "2_0_G_S_G_G.png":
        Image.new("RGB", (4, 4)).save(name)
    Path("Thumbs.db").touch()
    (mismatch,) = run("tiles .", 1, mentions=["Thumbs.db"]).stdout.splitlines()
    assert {"+X", "S", "2_0_G_S_G_G"} <= set(re.findall(r"[+\w]+", mismatch))


def test_routes_walls_and_chunks_are_those_of_python():
    walls = [{"cell": (3, 4), "to": (3, 5), "open": False}, {"cell": (0, 9), "side": 2, "open": True}]
    cases = {
        "--curve '0,0 9.5,3 4,12'": {"curve": [(0, 0), (9.5, 3), (4, 12)]},
        "--route-length 80 --pins '3,4/3,5=shut 0,9:2=open'": {"route_length": 80, "pins": walls},
        "--endless --chunk -3 2 --chunks 2 1": {"endless": True, "chunk": (-3, 2), "chunks": (2, 1)},
    }
    for flags, recipe in cases.items():
        text, layout = run(f"maze --seed 1 --format json {flags}").stdout, ms.maze(**recipe)
        assert ms.loads(text) == layout
        assert json.loads(run("stats -", given=text).stdout) == layout.stats()
        assert json.loads(run("animate -", given=text).stdout)["carving"] == layout.carving().tolist()
    run("maze --route-length 3 --seed 1", mentions=[3, 39])
    assert '"3,4=ajar"' in run("maze --pins 3,4=ajar", code=2).stderr


def test_a_marble_maze_is_that_of_python():
    run("marble --seed 1 --form cylinder --size-x 70 -o tube.stl")
    ms.marble(form="cylinder", size_x=70).save("same.stl")
    assert Path("tube.stl").read_bytes() == Path("same.stl").read_bytes()
    run("marble --wall-thickness 0.1 -o thin.stl", 2, mentions=[0.4, 0.1])
    assert not Path("thin.stl").exists()


def test_groups_do_not_cut_a_mesh_and_real_pieces_are_noted():
    corners = "".join(f"v {x} 0 {z}\n" for x in range(4) for z in range(2))
    Path("joined.obj").write_text(f"{corners}g a\nf 1 2 4 3\ng b\nusemtl c\nf 3 4 6 5\n")
    Path("apart.obj").write_text(f"{corners}f 1 2 4 3\nf 5 6 8 7\n")
    assert run("maze --on joined.obj --seed 1 -o joined.json").stderr == "seed 1\n"
    assert ms.load("joined.json").passages.tolist() == [[0, 1]]
    run("maze --on apart.obj --seed 1 -o apart.json", mentions=[2])


def test_choices_are_case_insensitive_and_whole_floats_are_integers():
    expected = run("maze --seed 3 --shape hex --width 4 --start 1,2 --pins 1,1/2,1=open --format json").stdout
    flags = "--seed 3.0 --shape HEX --width 4.0 --start 1.0,2.0 --pins 1.0,1/2,1.0=open"
    assert run(f"maze {flags} --format json").stdout == expected
    pins = [{"cell": [1.0, 1.0], "to": [2.0, 1.0], "open": True}]
    recipe = {"seed": 3.0, "shape": "Hex", "width": 4.0, "start": [1.0, 2.0], "pins": pins}
    assert run("maze --recipe - --format json", given=json.dumps(recipe)).stdout == expected
    assert run("dungeon --min 5.0 5.0").stdout == run("dungeon --min 5 5").stdout
    assert run("solve - --from 1.0,1.0", given=expected).stdout.startswith("1 1\n")
    run("maze --width 4.5", 2, mentions=["--width", 4.5])


def test_maze_without_room_for_a_stair_names_levels():
    run("maze --width 1 --height 3 --levels 2", 2, mentions=["levels"])


def test_remarks_of_a_reader_are_notes():
    ms.maze(shape="circle", rings=4).save("round.png")
    with pytest.warns(ms.Warning):
        layout = ms.load("round.png")
    (warning,) = layout.warnings
    assert warning.code == "no_lattice"
    for line in "solve round.png", "draw round.png", "stats -", "convert round.png -o out.svg":
        assert run(line, given=layout.dumps("json")).stderr == f"note: {warning}\n"
    run("maze --width 3 --height 3 --route-length 50 -o generated.json")
    assert ms.load("generated.json").remarks
    assert run("solve generated.json").stderr == ""
