"""Export, the library, zips, and the sets that ship."""

import json
import shutil
import zipfile

import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import addon, data_blocks, generate, moments, shown
from test_tile_sets import assert_walls_match, create, model, piece, report

SHIPPED = ["Clean Blockout", "Desert Temple", "Garden Hedge", "Sci-Fi Corridor", "Stone Dungeon"]
ops = bpy.ops.mazesmith


@pytest.fixture
def folder(tmp_path):
    """A copy of a shipped set in the user's library."""
    own = shutil.copytree(addon("tiles.folders").SHIPPED / "Clean Blockout", tmp_path / "library/Mine")
    edit(own, name="Mine")
    return own


def edit(folder, **fields):
    path = folder / "tileset.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def listing(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_create_edit_test_export_and_dress(tmp_path):
    tileset = create()
    tileset.name = "../My: Walls?"
    model(tileset, "POST").modifiers.new("Bevel", "BEVEL")
    model(tileset, "POST").scale.z = 1.5
    piece(tileset, "WALL").mirror = True
    for name, role in ("file", "wall"), ("painted", "floor"):
        image = bpy.data.images.new(name, 4, 4)
        if name == "file":
            image.filepath_raw = str(tmp_path / "texture.png")
            image.save()
        else:
            image.pixels[:] = [1, 0, 1, 1] * 16
        getattr(tileset.mazesmith, f"{role}_material").node_tree.nodes.new("ShaderNodeTexImage").image = image
    assert report(tileset) == set()
    expected = moments(shown(generate(width=5, height=4, levels=2, tileset=tileset)))

    before = data_blocks()
    ops.tiles_export()
    assert data_blocks() == before and not bpy.data.filepath
    assert bpy.data.images["painted"].is_dirty and not bpy.data.images["file"].packed_file
    (written,) = (tmp_path / "library").iterdir()
    assert sorted(path.name for path in written.iterdir()) == ["pieces.blend", "preview.png", "tileset.json"]
    assert 0.2 < np.mean(bpy.data.images.load(str(written / "preview.png")).pixels[:][3::4]) < 0.9

    (tmp_path / "texture.png").unlink()
    bpy.ops.wm.read_homefile(use_empty=True)
    maze = generate("../My: Walls?", width=5, height=4, levels=2)
    assert moments(shown(maze)) == pytest.approx(expected, rel=1e-4)
    assert bpy.data.images["file"].packed_file and bpy.data.images["painted"].pixels[:4] == (1, 0, 1, 1)

    ops.tiles_edit()
    again = bpy.context.scene.mazesmith.tileset
    assert report(again) == set() and moments(shown(maze)) == pytest.approx(expected, rel=1e-4)
    model(again, "POST").scale.z = 3
    assert shown(maze)[..., 2].max() == pytest.approx(3.2 + 9.3)


def test_a_set_does_not_tell_where_its_textures_lay(tmp_path):
    zstandard = pytest.importorskip("zstandard")
    tileset, image = create(), bpy.data.images.new("file", 4, 4)
    image.filepath_raw = str(tmp_path / "secret client" / "texture.png")
    image.save()
    tileset.mazesmith.wall_material.node_tree.nodes.new("ShaderNodeTexImage").image = image
    ops.tiles_export()
    (written,) = tmp_path.glob("library/*/pieces.blend")
    with zstandard.open(written) as file:
        saved = file.read()
    assert (b"//textures/texture.png" in saved, b"secret client" in saved) == (True, False)


def test_a_set_is_replaced_only_on_request_and_never_by_a_failure(folder):
    (folder / "notes.txt").write_text("mine")
    tileset, before = create(), listing(folder.parent)
    tileset.name = "Mine"
    with pytest.raises(RuntimeError, match="already"):
        ops.tiles_export()
    lost = bpy.data.images.new("lost", 1, 1)
    lost.source, lost.filepath = "FILE", str(folder.parent / "nowhere.png")
    tileset.mazesmith.wall_material.node_tree.nodes.new("ShaderNodeTexImage").image = lost
    with pytest.raises(RuntimeError, match='"lost" is missing'):
        ops.tiles_export(replace=True)
    assert listing(folder.parent) == before
    bpy.data.images.remove(lost)
    ops.tiles_export(replace=True)
    after = listing(folder.parent)
    assert after.keys() == before.keys() and after != before and (folder / "notes.txt").read_text() == "mine"


