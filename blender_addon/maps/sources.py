"""From a tile map's settings to its tile set."""

import contextlib
import json
import os
import re
import warnings
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from .. import evaluation, mesh_data
from ..fields import as_typed
from ..tiles import folders
from . import instances

OVERRIDES = tuple(f"side_{side}" for side in range(6))
SIDES = {
    "SQUARE": ("+X", "+Y", "-X", "-Y"),
    "HEX": ("East", "Northeast", "Northwest", "West", "Southwest", "Southeast"),
    "BLOCKS": ("+X", "+Y", "-X", "-Y", "Top", "Bottom"),
}

# The labels that each object was last found to have, by its `session_uid`, for the panel and the overlay.
found_labels: dict[int, list[str]] = {}


def objects(settings: Any) -> list[Any]:
    """The tiles of a collection, in the order of their numbers. A map keeps its order when one is renamed."""
    everything = (
        settings.collection.all_objects if settings.source == "COLLECTION" and settings.collection else ()
    )
    meshes = {obj for obj in everything if obj.type == "MESH" and obj.mazesmith.kind == "NONE"}
    owner = settings.id_data
    before = instances.objects(owner) if meshes and isinstance(owner, bpy.types.Object) else []
    numbers = {obj: number for number, obj in enumerate(before)}
    tiles = (obj for obj in meshes if not _has_parent_in(obj, meshes))
    return sorted(tiles, key=lambda obj: (numbers.get(obj, len(before)), obj.name_full))


def _has_parent_in(obj: Any, others: set[Any]) -> bool:
    return bool(obj.parent) and (obj.parent in others or _has_parent_in(obj.parent, others))


def resolve_path(file: str, library: bpy.types.Library | None = None) -> Path:
    """A `//` path is relative to the .blend that stores it, and may have been typed on Windows."""
    portable = file.replace("\\", "/") if file.startswith("//") else file
    return Path(os.path.normpath(bpy.path.abspath(portable, library=library)))


def get_file_identity(settings: bpy.types.PropertyGroup) -> str:
    """Returns `file` as it was entered. It is part of the material's key, so Save As must not change it."""
    return str(json.loads(settings.file_alias or "{}").get(settings.file, settings.file))


def set_equivalent_file(settings: bpy.types.PropertyGroup, file: str) -> None:
    """Sets `file` to another path of the same file, and keeps the result of `get_file_identity`."""
    settings.file_alias = json.dumps({file: get_file_identity(settings)})
    settings.file = file


def path(settings: Any) -> Path:
    """Of a set of pictures."""
    if settings.source != "FILE":
        return folders.DEFAULT_MAP_SET
    chosen = resolve_path(settings.file, settings.id_data.library)
    return chosen.parent if chosen.is_file() and chosen.suffix.lower() not in (".json", ".xml") else chosen


def identity(settings: Any) -> str:
    """Tells one choice of tiles from another."""
    collection = settings.collection.name_full if settings.collection else ""
    return str({"FILE": get_file_identity(settings), "COLLECTION": collection}.get(settings.source, ""))


def read(settings: Any) -> tuple[ms.TileSet, list[str]]:
    """The set, and a note on each file that was passed over or material that seems to be there twice."""
    if settings.source == "COLLECTION":
        return _from_objects(settings), _twin_materials(objects(settings))
    if settings.source == "FILE" and not settings.file:
        raise ms.Error("Choose a folder of pictures, an XML file or a tileset.json")
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        return ms.TileSet.load(path(settings)), [str(note.message) for note in notes]


def refresh_labels(settings: Any) -> None:
    """For the panel and the overlay. Whatever is wrong is reported when a map is made."""
    with contextlib.suppress(ms.Error):
        _from_objects(settings)


def _unnumbered(name: str) -> str:
    return re.sub(r"\.\d{3}$", "", name)


def as_labelled(typed: str, tileset: ms.TileSet) -> str:
    """Labels from materials are in lower case, however the user spells them."""
    known = {label.rstrip("<>") for tile in tileset.tiles for side in tile.sides for label in side.split()}
    return re.sub(
        r"\w+",
        lambda word: word[0].lower() if word[0] not in known and word[0].lower() in known else word[0],
        typed,
    )


def _twin_materials(tiles: list[Any]) -> list[str]:
    """Appending or importing tiles one by one leaves copies of a material, whose sides then do not fit."""
    used = {slot.material for tile in tiles for slot in tile.material_slots if slot.material}
    twins: dict[tuple[Any, ...], list[str]] = {}
    for material in used:
        twins.setdefault((_unnumbered(material.name), *material.diffuse_color), []).append(material.name)
    groups = sorted(sorted(names) for names in twins.values() if len(names) > 1)
    return [f"{' and '.join(names)} are different materials, so their sides do not fit" for names in groups]


