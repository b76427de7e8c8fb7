"""The benchmark's part for what only the Python package offers, and its peer there."""

import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator
from numpy.typing import NDArray

import mazesmith as ms

PEAK = """
import resource, sys, mazesmith as ms
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
before = peak()
ms.maze(width=10_000, height=10_000)
print(f"\\nA 10,000x10,000 backtracker maze peaks at {(peak() - before) / 1e8:.2f} bytes a cell (target 3).")
"""


def torus(size: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Positions, and `size` squared quads."""
    around, across = np.mgrid[:size, :size] * 2 * np.pi / size
    radius = size * (2 + np.cos(across))
    positions = np.stack([radius * np.cos(around), radius * np.sin(around), size * np.sin(across)], axis=-1)
    first = np.arange(size * size).reshape(size, size)
    quads = np.stack(
        [np.roll(first, shift, (0, 1)) for shift in ((0, 0), (-1, 0), (-1, -1), (0, -1))], axis=-1
    )
    return positions.reshape(-1, 3), quads.reshape(-1, 4)


def calls(size: int) -> dict[str, Callable[[], object]]:
    make = partial(ms.maze, width=size, height=size)
    layout, (positions, quads) = make(), torus(size)
    on_mesh = partial(ms.maze_on_mesh, positions, quads)
    return {
        "maze()": make,
        "stats()": layout.stats,
        "edited(), one wall": partial(layout.edited, [{"cell": 5, "side": 1, "open": True}]),
        "carving()": layout.carving,
        "wall_pieces()": layout.wall_pieces,
        "walk(), a frame a cell": partial(layout.walk, frames_per_cell=1),
        "marble(), a quarter of the cells": partial(
            ms.marble, size_x=0.95 * size + 1, size_y=0.95 * size + 1, ball=0.5, clearance=0.2
        ),
        "passages": lambda: layout.passages,
        "walls": lambda: layout.walls,
        "wall_lines()": layout.wall_lines,
        **{
            f"place(), {scheme}": partial(layout.place, ms.TileSet.starter(scheme))
            for scheme in ("cells", "blocks", "walls")
        },
        "maze_on_mesh()": on_mesh,
        "maze_on_mesh(), shuffled": partial(
            ms.maze_on_mesh, positions, np.random.default_rng(1).permutation(quads)
        ),
        "maze_on_mesh().mesh()": lambda: on_mesh().mesh(),
    }


if __name__ == "__main__":
    # First, since a child starts with its parent's peak.
    if sys.platform != "win32":
        subprocess.run([sys.executable, "-c", PEAK], check=True)
    sizes = {size: calls(size) for size in (20, 100, 1000)}
    print("\n| Python, ms | 20x20 | 100x100 | 1000x1000 |\n|---|---|---|---|")
    for name in sizes[20]:
        times = [
            min(timeit.repeat(jobs[name], number=1, repeat=1 + 2000 // size)) for size, jobs in sizes.items()
        ]
        print(f"| `{name}` | {' | '.join(f'{1000 * time:.3g}' for time in times)} |")
    ours, peer = (
        min(timeit.repeat(job, number=1, repeat=5))
        for job in (sizes[100]["maze()"], BacktrackingGenerator(100, 100).generate)
    )
    print(f"\nAt 100x100, `maze()` is {peer / ours:,.0f} times as fast as the backtracker of mazelib.")
