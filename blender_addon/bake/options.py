"""The choices of Bake, which the scene stores and each operator repeats."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty

from .. import fields

OPTIONS = {
    "mode": EnumProperty(
        name="Bake As",
        description="What the tiles become",
        items=fields.items(
            ("LINKED", "Linked Objects", "An object for each tile, sharing one mesh for each piece"),
            ("MESH", "One Mesh", "One welded mesh"),
            ("CHUNKS", "Chunks", "A welded mesh for each square of a chosen size, which an engine can cull"),
        ),
        default="LINKED",
        options={"SKIP_SAVE"},
    ),
    "chunk_size": FloatProperty(
        name="Chunk Size",
        description="The width of a chunk",
        default=16,
        min=0.001,
        soft_min=2,
        soft_max=200,
        subtype="DISTANCE",
        options={"SKIP_SAVE"},
    ),
    "collision": EnumProperty(
        name="Collision",
        description="Add convex boxes for walls and floors, and a ramp for each stair",
        items=fields.items(
            ("NONE", "None", "No collision"),
            ("UNREAL", "Unreal", "Named UCX_ and the name of their mesh"),
            ("GODOT", "Godot", "Named with -convcolonly"),
            ("UNITY", "Unity", "Plain children of their mesh"),
        ),
        options={"SKIP_SAVE"},
    ),
}


class BakeSettings(bpy.types.PropertyGroup):
    __annotations__ = dict(OPTIONS)


def draw_options(layout: Any, options: Any) -> None:
    layout.prop(options, "mode")
    if options.mode == "CHUNKS":
        layout.prop(options, "chunk_size")
    layout.prop(options, "collision")
