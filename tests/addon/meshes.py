"""Ways to look at a mesh in Blender."""

import importlib

import bmesh
import bpy
import numpy as np

import stage

ADDON = "bl_ext.user_default.mazesmith"


def values(data, name, field="value", length=1):
    items = data.attributes[name].data
    array = np.empty(len(items) * length, np.float32 if length > 1 else np.int32)
    items.foreach_get(field, array)
    return array.reshape(-1, length) if length > 1 else array


def positions(obj):
    return values(obj.data, "position", "vector", 3)


def evaluated(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def assert_solid(mesh):
    """Asks Blender's own tools, and returns the volume."""
    assert not mesh.copy().validate(verbose=True)
    solid = bmesh.new()
    solid.from_mesh(mesh)
    assert all(edge.is_manifold and edge.is_contiguous for edge in solid.edges)
    assert all(vertex.is_manifold for vertex in solid.verts)
    assert min(face.calc_area() for face in solid.faces) > 1e-7
    assert not bmesh.ops.find_doubles(solid, verts=solid.verts, dist=1e-5)["targetmap"]
    volume = solid.calc_volume(signed=True)
    assert volume > 0
    return volume


def data_blocks():
    kinds = (
        "objects",
        "meshes",
        "materials",
        "curves",
        "hair_curves",
        "collections",
        "scenes",
        "node_groups",
        "images",
    )
    return {kind: sorted(block.name for block in getattr(bpy.data, kind)) for kind in kinds}


def activate(obj):
    for other in bpy.context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj


def addon(name):
    return importlib.import_module(f"{ADDON}.{name}")


def generate(tiles=None, **settings):
    maze = stage.generate(**settings)
    if tiles:
        bpy.ops.mazesmith.tiles_use(name=tiles)
    return maze


def shown(*owners):
    """The corners of all triangles that these objects show, instances included, as (triangles, 3, 3)."""
    found = [np.empty((0, 3, 3))]
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        owner = instance.parent if instance.is_instance else instance.object
        if owner.original in owners and instance.object.type == "MESH" and instance.object.data.polygons:
            mesh, matrix = instance.object.data, np.array(instance.matrix_world)
            corners = np.empty((len(mesh.loop_triangles), 3), np.int32)
            mesh.loop_triangles.foreach_get("vertices", corners.ravel())
            points = values(mesh, "position", "vector", 3) @ matrix[:3, :3].T + matrix[:3, 3]
            found.append(points[corners[:, :: -1 if instance.matrix_world.is_negative else 1]])
    return np.concatenate(found)


def moments(triangles):
    """The area, its centre and spread, and the volume: the same for any two cuts of one surface."""
    a, b, c = triangles.transpose(1, 0, 2)
    normals, middles = np.cross(b - a, c - a) / 2, (a + b + c) / 3
    areas = np.linalg.norm(normals, axis=1)
    center = areas @ middles / areas.sum()
    extent = np.ptp(triangles.reshape(-1, 3), axis=0)
    return [areas.sum(), *center, *extent, (normals * (middles - center)).sum() / 3]


def lights(*owners):
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return sorted(
        tuple(np.round(instance.matrix_world.translation, 1) + 0)
        for instance in instances
        if instance.object.type == "LIGHT" and (instance.parent or instance.object).original in owners
    )
