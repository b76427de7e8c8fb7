"""Converts Blender's lights to the units and types that game engines read."""

import math

import bpy

# The intensity over the squared distance below which a light no longer matters. It sets the range.
MIN_IRRADIANCE = 0.02


def convert_light(light: bpy.types.Light, unit_scale: float, *, is_fbx: bool) -> bpy.types.Light:
    """Returns a copy of `light` to export, for a scene in which one unit is `unit_scale` meters.

    In an engine an intensity of 1 is a normal light, which is a point light of 4 pi watts in Blender. The
    glTF exporter divides by that in its COMPAT mode. The FBX exporter writes watts as they are.
    """
    converted = light.copy()
    if light.type == "SUN":
        return converted
    if light.type == "AREA":
        # Neither glTF nor an engine's real-time renderer has area lights.
        converted.type = "SPOT"
        converted = converted.type_recast()
        converted.spot_size, converted.spot_blend = min(light.spread, math.radians(170)), 1.0
    watts = light.energy * unit_scale**2
    intensity = watts / (4 * math.pi)
    converted.energy = intensity if is_fbx else watts
    # Without a range, an engine lets each light reach the whole level.
    converted.use_custom_distance = True
    converted.cutoff_distance = (
        light.cutoff_distance * unit_scale
        if light.use_custom_distance
        else max(math.sqrt(abs(intensity) / MIN_IRRADIANCE), 0.01)
    )
    return converted
