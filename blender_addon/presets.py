"""Named sets of settings. The user's own are kept as JSON, so loading one runs no code."""

import json
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from . import live
from .maps import stock
from .recipe import Values
from .selection import any_settings

# Whatever a preset leaves out goes back to its default.
MAZES: dict[str, Values] = {
    "Default": {},
    "Hedge Garden": {
        "width": 15,
        "height": 15,
        "center_room": 3,
        "entrance": "CENTER",
        "braid": 0.15,
        "cell_size": 2.6,
        "wall_thickness": 1.0,
        "wall_height": 1.8,
        "palette": "HEDGE",
    },
    "Round Labyrinth": {
        "shape": "CIRCLE",
        "rings": 9,
        "labyrinth": True,
        "bias": -0.8,
        "entrance": "CENTER",
        "wall_height": 0.7,
        "wall_thickness": 0.5,
        "palette": "STONE",
    },
    "Marble Puzzle": {"marble": True, "algorithm": "GROWING_TREE", "winding": 0.8, "palette": "WOOD"},
    "Pac-Man": {
        "width": 14,
        "height": 15,
        "symmetry": "MIRROR_X",
        "braid": 1.0,
        "center_room": 3,
        "wrap": "X",
        "tunnels": 1,
        "entrance": "NONE",
        "straightness": 0.4,
        "loops": 14,
        "wall_height": 0.6,
        "wall_thickness": 0.7,
        "palette": "ARCADE",
    },
    "Tower": {
        "shape": "CIRCLE",
        "rings": 5,
        "levels": 4,
        "spread": 7.0,
        "cell_size": 3.0,
        "wall_height": 2.2,
        "wall_thickness": 0.4,
        "floor_thickness": 0.3,
        "palette": "STONE",
    },
    "Cylinder": {
        "shape": "MESH",
        "surface": "CYLINDER",
        "width": 28,
        "height": 10,
        "wall_height": 0.9,
        "wall_thickness": 0.4,
    },
    "Sphere": {"shape": "MESH", "surface": "SPHERE", "width": 36, "wall_height": 0.9, "wall_thickness": 0.4},
    "Cube": {"shape": "MESH", "surface": "CUBE", "width": 32, "wall_height": 0.5, "wall_thickness": 0.4},
    "Torus": {
        "shape": "MESH",
        "surface": "TORUS",
        "width": 44,
        "height": 15,
        "wall_height": 0.7,
        "wall_thickness": 0.4,
    },
}

DUNGEONS: dict[str, Values] = {
    "Default": {},
    "Three Floors": {"rooms": 21, "levels": 3, "locks": 3, "spread": 25.0},
    "Castle": {
        "style": "PARTITION",
        "rooms": 18,
        "min": [3, 3],
        "max": [11, 11],
        "width": 41,
        "height": 31,
        "locks": 2,
    },
    "Catacombs": {"style": "PARTITION", "rooms": 12, "min": [3, 3], "maze": True, "trim": 0.4},
    "Vaults": {"style": "CELLS", "locks": 2},
    "Caverns": {"style": "CAVES", "rooms": 9, "loops": 0.4},
}

TILE_MAPS: dict[str, Values] = {
    "Default": {},
    "Large": {"width": 64, "height": 64},
    "Seamless": {"wrap": "BOTH"},
}
BUILT_IN = {"maze": MAZES, "dungeon": DUNGEONS, "tilemap": TILE_MAPS}

FORMAT_VERSION = 1


def path() -> Path:
    """Outside the extension's own folders, which go when it is uninstalled."""
    return Path(bpy.utils.user_resource("CONFIG"), "mazesmith_presets.json")


def _load_all() -> dict[str, Any]:
    """Raises ValueError or OSError if the file is there and cannot be used."""
    match json.loads(path().read_bytes()) if path().exists() else {"format_version": 1, "maze": {}}:
        case {"format_version": int(version)} if version > FORMAT_VERSION:
            raise ValueError("a newer Mazesmith wrote it")
        case {"maze": dict()} as stored:
            groups = (stored.get(family, {}) for family in BUILT_IN)
            if all(
                isinstance(group, dict) and all(isinstance(own, dict) for own in group.values())
                for group in groups
            ):
                return dict(stored)
    raise ValueError("it holds no presets")


def load(family: str) -> dict[str, Values]:
    return dict(_load_all().get(family, {}))


