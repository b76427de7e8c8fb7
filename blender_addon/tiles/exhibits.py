"""The mazes on which a set is tested. They are ordinary mazes with a fixed layout."""

from typing import Any

import bpy
from mathutils import Vector

from .. import maze_object, updates
from . import guides, model

# How far below the top of the set each one starts, in cells.
DROPS = {"Maze": 8, "Stairs": 12.5, "Ceiling": 16}


def of(tileset: Any) -> dict[str, Any]:
    collection = tileset.mazesmith.tests
    mazes = (obj for obj in collection.objects if maze_object.find(obj) == obj) if collection else ()
    return {maze.mazesmith.exhibit: maze for maze in mazes if maze.mazesmith.maze.tileset == tileset}


def lowest(tileset: Any) -> float:
    """The least y that a set and its tests take up."""
    data = tileset.mazesmith
    rows = [piece.guide.location.y for piece in model.pieces(tileset) if piece.guide]
    return float(min([data.origin[1] - max(DROPS.values()) * data.cell_size, *rows]))


def build(context: Any, tileset: Any) -> list[Any]:
    """Adds those that are missing, to the right of the set."""
    data = tileset.mazesmith
    if not data.tests:
        data.tests = bpy.data.collections.new(f"{tileset.name} Test")
    if data.tests not in context.scene.collection.children_recursive:
        context.scene.collection.children.link(data.tests)
    existing = of(tileset)
    for name, layout, ceiling in model.parsed(model.described(tileset)).exhibits():
        if name not in existing:
            maze = maze_object.new(f"{tileset.name} Test {name}", data.tests, "STONE")
            offset = Vector((guides.COLUMNS * guides.SPACING.x + 0.5, -DROPS[name], 0))
            maze.location, maze.mazesmith.exhibit = Vector(data.origin) + offset * data.cell_size, name
            with updates.paused():
                maze.mazesmith.maze.tileset, maze.mazesmith.maze.ceiling = tileset, ceiling
                maze.mazesmith.maze.palette = "STONE"
            maze_object.adopt(maze, layout)
    return list(of(tileset).values())


def update(tileset: Any) -> None:
    """More variants may take more copies of a maze to show."""
    if existing := of(tileset):
        for name, layout, _ in model.parsed(model.described(tileset)).exhibits():
            maze = existing.get(name)
            is_free = maze and not maze_object.obstacle(maze) and not maze_object.note_hand_edits(maze)
            if is_free and existing[name].mazesmith.layout != layout.to_bytes():
                maze_object.adopt(maze, layout)
