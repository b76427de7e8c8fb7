"""Writes docs/parameters.md from the library's declaration. Run it with a Python that has `mazesmith`."""

from typing import Any

import mazesmith as ms
from workspace import ROOT

PAGE = ROOT / "docs/parameters.md"
GROUPS = {
    "maze": "Maze: `ms.maze(...)`",
    "dungeon": "Dungeon: `ms.dungeon(...)`",
    "tilemap": "Tile map: `ms.tilemap(tileset, ...)`",
    "marble": "Marble maze: `ms.marble(...)`, which takes the maze's too",
    "scatter": "Props: `dungeon.scatter(...)`, which takes the look too",
    "look": "Look: `layout.mesh(...)`",
    "route": "Route: `layout.solve(...)`",
    "dressing": "Dressing: `layout.place(tileset, ...)`, which takes the look too",
    "reading": "Reading: `ms.load(path, ...)`",
    "writing": "Writing: `layout.save(path, ...)`, which takes the look too",
    "book": "Puzzle book: `ms.puzzle_book(path, ...)`, which takes the maze's too",
}
INTRODUCTION = """# Parameters

<!-- Written by scripts/reference.py from the declarations in rust/core. -->

Python keywords and the fields of `scene.mazesmith.maze`, `.dungeon` and `.tilemap` have the same names.
In Blender, choices are in capitals (`"HUNT_AND_KILL"`) and whole numbers end at 2,147,483,647.
Blender reads `mask` and the lists from the scene, and has [a few more fields](blender.md#scripting).
"""


def allowed(parameter: dict[str, Any]) -> str:
    if "min" in parameter:
        return ("two, each " if parameter["kind"] == "pair" else "") + " to ".join(
            f"{parameter[end]:,}".removesuffix(".0") for end in ("min", "max")
        )
    words = {"choice": "see below", "switch": "`True`, `False`", "place": "a cell, or `(column, row)`"}
    words |= {"mask": "a 2D array", "text": "text", "list": f"a list of {parameter.get('item')}s"}
    return words[parameter["kind"]]


def text() -> str:
    lines = [INTRODUCTION]
    for group, parameters in ms.parameters().items():
        lines += [
            f"## {GROUPS[group]}\n",
            "| Name | Panel | Default | Values | Meaning |",
            "|---|---|---|---|---|",
        ]
        for item in parameters:
            name, default = f"`{item['name']}`", f"`{item['default']}`".replace("``", "empty")
            lines.append(
                f"| {name} | {item['label']} | {default} | {allowed(item)} | {item['description']} |"
            )
        for item in (item for item in parameters if "choices" in item):
            lines += [f"\n### `{item['name']}`\n", "| Value | Meaning |", "|---|---|"]
            lines += [f"| `{choice['name']}` | {choice['description']} |" for choice in item["choices"]]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(text())
