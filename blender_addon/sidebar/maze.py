"""The sidebar and the Add menu. Drawing reads settings only, and never does work for each cell."""

import json
from typing import Any

import bpy

from .. import live, maze_object, recipe
from ..bake.options import draw_options
from ..recipe import Request
from ..selection import shown_settings
from ..tiles import model
from . import cards, direction, dungeon, edits, widgets
from .shared import draw_edited, draw_generate, draw_presets, draw_seed
from .sub_panels import Fields, FlatOnly, RecipeOnly, SubPanel
from .widgets import message


def _draw_state(layout: Any, context: Any, maze: Any, problem: str) -> None:
    """Says why the mesh does not follow its settings, if it does not, and offers the way on."""
    data = maze.mazesmith
    if obstacle := maze_object.obstacle(maze):
        message(layout.box(), context, obstacle, "INFO")
    elif data.edited:
        draw_edited(layout, context)
    elif not (problem or data.fault) and not maze_object.is_current(maze):
        box = layout.box()
        is_small = live.is_small(maze, Request.of(data.settings))
        message(
            box, context, "The settings have changed" if is_small else "Too large to rebuild live", "INFO"
        )
        box.operator("mazesmith.regenerate", icon="FILE_REFRESH")
    elif maze_object.input_block(data.settings):
        layout.operator("mazesmith.regenerate", icon="FILE_REFRESH")
    if context.active_object.mazesmith.kind == "BAKE" and not maze.visible_get():
        box = layout.box()
        message(box, context, "This is a baked copy. The settings are those of the hidden maze", "INFO")
        box.operator("mazesmith.show_maze", icon="HIDE_OFF")
    if data.stats and not json.loads(data.stats)["route_length"]:
        alert = layout.box()
        alert.alert = True
        message(alert, context, "The goal is cut off from the start", "ERROR")
    for remark in data.remarks.splitlines():
        message(layout, context, remark[0].upper() + remark[1:], "INFO")
    edits.draw_orphan_notice(layout, context, maze)
    if data.pieces > 1:
        message(layout, context, f"{data.pieces} separate pieces, each with its own maze", "INFO")


def _is_tiled(settings: Any) -> bool:
    return bool(settings.tileset) and not recipe.tile_obstacle(settings)


def _draw_size(layout: Any, settings: Any) -> None:
    names = ["rings"] if settings.shape == "CIRCLE" else ["width", "height"]
    if settings.shape == "MESH":
        layout.prop(settings, "surface")
        names = {"OBJECT": ["source", "selected_faces"], "SPHERE": ["width"], "CUBE": ["width"]}.get(
            settings.surface, names
        )
    elif settings.mask_source != "NONE":
        # The height follows the mask's proportions.
        names = names[:1]
    column = layout.column(align=names[0] != "source")
    for name in names:
        column.prop(settings, name)


def _draw_recipe(layout: Any, settings: Any) -> None:
    if not (settings.marble and settings.marble_form == "CYLINDER"):
        layout.prop(settings, "shape")
    if not settings.marble:
        _draw_size(layout, settings)
    algorithm = layout.column()
    algorithm.active = not settings.labyrinth
    algorithm.prop(settings, "algorithm")
    if option := {"GROWING_TREE": "winding", "BINARY_TREE": "corner"}.get(settings.algorithm):
        algorithm.prop(settings, option)
    layout.prop(settings, "bias")


class MAZESMITH_PT_main(widgets.Sidebar):
    bl_label = ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.mazesmith.shown != "TILEMAP")

    def draw_header(self, context: Any) -> None:
        maze = maze_object.find(context.active_object)
        self.fields().label(
            text=maze.name if maze else f"New {shown_settings(context).family}", translate=not maze
        )

    def draw_header_preset(self, context: Any) -> None:
        draw_presets(self.fields())

    def draw(self, context: Any) -> None:
        layout, maze, settings = (
            self.fields(),
            maze_object.find(context.active_object),
            shown_settings(context),
        )
        _, problem = Request.of(settings).check()

        draw_generate(layout, context, settings.family, enabled=not problem)
        if recipe.is_fixed(settings):
            widgets.hint(layout, context, "This maze has a fixed layout. Its look and route can be changed")
            if not maze.mazesmith.exhibit:
                layout.operator("mazesmith.use_recipe", icon="FILE_REFRESH")
        else:
            (_draw_recipe if settings.family == "maze" else dungeon.draw_recipe)(layout, settings)
            draw_seed(layout, settings)

        if error := problem or (maze and maze.mazesmith.error):
            message(
                layout.box(),
                context,
                error[0].upper() + error[1:],
                "ERROR",
            )
        if maze:
            _draw_state(layout, context, maze, problem)


