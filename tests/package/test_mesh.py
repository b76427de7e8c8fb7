import itertools
import multiprocessing
import subprocess
import sys

import manifold3d
import numpy as np
import pytest
import trimesh

import mazesmith as ms


def triangles(mesh):
    faces = np.split(mesh.corner_verts, mesh.face_starts[1:])
    return np.array(
        [[face[0], *face[index : index + 2]] for face in faces for index in range(1, len(face) - 1)]
    )


@pytest.mark.parametrize("shape", ["square", "hex", "circle", "triangle", "octagon", "voronoi"])
@pytest.mark.parametrize("look", [{}, {"topology": "per_cell"}, {"wall_thickness": 0.8}, {"ceiling": True}])
def test_outside_libraries_find_one_solid(shape, look):
    mesh = ms.maze(shape=shape, algorithm="kruskal").mesh(**look)
    solid = solid_of(mesh)
    # Under a ceiling, the way from entrance to exit is the one tunnel.
    assert (len(solid.decompose()), solid.genus()) == (1, int("ceiling" in look))


def solid_of(mesh):
    assert trimesh.Trimesh(mesh.positions, triangles(mesh)).is_volume
    return manifold3d.Manifold(manifold3d.Mesh(mesh.positions, triangles(mesh).astype(np.uint32)))


@pytest.mark.parametrize("shape", ["square", "hex", "circle", "triangle", "octagon", "voronoi"])
@pytest.mark.parametrize("options", [{"levels": 3, "stairs": 2}, {"weave": 1}], ids=str)
def test_a_ball_passes_along_every_stair_and_bridge(shape, options):
    options = {"levels": 2} if (shape, *options) == ("triangle", "weave") else options
    layout = ms.maze(shape=shape, width=9, height=9, rings=5, entrance="none", **options)
    solid = solid_of(layout.mesh())
    assert len(solid.decompose()) == 1
    for ends in [*layout.stairs, *layout.bridges]:
        # From the cell before the link to the cell after it.
        pairs = layout.passages[np.isin(layout.passages, ends).sum(1) == 1]
        start, goal = (layout.locate(cell)[0] for cell in pairs[~np.isin(pairs, ends)])
        marked = layout.with_ends_near(start, goal)
        assert set(ends) < set(marked.solve())
        line = marked.route_line(height=0.9).points
        steps = np.concatenate([np.linspace(*pair, 4) for pair in itertools.pairwise(line)])
        balls = manifold3d.Manifold.batch_boolean(
            [manifold3d.Manifold.sphere(0.15, 8).translate(at) for at in steps], manifold3d.OpType.Add
        )
        assert (solid ^ balls).is_empty()
        # There is always something to stand on.
        assert all(
            not (
                solid ^ manifold3d.Manifold.cube([0.2, 0.2, 1.6], True).translate(at - [0, 0, 0.8])
            ).is_empty()
            for at in steps[::9]
        )


def test_floors_are_shown_apart_or_one_at_a_time():
    layout = ms.maze(width=5, height=5, levels=3)
    assert len(solid_of(layout.mesh(spread=1)).decompose()) == 3
    middle = layout.mesh(show_level=2, topology="per_cell")
    assert set(middle.attributes["level"]) == {1} and set(middle.attributes["cell"]) == {-1, *range(25, 50)}
    assert middle.positions[:, 2].min() == 2


def test_the_mesh_shares_the_layouts_origin():
    mesh = ms.maze(width=3, height=2).mesh(cell_size=4, wall_height=3, wall_thickness=1, floor_thickness=0.5)
    assert [mesh.positions.min(0).tolist(), mesh.positions.max(0).tolist()] == [
        [-2.5, -2.5, -0.5],
        [10.5, 6.5, 3],
    ]


def test_per_cell_data_describes_the_cell_under_each_face():
    layout = ms.maze(width=9, height=7, entrance="none")
    mesh = layout.mesh(topology="per_cell", floor=False, ceiling=True, cell_size=1)
    data = mesh.attributes
    inside = data["cell"] >= 0
    cells = data["cell"][inside]
    sizes = np.diff(mesh.face_starts, append=len(mesh.corner_verts))
    middles = np.add.reduceat(mesh.positions[mesh.corner_verts], mesh.face_starts) / sizes[:, None]
    assert np.abs(middles[inside] - layout.centers[cells])[:, :2].max() <= 0.6001 and set(sizes[inside]) == {
        4
    }
    assert np.array_equal(data["distance"][inside], layout.distances()[cells])
    assert np.array_equal(data["on_route"][inside], np.isin(cells, layout.solve()))
    assert np.array_equal(data["dead_end"][inside], np.bincount(layout.passages.ravel())[cells] == 1)


def test_distance_colors_darken_away_from_the_start():
    layout = ms.maze()
    mesh = layout.mesh(distance_color=True, cell_size=1)
    floor = mesh.positions[:, 2] == 0
    x, y = np.clip(mesh.positions[floor, :2].round(), 0, 19).astype(int).T
    assert np.corrcoef(layout.distances()[x + 20 * y], mesh.colors[floor, :3].sum(1))[0, 1] < -0.95


def test_the_thread_count_changes_nothing(monkeypatch):
    layout, meshes = ms.maze(width=200, height=150), []
    for threads in "1", "5":
        monkeypatch.setenv("RAYON_NUM_THREADS", threads)
        meshes.append(layout.mesh())
    for name in ("positions", "edges", "face_starts", "corner_verts", "corner_edges", "uvs"):
        assert np.array_equal(*(getattr(mesh, name) for mesh in meshes))


def face_count(size):
    return len(ms.maze(width=size, height=size).mesh().face_starts)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_can_build_meshes_too():
    expected = face_count(200)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(face_count, [200]).get(timeout=60) == expected


def test_the_stated_sizes_are_allowed():
    assert ms.maze(width=10_000, height=10_000, algorithm="binary_tree").cell_count == 100_000_000
    assert ms.check({"width": 2400, "height": 2400}, {}) > 16_000_000


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address space limit")
@pytest.mark.parametrize(
    "call",
    [
        'ms.maze(width=500, height=500, algorithm="kruskal").mesh(topology="per_cell", ceiling=True)',
        'ms.maze(width=400, height=400, outline="circle", weave=0.2, sparseness=0.5, rooms=50).mesh()',
        'ms.Layout.from_bytes(ms.maze(width=300, height=300, shape="voronoi").to_bytes()).mesh()',
        "ms.maze_on_mesh(positions, faces, labyrinth=True).mesh()",
    ],
)
def test_running_out_of_memory_is_an_error_at_every_stage(call):
    script = f"""
import resource, numpy as np, mazesmith as ms
positions = np.mgrid[:400, :400, :1].reshape(3, -1).T
faces = np.arange(400 * 399).reshape(-1, 400)[:, :-1].reshape(-1, 1) + [0, 400, 401, 1]
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
outcomes = set()
for room in [*range(2, 400, 7), 4000]:
    resource.setrlimit(resource.RLIMIT_AS, (used + (room << 20), -1))
    try:
        {call}
        outcomes.add("built")
    except ms.Error as error:
        outcomes.add(error.code)
print(sorted(outcomes))
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], text=True) == "['built', 'out_of_memory']\n"
    )
