"""Checks of tile maps that share no code with the solver."""

import json
from xml.etree import ElementTree

import networkx as nx
import numpy as np

import mazesmith as ms

# Turning and mirroring the variants of each letter of WaveFunctionCollapse.
TURN = {"X": [0], "I": [1, 0], "\\": [1, 0], "L": [1, 2, 3, 0], "T": [1, 2, 3, 0]}
MIRROR = {"X": [0], "I": [0, 1], "\\": [1, 0], "L": [1, 0, 3, 2], "T": [0, 3, 2, 1]}


def made(*tiles, **rest):
    """A set from tiles given as a name, its sides in one string, and any other fields."""
    listed = [
        {
            "name": name,
            "sides": [side.replace("+", " ") for side in sides.split()],
            "spin": True,
            **dict(*more),
        }
        for name, sides, *more in tiles
    ]
    return ms.TileSet.from_json(
        json.dumps({"mazesmith_tileset": 1, "name": "Test", "scheme": "map", "tiles": listed, **rest})
    )


def names(tilemap):
    return np.array([*(tile.name for tile in tilemap.tileset.tiles), "empty"])[tilemap.tiles]


def reverse(label):
    return label.translate(str.maketrans("<>", "><"))


def labels(tilemap, count=4):
    """Each cell's labels as they lie, with the side as the last axis."""
    table = []
    for sides in [*(tile.sides for tile in tilemap.tileset.tiles), ["air"] * 6]:
        ring, ends = sides[:count], sides[count : len(tilemap.tileset.tiles[0].sides)]
        mirrored = [reverse(ring[(count // 2 - side) % count]) for side in range(count)]
        table.append([[*np.roll(own, turn), *ends] for own in (ring, mirrored) for turn in range(count)])
    return np.array(table)[tilemap.tiles, tilemap.poses]


def touching(shape, count=4, wrap=False):
    """Each pair of neighbours once, as a cell, its side, the other cell and its side."""
    for cell in np.ndindex(shape):
        *layer, y, x = cell
        steps = [(1, 0), (0, 1)] if count == 4 else [(1, 0), (y % 2, 1), (y % 2 - 1, 1)]
        for side, (right, up) in enumerate(steps):
            if wrap or (0 <= x + right < shape[-1] and y + up < shape[-2]):
                yield cell, side, (*layer, (y + up) % shape[-2], (x + right) % shape[-1]), side + count // 2
        if layer and layer[0] + 1 < shape[0]:
            yield cell, 4, (layer[0] + 1, y, x), 5


def bad_edges(tilemap, count=4, wrap=False):
    shown = labels(tilemap, count)
    pairs = touching(tilemap.tiles.shape, count, wrap)
    return [(a, b) for a, own, b, back in pairs if shown[a][own] != reverse(shown[b][back])]


def network(tilemap, label, count=4):
    shown = labels(tilemap, count) == label
    graph = nx.Graph((a, b) for a, side, b, _ in touching(shown.shape[:-1], count) if shown[a][side])
    graph.add_nodes_from(map(tuple, np.argwhere(shown.any(axis=-1)).tolist()))
    return graph


def xml_check(path):
    """A function that counts the pairs in a map which a rule file does not allow."""
    root = ElementTree.parse(path).getroot()
    letters = {tile.get("name"): tile.get("symmetry") for tile in root.find("tiles")}
    numbers = {name: number for number, name in enumerate(letters)}
    allowed = np.zeros((4, len(letters), 4, len(letters), 4), bool)
    for rule in root.find("neighbors"):
        pair = [(*rule.get(end).split(), 0)[:2] for end in ("left", "right")]
        pair = [(name, int(own) % len(TURN[letters[name]])) for name, own in pair]
        for own in pair, [(name, MIRROR[letters[name]][own]) for name, own in pair[::-1]]:
            for side in range(4):
                (a, i), (b, j) = own
                allowed[side, numbers[a], i, numbers[b], j] = True
                allowed[(side + 2) % 4, numbers[b], j, numbers[a], i] = True
                own = [(name, TURN[letters[name]][variant]) for name, variant in own]

    def count(tilemap):
        tiles, poses = tilemap.tiles, tilemap.poses
        across = allowed[0, tiles[:, :-1], poses[:, :-1], tiles[:, 1:], poses[:, 1:]]
        return (~across).sum() + (~allowed[1, tiles[:-1], poses[:-1], tiles[1:], poses[1:]]).sum()

    return count
