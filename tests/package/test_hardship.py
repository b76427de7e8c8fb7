"""A cap on memory, a full disk and a folder that cannot be written."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limits are set in Linux's way")

START = """
import os, pathlib, resource, signal, sys, time, numpy, mazesmith as ms
maps = ms.TileSet.load(sys.argv[1])
"""
WRITES = [
    *(f"ms.maze().save('old.{kind}')" for kind in ("json", "png", "svg", "stl", "tmj")),
    "ms.puzzle_book('old.pdf', count=3)",
    "ms.marble().save('old.stl')",
    "ms.tilemap(maps).save('old.png')",
]


def run(script, folder, request):
    maps = request.config.rootpath / "tile_library/maps/Countryside"
    return subprocess.check_output(
        [sys.executable, "-c", START + script, maps], cwd=folder, text=True, timeout=60
    )


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("ms.maze(width=100_000, height=100_000)", "limit"),
        ("ms.maze(width=15_000, height=15_000, algorithm='kruskal')", "out_of_memory"),
        ("ms.maze(shape='voronoi', width=5000, height=5000)", "limit"),
        ("ms.maze(endless=True, chunks=(9999, 9999))", "limit"),
        ("ms.maze(width=5000, height=5000).mesh()", "limit"),
        ("ms.maze(width=3000, height=3000).mesh()", "limit"),
        ("ms.maze(width=500, height=500).dumps('png', pixels=4000)", "limit"),
        ("ms.dungeon(rooms=10**9)", "invalid_parameter"),
        ("ms.tilemap(maps, width=10**5, height=10**5)", "limit"),
        ("ms.tilemap(maps, width=300, height=300).pixels()", "limit"),
        ("ms.marble(size_x=5000, size_y=5000, ball=1)", "limit"),
    ],
)
def test_an_oversized_request_is_refused_under_two_gigabytes(call, code, tmp_path, request):
    script = f"""
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
try:
    {call}
except ms.Error as error:
    print(error.code)
"""
    assert run(script, tmp_path, request).strip() == code


@pytest.mark.parametrize("call", WRITES)
@pytest.mark.parametrize(
    "hardship",
    [
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))",
        "os.chmod('.', 0o555); os.geteuid() or os.seteuid(65534)",
    ],
    ids=["full", "read-only"],
)
def test_a_file_that_cannot_be_written_stays_as_it_was(hardship, call, tmp_path, request):
    (old := tmp_path / call.split("'")[1]).write_text("mine")
    script = f"""
{hardship}
try:
    {call}
except ms.Error as error:
    print(error.code)
"""
    assert run(script, tmp_path, request).strip() == "io"
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "mine")
