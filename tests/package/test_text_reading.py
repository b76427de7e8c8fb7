"""Mazes in the text styles of other programs are read exactly or rejected, and never misread."""

import itertools
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from mazelib import Maze
from mazelib.generate.Prims import Prims

import mazesmith as ms
from errors import raises_error
from text_styles import WRITERS, ReferenceMaze, create_symbol_rows, generate_maze, join_rows

SAMPLES = Path(__file__).parents[3] / "shared/samples/maze-files"
requires_samples = pytest.mark.skipif(
    not SAMPLES.exists(), reason="the samples are not beside the repository"
)

# A 3 x 2 maze whose only route runs along the top row and back along the bottom row.
HAIRPIN = "#######\n#S    #\n##### #\n#E    #\n#######\n"
HAIRPIN_PASSAGES = {(0, 1), (1, 2), (2, 5), (3, 4), (4, 5)}


def get_passages(layout: ms.Layout) -> set[tuple[int, int]]:
    return {(min(pair), max(pair)) for pair in layout.passages.tolist()}


def is_same_maze(layout: ms.Layout, maze: ReferenceMaze) -> bool:
    return layout.size == maze.size and get_passages(layout) == maze.list_passages()


@requires_samples
@pytest.mark.parametrize(
    "name",
    [
        "ones_are_walls.csv",
        "nested_array.json",
        "x_walls.txt",
        "full_block.txt",
        "spaced.txt",
        "g_goal.txt",
    ],
)
def test_hairpin_samples(name):
    layout = ms.load(SAMPLES / name)
    assert layout.size == (3, 2)
    assert get_passages(layout) == HAIRPIN_PASSAGES
    if name != "ones_are_walls.csv":
        assert {layout.start, layout.goal} == {0, 3}
        assert len(layout.solve()) == 6


@requires_samples
def test_x_among_hash_walls_is_the_goal():
    layout = ms.load(SAMPLES / "x_goal.txt")
    assert (layout.size, layout.goal, layout.solve().tolist()) == ((3, 2), 5, [0, 3, 4, 5])


@requires_samples
def test_num_sample_is_read_and_written(tmp_path):
    layout = ms.load(SAMPLES / "mms_2x2.num")
    assert (layout.size, get_passages(layout)) == ((2, 2), {(0, 2), (1, 3), (2, 3)})
    layout.save(tmp_path / "maze.num")
    assert (tmp_path / "maze.num").read_text() == (SAMPLES / "mms_2x2.num").read_text()
    assert ms.load(SAMPLES / "mms_2x2.num", "bits").size == (6, 4)


@requires_samples
def test_wfc_images_are_found_beside_the_xml_file_or_in_its_subdirectory(tmp_path):
    source = SAMPLES / "wfc_beside_images"
    shutil.copytree(source, tmp_path / "data")
    shutil.copy(source / "data.xml", tmp_path)
    images = []
    for directory in source, tmp_path:
        ms.tilemap(ms.TileSet.load(directory / "data.xml"), width=4, height=3, seed=1).save(
            tmp_path / "map.png"
        )
        images.append((tmp_path / "map.png").read_bytes())
    assert images[0].startswith(b"\x89PNG")
    assert images[0] == images[1]


def is_polarity_error(error: ms.Error) -> bool:
    """Returns whether `error` offers a choice between the format `bits` and `invert`."""
    return error.code == "parse" and set(error.parameters) == {"format", "invert"} and "bits" in str(error)


@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.__name__)
def test_random_styles_are_read_exactly_or_rejected(writer):
    rng = random.Random(writer.__name__)
    large_count = 0
    rejections = []
    for _ in range(400):
        width, height = rng.randint(2, 9), rng.randint(2, 9)
        maze = generate_maze(rng, width, height, rng.choice([0, 0, 1, 2, 2]), rng.choice([0, 0, 3]))
        markers = rng.choice(["", "", "SE", "SG", "SX", "AB"])
        text = rng.choice(["", "", "My first maze\n\n"]) + writer(maze, rng, markers)
        if rng.random() < 0.5:
            text = "\r\n".join(line.rstrip(" ") for line in text.splitlines())
        is_large = min(width, height) >= 4
        large_count += is_large
        try:
            layout = ms.loads(text)
        except ms.Error as error:
            if is_large:
                rejections.append((error, text))
            continue
        assert is_same_maze(layout, maze), text
        body = text.removeprefix("My first maze")
        if markers and body.count(markers[0]) == body.count(markers[1]) == 1:
            expected = maze.get_cell_index(maze.start), maze.get_cell_index(maze.goal)
            assert (layout.start, layout.goal) == expected, text
    # A grid of numbers with a single gap is a valid maze under both polarities.
    unexpected = [f"{error}\n{text}" for error, text in rejections if not is_polarity_error(error)]
    assert not unexpected, unexpected[0]
    assert len(rejections) < large_count / 5


