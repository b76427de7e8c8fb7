import base64
import io
import itertools
import json
import math
import zlib
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
import pytiled_parser
from PIL import Image

import mazesmith as ms
from errors import raises_error
from solids import solid, union
from test_tiles import walk

STYLES = [
    {"style": "rooms"},
    {"style": "partition"},
    {"style": "partition", "maze": True},
    {"style": "cells"},
    {"style": "caves"},
]


@pytest.mark.parametrize("recipe", STYLES, ids=str)
def test_networkx_plays_the_level_to_its_end(recipe):
    for seed in range(25):
        dungeon = ms.dungeon(seed=seed, levels=1 + seed % 3, locks=1 + seed % 5, **recipe)
        graph, locks = nx.Graph(dungeon.passages.tolist()), dungeon.locks
        assert {frozenset(lock.passage) for lock in locks} <= set(map(frozenset, nx.bridges(graph)))
        graph.remove_edges_from(lock.passage for lock in locks)
        for lock in locks:
            assert {lock.key, lock.passage[0]} <= nx.node_connected_component(graph, dungeon.start)
            graph.add_edge(*lock.passage)
        assert nx.is_connected(graph) and dungeon.start in dungeon.rooms[0].cells
        rooms = nx.Graph(
            (number, other) for number, room in enumerate(dungeon.rooms) for other in room.neighbors
        )
        assert [room.distance for room in dungeon.rooms] == [
            nx.shortest_path_length(rooms, 0, own) for own in range(len(dungeon.rooms))
        ]


def test_seeds_give_the_dungeons_that_they_gave():
    text = "".join(ms.dungeon(levels=2, locks=2, **recipe).dumps("dungeon", level=2) for recipe in STYLES)
    assert zlib.crc32(text.encode()) == 3798778874


@pytest.mark.parametrize(
    ("recipe", "expectation"),
    [
        ({"min": (9, 4)}, raises_error("parameter_conflict", parameters=["min", "max"], mentions=[9, 7])),
        (
            {"min": (4, 4), "max": (4, 4)},
            raises_error("parameter_conflict", parameters=["min", "max"], mentions=[4]),
        ),
        ({"spacing": (5, 3)}, raises_error("parameter_conflict", parameters=["spacing"], mentions=[5, 3])),
        ({"rooms": 0}, raises_error("invalid_parameter", parameters=["rooms"], mentions=[1, 0])),
        (
            {"rooms": 2, "levels": 3},
            raises_error("parameter_conflict", parameters=["rooms", "levels"], mentions=[2, 3]),
        ),
        ({"locks": 11}, raises_error("parameter_conflict", parameters=["locks", "rooms"], mentions=[11, 10])),
        (
            {"style": "partition", "rooms": 50, "width": 10, "height": 10},
            raises_error("unsatisfiable", mentions=[50, 10, 1]),
        ),
        (
            {"style": "cells", "rows": 1000, "columns": 1000},
            raises_error("limit", parameters=["rows", "columns", "levels"], mentions=[1000000]),
        ),
        ({"rooms": 100_000, "max": (999, 999)}, raises_error("limit", mentions=[100000, 250000000])),
        ({"min": 5}, raises_error("invalid_parameter", parameters=["min"], mentions=[5])),
    ],
)
def test_what_cannot_be_made_is_refused_with_the_numbers(recipe, expectation):
    with expectation:
        ms.dungeon(**recipe)


def test_text_and_bytes_agree_and_text_reads_back():
    dungeon = ms.dungeon()
    text = dungeon.dumps("dungeon")
    assert dungeon.dumps("bytes") == bytes(".x#o".index(letter) for letter in text.replace("\n", ""))
    read = ms.loads(f"My dungeon\r\n\r\n{text.upper()}".replace("\n", " \n"))
    assert read.dumps("dungeon") == text and {frozenset(room.cells) for room in read.rooms} == {
        frozenset(room.cells) for room in dungeon.rooms
    }
    for data, expectation in (
        ("..#\n.##\n...\n...", raises_error("parse", parameters=["format"], mentions=["blocks", "dungeon"])),
        ("xxx\nxx", raises_error("parse", location=(2, 3))),
    ):
        with expectation:
            ms.loads(data)
    with raises_error("parameter_conflict", parameters=["level"]):
        ms.dungeon(levels=2).dumps("dungeon")


