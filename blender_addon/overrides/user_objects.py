"""Keeps the user's own children of a maze or dungeon in their cells and on their floors."""

import bpy
from mathutils import Matrix, Vector

from .. import parts
from . import marker_objects
from .space import MeshSpace, get_local_matrix
from .state import EditState


def _is_container(obj: bpy.types.Object, position: Vector) -> bool:
    """An empty at the origin only organizes its children, which may be anywhere in the level."""
    return bool(obj.type == "EMPTY" and obj.instance_type == "NONE" and position.length < 1e-4)


def _get_level(obj: bpy.types.Object, position: Vector, space: MeshSpace) -> int:
    """Keeps the last level unless the object has moved, since without Spread its z may mean another."""
    element = obj.mazesmith.element
    if element.is_property_set("level") and abs(element.level_z - position.z) < 1e-4:
        return int(element.level)
    return space.to_layout(position).level


def follow_frame(state: EditState, old_space: MeshSpace, new_space: MeshSpace) -> None:
    """Undoes the children's compensation for Set Origin or Apply Scale once the mesh is generated again."""
    if old_space.frame != new_space.frame:
        for obj in state.get_children(state.owner):
            if obj.mazesmith.kind not in marker_objects.KINDS:
                obj.matrix_parent_inverse = (
                    new_space.frame @ old_space.inverse_frame @ obj.matrix_parent_inverse
                )


def follow_layout(state: EditState, old_space: MeshSpace, new_space: MeshSpace) -> None:
    """Moves each object by as much as its cell has moved, and hides it if its floor is hidden."""
    if not (old_space.is_flat and new_space.is_flat):
        return
    route_curve = state.owner.mazesmith.settings.route_curve
    cell_scale = new_space.look["cell_size"] / old_space.look["cell_size"]
    # Each parent, with the matrix from its space to mesh space.
    stack: list[tuple[bpy.types.Object, Matrix]] = [(state.owner, new_space.inverse_frame)]
    while stack:
        parent, parent_matrix = stack.pop()
        for obj in state.get_children(parent):
            if obj.mazesmith.kind in parts.KINDS or obj == route_curve or obj.parent_type != "OBJECT":
                continue
            matrix = parent_matrix @ get_local_matrix(obj)
            position = matrix.translation
            if _is_container(obj, position):
                stack.append((obj, matrix))
                continue
            level = _get_level(obj, position, old_space)
            old_elevation = old_space.get_elevation(level)
            shift = Vector((*position.xy * (cell_scale - 1), new_space.get_elevation(level) - old_elevation))
            if any(shift):
                # The parent inverse carries the shift, so the object's own location and keyframes stay valid.
                obj.matrix_parent_inverse.translation += parent_matrix.to_3x3().inverted_safe() @ shift
            obj.mazesmith.element.level, obj.mazesmith.element.level_z = level, position.z + shift.z

            # A camera, or a sun above the walls, belongs to the whole level.
            is_indoors = abs(position.z - old_elevation) <= old_space.look["wall_height"]
            if is_indoors and obj.type != "CAMERA" and not new_space.is_level_visible(level):
                state.hide(obj, with_descendants=True)
