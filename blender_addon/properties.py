"""What scenes and objects store. The maze's own fields follow the library's declaration."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

from . import fields, live, masks, materials, updates, viewport
from .bake.options import BakeSettings
from .maps.properties import KindData, TileData, TileMapSettings
from .overrides.model import ElementData, StoredOverride
from .recipe import DECLARED, DRESSING, MARBLE, ROLES
from .selection import active


def _changed(group: Any, context: Any) -> None:
    live.settings_changed(group.id_data)


def _shape_changed(group: Any, context: Any) -> None:
    live.inputs_changed(group, new_block=False)


def _marble_changed(group: Any, context: Any) -> None:
    """It is hundreds of times smaller than the maze that it was."""
    _changed(group, context)
    if not updates.is_paused() and group.id_data == context.active_object:
        viewport.reveal(context, group.id_data)


def _block_changed(group: Any, context: Any) -> None:
    live.inputs_changed(group, new_block=True)


def _common(name: str, description: str, update: Any = _changed) -> dict[str, Any]:
    return fields.common(name, description, update)


def _is_set(_: Any, collection: Any) -> bool:
    return bool(collection.mazesmith.format_version)


def _object_of(*types: str) -> Any:
    return lambda _, obj: obj.type in types and obj.mazesmith.kind == "NONE"


SURFACES = fields.items(
    ("OBJECT", "Object", "The faces of a mesh object, which is left as it is"),
    ("CYLINDER", "Cylinder", "An open tube, Width cells around and Height cells tall"),
    ("SPHERE", "Sphere", "A ball of even cells, about Width of them around"),
    ("CUBE", "Cube", "A cube, about Width cells around"),
    ("TORUS", "Torus", "A ring, Width cells around its hole and Height around its tube"),
)
MASKS = fields.items(
    ("NONE", "None", "No mask"),
    ("IMAGE", "Image", "The opaque part of an image, or if it has no clear part the dark one"),
    ("OBJECT", "Object", "The area of a text object, a closed curve or a flat mesh"),
)


def _declared(*groups: str) -> dict[str, Any]:
    parameters = (own for group in groups for own in DECLARED[group] if own["kind"] not in ("mask", "list"))
    return {
        own["name"]: fields.field(own, _shape_changed if own["name"] == "shape" else _changed)
        for own in parameters
    }


def _shared(palette: str) -> dict[str, Any]:
    """What mazes and dungeons both have."""
    palettes = fields.items(*((name.upper(), name, f"{name} colors") for name in materials.PALETTES))
    return {
        **_declared("look", "route"),
        **{
            DRESSING[own["name"]]: fields.field(own, _changed)
            for own in DECLARED["dressing"]
            if own["name"] in DRESSING
        },
        "tileset": PointerProperty(
            type=bpy.types.Collection, poll=_is_set, **_common("Tile Set", "The tiles that it is dressed in")
        ),
        "palette": EnumProperty(
            items=palettes,
            default=palette,
            **_common("Materials", "The default materials. Slots that hold your own are left alone"),
        ),
        "markers": BoolProperty(
            **_common("Markers", "Add two markers, and move them to set the start and goal of the route")
        ),
        "show_route": BoolProperty(**_common("Show Route", "Add a curve along the route from start to goal")),
        "walk_speed": FloatProperty(
            default=1.5,
            min=0.1,
            max=20,
            soft_max=6,
            **_common("Pace", "The cells that the walking camera passes in a second"),
        ),
        "wall_lines": BoolProperty(
            **_common("Wall Curves", "Add the center lines of the walls as curves, for Geometry Nodes")
        ),
    }


class MazeSettings(bpy.types.PropertyGroup):
    family = "maze"


MazeSettings.__annotations__ = {
    **_declared("maze"),
    **_shared("BRICK"),
    "surface": EnumProperty(items=SURFACES, **_common("Surface", "What the maze grows on", _shape_changed)),
    "source": PointerProperty(
        type=bpy.types.Object,
        poll=_object_of("MESH"),
        **_common(
            "Object", "The mesh whose faces are the cells. If empty, the active object", _block_changed
        ),
    ),
    "selected_faces": BoolProperty(
        **_common("Selected Faces", "Use only the faces that are selected in the object")
    ),
    "fitted_unit": FloatProperty(options={"HIDDEN"}),
    "mask_source": EnumProperty(
        items=MASKS, **_common("Mask", "Cut the maze to a picture. Each separate piece gets its own maze")
    ),
    "mask_image": PointerProperty(
        type=bpy.types.Image, **_common("Image", "The picture to cut the maze to", _block_changed)
    ),
    "mask_object": PointerProperty(
        type=bpy.types.Object,
        poll=_object_of(*masks.OBJECT_TYPES),
        **_common("Object", "The text, curve or mesh to cut the maze to", _block_changed),
    ),
    "mask_invert": BoolProperty(**_common("Invert", "Fill what lies around the mask instead")),
    "route_curve": PointerProperty(
        type=bpy.types.Object,
        poll=_object_of("CURVE"),
        **_common("Curve", "A curve that the one route follows, as seen from above", _block_changed),
    ),
    "marble": BoolProperty(
        **_common(
            "Marble Maze", "Make it a closed body to print, with a cup for a ball and a hole", _marble_changed
        )
    ),
    **{MARBLE[own["name"]]: fields.field(own, _changed) for own in DECLARED["marble"]},
}


class DungeonSettings(bpy.types.PropertyGroup):
    family = "dungeon"
    # A dungeon is always square cells, with no mask and no entrance to choose.
    shape, surface, mask_source, entrance, labyrinth = "SQUARE", "OBJECT", "NONE", "NONE", False
    route_curve, marble = None, False


# Sizes at which a player can walk up the stairs.
DUNGEON_LOOK = {"cell_size": 3.0, "wall_height": 2.4, "wall_thickness": 0.3}

DungeonSettings.__annotations__ = {
    **_declared("dungeon"),
    **_shared("STONE"),
    **{
        own["name"]: fields.field(own | {"default": DUNGEON_LOOK[own["name"]]}, _changed)
        for own in DECLARED["look"]
        if own["name"] in DUNGEON_LOOK
    },
    **{
        own["name"].replace("seed", "prop_seed"): fields.field(own, _changed)
        for own in DECLARED["scatter"]
        if own["name"] != "sequential"
    },
    **{
        f"{role}_props": PointerProperty(
            type=bpy.types.Collection,
            **_common(
                role.title(), f"Props to scatter in {role} rooms, one for each child of the collection"
            ),
        )
        for role in ROLES
    },
    "role_colors": BoolProperty(default=True, **_common("Colors", "Color each room's floor by its role")),
    "door_frames": BoolProperty(
        default=True,
        **_common("Door Frames", "Add a frame to each door, and a golden one to each that is locked"),
    ),
    "named_markers": BoolProperty(
        default=True,
        **_common(
            "Markers",
            "Add an empty with custom properties for the start, the boss, and each door, stair and key",
        ),
    ),
}

FAMILIES = fields.items(
    ("MAZE", "Maze", "Corridors with one way through"),
    ("DUNGEON", "Dungeon", "Rooms, doors, locks and keys"),
    ("TILEMAP", "Tile Map", "Tiles whose edges all fit"),
)


class _Owner(bpy.types.PropertyGroup):
    @property
    def settings(self) -> Any:
        """Those of a layout, which a tile map is not."""
        return self.dungeon if self.family == "DUNGEON" else self.maze


def _shown_family(data: Any) -> int:
    owner = active(bpy.context) or data.id_data
    return next(number for name, *_, number in FAMILIES if name == owner.mazesmith.family)


def _show_family(data: Any, number: int) -> None:
    """To show the settings of another kind, the panel lets go of the active object."""
    if number != _shown_family(data) and active(bpy.context):
        bpy.context.view_layer.objects.active = None
    data.family = FAMILIES[number][0]


OWNED = {
    "family": EnumProperty(items=FAMILIES, options={"HIDDEN"}),
    "maze": PointerProperty(type=MazeSettings),
    "dungeon": PointerProperty(type=DungeonSettings),
    "tilemap": PointerProperty(type=TileMapSettings),
}


class SceneData(_Owner):
    pass


SceneData.__annotations__ = {
    **OWNED,
    "shown": EnumProperty(name="Make", items=FAMILIES, get=_shown_family, set=_show_family, options=set()),
    "bake": PointerProperty(type=BakeSettings),
    # What Test last found in a set for maps, as JSON.
    "map_report": StringProperty(options={"HIDDEN"}),
    "tileset": PointerProperty(
        type=bpy.types.Collection,
        poll=_is_set,
        name="Tile Set",
        description="The set that is being worked on",
    ),
}


class ObjectData(_Owner):
    pass


KINDS = fields.items(
    *(
        (kind, kind, "")
        for kind in (
            "NONE",
            "MAZE",
            "ROUTE",
            "WALL_LINES",
            "START",
            "GOAL",
            "BAKE",
            "MARKER",
            "DOORS",
            "PROPS",
            "TILEMAP",
            "CARVING",
            "CAMERA",
        )
    )
)

ObjectData.__annotations__ = {
    "kind": EnumProperty(items=KINDS, options={"HIDDEN"}),
    **OWNED,
    "tile": PointerProperty(type=TileData),
    # A tile map's fixed cells, or a maze's edited walls, as JSON.
    "pins": StringProperty(default="[]", options={"HIDDEN"}),
    "live": BoolProperty(
        default=True, **_common("Live", "Rebuild as soon as a setting changes, if the maze is small enough")
    ),
    # The traits of a layout that comes from no recipe, and which of a tile set's tests it is.
    "fixed": StringProperty(options={"HIDDEN"}),
    "exhibit": StringProperty(options={"HIDDEN"}),
    "baked_from": PointerProperty(type=bpy.types.Object),
    # The options that a bake was made with, as JSON.
    "baked_options": StringProperty(options={"HIDDEN"}),
    "hidden_by_bake": BoolProperty(options={"HIDDEN"}),
    "hidden_by_view": BoolProperty(options={"HIDDEN"}),
    # On a maze or dungeon: the user's edits to its elements, and the IDs of those that had visible objects.
    "overrides": CollectionProperty(type=StoredOverride, options={"HIDDEN"}),
    "active_override": IntProperty(name="Edit", description="The highlighted edit", options=set()),
    "visible_element_ids": StringProperty(options={"HIDDEN"}),
    # See `overrides/mesh_frame.py`.
    "vertex_samples": StringProperty(options={"HIDDEN"}),
    "mesh_frame": FloatVectorProperty(size=(4, 4), subtype="MATRIX", options={"HIDDEN"}),
    # On its children.
    "element": PointerProperty(type=ElementData),
    # What a maze's layout is edited in.
    "text": PointerProperty(type=bpy.types.Text, name="Text", description="A maze written as text"),
    "image": PointerProperty(type=bpy.types.Image, name="Image", description="A picture of a maze"),
    "cells": IntProperty(options={"HIDDEN"}),
    # The rest describes the data as it was last built.
    "format_version": IntProperty(options={"HIDDEN"}),
    # A maze's layout and the `Request` that it was built for. `maps/history.py` says what a map has there.
    "layout": StringProperty(subtype="BYTE_STRING", options={"HIDDEN"}),
    "built": StringProperty(options={"HIDDEN"}),
    "fingerprint": StringProperty(options={"HIDDEN"}),
    "role_counts": IntVectorProperty(size=len(ROLES), options={"HIDDEN"}),
    "pieces": IntProperty(options={"HIDDEN"}),
    # Its measures as JSON, where it falls short of its settings, and a digest of the last curve tried.
    **{name: StringProperty(options={"HIDDEN"}) for name in ("stats", "remarks", "curve")},
    "ends": IntVectorProperty(size=2, options={"HIDDEN"}),
    # What has happened since: a new mask or source, ends that the mesh's data lacks, work by hand.
    "new_inputs": BoolProperty(options={"HIDDEN"}),
    "new_ends": BoolProperty(options={"HIDDEN"}),
    "edited": BoolProperty(options={"HIDDEN"}),
    "error": StringProperty(options={"HIDDEN"}),
    # Where the error is, as JSON.
    "fault": StringProperty(options={"HIDDEN"}),
    # A marker's generated position in mesh space, and its local position at the last update.
    "placed": FloatVectorProperty(options={"HIDDEN"}),
    "seen": FloatVectorProperty(options={"HIDDEN"}),
    # The name of a dungeon's marker in format version 1. For a camera, what its keys were made for.
    **{name: StringProperty(options={"HIDDEN"}) for name in ("marker_name", "walk")},
}

CLASSES = (
    StoredOverride,
    ElementData,
    MazeSettings,
    DungeonSettings,
    KindData,
    TileMapSettings,
    TileData,
    BakeSettings,
    SceneData,
    ObjectData,
)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.Scene.mazesmith = PointerProperty(type=SceneData)
    bpy.types.Object.mazesmith = PointerProperty(type=ObjectData)


def unregister() -> None:
    del bpy.types.Object.mazesmith
    del bpy.types.Scene.mazesmith
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
