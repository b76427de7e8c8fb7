"""Finds and rebuilds the objects that are tile maps. `history.py` describes what they store."""

import contextlib
import hashlib
import json
import math
from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from .. import fields, hand_edits, maze_object, mesh_data, updates, viewport
from ..background import Work
from ..messages import describe_error
from ..recipe import DECLARED
from . import history, instances, quads, sources, version_1

MOST_LIVE_CELLS = 40_000


def find(obj: Any) -> Any:
    return maze_object.find(obj, "TILEMAP")


def new(name: str, collection: Any) -> Any:
    """An object that is to become a map."""
    collection.objects.link(owner := bpy.data.objects.new(name, bpy.data.meshes.new(name)))
    return owner


def shown_owner(context: Any) -> Any:
    """The active map; or the first of the scene's maps that the active object is a tile of."""
    active = context.active_object
    if found := find(active):
        return found
    maps = (obj for obj in context.scene.objects if obj.mazesmith.kind == "TILEMAP")
    return next((obj for obj in maps if active in instances.objects(obj)), None) if active else None


def shown_settings(context: Any) -> Any:
    """None unless the panel is on Tile Map."""
    return (
        (shown_owner(context) or context.scene).mazesmith.tilemap
        if context.scene.mazesmith.shown == "TILEMAP"
        else None
    )


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _has_same_cells(stored: ms.TileMap, current_names: dict[str, str], tilemap: ms.TileMap) -> bool:
    indices = {tile.name: index for index, tile in enumerate(tilemap.tileset.tiles)}
    names = (current_names.get(tile.name, tile.name) for tile in stored.tileset.tiles)
    # The last entry keeps the -1 of an empty block. No cell has -2.
    new_indices = np.array([*(indices.get(name, -2) for name in names), -1])
    return np.array_equal(new_indices[stored.tiles], tilemap.tiles) and np.array_equal(
        stored.poses, tilemap.poses
    )


class MapRequest:
    """What some settings ask for, with the tiles as they are now."""

    def __init__(self, settings: Any) -> None:
        self.settings, (self.tileset, self.notes) = settings, sources.read(settings)
        self.recipe = {own["name"]: fields.value(settings, own) for own in DECLARED["tilemap"]}
        for name in "path", "border", "ground", "sky":
            self.recipe[name] = sources.as_labelled(self.recipe[name], self.tileset)
        if not self.tileset.subsets:
            self.recipe["subset"] = ""
        self.notes += [own["text"] for own in self.tileset.mismatches(**self.recipe)]
        sources.list_kinds(settings, self.tileset)
        self.keywords = self.recipe | sources.limits(settings)
        maze = maze_object.find(settings.follow)
        self.names = [tile.name for tile in self.tileset.tiles]
        self.keywords["follow"] = layout = maze and maze_object.layout_of(maze)
        width, height = (layout and layout.size) or (settings.width, settings.height)
        self.shape = settings.layers if self.tileset.grid == "blocks" else 1, height, width

    def pins(self, owner: bpy.types.Object) -> list[dict[str, Any]]:
        """With the names that their tiles have now."""
        names = history.get_current_names(owner)
        return [
            pin | {"tile": names.get(pin["tile"], pin["tile"])} for pin in json.loads(owner.mazesmith.pins)
        ]

    def _get_active_pins(self, owner: bpy.types.Object) -> list[dict[str, Any]]:
        """A pin outside the map, or of a tile that is not in the subset, is stored but has no effect."""
        subsets = json.loads(self.tileset.to_json()).get("subsets", {})
        names = {*subsets.get(self.recipe["subset"], self.names)}
        return [
            pin
            for pin in self.pins(owner)
            if pin["tile"] in names
            and all(index < size for index, size in zip(pin["cell"], self.shape[::-1], strict=True))
        ]

    def job(self, owner: bpy.types.Object | None = None, **changes: Any) -> ms.Job:
        """Starts the solver with the pins of `owner`, and with its stored cells unless `keep` is given."""
        keywords = dict(self.keywords)
        if owner:
            migrate(owner)
            keywords["fixed"] = self._get_active_pins(owner)
        if owner and "keep" not in changes:
            keywords["previous"] = history.read_displayed_map(owner)
            keywords["edited"] = history.read_rolled_map(owner, self.tileset, self.recipe)
        return ms.Job.tilemap(self.tileset, **keywords | changes)

    def get_displayed_map(self, owner: bpy.types.Object) -> ms.TileMap:
        """Returns the stored cells as a map of the current set. Raises if a rebuild would change them."""
        tilemap: ms.TileMap = self.job(owner).result()[0]
        stored = history.read_displayed_map(owner) or history.read_rolled_map(
            owner, self.tileset, self.recipe
        )
        if stored is None or not _has_same_cells(*stored, tilemap):
            raise ms.Error("The settings or the tiles have changed; click Regenerate first")
        return tilemap

    def geometry(self, tilemap: ms.TileMap, *, reread: bool = False) -> tuple[mesh_data.Arrays, Any]:
        """The mesh's arrays, and for pictures their material."""
        settings = self.settings
        if settings.source == "COLLECTION":
            return instances.arrays(tilemap), None
        file = settings.source == "FILE" and sources.get_file_identity(settings)
        key = _digest(self.tileset.to_json(), self.recipe["subset"], file)
        material = quads.material(tilemap, key, reread=reread and settings.source == "FILE")
        return quads.arrays(tilemap, material, settings.cell_size), material

    def write(
        self,
        owner: Any,
        tilemap: ms.TileMap,
        arrays: mesh_data.Arrays,
        material: Any,
        *,
        is_roll: bool = False,
    ) -> None:
        stored = tilemap.to_bytes()
        mesh, data = maze_object.own_mesh(owner), owner.mazesmith
        hand_edits.discard(owner)
        data.pins = json.dumps(self.pins(owner))
        built = {"notes": self.notes, "names": self.names, "shape": self.shape}
        history.write_map(owner, stored, built, is_roll=is_roll)
        mesh_data.write(mesh, arrays)
        quads.use(mesh, material)
        instances.attach(owner, sources.objects(self.settings))
        data.kind, data.family, data.format_version = "TILEMAP", "TILEMAP", maze_object.FORMAT_VERSION
        data.fingerprint = hand_edits.fingerprint_of(mesh)
        data.error, data.edited, data.new_inputs = "", False, False


