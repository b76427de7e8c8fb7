"""The thumbnails and menus from which a set of the library is picked."""

from collections.abc import Callable
from typing import Any

import bpy
import bpy.utils.previews

import mazesmith as ms

from ..maps import stock
from ..recipe import shape_of
from ..tiles import folders, library, model
from . import widgets

_previews: list[Any] = []


class MAZESMITH_MT_tiles_edit(bpy.types.Menu):
    bl_label = "Edit a Library Set"

    def draw(self, context: Any) -> None:
        entries = [entry for entry in library.entries() if not entry.is_for_maps]
        for entry in entries:
            self.layout.operator(
                "mazesmith.tiles_edit", text=_title(entry, entries), translate=False
            ).name = str(entry.folder)


class MAZESMITH_MT_tiles_share(bpy.types.Menu):
    bl_label = "Share as Zip"

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        entries = library.entries()
        for entry in entries:
            button = self.layout.operator(
                "mazesmith.tiles_share", text=_title(entry, entries), translate=False
            )
            button.name, button.filepath = str(entry.folder), f"{entry.folder.name}.zip"


def _title(entry: library.Entry, entries: list[library.Entry]) -> str:
    has_twin = not entry.is_shipped and any(
        other.is_shipped and other.name == entry.name for other in entries
    )
    return f"My {entry.name}" if has_twin else entry.name


def _thumbnail(entry: library.Entry) -> int:
    if not _previews:
        _previews.append(bpy.utils.previews.new())
    key = f"{entry.folder} {entry.stamp}"
    if key not in _previews[0]:
        _previews[0].load(key, str(entry.folder / folders.PREVIEW), "IMAGE")
    return int(_previews[0][key].icon_id)


def _draw_cards(layout: Any, context: Any, operator: str, state: Callable[[Any], tuple[bool, str]]) -> None:
    """Reads only each set's small description, and each only once. `state` is its use, and any obstacle."""
    entries, for_maps = library.entries(), operator == "mazesmith.map_tiles_use"
    grid = layout.grid_flow(
        row_major=True, columns=max(1, int(widgets.width(context) // 125)), even_columns=True, even_rows=True
    )
    for entry in entries:
        if entry.tileset and entry.is_for_maps == for_maps:
            card, (is_used, reason) = grid.column(align=True), state(entry)
            card.enabled = not reason
            card.box().template_icon(_thumbnail(entry), scale=4.6)
            card.operator(operator, text=_title(entry, entries), translate=False, depress=is_used).name = str(
                entry.folder
            )
            if reason:
                card.label(text=reason.capitalize())


def draw_for_maps(layout: Any, context: Any, settings: Any) -> None:
    _draw_cards(
        layout, context, "mazesmith.map_tiles_use", lambda entry: (stock.is_used(entry, settings), "")
    )


def draw(layout: Any, context: Any, settings: Any) -> None:
    worn, shape, entries = settings.tileset, shape_of(settings), library.entries()
    listed = {entry.folder: library.in_file(entry) for entry in entries}
    _draw_cards(
        layout,
        context,
        "mazesmith.tiles_use",
        lambda own: (bool(worn) and listed[own.folder] == worn, own.tileset.obstacle(shape)),
    )
    own = [tileset for tileset in model.all_sets() if tileset.users and tileset not in listed.values()]
    column = layout.column(align=True)
    if own:
        column.label(text="In This File")
    for tileset in own:
        reason = ms.TileSet.starter(tileset.mazesmith.scheme.lower()).obstacle(shape)
        row = column.row(align=True)
        row.enabled = not reason
        text = f"{tileset.name}: {reason}" if reason else tileset.name
        button = row.operator(
            "mazesmith.tiles_use",
            text=text,
            translate=False,
            icon="OUTLINER_COLLECTION",
            depress=tileset == worn,
        )
        button.name, button.in_file = tileset.name_full, True
    for entry in entries:
        if entry.error:
            widgets.message(
                layout.box(),
                context,
                f"{entry.name}: {entry.error.partition('.json: ')[2] or entry.error}",
                "ERROR",
            )


_register, _unregister = bpy.utils.register_classes_factory(
    (MAZESMITH_MT_tiles_edit, MAZESMITH_MT_tiles_share)
)


def register() -> None:
    _register()


def unregister() -> None:
    _unregister()
    while _previews:
        bpy.utils.previews.remove(_previews.pop())
