"""The zip in a real Blender window, used with the mouse and keyboard."""

import os
import subprocess
from pathlib import Path

import pytest

BLENDER, ARCHIVE = Path(os.environ["BLENDER"]), Path(os.environ["MAZESMITH_ZIP"])
# Pixels below the top of the sidebar.
GENERATE, BIAS, SEED = 75, 206, 232
OBJECTS = "sorted(bpy.data.objects.keys())"
MAZE = "bpy.data.objects['Maze']"
STATE = f"{MAZE}.mazesmith.maze.bias, [tuple(vertex.co) for vertex in {MAZE}.data.vertices]"
RUNNING = "bpy.context.window_manager.windows[0].modal_operators"


def test_blenders_validator_accepts_the_zip():
    assert subprocess.run([BLENDER, "--command", "extension", "validate", ARCHIVE]).returncode == 0


def test_clicking_generate_makes_a_maze(blender):
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    assert blender.ask(OBJECTS) == ["Maze"]
    assert blender.ask(f"len({MAZE}.data.polygons)") > 1000
    blender.xdotool("key", "ctrl+z")
    assert blender.ask(OBJECTS) == []


def test_a_drag_rebuilds_and_is_one_undo_step(blender):
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    before = blender.ask(STATE)
    blender.drag(*blender.in_sidebar(0.6, BIAS), 40)
    after = blender.ask(STATE)
    assert after[0] > 0.1 and after[1] != before[1]
    blender.point(400, 400)
    blender.xdotool("key", "ctrl+z")
    assert blender.ask(STATE) == before
    blender.xdotool("key", "ctrl+shift+z")
    assert blender.ask(STATE) == after
    blender.click(*blender.in_sidebar(0.8, SEED))
    assert blender.ask(STATE)[1] != after[1]


def test_the_route_follows_a_marker_while_it_is_dragged(blender):
    blender.ask("settings.markers = settings.show_route = True\nNone")
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    blender.ask("""
        bpy.data.objects["Maze"].select_set(False)
        bpy.data.objects["Maze Goal"].select_set(True)
        bpy.context.view_layer.objects.active = bpy.data.objects["Maze Goal"]
        bpy.ops.ed.undo_push(message="Select")
    """)
    route_end = "tuple(bpy.data.objects['Maze Route'].data.splines[0].points[-1].co.xy)"
    before = blender.ask(route_end)
    blender.point(600, 400)
    blender.xdotool("key", "g", "shift+z")
    blender.point(450, 400)
    during = blender.ask(route_end)
    blender.xdotool("key", "Return")
    assert during != before
    assert blender.ask(route_end) == pytest.approx(
        blender.ask("tuple(bpy.data.objects['Maze Goal'].location.xy)"), abs=1
    )
    blender.xdotool("key", "ctrl+z")
    assert blender.ask(route_end) == before


def test_a_preset_is_applied_from_the_header(blender):
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    x, y = blender.in_sidebar(0.73, 14)
    blender.click(x, y)
    blender.click(x, y + 60)
    blender.point(400, 400)
    assert blender.ask(f"{MAZE}.material_slots[0].name") == "Maze Hedge Wall"


def test_the_add_menu_has_it(blender):
    blender.point(400, 400)
    blender.xdotool("key", "shift+a")
    blender.xdotool("type", "Maze")
    blender.xdotool("key", "Return")
    assert blender.ask(OBJECTS) == ["Maze"]


def start_long_work(blender):
    blender.ask("settings.width = settings.height = 2800; settings.algorithm = 'BLOBBY_DIVISION'\nNone")
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    assert blender.ask(f"len({RUNNING})") == 1


def test_escape_cancels_long_work(blender):
    start_long_work(blender)
    blender.xdotool("key", "Escape")
    assert blender.ask(f"len({RUNNING}), len(bpy.data.meshes), {OBJECTS}") == [0, 0, []]


def test_long_work_ends_with_a_maze(blender):
    blender.ask("settings.width = 9000; settings.height = 3; settings.algorithm = 'ALDOUS_BRODER'\nNone")
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    blender.wait_for(f"{OBJECTS} == ['Maze'] and not {RUNNING}")
    assert blender.ask(f"{MAZE}.dimensions.x") == pytest.approx(18_000.2)


def test_every_panel_draws_in_every_state(blender):
    blender.open_panels()
    for change in [
        "settings.shape = 'CIRCLE'; settings.algorithm = 'DUBE'",
        "settings.algorithm = 'BINARY_TREE'; settings.entrance = 'CHOSEN'; settings.show_route = True",
        "settings.mask_source = 'IMAGE'; settings.labyrinth = True",
        "settings.shape = 'MESH'",
        "settings.surface = 'TORUS'; settings.mask_source = 'NONE'",
        "settings.shape = 'CIRCLE'; settings.labyrinth = False",
        "bpy.ops.mazesmith.generate_maze()",
        f"{MAZE}.mazesmith.maze.rings = 900",
        f"{MAZE}.data.vertices[0].co.z = 9; {MAZE}.mazesmith.maze.rings = 5",
        f"bpy.context.view_layer.objects.active = {MAZE}.children[0]",
        f"bpy.data.objects.remove({MAZE})",
    ]:
        blender.ask(f"{change}\nsidebar.tag_redraw()")
        blender.point(400, 400)
    assert "rna_uiItem" not in blender.log


def test_loading_a_file_cancels_long_work(blender):
    start_long_work(blender)
    blender.ask("bpy.ops.wm.read_homefile(use_empty=True)")
    blender.wait_for("bpy.ops.mazesmith.generate_maze.poll()")
    assert blender.ask(f"len({RUNNING}), {OBJECTS}") == [0, []]
