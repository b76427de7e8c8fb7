"""Markers, presets, materials, and settings that clash."""

import importlib

import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import ADDON, assert_solid, positions, values
from stage import generate
from test_inputs import image_of, layout_of

presets = importlib.import_module(f"{ADDON}.presets")


def part(maze, kind):
    return next(child for child in maze.children if child.mazesmith.kind == kind)


def route_ends(maze):
    points = part(maze, "ROUTE").data.splines[0].points
    return [tuple(round(value, 3) for value in points[index].co.xy) for index in (0, -1)]


def move(marker, *location):
    marker.location = location
    bpy.context.view_layer.update()


def test_the_route_follows_the_markers_and_the_walls_stay():
    maze = generate(markers=True, show_route=True)
    maze.location, before = (100, 0, 0), positions(maze)
    assert tuple(part(maze, "GOAL").location.xy) == (38, 38)
    move(part(maze, "START"), 10.3, 5.8, 0)
    move(part(maze, "GOAL"), 20, 30, 9)
    assert route_ends(maze) == [(10, 6), (20, 30)] and np.array_equal(positions(maze), before)
    maze.mazesmith.maze.seed = 2
    assert route_ends(maze) == [(10, 6), (20, 30)] and part(maze, "START").location.x == pytest.approx(10.3)
    maze.mazesmith.maze.cell_size = 4
    assert route_ends(maze) == [(20, 12), (40, 60)]
    maze.mazesmith.maze.cell_size = 2
    maze.mazesmith.maze.markers = False
    assert route_ends(maze) == [(0, -2), (38, 40)] and len(maze.children) == 1


def test_distances_follow_the_start_marker():
    maze = generate(markers=True, topology="PER_CELL")
    move(part(maze, "START"), 10, 6, 0)
    assert set(values(maze.data, "cell")[values(maze.data, "distance") == 0]) == {5 + 3 * 20}
    maze.mazesmith.maze.width = 10
    assert tuple(part(maze, "GOAL").location.xy) == (18, 38)


def test_a_goal_in_another_piece_is_reported_until_it_is_moved_back():
    mask = image_of([[1, 1, 0, 1]], (0, 0, 0, 1), (1, 1, 1, 1))
    maze = generate(width=8, mask_source="IMAGE", mask_image=mask, markers=True, show_route=True)
    move(part(maze, "GOAL"), 14, 0, 0)
    assert "cannot be reached" in maze.mazesmith.error and not part(maze, "ROUTE").data.splines
    move(part(maze, "GOAL"), 4, 0, 0)
    assert not maze.mazesmith.error and route_ends(maze)[1] == (4, 0)


def test_the_method_changes_the_route_in_a_maze_with_loops():
    maze = generate(braid=1, show_route=True)
    shortest = part(maze, "ROUTE").data.splines[0].calc_length()
    maze.mazesmith.maze.method = "DEPTH_FIRST"
    assert part(maze, "ROUTE").data.splines[0].calc_length() > shortest


def test_a_greyed_out_setting_has_no_effect_until_the_clash_ends():
    maze = generate(levels=2, weave=0.5, floor=False)
    assert layout_of(maze) == ms.maze(levels=2)
    maze.mazesmith.maze.levels = 1
    assert layout_of(maze) == ms.maze(weave=0.5)
    assert_solid(maze.data)


def test_a_palette_replaces_only_default_materials():
    maze = generate()
    maze.material_slots[2].material = bpy.data.materials.new("Mine")
    maze.mazesmith.maze.palette = "HEDGE"
    assert [slot.name for slot in maze.material_slots] == ["Maze Hedge Wall", "Maze Hedge Wall Top", "Mine"]


@pytest.mark.parametrize("name", presets.MAZES)
def test_every_preset_builds_whatever_came_before(name):
    maze = generate(levels=2, rooms=2, shape="HEX")
    bpy.ops.mazesmith.preset_apply(name=name)
    assert not maze.mazesmith.error and set(presets.MAZES[name]) <= set(
        type(maze.mazesmith.maze).__annotations__
    )
    assert np.array_equal(positions(maze), positions(generate(**presets.MAZES[name])))
    assert not maze.data.validate()


@pytest.mark.parametrize("seed", range(10))
def test_pac_man_is_mirrored_with_a_pen_a_tunnel_and_no_dead_ends(seed):
    layout = layout_of(generate(**presets.MAZES["Pac-Man"], seed=seed))
    passages = {frozenset(pair) for pair in layout.passages.tolist()}
    assert passages == {frozenset(cell + 13 - 2 * (cell % 14) for cell in pair) for pair in passages}
    assert np.bincount(layout.passages.ravel()).min() == 2 and layout.centers[
        layout.tunnels[0], 1
    ].tolist() == [7, 7]
    pen = {x + 14 * y for x in range(5, 9) for y in range(6, 9)}
    assert sum(pair <= pen for pair in passages) == 17 and sum(len(pair & pen) == 1 for pair in passages) == 2


@pytest.fixture
def preset_file():
    yield presets.path()
    presets.path().unlink(missing_ok=True)


def test_a_users_preset_is_saved_applied_and_removed(preset_file):
    name = '../"Mine"'
    wanted = positions(generate(shape="HEX", braid=0.5, entrance="CHOSEN", goal=(3, 0)))
    bpy.ops.mazesmith.preset_add(name=name)
    with pytest.raises(RuntimeError, match="no other preset"):
        bpy.ops.mazesmith.preset_add(name=name)
    maze = generate()
    bpy.ops.mazesmith.preset_apply(name=name)
    assert np.array_equal(positions(maze), wanted)
    bpy.ops.mazesmith.preset_remove(name=name)
    assert presets.load("maze") == {}


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"format_version": 9, "maze": {}}', '{"maze": {"Mine": {"width": 5, "seed": "x"}}}']
)
def test_a_broken_preset_file_is_reported_and_kept(preset_file, text):
    preset_file.parent.mkdir(exist_ok=True)
    preset_file.write_text(text)
    maze = generate(width=7)
    for operator in bpy.ops.mazesmith.preset_apply, bpy.ops.mazesmith.preset_add:
        with pytest.raises(RuntimeError, match="Mine"):
            operator(name="Mine")
    assert preset_file.read_text() == text and maze.mazesmith.maze.width == 7
