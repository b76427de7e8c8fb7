import json
import pickle

import manifold3d
import numpy as np
import pytest

import mazesmith as ms
from errors import raises_error
from solids import assembled, solid, triangles, union

SCHEMES = ["walls", "cells", "blocks"]


def changed(tileset, **fields):
    return ms.TileSet.from_json(json.dumps(json.loads(tileset.to_json()) | fields))


def only(tileset, keep):
    return changed(
        tileset, tiles=[tile for tile in json.loads(tileset.to_json())["tiles"] if keep(tile["slot"])]
    )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_thread_count_changes_no_placement(scheme, monkeypatch):
    layout, results = ms.maze(width=330, height=310, rooms=5), []
    # The empty slots put plain geometry into every thread's share.
    tileset = only(ms.TileSet.starter(scheme), lambda slot: not slot.endswith(("post", "end", "1_sided")))
    for threads in "1", "5":
        monkeypatch.setenv("RAYON_NUM_THREADS", threads)
        results.append(layout.place(tileset))
    assert len(results[0].infill.face_starts) > 10_000
    for name in "tiles", "positions", "rotations", "mirrored", "scales":
        assert np.array_equal(*(getattr(placed, name) for placed in results))
    for name in "positions", "edges", "face_starts", "corner_verts", "corner_edges", "uvs", "materials":
        assert np.array_equal(*(getattr(placed.infill, name) for placed in results))


@pytest.mark.parametrize("scheme", ["cells", "blocks"])
def test_plain_tiles_make_the_same_solid_as_the_mesher(scheme):
    tileset = only(
        ms.TileSet.starter(scheme),
        lambda slot: (
            slot not in ("door", "entrance")
            and (scheme == "cells" or "_corner" not in slot or "room" not in slot)
        ),
    )
    layout = ms.maze(width=9, height=8, center_room=3, sparseness=0.4)
    inside = manifold3d.Manifold.cube((36, 32, 9)).translate((-2, -2, -1))
    tiled, plain = (
        assembled(tileset, layout.place(tileset)) ^ inside,
        solid(layout.mesh(**tileset.look())) ^ inside,
    )
    assert ((tiled - plain) + (plain - tiled)).volume() < 1e-4 * plain.volume()


def walk(world, points, radius=0.35, height=1.8):
    """Slides a player's capsule along a line, on whatever ground is under it. Returns the heights."""
    ball = manifold3d.Manifold.sphere(radius, 12)
    capsule = (ball.translate((0, 0, radius)) + ball.translate((0, 0, height - radius))).hull()
    lengths = np.r_[0, np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))]
    along = np.arange(0, lengths[-1], 0.25)
    ground, heights = 0.0, []
    for x, y in zip(*(np.interp(along, lengths, points[:, axis]) for axis in (0, 1)), strict=True):
        near = world ^ manifold3d.Manifold.cube((1, 1, 3)).translate((x - 0.5, y - 0.5, ground - 0.5))
        # No step up or down is steeper than 45 degrees.
        under = near ^ manifold3d.Manifold.cube((0.02, 0.02, 0.56)).translate((x, y, ground - 0.28))
        assert not under.is_empty(), f"no ground at {x, y, ground}"
        ground = under.bounding_box()[5]
        assert (near ^ capsule.translate((x, y, ground + 0.17))).is_empty(), f"blocked at {x, y, ground}"
        heights.append(ground)
    return heights


def inner_route(layout, look):
    """Without the ends, which stick out of the maze by half a cell."""
    points = layout.route_line(**look).points
    for end, before in (0, 1), (-1, -2):
        step = points[before] - points[end]
        points[end] += step / np.linalg.norm(step) * 0.55 * look["cell_size"]
    return points


