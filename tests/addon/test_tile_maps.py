import json
from collections import Counter

import bpy
import numpy as np
import pytest

import five_tiles
import mazesmith as ms
from meshes import activate, addon, data_blocks
from test_bake import import_again

ops = bpy.ops.mazesmith
COUNTRY = addon("tiles.folders").SHIPPED / "maps/Countryside"


def generate(**settings):
    for name, value in settings.items():
        setattr(bpy.context.scene.mazesmith.tilemap, name, value)
    ops.generate_tilemap()
    return bpy.context.active_object


def of_meshes(**settings):
    return generate(source="COLLECTION", collection=five_tiles.make(), **settings)


def cells(owner):
    return ms.TileMap.from_bytes(owner.mazesmith.layout).variants.reshape(-1, owner.mazesmith.tilemap.width)


def placed(owner):
    """Each instance's tile, matrix and mesh."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    found = [
        (own.object.data.name, own.matrix_world.copy())
        for own in instances
        if own.parent and own.parent.original == owner and own.object.type == "MESH"
    ]
    return [(name, matrix, bpy.data.meshes[name]) for name, matrix in found]


def assert_materials_meet(owner):
    """Along each seam, the faces on both sides have one material."""
    seams = {}
    for _, matrix, mesh in placed(owner):
        for face in mesh.polygons[:9]:
            for ends in face.edge_keys:
                middle = sum((mesh.vertices[end].co for end in ends), 0 * face.center) / 2
                if max(abs(middle.x), abs(middle.y)) > 0.99:
                    key = tuple(round(part, 2) + 0.0 for part in matrix @ middle)
                    seams.setdefault(key, []).append(face.material_index)
    shared = [own for own in seams.values() if len(own) == 2]
    assert len(shared) == 3 * 2 * 16 * 15
    assert all(a == b for a, b in shared)


def select(owner, chosen):
    addon("maps.operators")._select(owner.data, np.flatnonzero(chosen))


def test_the_faces_show_the_picture_that_python_makes():
    owner = generate(width=5, height=4, seed=3, path="road")
    expected = ms.tilemap(ms.TileSet.load(COUNTRY), width=5, height=4, seed=3, path="road").pixels()[::-1]
    mesh = owner.data
    image = mesh.materials[0].node_tree.nodes.active.image
    sheet = (np.array(image.pixels[:]).reshape(*image.size[:][::-1], 4) * 255).round()
    assert (len(mesh.vertices), len(mesh.polygons), mesh.validate(), bool(image.packed_file)) == (
        30,
        20,
        False,
        True,
    )
    for face in mesh.polygons:
        u, v = (np.array(mesh.uv_layers[0].data[face.loop_start].uv) * image.size[:]).round().astype(int)
        x, y = (round(48 * part) for part in face.center[:2])
        assert face.normal.z == 1
        assert (sheet[v : v + 96, u : u + 96] == expected[y : y + 96, x : x + 96]).all()


def test_hexagons_share_their_corners(tmp_path):
    tile = {"name": "a", "sides": ["a"] * 6, "pictures": ["a.png"]}
    (tmp_path / "a.png").write_bytes((COUNTRY / "flowers.png").read_bytes())
    (tmp_path / "tileset.json").write_text(
        json.dumps({"mazesmith_tileset": 1, "name": "Hex", "scheme": "map", "grid": "hex", "tiles": [tile]})
    )
    mesh = generate(source="FILE", file=str(tmp_path / "a.png"), width=4, height=3).data
    assert len(mesh.vertices) - len(mesh.edges) + len(mesh.polygons) == 1
    assert [face.area for face in mesh.polygons] == pytest.approx([2 * 3**0.5] * 12)


def test_it_rebuilds_live_and_leaves_nothing_behind():
    owner = generate()
    before, blocks = cells(owner), data_blocks()
    ops.new_seed()
    assert (cells(owner) != before).any()
    owner.mazesmith.tilemap.width = 9
    assert (len(owner.data.polygons), data_blocks()) == (9 * 16, blocks)
    owner.mazesmith.tilemap.path = "rail"
    assert ("no side has the label" in owner.mazesmith.error, len(owner.data.polygons)) == (True, 9 * 16)


def test_a_failure_adds_nothing(tmp_path):
    blocks = data_blocks()
    with pytest.raises(RuntimeError, match="no picture named like"):
        generate(source="FILE", file=str(tmp_path))
    assert data_blocks() == blocks


@pytest.mark.parametrize("make", [generate, of_meshes])
def test_pins_and_rolls_survive_saving(make, tmp_path):
    owner, corner, block = make(), np.zeros((16, 16), bool), np.zeros((16, 16), bool)
    corner[:4, :4] = block[:12, :12] = True
    first = cells(owner)
    select(owner, corner)
    ops.pin_cells()
    select(owner, block)
    bpy.ops.object.mode_set(mode="EDIT")
    ops.roll_cells()
    bpy.ops.object.mode_set(mode="OBJECT")
    rolled = cells(owner)
    assert (rolled != first).any()
    assert (rolled == first)[corner | ~block].all()

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "map.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "map.blend"))
    owner = bpy.data.objects["Tile Map"]
    ops.regenerate()
    assert (cells(owner) == rolled).all()
    owner.mazesmith.tilemap.width = 2
    owner.mazesmith.tilemap.width = 30
    assert (cells(owner)[:4, :4] == first[:4, :4]).all()
    assert cells(owner).shape == (16, 30)


def test_work_by_hand_stops_rebuilding():
    owner = generate()
    owner.data.vertices[0].co.z = 5
    owner.mazesmith.tilemap.seed = 8
    assert (owner.mazesmith.edited, owner.data.vertices[0].co.z) == (True, 5)
    ops.rebuild_copy()
    copy = bpy.context.active_object
    assert (owner.mazesmith.kind, owner.data.vertices[0].co.z, copy.data.vertices[0].co.z) == ("NONE", 5, 0)


def test_five_meshes_need_no_rules():
    owner = of_meshes()
    assert {name for name, *_ in placed(owner)} == set(five_tiles.ROADS)
    assert_materials_meet(owner)
    assert addon("maps.sources").found_labels[bpy.data.objects["Bend"].session_uid] == [
        "road",
        "road",
        "grass",
        "grass",
    ]


def test_a_tile_keeps_its_own_turn_and_scale():
    tiles = five_tiles.make()
    tiles.objects["Bend"].rotation_euler.z = np.pi / 2
    tiles.objects["Fork"].scale.y = -1
    assert_materials_meet(generate(source="COLLECTION", collection=tiles))


def test_a_tiles_settings_reach_its_maps():
    owner, house = of_meshes(), bpy.data.objects["House"].mazesmith.tile
    house.most, house.spin, house.avoid = 5, False, bpy.data.objects["Fork"]
    found = placed(owner)
    houses, forks = ([matrix for name, matrix, _ in found if name == own] for own in ("House", "Fork"))
    assert 0 < len(houses) <= 5
    assert all(abs(matrix.to_euler().z) < 1e-5 for matrix in houses)
    assert all((a.translation - b.translation).length > 2.1 for a in houses for b in forks)
    house.side_1 = "garden"
    ops.regenerate()
    assert json.loads(owner.mazesmith.built)["notes"] == ["nothing matches the +Y side (garden) of House"]


@pytest.mark.parametrize("mode", ["LINKED", "MESH", "CHUNKS"])
def test_a_bake_has_every_tile(mode):
    owner = of_meshes()
    area = sum(face.area for *_, mesh in placed(owner) for face in mesh.polygons)
    ops.bake(mode=mode)
    meshes = [obj for obj in bpy.context.active_object.children if obj.type == "MESH"]
    assert sum(face.area for obj in meshes for face in obj.data.polygons) == pytest.approx(area, rel=1e-4)
    assert (len(meshes) == 256) == (mode == "LINKED")
    assert min(
        (obj.matrix_basis @ vertex.co).x for obj in meshes for vertex in obj.data.vertices
    ) == pytest.approx(-1)


def test_a_map_of_pictures_is_exported(tmp_path):
    owner = generate(width=4, height=3)
    ops.export_tilemap(filepath=str(tmp_path / "map.png"))
    assert tuple(bpy.data.images.load(str(tmp_path / "map.png")).size) == (384, 288)
    activate(owner)
    ops.export_engine(filepath=str(tmp_path / "map.glb"))
    import_again(tmp_path / "map.glb")
    assert sum(len(mesh.polygons) for mesh in bpy.data.meshes) == 24
    assert len(bpy.data.images) == 1


def test_a_maze_can_be_made_while_the_panel_is_on_tile_map():
    generate()
    assert bpy.context.scene.mazesmith.shown == "TILEMAP"
    ops.generate_maze()
    assert bpy.context.scene.mazesmith.shown == "MAZE"


def test_the_town_is_appended_once_and_every_house_has_a_roof():
    ops.map_tiles_use(name="Castle Town")
    owner = generate()
    blocks = data_blocks()
    ops.map_tiles_use(name="Castle Town")
    counts = Counter(name for name, *_ in placed(owner))
    assert (
        counts["House"]
        == sum(counts[name] for name in ("Tiled Roof", "Tiled Gable", "Slate Roof", "Thatch"))
        > 20
    )
    assert (data_blocks(), json.loads(owner.mazesmith.built)["notes"]) == (blocks, [])
    select(owner, np.arange(1024) % 16 < 6)
    ops.roll_cells()
    assert Counter(name for name, *_ in placed(owner)) != counts


def test_labels_follow_modifiers_of_tiles_that_are_in_no_scene():
    tiles = five_tiles.make()
    bpy.context.scene.collection.children.unlink(tiles)
    tiles.objects["Bend"].modifiers.new("Up", "DISPLACE").direction = "Z"
    generate(source="COLLECTION", collection=tiles)
    labels = addon("maps.sources").found_labels
    assert not {*labels[tiles.objects["Bend"].session_uid]} & {*labels[tiles.objects["Fork"].session_uid]}


def test_roads_follow_a_maze_of_the_scene():
    bpy.context.scene.mazesmith.maze.width = 7
    ops.generate_maze()
    maze = bpy.context.active_object
    owner = generate(follow=maze, path="road")
    maze.mazesmith.maze.seed = 5
    ops.regenerate()
    layout = ms.maze(width=7, seed=5)
    expected = ms.tilemap(ms.TileSet.load(COUNTRY), follow=layout, path="road")
    assert ms.TileMap.from_bytes(owner.mazesmith.layout) == expected


def test_renaming_a_tile_keeps_rolls_and_pins():
    owner = of_meshes()
    select(owner, np.ones(256))
    ops.roll_cells()
    rolled = cells(owner)
    select(owner, np.arange(256) < 64)
    ops.pin_cells()
    bpy.data.objects["Bend"].name = "Zigzag"
    ops.regenerate()
    assert (cells(owner) == rolled).all()
    ops.new_seed()
    assert (cells(owner)[:4] == rolled[:4]).all()


def test_pins_that_clash_can_be_let_go():
    owner = of_meshes()
    select(owner, np.ones(256))
    ops.pin_cells()
    owner.mazesmith.tilemap.border = "grass"
    assert "Pinned cells" in owner.mazesmith.error
    select(owner, np.pad(np.zeros((8, 8)), 4, constant_values=1))
    ops.pin_cells(pinned=False)
    assert (owner.mazesmith.error, len(json.loads(owner.mazesmith.pins))) == ("", 64)


def test_a_child_is_part_of_its_tile():
    tiles = five_tiles.make()
    sign = bpy.data.objects.new("Sign", bpy.data.meshes.new("Sign"))
    sign.data.from_pydata([(0, 0, 0), (0.1, 0, 0), (0, 0, 0.1)], [], [(0, 1, 2)])
    sign.parent, sign.location.z = tiles.objects["House"], 2
    tiles.objects.link(sign)
    found = placed(generate(source="COLLECTION", collection=tiles))
    houses, signs = (
        {tuple(round(part) for part in matrix.translation) for name, matrix, _ in found if name == own}
        for own in ("House", "Sign")
    )
    assert signs == {(x, y, 2) for x, y, _ in houses} != set()
    ops.bake(mode="MESH")
    assert max(
        vertex.co.z for vertex in bpy.context.active_object.children[0].data.vertices
    ) == pytest.approx(2.1)


def test_tiles_of_another_size_are_named():
    with pytest.raises(
        RuntimeError, match=r"No edge of Bend .* from -1 to 1 along X, and Tile Size asks for 2"
    ):
        of_meshes(cell_size=4)


def test_the_towns_settings_go_with_it():
    ops.map_tiles_use(name="Castle Town")
    bpy.data.batch_remove(list(bpy.data.objects))
    ops.map_tiles_use(name="Castle Town")
    owner = generate()
    owner.mazesmith.tilemap.collection = five_tiles.make()
    assert_materials_meet(owner)


def test_the_mix_of_pictures_is_saved_and_copied():
    owner = generate()
    kinds = owner.mazesmith.tilemap.kinds
    kinds["water"].weight, kinds["bridge"].least = 0.1, 4
    expected = ms.tilemap(ms.TileSet.load(COUNTRY), weights={"water": 0.1}, counts={"bridge": (4, None)})
    assert (cells(owner) == expected.variants).all()
    ops.generate_tilemap("INVOKE_DEFAULT")
    addon("updates").copy_settings(owner.mazesmith.tilemap, bpy.context.scene.mazesmith.tilemap)
    assert (cells(generate()) == expected.variants).all()


def test_a_preset_keeps_the_tiles():
    owner = of_meshes(path="road")
    ops.preset_apply(name="Large")
    assert (cells(owner).shape, owner.mazesmith.tilemap.path, len(placed(owner))) == ((64, 64), "road", 4096)


def test_each_cell_is_exported(tmp_path):
    generate(width=4, height=3)
    ops.export_tilemap(filepath=str(tmp_path / "cells.webp"), each_cell=True)
    assert len(list((tmp_path / "cells").glob("*.webp"))) == 12


def test_labels_are_there_after_reopening(tmp_path):
    of_meshes()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "map.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "map.blend"))
    assert len(addon("maps.overlay").marks(bpy.data.objects["Tile Map"].mazesmith.tilemap)) == 5 * 4 * 6
