"""The parts of the sidebar for a drawn route, difficulty, edited walls, animation, print and chunks."""

import json
from typing import Any

from .. import compat, maze_object, parts, recipe
from ..direction import carving, route, walls
from ..selection import shown_settings
from . import widgets
from .sub_panels import Fields, RecipeOnly, SubPanel

MEASURES = {
    "route_length": "Route Length",
    "decisions": "Decisions",
    "dead_ends": "Dead Ends",
    "junctions": "Junctions",
}


def draw_route(fields: Fields, settings: Any) -> None:
    if "curve" in fields.hidden:
        return
    column = fields.layout.column(align=True)
    column.active = "curve" not in fields.greyed
    column.prop(settings, "route_curve")
    if not route.curve_of(settings):
        column.operator("mazesmith.draw_route", icon="CURVE_BEZCURVE")


def draw_walls(layout: Any, context: Any, maze: Any) -> None:
    column = layout.column(align=True)
    is_on = walls.is_active(context)
    row = column.row(align=True)
    row.enabled = is_on or not walls.obstacle(maze)
    button = row.operator("wm.tool_set_by_id", text="Edit Walls", icon="GREASEPENCIL", depress=is_on)
    button.name = "builtin.select_box" if is_on else walls.WallTool.bl_idname
    if count := maze and maze.mazesmith.pins.count('"side":'):
        column.operator("mazesmith.clear_wall_pins", text=f"Clear Pins ({count:,})", icon="X")
    if is_on:
        widgets.hint(layout, context, "Click a wall or a gap, or drag across several")


class MAZESMITH_PT_difficulty(SubPanel):
    bl_label = "Difficulty"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(shown_settings(context).family == "maze")

    def fill(self, fields: Fields, settings: Any) -> None:
        if RecipeOnly.poll(fields.context):
            fields.add("difficulty", "route_length")
        if not (maze := maze_object.find(fields.context.active_object)):
            return
        if not (stats := json.loads(maze.mazesmith.stats or "{}")):
            fields.layout.operator("mazesmith.measure")
            return
        column = fields.layout.box().column(align=True)
        shown = {"Difficulty": f"{stats['difficulty']:.2f}"} | {
            text: f"{stats[name]:,}" for name, text in MEASURES.items()
        }
        for text, value in shown.items():
            left, right = (row := column.split(factor=0.6)).row(), row.row()
            right.alignment = "RIGHT"
            left.label(text=text)
            right.label(text=value)


class MAZESMITH_PT_animate(SubPanel):
    bl_label = "Animate"

    def fill(self, fields: Fields, settings: Any) -> None:
        layout, maze = fields.layout, maze_object.find(fields.context.active_object)
        existing, keyed = parts.by_kind(maze) if maze else {}, layout.column()
        keyed.use_property_decorate = True
        if (part := existing.get("CARVING")) and carving.modifier_of(part):
            keyed.prop(*carving.progress(part), text="Carving")
            layout.operator("mazesmith.remove_carving", icon="X")
        else:
            layout.operator("mazesmith.animate_carving", icon="MOD_BUILD")
        if (part := existing.get("ROUTE")) and compat.fcurves(part.data, "bevel_factor_end"):
            keyed.prop(part.data, "bevel_factor_end", text="Route")
        else:
            layout.operator("mazesmith.animate_route", icon="CURVE_PATH")
        text = "Fit Scene to Walk" if "CAMERA" in existing else "Add Walking Camera"
        layout.operator("mazesmith.add_camera", text=text, icon="VIEW_CAMERA")
        fields.add("walk_speed")


class MAZESMITH_PT_marble(RecipeOnly, SubPanel):
    bl_label = "Marble Maze"

    def draw_header(self, context: Any) -> None:
        self.layout.prop(shown_settings(context), "marble", text="")

    def fill(self, fields: Fields, settings: Any) -> None:
        for names in (
            ("form",),
            ("size_x", "size_y"),
            ("ball", "nozzle"),
            ("clearance", "wall_thickness", "wall_height", "base"),
        ):
            fields.add(*(recipe.MARBLE[name] for name in names), active=settings.marble)
        row = fields.layout.row()
        row.enabled = settings.marble
        row.operator("mazesmith.export_marble", text="Export STL...", icon="EXPORT")
        text, request = "In millimeters. A size of 0 follows the ball", recipe.Request.of(settings)
        if request.marble and not request.check()[1]:
            cell, wall, height, base = (
                request.look[name]
                for name in ("cell_size", "wall_thickness", "wall_height", "floor_thickness")
            )
            text += f". Corridors come to {cell - wall:.3g}, "
            text += f"walls to {wall:.3g} by {height:.3g}, and the base to {base:.3g}"
        widgets.hint(fields.layout, fields.context, text)


class MAZESMITH_PT_endless(SubPanel):
    bl_label = "Endless"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return RecipeOnly.poll(context) and "endless" not in recipe.hidden(shown_settings(context))

    def draw_header(self, context: Any) -> None:
        self.layout.prop(shown_settings(context), "endless", text="")

    def fill(self, fields: Fields, settings: Any) -> None:
        fields.layout.active = settings.endless
        for name, label in ("chunk", "First X"), ("chunks", "Chunks X"):
            column = fields.layout.column(align=True)
            for axis, text in enumerate((label, "Y")):
                column.prop(settings, name, index=axis, text=text)
        fields.layout.prop(settings, "doors")
        widgets.hint(fields.layout, fields.context, "Width and Height are those of one chunk")
