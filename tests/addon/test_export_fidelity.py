"""An export contains what the user made, or fails with the reason."""

import json
import re
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix

import mazesmith as ms
from edit_helpers import (
    add_child,
    create_prop_collection,
    delete_object,
    duplicate_object,
    export_nodes,
    generate_dungeon,
    get_layout,
    get_world_position,
    read_glb,
)
from meshes import activate, addon, data_blocks, generate, moments, shown
from test_bake import import_again

ops = bpy.ops.mazesmith
LEVEL_HEIGHT = 2.6


def read_stl(path):
    record = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
    return np.frombuffer(path.read_bytes(), record, offset=84)["corners"].astype(float)


def get_glb_size(path):
    accessor = read_glb(path)["accessors"][0]
    return np.subtract(accessor["max"], accessor["min"])


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
@pytest.mark.parametrize("selected", ["root", "wall"])
def test_an_edited_bake_is_exported_as_it_is(tmp_path, suffix, selected):
    maze = generate("Clean Blockout", width=3, height=3)
    maze.location, maze.rotation_euler.z = (50, 0, 0), 0.5
    ops.bake(collision="GODOT")
    root = bpy.context.active_object
    walls = [obj for obj in root.children if "Wall" in obj.name and not obj.hide_render]
    for wall in walls[:5]:
        delete_object(wall)
    statue = bpy.data.objects.new("Statue", walls[5].data)
    statue.location = 52, 1, 0
    root.users_collection[0].objects.link(statue)
    visible = [obj for obj in root.users_collection[0].objects if not obj.hide_render]
    expected, blocks, matrix = moments(shown(*visible) - (50, 0, 0)), data_blocks(), root.matrix_basis.copy()

    activate(root if selected == "root" else walls[5])
    ops.export_engine(filepath=str(tmp_path / f"level{suffix}"))
    assert data_blocks() == blocks and root.matrix_basis == matrix and tuple(statue.location) == (52, 1, 0)
    objects = import_again(tmp_path / f"level{suffix}")
    colliders = {obj for obj in objects if obj.name.endswith("-convcolonly")}
    assert colliders and moments(shown(*set(objects) - colliders)) == pytest.approx(expected, rel=1e-3)


def test_a_bake_refuses_other_options_and_outlives_its_maze(tmp_path):
    maze = generate(width=3, height=3)
    ops.bake()
    with pytest.raises(RuntimeError, match="Collision cannot be changed"):
        ops.export_engine(filepath=str(tmp_path / "level.glb"), collision="GODOT")
    bpy.data.objects.remove(maze)
    assert "Mesh" in export_nodes(bpy.context.active_object, tmp_path, collision="NONE")


def test_what_is_placed_on_a_spread_floor_is_exported_on_that_floor(tmp_path):
    dungeon = generate_dungeon(levels=2, spread=20)
    boss = bpy.data.objects["Dungeon Boss"]
    boss.location.x += 1
    boss["type"] = "dragon"
    chest = add_child(dungeon, "Chest", boss.location)
    add_child(boss, "Crown", (0, 0, 2))
    nodes = export_nodes(dungeon, tmp_path)
    heights = [nodes[name]["position"][2] for name in ("Boss", "Chest", "Crown")]
    assert heights == pytest.approx([LEVEL_HEIGHT, LEVEL_HEIGHT, LEVEL_HEIGHT + 2], abs=1e-4)
    assert nodes["Boss"]["position"][0] == pytest.approx(boss.location.x)
    assert nodes["Boss"]["extras"]["type"] == "dragon"
    assert boss.location.z == pytest.approx(LEVEL_HEIGHT + 20) == chest.location.z
    assert export_nodes(dungeon, tmp_path, as_shown=True)["Chest"]["position"][2] == pytest.approx(
        chest.location.z
    )


@pytest.mark.parametrize("height", [0.0, 1.0, 1.9])
def test_a_moved_goal_is_exported_on_its_floor(tmp_path, height):
    maze = generate(width=4, height=4, levels=3, spread=20, markers=True)
    bpy.data.objects["Maze Goal"].location = 2, 4, 22.2 + height
    node = export_nodes(maze, tmp_path)["Goal"]
    assert node["position"] == pytest.approx((2, 4, 2.2)) and node["extras"]["cell"] == 16 + 9


