"""Drawn routes, edited walls, difficulty, animation, print and chunks in Blender."""

import itertools
import json
import struct

import bpy
import numpy as np
import pytest
from mathutils import Vector

import mazesmith as ms
from meshes import ADDON, activate, addon, assert_solid, data_blocks, evaluated, generate

ops = bpy.ops.mazesmith


def layout(maze):
    bpy.context.view_layer.update()
    return ms.Layout.from_bytes(maze.mazesmith.layout)


def pairs(maze):
    return set(map(tuple, layout(maze).passages.tolist()))


def line(*points, bevel=0.0):
    data = bpy.data.curves.new("Line", "CURVE")
    data.dimensions, data.bevel_depth, spline = "3D", bevel, data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [part for at in points for part in (*at, 0, 1)])
    bpy.context.scene.collection.objects.link(curve := bpy.data.objects.new("Line", data))
    return curve


@pytest.mark.parametrize("bevel", [0, 0.3])
def test_the_route_follows_its_curve_as_that_moves(bevel):
    curve = line((0, 0), (8, 0), (8, 4), bevel=bevel)
    maze = generate(route_curve=curve)
    assert layout(maze).solve().tolist() == [0, 1, 2, 3, 4, 24, 44]
    blocks, curve.location.x = data_blocks(), 2
    assert layout(maze).solve().tolist() == [1, 2, 3, 4, 5, 25, 45]
    maze.location.y = -2
    assert layout(maze).solve()[0] == 21
    curve.data.splines[0].points[2].co.y = 6
    assert (layout(maze).solve()[-1], data_blocks()) == (85, blocks)

    curve.location.x = 36
    assert layout(maze).solve()[-1] == 85
    assert ("leaves the maze at (19.6, 1)" in maze.mazesmith.error, json.loads(maze.mazesmith.fault)[1]) == (
        True,
        2,
    )
    activate(curve)
    assert addon("maze_object").find(curve) == maze
    curve.location.x = 0
    assert (layout(maze).solve()[0], maze.mazesmith.error) == (20, "")


@pytest.mark.parametrize("shape", ["SQUARE", "HEX", "TRIANGLE", "CIRCLE", "OCTAGON", "VORONOI"])
def test_the_curve_that_is_added_fits(shape):
    maze = generate(shape=shape)
    ops.draw_route()
    assert (len(layout(maze).recipe["curve"]) > 40, maze.mazesmith.error) == (True, "")


def test_an_edit_stays_through_saving_seeds_and_sizes(tmp_path):
    maze = generate()
    before, (a, b) = pairs(maze), sorted(layout(maze).solve()[10:12].tolist())
    middle = layout(maze).centers[[a, b]].mean(0) * 2
    ops.edit_wall(location=middle)
    assert (before - pairs(maze), json.loads(maze.mazesmith.stats)["route_length"]) == ({(a, b)}, 0)
    edited = pairs(maze)
    maze.mazesmith.maze.wall_height = 1
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "maze.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "maze.blend"))
    maze = bpy.data.objects["Maze"]
    for seed in range(2, 12):
        maze.mazesmith.maze.seed = seed
        assert ((a, b) in pairs(maze), len(pairs(maze))) == (False, 399)
        assert json.loads(maze.mazesmith.stats)["route_length"]
    maze.mazesmith.maze.seed = 1
    assert pairs(maze) == edited
    maze.mazesmith.maze.width = 31
    assert not layout(maze).wall_at(middle)["wall"]["open"]
    maze.mazesmith.maze.width = 20
    ops.clear_wall_pins()
    assert pairs(maze) == before


def test_a_maze_that_was_edited_twice_is_repeatable():
    maze = generate()
    ops.edit_wall(location=(5, 4, 0))
    ops.new_seed()
    for location in (5, 4, 0), (8, 9, 0), (-1, 6, 0):
        ops.edit_wall(location=location)
    request = addon("recipe").Request.of(maze.mazesmith.maze)
    assert ms.Job(request.recipe, {}).result()[0] == layout(maze)
    assert addon("maze_object").is_current(maze)


def test_the_walls_of_an_imported_maze_are_edited(tmp_path):
    ms.maze().save(tmp_path / "maze.txt", "cells")
    ops.import_maze(filepath=str(tmp_path / "maze.txt"))
    before = pairs(maze := bpy.context.active_object)
    ops.edit_wall(location=(1, 0, 0))
    assert before ^ pairs(maze) == {(0, 1)}


def test_the_panel_has_the_measures_and_the_note():
    maze = generate(difficulty=0.3)
    assert json.loads(maze.mazesmith.stats) == ms.maze(difficulty=0.3).stats()
    maze.mazesmith.maze.route_length = 5
    assert maze.mazesmith.remarks == "the nearest route length found to 5 is 39"


