"""The sidebar while it is on Tile Map."""

import json
from typing import Any

import bpy

from .. import maze_object
from ..bake.options import draw_options
from ..maps import history, map_object
from . import cards, widgets
from .shared import draw_edited, draw_generate, draw_presets, draw_seed
from .widgets import message

MOST_NOTES = 6


def _has_layers(settings: Any) -> bool:
    return bool(settings.source == "COLLECTION" and settings.grid == "BLOCKS")


def _draw_state(layout: Any, context: Any, owner: Any) -> None:
    data, notes = owner.mazesmith, json.loads(owner.mazesmith.built).get("notes", [])
    if data.error:
        message(layout.box(), context, data.error, "ERROR")
    if data.edited:
        draw_edited(layout, context)
    elif data.new_inputs and not data.error:
        message(layout.box(), context, maze_object.obstacle(owner) or "The settings have changed", "INFO")
    if (data.new_inputs or data.tilemap.follow or data.tilemap.source != "SHIPPED") and map_object.find(
        context.active_object
    ):
        layout.operator("mazesmith.regenerate", icon="FILE_REFRESH")
    if history.has_rolls(owner):
        widgets.hint(layout, context, "Rolled cells are kept. Weights apply to the next roll or seed")
    for note in notes[:MOST_NOTES]:
        widgets.hint(layout, context, note[0].upper() + note[1:])
    if len(notes) > MOST_NOTES:
        widgets.hint(layout, context, f"And {len(notes) - MOST_NOTES} more")


class MAZESMITH_PT_map(widgets.Sidebar):
    bl_label = ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(map_object.shown_settings(context))

    def draw_header(self, context: Any) -> None:
        owner = map_object.shown_owner(context)
        self.fields().label(text=owner.name if owner else "New tile map", translate=not owner)

    def draw_header_preset(self, context: Any) -> None:
        draw_presets(self.fields())

    def draw(self, context: Any) -> None:
        layout, settings = self.fields(), map_object.shown_settings(context)
        draw_generate(layout, context, "tilemap")
        extra = {"FILE": ["file", "subset"], "COLLECTION": ["collection", "grid"]}.get(settings.source, [])
        for name in "source", *extra:
            layout.prop(settings, name)
        for names in ("cell_size", "layer_height"), ("width", "height", "layers"):
            column = layout.column(align=True)
            for name in names if _has_layers(settings) else names[:-1]:
                column.prop(settings, name)
        draw_seed(layout, settings)
        if owner := map_object.shown_owner(context):
            _draw_state(layout, context, owner)


class _SubPanel(widgets.Sidebar):
    bl_parent_id = "MAZESMITH_PT_map"
    bl_options = {"DEFAULT_CLOSED"}


class MAZESMITH_PT_map_rules(_SubPanel):
    bl_label = "Rules"

    def draw(self, context: Any) -> None:
        layout, settings = self.fields(), map_object.shown_settings(context)
        for name in "path", "follow", "border", "wrap", *("ground", "sky") * _has_layers(settings):
            layout.prop(settings, name)


class MAZESMITH_PT_map_library(_SubPanel):
    bl_label = "Library"

    def draw(self, context: Any) -> None:
        cards.draw_for_maps(self.fields(), context, map_object.shown_settings(context))


class MAZESMITH_UL_kinds(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, kind: Any, icon: Any, owner: Any, field: Any
    ) -> None:
        layout.label(text=kind.name, translate=False)
        layout.prop(kind, "weight", text="", emboss=False)


class MAZESMITH_PT_map_mix(_SubPanel):
    bl_label = "Mix"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool((own := map_object.shown_settings(context)) and own.source != "COLLECTION" and own.kinds)

    def draw(self, context: Any) -> None:
        layout, settings = self.fields(), map_object.shown_settings(context)
        layout.template_list("MAZESMITH_UL_kinds", "", settings, "kinds", settings, "active_kind", rows=6)
        if 0 <= settings.active_kind < len(settings.kinds):
            column = layout.column(align=True)
            for name in "weight", "least", "most":
                column.prop(settings.kinds[settings.active_kind], name)


class _ForMap(_SubPanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(map_object.find(context.active_object))


class MAZESMITH_PT_map_cells(_ForMap):
    bl_label = "Cells"

    def draw(self, context: Any) -> None:
        layout, pins = self.fields(), map_object.find(context.active_object).mazesmith.pins.count('"pose":')
        if context.mode != "EDIT_MESH":
            widgets.hint(layout, context, "Select cells in Edit Mode")
        layout.operator("mazesmith.roll_cells", icon="FILE_REFRESH")
        row = layout.row(align=True)
        row.operator("mazesmith.pin_cells", icon="PINNED").pinned = True
        row.operator("mazesmith.pin_cells", text="Unpin", icon="UNPINNED").pinned = False
        if pins:
            layout.operator("mazesmith.clear_cell_pins", text=f"Clear Pins ({pins:,})", icon="X")


class MAZESMITH_PT_map_output(_ForMap):
    bl_label = "Output"

    def draw(self, context: Any) -> None:
        layout = self.fields()
        layout.prop(map_object.find(context.active_object).mazesmith, "live")
        layout.operator("mazesmith.keep_as_mesh", icon="MESH_DATA")
        draw_options(layout, context.scene.mazesmith.bake)
        column = layout.column(align=True)
        column.operator("mazesmith.bake", icon="OUTLINER_OB_MESH")
        column.operator("mazesmith.export_engine", text="Export for Engine...", icon="EXPORT")
        column.operator("mazesmith.export_tilemap", text="Export Picture or File...", icon="FILE")


CLASSES = (
    MAZESMITH_UL_kinds,
    MAZESMITH_PT_map,
    MAZESMITH_PT_map_library,
    MAZESMITH_PT_map_mix,
    MAZESMITH_PT_map_rules,
    MAZESMITH_PT_map_cells,
    MAZESMITH_PT_map_output,
)
register, unregister = bpy.utils.register_classes_factory(CLASSES)
