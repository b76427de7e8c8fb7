"""Stores what this version makes, in a folder that every later one must open. Run it in bpy 4.2."""

import json
from pathlib import Path
from typing import Any

import bpy

import mazesmith as ms
import stage

MAZES: dict[str, dict[str, Any]] = {
    "Floors": {"levels": 2, "markers": True, "show_route": True, "wall_lines": True},
    "Round": {"shape": "CIRCLE", "rings": 4, "difficulty": 0.5},
    "Organic": {"shape": "VORONOI", "braid": 0.5},
    "Woven": {"shape": "HEX", "outline": "CIRCLE", "weave": 1.0, "width": 9, "height": 9},
    "Ball": {"shape": "MESH", "surface": "SPHERE", "width": 8},
    "Marble": {"marble": True, "marble_size_x": 40, "marble_size_y": 40},
    "Endless": {"endless": True, "chunk": (-1, 2), "chunks": (2, 1)},
    "Edited": {},
    "Tiled": {},
}


def main(name: str) -> None:
    folder, ops = Path(name), bpy.ops.mazesmith
    bpy.context.preferences.addons["bl_ext.user_default.mazesmith"].preferences.library = name
    bpy.ops.wm.read_homefile(use_empty=True)
    ops.tiles_create()
    ops.tiles_export(replace=True)
    for own, settings in MAZES.items():
        stage.generate(**{"width": 6, "height": 5} | settings).name = own
        if own == "Edited":
            ops.edit_wall(location=(3, 2, 0), open=True)
            ops.animate_carving()
            ops.add_camera()
    ops.tiles_use(name="Tiles")
    ops.generate_dungeon()
    ops.map_tiles_create()
    bpy.context.scene.mazesmith.tilemap.collection.name = "Lanes"
    ops.tiles_export(replace=True)
    ops.generate_tilemap()
    bpy.context.preferences.addons["bl_ext.user_default.mazesmith"].preferences.library = ""
    bpy.data.libraries.write(str(folder / "scene.blend"), {bpy.context.scene}, compress=True)

    layouts = {
        "maze": ms.maze(shape="hex", width=8, height=6, levels=2, outline="diamond", route_length=40),
        "dungeon": ms.dungeon(rooms=6, locks=1),
    }
    facts = {}
    for own, layout in layouts.items():
        layout.save(folder / f"{own}.json")
        facts[own] = {
            "passages": layout.passages.tolist(),
            "route": layout.solve().tolist(),
            "roles": layout.room_roles.tolist(),
        }
    (folder / "facts.json").write_text(json.dumps(facts) + "\n")
