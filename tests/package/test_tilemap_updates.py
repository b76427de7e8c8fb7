"""Serializing a tile map, and updating it after a change of parameters or tiles."""

import copy
import json
import pickle
import random
import zlib

import networkx as nx
import numpy as np
import pytest

import mazesmith as ms
from errors import raises_error
from maps import bad_edges, labels, made, names, network
from test_tilemaps import COUNTRY, HEXES, ROADS, ROOT

BARN = ("barn", "g g g r+g", {"span": [2, 1, 1]})
TOWN = ms.TileSet.load(ROOT / "tile_library/maps/Castle Town")
TILEMAPS = {
    "pictures": lambda: ms.tilemap(
        COUNTRY, path="road", counts={"bridge": (1, None)}, weights={"water": 0.3}
    ),
    "multi-cell": lambda: ms.tilemap(
        made(*ROADS, BARN), wrap="both", fixed=[{"cell": [1, 1], "tile": "barn"}]
    ),
    "hex": lambda: ms.tilemap(made(*HEXES, grid="hex"), seed=2**63),
    "blocks": lambda: ms.tilemap(TOWN, width=6, height=7),
    "follow": lambda: ms.tilemap(COUNTRY, follow=ms.maze(width=5, height=3), path="road"),
    "one cell": lambda: ms.tilemap(COUNTRY, width=1, height=1),
}


def get_cells(tilemap):
    return np.char.add(names(tilemap), tilemap.poses.astype(str))


def create_edited_map(tileset, **parameters):
    """Returns a map of seed 1 whose cells come from another seed."""
    return ms.tilemap(tileset, keep=ms.tilemap(tileset, seed=77, **parameters).variants, **parameters)


def split_bytes(tilemap):
    header, _, stream = tilemap.to_bytes().partition(b"\n")
    return json.loads(header), np.frombuffer(zlib.decompress(stream), "<u2").copy()


def join_bytes(header, indices):
    return json.dumps(header).encode() + b"\n" + zlib.compress(indices.tobytes())


@pytest.mark.parametrize("kind", TILEMAPS)
def test_round_trip_is_the_identity(kind):
    tilemap = TILEMAPS[kind]()
    data = tilemap.to_bytes()
    assert str(ROOT).encode() not in data
    for restored in ms.TileMap.from_bytes(data), pickle.loads(pickle.dumps(tilemap)), copy.deepcopy(tilemap):
        assert (restored, restored.to_bytes(), str(restored)) == (tilemap, data, str(tilemap))
        assert np.array_equal(restored.placements.positions, tilemap.placements.positions)
    header, indices = split_bytes(tilemap)
    stored_cells = np.array([f"{entry['tile']}{entry['pose']}" for entry in header["palette"]])[indices]
    assert np.array_equal(stored_cells, get_cells(tilemap).ravel())


def test_restored_map_is_drawn_from_its_directory():
    tilemap = ms.tilemap(COUNTRY, width=3, height=2)
    restored = ms.TileMap.from_bytes(tilemap.to_bytes(), ROOT / "tile_library/maps/Countryside")
    assert np.array_equal(restored.pixels(), tilemap.pixels())
    assert np.array_equal(pickle.loads(pickle.dumps(tilemap)).pixels(), tilemap.pixels())


def test_bytes_do_not_depend_on_tile_order_or_on_later_parameters():
    tilemap = ms.tilemap(made(*ROADS, BARN))
    header, indices = split_bytes(tilemap)
    header["tileset"]["tiles"].reverse()
    del header["recipe"]["border"]
    restored = ms.TileMap.from_bytes(join_bytes(header, indices))
    assert np.array_equal(get_cells(restored), get_cells(tilemap))
    assert np.array_equal(get_cells(ms.tilemap(tilemap.tileset, edited=restored)), get_cells(tilemap))


@pytest.mark.parametrize(
    ("changes", "expectation"),
    [
        ({"mazesmith_tilemap_bytes": 9}, raises_error("parse", mentions=[9])),
        ({"size": [16, 15, 1]}, raises_error("parse", mentions=[240])),
        ({"size": [16, 8, 2]}, raises_error("parse", mentions=[2])),
        ({"size": [0, 16, 1]}, raises_error("parse", mentions=["width", 0])),
        ({"size": [10**6, 10**6, 1]}, raises_error("parse", mentions=[25000000])),
        ({"palette": []}, raises_error("parse", mentions=["palette", 0])),
        (
            {"palette": [{"tile": "pond", "pose": 0, "part": [0, 0, 0]}]},
            raises_error("parse", mentions=["pond"]),
        ),
        (
            {"palette": [{"tile": "line", "pose": 200, "part": [0, 0, 0]}]},
            raises_error("parse", mentions=[200]),
        ),
        (
            {"palette": [{"tile": "line", "pose": 0, "part": [1, 0, 0]}]},
            raises_error("parse", mentions=["[1, 0, 0]"]),
        ),
        ({"size": [32, 8, 1]}, raises_error("parse", mentions=["(0, 0)"])),
    ],
)
def test_invalid_header_is_rejected(changes, expectation):
    header, indices = split_bytes(ms.tilemap(made(*ROADS)))
    with expectation:
        ms.TileMap.from_bytes(join_bytes(header | changes, indices))


