"""The settings of a tile map, and what an object stores when it is one of its tiles."""

import contextlib
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

import mazesmith as ms

from .. import fields, updates
from ..recipe import DECLARED
from . import map_object, sources, stock


def _changed(group: Any, context: Any) -> None:
    map_object.settings_changed(group.id_data)


def _source_changed(group: Any, context: Any) -> None:
    if not updates.is_paused() and (
        group.source != "COLLECTION" or (group.collection and stock.KEY not in group.collection)
    ):
        with updates.paused():
            stock.let_go(group)
    _sides_changed(group, context)


def _sides_changed(group: Any, context: Any) -> None:
    if not updates.is_paused() and isinstance(group.id_data, bpy.types.Scene):
        sources.refresh_labels(group)
    _changed(group, context)


def _file_changed(group: Any, context: Any) -> None:
    """A set of meshes is appended. If that fails, the error comes when a map is made."""
    if not updates.is_paused() and (entry := stock.at(group.file)):
        with contextlib.suppress(ms.Error):
            stock.use(entry, group)
    _changed(group, context)


def _tile_changed(group: Any, context: Any) -> None:
    if updates.is_paused():
        return
    _sides_changed(context.scene.mazesmith.tilemap, context)
    for obj in [own for own in context.scene.objects if own.mazesmith.kind == "TILEMAP"]:
        if group.id_data in sources.objects(obj.mazesmith.tilemap):
            map_object.settings_changed(obj)


def _length(name: str, description: str, default: float) -> Any:
    return FloatProperty(
        default=default,
        min=0.001,
        max=1000,
        soft_max=10,
        subtype="DISTANCE",
        **fields.common(name, description, _sides_changed),
    )


GRIDS = fields.items(
    ("SQUARE", "Square", "Squares in one layer"),
    ("HEX", "Hexagonal", "Hexagons with a corner toward +Y"),
    ("BLOCKS", "3D Blocks", "Boxes in layers, with a top and a bottom"),
)


def _share(update: Any) -> dict[str, Any]:
    """How much of a map a tile or kind gets."""
    return {
        "weight": FloatProperty(
            default=1,
            min=0,
            max=1e9,
            soft_max=10,
            **fields.common("Weight", "How often it is picked, beside the other tiles", update),
        ),
        "least": IntProperty(min=0, **fields.common("At Least", "The least number of it in a map", update)),
        "most": IntProperty(
            min=0, **fields.common("At Most", "The greatest number of it in a map; 0 is no limit", update)
        ),
    }


class KindData(bpy.types.PropertyGroup):
    __annotations__ = _share(_changed)


class _MapState:
    """Properties that are not settings. Presets and `copy_settings` skip inherited ones."""

    __annotations__ = {
        # See `history.py`.
        "rolled_cells": StringProperty(subtype="BYTE_STRING", options={"HIDDEN"}),
        # See `sources.get_file_identity`.
        "file_alias": StringProperty(options={"HIDDEN"}),
    }


class TileMapSettings(_MapState, bpy.types.PropertyGroup):
    family = "tilemap"
    __annotations__ = {
        **{own["name"]: fields.field(own, _changed) for own in DECLARED["tilemap"]},
        "source": EnumProperty(
            items=fields.items(
                ("SHIPPED", "Countryside", "Pictures of grass, roads, rivers and shore"),
                (
                    "FILE",
                    "File",
                    "A folder of pictures, a WaveFunctionCollapse XML file, or a tileset.json",
                ),
                ("COLLECTION", "Collection", "Mesh objects, which fit where their edges and materials agree"),
            ),
            **fields.common("Tiles", "Where the tiles come from", _source_changed),
        ),
        "file": StringProperty(
            subtype="FILE_PATH",
            **fields.common("File", "The set's file, its folder, or any picture in that", _file_changed)
            | {"options": fields.get_path_options()},
        ),
        "collection": PointerProperty(
            type=bpy.types.Collection,
            **fields.common(
                "Collection",
                "One tile for each mesh object, with its origin at the middle of its base",
                _source_changed,
            ),
        ),
        "follow": PointerProperty(
            type=bpy.types.Object,
            poll=lambda _, obj: obj.mazesmith.kind == "MAZE",
            **fields.common(
                "Follow", "A maze whose passages the Connect label follows. It sets the size", _changed
            ),
        ),
        "grid": EnumProperty(
            items=GRIDS, **fields.common("Grid", "The cells that the tiles are made for", _sides_changed)
        ),
        "cell_size": _length("Tile Size", "The width of every tile", 2.0),
        "layer_height": _length("Tile Height", "The height of every block", 2.0),
        "tolerance": _length("Tolerance", "How far apart two edges may be and still fit", 0.01),
        "kinds": CollectionProperty(type=KindData),
        "active_kind": IntProperty(name="Kind", description="The kind whose counts are shown", options=set()),
        # The rules that came with the set, as JSON.
        "suggested": StringProperty(options={"HIDDEN"}),
        "show_sides": BoolProperty(
            name="Show Sides",
            description="Mark each side of each tile in the color of its label",
            default=True,
            options=set(),
        ),
    }


class TileData(bpy.types.PropertyGroup):
    __annotations__ = {
        **_share(_tile_changed),
        "span": IntVectorProperty(
            default=(1, 1, 1),
            min=1,
            max=16,
            subtype="XYZ",
            **fields.common("Cells", "The cells that it covers", _tile_changed),
        ),
        "spin": BoolProperty(default=True, **fields.common("Turn", "It may be turned", _tile_changed)),
        "mirror": BoolProperty(**fields.common("Mirror", "It may be mirrored", _tile_changed)),
        "avoid": PointerProperty(
            type=bpy.types.Object, **fields.common("Avoid", "A tile that it never touches", _tile_changed)
        ),
        **{
            name: StringProperty(
                **fields.common(
                    "Label",
                    "Your own label for this side. If empty, it comes from the geometry",
                    _tile_changed,
                )
            )
            for name in sources.OVERRIDES
        },
    }
