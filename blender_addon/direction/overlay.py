"""Marks in the viewport: pinned walls, the wall under the pointer, and where a drawn route goes wrong."""

import functools
import itertools
import json
import math
from collections.abc import Sequence
from typing import Any

from bpy_extras import view3d_utils
from mathutils import Vector

from .. import maze_object
from . import pins

OPEN, SHUT, HOVERED, FAULT = (0.2, 0.7, 1, 1), (1, 0.55, 0.05, 1), (1, 1, 1, 1), (1, 0.1, 0.1, 1)


def _draw_loops(loops: Sequence[Sequence[Any]], color: tuple[float, ...], width: float) -> None:
    # Only a Blender with a window can draw.
    import gpu
    from gpu_extras.batch import batch_for_shader

    ends = [
        Vector(end).to_3d() for loop in loops for pair in itertools.pairwise([*loop, loop[0]]) for end in pair
    ]
    if ends:
        shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width)
        shader.uniform_float("color", color)
        gpu.state.blend_set("ALPHA")
        batch_for_shader(shader, "LINES", {"pos": ends}).draw(shader)
        gpu.state.blend_set("NONE")


def draw_hovered(context: Any, maze: Any, corners: list[Any]) -> None:
    """In the pixels of the window."""
    region = context.region
    seen = (
        view3d_utils.location_3d_to_region_2d(region, context.region_data, maze.matrix_world @ Vector(at))
        for at in corners
    )
    if loop := [at + Vector((region.x, region.y)) for at in seen if at]:
        _draw_loops([loop], HOVERED, 2)


@functools.lru_cache(maxsize=1)
def _pinned(maze: Any, *_: str) -> list[tuple[Any, bool]]:
    walls = pins.bare(pins.stored(maze))
    found = maze_object.layout_of(maze).wall_corners(walls, **maze_object.built(maze).look)
    return [(corners, wall["open"]) for corners, wall in zip(found, walls, strict=True) if corners]


def draw_pins(maze: Any) -> None:
    """A passage is marked on the floor, and a wall along its top."""
    walls = _pinned(maze, maze.mazesmith.pins, maze.mazesmith.built)
    for is_open, color, part in (True, OPEN, slice(2)), (False, SHUT, slice(2, 4)):
        lines = [
            [maze.matrix_world @ Vector(at) for at in own[part]] for own, state in walls if state == is_open
        ]
        _draw_loops(lines, color, 5)


def draw_fault(context: Any) -> None:
    """For the active maze, or the one whose route is the active curve."""
    maze = maze_object.find(context.active_object)
    if maze and maze.mazesmith.error and maze.mazesmith.fault:
        look = maze_object.built(maze).look
        middle = Vector(json.loads(maze.mazesmith.fault)) + Vector((0, 0, look["wall_height"]))
        turns = (math.tau * step / 32 for step in range(32))
        ring = [middle + Vector((math.cos(turn), math.sin(turn), 0)) * look["cell_size"] for turn in turns]
        _draw_loops([[maze.matrix_world @ at for at in ring]], FAULT, 5)
