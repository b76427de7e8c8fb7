"""Five plain meshes for a tile map, as the manual describes them."""

from typing import Any

import bpy

ROADS = {"Grass": "", "Straight": "we", "Bend": "en", "Fork": "wen", "House": "e"}
PLACES = {"e": (2, 1), "n": (1, 2), "w": (0, 1)}
COLORS = {
    "Grass": (0.25, 0.5, 0.12, 1),
    "Road": (0.75, 0.6, 0.35, 1),
    "Wall": (0.9, 0.85, 0.75, 1),
    "Roof": (0.6, 0.15, 0.08, 1),
}


def make() -> Any:
    """A collection of squares 2 m wide, each cut into nine faces of grass or road."""
    collection = bpy.data.collections.new("Roads")
    bpy.context.scene.collection.children.link(collection)
    materials = [bpy.data.materials.new(name) for name in COLORS]
    for material, color in zip(materials, COLORS.values(), strict=True):
        material.diffuse_color = color
    for number, (name, sides) in enumerate(ROADS.items()):
        lines, paved = (-1, -0.3, 0.3, 1), {PLACES[side] for side in sides} | ({(1, 1)} if sides else set())
        points = [(x, y, 0.0) for y in lines for x in lines]
        faces = [[4 * y + x + step for step in (0, 1, 5, 4)] for y in range(3) for x in range(3)]
        slots = [int((x, y) in paved) for y in range(3) for x in range(3)]
        if name == "House":
            points += [
                (x, y, z) for z in (0, 0.7) for x, y in ((-0.7, -0.5), (0.3, -0.5), (0.3, 0.5), (-0.7, 0.5))
            ]
            points.append((-0.2, 0, 1.3))
            faces += [[16 + at, 16 + (at + 1) % 4, 20 + (at + 1) % 4, 20 + at] for at in range(4)]
            faces += [[20 + at, 20 + (at + 1) % 4, 24] for at in range(4)]
            slots += [2] * 4 + [3] * 4
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(points, [], faces)
        for material in materials:
            mesh.materials.append(material)
        mesh.polygons.foreach_set("material_index", slots)
        collection.objects.link(obj := bpy.data.objects.new(name, mesh))
        obj.location = 3.2 * number + 1, -4, 0
    return collection
