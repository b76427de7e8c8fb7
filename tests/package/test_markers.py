"""Stable IDs, layout space, and the check that a dungeon's keys can be reached."""

import random

import networkx as nx
import numpy as np
import pytest
import trimesh

import mazesmith as ms


def test_marker_ids_are_unique_and_independent_of_the_look_and_the_numbering():
    def get_positions(layout, **look):
        markers = layout.markers(**look)
        assert len({marker["id"] for marker in markers}) == len(markers)
        return {marker["id"]: marker["position"] for marker in markers}

    unlocked, locked = ms.dungeon(levels=2), ms.dungeon(levels=2, locks=2)
    expected = get_positions(unlocked)
    assert get_positions(unlocked, cell_size=5, spread=9).keys() == expected.keys()
    assert get_positions(unlocked, show_level=2).items() < expected.items()
    doors = {name: position for name, position in get_positions(locked).items() if name.startswith("door")}
    assert len(doors) > 10 and all(expected[name] == position for name, position in doors.items())


def test_prop_ids_depend_on_the_seed_but_not_on_the_density_or_the_look():
    layout = ms.dungeon(levels=2)
    dense, sparse = (set(layout.scatter(density=density).ids.tolist()) for density in (1, 0.2))
    assert len(dense) == len(layout.scatter(density=1).ids) and sparse < dense
    assert set(layout.scatter(density=0.2, cell_size=7, show_level=1).ids.tolist()) < sparse
    assert not dense & set(layout.scatter(density=1, seed=2).ids.tolist())


def test_editing_one_room_leaves_the_other_props_where_they_are():
    def get_props(layout):
        props = layout.scatter(density=0.5)
        return set(zip(props.ids.tolist(), map(tuple, props.positions.tolist()), strict=True))

    layout = ms.dungeon()
    head, _, tail = layout.format_floor().rpartition(".xxx")
    edited, *_ = layout.edit_floor(f"{head}..xx{tail}")
    assert edited != layout and len(get_props(layout)) > 100 > 3 >= len(get_props(layout) ^ get_props(edited))


@pytest.mark.parametrize("spread", [0, 20])
@pytest.mark.parametrize("height", [-0.05, 0, 1, 2])
def test_a_point_belongs_to_the_floor_whose_walls_it_is_between(spread, height):
    layout, space = ms.maze(width=3, height=3, levels=3), ms.LayoutSpace(spread=spread)
    for cell in 1, 14, 26:
        point = np.add(layout.locate(cell, spread=spread)[0], (0.4, -0.4, height))
        converted = space.to_layout(point, layout.levels)
        assert converted[2:] == pytest.approx((cell // 9, height), abs=1e-5)
        assert space.to_mesh(converted) == pytest.approx(point)
        assert layout.find_nearest_cell(point, spread=spread) == cell
        assert layout.with_ends_near(goal=point, spread=spread).goal == cell


def find_blocked_locks(layout, locks):
    """Opens locks round by round, with networkx."""
    graph, blocked = nx.Graph(layout.passages.tolist()), dict(enumerate(locks))
    graph.remove_edges_from(passage for passage, _ in locks)
    while opened := [index for index, (_, key) in blocked.items() if nx.has_path(graph, layout.start, key)]:
        graph.add_edges_from(blocked.pop(index)[0] for index in opened)
    return list(blocked)


def test_blocked_locks_agree_with_an_independent_search():
    rng, blocked_count = random.Random(1), 0
    for seed in range(40):
        layout = ms.dungeon(rooms=8, locks=3, levels=1 + seed % 2, seed=seed)
        assert layout.find_blocked_locks([(lock.passage, lock.key) for lock in layout.locks]) == []
        moved = layout.with_keys([rng.choice(layout.rooms).center for _ in layout.locks])
        locks = [(lock.passage, lock.key) for lock in moved.locks]
        assert moved.find_blocked_locks(locks) == find_blocked_locks(moved, locks)
        blocked_count += bool(moved.find_blocked_locks(locks))
    assert 5 < blocked_count < 40


@pytest.mark.parametrize("cells", [[], [10**6]])
def test_with_keys_rejects_a_wrong_count_or_cell(cells):
    with pytest.raises(ms.Error):
        ms.dungeon(locks=1).with_keys(cells)


def test_scale_multiplies_a_mesh_file(tmp_path):
    ms.maze(width=2, height=3).save(tmp_path / "maze.stl", scale=0.5)
    assert trimesh.load(tmp_path / "maze.stl").extents == pytest.approx([2.1, 3.1, 1.1])


def test_save_triangles_writes_valid_input_and_rejects_the_rest(tmp_path):
    box, path = trimesh.creation.box((1, 2, 3)), tmp_path / "box.stl"
    uvs, materials = np.zeros((12, 3, 2)), np.arange(12)
    ms.save_triangles(path, box.vertices, box.faces, uvs, materials)
    for arguments in [
        (box.vertices, box.faces + 1, uvs, materials),
        (box.vertices, box.faces, uvs[1:], materials),
        (box.vertices[:, :2], box.faces, uvs, materials),
        (box.vertices * np.nan, box.faces, uvs, materials),
    ]:
        with pytest.raises(ms.Error):
            ms.save_triangles(path, *arguments)
    assert trimesh.load(path).volume == pytest.approx(6)
