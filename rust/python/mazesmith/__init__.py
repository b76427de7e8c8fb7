"""Mazes as layouts, routes and watertight meshes.

>>> import mazesmith as ms
>>> layout = ms.maze(width=30, height=20, seed=7)
>>> route, mesh = layout.solve(), layout.mesh(wall_height=3.0)
"""

from ._native import (
    Error,
    Job,
    Layout,
    Lines,
    Mesh,
    Placements,
    Problem,
    Tile,
    TileSet,
    Walls,
    __version__,
    check,
    clashes,
    digests,
    formats,
    from_pixels,
    load,
    loads,
    maze,
    maze_on_mesh,
    parameters,
    puzzle_book,
    rasterize,
    schemes,
)

__all__ = [
    "Error",
    "Job",
    "Layout",
    "Lines",
    "Mesh",
    "Placements",
    "Problem",
    "Tile",
    "TileSet",
    "Walls",
    "__version__",
    "check",
    "clashes",
    "digests",
    "formats",
    "from_pixels",
    "load",
    "loads",
    "maze",
    "maze_on_mesh",
    "parameters",
    "puzzle_book",
    "rasterize",
    "schemes",
]
