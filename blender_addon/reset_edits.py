"""The operators that discard the user's edits to markers, props and door frames."""

import bpy
from bpy.props import StringProperty

import mazesmith as ms

from . import elements, live, maze_object, stored
from .background import SimpleOperator
from .selection import can_rebuild_maze


def _reset_elements(owner: bpy.types.Object, element_id: str | None) -> None:
    """Resets one element, or with None all of them."""
    edits = elements.capture(owner)
    if element_id is not None and element_id not in edits.state.overrides:
        raise ms.Error(f'"{owner.name}" has no edit for the element "{element_id}"')
    elements.discard_overrides(edits.state, [element_id] if element_id else list(edits.state.overrides))
    elements.update(edits, stored.get_layout(owner), stored.get_request(owner))
    live.settings_changed(owner)


class MAZESMITH_OT_reset_element(SimpleOperator):
    """Discard the edits to this element. Objects that are parented to it stay"""

    bl_idname = "mazesmith.reset_element"
    bl_label = "Reset Element"
    bl_options = {"UNDO", "INTERNAL"}
    poll = classmethod(can_rebuild_maze)
    __annotations__ = {
        "element_id": StringProperty(
            name="Element", description="The ID of the element", options={"SKIP_SAVE"}
        )
    }

    def act(self, context: bpy.types.Context) -> None:
        _reset_elements(maze_object.find(context.active_object), self.element_id)


class MAZESMITH_OT_reset_elements(SimpleOperator):
    """Discard the edits to all markers, props and door frames. Objects that are parented to them stay"""

    bl_idname = "mazesmith.reset_elements"
    bl_label = "Reset All"
    poll = classmethod(can_rebuild_maze)

    def act(self, context: bpy.types.Context) -> None:
        _reset_elements(maze_object.find(context.active_object), None)


register, unregister = bpy.utils.register_classes_factory(
    (MAZESMITH_OT_reset_element, MAZESMITH_OT_reset_elements)
)
