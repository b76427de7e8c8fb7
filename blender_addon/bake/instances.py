"""Turns the instances of an object, such as a dungeon's props, into one mesh."""

from collections import defaultdict
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

import mazesmith as ms

from .. import mesh_data
from ..graph import Graph
from ..overrides.model import get_custom_properties
from ..tiles import nodes
from .meshes import MIRROR, NORMAL, Workshop

MAX_FACES = 32_000_000
MAX_INSTANCES = 2_000_000
# A generous estimate of what Blender allocates for a face while it joins meshes.
BYTES_PER_FACE = 1000


class Instances(NamedTuple):
    # None if no instance is a mesh.
    mesh: bpy.types.Mesh | None
    # The instanced objects that are exported as objects of their own, each with its matrix.
    attachments: list[tuple[bpy.types.Object, Matrix]]


def is_attachment(obj: bpy.types.Object) -> bool:
    """Whether an engine needs an object that has no geometry."""
    return obj.type in ("LIGHT", "SPEAKER") or (obj.type == "EMPTY" and bool(get_custom_properties(obj)))


def has_node_modifier(obj: bpy.types.Object) -> bool:
    return any(modifier.type == "NODES" and modifier.show_viewport for modifier in obj.modifiers)


def realize_instances(workshop: Workshop, obj: bpy.types.Object, transform: Matrix) -> Instances:
    """Returns what `obj` instances, in its local space multiplied by `transform`."""
    scratch = workshop.scratch
    copy = obj.copy()
    copy.parent, copy.matrix_basis, copy.hide_viewport = None, Matrix(), False
    copy.constraints.clear()
    copy.animation_data_clear()
    scratch.scene.collection.objects.link(scratch.hold(copy))

    # Each distinct mesh is copied once. A mirrored instance needs a mesh of its own, with flipped faces.
    meshes: dict[tuple[int, str, bool], bpy.types.Mesh] = {}
    matrices: defaultdict[tuple[int, str, bool], list[Matrix]] = defaultdict(list)
    attachments, face_count = [], 0
    for instance_count, (_, instance) in enumerate(scratch.instances([copy]), 1):
        source, matrix = instance.object, transform @ instance.matrix_world
        if source.type == "MESH" and (source_face_count := len(source.data.polygons)):
            face_count += source_face_count
            key = source.data.as_pointer(), source.name_full, matrix.is_negative
            if key not in meshes:
                meshes[key] = workshop.copy_of(source, MIRROR if matrix.is_negative else Matrix())
            matrices[key].append(matrix @ MIRROR if matrix.is_negative else matrix)
        elif is_attachment(source.original):
            attachments.append((source.original, matrix))
        if face_count > MAX_FACES or instance_count > MAX_INSTANCES:
            advice = "Lower Density" if obj.mazesmith.kind == "PROPS" else "Switch off its node modifiers"
            raise ms.Error(
                f'"{obj.name}" has over {MAX_FACES:,} instanced faces or {MAX_INSTANCES:,} instances, '
                f"which is more than a bake can hold. {advice}"
            )
    scratch.scene.collection.objects.unlink(copy)
    if not meshes:
        return Instances(None, attachments)
    mesh_data.ensure_bytes(BYTES_PER_FACE * face_count)
    groups = [(mesh, np.array(matrices[key], np.float32)) for key, mesh in meshes.items()]
    return Instances(_merge_copies(workshop, groups), attachments)


def _merge_copies(
    workshop: Workshop, groups: list[tuple[bpy.types.Mesh, NDArray[np.float32]]]
) -> bpy.types.Mesh:
    """Merges a copy of each mesh for each of its matrices.

    Realize Instances concatenates all attributes and materials in order. It cannot transform the attribute
    that holds the normals, so both those and the positions are written afterward.
    """
    scratch = workshop.scratch
    mesh_indices = np.repeat(np.arange(len(groups)), [len(matrices) for _, matrices in groups])
    zeros = np.zeros((len(mesh_indices), 3), np.float32)
    points = scratch.hold(bpy.data.meshes.new("Points"))
    mesh_data.write(points, mesh_data.of_points(mesh_indices, zeros, zeros[:, 0], zeros + 1))

    graph = Graph(scratch.hold(Graph.new_tree("Bake")))
    sources = [
        graph.add("GeometryNodeObjectInfo", {"Object": scratch.add(mesh)}).outputs["Geometry"]
        for mesh, _ in groups
    ]
    pieces = graph.add("GeometryNodeGeometryToInstance", {0: sources})
    graph.finish(graph.add("GeometryNodeRealizeInstances", {0: nodes.instance(graph, pieces)}))
    owner = scratch.add(points)
    owner.modifiers.new("Bake", "NODES").node_group = graph.tree
    merged = scratch.hold(bpy.data.meshes.new_from_object(owner.evaluated_get(scratch.get_depsgraph())))
    scratch.scene.collection.objects.unlink(owner)

    positions, normals = [], []
    for mesh, matrices in groups:
        linear, translations = matrices[:, :3, :3], matrices[:, None, :3, 3]
        positions.append((mesh_data.vectors(mesh) @ linear.transpose(0, 2, 1) + translations).reshape(-1, 3))
        normals.append((mesh_data.vectors(mesh, NORMAL) @ np.linalg.pinv(linear)).reshape(-1, 3))
    mesh_data.put(merged, "position", "FLOAT_VECTOR", "POINT", np.concatenate(positions))
    mesh_data.put(merged, NORMAL, "FLOAT_VECTOR", "CORNER", np.concatenate(normals))
    merged.update()
    return merged
