"""The user's edits to markers, props and door frames survive every rebuild."""

from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest

from edit_helpers import (
    add_child,
    create_prop_collection,
    delete_object,
    duplicate_object,
    edit_mesh,
    export_nodes,
    generate_dungeon,
    get_layout,
    get_overrides,
    get_props,
    get_world_position,
    reopen_file,
)
from meshes import activate, addon, data_blocks, generate, positions, shown

ops = bpy.ops.mazesmith
# The distance between the floors of a dungeon at its default sizes.
LEVEL_HEIGHT = 2.6
VIEW_SETTINGS = [
    {"show_level": 1},
    {"show_level": 2},
    {"spread": 20.0},
    {"palette": "WOOD"},
    {"named_markers": False},
]


def get_marker(label):
    return bpy.data.objects[f"Dungeon {label}"]


def toggle_settings(dungeon, values):
    settings = dungeon.mazesmith.dungeon
    for name, value in values.items():
        previous = getattr(settings, name)
        setattr(settings, name, value)
        setattr(settings, name, previous)


@pytest.mark.parametrize("view", VIEW_SETTINGS, ids=str)
def test_view_settings_keep_marker_edits(view):
    dungeon = generate_dungeon(levels=2, locks=1)
    boss, start, door = map(get_marker, ("Boss", "Start", "Door 3"))
    boss["health"], boss["phases"], boss["type"] = 500, [1.5, 2.5], {"gold": 3}
    boss.id_properties_ui("health").update(max=900)
    boss.location.x += 1
    start.rotation_euler.z, start.scale = 1.25, (2, 2, 2)
    door["locked"] = True
    del door["lock"]
    expected_position, blocks = tuple(boss.location), data_blocks()["objects"]

    toggle_settings(dungeon, view)
    assert data_blocks()["objects"] == blocks and not any(obj.hide_viewport for obj in dungeon.children)
    assert tuple(boss.location) == pytest.approx(expected_position, abs=1e-5)
    assert (boss["health"], list(boss["phases"]), boss["type"]["gold"]) == (500, [1.5, 2.5], 3)
    assert boss.id_properties_ui("health").as_dict()["max"] == 900
    assert (start.rotation_euler.z, tuple(start.scale)) == (1.25, (2, 2, 2))
    assert door["locked"] is True and "lock" not in door
    assert get_overrides(dungeon) == {"Boss": False, "Start": False, "Door 3": False}


def test_only_floor_hides_the_other_floors_and_keeps_the_panel_on_the_dungeon():
    dungeon = generate_dungeon(levels=2)
    boss = get_marker("Boss")
    torch, chest = add_child(boss, "Torch"), add_child(dungeon, "Chest", (0, 0, LEVEL_HEIGHT))
    sun, spare = add_child(dungeon, "Sun", (0, 0, 50)), add_child(dungeon, "Spare", (0, 0, LEVEL_HEIGHT))
    spare.hide_viewport = True
    activate(boss)
    dungeon.mazesmith.dungeon.show_level = 1
    assert boss["level"] == 1 and bpy.context.view_layer.objects.active == dungeon
    assert [obj.hide_render for obj in (boss, torch, chest, sun)] == [True, True, True, False]
    dungeon.mazesmith.dungeon.show_level = 0
    assert [obj.hide_viewport for obj in (boss, torch, chest, sun, spare)] == [False] * 4 + [True]


def test_a_marker_stays_visible_while_it_is_dragged_to_a_hidden_floor():
    generate_dungeon(levels=2, show_level=1)
    activate(start := get_marker("Start"))
    start.location.z = 3
    bpy.context.view_layer.update()
    assert start.visible_get() and bpy.context.active_object == start and start["level"] == 1


def test_unedited_channels_follow_the_layout():
    dungeon = generate_dungeon(locks=2)
    start, key, settings = get_marker("Start"), get_marker("Key 1"), dungeon.mazesmith.dungeon
    start.rotation_euler.z, start["team"] = 1.0, "red"
    key.location.x += 0.75
    moved = key.location.copy()
    settings.seed, settings.cell_size = 5, 6
    layout = get_layout(dungeon)
    assert tuple(start.location) == tuple(6 * layout.centers[layout.start]) and start["cell"] == layout.start
    assert (start.rotation_euler.z, start["team"]) == (1.0, "red")
    assert tuple(key.location) == pytest.approx(tuple(2 * moved))


