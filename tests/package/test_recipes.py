"""Equivalent spellings of a recipe, the limits that error messages give, and `piece_count`."""

import re

import networkx as nx
import numpy as np
import pytest

import mazesmith as ms
from errors import raises_error
from maps import made


def convert_to_floats(value):
    if isinstance(value, dict):
        return {key: convert_to_floats(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [convert_to_floats(item) for item in value]
    return float(value) if type(value) is int else value


def make_tilemap(**keywords):
    return ms.tilemap(made(("a", "x x x x"), ("b", "x x x x")), **keywords).tiles.tolist()


@pytest.mark.parametrize(
    ("call", "keywords"),
    [
        (ms.maze, {"width": 4, "seed": 2**63, "start": (1, -1), "goal": 2}),
        (ms.maze, {"through": [0, (5, 9), (-1, -1)]}),
        (ms.maze, {"pins": [{"cell": (3, 4), "to": (3, 5), "level": 0, "open": True}]}),
        (ms.maze, {"endless": True, "chunk": (-3, 2), "chunks": (2, 1)}),
        (ms.dungeon, {"rooms": 6, "min": (5, 5)}),
        (make_tilemap, {"width": 4, "fixed": [{"cell": (1, 2), "tile": "a"}], "counts": {"b": (1, 3)}}),
        (lambda edits: ms.maze().edited(edits), {"edits": [{"cell": 3, "side": 1, "open": True}]}),
        (lambda **ends: ms.maze().solve(**ends).tolist(), {"start": 3, "goal": (4, 5)}),
        (lambda **writing: ms.maze().dumps("png", **writing), {"pixels": 4}),
    ],
)
def test_whole_floats_are_integers(call, keywords):
    assert call(**convert_to_floats(keywords)) == call(**keywords)


@pytest.mark.parametrize(
    "keywords", [{"width": 4.5}, {"seed": 2.0**64}, {"seed": 1e300}, {"start": (1, 1.5)}]
)
def test_other_floats_are_rejected(keywords):
    with raises_error("invalid_parameter", parameters=list(keywords)):
        ms.maze(**keywords)


def test_choices_are_case_insensitive_and_stored_in_canonical_form():
    layout = ms.maze(shape="SQUARE", algorithm="Hunt_And_Kill", width=4.0)
    assert layout.dumps("JSON") == ms.maze(algorithm="hunt_and_kill", width=4).dumps("json")
    assert layout.solve(method="SHORTEST").tolist() == layout.solve().tolist()
    assert "cell" in layout.mesh(topology="Per_Cell").attributes
    assert ms.dungeon(style="CAVES") == ms.dungeon(style="caves")
    assert ms.TileSet.starter("Cells").scheme == "cells"


@pytest.mark.parametrize(
    ("recipe", "look", "expectation"),
    [
        (
            {"width": 1, "height": 3, "levels": 2},
            {},
            raises_error("unsatisfiable", parameters=["levels"], mentions=[1, 2]),
        ),
        (
            {"width": 2, "height": 2, "rooms": 3, "room_size": 2},
            {},
            raises_error("unsatisfiable", parameters=["rooms"], mentions=[3]),
        ),
        (
            {},
            {"cell_size": 0.0001},
            raises_error("parameter_conflict", parameters=["cell_size"], mentions=[0.0002]),
        ),
        ({"width": 1_100_000, "height": 1}, {}, raises_error("limit", mentions=[1100000])),
    ],
)
def test_error_gives_a_cause_that_can_be_resolved(recipe, look, expectation):
    with expectation:
        ms.maze(**recipe).mesh(**look)


@pytest.mark.parametrize(
    ("recipe", "name", "other_look"),
    [({"width": 1100, "height": 1}, "wall_thickness", {}), ({}, "floor_thickness", {"wall_height": 700})],
)
def test_minimum_in_an_error_is_accepted(recipe, name, other_look):
    with raises_error("parameter_conflict", parameters=[name]) as raised:
        ms.check(recipe, other_look | {name: 0.0001})
    (minimum,) = {float(number) for number in re.findall(r"\d+\.\d+", str(raised.value))} - {0.0001}
    assert ms.check(recipe, other_look | {name: minimum}) > 0


@pytest.mark.filterwarnings("error")
def test_tunnels_join_the_pieces_of_a_mask():
    assert ms.maze(mask=[[1, 1, 0, 1, 1]] * 3, wrap="x").piece_count == 1


@pytest.mark.filterwarnings("ignore::mazesmith.Warning")
@pytest.mark.parametrize("shape", ["square", "hex", "octagon"])
@pytest.mark.parametrize(
    "options",
    [
        {"wrap": "x"},
        {"wrap": "both", "tunnels": 1},
        {"levels": 3},
        {"levels": 2, "wrap": "y"},
        {"weave": 1.0},
    ],
    ids=str,
)
def test_piece_count_is_the_number_of_connected_components(shape, options):
    for seed in range(20):
        mask = np.random.default_rng(seed).random((12, 14)) < 0.65
        mask[:6, :6] = mask[-1, 0] = mask[0, -1] = mask[-1, 1] = mask[1, -1] = True
        layout = ms.maze(mask=mask, shape=shape, width=14, height=12, seed=seed, **options)
        graph = nx.empty_graph(layout.cell_count)
        graph.add_edges_from(layout.passages.tolist())
        assert layout.piece_count == nx.number_connected_components(graph)