def migrate(owner: bpy.types.Object) -> None:
    """Converts a local map of format version 1, and leaves any other object alone. The mesh is unchanged."""
    if owner.library or owner.override_library or not version_1.is_version_1(owner):
        return
    history.move_version_1_cells(owner)
    owner.mazesmith.format_version = maze_object.FORMAT_VERSION
    # If the tiles cannot be read now, the next rebuild reports that, and decodes the cells once they can.
    with contextlib.suppress(ms.Error):
        request = MapRequest(owner.mazesmith.tilemap)
        if rolled := history.read_rolled_map(owner, request.tileset, request.recipe):
            history.write_migrated_map(owner, rolled[0], is_rolled=True)
            # Version 1 does not record rolls, but a map that the settings reproduce has none.
            if math.prod(request.shape) <= MOST_LIVE_CELLS:
                (generated,) = request.job().result()
                if _has_same_cells(rolled[0], {}, generated):
                    history.write_migrated_map(owner, generated, is_rolled=False)


def rebuilding(owner: Any, *, reread: bool = False, as_copy: bool = False, **changes: Any) -> Work:
    """With `as_copy`, the object stays as a plain mesh and a copy is rebuilt."""
    request = MapRequest(owner.mazesmith.tilemap)

    def apply(context: Any, tilemap: ms.TileMap) -> None:
        geometry, target = request.geometry(tilemap, reread=reread), owner.copy() if as_copy else owner
        request.write(target, tilemap, *geometry)
        if as_copy:
            for collection in owner.users_collection:
                collection.objects.link(target)
            maze_object.release(owner)
            viewport.select_only(context, [target])

    return request.job(owner, **changes), apply


def settings_changed(owner: Any) -> None:
    if updates.is_paused() or not isinstance(owner, bpy.types.Object) or find(owner) != owner:
        return
    data, settings = owner.mazesmith, owner.mazesmith.tilemap
    data.error, data.new_inputs = "", True
    layers = settings.layers if settings.source == "COLLECTION" and settings.grid == "BLOCKS" else 1
    cells = settings.follow.mazesmith.cells if settings.follow else settings.width * settings.height
    is_live = data.live and cells * layers <= MOST_LIVE_CELLS
    if is_live and not maze_object.obstacle(owner) and not maze_object.note_hand_edits(owner):
        try:
            job, apply = rebuilding(owner)
            apply(bpy.context, *job.result())
        except ms.Error as error:
            data.error = describe_error(error)
            data.error += ". Pinned cells may be the cause" * (
                data.pins != "[]" and error.code in ("unsatisfiable", "search_exhausted")
            )