class MAZESMITH_PT_outline(SubPanel):
    bl_label = "Outline"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return FlatOnly.poll(context) and RecipeOnly.poll(context)

    def fill(self, fields: Fields, settings: Any) -> None:
        fields.add("outline")
        fields.add("center_room")
        fields.add("mask_source")
        if settings.mask_source == "IMAGE":
            fields.layout.template_ID(settings, "mask_image", open="image.open")
        elif settings.mask_source == "OBJECT":
            fields.add("mask_object")
        if settings.mask_source != "NONE":
            fields.add("mask_invert")


class MAZESMITH_PT_paths(RecipeOnly, SubPanel):
    bl_label = "Paths"

    def fill(self, fields: Fields, settings: Any) -> None:
        fields.add("braid", "loops")
        fields.add("sparseness", "straightness", "weave")
        fields.add("rooms", *["room_size"] * fields.is_on("rooms"))
        fields.add("symmetry")
        fields.add("wrap", *["tunnels"] * fields.is_on("wrap"))
        fields.add("labyrinth")


class MAZESMITH_PT_floors(FlatOnly, SubPanel):
    bl_label = "Floors"

    def fill(self, fields: Fields, settings: Any) -> None:
        several = recipe.is_fixed(settings) or (fields.is_on("levels") and settings.levels > 1)
        if not recipe.is_fixed(settings):
            fields.add("levels")
            fields.add(*["stairs"] * (settings.family == "maze"), active=several)
        fields.add("show_level", "spread", active=several)


class MAZESMITH_PT_route(SubPanel):
    bl_label = "Entrance and Route"

    def fill(self, fields: Fields, settings: Any) -> None:
        is_chosen = settings.entrance == "CHOSEN" and not recipe.is_fixed(settings)
        if RecipeOnly.poll(fields.context):
            fields.add("entrance")
        if is_chosen and recipe.has_rows(settings):
            fields.add("start")
            fields.add("goal")
        elif is_chosen:
            message(
                fields.layout, fields.context, "These cells have no rows. Move the markers instead", "INFO"
            )
        if RecipeOnly.poll(fields.context):
            direction.draw_route(fields, settings)
        shown = fields.layout.column(heading="Show", align=True)
        for name, text in (("show_route", "Route"), ("markers", "Markers"), ("distance_color", "Distance")):
            row = shown.row()
            row.active = name != "distance_color" or not _is_tiled(settings)
            row.prop(settings, name, text=text)
        fields.add("method", active=settings.show_route)


class MAZESMITH_PT_look(SubPanel):
    bl_label = "Look"

    def fill(self, fields: Fields, settings: Any) -> None:
        on_object = (settings.shape, settings.surface) == ("MESH", "OBJECT")
        tiled = _is_tiled(settings)
        if recipe.is_marble(settings):
            widgets.hint(fields.layout, fields.context, "Marble Maze gives the sizes")
            fields.add("palette")
            return
        if not tiled:
            fields.add("offset" if on_object else "cell_size", "wall_height", "wall_thickness")
        elif settings.stretch:
            fields.add("cell_size", "wall_height")
        else:
            adopted = fields.layout.column(align=True)
            adopted.enabled = False
            for name in model.SIZES[:2]:
                adopted.prop(settings.tileset.mazesmith, name)
            widgets.hint(
                fields.layout, fields.context, "The tile set gives the sizes, unless Tiles > Stretch is on"
            )
        fields.add("floor", "ceiling", heading="Slabs")
        if not tiled:
            fields.add("floor_thickness", active=settings.floor or settings.ceiling)
        fields.add("palette")
        if not tiled and settings.family == "maze":
            fields.add("topology")
        if (maze := maze_object.find(fields.context.active_object)) and not tiled:
            row = fields.layout.row()
            row.active, row.alignment = False, "RIGHT"
            row.label(text=f"{widgets.lengths(fields.context.scene, maze.dimensions.xy)} in all")


