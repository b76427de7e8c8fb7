"""Renders each shipped tile set from above, and from eye height, the inside of a dungeon, and the town."""

import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

import stage

ROOM = {"width": 6, "height": 6, "center_room": 2, "seed": 3}
VIEWS: dict[str, dict[str, Any]] = {
    "Stone Dungeon": ROOM,
    "Garden Hedge": {"shape": "CIRCLE", "rings": 5, "entrance": "CENTER"},
    "Sci-Fi Corridor": ROOM,
    "Clean Blockout": {"shape": "HEX", "width": 6, "height": 6},
    "Desert Temple": ROOM,
}


def dungeon(path: Path) -> None:
    """From a corner of the start's room, toward one of its doors."""
    stage.clear()
    settings = bpy.context.scene.mazesmith.dungeon
    settings.style, settings.min, settings.max, settings.ceiling, settings.seed = (
        "PARTITION",
        (3, 3),
        (5, 5),
        True,
        5,
    )
    bpy.ops.mazesmith.generate_dungeon()
    made = bpy.context.active_object
    bpy.ops.mazesmith.tiles_use(name="Stone Dungeon")
    stage.set_up([made], (1100, 560))
    start = bpy.data.objects["Dungeon Start"].location
    door = min(
        (own.location for own in made.children if own.get("marker") == "door"),
        key=lambda at: (at - start).length,
    )
    scene, ahead = bpy.context.scene, (door - start).normalized()
    scene.camera.location, scene.camera.data.lens = door - ahead * 8 + Vector((0.8, 0.8, 1.6)), 24
    scene.camera.rotation_euler = (
        (door + Vector((0, 0, 1.4)) - scene.camera.location).to_track_quat("-Z", "Y").to_euler()
    )
    scene.view_settings.view_transform, scene.view_settings.exposure, scene.cycles.samples = "AgX", 2.2, 40
    stage.render(path)


def town(path: Path) -> None:
    stage.clear()
    bpy.ops.mazesmith.map_tiles_use(name="Castle Town")
    bpy.ops.mazesmith.generate_tilemap()
    stage.set_up([bpy.context.active_object], (1200, 700), tilt=56, turn=32, margin=1.2)
    bpy.data.objects["Ground"].location.z = -0.4
    stage.render(path)


def main(folder: str, only: str = "") -> None:
    for view, name in (dungeon, "dungeon_inside"), (town, "town"):
        if only in ("", view.__name__):
            view(Path(folder, f"{name}.jpg"))
    for name, settings in VIEWS.items() if not only else ():
        stem = name.split()[-1].lower()
        stage.clear()
        maze = stage.generate(**settings)
        bpy.ops.mazesmith.tiles_use(name=name)
        stage.set_up([maze], (720, 480), tilt=48, turn=-25, margin=1.17 if maze.data.polygons else 1.3)
        bpy.data.objects["Ground"].location.z = -0.26
        stage.render(Path(folder, f"{stem}.jpg"))

        # Outside the entrance, looking in at an angle.
        stage.clear()
        maze = stage.generate(**ROOM)
        bpy.ops.mazesmith.tiles_use(name=name)
        stage.set_up([maze], (720, 480), turn=10)
        bpy.data.objects["Ground"].location.z = -0.02 - min(vertex.co.z for vertex in maze.data.vertices)
        camera, sizes = bpy.context.scene.camera, maze.mazesmith.maze.tileset.mazesmith
        camera.location = 2.2, -(sizes.cell_size + sizes.wall_thickness) / 2 - 4.4, 1.7
        camera.rotation_euler, camera.data.lens = (math.radians(88), 0, math.radians(12)), 27
        stage.render(Path(folder, f"{stem}_close.jpg"))
