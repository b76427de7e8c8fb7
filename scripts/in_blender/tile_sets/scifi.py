"""Sci-Fi Corridor: a tile a cell, with one wall profile swept round every side and corner."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import paint
from .shop import Piece, Set, move, span, turn

CELL, HEIGHT, THICKNESS, SLAB = 4.0, 3.0, 0.8, 0.25
HALF = CELL / 2
# Which of east, north, west and south each slot has open.
OPEN = {"dead_end": "S", "straight": "SN", "turn": "SE", "t_int": "SEW", "four_way": "SEWN"}
SIDES = "ENWS"


def _plates(
    name: str, rows: Sequence[Sequence[float]], dark: str, light: str, *, tread: bool, metal: float
) -> Any:
    distance, tone = paint.slabs(rows, 2)
    x, y = paint.places()
    studs = (
        (np.sin(x * 96 * np.pi) * np.sin(y * 96 * np.pi)).clip(0.3, 0.7)
        * (distance > 0.02)
        * (tone > -0.2)
        * tread
    )
    color = paint.blend(
        paint.rgb(dark), paint.rgb(light), 0.5 + 0.3 * tone + 0.06 * paint.noise(1, 2, 60) + 0.3 * studs
    )
    color = paint.blend(color * 0.25, color, (distance - 0.0008) / 0.0012)
    return paint.material(
        name, color, 0.45, height=3 * (distance / 0.004).clip(0, 1) + 3 * studs, metal=metal
    )


class Stuff:
    def __init__(self) -> None:
        self.deck = _plates("Corridor Deck", [(1, 1, 1, 1)] * 4, "3d434d", "5b636f", tread=True, metal=0.4)
        self.panel = _plates(
            "Corridor Panel",
            [(1, 1, 1, 1), (1, 2, 1), (2, 2), (1, 2, 1)],
            "c3c9d0",
            "e6e9ec",
            tread=False,
            metal=0,
        )
        self.hull = _plates(
            "Corridor Hull",
            [(1, 1), (1, 2, 1), (1, 1), (1, 2, 1)],
            "636c7a",
            "8993a1",
            tread=False,
            metal=0.3,
        )
        self.dark = paint.material("Corridor Frame", "23272e", 0.4, metal=0.5)
        self.orange = paint.material("Corridor Accent", "ee7a1c", 0.45)
        self.glow = paint.material("Corridor Glow", "4fd6ff", glow=4)
        self.white = paint.material("Corridor Lamp", "e8f4ff", glow=5)
        self.screen = paint.material("Corridor Screen", "0b4a66", 0.2, glow=1.2)
        # From the floor up: how far the wall stands in from the cell's edge, the height, and what lies above.
        self.profile: list[tuple[float, float, Any]] = [
            (0.5, 0, self.dark),
            (0.5, 0.14, self.glow),
            (0.47, 0.18, self.hull),
            (0.28, 0.62, self.orange),
            (0.28, 0.74, self.panel),
            (0.28, 2.2, self.dark),
            (0.24, 2.22, self.dark),
            (0.24, 2.34, self.hull),
            (0.46, 2.62, self.white),
            (0.49, 2.66, self.dark),
            (0.52, 2.7, self.dark),
            (0.52, 2.94, self.orange),
            (0.46, HEIGHT, self.hull),
            (0.001, HEIGHT, self.hull),
        ]


def sweep(piece: Piece, stuff: Stuff, path: Callable[[float], list[tuple[float, float]]]) -> None:
    """`path` gives the wall's line at each depth, with the corridor on its left."""
    rows = [[(x, y, z) for x, y in path(depth)] for depth, z, _ in [*stuff.profile, (0.001, 0, None)]]
    count = len(rows[0])
    faces = [
        [row * count + n, (row + 1) * count + n, (row + 1) * count + n + 1, row * count + n + 1]
        for row in range(len(rows) - 1)
        for n in range(count - 1)
    ]
    materials = [material for *_, material in stuff.profile for _ in range(count - 1)]
    ends = [
        [row * count for row in reversed(range(len(rows)))],
        [row * count + count - 1 for row in range(len(rows))],
    ]
    piece.add([point for row in rows for point in row], faces + ends, [*materials, stuff.hull, stuff.hull])


def inner_corner(depth: float) -> list[tuple[float, float]]:
    """In the north-east quarter of a cell, like the next."""
    return [
        (HALF - depth, 0),
        (HALF - depth, HALF - 1.6 * depth),
        (HALF - 1.6 * depth, HALF - depth),
        (0, HALF - depth),
    ]


def outer_corner(depth: float) -> list[tuple[float, float]]:
    return [
        (HALF, HALF - depth),
        (HALF - 0.45 * depth, HALF - depth),
        (HALF - depth, HALF - 0.45 * depth),
        (HALF - depth, HALF),
    ]


def rib(piece: Piece, stuff: Stuff, y: float) -> None:
    """On the east wall."""
    outline = [
        (0.2, 0),
        (0.58, 0),
        (0.58, 0.2),
        (0.37, 0.68),
        (0.37, 2.28),
        (0.58, 2.6),
        (0.58, 2.97),
        (0.2, 2.97),
    ]
    piece.prism([(HALF - depth, z) for depth, z in outline], span(0.2, y), stuff.dark, 0.015)
    piece.box((HALF - 0.385, HALF - 0.3), span(0.04, y), (1.1, 1.9), stuff.glow)


