"""What a collection stores when it is a tile set, and the add-on's preferences."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from mathutils import Euler, Matrix

from .. import fields
from ..recipe import DECLARED
from . import folders, model, sets

HIDDEN = {"HIDDEN"}


def _common(name: str, description: str) -> dict[str, Any]:
    return fields.common(name, description, _changed)


def _changed(group: Any, context: Any) -> None:
    sets.refresh(group.id_data)


def _fit_field(index: int, name: str, description: str, subtype: str) -> Any:
    """The offset, turn or scale of a fit, which lives in the transform of a guide or stand-in."""

    def parts(piece: Any) -> list[Any]:
        offset, turn, scale = model.fit(piece).decompose()
        return [offset, turn.to_euler(), scale]

    def change(piece: Any, value: Any) -> None:
        offset, turn, scale = (value if own == index else part for own, part in enumerate(parts(piece)))
        if all(scale):
            model.set_fit(piece, Matrix.LocRotScale(offset, Euler(turn), scale))

    return FloatVectorProperty(
        name=name,
        description=description,
        subtype=subtype,
        default=(1, 1, 1) if subtype == "XYZ" else (0, 0, 0),
        precision=3,
        options=set(),
        get=lambda piece: tuple(parts(piece)[index]),
        set=change,
    )


class Piece(bpy.types.PropertyGroup):
    __annotations__ = {
        "slot": EnumProperty(items=fields.declared_items(list(model.SLOTS.values())), options=HIDDEN),
        "weight": FloatProperty(
            default=1,
            min=0,
            max=1e9,
            soft_max=10,
            **_common("Weight", "How often it is used, beside the other variants of its slot"),
        ),
        "spin": BoolProperty(**_common("Turn", "Turn it at random, in the ways that keep its sides right")),
        "mirror": BoolProperty(**_common("Mirror", "Mirror it at random")),
        "offset": _fit_field(0, "Offset", "How far the piece is moved to lie in its slot", "TRANSLATION"),
        "turn": _fit_field(1, "Turn", "How the piece is turned to lie in its slot", "EULER"),
        "scale": _fit_field(2, "Scale", "How the piece is scaled to fill its slot", "XYZ"),
        "source": PointerProperty(type=bpy.types.Collection),
        **{role: PointerProperty(type=bpy.types.Object) for role in ("guide", "label", "stand_in")},
        "removed": BoolProperty(options=HIDDEN),
    }


class Problem(bpy.types.PropertyGroup):
    __annotations__ = {
        "piece": IntProperty(options=HIDDEN),
        **{name: StringProperty(options=HIDDEN) for name in ("defect", "side", "text")},
        "has_fix": BoolProperty(options=HIDDEN),
        "fix": FloatVectorProperty(size=16, options=HIDDEN),
    }


class SetData(bpy.types.PropertyGroup):
    __annotations__ = {
        # 0 on a collection that is no set.
        "format_version": IntProperty(options=HIDDEN),
        "scheme": EnumProperty(items=fields.declared_items(list(model.SCHEMES.values())), options=HIDDEN),
        **{
            item["name"]: fields.field(item, _changed)
            for item in DECLARED["look"]
            if item["name"] in model.SIZES
        },
        **{
            f"{role}_material": PointerProperty(
                type=bpy.types.Material,
                **_common(
                    role.title(),
                    f"For the plain {role}s that fill in where no piece goes. It repeats once a cell",
                ),
            )
            for role in ("wall", "floor")
        },
        "author": StringProperty(name="Author", description="Who made the set", options=set()),
        "license": StringProperty(
            name="License", description="On what terms others may use the set", options=set()
        ),
        "pieces": CollectionProperty(type=Piece),
        "active": IntProperty(name="Piece", description="The piece whose settings are shown", options=set()),
        "problems": CollectionProperty(type=Problem),
        "is_tested": BoolProperty(options=HIDDEN),
        # Where its first guide lies.
        "origin": FloatVectorProperty(options=HIDDEN),
        "nodes": PointerProperty(type=bpy.types.NodeTree),
        **{role: PointerProperty(type=bpy.types.Collection) for role in ("guides", "kit", "tests")},
        # On the wrapper round part of a kit: the object that its pivot follows, and where that last was.
        "anchor": PointerProperty(type=bpy.types.Object),
        "anchor_at": FloatVectorProperty(options=HIDDEN),
        # The library entry that it is an unedited copy of, and its state when it was last refreshed.
        **{name: StringProperty(options=HIDDEN) for name in ("library_key", "signature", "error")},
    }


def _make_library_path_absolute(preferences: bpy.types.AddonPreferences, context: bpy.types.Context) -> None:
    """Preferences apply to every .blend, so a path relative to the open one would change its meaning."""
    if preferences.library.startswith("//"):
        preferences.library = str(Path(bpy.path.abspath(preferences.library)).resolve())


class Preferences(bpy.types.AddonPreferences):
    bl_idname = folders.ADDON
    __annotations__ = {
        "library": StringProperty(
            name="Tile Library",
            description="The folder for your own tile sets. If empty, one among Blender's user data",
            subtype="DIR_PATH",
            options=fields.get_path_options(),
            update=_make_library_path_absolute,
        )
    }

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "library")
        row = self.layout.row()
        row.active = False
        row.label(text=f"Your sets are in {folders.user_folder()}", translate=False)


CLASSES = (Piece, Problem, SetData, Preferences)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.Collection.mazesmith = PointerProperty(type=SetData)


def unregister() -> None:
    del bpy.types.Collection.mazesmith
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)