def test_corrupted_bytes_give_an_error_or_a_valid_map():
    data = ms.tilemap(made(*ROADS), width=6, height=6).to_bytes()
    for length in range(len(data)):
        with raises_error("parse"):
            ms.TileMap.from_bytes(data[:length])
    generator = random.Random(1)
    for _ in range(1500):
        corrupted = bytearray(data)
        corrupted[generator.randrange(len(data))] = generator.choice(b"0129rg\x00\xff")
        try:
            tilemap = ms.TileMap.from_bytes(bytes(corrupted))
        except ms.Error:
            continue
        assert bad_edges(tilemap) == []


@pytest.mark.parametrize("keyword", ["previous", "edited"])
def test_satisfied_constraints_and_equivalent_sets_keep_every_cell(keyword):
    before = create_edited_map(made(*ROADS, BARN), path="r", border="g")
    fork_count = int((names(before) == "fork").sum())
    for tileset, parameters in [
        (made(*ROADS, BARN, cell_size=9), {}),
        (made(BARN, *ROADS[::-1]), {"path": "r"}),
        (made(("cross", "r r r r"), *ROADS, BARN), {"border": "g", "wrap": "both"}),
        (made(*ROADS, BARN), {"counts": {"fork": (fork_count, fork_count)}}),
    ]:
        after = ms.tilemap(tileset, **parameters, **{keyword: before})
        assert np.array_equal(get_cells(after), get_cells(before))


def test_tiles_can_swap_names():
    before = create_edited_map(made(*ROADS))
    swapped = {"line": "bend", "bend": "line"}
    tileset = made(*((swapped.get(name, name), *rest) for name, *rest in ROADS))
    assert np.array_equal(ms.tilemap(tileset, edited=(before, swapped)).variants, before.variants)


@pytest.mark.parametrize("change", [{"seed": 2}, {"width": 20}, {"border": "g"}, {"weights": {"fork": 3}}])
def test_unedited_map_follows_its_parameters(change):
    tileset = made(*ROADS)
    assert ms.tilemap(tileset, previous=ms.tilemap(tileset), **change) == ms.tilemap(tileset, **change)


def test_edited_map_ignores_weights_but_not_the_seed():
    before = create_edited_map(COUNTRY)
    assert np.array_equal(ms.tilemap(COUNTRY, edited=before, weights={"water": 9}).variants, before.variants)
    assert ms.tilemap(COUNTRY, edited=before, seed=2) == ms.tilemap(COUNTRY, seed=2)


def test_edited_map_is_cropped_and_extended():
    before = create_edited_map(made(*ROADS))
    after = ms.tilemap(before.tileset, edited=before, width=24, height=9)
    assert np.array_equal(after.variants[:, :16], before.variants[:9])
    assert bad_edges(after) == []


def test_violated_constraints_are_repaired_locally():
    tileset = made(*ROADS)
    before = create_edited_map(tileset, width=24, height=24)
    fork_limit = int((names(before) == "fork").sum()) - 2
    for parameters, is_satisfied, minimum_kept in [
        ({"border": "g"}, lambda after: (labels(after)[0, :, 3] == "g").all(), 0.8),
        ({"wrap": "both"}, lambda after: not bad_edges(after, wrap=True), 0.85),
        ({"path": "r"}, lambda after: nx.is_connected(network(after, "r")), 0.4),
        (
            {"counts": {"fork": (0, fork_limit)}},
            lambda after: (names(after) == "fork").sum() <= fork_limit,
            0.9,
        ),
        ({"weights": {"line": 0}}, lambda after: "line" not in names(after), 0.6),
        ({"fixed": [{"cell": [5, 5], "tile": "fork"}]}, lambda after: names(after)[5, 5] == "fork", 0.95),
    ]:
        after = ms.tilemap(tileset, edited=before, width=24, height=24, **parameters)
        assert is_satisfied(after) and bad_edges(after) == []
        assert minimum_kept < (after.variants == before.variants).mean() < 1, parameters
        reverted = ms.tilemap(tileset, previous=after, edited=before, width=24, height=24)
        assert np.array_equal(reverted.variants, before.variants)


@pytest.mark.parametrize("tileset", [COUNTRY, TOWN], ids=["pictures", "blocks"])
def test_random_changes_give_valid_maps_and_revert(tileset):
    generator = random.Random(3)
    edited = previous = create_edited_map(tileset, width=10, height=10)
    for _ in range(25):
        parameters = {name: generator.randint(4, 14) for name in ("width", "height")}
        parameters |= {"layers": generator.randint(3, 5), "wrap": generator.choice(["none", "x"])}
        previous = ms.tilemap(tileset, previous=previous, edited=edited, **parameters)
        assert ms.TileMap.from_bytes(previous.to_bytes()) == previous
        assert ms.tilemap(tileset, previous=previous, edited=edited, **parameters) == previous
    assert ms.tilemap(tileset, previous=previous, edited=edited, width=10, height=10) == edited


def test_invalid_history_is_rejected():
    tilemap = ms.tilemap(COUNTRY)
    with raises_error("invalid_parameter", parameters=["previous"]):
        ms.tilemap(COUNTRY, previous=tilemap.variants)
    with raises_error("parameter_conflict", parameters=["keep", "previous", "edited"]):
        ms.tilemap(COUNTRY, edited=tilemap, keep=tilemap.variants)
