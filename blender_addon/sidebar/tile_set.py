"""The Tile Set panel, with its three steps."""

import itertools
from typing import Any

import bpy

from .. import background
from ..maps import map_object
from ..tiles import folders, model
from ..workbench import pieces
from . import map_set, widgets

# A longer report is cut short, since every line of it is drawn again and again.
MOST_REPORTED = 12


class MAZESMITH_UL_pieces(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, piece: Any, icon: Any, owner: Any, field: Any
    ) -> None:
        row = layout.row(align=True)
        row.active = model.is_filled(piece)
        is_needed = model.slots(piece.id_data)[piece.slot]["required"]
        icon = (
            ("LINKED" if model.is_kit(piece) else "MESH_CUBE")
            if row.active
            else "ERROR"
            if is_needed
            else "DOT"
        )
        row.label(text=model.label(piece), icon=icon, translate=False)

    def filter_items(self, context: Any, data: Any, name: str) -> tuple[list[int], list[int]]:
        """Variants go with their slot."""
        ranks = {slot: rank for rank, slot in enumerate(model.slots(data.id_data))}
        wanted = self.filter_name.strip("*").lower()
        shown = [
            not piece.removed and wanted in model.SLOTS[piece.slot]["label"].lower() for piece in data.pieces
        ]
        order = bpy.types.UI_UL_list.sort_items_helper(
            list(enumerate(data.pieces)), lambda item: ranks[item[1].slot]
        )
        return [self.bitflag_filter_item * is_shown for is_shown in shown], order


class MAZESMITH_PT_tile_set(widgets.Sidebar):
    bl_label = "Tile Set"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 1

    def draw(self, context: Any) -> None:
        layout, tileset = self.layout, context.scene.mazesmith.tileset
        if map_object.shown_settings(context):
            return
        if not tileset and not model.all_sets():
            widgets.hint(layout, context, "Model a few pieces, and get whole levels from them")
            return
        layout.prop(context.scene.mazesmith, "tileset", text="")
        if tileset and (problem := pieces.obstacle(tileset) or tileset.mazesmith.error):
            widgets.message(layout.box(), context, problem, "ERROR")


class _Step(widgets.Sidebar):
    bl_parent_id = "MAZESMITH_PT_tile_set"


class _InHand(widgets.Sidebar):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return not map_object.shown_settings(context) and not pieces.obstacle(context.scene.mazesmith.tileset)


def _draw_starts(layout: Any) -> None:
    column = layout.column(align=True)
    column.label(text="Start from plain pieces")
    for name, icon in zip(model.SCHEMES, ("MOD_BUILD", "MESH_GRID", "MESH_CUBE"), strict=True):
        column.operator("mazesmith.tiles_create", text=model.SCHEMES[name]["label"], icon=icon).scheme = name
    column = layout.column(align=True)
    column.label(text="Start from a kit, by name")
    column.operator("mazesmith.tiles_from_kit", text="Selected Objects", icon="RESTRICT_SELECT_OFF")
    column.operator("mazesmith.tiles_from_file", text="Blender File...", icon="FILE_BLEND")
    layout.menu("MAZESMITH_MT_tiles_edit", icon="ASSET_MANAGER")


class MAZESMITH_MT_tiles_new(bpy.types.Menu):
    bl_label = "Another Set"

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        _draw_starts(self.layout)


class MAZESMITH_PT_tiles_create(_Step):
    bl_label = "1  Create"

    def draw(self, context: Any) -> None:
        layout, tileset = self.fields(), context.scene.mazesmith.tileset
        if settings := map_object.shown_settings(context):
            map_set.draw_create(layout, context, settings)
            return
        if pieces.obstacle(tileset):
            _draw_starts(layout)
            return
        data, row = tileset.mazesmith, layout.row()
        row.template_list("MAZESMITH_UL_pieces", "", data, "pieces", data, "active", rows=6)
        buttons = row.column(align=True)
        buttons.operator("mazesmith.piece_add", text="", icon="ADD")
        buttons.operator("mazesmith.piece_remove", text="", icon="REMOVE")
        buttons.separator()
        buttons.operator("mazesmith.piece_select", text="", icon="ZOOM_SELECTED").piece = max(data.active, 0)
        buttons.separator()
        buttons.menu("MAZESMITH_MT_tiles_new", text="", icon="DOWNARROW_HLT")
        if piece := pieces.active_piece(context):
            widgets.hint(layout, context, model.SLOTS[piece.slot]["description"])
            column = layout.column(align=True)
            column.operator("mazesmith.piece_assign", icon="EYEDROPPER")
            if model.is_filled(piece):
                layout.prop(piece, "weight")
                row = layout.row(heading="Random", align=True)
                row.prop(piece, "spin", toggle=True)
                row.prop(piece, "mirror", toggle=True)
            else:
                column.operator("mazesmith.piece_model", icon="MESH_CUBE")