@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.__name__)
def test_damaged_text_raises_only_the_documented_error(writer):
    rng = random.Random(writer.__name__)
    rejection_count = 0
    for _ in range(100):
        text = writer(generate_maze(rng, rng.randint(1, 4), rng.randint(1, 4), 2, 0), rng, "SE")
        for _ in range(10):
            index = rng.randrange(len(text))
            symbol = rng.choice([*"#█│┌ \t\n,[]\"'_|+-019Sx\\é", ""])
            damaged = text[:index] + symbol + rng.choice([text[index:], text[index + 1 :], ""])
            try:
                assert ms.loads(damaged, invert=rng.random() < 0.1).cell_count > 0
            except ms.Error:
                rejection_count += 1
    assert rejection_count > 300


@pytest.mark.parametrize(
    "format_name", ["bits", "blocks", "micromouse", "drawing", "num", "cells", "movingai"]
)
def test_written_mazes_are_detected_without_options(format_name):
    sizes = itertools.product(range(1, 7), repeat=2)
    for (width, height), braid, seed in itertools.product(sizes, (0.0, 0.5, 1.0), range(12)):
        maze = ms.maze(width=width, height=height, braid=braid, seed=seed)
        text = maze.dumps(format_name, route=seed % 2 == 0)
        # A single line of bits does not show its width.
        layout = ms.loads(text, width=2 * width - 1 if height == 1 else 0)
        assert (layout.size, get_passages(layout)) == (maze.size, get_passages(maze)), text
        if format_name == "drawing":
            assert layout.dumps("drawing", route=seed % 2 == 0) == text


@pytest.mark.parametrize("style", ["caves", "partition", None])
def test_written_dungeons_are_detected_without_options(style):
    for seed, format_name in itertools.product(range(20), ["dungeon", "bits", "blocks"]):
        options = {"style": style} if style else {"rooms": 1 + seed % 4}
        text = ms.dungeon(seed=seed, **options).dumps(format_name)
        assert ms.loads(text) == ms.loads(text, format_name), text


@pytest.mark.parametrize("options", [{"straightness": 1.0}, {"algorithm": "binary_tree"}])
def test_bits_of_a_perfect_maze_are_written_without_a_title(options):
    for seed in range(60):
        maze = ms.maze(width=2 + seed % 10, height=2 + seed % 7, seed=seed, **options)
        text = maze.dumps("bits")
        assert set(text) <= set("01\n")
        assert get_passages(ms.loads(text)) == get_passages(maze)


def test_bits_that_fit_both_polarities_are_written_with_a_title():
    rows = "1111111\n1000001\n1111101\n1000001\n1111111\n"
    with raises_error("parse", parameters=["format", "invert"], mentions=["bits"]):
        ms.loads(rows)
    assert get_passages(ms.loads(rows, invert=True)) == HAIRPIN_PASSAGES
    ring = ms.loads(rows, "bits")
    assert ring.size == (4, 3)
    assert ring.dumps("bits") == "# 1 is open\n" + rows
    assert ms.loads(ring.dumps("bits")) == ring


@pytest.mark.parametrize("seed", range(5))
def test_mazelib_grids(seed):
    source = Maze(seed)
    source.generator = Prims(6, 8)
    source.generate()
    source.generate_entrances()
    maze = ReferenceMaze(source.grid.astype(bool), source.start, source.end)
    for text in str(source.grid), repr(source.grid), str(source.grid.tolist()), str(source):
        assert is_same_maze(ms.loads(text), maze)
    maze.walls[source.start] = maze.walls[source.end] = False
    assert is_same_maze(ms.loads(join_rows(create_symbol_rows(maze, "1", "0"))), maze)


def test_format_and_invert_fix_the_polarity():
    obstacles = "0,0,1,0\n0,0,1,0\n0,0,0,0\n0,1,0,0\n"
    with raises_error("parse", parameters=["format", "invert"]):
        ms.loads(obstacles)
    assert ms.loads(obstacles, "bits").cell_count == 3
    assert ms.loads(obstacles, invert=True).cell_count == 13
    assert ms.loads(obstacles, "bits", invert=True).cell_count == 13


@pytest.mark.parametrize(("wall", "floor"), [(".", "#"), (" ", "#"), (".", "X"), ("░", "█")])
def test_invert_swaps_two_symbols(wall, floor):
    text = HAIRPIN.translate({ord("#"): wall, ord(" "): floor})
    assert ms.loads(text, invert=True) == ms.loads(HAIRPIN)


@pytest.mark.parametrize(
    "format_name", ["json", "cells", "micromouse", "drawing", "num", "movingai", "dungeon"]
)
def test_invert_is_rejected_where_it_has_no_meaning(format_name):
    text = (ms.dungeon(seed=1) if format_name == "dungeon" else ms.maze(seed=1)).dumps(format_name)
    for format_argument in format_name, None:
        with raises_error("parameter_conflict", parameters=["invert"], mentions=[format_name]):
            ms.loads(text, format_argument, invert=True)