def test_a_marker_that_is_moved_back_follows_the_layout_again():
    dungeon = generate_dungeon()
    start = get_marker("Start")
    for offset, expected in (2, {"Start": False}), (-2, {}):
        start.location.x += offset
        bpy.context.view_layer.update()
        assert get_overrides(dungeon) == expected


def test_a_door_keeps_its_edits_when_it_is_renumbered():
    dungeon = generate_dungeon()
    doors = [obj for obj in dungeon.children if obj.get("marker") == "door"]
    for door in doors:
        door["origin"] = tuple(door.location)
    names = [door.name for door in doors]
    dungeon.mazesmith.dungeon.locks = 1
    visible = [door for door in doors if not door.hide_viewport]
    assert [door.name for door in doors] != names and get_marker("Door 1")["locked"]
    assert len(visible) > 10 and all(tuple(door["origin"]) == tuple(door.location) for door in visible)


def test_an_override_whose_element_is_gone_is_listed_and_returns(tmp_path):
    dungeon = generate_dungeon()
    door = get_marker("Door 2")
    door["trap"] = "pit"
    add_child(door, "Sign")
    position = tuple(door.location)
    dungeon.mazesmith.dungeon.seed = 9
    assert get_overrides(dungeon) == {"Door 2": True} and bpy.data.objects["Sign"].hide_viewport
    nodes = export_nodes(dungeon, tmp_path)
    assert "Sign" not in nodes and not any("trap" in node.get("extras", ()) for node in nodes.values())

    reopen_file(tmp_path)
    dungeon = bpy.data.objects["Dungeon"]
    dungeon.mazesmith.dungeon.seed = bpy.context.scene.mazesmith.dungeon.seed
    door = bpy.data.objects["Sign"].parent
    assert get_overrides(dungeon) == {"Door 2": False} and not door.hide_viewport
    assert (door["trap"], tuple(door.location)) == ("pit", position)


def test_reset_discards_edits_but_keeps_the_users_objects():
    dungeon = generate_dungeon(locks=1)
    start, key, expected = get_marker("Start"), get_marker("Key 1"), get_marker("Start").matrix_basis.copy()
    start.location.x, start.rotation_euler.x, start["team"] = 40, 1, "red"
    torch = add_child(key, "Torch")
    delete_object(get_marker("Boss"))
    activate(dungeon)
    dungeon.mazesmith.dungeon.locks = 0
    assert get_overrides(dungeon) == {"Start": False, "Boss": False, "Key 1": True}

    ops.reset_element(element_id="start")
    assert start.matrix_basis == expected and "team" not in start and len(get_overrides(dungeon)) == 2
    ops.reset_elements()
    assert not get_overrides(dungeon) and get_marker("Boss")["marker"] == "boss"
    assert torch.parent == key and key.mazesmith.kind == "NONE" and not torch.hide_viewport
    with pytest.raises(RuntimeError, match="no edit"):
        ops.reset_element(element_id="start")


def test_a_deleted_marker_stays_deleted(tmp_path):
    dungeon = generate_dungeon(levels=2)
    bpy.context.view_layer.update()
    delete_object(get_marker("Door 1"))
    activate(dungeon)
    bpy.context.view_layer.update()
    assert get_overrides(dungeon) == {"Door 1": False}
    for view in VIEW_SETTINGS:
        toggle_settings(dungeon, view)
    nodes = export_nodes(dungeon, tmp_path)
    assert "Dungeon Door 1" not in bpy.data.objects and "Door1" not in nodes and "Door2" in nodes


@pytest.mark.parametrize("copy_name", ["Dungeon Start.001", "A Second Spawn"])
def test_a_duplicated_marker_is_exported_beside_its_original(tmp_path, copy_name):
    dungeon = generate_dungeon()
    layout, start = get_layout(dungeon), get_marker("Start")
    copy, cell = duplicate_object(start), layout.rooms[2].center
    copy.name, copy.location = copy_name, 3 * layout.centers[cell]
    nodes = export_nodes(dungeon, tmp_path)
    assert (
        nodes["Start"]["position"] == tuple(start.location)
        and nodes["Start"]["extras"]["cell"] == layout.start
    )
    assert nodes[copy_name]["extras"] == {"marker": "start", "cell": cell, "level": 0, "room": 2}
    dungeon.mazesmith.dungeon.seed = 4
    assert tuple(copy.location) == tuple(3 * layout.centers[cell]) != tuple(start.location)


