"""The buttons. Each is a few lines over `maze_object`."""

import random
from typing import Any

import bpy

import mazesmith as ms

from . import background, elements, maze_object, mesh_data, updates, viewport
from .background import JobOperator, Work
from .direction import route
from .maps import map_object
from .overrides.model import copy_overrides, save_overrides
from .recipe import Request
from .selection import active, any_settings, can_rebuild, recipe_settings


class _Generate(JobOperator):
    family: str

    poll = classmethod(background.in_object_mode)

    def start(self, context: Any, *, clicked: bool) -> Work:
        usual, settings = getattr(context.scene.mazesmith, self.family), recipe_settings(context)
        if not clicked or settings.family != self.family:
            settings = usual
        on_object = (settings.shape, settings.surface) == ("MESH", "OBJECT")
        active = context.active_object
        if (
            on_object
            and not settings.source
            and active
            and active.type == "MESH"
            and not maze_object.find(active)
        ):
            settings.source = active
        request = Request.of(settings)

        def apply(context: Any, layout: ms.Layout, geometry: ms.Mesh | ms.Placements) -> None:
            maze = maze_object.add(context, self.family.title(), settings, request, layout, geometry)
            maze.location = (
                settings.source.matrix_world.translation if on_object else context.scene.cursor.location
            )
            if settings.id_data != context.scene:
                route.pass_on(settings, maze)
                updates.copy_settings(settings, usual)
                context.scene.mazesmith.maze.route_curve = None
            context.scene.mazesmith.family = self.family.upper()
            viewport.select_only(context, [maze])
            if layout.piece_count > 1:
                self.report(
                    {"INFO"}, f"The maze is in {layout.piece_count} separate pieces, each with its own route"
                )
            if clicked:
                viewport.reveal(context, maze)
                if self.family == "dungeon":
                    viewport.hide_relationship_lines(context)

        return maze_object.new_job(settings, request), apply


class MAZESMITH_OT_generate_maze(_Generate):
    """Add a maze at the 3D cursor, from the settings in the Mazesmith sidebar"""

    bl_idname = "mazesmith.generate_maze"
    bl_label = "Generate Maze"
    family = "maze"


class MAZESMITH_OT_generate_dungeon(_Generate):
    """Add a dungeon at the 3D cursor, from the settings in the Mazesmith sidebar"""

    bl_idname = "mazesmith.generate_dungeon"
    bl_label = "Generate Dungeon"
    family, doing = "dungeon", "Building the dungeon"


class MAZESMITH_OT_regenerate(JobOperator):
    """Rebuild the active maze from its settings, and from its mask or source mesh as it is now"""

    bl_idname = "mazesmith.regenerate"
    bl_label = "Regenerate"
    poll = classmethod(can_rebuild)

    def start(self, context: Any, *, clicked: bool) -> Work:
        maze = active(context)
        if maze_object.note_hand_edits(maze):
            raise ms.Error(
                "The mesh was edited by hand. Choose Keep as Plain Mesh, Rebuild a Copy or Discard Edits"
            )
        return _rebuilding(maze, reread=True)


def _rebuilding(maze: Any, *, reread: bool = False) -> Work:
    if map_object.find(maze):
        return map_object.rebuilding(maze, reread=reread)
    request = Request.of(maze.mazesmith.settings)
    return maze_object.start_job(maze, request, reread=reread), lambda _, *built: maze_object.rebuild(
        maze, request, *built
    )


class MAZESMITH_OT_discard_edits(JobOperator):
    """Rebuild the maze from its settings, and lose the changes made to its mesh by hand"""

    bl_idname = "mazesmith.discard_edits"
    bl_label = "Discard Edits"
    poll = classmethod(can_rebuild)

    def start(self, context: Any, *, clicked: bool) -> Work:
        return _rebuilding(active(context))


class MAZESMITH_OT_rebuild_copy(JobOperator):
    """Keep the edited mesh as a plain object, and build a new maze from the settings"""

    bl_idname = "mazesmith.rebuild_copy"
    bl_label = "Rebuild a Copy"
    poll = classmethod(can_rebuild)

    def start(self, context: Any, *, clicked: bool) -> Work:
        original = active(context)
        if map_object.find(original):
            return map_object.rebuilding(original, as_copy=True)
        request = Request.of(original.mazesmith.settings)

        def apply(context: Any, layout: ms.Layout, geometry: ms.Mesh | ms.Placements) -> None:
            mesh_data.ensure_room(geometry)
            overrides = copy_overrides(elements.capture(original).state.overrides)
            copy = original.copy()
            save_overrides(copy, overrides)
            for collection in original.users_collection:
                collection.objects.link(copy)
            maze_object.rebuild(copy, request, layout, geometry)
            maze_object.release(original)
            viewport.select_only(context, [copy])

        return maze_object.start_job(original, request), apply


class MAZESMITH_OT_keep_as_mesh(bpy.types.Operator):
    """Keep the mesh as it is, as a plain object with no maze settings"""

    bl_idname = "mazesmith.keep_as_mesh"
    bl_label = "Keep as Plain Mesh"
    bl_options = {"REGISTER", "UNDO"}
    poll = classmethod(can_rebuild)

    def execute(self, context: Any) -> Any:
        maze_object.release(active(context))
        return {"FINISHED"}


class MAZESMITH_OT_new_seed(bpy.types.Operator):
    """Pick a random seed, for a different maze with the same settings"""

    bl_idname = "mazesmith.new_seed"
    bl_label = "New Seed"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> Any:
        settings = any_settings(context)
        # Short enough to read out, and never the one it has.
        settings.seed = (settings.seed + random.SystemRandom().randrange(1, 100_000)) % 100_000
        return {"FINISHED"}


_register, _unregister = bpy.utils.register_classes_factory(
    (
        MAZESMITH_OT_generate_maze,
        MAZESMITH_OT_generate_dungeon,
        MAZESMITH_OT_regenerate,
        MAZESMITH_OT_discard_edits,
        MAZESMITH_OT_rebuild_copy,
        MAZESMITH_OT_keep_as_mesh,
        MAZESMITH_OT_new_seed,
    )
)


def register() -> None:
    _register()


def unregister() -> None:
    background.cancel_all()
    _unregister()
