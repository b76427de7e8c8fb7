"""Everything that differs between the supported Blender versions."""

from typing import Any

import bpy
import numpy as np


def material_nodes(material: Any) -> Any:
    """A new material's node tree, which before 5.0 has to be switched on."""
    if bpy.app.version < (5, 0, 0):
        material.use_nodes = True
    return material.node_tree


def remove_shadow_properties(obj: bpy.types.Object) -> None:
    """Blender 5 exports a second, hidden copy of each custom property that an older file stored."""
    if bpy.app.version >= (5, 0, 0) and (shadows := obj.bl_system_properties_get()):
        for name in {*shadows.keys()} & {*obj.keys()}:
            del shadows[name]


def straighten(curves: Any) -> None:
    """Makes curves run straight from point to point."""
    if hasattr(curves, "set_types"):
        curves.set_types(type="POLY")
    else:
        # Writing `curve_type` by hand corrupts Blender's memory. One step for each segment looks the same.
        steps = curves.attributes.new("resolution", "INT", "CURVE")
        steps.data.foreach_set("value", np.ones(len(curves.curves), np.int32))


def modifier_input(modifier: Any, identifier: str) -> tuple[Any, str]:
    """The owner and the path of the value of a Geometry Nodes modifier's input."""
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def path_from_id(owner: Any, path: str) -> str:
    return str(owner.path_from_id() + path if path.startswith("[") else owner.path_from_id(path))


def fcurves(block: Any, path: str) -> list[Any]:
    """Those of a data-block's own action for one property."""
    action = block.animation_data and block.animation_data.action
    if not action or hasattr(action, "fcurves"):
        curves = action.fcurves if action else ()
    else:
        slot = block.animation_data.action_slot
        bags = (strip.channelbag(slot) for layer in action.layers for strip in layer.strips if slot)
        curves = [curve for bag in bags if bag for curve in bag.fcurves]
    return [curve for curve in curves if curve.data_path == path]
