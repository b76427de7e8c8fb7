"""Written files contain no absolute path, and the command replaces related files together."""

import base64
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pypdf
import pytest
from PIL import Image, ImageFont

import mazesmith as ms

ROOT = Path(__file__).parents[2]
PRIVATE_NAME = "private-user-directory"
FORMATS = {entry["name"]: entry["extension"] for entry in ms.formats()}
DUNGEON_FORMATS = {"json", "dungeon", "bytes", "png", "svg", "pdf", "glb", "tmj", "uvtt"}
MAZE_FORMATS = FORMATS.keys() - {"dungeon", "bytes"}
TILEMAP_FORMATS = ["json", "png", "jpg", "webp", "tmj"]
ABSOLUTE_PATH = re.compile(rb"""(^|[\s"'(=>])(/[\w.-]+/|[A-Za-z]:[\\/])|file:/""")


def run_command(*arguments, exit_code=0, stdin_text=None):
    command = [os.environ["MAZESMITH_COMMAND"], *map(str, arguments)]
    result = subprocess.run(command, input=stdin_text, capture_output=True, encoding="utf-8", timeout=60)
    assert result.returncode == exit_code, result.stderr
    return result


@pytest.fixture
def input_directory(tmp_path):
    directory = tmp_path / PRIVATE_NAME / "input"
    shutil.copytree(ROOT / "tile_library/maps/Countryside", directory / "tiles")
    (directory / "font.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    Image.new("L", (4, 4)).save(directory / "mask.png")
    (directory / "mesh.obj").write_text("v 0 0 0\nv 9 0 0\nv 0 0 9\nv 9 0 9\nf 1 3 2\nf 2 3 4\n")
    (directory / "recipe.json").write_text('{"width": 4, "height": 4}')
    ms.maze(width=4, height=4).save(directory / "maze.txt", "blocks")
    return directory


@pytest.fixture
def output_directory(tmp_path):
    directory = tmp_path / PRIVATE_NAME / "output"
    directory.mkdir(parents=True)
    return directory


def decode_contents(path):
    """Yield the file's bytes and whatever is compressed or encoded in them."""
    yield path.read_bytes()
    if path.suffix == ".pdf":
        reader = pypdf.PdfReader(path)
        for number in reader.xref[0]:
            pdf_object = reader.get_object(number)
            yield pdf_object.get_data() if hasattr(pdf_object, "get_data") else repr(pdf_object).encode()
    elif path.suffix == ".uvtt":
        yield base64.b64decode(json.loads(path.read_text())["image"])
    elif path.suffix in {".png", ".jpg", ".webp"}:
        with Image.open(path) as image:
            image.load()
            yield repr(image.info).encode()


def assert_no_absolute_path(output_directory):
    paths = [path for path in output_directory.rglob("*") if path.is_file()]
    assert {path.suffix[1:] for path in paths} == set(FORMATS.values())
    forbidden = [
        text.encode(encoding)
        for text in (PRIVATE_NAME, f"{ROOT}{os.sep}")
        for encoding in ("utf-8", "utf-16-be")
    ]
    text_extensions = {entry["extension"] for entry in ms.formats() if entry["is_text"]}
    for path in paths:
        for contents in decode_contents(path):
            assert not [text for text in forbidden if text in contents], path
        if path.suffix[1:] in text_extensions:
            without_base64 = re.sub(rb'"[A-Za-z0-9+/]{16,}=*"', b"", path.read_bytes())
            assert not ABSOLUTE_PATH.search(without_base64), path


def test_python_writes_no_absolute_path(input_directory, output_directory):
    layouts = {
        "maze": (ms.maze(width=4, height=4), MAZE_FORMATS),
        "loaded": (ms.load(input_directory / "maze.txt"), MAZE_FORMATS),
        "dungeon": (ms.dungeon(rooms=3), DUNGEON_FORMATS),
    }
    for stem, (layout, format_names) in layouts.items():
        for name in format_names:
            layout.save(output_directory / f"{stem}_{name}.{FORMATS[name]}", name)
    for name in MAZE_FORMATS:
        ms.Job.batch({"width": 4, "height": 4}, output_directory / name, 2, name).result()
    tilemap = ms.tilemap(ms.TileSet.load(input_directory / "tiles"), width=2, height=2)
    for name in TILEMAP_FORMATS:
        tilemap.save(output_directory / f"tilemap.{name}")
    tilemap.save_cells(output_directory / "cell_images")
    (output_directory / "tileset.json").write_text(tilemap.tileset.to_json())
    for name in "stl", "obj", "glb":
        ms.marble(size_x=30, size_y=30).save(output_directory / f"marble.{name}")
    ms.puzzle_book(output_directory / "book.pdf", count=2, font=str(input_directory / "font.ttf"))
    assert_no_absolute_path(output_directory)


def test_command_writes_no_absolute_path(input_directory, output_directory):
    recipe = ["--recipe", input_directory / "recipe.json"]
    sources = {
        "maze": (["maze", *recipe], MAZE_FORMATS),
        "batch": (["maze", *recipe, "--count", 2], MAZE_FORMATS),
        "masked": (["maze", "--mask", input_directory / "mask.png"], ["json", "svg"]),
        "surface": (["maze", "--on", input_directory / "mesh.obj"], ["json", "obj", "glb"]),
        "converted": (["convert", input_directory / "maze.txt"], MAZE_FORMATS),
        "dungeon": (["dungeon", "--rooms", 3], DUNGEON_FORMATS),
        "tilemap": (
            ["tilemap", input_directory / "tiles", *recipe, "--cells", output_directory],
            TILEMAP_FORMATS,
        ),
    }
    for stem, (arguments, format_names) in sources.items():
        for name in format_names:
            run_command(
                *arguments, "--format", name, "-o", output_directory / f"{stem}_{name}.{FORMATS[name]}"
            )
    run_command("marble", "--size-x", 30, "--size-y", 30, "-o", output_directory / "marble.glb")
    run_command(
        "book", "--count", 2, "--font", input_directory / "font.ttf", "-o", output_directory / "book.pdf"
    )
    assert_no_absolute_path(output_directory)


def test_command_keeps_an_unrelated_tile_sheet(tmp_path):
    (tmp_path / "level_tiles.png").write_text("artwork")
    run_command("dungeon", "-o", tmp_path / "level.tmj")
    assert (tmp_path / "level_tiles.png").read_text() == "artwork"
    assert json.loads((tmp_path / "level.tmj").read_text())["tilesets"][0]["image"] == "level_tiles_2.png"


def test_command_writes_nothing_when_one_file_fails(input_directory, output_directory):
    map_path = output_directory / "level.tmj"
    map_path.mkdir()
    tilemap = ["tilemap", input_directory / "tiles", "--width", 2, "--height", 2]
    for arguments in ["maze"], tilemap, [*tilemap, "--cells", output_directory / "new/cells"]:
        assert str(map_path) in run_command(*arguments, "-o", map_path, exit_code=1).stderr
        assert list(output_directory.iterdir()) == [map_path]
