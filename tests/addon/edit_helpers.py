"""Builds dungeons, edits their elements as a user would, and reads exported files."""

import json
import struct

import bmesh
import bpy
import numpy as np

import mazesmith as ms
from meshes import activate, addon

ops = bpy.ops.mazesmith


def generate_dungeon(**settings):
    for name, value in settings.items():
        setattr(bpy.context.scene.mazesmith.dungeon, name, value)
    ops.generate_dungeon()
    return bpy.context.active_object


def get_layout(owner):
    return ms.Layout.from_bytes(owner.mazesmith.layout)


def create_prop_collection():
    """Returns a collection of three props with different face counts."""
    collection = bpy.data.collections.new("Furniture")
    for vertex_count in 3, 4, 5:
        bpy.ops.mesh.primitive_cone_add(vertices=vertex_count, radius1=0.3, depth=0.6, location=(90, 0, 0.3))
        prop = bpy.context.active_object
        prop.users_collection[0].objects.unlink(prop)
        collection.objects.link(prop)
    return collection


def add_child(parent, name, location=(0, 0, 0), data=None):
    child = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(child)
    child.parent, child.location = parent, location
    return child


def duplicate_object(obj):
    activate(obj)
    bpy.ops.object.duplicate()
    return bpy.context.active_object


def delete_object(obj):
    activate(obj)
    bpy.ops.object.delete()


def edit_mesh(obj, edit):
    """Calls `edit` with the object's BMesh in Edit Mode."""
    activate(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    mesh = bmesh.from_edit_mesh(obj.data)
    mesh.verts.ensure_lookup_table()
    edit(mesh)
    bpy.ops.object.mode_set(mode="OBJECT")


def get_world_position(obj):
    return tuple(addon("evaluation").world(obj).translation)


def get_props(dungeon):
    """Returns the position, rotation and model of each prop that the dungeon shows, sorted."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return sorted(
        (*np.round([*item.matrix_world.translation, item.matrix_world.to_euler().z], 3), item.object.name)
        for item in instances
        if item.is_instance and item.parent.original.parent == dungeon
    )


def get_overrides(owner):
    """Returns the label of each edit that the panel lists, and whether it is an orphan."""
    return {item.label: item.is_orphan for item in owner.mazesmith.overrides}


def reopen_file(directory):
    bpy.ops.wm.save_as_mainfile(filepath=str(directory / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(directory / "scene.blend"))


def read_glb(path):
    data = path.read_bytes()
    file_length, json_length = struct.unpack_from("<II", data, 8)
    assert file_length == len(data)
    return json.loads(data[20 : 20 + json_length])


def export_nodes(owner, directory, **options):
    """Exports a level, and returns its glTF nodes by name, each with its `position` in Blender's axes."""
    activate(owner)
    ops.export_engine(filepath=str(directory / "level.glb"), **options)
    document, nodes = read_glb(directory / "level.glb"), {}
    stack = [(index, np.zeros(3)) for index in document["scenes"][0]["nodes"]]
    while stack:
        index, offset = stack.pop()
        node = document["nodes"][index]
        x, y, z = position = offset + node.get("translation", (0, 0, 0))
        nodes[node["name"].split("_", 2)[-1]] = node | {"position": (x, -z, y)}
        stack += [(child, position) for child in node.get("children", ())]
    return nodes
