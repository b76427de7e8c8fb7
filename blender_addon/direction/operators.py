"""The buttons that draw a route, measure, animate and print."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ExportHelper

import mazesmith as ms

from .. import compat, live, maze_object, mesh_files, parts, recipe, viewport
from ..background import SimpleOperator
from ..selection import can_rebuild_maze
from . import camera, carving, marble, route


class _OnMaze(SimpleOperator):
    poll = classmethod(can_rebuild_maze)

    def act(self, context: Any) -> None:
        self.change(context, maze_object.find(context.active_object))


def _key_over_scene(scene: Any, owner: Any, path: str) -> None:
    """From 0 on the scene's first frame to 1 on its last, unless it has keys."""
    if not compat.fcurves(owner.id_data, whole := compat.path_from_id(owner, path)):
        owner.keyframe_insert(path, frame=scene.frame_start)
        frames = scene.frame_start, max(scene.frame_end, scene.frame_start + 1)
        camera.set_keys(compat.fcurves(owner.id_data, whole)[0], frames, (0, 1))
    scene.frame_set(scene.frame_current)


class MAZESMITH_OT_draw_route(_OnMaze):
    """Add a curve for the route to follow. Move it, or reshape it in Edit Mode"""

    bl_idname = "mazesmith.draw_route"
    bl_label = "Draw Route"

    def change(self, context: Any, maze: Any) -> None:
        layout = maze_object.layout_of(maze)
        if maze.mazesmith.family != "MAZE" or maze.mazesmith.fixed or layout.shape == "mesh":
            raise ms.Error("A route can be drawn on a flat maze that comes from the settings")
        if reason := recipe.greyed_out(maze.mazesmith.maze).get("curve"):
            raise ms.Error(f"No route can be drawn: {reason}")
        request = maze_object.built(maze)
        curve = route.add(maze, layout, request.look, request.fitted())
        live.apply(maze.mazesmith.maze, {"show_route": True})
        maze.mazesmith.maze.route_curve = curve
        # An outline or a mask may leave room for only a smaller one.
        for scale in 0.7, 0.5, 0.3:
            if maze.mazesmith.fault:
                curve.scale = scale, scale, 1
                live.settings_changed(maze)
        viewport.select_only(context, [curve])


class MAZESMITH_OT_measure(_OnMaze):
    """Count the route's cells, dead ends and forks. A smaller maze is measured whenever it is built"""

    bl_idname = "mazesmith.measure"
    bl_label = "Measure"

    def change(self, context: Any, maze: Any) -> None:
        maze_object.measure(maze, maze_object.shown_layout(maze))


class MAZESMITH_OT_animate_carving(_OnMaze):
    """Add walls that sink away in the order in which the maze was carved, keyed over the scene's frames"""

    bl_idname = "mazesmith.animate_carving"
    bl_label = "Animate Carving"

    def change(self, context: Any, maze: Any) -> None:
        part = parts.by_kind(maze).get("CARVING") or carving.create(maze)
        maze_object.update_parts(maze)
        if carving.modifier_of(part):
            _key_over_scene(context.scene, *carving.progress(part))


class MAZESMITH_OT_animate_route(_OnMaze):
    """Draw the route from start to goal, keyed over the scene's frames"""

    bl_idname = "mazesmith.animate_route"
    bl_label = "Animate Route"

    def change(self, context: Any, maze: Any) -> None:
        live.apply(maze.mazesmith.settings, {"show_route": True})
        if not (part := parts.by_kind(maze).get("ROUTE")):
            raise ms.Error(maze.mazesmith.error or "The maze has no route to show")
        part.data.bevel_factor_mapping_end = "SPLINE"
        _key_over_scene(context.scene, part.data, "bevel_factor_end")


class MAZESMITH_OT_add_camera(_OnMaze):
    """Add a camera that walks the route, make it the scene's, and lengthen the scene to fit the walk"""

    bl_idname = "mazesmith.add_camera"
    bl_label = "Add Walking Camera"

    def change(self, context: Any, maze: Any) -> None:
        layout, look, scene = maze_object.shown_layout(maze), maze_object.built(maze).look, context.scene
        # Whatever stands in the way shows before anything is added.
        camera.plan_walk(maze, layout, look, scene)
        maze_object.update_parts(maze)
        part = parts.by_kind(maze).get("CAMERA") or camera.create(maze)
        scene.frame_end = max(scene.frame_end, camera.update(maze, part, layout, look, scene))
        scene.camera = part
        maze_object.update_parts(maze)


class MAZESMITH_OT_remove_carving(_OnMaze):
    """Take the sinking walls and their keys away"""

    bl_idname = "mazesmith.remove_carving"
    bl_label = "Remove Carving"

    def change(self, context: Any, maze: Any) -> None:
        if (part := parts.by_kind(maze).get("CARVING")) and not parts.remove_if_unused(part, carving.TAG):
            raise ms.Error(f'Something else uses "{part.name}", so it stays')


class MAZESMITH_OT_export_marble(_OnMaze, ExportHelper):
    """Write the marble maze as an STL in millimeters, whatever the scene's units"""

    bl_idname = "mazesmith.export_marble"
    bl_label = "Export STL"
    bl_options: set[str] = set()
    filename_ext = ".stl"
    __annotations__ = {"filter_glob": StringProperty(default="*.stl", options={"HIDDEN"})}

    def draw(self, context: Any) -> None:
        """It has no options."""

    def change(self, context: Any, maze: Any) -> None:
        mesh_files.check_source(context)
        marble.save_solid(maze, Path(bpy.path.abspath(self.filepath)), "STL", 1.0)
        self.report({"INFO"}, f"Wrote {self.filepath}")


register, unregister = bpy.utils.register_classes_factory(
    (
        MAZESMITH_OT_draw_route,
        MAZESMITH_OT_measure,
        MAZESMITH_OT_animate_carving,
        MAZESMITH_OT_animate_route,
        MAZESMITH_OT_add_camera,
        MAZESMITH_OT_remove_carving,
        MAZESMITH_OT_export_marble,
    )
)