def test_a_set_is_shared_as_a_zip(folder, tmp_path):
    ops.tiles_share(name="Mine", filepath=str(tmp_path / "mine.zip"))
    before = listing(folder.parent)
    with pytest.raises(RuntimeError, match="already"):
        ops.tiles_import(filepath=str(tmp_path / "mine.zip"))
    shutil.rmtree(folder)
    ops.tiles_import(filepath=str(tmp_path / "mine.zip"))
    assert listing(folder.parent) == before
    ops.tiles_edit(name="Mine")
    assert report(bpy.context.scene.mazesmith.tileset) == set()


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        *(({name: ""}, "points outside") for name in ("../x", "/x", "a\\..\\..\\x", "C:/x")),
        ({"readme.txt": ""}, "holds 0"),
        ({"a/tileset.json": ms.TileSet.starter().to_json()}, "no pieces.blend"),
        ({"tileset.json": "{", "pieces.blend": ""}, "not a valid tile set"),
        (None, "not a zip"),
    ],
)
def test_a_bad_zip_adds_nothing(entries, words, tmp_path):
    path = tmp_path / "bad.zip"
    path.write_text("text")
    if entries:
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in entries.items():
                archive.writestr(name, text)
    with pytest.raises(RuntimeError, match=words):
        ops.tiles_import(filepath=str(path))
    assert set(listing(tmp_path)) == {"bad.zip", "library"}


def from_the_future(folder):
    edit(folder, blender="99.0")
    (folder / "pieces.blend").write_bytes(b"BLENDER17-99v9900" + bytes(200))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: (folder / "tileset.json").write_text('{"mazesmith_tileset": 1,\n"name"'), "line 2"),
        (lambda folder: edit(folder, mazesmith_tileset=7), "format version 7"),
        (
            lambda folder: edit(
                folder, tiles=[{"name": "Blockout Post", "slot": "post"}, {"name": "Gone", "slot": "wall"}]
            ),
            'no collection "Gone"',
        ),
        (lambda folder: (folder / "pieces.blend").unlink(), "no file"),
        (from_the_future, "Blender 99.0 saved it"),
    ],
)
def test_a_broken_set_is_named_and_changes_nothing(folder, damage, words):
    maze = generate(width=3, height=3)
    damage(folder)
    before = data_blocks()
    with pytest.raises(RuntimeError, match=words):
        ops.tiles_use(name="Mine")
    assert data_blocks() == before and not maze.modifiers


def test_a_file_keeps_its_tiles_without_the_library(folder, tmp_path):
    expected = moments(shown(generate("Mine", width=4, height=4)))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    shutil.rmtree(folder)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "level.blend"))
    maze = bpy.data.objects["Maze"]
    assert moments(shown(maze)) == pytest.approx(expected) and not any(
        block.library for block in bpy.data.user_map()
    )
    maze.mazesmith.maze.width = 6
    assert_walls_match(maze, height=0.3)


def test_loading_a_set_runs_no_code(tmp_path):
    tileset = create()
    model(tileset, "POST").driver_add("scale", 2).driver.expression = "len('python')"
    ops.tiles_export()
    bpy.ops.wm.read_homefile(use_empty=True)
    generate("Tiles", width=2, height=2)
    assert not any(obj.animation_data and obj.animation_data.drivers for obj in bpy.data.objects)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_sets_are_sound_and_small(name):
    entry = addon("tiles.library").find(name)
    described = json.loads(entry.tileset.to_json())
    assert (described["blender"], described["license"]) == ("4.2", "CC0-1.0")
    assert sum(path.stat().st_size for path in entry.folder.iterdir()) < 2e6
    assert len({tile.slot for tile in entry.tileset.tiles}) < len(entry.tileset.tiles)
    maze = generate(name, width=4, height=4, levels=2)
    count = len(bpy.data.collections)
    ops.tiles_use(name=name)
    assert len(bpy.data.collections) == count
    assert_walls_match(maze, height=0.38)
    ops.tiles_edit()
    assert report(bpy.context.scene.mazesmith.tileset) == set()


def test_the_card_of_a_set_that_is_being_edited_gives_that_set():
    ops.tiles_create()
    edited = bpy.context.scene.mazesmith.tileset
    ops.tiles_export()
    maze = generate()
    ops.tiles_use(name=edited.name)
    assert maze.mazesmith.maze.tileset == edited