def test_a_marker_under_another_parent_is_still_exported(tmp_path):
    dungeon = generate_dungeon()
    get_marker("Boss").parent = add_child(dungeon, "Platform", (0, 0, 1))
    markers = [node.get("extras", {}).get("marker") for node in export_nodes(dungeon, tmp_path).values()]
    assert markers.count("boss") == 1


@pytest.mark.parametrize("operator", ["duplicate", "rebuild_copy"])
def test_a_copy_of_the_dungeon_has_its_overrides(operator):
    dungeon = generate_dungeon()
    boss = get_marker("Boss")
    boss["health"] = 5
    boss.location.x += 1
    bpy.context.view_layer.update()
    if operator == "duplicate":
        duplicate_object(dungeon).mazesmith.dungeon.palette = "WOOD"
    else:
        ops.rebuild_copy()
    copy = bpy.context.active_object
    (boss_copy,) = (obj for obj in copy.children if obj.get("marker") == "boss")
    assert copy != dungeon and len(copy.children) == len(dungeon.children)
    assert boss_copy["health"] == 5 and tuple(boss_copy.location) == pytest.approx(tuple(boss.location))


def test_undo_reverts_a_marker_edit():
    generate_dungeon()
    expected = tuple(get_marker("Boss").location)
    bpy.ops.ed.undo_push(message="Generate")
    get_marker("Boss").location.x += 5
    delete_object(get_marker("Start"))
    bpy.ops.ed.undo_push(message="Edit")
    bpy.data.objects["Dungeon"].mazesmith.dungeon.palette = "WOOD"
    bpy.ops.ed.undo()
    dungeon = bpy.data.objects["Dungeon"]
    dungeon.mazesmith.dungeon.palette = "BRICK"
    assert (
        tuple(get_marker("Boss").location) == expected and get_marker("Start") and not get_overrides(dungeon)
    )


def test_a_maze_keeps_the_properties_of_markers_that_are_switched_off(tmp_path):
    maze = generate(markers=True)
    goal = bpy.data.objects["Maze Goal"]
    goal["next_level"], goal.rotation_euler.z = "cellar", np.pi
    maze.mazesmith.maze.markers = False
    assert goal.hide_viewport and "Maze Start" not in bpy.data.objects
    node = export_nodes(maze, tmp_path)["Goal"]
    assert node["extras"]["next_level"] == "cellar" and abs(node["rotation"][1]) == pytest.approx(1)
    maze.mazesmith.maze.markers = True
    assert not goal.hide_viewport and goal["next_level"] == "cellar"


def test_the_users_objects_stay_on_their_floors():
    dungeon = generate_dungeon(levels=3)
    settings, group = dungeon.mazesmith.dungeon, add_child(dungeon, "Group")
    group.scale = 2, 2, 2
    settings.spread = 20
    # The lamp hangs in the gap above the lowest floor, where a floor will be once Spread is off.
    lamp = add_child(dungeon, "Lamp", (0, 0, 5))
    chest = add_child(group, "Chest", (1, 1, (2 * (LEVEL_HEIGHT + 20) + 0.5) / 2))
    for spread in 0, 7, 20:
        settings.spread = spread
        assert get_world_position(chest) == pytest.approx((2, 2, 2 * (LEVEL_HEIGHT + spread) + 0.5), abs=1e-4)
        assert get_world_position(lamp) == (0, 0, 5)


@pytest.fixture
def furnished():
    dungeon = generate_dungeon(levels=2, combat_props=create_prop_collection(), density=0.4)
    return dungeon, bpy.data.objects["Dungeon Props"]


def move_first_vertex(mesh):
    mesh.verts[0].co.x += 0.5


def delete_first_vertex(mesh):
    mesh.verts.remove(mesh.verts[0])


def duplicate_first_vertex(mesh):
    bmesh.ops.duplicate(mesh, geom=[mesh.verts[0]])["geom"][0].co.y += 1


def rotate_last_prop(mesh):
    mesh.verts[-1][mesh.verts.layers.float["turn"]] = 1.0


