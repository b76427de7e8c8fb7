"""Marks each side of each tile in the viewport, in the colour of its label."""

import colorsys
import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from . import map_object, sources

_handlers: list[Any] = []


def marks(settings: Any) -> list[tuple[Any, Any]]:
    """The corners of triangles, each with its colour. A lopsided side's mark is thicker at one end."""
    tiles = [
        (obj, sources.found_labels.get(obj.session_uid, []))
        for obj in sources.objects(settings)
        if obj.visible_get()
    ]
    stems = sorted({_stem(label) for _, sides in tiles for side in sides for label in side.split()} - {"air"})
    corners = []
    for obj, sides in tiles:
        span = obj.mazesmith.tile.span if any(" " in side for side in sides) else (1, 1, 1)
        for side, labels in enumerate(sides):
            for place, label in (
                (place, own) for place, own in enumerate(labels.split()) if _stem(own) in stems
            ):
                quad = _mark(settings, span, side, place, label)
                color = (*colorsys.hsv_to_rgb((0.3 + stems.index(_stem(label)) * 0.618) % 1, 0.8, 1), 1.0)
                corners += [(obj.matrix_world.translation + quad[at], color) for at in (0, 1, 2, 0, 2, 3)]
    return corners


def _mark(settings: Any, span: Any, side: int, place: int, label: str) -> list[Any]:
    """The corners of the mark for one cell of a side, about the tile's origin."""
    turns, size = 6 if settings.grid == "HEX" else 4, settings.cell_size
    if side >= turns:
        row, column = divmod(place, span[0])
        height = (span[2] + 0.02 if side == 4 else -0.02) * settings.layer_height
        middle = Vector(((column - (span[0] - 1) / 2) * size, (row - (span[1] - 1) / 2) * size, height))
        return [middle + Vector((x, y, 0)) * size / 8 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    deep, wide = span[side % 2], span[1 - side % 2]
    layer, column = divmod(place, wide)
    middle = Vector(
        ((deep / 2 + 0.03) * size, (column - (wide - 1) / 2) * size, layer * settings.layer_height)
    )
    half = 0.85 / 2 * math.tan(math.pi / turns)
    right, left = (0.02 if label.endswith(mark) else 0.09 for mark in "<>")
    turn = Matrix.Rotation(math.tau * side / turns, 3, "Z")
    return [
        turn @ (middle + Vector((*at, 0)) * size)
        for at in ((0, -half), (right, -half), (left, half), (0, half))
    ]


def _stem(label: str) -> str:
    return label.rstrip("<>").partition("^")[0]


def _draw() -> None:
    # Only a Blender with a window can draw.
    import gpu
    from gpu_extras.batch import batch_for_shader

    settings = map_object.shown_settings(bpy.context)
    if (
        settings
        and settings.show_sides
        and bpy.context.space_data.overlay.show_overlays
        and (corners := marks(settings))
    ):
        shader, (positions, colors) = gpu.shader.from_builtin("FLAT_COLOR"), zip(*corners, strict=True)
        gpu.state.depth_test_set("LESS_EQUAL")
        batch_for_shader(shader, "TRIS", {"pos": positions, "color": colors}).draw(shader)
        gpu.state.depth_test_set("NONE")


def _file_loaded(_: Any) -> None:
    sources.found_labels.clear()
    maps = (obj for obj in bpy.context.scene.objects if obj.mazesmith.kind == "TILEMAP")
    for owner in bpy.context.scene, *maps:
        tiles = sources.objects(owner.mazesmith.tilemap)
        if any(obj.users_scene and obj.session_uid not in sources.found_labels for obj in tiles):
            sources.refresh_labels(owner.mazesmith.tilemap)


def register() -> None:
    bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(_file_loaded))
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_file_loaded)
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
