"""The demo's scene: three mazes of different shapes."""

from pathlib import Path

import bpy

import stage


def main(folder: str) -> None:
    stage.clear()
    hexes = stage.generate(
        shape="HEX", width=11, height=13, wall_height=1.2, wall_thickness=0.4, distance_color=True
    )
    circle = stage.generate(
        shape="CIRCLE", rings=7, wall_height=1.2, wall_thickness=0.4, entrance="CENTER", show_route=True
    )
    square = stage.generate(width=11, height=11, wall_height=1.2, wall_thickness=0.4)
    square.location, hexes.location = (-38, -10, 0), (18, -10.4, 0)
    stage.set_up([square, circle, hexes], (1500, 560), tilt=38, turn=0)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(folder, "demo.blend")))
    stage.render(Path(folder, "demo.png"))
