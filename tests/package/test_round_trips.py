"""A conversion preserves the layout or is refused, and an edit of a floor changes only what it touches."""

import io
import json
import random
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import mazesmith as ms
from errors import assert_mentions, raises_error

OFF_LATTICE_SAMPLE = Path(__file__).parents[3] / "shared/samples/maze-files/off_lattice_gaps.txt"
FORMATS = ["json", "cells", "blocks", "bits", "micromouse", "movingai", "png"]
OUTLINES = ["circle", "triangle", "hexagon", "diamond"]
STYLES = [{"style": style} for style in ("rooms", "partition", "cells", "caves")] + [
    {"style": "partition", "maze": True}
]
RING = np.pad(np.zeros((4, 4), bool), 4, constant_values=True)
MASKS = {"ring": RING, "margin": np.pad(RING, 2), "corner": np.kron([[1, 1], [1, 0]], np.ones((6, 6))) > 0}
MAZE_OPTIONS = {
    "outline": OUTLINES,
    "mask": list(MASKS.values()),
    "sparseness": [0.3, 0.9],
    "rooms": [2],
    "braid": [0.5],
    "entrance": ["none", "center"],
    "wrap": ["x", "y"],
    "tunnels": [2],
    "weave": [0.6],
    "levels": [2, 3],
    "endless": [True],
}


def generate_mazes(count):
    generator = random.Random(count)
    while count:
        recipe = {
            name: generator.choice(values)
            for name, values in MAZE_OPTIONS.items()
            if generator.random() < 0.2
        }
        recipe |= {"width": generator.randint(4, 16), "height": generator.randint(4, 16), "seed": count}
        try:
            with warnings.catch_warnings(action="ignore"):
                layout = ms.maze(**recipe)
        except ms.Error:
            continue
        count -= 1
        yield layout


def get_positions(layout):
    return list(map(tuple, layout.centers.astype(int).tolist()))


def build_graph(layout):
    positions = get_positions(layout)
    return nx.Graph((positions[first], positions[second]) for first, second in layout.passages.tolist())


def get_route(layout):
    positions = get_positions(layout)
    return [positions[cell] for cell in layout.solve()]


def get_walls(layout):
    return {frozenset(map(tuple, ends)) for ends in layout.walls.ends.tolist()}


def get_extent(layout):
    return np.ptp(layout.mesh().positions, axis=0).tolist()


def write_and_read(layout, format_name):
    options = {"blocks": True, "pixels": 3} if format_name == "png" else {}
    return ms.loads(layout.dumps(format_name, **options), format_name)


@pytest.mark.parametrize("format_name", FORMATS)
def test_maze_keeps_its_passages_or_is_refused_by_format_name(format_name):
    for layout in generate_mazes(400):
        has_links = bool(len(layout.stairs) + len(layout.bridges) + len(layout.tunnels))
        try:
            decoded = write_and_read(layout, format_name)
        except ms.Error as error:
            assert error.code == "parameter_conflict", layout.recipe
            assert_mentions(error, [format_name])
            # Micromouse text shows an entrance from a masked cell as a dead end, which can be ambiguous.
            recipe = layout.recipe
            is_irregular = recipe["mask"] or (recipe["outline"] != "rectangle" and recipe["sparseness"])
            assert has_links or (format_name == "micromouse" and is_irregular), recipe
            continue
        assert format_name == "json" or not has_links
        assert decoded.size == layout.size, layout.recipe
        assert nx.utils.graphs_equal(build_graph(decoded), build_graph(layout)), layout.recipe


