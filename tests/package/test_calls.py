"""Errors, background jobs, and the descriptions of the interface."""

import ast
import re
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest

import mazesmith as ms
from errors import raises_error

ROOT = Path(__file__).parents[2]
SLOW = {"width": 6000, "height": 6000, "algorithm": "aldous_broder"}


@pytest.mark.parametrize(
    "bad", [float("nan"), float("inf"), -5, 10**30, "some", "ab", [1, 2, 3], object(), b"x"], ids=repr
)
def test_every_parameter_refuses_nonsense_by_name(bad):
    for group, call in [("maze", ms.maze), ("look", ms.maze().mesh), ("route", ms.maze().solve)]:
        for name in (parameter["name"] for parameter in ms.parameters()[group]):
            if (name, bad) == ("through", [1, 2, 3]):
                continue
            with raises_error("invalid_parameter", mentions=[name]) as raised:
                call(**{name: bad})
            assert raised.value.parameters == (name,)


def test_numpy_values_are_taken():
    assert ms.maze(width=np.int16(5), bias=np.float32(0.5), seed=np.uint64(2**63)) == ms.maze(
        width=5, bias=0.5, seed=2**63
    )


@pytest.mark.parametrize("place", [400, -1, (0, 20), "a", 1.5])
def test_solve_refuses_a_place_outside_the_maze(place):
    with raises_error("invalid_parameter", parameters=["goal"]):
        ms.maze().solve(goal=place)


def test_a_job_gives_what_the_calls_give():
    layout, mesh = ms.Job({"seed": 4}, {"wall_height": 3}).result()
    assert layout == ms.maze(seed=4) and np.array_equal(mesh.positions, layout.mesh(wall_height=3).positions)
    assert ms.Job(layout, {}).result()[0] == layout


def test_a_job_shows_progress_and_can_be_cancelled():
    job = ms.Job({"width": 2500, "height": 2500, "algorithm": "blobby_division"}, {})
    while not job.progress:
        time.sleep(0.01)
    job.cancel()
    with raises_error("cancelled"):
        job.result()
    assert job.progress < 1


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_ctrl_c_stops_long_work():
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    with pytest.raises(KeyboardInterrupt):
        ms.maze(**SLOW)


def test_the_stub_matches_the_module():
    stub = ast.parse(Path(ms.__file__).with_name("_native.pyi").read_text())
    members = {
        node.name: {
            getattr(item, "name", None) or item.target.id
            for item in node.body
            if not isinstance(item, ast.Expr)
        }
        for node in stub.body
        if isinstance(node, ast.ClassDef)
    }
    for group in (
        "maze",
        "marble",
        "look",
        "dressing",
        "reading",
        "writing",
        "book",
        "dungeon",
        "scatter",
        "tilemap",
    ):
        assert members.pop(f"_{group.title()}") == {parameter["name"] for parameter in ms.parameters()[group]}
    for name, stubbed in members.items():
        assert {item for item in stubbed if item[0] != "_"} == {
            item for item in vars(getattr(ms, name)) if item[0] != "_"
        }


def test_the_reference_page_is_current():
    import reference

    assert reference.PAGE.read_text() == reference.text(), "run scripts/reference.py"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/tile-maps.md", "docs/direction.md"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tile_library/maps", "tile_library/maps")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    names = {}
    exec("\n".join(examples), names)
    assert isinstance(names["layout"], ms.Layout)
