"""Upgrades the child objects of a maze or dungeon from format version 1, which had no element IDs."""

import dataclasses

import bpy
import numpy as np
from mathutils import Vector

import mazesmith as ms

from . import dungeon_markers, furnishing, hand_edits, markers, mesh_data, stored
from .overrides import marker_objects, mesh_parts, prop_points
from .overrides.space import MeshSpace, get_local_matrix
from .overrides.state import EditState


def upgrade_elements(state: EditState, space: MeshSpace) -> None:
    """Records on each child what was generated for it, so that its edits are found as usual."""
    owner = state.owner
    layout = stored.get_layout(owner)
    endpoints = {marker.kind: marker for marker in markers.describe_endpoints(owner, layout, space)}
    named = {marker.label: marker for marker in dungeon_markers.describe_markers(state, layout, space)}
    for obj in state.get_children(owner):
        data = obj.mazesmith
        if data.element.id:
            continue
        if data.kind in endpoints:
            _upgrade_marker(obj, _with_version_1_rotation(state, obj, endpoints[data.kind], space))
        elif data.kind == "MARKER" and data.marker_name in named:
            _upgrade_marker(obj, named[data.marker_name])
        elif data.kind in mesh_parts.ELEMENT_IDS:
            data.element.id, data.element.object_name = mesh_parts.ELEMENT_IDS[data.kind], obj.name
            if data.kind == "PROPS":
                _upgrade_props(obj, layout, space)
            elif arrays := furnishing.build_door_frames(layout, space):
                data.element.geometry_digest = mesh_parts.get_geometry_digest(arrays["position"][2])


def _with_version_1_rotation(
    state: EditState, obj: bpy.types.Object, marker: marker_objects.Marker, space: MeshSpace
) -> marker_objects.Marker:
    """Version 1 gave Start and Goal another rotation about their up axis, which is no edit.

    If a marker has children, that rotation becomes an override, so that they stay where they are.
    """
    if state.get_children(obj):
        return marker
    rotation = (
        Vector((0, 0, 1)).to_track_quat("Z", "Y") if space.is_flat else get_local_matrix(obj).to_quaternion()
    )
    return dataclasses.replace(marker, rotation=rotation)


def _upgrade_marker(obj: bpy.types.Object, marker: marker_objects.Marker) -> None:
    marker_objects.record_generated(obj, marker)
    obj.mazesmith.element.display_size = obj.empty_display_size


def _upgrade_props(obj: bpy.types.Object, layout: ms.Layout, space: MeshSpace) -> None:
    """Matches the points of an edited mesh with the generated props, by position and then by index."""
    element, mesh = obj.mazesmith.element, obj.data
    element.is_sequential = True
    if not hand_edits.found(obj):
        return
    all_floors = furnishing.scatter_props(obj.parent, layout, space.all_floors_look, is_sequential=True)
    records = furnishing.scatter_props(obj.parent, layout, space.look, is_sequential=True)
    element.geometry_digest = mesh_parts.get_geometry_digest(all_floors["position"])
    element.prop_records = records.tobytes()

    numbers_by_position = {
        tuple(position): row + 1 for row, position in enumerate(records["position"].tolist())
    }
    positions = mesh_data.vectors(mesh).tolist()
    numbers = np.array([numbers_by_position.get(tuple(position), 0) for position in positions], np.int32)
    indices = np.arange(len(positions), dtype=np.int32)
    if len(positions) == len(records):
        numbers = np.where(numbers == 0, indices + 1, numbers)
    mesh_data.put(mesh, prop_points.RECORD_NUMBER, "INT", "POINT", numbers)
    # Version 1 picked each point's model by its index.
    mesh_data.put(mesh, prop_points.VARIANT, "INT", "POINT", indices)
