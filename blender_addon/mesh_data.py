"""Hands arrays to Blender, by the calls that copy them whole."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import mazesmith as ms

UV_MAP = "UVMap"
COLORS = "distance_color"
# On the points of a tiled maze: which piece goes there, or -1; its turn about z; and its scale, negative
# along x where it is mirrored.
TILE, ROTATION, SCALE = "tile", "tile_rotation", "tile_scale"
# Not an attribute, but it is written and checked with them.
FACE_STARTS = "loop_start"

# For each attribute type: the field that holds an item's value, its numpy type, and its length.
FIELDS: dict[str, tuple[str, Any, int]] = {
    "BOOLEAN": ("value", np.bool_, 1),
    "INT": ("value", np.int32, 1),
    "INT32_2D": ("value", np.int32, 2),
    "FLOAT": ("value", np.float32, 1),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "FLOAT_COLOR": ("color", np.float32, 4),
}

# A mesh's arrays by name, each with its type and domain.
Arrays = dict[str, tuple[str, str, NDArray[Any]]]
# Positions, and the vertices of each triangle.
Model = tuple[NDArray[Any], NDArray[Any]]


def of_shape(mesh: ms.Mesh) -> Arrays:
    return {
        FACE_STARTS: ("", "FACE", mesh.face_starts),
        "position": ("FLOAT_VECTOR", "POINT", mesh.positions),
        ".edge_verts": ("INT32_2D", "EDGE", mesh.edges),
        ".corner_vert": ("INT", "CORNER", mesh.corner_verts),
        ".corner_edge": ("INT", "CORNER", mesh.corner_edges),
        "sharp_face": ("BOOLEAN", "FACE", mesh.sharp_faces),
    }


def of_mesh(mesh: ms.Mesh, slots: NDArray[np.int32], *, with_data: bool = True) -> Arrays:
    """`slots` is each face's material slot."""
    arrays = of_shape(mesh) | {
        UV_MAP: ("FLOAT2", "CORNER", mesh.uvs),
        "material_index": ("INT", "FACE", slots),
    }
    if mesh.sharp_edges is not None:
        arrays["sharp_edge"] = "BOOLEAN", "EDGE", mesh.sharp_edges
    if mesh.colors is not None:
        arrays[COLORS] = "FLOAT_COLOR", "POINT", mesh.colors
    for name, values in mesh.attributes.items() if with_data else ():
        arrays[name] = "BOOLEAN" if values.dtype == np.bool_ else "INT", "FACE", values
    return arrays


def of_points(
    tiles: NDArray[Any], positions: NDArray[Any], rotations: NDArray[Any], scales: NDArray[Any]
) -> Arrays:
    return {
        "position": ("FLOAT_VECTOR", "POINT", positions),
        TILE: ("INT", "POINT", tiles),
        ROTATION: ("FLOAT", "POINT", rotations),
        SCALE: ("FLOAT_VECTOR", "POINT", scales),
    }


def of_placements(placed: ms.Placements) -> Arrays:
    """The infill, and after its vertices a loose one for each tile. It uses up `placed`."""
    infill, count = placed.infill, len(placed.infill.positions)
    points = [placed.tiles, placed.positions, placed.rotations, placed.scales]
    if count:
        first = (
            np.full(count, -1, np.int32),
            infill.positions,
            np.zeros(count, np.float32),
            np.ones((count, 3), np.float32),
        )
        points = [np.concatenate(pair) for pair in zip(first, points, strict=True)]
    points[3][count + np.flatnonzero(placed.mirrored), 0] *= -1
    return (of_mesh(infill, infill.materials) if count else {}) | of_points(*points)


def ensure_room(built: ms.Mesh | ms.Placements) -> None:
    """Blender aborts when it runs out of memory, so try first for as much as it will ask for."""
    mesh, tiles = (built, 0) if isinstance(built, ms.Mesh) else (built.infill, len(built))
    ensure_bytes(
        2 * sum(values.nbytes for *_, values in of_mesh(mesh, mesh.materials).values()) + 250 * tiles
    )


def ensure_bytes(size: int) -> None:
    try:
        np.empty(size, np.uint8)
    except MemoryError:
        raise ms.Error(
            f"out of memory: the mesh needs another {size >> 20} MB; try a smaller size", "out_of_memory"
        ) from None


def write(mesh: Any, arrays: Arrays) -> None:
    """Replaces a mesh's geometry."""
    mesh.clear_geometry()
    counts = {domain: len(values) for _, domain, values in arrays.values()}
    for domain, items in (
        ("POINT", mesh.vertices),
        ("EDGE", mesh.edges),
        ("CORNER", mesh.loops),
        ("FACE", mesh.polygons),
    ):
        items.add(counts.get(domain, 0))
    for name, (kind, domain, values) in arrays.items():
        if name == FACE_STARTS:
            # Only unsigned numbers take the fast path here.
            mesh.polygons.foreach_set(FACE_STARTS, values.view(np.uint32))
        else:
            put(mesh, name, kind, domain, values)
    if UV_MAP in arrays:
        mesh.uv_layers.active = mesh.uv_layers[UV_MAP]
        mesh.uv_layers[UV_MAP].active_render = True
    if COLORS in arrays:
        mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = COLORS
    mesh.update()


def put(mesh: Any, name: str, kind: str, domain: str, values: NDArray[Any]) -> None:
    if len(values):
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
        attribute.data.foreach_set(FIELDS[kind][0], values.astype(FIELDS[kind][1], copy=False).ravel())


def read(mesh: Any, name: str) -> NDArray[Any] | None:
    """An array by its name, or None if the mesh has none of a type that `write` uses."""
    if name == FACE_STARTS:
        items, (field, dtype, length) = mesh.polygons, (FACE_STARTS, np.uint32, 1)
    elif (attribute := mesh.attributes.get(name)) and attribute.data_type in FIELDS:
        items, (field, dtype, length) = attribute.data, FIELDS[attribute.data_type]
    else:
        return None
    values: NDArray[Any] = np.empty(len(items) * length, dtype)
    items.foreach_get(field, values)
    return values


def vectors(mesh: Any, name: str = "position") -> NDArray[np.float32]:
    values = read(mesh, name)
    return np.empty((0, 3), np.float32) if values is None else values.reshape(-1, 3)


def triangles(
    obj: Any, matrix: Any = None
) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int32]]:
    """An object's positions, moved by a matrix; each triangle's vertices; and its material slot."""
    mesh = obj.to_mesh()
    count = len(mesh.loop_triangles) if mesh else 0
    positions = vectors(mesh) if mesh else np.empty((0, 3), np.float32)
    corners, slots = np.empty((count, 3), np.int32), np.empty(count, np.int32)
    if mesh:
        mesh.loop_triangles.foreach_get("vertices", corners.ravel())
        mesh.loop_triangles.foreach_get("material_index", slots)
    obj.to_mesh_clear()
    if matrix is not None:
        rows = np.array(matrix, np.float32)
        positions = positions @ rows[:3, :3].T + rows[:3, 3]
    return positions, corners, slots


def joined(models: Sequence[Model]) -> Model:
    firsts = np.cumsum([0, *(len(positions) for positions, _ in models)])
    corners = [corners + first for (_, corners), first in zip(models, firsts, strict=False)]
    return (
        np.concatenate([np.empty((0, 3), np.float32), *(positions for positions, _ in models)]),
        np.concatenate([np.empty((0, 3), np.int32), *corners]),
    )
