"""One recipe gives one layout on every platform. If a release changes one of these, the changelog says so."""

import json
import zlib
from pathlib import Path

import pytest

import mazesmith as ms
from test_direction import ALGORITHMS, FLAT

OPTIONS = [
    {"bias": 0.6}, {"outline": "circle"}, {"braid": 0.5, "loops": 4}, {"sparseness": 0.5, "rooms": 2},
    {"weave": 0.5}, {"labyrinth": True}, {"symmetry": "mirror_x"}, {"wrap": "both"}, {"levels": 3},
    {"entrance": "farthest"}, {"entrance": "center", "center_room": 3}, {"difficulty": 0.6},
    {"route_length": 120}, {"through": [0, 50, 90]},
]  # fmt: skip
KNOWN = Path(__file__).with_name("seeds.json")


def digests(shape):
    found = {}
    for recipe in [*({"algorithm": name} for name in ALGORITHMS), *OPTIONS]:
        try:
            layout = ms.maze(shape=shape, seed=12345, **recipe)
        except ms.Error:
            continue
        found[" ".join(map(str, sum(recipe.items(), ())))] = zlib.crc32(
            layout.passages.tobytes() + layout.solve().tobytes()
        )
    return found


@pytest.mark.parametrize("shape", FLAT)
def test_a_seed_gives_the_maze_that_it_gave(shape):
    assert digests(shape) == json.loads(KNOWN.read_text())[shape]
