"""The empties that represent markers: reads the user's edits from them, and updates them."""

import json
from dataclasses import dataclass, replace

import bpy
from mathutils import Matrix, Quaternion, Vector

from .. import parts
from .model import CustomProperties, LayoutPoint, Override, get_custom_properties
from .space import MeshSpace, get_local_matrix, is_same_position
from .state import EditState

KINDS = ("START", "GOAL", "MARKER")
UNIT_SCALE = Vector((1, 1, 1)).freeze()


@dataclass(frozen=True)
class Display:
    empty_type: str
    size: float
    show_name: bool
    show_in_front: bool


@dataclass(frozen=True)
class Marker:
    """A marker as the generator gives it, in mesh space."""

    id: str
    label: str
    # The kind of part that its object is.
    kind: str
    position: Vector
    rotation: Quaternion
    level: int
    properties: CustomProperties
    display: Display
    # Whether the settings ask for its object.
    is_enabled: bool

    def get_matrix(self, override: Override, space: MeshSpace) -> Matrix:
        return Matrix.LocRotScale(
            space.to_mesh(override.position) if override.position else self.position,
            Quaternion(override.rotation) if override.rotation else self.rotation,
            override.scale,
        )

    def get_level(self, override: Override) -> int:
        return override.position.level if override.position else self.level

    def get_properties(self, override: Override) -> CustomProperties:
        merged = self.properties | override.properties
        return {name: value for name, value in merged.items() if name not in override.removed_properties}


def _is_same_rotation(a: Quaternion, b: Quaternion) -> bool:
    return bool(min((a - b).magnitude, (a + b).magnitude) < 1e-5)


def read_position(
    obj: bpy.types.Object, previous: LayoutPoint | None, space: MeshSpace
) -> LayoutPoint | None:
    """Returns where the user has moved a marker to, or None if it is at its generated position."""
    position = space.get_child_matrix(obj).translation
    if previous is None and is_same_position(position, Vector(obj.mazesmith.placed)):
        return None
    point = space.resolve_position(position, previous)
    is_moved_back = point is not previous and is_same_position(position, Vector(obj.mazesmith.placed))
    return None if is_moved_back else point


def read_override(obj: bpy.types.Object, previous: Override, space: MeshSpace) -> Override:
    """Compares a marker's object with what was generated.

    A value in `previous` stays an override even if the generator has since come to give the same value.
    """
    element = obj.mazesmith.element
    _, rotation, scale = space.get_child_matrix(obj).decompose()
    override = Override(
        position=read_position(obj, previous.position, space),
        has_edited_object=previous.has_edited_object,
        label=element.label,
        is_orphan=previous.is_orphan,
    )
    if previous.rotation and _is_same_rotation(rotation, Quaternion(previous.rotation)):
        override.rotation = previous.rotation
    elif not _is_same_rotation(rotation, Quaternion(element.rotation)):
        override.rotation = tuple(rotation)
    if not is_same_position(scale, UNIT_SCALE):
        override.scale = tuple(scale)

    generated, current = json.loads(element.properties), get_custom_properties(obj)
    if current != generated or previous.properties:
        override.properties = {
            name: value
            for name, value in current.items()
            if name not in generated or value != generated[name] or value == previous.properties.get(name)
        }
        override.removed_properties = [name for name in generated if name not in current]
    return override


def record_generated(obj: bpy.types.Object, marker: Marker) -> None:
    """Stores the values that `read_override` compares with, apart from the position."""
    element = obj.mazesmith.element
    element.id, element.label, element.object_name = marker.id, marker.label, obj.name
    element.rotation, element.properties = marker.rotation, json.dumps(marker.properties)


def write_properties(obj: bpy.types.Object, properties: CustomProperties) -> None:
    current = get_custom_properties(obj)
    for name in current.keys() - properties.keys():
        del obj[name]
    for name, value in properties.items():
        if name not in current or current[name] != value:
            obj[name] = value


def _write_transform(obj: bpy.types.Object, matrix: Matrix, space: MeshSpace) -> None:
    """Leaves the channels that already match untouched, so that typed values stay exact."""
    current_position, current_rotation, current_scale = space.get_child_matrix(obj).decompose()
    position, rotation, scale = matrix.decompose()
    to_basis = obj.matrix_parent_inverse.inverted_safe() @ space.frame
    if not (_is_same_rotation(rotation, current_rotation) and is_same_position(scale, current_scale)):
        obj.matrix_basis = to_basis @ matrix
    elif is_same_position(position, current_position):
        return
    elif obj.animation_data:
        # Keyframes would overwrite the location.
        obj.matrix_parent_inverse.translation += space.frame.to_3x3() @ (position - current_position)
    else:
        obj.location = to_basis @ position - obj.delta_location


def has_generated_name(obj: bpy.types.Object) -> bool:
    """Blender adds a suffix such as .001 to a name that is taken."""
    name, label = obj.name, obj.mazesmith.element.label
    return bool(name.endswith(f" {label}") or name.rpartition(".")[0].endswith(f" {label}"))


def _has_own_settings(obj: bpy.types.Object) -> bool:
    is_resized = obj.empty_display_size != obj.mazesmith.element.display_size
    return bool(is_resized or obj.animation_data or obj.instance_collection or not has_generated_name(obj))


