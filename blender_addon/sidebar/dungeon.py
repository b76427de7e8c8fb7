"""The parts of the sidebar that only dungeons have."""

from typing import Any

import bpy
import bpy.utils.previews
import numpy as np

import mazesmith as ms

from .. import maze_object, recipe
from ..recipe import ROLES
from ..selection import shown_settings
from . import widgets

_swatches: list[Any] = []


def _swatch(role: str) -> int:
    if not _swatches:
        _swatches.append(bpy.utils.previews.new())
        inside = np.hypot(*np.mgrid[-15.5:16, -15.5:16]) < 12
        for name, color in ms.roles().items():
            preview = _swatches[0].new(name)
            preview.icon_size = 32, 32
            preview.icon_pixels_float = (inside[..., None] * np.array([*color, 255]) / 255).ravel().tolist()
    return int(_swatches[0][role].icon_id)


def draw_recipe(layout: Any, settings: Any) -> None:
    layout.prop(settings, "style")
    column = layout.column(align=True)
    for name in ("columns", "rows") if settings.style == "CELLS" else ("rooms",):
        column.prop(settings, name)
    layout.prop(settings, "locks")


def _draw_field(layout: Any, settings: Any, name: str) -> None:
    """A pair takes two rows, named as Blender names those of a location."""
    parameter = next(own for own in recipe.DECLARED["dungeon"] if own["name"] == name)
    if "parts" not in parameter:
        layout.prop(settings, name)
    for index, part in enumerate(parameter.get("parts", ())):
        layout.prop(settings, name, index=index, text=part if index else f"{parameter['label']} {part}")


class _DungeonPanel(widgets.Sidebar):
    bl_parent_id = "MAZESMITH_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(shown_settings(context).family == "dungeon")


class MAZESMITH_PT_rooms(_DungeonPanel):
    bl_label = "Rooms"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and not recipe.is_fixed(shown_settings(context))

    def draw(self, context: Any) -> None:
        layout, settings = self.fields(), shown_settings(context)
        unused = recipe.hidden(settings)
        for names in (
            ("min",),
            ("max",),
            ("spacing",),
            ("extension",),
            ("width", "height"),
            ("loops",),
            ("maze",),
        ):
            column = layout.column(align=True)
            for name in (name for name in names if name not in unused):
                _draw_field(column, settings, name)
        if "trim" not in unused and settings.maze:
            layout.prop(settings, "trim")


class MAZESMITH_PT_roles(_DungeonPanel):
    bl_label = "Roles"

    def draw(self, context: Any) -> None:
        layout, settings, dungeon = (
            self.fields(),
            shown_settings(context),
            maze_object.find(context.active_object),
        )
        if not recipe.is_fixed(settings):
            column = layout.column(align=True)
            for name in "loot", "shops", "forges":
                column.prop(settings, name)
        row = layout.row()
        row.active = not settings.tileset
        row.prop(settings, "role_colors")
        legend = layout.box().grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for number, role in enumerate(ROLES):
            count = f"  {dungeon.mazesmith.role_counts[number]}" if dungeon else ""
            legend.label(text=role.title() + count, icon_value=_swatch(role), translate=False)


class MAZESMITH_PT_props(_DungeonPanel):
    bl_label = "Doors and Props"

    def draw(self, context: Any) -> None:
        layout, settings = self.fields(), shown_settings(context)
        column = layout.column(align=True, heading="Add")
        column.prop(settings, "named_markers")
        row = column.row()
        row.active = not settings.tileset
        row.prop(settings, "door_frames")
        column = layout.column(align=True)
        for role in ROLES:
            column.prop(settings, f"{role}_props")
        column = layout.column(align=True)
        column.active = any(getattr(settings, f"{role}_props") for role in ROLES)
        column.prop(settings, "density")
        column.prop(settings, "prop_seed")


def free_swatches() -> None:
    while _swatches:
        bpy.utils.previews.remove(_swatches.pop())
