"""Writes the solid of a marble maze to a file."""

from pathlib import Path

import bpy

import mazesmith as ms

from .. import maze_object, mesh_files
from ..recipe import Request


def save_solid(maze: bpy.types.Object, path: Path, file_format: str, file_scale: float) -> None:
    """Raises `ms.Error` unless the object is a marble maze in which the ball can reach the goal."""
    sizes, is_hand_edited = maze_object.built(maze).marble, maze_object.note_hand_edits(maze)
    # A mesh that was edited by hand follows neither its settings nor its layout, and is written as it is.
    if not sizes or not (is_hand_edited or maze_object.is_current(maze)):
        problem = Request.of(maze.mazesmith.settings).check()[1] or maze.mazesmith.error
        raise ms.Error(problem or "Switch Marble Maze on and build it first")
    layout = maze_object.shown_layout(maze)
    if not is_hand_edited:
        layout.solve()
    if mesh_files.is_modified(maze):
        mesh_files.save_object(maze, path, file_format, file_scale)
    else:
        ms.marble(layout, **sizes).save(path, file_format, scale=file_scale)
