"""Pickling, copying, warnings, and Ctrl-C while numpy is imported."""

import copy
import multiprocessing
import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import mazesmith as ms
from errors import issues_warning
from solids import triangles

TILESET_DIRECTORY = Path(__file__).parents[2] / "tile_library/maps/Countryside"


def make_results():
    layout = ms.maze(width=4, height=3)
    dungeon = ms.dungeon(locks=1)
    tileset = ms.TileSet.starter()
    meshes = [tileset.plain(tile.slot) for tile in tileset.tiles]
    return [
        layout,
        layout.walls,
        layout.wall_lines(),
        layout.wall_pieces(),
        layout.walk(),
        layout.mesh(),
        layout.place(tileset),
        ms.maze(shape="circle", rings=3).mesh(topology="per_cell", distance_color=True),
        dungeon.rooms[1],
        dungeon.locks[0],
        dungeon.scatter(),
        ms.tilemap(ms.TileSet.load(TILESET_DIRECTORY), width=4, height=4),
        tileset,
        tileset.tiles[0],
        tileset.inspect([(3 * mesh.positions, triangles(mesh)) for mesh in meshes])[0],
        ms.marble(shape="hex", size_x=61.5, ball=5, seed=3),
        ms.marble(form="cylinder", size_x=40, size_y=30, ball=4),
    ]


def assert_same_value(actual, expected):
    assert type(actual) is type(expected)
    if isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(actual, expected, strict=True)
    elif isinstance(expected, dict):
        assert actual.keys() == expected.keys()
        for key in expected:
            assert_same_value(actual[key], expected[key])
    elif type(expected).__module__ == "mazesmith" and not isinstance(
        expected, ms.Layout | ms.TileSet | ms.TileMap
    ):
        for name in dir(expected):
            if not name.startswith("_") and not callable(getattr(expected, name)):
                assert_same_value(getattr(actual, name), getattr(expected, name))
    else:
        assert actual == expected


def test_every_result_class_pickles_and_copies():
    results = make_results()
    classes = {value for value in vars(ms).values() if isinstance(value, type)}
    assert classes - {type(result) for result in results} == {ms.Error, ms.Warning, ms.Job, ms.LayoutSpace}
    for result in results:
        for protocol in 2, pickle.HIGHEST_PROTOCOL:
            assert_same_value(pickle.loads(pickle.dumps(result, protocol)), result)
        assert_same_value(copy.copy(result), result)
        assert_same_value(copy.deepcopy(result), result)


def test_deep_copy_owns_its_arrays():
    mesh = ms.maze().mesh()
    assert not np.shares_memory(copy.deepcopy(mesh).positions, mesh.positions)


def test_results_cross_a_process_boundary():
    results = make_results()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        returned = executor.submit(list, results).result(timeout=60)
    for actual, expected in zip(returned, results, strict=True):
        assert_same_value(actual, expected)


INTERRUPT_SCRIPT = """
import signal, sys
import mazesmith as ms

class InterruptingFinder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
layout = ms.maze()
tilemap = ms.tilemap(ms.TileSet.load(sys.argv[1]), width=2, height=2)
assert "numpy" not in sys.modules
sys.meta_path.insert(0, InterruptingFinder())
try:
    {call}
except KeyboardInterrupt:
    print("interrupted")
print(layout.centers.shape)
"""


@pytest.mark.parametrize("module", ["numpy", "numpy.linalg"])
@pytest.mark.parametrize(
    "call",
    [
        "layout.solve()",
        "layout.mesh()",
        "ms.maze(mask=[[1, 1]])",
        "layout.filled",
        "tilemap.tiles",
        "tilemap.pixels()",
        "tilemap.pictures()",
    ],
)
def test_ctrl_c_during_the_first_array_call_raises_keyboard_interrupt(call, module):
    script = INTERRUPT_SCRIPT.format(call=call, module=module)
    result = subprocess.run(
        [sys.executable, "-c", script, TILESET_DIRECTORY], capture_output=True, text=True, timeout=60
    )
    assert (result.stdout, result.stderr) == ("interrupted\n(400, 3)\n", "")


def test_remarks_of_a_reader_are_warnings(tmp_path):
    path = tmp_path / "round.png"
    ms.maze(shape="circle", rings=4).save(path)
    with issues_warning("no_lattice"):
        ms.load(path)
    with issues_warning("no_lattice"):
        ms.loads(path.read_bytes())


def test_remarks_of_the_generator_are_not_repeated_on_load():
    with issues_warning("route_length_missed"):
        layout = ms.maze(mask=[[1, 1, 0, 1, 1]], route_length=50)
    assert layout.remarks
    with warnings.catch_warnings(action="error"):
        assert ms.loads(layout.dumps("json")).remarks == layout.remarks
