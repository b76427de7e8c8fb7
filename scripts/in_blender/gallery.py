"""Renders the manual's gallery, one small picture for each shape and option."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import stage

SIZE = (480, 400)


def flat(**settings: Any) -> Any:
    """Low, thick walls, which read best in a small picture."""
    return stage.generate(
        **{"width": 12, "height": 12, "rings": 7, "wall_height": 1.0, "wall_thickness": 0.35} | settings
    )


def preset(name: str) -> Any:
    bpy.ops.mazesmith.preset_apply(name=name)
    bpy.ops.mazesmith.generate_maze()
    return bpy.context.active_object


def cut_to(add: Callable[[], object], **settings: Any) -> Any:
    add()
    source = bpy.context.active_object
    source.hide_render = True
    return flat(mask_source="OBJECT", mask_object=source, **settings)


def text() -> None:
    bpy.ops.object.text_add()
    data = bpy.context.active_object.data
    data.body, data.offset, data.space_character = "Hi", 0.02, 1.1


def heart() -> None:
    bpy.ops.curve.primitive_bezier_circle_add()
    curve = bpy.context.active_object.data
    curve.splines.clear()
    spline = curve.splines.new("POLY")
    spline.points.add(63)
    spline.use_cyclic_u = True
    for point, turn in zip(spline.points, np.linspace(0, math.tau, 64, endpoint=False), strict=True):
        up = 13 * math.cos(turn) - 5 * math.cos(2 * turn) - 2 * math.cos(3 * turn) - math.cos(4 * turn)
        point.co = 16 * math.sin(turn) ** 3, up, 0, 1


def flower() -> Any:
    y, x = np.mgrid[-1:1:200j, -1:1:200j]
    radius, angle = np.hypot(x, y), np.arctan2(x, y)
    pixels = np.ones((200, 200, 4), np.float32)
    pixels[(radius < 0.78 + 0.2 * np.cos(5 * angle)) & (radius > 0.2), :3] = 0
    image = bpy.data.images.new("Flower", 200, 200)
    image.pixels.foreach_set(pixels.ravel())
    return flat(shape="HEX", width=24, mask_source="IMAGE", mask_image=image)


def grown_on(add: Callable[[], object], **settings: Any) -> Any:
    add()
    return stage.generate(shape="MESH", **settings)


def suzanne() -> None:
    bpy.ops.mesh.primitive_monkey_add()
    bpy.context.active_object.modifiers.new("Smooth", "SUBSURF").render_levels = 1
    bpy.context.active_object.rotation_euler.x = -0.5


def mobius() -> None:
    turn, across = np.meshgrid(np.arange(48) * math.tau / 48, np.linspace(-2.5, 2.5, 6), indexing="ij")
    radius = 7.5 + across * np.cos(turn / 2)
    points = np.stack([radius * np.cos(turn), radius * np.sin(turn), across * np.sin(turn / 2)], axis=-1)
    rows = np.arange(48 * 6).reshape(48, 6)
    rows = np.concatenate([rows, rows[:1, ::-1]])
    quads = np.stack([rows[:-1, :-1], rows[:-1, 1:], rows[1:, 1:], rows[1:, :-1]], axis=-1)
    bpy.ops.mesh.primitive_plane_add()
    mesh = bpy.context.active_object.data
    mesh.clear_geometry()
    mesh.from_pydata(points.reshape(-1, 3).tolist(), [], quads.reshape(-1, 4).tolist())


PICTURES: dict[str, Callable[[], Any]] = {
    **{shape.lower(): partial(flat, shape=shape) for shape in ("SQUARE", "HEX", "CIRCLE", "VORONOI")},
    "triangle": partial(flat, shape="TRIANGLE", width=15, height=9),
    "octagon": partial(flat, shape="OCTAGON", width=11, height=11, wall_thickness=0.25),
    "outline_circle": partial(flat, outline="CIRCLE", width=16, height=16),
    "outline_triangle": partial(flat, outline="TRIANGLE", shape="TRIANGLE", width=21, height=11),
    "outline_hexagon": partial(flat, outline="HEXAGON", shape="HEX", width=13, height=13),
    "outline_diamond": partial(flat, outline="DIAMOND", width=17, height=17),
    "center_room": partial(flat, center_room=4, entrance="CENTER"),
    "mask_text": partial(cut_to, text, width=24),
    "mask_curve": partial(cut_to, heart, width=21),
    "mask_image": flower,
    "braid": partial(flat, braid=1),
    "loops": partial(flat, loops=12, show_route=True),
    "sparseness": partial(flat, sparseness=0.6, algorithm="PRIM"),
    "straightness": partial(flat, straightness=0.85),
    "bias": partial(flat, bias=-0.8),
    "rooms": partial(flat, rooms=5),
    "labyrinth": partial(flat, labyrinth=True, entrance="CENTER", show_route=True),
    "mirror": partial(flat, symmetry="MIRROR_XY", shape="CIRCLE", entrance="NONE"),
    "turn": partial(flat, symmetry="QUARTER_TURN", width=13, height=13, entrance="NONE"),
    "wrap": partial(flat, wrap="BOTH"),
    "weave": partial(flat, weave=0.7, width=9, height=9, show_route=True),
    "weave_hex": partial(flat, weave=0.7, shape="HEX", width=9, height=9),
    "floors": partial(flat, levels=3, width=6, height=6, spread=8, show_route=True),
    "one_floor": partial(flat, levels=3, stairs=2, width=6, height=6, show_level=2),
    "blocks": partial(flat, wall_thickness=1.0),
    "distance": partial(flat, distance_color=True),
    "suzanne": partial(grown_on, suzanne),
    "mobius": partial(grown_on, mobius),
    "triangles": partial(
        grown_on, partial(bpy.ops.mesh.primitive_ico_sphere_add, subdivisions=3), show_route=True
    ),
    **{
        f"preset_{name.lower().replace(' ', '_').replace('-', '_')}": partial(preset, name)
        for name in (
            "Hedge Garden",
            "Round Labyrinth",
            "Marble Puzzle",
            "Pac-Man",
            "Tower",
            "Cylinder",
            "Sphere",
            "Cube",
            "Torus",
        )
    },
}


def main(folder: str, *names: str) -> None:
    for name in names or PICTURES:
        stage.clear()
        maze = PICTURES[name]()
        settings = maze.mazesmith.maze
        is_solid = settings.shape == "MESH" or settings.spread
        stage.set_up([maze], SIZE, tilt=58 if is_solid else 30, turn=25 if is_solid else 0)
        stage.render(Path(folder, f"{name}.jpg"))
