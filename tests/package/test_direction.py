"""Drawn routes, edited walls, difficulty and endless mazes."""

import itertools
import random
import zlib

import networkx as nx
import numpy as np
import pytest

import mazesmith as ms
from errors import issues_warning, raises_error

ALGORITHMS = [
    own["name"] for own in next(p for p in ms.parameters()["maze"] if p["name"] == "algorithm")["choices"]
]
FLAT = ["square", "hex", "triangle", "circle", "octagon", "voronoi"]
TURN = np.linspace(np.pi, 3 * np.pi, 200)
HEART = (
    np.stack(
        [
            16 * np.sin(TURN) ** 3,
            13 * np.cos(TURN) - 5 * np.cos(2 * TURN) - 2 * np.cos(3 * TURN) - np.cos(4 * TURN),
        ],
        1,
    )
    / 17
)


def graph(layout):
    made = nx.empty_graph(layout.cell_count)
    made.add_edges_from(layout.passages.tolist())
    return made


def pairs(passages):
    return set(map(frozenset, np.asarray(passages).tolist()))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_one_route_is_the_list_of_cells(algorithm):
    route = ms.maze(width=17, height=13, seed=9).solve()[5:-5]
    layout = ms.maze(width=17, height=13, algorithm=algorithm, through=route)
    assert nx.is_tree(graph(layout))
    assert nx.shortest_path(graph(layout), layout.start, layout.goal) == route.tolist()


