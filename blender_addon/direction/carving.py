"""The walls that sink away as a maze is carved: one box, a point for each wall, and a modifier."""

from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from .. import compat, hand_edits, mesh_data, parts
from ..graph import Graph
from ..recipe import Values

TAG, PROGRESS = "mazesmith_carving", "Progress"
STEP, TURN, SIZE = "carve_step", "carve_rotation", "carve_size"
BOX = np.array(
    [(x, y, z) for z in (0, 1) for x, y in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))], np.float32
)
# The four sides, and then the top.
FACES = np.array([*([at, (at + 1) % 4, 4 + (at + 1) % 4, 4 + at] for at in range(4)), [4, 5, 6, 7]], np.int32)


def modifier_of(part: Any) -> Any:
    return parts.modifier(part, TAG)


def create(maze: Any) -> Any:
    part = parts.create(maze, "CARVING", bpy.data.meshes.new(parts.name(maze, "CARVING")))
    group = next((own for own in bpy.data.node_groups if own.get(TAG) and not own.library), None) or _group()
    part.modifiers.new("Carving", "NODES").node_group, part.hide_select = group, True
    return part


def progress(part: Any) -> tuple[Any, str]:
    """The owner and the path of its keyable value."""
    modifier = modifier_of(part)
    return compat.modifier_input(modifier, modifier.node_group.interface.items_tree[PROGRESS].identifier)


def update(maze: Any, part: Any, layout: ms.Layout, look: Values) -> None:
    pieces = layout.wall_pieces(**look)
    mesh_data.ensure_bytes(400 * len(pieces.steps))
    count = int(pieces.steps.max(initial=0)) + 1
    # Each wall takes the time of several steps to sink, so that the front of the work can be seen.
    sinking = max(1.0, count / 60)
    steps = np.stack([pieces.steps, np.full(len(pieces.steps), sinking)], axis=1) / (count - 1 + sinking)
    uvs = BOX[FACES][..., ::2] * (look["cell_size"], look["wall_height"])

    def after_box(values: Any) -> Any:
        return np.concatenate([np.zeros((len(BOX), values.shape[1])), values]).astype(np.float32)

    if part.data.users > 1:
        part.data = part.data.copy()
    mesh_data.write(
        part.data,
        {
            mesh_data.FACE_STARTS: ("", "FACE", np.arange(0, FACES.size, 4, dtype=np.int32)),
            "position": ("FLOAT_VECTOR", "POINT", np.concatenate([BOX, pieces.positions])),
            ".corner_vert": ("INT", "CORNER", FACES.ravel()),
            "sharp_face": ("BOOLEAN", "FACE", np.ones(5, bool)),
            "material_index": ("INT", "FACE", np.arange(5, dtype=np.int32) // 4),
            mesh_data.UV_MAP: ("FLOAT2", "CORNER", uvs.reshape(-1, 2)),
            STEP: ("FLOAT2", "POINT", after_box(steps)),
            TURN: ("FLOAT_VECTOR", "POINT", after_box(pieces.rotations)),
            SIZE: ("FLOAT_VECTOR", "POINT", after_box(pieces.sizes)),
        },
    )
    part.mazesmith.fingerprint = hand_edits.fingerprint_of(part.data)


def use_materials(maze: Any, part: Any) -> None:
    # Clearing the slots would reset the faces' own numbers.
    own = part.data.materials
    for index, material in enumerate(maze.data.materials[:2]):
        if index == len(own):
            own.append(material)
        elif own[index] != material:
            own[index] = material


def _group() -> Any:
    tree = Graph.new_tree("Maze Carving")
    socket = tree.interface.new_socket(PROGRESS, socket_type="NodeSocketFloat")
    socket.subtype, tree[TAG] = "FACTOR", True
    socket = tree.interface.items_tree[PROGRESS]
    socket.min_value, socket.max_value, socket.description = 0, 1, "The share of the maze that is carved"
    graph = Graph(tree)

    def math(operation: str, a: Any, b: Any, **settings: Any) -> Any:
        return graph.add("ShaderNodeMath", {0: a, 1: b}, operation=operation, **settings)

    begins, lasts, _ = graph.add("ShaderNodeSeparateXYZ", {0: graph.attribute(STEP, "FLOAT_VECTOR")}).outputs
    left = math("SUBTRACT", math("ADD", begins, lasts), graph.geometry.node.outputs[PROGRESS])
    height = math("DIVIDE", left, lasts, use_clamp=True)
    is_box = graph.compare(graph.add("GeometryNodeInputIndex"), "LESS_THAN", len(BOX))
    box, points = graph.add("GeometryNodeSeparateGeometry", {0: graph.geometry, 1: is_box}).outputs
    scale = graph.add("ShaderNodeCombineXYZ", {"X": 1, "Y": 1, "Z": height})
    given: dict[str | int, Any] = {
        "Points": points,
        "Selection": math("GREATER_THAN", height, 0.001),
        "Instance": box,
        "Rotation": graph.attribute(TURN, "FLOAT_VECTOR"),
        "Scale": graph.vectors("MULTIPLY", graph.attribute(SIZE, "FLOAT_VECTOR"), scale),
    }
    graph.finish(graph.add("GeometryNodeInstanceOnPoints", given))
    return tree
