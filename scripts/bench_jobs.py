"""The jobs that are timed through every interface, each at three sizes."""

import itertools
import json
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import mazesmith as ms
from workspace import CACHE, ROOT

# Small, usual, and ten times that, as the side of a square.
SIDES = 32, 316, 1000
Values = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """Makes something from a recipe. With a `step`, just that step is timed on the result."""

    name: str
    recipe: Values
    make: str = "maze"
    step: str = ""
    options: Values = field(default_factory=dict)
    format: str = ""
    set: str = ""


def _choices(group: str, name: str) -> list[str]:
    parameter = next(own for own in ms.parameters()[group] if own["name"] == name)
    return [choice["name"] for choice in parameter["choices"]]


def ragged() -> Any:
    """A mask of blobs with frayed edges."""
    y, x = np.mgrid[:200, :200] / 200
    return np.sin(23 * x) * np.cos(17 * y) + np.random.default_rng(7).normal(0, 0.15, x.shape) > -0.6


def _set_of_variants(count: int) -> Path:
    """Tiles with random sides, which four turns make into about `count` variants."""
    dice, path = random.Random(7), CACHE / "variants.json"
    tiles = [{"name": str(n), "spin": True, "sides": dice.choices("abcde", k=4)} for n in range(count // 4)]
    path.write_text(json.dumps({"mazesmith_tileset": 1, "name": "Many", "scheme": "map", "tiles": tiles}))
    return path


def _mazes(side: int) -> Iterator[tuple[str, Values]]:
    cells = side * side
    yield from ((f"`{name}`", {"algorithm": name}) for name in _choices("maze", "algorithm"))
    yield from ((f"`{name}`", {"shape": name}) for name in _choices("maze", "shape")[1:-1])
    for algorithm in "backtracker", "kruskal", "eller":
        yield f"`{algorithm}`, 4 cells high", {"algorithm": algorithm, "width": cells // 4, "height": 4}
    for algorithm in "backtracker", "breadth_first", "prim", "wilson":
        yield f"`{algorithm}`, bias 0.95", {"algorithm": algorithm, "bias": 0.95}
    turns = np.linspace(0, 6 * math.pi, 200)
    spiral = side / 2 + 0.45 * side * (1 - turns / 22) * np.array([np.cos(turns), np.sin(turns)])
    pins = [{"cell": cell, "side": 1, "open": cell % 2 == 0} for cell in range(7, cells - side, 997)]
    yield from {
        "round outline": {"outline": "circle"},
        "ragged mask": {"mask": (ms.maze(mask=ragged()).recipe or {})["mask"]},
        "4 floors": {"levels": 4, "width": side // 2, "height": side // 2},
        "braid": {"braid": 0.5},
        "loops": {"loops": cells // 20},
        "sparseness": {"sparseness": 0.5},
        "straightness": {"straightness": 0.5},
        "rooms": {"rooms": cells // 100},
        "weave": {"weave": 0.5},
        "labyrinth": {"labyrinth": True},
        "mirrored": {"symmetry": "mirror_x"},
        "wrapped": {"wrap": "both"},
        "farthest ends": {"entrance": "farthest"},
        "drawn route": {"curve": spiral.T.tolist()},
        "pins": {"pins": pins},
        "difficulty": {"difficulty": 0.3},
        "route length": {"route_length": cells // 8},
        "endless": {"endless": True, "width": 16, "height": 16, "chunks": [side // 16] * 2},
    }.items()


def _groups(side: int) -> dict[str, Callable[[], list[Job]]]:
    size = {"width": side, "height": side, "seed": 77}
    # This many rings hold about as many cells as the square.
    maze = size | {"rings": side * 5 // 9}
    # Universal VTT holds at most 640,000 squares.
    half_size_maze = maze | {"width": side // 2, "height": side // 2}
    rooms = {"rooms": side * side // 100, "rows": side // 10, "columns": side // 10, "seed": 77}
    formats = [own for own in ms.formats() if own["name"] not in ("dungeon", "bytes")]
    maps = ROOT / "tile_library/maps"
    return {
        "mazes": lambda: [Job(name, maze | changes) for name, changes in _mazes(side)],
        "solvers": lambda: [
            Job(f"`{method}`", maze | {"algorithm": "wilson"}, step="solve", options={"method": method})
            for method in _choices("route", "method")
        ],
        "meshes": lambda: [
            Job(
                f"`{shape}`, `{topology}`",
                maze | {"shape": shape},
                step="mesh",
                options={"topology": topology},
            )
            for shape, topology in [
                ("square", "per_cell"),
                *zip(_choices("maze", "shape")[:-1], itertools.repeat("merged")),
            ]
        ],
        "writers": lambda: [
            Job(
                f"`{own['name']}`",
                half_size_maze if own["name"] == "uvtt" else maze,
                step="write",
                format=own["name"],
            )
            for own in formats
        ],
        "readers": lambda: [
            Job(f"`{own['name']}`", maze, step="read", format=own["name"])
            for own in formats
            if own["is_read"]
        ],
        "styles": lambda: [
            Job(
                f"`{style}`",
                {
                    name: rooms[name]
                    for name in ("seed", *(("rows", "columns") if style == "cells" else ("rooms",)))
                }
                | {"style": style},
                "dungeon",
            )
            for style in _choices("dungeon", "style")
        ],
        "maps": lambda: [
            Job("Countryside", size, "tilemap", set=str(maps / "Countryside")),
            Job(
                "Countryside, joined roads", size | {"path": "road"}, "tilemap", set=str(maps / "Countryside")
            ),
            Job(
                "Castle Town",
                size | {"width": side // 2, "height": side // 2, "path": "street"},
                "tilemap",
                set=str(maps / "Castle Town"),
            ),
            Job("400 variants", size, "tilemap", set=str(_set_of_variants(400))),
        ],
    }


def of(group: str) -> list[tuple[Job, ...]]:
    """Each job of a group, at each size."""
    return list(zip(*(_groups(side)[group]() for side in SIDES), strict=True))
