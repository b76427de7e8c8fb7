"""Marble mazes, as trimesh and manifold3d see their files."""

import itertools

import manifold3d
import numpy as np
import pytest
import trimesh

import mazesmith as ms
from errors import raises_error
from solids import triangles

KINDS = [
    {},
    {"size_x": 151, "size_y": 64.5, "ball": 9.5, "difficulty": 0.9},
    {
        "ball": 3,
        "clearance": 0.2,
        "wall_thickness": 0.4,
        "wall_height": 2,
        "base": 0.8,
        "size_x": 40,
        "size_y": 40,
    },
    {"shape": "circle", "entrance": "center"},
    {"shape": "circle", "size_x": 180, "size_y": 180},
    *({"shape": shape} for shape in ("hex", "triangle", "octagon")),
    {"outline": "circle", "algorithm": "prim"},
    {"form": "cylinder", "size_x": 60, "size_y": 90},
    {"form": "cylinder", "size_x": 30, "size_y": 40, "ball": 3},
]


@pytest.mark.parametrize("keywords", KINDS)
def test_it_is_one_closed_body_that_the_ball_passes(keywords, tmp_path):
    maze, radius = ms.marble(**keywords), keywords.get("ball", 6) / 2
    maze.save(tmp_path / "maze.stl")
    body, layout, look = trimesh.load(tmp_path / "maze.stl"), maze.layout, maze.look
    solid = manifold3d.Manifold(manifold3d.Mesh(np.float32(body.vertices), np.uint32(body.faces)))
    is_tube = "form" in keywords
    # The goal is a hole right through, and a tube has one of its own.
    assert (body.is_volume, body.body_count, solid.genus()) == (True, 1, 1 + is_tube)
    # No wall of the rim was carved.
    assert (
        len(layout.wall_pieces(**look).steps)
        >= len(layout.passages)
        == layout.wall_pieces(**look).steps.max() + 1
    )

    def overlap(points):
        balls = [manifold3d.Manifold.sphere(radius, 24).translate(point) for point in points]
        return (manifold3d.Manifold.batch_hull(balls) ^ solid).volume()

    route = layout.solve().tolist()
    if is_tube:
        # From the middle of each cell through the middle of each doorway, just above the floor.
        lift = 1.06 * radius
        middles = [at + up * lift for at, up in (np.array(layout.locate(cell, **look)) for cell in route)]
        walls = [{"cell": a, "to": b, "open": True} for a, b in itertools.pairwise(route)]
        for step, corners in enumerate(np.array(layout.wall_corners(walls, **look))):
            foot, top = corners[:2].mean(0), corners[2:].mean(0)
            door = foot + (top - foot) * lift / look["wall_height"]
            assert overlap([middles[step], door]) + overlap([door, middles[step + 1]]) == 0
    else:
        # With the walls grown by the ball's radius, what is left of the corridors is where its middle can go.
        walls = solid.slice(look["wall_height"] / 2)
        spaces = [own for own in (walls.hull() - walls.offset(radius)).decompose() if own.area() > 1e-3]
        dots = [
            manifold3d.CrossSection.circle(0.01).translate(layout.locate(cell, **look)[0][:2])
            for cell in route
        ]
        assert any(all((space ^ dot).area() > 0 for dot in dots) for space in spaces)

    (start, up), (goal, down) = (np.array(layout.locate(cell, **look)) for cell in (route[0], route[-1]))
    assert overlap([goal + down * radius, goal - down * (look["floor_thickness"] + 0.01)]) == 0
    assert body.contains(
        [start - up * 0.05 * radius, start - up * 0.9 * look["floor_thickness"]]
    ).tolist() == [False, True]


@pytest.mark.parametrize("keywords", KINDS)
def test_it_has_the_size_that_was_asked_for(keywords):
    size, asked = (
        np.ptp(ms.marble(**keywords).mesh.positions, axis=0),
        [keywords.get(own, 100) for own in ("size_x", "size_y")],
    )
    if "form" in keywords:
        assert size == pytest.approx([asked[0], *asked], rel=0.04)
        assert size[2] == pytest.approx(asked[1], abs=1e-3)
    elif keywords.get("shape", "circle") == "circle" and "outline" not in keywords:
        assert size[:2] == pytest.approx(asked, abs=0.02)
    else:
        assert (size[:2] <= asked).all()


@pytest.mark.parametrize(
    ("keywords", "expectation"),
    [
        (
            {"wall_thickness": 0.3},
            raises_error("parameter_conflict", parameters=["wall_thickness"], mentions=[0.4, 0.3]),
        ),
        (
            {"wall_height": 0.1},
            raises_error("parameter_conflict", parameters=["wall_height"], mentions=[0.1]),
        ),
        ({"ball": 60}, raises_error("unsatisfiable", mentions=[60])),
        ({"form": "cylinder", "size_x": 20}, raises_error("unsatisfiable", mentions=[20])),
        ({"size_x": 5000, "size_y": 5000, "ball": 0.5}, raises_error("limit", mentions=[250000])),
        ({"width": 5}, raises_error("parameter_conflict", parameters=["width"])),
        ({"levels": 2}, raises_error("parameter_conflict", parameters=["levels"])),
        (
            {"shape": "voronoi"},
            raises_error("parameter_conflict", parameters=["shape"], mentions=["voronoi"]),
        ),
        ({"layout": ms.maze()}, raises_error("parameter_conflict", mentions=[163.2])),
    ],
)
def test_what_cannot_be_printed_is_refused(keywords, expectation):
    with expectation:
        ms.marble(**keywords)


def test_a_cylinder_refuses_another_shape():
    with raises_error("parameter_conflict", parameters=["shape"]):
        ms.marble(form="cylinder", shape="hex")


def assert_faces_point_outward(mesh):
    body = trimesh.Trimesh(mesh.positions, triangles(mesh), process=False)
    assert body.is_volume
    assert body.area_faces.min() > 0
    # An inverted triangle keeps the winding consistent, but folds back over its neighbors.
    assert body.face_adjacency_angles.max() < np.radians(170)


def test_underside_beside_the_rim_has_no_inverted_triangle():
    for seed in range(3):
        assert_faces_point_outward(ms.marble(size_x=120, size_y=80, ball=6, seed=seed).mesh)


@pytest.mark.parametrize(
    "keywords",
    [
        *({"shape": shape} for shape in ("square", "circle", "hex", "triangle", "octagon")),
        {"shape": "circle", "entrance": "center"},
        {"outline": "circle"},
        {"entrance": "farthest"},
        {"form": "cylinder"},
    ],
    ids=str,
)
def test_faces_point_outward_at_random_sizes(keywords):
    random = np.random.default_rng(0)
    for seed in range(12):
        ball = random.uniform(3, 12)
        size_x, size_y = ball * random.uniform(9, 15, 2)
        assert_faces_point_outward(
            ms.marble(size_x=size_x, size_y=size_y, ball=ball, seed=seed, **keywords).mesh
        )
