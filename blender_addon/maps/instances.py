"""A map of mesh tiles: a point for each, and the modifier that puts the tiles on them."""

from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from .. import mesh_data, parts
from ..graph import Graph
from ..tiles import nodes

TAG = "mazesmith_map"


def arrays(tilemap: ms.TileMap) -> mesh_data.Arrays:
    mesh_data.ensure_room(placed := tilemap.placements)
    cells = np.unique(tilemap.anchors[tilemap.tiles >= 0]).astype(np.int32)
    return mesh_data.of_placements(placed) | {"cell": ("INT", "POINT", cells)}


def modifier_of(owner: Any) -> Any:
    return parts.modifier(owner, TAG)


def objects(owner: Any) -> list[Any]:
    """The tiles that its points name by number."""
    found = modifier.node_group.nodes if (modifier := modifier_of(owner)) else ()
    numbered = {node[TAG]: node.inputs["Object"].default_value for node in found if TAG in node}
    return [numbered[number] for number in sorted(numbered)]


def members(tile: Any) -> list[Any]:
    """A tile's object, and the meshes that are parented to it."""
    return [tile, *(child for child in tile.children_recursive if child.type == "MESH")]


def attach(owner: Any, tiles: list[Any]) -> None:
    """Gives it a modifier for these tiles, ahead of the user's own, or with none takes that away."""
    modifier = modifier_of(owner)
    found = modifier.node_group.nodes if modifier else ()
    shown = {node.inputs["Object"].default_value for node in found if node.type == "OBJECT_INFO"}
    if tiles == objects(owner) and shown == {member for tile in tiles for member in members(tile)}:
        return
    before = modifier and modifier.node_group
    if not tiles:
        owner.modifiers.remove(modifier)
    elif modifier:
        modifier.node_group = _group(owner.name, tiles)
    else:
        owner.modifiers.new("Tiles", "NODES").node_group = _group(owner.name, tiles)
        owner.modifiers.move(len(owner.modifiers) - 1, 0)
    if before and not before.users:
        bpy.data.node_groups.remove(before)


def _group(name: str, tiles: list[Any]) -> Any:
    graph, placed = Graph(Graph.new_tree(name)), []
    graph.tree[TAG] = True
    for number, tile in enumerate(tiles):
        infos = [
            graph.add("GeometryNodeObjectInfo", {"Object": own, "As Instance": True}) for own in members(tile)
        ]
        infos[0][TAG] = number
        posed = [
            graph.add(
                "GeometryNodeSetInstanceTransform",
                {"Instances": own.outputs["Geometry"], "Transform": own.outputs["Transform"]},
            )
            for own in infos
        ]
        home = graph.vectors("MULTIPLY", infos[0].outputs["Location"], (-1, -1, -1))
        whole = graph.add("GeometryNodeJoinGeometry", {0: posed})
        placed.append(graph.add("GeometryNodeTransform", {"Geometry": whole, "Translation": home}))
    graph.finish(nodes.instance(graph, graph.add("GeometryNodeGeometryToInstance", {0: placed})))
    return graph.tree
