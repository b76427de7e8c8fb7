"""Mazes that come from elsewhere, as people really save them."""

import io
import random
import struct
import zlib
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from mazelib import Maze
from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator
from mazelib.generate.DungeonRooms import DungeonRooms
from mazelib.generate.Prims import Prims
from PIL import Image, ImageOps

import mazesmith as ms
from errors import raises_error

SAMPLE = Path(__file__).parents[3] / "shared/samples/bits/10x10_maze_list.txt"
TEXTS = ["cells", "blocks", "bits", "micromouse", "movingai", "json"]
MAZE = ms.maze(width=9, height=7, braid=0.3, seed=3)


def block_graph(rows, walls="#"):
    graph = nx.grid_2d_graph(len(rows), len(rows[0]))
    graph.remove_nodes_from([(y, x) for y, x in list(graph) if rows[y][x] in walls])
    return graph


@pytest.mark.parametrize("outer", [True, False])
@pytest.mark.parametrize(
    "generator", [Prims, BacktrackingGenerator, lambda *size: DungeonRooms(*size, rooms=[[(3, 3), (9, 9)]])]
)
@pytest.mark.parametrize("seed", range(5))
def test_mazelibs_mazes_solve_to_the_length_that_networkx_finds(generator, outer, seed):
    theirs = Maze(seed)
    theirs.generator = generator(11, 14)
    theirs.generate()
    theirs.generate_entrances(outer, outer)
    text = theirs.tostring(entrances=True)
    layout = ms.loads(text)
    blocks = nx.shortest_path_length(block_graph(text.splitlines()), tuple(theirs.start), tuple(theirs.end))
    assert layout.size == (14, 11) and 2 * (len(layout.solve()) - 1) + 2 * outer == blocks


@pytest.mark.parametrize("seed", range(20))
def test_any_picture_of_blocks_is_joined_as_its_blocks_are(seed):
    chance = random.Random(seed)
    rows = ["".join(chance.choices(".@T", (6, 2, 1), k=12)) for _ in range(9)]
    text = "\n".join(["type octile", "height 9", "width 12", "map", *rows])
    layout, graph = ms.loads(text), block_graph(rows, "@T")
    places = [(8 - round(y), round(x)) for x, y, _ in layout.centers.tolist()]
    assert {frozenset((places[a], places[b])) for a, b in layout.passages} == set(map(frozenset, graph.edges))
    assert layout.piece_count == nx.number_connected_components(graph)
    assert len(layout.solve()) == 1 + nx.shortest_path_length(
        graph, places[layout.start], places[layout.goal]
    )
    assert layout.dumps("movingai").split() == text.replace("T", "@").split()
    for name in "blocks", "bits", "png", "json":
        assert ms.loads(layout.dumps(name), name).dumps("bits") == layout.dumps("bits")
    assert len(layout.mesh().positions) and len(layout.place(ms.TileSet.starter("cells"))) >= len(graph)


HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "trailing blanks": lambda text: text.replace("\n", " \t \n"),
    "trimmed": lambda text: "".join(line.rstrip() + "\n" for line in text.splitlines()),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "title": lambda text: text if text[0] == "{" else f"# Maze no. 10, for Zoë\n\n{text}",
    "case": lambda text: text if text[0] == "{" else text.swapcase(),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", TEXTS)
def test_text_as_people_save_it_gives_the_same_maze(name, habit, tmp_path):
    clean, saved, path = MAZE.dumps(name), HABITS[habit](MAZE.dumps(name)), tmp_path / "MAZE.TXT"
    path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    assert ms.load(path) == ms.loads(clean)
    assert np.array_equal(ms.load(path).passages, MAZE.passages)


def test_other_orders_and_separators():
    header, *lines = MAZE.dumps("cells").splitlines()
    assert ms.loads("\n".join([header, *reversed(lines)]).replace(" ", ";")) == ms.loads(MAZE.dumps("cells"))
    bits = MAZE.dumps("bits")
    for text, size in ("\n".join(map(",".join, bits.split())), {}), (bits.replace("\n", ""), {"height": 13}):
        assert ms.loads(text, **size) == ms.loads(bits)
    assert ms.loads(MAZE.dumps("blocks", route=True).replace(" ", ".")) == MAZE
    assert ms.loads(MAZE.dumps("micromouse").replace("o", "+")) == MAZE


@pytest.mark.skipif(not SAMPLE.exists(), reason="the samples are not beside the repository")
def test_one_line_of_bits_takes_its_size_from_its_name():
    assert ms.load(SAMPLE).dumps("bits").replace("\n", "") == SAMPLE.read_text()
    with raises_error("parse", parameters=["width", "height"], mentions=[100]):
        ms.loads(SAMPLE.read_text())


def test_the_route_goes_to_the_nearest_of_several_goals():
    layout = ms.loads("o---o---o---o---o\n| G       S   G |\no---o---o---o---o\n")
    assert (list(layout.goals), list(layout.solve()), list(layout.solve(1))) == ([0, 3], [2, 3], [1, 0])
    assert list(ms.loads(layout.dumps("png")).goals) == [0, 3]


def test_a_start_on_a_wall_is_named():
    with raises_error("invalid_parameter", parameters=["start"], mentions=["(1, 0)"]):
        ms.loads("#####\n#S E#\n# ###\n# ###\n#####").solve((1, 0))


