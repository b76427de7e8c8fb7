"""Small changes to the 3D view, so that what the user asked for can be seen."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Vector

from . import mesh_data


def _views(context: Any) -> list[Any]:
    areas = context.screen.areas if context.screen else ()
    return [area for area in areas if area.type == "VIEW_3D"]


def _corners(context: Any, objects: Sequence[Any]) -> list[Any]:
    """Of the objects' own meshes, since bounds leave instances out."""
    context.view_layer.update()
    corners = []
    for obj in objects:
        if obj.type == "MESH" and len(points := mesh_data.vectors(obj.data)):
            spans = [(points[:, axis].min(), points[:, axis].max()) for axis in range(3)]
            corners += [obj.matrix_world @ Vector(corner) for corner in itertools.product(*spans)]
    return corners


def size(obj: Any) -> list[float]:
    points = mesh_data.vectors(obj.data)
    return [float(np.ptp(points[:, axis])) * obj.delta_scale[axis] for axis in range(3)]


def _covered(area: Any) -> int:
    """The pixels at the right of a view that lie under the sidebar."""
    return int(next(region.width for region in area.regions if region.type == "UI"))


def reveal(context: Any, *objects: Any) -> None:
    """Frames new objects that do not suit the view they were made from, and clears tiles of outlines."""
    if context.area not in _views(context):
        return
    view = context.area.spaces.active.region_3d.perspective_matrix
    corners = [view @ corner.to_4d() for corner in _corners(context, objects)]
    right = 1 - 2 * _covered(context.area) / context.area.width
    fits = all(-at.w <= at.x <= right * at.w and abs(at.y) <= 0.9 * at.w for at in corners)
    if not fits or all((at.xy / at.w - corners[0].xy / corners[0].w).length < 0.05 for at in corners):
        frame(context, objects)
    _deselect_tiled(objects)


def _deselect_tiled(objects: Sequence[Any]) -> None:
    """Blender outlines each tile of a selected object, which turns all of it orange. It stays active."""
    for obj in objects:
        if mesh_data.ROTATION in obj.data.attributes:
            obj.select_set(False)


def frame(context: Any, objects: Sequence[Any], margin: float = 1.0) -> None:
    """Looks at these from the same direction as before, in the part of the view that the sidebar leaves."""
    if context.area not in _views(context) or not (corners := _corners(context, objects)):
        return
    space, area = context.area.spaces.active, context.area
    view = space.region_3d
    if view.view_perspective == "CAMERA":
        return
    low, high = (Vector([pick(axis) for axis in zip(*corners, strict=True)]) for pick in (min, max))
    middle, inward = (low + high) / 2, view.view_rotation.inverted()
    covered = _covered(area)
    # The longer side of a view is 72 mm at its focal length.
    pixels = max(area.width, area.height) * space.lens / 72
    across, up = (0.85 * size / 2 / pixels / margin for size in (area.width - covered, area.height))
    seen = [inward @ (corner - middle) for corner in corners]
    view.view_distance = max(at.z + max(abs(at.x) / across, abs(at.y) / up) for at in seen)
    view.view_location = middle + view.view_rotation @ Vector(
        (covered / 2 / pixels * view.view_distance, 0, 0)
    )
    space.clip_end = max(space.clip_end, 4 * view.view_distance)
    # From afar, the usual 1 cm is too near for the depth buffer to tell a floor from its underside.
    space.clip_start = min(
        max(space.clip_start, min(view.view_distance / 1000, 0.5)), view.view_distance / 20
    )


def hide_relationship_lines(context: Any) -> None:
    """A dashed line from every marker to its parent would cover a dungeon."""
    if context.area in _views(context):
        context.area.spaces.active.overlay.show_relationship_lines = False


def select_only(context: Any, objects: Sequence[Any]) -> None:
    """The first becomes the active one."""
    for other in context.selected_objects:
        other.select_set(False)
    present = set(context.view_layer.objects)
    objects = [obj for obj in objects if obj in present]
    for obj in objects:
        obj.select_set(True)
    if objects:
        context.view_layer.objects.active = objects[0]


def show_colors(context: Any, shown: bool) -> None:
    """Solid mode shows either materials or colour attributes. Any other choice there is left alone."""
    before, after = ("MATERIAL", "VERTEX") if shown else ("VERTEX", "MATERIAL")
    for area in _views(context):
        shading = area.spaces.active.shading
        if shading.type == "SOLID" and shading.color_type == before:
            shading.color_type = after


def show_textures(context: Any) -> None:
    """Solid mode then still shows a material's colour where it has no picture."""
    for area in _views(context):
        shading = area.spaces.active.shading
        if shading.type == "SOLID" and shading.color_type == "MATERIAL":
            shading.color_type = "TEXTURE"
