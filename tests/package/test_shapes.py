"""Masks, meshes, floors and loops through the Python interface."""

import networkx
import numpy as np
import pytest
import trimesh

import mazesmith as ms
from errors import issues_warning, raises_error

MASK = np.array([[1, 1, 1, 0], [1, 0, 1, 1], [1, 1, 1, 0]])


def graph_of(layout):
    graph = networkx.MultiGraph(layout.passages.tolist())
    graph.add_nodes_from(np.flatnonzero(~layout.filled).tolist())
    return graph


@pytest.mark.parametrize("mask", [MASK, MASK.tolist(), MASK == 1, MASK * 255.0, np.asfortranarray(MASK)])
def test_a_mask_gives_the_size_and_its_first_row_is_the_bottom(mask):
    layout = ms.maze(mask=mask)
    assert layout.centers[:, 1::-1].tolist() == np.argwhere(MASK).tolist() and networkx.is_tree(
        graph_of(layout)
    )


def test_a_mask_is_stretched_to_the_size_given():
    assert ms.maze(mask=MASK, width=8).cell_count == ms.maze(mask=MASK, height=6).cell_count == 4 * MASK.sum()
    assert ms.maze(mask=MASK, width=4, height=9).cell_count == 3 * MASK.sum()


@pytest.mark.parametrize("algorithm", ["backtracker", "wilson", "eller", "division"])
def test_each_piece_of_a_mask_gets_a_maze_and_a_warning_says_so(algorithm):
    mask = np.random.default_rng(1).random((30, 40)) < 0.6
    cells = networkx.grid_2d_graph(30, 40).subgraph(map(tuple, np.argwhere(mask)))
    pieces = networkx.number_connected_components(cells)
    with issues_warning("disconnected", mentions=[pieces]):
        layout = ms.maze(mask=mask, algorithm=algorithm)
    assert (layout.piece_count, layout.cell_count, len(layout.passages)) == (
        pieces,
        mask.sum(),
        mask.sum() - pieces,
    )
    with raises_error("no_route"):
        layout.solve(goal=layout.distances().argmin())


@pytest.mark.parametrize("mask", [np.zeros((4, 4)), [[]], np.zeros((0, 3))])
def test_an_empty_mask_is_refused(mask):
    with raises_error("invalid_parameter", parameters=["mask"]):
        ms.maze(mask=mask)


def test_triangles_are_rasterized_without_seams():
    assert (
        ms.rasterize([[[0, 0], [6, 0], [6, 3]], [[0, 0], [6, 3], [0, 3]]], 12).tolist() == [[True] * 12] * 6
    )
    assert np.array_equal(ms.rasterize([[[0, 0], [5, 0], [5, 5]]], 5), np.triu(np.ones((5, 5))))


def test_floors_are_numbered_one_after_another_and_make_one_tree():
    layout = ms.maze(width=6, height=5, levels=4, stairs=3)
    assert layout.centers.tolist() == [[x, y, z] for z in range(4) for y in range(5) for x in range(6)]
    assert networkx.is_tree(graph_of(layout)) and np.diff(layout.stairs).ravel().tolist() == [30] * 9
    assert layout.centers[[layout.start, layout.goal], 2].tolist() == [0, 3]


def test_a_bridge_spans_a_cell_that_another_passage_crosses():
    layout = ms.maze(weave=1)
    graph = graph_of(layout)
    assert networkx.is_tree(graph) and len(layout.bridges) > 20
    for ends in layout.bridges:
        under, step = ends.sum() // 2, abs(ends[1] - ends[0]) // 2
        assert set(graph[under]) == {under - (21 - step), under + (21 - step)}


@pytest.mark.parametrize("seed", range(20))
def test_the_route_to_the_center_of_a_maze_with_no_dead_ends_is_shortest(seed):
    layout = ms.maze(width=9, height=9, braid=1, entrance="center", seed=seed)
    graph = graph_of(layout)
    assert layout.goal == 40 and min(degree for _, degree in graph.degree) == 2
    for method in "shortest", "dead_end_filling":
        assert len(layout.solve(method=method)) == networkx.shortest_path_length(graph, layout.start, 40) + 1
    assert networkx.is_simple_path(graph, layout.solve(method="depth_first").tolist())


def test_a_start_inside_a_wall_is_named():
    layout = ms.maze(sparseness=1)
    cell = layout.filled.argmax()
    with raises_error("invalid_parameter", parameters=["start"], mentions=[f"({cell % 20}, {cell // 20})"]):
        layout.solve(start=cell)


def test_faces_are_read_as_a_table_as_lists_or_flat():
    ball = trimesh.creation.icosphere(2)
    layout = ms.maze_on_mesh(ball.vertices, ball.faces, algorithm="kruskal", seed=2)
    assert layout == ms.maze_on_mesh(ball.vertices.tolist(), ball.faces.tolist(), algorithm="kruskal", seed=2)
    assert layout == ms.maze_on_mesh(
        ball.vertices,
        ball.faces.ravel(),
        face_starts=range(0, ball.faces.size, 3),
        algorithm="kruskal",
        seed=2,
    )
    assert np.allclose(layout.centers, ball.triangles_center, atol=1e-6) and layout.is_closed
    assert networkx.is_tree(graph_of(layout)) and set(map(tuple, layout.passages)) < set(
        map(tuple, np.sort(ball.face_adjacency))
    )


@pytest.mark.parametrize(
    ("positions", "faces", "expectation"),
    [
        ([], [], raises_error("invalid_parameter")),
        (np.eye(3), np.zeros((0, 3), int), raises_error("invalid_parameter")),
        (np.eye(3), [[0, 1, -1]], raises_error("invalid_parameter", mentions=[0, -1])),
        (np.eye(3), [[0, 1, 2.5]], raises_error("invalid_parameter", parameters=["faces", "face_starts"])),
        (np.eye(3), 7, raises_error("invalid_parameter", parameters=["faces", "face_starts"])),
        (np.eye(2), [[0, 1, 2]], raises_error("invalid_parameter", parameters=["positions"])),
    ],
)
def test_a_bad_mesh_is_refused(positions, faces, expectation):
    with expectation:
        ms.maze_on_mesh(positions, faces)


def test_clashes_are_listed_and_refused_with_the_same_reason():
    reason = dict(ms.clashes({"levels": 2}))["weave"]
    with raises_error("parameter_conflict", parameters=["weave"], mentions=[reason]):
        ms.maze(levels=2, weave=0.5)


def test_a_masked_maze_is_made_again_from_its_recipe():
    layout = ms.maze(mask=np.tri(9), width=14, seed=5)
    assert ms.maze(**layout.recipe) == layout
