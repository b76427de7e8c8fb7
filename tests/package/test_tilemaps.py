"""Tile maps: the solver and what can be asked of it."""

import re
import time
import zlib
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import trimesh

import mazesmith as ms
from errors import assert_mentions, raises_error
from maps import bad_edges, labels, made, names, network, touching, xml_check

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT.parent / "shared/samples"
COUNTRY = ms.TileSet.load(ROOT / "tile_library/maps/Countryside")
ROADS = [
    ("grass", "g g g g", {"weight": 8}),
    ("line", "r g r g"),
    ("bend", "r r g g"),
    ("fork", "r r r g"),
    ("end", "r g g g"),
]
HEXES = [
    ("plain", "g g g g g g"),
    ("end", "r g g g g g"),
    ("bend", "r g r g g g"),
    ("line", "r g g r g g"),
    ("fork", "r g r g r g"),
]
needs_samples = pytest.mark.skipif(not SAMPLES.exists(), reason="the samples of other tools are not here")


@needs_samples
@pytest.mark.parametrize(("name", "subset"), [("Knots", "Standard"), ("Circuit", "Turnless"), ("Summer", "")])
@pytest.mark.parametrize(("size", "seeds"), [(64, 100), (256, 100)])
def test_rule_files_always_finish(name, subset, size, seeds):
    path = SAMPLES / f"wfc-rules/{name}.xml"
    tileset, bad_pairs = ms.TileSet.load(path), xml_check(path)
    for seed in range(seeds):
        assert bad_pairs(ms.tilemap(tileset, subset=subset, width=size, height=size, seed=seed)) == 0


@needs_samples
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("pack", ["Angles", "AnglesEmpty", "RealLand", "Rivers"])
def test_picture_packs_fit_by_their_file_names(pack):
    tileset = ms.TileSet.load(SAMPLES / "picture-packs" / pack)
    words = np.array([(tile.name.split("_")[2:] * 4)[:4] for tile in tileset.tiles])
    for seed in range(10):
        tilemap = ms.tilemap(tileset, width=64, height=48, seed=seed)
        top, right, bottom, left = np.moveaxis(words[tilemap.tiles], -1, 0)
        assert (top[:-1] == bottom[1:]).all()
        assert (right[:, :-1] == left[:, 1:]).all()
        assert not tilemap.poses.any()


@pytest.mark.parametrize("count", [5, 14, 30, 100, 400])
@pytest.mark.parametrize(("grid", "sides"), [("square", 4), ("hex", 6)])
def test_random_sets_of_any_size_fit(count, grid, sides):
    random = np.random.default_rng(count)
    choice = ["a", "b<", "b>", "c"][: 3 + (count > 50)]
    tiles = [
        (f"t{number}", " ".join(random.choice(choice, sides)), {"mirror": number % 2 == 0})
        for number in range(count)
    ]
    tileset = made(("plain", "a " * sides), *tiles, grid=grid)
    assert not bad_edges(ms.tilemap(tileset, width=36, height=20), sides)
    assert not bad_edges(ms.tilemap(tileset, width=7, height=6, wrap="both"), sides, wrap=True)


def aperiodic():
    """The eleven tiles of Jeandel and Rao, which cover the plane, but in no pattern that repeats."""
    colors = "2421 2220 1131 1232 3133 0131 0001 3102 0212 1214 3312"
    return made(*((f"t{own}", " ".join(own), {"spin": False}) for own in colors.split()))


def test_a_hard_set_ends_in_a_map_or_an_error():
    for seed in range(100):
        assert not bad_edges(ms.tilemap(aperiodic(), width=40, height=40, seed=seed))
    with raises_error("search_exhausted") as raised:
        ms.tilemap(aperiodic(), width=40, height=40, wrap="both")
    assert re.search(r"\(\d+, \d+\)", str(raised.value)), "the message has no cell coordinates"


def test_a_map_can_be_cancelled():
    job = ms.Job.tilemap(COUNTRY, width=2000, height=2000)
    while not job.progress:
        time.sleep(0.01)
    job.cancel()
    with raises_error("cancelled"):
        job.result()
    assert job.progress < 1


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (2, 2), (33, 17)])
@pytest.mark.parametrize("wrap", ["none", "both"])
def test_the_shipped_set_fits_at_any_size(size, wrap):
    for seed in range(10):
        tilemap = ms.tilemap(COUNTRY, width=size[0], height=size[1], wrap=wrap, seed=seed)
        assert not bad_edges(tilemap, wrap=wrap == "both")


