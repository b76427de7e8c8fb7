import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import mazesmith as ms
import workspace


@pytest.fixture
def toggle(tmp_path):
    """Runs a copy of the script, so that the real choice stays."""
    scripts = shutil.copytree(workspace.ROOT / "scripts", tmp_path / "scripts")

    def run(*arguments, typed=""):
        command = [sys.executable, scripts / "toggle_in_blender.py", *arguments]
        return subprocess.run(command, input=typed, capture_output=True, text=True)

    return run


def test_the_mode_is_set_by_argument_or_prompt(toggle, tmp_path):
    assert toggle("f").stdout == "Mode: F, outside Blender\n"
    assert toggle(typed=" T\n").stdout.endswith("Mode: T, inside Blender\n")
    for refused in toggle("maybe"), toggle():
        assert refused.returncode == 1 and "must be T" in refused.stderr
    assert (tmp_path / workspace.MODE_FILE.name).read_text() == "T\n"


def test_the_demo_outside_blender_writes_a_solid(tmp_path):
    import trimesh

    subprocess.run(
        [sys.executable, workspace.ROOT / "scripts/demo_mesh.py", tmp_path / "demo.obj"], check=True
    )
    # The reader parts the vertices wherever materials or UVs differ.
    body = trimesh.load(tmp_path / "demo.obj", force="mesh")
    assert trimesh.Trimesh(body.vertices, body.faces).is_volume


def test_the_zip_lists_exactly_its_abi3_wheels():
    with zipfile.ZipFile(os.environ["MAZESMITH_ZIP"]) as archive:
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
        wheels = [name for name in archive.namelist() if name.endswith(".whl")]
    assert wheels and manifest["wheels"] == [f"./{wheel}" for wheel in wheels]
    assert all(f"mazesmith-{manifest['version']}-cp311-abi3-" in wheel for wheel in wheels)


def test_the_manuals_c_example_runs(tmp_path):
    if sys.platform != "linux":
        pytest.skip("it is linked in Linux's way")
    (example,) = re.findall(r"```c\n(.*?)```", (workspace.ROOT / "docs/c.md").read_text(), re.DOTALL)
    (tmp_path / "example.c").write_text(
        f'#include <stdio.h>\n#include "mazesmith.h"\nint main(void) {{{example}}}'
    )
    library = Path(os.environ["MAZESMITH_COMMAND"]).with_name("libmazesmith.a")
    flags = f"-I{workspace.ROOT}/rust/capi/include", library, "-lm", "-lpthread", "-ldl"
    subprocess.run(["cc", "example.c", *flags], cwd=tmp_path, check=True)
    expected = ms.maze(width=12, seed=7).dumps("blocks", route=True)
    assert subprocess.check_output([tmp_path / "a.out"], text=True) == expected + "\n"


def test_the_manuals_json_examples_are_tile_sets():
    pages = (page.read_text() for page in (workspace.ROOT / "docs").glob("*.md"))
    examples = [own for page in pages for own in re.findall(r"```json\n(.*?)```", page, re.DOTALL)]
    assert [bool(ms.TileSet.from_json(example).tiles) for example in examples] == [True, True]


def test_each_link_of_the_manual_leads_somewhere():
    for page in workspace.ROOT / "README.md", *(workspace.ROOT / "docs").glob("*.md"):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
