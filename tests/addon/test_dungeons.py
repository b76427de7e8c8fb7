import bpy
import numpy as np
import pytest

import mazesmith as ms
from edit_helpers import generate_dungeon, get_layout
from meshes import activate, addon, assert_solid, data_blocks, positions, shown, values
from test_bake import import_again
from test_tile_sets import assert_walls_match

ops = bpy.ops.mazesmith


def markers(dungeon, kind):
    return [child for child in dungeon.children if child.get("marker") == kind]


@pytest.mark.parametrize("name", addon("presets").DUNGEONS)
def test_every_preset_makes_a_solid_with_its_markers(name):
    dungeon = generate_dungeon()
    ops.preset_apply(name=name)
    layout = get_layout(dungeon)
    assert (
        not dungeon.mazesmith.error
        and addon("maze_object").is_current(dungeon)
        and assert_solid(dungeon.data)
    )
    counts = [len(markers(dungeon, kind)) for kind in ("start", "boss", "door", "stair", "key")]
    assert counts == [1, 1, len(layout.doors), len(layout.stairs), len(layout.locks)]


def test_sliders_are_live_and_leave_nothing_behind():
    dungeon = generate_dungeon()
    assert get_layout(dungeon) == ms.dungeon()
    before, settings = data_blocks(), dungeon.mazesmith.dungeon
    settings.rooms, settings.locks, settings.max, settings.levels = 20, 3, (9, 5), 2
    assert get_layout(dungeon) == ms.dungeon(rooms=20, locks=3, max=(9, 5), levels=2)
    settings.show_level = 2
    assert {child["level"] for child in dungeon.children if "level" in child and child.visible_get()} == {1}
    settings.locks = 40
    assert (
        "take 19 locks" in addon("recipe").Request.of(settings).check()[1]
        and len(get_layout(dungeon).locks) == 3
    )
    ops.preset_apply(name="Default")
    assert data_blocks() == before


def test_floors_have_their_role_and_its_colour():
    dungeon = generate_dungeon(rooms=25)
    roles, slots, is_floor = (
        values(dungeon.data, "role"),
        values(dungeon.data, "material_index"),
        values(dungeon.data, "part") == 0,
    )

    def materials(number):
        return {dungeon.data.materials[slot].name for slot in slots[is_floor & (roles == number)]}

    assert [materials(number) for number in range(6)] == [
        {f"Maze {role.title()} Room"} for role in ms.roles()
    ]
    dungeon.mazesmith.dungeon.role_colors = False
    assert materials(5) == materials(-1) == {"Maze Stone Floor"}


def test_what_is_built_on_a_marker_stays():
    dungeon = generate_dungeon(locks=2)
    key, torch = bpy.data.objects["Dungeon Key 2"], bpy.data.objects.new("Torch", None)
    torch.parent, key["color"] = key, "red"
    dungeon.mazesmith.dungeon.seed = 3
    layout = get_layout(dungeon)
    assert tuple(key.location) == tuple(3 * layout.centers[layout.locks[1].key]) and key["color"] == "red"
    dungeon.mazesmith.dungeon.locks = 0
    assert torch.parent == key and "Dungeon Key 1" not in bpy.data.objects


def test_props_lie_in_the_rooms_of_their_role_and_reach_the_engine(tmp_path):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, radius=10, location=(90, 90, 0.3))
    props, gem = bpy.data.collections.new("Treasure"), bpy.context.active_object
    gem.scale = (0.03,) * 3
    props.objects.link(gem)
    dungeon = generate_dungeon(rooms=20, locks=1, loot_props=props, density=1)
    layout, triangles = get_layout(dungeon), shown(bpy.data.objects["Dungeon Props"])
    (room,) = (room for room in layout.rooms if room.role == "loot")
    cells = {tuple(center[:2]): cell for cell, center in enumerate(layout.centers)}
    used = {cells[tuple(place)] for place in (triangles.reshape(-1, 3)[:, :2] / 3).round()}
    assert (
        len(used) > 15
        and used <= set(room.cells) - set(layout.doors.ravel())
        and triangles[..., 2].max() == pytest.approx(0.6)
    )

    ops.export_engine(filepath=str(tmp_path / "level.glb"), collision="GODOT")
    objects = {obj.name.removeprefix("Dungeon_Baked_"): obj for obj in import_again(tmp_path / "level.glb")}
    assert len(shown(objects["Props"])) == len(triangles) and len(
        shown(objects["Dungeon Doors"])
    ) == 36 * len(layout.doors)
    assert (objects["Key1"]["lock"], objects["Door1"]["locked"], objects["Boss"]["marker"]) == (
        1,
        True,
        "boss",
    )
    assert tuple(objects["Start"].location) == pytest.approx(tuple(3 * layout.centers[layout.start]))


@pytest.mark.parametrize("name", ["Stone Dungeon", "Sci-Fi Corridor", "Desert Temple"])
def test_a_tile_set_dresses_a_dungeon_with_its_doors_and_stairs(name):
    dungeon = generate_dungeon(rooms=4, levels=2)
    ops.tiles_use(name=name)
    pieces, layout = dungeon.mazesmith.dungeon.tileset.mazesmith.pieces, get_layout(dungeon)
    slots = [pieces[tile].slot for tile in values(dungeon.data, "tile").tolist() if tile >= 0]
    assert (slots.count("DOOR"), slots.count("STAIR")) == (len(layout.doors), 1) and "ROOM_FLOOR" in slots
    assert "Dungeon Doors" not in bpy.data.objects
    assert_walls_match(dungeon, height=0.38)


def test_a_dungeon_is_edited_as_text_and_imported(tmp_path):
    dungeon = generate_dungeon(rooms=3)
    ops.to_text()
    dungeon.mazesmith.text.from_string("xxx...xxx\nxxxo#oxxx\nxxx...xxx")
    ops.from_text()
    assert len(get_layout(dungeon).rooms) == len(markers(dungeon, "door")) == 2
    ms.dungeon(locks=2).save(tmp_path / "saved.json")
    ops.import_maze(filepath=str(tmp_path / "saved.json"))
    assert len(markers(bpy.context.active_object, "key")) == 2


def test_the_switch_follows_the_active_object():
    scene, dungeon = bpy.context.scene.mazesmith, generate_dungeon()
    ops.generate_maze()
    assert scene.shown == "MAZE"
    activate(markers(dungeon, "boss")[0])
    assert scene.shown == "DUNGEON"
    scene.shown = "MAZE"
    assert addon("selection").shown_settings(bpy.context) == scene.maze and np.array_equal(
        get_layout(dungeon).passages, ms.dungeon().passages
    )


@pytest.mark.parametrize("opened", [{"spread": 20}, {"show_level": 1}])
def test_an_export_has_the_whole_level_however_it_is_shown(tmp_path, opened):
    def exported(**options):
        ops.export_engine(filepath=str(tmp_path / "level.glb"), **options)
        return (tmp_path / "level.glb").read_bytes()

    dungeon = generate_dungeon(levels=3)
    whole = exported()
    addon("live").apply(dungeon.mazesmith.dungeon, opened)
    before = positions(dungeon).copy(), data_blocks()
    assert len(exported()) == len(whole) and exported(as_shown=True) != whole and b'"mazesmith' not in whole
    assert np.array_equal(positions(dungeon), before[0]) and data_blocks() == before[1]
