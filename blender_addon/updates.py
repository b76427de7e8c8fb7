"""Lets settings change without their update callbacks doing anything."""

import contextlib
from collections.abc import Iterator
from typing import Any

from bpy.props import CollectionProperty

_pauses: list[None] = []


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """Lets several settings change without a rebuild after each."""
    _pauses.append(None)
    try:
        yield
    finally:
        _pauses.pop()


def is_paused() -> bool:
    return bool(_pauses)


def copy_settings(source: Any, target: Any) -> None:
    """Sets every field, defaults too, so that a later release's defaults leave the target alone."""
    with paused():
        for name, declared in type(source).__annotations__.items() if source != target else ():
            if declared.function is not CollectionProperty:
                setattr(target, name, getattr(source, name))
                continue
            (copies := getattr(target, name)).clear()
            for item in getattr(source, name):
                copy_settings(item, copy := copies.add())
                copy.name = item.name