def test_the_order_of_solving_favours_no_turn():
    loops = made(("bend", "r r g g", {"weight": 4}), ("line", "r g r g", {"weight": 2}), ("grass", "g g g g"))
    tilemap = ms.tilemap(loops, width=400, height=400)
    turns = np.bincount(tilemap.poses[tilemap.tiles == 0])
    assert turns.max() < 1.06 * turns.min()


def test_a_seed_gives_one_map():
    assert ms.tilemap(COUNTRY, seed=3) == ms.tilemap(COUNTRY, seed=3)
    assert (ms.tilemap(COUNTRY, seed=3).tiles != ms.tilemap(COUNTRY, seed=4).tiles).any()


def test_tiles_turn_and_mirror_only_if_they_may():
    fields = {"fixed": {"spin": False}, "turning": {}, "flipping": {"spin": False, "mirror": True}}
    tilemap = ms.tilemap(made(*((name, "a a a a", own) for name, own in fields.items())), width=90, height=90)
    poses = {name: set(tilemap.poses[names(tilemap) == name]) for name in fields}
    assert poses == {"fixed": {0}, "turning": {0, 1, 2, 3}, "flipping": {0, 4}}
    assert all(abs(count / 8100 - 1 / 3) < 0.02 for count in Counter(names(tilemap).flat).values())


def test_weights_go_by_tile_or_kind():
    tileset = made(("a", "x x x x"), ("b", "x x x x", {"kind": "rare"}), ("c", "x x x x"))
    counts = Counter(names(ms.tilemap(tileset, width=100, height=100, weights={"rare": 0.25, "c": 0})).flat)
    assert counts["c"] == 0
    assert counts["b"] == pytest.approx(2000, rel=0.07)


def test_a_forbidden_pair_never_touches():
    found = names(ms.tilemap(made(*ROADS, forbid=[["bend", "fork"]]), width=50, height=50))
    pairs = {frozenset((found[a], found[b])) for a, _, b, _ in touching(found.shape)}
    assert {"bend", "fork"} not in pairs
    assert {"bend", "line"} in pairs


def test_the_border_and_fixed_cells_hold():
    fixed = [{"cell": (5, 6), "tile": "farm", "pose": 3}, {"cell": np.array([9, 3]), "tile": "bridge"}]
    tilemap = ms.tilemap(COUNTRY, width=20, height=14, border="water", fixed=fixed)
    shown = labels(tilemap)
    assert {*shown[:, -1, 0], *shown[-1, :, 1], *shown[:, 0, 2], *shown[0, :, 3]} == {"water"}
    assert (names(tilemap)[6, 5], tilemap.poses[6, 5], names(tilemap)[3, 9]) == ("farm", 3, "bridge")
    assert not bad_edges(tilemap)


def test_a_tile_of_no_weight_lies_only_where_it_is_fixed():
    tileset = made(*ROADS, ("well", "g g g g", {"weight": 0}))
    found = names(ms.tilemap(tileset, fixed=[{"cell": [2, 1], "tile": "well"}]))
    assert np.argwhere(found == "well").tolist() == [[1, 2]]


@pytest.mark.parametrize("seed", range(8))
def test_counts_and_a_connected_path_hold_together(seed):
    counts = {"bridge": (4, 4), "farm": (12, None), "trees": (0, 10), "boat": (1, 2)}
    tilemap = ms.tilemap(COUNTRY, width=30, height=30, seed=seed, counts=counts, path="road")
    kinds = np.array([tile.kind for tile in COUNTRY.tiles])[tilemap.tiles]
    for name, (least, most) in counts.items():
        assert least <= ((names(tilemap) == name) | (kinds == name)).sum() <= (most or 900)
    assert nx.is_connected(network(tilemap, "road"))
    assert not bad_edges(tilemap)


@pytest.mark.parametrize(
    ("tileset", "label", "sides"),
    [
        (COUNTRY, "road", 4),
        (made(*ROADS), "r", 4),
        (made(*HEXES, grid="hex"), "r", 6),
        (made(*ROADS[:3], ("cross", "r r r r")), "r", 4),
    ],
)
def test_paths_are_joined_rather_than_removed(tileset, label, sides):
    for seed in range(6):
        free, joined = (
            ms.tilemap(tileset, width=40, height=40, seed=seed, path=path) for path in ("", label)
        )
        assert nx.is_connected(network(joined, label, sides))
        assert len(network(joined, label, sides)) > 0.7 * len(network(free, label, sides))
        assert not bad_edges(joined, sides)


