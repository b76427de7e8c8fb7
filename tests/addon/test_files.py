"""Import, export, batches, and editing a layout as text or as a picture."""

import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import addon, assert_solid, data_blocks, generate, positions
from test_tile_sets import assert_walls_match

ops = bpy.ops.mazesmith


def layout_of(maze):
    return ms.Layout.from_bytes(maze.mazesmith.layout)


@pytest.mark.parametrize("name", ["cells", "blocks", "micromouse", "png", "json"])
def test_an_exported_maze_is_imported_as_a_maze(name, tmp_path):
    original, path = generate(width=6, height=5, braid=0.5), str(tmp_path / "level one.dat")
    ops.export_maze(filepath=path, format=name.upper())
    ops.import_maze(filepath=path)
    maze = bpy.context.active_object
    assert maze.name == "level one" and np.array_equal(positions(maze), positions(original))
    maze.mazesmith.maze.seed, maze.mazesmith.maze.wall_height, maze.mazesmith.maze.show_route = 9, 5, True
    assert layout_of(maze) == layout_of(original) and positions(maze)[:, 2].max() == 5 and maze.children
    ops.tiles_use(name="Sci-Fi Corridor")
    assert_walls_match(maze)
    ops.use_recipe()
    assert layout_of(maze) == ms.maze(width=6, height=5, braid=0.5, seed=9)


def test_several_files_lie_side_by_side_and_one_bad_file_adds_none(tmp_path):
    bpy.context.scene.mazesmith.maze.floor = False
    for name, layout in ("a", ms.maze(shape="hex", levels=2)), ("b", ms.loads("..#.\n....", "blocks")):
        layout.save(tmp_path / f"{name}.json")
    (tmp_path / "c.txt").write_text("1 1\nx=0")
    before = data_blocks()
    with pytest.raises(RuntimeError, match=r"c\.txt: line 2"):
        ops.import_maze(directory=str(tmp_path), files=[{"name": "a.json"}, {"name": "c.txt"}])
    assert data_blocks() == before
    ops.import_maze(directory=str(tmp_path), files=[{"name": "a.json"}, {"name": "b.json"}])
    first, second = bpy.data.objects["a"], bpy.data.objects["b"]
    assert assert_solid(first.data) and assert_solid(second.data) and second.location.x > first.dimensions.x


def test_an_export_has_the_mazes_look_and_markers(tmp_path):
    maze = generate(width=4, height=4, cell_size=3, markers=True)
    bpy.data.objects["Maze Goal"].location = 3, 3, 1
    ops.export_maze(filepath=str(tmp_path / "maze.json"))
    assert ms.load(tmp_path / "maze.json").goal == 5
    ops.export_maze(filepath=str(tmp_path / "maze.glb"))
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "maze.glb"))
    assert tuple(bpy.context.active_object.dimensions) == pytest.approx(tuple(maze.dimensions))


def test_a_maze_is_edited_as_text():
    maze = generate(width=5, height=4)
    before = layout_of(maze)
    ops.to_text()
    rows = maze.mazesmith.text.as_string().splitlines()
    maze.mazesmith.text.from_string("\n".join([rows[0], "#" + " " * 8 + "E#", *rows[2:]]))
    ops.from_text()
    assert set(map(tuple, layout_of(maze).passages)) == set(map(tuple, before.passages)) | {
        (cell, cell + 1) for cell in range(15, 19)
    }
    maze.mazesmith.text.from_string("###\n#?#\n###")
    with pytest.raises(RuntimeError, match="line 2, column 2"):
        ops.from_text()
    assert (
        layout_of(maze).size == (5, 4)
        and len(bpy.data.objects) == 1
        and addon("maze_object").is_current(maze)
    )


def test_a_maze_is_painted():
    maze = generate(width=5, height=4)
    before = layout_of(maze)
    ops.to_image()
    image = maze.mazesmith.image
    assert tuple(image.size) == (11, 9)
    ops.from_image()
    assert layout_of(maze) == before
    pixels = np.reshape(image.pixels[:], (9, 11, 4))
    pixels[3, 2:9] = 0.9
    image.pixels[:] = pixels.ravel()
    ops.from_image()
    assert {(cell, cell + 1) for cell in range(5, 9)} <= set(map(tuple, layout_of(maze).passages))

    other = image.copy()
    ops.from_image(name=other.name)
    assert bpy.context.active_object != maze and bpy.context.active_object.mazesmith.image == other


def test_a_batch_goes_into_the_scene_or_into_files(tmp_path):
    bpy.context.scene.mazesmith.maze.width = 4
    ops.batch(count=5, first_seed=20)
    mazes = sorted(bpy.data.objects, key=lambda maze: maze.name)
    assert [layout_of(maze) for maze in mazes] == [ms.maze(width=4, seed=seed) for seed in range(20, 25)]
    assert len({tuple(maze.location) for maze in mazes}) == 5 and all(
        map(addon("maze_object").is_current, mazes)
    )
    ops.batch(count=3, first_seed=7, target="FILES", directory=str(tmp_path / "out"), format="JSON")
    assert [ms.load(path) for path in sorted((tmp_path / "out").iterdir())] == [
        ms.maze(width=4, seed=seed) for seed in (7, 8, 9)
    ]
    with pytest.raises(RuntimeError, match="write files instead"):
        ops.batch(count=5000)


def test_a_puzzle_book_follows_the_sidebar(tmp_path):
    bpy.context.scene.mazesmith.maze.shape = "HEX"
    ops.export_book(filepath=str(tmp_path / "ours.pdf"), count=3, title="Hexes", page="A5", last_size=14)
    ms.puzzle_book(tmp_path / "theirs.pdf", shape="hex", count=3, title="Hexes", page="a5", last_size=14)
    assert (tmp_path / "ours.pdf").read_bytes() == (tmp_path / "theirs.pdf").read_bytes()


def test_a_book_does_without_chosen_ends(tmp_path):
    generate(entrance="CHOSEN", goal=(19, 19))
    bpy.ops.mazesmith.export_book(filepath=str(tmp_path / "book.pdf"), count=3)
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")
