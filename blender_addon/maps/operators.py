"""The buttons of tile maps."""

import contextlib
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

import mazesmith as ms

from .. import background, fields, maze_object, mesh_data, updates, viewport
from ..background import JobOperator, SimpleOperator, Work
from . import handlers, history, map_object
from .map_object import MapRequest


class MAZESMITH_OT_generate_tilemap(JobOperator):
    """Add a map of tiles whose edges all fit, at the 3D cursor, from the settings in the Mazesmith sidebar"""

    bl_idname = "mazesmith.generate_tilemap"
    bl_label = "Generate Tile Map"
    doing = "Fitting the tiles"

    poll = classmethod(background.in_object_mode)

    def start(self, context: Any, *, clicked: bool) -> Work:
        usual = context.scene.mazesmith.tilemap
        request = MapRequest((clicked and map_object.shown_settings(context)) or usual)

        def apply(context: Any, tilemap: ms.TileMap) -> None:
            arrays, material = request.geometry(tilemap, reread=True)
            owner = map_object.new(
                "Tile Map", context.scene.collection if context.collection.library else context.collection
            )
            for settings in owner.mazesmith.tilemap, usual:
                updates.copy_settings(request.settings, settings)
            request.write(owner, tilemap, arrays, material)
            owner.location, context.scene.mazesmith.family = context.scene.cursor.location, "TILEMAP"
            viewport.select_only(context, [owner])
            if clicked:
                viewport.reveal(context, owner)
                if material:
                    viewport.show_textures(context)

        return request.job(), apply


