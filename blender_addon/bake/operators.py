"""Bake, and Export for Engine."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

import mazesmith as ms

from .. import background, blend_files, elements, fields, maze_object, registration, updates, viewport
from ..background import SimpleOperator
from ..overrides import visibility
from ..selection import active
from . import baked_copy, engine_file
from .level import Level
from .map_level import MapLevel
from .options import OPTIONS, draw_options


class _Baking(SimpleOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return background.allows(
            cls, "" if active(context) else "Select a maze"
        ) and background.in_object_mode(cls, context)

    def take_defaults(self, context: Any) -> None:
        """An option that is not given is as the panel has it."""
        for name in OPTIONS:
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(context.scene.mazesmith.bake, name))

    def build_level(self, context: bpy.types.Context, source: bpy.types.Object) -> Level:
        self.take_defaults(context)
        level_type = MapLevel if source.mazesmith.kind == "TILEMAP" else Level
        return level_type(source, self.mode, self.chunk_size, self.collision)


class MAZESMITH_OT_bake(_Baking):
    """Make a copy of the maze in real meshes, ready for a game engine, and hide the maze itself"""

    bl_idname = "mazesmith.bake"
    bl_label = "Bake"
    __annotations__ = dict(OPTIONS)

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        draw_options(self.layout, self)

    def act(self, context: Any) -> None:
        with blend_files.all_or_nothing():
            level = self.build_level(context, active(context))
        context.scene.collection.children.link(level.collection)
        baked_copy.mark_root(level.root, level.maze, self)
        visibility.set_hidden_by_bake(context.view_layer, level.maze, True)
        viewport.select_only(context, [level.root, *level.collection.objects])


class MAZESMITH_OT_show_maze(SimpleOperator):
    """Show the maze again that this copy was baked from"""

    bl_idname = "mazesmith.show_maze"
    bl_label = "Show the Maze"
    bl_options = {"UNDO", "INTERNAL"}

    def act(self, context: Any) -> None:
        if maze := active(context):
            visibility.set_hidden_by_bake(context.view_layer, maze, False)
            viewport.select_only(context, [maze])


def _opened(owner: Any) -> dict[str, Any]:
    """The settings with which a level has been opened up, to see inside."""
    maze = maze_object.find(owner)
    look = maze_object.built(maze).look if maze and maze_object.layout_of(maze).levels > 1 else {}
    return {name: look[name] for name in ("show_level", "spread") if look.get(name)}


@contextlib.contextmanager
def _whole(maze: Any) -> Iterator[None]:
    """Meanwhile a level has all of its floors, one on another."""
    if not (opened := _opened(maze)):
        yield
        return
    if maze_object.obstacle(maze) or not maze_object.is_current(maze) or maze_object.note_hand_edits(maze):
        raise ms.Error("Only Floor or Spread is on, and the level cannot be rebuilt; choose Floors as Shown")

    def rebuild(values: dict[str, Any]) -> None:
        with updates.paused():
            for name, value in values.items():
                setattr(maze.mazesmith.settings, name, value)
        maze_object.rebuild_now(maze)

    maze_object.update_parts(maze)
    orphans = elements.get_orphan_labels(maze)
    try:
        rebuild(dict.fromkeys(opened, 0))
        if lost := [label for name, label in elements.get_orphan_labels(maze).items() if name not in orphans]:
            raise ms.Error(
                f"{lost[0]} was edited with Only Floor or Spread on, and does not fit the whole level. "
                "Choose Floors as Shown, or reset it under Edited Elements"
            )
        yield
    finally:
        rebuild(opened)


class MAZESMITH_OT_export_engine(_Baking, ExportHelper):
    """Bake the maze and write it alone as glTF or FBX, with textures, lights, markers and properties"""

    bl_idname = "mazesmith.export_engine"
    bl_label = "Export for Engine"
    bl_options = {"PRESET"}
    __annotations__ = {
        **OPTIONS,
        "format": EnumProperty(
            name="Format",
            description="The kind of file, unless its name ends in .glb or .fbx",
            items=fields.items(
                ("GLB", "glTF", "Binary glTF, for Godot and the web"), ("FBX", "FBX", "For Unreal and Unity")
            ),
        ),
        "as_shown": BoolProperty(
            name="Floors as Shown",
            description="Keep Only Floor and Spread, rather than write the whole level",
            options={"SKIP_SAVE"},
        ),
        "filter_glob": StringProperty(default="*.glb;*.fbx", options={"HIDDEN"}),
    }

    @property
    def filename_ext(self) -> str:
        return f".{self.format.lower()}"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if baked_copy.find_root(context.active_object):
            return background.in_object_mode(cls, context)
        return super().poll(context)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        root = baked_copy.find_root(context.active_object)
        if root:
            collision = baked_copy.get_options(root).get("collision", "NONE")
        else:
            self.take_defaults(context)
            collision = self.collision
        if collision != "NONE":
            self.format = "GLB" if collision == "GODOT" else "FBX"
        if not self.properties.filepath:
            name = bpy.path.clean_name((root or active(context)).name)
            self.properties.filepath = name + self.filename_ext
        return ExportHelper.invoke(self, context, event)

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        self.layout.prop(self, "format")
        if baked_copy.find_root(context.active_object):
            self.layout.label(text="Writes the bake as it is", icon="INFO")
            return
        draw_options(self.layout, self)
        if _opened(active(context)):
            self.layout.prop(self, "as_shown")

    def act(self, context: bpy.types.Context) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        if not path.name or path.is_dir() or not path.parent.is_dir():
            raise ms.Error(f'"{self.filepath}" is no file in a folder that exists')
        if path.suffix.lower() not in engine_file.SUFFIXES:
            path = path.with_name(path.name + self.filename_ext)
        if root := baked_copy.find_root(context.active_object):
            self._export_bake(context, root, path)
        else:
            self._export_source(context, active(context), path)

    def _export_bake(self, context: bpy.types.Context, root: bpy.types.Object, path: Path) -> None:
        baked_options = baked_copy.get_options(root)
        for name in OPTIONS:
            if self.properties.is_property_set(name) and getattr(self, name) != baked_options.get(name):
                label = self.properties.bl_rna.properties[name].name
                raise ms.Error(
                    f'The bake "{root.name}" is written as it is, so {label} cannot be changed. '
                    "Omit that option, or click Show the Maze and export the maze"
                )
        engine_file.write_level(context, root, baked_copy.collect_objects(root), path)
        self.report({"INFO"}, f"Wrote {path}")

    def _export_source(self, context: bpy.types.Context, source: bpy.types.Object, path: Path) -> None:
        with contextlib.nullcontext() if self.as_shown else _whole(source), blend_files.for_a_moment():
            level = self.build_level(context, source)
            engine_file.write_level(context, level.root, list(level.collection.objects), path)
            orphans = elements.get_orphan_labels(source)
        if orphans:
            labels = ", ".join(list(orphans.values())[:3]) + ", ..." * (len(orphans) > 3)
            self.report(
                {"WARNING"},
                f"Wrote {path}, without the edited elements that the level no longer has: {labels}",
            )
        else:
            self.report({"INFO"}, f"Wrote {path}")


def _export_menu(menu: Any, context: Any) -> None:
    menu.layout.operator("mazesmith.export_engine", text="Maze for Engine (.glb/.fbx)")


register, unregister = registration.with_menus(
    (MAZESMITH_OT_bake, MAZESMITH_OT_show_maze, MAZESMITH_OT_export_engine),
    TOPBAR_MT_file_export=_export_menu,
)
