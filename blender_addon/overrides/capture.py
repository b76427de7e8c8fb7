"""Reads the user's edits from the child objects of a maze or dungeon."""

import dataclasses
from collections import defaultdict

import bpy

from .. import hand_edits, parts
from . import marker_objects, mesh_parts, prop_points, visibility
from .space import MeshSpace
from .state import EditState


def release_object(obj: bpy.types.Object) -> None:
    """Makes a part one of the user's own objects."""
    visibility.set_hidden_by_view(obj, False)
    is_marker, is_hidden_by_bake = obj.mazesmith.kind == "MARKER", obj.mazesmith.hidden_by_bake
    obj.property_unset("mazesmith")
    obj.mazesmith.element.is_marker_copy, obj.mazesmith.hidden_by_bake = is_marker, is_hidden_by_bake


def _index_objects(state: EditState) -> None:
    """Finds each element's object. Duplicates, and parts under another parent, become the user's own."""
    candidates = defaultdict(list)
    for obj in state.iter_descendants(state.owner):
        data = obj.mazesmith
        if data.kind not in parts.KINDS:
            continue
        if obj.parent != state.owner:
            release_object(obj)
        elif element_id := data.element.id:
            candidates[element_id].append(obj)

    for element_id, objects in candidates.items():
        if len(objects) > 1:
            # The original has kept its name, or else is the oldest.
            objects.sort(key=lambda obj: (obj.name != obj.mazesmith.element.object_name, obj.session_uid))
        state.objects[element_id], *duplicates = objects
        for duplicate in duplicates:
            release_object(duplicate)


def _capture_deletions(state: EditState) -> None:
    # An owner that was duplicated or appended alone has lost all of its children, and gets new ones.
    if not state.objects:
        return
    present_ids = state.objects.keys() | {
        mesh_parts.ELEMENT_IDS.get(obj.mazesmith.kind) for obj in state.objects.values()
    }
    for element_id in state.owner.mazesmith.visible_element_ids.split():
        if element_id not in present_ids:
            state.overrides[element_id] = dataclasses.replace(state.get_override(element_id), is_deleted=True)


def _capture_mesh_part(state: EditState, obj: bpy.types.Object, space: MeshSpace) -> None:
    if mesh_parts.is_generated(obj) and hand_edits.found(obj):
        if obj.mazesmith.kind == "PROPS" and prop_points.has_only_point_edits(obj):
            prop_points.capture(state, obj, space)
        else:
            mesh_parts.detach(state, obj)
    state.set_override(obj.mazesmith.element.id, mesh_parts.read_override(obj))


def capture_edits(state: EditState, space: MeshSpace) -> None:
    """Updates `state.overrides`. `space` is the one that the objects were last written in."""
    _index_objects(state)
    for element_id, override in list(state.overrides.items()):
        if override.has_edited_object and element_id not in state.objects:
            state.set_override(element_id, dataclasses.replace(override, has_edited_object=False))
    for element_id, obj in list(state.objects.items()):
        if obj.mazesmith.kind in marker_objects.KINDS:
            previous = state.get_override(element_id)
            state.set_override(element_id, marker_objects.read_override(obj, previous, space))
        else:
            _capture_mesh_part(state, obj, space)
    _capture_deletions(state)
    state.edited_ids = set(state.overrides)