def scaled(image, factor=7, method=Image.NEAREST):
    return image.resize((image.width * factor, image.height * factor), method)


def clear_where_light(image):
    result = Image.new("RGBA", image.size)
    result.putalpha(ImageOps.invert(image))
    return result


PICTURES = {
    "one pixel": (lambda image: image, {"format": "png"}),
    "scaled": (scaled, {"format": "gif"}),
    "smoothly scaled": (lambda image: scaled(scaled(image, 4), 3, Image.BILINEAR), {"format": "png"}),
    "margin": (lambda image: ImageOps.expand(scaled(image), (3, 11, 20, 5), 255), {"format": "png"}),
    "whole margin": (lambda image: scaled(ImageOps.expand(image, 2, 255)), {"format": "png"}),
    "alpha": (lambda image: clear_where_light(ImageOps.expand(scaled(image), 9, 255)), {"format": "png"}),
    "colors": (lambda image: ImageOps.colorize(scaled(image), "navy", "wheat"), {"format": "png"}),
    "red walls": (lambda image: ImageOps.colorize(scaled(image), "red", "white"), {"format": "png"}),
    "one bit": (lambda image: scaled(image).convert("1"), {"format": "png"}),
    "jpeg": (lambda image: ImageOps.expand(scaled(image, 5), 13, 255), {"format": "jpeg", "quality": 40}),
    "webp": (scaled, {"format": "webp", "quality": 50}),
}


@pytest.mark.parametrize("habit", PICTURES)
def test_pictures_as_people_save_them_give_the_same_maze(habit):
    blocks = np.array([[letter != "#" for letter in row] for row in MAZE.dumps("blocks").splitlines()])
    (change, options), file = PICTURES[habit], io.BytesIO()
    change(Image.fromarray(blocks.astype(np.uint8) * 255)).save(file, **options)
    assert ms.loads(file.getvalue()) == MAZE


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 0, 0, 0, 0)
    return MAZE.dumps("png")[:12] + header + struct.pack(">I", zlib.crc32(header)) + MAZE.dumps("png")[33:]


CELLS = "1 2\nx=0 y=0 l=1 r=0 u=1 d=1\nx=1 y=0 l=0 r=1 u=1 d=1\n"


@pytest.mark.parametrize(
    ("data", "expectation"),
    [
        ("", raises_error("parse")),
        ("Dear diary", raises_error("parse")),
        (CELLS.replace("l=0", "l=1"), raises_error("parse", location=(3, 9), mentions=["(1, 0)", "(0, 0)"])),
        (CELLS.replace("x=1", "x=0"), raises_error("parse", location=(3, 1), mentions=["(0, 0)"])),
        (CELLS.replace("x=1", "x=2"), raises_error("parse", location=(3, 1), mentions=[0, 1])),
        (CELLS.replace("r=1", "r=2"), raises_error("parse", location=(3, 15), mentions=["r"])),
        (CELLS[:-5], raises_error("parse", location=(3, 20), mentions=["d="])),
        (CELLS[:28], raises_error("parse", location=(2, 24), mentions=["(1, 0)"])),
        (CELLS.replace("1 2", "15000 15000"), raises_error("parse", location=(1, 1), mentions=[15000])),
        (
            CELLS.replace("1 2", "99999999999999999999 9"),
            raises_error("limit", mentions=[250000000]),
        ),
        (
            "type octile\nheight 200000000\nwidth 200000000\nmap\n.",
            raises_error("limit", mentions=[200000000]),
        ),
        (
            "type octile\nheight 9000\nwidth 2\nmap\n..\n.",
            raises_error("parse", location=(6, 2), mentions=[1]),
        ),
        (MAZE.dumps("blocks")[:-6], raises_error("parse", location=(15, 15))),
        (MAZE.dumps("blocks")[:180], raises_error("parse", location=(9, 20))),
        (MAZE.dumps("blocks").replace("E", "?"), raises_error("parse", location=(2, 18), mentions=["'?'"])),
        (MAZE.dumps("blocks").replace("E", "S"), raises_error("parse", mentions=[2, 18])),
        (MAZE.dumps("bits")[:-4], raises_error("parse", location=(13, 15), mentions=[14])),
        (MAZE.dumps("micromouse")[: 38 * 6], raises_error("parse", location=(6, 38))),
        (MAZE.dumps("micromouse").replace("---", "- -", 1), raises_error("parse", location=(1, 3))),
        (MAZE.dumps("json")[:-9], raises_error("parse", mentions=[1, len(MAZE.dumps("json")) - 9])),
        (
            MAZE.dumps("json").replace('"mazesmith_layout":1', '"mazesmith_layout":9'),
            raises_error("parse", mentions=[9]),
        ),
        *((MAZE.dumps(name)[:900], raises_error("parse")) for name in ("png", "jpg", "webp")),
        (huge_png(), raises_error("limit", mentions=[60000])),
    ],
    ids=lambda value: "" if isinstance(value, str | bytes) and len(value) > 50 else None,
)
def test_a_bad_file_is_refused_with_the_place_and_cause(data, expectation):
    with expectation:
        ms.loads(data)


def test_goals_in_any_order_are_stored():
    layout = ms.loads("#######\n#S    #\n# ### #\n#E    #\n#####E#\n")
    assert ms.loads(layout.dumps("json")).goals.tolist() == layout.goals.tolist() == [0, 2]
