"""Exported and imported sets: their directories, their replacement, and the paths in their files."""

import json
import re
import shutil
import sys
import unicodedata
import zipfile
from pathlib import Path

import bpy
import pytest

import five_tiles
from meshes import addon, generate
from test_tile_library import listing
from test_tile_maps import COUNTRY
from test_tile_sets import create, model

ops = bpy.ops.mazesmith
ZSTANDARD_MAGIC = b"\x28\xb5\x2f\xfd"
ABSOLUTE_PATH = re.compile(rb"(?:/(?:home|root|Users|tmp|var|usr|opt|work)/|[A-Z]:\\Users\\)[\w.][ -~]*")


def import_set(directory, name, pictures=None, **options):
    """Imports a set of one tile for each entry of `pictures`, which maps a path to the file's contents."""
    pictures = pictures or {"tile.png": name}
    tiles = [{"name": path, "sides": ["a"] * 4, "pictures": [path]} for path in pictures]
    description = {"mazesmith_tileset": 1, "name": name, "scheme": "map", "tiles": tiles}
    with zipfile.ZipFile(directory / "set.zip", "w") as archive:
        for path, contents in (pictures | {"tileset.json": json.dumps(description)}).items():
            archive.writestr(f"Set/{path}", contents)
    ops.tiles_import(filepath=str(directory / "set.zip"), **options)
    return addon("tiles.library").find(name).folder


def find_paths(contents, *directories):
    """Returns the absolute paths in a file, and any of the `directories`, even in a relative path."""
    if contents.startswith(ZSTANDARD_MAGIC):
        zstandard = pytest.importorskip("zstandard")
        contents = zstandard.ZstdDecompressor().stream_reader(contents, read_across_frames=True).read()
    names = [str(directory).encode() for directory in directories]
    return {*ABSOLUTE_PATH.findall(contents), *(name for name in names if name in contents)}


def assert_export_has_no_paths(tmp_path):
    ops.tiles_export()
    (directory,) = (tmp_path / "library").iterdir()
    ops.tiles_share(name=str(directory), filepath=str(tmp_path / "shared.zip"))
    with zipfile.ZipFile(tmp_path / "shared.zip") as archive:
        files = listing(directory) | {name: archive.read(name) for name in archive.namelist()}
    assert len(files) == 6
    private = tmp_path.name, "private", "user_default", ".unfinished", sys.prefix
    assert {name: find_paths(data, *private) for name, data in files.items()} == {
        name: set() for name in files
    }


def load_assets(directory, *, link):
    """Returns a material with an image and a node group, a geometry node group, and a font."""
    directory.mkdir()
    image = bpy.data.images.new("Bricks", 4, 4)
    image.filepath_raw = str(directory / "bricks.png")
    image.save()
    material = bpy.data.materials.new("Bricks")
    nodes = addon("compat").material_nodes(material).nodes
    nodes.new("ShaderNodeTexImage").image = image
    nodes.new("ShaderNodeGroup").node_tree = bpy.data.node_groups.new("Shading", "ShaderNodeTree")
    graph = addon("graph").Graph(addon("graph").Graph.new_tree("Shape"))
    graph.finish(graph.add("GeometryNodeMeshCube", {}))
    font_file = min(Path(bpy.utils.system_resource("DATAFILES", path="fonts")).glob("DejaVu*"))
    font = bpy.data.fonts.load(str(shutil.copy(font_file, directory)))
    names = {"materials": material.name, "node_groups": graph.tree.name, "fonts": font.name}
    bpy.data.libraries.write(str(directory / "assets.blend"), {material, graph.tree, font})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(directory / "assets.blend"), link=link) as (_, loaded):
        for kind, name in names.items():
            setattr(loaded, kind, [name])
    return loaded.materials[0], loaded.node_groups[0], loaded.fonts[0]


@pytest.mark.parametrize("link", [False, True], ids=["appended", "linked"])
@pytest.mark.parametrize("family", ["maze", "map"])
def test_export_with_external_assets_has_no_paths(family, link, tmp_path):
    material, node_group, font = load_assets(tmp_path / "private", link=link)
    if family == "maze":
        piece = model(create(), "POST")
    else:
        ops.map_tiles_create()
        piece = bpy.data.objects["House"]
    piece.data.materials.append(material)
    sign = bpy.data.objects.new("Sign", bpy.data.curves.new("Sign", "FONT"))
    sign.data.font = font
    modifier = sign.modifiers.new("Shape", "NODES")
    modifier.node_group, modifier.bake_directory = node_group, str(tmp_path / "private/bakes")
    piece["sign"] = sign
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "level.blend"))
    assert_export_has_no_paths(tmp_path)

    bpy.ops.wm.read_homefile(use_empty=True)
    shutil.rmtree(tmp_path / "private")
    (directory,) = (tmp_path / "library").iterdir()
    (ops.tiles_edit if family == "maze" else ops.map_tiles_use)(name=str(directory))
    assert tuple(bpy.data.images["Bricks"].size) == (4, 4)
    assert bpy.data.curves["Sign"].font.packed_file and not any(
        block.library for block in bpy.data.user_map()
    )


@pytest.mark.parametrize("name", ["Clean Blockout", "Castle Town"])
def test_edited_shipped_set_has_no_paths(name, tmp_path):
    if name == "Castle Town":
        ops.map_tiles_use(name=name)
        ops.map_tiles_edit()
    else:
        ops.tiles_edit(name=name)
    assert_export_has_no_paths(tmp_path)


