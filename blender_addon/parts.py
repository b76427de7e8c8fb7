"""The objects that come with a maze. They are its children, so a copy never touches the original's."""

from collections.abc import Callable
from typing import Any

import bpy

# For each kind of part, the end of its name.
KINDS = {
    "ROUTE": "Route",
    "WALL_LINES": "Walls",
    "START": "Start",
    "GOAL": "Goal",
    "MARKER": "Marker",
    "DOORS": "Doors",
    "PROPS": "Props",
    "CARVING": "Carving",
    "CAMERA": "Camera",
}
# The custom property that marks the node group of a props object.
PROPS_TAG = "mazesmith_props"


def of(maze: Any) -> list[Any]:
    return [child for child in maze.children if child.mazesmith.kind in KINDS]


def by_kind(maze: Any) -> dict[str, Any]:
    return {part.mazesmith.kind: part for part in reversed(of(maze))}


def name(maze: Any, kind: str) -> str:
    return f"{maze.name} {KINDS[kind]}"


def create(maze: Any, kind: str, data: Any, ending: str = "") -> Any:
    part = bpy.data.objects.new(f"{maze.name} {ending}" if ending else name(maze, kind), data)
    part.parent, part.mazesmith.kind = maze, kind
    for collection in maze.users_collection:
        collection.objects.link(part)
    return part


def _is_ours(modifier: Any, tag: str) -> bool:
    return bool(modifier.type == "NODES" and modifier.node_group and modifier.node_group.get(tag))


def modifier(obj: Any, tag: str) -> Any:
    """The one whose node group has this custom property, or None."""
    return next((own for own in obj.modifiers if _is_ours(own, tag)), None)


def unless_edited(part: Any, is_edited: Callable[[Any], object]) -> Any:
    """A part that was changed by hand is the user's own from here on, and counts as missing."""
    if part and part.mazesmith.fingerprint and is_edited(part):
        part.property_unset("mazesmith")
        return None
    return part


def _action(block: Any) -> Any:
    return block and block.animation_data and block.animation_data.action


def find_used(objects: list[bpy.types.Object], tag: str = "") -> set[bpy.types.Object]:
    """Returns the parts that the user has built on. A modifier whose group has `tag` is the part's own."""
    users = bpy.data.user_map(subset=objects, value_types={"OBJECT", "NODETREE"}) if objects else {}
    return {
        obj
        for obj in objects
        if users[obj] or obj.constraints or not all(_is_ours(modifier, tag) for modifier in obj.modifiers)
    }


def remove(objects: list[bpy.types.Object]) -> None:
    """Removes parts together with the data-blocks that only they use."""
    owned = {
        block
        for obj in objects
        for block in (
            obj.data,
            _action(obj),
            _action(obj.data),
            *(modifier.node_group for modifier in obj.modifiers),
        )
    }
    bpy.data.batch_remove([*objects, *(block for block in owned if block and block.users == 1)])


def remove_if_unused(part: bpy.types.Object, tag: str = "") -> bool:
    if find_used([part], tag):
        return False
    remove([part])
    return True
