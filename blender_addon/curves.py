"""The route and the walls' centre lines, as curve objects."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

import mazesmith as ms

from . import compat, hand_edits, materials, parts
from .messages import describe_error
from .recipe import Values

# For each kind of curve, the setting that asks for it.
SETTINGS = {"ROUTE": "show_route", "WALL_LINES": "wall_lines"}

ROUTE_RADIUS = 0.1


def update(maze: Any, existing: dict[str, Any], layout: ms.Layout, look: Values) -> str:
    """Makes the curves match the settings. Returns why there is no route, or an empty string."""
    settings, problem = maze.mazesmith.settings, ""
    for kind, setting in SETTINGS.items():
        part = parts.unless_edited(
            existing.get(kind), lambda own: _fingerprint(own) != own.mazesmith.fingerprint
        )
        wanted = getattr(settings, setting)
        # One that has keys stays, with no points.
        if not wanted and (part is None or (not part.data.animation_data and parts.remove_if_unused(part))):
            continue
        part = part or _create(maze, kind)
        data = _empty(part)
        try:
            if wanted and kind == "ROUTE":
                _draw_route(data, layout, settings.method.lower(), look, is_low="CAMERA" in existing)
            elif wanted:
                _draw_walls(data, layout, look)
        except ms.Error as error:
            problem = describe_error(error)
        part.mazesmith.fingerprint = _fingerprint(part)
    return problem


def _create(maze: Any, kind: str) -> Any:
    if kind == "ROUTE":
        data = bpy.data.curves.new(parts.name(maze, kind), "CURVE")
        data.dimensions = "3D"
        data.bevel_depth, data.bevel_resolution, data.use_fill_caps = ROUTE_RADIUS, 2, True
        data.materials.append(materials.get("Route"))
    else:
        data = bpy.data.hair_curves.new(parts.name(maze, kind))
    part = parts.create(maze, kind, data)
    part.hide_render = kind == "WALL_LINES"
    return part


def _empty(part: Any) -> Any:
    """Leaves a part with curve data of its own and no points."""
    old = part.data
    if part.type == "CURVE":
        if old.users > 1:
            part.data = old.copy()
        part.data.splines.clear()
    elif len(old.points):
        # Before 4.3 nothing takes curves out of this kind of data.
        name, part.data = old.name, bpy.data.hair_curves.new(old.name)
        for material in old.materials:
            part.data.materials.append(material)
        if not old.users:
            bpy.data.hair_curves.remove(old)
            part.data.name = name
    return part.data


def _draw_route(curve: Any, layout: ms.Layout, method: str, look: Values, *, is_low: bool) -> None:
    if layout.shape == "mesh":
        radius = 0.5 * look["wall_thickness"]
    else:
        radius = min(0.09 * look["cell_size"], 0.25 * (look["cell_size"] - look["wall_thickness"]))
    # High enough to be seen over the walls from an angle, unless a camera walks there.
    lines = layout.route_line(method=method, height=radius if is_low else 0.6 * look["wall_height"], **look)
    points = np.ones((len(lines.points), 4), np.float32)
    points[:, :3] = lines.points
    for line in np.split(points, np.cumsum(lines.sizes))[:-1]:
        spline = curve.splines.new("POLY")
        spline.points.add(len(line) - 1)
        spline.points.foreach_set("co", line.ravel())
        # The bevel depth is left to the user, and each point's radius follows the maze's size.
        spline.points.foreach_set("radius", np.full(len(line), radius / ROUTE_RADIUS, np.float32))


def _draw_walls(curves: Any, layout: ms.Layout, look: Values) -> None:
    lines = layout.wall_lines(**look)
    if len(lines.sizes):
        curves.add_curves(lines.sizes.tolist())
        curves.attributes["position"].data.foreach_set("vector", lines.points.ravel())
        compat.straighten(curves)


def _points(part: Any) -> NDArray[np.float32]:
    if part.type == "CURVE":
        fields = ("co", 4), ("radius", 1), ("tilt", 1)
        groups = [(spline.points, *field) for spline in part.data.splines for field in fields]
    else:
        groups = (
            [(part.data.attributes["position"].data, "vector", 3)]
            if part.type == "CURVES" and len(part.data.points)
            else []
        )
    arrays = [np.empty(0, np.float32)]
    for items, field, length in groups:
        arrays.append(np.empty(len(items) * length, np.float32))
        items.foreach_get(field, arrays[-1])
    return np.concatenate(arrays)


def _fingerprint(part: Any) -> str:
    return f"{part.type} {hand_edits.digest(_points(part))}"
