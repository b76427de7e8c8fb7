"""The Start and Goal markers. Moving one moves that end of the route."""

import dataclasses

import bpy
from mathutils import Quaternion, Vector

import mazesmith as ms

from . import parts
from .overrides import marker_objects, model
from .overrides.marker_objects import Display, Marker
from .overrides.space import MeshSpace
from .overrides.state import EditState
from .recipe import Request

ELEMENT_IDS = {"START": "route_start", "GOAL": "route_goal"}

# For the start and the goal: the mesh-space point that the user has moved its marker to, or None.
Moved = tuple[list[float] | None, list[float] | None]


def get_upright_rotation(up: Vector) -> Quaternion:
    return Vector((0, 0, 1)).rotation_difference(up)


def describe_endpoints(owner: bpy.types.Object, layout: ms.Layout, space: MeshSpace) -> list[Marker]:
    """Returns the markers at the layout's own ends. A closed surface always shows them."""
    is_enabled = owner.mazesmith.settings.markers or (layout.shape == "mesh" and layout.is_closed)
    wall_height = space.look["wall_height"]
    displays = {
        "START": Display("SINGLE_ARROW", 1.5 * wall_height, show_name=True, show_in_front=space.is_flat),
        "GOAL": Display("SPHERE", 0.35 * wall_height, show_name=True, show_in_front=space.is_flat),
    }
    markers = []
    for kind, cell in zip(ELEMENT_IDS, (layout.start, layout.goal), strict=True):
        floor_position, up = map(Vector, layout.locate(cell, **space.look))
        marker = Marker(
            id=ELEMENT_IDS[kind],
            label=parts.KINDS[kind],
            kind=kind,
            position=floor_position + up * 0.5 * wall_height,
            rotation=get_upright_rotation(up),
            level=cell * layout.levels // layout.cell_count,
            properties={},
            display=displays[kind],
            is_enabled=is_enabled,
        )
        markers.append(marker)
    return markers


def forget_moves(state: EditState, markers: list[Marker]) -> None:
    """Switching the markers off returns the route to the layout's own ends."""
    for marker in markers:
        if not marker.is_enabled and (override := state.overrides.get(marker.id)):
            state.set_override(marker.id, dataclasses.replace(override, position=None, is_deleted=False))


def moved(owner: bpy.types.Object, request: Request | None = None) -> Moved:
    """Reads the markers without changing anything. The points are for `request`, by default the built one."""
    objects, items = parts.by_kind(owner), owner.mazesmith.overrides
    if not (objects.keys() & ELEMENT_IDS.keys() or items):
        return None, None
    space, points = MeshSpace.from_owner(owner), []
    for kind, element_id in ELEMENT_IDS.items():
        item = items.get(element_id)
        point = model.read_override(item).position if item else None
        points.append(marker_objects.read_position(objects[kind], point, space) if kind in objects else point)
    target_space = MeshSpace(request) if request else space
    start, goal = (list(target_space.to_mesh(point)) if point else None for point in points)
    return start, goal


def reset(owner: bpy.types.Object) -> None:
    """Lets the markers that the user has moved follow the layout's own ends again."""
    for kind, obj in parts.by_kind(owner).items():
        if kind in ELEMENT_IDS:
            obj.mazesmith.placed = MeshSpace.from_owner(owner).get_child_matrix(obj).translation
    for element_id in ELEMENT_IDS.values():
        if item := owner.mazesmith.overrides.get(element_id):
            item.property_unset("position")
