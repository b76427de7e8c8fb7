"""Test and Export, for whichever kind of set the sidebar is on."""

from typing import Any

import bpy
from bpy.props import BoolProperty

from .. import background, viewport
from ..background import JobOperator, SimpleOperator, Work
from ..maps import authoring, map_object
from ..tiles import directories, examine, exhibits, export, guides, sets
from .pieces import has_set


def _can_export(operator: Any, context: Any) -> bool:
    settings = map_object.shown_settings(context)
    return (
        background.allows(operator, authoring.obstacle(settings)) if settings else has_set(operator, context)
    )


def _name_in_hand(context: Any) -> str:
    settings = map_object.shown_settings(context)
    return str((settings.collection if settings else context.scene.mazesmith.tileset).name)


class MAZESMITH_OT_tiles_test(SimpleOperator):
    """Build samples that use the pieces and follow your edits, and list what is wrong"""

    bl_idname = "mazesmith.tiles_test"
    bl_label = "Test Tile Set"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return background.allows(cls, "") if map_object.shown_settings(context) else has_set(cls, context)

    def act(self, context: Any) -> None:
        settings = map_object.shown_settings(context)
        count = authoring.test(context, settings) if settings else self._on_mazes(context)
        self.report({"INFO"}, f"Found {count or 'no'} problem{'s' * (count != 1)}")

    def _on_mazes(self, context: Any) -> int:
        tileset = context.scene.mazesmith.tileset
        sets.refresh(tileset)
        examine.report(tileset)
        is_first = not exhibits.of(tileset)
        mazes = exhibits.build(context, tileset)
        if is_first:
            viewport.frame(context, [*mazes, *guides.shelf(tileset, "guides").objects])
        return len(tileset.mazesmith.problems)


class MAZESMITH_OT_tiles_export(JobOperator):
    """Write the set to your library with its textures and a preview. This file is not saved or changed"""

    bl_idname = "mazesmith.tiles_export"
    bl_label = "Export Tile Set"
    bl_options = {"REGISTER"}
    poll = classmethod(_can_export)
    doing = "Packing the tile set"
    __annotations__ = {
        "replace": BoolProperty(
            name="Replace", description="Replace a set of the same name", options={"SKIP_SAVE"}
        )
    }

    def invoke(self, context: Any, event: Any) -> Any:
        if not self.replace and directories.has_set(_name_in_hand(context)):
            bpy.ops.mazesmith.tiles_replace("INVOKE_DEFAULT")
            return {"CANCELLED"}
        return super().invoke(context, event)

    def start(self, context: Any, *, clicked: bool) -> Work:
        settings = map_object.shown_settings(context)
        packed = authoring.packing(settings) if settings else export.packing(context.scene.mazesmith.tileset)
        job = export.Export(packed, replace=self.replace)
        return job, lambda _, folder: self.report({"INFO"}, f"Wrote {folder}")


class MAZESMITH_OT_tiles_replace(bpy.types.Operator):
    """Replace the set of this name in your library"""

    bl_idname = "mazesmith.tiles_replace"
    bl_label = "Replace Tile Set"
    bl_options = {"INTERNAL"}
    poll = classmethod(_can_export)

    def invoke(self, context: Any, event: Any) -> Any:
        text = f'Your library has a set "{_name_in_hand(context)}" already.'
        return context.window_manager.invoke_confirm(
            self, event, message=text, confirm_text="Replace", icon="WARNING"
        )

    def execute(self, context: Any) -> Any:
        return background.call(self, bpy.ops.mazesmith.tiles_export, replace=True)


register, unregister = bpy.utils.register_classes_factory(
    (MAZESMITH_OT_tiles_test, MAZESMITH_OT_tiles_export, MAZESMITH_OT_tiles_replace)
)
