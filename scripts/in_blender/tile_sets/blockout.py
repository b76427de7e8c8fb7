"""Clean Blockout: a metre grid on plain shapes, to judge a level's size before it is dressed."""

from typing import Any

import numpy as np

from . import paint
from .shop import Piece, Set, span

CELL, HEIGHT, THICKNESS, SLAB = 4.0, 3.0, 0.3, 0.2


def _grid(name: str, color: str, line: str) -> Any:
    x, y = paint.places()

    def lines(count: int, width: float) -> Any:
        nearest = np.minimum(*(np.abs((at * count + 0.5) % 1 - 0.5) / count for at in (x, y)))
        return (width - nearest * paint.SIZE + 0.5).clip(0, 1)

    checks = 1 - 0.045 * ((x * 4 // 1 + y * 4 // 1) % 2)
    return paint.material(
        name,
        paint.blend(
            paint.rgb(color) * checks[..., None],
            paint.rgb(line),
            np.maximum(lines(4, 1.5), 0.3 * lines(16, 0.8)),
        ),
        0.7,
    )


def _pierced(piece: Piece, wall: Any, trim: Any, width: float, z: tuple[float, float]) -> None:
    """A wall with a framed hole."""
    depth, frame = span(THICKNESS), span(THICKNESS + 0.08)
    piece.box(span(width), depth, (z[1], HEIGHT), wall)
    piece.box(span(width + 0.2), frame, (z[1] - 0.02, z[1] + 0.1), trim, 0.012)
    if z[0]:
        piece.box(span(width), depth, (0, z[0]), wall)
        piece.box(span(width + 0.2), frame, (z[0] - 0.1, z[0] + 0.02), trim, 0.012)
    for side in -1, 1:
        piece.box((side * width / 2, side * CELL / 2), depth, (0, HEIGHT), wall)
        piece.box(span(0.12, side * (width / 2 + 0.04)), span(THICKNESS + 0.06), z, trim)


def build() -> Set:
    made = Set("Clean Blockout", "walls", CELL, HEIGHT, THICKNESS, SLAB)
    wall, floor = _grid("Blockout Wall", "e4e5e7", "9da2aa"), _grid("Blockout Floor", "5d636e", "9aa1ad")
    orange, blue = _grid("Blockout Orange", "f28a2e", "ffd9b0"), _grid("Blockout Room", "4f86b8", "b5d5f0")
    dark, green = (
        paint.material("Blockout Trim", "353a44", 0.6),
        paint.material("Blockout Entrance", "35c27a", 0.6),
    )
    made.data.wall_material, made.data.floor_material = wall, floor
    with made.piece("wall", "", 9) as piece:
        piece.box(span(CELL), span(THICKNESS), (0, HEIGHT), wall)
        piece.box(span(CELL), span(THICKNESS + 0.04), (0, 0.14), dark)
    with made.piece("wall", "Window") as piece:
        _pierced(piece, wall, dark, 2, (1.25, 2.25))
        piece.box(span(CELL), span(THICKNESS + 0.04), (0, 0.14), dark)
    with made.piece("post") as piece:
        piece.box(span(0.5), span(0.5), (0, HEIGHT + 0.06), orange, 0.025)
        piece.box(span(0.55), span(0.55), (0, 0.16), dark, 0.012)
    for slot, material in ("floor", floor), ("room_floor", blue):
        with made.piece(slot) as piece:
            made.slab(piece, material)
    with made.piece("stair") as piece:
        made.steps(piece, orange, 16)
    with made.piece("stair_opening") as piece:
        made.rim(piece, floor)
    for slot, trim in ("door", orange), ("entrance", green):
        with made.piece(slot) as piece:
            _pierced(piece, wall, trim, 2, (0, 2.5))
    with made.piece("ceiling") as piece:
        piece.box(span(CELL), span(CELL), (HEIGHT, HEIGHT + SLAB), wall)
    return made
