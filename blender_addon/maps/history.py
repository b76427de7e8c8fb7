"""The cells that a tile map object stores.

`layout` holds the displayed map, and `tilemap.rolled_cells` the map as of the last Roll Again, both from
`TileMap.to_bytes`. `built` is JSON with the tile `names`, the `shape`, the `notes` and the `rolled` record.
"""

import json
from typing import Any, NotRequired, TypedDict

import bpy

import mazesmith as ms

from . import instances, version_1

# A map, and the current name of each of its tiles.
EarlierMap = tuple[ms.TileMap, dict[str, str]]


class RolledRecord(TypedDict):
    """Describes `rolled_cells`."""

    seed: int
    # From each tile's name at the time of the roll to its name in `built`, in the order of the set.
    names: dict[str, str]
    # Present while the cells are in format version 1, which does not store it.
    shape: NotRequired[list[int]]


def read_built(owner: bpy.types.Object) -> dict[str, Any]:
    return dict(json.loads(owner.mazesmith.built or "{}"))


def get_current_names(owner: bpy.types.Object) -> dict[str, str]:
    """Maps the name of each tile object at the last build to its name now."""
    pairs = zip(read_built(owner).get("names", []), instances.objects(owner), strict=False)
    return {name: obj.name_full for name, obj in pairs if obj}


def get_rolled_record(owner: bpy.types.Object) -> RolledRecord | None:
    """Returns the record with the names that the tiles have now."""
    record: RolledRecord | None = read_built(owner).get("rolled")
    if record:
        current_names = get_current_names(owner)
        record["names"] = {old: current_names.get(name, name) for old, name in record["names"].items()}
    return record


def has_rolls(owner: bpy.types.Object) -> bool:
    """Returns whether the stored rolls belong to the current seed and tiles."""
    built = read_built(owner)
    record = built.get("rolled")
    return bool(
        record
        and record["seed"] == owner.mazesmith.tilemap.seed
        and {*record["names"].values()} & {*built["names"]}
    )


def read_displayed_map(owner: bpy.types.Object) -> EarlierMap | None:
    stored = owner.mazesmith.layout
    return (ms.TileMap.from_bytes(stored), get_current_names(owner)) if stored else None


def read_rolled_map(
    owner: bpy.types.Object, tileset: ms.TileSet, recipe: dict[str, Any]
) -> EarlierMap | None:
    """`tileset` and `recipe` are the current ones, which decoding format version 1 needs."""
    record = get_rolled_record(owner)
    if record is None:
        return None
    stored, names = owner.mazesmith.tilemap.rolled_cells, record["names"]
    if "shape" not in record:
        return ms.TileMap.from_bytes(stored), names
    tilemap = version_1.decode_cells(
        stored, record["shape"], names, tileset, recipe | {"seed": record["seed"]}
    )
    return (tilemap, names) if tilemap else None


def move_version_1_cells(owner: bpy.types.Object) -> None:
    """Moves cells of format version 1 to `rolled_cells`, where a rebuild does not overwrite them.

    They stay there undecoded while their tiles are unavailable, for example because a directory has moved.
    """
    data, built = owner.mazesmith, read_built(owner)
    del built["key"]
    names = {name: name for name in built["names"]}
    built["rolled"] = RolledRecord(seed=data.tilemap.seed, names=names, shape=built["shape"])
    data.tilemap.rolled_cells = data.layout
    data.layout = b""
    data.built = json.dumps(built)


def write_migrated_map(owner: bpy.types.Object, tilemap: ms.TileMap, *, is_rolled: bool) -> None:
    """Replaces the cells that `move_version_1_cells` moved by their decoded map."""
    data, built = owner.mazesmith, read_built(owner)
    data.layout = tilemap.to_bytes()
    data.tilemap.rolled_cells = data.layout if is_rolled else b""
    if is_rolled:
        del built["rolled"]["shape"]
    else:
        built["rolled"] = None
    data.built = json.dumps(built)


def write_map(owner: bpy.types.Object, stored: bytes, built: dict[str, Any], *, is_roll: bool) -> None:
    """Stores a new displayed map. Call it before the modifier changes, which renames are read from."""
    data, record = owner.mazesmith, get_rolled_record(owner)
    if is_roll:
        record = RolledRecord(seed=data.tilemap.seed, names={name: name for name in built["names"]})
        data.tilemap.rolled_cells = stored
    data.layout = stored
    data.built = json.dumps(built | {"rolled": record})
