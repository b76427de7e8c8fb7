"""Create, Test, Export and the library, for sets that make maps."""

import json
from collections import Counter

import bpy
import numpy as np
import pytest
from mathutils import Matrix

import five_tiles
import mazesmith as ms
from meshes import activate, addon, data_blocks
from test_tile_maps import assert_materials_meet, cells, generate, placed, select

ops = bpy.ops.mazesmith


def report():
    ops.tiles_test()
    return [own["text"] for own in json.loads(bpy.context.scene.mazesmith.map_report)["problems"]]


@pytest.mark.parametrize("grid", ["SQUARE", "HEX", "BLOCKS"])
def test_create_edit_test_export_and_use(grid, tmp_path):
    ops.map_tiles_create(grid=grid)
    settings, tiles = bpy.context.scene.mazesmith.tilemap, bpy.data.objects
    settings.collection.name, settings.path = "Lanes", "road"
    tiles["House"].mazesmith.tile.least, tiles["House"].mazesmith.tile.avoid = 3, tiles["Fork"]
    assert report() == []
    assert {name for name, *_ in placed(tiles["Lanes Test"])} >= {"Grass", "Straight", "Bend", "House"}
    blocks = data_blocks()
    assert (report(), data_blocks()) == ([], blocks)
    ops.tiles_export()
    expected = cells(generate())

    folder = tmp_path / "library/Lanes"
    assert ms.TileSet.load(folder).mismatches() == []
    ops.tiles_share(name="Lanes", filepath=str(tmp_path / "lanes.zip"))
    ops.tiles_import(filepath=str(tmp_path / "lanes.zip"), replace=True)
    for use in lambda: ops.map_tiles_use(name="Lanes"), lambda: generate(source="FILE", file=str(folder)):
        bpy.ops.wm.read_homefile(use_empty=True)
        use()
        assert (cells(generate()) == expected).all()
        assert not any(obj.mazesmith.tile.side_0 for obj in bpy.data.objects)


def test_the_card_of_a_set_that_is_being_edited_gives_that_set():
    ops.map_tiles_create()
    settings = bpy.context.scene.mazesmith.tilemap
    edited, settings.path = settings.collection, "road"
    ops.tiles_export()
    ops.map_tiles_use(name="Countryside")
    settings.path, blocks = "", data_blocks()
    ops.map_tiles_use(name=edited.name)
    assert (settings.source, settings.collection, settings.path) == ("COLLECTION", edited, "road")
    assert data_blocks() == blocks


def test_every_starter_house_of_blocks_gets_a_roof():
    ops.map_tiles_create(grid="BLOCKS")
    counts = Counter(name for name, *_ in placed(generate()))
    assert counts["House"] == counts["Roof"] > 0 < counts["Storey"]


def test_the_report_names_sides_and_copied_materials():
    tiles = five_tiles.make()
    for obj in tiles.objects:
        obj.select_set(True)
    ops.map_tiles_from_selection()
    house = tiles.objects["House"]
    house.data.materials[1] = house.data.materials[1].copy()
    house.mazesmith.tile.spin = False
    assert report() == [
        "Road and Road.001 are different materials, so their sides do not fit",
        "nothing matches the +X side (road_2) of House",
    ]


def test_a_tile_of_two_cells_is_labelled_cell_by_cell():
    tiles = five_tiles.make()
    long, other = tiles.objects["Straight"], tiles.objects["Fork"].copy()
    long.data.transform(Matrix.Translation((-1, 0, 0)))
    other.data, other.location = other.data.copy(), long.location
    other.data.transform(Matrix.Translation((1, 0, 0)))
    tiles.objects.link(other)
    activate(long)
    other.select_set(True)
    bpy.ops.object.join()
    long.mazesmith.tile.span, long.mazesmith.tile.weight = (2, 1, 1), 5
    owner = generate(source="COLLECTION", collection=tiles)
    labels = addon("maps.sources").found_labels[long.session_uid]
    assert labels == ["road", "road grass", "road", "grass grass"]
    counts = Counter(name for name, *_ in placed(owner))
    assert (counts.total() + counts["Straight"], counts["Straight"] > 10) == (256, True)
    before = cells(owner)
    select(owner, np.ones(256))
    ops.roll_cells()
    assert (cells(owner) != before).mean() > 0.7


def test_a_set_of_pictures_is_shared_with_its_pictures(tmp_path):
    expected = cells(generate())
    ops.tiles_share(name="Countryside", filepath=str(tmp_path / "set.zip"))
    ops.tiles_import(filepath=str(tmp_path / "set.zip"))
    ops.map_tiles_use(name=str(tmp_path / "library/Countryside"))
    owner = bpy.context.active_object
    assert (owner.mazesmith.tilemap.source, owner.mazesmith.error, report()) == ("FILE", "", [])
    assert (cells(owner) == expected).all()


def test_a_set_of_the_other_family_is_refused():
    with pytest.raises(RuntimeError, match="dresses mazes"):
        ops.map_tiles_use(name="Stone Dungeon")
    with pytest.raises(RuntimeError, match="is for tile maps"):
        ops.tiles_use(name="Castle Town")
    assert not bpy.data.collections


def test_the_test_map_has_edges_that_fit():
    bpy.context.scene.mazesmith.shown = "TILEMAP"
    generate(source="COLLECTION", collection=five_tiles.make())
    assert report() == []
    owner = bpy.data.objects["Roads Test"]
    owner.mazesmith.tilemap.width = owner.mazesmith.tilemap.height = 16
    assert_materials_meet(owner)


def test_the_starter_follows_a_maze_through_its_border():
    bpy.context.scene.mazesmith.maze.algorithm = "PRIM"
    ops.generate_maze()
    maze = bpy.context.active_object
    ops.map_tiles_create()
    assert len(placed(generate(follow=maze, path="road", border="grass"))) == 400


def test_replacing_a_set_replaces_its_pictures_and_keeps_other_files(tmp_path):
    ops.tiles_share(name="Countryside", filepath=str(tmp_path / "set.zip"))
    ops.tiles_import(filepath=str(tmp_path / "set.zip"))
    picture, notes = (
        min((tmp_path / "library/Countryside").glob("b*.png")),
        tmp_path / "library/Countryside/notes",
    )
    shared = picture.read_bytes()
    for path in picture, notes:
        path.write_bytes(b"mine")
    ops.tiles_import(filepath=str(tmp_path / "set.zip"), replace=True)
    assert (picture.read_bytes(), notes.read_bytes()) == (shared, b"mine")


def test_labels_ignore_case_and_the_numbers_of_copied_materials_and_the_test_map_lies_aside():
    for name in "Road", "Grass":
        bpy.data.materials.new(name)
    ops.map_tiles_create()
    bpy.context.scene.mazesmith.tilemap.path = "Road"
    assert report() == []
    owner, test = generate(), next(obj for obj in bpy.data.objects if obj.mazesmith.exhibit)
    reach = test.location.x + max(vertex.co.x for vertex in test.data.vertices)
    assert test.hide_render and reach + owner.mazesmith.tilemap.cell_size <= owner.location.x
