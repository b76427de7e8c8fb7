"""Real meshes from evaluated ones: flattened, joined, mirrored and welded."""

from collections.abc import Sequence
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from .. import mesh_data
from ..graph import Graph
from ..mesh_data import ROTATION, SCALE, TILE
from ..scratch import Scratch
from ..tiles import nodes

MIRROR = Matrix.Scale(-1, 4, (1, 0, 0))
# Joining and instancing would lose custom normals, so until the end they are an ordinary attribute.
NORMAL = "mazesmith_normal"
# The point by which a vertex is sorted into a chunk, so that a tile stays whole.
ANCHOR = "mazesmith_anchor"


class Workshop:
    """Makes meshes that the scratch scene holds, until `finished` hands one out."""

    def __init__(self, scratch: Scratch) -> None:
        self.scratch, self.has_custom_normals = scratch, False

    def copy_of(self, obj: Any, matrix: Any) -> Any:
        """The mesh of an evaluated object, moved by a matrix."""
        mesh = self.scratch.hold(bpy.data.meshes.new_from_object(obj))
        for index, slot in enumerate(obj.material_slots):
            if slot.link == "OBJECT" and index < len(mesh.materials):
                mesh.materials[index] = slot.material and slot.material.original
        self.has_custom_normals |= mesh.has_custom_normals
        normals = np.empty((len(mesh.loops), 3), np.float32)
        mesh.corner_normals.foreach_get("vector", normals.ravel())
        mesh_data.put(mesh, NORMAL, "FLOAT_VECTOR", "CORNER", normals)
        # Pieces from different makers call their first UV map different things.
        if mesh.uv_layers and mesh_data.UV_MAP not in mesh.uv_layers:
            self._rename_uvs(mesh)
        return self.moved(mesh, matrix)

    @staticmethod
    def _rename_uvs(mesh: Any) -> None:
        """Materials that ask for the map by its old name still find it."""
        old = next((layer.name for layer in mesh.uv_layers if layer.active_render), mesh.uv_layers[0].name)
        trees = (material.node_tree for material in mesh.materials if material and material.node_tree)
        is_named = any(getattr(node, "uv_map", "") == old for tree in trees for node in tree.nodes)
        uvs = mesh_data.read(mesh, old)
        mesh.uv_layers[old].name = mesh_data.UV_MAP
        if is_named and uvs is not None:
            mesh_data.put(mesh, old, "FLOAT2", "CORNER", uvs)

    @staticmethod
    def moved(mesh: Any, matrix: Any) -> Any:
        if matrix != Matrix():
            normals = mesh_data.vectors(mesh, NORMAL) @ np.array(matrix.to_3x3().inverted_safe(), np.float32)
            mesh_data.put(mesh, NORMAL, "FLOAT_VECTOR", "CORNER", normals)
            mesh.transform(matrix)
        if matrix.is_negative:
            mesh.flip_normals()
        return mesh

    def mirrored(self, mesh: Any) -> Any:
        return self.moved(self.scratch.hold(mesh.copy()), MIRROR)

    def joined(self, parts: Sequence[Any]) -> Any:
        if len(parts) == 1:
            return parts[0]
        mesh, whole = self.scratch.hold(bpy.data.meshes.new("Tile")), bmesh.new()
        materials = list(
            dict.fromkeys(material for part in parts for material in list(part.materials) or [None])
        )
        for part in parts:
            slots = np.array(
                [materials.index(material) for material in list(part.materials) or [None]], np.int32
            )
            mesh_data.put(part, "material_index", "INT", "FACE", slots[_slots(part).clip(0, len(slots) - 1)])
            whole.from_mesh(part)
        whole.to_mesh(mesh)
        whole.free()
        for material in materials:
            mesh.materials.append(material)
        return mesh

    def welded(
        self, tiles: Sequence[Any], points: Any, infill: Any, cell: float, chunk: float | None
    ) -> list[Any]:
        """The tiles on the points that name them, and the infill, as one mesh or one for each chunk."""
        scratch = self.scratch
        for mesh in points, infill:
            mesh_data.put(mesh, ANCHOR, "FLOAT_VECTOR", "POINT", mesh_data.vectors(mesh, "position"))
        graph = Graph(scratch.hold(Graph.new_tree("Bake")))

        def geometry(mesh: Any) -> Any:
            return graph.add("GeometryNodeObjectInfo", {"Object": scratch.add(mesh)}).outputs["Geometry"]

        pieces = graph.add("GeometryNodeGeometryToInstance", {0: [geometry(mesh) for mesh in tiles]})
        real = graph.add("GeometryNodeRealizeInstances", {0: nodes.instance(graph, pieces)})
        if self.has_custom_normals:
            normal = graph.vectors(
                "DIVIDE", graph.attribute(NORMAL, "FLOAT_VECTOR"), graph.attribute(SCALE, "FLOAT_VECTOR")
            )
            turned = graph.add(
                "ShaderNodeVectorRotate",
                {"Vector": normal, "Angle": graph.attribute(ROTATION, "FLOAT")},
                rotation_type="Z_AXIS",
            )
            stored = {"data_type": "FLOAT_VECTOR", "domain": "CORNER"}
            real = graph.add(
                "GeometryNodeStoreNamedAttribute",
                {"Geometry": real, "Name": NORMAL, "Value": turned},
                **stored,
            )
        whole = graph.add("GeometryNodeJoinGeometry", {0: [real, geometry(infill)]})

        group: Any = 0
        if chunk:
            anchors = np.concatenate(
                [mesh_data.vectors(points, "position"), mesh_data.vectors(infill, "position")]
            )
            low, high = anchors.min(axis=0), anchors.max(axis=0)
            # Chunks start on the middle of the outer wall. What lies just outside goes to the nearest.
            start = (np.round(low / cell - 0.5 + 0.25) + 0.5) * cell - cell / 16
            counts = np.maximum(np.ceil((high - start - 0.45 * cell) / chunk), 1)
            place = graph.vectors(
                "DIVIDE",
                graph.vectors("SUBTRACT", graph.attribute(ANCHOR, "FLOAT_VECTOR"), tuple(start)),
                (chunk,) * 3,
            )
            place = graph.vectors(
                "MINIMUM",
                graph.vectors("MAXIMUM", graph.vectors("FLOOR", place), (0, 0, 0)),
                tuple(counts - 1),
            )
            group = graph.vectors("DOT_PRODUCT", place, (1, counts[0], 0))
        chunks = graph.add(
            "GeometryNodeSplitToInstances", {"Geometry": whole, "Group ID": group}, domain="FACE"
        )
        graph.finish(
            graph.add("GeometryNodeMergeByDistance", {"Geometry": chunks, "Distance": 1e-4 * cell})
            if tiles
            else chunks
        )

        owner = scratch.add(points)
        owner.modifiers.new("Bake", "NODES").node_group = graph.tree
        return [
            scratch.hold(bpy.data.meshes.new_from_object(instance.object))
            for _, instance in scratch.instances([owner])
        ]

    def finished(self, mesh: Any, name: str, *, is_tiled: bool) -> Any:
        """Drops what only served the baking."""
        if self.has_custom_normals and mesh.loops:
            normals = mesh_data.vectors(mesh, NORMAL)
            mesh.normals_split_custom_set(
                normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-20)
            )
        for own in NORMAL, ANCHOR, TILE, ROTATION, SCALE, *["part"] * is_tiled:
            if own in mesh.attributes:
                mesh.attributes.remove(mesh.attributes[own])
        used, slots = np.unique(_slots(mesh), return_inverse=True)
        materials = [mesh.materials[index] if index < len(mesh.materials) else None for index in used]
        mesh.materials.clear()
        for material in materials if any(materials) else ():
            mesh.materials.append(material and material.original)
        mesh_data.put(mesh, "material_index", "INT", "FACE", slots.astype(np.int32))
        if mesh_data.UV_MAP in mesh.uv_layers:
            mesh.uv_layers.active = mesh.uv_layers[mesh_data.UV_MAP]
            mesh.uv_layers[mesh_data.UV_MAP].active_render = True
        for key in list(mesh.keys()):
            del mesh[key]
        mesh.name = name
        self.scratch.held.discard(mesh)
        return mesh


def _slots(mesh: Any) -> NDArray[np.int32]:
    slots = mesh_data.read(mesh, "material_index")
    return np.zeros(len(mesh.polygons), np.int32) if slots is None else slots