@pytest.mark.parametrize(("tiles", "grid", "sides"), [(ROADS, "square", 4), (HEXES, "hex", 6)])
def test_roads_follow_a_maze(tiles, grid, sides):
    every = [
        (f"t{bits}", " ".join("gr"[bits >> side & 1] for side in range(sides))) for bits in range(2**sides)
    ]
    maze = ms.maze(shape=grid, width=13, height=9, braid=0.3)
    graph = network(ms.tilemap(made(*tiles, *every, grid=grid), follow=maze, path="r"), "r", sides)
    roads = {frozenset(x + 13 * y for y, x in edge) for edge in graph.edges}
    assert roads == set(map(frozenset, maze.passages.tolist()))


def test_roads_follow_a_maze_with_an_outline():
    maze = ms.maze(width=11, height=11, outline="circle", entrance="none")
    graph = network(ms.tilemap(made(*ROADS, ("cross", "r r r r")), follow=maze, path="r"), "r")
    places = [(round(y), round(x)) for x, y, _ in maze.centers.tolist()]
    assert set(map(frozenset, graph.edges)) == {frozenset((places[a], places[b])) for a, b in maze.passages}


def test_each_edge_has_its_own_border():
    shown = labels(ms.tilemap(made(*ROADS), border="r g * g"))
    assert [{*shown[:, -1, 0]}, {*shown[-1, :, 1]}, {*shown[0, :, 3]}] == [{"r"}, {"g"}, {"g"}]


@needs_samples
def test_no_turn_of_a_tile_is_favoured():
    tilemap = ms.tilemap(
        ms.TileSet.load(SAMPLES / "wfc-rules/Circuit.xml"), subset="Turnless", width=256, height=256
    )
    for name in "t", "vias":
        turns = np.bincount(tilemap.poses[names(tilemap) == name])
        assert turns.max() < 1.25 * turns.min()


def test_weights_on_the_ground_outweigh_the_roofs_above():
    blocks = made(
        ("lawn", "g g g g air ground", {"weight": 9}),
        ("house", "g g g g wall ground"),
        ("roof", "air air air air air wall", {"weight": 50}),
        grid="blocks",
    )
    assert (names(ms.tilemap(blocks, width=40, height=40))[0] == "house").mean() == pytest.approx(
        0.1, abs=0.03
    )


def test_a_seed_keeps_its_map():
    assert zlib.crc32(ms.tilemap(COUNTRY, width=40, height=40, path="road").variants.tobytes()) == 957522618


@pytest.mark.parametrize("seed", range(4))
def test_large_tiles_stay_whole_and_meet_their_roads(seed):
    hall = ("hall", "g+g g g r+g+g", {"span": [3, 2, 1], "mirror": True, "weight": 4})
    tilemap = ms.tilemap(
        made(*ROADS, hall, cell_size=2), seed=seed, width=24, height=24, counts={"hall": (9, 12)}
    )
    placed, covered = tilemap.placements, Counter()
    assert 9 <= (placed.tiles == 5).sum() <= 12
    for tile, (x, y, _), turn, mirrored in zip(
        placed.tiles, placed.positions / 2, placed.rotations, placed.mirrored, strict=True
    ):
        own = np.array(
            [-1 - 1.5j, *(a + b for a in (-1, 0, 1) for b in (-0.5j, 0.5j))] if tile == 5 else [0, 0j]
        )
        at = (-own.conj() if mirrored else own) * np.exp(1j * turn) + x + 1j * y
        door, *cells = zip(at.imag.round().astype(int), at.real.round().astype(int), strict=True)
        covered.update(cells)
        assert all(tilemap.tiles[cell] == tile for cell in cells)
        assert tile != 5 or not all(0 <= at < 24 for at in door) or tilemap.tiles[door] != 0
    assert covered == Counter(np.ndindex(24, 24))


