"""The named markers of a dungeon, and what the user's edits to them mean for the level."""

import dataclasses
import functools
from collections import defaultdict

import bpy
from mathutils import Matrix, Quaternion, Vector

import mazesmith as ms

from . import evaluation
from .overrides.marker_objects import Display, Marker
from .overrides.model import CustomProperties, get_custom_properties
from .overrides.space import MeshSpace
from .overrides.state import EditState

# Above this, unedited doors get no objects until the dungeon is baked, and then nor do keys and stairs.
MAX_MARKER_OBJECTS = 2000
# How far from the middle of its cell a marker may be, in cells. It allows for a niche in the wall.
MAX_CELL_OFFSET = 0.75
EMPTY_TYPES = {
    "start": "SINGLE_ARROW",
    "boss": "CONE",
    "key": "SPHERE",
    "stair": "ARROWS",
    "door": "PLAIN_AXES",
}
LABELLED_TYPES = ("start", "boss", "key")


def get_evaluated_matrix(state: EditState, obj: bpy.types.Object, space: MeshSpace) -> Matrix:
    """Returns the mesh-space transform of any descendant of the owner, with its constraints."""
    return space.inverse_frame @ evaluation.world(state.owner).inverted_safe() @ evaluation.world(obj)


def _get_moved_point(state: EditState, element_id: str, space: MeshSpace) -> list[float] | None:
    obj, position = state.objects.get(element_id), state.get_override(element_id).position
    if obj and obj.constraints:
        return list(get_evaluated_matrix(state, obj, space).translation)
    return list(space.to_mesh(position)) if position else None


def revise_layout(state: EditState, layout: ms.Layout, space: MeshSpace) -> ms.Layout:
    """Returns the layout with its start, goal and keys where the user has moved their markers."""
    get_moved_point = functools.partial(_get_moved_point, state, space=space)
    if any(ends := [get_moved_point("start"), get_moved_point("boss")]):
        layout = layout.with_ends_near(ends[0], ends[1], **space.look)
    locks = layout.locks
    if any(points := [get_moved_point(f"key/{number}") for number in range(1, len(locks) + 1)]):
        cells = [
            layout.find_nearest_cell(point, **space.look) if point else lock.key
            for point, lock in zip(points, locks, strict=True)
        ]
        layout = layout.with_keys(cells)
    return layout


def _find_omitted_types(marker_types: list[str]) -> set[str]:
    omitted: set[str] = set()
    for group in {"door"}, {"key", "stair"}:
        if sum(marker_type not in omitted for marker_type in marker_types) > MAX_MARKER_OBJECTS:
            omitted |= group
    return omitted


def describe_markers(state: EditState, layout: ms.Layout, space: MeshSpace) -> list[Marker]:
    """Returns the markers of all floors. The properties of a moved one describe its new cell."""
    look = space.all_floors_look
    generated, revised_layout = layout.markers(**look), revise_layout(state, layout, space)
    revised = generated if revised_layout is layout else revised_layout.markers(**look)
    omitted_types = _find_omitted_types([item["properties"]["marker"] for item in generated])
    is_enabled = state.owner.mazesmith.dungeon.named_markers
    displays = {
        marker_type: Display(
            empty_type,
            size=look["cell_size"] * (1.2 if marker_type == "start" else 0.3),
            show_name=marker_type in LABELLED_TYPES,
            show_in_front=marker_type in LABELLED_TYPES,
        )
        for marker_type, empty_type in EMPTY_TYPES.items()
    }
    markers = []
    for item, revised_item in zip(generated, revised, strict=True):
        marker_type = item["properties"]["marker"]
        marker = Marker(
            id=item["id"],
            label=item["name"],
            kind="MARKER",
            position=Vector(item["position"]),
            rotation=Quaternion((0, 0, 1), item["rotation"]),
            level=item["properties"]["level"],
            properties=revised_item["properties"],
            display=displays[marker_type],
            is_enabled=is_enabled and (marker_type not in omitted_types or item["id"] in state.overrides),
        )
        markers.append(marker)
    return markers


