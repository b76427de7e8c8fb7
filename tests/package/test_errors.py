"""The codes and fields of errors and warnings."""

import json
import pickle
from pathlib import Path
from typing import get_args

import pytest

import mazesmith as ms
from mazesmith._errors import ErrorCode

COUNTRYSIDE = Path(__file__).parents[2] / "tile_library/maps/Countryside"
WALLED_IN = "#####\n#S#E#\n#####\n"


def cancel_job():
    job = ms.Job({"width": 2500, "height": 2500, "algorithm": "aldous_broder"}, {})
    job.cancel()
    job.result()


def exhaust_book_search():
    ms.puzzle_book("book.pdf", count=50, first_size=2, last_size=2)


FAILURES = {
    "invalid_parameter": lambda: ms.maze(width=0),
    "parameter_conflict": lambda: ms.maze(shape="hex").dumps("cells"),
    "parse": lambda: ms.loads("2 2\nx=0 y=0 l=7", "cells"),
    "io": lambda: ms.load("missing.txt"),
    "limit": lambda: ms.maze(width=20_000, height=20_000),
    "unsatisfiable": lambda: ms.tilemap(
        ms.TileSet.load(COUNTRYSIDE), width=2, height=2, counts={"water": (9, None)}
    ),
    "search_exhausted": exhaust_book_search,
    "no_route": lambda: ms.loads(WALLED_IN).solve(),
    "cancelled": cancel_job,
}


@pytest.mark.parametrize("code", FAILURES)
def test_each_failure_has_its_code_and_survives_pickling(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ms.Error) as raised:
        FAILURES[code]()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.code, str(copy), copy.parameters) == (code, str(raised.value), raised.value.parameters)
    # Running out of memory is tested in a subprocess, with the other resource limits.
    assert {*FAILURES, "out_of_memory"} == set(get_args(ErrorCode))


def test_labels_replace_parameter_names_only():
    with pytest.raises(ms.Error) as raised:
        ms.dungeon(rooms=3, locks=5)
    error = raised.value
    assert error.parameters == ("locks", "rooms") and error.format_message({}) == str(error)
    labelled = error.with_prefix("rooms.txt: ").format_message({"rooms": "<R>"})
    assert labelled.count("<R>") == 1 and labelled.replace("<R>", "rooms") == f"rooms.txt: {error}"


def test_a_parse_error_keeps_its_location_and_a_file_name_stays_text(tmp_path):
    path = tmp_path / "`width`.txt"
    path.write_text("xx\nx?\nxx\n")
    with pytest.raises(ms.Error) as raised:
        ms.load(path, "dungeon")
    assert (raised.value.code, raised.value.location, raised.value.parameters) == ("parse", (2, 2), ())
    assert str(path) in str(raised.value)


def test_warnings_have_codes_and_are_stored_with_the_layout():
    with pytest.warns(ms.Warning) as caught:
        layout = ms.maze(route_length=5, pins=[{"cell": (99, 99), "side": 0, "open": True}])
    codes = [item.message.code for item in caught]
    assert codes == ["route_length_missed", "pins_ignored"]
    for copy in ms.loads(layout.dumps("json")), ms.Layout.from_bytes(layout.to_bytes()):
        assert [warning.code for warning in copy.warnings] == codes
        assert copy.remarks == [str(item.message) for item in caught]


def test_remarks_that_release_1_0_0_stored_are_kept():
    document = json.loads(ms.maze().dumps("json"))
    document["notes"]["remarks"] = ["the nearest route length found to 5 is 39"]
    layout = ms.Layout.from_bytes(ms.loads(json.dumps(document)).to_bytes())
    assert (layout.warnings[0].code, layout.remarks) == ("unclassified", document["notes"]["remarks"])
