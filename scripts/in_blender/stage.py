"""A camera, daylight and a backdrop for pictures of mazes."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler, Vector


def clear() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)


def generate(**settings: Any) -> Any:
    """A new maze with these settings, and the defaults for the rest."""
    scene = bpy.context.scene
    scene.mazesmith.property_unset("maze")
    for name, value in settings.items():
        setattr(scene.mazesmith.maze, name, value)
    bpy.ops.mazesmith.generate_maze()
    return bpy.context.active_object


def _add(name: str, data: Any) -> Any:
    context = bpy.context
    obj = bpy.data.objects.new(name, data)
    context.scene.collection.objects.link(obj)
    return obj


def _shader(owner: Any) -> Any:
    if not owner.node_tree:
        owner.use_nodes = True
    return next(node for node in owner.node_tree.nodes if node.type in ("BACKGROUND", "BSDF_PRINCIPLED"))


def set_up(
    subjects: Sequence[Any], size: tuple[int, int], tilt: float = 40, turn: float = 20, margin: float = 1.06
) -> None:
    """Lights the subjects and frames them, looking down from `tilt` degrees off the vertical."""
    context = bpy.context
    scene = context.scene
    scene.render.resolution_x, scene.render.resolution_y = size
    context.view_layer.update()
    points = [obj.matrix_world @ vertex.co for obj in subjects for vertex in obj.data.vertices]

    camera = scene.camera = _add("Camera", bpy.data.cameras.new("Camera"))
    camera.rotation_euler = Euler((math.radians(tilt), 0, math.radians(turn)))
    camera.data.lens, camera.data.clip_end = 70, 10_000
    context.view_layer.update()
    camera.location, _ = camera.camera_fit_coords(
        context.evaluated_depsgraph_get(), [x for at in points for x in at]
    )
    camera.data.lens /= margin

    sun = _add("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle, sun.data.color = 2.1, 0.12, (1.0, 0.94, 0.85)
    sun.rotation_euler = Euler((math.radians(32), 0, math.radians(turn - 60)))
    scene.world = bpy.data.worlds.new("Sky")
    _shader(scene.world).inputs[0].default_value = (0.55, 0.62, 0.72, 1)

    ground = _add("Ground", bpy.data.meshes.new("Ground"))
    low = Vector((0, 0, min(at.z for at in points) - 0.001))
    ground.data.from_pydata(
        [low + Vector((x, y, 0)) * 3000 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))], [], [range(4)]
    )
    ground.data.materials.append(bpy.data.materials.new("Ground"))
    _shader(ground.data.materials[0]).inputs[0].default_value = (0.62, 0.60, 0.55, 1)

    scene.render.engine = "CYCLES"
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples, scene.cycles.max_bounces = 24, 4
    # Some distributions build Blender without a denoiser.
    import _cycles

    scene.cycles.use_denoising = bool(_cycles.with_openimagedenoise)


def render(path: Path) -> None:
    scene = bpy.context.scene
    scene.render.image_settings.file_format = "JPEG" if path.suffix == ".jpg" else "PNG"
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