@pytest.mark.parametrize(
    ("scheme", "recipe"),
    [
        *((scheme, {"levels": 3, "braid": 0.3, "seed": 2}) for scheme in SCHEMES),
        *((scheme, {"height": 5, "weave": 1.0}) for scheme in SCHEMES),
        (None, {"levels": 2, "rooms": 1}),
        ("walls", {"shape": "hex", "levels": 2}),
        ("walls", {"shape": "circle", "rings": 4}),
    ],
)
def test_a_capsule_passes_along_the_route(scheme, recipe):
    layout, tileset = ms.maze(**{"width": 6, "height": 6} | recipe), ms.TileSet.starter(scheme or "walls")
    look = tileset.look()
    hulls = [solid(hull) for hull in layout.collision(tileset if scheme else None, **look)]
    assert all(hull.hull().volume() == pytest.approx(hull.volume(), rel=1e-3) for hull in hulls)
    heights = walk(union(hulls), inner_route(layout, look))
    assert heights[-1] == pytest.approx(3.2 * (layout.levels - 1), abs=0.01)
    assert max(heights) > 3 or "rings" in recipe


def test_a_capsule_does_not_pass_through_a_wall():
    layout, tileset = ms.maze(width=6, height=6), ms.TileSet.starter()
    with pytest.raises(AssertionError, match="blocked"):
        walk(union(map(solid, layout.collision(tileset))), np.array([(0, 0, 0), (20, 20, 0)]))


def test_pieces_are_stretched_only_on_request_or_along_uneven_walls():
    tileset, sizes = ms.TileSet.starter(), {"cell_size": 2.0, "wall_height": 6.0}
    assert (ms.maze().place(tileset, **sizes).scales == 1).all()
    assert (ms.maze().place(tileset, stretch=True, **sizes).scales == (0.5, 0.5, 2)).all()
    assert tileset.look(stretch=True, **sizes)["wall_thickness"] == 0.2
    placed = ms.maze(shape="hex").place(tileset)
    assert np.allclose(placed.scales[placed.tiles == 0], (3**-0.5, 1, 1), atol=1e-4)
    assert (placed.scales[(placed.tiles == 1) | (placed.tiles == 2)] == 1).all()


@pytest.mark.parametrize("shape", ["hex", "circle", "triangle", "octagon", "voronoi"])
def test_square_floors_and_infill_cover_other_shapes_once(shape):
    tileset = only(ms.TileSet.starter(), lambda slot: slot == "floor")
    layout, slab = (
        ms.maze(shape=shape, width=9, height=7, rings=5),
        manifold3d.Manifold.cube((400, 400, 0.1), True).translate((0, 0, -0.1)),
    )
    placed = layout.place(tileset)
    floor, plain = assembled(tileset, placed) ^ slab, solid(layout.mesh(**tileset.look())) ^ slab
    assert len(placed) > 10 and floor.volume() == pytest.approx(plain.volume(), rel=0.025)
    assert (floor.slice(-0.1).offset(0.001, manifold3d.JoinType.Miter)).num_contour() == 1


def test_a_set_that_cannot_dress_a_shape_says_why():
    with raises_error("parameter_conflict", mentions=["square", "hex"]):
        ms.maze(shape="hex").place(ms.TileSet.starter("cells"))


def test_a_set_survives_its_file(tmp_path):
    tileset = changed(ms.TileSet.starter("blocks"), name='a/b "c"', license="CC0-1.0")
    (tmp_path / "tileset.json").write_bytes(
        b"\xef\xbb\xbf" + tileset.to_json().replace("\n", "\r\n").encode()
    )
    assert ms.TileSet.load(tmp_path) == tileset == pickle.loads(pickle.dumps(tileset))
    assert json.loads(tileset.to_json())["license"] == "CC0-1.0"


