"""Disabling, upgrading and uninstalling, in a Blender of its own."""

import re
import sys
import zipfile
from pathlib import Path

import bpy

ADDON, ARCHIVE = "bl_ext.user_default.mazesmith", sys.argv[sys.argv.index("--") + 1]
ops = bpy.ops


def install(path):
    ops.extensions.package_install_files(filepath=str(path), repo="user_default", enable_on_install=True)


def ours():
    """The classes and handlers that are registered."""
    handlers = [*bpy.app.handlers.depsgraph_update_post, *bpy.app.handlers.load_post]
    return [name for name in dir(bpy.types) if "MAZESMITH" in name], sum(
        ADDON in own.__module__ for own in handlers
    )


def test_the_users_sets_presets_and_mazes_outlast_it_all(tmp_path, capfd):
    ops.wm.read_homefile(use_empty=True)
    ops.mazesmith.tiles_create()
    ops.mazesmith.tiles_export()
    bpy.context.scene.mazesmith.maze.width = 7
    ops.mazesmith.generate_maze()
    ops.mazesmith.preset_add(name="Seven")
    whole, faces = ours(), len(bpy.data.objects["Maze"].data.polygons)

    def assert_all_there():
        assert (ours(), len(bpy.data.objects["Maze"].data.polygons)) == (whole, faces)
        ops.mazesmith.preset_apply(name="Default")
        ops.mazesmith.preset_apply(name="Seven")
        ops.mazesmith.tiles_use(name="Tiles")
        ops.mazesmith.tiles_clear()
        assert bpy.data.objects["Maze"].mazesmith.maze.width == 7

    ops.preferences.addon_disable(module=ADDON)
    assert ours() == ([], 0)
    ops.preferences.addon_enable(module=ADDON)
    assert_all_there()

    with zipfile.ZipFile(ARCHIVE) as old, zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        for name in old.namelist():
            newer.writestr(
                name,
                re.sub(rb'(?m)^version = "', b'version = "9', old.read(name))
                if name.endswith(".toml")
                else old.read(name),
            )
    install(tmp_path / "newer.zip")
    assert ours() == (["MAZESMITH_PT_restart"], 0)
    install(ARCHIVE)
    assert_all_there()

    folder = Path(sys.modules[ADDON].__file__).parent
    ops.extensions.package_uninstall(repo_directory=str(folder.parent), pkg_id="mazesmith")
    assert (ours(), folder.exists()) == (([], 0), False)
    install(ARCHIVE)
    assert_all_there()
    assert "Traceback" not in "".join(capfd.readouterr())