def test_pytiled_reads_the_tiled_map(tmp_path):
    dungeon = ms.dungeon(levels=2, locks=1)
    dungeon.save(tmp_path / "level.tmj")
    read = pytiled_parser.parse_map(tmp_path / "level.tmj")
    (tileset,) = read.tilesets.values()
    assert Image.open(tmp_path / tileset.image).size == (tileset.image_width, tileset.image_height)
    for level, layer in enumerate(read.layers[:2], 1):
        letters = {"corridor": "#", "door": "o", "locked_door": "o"}
        rows = [
            "".join(letters.get(tileset.tiles[gid - 1].class_, "x") if gid else "." for gid in row)
            for row in layer.data
        ]
        assert rows == dungeon.dumps("dungeon", level=level).split()
    markers = {own.name: own for layer in read.layers[2:] for own in layer.tiled_objects}
    x, y, _ = dungeon.centers[dungeon.locks[0].key]
    assert (
        tuple(markers["Key 1"].coordinates) == (16 * x + 8, 16 * (dungeon.size[1] - y) - 8)
        and markers["Door 1"].properties["locked"]
    )
    ms.maze(width=3, height=2).save(tmp_path / "maze.tmj")
    assert tuple(pytiled_parser.parse_map(tmp_path / "maze.tmj").map_size) == (7, 5)


def test_a_tabletop_map_has_closed_walls_and_doors_between_them():
    dungeon = ms.dungeon(locks=2)
    table = json.loads(dungeon.dumps("uvtt", pixels=20))
    image, size = Image.open(io.BytesIO(base64.b64decode(table["image"]))), table["resolution"]["map_size"]
    assert image.size == (20 * size["x"], 20 * size["y"]) and len(table["portals"]) == len(dungeon.doors)
    corners = {(at["x"], at["y"]) for line in table["line_of_sight"] for at in line}
    assert all(line[0] == line[-1] for line in table["line_of_sight"]) and all(
        sum(image.getpixel((20 * x, 20 * y))) < 500 for x, y in corners
    )
    ends = [
        [(at["x"], at["y"]) for at in pair]
        for line in table["line_of_sight"]
        for pair in itertools.pairwise(line)
    ]
    on_walls = {
        tuple(at) for a, b in ends for at in np.linspace(a, b, 2 * round(math.dist(a, b)) + 1).round(1)
    }
    for portal in table["portals"]:
        assert (portal["position"]["x"], portal["position"]["y"]) not in on_walls
        assert portal["closed"] and {(at["x"], at["y"]) for at in portal["bounds"]} <= on_walls


def test_a_drawing_has_a_colour_and_a_legend_for_each_role():
    dungeon = ms.dungeon(rooms=30, levels=2)
    svg = ElementTree.fromstring(dungeon.dumps("svg"))
    assert {"Floor 1", "Floor 2", *map(str.title, ms.roles())} <= {element.text for element in svg}
    assert set(ms.roles().values()) <= {
        color for _, color in Image.open(io.BytesIO(dungeon.dumps("png"))).getcolors(1 << 20)
    }
    assert "Floor 1" not in dungeon.dumps("svg", level=2)


def test_the_mesh_knows_each_floors_role_and_a_player_can_walk_it():
    dungeon, tileset = ms.dungeon(rooms=4, levels=2), ms.TileSet.starter()
    mesh = dungeon.mesh()
    for room, number in zip(dungeon.rooms, dungeon.room_roles, strict=True):
        assert set(mesh.attributes["role"][np.isin(mesh.attributes["cell"], room.cells)]) == {number}
        assert list(ms.roles())[number] == room.role
    heights = walk(union(map(solid, dungeon.collision(tileset))), dungeon.route_line(**tileset.look()).points)
    assert heights[-1] == pytest.approx(3.2, abs=0.01)
