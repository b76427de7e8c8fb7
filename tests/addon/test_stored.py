"""What each release stored opens whole. The files under tests/fixtures are never rewritten."""

import json
from pathlib import Path

import bpy
import pytest

import mazesmith as ms
from meshes import activate, addon, generate, moments, shown

RELEASES = sorted(Path("tests/fixtures").resolve().iterdir())
ops = bpy.ops.mazesmith
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def test_each_object_is_current_and_rebuilds_as_it_was(release):
    bpy.ops.wm.open_mainfile(filepath=str(release / "scene.blend"))
    owners = [obj for obj in bpy.context.scene.objects if obj.mazesmith.kind in ("MAZE", "TILEMAP")]
    assert len(owners) == 11
    for owner in owners:
        before = moments(shown(owner))
        assert owner.mazesmith.kind == "TILEMAP" or addon("maze_object").is_current(owner)
        activate(owner)
        ops.regenerate()
        # The stored marble maze has an inverted triangle, which adds to its area but not its size or volume.
        compared = slice(4 if owner.mazesmith.maze.marble else 0, None)
        assert (moments(shown(owner))[compared], owner.mazesmith.error) == (
            pytest.approx(before[compared], rel=1e-4, abs=1e-6),
            "",
        )
    assert bpy.context.scene.camera.mazesmith.kind == "CAMERA"


def test_layouts_have_their_passages_routes_and_rooms(release):
    for name, facts in json.loads((release / "facts.json").read_text()).items():
        layout = ms.load(release / f"{name}.json")
        assert [own.tolist() for own in (layout.passages, layout.solve(), layout.room_roles)] == [
            *facts.values()
        ]


def test_the_sets_dress_a_maze_and_make_a_map(release):
    assert len(shown(generate(str(release / "Tiles"), width=3, height=3))) > 300
    ops.map_tiles_use(name=str(release / "Lanes"))
    ops.generate_tilemap()
    assert len(shown(bpy.context.active_object)) > 256 * 18
