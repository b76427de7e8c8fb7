"""The dialogs and editors of import, export and batches."""

from test_window import GENERATE, MAZE, OBJECTS, RUNNING

EDITORS = "sorted(area.type for area in bpy.context.window_manager.windows[0].screen.areas)"


def test_the_batch_dialog_makes_its_mazes_in_one_undo_step(blender):
    blender.point(400, 400)
    blender.call("bpy.ops.mazesmith.batch('INVOKE_DEFAULT', count=4)")
    blender.xdotool("key", "Return")
    blender.wait_for(f"not {RUNNING}")
    assert blender.ask(OBJECTS) == ["Maze 1", "Maze 2", "Maze 3", "Maze 4"]
    blender.point(400, 400)
    blender.xdotool("key", "ctrl+z")
    assert blender.ask(OBJECTS) == []


def test_the_file_browser_exports_and_a_dropped_file_is_imported(blender, tmp_path):
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    for name, ending in ("export_book", "pdf"), ("export_maze", "png"):
        options = ", format='PNG'" if ending == "png" else ", count=2000"
        blender.call(
            f"bpy.ops.mazesmith.{name}('INVOKE_DEFAULT', filepath='{tmp_path}/Maze.{ending}'{options})"
        )
        blender.confirm_file()
        blender.wait_for(f"__import__('os').path.exists('{tmp_path}/Maze.{ending}') and not {RUNNING}")
    # This is how Blender calls the operator of a file handler.
    dropped = f"directory='{tmp_path}', files=[{{'name': 'Maze.png'}}]"
    blender.call(f"bpy.ops.mazesmith.import_maze('INVOKE_DEFAULT', {dropped})")
    faces = blender.ask("[len(obj.data.polygons) for obj in bpy.data.objects]")
    assert faces == [blender.ask(f"len({MAZE}.data.polygons)")] * 2


def test_editing_opens_an_editor_beside_the_view(blender):
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    before = blender.ask(EDITORS)
    for name in "to_text", "to_text", "to_image":
        blender.call(f"bpy.ops.mazesmith.{name}()")
    assert blender.ask(EDITORS) == sorted([*before, "IMAGE_EDITOR"])
