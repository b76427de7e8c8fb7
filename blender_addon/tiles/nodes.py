"""The node group that turns a maze's points into a set's tiles, and the modifier that runs it."""

from typing import Any

from .. import parts
from ..graph import Graph
from ..mesh_data import ROTATION, SCALE, TILE
from . import model

# The custom property that marks a group as one of these.
TAG = "mazesmith_tiles"


def is_borrowed(tileset: Any) -> bool:
    """Whether it is a copy of a set, and still has the original's group."""
    older = (other for other in model.all_sets() if other.session_uid < tileset.session_uid)
    return any(other.mazesmith.nodes == tileset.mazesmith.nodes for other in older)


def build(tileset: Any) -> None:
    """Pieces are named one by one, so no order of names matters, and their fits are followed live."""
    data = tileset.mazesmith
    if not data.nodes or is_borrowed(tileset):
        data.nodes = Graph.new_tree(tileset.name)
        data.nodes[TAG] = True
    graph = Graph(data.nodes)
    pieces = graph.add("GeometryNodeGeometryToInstance", {0: [_piece(graph, piece) for piece in data.pieces]})
    is_tile = graph.compare(graph.attribute(TILE, "INT"), "GREATER_EQUAL", 0)
    tiles = instance(graph, pieces, is_tile)

    infill = graph.add("GeometryNodeDeleteGeometry", {"Geometry": graph.geometry, "Selection": is_tile})
    part = graph.attribute("part", "INT")
    for material, operation in (data.wall_material, "NOT_EQUAL"), (data.floor_material, "EQUAL"):
        if material:
            chosen: dict[str | int, Any] = {
                "Geometry": infill,
                "Selection": graph.compare(part, operation, 0),
                "Material": material,
            }
            infill = graph.add("GeometryNodeSetMaterial", chosen)
    graph.finish(graph.add("GeometryNodeJoinGeometry", {0: [infill, tiles]}))


def instance(graph: Graph, pieces: Any, selection: Any = True) -> Any:
    """Puts the piece that each point names on that point."""
    turn = graph.add("ShaderNodeCombineXYZ", {"Z": graph.attribute(ROTATION, "FLOAT")})
    return graph.add(
        "GeometryNodeInstanceOnPoints",
        {
            "Points": graph.geometry,
            "Selection": selection,
            "Instance": pieces,
            "Pick Instance": True,
            "Instance Index": graph.attribute(TILE, "INT"),
            "Rotation": turn,
            "Scale": graph.attribute(SCALE, "FLOAT_VECTOR"),
        },
    )


def _piece(graph: Graph, piece: Any) -> Any:
    source = graph.add("GeometryNodeCollectionInfo", {"Collection": piece.source})
    if not (piece.source and piece.guide):
        return source
    source.label = model.label(piece)

    def transform(obj: Any) -> Any:
        return graph.add("GeometryNodeObjectInfo", {"Object": obj}).outputs["Transform"]

    if piece.stand_in:
        shown = transform(piece.stand_in)
    else:
        shown = graph.add("FunctionNodeCombineTransform", {0: piece.source.instance_offset})
    frame = graph.add("FunctionNodeInvertMatrix", {0: transform(piece.guide)})
    fit = graph.add("FunctionNodeMatrixMultiply", {0: frame, 1: shown})
    return graph.add("GeometryNodeSetInstanceTransform", {"Instances": source, "Transform": fit})


def modifier_of(maze: Any) -> Any:
    return parts.modifier(maze, TAG)


def attach(maze: Any, tileset: Any) -> None:
    """Gives a maze the modifier of a set, ahead of the user's own, or with None takes it away."""
    modifier = modifier_of(maze)
    if not tileset:
        if modifier:
            maze.modifiers.remove(modifier)
        return
    if not tileset.mazesmith.nodes:
        build(tileset)
    if not modifier:
        modifier = maze.modifiers.new("Tiles", "NODES")
        maze.modifiers.move(len(maze.modifiers) - 1, 0)
    if modifier.node_group != tileset.mazesmith.nodes:
        modifier.node_group = tileset.mazesmith.nodes