def test_a_key_behind_its_own_lock_is_refused(tmp_path):
    dungeon = generate_dungeon(locks=1)
    layout, key = get_layout(dungeon), bpy.data.objects["Dungeon Key 1"]
    key.location = 3 * layout.centers[layout.goal]
    bpy.context.view_layer.update()
    message = "Key 1 cannot be reached from Start while Door 1 is locked"
    assert message in dungeon.mazesmith.error and key["cell"] == layout.goal
    blocks = data_blocks()
    for operator, options in (
        (ops.bake, {}),
        (ops.export_engine, {"filepath": str(tmp_path / "level.glb")}),
        (ops.export_maze, {"filepath": str(tmp_path / "level.tmj")}),
    ):
        with pytest.raises(RuntimeError, match=message):
            operator(**options)
    assert data_blocks() == blocks and not list(tmp_path.iterdir())

    bpy.data.objects["Dungeon Door 1"]["locked"] = False
    assert export_nodes(dungeon, tmp_path)["Key1"]["extras"]["cell"] == layout.goal
    bpy.data.objects["Dungeon Door 1"]["locked"] = True
    duplicate_object(key).location = 3 * layout.centers[layout.start]
    assert export_nodes(dungeon, tmp_path)["Dungeon Key 1.001"]["extras"]["cell"] == layout.start


def test_moved_markers_reach_layout_files(tmp_path):
    dungeon = generate_dungeon(locks=1)
    layout = get_layout(dungeon)
    key_cell, boss_cell = int(layout.rooms[0].cells[0]), layout.rooms[2].center
    bpy.data.objects["Dungeon Key 1"].location = 3 * layout.centers[key_cell]
    bpy.data.objects["Dungeon Boss"].location = 3 * layout.centers[boss_cell]
    for name in "level.json", "level.tmj":
        ops.export_maze(filepath=str(tmp_path / name))
    loaded = ms.load(tmp_path / "level.json")
    assert (loaded.locks[0].key, loaded.goal) == (key_cell, boss_cell)
    markers = json.loads((tmp_path / "level.tmj").read_text())["layers"][-1]["objects"]
    properties = {
        item["name"]: {entry["name"]: entry["value"] for entry in item["properties"]} for item in markers
    }
    assert (properties["Key 1"]["cell"], properties["Boss"]["room"]) == (key_cell, 2)


def move_vertex(maze):
    maze.data.vertices[0].co.z += 7


def add_modifier(maze):
    maze.modifiers.new("Array", "ARRAY")


def mirror_object(maze):
    maze.scale = -2, 1, 1


@pytest.mark.parametrize("is_marble", [False, True])
@pytest.mark.parametrize("modify", [move_vertex, add_modifier, mirror_object])
def test_a_mesh_file_has_the_users_modifications(tmp_path, modify, is_marble):
    maze = generate(width=3, height=3, marble=is_marble, marble_size_x=40, marble_size_y=40)
    modify(maze)
    expected = moments(shown(maze) * (1000 if is_marble else 1))
    (ops.export_marble if is_marble else ops.export_maze)(filepath=str(tmp_path / "maze.stl"))
    assert moments(read_stl(tmp_path / "maze.stl")) == pytest.approx(expected, rel=1e-3, abs=1e-3)


def test_a_mesh_file_refuses_modified_tiles(tmp_path):
    move_vertex(generate("Clean Blockout", width=3, height=3))
    with pytest.raises(RuntimeError, match="Use Export for Engine"):
        ops.export_maze(filepath=str(tmp_path / "maze.obj"))


@pytest.mark.parametrize("settings", [{}, {"shape": "MESH", "surface": "CUBE"}, {"marble": True}], ids=str)
def test_a_gltf_file_is_in_meters(tmp_path, settings):
    bpy.context.scene.unit_settings.scale_length = 0.01
    maze = generate(width=4, height=4, **settings)
    x, y, z = moments(shown(maze))[4:7]
    ops.export_maze(filepath=str(tmp_path / "maze.glb"))
    ops.batch(count=1, first_seed=1, target="FILES", directory=str(tmp_path), format="GLB")
    for name in "maze.glb", "maze_1.glb":
        assert get_glb_size(tmp_path / name) == pytest.approx(np.array([x, z, y]) * 0.01, rel=0.02)


