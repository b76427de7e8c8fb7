"""The buttons that dress a maze in a set of the library, and pass sets on."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy_extras.io_utils import ExportHelper, ImportHelper

import mazesmith as ms

from .. import maze_object, viewport
from ..background import SimpleOperator
from ..recipe import shape_of
from ..selection import shown_settings
from ..tiles import archives, library, model
from . import pieces

NAME = {"name": StringProperty(name="Tile Set", description="The name or folder of a set in the library")}


class MAZESMITH_OT_tiles_use(SimpleOperator):
    """Dress the maze in this set. Its layout stays"""

    bl_idname = "mazesmith.tiles_use"
    bl_label = "Use Tile Set"
    bl_options = {"UNDO"}
    __annotations__ = {**NAME, "in_file": BoolProperty(options={"HIDDEN", "SKIP_SAVE"})}

    def act(self, context: Any) -> None:
        settings = shown_settings(context)
        if self.in_file:
            tileset = next((own for own in model.all_sets() if own.name_full == self.name), None)
            if tileset is None:
                raise ms.Error(f'This file has no tile set "{self.name}"')
            described = model.parsed(model.described(tileset))
        else:
            entry = library.find(self.name)
            if entry.tileset is None:
                raise ms.Error(entry.error)
            described = entry.tileset
        if reason := described.obstacle(shape_of(settings)):
            raise ms.Error(f'The tile set "{described.name or self.name}" {reason}')
        settings.tileset = tileset if self.in_file else library.load(entry)
        # A maze that is too large to rebuild live follows too, since this is one click and not a drag.
        maze = maze_object.find(context.active_object)
        if maze and not (
            maze_object.is_current(maze) or maze_object.obstacle(maze) or maze_object.note_hand_edits(maze)
        ):
            maze_object.rebuild_now(maze)
        if maze:
            viewport.reveal(context, maze)


class MAZESMITH_OT_tiles_clear(SimpleOperator):
    """Go back to the plain mesh"""

    bl_idname = "mazesmith.tiles_clear"
    bl_label = "Remove Tiles"
    bl_options = {"UNDO"}

    def act(self, context: Any) -> None:
        shown_settings(context).tileset = None


class MAZESMITH_OT_tiles_edit(SimpleOperator):
    """Lay this set out in the scene, to edit it"""

    bl_idname = "mazesmith.tiles_edit"
    bl_label = "Edit Tile Set"
    bl_options = {"UNDO"}
    __annotations__ = dict(NAME)

    def act(self, context: Any) -> None:
        tileset = library.load(library.find(self.name)) if self.name else shown_settings(context).tileset
        if reason := pieces.obstacle(tileset):
            raise ms.Error(reason)
        pieces.lay_out(context, tileset)


class MAZESMITH_OT_tiles_share(SimpleOperator, ExportHelper):
    """Write this set of the library as a zip"""

    bl_idname = "mazesmith.tiles_share"
    bl_label = "Share as Zip"
    bl_options: set[str] = set()
    filename_ext = ".zip"
    __annotations__ = {**NAME, "filter_glob": StringProperty(default="*.zip", options={"HIDDEN"})}

    def draw(self, context: Any) -> None:
        """It has no options."""

    def act(self, context: Any) -> None:
        archives.write(library.find(self.name), Path(bpy.path.abspath(self.filepath)))
        self.report({"INFO"}, f"Wrote {self.filepath}")


class MAZESMITH_OT_tiles_import(SimpleOperator, ImportHelper):
    """Add a set that was shared as a zip to your library"""

    bl_idname = "mazesmith.tiles_import"
    bl_label = "Import Zip"
    bl_options: set[str] = set()
    __annotations__ = {
        "filter_glob": StringProperty(default="*.zip", options={"HIDDEN"}),
        "replace": BoolProperty(
            name="Replace", description="Replace a set of the same name", options={"SKIP_SAVE"}
        ),
    }

    def act(self, context: Any) -> None:
        entry = archives.read(Path(bpy.path.abspath(self.filepath)), replace=self.replace)
        self.report({"INFO"}, f'Added "{entry.name}" to your library')


register, unregister = bpy.utils.register_classes_factory(
    (
        MAZESMITH_OT_tiles_use,
        MAZESMITH_OT_tiles_clear,
        MAZESMITH_OT_tiles_edit,
        MAZESMITH_OT_tiles_share,
        MAZESMITH_OT_tiles_import,
    )
)