@pytest.mark.parametrize("seed", range(6))
def test_no_block_floats(seed):
    town = made(
        ("lawn", "air air air air air ground"),
        ("base", "air air air air wall ground"),
        ("storey", "air air air air wall wall", {"weight": 3}),
        ("gate", "walk air air air wall wall"),
        ("roof", "air air air air air wall"),
        ("walk", "walk air walk air air air"),
        ("balcony", "walk air air air air air"),
        grid="blocks",
    )
    tilemap = ms.tilemap(town, width=14, height=12, layers=6, seed=seed, border="air")
    shown, solid = labels(tilemap), tilemap.tiles >= 0
    graph = nx.Graph((a, b) for a, side, b, _ in touching(solid.shape) if shown[a][side] != "air")
    graph.add_edges_from(("ground", (0, *cell)) for cell in np.ndindex(12, 14))
    assert len(nx.node_connected_component(graph, "ground")) - 1 == solid.sum() == len(tilemap.placements)
    assert ({*shown[0, ..., 5].flat}, {*shown[-1, ..., 4].flat}) == ({"ground"}, {"air"})
    assert {"walk", "empty", "roof"} <= {*names(tilemap).flat}
    assert not bad_edges(tilemap)


def test_a_pointing_top_turns_what_stands_on_it():
    tileset = made(
        ("foot", "air air air air ridge^1 ground"), ("head", "air air air air air ridge^0"), grid="blocks"
    )
    poses = ms.tilemap(tileset, layers=2).poses
    assert ((poses[0] + 1) % 4 == poses[1]).all()
    assert {*poses.flat} == {0, 1, 2, 3}


def test_rolling_some_cells_again_keeps_the_rest():
    before, chosen = ms.tilemap(COUNTRY, width=20, path="road"), np.zeros((16, 20), bool)
    chosen[3:11, 4:15] = True
    after = ms.tilemap(COUNTRY, width=20, path="road", seed=9, keep=np.where(chosen, -1, before.variants))
    changed = (before.tiles != after.tiles) | (before.poses != after.poses)
    assert changed[chosen].mean() > 0.5
    assert not changed[~chosen].any()
    assert not bad_edges(after)
    assert nx.is_connected(network(after, "road"))


