"""Models the sets of `tile_library/`, checks them with Test, and exports them."""

from collections.abc import Callable
from pathlib import Path

import bpy

from . import blockout, dungeon, hedge, scifi, temple, town
from .shop import Set

SETS: dict[str, Callable[[], Set]] = {
    module.__name__.rpartition(".")[2]: module.build for module in (dungeon, hedge, scifi, blockout, temple)
}


def main(folder: str, *names: str) -> int:
    for name in names or (*SETS, "town"):
        bpy.ops.wm.read_homefile(use_empty=True)
        preferences = bpy.context.preferences.addons["bl_ext.user_default.mazesmith"].preferences
        preferences.library = str(Path(folder, "maps" * (name == "town")))
        if name == "town":
            town.build()
            bpy.ops.mazesmith.tiles_export(replace=True)
            continue
        data = SETS[name]().finish().mazesmith
        bpy.ops.mazesmith.tiles_test()
        for problem in data.problems:
            print(name, data.pieces[problem.piece].source.name, problem.side, problem.text)
        if data.problems:
            return 1
        bpy.ops.mazesmith.tiles_export(replace=True)
    return 0
