"""Runs in any Blender: installs the zip, then calls `main` of a module in this folder.

Arguments, after `--`: the zip, the module's name, and whatever its `main` takes.
"""

import importlib
import os
import sys
import traceback
from pathlib import Path

import bpy


def launch(archive: str, name: str, *arguments: str) -> int:
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    sys.path.insert(0, str(Path(__file__).parent))
    return int(importlib.import_module(name).main(*arguments) or 0)


if __name__ == "__main__":
    try:
        status = launch(*sys.argv[sys.argv.index("--") + 1 :])
    except Exception:
        traceback.print_exc()
        status = 1
    if bpy.app.background:
        # The bpy module can hang while Python shuts down.
        sys.stdout.flush()
        os._exit(status)
