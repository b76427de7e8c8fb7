"""What the main panels of mazes and of tile maps share."""

from typing import Any

from .. import background
from .widgets import message


def draw_edited(layout: Any, context: Any) -> None:
    box = layout.box()
    message(box, context, "The mesh was edited by hand, so it no longer rebuilds", "EDITMODE_HLT")
    column = box.column(align=True)
    column.operator("mazesmith.keep_as_mesh", icon="MESH_DATA")
    column.operator("mazesmith.rebuild_copy", icon="DUPLICATE")
    column.operator("mazesmith.discard_edits", icon="TRASH")


def draw_seed(layout: Any, settings: Any) -> None:
    seed = layout.row(align=True)
    seed.prop(settings, "seed")
    seed.operator("mazesmith.new_seed", text="", icon="FILE_REFRESH")


def draw_presets(layout: Any) -> None:
    layout.emboss = "NONE"
    layout.popover(panel="MAZESMITH_PT_presets", icon="PRESET", text="")


def draw_generate(layout: Any, context: Any, family: str, *, enabled: bool = True) -> None:
    switch = layout.row()
    switch.use_property_split = False
    switch.prop(context.scene.mazesmith, "shown", expand=True)
    button = layout.row()
    button.scale_y, button.enabled = 1.5, enabled
    if background.running:
        button.progress(factor=background.running[0].progress, text="Esc to cancel")
    else:
        button.operator(f"mazesmith.generate_{family}", icon="ADD")