@pytest.mark.parametrize(
    ("edit", "removed_count", "added_count"),
    [
        (move_first_vertex, 1, 1),
        (delete_first_vertex, 1, 0),
        (duplicate_first_vertex, 0, 1),
        (rotate_last_prop, 1, 1),
    ],
)
def test_a_prop_edit_changes_only_that_prop_and_survives(
    furnished, edit, removed_count, added_count, tmp_path
):
    dungeon, props = furnished
    generated = set(get_props(dungeon))
    edit_mesh(props, edit)
    expected = get_props(dungeon)
    assert (len(generated - set(expected)), len(set(expected) - generated)) == (removed_count, added_count)
    for view in [*VIEW_SETTINGS, {"seed": 8}, {"prop_seed": 3}, {"density": 0.0}, {"combat_props": None}]:
        toggle_settings(dungeon, view)
        assert get_props(dungeon) == expected, view
    assert get_overrides(dungeon) == {"Prop": False}

    triangle_count = len(shown(bpy.data.objects["Dungeon Props"]))
    activate(dungeon)
    ops.bake()
    assert len(shown(bpy.data.objects["Dungeon_Baked_Props"])) == triangle_count > 0


def test_a_prop_that_is_moved_on_a_spread_floor_stays_on_it(furnished):
    dungeon, props = furnished
    dungeon.mazesmith.dungeon.spread = 20
    edit_mesh(props, lambda mesh: setattr(mesh.verts[-1].co, "x", 1000))
    dungeon.mazesmith.dungeon.spread = 0
    assert get_props(dungeon)[-1][2] == pytest.approx(LEVEL_HEIGHT + 0.3)


def test_a_rebuild_waits_while_the_props_are_in_edit_mode(furnished):
    dungeon, props = furnished
    before = positions(dungeon).copy()
    activate(props)
    bpy.ops.object.mode_set(mode="EDIT")
    dungeon.mazesmith.dungeon.spread = 20
    assert np.array_equal(positions(dungeon), before) and "Object Mode" in addon("maze_object").obstacle(
        dungeon
    )


def test_props_with_data_that_overrides_cannot_hold_are_kept_whole(furnished):
    dungeon, props = furnished
    expected = get_props(dungeon)
    props.vertex_groups.new(name="Wind").add([0], 1, "REPLACE")
    dungeon.mazesmith.dungeon.palette = "WOOD"
    assert get_props(dungeon) == expected and "Wind" in props.vertex_groups


def test_edited_door_frames_replace_the_generated_ones(tmp_path):
    dungeon = generate_dungeon(levels=2)
    settings, doors = dungeon.mazesmith.dungeon, bpy.data.objects["Dungeon Doors"]

    def get_visible_frames():
        return [obj for obj in dungeon.children if obj.type == "MESH" and not obj.hide_viewport]

    doors.data.uv_layers[0].uv[3].vector = 9, 9
    settings.palette = "WOOD"
    assert get_visible_frames() == [doors] and get_overrides(dungeon) == {"Door Frames": False}
    settings.spread = 20
    assert (
        len(get_visible_frames()) == 1
        and doors.hide_viewport
        and get_overrides(dungeon) == {"Door Frames": True}
    )
    assert "Dungeon Doors" in export_nodes(dungeon, tmp_path)
    settings.spread = 0
    assert get_visible_frames() == [doors] and tuple(doors.data.uv_layers[0].uv[3].vector) == (9, 9)
    ops.reset_elements()
    assert tuple(get_visible_frames()[0].data.uv_layers[0].uv[3].vector) != (9, 9)

    settings.spread = 20
    get_visible_frames()[0].data.vertices[0].co.x += 1
    with pytest.raises(RuntimeError, match="Door Frames was edited with Only Floor or Spread"):
        export_nodes(dungeon, tmp_path)
    assert settings.spread == 20 and get_overrides(dungeon) == {"Door Frames": False}


def test_edits_that_release_1_0_0_stored_become_overrides(tmp_path):
    """The fixture's dungeon has two floors and Spread at 10. One prop was moved and one deleted."""
    bpy.ops.wm.open_mainfile(filepath=str(Path("tests/fixtures/1.0.0/edited_elements.blend").resolve()))
    dungeon, maze = bpy.data.objects["Dungeon"], bpy.data.objects["Maze"]
    names, props, boss_position = (
        data_blocks()["objects"],
        get_props(dungeon),
        tuple(get_marker("Boss").location),
    )
    nodes = export_nodes(dungeon, tmp_path, as_shown=True)
    assert nodes["Boss"]["position"] == pytest.approx(boss_position) and "Torch" in nodes

    for view in {"palette": "WOOD"}, {"show_level": 1}, {"seed": 5}, {"spread": 0.0}:
        toggle_settings(dungeon, view)
    assert data_blocks()["objects"] == names and get_props(dungeon) == props
    assert set(get_overrides(dungeon)) == {"Boss", "Start", "Door 3", "Door Frames", "Prop"}
    assert (get_marker("Boss")["health"], get_marker("Start").rotation_euler.z) == (500, 1.25)
    assert (
        tuple(get_marker("Boss").location) == pytest.approx(boss_position) and get_marker("Door 3")["locked"]
    )

    maze.mazesmith.maze.spread = 5
    assert get_overrides(maze) == {"Goal": False} and maze.mazesmith.ends[1] == 16 + 5
    assert export_nodes(maze, tmp_path)["Goal"]["extras"] == {
        "marker": "goal",
        "cell": 21,
        "next_level": "cellar",
    }


