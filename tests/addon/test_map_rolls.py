"""Which changes keep the rolls and pins of a tile map, including maps that release 1.0.0 stored."""

import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import activate, addon, data_blocks, values
from test_tile_maps import COUNTRY, generate, of_meshes, select

FIXTURES = Path("tests/fixtures/1.0.0/tile_maps").resolve()
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())
ROLLED_MAPS = [name for name in EXPECTED if name != "Unrolled"]
ops = bpy.ops.mazesmith


def get_cells(owner):
    """Returns each cell as `name:pose`, after checking that the mesh shows the stored tiles."""
    assert owner.mazesmith.error == ""
    tilemap = ms.TileMap.from_bytes(owner.mazesmith.layout)
    shown_tiles = values(owner.data, addon("mesh_data").TILE)
    assert np.array_equal(shown_tiles, tilemap.tiles.flat[values(owner.data, "cell")])
    names = np.array([*(tile.name for tile in tilemap.tileset.tiles), "empty"])
    return np.char.add(np.char.add(names[tilemap.tiles], ":"), tilemap.poses.astype(str))


def roll_and_pin(owner):
    """Rolls every cell, pins the four in the middle of row 8, and returns the cells."""
    generated = get_cells(owner)
    select(owner, np.ones(256))
    ops.roll_cells()
    select(owner, np.isin(np.arange(256), range(134, 138)))
    ops.pin_cells()
    assert not np.array_equal(get_cells(owner), generated)
    return get_cells(owner)


@pytest.fixture
def fixture_directory(tmp_path):
    return shutil.copytree(FIXTURES, tmp_path / "project")


def open_fixture(directory, name):
    bpy.ops.wm.open_mainfile(filepath=str(directory / "maps.blend"))
    activate(bpy.data.objects[name])
    return bpy.data.objects[name]


def test_changes_that_need_no_new_solution_keep_every_cell():
    owner = of_meshes()
    rolled = roll_and_pin(owner)
    settings, tiles = owner.mazesmith.tilemap, bpy.data.objects
    added = tiles["Grass"].copy()
    added.name = "A Meadow"
    for change in [
        lambda: setattr(settings, "tolerance", 0.02),
        lambda: setattr(settings, "layer_height", 5),
        lambda: setattr(tiles["House"].mazesmith.tile, "most", 250),
        lambda: setattr(tiles["House"].mazesmith.tile, "weight", 4),
        lambda: setattr(tiles["Bend"].mazesmith.tile, "mirror", True),
        lambda: setattr(tiles["House"].data.vertices[24].co, "z", 3),
        lambda: settings.collection.objects.link(added),
        lambda: bpy.data.objects.remove(added),
        lambda: owner.modifiers.clear(),
    ]:
        change()
        ops.regenerate()
        assert np.array_equal(get_cells(owner), rolled)


@pytest.mark.parametrize("create_map", [generate, of_meshes])
def test_reverting_a_change_restores_the_rolls(create_map):
    owner = create_map()
    rolled = roll_and_pin(owner)
    settings, pins = owner.mazesmith.tilemap, owner.mazesmith.pins
    other_source = "SHIPPED" if settings.source == "COLLECTION" else "FILE"
    changes = {"seed": 9, "width": 3, "height": 30, "wrap": "BOTH", "path": "rail", "source": other_source}
    for name, value in changes.items():
        original = getattr(settings, name)
        setattr(settings, name, value)
        assert owner.mazesmith.error or not np.array_equal(get_cells(owner), rolled)
        setattr(settings, name, original)
        assert np.array_equal(get_cells(owner), rolled), name
        assert owner.mazesmith.pins == pins


def test_dragging_the_size_keeps_the_rolls():
    owner = of_meshes(border="grass")
    rolled = roll_and_pin(owner)
    for width in [*range(15, 11, -1), *range(13, 21)]:
        owner.mazesmith.tilemap.width = width
    assert np.array_equal(get_cells(owner)[:, :16], rolled)


def test_new_seed_keeps_only_the_pins_and_a_rename_meanwhile_keeps_the_rolls():
    owner = of_meshes()
    rolled = roll_and_pin(owner)
    owner.mazesmith.tilemap.seed = 2
    assert (get_cells(owner) == rolled).mean() < 0.5
    assert np.array_equal(get_cells(owner)[8, 6:10], rolled[8, 6:10])
    for name in "Curve", "Arc":
        owner.mazesmith.tilemap.collection.objects[2].name = name
        ops.regenerate()
    owner.mazesmith.tilemap.seed = 1
    assert np.array_equal(get_cells(owner), np.char.replace(rolled, "Bend", "Arc"))


def test_deleting_a_tile_keeps_most_other_cells():
    owner = of_meshes()
    rolled = roll_and_pin(owner)
    ops.clear_cell_pins()
    bpy.data.objects.remove(bpy.data.objects["Straight"])
    ops.regenerate()
    is_other_tile = ~np.char.startswith(rolled, "Straight")
    assert (get_cells(owner) == rolled)[is_other_tile].mean() > 0.4


