"""Props, which are the points of one mesh: reads the user's edits from it, and applies them again."""

import itertools

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

import mazesmith as ms

from .. import hand_edits, mesh_data
from .model import Override
from .space import MeshSpace
from .state import EditState

# Point attributes. The Random Value node that picks a prop's model reads Blender's `id`.
ROLE, TURN, VARIANT = "role", "turn", "id"
# The point's row in the records that were last written, counting from 1. A point that Blender adds has 0.
RECORD_NUMBER = "prop_record"
VALUE_TYPES = {ROLE: "INT", TURN: "FLOAT", VARIANT: "INT"}

RECORD = np.dtype(
    [("prop_id", "<u8"), ("position", "<f4", 3), (ROLE, "<i4"), (TURN, "<f4"), (VARIANT, "<i4")]
)
Records = NDArray[np.void]

ID_PREFIX = "prop/"
# The IDs of the props that the user adds start here, above all that the library gives.
FIRST_ADDED_ID = 2**63


def build_records(props: ms.Props, is_included: NDArray[np.bool_], *, is_sequential: bool) -> Records:
    records = np.zeros(np.count_nonzero(is_included), RECORD)
    records["prop_id"], records["position"] = props.ids[is_included], props.positions[is_included]
    records[ROLE], records[TURN] = props.roles[is_included], props.rotations[is_included]
    records[VARIANT] = np.arange(len(records)) if is_sequential else records["prop_id"] % 2**31
    return records


def to_arrays(records: Records) -> mesh_data.Arrays:
    return {
        "position": ("FLOAT_VECTOR", "POINT", np.ascontiguousarray(records["position"])),
        RECORD_NUMBER: ("INT", "POINT", np.arange(1, len(records) + 1, dtype=np.int32)),
        **{name: (kind, "POINT", np.ascontiguousarray(records[name])) for name, kind in VALUE_TYPES.items()},
    }


def has_only_point_edits(obj: bpy.types.Object) -> bool:
    """Whether overrides can represent the mesh: it has points only, with exactly the generated attributes."""
    mesh = obj.data
    names = {
        attribute.name
        for attribute in mesh.attributes
        if len(attribute.data) and not attribute.name.startswith(hand_edits.VIEW_STATE)
    }
    has_expected_attributes = not mesh.vertices or names == {"position", RECORD_NUMBER, *VALUE_TYPES}
    return has_expected_attributes and not (obj.vertex_groups or mesh.shape_keys)


def _read_points(mesh: bpy.types.Mesh) -> Records:
    points = np.zeros(len(mesh.vertices), RECORD)
    if len(points):
        points["position"] = mesh_data.vectors(mesh)
        for name in VALUE_TYPES:
            points[name] = mesh_data.read(mesh, name)
    return points


def _format_id(prop_id: int) -> str:
    return f"{ID_PREFIX}{prop_id:x}"


def _build_override(point: np.void, previous: Override, space: MeshSpace) -> Override:
    return Override(
        position=space.resolve_position(Vector(point["position"]), previous.position),
        properties={name: point[name].item() for name in VALUE_TYPES},
        is_added=previous.is_added,
        label=previous.label or "Prop",
    )


def capture(state: EditState, obj: bpy.types.Object, space: MeshSpace) -> None:
    """Records an override for each point that was changed, deleted or added."""
    records = np.frombuffer(obj.mazesmith.element.prop_records, RECORD)
    points, numbers = _read_points(obj.data), mesh_data.read(obj.data, RECORD_NUMBER)
    rows = np.empty(0, np.int32) if numbers is None else numbers - 1
    has_record = (rows >= 0) & (rows < len(records))
    points["prop_id"][has_record] = records["prop_id"][rows[has_record]]
    is_changed = np.ones(len(points), np.bool_)
    is_changed[has_record] = points[has_record] != records[rows[has_record]]

    # Duplicated points share a row. An unchanged one, or else the first, is the original.
    candidates = np.flatnonzero(has_record)
    candidates = candidates[np.argsort(is_changed[candidates], kind="stable")]
    present_rows, first_indices = np.unique(rows[candidates], return_index=True)
    is_original = np.zeros(len(points), np.bool_)
    is_original[candidates[first_indices]] = True

    added_ids = (_format_id(number) for number in itertools.count(FIRST_ADDED_ID))
    free_ids = (element_id for element_id in added_ids if element_id not in state.overrides)
    for point in points[~is_original]:
        state.set_override(next(free_ids), _build_override(point, Override(is_added=True), space))
    for point in points[is_original & is_changed]:
        element_id = _format_id(int(point["prop_id"]))
        state.set_override(element_id, _build_override(point, state.get_override(element_id), space))
    for prop_id in np.delete(records["prop_id"], present_rows).tolist():
        is_generated = prop_id < FIRST_ADDED_ID
        state.set_override(_format_id(prop_id), Override(is_deleted=is_generated, label="Prop"))


def apply_overrides(state: EditState, generated: Records, space: MeshSpace) -> Records:
    """Returns the props to show, given the `generated` ones of all floors."""
    overrides = {
        int(element_id.removeprefix(ID_PREFIX), 16): override
        for element_id, override in state.overrides.items()
        if element_id.startswith(ID_PREFIX)
    }
    is_overridden = np.isin(generated["prop_id"], np.array(list(overrides), np.uint64))
    existing_ids = set(generated["prop_id"][is_overridden].tolist())
    edited = []
    for prop_id, override in overrides.items():
        if prop_id in existing_ids or override.is_added:
            state.mark_generated(_format_id(prop_id), override.label)
            if override.position and space.is_level_visible(override.position.level):
                values = (override.properties[name] for name in VALUE_TYPES)
                edited.append((prop_id, tuple(space.to_mesh(override.position)), *values))

    unedited = generated[~is_overridden]
    if only_floor := space.look["show_level"]:
        elevation = np.float32(space.get_elevation(space.clamp_level(only_floor - 1)))
        unedited = unedited[unedited["position"][:, 2] == elevation]
    return np.concatenate([unedited, np.array(edited, RECORD)])
