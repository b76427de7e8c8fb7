"""Blender properties from the library's declarations."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)

LARGEST_INT = 2**31 - 1


def common(name: str, description: str, update: Any) -> dict[str, Any]:
    # Keyframes fire no update, so no field is animatable.
    return {"name": name, "description": description, "options": set(), "update": update}


def get_path_options(*options: str) -> set[str]:
    """Returns the `options` of a path property, with the flag that allows a `//` path from Blender 4.5 on."""
    return {*options, "PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else {*options}


def items(*choices: tuple[str, str, str]) -> list[tuple[str, str, str, int]]:
    """A .blend stores each item's number, so new items go at the end."""
    return [(*choice, number) for number, choice in enumerate(choices)]


def declared_items(choices: list[dict[str, Any]]) -> list[tuple[str, str, str, int]]:
    return [(item["name"].upper(), item["label"], item["description"], item["number"]) for item in choices]


def field(parameter: dict[str, Any], update: Any) -> Any:
    shared, default = common(parameter["label"], parameter["description"], update), parameter["default"]
    match parameter:
        case {"kind": "whole", "min": least, "max": most, "usual": [low, high]}:
            return IntProperty(
                default=default, min=least, max=min(most, LARGEST_INT), soft_min=low, soft_max=high, **shared
            )
        case {"kind": "factor", "min": least, "max": most}:
            return FloatProperty(
                default=default, min=least, max=most, subtype="FACTOR", precision=2, **shared
            )
        case {"kind": "length", "min": least, "max": most, "usual": [low, high]}:
            limits = {"min": least, "max": most, "soft_min": low, "soft_max": high}
            return FloatProperty(default=default, subtype="DISTANCE", **limits, **shared)
        case {"kind": "number", "min": least, "max": most}:
            return FloatProperty(default=default, min=least, max=most, precision=2, **shared)
        case {"kind": "pair", "min": least, "max": most}:
            limits = {"min": least, "max": most, "soft_min": max(least, -25), "soft_max": 25}
            return IntVectorProperty(size=2, default=default, **limits, **shared)
        case {"kind": "text"}:
            return StringProperty(default=default, **shared)
        case {"kind": "choice", "choices": choices}:
            return EnumProperty(items=declared_items(choices), default=default.upper(), **shared)
        case {"kind": "place", "name": name}:
            return IntVectorProperty(
                size=2, default=(-1, -1) if name == "goal" else (0, 0), soft_min=-1, **shared
            )
    return BoolProperty(default=default, **shared)


def as_typed(value: float) -> float:
    """Blender holds 0.2 as 0.200000003; the library should see what the user typed."""
    return float(f"{value:.7g}")


def value(owner: Any, parameter: dict[str, Any]) -> Any:
    """A field's value as the library takes it. A mask or a list has no field, and is None or empty."""
    found: Any = getattr(owner, parameter["name"], None)
    match parameter["kind"]:
        case "choice":
            return found.lower()
        case "factor" | "length" | "number":
            return as_typed(found)
        case "list":
            return []
        case "place" | "pair":
            return list(found)
    return found
