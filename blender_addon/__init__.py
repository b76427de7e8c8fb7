"""Mazesmith for Blender: panels and operators over the `mazesmith` library, which does the work."""

import importlib
import tomllib
from pathlib import Path
from types import ModuleType

MODULES = (
    *("tiles.properties", "properties", "scene_changes", "live", "tiles.sets"),
    *("operators", "presets", "bake.operators"),
    *("workbench.pieces", "workbench.map_tiles", "workbench.steps", "workbench.choosing"),
    *("files", "batch", "editing", "reset_edits"),
    *("direction.operators", "direction.walls"),
    *("maps.operators", "maps.overlay"),
    *("sidebar.cards", "sidebar.maze", "sidebar.maps", "sidebar.tile_set"),
)

_registered: list[ModuleType] = []


def _library_is_current() -> bool:
    """After an upgrade Python keeps the old native module loaded until Blender restarts."""
    import mazesmith

    manifest = tomllib.loads(Path(__file__).with_name("blender_manifest.toml").read_text(encoding="utf-8"))
    return bool(mazesmith.__version__ == manifest["version"])


def register() -> None:
    for name in MODULES if _library_is_current() else ["restart"]:
        module = importlib.import_module(f".{name}", __name__)
        module.register()
        _registered.append(module)


def unregister() -> None:
    while _registered:
        _registered.pop().unregister()
