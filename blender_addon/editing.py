"""One floor of a layout as a Text to type in or an Image to paint on, and back again."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import StringProperty

import mazesmith as ms

from . import background, edit_sources, elements, files, live, markers, maze_object, registration
from .background import JobOperator, SimpleOperator, Work
from .edit_sources import Source
from .recipe import Request
from .selection import can_rebuild_maze


def _get_shown_level(maze: bpy.types.Object) -> int:
    """The floor that Only Floor shows, counted from 1, or the lowest if all are shown."""
    return max(1, min(int(maze_object.built(maze).look["show_level"]), maze_object.layout_of(maze).levels))


def _open_editor(
    operator: bpy.types.Operator, context: bpy.types.Context, kind: str
) -> bpy.types.Area | None:
    """Shows the active maze's floor in an open text or image editor, or else splits one off the 3D view."""
    maze = maze_object.find(context.active_object)
    layout, level = maze_object.shown_layout(maze), _get_shown_level(maze)
    source = edit_sources.activate_source(maze, kind, layout, level)
    floor = f"floor {level} of {layout.levels} in " if layout.levels > 1 else ""
    operator.report({"INFO"}, f'Edit {floor}"{source.name}", then click Rebuild')

    areas = list(context.screen.areas) if context.screen and not bpy.app.background else []
    area = next((area for area in areas if area.type in ("TEXT_EDITOR", "IMAGE_EDITOR")), None)
    if area is None and context.area in areas:
        with context.temp_override(area=context.area):
            bpy.ops.screen.area_split(direction="VERTICAL", factor=0.4)
        area = next((area for area in context.screen.areas if area not in areas), None)
    if area:
        area.type = "TEXT_EDITOR" if kind == "text" else "IMAGE_EDITOR"
        setattr(area.spaces.active, kind, source)
    return area


class MAZESMITH_OT_to_text(SimpleOperator):
    """Edit the shown floor in a Text: # is wall, S start and E goal. A dungeon has x for room"""

    bl_idname = "mazesmith.to_text"
    bl_label = "Edit as Text"
    poll = classmethod(can_rebuild_maze)

    def act(self, context: Any) -> None:
        if area := _open_editor(self, context, "text"):
            space: Any = area.spaces.active
            space.use_overwrite, space.show_syntax_highlight, space.top = True, False, 0


class MAZESMITH_OT_to_image(SimpleOperator):
    """Paint the shown floor in an Image: dark for wall, green for start and red for goal"""

    bl_idname = "mazesmith.to_image"
    bl_label = "Edit as Image"
    poll = classmethod(can_rebuild_maze)

    def act(self, context: Any) -> None:
        if area := _open_editor(self, context, "image"):
            space: Any = area.spaces.active
            space.ui_mode = "PAINT"
            region = next(region for region in area.regions if region.type == "WINDOW")
            with context.temp_override(area=area, region=region):
                bpy.ops.image.view_zoom_ratio(
                    ratio=0.8 * min(0.4 * context.window.width, context.area.height) / max(space.image.size)
                )


def _read_layout(source: Source) -> ms.Layout:
    content = edit_sources.read_content(source)
    return ms.loads(content) if isinstance(content, str) else ms.from_pixels(content)


def _is_replacement(maze: bpy.types.Object, source: Source) -> bool:
    """Whether `source` is read as a whole layout rather than as an edit of one floor."""
    import_digest = source.get(edit_sources.IMPORT_DIGEST_KEY)
    if import_digest == edit_sources.compute_layout_digest(maze):
        return True
    if edit_sources.get_floor_state(source):
        return False
    if import_digest:
        raise ms.Error("the layout has changed since it was read from this data-block")
    # The user chose this source, or release 1.0.0 made it. It must not replace links or locks.
    layout = maze_object.layout_of(maze)
    if layout.shape != "square":
        return True
    if layout.levels > 1 or layout.locks or len(layout.bridges) or len(layout.tunnels):
        return False
    rows = layout.format_floor().splitlines()
    if isinstance(source, bpy.types.Image):
        return tuple(source.size) != (len(rows[0]), len(rows))
    return list(map(len, source.as_string().splitlines())) != list(map(len, rows))


def _apply_source(maze: bpy.types.Object, source: Source) -> tuple[ms.Layout, bool, Callable[[], None]]:
    """Returns the new layout, whether its start or goal moved, and a callback that updates `source`."""
    stored = maze_object.layout_of(maze)
    if _is_replacement(maze, source):
        layout = _read_layout(source)
        old_ends, new_ends = (item.centers[[item.start, item.goal]] for item in (stored, layout))
        return layout, bool((old_ends != new_ends).any()), lambda: edit_sources.record_import(source, maze)

    state = edit_sources.get_floor_state(source)
    level = state.level if state else _get_shown_level(maze)
    revision = state.revision if state else None
    if level > stored.levels or (state and stored.shape != "square"):
        raise ms.Error(f"floor {level} has changed since this copy of it was made; edit a new copy")
    content = edit_sources.read_content(source)
    revision = revision or maze_object.shown_layout(maze).get_floor_revision(level)
    layout, new_revision, has_moved_ends = stored.edit_floor(content, level, revision=revision)
    if has_moved_ends and any(markers.moved(maze)):
        # Both markers are about to be reset, so the end that the edit did not move takes its marker's cell.
        layout, new_revision, _ = maze_object.shown_layout(maze).edit_floor(content, level, revision=revision)
    new_state = replace(state or edit_sources.FloorState(maze.name, level, "", ""), revision=new_revision)
    return layout, has_moved_ends, lambda: edit_sources.set_floor_state(source, new_state)


