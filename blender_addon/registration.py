"""Registers a module's classes together with its menu entries."""

from collections.abc import Callable, Sequence
from typing import Any

import bpy


def with_menus(classes: Sequence[type], **menus: Any) -> tuple[Callable[[], None], Callable[[], None]]:
    """`register` and `unregister`. Each keyword names one of Blender's menus, and what to draw at its end."""
    add, remove = bpy.utils.register_classes_factory(classes)

    def register() -> None:
        add()
        for name, draw in menus.items():
            getattr(bpy.types, name).append(draw)

    def unregister() -> None:
        for name, draw in menus.items():
            getattr(bpy.types, name).remove(draw)
        remove()

    return register, unregister
