"""Converts between the local space of a maze or dungeon and layout space."""

import functools

import bpy
from mathutils import Matrix, Vector

import mazesmith as ms

from .. import stored
from ..recipe import Request, Values
from . import mesh_frame
from .model import LayoutPoint

# For a layout that is yet to be generated.
UNKNOWN_LEVEL_COUNT = 2**31 - 1


class MeshSpace:
    """The space of the mesh that `request` gives for a layout with `level_count` floors."""

    def __init__(
        self, request: Request, level_count: int = UNKNOWN_LEVEL_COUNT, frame: Matrix | None = None
    ) -> None:
        # From this space to the owner's local space. See `mesh_frame`.
        self.frame = frame or Matrix()
        self.inverse_frame = self.frame.inverted_safe()
        self.look, self.level_count = request.look, level_count
        self.all_floors_look: Values = self.look | {"show_level": 0}
        self.is_flat = request.recipe.get("shape") != "mesh"
        # A built-in surface grows with the cell size along all axes. An object's surface has its own size.
        self._surface_scale: float = request.inputs.get("size", 1.0)

    @classmethod
    def from_owner(cls, owner: bpy.types.Object) -> "MeshSpace":
        """Returns the space that the owner was last built in."""
        return cls(stored.get_request(owner), stored.get_layout(owner).levels, mesh_frame.find_frame(owner))

    @functools.cached_property
    def _converter(self) -> ms.LayoutSpace:
        return ms.LayoutSpace(**self.look)

    def to_layout(self, position: Vector) -> LayoutPoint:
        if self.is_flat:
            return LayoutPoint(*self._converter.to_layout(tuple(position), self.level_count))
        x, y, z = position / self._surface_scale
        return LayoutPoint(x, y, 0, z)

    def to_mesh(self, point: LayoutPoint) -> Vector:
        """A point on a floor that the layout lacks goes to the highest floor."""
        if self.is_flat:
            return Vector(self._converter.to_mesh(point._replace(level=self.clamp_level(point.level))))
        return Vector((point.x, point.y, point.height)) * self._surface_scale

    def get_child_matrix(self, obj: bpy.types.Object) -> Matrix:
        """Returns the transform of a direct child of the owner in this space, without its constraints."""
        return self.inverse_frame @ get_local_matrix(obj)

    def get_elevation(self, level: int) -> float:
        return self._converter.to_mesh((0, 0, level, 0))[2]

    def clamp_level(self, level: int) -> int:
        return min(level, self.level_count - 1)

    def is_level_visible(self, level: int) -> bool:
        only_floor = min(self.look["show_level"], self.level_count)
        return bool(only_floor in (0, self.clamp_level(level) + 1))

    def resolve_position(self, position: Vector, previous: LayoutPoint | None) -> LayoutPoint:
        """Converts `position`, but returns `previous` if that still maps to it, so that nothing drifts."""
        if previous is not None and is_same_position(self.to_mesh(previous), position):
            return previous
        return self.to_layout(position)


def is_same_position(a: Vector, b: Vector) -> bool:
    """Compares with a tolerance for single precision."""
    return bool((a - b).length <= 1e-4 + 1e-6 * a.length)


def get_local_matrix(obj: bpy.types.Object) -> Matrix:
    """Returns the transform relative to the parent. Unlike `matrix_local`, it needs no depsgraph update."""
    return obj.matrix_parent_inverse @ obj.matrix_basis
