"""What the sidebar and its buttons work on."""

from typing import Any

from . import background, maze_object
from .maps import map_object
from .recipe import is_fixed


def shown_settings(context: Any) -> Any:
    """The active maze's settings, or else the scene's for the next one."""
    return (maze_object.find(context.active_object) or context.scene).mazesmith.settings


def recipe_settings(context: Any) -> Any:
    """The same, but for a maze that has no recipe."""
    settings = shown_settings(context)
    return getattr(context.scene.mazesmith, settings.family) if is_fixed(settings) else settings


def active(context: Any) -> Any:
    """The active maze, dungeon or tile map."""
    return maze_object.find(context.active_object) or map_object.find(context.active_object)


def any_settings(context: Any) -> Any:
    """Those on show, of a maze, a dungeon or a tile map."""
    return map_object.shown_settings(context) or shown_settings(context)


def _can_change(operator: Any, owner: Any) -> bool:
    return background.allows(operator, maze_object.obstacle(owner) if owner else "Select a maze")


def can_rebuild(operator: Any, context: Any) -> bool:
    return _can_change(operator, active(context))


def can_rebuild_maze(operator: Any, context: Any) -> bool:
    """A tile map will not do."""
    return _can_change(operator, maze_object.find(context.active_object))