def test_lights_have_an_engines_intensity_and_a_range(tmp_path):
    maze = generate("Stone Dungeon", width=3, height=3)
    panel = add_child(maze, "Panel", data=bpy.data.lights.new("Panel", "AREA"))
    panel.data.energy, panel.data.use_custom_distance, panel.data.cutoff_distance = 4 * np.pi, True, 5
    light_count = len(bpy.data.lights)
    export_nodes(maze, tmp_path)
    lights = {
        light["type"]: (light["intensity"], light["range"])
        for light in read_glb(tmp_path / "level.glb")["extensions"]["KHR_lights_punctual"]["lights"]
    }
    assert lights == {"point": pytest.approx((5.57, 16.69), abs=0.01), "spot": pytest.approx((1, 5))}
    assert panel.data.type == "AREA" and len(bpy.data.lights) == light_count


def test_instances_and_nested_mazes_are_exported(tmp_path):
    outer, inner = generate(width=2, height=2), generate("Clean Blockout", width=2, height=2)
    inner.parent, inner.location, inner.scale = outer, (10, 0, 0), (-1, 1, 1)
    expected = moments(shown(outer, inner))
    export_nodes(outer, tmp_path)
    assert moments(shown(*import_again(tmp_path / "level.glb"))) == pytest.approx(expected, rel=1e-3)


def test_more_than_twenty_thousand_props_are_baked():
    props = create_prop_collection()
    dungeon = generate_dungeon(
        rooms=900, combat_props=props, density=1, named_markers=False, door_frames=False
    )
    points = bpy.data.objects["Dungeon Props"].data.vertices
    ops.bake()
    assert len(points) > 20_000 and not dungeon.visible_get()
    assert 4 * len(points) < len(bpy.data.objects["Dungeon_Baked_Props"].data.polygons) < 6 * len(points)


def test_too_many_props_are_refused_with_the_cause(monkeypatch):
    generate_dungeon(combat_props=create_prop_collection())
    monkeypatch.setattr(addon("bake.instances"), "MAX_FACES", 10)
    blocks = data_blocks()
    with pytest.raises(RuntimeError, match="Lower Density"):
        ops.bake()
    assert data_blocks() == blocks


def test_no_exported_file_contains_an_absolute_path(tmp_path):
    texture = bpy.data.images.new("Poster", 8, 8)
    texture.filepath_raw, texture.file_format = str(tmp_path / "poster.png"), "PNG"
    texture.save()
    material = bpy.data.materials.new("Poster")
    tree = addon("compat").material_nodes(material)
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(tmp_path / "poster.png"))
    tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    bpy.ops.mesh.primitive_plane_add()
    poster = bpy.context.active_object
    poster.data.materials.append(material)
    poster.parent = dungeon = generate_dungeon(rooms=3)
    ops.tiles_use(name="Stone Dungeon")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "secret.blend"))

    (directory := tmp_path / "output").mkdir()
    activate(dungeon)
    for suffix in "glb", "fbx":
        ops.export_engine(filepath=str(directory / f"level.{suffix}"))
    for item in ms.formats():
        ops.export_maze(
            filepath=str(directory / f"{item['name']}.{item['extension']}"), format=item["name"].upper()
        )
    private_paths = [tmp_path, Path(addon("stored").__file__).parents[1], Path.cwd()]
    pattern = re.compile(b"|".join([b"secret", *(re.escape(str(path).encode()) for path in private_paths)]))
    assert {
        path.name: pattern.findall(path.read_bytes())
        for path in directory.iterdir()
        if pattern.search(path.read_bytes())
    } == {}

    (tmp_path / "poster.png").unlink()
    import_again(directory / "level.fbx")
    assert sorted(image.size[0] for image in bpy.data.images)[0] == 8 and len(bpy.data.images) > 4


def parent_key_to_boss(key, boss):
    key.parent, key.location = boss, (0, 0, 0)


def constrain_key_to_boss(key, boss):
    key.constraints.new("COPY_LOCATION").target = boss


def move_key_outside(key, boss):
    key.location.x = -50


@pytest.mark.parametrize("move_key", [parent_key_to_boss, constrain_key_to_boss, move_key_outside])
def test_an_unreachable_key_is_refused_however_it_got_there(tmp_path, move_key):
    dungeon = generate_dungeon(locks=1)
    move_key(bpy.data.objects["Dungeon Key 1"], bpy.data.objects["Dungeon Boss"])
    with pytest.raises(RuntimeError, match="Key 1"):
        export_nodes(dungeon, tmp_path)