@pytest.mark.parametrize(
    ("fields", "expectation"),
    [
        ({"mazesmith_tileset": 2, "tiles": 5}, raises_error("parse", mentions=[2])),
        ({"cell_size": 0}, raises_error("parse", mentions=["cell_size"])),
        ({"wall_thickness": 4}, raises_error("parse", mentions=["wall_thickness", 4])),
        ({"scheme": "blocks", "tiles": []}, raises_error("parse", mentions=["wall_thickness", "cell_size"])),
        ({"tiles": [{"name": "a", "slot": "turn"}]}, raises_error("parse", mentions=['"a"', "turn"])),
        (
            {"tiles": [{"name": "a", "slot": "wall", "weight": -1}]},
            raises_error("parse", mentions=['"a"', "weight", -1]),
        ),
        (
            {"tiles": [{"name": "a", "slot": "wall", "fit": {"scale": [1, 0, 1]}}]},
            raises_error("parse", mentions=['"a"', "scale"]),
        ),
        ({"tiles": [{"slot": "wall"}]}, raises_error("parse", mentions=["`name`", 1])),
        ({"tiles": [{"name": "a", "slot": "wall"}] * 5000}, raises_error("limit", mentions=[4096, 5000])),
    ],
)
def test_a_bad_set_is_refused_with_the_cause(fields, expectation):
    with expectation:
        changed(ms.TileSet.starter(), **fields)


def test_kits_are_sorted_by_name():
    names = {
        "SM_Wall_4x3_01": "wall",
        "wallWindow.002": "wall",
        "Floor_Stone": "floor",
        "Pillar A": "post",
        "SM_Wall_Doorway": "door",
        "STAIRS_STRAIGHT": "stair",
        "floor_stair_opening": "stair_opening",
    }
    tileset = ms.TileSet.from_names(
        [*names, "UCX_SM_Wall_01", "Wall_LOD2", "Wall_Corner", "Barrel", "IGNORE_wall"]
    )
    assert {tile.name: tile.slot for tile in tileset.tiles} == names
    tileset = ms.TileSet.from_names(
        ["Corridor_X", "Corridor_T", "Corridor_Corner", "Corridor", "Corridor_End"]
    )
    assert [tile.slot for tile in tileset.tiles] == ["four_way", "t_int", "turn", "straight", "dead_end"]
    with raises_error("invalid_parameter", mentions=[1]):
        ms.TileSet.from_names(["Cube"])


def models(tileset, **changes):
    """Each change takes the positions and triangles of the slot that it is named for."""
    meshes = [(tile.slot, tileset.plain(tile.slot)) for tile in tileset.tiles]
    return [changes.get(slot, lambda *model: model)(mesh.positions, triangles(mesh)) for slot, mesh in meshes]


def moved(scale=1, offset=0, turn=0):
    def change(positions, faces):
        for _ in range(turn):
            positions = positions[:, (1, 0, 2)] * (-1, 1, 1)
        return positions * scale + offset, faces

    return change


def narrowed(positions, faces):
    return np.where(
        (abs(positions) > 1.7) & (abs(positions) < 1.9) & (True, False, False), positions * 0.8, positions
    ), faces


