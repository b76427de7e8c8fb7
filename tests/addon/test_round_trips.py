"""Edit as Text and Edit as Image change only what the user edits, and never lose an edit."""

import bpy
import numpy as np
import pytest

import mazesmith as ms
from edit_helpers import generate_dungeon
from meshes import generate, positions

ops = bpy.ops.mazesmith
KINDS = ["text", "image"]


def get_layout(maze):
    return ms.Layout.from_bytes(maze.mazesmith.layout)


def open_source(maze, kind):
    getattr(ops, f"to_{kind}")()
    return getattr(maze.mazesmith, kind)


def click_rebuild(kind):
    getattr(ops, f"from_{kind}")()


def get_content(source):
    return source.as_string() if isinstance(source, bpy.types.Text) else source.pixels[:]


def set_block(source, row, column, character, color):
    """`row` counts from 0 at the top."""
    if isinstance(source, bpy.types.Text):
        rows = [list(line) for line in source.as_string().splitlines()]
        rows[row][column] = character
        source.from_string("\n".join(map("".join, rows)))
    else:
        pixels = np.reshape(source.pixels[:], (source.size[1], source.size[0], 4))
        pixels[-1 - row, column, :3] = color
        source.pixels[:] = pixels.ravel()


def open_one_wall(source, layout, level=1):
    rows = layout.format_floor(level).splitlines()
    row = next(index for index in range(1, len(rows), 2) if " # " in rows[index])
    set_block(source, row, rows[row].index(" # ") + 1, " ", 1)


def get_state(maze):
    transforms = {child.name: child.matrix_basis.copy() for child in maze.children}
    return maze.mazesmith.layout, maze.mazesmith.fixed, positions(maze).tobytes(), transforms


def save_and_reopen(directory):
    bpy.ops.wm.save_as_mainfile(filepath=str(directory / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(directory / "scene.blend"))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "create",
    [
        lambda: generate(outline="CIRCLE", markers=True),
        lambda: generate(width=8, height=8, levels=2, weave=0.5, wrap="X", markers=True),
        lambda: generate_dungeon(locks=3),
        lambda: generate_dungeon(locks=3, levels=2, show_level=2),
    ],
)
def test_unedited_rebuild_changes_nothing(create, kind):
    maze = create()
    marker = next(child for child in maze.children if child.type == "EMPTY")
    marker.location.x += 4
    bpy.context.view_layer.update()
    expected = get_state(maze)
    open_source(maze, kind)
    click_rebuild(kind)
    assert get_state(maze) == expected and not maze.mazesmith.fixed
    assert marker.mazesmith.element.id in maze.mazesmith.overrides


@pytest.mark.parametrize("kind", KINDS)
def test_dungeon_edit_applies_to_the_floor_that_was_shown(kind):
    dungeon = generate_dungeon(locks=3, levels=2, show_level=2)
    before = get_layout(dungeon)
    source = open_source(dungeon, kind)
    rows = before.format_floor(2).splitlines()
    row = next(index for index, line in enumerate(rows) if "x..." in line)
    set_block(source, row, rows[row].index("x...") + 1, "#", 1)
    dungeon.mazesmith.dungeon.show_level = 1
    click_rebuild(kind)
    after = get_layout(dungeon)
    rows[row] = rows[row].replace("x...", "x#..", 1)
    assert after.format_floor(2).splitlines() == rows and after.format_floor(1) == before.format_floor(1)
    assert after.room_roles.tolist() == before.room_roles.tolist() and len(after.locks) == 3
    assert [item["position"] for item in after.markers()] == [item["position"] for item in before.markers()]


@pytest.mark.parametrize("kind", KINDS)
def test_outline_keeps_its_cells_and_size(kind):
    maze = generate(outline="CIRCLE")
    before, extent = get_layout(maze), np.ptp(positions(maze), axis=0)
    source = open_source(maze, kind)
    for added_count in 1, 2:
        open_one_wall(source, get_layout(maze))
        click_rebuild(kind)
        assert len(get_layout(maze).passages) == len(before.passages) + added_count
    assert get_layout(maze).cell_count == 316 and np.array_equal(np.ptp(positions(maze), axis=0), extent)


