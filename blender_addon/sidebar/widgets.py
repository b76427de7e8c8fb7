"""What the panels share."""

import textwrap
from collections.abc import Iterable
from typing import Any

import bpy


def width(context: Any) -> float:
    """Of the sidebar, in pixels at the usual scale."""
    return float(context.region.width / context.preferences.system.ui_scale) if context.region else 280


def message(layout: Any, context: Any, text: str, icon: str) -> None:
    """Labels do not wrap, so this breaks the text to the sidebar's width."""
    column = layout.column(align=True)
    for line in textwrap.wrap(text, max(16, int((width(context) - 95) / 6.2))):
        column.label(text=line, icon=icon, translate=False)
        icon = "BLANK1"


def hint(layout: Any, context: Any, text: str) -> None:
    note = layout.column()
    note.active = False
    message(note, context, text, "INFO")


def lengths(scene: Any, sizes: Iterable[float]) -> str:
    """In the scene's units."""
    units = scene.unit_settings
    return " \N{MULTIPLICATION SIGN} ".join(
        bpy.utils.units.to_string(units.system, "LENGTH", size * units.scale_length, precision=4)
        for size in sizes
    )


class Sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Mazesmith"

    def fields(self) -> Any:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        return layout
