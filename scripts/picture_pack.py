"""Paints the Countryside set into the folder named. Run it with a Python that has the test tools.

Each shape is a field of distances to its outline, negative inside. Light falls from straight above, so that
tiles can be turned, and outlines meet a tile's edge at a right angle, so that they run on in the next.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
from PIL import Image, ImageColor

import mazesmith as ms

PIXELS = 96
X, Y = np.meshgrid(*[(np.arange(PIXELS) + 0.5) / PIXELS - 0.5] * 2)
# 0 and flat along the edges, 1 in the middle.
INSIDE = (np.cos(np.pi * X) * np.cos(np.pi * Y)) ** 2


def disc(x: float, y: float, radius: float) -> Any:
    return np.hypot(X - x, Y - y) - radius


def box(x: float, y: float, width: float, height: float, turn: float = 0) -> Any:
    at = (X - x + 1j * (Y - y)) * np.exp(-1j * turn)
    return np.maximum(abs(at.real) - width / 2, abs(at.imag) - height / 2)


def spoke(side: int, start: float = 0) -> Any:
    """The line from the middle to a side."""
    at = (X + 1j * Y) * (-1j) ** side
    return np.hypot(np.minimum(at.real - start, 0), at.imag)


ACROSS, UPRIGHT, BEND = abs(Y), abs(X), abs(disc(0.5, 0.5, 0.5))


class Painting:
    def __init__(self, seed: int) -> None:
        self.random, self.pixels = np.random.default_rng(seed), np.zeros((PIXELS, PIXELS, 3))
        self.taken = np.full((PIXELS, PIXELS), 9.0)
        self.paint(-self.taken, "#8fbc5a")
        self.paint(0.025 - self.wobble(0.08), "#9bc563", soft=0.06, strength=0.8 * np.sqrt(INSIDE))
        for x, y in self.random.uniform(-0.44, 0.44, (9, 2)):
            for lean in -0.5, 0.4:
                self.paint(box(x + lean * 0.03, y, 0.012, 0.04, -lean), "#7aa94c")

    def wobble(self, depth: float) -> Any:
        waves = self.random.normal(0, 8, (4, 3))
        return depth * INSIDE * sum(np.sin(a * X + b * Y + c) for a, b, c in waves) / 2

    def paint(self, shape: Any, color: str, soft: float = 1 / PIXELS, strength: Any = 1.0) -> None:
        cover = np.clip(0.5 - shape / soft, 0, 1) * strength
        self.pixels += cover[..., None] * (ImageColor.getrgb(color) - self.pixels)

    def stand(self, shape: Any, color: str) -> None:
        self.paint(shape - 0.015, "#27452f", soft=0.06, strength=0.45)
        self.paint(shape, color)
        self.taken = np.minimum(self.taken, shape)

    def water(self, sea: Any = 9.0, stream: Any = 9.0) -> Self:
        sea, stream = sea + self.wobble(0.07), stream + self.wobble(0.025)
        shape = -np.logaddexp(-40 * sea, -40 * stream) / 40
        self.paint(stream - 0.035, "#6f9c4b")
        self.paint(sea - 0.12, "#7aa94c")
        self.paint(sea - 0.1, "#ecdba6")
        self.paint(shape, "#cfeeea")
        self.paint(shape + 0.018, "#6ec3d3")
        self.paint(sea + 0.2, "#4aa3c6", soft=0.22)
        self.taken = np.minimum(self.taken, np.minimum(sea - 0.12, stream - 0.03))
        for x, y in self.random.uniform(-0.36, 0.36, (2, 2)):
            ripple = np.maximum(abs(disc(x, y - 0.08, 0.1)) - 0.006, disc(x, y + 0.02, 0.06))
            self.paint(np.maximum(ripple, sea + 0.12), "#a6dce6", strength=0.6)
        return self

    def road(self, *lines: Any) -> Self:
        shape = -np.logaddexp.reduce(-45 * np.array(lines)) / 45 + self.wobble(0.015) - 0.085
        self.paint(shape - 0.018, "#a8925e")
        self.paint(shape, "#dcc28c")
        self.paint(shape + 0.06, "#e6d09f", soft=0.04)
        self.taken = np.minimum(self.taken, shape - 0.02)
        return self

    def planks(self, x: float, y: float, width: float, height: float) -> Self:
        deck = box(x, y, width, height)
        self.stand(deck, "#6f4a2d")
        along = X if width > height else Y
        self.paint(np.maximum(deck + 0.022, abs(along % 0.0625 - 0.031) - 0.025), "#b98850")
        return self

    def house(self, x: float, y: float, size: float, turn: float, roof: tuple[str, str]) -> Self:
        shape, ridge = box(x, y, size, 0.72 * size, turn), ((X - x + 1j * (Y - y)) * np.exp(-1j * turn)).imag
        self.stand(shape, roof[0])
        self.paint(np.maximum(shape + 0.012, ridge + 0.006), roof[1])
        self.paint(np.maximum(shape + 0.012, 0.008 - ridge), roof[1], strength=0.5)
        self.paint(box(x + 0.2 * size, y + 0.12 * size, 0.04, 0.04, turn), "#efe6d6")
        return self

    def field(self, crop: str, furrow: str) -> Self:
        shape = box(0, 0, 0.72, 0.62, 0.08)
        self.stand(shape - 0.03, "#56863f")
        self.paint(shape, crop)
        self.paint(np.maximum(shape + 0.03, abs((Y - 0.08 * X) % 0.085 - 0.04) - 0.012), furrow)
        return self

    def trees(self, count: int) -> Self:
        for _ in range(count):
            radius = self.random.uniform(0.1, 0.165)
            free = np.flatnonzero((self.taken > 0.55 * radius) & (box(0, 0, 0.93, 0.93) < -radius))
            if len(free):
                spot = self.random.choice(free)
                x, y = X.flat[spot], Y.flat[spot]
                crown = disc(x, y, radius) + 0.008 * np.cos(7 * np.arctan2(Y - y, X - x) + spot)
                self.stand(crown, "#35703f")
                self.paint(crown + 0.25 * radius, ("#478748", "#56934a", "#3f7f4f")[spot % 3])
                self.paint(crown + 0.62 * radius, "#74ad58", soft=0.05, strength=0.7)
        return self

    def flowers(self) -> Self:
        for x, y in self.random.normal(0, 0.15, (14, 2)).clip(-0.44, 0.44):
            self.paint(disc(x, y, 0.016), ("#fff6df", "#f6d55c")[int(x > y)])
        return self

    def boat(self) -> Self:
        hull = np.maximum(disc(0.2, -0.1, 0.29), disc(-0.2, 0.1, 0.29))
        self.stand(hull, "#6f4a2d")
        self.paint(hull + 0.018, "#c79a62")
        self.paint(box(0, 0, 0.26, 0.05, -0.2), "#fffaf0")
        return self


RED, SLATE = ("#8f3f30", "#d56a4a"), ("#45505f", "#7f8fa3")
G, R, V, W, IN, OUT = "grass", "road", "river", "water", "shore>", "shore<"
SEA = np.full_like(X, -1)
# Name: kind, weight, sides, how many are painted, and what on.
TILES: dict[str, tuple[str, float, list[str], int, Callable[[Painting], Painting]]] = {
    "meadow": ("grass", 15, [G] * 4, 2, lambda p: p),
    "flowers": ("grass", 2.5, [G] * 4, 1, lambda p: p.flowers()),
    "copse": ("trees", 12, [G] * 4, 2, lambda p: p.trees(2)),
    "wood": ("trees", 10, [G] * 4, 3, lambda p: p.trees(12)),
    "wheat": ("field", 1.6, [G] * 4, 1, lambda p: p.field("#e8c860", "#cfa845")),
    "beans": ("field", 1, [G] * 4, 1, lambda p: p.field("#a37c52", "#6aa04a")),
    "road": ("road", 13, [R, G, R, G], 2, lambda p: p.road(ACROSS).trees(1)),
    "road_bend": ("road", 3.5, [R, R, G, G], 2, lambda p: p.road(BEND).trees(2)),
    "road_fork": ("road", 0.9, [R, R, R, G], 1, lambda p: p.road(ACROSS, spoke(1))),
    "crossroads": ("road", 0.15, [R] * 4, 1, lambda p: p.road(ACROSS, UPRIGHT)),
    "hamlet": (
        "house",
        3,
        [R, G, R, G],
        1,
        lambda p: (
            p.road(ACROSS).house(-0.17, 0.28, 0.34, 0.05, RED).house(0.2, -0.27, 0.3, -0.1, SLATE).trees(2)
        ),
    ),
    "farm": (
        "house",
        0.3,
        [R, G, G, G],
        1,
        lambda p: p.road(spoke(0), disc(0.08, 0, 0.05)).house(-0.17, 0, 0.44, 1.57, RED).trees(3),
    ),
    "river": (
        "river",
        7,
        [V, G, V, G],
        2,
        lambda p: p.water(stream=ACROSS + p.wobble(0.08) - 0.12).trees(1),
    ),
    "river_bend": ("river", 2.2, [V, V, G, G], 2, lambda p: p.water(stream=BEND - 0.12).trees(2)),
    "spring": (
        "river",
        0.08,
        [V, G, G, G],
        1,
        lambda p: p.water(stream=np.minimum(spoke(0) - 0.12, disc(-0.05, 0, 0.25))).trees(3),
    ),
    "bridge": (
        "bridge",
        1.2,
        [R, V, R, V],
        1,
        lambda p: (
            p.water(stream=UPRIGHT - 0.12).road(spoke(0, 0.26), spoke(2, 0.26)).planks(0, 0, 0.48, 0.23)
        ),
    ),
    "water": ("water", 5, [W] * 4, 3, lambda p: p.water(SEA)),
    "boat": ("water", 0.12, [W] * 4, 1, lambda p: p.water(SEA).boat()),
    "shore": ("shore", 3.6, [IN, W, OUT, G], 3, lambda p: p.water(-Y).trees(1)),
    "bay": ("shore", 1.1, [IN, OUT, G, G], 2, lambda p: p.water(disc(0.5, 0.5, 0.5)).trees(2)),
    "cape": ("shore", 1.6, [OUT, IN, W, W], 2, lambda p: p.water(-disc(0.5, 0.5, 0.5))),
    "mouth": ("river", 0.35, [IN, W, OUT, V], 1, lambda p: p.water(-Y, spoke(3) - 0.12)),
    "pier": (
        "house",
        0.25,
        [IN, W, OUT, R],
        1,
        lambda p: p.water(-Y).road(spoke(3, 0.2)).planks(0, 0.08, 0.18, 0.52),
    ),
}


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tiles: list[dict[str, Any]] = []
    for stem, (kind, weight, sides, count, draw) in TILES.items():
        for number in range(count):
            name, painting = f"{stem}_{number + 1}" if count > 1 else stem, Painting(len(tiles))
            draw(painting)
            Image.fromarray(painting.pixels[::-1].round().astype(np.uint8)).save(
                folder / f"{name}.png", optimize=True
            )
            tile = {"name": name, "kind": kind, "weight": round(weight / count, 3), "spin": True}
            tiles.append(tile | {"sides": sides, "pictures": [f"{name}.png"]})
    described = {"mazesmith_tileset": 1, "name": "Countryside", "scheme": "map", "license": "CC0-1.0"}
    (folder / "tileset.json").write_text(json.dumps(described | {"tiles": tiles}, indent=2) + "\n")
    sample = ms.tilemap(ms.TileSet.load(folder), width=6, height=6, seed=3, path="road").pixels()
    Image.fromarray(sample).resize((256, 256), Image.Resampling.LANCZOS).save(
        folder / "preview.png", optimize=True
    )


if __name__ == "__main__":
    write(Path(sys.argv[1]))