def test_an_unmatched_side_is_named_before_solving():
    tileset = made(*ROADS, ("dock", "sea> quay g g"), ("crane", "quay g g g", {"spin": False}))
    with pytest.warns(ms.Warning) as caught:
        ms.tilemap(tileset)
    assert {item.message.code for item in caught} == {"tile_unusable"}
    assert_mentions(caught[0].message, ["+X", "sea>", "dock"])
    assert [(own["tile"], own["side"]) for own in tileset.mismatches()] == [("dock", "+X"), ("crane", None)]
    assert COUNTRY.mismatches() == []
    assert_mentions(made(*ROADS, ("lava", "l l l l")).mismatches()[0]["text"], ["lava", "bend"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("tileset", "keywords", "expectation"),
    [
        (
            made(("odd", "a b c d", {"spin": False})),
            {},
            raises_error("unsatisfiable", mentions=["(1, 0)", "odd", "-X"]),
        ),
        (
            made(("domino", "a g g g")),
            {"width": 5, "height": 5, "border": "g"},
            raises_error("search_exhausted", mentions=["domino"]),
        ),
        (
            COUNTRY,
            {"fixed": [{"cell": [1, 1], "tile": "boat"}, {"cell": [2, 1], "tile": "farm"}]},
            raises_error("unsatisfiable", mentions=["(2, 1)", "farm", "boat"]),
        ),
        (
            COUNTRY,
            {"fixed": [{"cell": [16, 0], "tile": "farm"}]},
            raises_error("invalid_parameter", mentions=["[16, 0]", "[16, 16]"]),
        ),
        (
            COUNTRY,
            {"fixed": [{"cell": [1, 0], "tile": "farm", "pose": 5}]},
            raises_error("invalid_parameter", mentions=["farm", 5]),
        ),
        (COUNTRY, {"fixed": [(1, 2)]}, raises_error("invalid_parameter", parameters=["fixed"])),
        (COUNTRY, {"weights": {"castle": 1}}, raises_error("invalid_parameter", mentions=["castle"])),
        (
            COUNTRY,
            {"weights": {"farm": float("nan")}},
            raises_error("invalid_parameter", parameters=["weights"]),
        ),
        (
            COUNTRY,
            {"counts": {"farm": (300, None)}},
            raises_error("unsatisfiable", mentions=["farm", 256, 300]),
        ),
        (COUNTRY, {"counts": {"farm": (3, 2)}}, raises_error("invalid_parameter", mentions=["farm", 3, 2])),
        (
            COUNTRY,
            {"counts": {"farm": (200, None), "boat": (200, None)}},
            raises_error("search_exhausted", mentions=[200]),
        ),
        (COUNTRY, {"path": "rail"}, raises_error("invalid_parameter", mentions=["rail", "grass"])),
        (COUNTRY, {"keep": np.full((16, 16), 999)}, raises_error("parameter_conflict")),
        (COUNTRY, {"subset": "x"}, raises_error("invalid_parameter", mentions=['"x"'])),
        (COUNTRY, {"width": 10**6, "height": 10**6}, raises_error("limit", mentions=[25000000])),
        (
            COUNTRY,
            {"follow": ms.maze(shape="hex"), "path": "road"},
            raises_error("parameter_conflict", mentions=["square"]),
        ),
        (
            made(*ROADS[:2]),
            {"follow": ms.maze(), "path": "r"},
            raises_error("unsatisfiable", mentions=["(0, 0)", "r"]),
        ),
        (
            made(*ROADS[:2]),
            {"path": "r", "fixed": [{"cell": [0, y], "tile": "line", "pose": 0} for y in (2, 9)]},
            raises_error("search_exhausted", mentions=["(0, 2)", "(0, 9)"]),
        ),
        (
            made(*HEXES, grid="hex"),
            {"wrap": "y", "height": 5},
            raises_error("parameter_conflict", parameters=["height"], mentions=[5]),
        ),
        (made(("cube", "a a a a b b"), grid="blocks"), {}, raises_error("unsatisfiable", mentions=["air"])),
        (ms.TileSet.starter(), {}, raises_error("parameter_conflict", mentions=["Tiles"])),
        ("folder", {}, raises_error("invalid_parameter", parameters=["tileset"], mentions=["TileSet"])),
    ],
)
def test_what_cannot_be_done_is_named(tileset, keywords, expectation):
    with expectation:
        ms.tilemap(tileset, **keywords)


def test_a_set_for_maps_dresses_no_maze():
    with raises_error("parameter_conflict", mentions=["Countryside"]):
        ms.maze().place(COUNTRY)


def strips(heights, cuts=1, noise=0):
    """A skin whose height runs along x, the same for every y."""
    x = np.linspace(-2, 2, cuts * (len(heights) - 1) + 1)
    z = np.interp(x, np.linspace(-2, 2, len(heights)), heights) + noise
    positions = [(x, y, z) for x, z in zip(x, z, strict=True) for y in (-2, 2)]
    triangles = [(at, at + 1, at + 2) for at in range(len(positions) - 2)]
    return positions, triangles, [0] * len(triangles)


def test_labels_come_from_the_shape_of_an_edge():
    skins = [
        strips([0, 0]),
        strips([0, 0], 7, 0.004),
        strips([0, 1]),
        strips([1, 1]),
        strips([0, 0], noise=0.05),
    ]
    blank = made(*((name, "? ? ? ?") for name in "abcd"), ("e", "? mine ? ?"))
    low, near, ramp, high, off = (tile.sides for tile in blank.labelled(skins, ["Old Stone"]).tiles)
    assert low == near == ["old_stone"] * 4
    assert ramp == [high[0], "old_stone_3>", low[0], "old_stone_3<"]
    assert (off[0] in low, off[1]) == (False, "mine")


def test_blocks_stack_where_their_outlines_agree():
    def block(low, high):
        box = trimesh.creation.box(bounds=[low, high])
        return box.vertices, box.faces, [0] * 12

    skins = [block([-2, -2, 0], [2, 2, 0.2]), block([0, -1, 0], [1, 1, 3]), block([-1, 0, 0], [1, 1, 1])]
    tileset = made(*((name, "? " * 6) for name in "abc"), grid="blocks").labelled(skins, ["Rock"])
    slab, shaft, cap = (tile.sides for tile in tileset.tiles)
    assert (slab[4:], shaft[:4], cap[4]) == (["air", "ground"], ["air"] * 4, "air")
    assert (shaft[4], shaft[5], cap[5]) == ("rock_3^0", "rock_3^0", "rock_3^1")


def test_a_tolerance_below_the_precision_of_positions_is_refused():
    skin = [[2, -1.3, 0.1], [2, 1.7, 0.93], [0, 0, 0]], [[0, 1, 2]], [0]
    with raises_error("invalid_parameter", parameters=["tolerance"], mentions=["0.0000001"]):
        made(("one", "? ? ? ?")).labelled([skin], ["g"], 1e-7)
