"""The camera that walks a maze's route, with a key on every frame."""

from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from .. import compat, hand_edits, parts
from ..recipe import Values

PATHS = ("location", "rotation_quaternion")


def create(maze: Any) -> Any:
    camera = parts.create(maze, "CAMERA", bpy.data.cameras.new(parts.name(maze, "CAMERA")))
    camera.rotation_mode, camera.data.lens = "QUATERNION", 16
    return camera


def _get_frames_per_cell(maze: bpy.types.Object, scene: bpy.types.Scene) -> float:
    return float(
        min(max(scene.render.fps / scene.render.fps_base / maze.mazesmith.settings.walk_speed, 1), 1000)
    )


def plan_walk(maze: bpy.types.Object, layout: ms.Layout, look: Values, scene: bpy.types.Scene) -> ms.Walk:
    method = maze.mazesmith.settings.method.lower()
    walk = layout.walk(method=method, frames_per_cell=_get_frames_per_cell(maze, scene), **look)
    if len(walk.positions) < 2:
        raise ms.Error("The camera has no route to walk on the floor that is shown", "no_route")
    return walk


def update(maze: Any, camera: Any, layout: ms.Layout, look: Values, scene: Any) -> int:
    """Returns the last frame of the walk."""
    walk, pace = plan_walk(maze, layout, look, scene), _get_frames_per_cell(maze, scene)
    if (action := camera.animation_data and camera.animation_data.action) and action.users > 1:
        camera.animation_data.action = action.copy()
    ends = [curve.range()[1] for curve in compat.fcurves(camera, PATHS[0])]
    frames = scene.frame_start + np.arange(len(walk.positions))
    for path, values in zip(PATHS, (walk.positions, walk.rotations), strict=True):
        camera.keyframe_insert(path, frame=scene.frame_start)
        for curve in compat.fcurves(camera, path):
            set_keys(curve, frames, values[:, curve.array_index])
        setattr(
            camera, path, values[int(np.clip(scene.frame_current - scene.frame_start, 0, len(values) - 1))]
        )
    width = float(np.linalg.norm(walk.positions[1] - walk.positions[0])) * pace or look["cell_size"]
    scale = max(maze.matrix_world.to_scale())
    camera.data.clip_start, camera.data.display_size = 0.01 * width * scale, 0.3 * width
    if scene.camera == camera and ends and ends[0] <= scene.frame_end < frames[-1]:
        scene.frame_end = int(frames[-1])
    camera.mazesmith.fingerprint = _fingerprint(camera)
    return int(frames[-1])


def set_keys(curve: Any, frames: Any, values: Any) -> None:
    """With straight lines between them."""
    keys = curve.keyframe_points
    keys.clear()
    keys.add(len(frames))
    keys.foreach_set("co", np.stack([frames, values], axis=1).astype(np.float32).ravel())
    linear = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
    keys.foreach_set("interpolation", np.full(len(frames), linear, np.int32))
    curve.update()


def _fingerprint(camera: Any) -> str:
    arrays = [np.empty(0, np.float32)]
    for curve in (curve for path in PATHS for curve in compat.fcurves(camera, path)):
        arrays.append(np.empty(2 * len(curve.keyframe_points), np.float32))
        curve.keyframe_points.foreach_get("co", arrays[-1])
    return str(hand_edits.digest(np.concatenate(arrays)))


def is_edited(camera: Any) -> bool:
    return bool(camera.mazesmith.fingerprint != _fingerprint(camera))