@pytest.mark.parametrize("format_name", [*FORMATS, "dungeon"])
@pytest.mark.parametrize("style", STYLES, ids=str)
def test_dungeon_keeps_its_passages(style, format_name):
    for seed in range(8):
        layout = ms.dungeon(seed=seed, locks=seed % 3, **style)
        assert nx.utils.graphs_equal(build_graph(write_and_read(layout, format_name)), build_graph(layout)), (
            seed
        )


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("shape", [*OUTLINES, *MASKS])
def test_masked_maze_keeps_its_cells_walls_route_and_extent(shape, format_name):
    for seed in range(6):
        recipe = {"mask": MASKS[shape]} if shape in MASKS else {"outline": shape}
        layout = ms.maze(width=20 - seed, height=20, seed=seed, **recipe)
        decoded = write_and_read(layout, format_name)
        assert get_positions(decoded) == get_positions(layout), seed
        assert get_extent(decoded) == get_extent(layout), seed
        # Bits have no outer wall, and therefore none of its gaps.
        if format_name != "bits":
            assert get_walls(decoded) == get_walls(layout), seed
            # A Moving AI map does not say which gap is the start.
            assert get_route(layout) in (get_route(decoded), get_route(decoded)[::-1]), seed
            assert format_name == "movingai" or decoded == layout, seed


@pytest.mark.parametrize("format_name", ["cells", "blocks", "micromouse", "png"])
def test_sparse_maze_is_not_read_as_masked(format_name):
    for seed in range(40):
        layout = ms.maze(width=12, height=9, sparseness=(seed + 1) / 40, seed=seed)
        assert write_and_read(layout, format_name) == layout, seed


@pytest.mark.parametrize(
    ("old", "new", "expectation"),
    [
        ("# mask 00100\n", "", raises_error("parse", location=(32, 13), mentions=[4, 5])),
        ("# mask 11111", "# mask 1111", raises_error("parse", location=(31, 1), mentions=[5])),
        ("# mask", "# start 0 0\n# mask", raises_error("parse", location=(29, 1))),
    ],
)
def test_inconsistent_mask_comment_is_refused(old, new, expectation):
    with expectation:
        ms.loads(ms.maze(width=5, height=5, outline="diamond").dumps("cells").replace(old, new, 1))


@pytest.mark.parametrize("format_name", [*FORMATS[1:], "tmj", "uvtt"])
def test_tunnels_are_refused(format_name):
    with raises_error("parameter_conflict", parameters=["wrap"], mentions=[format_name]):
        ms.maze(wrap="x").dumps(format_name, blocks=True)


def test_tunnels_can_be_drawn():
    assert "S" in ms.maze(wrap="x").dumps("drawing")


@pytest.mark.skipif(not OFF_LATTICE_SAMPLE.exists(), reason="the samples are not beside the repository")
def test_sample_route_joins_the_gaps_in_the_side_walls():
    route = get_route(ms.load(OFF_LATTICE_SAMPLE))
    assert {route[0], route[-1]} == {(0, 3, 0), (7, 1, 0)}


def test_map_route_joins_connected_gaps():
    rows = ["########", "#......#", "..####.#", "#.#..#..", "#.#..#.#", "###.####"]
    route = get_route(ms.loads("\n".join(rows), "blocks"))
    assert {route[0], route[-1]} == {(0, 3, 0), (7, 2, 0)}


def get_pixels(layout, level=1):
    return np.array(Image.open(io.BytesIO(layout.render_floor(level))).convert("RGBA"))


def get_characters(layout, level=1):
    return np.array([list(row) for row in layout.format_floor(level).splitlines()])


def apply_characters(layout, characters, level=1):
    return layout.edit_floor("\n".join(map("".join, characters)), level)[0]


def get_block(layout, cell):
    """The row from the top and the column of a cell's block, counted from 0."""
    x, y, _ = get_positions(layout)[cell]
    row = layout.size[1] - 1 - y
    return (row, x) if layout.rooms else (2 * row + 1, 2 * x + 1)


def describe_dungeon(layout):
    positions = get_positions(layout)
    return {
        "rooms": [(room.role, positions[room.center]) for room in layout.rooms],
        "doors": [[positions[cell] for cell in door] for door in layout.doors.tolist()],
        "locks": [[positions[cell] for cell in (*lock.passage, lock.key)] for lock in layout.locks],
        "stairs": [[positions[cell] for cell in stair] for stair in layout.stairs.tolist()],
        "ends": [positions[layout.start], positions[layout.goal]],
    }


