import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import activate, assert_solid, positions
from stage import generate


def in_edit_mode(*operators):
    def edit(maze):
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        for operator in operators:
            operator()
        bpy.ops.object.mode_set(mode="OBJECT")

    return edit


def sculpt(maze):
    bpy.ops.object.multires_subdivide(modifier=maze.modifiers.new("Sculpt", "MULTIRES").name)


EDITS = {
    "multires": sculpt,
    "vertex": lambda maze: setattr(maze.data.vertices[7].co, "z", 0.001),
    "subdivide": in_edit_mode(lambda: bpy.ops.mesh.subdivide()),
    "flip": in_edit_mode(lambda: bpy.ops.mesh.flip_normals()),
    "seam": in_edit_mode(lambda: bpy.ops.mesh.mark_seam()),
    "sharp": in_edit_mode(lambda: bpy.ops.mesh.mark_sharp()),
    "weights": lambda maze: maze.vertex_groups.new().add([0], 0.5, "ADD"),
    "colors": lambda maze: maze.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER"),
    "uv": lambda maze: setattr(maze.data.uv_layers[0].uv[3], "vector", (9, 9)),
    "second uv": lambda maze: maze.data.uv_layers.new(),
    "face material": lambda maze: setattr(maze.data.polygons[0], "material_index", 0),
    "shape key": lambda maze: maze.shape_key_add(),
    "attribute": lambda maze: maze.data.attributes.new("mine", "FLOAT", "POINT"),
    "part": lambda maze: setattr(maze.data.attributes["part"].data[0], "value", 7),
    "no part": lambda maze: maze.data.attributes.remove(maze.data.attributes["part"]),
    "smooth": lambda maze: maze.data.shade_smooth(),
    "normals": lambda maze: maze.data.normals_split_custom_set([(0, 0, 1)] * len(maze.data.loops)),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_stops_rebuilding_until_it_is_discarded(edit):
    maze = generate(width=5, height=5)
    edit(maze)
    before = positions(maze)
    maze.mazesmith.maze.width = 6
    with pytest.raises(RuntimeError, match="edited by hand"):
        bpy.ops.mazesmith.regenerate()
    assert maze.mazesmith.edited and np.array_equal(positions(maze), before)

    bpy.ops.mazesmith.discard_edits()
    maze.mazesmith.maze.width = 7
    assert np.array_equal(positions(maze), ms.maze(width=7, height=5).mesh().positions)
    assert_solid(maze.data)


@pytest.mark.parametrize(
    "settings", [{}, {"shape": "CIRCLE", "topology": "PER_CELL", "distance_color": True}]
)
def test_selecting_and_hiding_are_not_edits(settings):
    maze = generate(**settings)
    in_edit_mode(lambda: bpy.ops.uv.select_all(action="SELECT"), lambda: bpy.ops.mesh.hide())(maze)
    maze.mazesmith.maze.wall_height = 5
    assert not maze.mazesmith.edited and positions(maze)[:, 2].max() == 5


def test_nothing_is_rebuilt_in_edit_mode():
    maze = generate()
    in_edit_mode(lambda: setattr(maze.mazesmith.maze, "wall_height", 5))(maze)
    assert positions(maze)[:, 2].max() == 2


def test_keep_as_plain_mesh_ends_the_maze():
    maze = generate(show_route=True)
    activate(maze.children[0])
    bpy.ops.mazesmith.keep_as_mesh()
    maze.mazesmith.maze.wall_height = 5
    assert positions(maze)[:, 2].max() == 2 and len(maze.children) == 1
    assert not bpy.ops.mazesmith.regenerate.poll()


def test_rebuild_a_copy_keeps_both():
    maze = generate(show_route=True)
    maze.data.vertices[0].co.z = 9
    maze.shape_key_add()
    maze.mazesmith.maze.wall_height = 5
    bpy.ops.mazesmith.rebuild_copy()
    copy = bpy.context.active_object
    assert (positions(maze)[:, 2].max(), positions(copy)[:, 2].max()) == (9, 5)
    assert (maze.mazesmith.kind, copy.mazesmith.kind) == ("NONE", "MAZE")
    assert maze.data.shape_keys and len(maze.children) == len(copy.children) == 1
