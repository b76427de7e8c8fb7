"""Elements that are one generated mesh each: the door frames and the props.

A mesh that the user has edited becomes an element of its own, whose ID includes a digest of the geometry that
it was made from. It replaces the generated mesh for as long as the generator gives that geometry.
"""

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from .. import hand_edits, materials, mesh_data, parts
from .model import Override, get_custom_properties
from .space import get_local_matrix
from .state import EditState

# The element ID and label of each kind of part.
ELEMENT_IDS = {"DOORS": "door_frames", "PROPS": "props"}
LABELS = {"DOORS": "Door Frames", "PROPS": "Props"}


def get_geometry_digest(positions: NDArray[np.float32]) -> str:
    return f"{hand_edits.digest(np.ascontiguousarray(positions)):x}"


def is_generated(obj: bpy.types.Object) -> bool:
    """Whether a mesh part is still rewritten by each update."""
    return bool(obj.mazesmith.element.id == ELEMENT_IDS[obj.mazesmith.kind])


def detach(state: EditState, obj: bpy.types.Object) -> None:
    """Turns a generated mesh that the user has edited into an element of its own."""
    element = obj.mazesmith.element
    del state.objects[element.id]
    element.id = f"{element.id}/{element.geometry_digest}"
    state.objects[element.id] = obj


def read_override(obj: bpy.types.Object) -> Override:
    return Override(has_edited_object=not is_generated(obj), label=LABELS[obj.mazesmith.kind])


def _has_own_settings(obj: bpy.types.Object) -> bool:
    has_own_materials = any(
        not (slot.material and slot.material.get(materials.TAG)) for slot in obj.material_slots
    )
    is_renamed = f" {parts.KINDS[obj.mazesmith.kind]}" not in obj.name
    is_moved = get_local_matrix(obj) != Matrix()
    return bool(
        has_own_materials or is_renamed or is_moved or obj.animation_data or get_custom_properties(obj)
    )


def apply(
    state: EditState, kind: str, arrays: mesh_data.Arrays | None, digest: str
) -> bpy.types.Object | None:
    """Writes `arrays` unless an edited mesh with this `digest` replaces them. Returns the object written."""
    element_id, edited_id = ELEMENT_IDS[kind], f"{ELEMENT_IDS[kind]}/{digest}"
    is_deleted = state.get_override(element_id).is_deleted
    if arrays is not None:
        state.mark_generated(element_id, LABELS[kind])
        state.mark_generated(edited_id, LABELS[kind])
        if not is_deleted:
            state.mark_visible(element_id)
    for other_id, other in state.objects.items():
        if other_id.startswith(f"{element_id}/") and other_id != edited_id:
            state.hide(other, with_descendants=True)

    obj = state.objects.get(element_id)
    if arrays is None or is_deleted or edited_id in state.objects:
        if obj is None:
            return None
        if not (_has_own_settings(obj) or parts.find_used([obj], parts.PROPS_TAG)):
            state.remove_objects([state.objects.pop(element_id)])
            return None
        # The user has changed it or built on it, so it stays, with no geometry.
        arrays = {}
    if obj is None:
        mesh = bpy.data.meshes.new(parts.name(state.owner, kind))
        obj = state.objects[element_id] = state.create_object(kind, mesh)
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    mesh_data.write(obj.data, arrays)
    obj.mazesmith.fingerprint = hand_edits.fingerprint_of(obj.data)
    element = obj.mazesmith.element
    element.id, element.object_name, element.geometry_digest = element_id, obj.name, digest
    return obj if arrays else None
