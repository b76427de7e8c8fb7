"""The order of carving, and the camera's walk."""

import networkx as nx
import numpy as np
import pytest
import trimesh

import mazesmith as ms
from solids import triangles
from test_direction import ALGORITHMS, FLAT, pairs

OPTIONS = [
    {"outline": "circle"},
    {"symmetry": "mirror_x"},
    {"braid": 0.5, "rooms": 2},
    {"endless": True, "chunks": (2, 2)},
]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("options", [{}, {"shape": "hex"}, {"difficulty": 0.5}, *OPTIONS])
def test_each_passage_is_carved_once(algorithm, options):
    layout = ms.maze(algorithm=algorithm, **options)
    assert (pairs(layout.carving()), len(layout.carving())) == (pairs(layout.passages), len(layout.passages))


@pytest.mark.parametrize(
    "algorithm", ["backtracker", "breadth_first", "prim", "hunt_and_kill", "aldous_broder"]
)
@pytest.mark.parametrize("shape", FLAT)
def test_a_growing_maze_is_one_piece_at_every_step(algorithm, shape):
    order = ms.maze(algorithm=algorithm, shape=shape).carving().tolist()
    reached = {order[0][0]}
    for pair in order:
        assert len(reached & {*pair}) == 1
        reached.update(pair)


def test_the_backtracker_goes_on_from_its_own_trail():
    order = ms.Layout.from_bytes(ms.maze().to_bytes()).carving().tolist()
    trail = order[0][:1]
    for cell, onward in order:
        trail = [*trail[: trail.index(cell) + 1], onward]
    assert len(trail) > 1


def test_kruskal_starts_everywhere_and_sidewinder_goes_row_by_row():
    early = ms.maze(algorithm="kruskal", width=40, height=40).carving()[:100]
    assert (
        len({*(early // 200).ravel().tolist()}),
        nx.number_connected_components(nx.Graph(early.tolist())) > 70,
    ) == (8, True)
    assert (np.diff(ms.maze(algorithm="sidewinder").carving().max(1) // 20) >= 0).all()


def test_an_imported_maze_is_carved_outward_from_its_start():
    layout = ms.loads(ms.maze().dumps("blocks"))
    assert (np.diff(layout.distances()[layout.carving()].min(1)) >= 0).all()


def body(layout, look):
    mesh = layout.mesh(**look)
    return trimesh.Trimesh(mesh.positions, triangles(mesh), process=False)


@pytest.mark.parametrize("shape", FLAT)
def test_the_pieces_stand_in_the_passages(shape):
    layout = ms.maze(shape=shape, width=7, height=7, rings=4)
    pieces = layout.wall_pieces()
    assert np.unique(pieces.steps).tolist() == list(range(len(layout.passages) + 2))
    assert not body(layout, {}).contains(pieces.positions + np.array([0, 0, 1])).any()


@pytest.mark.parametrize(
    ("recipe", "look"),
    [
        *(
            ({"shape": shape}, {"wall_thickness": thick})
            for shape in FLAT
            for thick in (0.2, 0.7 if shape in ("voronoi", "octagon") else 1.0)
        ),
        ({}, {"wall_thickness": 1.8}),
        ({"levels": 3}, {"ceiling": True}),
        ({"weave": 1.0}, {}),
    ],
)
def test_the_camera_walks_smoothly_and_never_through_a_wall(recipe, look):
    layout = ms.maze(width=8, height=8, rings=5, **recipe)
    walk = layout.walk(**look)
    steps = np.diff(walk.positions, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    hits, rays, _ = body(layout, look).ray.intersects_location(walk.positions[:-1], steps)
    assert (np.linalg.norm(hits - walk.positions[rays], axis=1) > lengths[rays]).all()
    assert lengths.max() < 1.35 * lengths.min()
    turns = 2 * np.degrees(np.arccos(np.minimum((walk.rotations[1:] * walk.rotations[:-1]).sum(1), 1)))
    assert turns.max() < 15