def _update_copies(state: EditState, layout: ms.Layout, space: MeshSpace) -> list[bpy.types.Object]:
    """Updates the `cell`, `level` and `room` of the duplicated markers, and returns those markers."""
    copies = []
    for obj in state.iter_descendants(state.owner):
        if obj.mazesmith.element.is_marker_copy and "cell" in obj:
            position = get_evaluated_matrix(state, obj, space).translation
            start = layout.with_ends_near(tuple(position), **space.look)
            location = {"cell": start.start, "level": start.start * layout.levels // layout.cell_count}
            if "room" in obj:
                location["room"] = start.markers()[0]["properties"]["room"]
            for name, value in location.items():
                if obj.get(name, value) != value:
                    obj[name] = value
            copies.append(obj)
    return copies


@dataclasses.dataclass(frozen=True)
class _Key:
    label: str
    cell: int


def _get_lock_number(properties: CustomProperties) -> int:
    number = properties.get("lock")
    return number if isinstance(number, int) else 0


def _find_lock_error(
    state: EditState,
    layout: ms.Layout,
    space: MeshSpace,
    markers: list[Marker],
    copies: list[bpy.types.Object],
) -> str:
    """Returns why the user's edits leave a locked door impossible to open, or an empty string.

    A lock that has no key marker is taken to be opened by the game's own logic.
    """
    if not (state.overrides or any(obj.constraints for obj in state.objects.values())):
        return ""
    keys: defaultdict[int, list[_Key]] = defaultdict(list)
    for marker in markers:
        override = state.get_override(marker.id)
        if marker.properties["marker"] == "key" and not override.is_deleted:
            cell = marker.properties["cell"]
            assert isinstance(cell, int)
            keys[_get_lock_number(marker.get_properties(override))].append(_Key(marker.label, cell))
    for obj in copies:
        if obj.get("marker") == "key" and obj["cell"] in range(layout.cell_count):
            keys[_get_lock_number(get_custom_properties(obj))].append(_Key(obj.name, obj["cell"]))

    doors = (marker for marker in markers if marker.properties["marker"] == "door")
    locks = []
    for door, passage in zip(doors, layout.doors.tolist(), strict=True):
        override = state.get_override(door.id)
        properties = door.get_properties(override)
        if properties.get("locked") and not override.is_deleted:
            locks += [(door, passage, key) for key in keys[_get_lock_number(properties)]]
    blocked = revise_layout(state, layout, space).find_blocked_locks(
        [(passage, key.cell) for _, passage, key in locks]
    )
    if not blocked:
        return ""
    door, _, key = locks[blocked[0]]
    return (
        f"{key.label} cannot be reached from Start while {door.label} is locked. "
        "Move the key, or unlock the door"
    )


def _find_placement_error(
    state: EditState, layout: ms.Layout, space: MeshSpace, markers: list[Marker]
) -> str:
    """Returns a message if the start or a key was moved to where the layout has no floor."""
    for marker in markers:
        is_required = marker.properties["marker"] in ("start", "key")
        if (
            is_required
            and not state.get_override(marker.id).is_deleted
            and (point := _get_moved_point(state, marker.id, space))
        ):
            center, _ = layout.locate(layout.find_nearest_cell(point, **space.look), **space.look)
            if (
                max(abs(point[axis] - center[axis]) for axis in (0, 1))
                > MAX_CELL_OFFSET * space.look["cell_size"]
            ):
                return f"{marker.label} is outside the rooms and corridors. Move it, or reset it"
    return ""


def check_edits(state: EditState, layout: ms.Layout, space: MeshSpace, markers: list[Marker]) -> str:
    """Updates the duplicated markers. Returns why the level cannot be finished, or an empty string."""
    copies = _update_copies(state, layout, space)
    return _find_placement_error(state, layout, space, markers) or _find_lock_error(
        state, layout, space, markers, copies
    )
