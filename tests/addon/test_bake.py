"""Bake, and what reaches an engine."""

import json
import re
import struct

import bpy
import numpy as np
import pytest

from meshes import activate, addon, data_blocks, generate, lights, moments, shown
from test_tile_sets import create, model, piece

MODES = ["LINKED", "MESH", "CHUNKS"]
ops = bpy.ops.mazesmith


def bake(**options):
    ops.bake(**options)
    return list(bpy.context.active_object.users_collection[0].objects)


def meshes(objects):
    return [obj for obj in objects if obj.type == "MESH"]


def materials(objects):
    return {slot.material.name.split(".")[0] for obj in objects for slot in obj.material_slots}


def uv_area(objects):
    total = 0
    for obj in meshes(objects):
        loops = np.array([triangle.loops for triangle in obj.data.loop_triangles])
        a, b, c = np.array([corner.uv for corner in obj.data.uv_layers[0].data])[loops].transpose(1, 0, 2)
        total += np.abs((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]).sum() / 2
    return total


@pytest.mark.parametrize("scale", [1, -1])
@pytest.mark.parametrize("mode", MODES)
def test_a_bake_is_what_the_maze_shows(mode, scale):
    tileset = create()
    for slot in "WALL", "POST":
        piece(tileset, slot).mirror = True
    bpy.ops.mesh.primitive_monkey_add(
        size=0.5, location=np.add(model(tileset, "WALL").location, (1, -0.5, 2))
    )
    piece(tileset, "WALL").source.objects.link(bpy.context.active_object)
    bpy.ops.object.light_add(location=np.add(model(tileset, "POST").location, (0.5, 0, 4)))
    piece(tileset, "POST").source.objects.link(bpy.context.active_object)
    maze = generate(shape="HEX", width=4, height=4, levels=2, tileset=tileset)
    maze.location, maze.rotation_euler.z, maze.scale.x = (3, 4, 5), 0.5, scale
    expected, lamps, scenes = moments(shown(maze)), lights(maze), len(bpy.data.scenes)

    baked = bake(mode=mode, chunk_size=8)
    # Welding takes away one of each two faces that lie against each other.
    compared, tolerance = (8, 1e-4) if mode == "LINKED" else (7, 0.04)
    assert moments(shown(*baked))[:compared] == pytest.approx(expected[:compared], rel=tolerance)
    assert moments(shown(*baked))[7] == pytest.approx(expected[7], rel=0.1)
    assert np.allclose(lights(*baked), lamps, atol=0.11) and len(bpy.data.scenes) == scenes
    assert all(min(obj.matrix_world.to_scale()) > 0 and min(obj.scale) > 0 for obj in baked)
    assert not any(obj.modifiers or obj.data.copy().validate() for obj in meshes(baked))
    count, unique = len(meshes(baked)), len({obj.data for obj in meshes(baked)})
    assert {"LINKED": count > 100 > 10 > unique, "MESH": count == 1, "CHUNKS": 4 <= count == unique <= 9}[
        mode
    ]


def test_one_mesh_is_welded():
    maze = generate(width=3, height=3, tileset=create("CELLS"))
    separate = len(np.unique(shown(maze).reshape(-1, 3).round(3) + 0, axis=0))
    assert len(meshes(bake(mode="MESH"))[0].data.vertices) == separate


@pytest.mark.parametrize("mode", ["LINKED", "MESH"])
def test_custom_normals_turn_with_their_tiles(mode):
    tileset = create()
    wall = model(tileset, "WALL").data
    wall.shade_smooth()
    wall.normals_split_custom_set(
        [
            np.add(face.normal, (0, 0, 0.5)) / 1.118 if abs(face.normal.z) < 0.5 else face.normal
            for face in wall.polygons
            for _ in face.vertices
        ]
    )
    generate(width=2, height=2, tileset=tileset)
    pairs = [
        (face.normal, obj.data.corner_normals[face.loop_start].vector)
        for obj in meshes(bake(mode=mode))
        for face in obj.data.polygons
        if face.area > 11.9 and abs(face.normal.z) < 0.5
    ]
    assert pairs and all(
        np.allclose(np.add(flat, (0, 0, 0.5)) / 1.118, custom, atol=0.01) for flat, custom in pairs
    )


