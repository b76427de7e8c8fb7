"""Decides what happens when a setting or a marker changes: a rebuild at once, or an offer on the panel."""

from typing import Any

import bpy

import mazesmith as ms

from . import elements, maze_object, scene_changes, surfaces, updates
from .direction import route
from .maps import map_object
from .messages import describe_error
from .recipe import Request

# Up to here a rebuild fits inside the update callback, so it shares the setting's undo step.
MOST_LIVE_FACES = 250_000
FACES_PER_CELL, FACES_PER_SOURCE_FACE = 4, 12

# The number of objects in the file when each maze was last active, by its `session_uid`.
_object_counts: dict[int, int] = {}


def apply(settings: Any, values: dict[str, Any]) -> None:
    """Changes several settings, with one rebuild at the end."""
    with updates.paused():
        for name, value in values.items():
            setattr(settings, name, value)
    settings_changed(settings.id_data)


def inputs_changed(settings: Any, *, new_block: bool) -> None:
    """The shape has changed, or with `new_block` the object or image that the layout is made from."""
    if not updates.is_paused():
        if new_block and maze_object.find(_as_object(settings.id_data)):
            settings.id_data.mazesmith.new_inputs = True
        apply(settings, surfaces.fitted_sizes(settings))


def settings_changed(owner: Any) -> None:
    map_object.settings_changed(owner)
    if updates.is_paused() or not _as_object(owner) or maze_object.find(owner) != owner:
        return
    data = owner.mazesmith
    data.error = data.fault = ""
    if maze_object.obstacle(owner):
        return
    try:
        if not _rebuild_now(owner):
            maze_object.update_parts(owner)
            if data.new_ends:
                _rebuild_now(owner)
    except ms.Error as error:
        data.error = describe_error(error)
        route.note_fault(owner, error, Request.of(data.settings).look["cell_size"])


def is_small(maze: Any, request: Request) -> bool:
    settings = maze.mazesmith.settings
    if maze.mazesmith.fixed:
        return bool(FACES_PER_CELL * maze.mazesmith.cells <= MOST_LIVE_FACES)
    if request.recipe.get("shape") != "mesh" or request.marble:
        return request.check()[0] <= MOST_LIVE_FACES
    # Modifiers may give an object far more faces than it has itself.
    before = len(maze.data.polygons) if settings.surface == "OBJECT" else 0
    return max(before, FACES_PER_SOURCE_FACE * surfaces.face_count(settings)) <= MOST_LIVE_FACES


def _rebuild_now(maze: Any) -> bool:
    request = Request.of(maze.mazesmith.settings)
    if request.check()[1] or not maze.mazesmith.live or not is_small(maze, request):
        return False
    if maze_object.is_current(maze) or maze_object.note_hand_edits(maze):
        return False
    maze_object.rebuild_now(maze)
    return True


def _as_object(block: Any) -> Any:
    return block if isinstance(block, bpy.types.Object) else None


def _follow_elements(changes: scene_changes.SceneChanges) -> None:
    """Updates a maze or dungeon once the user has edited, duplicated or deleted one of its elements."""
    if updates.is_paused():
        return
    changed = [change.obj for change in changes.objects]
    active = bpy.context.view_layer.objects.active
    owners = {obj.parent for obj in changed if elements.has_unread_edits(obj, is_active=obj == active)}
    if (owner := maze_object.find(active)) and _has_object_count_changed(owner):
        owners.add(owner)
    for owner in owners:
        if owner and maze_object.find(owner) == owner and not maze_object.obstacle(owner):
            settings_changed(owner)


def _has_object_count_changed(owner: bpy.types.Object) -> bool:
    """Deleting an object reports no update for it, so the count of objects stands in."""
    count = len(bpy.data.objects)
    previous_count = _object_counts.get(owner.session_uid, count)
    _object_counts[owner.session_uid] = count
    return count < previous_count


def _follow_curves(changes: scene_changes.SceneChanges) -> None:
    """A route follows its curve when either that or its maze is moved."""
    scene = changes.scene
    changed = [change.obj for change in changes.objects if change.is_transform or change.is_geometry]
    mazes = {
        obj for obj in changed if obj and obj.mazesmith.kind == "MAZE" and obj.mazesmith.maze.route_curve
    }
    for curve in (obj for obj in changed if obj and obj.type == "CURVE" and obj.mazesmith.kind == "NONE"):
        mazes.update(maze_object.drawn_by(curve, scene.objects))
    for maze in (maze for maze in mazes if not maze.library and scene == bpy.context.scene):
        data, inputs = maze.mazesmith, Request.of(maze.mazesmith.settings).inputs
        if "curve" in inputs and data.curve != (digest := route.digest(data.maze, inputs["curve"])):
            data.curve, data.new_inputs = digest, True
            settings_changed(maze)


def _forget_object_counts(*_: object) -> None:
    """An undo is no deletion. Updating for it would change data that no undo step records."""
    _object_counts.clear()


LISTENERS = _follow_elements, _follow_curves
HISTORY_EVENTS = "undo_pre", "undo_post", "redo_pre", "redo_post", "load_post"


def register() -> None:
    scene_changes.listeners.extend(LISTENERS)
    for event in HISTORY_EVENTS:
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(_forget_object_counts))


def unregister() -> None:
    for event in HISTORY_EVENTS:
        getattr(bpy.app.handlers, event).remove(_forget_object_counts)
    for listener in LISTENERS:
        scene_changes.listeners.remove(listener)
