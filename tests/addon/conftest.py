"""These tests run inside Blender, after the built zip has been installed into a scratch profile."""

import bpy
import pytest

from meshes import ADDON


@pytest.fixture(autouse=True)
def empty_scene(capfd, tmp_path):
    bpy.context.preferences.addons[ADDON].preferences.library = str(tmp_path / "library")
    bpy.ops.wm.read_homefile(use_empty=True)
    yield
    # Blender prints an exception in a callback and carries on.
    assert "Traceback" not in "".join(capfd.readouterr())
