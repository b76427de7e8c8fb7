"""Files that belong together are replaced together, and no unrelated file is replaced."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import mazesmith as ms
from errors import assert_mentions, raises_error

TILESET_DIRECTORY = Path(__file__).parents[2] / "tile_library/maps/Countryside"


def make_tilemap(seed=1):
    return ms.tilemap(ms.TileSet.load(TILESET_DIRECTORY), width=3, height=2, seed=seed)


def read_tree(directory):
    return {
        str(path.relative_to(directory)): path.is_file() and path.read_bytes()
        for path in directory.rglob("*")
    }


def get_sheet_name(map_path):
    return json.loads(map_path.read_text())["tilesets"][0]["image"]


WRITERS = {
    "maze": lambda path: ms.maze().save(path),
    "dungeon job": lambda path: ms.Job.save(ms.dungeon(), path).result(),
    "batch": lambda path: ms.Job.batch({}, path.parent, 1, "tmj", stem="level").result(),
    "tile map": lambda path: make_tilemap().save(path),
}
each_writer = pytest.mark.parametrize("write_map", WRITERS.values(), ids=WRITERS)


@pytest.fixture
def map_path(tmp_path):
    return tmp_path / "level_1.tmj"


@each_writer
def test_unrelated_image_is_kept(write_map, map_path, tmp_path):
    (tmp_path / "level_1_tiles.png").write_text("artwork")
    (tmp_path / "level_1_tiles_2.png").mkdir()
    for _ in range(2):
        write_map(map_path)
        assert get_sheet_name(map_path) == "level_1_tiles_3.png"
    tree = read_tree(tmp_path)
    assert len(tree) == 4
    assert tree["level_1_tiles.png"] == b"artwork"
    assert tree["level_1_tiles_3.png"].startswith(b"\x89PNG")


@each_writer
def test_sheet_of_the_replaced_map_is_replaced(write_map, map_path, tmp_path):
    write_map(map_path)
    expected = read_tree(tmp_path)
    (tmp_path / "level_1_tiles.png").write_text("outdated")
    write_map(map_path)
    assert read_tree(tmp_path) == expected


@each_writer
def test_identical_sheet_is_reused(write_map, map_path, tmp_path):
    write_map(map_path)
    expected = read_tree(tmp_path)
    map_path.unlink()
    write_map(map_path)
    assert read_tree(tmp_path) == expected


@each_writer
@pytest.mark.parametrize(
    ("other_name", "other_text"),
    [
        ("copy.tmj", '{"tilesets": [{"image": "level_1_tiles.png"}]}'),
        ("shared.tsj", '{"image": "./level_1_tiles.png"}'),
        (
            "other.TMX",
            '<?xml version="1.0"?><map><tileset><image source="level_1_tiles.png"/></tileset></map>',
        ),
    ],
    ids=["tmj", "tsj", "tmx"],
)
def test_sheet_that_another_map_uses_is_kept(
    write_map, other_name, other_text, map_path, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_map(map_path)
    (tmp_path / "level_1_tiles.png").write_text("shared")
    (tmp_path / other_name).write_text(other_text)
    write_map(Path(map_path.name))
    assert (tmp_path / "level_1_tiles.png").read_text() == "shared"
    assert get_sheet_name(map_path) == "level_1_tiles_2.png"


def test_image_that_the_user_assigned_to_the_map_is_kept(map_path, tmp_path):
    map_path.write_text('{"tilesets": [{"image": "terrain.png"}]}')
    (tmp_path / "terrain.png").write_text("artwork")
    ms.maze().save(map_path)
    assert (tmp_path / "terrain.png").read_text() == "artwork"
    assert get_sheet_name(map_path) == "level_1_tiles.png"


@each_writer
def test_no_sheet_remains_when_the_map_cannot_be_written(write_map, map_path, tmp_path):
    map_path.mkdir()
    with raises_error("io", mentions=[map_path]):
        write_map(map_path)
    assert read_tree(tmp_path) == {map_path.name: False}


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_FSIZE")
def test_old_sheet_remains_when_only_the_new_sheet_fits_on_disk(map_path, tmp_path):
    make_tilemap().save(map_path)
    expected = read_tree(tmp_path)
    script = f"""
import resource, mazesmith as ms
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    ms.maze(width=100, height=100).save({str(map_path)!r})
except ms.Error as error:
    print(error.code, error)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert result.stdout.startswith("io "), result.stderr
    assert_mentions(result.stdout, [map_path])
    assert read_tree(tmp_path) == expected


def test_cell_images_are_replaced_together(tmp_path):
    make_tilemap(seed=1).save_cells(tmp_path)
    (tmp_path / "1_0.png").unlink()
    (tmp_path / "1_1.png").unlink()
    (tmp_path / "1_1.png").mkdir()
    before = read_tree(tmp_path)
    with raises_error("io", mentions=["1_1.png"]):
        make_tilemap(seed=2).save_cells(tmp_path)
    assert read_tree(tmp_path) == before

    (tmp_path / "1_1.png").rmdir()
    make_tilemap(seed=2).save_cells(tmp_path)
    after = read_tree(tmp_path)
    assert sorted(after) == [f"{x}_{y}.png" for x in range(3) for y in range(2)]
    assert after["0_0.png"] != before["0_0.png"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and symbolic links")
def test_replacement_keeps_permissions_and_symbolic_links(tmp_path):
    target = tmp_path / "target.json"
    target.touch()
    ms.maze().save(tmp_path / "new.json")
    assert (tmp_path / "new.json").stat().st_mode == target.stat().st_mode

    target.chmod(0o640)
    link = tmp_path / "link.json"
    link.symlink_to(target)
    ms.maze().save(link)
    assert link.is_symlink()
    assert target.stat().st_mode & 0o777 == 0o640
    assert ms.load(target) == ms.maze()
