"""Stores tile maps with rolls and pins, one for each source of tiles.

Run it in bpy 4.2 with the zip of release 1.0.0, whose internals it calls.
The output directory must be inside the release's fixture directory, beside the library set `Lanes`.
"""

import importlib
import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np

ADDON = "bl_ext.user_default.mazesmith"
RULES = """<set>
  <tiles>
    <tile name="field" symmetry="X"/><tile name="line" symmetry="I"/><tile name="corner" symmetry="L"/>
  </tiles>
  <neighbors>
    <neighbor left="field" right="field"/><neighbor left="field" right="line 1"/>
    <neighbor left="line" right="line"/><neighbor left="line 1" right="line 1"/>
    <neighbor left="field" right="corner"/><neighbor left="corner" right="line"/>
    <neighbor left="corner" right="corner 1"/><neighbor left="corner" right="corner 2"/>
    <neighbor left="corner 1" right="corner"/><neighbor left="line 1" right="corner"/>
  </neighbors>
</set>
"""
PICTURES = (
    "grass_1_g",
    "flowers_1_g",
    "road_0_r_g_r_g",
    "road_0_g_r_g_r",
    "crossing_1_r",
    "end_0_r_g_g_g",
    "end_0_g_r_g_g",
    "end_0_g_g_r_g",
    "end_0_g_g_g_r",
)


def write_pictures(directory: Path, names: tuple[str, ...]) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for index, name in enumerate(names):
        image = bpy.data.images.new(name, 2, 2)
        image.pixels.foreach_set([index / len(names), 0.5, 0.2, 1] * 4)
        image.save(filepath=str(directory / f"{name}.png"))
        bpy.data.images.remove(image)


def add_map(name: str, **settings: Any) -> dict[str, Any]:
    """Adds a map, rolls its first 30 cells and pins its last row. Returns the cells and pins."""
    operators = importlib.import_module(f"{ADDON}.maps.operators")
    for key, value in ({"width": 8, "height": 6, "layers": 3, "seed": 5} | settings).items():
        setattr(bpy.context.scene.mazesmith.tilemap, key, value)
    bpy.ops.mazesmith.generate_tilemap()
    owner = bpy.context.active_object
    owner.name = name
    if name != "Unrolled":
        generated = owner.mazesmith.layout
        operators._select(owner.data, np.arange(30))
        while owner.mazesmith.layout == generated:
            bpy.ops.mazesmith.roll_cells()
        operators._select(owner.data, np.arange(40, 48))
        bpy.ops.mazesmith.pin_cells()
    (tilemap,) = operators._as_built(owner)[0].job(owner).result()
    names = np.array([*(tile.name for tile in tilemap.tileset.tiles), "empty"])
    cells = np.char.add(np.char.add(names[tilemap.tiles], ":"), tilemap.poses.astype(str))
    return {"cells": cells.tolist(), "pins": json.loads(owner.mazesmith.pins)}


def main(output_directory: str) -> None:
    directory = Path(output_directory).resolve()
    path = directory / "maps.blend"
    bpy.ops.wm.read_homefile(use_empty=True)
    write_pictures(directory / "Pictures", PICTURES)
    write_pictures(directory / "Rules", ("field", "line", "corner"))
    (directory / "Rules.xml").write_text(RULES)
    # Paths that start with // need a saved file.
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(path))

    expected = {
        "Shipped": add_map("Shipped"),
        "Unrolled": add_map("Unrolled"),
        "Pictures": add_map("Pictures", source="FILE", file="//Pictures"),
        "XML": add_map("XML", file="//Rules.xml"),
    }
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = None
    bpy.ops.mazesmith.map_tiles_use(name=str(directory.parent / "Lanes"))
    expected["Library"] = add_map("Library")
    for grid in "SQUARE", "HEX", "BLOCKS":
        bpy.ops.mazesmith.map_tiles_create(grid=grid)
        expected[grid.title()] = add_map(grid.title(), path="road" if grid == "SQUARE" else "")

    for image in bpy.data.images:
        image.scale(4, 4)
        image.pack()
    for block in bpy.data.user_map():
        if reference := block.library_weak_reference:
            reference.filepath = "_" * 1023
            reference.filepath = "//../Lanes/pieces.blend"
    bpy.context.scene.render.filepath = "_" * 1023
    bpy.context.scene.render.filepath = "//"
    bpy.data.libraries.write(str(path), {bpy.context.scene}, compress=True)
    (directory / "expected.json").write_text(json.dumps(expected) + "\n")