def test_a_second_bake_leaves_the_first():
    maze = generate(width=3, height=3)
    first = bake(collision="UNREAL")
    names, before = [obj.name for obj in first], shown(*first)
    maze.mazesmith.maze.seed = 5
    second = bake(collision="UNREAL")
    assert not set(first) & set(second) and not any("." in obj.name for obj in second)
    assert [obj.name for obj in first] == names and np.array_equal(shown(*first), before)
    ops.show_maze()
    assert maze.visible_get() and not maze.hide_render


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("engine", "pattern"),
    [("UNREAL", r"UCX_(.+)_\d\d+"), ("GODOT", r"(.+)_\d+-convcolonly"), ("UNITY", r"(.+)_\d+_Collider")],
)
def test_colliders_are_named_for_their_engine(engine, pattern, mode):
    generate("Sci-Fi Corridor", width=4, height=4, levels=2)
    baked = bake(mode=mode, collision=engine, chunk_size=8)
    colliders = [obj for obj in baked if obj.hide_render]
    owners = [bpy.data.objects[re.fullmatch(pattern, obj.name)[1]] for obj in colliders]
    assert len(colliders) > 20 and set(owners) <= set(meshes(baked)) - set(colliders)
    assert moments(shown(*colliders))[4:7] == pytest.approx((16.8, 16.8, 6.5))
    assert engine != "UNITY" or mode == "LINKED" or [obj.parent for obj in colliders] == owners


def import_again(path):
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.import_scene.gltf if path.suffix == ".glb" else bpy.ops.import_scene.fbx)(filepath=str(path))
    return list(bpy.context.scene.objects)


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
@pytest.mark.parametrize("mode", MODES)
def test_default_exports_have_every_tile_material_and_uv(mode, suffix, tmp_path):
    maze = generate("Sci-Fi Corridor", width=3, height=2, levels=2)
    baked = bake(mode=mode, chunk_size=8)
    bpy.data.objects.remove(maze)
    expected = moments(shown(*baked)), materials(baked), uv_area(baked)
    path = tmp_path / f"level{suffix}"
    (bpy.ops.export_scene.gltf if suffix == ".glb" else bpy.ops.export_scene.fbx)(filepath=str(path))
    objects = import_again(path)
    assert moments(shown(*objects)) == pytest.approx(expected[0], rel=2e-3)
    assert materials(objects) == expected[1] and uv_area(objects) == pytest.approx(expected[2], rel=2e-3)


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_export_for_engine_writes_that_level_alone(suffix, tmp_path):
    bpy.ops.mesh.primitive_monkey_add()
    maze = generate("Stone Dungeon", width=3, height=3, markers=True)
    bpy.data.objects["Maze Goal"]["next_level"] = "cellar"
    bpy.ops.object.empty_add(location=(4, 4, 0))
    chest = bpy.context.active_object
    chest.name, chest.parent, chest["gold"] = "Chest", maze, 30
    activate(maze)
    bpy.context.scene.unit_settings.scale_length, maze.location.x = 0.5, 100
    size, count, before = moments(shown(maze))[4:7], len(lights(maze)), data_blocks()

    path = tmp_path / "out" / f"level{suffix}"
    path.parent.mkdir()
    ops.export_engine(filepath=str(path), collision="UNREAL")
    assert data_blocks() == before and maze.visible_get() and list(path.parent.iterdir()) == [path]
    if suffix == ".glb":
        (length,) = struct.unpack_from("<I", path.read_bytes(), 12)
        document = json.loads(path.read_bytes()[20 : 20 + length])
        assert any("normalTexture" in material for material in document["materials"])

    objects = {obj.name.removeprefix("Maze_Baked_"): obj for obj in import_again(path)}
    assert not any("Suzanne" in name for name in objects) and "UCX_Maze_Baked_Mesh_00" in objects
    visible = meshes(obj for name, obj in objects.items() if not name.startswith("UCX"))
    assert moments(shown(*visible))[4:7] == pytest.approx(np.multiply(size, 0.5), rel=1e-3)
    assert len(lights(*objects.values())) == count > 0
    assert (objects["Goal"]["marker"], objects["Goal"]["next_level"], objects["Chest"]["gold"]) == (
        "goal",
        "cellar",
        30,
    )
    assert tuple(objects["Goal"].matrix_world.translation) == pytest.approx((4, 4, 0), abs=1e-3)
    assert sum(image.size[0] > 100 for image in bpy.data.images) >= 4


