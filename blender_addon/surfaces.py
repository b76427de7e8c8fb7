"""The meshes that a maze can grow on: an object's faces, or a built-in solid."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import mazesmith as ms

from . import mesh_data
from .evaluation import evaluated
from .recipe import DEFAULTS

# Positions, the vertex of each corner, and each face's first corner.
Arrays = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]

MOST_BUILT_IN_FACES = 2_500_000
# The sizes that suit a source object, in widths of its usual face.
FITTED = {"wall_height": 0.45, "wall_thickness": 0.2, "floor_thickness": 0.1, "offset": 0.1}


def read(settings: Any) -> Arrays:
    if settings.surface == "OBJECT":
        if settings.source is None:
            raise ms.Error("Select a mesh to grow the maze on, or choose one as Object")
        return _from_object(settings.source, settings.selected_faces)
    if face_count(settings) > MOST_BUILT_IN_FACES:
        raise ms.Error(f"width and height must give a solid of at most {MOST_BUILT_IN_FACES} faces")
    build = _box if settings.surface in ("CUBE", "SPHERE") else _tube
    positions, quads = build(settings)
    return positions * settings.cell_size, quads.ravel(), np.arange(0, quads.size, 4)


def face_count(settings: Any) -> int:
    """Without building or evaluating anything."""
    if settings.surface == "OBJECT":
        return len(settings.source.data.polygons) if settings.source else 0
    return int(
        6 * _box_side(settings) ** 2
        if settings.surface in ("CUBE", "SPHERE")
        else settings.width * settings.height
    )


def fitted_sizes(settings: Any) -> dict[str, float]:
    """Changes that suit the walls to the source object's faces. Sizes that the user has set stay."""
    unit = 0.0
    if (settings.shape, settings.surface) == ("MESH", "OBJECT") and settings.source:
        with evaluated(settings.source) as source:
            areas = np.empty(len(source.data.polygons), np.float32)
            source.data.polygons.foreach_get("area", areas)
            scale = abs(source.matrix_world.to_3x3().determinant()) ** (1 / 3)
        unit = math.sqrt(np.median(areas)) * scale if len(areas) else 0.0

    def size(name: str, unit: float) -> float:
        return max(FITTED[name] * unit, 0.0001) if unit else float(DEFAULTS["look"][name])

    untouched = [
        name
        for name in FITTED
        if math.isclose(getattr(settings, name), size(name, settings.fitted_unit), rel_tol=1e-4)
    ]
    return {name: size(name, unit) for name in untouched} | {"fitted_unit": unit}


def _from_object(obj: Any, selected_only: bool) -> Arrays:
    """With modifiers, turn and scale applied. A selection is of the object's own faces."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    with evaluated(obj) as result:
        return _faces(
            obj,
            obj.data if selected_only else result.data,
            np.array(result.matrix_world.to_3x3()),
            selected_only,
        )


def _faces(obj: Any, mesh: Any, matrix: NDArray[Any], selected_only: bool) -> Arrays:
    if not mesh.polygons:
        raise ms.Error(f'"{obj.name}" has no faces to make a maze on')
    positions, corners = (np.asarray(mesh_data.read(mesh, name)) for name in ("position", ".corner_vert"))
    sizes = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("loop_total", sizes)
    if selected_only:
        selected = np.empty(len(mesh.polygons), np.bool_)
        mesh.polygons.foreach_get("select", selected)
        if not selected.any():
            raise ms.Error(f'No face of "{obj.name}" is selected')
        corners, sizes = corners[np.repeat(selected, sizes)], sizes[selected]
    starts = np.cumsum(sizes) - sizes
    if np.linalg.det(matrix) < 0:
        # Mirroring turns faces over, and Blender shows them turned back.
        corners = corners[np.repeat(2 * starts + sizes - 1, sizes) - np.arange(len(corners))]
    return positions.reshape(-1, 3) @ matrix.T, corners, starts


def _quads(vertices: NDArray[Any]) -> NDArray[Any]:
    """The faces of a table of vertex numbers whose rows go up."""
    return np.stack(
        [vertices[:-1, :-1], vertices[:-1, 1:], vertices[1:, 1:], vertices[1:, :-1]], axis=-1
    ).reshape(-1, 4)


def _tube(settings: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """A cylinder or torus with `width` cells round its axis, and `height` along it or round its tube."""
    is_torus = settings.surface == "TORUS"
    around, along = max(settings.width, 3), max(settings.height, 3 if is_torus else 1)
    row, column = np.mgrid[: along + 1, : around + 1]
    angle, radius, z = column * math.tau / around, np.full(row.shape, around / math.tau), row * 1.0
    vertices = row * (around + 1) + column % around
    if is_torus:
        # The tube shrinks if it would close the hole.
        tube, turn = min(along, 0.4 * around) / math.tau, row * math.tau / along
        radius, z, vertices = (
            radius + tube * np.cos(turn),
            tube * np.sin(turn),
            row % along * (around + 1) + column % around,
        )
    return np.stack([radius * np.cos(angle), radius * np.sin(angle), z], axis=-1).reshape(-1, 3), _quads(
        vertices
    )


def _box_side(settings: Any) -> int:
    return max(1, (int(settings.width) + 2) // 4)


def _box(settings: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """A cube with about `width` cells round it, or that cube blown up into a sphere."""
    side = _box_side(settings)
    row, column = np.mgrid[: side + 1, : side + 1]
    sheets = [
        np.roll([column, row, np.full(row.shape, level)], turn, axis=0)
        for turn in range(3)
        for level in (0, side)
    ]
    shape = (side + 1,) * 3
    places, vertices = np.unique(
        [np.ravel_multi_index(tuple(sheet), shape) for sheet in sheets], return_inverse=True
    )
    positions = np.stack(np.unravel_index(places, shape), axis=-1) - side / 2
    if settings.surface == "SPHERE":
        # Equal angles keep the cells about equal in size.
        positions = np.tan(positions / side * math.pi / 2)
        positions *= 4 * side / math.tau / np.linalg.norm(positions, axis=1, keepdims=True)
    return positions, np.concatenate([_quads(sheet) for sheet in vertices.reshape(6, side + 1, side + 1)])
