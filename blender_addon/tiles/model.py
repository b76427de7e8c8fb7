"""A tile set as Blender holds it, and as the library sees it.

A set is a collection with `mazesmith` data. Each piece names a `source` collection, whose instance offset is
the piece's pivot, and has a `guide` object that frames its slot. A piece that was modelled in the set lies
inside its guide, and its fit is how the guide has been moved from the pivot. A kit's piece stays where it
is; a `stand_in` shows it inside the guide, and its fit is the stand-in's transform.
"""

import json
import math
from typing import Any

import bpy
from mathutils import Euler, Matrix

import mazesmith as ms

from ..evaluation import world
from ..fields import as_typed

SCHEMES = {scheme["name"].upper(): scheme for scheme in ms.schemes()}
SLOTS = {slot["name"].upper(): slot for scheme in SCHEMES.values() for slot in scheme["slots"]}
SIZES = ("cell_size", "wall_height", "wall_thickness", "floor_thickness")
FORMAT_VERSION = 1
MOST_PIECES = 4096

# The custom property that marks a source as a wrapper round part of a kit.
KIT = "mazesmith_kit"

Fit = dict[str, list[float]]


def all_sets() -> list[Any]:
    return [collection for collection in bpy.data.collections if collection.mazesmith.format_version]


def slots(tileset: Any) -> dict[str, dict[str, Any]]:
    return {slot["name"].upper(): slot for slot in SCHEMES[tileset.mazesmith.scheme]["slots"]}


def pieces(tileset: Any) -> list[Any]:
    """A removed piece keeps its place in the set's list, since mazes name their tiles by number."""
    return [piece for piece in tileset.mazesmith.pieces if not piece.removed]


def is_filled(piece: Any) -> bool:
    return bool(piece.source and len(piece.source.all_objects))


def is_kit(piece: Any) -> bool:
    return bool(piece.source and piece.source.get(KIT))


def disabled(piece: Any) -> str:
    """Why a piece shows nothing although it has objects, or an empty string."""
    source = piece.source
    for flag, where in ("hide_viewport", "viewports"), ("hide_render", "renders"):
        if any(getattr(block, flag) for block in (source, *source.children_recursive, *source.all_objects)):
            return f"is disabled in {where}. To hide a kit, switch off its collection's check box instead"
    return ""


def label(piece: Any) -> str:
    """Its slot, and which variant it is if there are several."""
    variants = [other for other in pieces(piece.id_data) if other.slot == piece.slot]
    number = f" {variants.index(piece) + 1}" if len(variants) > 1 and piece in variants else ""
    return f"{SLOTS[piece.slot]['label']}{number}"


def fit(piece: Any) -> Any:
    """The matrix from the source, as an instance shows it, to the tile."""
    if not (piece.source and piece.guide):
        return Matrix()
    shown = world(piece.stand_in) if piece.stand_in else Matrix.Translation(piece.source.instance_offset)
    return world(piece.guide).inverted_safe() @ shown


def set_fit(piece: Any, matrix: Any) -> None:
    if piece.stand_in:
        piece.stand_in.matrix_basis = matrix
    elif piece.source and piece.guide:
        piece.guide.matrix_basis = Matrix.Translation(piece.source.instance_offset) @ matrix.inverted_safe()


def to_fit(matrix: Any) -> Fit:
    offset, turn, scale = matrix.decompose()
    # Euler angles lose precision near a quarter turn about y.
    degrees = [math.degrees(angle) for angle in turn.to_euler()]
    return {
        "offset": [round(part, 5) + 0.0 for part in offset],
        "turn": [round(angle) + 0.0 if abs(angle - round(angle)) < 0.05 else angle for angle in degrees],
        "scale": [float(f"{part:.6g}") for part in scale],
    }


def to_matrix(fit: Fit) -> Any:
    return Matrix.LocRotScale(
        fit["offset"], Euler([math.radians(angle) for angle in fit["turn"]]), fit["scale"]
    )


def described(tileset: Any) -> dict[str, Any]:
    """What decides the placements, in the form of `tileset.json`. Names and fits are left out."""
    data = tileset.mazesmith
    sizes = {name: as_typed(getattr(data, name)) for name in SIZES}
    if data.scheme == "BLOCKS":
        sizes["wall_thickness"] = sizes["cell_size"] / 2
    tiles = [
        {
            "name": "",
            "slot": piece.slot.lower(),
            "weight": as_typed(piece.weight) if is_filled(piece) else 0,
            "spin": piece.spin,
            "mirror": piece.mirror,
        }
        for piece in data.pieces
    ]
    return {"mazesmith_tileset": 1, "name": "", "scheme": data.scheme.lower(), **sizes, "tiles": tiles}


def parsed(description: dict[str, Any]) -> ms.TileSet:
    return ms.TileSet.from_json(json.dumps(description))