def standing(frame):
    """The middle of each wall that has not begun to sink, and how many show at all."""
    bpy.context.scene.frame_set(frame)
    matrices = [
        own.matrix_world.copy()
        for own in bpy.context.evaluated_depsgraph_get().object_instances
        if own.is_instance and own.parent.name == "Maze Carving"
    ]
    return {
        tuple(round(part) for part in own.translation.xy) for own in matrices if own.to_scale().z > 1.97
    }, len(matrices)


def test_carving_and_route_play_without_the_add_on(tmp_path):
    maze = generate(width=9, height=7, algorithm="PRIM")
    ops.animate_carving()
    ops.animate_route()
    maze.mazesmith.maze.seed = 4
    order = [tuple(own) for own in layout(maze).centers[layout(maze).carving(), :2].sum(1).round().tolist()]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "maze.blend"))
    bpy.ops.preferences.addon_disable(module=ADDON)
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "maze.blend"))
        assert (standing(1)[1], standing(250)[1]) == (len(order) + 2, 0)
        left = standing(125)[0] & {*order}
        assert (left, 0.4 < len(left) / len(order) < 0.55) == ({*order[-len(left) :]}, True)
        areas = []
        for frame in 1, 125, 250:
            bpy.context.scene.frame_set(frame)
            mesh = evaluated(bpy.data.objects["Maze Route"]).to_mesh()
            areas.append(sum(face.area for face in mesh.polygons) if mesh else 0)
        assert np.array(areas) / areas[2] == pytest.approx([0, 0.5, 1], abs=0.05)
    finally:
        bpy.ops.preferences.addon_enable(module=ADDON)


def test_removing_the_carving_leaves_nothing():
    generate()
    blocks = data_blocks(), len(bpy.data.actions)
    ops.animate_carving()
    ops.remove_carving()
    assert (data_blocks(), len(bpy.data.actions)) == blocks


@pytest.mark.parametrize("settings", [{}, {"levels": 2}, {"shape": "MESH", "surface": "SPHERE"}])
def test_the_camera_follows_the_maze_and_passes_no_wall(settings):
    maze, scene = generate(width=12, height=6, **settings), bpy.context.scene
    ops.add_camera()
    maze.mazesmith.maze.seed = 3
    ops.add_camera()
    places = []
    for frame in range(1, scene.frame_end + 1):
        scene.frame_set(frame)
        places.append(scene.camera.matrix_world.translation.copy())
    steps = [(at, to - at) for at, to in itertools.pairwise(places) if to != at]
    assert not any(maze.ray_cast(at, step, distance=step.length)[0] for at, step in steps)
    assert (places[-1] - Vector(layout(maze).locate(layout(maze).goal)[0])).length < 3


def test_keys_that_were_changed_by_hand_stay():
    maze = generate(width=5, height=5)
    ops.add_camera()
    (curve, *_) = addon("compat").fcurves(camera := bpy.context.scene.camera, "location")
    curve.keyframe_points[3].co.y = 50
    maze.mazesmith.maze.seed = 3
    assert (curve.keyframe_points[3].co.y, camera.mazesmith.kind) == (50, "NONE")


@pytest.mark.parametrize("unit", [1, 0.001])
@pytest.mark.parametrize("form", ["FLAT", "CYLINDER"])
def test_a_marble_maze_is_written_in_millimetres(unit, form, tmp_path):
    bpy.context.scene.unit_settings.scale_length = unit
    maze = generate(marble=True, marble_form=form, marble_size_x=70, marble_size_y=50)
    ops.edit_wall(location=layout(maze).locate(20, **addon("maze_object").built(maze).look)[0], open=True)
    bpy.context.view_layer.update()
    assert maze.dimensions.x * unit == pytest.approx(0.07, rel=0.01)
    ops.export_marble(filepath=str(tmp_path / "maze.stl"))
    faces = [own[3:12] for own in struct.iter_unpack("<12fH", (tmp_path / "maze.stl").read_bytes()[84:])]
    corners = np.reshape(faces, (-1, 3, 3))
    assert np.ptp(corners[..., 0]) == pytest.approx(70, rel=0.01)
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(assert_solid(maze.data), rel=1e-3)
    maze.mazesmith.maze.marble = False
    assert (layout(maze).cell_count, maze.delta_scale.x) == (400, 1)


def test_a_wall_thinner_than_the_nozzle_is_refused():
    with pytest.raises(RuntimeError, match="at least the nozzle"):
        generate(marble=True, marble_wall_thickness=0.2)


def test_a_range_of_chunks():
    recipe = {"endless": True, "width": 6, "height": 5, "chunk": (-3, 2), "chunks": (3, 2)}
    maze = generate(**recipe)
    assert layout(maze) == ms.maze(**recipe)
    assert_solid(maze.data)


