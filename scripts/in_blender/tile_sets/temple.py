"""Desert Temple: a tile a block, in sandstone with a painted frieze."""

from typing import Any

import numpy as np

from . import paint
from .shop import Piece, Set, move, span, turn

CELL, HEIGHT, SLAB = 5.0, 3.2, 0.25
BLOCK = CELL / 2
OPEN = {"0_sided": "", "1_sided": "S", "2_sided": "SN", "corner": "SE", "3_sided": "SEW", "4_sided": "SEWN"}
SIDES = "ENWS"


class Stuff:
    def __init__(self) -> None:
        ashlar = [(1, 1, 1, 1), (1, 2, 2, 2, 1)] * 4
        self.wall = paint.paving("Temple Ashlar", ashlar, ("c79f68", "e2c28c", "8a6a42"), 4, 0.0007)
        self.floor = paint.paving("Temple Paving", [[1] * 4] * 4, ("c4a878", "e0c89c", "a08458"), 6)
        self.stone = paint.stone("Temple Stone", "d3b27d", "ecd5a6", 11)
        self.roof = paint.paving("Temple Roof", [[1] * 4] * 4, ("b8935e", "cdab76", "8f7048"), 13, 0.0007)
        distance, _ = paint.slabs([[1] * 8] * 8, 1)
        x, y = paint.places()
        tiles = paint.blend(paint.rgb("2a7f8c"), paint.rgb("e8d8b0"), (x * 8 // 1 + y * 8 // 1) % 2)
        tiles = paint.blend(
            paint.rgb("8a6a42"), tiles * (1 + 0.04 * paint.noise(3, 4, 90))[..., None], distance / 0.002
        )
        self.mosaic = paint.material(
            "Temple Mosaic", tiles, 0.5, height=3 * np.sqrt((distance / 0.005).clip(0, 1))
        )
        self.teal, self.red = (
            paint.material("Temple Teal", "25808e", 0.6),
            paint.material("Temple Red", "a8452c", 0.7),
        )
        self.gold = paint.material("Temple Gold", "e2b040", 0.35, metal=0.6)


def band(piece: Piece, open_sides: str, reach: float, z: tuple[float, float], material: Any) -> None:
    """A course that stands out on the open sides. Each side's strip takes the corner to its left."""
    for index, side in enumerate(SIDES):
        if side in open_sides:
            with piece.at(turn(90 * index)):
                further = 0.99 * reach * (SIDES[(index + 1) % 4] in open_sides)
                # Strips cross in an inner corner, where level tops would flicker.
                near, far = BLOCK / 2 - 0.001, BLOCK / 2 + reach
                outline = [(near, z[0] - reach / 8), (far, z[0]), (far, z[1] - reach / 4), (near, z[1])]
                piece.prism(outline, (-BLOCK / 2, BLOCK / 2 + further), material)


def wall(piece: Piece, stuff: Stuff, open_sides: str, *, carved: bool) -> None:
    piece.box(span(BLOCK), span(BLOCK), (-SLAB, HEIGHT - 0.2), stuff.wall)
    piece.box(span(BLOCK), span(BLOCK), (HEIGHT - 0.2, HEIGHT), stuff.roof)
    courses = [(0.1, -SLAB, 0.3, stuff.stone), (0.05, 0.3, 0.42, stuff.stone), (0.015, 2.3, 2.68, stuff.teal)]
    courses += [
        (0.035, 2.24, 2.3, stuff.red),
        (0.05, 2.68, 2.8, stuff.stone),
        (0.11, 2.8, 2.95, stuff.stone),
        (0.17, 2.95, 3.12, stuff.stone),
    ]
    for reach, bottom, top, material in courses:
        band(piece, open_sides, reach, (bottom, top), material)
    for side in open_sides:
        with piece.at(turn(90 * SIDES.index(side) + 90) @ move(0, -BLOCK / 2)):
            for n in range(5):
                x = 0.5 * n - 1
                piece.prism(
                    [(x - 0.17, 2.49), (x, 2.35), (x + 0.17, 2.49), (x, 2.63)], (-0.03, 0), stuff.gold
                )
            if carved:
                piece.box(span(1.1), (-0.05, 0), (0.75, 2.0), stuff.stone, 0.02)
                with piece.at(move(0, -0.04, 1.5) @ turn(90, "X")):
                    piece.lathe([(0.32, 0), (0.3, 0.03)], stuff.red, 16, smooth=False)
                    piece.lathe([(0.2, 0), (0.17, 0.06)], stuff.gold, 16, smooth=False)
                for n in range(3):
                    piece.box(span(0.8 - 0.22 * n), (-0.065, 0), span(0.045, 1.07 - 0.09 * n), stuff.teal)


def column(piece: Piece, stuff: Stuff) -> None:
    piece.lathe(
        [(0.3, 0), (0.3, 0.14), (0.21, 0.2), (0.22, 0.8), (0.18, 2.25)], stuff.stone, 14, smooth=False
    )
    piece.lathe([(0.2, 2.25), (0.2, 2.36)], stuff.red, 14)
    piece.lathe([(0.18, 2.36), (0.22, 2.55), (0.33, 2.72)], stuff.teal, 14, smooth=False)


def build() -> Set:
    made, stuff = Set("Desert Temple", "blocks", CELL, HEIGHT, BLOCK, SLAB), Stuff()
    made.data.wall_material, made.data.floor_material = stuff.wall, stuff.floor
    for name in OPEN:
        with made.piece(f"floor_{name}", spin=True) as piece:
            made.slab(piece, stuff.floor)
    for name, open_sides in OPEN.items():
        for variant, weight in [("", 4), ("Carved", 1)][: 2 if open_sides else 1]:
            with made.piece(f"wall_{name}", variant, weight) as piece:
                wall(piece, stuff, open_sides, carved=bool(variant))
    with made.piece("stair") as piece:
        piece.box(span(BLOCK), span(CELL), (-SLAB, 0), stuff.stone)
        made.steps(piece, stuff.stone, 17, rough=0.003)
    with made.piece("room_floor") as piece:
        made.slab(piece, stuff.mosaic)
    for slot in "door", "entrance":
        with made.piece(slot) as piece, piece.at(move(0, -0.8)):
            for x in -0.98, 0.98:
                with piece.at(move(x)):
                    column(piece, stuff)
            piece.box(span(BLOCK), span(0.75), (2.72, HEIGHT - 0.02), stuff.stone, 0.02)
            for reach, depth, material in (0.95, 0.39, stuff.teal), (0.55, 0.4, stuff.gold):
                piece.prism([(-reach, 3.06), (0, 2.82), (reach, 3.06)], span(2 * depth), material)
    with made.piece("ceiling") as piece:
        piece.box(span(BLOCK), span(BLOCK), (HEIGHT, HEIGHT + SLAB), stuff.stone)
    return made
