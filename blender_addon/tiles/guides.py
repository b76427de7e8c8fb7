"""The wire frames and labels that show each piece's bounds and open sides."""

import itertools
from collections.abc import Iterator
from typing import Any

import bpy
from mathutils import Vector

import mazesmith as ms

from .. import materials
from . import model

COLUMNS = 6
# From one guide to the next, in cells.
SPACING = Vector((1.5, -2.3, 0))
OUTWARD = (Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((-1, 0, 0)), Vector((0, -1, 0)))
# Slots that are the same from every side, and so have no arrows.
UNSIDED = ("POST", "FLOOR", "CEILING", "ROOM_FLOOR", "WALL")


def shelf(tileset: Any, role: str) -> Any:
    """The child collection for a set's "guides" or its "kit"."""
    data = tileset.mazesmith
    if not getattr(data, role):
        setattr(data, role, bpy.data.collections.new(f"{tileset.name} {role.title()}"))
        tileset.children.link(getattr(data, role))
    return getattr(data, role)


def free_places(tileset: Any) -> Iterator[Any]:
    """The places in the set's rows at which there is no guide yet."""
    data = tileset.mazesmith
    taken = [piece.guide.location.copy() for piece in model.pieces(tileset) if piece.guide]
    for index in itertools.count():
        place = (
            Vector(data.origin) + SPACING * Vector((index % COLUMNS, index // COLUMNS, 0)) * data.cell_size
        )
        if all((place - other).length > data.cell_size for other in taken):
            yield place


def update(tileset: Any) -> None:
    """Gives each piece the guide and stand-in that it lacks, and draws them for the set's sizes."""
    pieces = model.pieces(tileset)
    for piece in pieces:
        if not piece.guide and piece.source and not model.is_kit(piece):
            _create(piece, piece.source.instance_offset)
    for piece, place in zip(
        [piece for piece in pieces if not piece.guide], free_places(tileset), strict=False
    ):
        _create(piece, place)
    sized = model.parsed(model.described(tileset))
    for piece in pieces:
        if model.is_kit(piece) and not piece.stand_in:
            piece.stand_in = _add(tileset, piece.source.name, None, piece.guide)
            piece.stand_in.instance_type, piece.stand_in.instance_collection = "COLLECTION", piece.source
            piece.stand_in.empty_display_size, piece.stand_in.hide_render = 0.0001, True
        # Deleting one in the viewport only takes it out of the scene.
        for obj in piece.guide, piece.label, piece.stand_in:
            if obj and obj.name not in shelf(tileset, "guides").objects and not obj.users_collection:
                shelf(tileset, "guides").objects.link(obj)
        _draw(piece, sized)


def remove(piece: Any, *roles: str) -> None:
    """Removes a piece's "guide", "label" or "stand_in"."""
    objects = [obj for role in roles if (obj := getattr(piece, role))]
    bpy.data.batch_remove([*objects, *(obj.data for obj in objects if obj.data and obj.data.users == 1)])


def _add(tileset: Any, name: str, data: Any, parent: Any = None) -> Any:
    obj = bpy.data.objects.new(name, data)
    obj.parent, obj.hide_render = parent, True
    shelf(tileset, "guides").objects.link(obj)
    return obj


def _create(piece: Any, place: Any) -> None:
    remove(piece, "label", "stand_in")
    name = model.SLOTS[piece.slot]["label"]
    piece.guide = _add(piece.id_data, f"{name} Guide", bpy.data.meshes.new(f"{name} Guide"))
    piece.guide.location = place
    piece.label = _add(
        piece.id_data, f"{name} Label", bpy.data.curves.new(f"{name} Label", "FONT"), piece.guide
    )
    piece.label.hide_select, piece.label.data.align_x = True, "CENTER"
    for obj in piece.guide, piece.label:
        obj.data.materials.append(materials.get("Guide"))


def _draw(piece: Any, sized: ms.TileSet) -> None:
    cell, slot = piece.id_data.mazesmith.cell_size, model.SLOTS[piece.slot]
    corners = sized.plain(slot["name"]).positions
    # A hair larger, so that faces on the bounds do not hide it.
    low, high = corners.min(axis=0) - cell / 400, corners.max(axis=0) + cell / 400
    points = [Vector(corner) for corner in itertools.product(*zip(low, high, strict=True))]
    edges = [(index, index | bit) for index in range(8) for bit in (1, 2, 4) if not index & bit]
    arrows = []
    for side in () if piece.slot in UNSIDED else slot["open"]:
        out = OUTWARD[side]
        foot, across = (
            out * (max(point.dot(out) for point in points) + 0.02 * cell),
            out.cross(Vector((0, 0, 1))),
        )
        points += [foot - across * 0.1 * cell, foot + out * 0.13 * cell, foot + across * 0.1 * cell]
        arrows.append(range(len(points) - 1, len(points) - 4, -1))
    piece.guide.data.clear_geometry()
    piece.guide.data.from_pydata(points, edges, arrows)
    if piece.label:
        text = piece.label.data
        text.body, text.size, text.offset, text.offset_y = (
            model.label(piece),
            0.24 * cell,
            0.002 * cell,
            -0.9 * cell,
        )