def test_unedited_floor_gives_the_same_bytes():
    dungeons = [
        ms.dungeon(seed=seed, levels=1 + seed % 3, locks=3, **style) for style in STYLES for seed in range(6)
    ]
    for layout in *generate_mazes(150), *dungeons, ms.loads("..#.\n....", "blocks"):
        for level in range(1, layout.levels + 1):
            for source in layout.format_floor(level), get_pixels(layout, level):
                edited, revision, has_moved_ends = layout.edit_floor(source, level)
                assert edited.to_bytes() == layout.to_bytes(), layout.recipe
                assert revision == layout.get_floor_revision(level) and not has_moved_ends


def test_toggling_a_wall_changes_only_that_passage():
    generator, applied_count = random.Random(1), 0
    for layout in generate_mazes(300):
        level = generator.randint(1, layout.levels)
        positions, expected = get_positions(layout), build_graph(layout)
        pairs = [
            ((x, y, z), (x + 1, y, z)) for x, y, z in expected if z == level - 1 and (x + 1, y, z) in expected
        ]
        if not pairs:
            continue
        pair = generator.choice(pairs)
        row, column = get_block(layout, positions.index(pair[0]))
        characters = get_characters(layout, level)
        is_open = characters[row, column + 1] != "#"
        characters[row, column + 1] = "#" if is_open else " "
        link_cells = {positions[cell] for cell in np.concatenate([layout.stairs, layout.bridges]).ravel()}
        if link_cells & set(pair):
            with raises_error("parse", location=(row + 1, column + 2)):
                apply_characters(layout, characters, level)
            continue
        edited = apply_characters(layout, characters, level)
        (expected.remove_edge if is_open else expected.add_edge)(*pair)
        assert nx.utils.edges_equal(build_graph(edited).edges, expected.edges), layout.recipe
        assert (get_positions(edited), edited.start, edited.goal) == (positions, layout.start, layout.goal)
        assert ms.Layout.from_bytes(edited.to_bytes()) == edited and edited.recipe is None
        applied_count += 1
    assert applied_count > 200


def is_playable_and_needs_every_lock(layout):
    graph = nx.Graph(layout.passages.tolist())
    graph.add_nodes_from(range(layout.cell_count))
    graph.remove_edges_from(lock.passage for lock in layout.locks)
    for lock in layout.locks:
        reached = nx.node_connected_component(graph, layout.start)
        if lock.key not in reached or lock.passage[1] in reached:
            return False
        graph.add_edge(*lock.passage)
    return nx.has_path(graph, layout.start, layout.goal)


@pytest.mark.parametrize("style", STYLES, ids=str)
def test_random_dungeon_edit_keeps_the_level_or_is_refused_with_its_position(style):
    generator, outcomes = random.Random(2), []
    for seed in range(30):
        layout = ms.dungeon(seed=seed, levels=1 + seed % 2, locks=3, **style)
        level = generator.randint(1, layout.levels)
        characters, pixels = get_characters(layout, level), get_pixels(layout, level)
        row, column = generator.choice(np.argwhere(characters != ".").tolist())
        is_rock = seed % 3 == 0
        stroke = np.s_[row, column : column + (2 if is_rock else 8)]
        pixels[stroke] = (0, 0, 0, 255) if is_rock else 255
        characters[stroke] = "." if is_rock else np.where(characters[stroke] == ".", "#", characters[stroke])
        for source in "\n".join(map("".join, characters)), pixels:
            try:
                edited, revision, has_moved_ends = layout.edit_floor(source, level)
            except ms.Error as error:
                assert error.code == "parse" and error.location is not None
                outcomes.append(False)
                continue
            outcomes.append(True)
            before, after = describe_dungeon(layout), describe_dungeon(edited)
            assert [after[key] for key in ("locks", "stairs", "ends")] == [
                before[key] for key in ("locks", "stairs", "ends")
            ]
            assert is_playable_and_needs_every_lock(edited) and not has_moved_ends
            assert np.array_equal(get_characters(edited, level) == ".", characters == ".")
            for other in set(range(1, layout.levels + 1)) - {level}:
                assert edited.format_floor(other) == layout.format_floor(other)
            assert ms.Layout.from_bytes(edited.to_bytes()) == edited and len(edited.mesh().positions)
            assert edited.edit_floor(source, level, revision=revision)[0] == edited
    assert 20 < sum(outcomes) < len(outcomes)


