import itertools
import re
from pathlib import Path

import bpy
import numpy as np
import pytest

import mazesmith as ms
from meshes import ADDON, addon, assert_solid, data_blocks, evaluated, positions, values
from stage import generate

SHAPES = ["SQUARE", "HEX", "CIRCLE", "TRIANGLE", "OCTAGON", "VORONOI"]


def test_generate_makes_the_librarys_maze_at_the_cursor():
    bpy.context.scene.cursor.location = (1, 2, 3)
    maze = generate(width=7, seed=5, bias=0.3, algorithm="PRIM")
    assert tuple(maze.location) == (1, 2, 3) and maze.select_get()
    assert np.array_equal(
        positions(maze), ms.maze(width=7, seed=5, bias=0.3, algorithm="prim").mesh().positions
    )
    assert [slot.name for slot in maze.material_slots] == [
        f"Maze Brick {slot}" for slot in ("Wall", "Wall Top", "Floor")
    ]
    assert maze.data.uv_layers.active.active_render


def test_a_seed_gives_the_same_maze_in_every_blender():
    layout = ms.Layout.from_bytes(generate(width=4, height=3, seed=11).mazesmith.layout)
    assert layout.solve().tolist() == [0, 1, 2, 3, 7, 11]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("topology", ["MERGED", "PER_CELL"])
@pytest.mark.parametrize(("floor", "ceiling"), [(True, False), (False, False), (True, True), (False, True)])
def test_blender_finds_the_mesh_solid(shape, topology, floor, ceiling):
    maze = generate(shape=shape, topology=topology, floor=floor, ceiling=ceiling, width=9, height=6, rings=6)
    assert_solid(maze.data)
    parts = {1} | ({0} if floor else set()) | ({3} if ceiling else {2})
    assert set(values(maze.data, "part")) == parts


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("topology", ["MERGED", "PER_CELL"])
@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "KRUSKAL", "rooms": 4}, {"algorithm": "BREADTH_FIRST"}], ids=str
)
def test_bevel_is_clean_and_not_clamped_away(shape, topology, options):
    maze = generate(shape=shape, topology=topology, **options)
    bevel = maze.modifiers.new("Bevel", "BEVEL")
    bevel.width, bevel.segments = 0.03, 2
    mesh = evaluated(maze).data
    assert assert_solid(mesh) == pytest.approx(assert_solid(maze.data), rel=0.005)
    heights = values(mesh, "position", "vector", 3)[:, 2]
    assert 2 - heights[heights > 1].min() == pytest.approx(0.03, rel=0.1)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_entrance_and_exit_are_real_gaps(shape):
    maze = generate(shape=shape, width=5, height=5, rings=5, show_route=True)
    points = [point.co.xyz for point in maze.children[0].data.splines[0].points]
    assert all(not maze.ray_cast(a, b - a, distance=(b - a).length)[0] for a, b in itertools.pairwise(points))
    # The route begins and ends beyond the slab.
    assert [maze.ray_cast(points[index], (0, 0, -1))[0] for index in (0, len(points) // 2, -1)] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(("width", "height"), [(10, 10), (11, 10), (11, 11)])
def test_full_blocks_have_a_rim_of_one_block_and_their_size_is_shown(width, height):
    maze = generate(width=width, height=height, cell_size=2, wall_thickness=1, entrance="NONE")
    left, front, _ = positions(maze).min(axis=0) + 0.5
    is_wall = np.array(
        [
            [maze.ray_cast((left + x, front + y, 9), (0, 0, -1))[1].z > 1 for x in range(2 * width + 1)]
            for y in range(2 * height + 1)
        ]
    )
    assert is_wall[[0, -1]].all() and is_wall[:, [0, -1]].all() and not is_wall[1::2, 1::2].any()
    shown = addon("sidebar.widgets").lengths(bpy.context.scene, maze.dimensions.xy)
    assert shown == f"{2 * width + 1} m \N{MULTIPLICATION SIGN} {2 * height + 1} m"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"wall_thickness": 3}, "Thickness"),
        ({"width": 9000, "height": 9000}, "a mesh may have"),
        ({"width": 90_000, "height": 90_000}, "Width"),
        ({"shape": "CIRCLE", "algorithm": "DUBE"}, "dube"),
        ({"entrance": "CHOSEN", "goal": (50, 0)}, "Goal"),
        ({"bias": float("nan")}, "X/Y Bias"),
    ],
)
def test_bad_settings_are_named_and_leave_nothing_behind(settings, words):
    before = data_blocks()
    with pytest.raises(RuntimeError, match=words):
        generate(**settings)
    assert data_blocks() == before


def test_every_parameter_is_a_field_with_a_tooltip():
    fields = bpy.context.scene.mazesmith.maze.bl_rna.properties
    declared = ms.parameters()
    named = {
        own["name"]: own
        for group in ("maze", "look", "route")
        for own in declared[group]
        if own["kind"] not in ("mask", "list")
    }
    for name, parameter in (
        named | {"tile_seed": declared["dressing"][0], "stretch": declared["dressing"][1]}
    ).items():
        field = fields[name]
        assert field.description == parameter["description"] and not field.is_animatable


def test_enabling_breaks_no_policy():
    import addon_utils

    assert ADDON not in addon_utils._extensions_warnings_get()


@pytest.mark.parametrize("page", ["blender", "tiles", "tile-sets", "engines", "files", "dungeons"])
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", Path(f"docs/{page}.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples), {})
    assert any(obj.mazesmith.kind == "MAZE" for obj in bpy.data.objects)


def test_an_error_names_the_panels_labels():
    settings = generate().mazesmith.maze
    settings.wall_thickness = 2.5
    _, message = addon("recipe").Request.of(settings).check()
    labels = [settings.bl_rna.properties[name].name for name in ("wall_thickness", "cell_size")]
    assert all(label in message for label in labels) and "_" not in message
