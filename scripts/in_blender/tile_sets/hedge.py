"""Garden Hedge: clipped box hedges on gravel, with flowers, topiary and rose arches."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import bmesh
from mathutils import Vector, noise

from . import paint
from .shop import Piece, Set, Span, move, span

CELL, HEIGHT, THICKNESS, SLAB = 4.0, 2.4, 1.2, 0.2
GREENS = ("3f7226", "4f8a2c", "35631f", "68a038", "2c5a22")


class Stuff:
    def __init__(self) -> None:
        color, height = paint.scatter(1, 26_000, 8, 4.5, GREENS, 0.35)
        color *= (1 + 0.07 * paint.noise(2, 2, 9))[..., None]
        self.hedge = paint.material("Hedge Foliage", color, 0.7, height=5 * height)
        self.leaves = [
            paint.material(f"Hedge Leaf {n + 1}", code, 0.55)
            for n, code in enumerate(("3d7024", "55902e", "74a83c"))
        ]
        color, height = paint.scatter(3, 60_000, 3.4, 2.6, ("d9c8a6", "c8b592", "e6dac0", "b5a486"), 0.72)
        self.gravel = paint.material(
            "Hedge Gravel", color * (1 + 0.025 * paint.noise(4, 3, 12))[..., None], 0.9, height=2 * height
        )
        color, _ = paint.scatter(5, 70_000, 6, 1.1, ("6a9a38", "7fae44", "5b8c30"), 0.6)
        stripes = 1 + 0.06 * (paint.places()[0] * 2 % 1 > 0.5)
        self.lawn = paint.material("Hedge Lawn", color * stripes[..., None], 0.85)
        self.stone = paint.stone("Hedge Stone", "a59d8c", "d2cab6", 9)
        self.pink, self.white = (
            paint.material("Hedge Rose", "e8507f", 0.6),
            paint.material("Hedge Blossom", "fbf3e4", 0.6),
        )
        self.paint, self.iron = (
            paint.material("Hedge Paint", "eeeae0", 0.5),
            paint.material("Hedge Iron", "23282a", 0.5),
        )
        self.lamp = paint.material("Hedge Lamp", "ffd591", glow=3)


Spot = tuple[Any, Any]


def bush(
    piece: Piece, stuff: Stuff, size: Span, radius: float, at: Span = (0, 0, 0), *, ends: bool = True
) -> list[Spot]:
    """A lumpy box with round edges that stands on `at`. Returns places on it, each with its normal."""
    shape, half = bmesh.new(), Vector(size) / 2
    bmesh.ops.create_cube(shape, size=1)
    for vertex in shape.verts:
        vertex.co = vertex.co * Vector(size)
    for axis in range(3):
        count = max(2, round(size[axis] / 0.24))
        for cut in range(1, count):
            normal = Vector([axis == n for n in range(3)])
            geometry = [*shape.verts, *shape.edges, *shape.faces]
            bmesh.ops.bisect_plane(
                shape, geom=geometry, plane_co=normal * size[axis] * (cut / count - 0.5), plane_no=normal
            )
    core, seed = half - Vector((radius * ends, radius, radius)), Vector((piece.random.uniform(0, 99), 0, 0))
    for vertex in shape.verts:
        nearest = Vector([max(-limit, min(limit, part)) for part, limit in zip(vertex.co, core, strict=True)])
        nearest.z = min(vertex.co.z, core.z) if at[2] == 0 else nearest.z
        out = (vertex.co - nearest).normalized()
        lumps = 0.05 * noise.noise(vertex.co * 1.3 + seed) + 0.035 * noise.noise(vertex.co * 3.7 + seed)
        vertex.co = nearest + out * (radius - 0.03 + lumps) + Vector(at) + Vector((0, 0, half.z))
    shape.normal_update()
    seen = [
        face
        for face in shape.faces
        if face.calc_center_median().z > 0.1 and (ends or abs(face.normal.x) < 0.8)
    ]
    spots = [(face.calc_center_median(), face.normal.copy()) for face in seen]
    piece.shape(shape, stuff.hedge, smooth=True, apart=True)
    return spots


def _near(piece: Piece, spots: Sequence[Spot]) -> tuple[Any, Any, Any]:
    """A point by a random spot, the normal there, and a direction along the surface."""
    at, normal = piece.random.choice(spots)
    along = normal.cross(Vector([piece.random.gauss(0, 1) for _ in range(3)])).normalized()
    return at + along.cross(normal) * piece.random.uniform(0, 0.15), normal, along


def leaves(piece: Piece, stuff: Stuff, spots: Sequence[Spot], count: int) -> None:
    """Sprigs that break up the outline."""
    for _ in range(count):
        at, normal, along = _near(piece, spots)
        tip = (along + normal * piece.random.uniform(0.3, 1.0)).normalized() * piece.random.uniform(0.1, 0.16)
        side = tip.cross(normal).normalized() * 0.3 * tip.length
        piece.add(
            [at, at + 0.55 * tip + side, at + tip, at + 0.55 * tip - side],
            [range(4)],
            piece.random.choice(stuff.leaves),
        )


def flowers(piece: Piece, spots: Sequence[Spot], count: int, material: Any) -> None:
    for _ in range(count):
        at, normal, along = _near(piece, spots)
        at, size = at + normal * 0.07, piece.random.uniform(0.045, 0.07)
        rim = [(math.tau * n / 10, size * (0.6 if n % 2 else 1)) for n in range(10)]
        points = [
            at + (along * math.cos(angle) + normal.cross(along) * math.sin(angle)) * reach
            for angle, reach in rim
        ]
        piece.add([*points, at - normal * 0.02], [[10, n - 1 if n else 9, n] for n in range(10)], material)


def rose_arch(piece: Piece, stuff: Stuff, flower: Any) -> None:
    def point(share: float, y: float) -> Any:
        return Vector((1.2 * math.cos(math.pi * share), y, 1.65 + 0.72 * math.sin(math.pi * share)))

    spots = []
    for y in -0.4, 0.4:
        hoop = [Vector((1.2, y, 0)), *(point(n / 10, y) for n in range(11)), Vector((-1.2, y, 0))]
        for start, end in itertools.pairwise(hoop):
            piece.rod(start, end, 0.03, stuff.paint, 5)
    for n in range(11):
        piece.rod(point(n / 10, -0.48), point(n / 10, 0.48), 0.02, stuff.paint, 5)
    for _ in range(160):
        share, y = piece.random.random(), piece.random.uniform(-0.45, 0.45)
        at = point(share, y) - Vector((0, 0, piece.random.uniform(0, 1.2) * (abs(share - 0.5) > 0.42)))
        spots.append((at, Vector((piece.random.gauss(0, 1), 3 * y, piece.random.gauss(0, 1))).normalized()))
    leaves(piece, stuff, spots, 700)
    flowers(piece, spots, 70, flower)


def build() -> Set:
    made, stuff = Set("Garden Hedge", "walls", CELL, HEIGHT, THICKNESS, SLAB), Stuff()
    made.data.wall_material, made.data.floor_material = stuff.hedge, stuff.gravel
    for name, weight, flower in (
        ("A", 4, None),
        ("B", 4, None),
        ("Roses", 1, stuff.pink),
        ("Blossom", 1, stuff.white),
    ):
        with made.piece("wall", name, weight, spin=True) as piece:
            spots = bush(piece, stuff, (CELL, THICKNESS, HEIGHT), 0.26, ends=False)
            leaves(piece, stuff, spots, 900)
            flowers(piece, spots, 90 if flower else 0, flower)
    for name, weight in ("", 7), ("Topiary", 1):
        with made.piece("post", name, weight, spin=True) as piece:
            leaves(
                piece, stuff, bush(piece, stuff, (THICKNESS + 0.1, THICKNESS + 0.1, HEIGHT + 0.05), 0.3), 480
            )
            if name:
                piece.rod((0, 0, HEIGHT - 0.1), (0, 0, HEIGHT + 0.3), 0.04, stuff.iron)
                leaves(piece, stuff, bush(piece, stuff, (0.9, 0.9, 0.9), 0.45, (0, 0, HEIGHT + 0.12)), 160)
    with made.piece("floor", "", 7) as piece:
        made.slab(piece, stuff.gravel)
    with made.piece("floor", "Leaves", 2) as piece:
        made.slab(piece, stuff.gravel)
        for _ in range(45):
            at, angle = (
                Vector((piece.random.uniform(-1.8, 1.8), piece.random.uniform(-1.8, 1.8), 0.012)),
                piece.random.uniform(0, 7),
            )
            tip = Vector((math.cos(angle), math.sin(angle), 0.1)) * 0.06
            side = Vector((tip.y, -tip.x, 0)) * 0.55
            piece.add(
                [at - tip, at + side, at + tip, at - side], [range(4)], piece.random.choice(stuff.leaves)
            )
    with made.piece("room_floor") as piece:
        made.slab(piece, stuff.lawn)
    with made.piece("stair") as piece:
        made.steps(piece, stuff.stone, 12, rough=0.004)
    with made.piece("stair_opening") as piece:
        made.rim(piece, stuff.gravel)
    with made.piece("door") as piece:
        rose_arch(piece, stuff, stuff.pink)
    with made.piece("entrance") as piece:
        rose_arch(piece, stuff, stuff.white)
        for side in -1, 1:
            with piece.at(move(1.7 * side, -0.9)):
                for width, z in (0.56, (-0.2, 0.2)), (0.44, (0.2, 1.2)), (0.58, (1.2, 1.32)):
                    piece.box(span(width), span(width), z, stuff.stone, 0.025, apart=True)
                piece.lathe(
                    [(0.16, 1.32), (0.06, 1.38), (0.05, 1.46), (0.12, 1.5)], stuff.iron, 6, smooth=False
                )
                piece.lathe([(0.1, 1.5), (0.15, 1.78)], stuff.lamp, 6, smooth=False)
                piece.lathe([(0.2, 1.78), (0.04, 1.92), (0.005, 2.02)], stuff.iron, 6, smooth=False)
    with made.piece("ceiling") as piece:
        for n in range(5):
            piece.box(span(0.1, 0.8 * n - 1.6), span(CELL), (HEIGHT, HEIGHT + 0.14), stuff.paint)
            piece.box(span(CELL), span(0.06, 0.8 * n - 1.6), (HEIGHT + 0.14, HEIGHT + SLAB), stuff.paint)
    with made.piece("room_inner_corner", "Urn") as piece, piece.at(move(1.15, -1.15)):
        piece.box(span(0.55), span(0.55), (0, 0.35), stuff.stone, 0.025)
        piece.lathe(
            [(0.2, 0.35), (0.08, 0.45), (0.1, 0.52), (0.3, 0.66), (0.31, 0.88), (0.4, 0.98), (0.34, 0.98)],
            stuff.stone,
            14,
        )
        spots = bush(piece, stuff, (0.66, 0.66, 0.66), 0.33, (0, 0, 0.78))
        leaves(piece, stuff, spots, 90)
        flowers(piece, [spot for spot in spots if spot[0].z > 1], 45, stuff.pink)
    return made