def test_a_bake_that_cannot_be_made_leaves_nothing(tmp_path):
    generate("Garden Hedge", width=250, height=250)
    before = data_blocks()
    for options, words in ({"mode": "LINKED"}, "objects"), ({"mode": "MESH"}, "faces"):
        with pytest.raises(RuntimeError, match=f"{words}, and may have"):
            ops.bake(**options)
    with pytest.raises(RuntimeError, match="folder that exists"):
        ops.export_engine(filepath=str(tmp_path / "no/level.glb"))
    assert data_blocks() == before


def test_a_bake_follows_the_users_own_nodes():
    maze = generate("Clean Blockout", width=2, height=2)
    graph = addon("graph").Graph(addon("graph").Graph.new_tree("Own"))
    real = graph.add("GeometryNodeRealizeInstances", {0: graph.geometry})
    balls = graph.add(
        "GeometryNodeInstanceOnPoints",
        {"Points": graph.add("GeometryNodeMeshLine"), "Instance": graph.add("GeometryNodeMeshIcoSphere")},
    )
    graph.finish(graph.add("GeometryNodeJoinGeometry", {0: [real, balls]}))
    maze.modifiers.new("Own", "NODES").node_group = graph.tree
    maze.modifiers.new("Bend", "SIMPLE_DEFORM")
    expected = moments(shown(maze))
    assert moments(shown(*bake())) == pytest.approx(expected, rel=1e-4)


def test_what_is_parented_to_the_maze_keeps_its_shape(tmp_path):
    maze, props = generate(width=2, height=2), bpy.data.collections.new("Props")
    objects = {
        name: bpy.data.objects.new(name, None if name == "Chest" else maze.data.copy())
        for name in ("Chest", "Lid", "Cutter", "Box")
    }
    props.objects.link(objects.pop("Box"))
    for obj, parent in zip(objects.values(), (maze, objects["Chest"], maze), strict=True):
        bpy.context.scene.collection.objects.link(obj)
        obj.parent, obj.location = parent, (0, 0, 5)
    objects["Chest"].instance_type, objects["Chest"].instance_collection, objects["Cutter"].hide_render = (
        "COLLECTION",
        props,
        True,
    )
    ops.bake()
    ops.export_engine(filepath=str(tmp_path / "level.glb"))
    ops.show_maze()
    assert [obj.hide_render for obj in objects.values()] == [False, False, True]
    found = {obj.name.removeprefix("Maze_Baked_"): obj for obj in import_again(tmp_path / "level.glb")}
    assert found["Lid"].parent == found["Chest_Mesh"].parent == found["Chest"] and "Cutter" not in found
    assert found["Lid"].matrix_world.translation.z == pytest.approx(10)


def test_a_child_keeps_the_aim_of_its_constraint():
    maze, lamp = (
        generate(width=2, height=2),
        bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "SPOT")),
    )
    bpy.context.scene.collection.objects.link(lamp)
    lamp.parent, lamp.location, lamp.constraints.new("TRACK_TO").target = maze, (5, 3, 4), maze
    bpy.context.view_layer.update()
    aimed = np.array(lamp.matrix_world)
    ops.bake()
    bpy.context.view_layer.update()
    (copy,) = (child for child in bpy.context.active_object.children if child.type == "LIGHT")
    assert np.allclose(copy.matrix_world, aimed, atol=1e-5)
