"""The curve that a maze's route follows."""

import json
import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import NDArray

import mazesmith as ms

from .. import hand_edits, mesh_data, updates
from ..evaluation import world

# On a curve that was added for a maze: that maze's reach along x and y when the curve last fitted it.
TAG = "mazesmith_reach"


def curve_of(settings: Any) -> Any:
    """A curve that was deleted from the scene lives on in the setting, and counts as none."""
    return settings.route_curve if settings.route_curve and settings.route_curve.users_collection else None


def reach(recipe: dict[str, Any], cell_size: float) -> list[float]:
    counts = [recipe["rings"]] * 2 if recipe["shape"] == "circle" else [recipe["width"], recipe["height"]]
    return [max(count - 1, 1) * cell_size for count in counts]


def _is_carried(curve: Any) -> bool:
    """Whether it was added for a maze. Copies of that maze have its route, wherever they stand."""
    return bool(curve.parent and TAG in curve)


def _to_maze(settings: Any) -> Any:
    """From the curve's space to the maze's."""
    curve = settings.route_curve
    owner = curve.parent if _is_carried(curve) else settings.id_data
    frame = world(owner) if isinstance(owner, bpy.types.Object) else Matrix.Translation(owner.cursor.location)
    return frame.inverted_safe() @ world(curve)


def pass_on(settings: Any, maze: Any) -> None:
    """A new maze from these settings stands elsewhere, so it gets a linked copy of the user's curve."""
    if not (curve := curve_of(settings)) or _is_carried(curve):
        return
    copy = curve.copy()
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.parent, copy.parent_type = maze, "OBJECT"
    copy.matrix_parent_inverse = _to_maze(settings) @ curve.matrix_basis.inverted_safe()
    for collection in maze.users_collection:
        collection.objects.link(copy)
    with updates.paused():
        maze.mazesmith.maze.route_curve = copy


def points(settings: Any, sizes: list[float]) -> NDArray[np.float64]:
    """In cell units, as seen along the maze's own z. `sizes` is the cell size and the maze's reach."""
    curve = settings.route_curve
    if not curve.data.splines:
        raise ms.Error(f'The curve "{curve.name}" has no points')
    matrix, line = np.array(_to_maze(settings)), _line(curve)
    if len(curve.data.splines) == 1 and curve.data.splines[0].use_cyclic_u:
        line = np.concatenate([line, line[:1]])
    stretch = np.divide(sizes[1:], curve.get(TAG, sizes[1:])) / sizes[0]
    return np.asarray(((line @ matrix[:2, :3].T + matrix[:2, 3]) * stretch).round(4))


def fit(maze: Any, sizes: list[float]) -> None:
    """Stretches the maze's own curve with it."""
    curve = maze.mazesmith.maze.route_curve
    if curve.parent == maze and TAG in curve and list(curve[TAG]) != sizes[1:]:
        x, y = np.divide(sizes[1:], curve[TAG])
        curve.matrix_basis, curve[TAG] = Matrix.Diagonal((x, y, 1, 1)) @ curve.matrix_basis, sizes[1:]
        maze.mazesmith.curve = digest(maze.mazesmith.maze, sizes)


def _line(curve: Any) -> NDArray[np.float32]:
    if curve.mode == "EDIT":
        curve.update_from_editmode()
    data = curve.data
    is_filled = data.dimensions == "2D" and data.fill_mode != "NONE"
    is_plain = not (data.bevel_depth or data.extrude or data.bevel_object or is_filled or curve.modifiers)
    source = curve if is_plain else bpy.data.objects.new("Route", data.copy())
    try:
        if not is_plain:
            bare = source.data
            bare.dimensions, bare.extrude, bare.bevel_depth, bare.bevel_object = "3D", 0, 0, None
        mesh = source.to_mesh()
        return mesh_data.vectors(mesh) if mesh else np.empty((0, 3), np.float32)
    finally:
        source.to_mesh_clear()
        if not is_plain:
            bpy.data.batch_remove([source, source.data])


def digest(settings: Any, sizes: list[float]) -> str:
    try:
        return str(hand_edits.digest(points(settings, sizes)))
    except ms.Error as error:
        return str(error)


def note_fault(maze: Any, error: ms.Error, cell_size: float) -> None:
    """Keeps the place that an error names, for the viewport."""
    maze.mazesmith.fault = json.dumps([part * cell_size for part in error.at]) if error.at else ""


def add(maze: Any, layout: ms.Layout, look: dict[str, Any], recipe: dict[str, Any]) -> Any:
    """A heart that fills the maze, as a child of it."""
    centers = layout.centers[:, :2] * look["cell_size"]
    low, high = centers.min(axis=0), centers.max(axis=0)
    share = 1.0 if layout.size and layout.cell_count >= math.prod(layout.size) else 0.6
    half = share * (high - low) / 2
    data = bpy.data.curves.new(f"{maze.name} Drawn Route", "CURVE")
    data.dimensions, spline = "3D", data.splines.new("BEZIER")
    # Each point between its two handles, from beside the tip round to the notch, and then the same mirrored.
    foot = (1.01 * look["cell_size"] / max(half[0], look["cell_size"]), -1)
    right = [(foot, foot, (0.45, -0.5)), ((0.85, -0.1), (0.85, 0.35), (0.85, 0.95))]
    left = [tuple((-x, y) for x, y in knot[::-1]) for knot in right[::-1]]
    knots = [*right, ((0.25, 1), (0, 0.4), (-0.25, 1)), *left]
    spline.bezier_points.add(len(knots) - 1)
    for point, knot in zip(spline.bezier_points, knots, strict=True):
        point.handle_left_type = point.handle_right_type = "FREE"
        point.handle_left, point.co, point.handle_right = ((*(half * at), 0) for at in knot)
    curve = bpy.data.objects.new(data.name, data)
    curve.parent, curve.show_in_front, curve[TAG] = maze, True, reach(recipe, look["cell_size"])
    curve.location = Vector((*(low + high) / 2, look["wall_height"]))
    for collection in maze.users_collection:
        collection.objects.link(curve)
    return curve
