"""Decodes the cells of objects of format version 1: one little-endian `u16` variant index for each cell."""

import contextlib
import json
from typing import Any

import bpy
import numpy as np

import mazesmith as ms


def is_version_1(owner: bpy.types.Object) -> bool:
    data = owner.mazesmith
    if data.kind != "TILEMAP" or data.format_version != 1:
        return False
    # Read as an index, the start of a JSON header exceeds the limit of 4,096 variants.
    return bool(data.layout) and not data.layout.startswith(b'{"')


def _restore_tileset(tileset: ms.TileSet, names: dict[str, str]) -> ms.TileSet | None:
    """Returns the set with only the stored tiles, in their stored order and with their stored names."""
    description = json.loads(tileset.to_json())
    tiles = {tile["name"]: tile for tile in description["tiles"]}
    if not tiles.keys() >= {*names.values()}:
        return None
    old_names = {current: old for old, current in names.items()}
    if tileset.grid == "blocks":
        old_names["empty"] = "empty"
    description["tiles"] = [tiles[current] | {"name": old} for old, current in names.items()]
    description["allow"] = [
        [old_names[left], left_pose, old_names[right], right_pose]
        for left, left_pose, right, right_pose in description.get("allow", ())
        if left in old_names and right in old_names
    ]
    # A forbidden pair does not affect the indices, and a new one would reject the cells.
    description["forbid"] = []
    description["subsets"] = {
        subset: [old_names[name] for name in members if name in old_names]
        for subset, members in description.get("subsets", {}).items()
    }
    return ms.TileSet.from_json(json.dumps(description))


def decode_cells(
    stored: bytes, shape: list[int], names: dict[str, str], tileset: ms.TileSet, recipe: dict[str, Any]
) -> ms.TileMap | None:
    """Returns the map, or None if the indices are not a valid map of `tileset`.

    `names` maps the stored name of each tile to its name in `tileset`, in the stored order.
    """
    restored = _restore_tileset(tileset, names)
    if restored is None:
        return None
    layers, height, width = shape
    keywords = {"width": width, "height": height, "layers": layers, "ground": "", "sky": ""}
    keywords |= {name: recipe[name] for name in ("seed", "subset")}
    variants = np.frombuffer(stored, "<u2").astype(np.int32)
    # Wrap may have changed since. It matters only to a multi-cell tile that crosses the seam.
    for wrap in "none", "x", "y", "both":
        with contextlib.suppress(ms.Error):
            tilemap: ms.TileMap = ms.Job.tilemap(restored, keep=variants, wrap=wrap, **keywords).result()[0]
            return tilemap
    return None
