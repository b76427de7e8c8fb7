"""The Text and Image data-blocks in which a floor is edited, and the state that each one records."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import TypeAlias

import bpy
import numpy as np
from numpy.typing import NDArray

import mazesmith as ms

from . import masks

Source: TypeAlias = bpy.types.Text | bpy.types.Image

# The names of the ID properties of a source.
FLOOR_STATE_KEY = "mazesmith_floor"
IMPORT_DIGEST_KEY = "mazesmith_imported_layout"


@dataclass(frozen=True)
class FloorState:
    """The floor that a source is a copy of."""

    object_name: str
    # Counted from 1.
    level: int
    # From `Layout.get_floor_revision` or `Layout.edit_floor`.
    revision: str
    # Of the content as it was generated. A source that still has it holds no user edit.
    content_digest: str


def get_floor_state(source: Source) -> FloorState | None:
    stored = source.get(FLOOR_STATE_KEY)
    return FloorState(**json.loads(stored)) if stored else None


def set_floor_state(source: Source, state: FloorState) -> None:
    source[FLOOR_STATE_KEY] = json.dumps(asdict(state))


def compute_layout_digest(maze: bpy.types.Object) -> str:
    return hashlib.sha256(maze.mazesmith.layout).hexdigest()


def record_import(source: Source, maze: bpy.types.Object) -> None:
    """Records that the whole layout of `maze` was read from `source`."""
    source[IMPORT_DIGEST_KEY] = compute_layout_digest(maze)


def get_collection(kind: str) -> bpy.types.BlendDataTexts | bpy.types.BlendDataImages:
    return bpy.data.texts if kind == "text" else bpy.data.images


def read_content(source: Source) -> str | NDArray[np.uint8]:
    """The string of a Text, or the sRGB pixels of an Image as (rows from the top, columns, RGBA)."""
    if isinstance(source, bpy.types.Text):
        return str(source.as_string())
    values = masks.channels_of(source)
    pixels = np.ones((*values.shape[:2], 4), np.float32)
    pixels[..., : 4 if source.channels == 4 else 3] = values.clip(0, 1)
    # A float image holds linear values.
    pixels[..., :3] **= 1 / 2.2 if source.is_float else 1
    encoded: NDArray[np.uint8] = (pixels[::-1] * 255).round().astype(np.uint8)
    return encoded


def _compute_content_digest(source: Source) -> str:
    if isinstance(source, bpy.types.Image) and not all(source.size):
        return ""
    content = read_content(source)
    return hashlib.sha256(content.encode() if isinstance(content, str) else content.tobytes()).hexdigest()


def _create_source(maze: bpy.types.Object, kind: str, layout: ms.Layout, level: int) -> Source:
    name = f"{maze.name} Floor {level}" if layout.levels > 1 else maze.name
    source: Source
    if kind == "text":
        text = layout.format_floor(level)
        source = bpy.data.texts.new(f"{name}.txt")
        source.from_string(text)
        source.cursor_set(0)
    else:
        png = layout.render_floor(level)
        source = bpy.data.images.new(f"{name}.png", 1, 1)
        source.pack(data=png, data_len=len(png))
        source.source = "FILE"
    revision = layout.get_floor_revision(level)
    set_floor_state(source, FloorState(maze.name, level, revision, _compute_content_digest(source)))
    return source


def _find_current_source(maze: bpy.types.Object, kind: str, level: int, revision: str) -> Source | None:
    """A source of `maze` that is a copy of this revision, preferring the active one."""
    active = getattr(maze.mazesmith, kind)
    for source in (active, *get_collection(kind)):
        state = source and not source.library and get_floor_state(source)
        is_current = state and (state.level, state.revision) == (level, revision)
        if state and is_current and (source == active or state.object_name == maze.name):
            return source
    return None


def _pack_if_dirty(source: Source) -> None:
    if isinstance(source, bpy.types.Image) and source.is_dirty:
        source.pack()


def _release_source(source: Source) -> None:
    """Keeps a replaced source in the file, unless it is an unedited copy that nothing else uses."""
    if source.library:
        return
    state = get_floor_state(source)
    is_unedited = state and state.content_digest == _compute_content_digest(source)
    users = bpy.data.user_map(subset=[source])[source]
    if is_unedited and all(isinstance(user, bpy.types.Screen) for user in users):
        bpy.data.batch_remove([source])
    else:
        _pack_if_dirty(source)
        source.use_fake_user = True


def activate_source(maze: bpy.types.Object, kind: str, layout: ms.Layout, level: int) -> Source:
    """Makes a copy of the floor `level` the active source of `maze`, reusing one that is up to date."""
    previous = getattr(maze.mazesmith, kind)
    source = _find_current_source(maze, kind, level, layout.get_floor_revision(level))
    source = source or _create_source(maze, kind, layout, level)
    setattr(maze.mazesmith, kind, source)
    if previous and previous != source:
        _release_source(previous)
    _pack_if_dirty(source)
    return source


def pack_painted_images(*_: object) -> None:
    """A `save_pre` handler, since Blender does not save unpacked paint strokes with the .blend file."""
    for image in bpy.data.images:
        if FLOOR_STATE_KEY in image and not image.library and image.packed_file:
            _pack_if_dirty(image)
