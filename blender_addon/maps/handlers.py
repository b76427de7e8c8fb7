"""Migrates tile maps when they enter the open file, and remaps their relative paths when it is saved."""

import os
from collections.abc import Callable
from pathlib import Path

import bpy

from .. import scene_changes, updates
from . import map_object, sources

# While a file is being saved: each remapped settings group with its `file` and `file_alias` from before.
_remapped: list[tuple[bpy.types.PropertyGroup, str, str]] = []


def _migrate_loaded_maps(*_: object) -> None:
    for obj in list(bpy.data.objects):
        map_object.migrate(obj)


def _migrate_appended_maps(changes: scene_changes.SceneChanges) -> None:
    for change in changes.objects:
        map_object.migrate(change.obj)


def _rebase_path(path: str, blend_path: str) -> str:
    """Returns a path that resolves from `blend_path` to what `path` resolves to in the open file."""
    absolute = str(sources.resolve_path(path))
    try:
        return "//" + os.path.relpath(absolute, Path(blend_path).parent).replace(os.sep, "/")
    except ValueError:
        # There is no relative path between two Windows drives.
        return absolute


def _remap_paths(blend_path: str, *_: object) -> None:
    """Blender remaps only its own paths, not those in an add-on's properties."""
    open_path = bpy.data.filepath
    if not open_path or not blend_path or Path(blend_path).parent == Path(open_path).parent:
        return
    with updates.paused():
        for block in *bpy.data.scenes, *bpy.data.objects:
            if block.library or not block.mazesmith.is_property_set("tilemap"):
                continue
            settings = block.mazesmith.tilemap
            if settings.file.startswith("//"):
                _remapped.append((settings, settings.file, settings.file_alias))
                sources.set_equivalent_file(settings, _rebase_path(settings.file, blend_path))


def _restore_paths(blend_path: str, *_: object) -> None:
    """After Save Copy or a failed save, the open file is still in its old directory."""
    with updates.paused():
        for settings, file, file_alias in _remapped if blend_path != bpy.data.filepath else ():
            settings.file = file
            settings.file_alias = file_alias
    _remapped.clear()


HANDLERS: dict[str, Callable[..., None]] = {
    "load_post": _migrate_loaded_maps,
    "save_pre": _remap_paths,
    "save_post": _restore_paths,
    "save_post_fail": _restore_paths,
}


def register() -> None:
    scene_changes.listeners.append(_migrate_appended_maps)
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    scene_changes.listeners.remove(_migrate_appended_maps)
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
