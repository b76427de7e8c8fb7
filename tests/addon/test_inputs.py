"""Mazes cut to masks, and grown on meshes."""

import bpy
import numpy as np
import pytest

import gallery
import mazesmith as ms
from meshes import assert_solid, data_blocks, positions
from stage import generate


def layout_of(maze):
    return ms.Layout.from_bytes(maze.mazesmith.layout)


def image_of(rows, ink, paper):
    pixels = np.where(np.array(rows, bool)[..., None], ink, paper).astype(np.float32)
    image = bpy.data.images.new("Mask", len(rows[0]), len(rows), alpha=True)
    image.pixels.foreach_set(pixels.ravel())
    return image


@pytest.mark.parametrize(
    ("ink", "paper", "invert"),
    [
        ((0, 0, 0, 1), (1, 1, 1, 1), False),
        ((1, 1, 1, 1), (0, 0, 0, 0), False),
        ((1, 1, 1, 1), (0, 0, 0, 1), True),
    ],
)
def test_an_image_gives_its_dark_or_opaque_part_without_margins(ink, paper, invert):
    image = image_of([[0, 0, 0, 0], [0, 1, 1, 1], [0, 1, 0, 0]], ink, paper)
    maze = generate(width=3, mask_source="IMAGE", mask_image=image, mask_invert=invert)
    assert layout_of(maze).centers[:, :2].tolist() == [[0, 0], [1, 0], [2, 0], [0, 1]]


def test_text_gives_a_maze_for_each_piece_and_is_read_again_on_request():
    gallery.text()
    text = bpy.context.active_object
    text.data.extrude = 0.3
    maze = generate(width=40, mask_source="OBJECT", mask_object=text)
    assert maze.mazesmith.pieces == 3 and text.data.extrude == pytest.approx(0.3)
    assert_solid(maze.data)
    before = data_blocks()
    text.data.body = "O"
    maze.mazesmith.maze.wall_height = 1
    assert maze.mazesmith.pieces == 3
    bpy.ops.mazesmith.regenerate()
    assert maze.mazesmith.pieces == 1 and data_blocks() == before


def test_a_closed_curve_gives_its_area():
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.active_object.scale.y = 0.5
    layout = layout_of(generate(width=60, mask_source="OBJECT", mask_object=bpy.context.active_object))
    assert layout.cell_count == pytest.approx(np.pi * 30 * 15, rel=0.02)


def test_a_maze_outlives_its_mask():
    maze = generate(mask_source="IMAGE", mask_image=image_of([[1, 1], [1, 0]], (0, 0, 0, 1), (1, 1, 1, 1)))
    bpy.data.images.remove(maze.mazesmith.maze.mask_image)
    maze.mazesmith.maze.wall_height = 5
    maze.mazesmith.maze.seed = 2
    assert positions(maze)[:, 2].max() == 5 and layout_of(maze).cell_count == 300
    assert "Choose an image" in maze.mazesmith.error


def open_curve():
    bpy.ops.curve.primitive_bezier_curve_add()
    return {"mask_source": "OBJECT", "mask_object": bpy.context.active_object}


def edges_only():
    bpy.ops.mesh.primitive_circle_add()
    return {"shape": "MESH"}


def nothing_selected():
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.active_object.data.polygons.foreach_set("select", [False] * 6)
    return {"shape": "MESH", "selected_faces": True}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (lambda: {"shape": "MESH"}, "Select a mesh"),
        (edges_only, "has no faces"),
        (nothing_selected, "No face"),
        (open_curve, "encloses no area"),
        (lambda: {"mask_source": "IMAGE"}, "Choose an image"),
        (
            lambda: {"mask_source": "IMAGE", "mask_image": image_of([[0, 0]], (0, 0, 0, 1), (1, 1, 1, 1))},
            "is empty",
        ),
        (lambda: {"shape": "MESH", "surface": "TORUS", "width": 9000, "height": 9000}, "at most"),
    ],
)
def test_a_bad_input_gets_a_plain_message(settings, words):
    settings = settings()
    before = data_blocks()
    with pytest.raises(RuntimeError, match=words):
        generate(**settings)
    assert data_blocks() == before


