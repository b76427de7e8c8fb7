"""Where sets are kept."""

import tempfile
from pathlib import Path

import bpy

DESCRIPTION, PIECES, PREVIEW = FILES = "tileset.json", "pieces.blend", "preview.png"
SHIPPED = Path(__file__).parent.parent / "tile_library"
MAPS = "maps"
DEFAULT_MAP_SET = SHIPPED / MAPS / "Countryside"
ADDON = __name__.rsplit(".", 2)[0]
# A set is renamed to this while a new one takes its place.
SET_ASIDE = ".replaced-"


def user_folder() -> Path:
    """Outside the extension's own folders, which go when it is uninstalled."""
    chosen = bpy.context.preferences.addons[ADDON].preferences.library
    return (
        Path(bpy.path.abspath(chosen)).expanduser()
        if chosen
        else Path(bpy.utils.user_resource("DATAFILES"), "mazesmith_tiles")
    )


def staging() -> tempfile.TemporaryDirectory[str]:
    """A hidden folder in the library, from which a finished set can be moved in one step."""
    user_folder().mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix=".unfinished-", dir=user_folder(), ignore_cleanup_errors=True)