def console(piece: Piece, stuff: Stuff) -> None:
    piece.box((HALF - 0.36, HALF - 0.2), span(1.4), (1.15, 2.0), stuff.dark, 0.03)
    piece.box((HALF - 0.366, HALF - 0.3), span(1.24), (1.23, 1.92), stuff.screen)
    for n in range(6):
        piece.box(
            (HALF - 0.37, HALF - 0.3),
            (0.52 - piece.random.uniform(0.2, 0.55), 0.52),
            span(0.035, 1.82 - 0.1 * n),
            stuff.glow,
        )
    for n in range(4):
        piece.box(
            (HALF - 0.37, HALF - 0.3),
            span(0.07, -0.5 + 0.11 * n),
            (1.32, piece.random.uniform(1.45, 1.84)),
            stuff.orange,
        )


def pipes(piece: Piece, stuff: Stuff) -> None:
    for z, radius, material in (1.0, 0.07, stuff.hull), (1.2, 0.05, stuff.orange), (1.35, 0.04, stuff.hull):
        piece.rod((HALF - 0.33, -0.95, z), (HALF - 0.33, 0.95, z), radius, material, 10)
    piece.box((HALF - 0.3, HALF - 0.2), span(1.2), (1.6, 2.05), stuff.dark, 0.015)
    for n in range(5):
        piece.box((HALF - 0.33, HALF - 0.25), span(1.1), span(0.035, 1.67 + 0.078 * n), stuff.hull)


def walls(piece: Piece, stuff: Stuff, open_sides: str, ornament: Any = None) -> None:
    for index, side in enumerate(SIDES):
        east, north = side not in open_sides, SIDES[(index + 1) % 4] not in open_sides
        with piece.at(turn(90 * index)):
            if east == north:
                sweep(piece, stuff, inner_corner if east else outer_corner)
            elif east:
                sweep(piece, stuff, lambda depth: [(HALF - depth, 0), (HALF - depth, HALF)])
            else:
                sweep(piece, stuff, lambda depth: [(HALF, HALF - depth), (0, HALF - depth)])
            if east:
                rib(piece, stuff, -1)
                rib(piece, stuff, 1)
                if ornament:
                    ornament(piece, stuff)
                    ornament = None


def frame(piece: Piece, stuff: Stuff, depth: float) -> None:
    inner = [(1.25, 0), (1.25, 2.1), (0.85, 2.55), (-0.85, 2.55), (-1.25, 2.1), (-1.25, 0)]
    piece.prism(
        [(-HALF, 0), (-HALF, HEIGHT + 0.04), (HALF, HEIGHT + 0.04), (HALF, 0), *inner],
        span(depth),
        stuff.hull,
    )
    for reach, thick, material in (
        (0.2, 0.12, stuff.orange),
        (0.1, 0.18, stuff.dark),
        (0.02, 0.24, stuff.glow),
    ):
        outer = [(x * (1 + reach / 1.25), z * (1 + reach / 2.55)) for x, z in reversed(inner)]
        piece.prism(
            [*outer, *((x * (1 - thick / 20), z * (1 - thick / 40)) for x, z in inner)],
            span(0.1 if material == stuff.glow else depth + thick),
            material,
        )


def build() -> Set:
    made, stuff = Set("Sci-Fi Corridor", "cells", CELL, HEIGHT, THICKNESS, SLAB), Stuff()
    made.data.wall_material, made.data.floor_material = stuff.hull, stuff.deck
    with made.piece("no_path") as piece:
        piece.box(span(CELL), span(CELL), (-SLAB, HEIGHT), stuff.hull)
    for slot, open_sides in OPEN.items():
        variants = [("", 3, None), ("Console", 1, console), ("Pipes", 1.5, pipes)]
        for name, weight, ornament in variants[: 1 if slot == "four_way" else 3]:
            with made.piece(slot, name, weight, spin=True, mirror=slot == "turn") as piece:
                made.slab(piece, stuff.deck)
                walls(piece, stuff, open_sides, ornament)
                for side in open_sides:
                    with piece.at(turn(90 * SIDES.index(side))):
                        for x in 0.75, 1.6:
                            piece.box(span(0.45, x), span(0.07), (-0.01, 0.004), stuff.orange)
                if len(open_sides) > 2:
                    piece.lathe([(0.36, -0.01), (0.36, 0.006)], stuff.glow, 8, smooth=False)
                    piece.lathe([(0.3, -0.01), (0.3, 0.012)], stuff.dark, 8, smooth=False)
    with made.piece("stair") as piece:
        made.slab(piece, stuff.deck)
        walls(piece, stuff, "S")
        made.steps(piece, stuff.deck, 14, stuff.glow)
    with made.piece("stair_opening") as piece:
        made.rim(piece, stuff.deck)
        walls(piece, stuff, "S")
    for slot, depth in ("door", 0.5), ("entrance", 0.7):
        with made.piece(slot) as piece:
            frame(piece, stuff, depth)
            if slot == "entrance":
                piece.box(span(CELL), (-0.5, 0), (-SLAB, 0), stuff.deck)
    with made.piece("ceiling") as piece:
        piece.box(span(CELL), span(CELL), (HEIGHT, HEIGHT + SLAB), stuff.hull)
        piece.box(span(1.2), span(1.2), (HEIGHT - 0.06, HEIGHT + 0.01), stuff.dark, 0.02)
        piece.box(span(1.0), span(1.0), (HEIGHT - 0.07, HEIGHT), stuff.white)
    with made.piece("room_floor") as piece:
        made.slab(piece, stuff.deck)
    with made.piece("room_wall") as piece, piece.at(turn(90) @ move(-HALF)):
        sweep(piece, stuff, lambda depth: [(HALF - depth, -HALF / 2), (HALF - depth, HALF / 2)])
        rib(piece, stuff, 0)
    for slot, path in ("room_inner_corner", inner_corner), ("room_outer_corner", outer_corner):
        with made.piece(slot) as piece, piece.at(turn(90) @ move(-HALF, -HALF)):
            sweep(piece, stuff, path)
    return made