def _take_unedited_objects(state: EditState, element_ids: list[str]) -> list[bpy.types.Object]:
    """Removes the elements' objects that hold no user data from `state`, and returns them."""
    candidates = {
        state.objects[element_id]: element_id
        for element_id in element_ids
        if element_id not in state.overrides
    }
    used = parts.find_used(list(candidates))
    unedited = []
    for obj, element_id in candidates.items():
        if obj in used or _has_own_settings(obj):
            state.overrides[element_id] = Override(has_edited_object=True, label=obj.mazesmith.element.label)
        else:
            unedited.append(state.objects.pop(element_id))
    return unedited


def _assign_objects(state: EditState, markers: list[Marker]) -> None:
    """Gives an object to each of `markers`, and removes the unedited objects of all others."""
    required_ids = {marker.id for marker in markers}
    surplus_ids = [
        element_id
        for element_id, obj in state.objects.items()
        if element_id not in required_ids and obj.mazesmith.kind in KINDS
    ]
    # A new seed replaces every door. Reusing their objects is faster than creating new ones.
    spare = {obj.mazesmith.element.label: obj for obj in _take_unedited_objects(state, surplus_ids)}
    unassigned = [marker for marker in markers if marker.id not in state.objects]
    reused = {marker.id: spare.pop(marker.label) for marker in unassigned if marker.label in spare}
    state.remove_objects(list(spare.values()))
    state.objects |= reused

    # Two doors may swap numbers, so all old names are released before any new one is assigned.
    renumbered = [
        (obj, marker.label)
        for marker in markers
        if (obj := state.objects.get(marker.id))
        and obj.mazesmith.element.label != marker.label
        and has_generated_name(obj)
    ]
    for obj, label in renumbered:
        obj.name = f"~{label}"
    for obj, label in renumbered:
        obj.name = f"{state.owner.name} {label}"

    for marker in unassigned:
        if marker.id not in reused:
            obj = state.objects[marker.id] = state.create_object(marker.kind, None, marker.label)
            obj.empty_display_type = marker.display.empty_type
            obj.show_name, obj.show_in_front = marker.display.show_name, marker.display.show_in_front


def apply(state: EditState, markers: list[Marker], space: MeshSpace, *, is_same_view: bool) -> None:
    """Makes the owner's marker objects match `markers` and their overrides.

    `is_same_view` says that the objects are already in `space`. A selected marker then stays visible, since
    the user may be dragging it past its floor.
    """
    for marker in markers:
        state.mark_generated(marker.id, marker.label)
        if override := state.overrides.get(marker.id):
            # An object in use needs no override to keep it alive.
            state.set_override(
                marker.id,
                replace(override, has_edited_object=override.has_edited_object and not marker.is_enabled),
            )
    existing = {marker.id: marker for marker in markers if not state.get_override(marker.id).is_deleted}
    _assign_objects(state, [marker for marker in existing.values() if marker.is_enabled])

    for element_id, obj in state.objects.items():
        data = obj.mazesmith
        if data.kind not in KINDS:
            continue
        override = state.get_override(element_id)
        if element_id in existing:
            marker = existing[element_id]
            if not (is_same_view and element_id not in state.edited_ids and _is_up_to_date(obj, marker)):
                _write_marker(obj, marker, override, space)
            is_on_visible_level = space.is_level_visible(marker.get_level(override))
            if not (is_on_visible_level or (is_same_view and obj.select_get())):
                state.hide(obj, with_descendants=True)
            elif marker.is_enabled:
                state.mark_visible(element_id)
            else:
                state.hide(obj, with_descendants=False)
        else:
            _park_orphan(obj, override, space)
            state.hide(obj, with_descendants=True)
        data.seen = get_local_matrix(obj).translation


def _is_up_to_date(obj: bpy.types.Object, marker: Marker) -> bool:
    """Whether an unedited object was last written from the same marker, which is most often so."""
    element = obj.mazesmith.element
    return bool(
        (element.id, element.object_name, element.properties)
        == (marker.id, obj.name, json.dumps(marker.properties))
        and tuple(obj.mazesmith.placed) == tuple(marker.position)
        and tuple(element.rotation) == tuple(marker.rotation)
    )


def _write_marker(obj: bpy.types.Object, marker: Marker, override: Override, space: MeshSpace) -> None:
    _write_transform(obj, marker.get_matrix(override, space), space)
    write_properties(obj, marker.get_properties(override))
    record_generated(obj, marker)
    obj.mazesmith.placed = marker.position
    _scale_display(obj, marker.display.size)


def _scale_display(obj: bpy.types.Object, size: float) -> None:
    """Follows the generated size unless the user has set another."""
    element = obj.mazesmith.element
    if element.display_size in (0, obj.empty_display_size) and abs(size - element.display_size) > 1e-6:
        obj.empty_display_size = element.display_size = size


def _park_orphan(obj: bpy.types.Object, override: Override, space: MeshSpace) -> None:
    """Keeps a moved orphan at its layout position, so that the next capture reads the same override."""
    if override.position:
        matrix = space.get_child_matrix(obj)
        matrix.translation = space.to_mesh(override.position)
        _write_transform(obj, matrix, space)