def test_tile_map_and_scene_inside_a_piece_have_no_paths(tmp_path):
    settings = bpy.context.scene.mazesmith.tilemap
    settings.source, settings.file = "FILE", str(shutil.copytree(COUNTRY, tmp_path / "private"))
    settings.width = settings.height = 2
    ops.generate_tilemap()
    mosaic = bpy.context.active_object
    generate(width=2, height=2)
    piece = model(create(), "POST")
    piece.users_collection[0].objects.link(mosaic)
    # A driver makes its target scene part of the set.
    target = piece.driver_add("scale", 2).driver.variables.new().targets[0]
    target.id_type, target.id = "SCENE", bpy.context.scene
    bpy.context.scene.render.filepath = str(tmp_path / "private/render")
    assert_export_has_no_paths(tmp_path)


def test_linked_tiles_are_exported_under_their_own_names(tmp_path):
    (tmp_path / "private").mkdir()
    tiles = five_tiles.make()
    tiles.objects["House"].mazesmith.tile.avoid = tiles.objects["Fork"]
    bpy.data.libraries.write(str(tmp_path / "private/tiles.blend"), {tiles})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "private/tiles.blend"), link=True) as (_, loaded):
        loaded.collections = ["Roads"]
    data = bpy.context.scene.mazesmith
    data.shown, data.tilemap.source, data.tilemap.collection = "TILEMAP", "COLLECTION", loaded.collections[0]
    assert_export_has_no_paths(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True)
    ops.map_tiles_use(name="Roads")
    assert {*bpy.data.objects.keys()} == {*five_tiles.ROADS}
    assert bpy.data.objects["House"].mazesmith.tile.avoid.name == "Fork"


def test_file_that_cannot_be_packed_is_refused(tmp_path):
    (tmp_path / "lamp.ies").write_text("IESNA")
    node = create().mazesmith.wall_material.node_tree.nodes.new("ShaderNodeTexIES")
    node.mode, node.filepath = "EXTERNAL", str(tmp_path / "lamp.ies")
    with pytest.raises(RuntimeError, match=r"lamp\.ies, which cannot be packed"):
        ops.tiles_export()
    assert listing(tmp_path / "library") == {}


@pytest.mark.parametrize("directory", ["tile_library", "tests/fixtures"])
def test_repository_files_have_no_paths(directory):
    found = {name: find_paths(contents) for name, contents in listing(Path(directory)).items() if contents}
    assert found and found == {name: set() for name in found}


def test_different_names_get_different_directories(tmp_path):
    names = ["किला", "कुली", "Cave", "cave", "CAVE", "Cave (2)", "Caf\u00e9", "Cafe\u0301", "Maße", "MASSE"]
    names += [
        "a:b",
        "a?b",
        "a/b",
        "a_b",
        "a",
        "a ",
        "a.",
        ".",
        "..",
        "CON",
        "CON_",
        "nul",
        "COM¹",
        "🏰",
        "🌲",
    ]
    names += ["城" * 100, "城" * 100 + "2", ".replaced-a"]
    directories = [import_set(tmp_path, name) for name in names]
    keys = {unicodedata.normalize("NFD", directory.name).casefold() for directory in directories}
    assert len(keys) == len(names)
    assert not keys & {"con", "nul", "com¹"} and not any(re.search(r'[<>:"/\\|?*.]| $', key) for key in keys)
    assert [directory.name for directory in directories[:3]] == names[:3]
    for name, directory in zip(names, directories, strict=True):
        assert (directory.parent, (directory / "tile.png").read_text("utf-8")) == (tmp_path / "library", name)
        assert import_set(tmp_path, name, replace=True) == directory


def test_set_in_a_version_1_directory_is_updated_there(tmp_path):
    directory = import_set(tmp_path, "किला").rename(tmp_path / "library/क_ल_")
    assert import_set(tmp_path, "कुली", replace=True) != directory
    create().name = "किला"
    with pytest.raises(RuntimeError, match="already"):
        ops.tiles_export()
    ops.tiles_export(replace=True)
    assert (directory / "pieces.blend").is_file() and len(list(directory.parent.iterdir())) == 2


def test_unrelated_files_are_never_replaced(tmp_path):
    (tmp_path / "library/Cave").mkdir(parents=True)
    (tmp_path / "library/Cave/tileset.json").write_text('{"name": "Cave", "asset": {"version": "1.0"}}')
    directory = import_set(tmp_path, "Cave", replace=True)
    assert directory.name == "Cave (2)"
    (directory / "sketch.png").write_text("the user's")
    before = listing(directory.parent)
    for path in "sketch.png", "sketch.png/tile.png":
        with pytest.raises(RuntimeError, match="not part of the old set"):
            import_set(tmp_path, "Cave", {"tile.png": "new", path: "new"}, replace=True)
        assert listing(directory.parent) == before


def test_backup_of_an_interrupted_replacement_is_still_the_set(tmp_path):
    directory = import_set(tmp_path, "a:b")
    (directory / "notes.txt").write_text("the user's")
    directory.rename(directory.with_name(f".replaced-{directory.name}"))
    assert import_set(tmp_path, "a?b") != directory
    with pytest.raises(RuntimeError, match="already"):
        import_set(tmp_path, "a:b")
    assert import_set(tmp_path, "a:b", replace=True) == directory
    assert (directory / "notes.txt").read_text() == "the user's"


def test_incomplete_set_does_not_replace_a_zip(tmp_path):
    (import_set(tmp_path, "Cave") / "tile.png").unlink()
    before = listing(tmp_path)
    with pytest.raises(RuntimeError, match=r"has no tile\.png"):
        ops.tiles_share(name="Cave", filepath=str(tmp_path / "set.zip"))
    assert listing(tmp_path) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs a case-sensitive file system")
def test_pictures_that_differ_in_case_keep_their_contents(tmp_path):
    directory = import_set(tmp_path, "Cave", {"a.png": "lower", "A.png": "upper"})
    assert [(directory / name).read_text() for name in ("a.png", "A.png")] == ["lower", "upper"]
