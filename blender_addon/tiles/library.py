"""Lists the sets that ship and the user's own, and loads them into the file."""

import functools
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

import mazesmith as ms

from .. import blend_files, updates
from . import guides, model, sets
from .folders import DESCRIPTION, MAPS, PIECES, SET_ASIDE, SHIPPED, user_folder


@dataclass(frozen=True)
class Entry:
    """A set in a library, or with `error` a folder that should be one."""

    folder: Path
    stamp: tuple[int, ...]
    tileset: ms.TileSet | None
    error: str

    @property
    def name(self) -> str:
        return self.tileset.name if self.tileset else self.folder.name

    @property
    def is_shipped(self) -> bool:
        return SHIPPED in self.folder.parents

    @property
    def is_for_maps(self) -> bool:
        return bool(self.tileset and self.tileset.scheme == "map")

    @property
    def key(self) -> str:
        """Tells this state of this set from any other, and names no path."""
        return f"{self.folder.name} {self.stamp}"


def entries() -> list[Entry]:
    found = []
    for library in SHIPPED, SHIPPED / MAPS, user_folder():
        folders = sorted(path.parent for path in library.glob(f"*/{DESCRIPTION}"))
        # One that was set aside and never replaced is still the user's set.
        folders = [own for own in folders if own.name[0] != "." or _is_stranded(own)]
        found += [entry(folder) for folder in folders]
    return found


def _is_stranded(folder: Path) -> bool:
    return (
        folder.name.startswith(SET_ASIDE)
        and not folder.with_name(folder.name.removeprefix(SET_ASIDE)).exists()
    )


def entry(folder: Path) -> Entry:
    files = (folder / name for name in (DESCRIPTION, PIECES))
    return _read(folder, tuple(file.stat().st_mtime_ns for file in files if file.exists()))


@functools.lru_cache(maxsize=1024)
def _read(folder: Path, stamp: tuple[int, ...]) -> Entry:
    try:
        return Entry(folder, stamp, ms.TileSet.load(folder / DESCRIPTION), "")
    except ms.Error as error:
        return Entry(folder, stamp, None, str(error))


def find(name: str) -> Entry:
    """By its folder's path, or by its name, where the user's own come first."""
    known = entries()
    for own in reversed(known):
        if name in (own.name, str(own.folder)):
            return own
    if Path(name, DESCRIPTION).is_file():
        return entry(Path(name))
    raise ms.Error(f'There is no tile set "{name}"; the library has {", ".join(own.name for own in known)}')


def is_being_edited(entry: Entry, collection: Any) -> bool:
    """Whether a collection has the name of one of the user's own entries, and is laid out in a scene."""
    scenes = (scene.collection.children_recursive for scene in bpy.data.scenes)
    return not entry.is_shipped and collection.name == entry.name and any(collection in own for own in scenes)


def in_file(entry: Entry) -> Any:
    """The user's set of an entry's name that is laid out to be edited, or else the one appended from it."""
    own = [tileset for tileset in model.all_sets() if not tileset.library]
    edited = [tileset for tileset in own if is_being_edited(entry, tileset)]
    return next(
        iter(edited or [tileset for tileset in own if tileset.mazesmith.library_key == entry.key]), None
    )


def load(entry: Entry) -> Any:
    """The set as a collection in this file, which is appended once."""
    if entry.tileset is None:
        raise ms.Error(entry.error)
    if entry.is_for_maps:
        raise ms.Error(f'The tile set "{entry.name}" is for tile maps')
    if tileset := in_file(entry):
        return tileset
    with blend_files.all_or_nothing():
        tileset = _append(entry.folder, entry.tileset)
    tileset.mazesmith.library_key = entry.key
    return tileset


def append_pieces(
    folder: Path, described: ms.TileSet, wanted: dict[str, list[str] | None]
) -> dict[str, list[Any]]:
    made_by = str(json.loads(described.to_json()).get("blender", ""))
    is_newer = [int(part) for part in re.findall(r"\d+", made_by)[:2]] > list(bpy.app.version[:2])
    return blend_files.append(folder / PIECES, wanted, made_by if is_newer else "")


def _append(folder: Path, described: ms.TileSet) -> Any:
    extras, tiles = json.loads(described.to_json()), described.tiles
    roles = ("wall_material", "floor_material")
    wanted: dict[str, list[str] | None] = {
        "collections": [tile.name for tile in tiles],
        "materials": [str(extras.get(role, "")) for role in roles],
    }
    found = append_pieces(folder, described, wanted)
    if lost := [tile.name for tile, source in zip(tiles, found["collections"], strict=True) if not source]:
        raise ms.Error(f'{folder / PIECES} has no collection "{lost[0]}", which {DESCRIPTION} names')

    tileset, used = sets.new(described.name, described), set()
    data = tileset.mazesmith
    with updates.paused():
        data.wall_material, data.floor_material = found["materials"]
        data.author, data.license = (str(extras.get(name, "")) for name in ("author", "license"))
        for tile, source in zip(tiles, found["collections"], strict=True):
            if source in used:
                source = source.copy()
                source[model.KIT] = True
            used.add(source)
            piece = sets.add_piece(tileset, tile.slot.upper(), source)
            piece.weight, piece.spin, piece.mirror = tile.weight, tile.spin, tile.mirror
    pivots = [piece.source.instance_offset for piece in data.pieces if not model.is_kit(piece)] or [Vector()]
    data.origin = min(at.x for at in pivots), max(at.y for at in pivots), pivots[0].z
    sets.add_empty_slots(tileset)
    guides.update(tileset)
    for piece, tile in zip(data.pieces, tiles, strict=False):
        model.set_fit(piece, model.to_matrix(tile.fit))
    sets.refresh(tileset)
    return tileset
