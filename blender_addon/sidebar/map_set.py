"""What the Tile Set panel shows while the sidebar is on Tile Map."""

from typing import Any

import bpy

from ..maps import authoring, sources
from ..maps.properties import GRIDS
from . import widgets


def _draw_starts(layout: Any) -> None:
    column = layout.column(align=True)
    column.label(text="Start from plain tiles")
    for (name, label, *_), icon in zip(GRIDS, ("MESH_GRID", "SEQ_CHROMA_SCOPE", "MESH_CUBE"), strict=True):
        column.operator("mazesmith.map_tiles_create", text=label, icon=icon).grid = name
    column = layout.column(align=True)
    column.label(text="Start from your meshes")
    column.operator("mazesmith.map_tiles_from_selection", text="Selected Objects", icon="RESTRICT_SELECT_OFF")


class MAZESMITH_MT_map_tiles_new(bpy.types.Menu):
    bl_label = "Another Set"

    def draw(self, context: Any) -> None:
        _draw_starts(self.layout)


def draw_create(layout: Any, context: Any, settings: Any) -> None:
    if not (tiles := sources.objects(settings)):
        _draw_starts(layout)
        return
    row = layout.row(align=True)
    row.operator("mazesmith.map_tiles_edit", icon="GREASEPENCIL")
    row.menu("MAZESMITH_MT_map_tiles_new", text="", icon="DOWNARROW_HLT")
    layout.prop(settings, "tolerance")
    layout.prop(settings, "show_sides")
    obj = context.active_object
    while obj and obj not in tiles:
        obj = obj.parent
    if not obj:
        widgets.hint(layout, context, "Select a tile to set its weight and labels")
        return
    tile = obj.mazesmith.tile
    layout.label(text=obj.name, icon="MESH_DATA", translate=False)
    for names, heading in (("weight", "least", "most"), ""), (("spin", "mirror"), "Allow"), (("avoid",), ""):
        column = layout.column(align=True, heading=heading)
        for name in names:
            column.prop(tile, name)
    column = layout.column(align=True)
    for axis, text in enumerate(("Cells X", "Y", "Z")[: {"SQUARE": 2, "BLOCKS": 3}.get(settings.grid, 0)]):
        column.prop(tile, "span", index=axis, text=text)
    column, found = layout.column(align=True), [*sources.found_labels.get(obj.session_uid, []), *[""] * 6]
    for side, name, label in zip(sources.SIDES[settings.grid], sources.OVERRIDES, found, strict=False):
        column.prop(tile, name, text=side, placeholder=label)


def draw_report(layout: Any, context: Any, settings: Any, most: int) -> None:
    if (problems := authoring.report(context, settings)) is None:
        return
    if not problems:
        layout.label(text="No problems found", icon="SOLO_ON")
    for problem in problems[:most]:
        box, name = layout.box().column(align=True), problem["tile"]
        if name and settings.source == "COLLECTION":
            box.operator(
                "mazesmith.map_tile_select", text=name, translate=False, icon="RESTRICT_SELECT_OFF"
            ).name = name
        widgets.message(box, context, problem["text"][0].upper() + problem["text"][1:], "ERROR")
    if len(problems) > most:
        layout.label(text=f"And {len(problems) - most} more")
