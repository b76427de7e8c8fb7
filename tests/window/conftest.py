"""Each module of these tests has a Blender window of its own."""

import os
from pathlib import Path

import pytest

import window


@pytest.fixture(scope="module")
def shared_window():
    with window.opened(Path(os.environ["BLENDER"]), Path(os.environ["MAZESMITH_ZIP"])) as opened:
        yield opened


@pytest.fixture
def blender(shared_window):
    shared_window.ask("""
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
        bpy.context.scene.property_unset("mazesmith")
        settings = bpy.context.scene.mazesmith.maze
        bpy.ops.ed.undo_push(message="Empty")
    """)
    yield shared_window
    assert "Traceback" not in shared_window.log
