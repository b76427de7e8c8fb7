import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import data_blocks, evaluated, positions, values
from stage import generate


def node_group(obj):
    """A Geometry Nodes modifier on the object: its tree, input and output."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    obj.modifiers.new("Nodes", "NODES").node_group = tree
    return tree, tree.nodes.new("NodeGroupInput").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0]


def instance_places():
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return [instance.matrix_world.translation.copy() for instance in instances if instance.is_instance]


def test_leaves_scattered_on_wall_tops_follow_the_seed():
    maze = generate(width=8, height=8)
    tree, geometry, output = node_group(maze)
    kinds = ["GeometryNodeInputNamedAttribute", "ShaderNodeMath", "GeometryNodeDistributePointsOnFaces"]
    kinds += ["GeometryNodeMeshIcoSphere", "GeometryNodeInstanceOnPoints"]
    part, is_top, scatter, leaf, place = map(tree.nodes.new, kinds)
    part.data_type, part.inputs["Name"].default_value = "INT", "part"
    is_top.operation, is_top.inputs[1].default_value, is_top.inputs[2].default_value = "COMPARE", 2, 0.1
    for source, target in [
        (next(socket for socket in part.outputs if socket.enabled), is_top.inputs[0]),
        (is_top.outputs[0], scatter.inputs["Selection"]),
        (geometry, scatter.inputs["Mesh"]),
        (scatter.outputs["Points"], place.inputs["Points"]),
        (leaf.outputs["Mesh"], place.inputs["Instance"]),
        (place.outputs[0], output),
    ]:
        tree.links.new(source, target)

    def share_on_walls(seed):
        ends = ms.maze(width=8, height=8, seed=seed).walls.ends[..., :2] * 2
        leaves = np.array(instance_places())
        assert len(leaves) > 200 and np.allclose(leaves[:, 2], 2)
        inside = (leaves[:, None, :2] > ends.min(1) - 0.101) & (leaves[:, None, :2] < ends.max(1) + 0.101)
        return inside.all(2).any(1).mean()

    assert share_on_walls(1) == 1
    maze.mazesmith.maze.seed = 2
    assert share_on_walls(2) == 1 and share_on_walls(1) < 0.9


def test_per_cell_faces_carry_their_cells_data():
    maze, arrays = generate(topology="PER_CELL"), ms.maze().mesh(topology="per_cell")
    assert set(arrays.attributes) == {"part", "cell", "level", "distance", "on_route", "dead_end"}
    for name, expected in arrays.attributes.items():
        assert [item.value for item in maze.data.attributes[name].data] == expected.tolist()


def test_distance_color_comes_and_goes_without_touching_the_floors_material():
    maze = generate()
    maze.material_slots[2].material = bpy.data.materials.new("Mine")
    maze.mazesmith.maze.distance_color = True
    assert maze.data.color_attributes.active_color.name == "distance_color"
    assert [maze.material_slots[int(slot)].name for slot in np.unique(values(maze.data, "material_index"))][
        -1
    ] == "Maze Distance"
    maze.mazesmith.maze.distance_color = False
    assert not maze.data.color_attributes and [slot.name for slot in maze.material_slots][2:] == ["Mine"]


def test_wall_curves_reach_geometry_nodes_as_curves():
    maze = generate(wall_lines=True)
    bpy.ops.mesh.primitive_plane_add()
    reader = bpy.context.active_object
    tree, _, output = node_group(reader)
    source, to_mesh = tree.nodes.new("GeometryNodeObjectInfo"), tree.nodes.new("GeometryNodeCurveToMesh")
    source.inputs["Object"].default_value = maze.children[0]
    tree.links.new(source.outputs["Geometry"], to_mesh.inputs["Curve"])
    tree.links.new(to_mesh.outputs[0], output)
    for seed in (2, 3):
        maze.mazesmith.maze.wall_lines = False
        maze.mazesmith.maze.seed = seed
        maze.mazesmith.maze.wall_lines = True
        assert np.array_equal(positions(evaluated(reader)), ms.maze(seed=seed).wall_lines().points)


@pytest.mark.parametrize("setting", ["show_route", "wall_lines"])
def test_a_part_is_updated_in_place_and_removed_whole(setting):
    maze = generate(**{setting: True})
    part = maze.children[0]
    maze.mazesmith.maze.seed = 2
    assert maze.children == (part,)
    setattr(maze.mazesmith.maze, setting, False)
    left = data_blocks()
    assert (left["objects"], left["curves"], left["hair_curves"]) == (["Maze"], [], [])


def test_what_is_parented_to_the_route_stays():
    maze, torch = generate(show_route=True), bpy.data.objects.new("Torch", None)
    route = torch.parent = maze.children[0]
    for shown in (False, True):
        maze.mazesmith.maze.show_route = shown
        assert torch.parent == route and len(route.data.splines) == shown


def test_a_route_edited_by_hand_is_kept():
    maze = generate(show_route=True)
    route = maze.children[0]
    route.data.splines[0].points[0].co.z = 9
    maze.mazesmith.maze.seed = 2
    assert route.data.splines[0].points[0].co.z == 9
    assert sorted(child.mazesmith.kind for child in maze.children) == ["NONE", "ROUTE"]