@pytest.mark.parametrize("shape", FLAT)
@pytest.mark.parametrize("size", [24, 41, 70])
def test_the_route_follows_a_closed_curve(shape, size):
    recipe = {"shape": shape, "width": size, "height": size, "rings": size // 2}
    centers = ms.maze(**recipe).centers[:, :2]
    curve = (centers.min(0) + centers.max(0)) / 2 + HEART * 0.45 * np.ptp(centers, axis=0).min()
    layout = ms.maze(**recipe, curve=curve)
    apart = np.linalg.norm(centers[layout.solve()][:, None] - curve, axis=2)
    assert nx.is_tree(graph(layout))
    # The cusps of the heart are narrower than a cell.
    assert (
        apart.min(1).max() < 1.6,
        np.quantile(apart.min(0), 0.7) < 1,
        apart.min(0).max() < 0.15 * size,
    ) == (True,) * 3


def test_cells_that_do_not_adjoin_are_joined_by_a_line():
    assert ms.maze(through=[(0, 0), (4, 0), (4, 2)]).solve().tolist() == [0, 1, 2, 3, 4, 24, 44]


@pytest.mark.parametrize("shape", ["square", "hex", "triangle", "octagon"])
def test_the_route_passes_each_cell_at_a_sharp_turn(shape):
    route = ms.maze(shape=shape, through=[0, 95, 243, 399]).solve().tolist()
    assert [cell for cell in route if cell in (0, 95, 243, 399)] == [0, 95, 243, 399]


@pytest.mark.parametrize(
    ("recipe", "mentions", "at"),
    [
        ({"through": [(0, 5), (10, 5), (5, 10), (5, 0)]}, [], (5, 6)),
        ({"curve": [(0, 5), (10, 5), (10, 10), (5, 10), (5, 0)]}, ["(5, 5)"], (5, 5)),
        ({"through": [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]}, ["(0, 0)"], (0, 0)),
        ({"curve": [(3, 3), (30, 3)]}, ["(19.6, 3)"], (19.6, 3)),
        ({"curve": [(-4, 3), (3, 3)]}, ["(-4, 3)"], (-4, 3)),
    ],
)
def test_a_bad_route_shows_where(recipe, mentions, at):
    with raises_error("unsatisfiable", mentions=mentions) as caught:
        ms.maze(**recipe)
    assert caught.value.at[:2] == pytest.approx(at, abs=0.1)


@pytest.mark.parametrize(
    ("recipe", "expectation"),
    [
        (
            {"through": [(0, 0), (25, 0)]},
            raises_error("invalid_parameter", parameters=["through"], mentions=[19, 25]),
        ),
        ({"through": [3]}, raises_error("unsatisfiable")),
        (
            {"through": [(0, 0), "x"]},
            raises_error("invalid_parameter", parameters=["through"], mentions=['"x"']),
        ),
        ({"curve": [(0, 0), (float("nan"), 1)]}, raises_error("invalid_parameter", parameters=["curve"])),
        ({"through": [0, 1], "braid": 0.5}, raises_error("parameter_conflict", parameters=["braid"])),
        (
            {"pins": [{"cell": (0, 0), "to": (2, 0), "open": True}]},
            raises_error("invalid_parameter", mentions=["[0,0]", "[2,0]"]),
        ),
        (
            {"edits": [{"cell": (0, 0), "open": True}]},
            raises_error("invalid_parameter", mentions=["side", "[0,0]"]),
        ),
        ({"pins": [{"cell": (0, 0), "side": 0}]}, raises_error("invalid_parameter", parameters=["pins"])),
        (
            {"difficulty": 0.5, "route_length": 50},
            raises_error("parameter_conflict", parameters=["difficulty"]),
        ),
        ({"chunk": (1, 1)}, raises_error("parameter_conflict", parameters=["chunk"])),
        (
            {"endless": True, "shape": "hex", "height": 5},
            raises_error("parameter_conflict", parameters=["height"], mentions=[5]),
        ),
        (
            {"endless": True, "doors": 21},
            raises_error("parameter_conflict", parameters=["doors"], mentions=[1, 20, 21]),
        ),
        ({"endless": True, "chunks": (10000, 10000)}, raises_error("limit", mentions=[250000000])),
    ],
)
def test_what_cannot_be_done_is_named(recipe, expectation):
    with expectation:
        ms.maze(**recipe)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_new_seed_builds_round_the_pins(algorithm):
    # Any part of a perfect maze's passages and walls can be kept.
    model, dice = ms.maze(seed=99, algorithm="wilson"), random.Random(1)
    opened = dice.sample(model.passages.tolist(), 60)
    shut = dice.sample([cells for cells in model.walls.cells.tolist() if min(cells) >= 0], 60)
    pins = [{"cell": a, "to": b, "open": [a, b] in opened} for a, b in opened + shut]
    for seed in range(5):
        layout = ms.maze(seed=seed, algorithm=algorithm, pins=pins)
        assert pairs(opened) <= pairs(layout.passages)
        assert not pairs(shut) & pairs(layout.passages)
        assert nx.is_tree(graph(layout))


def test_an_edit_changes_one_wall_and_is_repeatable():
    plain = ms.maze()
    a, b = plain.solve()[20:22].tolist()
    edited = plain.edited([{"cell": a, "to": b, "open": False}])
    assert pairs(plain.passages) - pairs(edited.passages) == {frozenset((a, b))}
    assert edited.stats()["route_length"] == 0
    with issues_warning("goal_unreachable"):
        assert ms.maze(**edited.recipe) == edited
    assert nx.is_tree(graph(ms.maze(pins=edited.recipe["edits"])))


def test_pins_outside_a_smaller_maze_are_ignored():
    with issues_warning("pins_ignored", mentions=[1]):
        ms.maze(width=5, pins=[{"cell": (9, 0), "side": 1, "open": True}])


@pytest.mark.parametrize("recipe", [*({"shape": shape} for shape in FLAT), {"levels": 2}])
def test_each_wall_is_picked_at_its_own_middle(recipe):
    layout = ms.maze(width=6, height=6, rings=4, **recipe)
    # A Voronoi edge that is too short for a passage is no wall to edit.
    ends, cells = layout.walls.ends, layout.walls.cells
    inner = cells[(cells.min(1) >= 0) & (np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) > 0.45)]
    walls = [{"cell": a, "to": b, "open": True} for a, b in inner.tolist()]
    stairs = {*layout.stairs.ravel().tolist()}
    for wall, corners in zip(walls, layout.wall_corners(walls), strict=True):
        if corners and not {wall["cell"], wall["to"]} & stairs:
            picked = layout.wall_at(np.mean(corners, axis=0))["wall"]
            opened = pairs(layout.edited([picked | {"open": True}]).passages) - pairs(layout.passages)
            assert opened == {frozenset((wall["cell"], wall["to"]))}


@pytest.mark.parametrize("recipe", [{}, {"shape": "hex", "algorithm": "prim"}, {"levels": 2}, {"braid": 0.5}])
def test_the_counts_agree_with_networkx(recipe):
    layout = ms.maze(**recipe)
    degrees, route, stats = dict(graph(layout).degree), layout.solve().tolist(), layout.stats()
    assert stats["route_length"] == nx.shortest_path_length(graph(layout), layout.start, layout.goal) + 1
    assert stats["dead_ends"] == sum(
        own == 1 for cell, own in degrees.items() if cell not in (route[0], route[-1])
    )
    assert stats["junctions"] == sum(own > 2 for own in degrees.values())
    assert stats["decisions"] == sum(degrees[cell] > 2 for cell in route[1:-1]) + (degrees[route[0]] > 1)


