"""Stone Dungeon: coursed masonry, pillars, torches and arches."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from . import paint
from .shop import Piece, Set, move, span, turn

CELL, HEIGHT, THICKNESS, SLAB = 4.0, 3.0, 0.5, 0.25
COURSES = (0, 0.52, 0.94, 1.4, 1.8, 2.26, 2.7)
FIRE = (1.0, 0.48, 0.16)


class Stuff:
    def __init__(self) -> None:
        self.stone = paint.stone("Dungeon Stone", "6d6a67", "b0a594", 1)
        self.trim = paint.stone("Dungeon Trim", "8a8378", "b9ae9a", 5)
        rows = [(3, 2, 3, 2), (2, 3, 2, 3), (3, 3, 4), (2, 3, 3, 2), (4, 3, 3)]
        self.floor = paint.paving("Dungeon Flags", rows, ("605b56", "948977", "26281f"), 3)
        self.tiles = paint.paving("Dungeon Tiles", [[1] * 6] * 6, ("6b4a3a", "9c7d60", "2a241e"), 8, 0.0006)
        grain = np.repeat(paint.noise(2, 20, 300, 0.6)[:1], paint.SIZE, 0) + 0.5 * paint.noise(4, 2, 30)
        self.wood = paint.material(
            "Dungeon Wood", paint.blend(paint.rgb("5a3f27"), paint.rgb("9a7148"), 0.5 + 0.2 * grain)
        )
        self.mortar = paint.material("Dungeon Mortar", "35322d", 1)
        self.iron = paint.material("Dungeon Iron", "38363a", 0.5, metal=0.8)
        self.cloth, self.gold = (
            paint.material("Dungeon Cloth", "8c1d1d", 0.9),
            paint.material("Dungeon Gold", "d8a73c", 0.45),
        )
        self.flame = paint.material("Dungeon Flame", "ff9a30", glow=6)


def masonry(piece: Piece, stuff: Stuff, gap: Callable[[int], float] = lambda _: 0) -> None:
    """`gap` gives half the width of the hole in each course."""
    for row, (bottom, top) in enumerate(itertools.pairwise(COURSES)):
        half = gap(row)
        for left, right in [(-CELL / 2, -half), (half, CELL / 2)] if half else [span(CELL)]:
            count = max(1, round((right - left) / (0.72 if row % 2 else 0.95)))
            cuts = [
                left + (right - left) * (n + piece.random.uniform(-0.22, 0.22)) / count
                for n in range(1, count)
            ]
            piece.box((left + 0.02, right - 0.02), span(THICKNESS - 0.1), (bottom, top), stuff.mortar)
            for start, end in zip([left, *cuts], [*cuts, right], strict=True):
                depth = THICKNESS + piece.random.uniform(-0.04, 0.05) + 0.1 * (row == 0)
                piece.box(
                    (start + 0.008, end - 0.008),
                    span(depth),
                    (bottom + 0.008 * bool(row), top - 0.008),
                    stuff.stone,
                    0.035,
                    rough=0.011,
                )
    piece.box(span(CELL), span(THICKNESS - 0.1), (COURSES[-1], HEIGHT - 0.05), stuff.mortar)
    for n in range(5):
        piece.box(
            span(0.785, 0.8 * n - 1.6),
            span(THICKNESS + 0.12),
            (COURSES[-1], HEIGHT),
            stuff.trim,
            0.04,
            rough=0.009,
        )


def torch(piece: Piece, stuff: Stuff) -> None:
    piece.box(span(0.13), (-0.3, -0.2), (1.55, 1.95), stuff.iron, 0.012)
    piece.rod((0, -0.28, 1.85), (0, -0.46, 1.92), 0.018, stuff.iron)
    with piece.at(move(0, -0.31, 1.58) @ turn(22, "X")):
        piece.lathe([(0.018, 0), (0.036, 0.46)], stuff.wood, 7)
        piece.lathe([(0.04, 0.36), (0.045, 0.42), (0.085, 0.54)], stuff.iron, 7, smooth=False)
    for x, size in (0, 1), (0.035, 0.62), (-0.035, 0.72):
        with piece.at(move(x, -0.51, 2.06) @ turn(260 * x, "Y")):
            piece.lathe(
                [
                    (radius * size, z * size)
                    for radius, z in ((0.04, 0), (0.07, 0.08), (0.04, 0.2), (0.002, 0.34))
                ],
                stuff.flame,
                6,
            )
    piece.light((0, -0.72, 2.3), FIRE, 70)


def banner(piece: Piece, stuff: Stuff) -> None:
    piece.rod((-0.62, -0.36, 2.56), (0.62, -0.36, 2.56), 0.025, stuff.iron)
    piece.prism(
        [(-0.5, 2.6), (-0.5, 0.85), (0, 1.15), (0.5, 0.85), (0.5, 2.6)], (-0.345, -0.325), stuff.cloth
    )
    for size, depth, material in (
        (0.34, 0.35, stuff.gold),
        (0.25, 0.355, stuff.cloth),
        (0.13, 0.36, stuff.gold),
    ):
        piece.prism(
            [(-0.8 * size, 1.85), (0, 1.85 - size), (0.8 * size, 1.85), (0, 1.85 + size)],
            (-depth, -0.33),
            material,
        )
    for x in -0.42, 0.42:
        piece.box(span(0.035, x), (-0.35, -0.33), (0.98, 2.5), stuff.gold)


def arch(piece: Piece, stuff: Stuff) -> None:
    """A wall with a round-headed doorway, 2 wide and 2.6 high."""
    spring, inner, outer = 1.6, 1.0, 1.32
    masonry(piece, stuff, lambda row: (1.2, 1.2, 1.2, 1.2, 1.05, 0.72)[row])

    def point(radius: float, share: float) -> tuple[float, float]:
        return radius * math.cos(math.pi * share), spring + radius * math.sin(math.pi * share)

    for n in range(11):
        start, end, reach = (n + 0.02) / 11, (n + 0.98) / 11, outer + 0.06 * (n == 5)
        wedge = [point(inner, start), point(reach, start), point(reach, end), point(inner, end)]
        piece.prism(wedge, span(THICKNESS + (0.26 if n == 5 else 0.17)), stuff.trim, 0.025, 0.005)
    for side in -1, 1:
        for n in range(4):
            x = side * inner, side * (outer + 0.12 * (n % 2))
            piece.box(x, span(THICKNESS + 0.17), (0.4 * n, 0.4 * n + 0.39), stuff.trim, 0.03, rough=0.006)


def barrel(piece: Piece, stuff: Stuff) -> None:
    piece.lathe(
        [(0.27, 0), (0.33, 0.22), (0.35, 0.45), (0.33, 0.68), (0.27, 0.9), (0.24, 0.9), (0.24, 0.86)],
        stuff.wood,
        12,
        smooth=False,
    )
    for low, high in (
        ((0.305, 0.1), (0.325, 0.17)),
        ((0.325, 0.73), (0.305, 0.8)),
        ((0.36, 0.42), (0.36, 0.48)),
    ):
        piece.lathe([low, high], stuff.iron, 12, smooth=False)


def crate(piece: Piece, stuff: Stuff, size: float) -> None:
    piece.box(span(size - 0.05), span(size - 0.05), (0, size - 0.025), stuff.wood, apart=True)
    for side in range(4):
        with piece.at(turn(90 * side)):
            edge = size / 2 - 0.08, size / 2
            piece.box(edge, edge, (0, size), stuff.wood, 0.008, apart=True)
            for z in (0, 0.08), (size - 0.08, size):
                piece.box(edge, span(size - 0.16), z, stuff.wood, 0.008, apart=True)


def _walls(made: Set, stuff: Stuff) -> None:
    for name in "AB":
        with made.piece("wall", name, 4, spin=True) as piece:
            masonry(piece, stuff)
    for name, weight, ornament in ("Torch", 2, torch), ("Banner", 0.8, banner):
        with made.piece("wall", name, weight, spin=True) as piece:
            masonry(piece, stuff)
            ornament(piece, stuff)
    with made.piece("wall", "Bars", 0.7, spin=True) as piece:
        masonry(piece, stuff, lambda row: 0.6 * (row in (3, 4)))
        piece.box(span(1.4), span(THICKNESS + 0.16), (1.33, 1.45), stuff.trim, 0.025, rough=0.005)
        for n in range(5):
            piece.rod((0.22 * n - 0.44, 0, 1.4), (0.22 * n - 0.44, 0, 2.3), 0.022, stuff.iron)
        piece.box(span(1.24), span(0.06), (1.82, 1.87), stuff.iron)
    with made.piece("post", spin=True) as piece:
        heights = (0, 0.34, 0.5, 1.05, 1.58, 2.1, 2.6, 2.76, HEIGHT + 0.12)
        for n, width in enumerate((1.0, 0.9, 0.8, 0.78, 0.8, 0.78, 0.88, 0.98)):
            stone: Any = stuff.stone if 1 < n < 6 else stuff.trim
            piece.box(span(width), span(width), heights[n : n + 2], stone, 0.05, rough=0.009)


def _floors(made: Set, stuff: Stuff) -> None:
    with made.piece("floor", "", 6, spin=True) as piece:
        made.slab(piece, stuff.floor)
    with made.piece("floor", "Rubble", 2, spin=True, mirror=True) as piece:
        made.slab(piece, stuff.floor)
        for _ in range(11):
            size, (x, y) = piece.random.uniform(0.04, 0.13), (piece.random.gauss(1.15, 0.22) for _ in "xy")
            piece.ball((x, y, size / 3), (1.3 * size, size, 0.7 * size), stuff.stone, rough=size / 5)
    with made.piece("floor", "Grate", 0.6, spin=True) as piece:
        made.slab(piece, stuff.floor)
        piece.box(span(0.8), span(0.8), (-0.05, 0.003), paint.material("Dungeon Dark", "060606", 1))
        for n in range(7):
            piece.box(span(0.05, 0.13 * n - 0.39), span(0.8), (0, 0.02), stuff.iron)
        for y in -0.4, 0, 0.4:
            piece.box(span(0.86), span(0.06, y), (0, 0.026), stuff.iron)
    with made.piece("room_floor", spin=True) as piece:
        made.slab(piece, stuff.tiles)


def build() -> Set:
    made, stuff = Set("Stone Dungeon", "walls", CELL, HEIGHT, THICKNESS, SLAB), Stuff()
    made.data.wall_material, made.data.floor_material = stuff.stone, stuff.floor
    _walls(made, stuff)
    _floors(made, stuff)
    with made.piece("stair") as piece:
        made.steps(piece, stuff.trim, 15, rough=0.005)
    with made.piece("stair_opening") as piece:
        made.rim(piece, stuff.floor)
    with made.piece("door") as piece:
        arch(piece, stuff)
    with made.piece("entrance") as piece:
        arch(piece, stuff)
        for n in range(-3, 4):
            with piece.at(move(0.26 * n)):
                piece.lathe([(0.002, 2.08), (0.024, 2.2), (0.024, 2.7)], stuff.iron, 4, smooth=False)
        piece.box(span(1.7), span(0.06), (2.27, 2.32), stuff.iron)
        for side in -1, 1:
            with piece.at(move(1.45 * side, -0.08)):
                torch(piece, stuff)
    with made.piece("ceiling") as piece:
        piece.box(span(CELL), span(CELL), (HEIGHT, HEIGHT + SLAB), stuff.stone)
        for x in -1.33, 0, 1.33:
            piece.box(
                span(0.22, x), span(CELL), (HEIGHT - 0.22, HEIGHT + 0.01), stuff.wood, 0.015, apart=True
            )
    with made.piece("room_inner_corner", "Barrel") as piece, piece.at(move(0.85, -0.85)):
        barrel(piece, stuff)
    with made.piece("room_inner_corner", "Crates", mirror=True) as piece:
        for size, z, degrees in (0.8, 0, 4), (0.55, 0.8, 25):
            with piece.at(move(0.95, -0.92, z) @ turn(degrees)):
                crate(piece, stuff, size)
    return made
