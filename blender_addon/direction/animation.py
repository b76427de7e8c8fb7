"""Keeps the animated parts of a maze in step with it."""

import json
from typing import Any

import bpy

import mazesmith as ms

from .. import hand_edits, parts
from ..messages import describe_error
from ..recipe import Values
from . import camera, carving


def update(maze: Any, existing: dict[str, Any], layout: ms.Layout, look: Values, *, is_new: bool) -> str:
    """Returns what went wrong, or an empty string."""
    try:
        if part := parts.unless_edited(existing.get("CARVING"), hand_edits.found):
            if is_new or not part.mazesmith.fingerprint:
                carving.update(maze, part, layout, look)
            carving.use_materials(maze, part)
        settings = maze.mazesmith.settings
        walk = json.dumps([layout.start, layout.goal, settings.method, settings.walk_speed])
        if (part := parts.unless_edited(existing.get("CAMERA"), camera.is_edited)) and (
            is_new or part.mazesmith.walk != walk
        ):
            camera.update(maze, part, layout, look, bpy.context.scene)
            part.mazesmith.walk = walk
    except ms.Error as error:
        return describe_error(error)
    return ""
