"""Updates the generated elements of a maze or dungeon around the user's edits. See `overrides`."""

import dataclasses
from typing import NamedTuple

import bpy

import mazesmith as ms

from . import dungeon_markers, furnishing, hand_edits, markers, migration, parts, stored
from .overrides import marker_objects, mesh_frame, mesh_parts, model, user_objects
from .overrides.capture import capture_edits, release_object
from .overrides.marker_objects import Marker
from .overrides.space import MeshSpace, get_local_matrix
from .overrides.state import EditState
from .recipe import Request


class CapturedEdits(NamedTuple):
    state: EditState
    # The space that the child objects are in, or None if there are none.
    space: MeshSpace | None


def capture(owner: bpy.types.Object) -> CapturedEdits:
    """Reads the user's edits. Call it while the owner still stores the layout that they were made on."""
    state = EditState(owner)
    if not (owner.mazesmith.built and state.get_children(owner)):
        return CapturedEdits(state, None)
    space = MeshSpace.from_owner(owner)
    if owner.mazesmith.format_version == 1:
        migration.upgrade_elements(state, space)
    capture_edits(state, space)
    return CapturedEdits(state, space)


def update(edits: CapturedEdits, layout: ms.Layout, request: Request) -> str:
    """Writes the elements of `layout`. Returns why the level cannot be finished, or an empty string."""
    state = edits.state
    space = MeshSpace(request, layout.levels, mesh_frame.find_frame(state.owner))
    mesh_frame.store_frame(state.owner, space.frame)
    data = state.owner.mazesmith
    data.format_version = stored.FORMAT_VERSION
    endpoints = markers.describe_endpoints(state.owner, layout, space)
    markers.forget_moves(state, endpoints)

    is_dungeon = data.family == "DUNGEON"
    named: list[Marker] = []
    if is_dungeon and (data.dungeon.named_markers or state.objects or state.overrides):
        named = dungeon_markers.describe_markers(state, layout, space)
    is_same_view = edits.space is not None and (edits.space.look, edits.space.frame) == (
        space.look,
        space.frame,
    )
    marker_objects.apply(state, endpoints + named, space, is_same_view=is_same_view)
    if edits.space:
        user_objects.follow_frame(state, edits.space, space)
        user_objects.follow_layout(state, edits.space, space)

    lock_error = ""
    if is_dungeon:
        furnishing.update_door_frames(state, layout, space, is_tiled=bool(request.tiles))
        furnishing.update_props(state, layout, space)
        lock_error = dungeon_markers.check_edits(state, layout, space, named)
    state.commit()
    return lock_error


def discard_overrides(state: EditState, element_ids: list[str]) -> None:
    """Removes the overrides, and the objects that exist only to hold one."""
    surplus = []
    for element_id in element_ids:
        override, obj = state.overrides.pop(element_id), state.objects.get(element_id)
        if obj and (override.is_orphan or override.has_edited_object):
            surplus.append(state.objects.pop(element_id))
    used = parts.find_used(surplus, parts.PROPS_TAG)
    for obj in used:
        release_object(obj)
    state.remove_objects([obj for obj in surplus if obj not in used])


def get_edited_layout(owner: bpy.types.Object) -> ms.Layout:
    """Returns the layout with its start, goal and keys where the user has moved their markers.

    Raises `ms.Error` if the edits leave a dungeon that cannot be finished.
    """
    state, layout, space = capture(owner).state, stored.get_layout(owner), MeshSpace.from_owner(owner)
    if owner.mazesmith.family == "DUNGEON":
        named = dungeon_markers.describe_markers(state, layout, space)
        if error := dungeon_markers.check_edits(state, layout, space, named):
            raise ms.Error(error)
        layout = dungeon_markers.revise_layout(state, layout, space)
    return layout.with_ends_near(*markers.moved(owner), **space.look)


def check_floor_edit(owner: bpy.types.Object, edited: ms.Layout, *, has_moved_ends: bool) -> None:
    """Raises `ms.Error` if `edited` shifts the layout from under the user's edits or objects."""
    original, state = stored.get_layout(owner), capture(owner).state
    has_user_objects = any(obj.mazesmith.kind not in parts.KINDS for obj in state.get_children(owner))
    if original.size != edited.size and (state.overrides or has_user_objects):
        ends = [_locate_ends(layout) for layout in (original, edited)]
        # An edit that moves an end could hide a shift, unless the other end stays.
        is_shifted = all(a != b for a, b in zip(*ends, strict=True)) if has_moved_ends else ends[0] != ends[1]
        if is_shifted:
            raise ms.Error(
                "adding or removing rows at the bottom, or columns at the left, would move the layout away "
                "from its edited elements and child objects. Resize it at the top or right instead",
                "parameter_conflict",
            )


def _locate_ends(layout: ms.Layout) -> list[list[float]]:
    return [layout.locate(cell)[0] for cell in (layout.start, layout.goal)]


def reset_moved_ends(owner: bpy.types.Object, edited: ms.Layout) -> None:
    """Lets the markers follow the ends that a floor edit has moved. Call it before the rebuild."""
    markers.reset(owner)
    original, edits = stored.get_layout(owner), capture(owner)
    for element_id, old, new in zip(
        ("start", "boss"), _locate_ends(original), _locate_ends(edited), strict=True
    ):
        if old != new and (override := edits.state.get_override(element_id)).position:
            edits.state.set_override(element_id, dataclasses.replace(override, position=None))
    update(edits, original, stored.get_request(owner))


def get_orphan_labels(owner: bpy.types.Object) -> dict[str, str]:
    """Returns the label of each edited element that the layout no longer has, by ID."""
    return {
        item.name: item.label for item in owner.mazesmith.overrides if item.is_orphan and not item.is_deleted
    }


def has_unread_edits(obj: bpy.types.Object, *, is_active: bool) -> bool:
    """Whether an object that the depsgraph reports as updated has changed since its owner last read it.

    An update of the owner tags all of its markers, so only the active one gets the slower full comparison.
    """
    data = obj.mazesmith
    if data.kind not in parts.KINDS or not obj.parent or not obj.parent.mazesmith.built:
        return False
    if data.kind in mesh_parts.ELEMENT_IDS:
        return is_active and obj.mode == "OBJECT" and mesh_parts.is_generated(obj) and hand_edits.found(obj)
    if data.kind not in marker_objects.KINDS:
        return False
    if tuple(get_local_matrix(obj).translation) != tuple(data.seen):
        return True
    if not (is_active and data.element.id):
        return False
    item = obj.parent.mazesmith.overrides.get(data.element.id)
    previous = model.read_override(item) if item else model.NO_CHANGES
    current = marker_objects.read_override(obj, previous, MeshSpace.from_owner(obj.parent))
    return obj.name != data.element.object_name or current != previous