@pytest.mark.parametrize(
    "recipe", [*({"algorithm": own} for own in ALGORITHMS), *({"shape": own} for own in FLAT[1:])]
)
def test_the_aim_is_met(recipe):
    for seed, (difficulty, length) in enumerate([(0.25, 61), (0.5, 100), (0.7, 151), (0.95, 200)]):
        by_difficulty, by_length = (
            ms.maze(**recipe, seed=seed, **aim)
            for aim in ({"difficulty": difficulty}, {"route_length": length})
        )
        assert by_difficulty.stats()["difficulty"] == pytest.approx(difficulty, abs=0.0201)
        assert abs(len(by_length.solve()) - length) <= 1
        assert nx.is_tree(graph(by_difficulty))
        assert nx.is_tree(graph(by_length))


@pytest.mark.parametrize(("asked", "least", "most"), [(2, 39, 39), (5000, 300, 400)])
def test_an_aim_out_of_reach_gives_the_nearest_with_a_note(asked, least, most):
    with issues_warning("route_length_missed", mentions=[asked]):
        layout = ms.maze(route_length=asked)
    assert least <= len(layout.solve()) <= most


def walk(layout, dice):
    """The steps of someone who mostly takes the way toward the goal, and backs out of dead ends."""
    ways, away = graph(layout), np.linalg.norm(layout.centers - layout.centers[layout.goal], axis=1)
    trail, seen, steps = [layout.start], {layout.start}, 0
    while trail[-1] != layout.goal:
        if onward := [cell for cell in ways[trail[-1]] if cell not in seen]:
            trail.append(min(onward, key=lambda cell: away[cell] + dice.gauss(0, 0.4)))
            seen.add(trail[-1])
        else:
            trail.pop()
        steps += 1
    return steps


@pytest.mark.parametrize("algorithm", ["backtracker", "wilson", "prim"])
def test_difficulty_tracks_the_steps_of_a_walker(algorithm):
    dice, levels = random.Random(1), np.linspace(0.2, 0.95, 6)
    mazes = [
        [ms.maze(algorithm=algorithm, difficulty=level, seed=seed) for seed in range(25)] for level in levels
    ]
    steps = np.array([[np.mean([walk(layout, dice) for _ in range(4)]) for layout in row] for row in mazes])
    assert np.corrcoef(levels, steps.mean(1))[0, 1] > 0.9
    assert steps[-1].mean() > 1.5 * steps[0].mean()


@pytest.mark.parametrize(
    "recipe", [{}, {"shape": "hex", "doors": 3}, {"algorithm": "eller", "braid": 0.4, "rooms": 1}]
)
def test_chunks_are_the_same_alone_and_in_any_rectangle(recipe):
    recipe |= {"endless": True, "width": 7, "height": 6, "seed": 5}

    def sides(chunk, chunks):
        layout = ms.maze(**recipe, chunk=chunk, chunks=chunks)
        assert nx.is_connected(graph(layout))
        # Reading it back checks that neighbours agree about every wall.
        stored = ms.Layout.from_bytes(layout.to_bytes()).to_bytes()
        return np.frombuffer(stored[-layout.cell_count :], np.uint8).reshape(6 * chunks[1], -1)

    whole = sides((-2, -1), (4, 3))
    for x, y, wide, high in itertools.product(range(3), range(2), (1, 2), (1, 2)):
        part = whole[6 * y : 6 * (y + high), 7 * x : 7 * (x + wide)]
        assert (sides((x - 2, y - 1), (wide, high)) == part).all()
    assert (
        len({whole[y : y + 6, x : x + 7].tobytes() for y in range(0, 18, 6) for x in range(0, 28, 7)}) == 12
    )


def test_a_seed_keeps_its_chunks_and_aims():
    recipes = (
        {"endless": True, "chunk": (-(2**31), 2**31 - 1), "chunks": (2, 2)},
        {"difficulty": 0.4},
        {"route_length": 99},
    )
    assert [zlib.crc32(ms.maze(**recipe).passages.tobytes()) for recipe in recipes] == [
        559173932,
        564149222,
        1834156387,
    ]
