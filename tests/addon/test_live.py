import mmap
from pathlib import Path

import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import ADDON, activate, addon, data_blocks, positions
from stage import generate


def is_maze(obj, **recipe):
    return np.array_equal(positions(obj), ms.maze(**recipe).mesh().positions)


def test_a_change_rebuilds_in_place():
    maze, parent = generate(), bpy.data.objects.new("Parent", None)
    maze.name, maze.data.name, maze.parent, maze.scale = "Hedge", "Leaves", parent, (2, 2, 1)
    maze.material_slots[0].material = bpy.data.materials.new("Mine")
    maze.modifiers.new("Bevel", "BEVEL")
    before = data_blocks()
    maze.mazesmith.maze.seed = 2
    assert is_maze(maze, seed=2) and data_blocks() == before
    assert (maze.parent, tuple(maze.scale), maze.material_slots[0].name, len(maze.modifiers)) == (
        parent,
        (2, 2, 1),
        "Mine",
        1,
    )


def test_a_change_of_look_keeps_the_stored_layout():
    maze = generate()
    # As if a later release gave another maze for this seed.
    maze.mazesmith.layout = ms.maze(seed=99).to_bytes()
    maze.mazesmith.maze.wall_height = 3
    assert np.array_equal(positions(maze), ms.maze(seed=99).mesh(wall_height=3).positions)


def test_new_seed_changes_the_active_maze_alone():
    first, second = generate(), generate()
    bpy.ops.mazesmith.new_seed()
    assert is_maze(first) and not is_maze(second) and is_maze(second, seed=second.mazesmith.maze.seed)


def test_a_script_generates_from_the_scene_not_the_active_maze():
    generate().mazesmith.maze.width = 5
    bpy.ops.mazesmith.generate_maze()
    assert is_maze(bpy.context.active_object, width=20)


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_leaves_its_original_alone(linked):
    original = generate(show_route=True)
    route = original.children[0]
    length = len(route.data.splines[0].points)
    route.select_set(linked)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.active_object
    copy.mazesmith.maze.seed = 2
    assert is_maze(copy, seed=2) and is_maze(original) and len(copy.children) == 1
    copy.mazesmith.maze.show_route = False
    assert original.children == (route,) and len(route.data.splines[0].points) == length


@pytest.mark.parametrize("settings", [{"width": 400, "height": 400}, {}])
def test_a_large_or_paused_maze_waits_for_regenerate(settings):
    maze = generate(**settings)
    maze.mazesmith.live = bool(settings)
    maze.mazesmith.maze.seed = 2
    assert is_maze(maze, **settings)
    bpy.ops.mazesmith.regenerate()
    assert is_maze(maze, seed=2, **settings)


def test_a_bad_setting_keeps_the_mesh_until_it_is_put_right():
    maze = generate()
    maze.mazesmith.maze.wall_thickness = 5
    maze.mazesmith.maze.seed = 2
    assert is_maze(maze)
    maze.mazesmith.maze.wall_thickness = 0.2
    assert is_maze(maze, seed=2)


def test_undo_and_redo_leave_no_stray_data():
    bpy.ops.ed.undo_push(message="Start")
    generate(show_route=True, wall_lines=True)
    bpy.ops.ed.undo_push(message="Generate")
    before = data_blocks()
    for seed in range(2, 22):
        bpy.data.objects["Maze"].mazesmith.maze.seed = seed
        bpy.ops.ed.undo_push(message="Seed")
        bpy.ops.ed.undo()
        assert is_maze(bpy.data.objects["Maze"], seed=seed - 1)
        bpy.ops.ed.redo()
        bpy.ops.mazesmith.regenerate()
        assert is_maze(bpy.data.objects["Maze"], seed=seed)
    assert data_blocks() == before


def test_saved_mazes_reopen_live_and_without_the_addon(tmp_path):
    generate(seed=3, show_route=True, wall_lines=True).name = "First"
    generate(shape="CIRCLE").name = "Second"
    path = str(tmp_path / "mazes.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)

    bpy.ops.preferences.addon_disable(module=ADDON)
    try:
        bpy.ops.wm.open_mainfile(filepath=path, use_scripts=False)
        assert is_maze(bpy.data.objects["First"], seed=3)
        bpy.ops.wm.save_mainfile()
    finally:
        bpy.ops.preferences.addon_enable(module=ADDON)

    bpy.ops.wm.open_mainfile(filepath=path)
    before, first, second = data_blocks(), bpy.data.objects["First"], bpy.data.objects["Second"]
    first.mazesmith.maze.width, second.mazesmith.maze.rings = 5, 4
    assert (
        is_maze(first, seed=3, width=5)
        and is_maze(second, shape="circle", rings=4)
        and data_blocks() == before
    )


def test_a_linked_maze_is_left_alone(tmp_path):
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {generate()})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = ["Maze"]
    maze = linked.objects[0]
    bpy.context.scene.collection.objects.link(maze)
    activate(maze)
    maze.mazesmith.maze.seed = 2
    with pytest.raises(RuntimeError, match="linked"):
        bpy.ops.mazesmith.regenerate()
    assert is_maze(maze)


def test_a_maze_from_a_newer_release_is_left_alone():
    maze = generate()
    maze.mazesmith.format_version = 99
    maze.mazesmith.maze.seed = 2
    with pytest.raises(RuntimeError, match="newer Mazesmith"):
        bpy.ops.mazesmith.regenerate()
    assert is_maze(maze)


def test_a_damaged_layout_is_reported_and_a_new_seed_mends_it():
    maze = generate()
    maze.mazesmith.layout = b"{}\n"
    maze.mazesmith.maze.floor = False
    assert "damaged" in maze.mazesmith.error and is_maze(maze)
    maze.mazesmith.maze.seed = 2
    maze.mazesmith.maze.floor = True
    assert not maze.mazesmith.error and is_maze(maze, seed=2)


def test_a_thousand_rebuilds_leave_memory_and_data_flat():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    if not Path("/proc/self/statm").exists():
        pytest.skip("only Linux tells a process its memory this way")
    settings, marks = generate(width=30, height=30, show_route=True, markers=True).mazesmith.maze, []
    for settings.seed in range(1200):
        bpy.context.view_layer.update()
        if settings.seed in (199, 1199):
            marks.append((resident(), data_blocks()))
    # One mesh is a third of a megabyte.
    assert (marks[1][0] - marks[0][0] < 8e6, marks[1][1]) == (True, marks[0][1])


def test_enabling_reads_no_tile_set():
    library, blocks = addon("tiles.library"), data_blocks()
    before = library._read.cache_info()
    bpy.ops.preferences.addon_disable(module=ADDON)
    bpy.ops.preferences.addon_enable(module=ADDON)
    assert (library._read.cache_info(), data_blocks()) == (before, blocks)
