"""The buttons that make and choose the tiles of maps."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

import mazesmith as ms

from .. import background, viewport
from ..background import SimpleOperator
from ..maps import authoring, map_object, stock
from ..maps.properties import GRIDS
from ..tiles import library
from .choosing import NAME


class MAZESMITH_OT_map_tiles_create(SimpleOperator):
    """Lay out plain tiles of grass, roads and houses to edit"""

    bl_idname = "mazesmith.map_tiles_create"
    bl_label = "Create Map Tiles"
    poll = classmethod(background.in_object_mode)
    __annotations__ = {"grid": EnumProperty(name="Grid", items=GRIDS)}

    def act(self, context: Any) -> None:
        authoring.create(context, self.grid)


class MAZESMITH_OT_map_tiles_from_selection(SimpleOperator):
    """Use each selected mesh as a tile, unchanged. Its origin is the middle of its base"""

    bl_idname = "mazesmith.map_tiles_from_selection"
    bl_label = "Tiles from Selection"
    poll = classmethod(background.in_object_mode)

    def act(self, context: Any) -> None:
        authoring.from_selection(context)


class MAZESMITH_OT_map_tile_select(SimpleOperator):
    """Select this tile and look at it"""

    bl_idname = "mazesmith.map_tile_select"
    bl_label = "Select Tile"
    poll = classmethod(background.in_object_mode)
    __annotations__ = {"name": StringProperty(options={"HIDDEN"})}

    def act(self, context: Any) -> None:
        tiles = [obj for obj in context.view_layer.objects if obj.name_full == self.name]
        if not tiles:
            raise ms.Error(f'The scene shows no tile "{self.name}"; click Edit Tiles first')
        viewport.select_only(context, tiles)
        viewport.frame(context, tiles, margin=2.5)


class MAZESMITH_OT_map_tiles_use(SimpleOperator):
    """Make maps of this set"""

    bl_idname = "mazesmith.map_tiles_use"
    bl_label = "Use Tile Set for Maps"
    bl_options = {"UNDO"}
    __annotations__ = dict(NAME)

    def act(self, context: Any) -> None:
        settings, entry = (
            map_object.shown_settings(context) or context.scene.mazesmith.tilemap,
            library.find(self.name),
        )
        if entry.tileset and not entry.is_for_maps:
            raise ms.Error(f'The tile set "{entry.name}" dresses mazes, and has no sides to match')
        stock.use(entry, settings)
        map_object.settings_changed(settings.id_data)
        if owner := map_object.find(context.active_object):
            viewport.reveal(context, owner)
            viewport.show_textures(context)


class MAZESMITH_OT_map_tiles_edit(SimpleOperator):
    """Lay the tiles out in the scene, to edit them"""

    bl_idname = "mazesmith.map_tiles_edit"
    bl_label = "Edit Tiles"

    def act(self, context: Any) -> None:
        settings = map_object.shown_settings(context) or context.scene.mazesmith.tilemap
        if reason := authoring.obstacle(settings):
            raise ms.Error(reason)
        authoring.lay_out(context, settings)


register, unregister = bpy.utils.register_classes_factory(
    (
        MAZESMITH_OT_map_tiles_create,
        MAZESMITH_OT_map_tiles_from_selection,
        MAZESMITH_OT_map_tile_select,
        MAZESMITH_OT_map_tiles_use,
        MAZESMITH_OT_map_tiles_edit,
    )
)