@pytest.mark.parametrize(
    ("scheme", "slot", "change", "defect", "sides", "fixable"),
    [
        ("cells", "turn", lambda positions, faces: (positions[:0], faces[:0]), "missing", "", False),
        ("cells", "straight", moved(scale=(1, 0.9, 1)), "size", "+Y-Y", True),
        ("cells", "dead_end", moved(offset=(0.3, 0, 0)), "size", "-X", True),
        ("cells", "t_int", lambda positions, faces: (positions, faces[:, ::-1]), "flipped", "", False),
        (
            "cells",
            "t_int",
            lambda positions, faces: (positions, np.r_[faces[:2, ::-1], faces[2:]]),
            "flipped",
            "",
            False,
        ),
        ("cells", "turn", moved(turn=1), "opening", "+Y-Y", True),
        ("cells", "straight", narrowed, "seam", "+Y-Y", False),
        ("cells", "four_way", moved(offset=(0, 0, 0.15)), "seam", "bottom", True),
        ("walls", "wall", moved(turn=1), "size", "+X+Y-X-Y", True),
        ("walls", "wall", moved(offset=(0, 0, 0.5)), "size", "bottom", True),
        ("walls", "floor", lambda positions, faces: (positions, faces[:2, ::-1]), "flipped", "", None),
        ("walls", "stair", moved(turn=2), "opening", "+Y", True),
        ("walls", "stair", moved(scale=(1, 1, 0.8)), "seam", "+Y", True),
        ("blocks", "wall_2_sided", moved(scale=(1, 1, 0.8)), "seam", "+X-X", True),
        ("blocks", "floor_corner", moved(scale=100), "size", "+X+Y-X-Y", True),
    ],
)
def test_a_planted_defect_is_reported_by_piece_and_side(scheme, slot, change, defect, sides, fixable):
    tileset = ms.TileSet.starter(scheme)
    assert tileset.inspect(models(tileset)) == []
    planted = models(tileset, **{slot: change})
    problems = tileset.inspect(planted)
    assert {(problem.slot, problem.defect) for problem in problems} == {(slot, defect)}
    assert "".join(problem.side for problem in problems) == sides
    assert fixable is None or (problems[0].fix is not None) == fixable
    if fixable:
        tiles = json.loads(tileset.to_json())["tiles"]
        tiles[problems[0].tile]["fit"] = problems[0].fix
        assert changed(tileset, tiles=tiles).inspect(planted) == []


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("tilt", [0, 1, -1])
def test_a_kit_is_measured_and_fitted(scheme, tilt):
    sizes = {
        "cell_size": 3.0,
        "wall_height": 2.5,
        "wall_thickness": 1.5 if scheme == "blocks" else 0.5,
        "floor_thickness": 0.1,
    }
    made = changed(ms.TileSet.starter(scheme), **sizes)

    def as_sold(positions, faces):
        positions = (positions + np.array((1.5, 1.5, 0))) * 0.01
        return positions[:, (0, 2, 1)] * (1, -tilt, tilt) if tilt else positions, faces

    kit = [as_sold(*model) for model in models(made)]
    measured = ms.TileSet.starter(scheme).measured(kit)
    assert {name: measured.look()[name] for name in sizes} == sizes
    assert measured.inspect(kit) == []
    for tile in measured.tiles:
        assert tile.fit["scale"] == [100] * 3, tile.slot
        if tile.slot in ("wall", "post", "turn", "t_int", "stair", "door"):
            assert tile.fit["turn"][0] == -90 * tilt and tile.fit["offset"][2] == pytest.approx(
                0, abs=1e-3
            ), tile.slot


def box(*size, at=(0, 0, 0)):
    mesh = manifold3d.Manifold.cube(size).translate(at).to_mesh()
    return np.array(mesh.vert_properties), np.array(mesh.tri_verts)


@pytest.mark.parametrize(
    ("width", "height", "floor"), [(2, 3, 2), (3, 4, 3), (2, 4, 2), (1, 2, 1), (4, 1.2, 4), (4, 3, 2)]
)
def test_a_kit_keeps_its_proportions_and_loses_its_props(width, height, floor):
    wall, finial = box(width, 0.25, height), box(0.1, 0.1, 0.8, at=(0.3 * width, 0.1, height))
    kit = {
        "Wall": (np.r_[wall[0], finial[0]], np.r_[wall[1], finial[1] + len(wall[0])]),
        "Pillar": box(0.4, 0.4, height),
        "Floor": box(floor, floor, 0.1),
        "Doorway": box(width, 0.25, height),
    }
    props = {
        "Wall_Trim": box(width, 0.1, 0.2),
        "Wall_Torch": box(0.1, 0.2, 0.5),
        "Floor_Lamp": box(0.3, 0.3, 1.5),
        "Ceiling_Light": box(0.5, 0.5, 0.1),
    }
    measured = ms.TileSet.from_names([*kit, *props]).measured([*kit.values(), *props.values()])
    assert (measured.look()["cell_size"], measured.look()["wall_height"]) == (width, height)
    assert [tile.name for tile in measured.tiles if tile.weight] == list(kit)
    for tile in measured.tiles[:2] + measured.tiles[3:4]:
        assert (tile.fit["turn"][:2], tile.fit["scale"]) == ([0, 0], [1, 1, 1])
    assert measured.tiles[3].fit["offset"][0] == -width / 2
