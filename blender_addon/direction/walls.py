"""The viewport tool that opens and shuts walls."""

import dataclasses
import json
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatVectorProperty
from bpy_extras import view3d_utils
from mathutils import Vector, geometry

import mazesmith as ms

from .. import background, live, markers, maze_object
from ..background import SimpleOperator
from ..recipe import DEFAULTS, Request, Values
from . import overlay, pins

# How near to the middle of a wall a drag must come, in cell widths.
REACH = 0.3


def obstacle(maze: Any) -> str:
    """Why the walls cannot be edited now, or an empty string."""
    if not maze or maze.mazesmith.family != "MAZE" or maze.mazesmith.exhibit:
        return "Select a maze"
    if maze.mazesmith.edited:
        return "The mesh was edited by hand"
    return maze_object.obstacle(maze) or ("" if maze_object.is_current(maze) else "Regenerate the maze first")


def _can_edit(operator: Any, context: Any) -> bool:
    return background.allows(operator, obstacle(maze_object.find(context.active_object)))


def change(maze: Any, walls: list[Values]) -> None:
    """Changes just these walls of the layout that the maze has."""
    if maze_object.note_hand_edits(maze):
        raise ms.Error("The mesh was edited by hand")
    request, layout = maze_object.built(maze), maze_object.layout_of(maze).edited(walls)
    built = request.job(layout, markers=markers.moved(maze)).result()
    if not maze.mazesmith.fixed:
        pins.add(maze, walls, request.recipe, DEFAULTS["maze"], request.inputs)
        request = dataclasses.replace(request, recipe=Request.of(maze.mazesmith.settings).recipe)
    maze_object.rebuild(maze, request, *built)


def pick(maze: Any, point: Any) -> Any:
    return maze_object.layout_of(maze).wall_at(point, **maze_object.built(maze).look)


def under_pointer(context: Any, maze: Any, pixel: Any, height: float | None = None) -> Any:
    """The point of the maze, or with `height` that of a level plane, in the maze's own space."""
    view, inward = (context.region, context.region_data, pixel), maze.matrix_world.inverted_safe()
    origin = inward @ view3d_utils.region_2d_to_origin_3d(*view)
    direction = (inward.to_3x3() @ view3d_utils.region_2d_to_vector_3d(*view)).normalized()
    request = maze_object.built(maze)
    if height is None and request.tiles:
        depsgraph, outward = context.evaluated_depsgraph_get(), maze.matrix_world
        is_hit, point, *_ = context.scene.ray_cast(depsgraph, outward @ origin, outward.to_3x3() @ direction)
        return inward @ point if is_hit else None
    if height is None or maze_object.layout_of(maze).shape == "mesh":
        is_hit, point, *_ = (
            maze.ray_cast(origin, direction) if maze.visible_get() and maze.data.polygons else (False, None)
        )
        if is_hit or request.look["floor"] or height is not None:
            return point if is_hit else None
    return geometry.intersect_line_plane(origin, origin + direction, (0, 0, height or 0), (0, 0, 1))