class _FromBlock(JobOperator):
    """Rebuilds the active maze if it is being edited in that data-block, and otherwise adds a maze."""

    field: str

    poll = classmethod(background.in_object_mode)

    def start(self, context: Any, *, clicked: bool) -> Work:
        maze = maze_object.find(context.active_object)
        active_source = maze and getattr(maze.mazesmith, self.field)
        if self.name:
            source = edit_sources.get_collection(self.field).get(self.name)
        else:
            source = getattr(context.space_data, self.field, None) or active_source
        if not source:
            raise ms.Error(
                f'There is no {self.field} "{self.name}"' if self.name else f"Choose the {self.field} first"
            )
        try:
            if source == active_source:
                return self._start_rebuild(maze, source)
            layout = _read_layout(source)
        except ms.Error as error:
            raise error.with_prefix(f"{source.name}: ") from None

        def attach_source(new_maze: bpy.types.Object) -> None:
            setattr(new_maze.mazesmith, self.field, source)
            edit_sources.record_import(source, new_maze)

        return files.importing(context, [(source.name.rsplit(".", 1)[0], lambda: layout)], attach_source)

    def _start_rebuild(self, maze: bpy.types.Object, source: Source) -> Work:
        if reason := maze_object.obstacle(maze):
            raise ms.Error(reason)
        layout, has_moved_ends, update_source = _apply_source(maze, source)
        if not _is_replacement(maze, source):
            elements.check_floor_edit(maze, layout, has_moved_ends=has_moved_ends)

        def apply_unchanged(context: bpy.types.Context) -> None:
            update_source()
            if has_moved_ends:
                elements.reset_moved_ends(maze, layout)
                live.settings_changed(maze)
            else:
                self.report({"INFO"}, f'"{source.name}" changes nothing in the layout')

        def apply_changed(
            context: bpy.types.Context, layout: ms.Layout, geometry: ms.Mesh | ms.Placements
        ) -> None:
            if has_moved_ends:
                elements.reset_moved_ends(maze, layout)
            maze_object.fix(maze, layout)
            maze_object.rebuild(maze, request, layout, geometry)
            update_source()

        if layout == maze_object.layout_of(maze):
            return background.Call(lambda: None), apply_unchanged
        if maze_object.built(maze).marble:
            raise ms.Error("a marble maze needs its recipe; use Edit Walls, or switch Marble Maze off")
        if maze_object.note_hand_edits(maze):
            raise ms.Error("The mesh was edited by hand")
        request = Request.for_layout(maze.mazesmith.settings, layout)
        return request.job(
            layout, markers=(None, None) if has_moved_ends else markers.moved(maze)
        ), apply_changed


NAME = {
    "name": StringProperty(
        name="Name",
        description="The data-block, unless it is the maze's own",
        options={"SKIP_SAVE", "HIDDEN"},
    )
}


class MAZESMITH_OT_from_text(_FromBlock):
    """Build the maze that this text describes"""

    bl_idname = "mazesmith.from_text"
    bl_label = "Maze from Text"
    field = "text"
    __annotations__ = dict(NAME)


class MAZESMITH_OT_from_image(_FromBlock):
    """Build the maze that this image shows: dark is wall and light is open"""

    bl_idname = "mazesmith.from_image"
    bl_label = "Maze from Image"
    field = "image"
    __annotations__ = dict(NAME)


class MAZESMITH_OT_use_recipe(JobOperator):
    """Give up this layout, and generate one from the settings again"""

    bl_idname = "mazesmith.use_recipe"
    bl_label = "Generate Instead"
    poll = classmethod(can_rebuild_maze)

    def start(self, context: Any, *, clicked: bool) -> Work:
        maze = maze_object.find(context.active_object)
        if maze_object.note_hand_edits(maze):
            raise ms.Error("The mesh was edited by hand")
        data, traits = maze.mazesmith, maze.mazesmith.fixed
        data.fixed = ""
        try:
            request = Request.of(data.settings)
            job = maze_object.new_job(data.settings, request)
        finally:
            data.fixed = traits

        def apply(context: Any, layout: ms.Layout, geometry: Any) -> None:
            data.fixed = ""
            maze_object.rebuild(maze, request, layout, geometry)

        return job, apply


def _text_menu(menu: Any, context: Any) -> None:
    if context.space_data.text:
        menu.layout.separator()
        menu.layout.operator("mazesmith.from_text")


def _image_menu(menu: Any, context: Any) -> None:
    if context.space_data.image:
        menu.layout.separator()
        menu.layout.operator("mazesmith.from_image")


_register_classes, _unregister_classes = registration.with_menus(
    (
        MAZESMITH_OT_to_text,
        MAZESMITH_OT_to_image,
        MAZESMITH_OT_from_text,
        MAZESMITH_OT_from_image,
        MAZESMITH_OT_use_recipe,
    ),
    TEXT_MT_text=_text_menu,
    IMAGE_MT_image=_image_menu,
)


def register() -> None:
    _register_classes()
    bpy.app.handlers.save_pre.append(bpy.app.handlers.persistent(edit_sources.pack_painted_images))


def unregister() -> None:
    bpy.app.handlers.save_pre.remove(edit_sources.pack_painted_images)
    _unregister_classes()