class _OnMap(SimpleOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        owner = context.active_object
        is_ours = owner and map_object.find(owner) == owner and not owner.library
        return background.allows(cls, "" if is_ours else "Select a tile map of this file")

    @contextlib.contextmanager
    def in_object_mode(self, owner: Any) -> Iterator[None]:
        mode = owner.mode
        bpy.ops.object.mode_set(mode="OBJECT")
        try:
            if reason := maze_object.obstacle(owner):
                raise ms.Error(reason)
            yield
            if mode != "OBJECT" and "UNDO" in self.bl_options and not bpy.app.background:
                # Edit Mode's own undo steps hold the mesh alone, without the cells and pins.
                bpy.ops.ed.undo_push(message=self.bl_label)
        finally:
            bpy.ops.object.mode_set(mode=mode)


def _get_displayed_map(owner: bpy.types.Object) -> tuple[MapRequest, ms.TileMap]:
    """Raises `ms.Error` if the mesh or the settings no longer agree with the stored cells."""
    if maze_object.note_hand_edits(owner):
        raise ms.Error("The mesh was edited by hand, so it no longer shows the map")
    request = MapRequest(owner.mazesmith.tilemap)
    return request, request.get_displayed_map(owner)


def _selected(mesh: Any) -> Any:
    """The numbers of the cells whose faces are selected, or in a map of meshes whose points are."""
    items = mesh.polygons or mesh.vertices
    items.foreach_get("select", flags := np.empty(len(items), bool))
    if (cells := mesh_data.read(mesh, "cell")) is None or not flags.any():
        raise ms.Error("Select some cells in Edit Mode first")
    return cells[flags]


def _select(mesh: Any, cells: Any) -> None:
    numbers = mesh_data.read(mesh, "cell")
    flags = points = np.isin([] if numbers is None else numbers, cells)
    if mesh.polygons and (corners := mesh_data.read(mesh, ".corner_vert")) is not None:
        points = np.zeros(len(mesh.vertices), bool)
        points[corners.reshape(len(flags), -1)[flags]] = True
        mesh.edges.foreach_get("vertices", ends := np.empty(2 * len(mesh.edges), np.int32))
        mesh.edges.foreach_set("select", points[ends].reshape(-1, 2).all(axis=1))
        mesh.polygons.foreach_set("select", flags)
    mesh.vertices.foreach_set("select", points)


class MAZESMITH_OT_pin_cells(_OnMap):
    """Keep the selected cells as they are when the seed or a setting changes, or let them go again"""

    bl_idname = "mazesmith.pin_cells"
    bl_label = "Pin"
    __annotations__ = {"pinned": BoolProperty(name="Pinned", default=True, options={"SKIP_SAVE"})}

    def act(self, context: Any) -> None:
        owner = context.active_object
        with self.in_object_mode(owner):
            data, cells = owner.mazesmith, _selected(owner.data)
            built, pins = json.loads(data.built), {tuple(pin["cell"]): pin for pin in json.loads(data.pins)}
            if self.pinned:
                request, tilemap = _get_displayed_map(owner)
                cells = np.unique(tilemap.anchors.flat[cells])
            places = list(map(tuple, np.transpose(np.unravel_index(cells, built["shape"])[::-1]).tolist()))
            if self.pinned:
                # Pins use the names of the last build, which the next one updates.
                built_names = {name: old for old, name in history.get_current_names(owner).items()}
                names = [built_names.get(name, name) for name in request.names]
                held = zip(
                    places,
                    tilemap.tiles.flat[cells].tolist(),
                    tilemap.poses.flat[cells].tolist(),
                    strict=True,
                )
                pins |= {at: {"cell": at, "tile": names[tile], "pose": pose} for at, tile, pose in held}
            else:
                pins = {at: pins[at] for at in sorted(pins.keys() - places)}
            data.pins = json.dumps(list(pins.values()))
            if data.error:
                map_object.settings_changed(owner)


class MAZESMITH_OT_clear_cell_pins(_OnMap):
    """Let every pinned cell go"""

    bl_idname = "mazesmith.clear_cell_pins"
    bl_label = "Clear Pins"

    def act(self, context: Any) -> None:
        context.active_object.mazesmith.pins = "[]"
        if context.active_object.mazesmith.error:
            map_object.settings_changed(context.active_object)


class MAZESMITH_OT_roll_cells(_OnMap):
    """Choose new tiles for the selected cells and the empty blocks in their columns. Pinned cells stay"""

    bl_idname = "mazesmith.roll_cells"
    bl_label = "Roll Again"

    def act(self, context: Any) -> None:
        owner = context.active_object
        with self.in_object_mode(owner):
            request, before = _get_displayed_map(owner)
            cells = _selected(owner.data)
            is_free = np.isin(before.anchors, before.anchors.flat[cells])
            if before.tileset.grid == "blocks":
                is_free |= is_free.any(axis=0) & (before.tiles < 0)
            keep = np.where(is_free, -1, before.variants)
            (rolled,) = request.job(owner, keep=keep, seed=random.getrandbits(63)).result()
            # The stored map has the seed of the settings, which decides whether the roll still applies.
            (rolled,) = request.job(owner, keep=rolled.variants).result()
            request.write(owner, rolled, *request.geometry(rolled), is_roll=True)
            _select(owner.data, cells)


class MAZESMITH_OT_export_tilemap(_OnMap, ExportHelper):
    """Write the map as one picture, a Tiled map or JSON"""

    bl_idname = "mazesmith.export_tilemap"
    bl_label = "Export Tile Map"
    bl_options = set()
    __annotations__ = {
        "format": EnumProperty(
            name="Format",
            description="The kind of file",
            items=fields.items(
                *(
                    (own["name"].upper(), own["label"], own["description"])
                    for name in ("png", "jpg", "webp", "tmj", "json")
                    for own in ms.formats()
                    if own["name"] == name
                )
            ),
        ),
        "each_cell": BoolProperty(
            name="File for Each Cell", description="Write each cell's picture into a folder of this name"
        ),
        "filter_glob": StringProperty(default="*.png;*.jpg;*.webp;*.tmj;*.json", options={"HIDDEN"}),
    }

    @property
    def filename_ext(self) -> str:
        return f".{self.format.lower()}"

    def act(self, context: Any) -> None:
        with self.in_object_mode(owner := context.active_object):
            tilemap, path = _get_displayed_map(owner)[1], Path(bpy.path.abspath(self.filepath))
        if self.each_cell:
            tilemap.save_cells(path.with_suffix(""), path.suffix[1:].lower() or self.format.lower())
        else:
            tilemap.save(path)


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        MAZESMITH_OT_generate_tilemap,
        MAZESMITH_OT_pin_cells,
        MAZESMITH_OT_clear_cell_pins,
        MAZESMITH_OT_roll_cells,
        MAZESMITH_OT_export_tilemap,
    )
)


def register() -> None:
    _register_classes()
    handlers.register()


def unregister() -> None:
    handlers.unregister()
    _unregister_classes()