@pytest.mark.parametrize("margins", [((2, 0), (0, 3)), ((0, 4), (1, 0)), ((1, 2), (3, 1))])
def test_extending_a_dungeon_keeps_its_contents(margins):
    layout = ms.dungeon(levels=2, locks=3, seed=4)
    edited = apply_characters(layout, np.pad(get_characters(layout, 2), margins, constant_values="."), 2)
    assert np.array_equal(edited.centers, layout.centers + np.array([margins[1][0], margins[0][1], 0]))
    notes = [json.loads(item.dumps("json"))["notes"]["dungeon"] for item in (layout, edited)]
    assert notes[0] == notes[1] and np.array_equal(edited.stairs, layout.stairs)


def test_new_room_is_appended_with_its_door():
    layout = ms.dungeon(style="cells", locks=2)
    characters = np.pad(get_characters(layout), ((0, 0), (0, 4)), constant_values=".")
    row = np.flatnonzero(characters[:, -5] == "x")[1]
    characters[row - 1 : row + 2, -3:], characters[row, -4] = "x", "o"
    before, after = describe_dungeon(layout), describe_dungeon(apply_characters(layout, characters))
    assert after["rooms"][:-1] == before["rooms"] and after["rooms"][-1][0] == "combat"
    assert after["doors"][:-1] == before["doors"] and after["locks"] == before["locks"]


def test_moving_the_dungeon_goal_moves_the_boss_role():
    layout = ms.dungeon(seed=3)
    index = next(index for index, room in enumerate(layout.rooms) if room.role == "combat")
    characters = get_characters(layout)
    characters[get_block(layout, layout.rooms[index].center)] = "E"
    edited = apply_characters(layout, characters)
    assert edited.goal == edited.rooms[index].center == layout.rooms[index].center
    assert [room.role == "boss" for room in edited.rooms] == [
        item == index for item in range(len(layout.rooms))
    ]


@pytest.mark.parametrize(
    ("get_cell", "mentions"),
    [
        (lambda layout: layout.locks[1].key, [2]),
        (lambda layout: layout.locks[0].passage[0], []),
        (lambda layout: layout.stairs[0, 1], []),
        (lambda layout: layout.start, []),
    ],
)
def test_walling_up_a_landmark_is_refused(get_cell, mentions):
    layout = ms.dungeon(levels=2, locks=3, seed=4)
    level = get_positions(layout)[get_cell(layout)][2] + 1
    characters = get_characters(layout, level)
    row, column = get_block(layout, get_cell(layout))
    characters[row, column] = "."
    with raises_error("parse", location=(row + 1, column + 1), mentions=mentions):
        apply_characters(layout, characters, level)


def test_bypassing_a_lock_or_blocking_the_route_is_refused():
    layout = ms.dungeon(style="cells", rows=1, columns=3, locks=1)
    characters = get_characters(layout)
    row, column = get_block(layout, layout.locks[0].passage[0])
    bypass = characters.copy()
    bypass[row + 2, bypass[row + 2] == "."] = "#"
    with raises_error("parse", mentions=[1]) as raised:
        apply_characters(layout, bypass)
    assert raised.value.location[0] == row + 3
    column = np.flatnonzero(characters[row] == "o")[0]
    characters[row, column] = "."
    with raises_error("parse", location=(row + 1, column + 1)):
        apply_characters(layout, characters)