class MAZESMITH_PT_tiles(SubPanel):
    bl_label = "Tiles"

    def fill(self, fields: Fields, settings: Any) -> None:
        cards.draw(fields.layout, fields.context, settings)
        if not settings.tileset:
            return
        if reason := recipe.tile_obstacle(settings):
            message(fields.layout.box(), fields.context, f"{settings.tileset.name} {reason}", "ERROR")
        fields.add("tile_seed", "stretch", active=not reason)
        row = fields.layout.row(align=True)
        row.operator("mazesmith.tiles_edit", text="Edit Set", icon="GREASEPENCIL").name = ""
        row.operator("mazesmith.tiles_clear", text="Remove", icon="X")


class MAZESMITH_PT_edit(SubPanel):
    bl_label = "Edit"

    def fill(self, fields: Fields, settings: Any) -> None:
        maze = maze_object.find(fields.context.active_object)
        if settings.family == "maze":
            direction.draw_walls(fields.layout, fields.context, maze)
        for name, icon in ("text", "TEXT"), ("image", "IMAGE_DATA"):
            column = fields.layout.column(align=True)
            column.use_property_split = False
            column.operator(f"mazesmith.to_{name}", icon=icon)
            if maze and getattr(maze.mazesmith, name):
                row = column.row(align=True)
                row.prop(maze.mazesmith, name, text="")
                row.operator(f"mazesmith.from_{name}", text="Rebuild")


class MAZESMITH_PT_output(SubPanel):
    bl_label = "Output"

    def fill(self, fields: Fields, settings: Any) -> None:
        fields.add("wall_lines")
        if maze := maze_object.find(fields.context.active_object):
            fields.layout.prop(maze.mazesmith, "live")
            fields.layout.operator("mazesmith.keep_as_mesh", icon="MESH_DATA")
            if not maze_object.built(maze).tiles:
                fields.layout.label(text=f"{len(maze.data.polygons):,} faces")
        fields.layout.separator()
        draw_options(fields.layout, fields.context.scene.mazesmith.bake)
        column = fields.layout.column(align=True)
        column.operator("mazesmith.bake", icon="OUTLINER_OB_MESH")
        column.operator("mazesmith.export_engine", text="Export for Engine...", icon="EXPORT")
        column = fields.layout.column(align=True)
        column.operator("mazesmith.export_maze", text="Export Drawing or File...", icon="FILE")
        column.operator("mazesmith.export_book", text="Puzzle Book...", icon="DOCUMENTS")
        column.operator("mazesmith.batch", text="Batch...", icon="LINENUMBERS_ON")


def _add_menu(menu: Any, context: Any) -> None:
    menu.layout.separator()
    menu.layout.operator_context = "INVOKE_REGION_WIN"
    menu.layout.operator("mazesmith.generate_maze", text="Maze", icon="MOD_BUILD")
    menu.layout.operator("mazesmith.generate_dungeon", text="Dungeon", icon="HOME")
    menu.layout.operator("mazesmith.generate_tilemap", text="Tile Map", icon="MESH_GRID")


CLASSES = (
    MAZESMITH_PT_main,
    MAZESMITH_PT_outline,
    MAZESMITH_PT_paths,
    dungeon.MAZESMITH_PT_rooms,
    dungeon.MAZESMITH_PT_roles,
    dungeon.MAZESMITH_PT_props,
    MAZESMITH_PT_floors,
    MAZESMITH_PT_route,
    direction.MAZESMITH_PT_difficulty,
    MAZESMITH_PT_look,
    MAZESMITH_PT_tiles,
    MAZESMITH_PT_edit,
    edits.MAZESMITH_UL_overrides,
    edits.MAZESMITH_PT_edits,
    direction.MAZESMITH_PT_animate,
    direction.MAZESMITH_PT_marble,
    direction.MAZESMITH_PT_endless,
    MAZESMITH_PT_output,
)
_register, _unregister = bpy.utils.register_classes_factory(CLASSES)


def register() -> None:
    _register()
    bpy.types.VIEW3D_MT_mesh_add.append(_add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_mesh_add.remove(_add_menu)
    _unregister()
    dungeon.free_swatches()