class _Detail(_InHand):
    bl_parent_id = "MAZESMITH_PT_tiles_create"
    bl_options = {"DEFAULT_CLOSED"}


class MAZESMITH_PT_tiles_fit(_Detail):
    bl_label = "Fit"

    def draw(self, context: Any) -> None:
        layout, piece = self.fields(), pieces.active_piece(context)
        if piece:
            layout.enabled = model.is_filled(piece)
            row = layout.row(align=True)
            row.operator("mazesmith.piece_fit", text="Guess", icon="SHADERFX")
            adjust = row.operator("mazesmith.piece_select", text="Adjust", icon="OBJECT_ORIGIN")
            adjust.piece, adjust.handle = piece.id_data.mazesmith.active, True
            for name in "offset", "turn", "scale":
                layout.prop(piece, name)


class MAZESMITH_PT_tiles_sizes(_Detail):
    bl_label = "Sizes and Infill"

    def draw(self, context: Any) -> None:
        layout, data = self.fields(), context.scene.mazesmith.tileset.mazesmith
        column = layout.column(align=True)
        for name in model.SIZES:
            if (name, data.scheme) != ("wall_thickness", "BLOCKS"):
                column.prop(data, name)
        column = layout.column(align=True)
        column.prop(data, "wall_material")
        column.prop(data, "floor_material")


class MAZESMITH_PT_tiles_test(_Step):
    bl_label = "2  Test"

    def draw(self, context: Any) -> None:
        layout, tileset = self.layout, context.scene.mazesmith.tileset
        layout.operator("mazesmith.tiles_test", icon="CHECKMARK")
        if settings := map_object.shown_settings(context):
            map_set.draw_report(layout, context, settings, MOST_REPORTED)
        if settings or pieces.obstacle(tileset) or not tileset.mazesmith.is_tested:
            return
        data = tileset.mazesmith
        groups = [
            (number, list(own))
            for number, own in itertools.groupby(data.problems, lambda problem: problem.piece)
        ]
        if not groups:
            layout.label(text="No problems found", icon="SOLO_ON")
        for number, problems in groups[:MOST_REPORTED]:
            box = layout.box().column(align=True)
            row = box.row(align=True)
            name = model.label(data.pieces[number])
            row.operator(
                "mazesmith.piece_select", text=name, translate=False, icon="RESTRICT_SELECT_OFF"
            ).piece = number
            if any(problem.has_fix for problem in problems):
                button = row.row(align=True)
                button.ui_units_x = 2.2
                button.operator("mazesmith.tiles_fix").piece = number
            for text, same in itertools.groupby(problems, lambda problem: problem.text):
                sides = ", ".join(problem.side for problem in same)
                widgets.message(box, context, f"{sides}: {text}" if sides else text.capitalize(), "ERROR")
        if len(groups) > MOST_REPORTED:
            layout.label(text=f"And {len(groups) - MOST_REPORTED} more pieces")
        if sum(any(problem.has_fix for problem in problems) for _, problems in groups) > 1:
            layout.operator("mazesmith.tiles_fix", text="Fix All")


class MAZESMITH_PT_tiles_export(_Step):
    bl_label = "3  Export"

    def draw(self, context: Any) -> None:
        layout, tileset = self.fields(), context.scene.mazesmith.tileset
        if settings := map_object.shown_settings(context):
            tileset = settings.source == "COLLECTION" and settings.collection
        if tileset and (settings or not pieces.obstacle(tileset)):
            column = layout.column(align=True)
            column.prop(tileset, "name")
            column.prop(tileset.mazesmith, "author")
            column.prop(tileset.mazesmith, "license")
        row = layout.row(align=True)
        if background.running:
            row.progress(factor=background.running[0].progress, text="Esc to cancel")
        else:
            row.operator("mazesmith.tiles_export", text="Export to Library", icon="EXPORT")
            if folders.user_folder().is_dir():
                row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = str(
                    folders.user_folder()
                )
        row = layout.row(align=True)
        row.menu("MAZESMITH_MT_tiles_share", text="Share Zip")
        row.operator("mazesmith.tiles_import")


CLASSES = (
    MAZESMITH_UL_pieces,
    MAZESMITH_MT_tiles_new,
    map_set.MAZESMITH_MT_map_tiles_new,
    MAZESMITH_PT_tile_set,
    MAZESMITH_PT_tiles_create,
    MAZESMITH_PT_tiles_fit,
    MAZESMITH_PT_tiles_sizes,
    MAZESMITH_PT_tiles_test,
    MAZESMITH_PT_tiles_export,
)
register, unregister = bpy.utils.register_classes_factory(CLASSES)
