"""Builds the sets in tile_library/. Arguments choose among: dungeon, hedge, scifi, blockout, temple, town."""

import sys

import package
from workspace import ROOT, module

if __name__ == "__main__":
    # An older Blender cannot read what a newer one saves.
    oldest = module("4.2") or sys.exit("The sets are saved by bpy 4.2, which needs Python 3.11")
    oldest.run(package.build_zip(package.build_wheel()), "tile_sets", ROOT / "tile_library", *sys.argv[1:])
