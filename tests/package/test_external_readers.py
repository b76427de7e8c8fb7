"""Exported files as Foundry, Tiled and PDF readers interpret them."""

import itertools
import json
import os
import re
import shutil
import subprocess
from collections import Counter

import numpy as np
import pypdf
import pytest
from PIL import Image

import mazesmith as ms
from errors import raises_error
from maps import made


def import_foundry_walls(document):
    """Model Foundry's importer, which adds two connectors where a polyline ends at another's start."""
    polylines = [[(point["x"], point["y"]) for point in line] for line in document["line_of_sight"]]
    walls = [segment for line in polylines for segment in itertools.pairwise(line)]
    for first, second in itertools.permutations(polylines, 2):
        if first[-1] == second[0]:
            walls += [(first[-1], second[0])] * 2
    return walls


@pytest.mark.parametrize(
    "recipe",
    [
        {},
        {"entrance": "none"},
        {"width": 1, "height": 1, "entrance": "none"},
        {"braid": 1.0, "rooms": 4},
        {"algorithm": "division", "entrance": "none", "loops": 30},
        {"algorithm": "prim", "sparseness": 0.6},
        {"outline": "diamond", "center_room": 4, "algorithm": "kruskal"},
    ],
    ids=str,
)
def test_foundry_imports_each_wall_once(recipe):
    for seed in range(1, 6):
        layout = ms.maze(seed=seed, **recipe)
        document = json.loads(layout.dumps("uvtt", pixels=20))
        lines = layout.wall_lines(cell_size=1)
        top = document["resolution"]["map_size"]["y"]
        points = lines.points[:, :2] * (1, -1) + (1.5, top - 1.5)
        expected = Counter(
            frozenset(map(tuple, segment))
            for line in np.split(points, np.cumsum(lines.sizes)[:-1])
            for segment in itertools.pairwise(line)
        )
        assert Counter(map(frozenset, import_foundry_walls(document))) == expected


def test_foundry_imports_273_walls_for_the_default_maze():
    assert len(import_foundry_walls(json.loads(ms.maze().dumps("uvtt")))) == 273


@pytest.mark.parametrize(("width", "pixels", "expected"), [(5, 0, 70), (5, 8, 20), (5, 33, 33), (500, 0, 20)])
def test_foundry_grid_has_at_least_20_pixels(width, pixels, expected):
    document = json.loads(ms.maze(width=width, height=2).dumps("uvtt", pixels=pixels))
    assert document["resolution"]["pixels_per_grid"] == expected


def test_uvtt_map_that_exceeds_the_image_limit_is_rejected():
    with raises_error("limit", mentions=[20, 640000, 801]):
        ms.maze(width=799, height=799).dumps("uvtt")
    with raises_error("limit", parameters=["pixels"], mentions=[727, 4000]):
        ms.maze().dumps("uvtt", pixels=4000)


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs tmxrasterizer from Tiled")
@pytest.mark.parametrize(
    ("width", "height", "row_count", "scale"),
    [(42, 48, 6, 1), (54, 62, 5, 1), (55, 64, 6, 2), (54, 63, 5, 2), (55, 61, 6, 2)],
)
def test_tiled_renders_hexagons_where_the_map_image_has_them(width, height, row_count, scale, tmp_path):
    colors = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}
    for name, color in colors.items():
        pixels = np.zeros((height, width, 4), np.uint8)
        pixels[20:-20, 10:-15] = (*color, 255)
        Image.fromarray(pixels).save(tmp_path / f"{name}.png")
    tiles = [(name, "a " * 6, {"pictures": [f"{name}.png"], "spin": False}) for name in colors]
    tileset = ms.TileSet.from_json(made(*tiles, grid="hex").to_json(), tmp_path)
    tilemap = ms.tilemap(tileset, width=12, height=row_count)
    tilemap.save(tmp_path / "map.tmj")
    subprocess.run(
        ["tmxrasterizer", tmp_path / "map.tmj", tmp_path / "rendered.png"],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        check=True,
        capture_output=True,
        timeout=60,
    )
    rendered = np.array(Image.open(tmp_path / "rendered.png").convert("RGBA"))
    expected = tilemap.pixels()
    # The map image rounds the shift of odd rows down by half a pixel, so the last subpixel is compared.
    assert np.array_equal(rendered[scale - 1 :: scale, scale - 1 :: scale], expected)


@pytest.mark.parametrize(
    "title", ["", " ", " \t\n", "\u200b", "\u0301", "W" * 4000], ids=lambda text: repr(text[:3])
)
def test_book_has_only_finite_numbers(title, tmp_path):
    ms.puzzle_book(tmp_path / "book.pdf", title=title, count=2)
    pages = pypdf.PdfReader(tmp_path / "book.pdf", strict=True).pages
    assert "Maze 1" in pages[0].extract_text()
    for page in pages:
        operations = page.get_contents().operations
        assert not [operator for _, operator in operations if re.search(rb"(?i)inf|nan", operator)]
        assert all(0 < operands[1] < 100 for operands, operator in operations if operator == b"Tf")