def test_objects_and_duplicated_markers_stay_in_their_cells_under_a_tile_set():
    dungeon = generate_dungeon(rooms=3, locks=1)
    key = get_marker("Key 1")
    copy, chest = duplicate_object(key), add_child(dungeon, "Chest", key.location)
    lid = add_child(chest, "Lid", (1, 0, 0))
    activate(dungeon)
    ops.tiles_use(name="Clean Blockout")
    expected = tuple(key.location)
    assert expected == tuple(4 * get_layout(dungeon).centers[key["cell"]]) and copy["cell"] == key["cell"]
    assert get_world_position(copy) == pytest.approx(expected) == get_world_position(chest)
    assert get_world_position(lid) == pytest.approx(np.add(expected, (1, 0, 0)))


def test_a_mesh_part_keeps_its_object_settings_while_it_is_switched_off(furnished, tmp_path):
    dungeon, props = furnished
    doors, material = bpy.data.objects["Dungeon Doors"], bpy.data.materials.new("Iron")
    doors.data.materials[0], props.location.z, props["static"] = material, 0.1, True
    dungeon.mazesmith.dungeon.door_frames = False
    assert "Dungeon Doors" not in export_nodes(dungeon, tmp_path)
    dungeon.mazesmith.dungeon.door_frames = True
    toggle_settings(dungeon, {"combat_props": None})
    assert doors.data.materials[0] == material and doors.data.polygons
    assert (props.location.z, props["static"]) == (pytest.approx(0.1), True) and props.data.vertices


def test_a_prop_edit_is_listed_on_leaving_edit_mode(furnished):
    dungeon, props = furnished
    edit_mesh(props, delete_first_vertex)
    bpy.context.view_layer.update()
    assert get_overrides(dungeon) == {"Prop": False}


def test_props_for_another_role_leave_the_existing_ones_unchanged(furnished):
    dungeon, _ = furnished
    expected = set(get_props(dungeon))
    dungeon.mazesmith.dungeon.safe_props = dungeon.mazesmith.dungeon.combat_props
    assert expected < set(get_props(dungeon))


def rebuild_from_text(dungeon, edit):
    activate(dungeon)
    ops.to_text()
    dungeon.mazesmith.text.from_string(edit(dungeon.mazesmith.text.as_string()))
    ops.from_text()


def test_a_start_that_is_typed_in_replaces_only_the_moved_start():
    dungeon = generate_dungeon()
    start, boss = get_marker("Start"), get_marker("Boss")
    start.location.x += 3
    boss.location.x += 3
    rebuild_from_text(dungeon, lambda text: text.replace("xxx", "xSx", 1))
    layout = get_layout(dungeon)
    assert tuple(start.location) == tuple(3 * layout.centers[layout.start]) and "Start" not in get_overrides(
        dungeon
    )
    assert "Boss" in get_overrides(dungeon)


def test_a_text_edit_may_not_shift_the_layout_from_under_the_edits():
    dungeon = generate_dungeon()
    get_marker("Boss").location.x += 3
    width = get_layout(dungeon).size[0]
    rebuild_from_text(dungeon, lambda text: text.replace("\n", "..\n"))
    assert get_layout(dungeon).size[0] == width + 2 and get_overrides(dungeon) == {"Boss": False}
    with pytest.raises(RuntimeError, match="top or right"):
        rebuild_from_text(dungeon, lambda text: "".join(f"..{row}\n" for row in text.splitlines()))


def test_an_update_may_remove_objects_while_the_depsgraph_reports_them():
    """Moving the marker removes the generated door frames from within the depsgraph handler."""
    dungeon = generate_dungeon()
    with addon("updates").paused():
        dungeon.mazesmith.dungeon.door_frames = False
    bpy.data.objects["Dungeon Doors"].update_tag()
    get_marker("Start").location.x += 1
    bpy.context.view_layer.update()
    assert "Dungeon Doors" not in bpy.data.objects and get_overrides(dungeon) == {"Start": False}