def set_origin(dungeon):
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")


def apply_transform(dungeon):
    dungeon.scale, dungeon.rotation_euler.z = (2, 2, 1.5), 0.3
    bpy.ops.object.transform_apply()


@pytest.mark.parametrize("transform_mesh", [set_origin, apply_transform])
def test_markers_and_colliders_follow_a_transform_of_the_whole_mesh(transform_mesh):
    dungeon = generate_dungeon(rooms=4, locks=1, levels=2)
    start, doors = bpy.data.objects["Dungeon Start"], bpy.data.objects["Dungeon Doors"]
    chest, generated_position = add_child(dungeon, "Chest", start.location), tuple(start.location)
    transform_mesh(dungeon)
    bpy.context.view_layer.update()
    dungeon.data.vertices[0].co.z -= 0.001
    dungeon.mazesmith.dungeon.palette = "WOOD"
    assert not dungeon.mazesmith.overrides and start["room"] == 0
    expected_position, expected_corners = get_world_position(start), shown(dungeon).reshape(-1, 3)

    ops.bake(collision="GODOT")
    colliders = [obj for obj in bpy.context.active_object.children if obj.name.endswith("-convcolonly")]
    assert shown(*colliders).min(axis=(0, 1)) == pytest.approx(expected_corners.min(axis=0), abs=1)
    assert get_world_position(bpy.data.objects["Dungeon_Baked_Start"]) == pytest.approx(
        expected_position, abs=1e-3
    )

    ops.show_maze()
    ops.discard_edits()
    assert tuple((start.matrix_parent_inverse @ start.matrix_basis).translation) == pytest.approx(
        generated_position, abs=1e-3
    )
    assert get_world_position(chest) == pytest.approx(get_world_position(start), abs=1e-3)
    assert get_world_position(doors) == pytest.approx(get_world_position(dungeon), abs=1e-3)


def test_deleted_and_disabled_objects_are_omitted_and_names_are_kept(tmp_path):
    dungeon = generate_dungeon(locks=1)
    boss, key = bpy.data.objects["Dungeon Boss"], bpy.data.objects["Dungeon Key 1"]
    boss["drops"], boss["guards"] = key, add_child(dungeon, "Chest")
    delete_object(key)
    delete_object(boss["guards"])
    sketch, references = add_child(dungeon, "Sketch"), bpy.data.collections.new("References")
    bpy.context.scene.collection.children.link(references)
    bpy.context.scene.collection.objects.unlink(sketch)
    references.objects.link(sketch)
    references.hide_render, bpy.data.objects["Dungeon Start"].name = True, "PlayerSpawn"
    names = export_nodes(dungeon, tmp_path).keys()
    assert {"Boss", "PlayerSpawn"} <= names and not {"Key1", "Chest", "Sketch", "Start"} & names


def test_a_renamed_bake_collection_is_exported_whole_but_not_as_a_mesh_file(tmp_path):
    generate(width=2, height=2)
    ops.bake()
    root = bpy.context.active_object
    root.users_collection[0].name = "Level 1"
    root.users_collection[0].objects.link(bpy.data.objects.new("Statue", None))
    assert "Statue" in export_nodes(root, tmp_path)
    with pytest.raises(RuntimeError, match="Export for Engine"):
        ops.export_maze(filepath=str(tmp_path / "maze.stl"))


def test_sheared_and_bone_parented_children_keep_their_shape_and_position():
    maze = generate(width=2, height=2)
    maze.scale.x = 2
    bpy.ops.object.armature_add(location=(1, 1, 0))
    rig = bpy.context.active_object
    bpy.ops.mesh.primitive_cube_add(rotation=(0, 0, 0.6))
    crate = bpy.context.active_object
    crate.parent, crate.matrix_parent_inverse, rig.parent = maze, Matrix.Diagonal((0.5, 1, 1, 1)), maze
    sword = add_child(rig, "Sword", data=crate.data)
    sword.parent_type, sword.parent_bone = "BONE", "Bone"
    expected = [moments(shown(obj)) for obj in (crate, sword)]
    activate(maze)
    ops.bake()
    for name, original in zip(("Cube", "Sword"), expected, strict=True):
        assert moments(shown(bpy.data.objects[f"Maze_Baked_{name}"])) == pytest.approx(original, abs=1e-4)
