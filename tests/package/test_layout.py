import pickle
import zlib

import networkx
import numpy as np
import pytest

import mazesmith as ms

CHOICES = {
    item["name"]: [choice["name"] for choice in item.get("choices", [])] for item in ms.parameters()["maze"]
}
ROW_BY_ROW = {"division", "eller", "binary_tree", "sidewinder", "dube"}
REFUSED = {
    "circle": {"dube"},
    "triangle": ROW_BY_ROW,
    "octagon": ROW_BY_ROW,
    "voronoi": ROW_BY_ROW,
    "mesh": set(CHOICES["algorithm"]),
}
PAIRS = [
    (shape, name)
    for shape in CHOICES["shape"]
    for name in CHOICES["algorithm"]
    if name not in REFUSED.get(shape, ())
]
OPTIONS = [
    {"outline": "hexagon", "center_room": 3, "braid": 0.5, "loops": 3, "sparseness": 0.3, "rooms": 2},
    {"levels": 3, "stairs": 2, "straightness": 0.5, "entrance": "farthest"},
    {"weave": 1, "wrap": "both"},
    {"symmetry": "quarter_turn"},
    {"labyrinth": True},
]


@pytest.mark.parametrize(("shape", "algorithm"), PAIRS)
def test_networkx_agrees(shape, algorithm):
    layout = ms.maze(shape=shape, algorithm=algorithm, width=13, height=9, rings=7, seed=3)
    graph = networkx.Graph(layout.passages.tolist())
    assert networkx.is_tree(graph) and len(graph) == layout.cell_count
    assert layout.solve().tolist() == networkx.shortest_path(graph, layout.start, layout.goal)
    assert layout.solve(start=5, goal=40).tolist() == networkx.shortest_path(graph, 5, 40)
    assert dict(enumerate(layout.distances())) == networkx.shortest_path_length(graph, layout.start)


def test_seeds_give_what_they_gave():
    """If this changes, the changelog has to say so."""
    layouts = [ms.maze(shape=shape, algorithm=name, bias=bias) for shape, name in PAIRS for bias in (0, 0.5)]
    layouts += [ms.maze(**options) for options in OPTIONS]
    assert zlib.crc32(np.concatenate([layout.passages for layout in layouts])) == 916556974


def test_square_cells_are_numbered_from_the_bottom_left():
    layout = ms.maze(width=3, height=2)
    assert layout.centers.tolist() == [[x, y, 0] for y in range(2) for x in range(3)]
    assert (layout.start, layout.goal) == (0, 5)
    assert layout.solve(start=(2, 0), goal=np.array([-3, -1]))[[0, -1]].tolist() == [2, 3]


def test_walls_lie_between_their_cells():
    layout = ms.maze(width=6, height=4, entrance="none")
    ends, cells = layout.walls.ends, layout.walls.cells
    assert len(layout.walls) + len(layout.passages) == 6 * 5 + 7 * 4
    left = np.cross([0, 0, 1], ends[:, 1] - ends[:, 0]) / 2
    assert np.array_equal(layout.centers[cells[:, 0]], ends.mean(1) + left)
    inner = cells[:, 1] >= 0
    assert (
        np.array_equal(layout.centers[cells[inner, 1]], (ends.mean(1) - left)[inner]) and (~inner).sum() == 20
    )


@pytest.mark.parametrize(
    ("corner", "rows", "columns"), [("nw", 5, 0), ("ne", 5, 5), ("se", 0, 5), ("sw", 0, 0)]
)
def test_binary_tree_has_its_corridors_at_the_chosen_corner(corner, rows, columns):
    layout = ms.maze(width=6, height=6, algorithm="binary_tree", corner=corner)
    assert len(layout.solve((0, rows), (5, rows))) == len(layout.solve((columns, 0), (columns, 5))) == 6


@pytest.mark.parametrize(
    ("recipe", "share"),
    [
        ({"algorithm": "backtracker"}, 0.10),
        ({"algorithm": "growing_tree", "winding": 1}, 0.10),
        ({"algorithm": "kruskal"}, 0.306),
        ({"algorithm": "wilson"}, 8 / np.pi**2 * (1 - 2 / np.pi)),
        ({"algorithm": "aldous_broder"}, 8 / np.pi**2 * (1 - 2 / np.pi)),
        ({"algorithm": "binary_tree"}, 0.25),
    ],
)
def test_algorithms_have_their_known_share_of_dead_ends(recipe, share):
    degrees = np.bincount(ms.maze(width=300, height=300, **recipe).passages.ravel())
    assert (degrees == 1).mean() == pytest.approx(share, abs=0.006)


def test_a_layout_survives_pickling():
    layout = ms.maze(shape="circle")
    assert pickle.loads(pickle.dumps(layout)) == layout != ms.maze(shape="circle", seed=2)
