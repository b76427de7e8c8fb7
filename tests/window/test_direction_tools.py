"""Walls and a drawn route, under the mouse."""

import pytest

MAZE = "bpy.data.objects['Maze']"
LAYOUT = f"__import__('mazesmith').Layout.from_bytes({MAZE}.mazesmith.layout)"


@pytest.fixture
def maze(blender):
    blender.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.97, 0.24, 0, 0))")
    blender.ask("[setattr(settings, name, 10) for name in ('width', 'height')]")
    blender.ask("setattr(view.spaces.active.region_3d, 'view_distance', 1)")
    blender.call("bpy.ops.mazesmith.generate_maze('INVOKE_DEFAULT', True)")
    return blender


def passages(blender):
    return set(map(tuple, blender.ask(f"{LAYOUT}.passages.tolist()")))


def test_a_click_and_a_drag_are_each_one_step(maze):
    first = passages(maze)
    cell = next(cell for cell in range(41, 48) if (cell, cell + 1) not in first)
    maze.call("bpy.ops.wm.tool_set_by_id(name='mazesmith.walls')")
    maze.click(*maze.in_view(2 * (cell - 40) + 1, 8, 2))
    clicked = passages(maze)
    assert clicked - first == {(cell, cell + 1)}

    (x, y), (right, down) = maze.in_view(8, 2, 0), maze.in_view(8, 16, 0)
    maze.ask(f"setattr({MAZE}.mazesmith.maze, 'wall_height', 0.3) or bpy.ops.ed.undo_push(message='Low')")
    maze.drag(x, y, right - x, down - y)
    assert passages(maze) == clicked | {(cell, cell + 10) for cell in range(14, 84, 10)}
    maze.xdotool("key", "ctrl+z")
    assert passages(maze) == clicked
    maze.xdotool("key", "ctrl+z")
    maze.xdotool("key", "ctrl+z")
    assert (passages(maze), maze.ask(f"{MAZE}.mazesmith.pins")) == (first, "[]")
    maze.call("bpy.ops.wm.tool_set_by_id(name='builtin.select_box')")


def test_the_route_follows_a_curve_that_is_scaled_and_edited(maze):
    maze.call("bpy.ops.mazesmith.draw_route('EXEC_DEFAULT', True)")
    length = f"len({LAYOUT}.solve())"
    first = maze.ask(length)
    maze.point(400, 400)
    for key in "s", "period", "6", "Return":
        maze.xdotool("key", key)
    assert (small := maze.ask(length)) < 0.8 * first
    for key in "Tab", "a", "s", "1", "period", "5", "Return":
        maze.xdotool("key", key)
    assert maze.ask(length) > small
    maze.xdotool("key", "Tab")
    assert maze.ask(f"{MAZE}.mazesmith.error") == ""