@pytest.mark.parametrize("kind", KINDS)
def test_markers_are_reset_only_when_the_edit_moves_an_end(kind):
    maze = generate(width=5, height=5, cell_size=3, markers=True)
    marker = bpy.data.objects["Maze Goal"]
    source = open_source(maze, kind)
    marker.location = 3, 3, 1
    open_one_wall(source, get_layout(maze))
    click_rebuild(kind)
    assert tuple(marker.location) == (3, 3, 1) and get_layout(maze).goal == 24
    set_block(source, 9, 1, " ", 1)
    set_block(source, 5, 5, "S", (0, 1, 0))
    click_rebuild(kind)
    assert (get_layout(maze).start, get_layout(maze).goal) == (12, 6)
    assert not maze.mazesmith.overrides and tuple(marker.location) == (3, 3, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_stale_source_is_refused_and_kept(kind, tmp_path):
    maze = generate(width=6, height=6)
    source = open_source(maze, kind)
    open_one_wall(source, get_layout(maze))
    name, content = source.name, get_content(source)
    maze.mazesmith.maze.seed = 5
    with pytest.raises(RuntimeError, match="floor 1 has changed"):
        click_rebuild(kind)
    assert get_layout(maze) == ms.maze(width=6, height=6, seed=5) and not maze.mazesmith.fixed
    assert open_source(maze, kind) != source
    save_and_reopen(tmp_path)
    assert get_content(getattr(bpy.data, f"{kind}s")[name]) == content


@pytest.mark.parametrize(("kind", "is_packed"), [("text", False), ("image", False), ("image", True)])
@pytest.mark.parametrize("click_count", [0, 1])
def test_edit_survives_another_click_and_reopening(kind, is_packed, click_count, tmp_path):
    maze = generate(width=6, height=6)
    source = open_source(maze, kind)
    open_one_wall(source, get_layout(maze))
    content = get_content(source)
    if is_packed:
        source.pack()
    for _ in range(click_count):
        assert open_source(maze, kind) == source
    save_and_reopen(tmp_path)
    maze = bpy.data.objects["Maze"]
    assert get_content(getattr(maze.mazesmith, kind)) == content
    click_rebuild(kind)
    assert len(get_layout(maze).passages) == 36


@pytest.mark.parametrize("kind", KINDS)
def test_each_floor_keeps_its_pending_edit(kind):
    maze = generate(width=6, height=6, levels=2)
    passage_count = len(get_layout(maze).passages)
    sources = {}
    for level in 1, 2:
        maze.mazesmith.maze.show_level = level
        sources[level] = open_source(maze, kind)
        open_one_wall(sources[level], get_layout(maze), level)
    for level in 1, 2:
        maze.mazesmith.maze.show_level = level
        assert open_source(maze, kind) == sources[level]
        click_rebuild(kind)
        assert len(get_layout(maze).passages) == passage_count + level


@pytest.mark.parametrize("kind", KINDS)
def test_unedited_sources_do_not_accumulate(kind):
    maze = generate(width=6, height=6)
    for seed in range(3):
        maze.mazesmith.maze.seed = seed
        open_source(maze, kind)
    assert len(getattr(bpy.data, f"{kind}s")) == 1


def test_text_without_recorded_state_edits_the_dungeon():
    dungeon = generate_dungeon(locks=3)
    expected = get_state(dungeon)
    dungeon.mazesmith.text = bpy.data.texts.new("Dungeon.txt")
    dungeon.mazesmith.text.from_string(get_layout(dungeon).dumps("dungeon"))
    click_rebuild("text")
    assert get_state(dungeon) == expected


def test_imported_text_is_read_again_until_the_layout_changes():
    text = bpy.data.texts.new("Level.txt")
    text.from_string(ms.maze(width=4, height=4).dumps("micromouse"))
    ops.from_text(name=text.name)
    maze = bpy.context.active_object
    text.from_string(ms.maze(width=5, height=4).dumps("micromouse"))
    click_rebuild("text")
    assert get_layout(maze) == ms.maze(width=5, height=4)
    ops.use_recipe()
    with pytest.raises(RuntimeError, match="the layout has changed"):
        click_rebuild("text")


def test_marble_maze_is_not_converted():
    maze = generate(marble=True)
    expected = get_state(maze)
    open_one_wall(open_source(maze, "text"), get_layout(maze))
    with pytest.raises(RuntimeError, match="a marble maze needs its recipe"):
        click_rebuild("text")
    assert get_state(maze) == expected
