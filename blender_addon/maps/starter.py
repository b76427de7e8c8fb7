"""Plain tiles from which to start a set for maps."""

import math
from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

from .. import compat

TAG = "mazesmith_starter"
COLORS = {
    "Grass": (0.25, 0.5, 0.12, 1),
    "Road": (0.75, 0.6, 0.35, 1),
    "Wall": (0.9, 0.85, 0.75, 1),
    "Roof": (0.6, 0.15, 0.08, 1),
}
GRASS, ROAD, WALL, ROOF = range(4)
# For each tile: its weight, and the sides that a road crosses.
SQUARES = {
    "Grass": (3, ()),
    "Straight": (2, (0, 2)),
    "Bend": (1, (0, 1)),
    "Fork": (0.5, (0, 1, 2)),
    "Crossing": (0.2, (0, 1, 2, 3)),
    "House": (0.5, (0,)),
}
HEXAGONS = SQUARES | {
    "Straight": (2, (0, 3)),
    "Bend": (2, (0, 2)),
    "Fork": (0.5, (0, 2, 4)),
    "Crossing": (0.2, (0, 1, 3, 4)),
}
ROAD_WIDTH = 0.3


def _ground(mesh: Any, count: int, roads: tuple[int, ...], size: float) -> None:
    """A polygon in the middle, a strip from it to each side, and a kite at each corner."""
    half, inner = size / 2 * math.tan(math.pi / count), ROAD_WIDTH * size / 2
    near, middle = inner / math.tan(math.pi / count), []
    for side in range(count):
        this, after = (Matrix.Rotation(math.tau * own / count, 3, "Z") for own in (side, side + 1))
        strip = [(near, -inner), (size / 2, -inner), (size / 2, inner), (near, inner)]
        corners = [this @ Vector((*at, 0)) for at in (*strip, (size / 2, half))]
        kite = [corners[3], corners[2], corners[4], after @ Vector((size / 2, -inner, 0))]
        for points, material in (corners[:4], ROAD if side in roads else GRASS), (kite, GRASS):
            mesh.faces.new(map(mesh.verts.new, points)).material_index = material
        middle.append(corners[0])
    mesh.faces.new(map(mesh.verts.new, middle)).material_index = ROAD if roads else GRASS


def _frustum(mesh: Any, widths: tuple[float, float], heights: tuple[float, float], material: int) -> None:
    made = bmesh.ops.create_cone(
        mesh,
        cap_ends=True,
        segments=4,
        radius1=widths[0] / 2**0.5,
        radius2=widths[1] / 2**0.5,
        depth=heights[1] - heights[0],
        matrix=Matrix.Translation((0, 0, sum(heights) / 2)) @ Matrix.Rotation(math.pi / 4, 4, "Z"),
    )
    for face in {face for vertex in made["verts"] for face in vertex.link_faces}:
        face.material_index = material


def _material(name: str, color: tuple[float, ...]) -> Any:
    """One that an earlier set has is shared, so that the tiles of both fit."""
    if found := next((own for own in bpy.data.materials if own.get(TAG) == name and not own.library), None):
        return found
    made = bpy.data.materials.new(name)
    shader = next(node for node in compat.material_nodes(made).nodes if node.type == "BSDF_PRINCIPLED")
    made.diffuse_color = shader.inputs["Base Color"].default_value = color
    made.roughness = shader.inputs["Roughness"].default_value = 0.9
    made[TAG] = name
    return made


def collection(grid: str, size: float, height: float, corner: Any) -> Any:
    """In a row that begins at `corner`, and in no scene."""
    made, slots = bpy.data.collections.new("Map Tiles"), [_material(*own) for own in COLORS.items()]
    tiles = HEXAGONS if grid == "HEX" else SQUARES
    above: dict[str, tuple[float, tuple[int, ...]]] = (
        {"Storey": (0.5, ()), "Roof": (1, ())} if grid == "BLOCKS" else {}
    )
    for number, (name, (weight, roads)) in enumerate((tiles | above).items()):
        mesh, width = bmesh.new(), 0.5 * size
        eaves = height if above else 0.35 * size
        if name in tiles:
            _ground(mesh, 6 if grid == "HEX" else 4, roads, size)
        if name in ("House", "Storey"):
            _frustum(mesh, (width, width), (0, eaves), WALL)
        if name == "Roof":
            _frustum(mesh, (width, width), (0, 0.1 * height), WALL)
            _frustum(mesh, (1.2 * width, 0), (0.1 * height, 0.6 * height), ROOF)
        elif name == "House" and not above:
            _frustum(mesh, (1.2 * width, 0), (eaves, eaves + 0.3 * size), ROOF)
        bmesh.ops.remove_doubles(mesh, verts=mesh.verts, dist=1e-4 * size)
        obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        mesh.to_mesh(obj.data)
        mesh.free()
        for material in slots:
            obj.data.materials.append(material)
        obj.location, obj.mazesmith.tile.weight = corner + Vector((1.6 * size * number, 0, 0)), weight
        made.objects.link(obj)
    return made
