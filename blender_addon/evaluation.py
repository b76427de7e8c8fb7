"""An object as it is shown: where it lies, and with its modifiers applied."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy


@contextlib.contextmanager
def evaluated(obj: Any) -> Iterator[Any]:
    """Blender does not evaluate an object that is disabled or in no view layer, so a copy stands in."""
    result = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if result.is_evaluated and obj.visible_get():
        yield result
        return
    stand_in = obj.copy()
    try:
        stand_in.hide_viewport = False
        bpy.context.scene.collection.objects.link(stand_in)
        yield stand_in.evaluated_get(bpy.context.evaluated_depsgraph_get())
    finally:
        bpy.data.objects.remove(stand_in)


def world(obj: Any) -> Any:
    """`matrix_world`, which is out of date after a change and for an object that is in no scene."""
    if (obj.constraints or obj.parent_type != "OBJECT") and obj.users_scene:
        return obj.matrix_world.copy()
    own = obj.matrix_basis.copy()
    return world(obj.parent) @ obj.matrix_parent_inverse @ own if obj.parent else own
