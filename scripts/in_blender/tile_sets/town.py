"""Castle Town: blocks for a tile map. Houses face streets, and walls run from tower to tower."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import bpy
from mathutils import Matrix

from .shop import Piece, move, span, turn

NAME, CELL, STOREY = "Castle Town", 4.0, 3.0
COLORS = {
    "grass": (0.17, 0.3, 0.06), "cobble": (0.4, 0.35, 0.27), "stone": (0.36, 0.35, 0.33),
    "trim": (0.5, 0.48, 0.43), "plaster": (0.8, 0.72, 0.55), "timber": (0.11, 0.055, 0.025),
    "tile": (0.45, 0.1, 0.04), "slate": (0.07, 0.12, 0.2), "thatch": (0.5, 0.33, 0.1),
    "glass": (0.02, 0.04, 0.06), "leaves": (0.09, 0.24, 0.04), "pine": (0.03, 0.14, 0.05),
    "flag": (0.7, 0.05, 0.03), "water": (0.08, 0.3, 0.45),
}  # fmt: skip


def paint(name: str) -> Any:
    if not (material := bpy.data.materials.get(f"Town {name.title()}")):
        material = bpy.data.materials.new(f"Town {name.title()}")
        material.use_nodes, material.diffuse_color = True, (*(min(1, 1.4 * part) for part in COLORS[name]), 1)
        inputs = material.node_tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value, inputs["Roughness"].default_value = (*COLORS[name], 1), 0.85
    return material


def around(piece: Piece, sides: Sequence[int], build: Callable[[], None]) -> None:
    """Builds what is modelled toward +x, toward each of these sides."""
    for side in sides:
        with piece.at(turn(90 * side)):
            build()


def ground(piece: Piece, sides: list[str]) -> None:
    """Grass, with paving toward each street and door."""
    piece.box(span(CELL), span(CELL), (-0.4, 0), paint("grass"))
    widths = [{"street": 2.4, "door>": 1.2, "door<": 1.2}.get(label, 0) for label in sides]
    if middle := max(widths):
        piece.box(span(middle), span(middle), (0, 0.04), paint("cobble"))
    for side, width in enumerate(widths):
        if width:
            around(
                piece, [side], partial(piece.box, (middle / 2, 2), span(width), (0, 0.04), paint("cobble"))
            )
    for x, y in [(piece.random.uniform(-1, 1), piece.random.uniform(-1, 1)) for _ in range(7 * (middle > 2))]:
        piece.box(span(0.36, x), span(0.26, y), (0.02, piece.random.uniform(0.055, 0.08)), paint("trim"))


def trees(piece: Piece, kind: str, count: int) -> None:
    for x, y in [(-0.7, -0.6), (0.9, 0.1), (-0.4, 1.1)][:count]:
        with piece.at(move(x, y) @ Matrix.Scale(piece.random.uniform(0.75, 1.1), 4)):
            piece.lathe([(0.17, 0), (0.11, 1.4)], paint("timber"), 6)
            for step in range(3):
                if kind == "pine":
                    low = 0.7 + 0.75 * step
                    piece.lathe([(1 - 0.24 * step, low), (0.02, low + 1.4)], paint(kind), 7, smooth=False)
                else:
                    at = 0.35 * math.cos(2.4 * step), 0.35 * math.sin(2.4 * step), 1.7 + 0.3 * step
                    piece.ball(at, (0.85, 0.85, 0.75), paint(kind), 2, 0.06)


def well(piece: Piece) -> None:
    piece.lathe([(1.8, 0), (1.8, 0.09)], paint("cobble"), 16, smooth=False)
    piece.lathe([(0.85, 0), (0.85, 0.6), (0.68, 0.6), (0.68, 0.3)], paint("trim"), 8, smooth=False)
    piece.lathe([(0.7, 0.3), (0.7, 0.48)], paint("water"), 8, smooth=False)
    piece.lathe([(0.16, 0.3), (0.1, 1.2), (0.36, 1.4), (0.05, 1.45)], paint("trim"), 8, smooth=False)


def storey(piece: Piece, *, is_lowest: bool) -> None:
    half, timber = 1.55 if is_lowest else 1.72, paint("timber")
    piece.box(span(2 * half), span(2 * half), (0, STOREY), paint("plaster"))
    piece.box(
        span(2 * half + 0.1),
        span(2 * half + 0.1),
        (0, 0.6 if is_lowest else 0.2),
        paint("stone") if is_lowest else timber,
    )
    piece.box(span(2 * half + 0.1), span(2 * half + 0.1), (STOREY - 0.18, STOREY), timber)
    face = half - 0.05, half + 0.04
    for side in range(4):
        with piece.at(turn(90 * side)):
            piece.box(span(0.22, half - 0.04), span(0.22, half - 0.04), (0, STOREY), timber)
            if is_lowest and side == 0:
                piece.box((half, half + 0.09), span(0.95), (0, 2), timber)
                piece.box((half, half + 0.4), span(1.3), (2.1, 2.2), paint("tile"))
                continue
            piece.box(face, span(0.12), (0, STOREY), timber)
            for y in -0.78, 0.78:
                piece.box(face, span(0.8, y), (1.2, 2.3), timber)
                piece.box((half, half + 0.06), span(0.58, y), (1.32, 2.18), paint("glass"))


def roof(piece: Piece, cover: str, pitch: float, facing: float) -> None:
    with piece.at(turn(facing)):
        piece.prism([(-1.55, 0), (1.55, 0), (0, 1.55 * pitch)], span(3.1), paint("plaster"))
        for step in range(8):
            sign, (low, high) = 1 - step // 4 * 2, (1.95 - 0.4875 * (step % 4 + more) for more in (0, 1))
            outline = [
                (sign * x, (1.72 - x) * pitch + lift)
                for x, lift in ((low, -0.16), (low, 0.12), (high, 0.04), (high, -0.16))
            ]
            piece.prism(outline, span(3.85), paint(cover))
        piece.box(span(0.2), span(3.9), span(0.2, 1.72 * pitch), paint("timber"))
        piece.box(span(0.45, 0.75), span(0.45, 0.8), (0.5, 1.72 * pitch + 0.3), paint("stone"))
        piece.box(span(0.5), span(3.16), (0.6, 1.1), paint("glass"))


def wall(piece: Piece, start: float = 0) -> None:
    piece.box((start, 2), span(1.5), (0, 2.7), paint("stone"))
    battlement(piece, 2.7)


def battlement(piece: Piece, height: float) -> None:
    piece.box((0, 2), span(1.8), (height, height + 0.25), paint("trim"))
    for x, y in (0.5, -0.75), (1.5, -0.75), (0.5, 0.75), (1.5, 0.75):
        piece.box(span(0.56, x), span(0.3, y), (height + 0.25, height + 0.8), paint("stone"))


def gate(piece: Piece) -> None:
    arch = [
        (1.15 * math.sin(step * math.pi / 12), 1.3 + 1.1 * math.cos(step * math.pi / 12)) for step in range(7)
    ]
    piece.prism([*arch, (1.15, 0), (2, 0), (2, 2.7), (0, 2.7)], span(1.5), paint("stone"))
    piece.box(span(0.45, 1.5), span(1.56), (1.4, 2.55), paint("flag"))
    battlement(piece, 2.7)


def tower(piece: Piece, walls: Sequence[int] = ()) -> None:
    piece.lathe([(1.7 if walls else 1.55, 0), (1.55, 0.9), (1.55, STOREY)], paint("stone"), 12, smooth=False)
    piece.lathe([(1.63, STOREY - 0.2), (1.63, STOREY)], paint("trim"), 12, smooth=False)
    around(piece, range(4), partial(piece.box, (1.4, 1.52), span(0.22), (1.3, 2.2), paint("glass")))
    around(piece, walls, partial(wall, piece, 1))


def crown(piece: Piece, *, is_pointed: bool) -> None:
    piece.lathe([(1.55, 0), (1.55, 1), (1.9, 1.4), (1.9, 1.8)], paint("trim"), 12, smooth=False)
    if is_pointed:
        piece.lathe([(2, 1.8), (1.1, 3), (0.03, 5.4)], paint("slate"), 12, smooth=False)
    for step in range(0 if is_pointed else 8):
        with piece.at(turn(45 * step)):
            piece.box((1.45, 1.8), span(0.7), (1.8, 2.4), paint("stone"))
    top = 6.4 if is_pointed else 4.2
    piece.rod((0, 0, 1.8), (0, 0, top), 0.04, paint("timber"))
    piece.prism([(0, top), (0, top - 0.6), (1.2, top - 0.3)], span(0.03), paint("flag"))


LABELS = {"g": "lawn", "s": "street", "d": "door>", "D": "door<", "w": "wall", "-": "air"}
Build = Callable[[Piece], None]
# Name: weight, sides, top, bottom, and what stands there.
TILES: dict[str, tuple[float, str, str, str, Build | None]] = {
    "Lawn": (6, "gggg", "air", "ground", None),
    "Oak": (10.5, "gggg", "air", "ground", partial(trees, kind="leaves", count=1)),
    "Orchard": (9, "gggg", "air", "ground", partial(trees, kind="leaves", count=3)),
    "Pines": (10.5, "gggg", "air", "ground", partial(trees, kind="pine", count=3)),
    "Street": (1, "sgsg", "air", "ground", None),
    "Street One Door": (7, "sdsg", "air", "ground", None),
    "Street Two Doors": (7, "sdsd", "air", "ground", None),
    "Bend": (0.8, "ssgg", "air", "ground", None),
    "Bend Door": (1, "ssdg", "air", "ground", None),
    "Fork": (0.5, "sssg", "air", "ground", None),
    "Fork Door": (0.8, "sssd", "air", "ground", None),
    "Fountain": (0.15, "sggg", "air", "ground", well),
    "House": (4, "Dggg", "house^0", "ground", partial(storey, is_lowest=True)),
    "Storey": (1.1, "----", "house^0", "house^0", partial(storey, is_lowest=False)),
    "Tiled Roof": (1.6, "----", "air", "house^0", partial(roof, cover="tile", pitch=1.1, facing=0)),
    "Tiled Gable": (1.6, "----", "air", "house^0", partial(roof, cover="tile", pitch=1.3, facing=90)),
    "Slate Roof": (0.8, "----", "air", "house^0", partial(roof, cover="slate", pitch=1.2, facing=90)),
    "Thatch": (0.8, "----", "air", "house^0", partial(roof, cover="thatch", pitch=1, facing=0)),
    "Wall": (4, "wgwg", "air", "ground", lambda piece: around(piece, (0, 2), partial(wall, piece))),
    "Gate": (0.6, "wsws", "air", "ground", lambda piece: around(piece, (0, 2), partial(gate, piece))),
    "End Tower": (0.1, "wggg", "tower", "ground", partial(tower, walls=[0])),
    "Corner Tower": (0.2, "wwgg", "tower", "ground", partial(tower, walls=[0, 1])),
    "Tower": (0.35, "----", "tower", "tower", tower),
    "Spire": (0.12, "----", "air", "tower", partial(crown, is_pointed=True)),
    "Lookout": (0.1, "----", "air", "tower", partial(crown, is_pointed=False)),
}


def build() -> None:
    """Models the tiles, and makes them the ones in hand."""
    collection = bpy.data.collections.new(NAME)
    for number, (name, (weight, letters, top, bottom, model)) in enumerate(TILES.items()):
        piece, sides, mesh = Piece(CELL, name), [LABELS[own] for own in letters], bpy.data.meshes.new(name)
        if bottom == "ground":
            ground(piece, sides)
        if model:
            model(piece)
        piece.mesh.to_mesh(mesh)
        for material in piece.materials:
            mesh.materials.append(material)
        collection.objects.link(obj := bpy.data.objects.new(name, mesh))
        obj.location = 7 * (number % 9), -10 - 7 * (number // 9), 0
        obj.mazesmith.tile.weight = weight
        for side, label in enumerate([*sides, top, bottom]):
            setattr(obj.mazesmith.tile, f"side_{side}", label)
    scene, collection.mazesmith.license = bpy.context.scene, "CC0-1.0"
    scene.collection.children.link(collection)
    settings, scene.mazesmith.shown = scene.mazesmith.tilemap, "TILEMAP"
    settings.source, settings.collection, settings.grid = "COLLECTION", collection, "BLOCKS"
    settings.cell_size, settings.layer_height, settings.path, settings.border = CELL, STOREY, "street", "lawn"
