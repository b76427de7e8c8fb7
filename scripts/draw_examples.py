"""Writes the manual's drawings into the folder named. Run it with a Python that has the test tools."""

import io
import sys
import tempfile
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import Image

import mazesmith as ms


def side_by_side(images: list[Any], height: int, path: Path) -> None:
    scaled = [
        image.resize((image.width * height // image.height, height), Image.Resampling.LANCZOS)
        for image in images
    ]
    sheet, left = Image.new("RGB", (sum(image.width + 4 for image in scaled) + 4, height + 8), "silver"), 4
    for image in scaled:
        sheet.paste(image, (left, 4))
        left += image.width + 4
    sheet.quantize(64).save(path, optimize=True)


def drawn(layout: ms.Layout, **keywords: Any) -> Any:
    return Image.open(io.BytesIO(layout.dumps("png", **keywords)))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    recipes: list[Any] = [
        {},
        {"shape": "circle", "rings": 6},
        {"weave": 0.6},
        {"shape": "hex", "levels": 4, "width": 5, "height": 5},
    ]
    mazes = [ms.maze(**{"width": 10, "height": 10} | recipe) for recipe in recipes]
    side_by_side([drawn(maze, route=True) for maze in mazes], 340, folder / "drawings.png")
    styles: list[Any] = [
        {"locks": 2},
        {"style": "partition"},
        {"style": "partition", "maze": True, "trim": 0.5},
        {"style": "cells", "locks": 1},
        {"style": "caves"},
    ]
    maps = [drawn(ms.dungeon(**style)) for style in styles]
    side_by_side(maps[:3], 440, folder / "dungeons_1.png")
    side_by_side(maps[3:], 440, folder / "dungeons_2.png")
    with tempfile.TemporaryDirectory() as scratch:
        ms.puzzle_book(Path(scratch, "book.pdf"), title="Rainy Day Mazes", count=6)
        pages = pypdfium2.PdfDocument(Path(scratch, "book.pdf").read_bytes())
    side_by_side([pages[number].render(scale=2).to_pil() for number in (0, 5, 6)], 560, folder / "book.png")