def test_the_curve_stretches_with_its_maze_and_serves_its_copies():
    maze = generate()
    ops.draw_route()
    curve, route = bpy.context.active_object, layout(maze).solve().tolist()
    maze.mazesmith.maze.cell_size = 0.5
    assert (layout(maze).solve().tolist(), curve.scale.x) == (route, 0.25)
    activate(maze)
    ops.batch(count=2)
    copy = bpy.context.active_object
    copy.mazesmith.maze.seed = 9
    assert (layout(copy).solve().tolist(), copy.mazesmith.error) == (route, "")
    maze.mazesmith.maze.marble = True
    assert (len(layout(maze).solve()) > 30, maze.mazesmith.error) == (True, "")
    activate(curve)
    bpy.ops.object.delete()
    maze.mazesmith.maze.seed = 3
    assert layout(maze).recipe["curve"] == []


def test_the_mazes_of_a_batch_keep_a_route_that_the_user_drew():
    maze = generate()
    maze.location = 100, 50, 0
    bpy.ops.curve.primitive_bezier_curve_add(radius=12, location=(119, 69, 0), rotation=(0, 0, 0.5))
    maze.mazesmith.maze.route_curve = bpy.context.active_object
    route = layout(maze).solve().tolist()
    activate(maze)
    ops.batch(count=3)
    for copy in [*bpy.context.selected_objects, maze]:
        bpy.context.view_layer.update()
        copy.mazesmith.maze.seed = 9
        assert (layout(copy).solve().tolist(), copy.mazesmith.error) == (route, "")


def test_every_way_out_writes_the_same_marble_maze(tmp_path):
    generate(marble=True)
    ops.export_marble(filepath=str(tmp_path / "own.stl"))
    ops.export_maze(filepath=str(tmp_path / "general.stl"))
    ops.batch(count=1, target="FILES", format="STL", directory=str(tmp_path))
    assert [len({path.read_bytes() for path in tmp_path.glob("*.stl")}), len([*tmp_path.glob("*.stl")])] == [
        1,
        3,
    ]


def test_an_edit_is_a_pin_in_a_batch_and_left_out_of_a_book(tmp_path):
    maze = generate()
    a, b = sorted(layout(maze).solve()[10:12].tolist())
    ops.edit_wall(location=layout(maze).centers[[a, b]].mean(0) * 2)
    ops.export_book(filepath=str(tmp_path / "book.pdf"), count=3)
    ops.batch(count=4, first_seed=2)
    for copy in bpy.context.selected_objects:
        assert ((a, b) in pairs(copy), len(pairs(copy)), addon("maze_object").is_current(copy)) == (
            False,
            399,
            True,
        )


def test_keys_outlast_the_route_and_the_scene_grows_with_the_walk():
    maze = generate(width=6, height=6)
    ops.animate_route()
    ops.add_camera()
    settings, scene = maze.mazesmith.maze, bpy.context.scene
    settings.show_route, settings.width, settings.show_route = False, 30, True
    assert bpy.data.objects["Maze Route"].data.animation_data.action
    assert scene.frame_end == scene.camera.animation_data.action.frame_range[1] > 500


def test_a_batch_of_files_has_the_mazes_of_a_batch_in_the_scene(tmp_path):
    maze = generate()
    ops.edit_wall(location=layout(maze).centers[layout(maze).solve()[10:12]].mean(0) * 2)
    ops.batch(count=2, target="FILES", format="JSON", directory=str(tmp_path))
    ops.batch(count=2)
    written = [ms.load(tmp_path / f"maze_{seed}.json") for seed in (1, 2)]
    assert written == [layout(maze), layout(bpy.data.objects["Maze 2"])]


def test_no_way_out_writes_a_marble_maze_that_cannot_be_solved(tmp_path):
    maze = generate(marble=True)
    middle = layout(maze).centers[layout(maze).solve()[10:12]].mean(0)
    size = addon("maze_object").built(maze).look["cell_size"]
    ops.edit_wall(location=middle * size, open=False)
    for export in ops.export_marble, ops.export_maze:
        with pytest.raises(RuntimeError, match="cannot be reached"):
            export(filepath=str(tmp_path / "maze.stl"))
    assert not (tmp_path / "maze.stl").exists()


def test_a_fault_goes_when_the_curve_is_put_back_and_the_curve_is_not_baked():
    maze = generate()
    ops.draw_route()
    curve = bpy.context.active_object
    for step in 100, -100:
        curve.location.x += step
        bpy.context.view_layer.update()
        assert bool(maze.mazesmith.fault) == (step > 0)
        maze.mazesmith.live = step < 0
    activate(maze)
    ops.bake()
    assert "CURVE" not in {child.type for child in bpy.context.active_object.children}


def test_a_camera_needs_a_route_on_the_floor_that_is_shown():
    maze = generate(width=4, height=4, levels=2, show_level=2, markers=True)
    bpy.data.objects["Maze Goal"].location = 2, 0, 1
    with pytest.raises(RuntimeError, match="no route"):
        bpy.ops.mazesmith.add_camera()
    assert not any(child.type == "CAMERA" for child in maze.children)
