"""The tile panels, used with the mouse and keyboard."""

from test_window import GENERATE, MAZE, RUNNING

# Pixels below the top of the sidebar.
FIRST_SET = 558


def test_a_thumbnails_button_dresses_the_maze_in_one_undo_step(blender):
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    blender.open_panels("Tiles")
    blender.click(*blender.in_sidebar(0.25, FIRST_SET))
    assert blender.ask(f"{MAZE}.mazesmith.maze.tileset.name, len({MAZE}.modifiers)") == ["Clean Blockout", 1]
    assert blender.ask(f"{MAZE}.select_get(), bpy.context.view_layer.objects.active == {MAZE}") == [
        False,
        True,
    ]
    blender.point(400, 400)
    blender.xdotool("key", "ctrl+z")
    assert blender.ask(f"len({MAZE}.modifiers), len({MAZE}.data.polygons) > 1000") == [0, True]


def test_export_asks_before_it_replaces_a_set(blender):
    blender.open_panels(
        "Tile Set", "1  Create", "Fit", "Sizes and Infill", "2  Test", "3  Export", main=False
    )
    blender.call("bpy.ops.mazesmith.tiles_create()")
    blender.ask("bpy.data.objects.remove(bpy.data.objects['Post'])")
    blender.call("bpy.ops.mazesmith.tiles_test()")
    written = blender.folder / "datafiles/mazesmith_tiles/Tiles/tileset.json"
    stamps = []
    for answer in None, "Escape", "Return":
        blender.point(400, 400)
        blender.call("bpy.ops.mazesmith.tiles_export('INVOKE_DEFAULT')")
        if answer:
            blender.xdotool("key", answer)
        blender.wait_for(f"not {RUNNING}")
        stamps.append(written.stat().st_mtime_ns)
    assert stamps[0] == stamps[1] != stamps[2]
    assert [path.name for path in written.parents[1].iterdir()] == ["Tiles"]