def test_tunnel_is_removed_only_by_closing_both_ends():
    layout = ms.maze(width=6, height=6, wrap="x", tunnels=2)
    characters = get_characters(layout)
    row, _ = get_block(layout, layout.tunnels[0, 0])
    characters[row, 0] = "#"
    with raises_error("parse", location=(row + 1, 1)):
        apply_characters(layout, characters)
    characters[row, -1] = "#"
    assert apply_characters(layout, characters).tunnels.tolist() == layout.tunnels[1:].tolist()


@pytest.mark.parametrize(
    "rows",
    [
        ["#########", "#S#    E#", "# # #####", "#       #", "#########"],
        ["#######", "#     #", "# #####", "#S#  E#", "# # ###", "#     #", "#######"],
        ["#####", "#S# #", "# # #", "#   #", "#####"],
    ],
)
def test_resized_plain_maze_equals_the_text_read_as_a_file(rows):
    layout = ms.loads("#######\n#S#  E#\n# # ###\n#     #\n#######")
    assert layout.edit_floor("\n".join(rows))[0] == ms.loads("\n".join(rows))


def test_typing_a_space_opens_the_right_wall():
    layout = ms.loads("#####\n#S E#\n#####")
    assert layout.edit_floor("#####\n#S E \n#####")[0].dumps("blocks") == "#####\n#S E \n#####\n"


def test_scaled_image_is_read_at_its_block_size():
    layout = ms.maze(outline="circle", levels=2)
    assert layout.edit_floor(get_pixels(layout, 2).repeat(3, 0).repeat(3, 1), 2)[0] == layout


@pytest.mark.parametrize(
    ("rows", "expectation"),
    [
        (["#####", "#S E#", "#####", "#####"], raises_error("parse", mentions=[4, 5])),
        (["#####", "#SE#", "#####"], raises_error("parse", location=(2, 5), mentions=[4])),
        (["#####", "#S S#", "#####"], raises_error("parse", location=(2, 2))),
        (["#####", "# SE#", "#####"], raises_error("parse", location=(2, 3))),
        (["#####", "#S E#", "## ##", "#   #", "#####"], raises_error("parse", location=(3, 3))),
    ],
)
def test_blocks_that_are_no_maze_are_refused(rows, expectation):
    with expectation:
        ms.loads("#####\n#S E#\n#####").edit_floor("\n".join(rows))


def test_cropping_another_floor_is_refused():
    layout = ms.maze(width=6, height=6, levels=2)
    with raises_error("parse", location=(1, 2), mentions=[2]):
        apply_characters(layout, get_characters(layout)[2:])


def test_arbitrary_edit_gives_a_valid_layout_or_an_error():
    generator, applied_count = random.Random(3), 0
    dungeons = [ms.dungeon(rooms=4, levels=1 + seed % 2, locks=seed % 3, seed=seed) for seed in range(60)]
    for layout in *generate_mazes(200), *dungeons, *[ms.loads("..#.\n....\n#..#", "blocks")] * 40:
        level = generator.randint(1, layout.levels)
        wall, alphabet = (".", "..xxx##oSE") if layout.rooms else ("#", "###....SE")
        margins = [[generator.choice([0, 0, 2]) for _ in range(2)] for _ in range(2)]
        characters = np.pad(get_characters(layout, level), margins, constant_values=wall)
        characters = characters[generator.choice([0, 0, 0, 2]) :]
        for _ in range(generator.randint(1, 4)):
            row, column = (generator.randrange(count) for count in characters.shape)
            characters[row, column : column + generator.randint(1, 3)] = generator.choice(alphabet)
        try:
            edited = apply_characters(layout, characters, level)
        except ms.Error:
            continue
        assert ms.Layout.from_bytes(edited.to_bytes()) == edited and len(edited.mesh().positions)
        assert edited.levels == layout.levels and len(edited.locks) == len(layout.locks)
        assert apply_characters(edited, get_characters(edited, level), level) == edited
        applied_count += 1
    assert applied_count > 50


def test_stale_revision_is_refused():
    old, new = ms.maze(seed=1), ms.maze(seed=2)
    with raises_error("parameter_conflict", mentions=[1]):
        new.edit_floor(old.format_floor(), revision=old.get_floor_revision())