class MAZESMITH_OT_edit_wall(SimpleOperator):
    """Open or shut the wall under the pointer. Drag to do the same to each wall on the way"""

    bl_idname = "mazesmith.edit_wall"
    bl_label = "Edit Walls"
    bl_options = {"UNDO"}
    poll = classmethod(_can_edit)
    __annotations__ = {
        "location": FloatVectorProperty(
            name="Location", description="A point near the wall, in the maze's own space"
        ),
        "open": BoolProperty(
            name="Open", description="Open or shut; the opposite if left out", options={"SKIP_SAVE"}
        ),
    }

    def act(self, context: Any) -> None:
        wall = pick(maze := maze_object.find(context.active_object), self.location)["wall"]
        change(
            maze,
            [wall | {"open": self.open if self.properties.is_property_set("open") else not wall["open"]}],
        )

    def invoke(self, context: Any, event: Any) -> Any:
        maze = maze_object.find(context.active_object)
        self.pixel = Vector((event.mouse_region_x, event.mouse_region_y))
        if (point := under_pointer(context, maze, self.pixel)) is None:
            return {"CANCELLED", "PASS_THROUGH"}
        picked = pick(maze, point)
        self.location, self.before = point, (maze.mazesmith.layout, maze.mazesmith.pins, maze.mazesmith.built)
        self.is_dragged, self.is_changed = False, False
        # A drag from the middle of a cell carves a way.
        self.opens = not picked["wall"]["open"] or picked["distance"] > REACH
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> Any:
        maze = maze_object.find(context.active_object)
        if event.type == "MOUSEMOVE":
            background.attempt(
                self, lambda: self._drag(context, maze, Vector((event.mouse_region_x, event.mouse_region_y)))
            )
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            return (
                {"FINISHED"}
                if self.is_changed
                else {"CANCELLED"}
                if self.is_dragged
                else self.execute(context)
            )
        elif event.type in ("ESC", "RIGHTMOUSE"):
            if self.is_changed:
                layout, request = ms.Layout.from_bytes(self.before[0]), Request.from_json(self.before[2])
                maze.mazesmith.pins = self.before[1]
                maze_object.rebuild(maze, request, *request.job(layout).result())
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def _drag(self, context: Any, maze: Any, pixel: Any) -> None:
        steps = int((pixel - self.pixel).length / 3)
        if steps < (1 if self.is_dragged else 3):
            return
        # The height of the first hit holds, or each wall that goes would move the pointer to the next.
        pixels = (self.pixel.lerp(pixel, step / steps) for step in range(steps + 1))
        points = (under_pointer(context, maze, own, self.location[2]) for own in pixels)
        near = (
            picked["wall"] for point in points if point and (picked := pick(maze, point))["distance"] < REACH
        )
        walls = {json.dumps(wall): wall | {"open": self.opens} for wall in near if wall["open"] != self.opens}
        self.pixel, self.is_dragged = pixel, True
        if walls:
            change(maze, list(walls.values()))
            self.is_changed = True


class MAZESMITH_OT_clear_wall_pins(SimpleOperator):
    """Let every edited wall go, and build the maze from its settings alone"""

    bl_idname = "mazesmith.clear_wall_pins"
    bl_label = "Clear Pins"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool((maze := maze_object.find(context.active_object)) and not maze_object.obstacle(maze))

    def act(self, context: Any) -> None:
        (maze := maze_object.find(context.active_object)).mazesmith.pins = "[]"
        live.settings_changed(maze)


class WallTool(bpy.types.WorkSpaceTool):
    bl_space_type, bl_context_mode = "VIEW_3D", "OBJECT"
    bl_idname, bl_label, bl_icon = "mazesmith.walls", "Edit Maze Walls", "ops.mesh.rip_edge"
    bl_description = "Click or drag to open and shut the walls of the active maze"
    bl_cursor = "CROSSHAIR"
    bl_keymap = (("mazesmith.edit_wall", {"type": "LEFTMOUSE", "value": "PRESS"}, None),)

    @staticmethod
    def draw_cursor(_: Any, tool: Any, pixel: Any) -> None:
        context = bpy.context
        maze, region = maze_object.find(context.active_object), context.region
        if obstacle(maze) or not context.region_data:
            return
        if point := under_pointer(context, maze, (pixel[0] - region.x, pixel[1] - region.y)):
            overlay.draw_hovered(context, maze, pick(maze, point)["corners"])


def is_active(context: Any) -> bool:
    tool = context.workspace and context.workspace.tools.from_space_view3d_mode("OBJECT")
    return bool(tool and tool.idname == WallTool.bl_idname and context.mode == "OBJECT")


def _draw() -> None:
    if is_active(bpy.context) and not obstacle(maze := maze_object.find(bpy.context.active_object)):
        overlay.draw_pins(maze)
    overlay.draw_fault(bpy.context)


_register, _unregister = bpy.utils.register_classes_factory(
    (MAZESMITH_OT_edit_wall, MAZESMITH_OT_clear_wall_pins)
)
_handlers: list[Any] = []


def register() -> None:
    _register()
    if not bpy.app.background:
        bpy.utils.register_tool(WallTool, separator=True)
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    if not bpy.app.background:
        bpy.utils.unregister_tool(WallTool)
    _unregister()