def limits(settings: Any) -> dict[str, dict[str, Any]]:
    """The keywords `counts` and `weights`."""
    is_meshes = settings.source == "COLLECTION"
    named = (
        [(obj.name_full, obj.mazesmith.tile) for obj in objects(settings)]
        if is_meshes
        else settings.kinds.items()
    )
    return {
        "counts": {name: (own.least, own.most or None) for name, own in named if own.least or own.most},
        "weights": {name: as_typed(own.weight) for name, own in named if own.weight != 1 and not is_meshes},
    }


def list_kinds(settings: Any, tileset: ms.TileSet) -> None:
    """Gives a set of pictures a row for each kind, or for each tile that has none."""
    names = (
        [] if settings.source == "COLLECTION" else sorted({tile.kind or tile.name for tile in tileset.tiles})
    )
    for name in {*settings.kinds.keys()} - {*names} if names else ():
        settings.kinds.remove(settings.kinds.find(name))
    for name in [name for name in names if name not in settings.kinds]:
        settings.kinds.add().name = name


def _from_objects(settings: Any) -> ms.TileSet:
    if not (tiles := objects(settings)):
        raise ms.Error("Choose a collection that has mesh objects in it")

    def described(obj: Any) -> dict[str, Any]:
        own = obj.mazesmith.tile
        span = [*own.span[:2], own.span[2] if settings.grid == "BLOCKS" else 1]
        is_large = settings.grid != "HEX" and max(span) > 1
        typed = (getattr(own, name).split() for name in OVERRIDES[: len(SIDES[settings.grid])])
        sides = [(" " if is_large else "_").join(words) or "?" for words in typed]
        return {
            "name": obj.name_full,
            "weight": as_typed(own.weight),
            "spin": own.spin,
            "mirror": own.mirror,
            "sides": sides,
            "span": span if is_large else None,
        }

    description = {
        "mazesmith_tileset": 1,
        "name": "",
        "scheme": "map",
        "grid": settings.grid.lower(),
        "cell_size": as_typed(settings.cell_size),
        "wall_height": as_typed(settings.layer_height),
        "tiles": [described(obj) for obj in tiles],
        "forbid": [
            [obj.name_full, obj.mazesmith.tile.avoid.name_full]
            for obj in tiles
            if obj.mazesmith.tile.avoid in tiles
        ],
    }
    materials: dict[str, int] = {}
    skins = [_skin(tile, materials) for tile in tiles]
    tileset = ms.TileSet.from_json(json.dumps(description)).labelled(
        skins, [_unnumbered(name) for name in materials], as_typed(settings.tolerance)
    )
    found_labels.update((obj.session_uid, tile.sides) for obj, tile in zip(tiles, tileset.tiles, strict=True))
    for obj, tile, (positions, *_) in zip(tiles, tileset.tiles, skins, strict=True):
        is_typed = any(getattr(obj.mazesmith.tile, name) for name in OVERRIDES)
        if (
            settings.grid != "BLOCKS"
            and {*" ".join(tile.sides).split()} == {"air"}
            and tile.weight
            and len(positions)
            and not is_typed
        ):
            low, high, half = (
                positions[:, 0].min(),
                positions[:, 0].max(),
                obj.mazesmith.tile.span[0] * settings.cell_size / 2,
            )
            raise ms.Error(
                f"No edge of {obj.name} lies on a side of its cell. It reaches from {low:.3g} to {high:.3g} "
                f"along X, and Tile Size asks for {half:.3g} each way. "
                "Change its size or origin, or type its labels"
            )
    return tileset


def _skin(tile: Any, materials: dict[str, int]) -> tuple[Any, ...]:
    """A tile with its children, about its origin. `materials` gains the names that are new."""
    found = [_triangles(own, materials) for own in instances.members(tile)]
    positions, triangles = mesh_data.joined([own[:2] for own in found])
    home = np.array(evaluation.world(tile).translation)
    return positions - home, triangles, np.concatenate([own[2] for own in found])


def _triangles(obj: Any, materials: dict[str, int]) -> tuple[Any, Any, Any]:
    """With its modifiers, where it lies in the scene."""
    names = [slot.material.name_full if slot.material else "" for slot in obj.material_slots] or [""]
    numbers = np.array([materials.setdefault(name, len(materials)) for name in names])
    is_plain = not (obj.modifiers or obj.data.shape_keys or obj.data.is_editmode)
    with contextlib.nullcontext(obj) if is_plain else evaluation.evaluated(obj) as evaluated:
        positions, triangles, slots = mesh_data.triangles(evaluated, evaluation.world(obj))
    return positions, triangles, numbers.take(slots, mode="clip")