@pytest.mark.parametrize(
    "text",
    [
        ".--.--.--.\nI        I\n:--:--:  :\nI        I\n:--:--:--.\n",
        "+--+--+--+\n|S ******|\n+--+--+**+\n|E ******|\n+--+--+--+\n",
        "#######\n#S****#\n#####*#\n#E    #\n#######\n",
        '["+-+-+-+", "|     |", "+-+-+ +", "|     |", "+-+-+-+"]',
        "[1, 1, 1, 1, 1, 1, 1]\n[1, 0, 0, 0, 0, 0, 1]\n[1, 1, 1, 1, 1, 0, 1]\n[1, 0, 0, 0, 0, 0, 1]\n"
        "[1, 1, 1, 1, 1, 1, 1]\n",
        "5 7\n1 1 1 1 1 1 1\n1 S 0 0 0 0 1\n1 1 1 1 1 0 1\n1 E 0 0 0 0 1\n1 1 1 1 1 1 1\n",
        "10 10\nLevel one\n=========\n" + HAIRPIN,
        join_rows(
            [["1,0" if symbol == "#" else "0,0" for symbol in row] for row in HAIRPIN.splitlines()], ";"
        ),
    ],
)
def test_handwritten_styles(text):
    layout = ms.loads(text)
    assert (layout.size, get_passages(layout)) == ((3, 2), HAIRPIN_PASSAGES)


@pytest.mark.parametrize(
    "options", [{"outline": "circle"}, {"outline": "diamond"}, {"wrap": "x"}, {"wrap": "both"}, {"levels": 2}]
)
def test_drawings_are_read_exactly_or_rejected(options):
    for seed, size in itertools.product(range(20), (4, 5, 9)):
        maze = ms.maze(width=size, height=size, seed=seed, **options)
        try:
            layout = ms.loads(maze.dumps("drawing"))
        except ms.Error:
            continue
        assert layout.cell_count == maze.cell_count, maze.dumps("drawing")
        assert get_passages(layout) == get_passages(maze), maze.dumps("drawing")


def test_a_blank_line_between_two_gaps_is_a_corridor():
    layout = ms.loads("#######\n\n# ### #\n# #   #\n#######\n")
    assert (layout.size, get_passages(layout)) == ((3, 2), {(3, 4), (4, 5), (0, 3), (2, 5), (1, 2)})
    assert ms.loads(HAIRPIN.replace("\n", "\n\n", 1)) == ms.loads(HAIRPIN)


def test_drawing_with_wide_labels():
    maze = ms.maze(width=1002, height=11, seed=1)
    assert ms.loads(maze.dumps("drawing", route=True)) == maze


@pytest.mark.parametrize(
    ("text", "expectation"),
    [
        ("[[1,1,1],\n [1,2,1],\n [1,1,1]]", raises_error("parse", location=(2, 2), mentions=["'2'"])),
        ("[[1,1,1],\n [1,0,1],\n [1,1", raises_error("parse", location=(3, 6))),
        ("[[1,1,1],[1,0],[1,1,1]]", raises_error("parse", location=(2, 3), mentions=[2, 3])),
        ("[[[1,0],[0,1]]]", raises_error("parse", location=(1, 4))),
        ('[["n/a",1,1],[1,0,1],[1,1,1]]', raises_error("parse", location=(1, 3), mentions=["n/a"])),
        ("2,2,2,2\n1,0,0,1\n1,1,0,1\n1,1,1,1\n", raises_error("parse", location=(1, 1), mentions=["'2'"])),
        ('{"maze": [[1,0],[0,1]], "start": {"x": 0, "y": 0}}', raises_error("parse", mentions=["'start'"])),
        (str(np.ones((99, 99), int)), raises_error("parse", location=(1, 9), mentions=["numpy.savetxt"])),
        ("1,1,1,1\n1,0.5,0,1\n1,1,1,1\n", raises_error("parse", location=(2, 3), mentions=[0.5])),
        (
            "x.x.x\nx.x.x\n.....\nxxx.x\n",
            raises_error("parse", parameters=["format"], mentions=["blocks", "dungeon", "X"]),
        ),
        (
            "..*.\n.**.\n....\n.*..\n",
            raises_error("parse", parameters=["format", "invert"], mentions=["blocks", "'*'"]),
        ),
        (HAIRPIN.replace("S", "X"), raises_error("parse", location=(4, 2), mentions=["E", "X"])),
        (
            "0 0 0 1 1 1\n0 1 1 0 1 1\n1 0 0 1 1 1\n1 1 1 1 0 0\n",
            raises_error("parse", location=(1, 1), mentions=["(0, 0)", "(0, 1)"]),
        ),
        (ms.maze(seed=1).dumps("num")[:-14], raises_error("parse", location=(399, 14))),
        (ms.maze(seed=1).dumps("drawing")[:500], raises_error("parse", location=(6, 76))),
        (
            ms.maze(levels=2).dumps("drawing", level=1),
            raises_error("parse", location=(1, 1), mentions=["json"]),
        ),
        (ms.maze(outline="circle").dumps("drawing"), raises_error("parse", mentions=["(0, 0)", "json"])),
        ("┌───────────┐\n│           │\n└───────────┘\n", raises_error("parse")),
        (" _____\n|___  |\n|_____|\n", raises_error("parse")),
    ],
    ids=lambda value: "" if isinstance(value, str) and len(value) > 40 else None,
)
def test_errors_name_the_cause(text, expectation):
    with expectation:
        ms.loads(text)