def test_roll_is_refused_while_a_rebuild_is_pending():
    owner = generate()
    owner.mazesmith.live = False
    owner.mazesmith.tilemap.seed = 4
    select(owner, np.ones(256))
    with pytest.raises(RuntimeError, match="click Regenerate first"):
        ops.roll_cells()


def test_rolls_are_not_copied_to_the_next_map():
    roll_and_pin(generate())
    ops.generate_tilemap("INVOKE_DEFAULT")
    settings = bpy.context.active_object.mazesmith.tilemap
    assert (settings.rolled_cells, bpy.context.scene.mazesmith.tilemap.rolled_cells) == (b"", b"")


@pytest.mark.parametrize("name", ROLLED_MAPS)
@pytest.mark.parametrize(
    ("setting", "value"),
    [("seed", 6), ("width", 5), ("source", "SHIPPED"), ("wrap", "X"), ("tolerance", 0.02)],
)
def test_version_1_map_survives_a_change_made_first(fixture_directory, name, setting, value):
    owner = open_fixture(fixture_directory, name)
    settings = owner.mazesmith.tilemap
    original = getattr(settings, setting)
    setattr(settings, setting, value)
    setattr(settings, setting, original)
    assert get_cells(owner).tolist() == EXPECTED[name]["cells"]
    assert json.loads(owner.mazesmith.pins) == EXPECTED[name]["pins"] != []


def test_version_1_map_survives_a_change_of_its_tiles_made_first(fixture_directory):
    owner = open_fixture(fixture_directory, "Square")
    for tile in addon("maps.instances").objects(owner):
        tile.name = f"New {tile.name}"
        tile.mazesmith.tile.mirror = True
    assert np.array_equal(get_cells(owner), np.char.add("New ", EXPECTED["Square"]["cells"]))


def test_version_1_map_without_rolls_follows_its_weights(fixture_directory):
    owner = open_fixture(fixture_directory, "Unrolled")
    assert get_cells(owner).tolist() == EXPECTED["Unrolled"]["cells"]
    owner.mazesmith.tilemap.kinds["water"].weight = 9
    expected = ms.tilemap(ms.TileSet.load(COUNTRY), width=8, height=6, layers=3, seed=5, weights={"water": 9})
    assert ms.TileMap.from_bytes(owner.mazesmith.layout) == expected


def test_version_1_map_waits_for_its_missing_pictures(fixture_directory):
    moved = (fixture_directory / "Pictures").rename(fixture_directory / "Moved")
    shutil.copy(moved / "grass_1_g.png", moved / "added_1_g.png")
    settings = open_fixture(fixture_directory, "Pictures").mazesmith.tilemap
    settings.file = "//Rules.xml"
    bpy.ops.wm.save_mainfile()
    owner = open_fixture(fixture_directory, "Pictures")
    owner.mazesmith.tilemap.file = "//Moved"
    assert get_cells(owner).tolist() == EXPECTED["Pictures"]["cells"]


@pytest.mark.parametrize("name", ["Shipped", "Blocks"])
def test_appended_version_1_map_keeps_its_rolls(name):
    bpy.ops.wm.append(directory=str(FIXTURES / "maps.blend/Object"), filename=name)
    owner = bpy.data.objects[name]
    owner.mazesmith.tilemap.seed = 6
    owner.mazesmith.tilemap.seed = 5
    assert get_cells(owner).tolist() == EXPECTED[name]["cells"]


def test_relative_file_is_remapped_by_save_as(fixture_directory, tmp_path, recwarn):
    owner = open_fixture(fixture_directory, "Pictures")
    owner.mazesmith.tilemap.file = bpy.context.scene.mazesmith.tilemap.file = "//Pictures"
    assert not recwarn.list
    blocks = data_blocks()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "copy.blend"), copy=True)
    assert owner.mazesmith.tilemap.file == "//Pictures"
    with pytest.raises(RuntimeError):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "absent/level.blend"))
    assert owner.mazesmith.tilemap.file == "//Pictures"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    assert owner.mazesmith.tilemap.file == "//project/Pictures"
    for file_name in "copy.blend", "level.blend":
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / file_name))
        assert bpy.context.scene.mazesmith.tilemap.file == "//project/Pictures"
        activate(owner := bpy.data.objects["Pictures"])
        ops.regenerate()
        assert get_cells(owner).tolist() == EXPECTED["Pictures"]["cells"]
        assert data_blocks()["materials"] == blocks["materials"]


def test_relative_library_preference_becomes_absolute(tmp_path, recwarn):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    preferences = bpy.context.preferences.addons[addon("tiles.folders").ADDON].preferences
    preferences.library = "//sets"
    assert (preferences.library, recwarn.list) == (str(tmp_path / "sets"), [])