SOURCES = {
    "quad": (bpy.ops.mesh.primitive_plane_add, 1, 1),
    "cube": (bpy.ops.mesh.primitive_cube_add, 6, 1),
    "sphere": (bpy.ops.mesh.primitive_uv_sphere_add, 512, 1),
    "torus": (bpy.ops.mesh.primitive_torus_add, 576, 1),
    "n-gons": (bpy.ops.mesh.primitive_cylinder_add, 34, 1),
    "cone": (bpy.ops.mesh.primitive_cone_add, 33, 1),
    "grid": (bpy.ops.mesh.primitive_grid_add, 100, 1),
    "suzanne": (bpy.ops.mesh.primitive_monkey_add, 500, 3),
    "mobius": (gallery.mobius, 480, 1),
}


@pytest.mark.parametrize(("add", "cells", "pieces"), SOURCES.values(), ids=SOURCES)
@pytest.mark.parametrize("scale", [(10, 10, 10), (-30, 10, 20)])
def test_a_maze_grows_on_the_active_mesh_and_leaves_it_alone(add, cells, pieces, scale):
    add()
    source = bpy.context.active_object
    source.scale, source.location = scale, (5, 6, 7)
    bpy.context.view_layer.update()
    before = positions(source)
    maze = generate(shape="MESH", show_route=True)
    layout = layout_of(maze)
    assert (layout.cell_count, layout.piece_count, len(layout.passages)) == (cells, pieces, cells - pieces)
    assert_solid(maze.data)
    assert np.array_equal(positions(source), before) and source.visible_get() and not maze.mazesmith.error
    center = source.matrix_world @ source.data.polygons[0].center
    assert tuple(maze.location + type(center)(layout.centers[0])) == pytest.approx(tuple(center), abs=1e-3)


def test_walls_rise_from_the_front_of_a_mirrored_sheet():
    bpy.ops.mesh.primitive_grid_add()
    bpy.context.active_object.scale.x = -1
    maze = generate(shape="MESH")
    assert positions(maze)[:, 2].max() == pytest.approx(0.2 * 0.55) and positions(maze)[
        :, 2
    ].min() == pytest.approx(0, abs=1e-6)


def test_selected_faces_alone_become_cells():
    bpy.ops.mesh.primitive_grid_add()
    bpy.context.active_object.data.polygons.foreach_set("select", [index < 30 for index in range(100)])
    assert layout_of(generate(shape="MESH", selected_faces=True)).cell_count == 30


def test_a_new_source_rebuilds_and_refits_only_the_sizes_left_alone():
    bpy.ops.mesh.primitive_cube_add(size=20)
    cube = bpy.context.active_object
    bpy.ops.mesh.primitive_grid_add()
    settings = generate(shape="MESH").mazesmith.maze
    settings.wall_height = 0.3
    settings.source = cube
    assert layout_of(settings.id_data).cell_count == 6 and (
        settings.wall_height,
        settings.wall_thickness,
    ) == pytest.approx((0.3, 4))
    settings.shape = "SQUARE"
    assert layout_of(settings.id_data).cell_count == 400 and settings.wall_thickness == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("surface", "cells", "closed"),
    [("CYLINDER", 160, False), ("SPHERE", 150, True), ("CUBE", 150, True), ("TORUS", 160, True)],
)
def test_built_in_solids_have_gaps_or_else_markers(surface, cells, closed):
    maze = generate(shape="MESH", surface=surface, height=8, wall_height=0.5)
    assert_solid(maze.data)
    assert (layout_of(maze).cell_count, layout_of(maze).is_closed, len(maze.children)) == (
        cells,
        closed,
        2 * closed,
    )


@pytest.mark.parametrize(
    "put_away",
    [
        lambda source: setattr(source, "hide_viewport", True),
        lambda source: source.users_collection[0].objects.unlink(source),
    ],
)
def test_a_source_that_is_put_away_keeps_its_modifiers(put_away):
    bpy.ops.mesh.primitive_cube_add()
    source = bpy.context.active_object
    source.modifiers.new("Smooth", "SUBSURF").levels = 2
    on_it, cut_to_it = generate(shape="MESH"), generate(mask_source="OBJECT", mask_object=source)
    put_away(source)
    before, cells = data_blocks(), layout_of(cut_to_it).cell_count
    on_it.mazesmith.maze.seed = cut_to_it.mazesmith.maze.seed = 2
    assert (layout_of(on_it).cell_count, layout_of(cut_to_it).cell_count) == (96, cells) and cells < 400
    assert data_blocks() == before


def test_a_maze_is_not_its_own_source():
    bpy.ops.mesh.primitive_cube_add()
    maze = generate(shape="MESH")
    maze.mazesmith.maze.source = maze
    assert "itself" in maze.mazesmith.error and layout_of(maze).cell_count == 6
