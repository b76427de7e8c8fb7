"""Create and Test, and dressing a maze in the result."""

import math
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

import mazesmith as ms
from meshes import activate, addon, data_blocks, generate, lights, moments, shown, values

SAMPLES = Path("../shared/samples/blend-tiles").absolute()
ops = bpy.ops.mazesmith


def create(scheme="WALLS", **sizes):
    ops.tiles_create(scheme=scheme, **sizes)
    return bpy.context.scene.mazesmith.tileset


def piece(tileset, slot):
    """The first of a slot, which becomes the active one."""
    data = tileset.mazesmith
    data.active = next(
        number for number, own in enumerate(data.pieces) if own.slot == slot and not own.removed
    )
    return data.pieces[data.active]


def model(tileset, slot):
    return piece(tileset, slot).source.objects[0]


def report(tileset):
    ops.tiles_test()
    return {
        (tileset.mazesmith.pieces[problem.piece].slot, problem.defect, problem.side)
        for problem in tileset.mazesmith.problems
    }


def assert_walls_match(maze, height=0.5):
    """Asks Blender's ray caster about each wall and passage of the layout."""
    layout, look = ms.Layout.from_bytes(maze.mazesmith.layout), addon("maze_object").built(maze).look
    triangles = shown(maze) - np.array(maze.location)
    tree = BVHTree.FromPolygons(
        triangles.reshape(-1, 3).tolist(), np.arange(triangles.size // 3).reshape(-1, 3).tolist()
    )
    scale = (look["cell_size"], look["cell_size"], look["wall_height"] + look["floor_thickness"])
    eyes = [Vector(eye) for eye in layout.centers * scale + (0.01, 0.02, height * look["wall_height"])]
    plain = set(range(layout.cell_count)) - set(layout.stairs.ravel()) - set(np.flatnonzero(layout.filled))
    for pairs, is_blocked in (layout.passages, False), (layout.walls.cells, True):
        for a, b in (pair for pair in pairs if set(pair) <= plain):
            line = eyes[b] - eyes[a]
            assert (tree.ray_cast(eyes[a], line, line.length)[0] is not None) == is_blocked, (a, b)
    for cell in plain:
        distance = tree.ray_cast(eyes[cell], (0, 0, -1))[3]
        assert distance == pytest.approx(height * look["wall_height"], abs=0.06), cell


@pytest.mark.parametrize("scheme", ["WALLS", "CELLS", "BLOCKS"])
def test_a_new_set_passes_its_test_and_dresses_a_maze(scheme):
    maze = generate(width=7, height=6, levels=2, center_room=3, markers=True)
    layout, tileset = maze.mazesmith.layout, create(scheme)
    assert all(own.guide.data.edges and own.label.data.body for own in tileset.mazesmith.pieces)
    assert report(tileset) == set()
    used = {tile for test in tileset.mazesmith.tests.objects for tile in values(test.data, "tile")}
    assert used - {-1} == set(range(len(tileset.mazesmith.pieces)))

    maze.mazesmith.maze.tileset = tileset
    assert maze.mazesmith.layout == layout
    assert_walls_match(maze)
    assert tuple(bpy.data.objects["Maze Goal"].location) == pytest.approx((24, 20, 4.7))
    maze.mazesmith.maze.tileset = None
    assert not maze.modifiers and maze.dimensions.x == pytest.approx(14.2)


def test_mazes_follow_edits_to_the_pieces():
    tileset = create()
    ops.tiles_test()
    test = bpy.data.objects["Tiles Test Maze"]
    assert shown(test)[..., 2].max() == pytest.approx(3.1)
    model(tileset, "POST").scale.z = 2
    assert shown(test)[..., 2].max() == pytest.approx(6.2)
    model(tileset, "POST").name = piece(tileset, "POST").source.name = "A renamed post"
    piece(tileset, "POST").offset.z = 1
    assert shown(test)[..., 2].max() == pytest.approx(7.2)

    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    lamp.location = model(tileset, "DOOR").location + Vector((0, 0, 2))
    piece(tileset, "DOOR").source.objects.link(lamp)
    assert [light[2] for light in lights(test)] == [2] * 4


def test_a_piece_that_is_deleted_leaves_no_hole():
    tileset = create("CELLS")
    maze = generate(width=6, height=6, tileset=tileset)
    bpy.data.objects.remove(model(tileset, "TURN"))
    bpy.data.collections.remove(piece(tileset, "STRAIGHT").source)
    bpy.data.objects.remove(piece(tileset, "DEAD_END").guide)
    bpy.context.view_layer.update()
    assert_walls_match(maze)
    assert report(tileset) == {("TURN", "missing", ""), ("STRAIGHT", "missing", "")}
    piece(tileset, "TURN")
    ops.piece_model()
    assert report(tileset) == {("STRAIGHT", "missing", "")}


def test_variants_are_added_weighted_and_removed():
    tileset = create()
    maze = generate(tileset=tileset)
    original = model(tileset, "WALL")
    ops.piece_add()
    variant = tileset.mazesmith.pieces[-1]
    variant.weight = 3
    assert variant.source.objects[0].data != original.data and report(tileset) == set()
    tiles = values(maze.data, "tile")
    assert (tiles == len(tileset.mazesmith.pieces) - 1).sum() / (tiles == 0).sum() == pytest.approx(
        3, rel=0.3
    )
    piece(tileset, "WALL")
    ops.piece_remove()
    assert 0 not in values(maze.data, "tile") and original.name in bpy.context.scene.objects
    assert_walls_match(maze)


def flip(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    bmesh.ops.reverse_faces(mesh, faces=mesh.faces)
    mesh.to_mesh(obj.data)


def test_each_kind_of_defect_is_reported_and_fixes_touch_only_fits():
    tileset = create("CELLS")
    bpy.data.objects.remove(model(tileset, "NO_PATH"))
    model(tileset, "STRAIGHT").scale.y = 0.8
    flip(model(tileset, "FOUR_WAY"))
    model(tileset, "TURN").rotation_euler.z = math.pi / 2
    for vertex in model(tileset, "DEAD_END").data.vertices:
        vertex.co.x *= 0.7 if 1.7 < abs(vertex.co.x) < 1.9 else 1
    unfixable = {("NO_PATH", "missing", ""), ("FOUR_WAY", "flipped", ""), ("DEAD_END", "seam", "-Y")}
    fixable = {
        (slot, defect, side)
        for slot, defect in (("STRAIGHT", "size"), ("TURN", "opening"))
        for side in ("+Y", "-Y")
    }
    assert report(tileset) == unfixable | fixable

    ops.piece_select(piece=tileset.mazesmith.problems[-1].piece)
    assert bpy.context.selected_objects == [model(tileset, "FOUR_WAY")]
    objects = [obj for own in tileset.mazesmith.pieces for obj in own.source.objects]
    before = shown(*objects)
    ops.tiles_fix()
    assert report(tileset) == unfixable and np.array_equal(shown(*objects), before)
    assert_walls_match(generate(width=5, height=5, tileset=tileset))


def make_kit(scheme):
    """Corner pivots, a scale of 0.01, lying on its back, in parented parts, far from the origin."""
    described, kit = ms.TileSet.starter(scheme), bpy.data.collections.new("Kit")
    bpy.context.scene.collection.children.link(kit)
    slots = next(own["slots"] for own in ms.schemes() if own["name"] == scheme)
    for number, slot in enumerate(own["name"] for own in slots if own["required"] or own["name"] == "stair"):
        arrays, parts = described.plain(slot), []
        faces = [face.tolist() for face in np.split(arrays.corner_verts, arrays.face_starts[1:])]
        for name, own in (f"SM_{slot.title()}_01", faces[:6]), (f"Part {number}", faces[6:]):
            if own:
                parts.append(bpy.data.objects.new(name, bpy.data.meshes.new(name)))
                parts[-1].data.from_pydata((arrays.positions + np.array((2, 2, 0))).tolist(), [], own)
                kit.objects.link(parts[-1])
        parts[0].matrix_basis = Matrix.LocRotScale(
            (900 + number, -700, 40), Matrix.Rotation(math.pi / 2, 3, "X"), (0.01,) * 3
        )
        for part in parts[1:]:
            part.parent = parts[0]
    return kit


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("scheme", ["walls", "cells", "blocks"])
def test_a_bought_kit_works_unedited(scheme, linked, tmp_path):
    kit = make_kit(scheme)
    if linked:
        bpy.data.libraries.write(str(tmp_path / "kit.blend"), {kit})
        bpy.ops.wm.read_homefile(use_empty=True)
        with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, taken):
            taken.collections = ["Kit"]
        kit = taken.collections[0]
        bpy.context.scene.collection.children.link(kit)
    before = shown(*kit.objects)
    for obj in kit.objects:
        obj.select_set(True)
    ops.tiles_from_kit()
    tileset = bpy.context.scene.mazesmith.tileset
    assert tileset.mazesmith.scheme == scheme.upper()
    assert (tileset.mazesmith.cell_size, tileset.mazesmith.wall_height) == pytest.approx((4, 3), abs=0.02)
    assert report(tileset) == set() and np.array_equal(shown(*kit.objects), before)
    assert_walls_match(generate(width=5, height=5, levels=2, tileset=tileset))

    ops.tiles_export()
    bpy.ops.wm.read_homefile(use_empty=True)
    (tmp_path / "kit.blend").unlink(missing_ok=True)
    assert_walls_match(generate("Kit Tiles", width=5, height=5, levels=2))


def test_objects_and_collections_are_assigned_by_hand():
    tileset = create()
    bpy.ops.mesh.primitive_cube_add(location=(50, 60, 7), rotation=(0, 0, 0.4), scale=(0.05, 1, 0.75))
    slab = bpy.context.active_object
    piece(tileset, "WALL")
    ops.piece_assign()

    bpy.ops.mesh.primitive_cylinder_add(radius=30, depth=300, location=(-20, 0, 0))
    pillar = bpy.data.collections.new("Pillar")
    bpy.context.scene.collection.children.link(pillar)
    pillar.objects.link(bpy.context.active_object)
    bpy.context.active_object.select_set(False)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[
        "Pillar"
    ]
    piece(tileset, "POST")
    ops.piece_assign()
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection

    assert report(tileset) == set() and tuple(piece(tileset, "POST").scale) == pytest.approx((0.01,) * 3)
    maze = generate(width=4, height=4, tileset=tileset)
    assert_walls_match(maze)
    piece(tileset, "POST").stand_in.location.z += 5
    assert shown(maze)[..., 2].max() == pytest.approx(8, abs=0.01) and tuple(slab.location) == (50, 60, 7)
    with pytest.raises(RuntimeError, match="belongs to a maze"):
        ops.piece_assign()


@pytest.mark.skipif(not SAMPLES.exists(), reason="the sample tile sets are not beside the repository")
@pytest.mark.parametrize(("name", "count"), [("tile_rounded2", 12), ("tile_rounded6", 6)])
def test_the_ultimaze_sets_import_and_line_up(name, count):
    ops.tiles_from_file(filepath=str(SAMPLES / f"{name}.blend"))
    tileset = bpy.context.scene.mazesmith.tileset
    assert sum(bool(own.source) for own in tileset.mazesmith.pieces) == count and report(tileset) == set()
    assert (tileset.mazesmith.cell_size, tileset.mazesmith.wall_height) == (2, 1)
    assert_walls_match(generate(width=7, height=7, braid=0.3, tileset=tileset))


def test_a_kit_with_no_telling_names_leaves_nothing_behind():
    bpy.ops.mesh.primitive_monkey_add()
    before = data_blocks()
    with pytest.raises(RuntimeError, match="says which piece it is"):
        ops.tiles_from_kit()
    assert data_blocks() == before


def test_a_set_that_cannot_dress_the_shape_has_no_effect():
    maze = generate("Sci-Fi Corridor", width=4, height=4)
    maze.mazesmith.maze.shape = "HEX"
    assert not maze.modifiers and "tile" not in maze.data.attributes
    with pytest.raises(RuntimeError, match="needs square cells"):
        ops.tiles_use(name="Desert Temple")
    ops.tiles_use(name="Clean Blockout")
    assert_walls_match(maze, height=0.3)


def test_stretching_keeps_the_mazes_own_sizes():
    maze = generate("Clean Blockout", width=4, height=4, cell_size=1, wall_height=6, entrance="NONE")
    assert moments(shown(maze))[4:7] == pytest.approx((16.55, 16.55, 3.26))
    maze.mazesmith.maze.stretch = True
    assert moments(shown(maze))[4:7] == pytest.approx((16.55 / 4, 16.55 / 4, 6.52))


def test_moving_a_tile_by_hand_stops_live_rebuilding():
    maze = generate("Sci-Fi Corridor", width=3, height=3)
    maze.mazesmith.maze.seed = 2
    assert not maze.mazesmith.edited
    maze.data.vertices[0].co.z = 9
    maze.mazesmith.maze.seed = 3
    assert maze.mazesmith.edited and maze.data.vertices[0].co.z == 9


def test_generate_from_a_test_maze_makes_an_ordinary_one():
    tileset = create()
    ops.tiles_test()
    test = bpy.data.objects["Tiles Test Maze"]
    layout = test.mazesmith.layout
    activate(test)
    ops.preset_apply(name="Sphere")
    assert test.mazesmith.layout == layout and test.mazesmith.maze.tileset == tileset
    ops.generate_maze("INVOKE_DEFAULT")
    assert not bpy.context.active_object.modifiers


def test_a_kit_may_be_moved_and_duplicated_and_its_colliders_stay_out():
    kit = make_kit("walls")
    wall, pieces = bpy.data.objects["SM_Wall_01"], bpy.data.collections.new("Wall")
    kit.children.link(pieces)
    kit.objects.unlink(wall)
    collider = wall.copy()
    collider.name, collider.scale = "UCX_SM_Wall_01", wall.scale * 3
    for obj in wall, collider:
        pieces.objects.link(obj)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children["Kit"]
    ops.tiles_from_kit()
    tileset = bpy.context.scene.mazesmith.tileset
    maze = generate(width=3, height=3, tileset=tileset)
    before = shown(maze)
    assert report(tileset) == set()
    activate(wall)
    bpy.ops.object.duplicate()
    wall.location.x -= 20
    bpy.context.view_layer.update()
    assert np.allclose(shown(maze), before, atol=0.02)
    wall.hide_render = True
    activate(maze)
    with pytest.raises(RuntimeError, match="Wall is disabled in renders"):
        ops.bake()


def test_a_copy_of_the_scene_has_a_set_of_its_own():
    tileset = create()
    maze, original = generate(width=2, height=2, tileset=tileset), bpy.context.scene
    bpy.ops.scene.new(type="FULL_COPY")
    copy = next(own for own in addon("tiles.model").all_sets() if own != tileset)
    model(copy, "WALL").scale.z = piece(copy, "WALL").weight = 3
    bpy.context.window.scene = original
    assert shown(maze)[..., 2].max() == pytest.approx(3.1) and copy.mazesmith.nodes != tileset.mazesmith.nodes


def test_a_variant_takes_its_cutter_along_and_a_deleted_guide_comes_back():
    tileset = create()
    bpy.ops.mesh.primitive_cube_add(size=1, location=model(tileset, "WALL").location + Vector((0, 0, 1.5)))
    model(tileset, "WALL").modifiers.new("Window", "BOOLEAN").object = bpy.context.active_object
    ops.piece_add()
    assert (
        len(shown(tileset.mazesmith.pieces[-1].source.objects[0])) == len(shown(model(tileset, "WALL"))) > 12
    )
    activate(piece(tileset, "POST").guide)
    bpy.ops.object.delete()
    ops.piece_select(piece=1, handle=True)
    assert bpy.context.selected_objects == [piece(tileset, "POST").guide]
