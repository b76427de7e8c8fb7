"""Takes a set for maps from a library or a file into a map's settings."""

import json
from typing import Any

import bpy

import mazesmith as ms

from .. import blend_files, updates
from ..tiles import folders, library
from . import sources

# The settings that a set of meshes brings with it, and that go again when another is chosen.
RULES = "path", "border", "ground", "sky"
BROUGHT = *RULES, "grid", "cell_size", "layer_height"
# On a collection: the library entry that it came from.
KEY = "mazesmith_library"


def has_meshes(entry: library.Entry) -> bool:
    return (entry.folder / folders.PIECES).is_file()


def is_used(entry: library.Entry, settings: Any) -> bool:
    if settings.source == "COLLECTION":
        return bool(settings.collection and _is_of(entry, settings.collection))
    return sources.path(settings) in (entry.folder, entry.folder / folders.DESCRIPTION)


def at(file: str) -> library.Entry | None:
    """The set of meshes that a path names or lies in, if there is one."""
    path = sources.resolve_path(file)
    entry = library.entry(path.parent if path.name in folders.FILES else path)
    return entry if file and entry.tileset and entry.tileset.scheme == "map" and has_meshes(entry) else None


def use(entry: library.Entry, settings: Any) -> None:
    """A collection is appended once, and is then the user's to change."""
    if (described := entry.tileset) is None:
        raise ms.Error(entry.error)
    with updates.paused(), blend_files.all_or_nothing():
        collection = has_meshes(entry) and (_in_file(entry) or _append(entry, described))
        let_go(settings)
        if not collection:
            settings.source = "SHIPPED" if entry.folder == folders.DEFAULT_MAP_SET else "FILE"
            settings.file = str(entry.folder) * (entry.folder != folders.DEFAULT_MAP_SET)
            return
        settings.source, settings.collection, settings.grid = "COLLECTION", collection, described.grid.upper()
        settings.cell_size, settings.layer_height = (
            described.look()[own] for own in ("cell_size", "wall_height")
        )
        settings.suggested = json.dumps(_rules(described))
        for name, label in json.loads(settings.suggested).items():
            setattr(settings, name, label)


def let_go(settings: Any) -> None:
    """Puts back the settings that came with a set, unless the user has changed its rules."""
    rules = json.loads(settings.suggested or "null")
    if rules is not None and all(getattr(settings, name) == label for name, label in rules.items()):
        for name in BROUGHT:
            settings.property_unset(name)
    settings.suggested = ""


def _rules(described: ms.TileSet) -> dict[str, str]:
    rules = json.loads(described.to_json()).get("rules")
    return {name: str(rules[name]) for name in RULES if name in rules} if isinstance(rules, dict) else {}


def _is_of(entry: library.Entry, collection: Any) -> bool:
    """Whether it was appended from an entry, or is the user's set of that name, laid out to be edited."""
    if collection.get(KEY) == entry.key:
        return True
    if not entry.tileset or not library.is_being_edited(entry, collection):
        return False
    return any(tile.name in collection.all_objects for tile in entry.tileset.tiles)


def _in_file(entry: library.Entry) -> Any:
    return next(
        (own for own in bpy.data.collections if own.objects and not own.library and _is_of(entry, own)), None
    )


def _append(entry: library.Entry, described: ms.TileSet) -> Any:
    written, names = json.loads(described.to_json()), [tile.name for tile in described.tiles]
    found = library.append_pieces(entry.folder, described, {"collections": None, "objects": [*names]})
    if lost := [name for name, obj in zip(names, found["objects"], strict=True) if not obj]:
        raise ms.Error(
            f'{entry.folder / folders.PIECES} has no object "{lost[0]}", which {folders.DESCRIPTION} names'
        )
    collection, objects = (
        bpy.data.collections.new(described.name),
        dict(zip(names, found["objects"], strict=True)),
    )
    for obj in {member for tile in objects.values() for member in (tile, *tile.children_recursive)}:
        obj.use_fake_user = False
        collection.objects.link(obj)
    bpy.data.batch_remove(found["collections"])
    collection.name = described.name
    collection.mazesmith.author, collection.mazesmith.license = (
        str(written.get(own, "")) for own in ("author", "license")
    )
    collection[KEY] = entry.key
    for tile, obj in zip(written["tiles"], objects.values(), strict=True):
        own = obj.mazesmith.tile
        own.weight, own.spin, own.mirror, own.span = (
            tile["weight"],
            tile["spin"],
            tile["mirror"],
            tile.get("span", (1, 1, 1)),
        )
        # A tile that was exported has its own settings still, so its labels go on following its edges.
        for name, label in zip(
            sources.OVERRIDES, tile.get("sides", ()) if "blender" not in written else (), strict=False
        ):
            setattr(own, name, label)
    for name, other in written.get("forbid", ()):
        if name in objects:
            objects[name].mazesmith.tile.avoid = objects.get(other)
    return collection