def _save(family: str, presets: dict[str, Values]) -> None:
    unfinished = path().with_suffix(".part")
    unfinished.parent.mkdir(parents=True, exist_ok=True)
    try:
        unfinished.write_text(
            json.dumps(_load_all() | {"format_version": FORMAT_VERSION, family: presets}, indent=2)
        )
        unfinished.replace(path())
    finally:
        unfinished.unlink(missing_ok=True)


def _fields(settings: Any) -> dict[str, Any]:
    """The settings that a preset holds, which leaves out objects, images and a map's choice of tiles."""
    fields = (settings.bl_rna.properties[name] for name in type(settings).__annotations__)
    kept = ("source", "file", "subset", "suggested", *stock.BROUGHT) if settings.family == "tilemap" else ()
    return {
        own.identifier: own
        for own in fields
        if own.type not in ("POINTER", "COLLECTION") and own.identifier not in kept
    }


def apply(settings: Any, values: Values) -> None:
    fields = _fields(settings)
    before = {name: _plain(getattr(settings, name)) for name in fields}
    defaults = {
        name: list(field.default_array) if getattr(field, "is_array", False) else field.default
        for name, field in fields.items()
    }
    try:
        live.apply(settings, {name: values.get(name, default) for name, default in defaults.items()})
    except (TypeError, ValueError) as error:
        live.apply(settings, before)
        raise ValueError(error) from None


def _plain(value: Any) -> Any:
    return value if isinstance(value, str | int | float) else list(value)


class _PresetOperator(bpy.types.Operator):
    __annotations__ = {"name": StringProperty(name="Name", description="The name of the preset")}

    def execute(self, context: Any) -> Any:
        try:
            self.act(any_settings(context), self.name.strip())
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, f'Preset "{self.name}" in {path()}: {error}')
            return {"CANCELLED"}
        return {"FINISHED"}


class MAZESMITH_OT_preset_apply(_PresetOperator):
    """Use these settings"""

    bl_idname = "mazesmith.preset_apply"
    bl_label = "Apply Preset"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = _PresetOperator.__annotations__

    def act(self, settings: Any, name: str) -> None:
        values = BUILT_IN[settings.family].get(name)
        values = load(settings.family).get(name) if values is None else values
        if values is None:
            raise ValueError("there is no such preset")
        apply(settings, values)


class MAZESMITH_OT_preset_add(_PresetOperator):
    """Save the settings on show as a preset with this name"""

    bl_idname = "mazesmith.preset_add"
    bl_label = "Add Preset"
    bl_options = {"INTERNAL"}
    __annotations__ = _PresetOperator.__annotations__

    def act(self, settings: Any, name: str) -> None:
        presets = load(settings.family)
        if not name:
            raise ValueError("type a name for it first")
        if name in BUILT_IN[settings.family] | presets:
            raise ValueError("it needs a name that no other preset has; delete the old one to replace it")
        _save(
            settings.family,
            presets | {name: {field: _plain(getattr(settings, field)) for field in _fields(settings)}},
        )


class MAZESMITH_OT_preset_remove(_PresetOperator):
    """Delete this preset"""

    bl_idname = "mazesmith.preset_remove"
    bl_label = "Delete Preset"
    bl_options = {"INTERNAL"}
    __annotations__ = _PresetOperator.__annotations__

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_confirm(self, event)

    def act(self, settings: Any, name: str) -> None:
        _save(
            settings.family,
            {other: values for other, values in load(settings.family).items() if other != name},
        )


class MAZESMITH_PT_presets(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        layout, family = self.layout, any_settings(context).family
        layout.emboss = "PULLDOWN_MENU"
        column = layout.column(align=True)
        try:
            own = sorted(load(family))
        except (OSError, ValueError):
            own = []
            column.label(text=f"Cannot read {path().name}", icon="ERROR")
        for name in [*BUILT_IN[family], *own]:
            row = column.row(align=True)
            row.operator("mazesmith.preset_apply", text=name, translate=False).name = name
            if name in own:
                row.operator("mazesmith.preset_remove", text="", icon="REMOVE").name = name
        layout.separator()
        row = layout.row()
        field = row.row()
        field.emboss = "NORMAL"
        # Blender's own preset menus share this field.
        field.prop(context.window_manager, "preset_name", text="")
        row.operator("mazesmith.preset_add", text="", icon="ADD").name = context.window_manager.preset_name


register, unregister = bpy.utils.register_classes_factory(
    (MAZESMITH_OT_preset_apply, MAZESMITH_OT_preset_add, MAZESMITH_OT_preset_remove, MAZESMITH_PT_presets)
)
