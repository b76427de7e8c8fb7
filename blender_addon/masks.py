"""Reads a mask from an image, or from the area of a text, curve or mesh object."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

import mazesmith as ms

from . import mesh_data
from .evaluation import evaluated

OBJECT_TYPES = ("FONT", "CURVE", "MESH")
# Pixels for each cell, so that cells which are not square are judged by their own centres.
DETAIL = 3


def data_block(settings: Any) -> Any:
    return settings.mask_image if settings.mask_source == "IMAGE" else settings.mask_object


def read(settings: Any) -> NDArray[np.bool_]:
    source = data_block(settings)
    if source is None:
        raise ms.Error(f"Choose an {settings.mask_source.lower()} for the mask")
    if settings.mask_source == "IMAGE":
        pixels = _from_image(source)
    else:
        pixels = _from_object(source, 2 * settings.rings if settings.shape == "CIRCLE" else settings.width)
    pixels = ~pixels if settings.mask_invert else pixels
    if not pixels.any():
        raise ms.Error(f'The mask "{source.name}" is empty: it leaves no cell to make a maze of')
    rows, columns = (np.flatnonzero(pixels.any(axis)) for axis in (1, 0))
    return pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def channels_of(image: Any) -> NDArray[np.float32]:
    """By row from the bottom, column and channel."""
    width, height = image.size
    if not width * height:
        raise ms.Error(f'The image "{image.name}" has no pixels; its file may be missing')
    values = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(values)
    return values.reshape(height, width, -1)


def _from_image(image: Any) -> NDArray[np.bool_]:
    """What is opaque, in a picture that has clear parts, and otherwise what is dark."""
    channels = channels_of(image)
    opaque: NDArray[np.bool_] = channels[..., -1] >= 0.5
    return opaque if channels.shape[2] == 4 and not opaque.all() else channels[..., :3].mean(2) < 0.5


def _from_object(obj: Any, width: int) -> NDArray[np.bool_]:
    """The object as seen along its own z axis."""
    if obj.type == "MESH":
        with evaluated(obj) as result:
            positions, corners, _ = mesh_data.triangles(result)
    else:
        # A copy can be flattened and filled, whatever the user's own curve is set to.
        curve = obj.data.copy()
        filled = bpy.data.objects.new("Mask", curve)
        try:
            if obj.type == "CURVE":
                curve.dimensions = "2D"
            curve.fill_mode, curve.extrude, curve.bevel_depth, curve.bevel_object = "BOTH", 0, 0, None
            positions, corners, _ = mesh_data.triangles(filled)
        finally:
            bpy.data.batch_remove([filled, curve])
    triangles = positions[corners, :2] * np.array(obj.scale[:2], np.float32)
    span = np.ptp(triangles.reshape(-1, 2), axis=0) if len(triangles) else np.zeros(2)
    if not span.all():
        raise ms.Error(f'"{obj.name}" encloses no area. A mask needs text, faces or a closed curve')
    return ms.rasterize(triangles, int(min(DETAIL * width * max(1, span[1] / span[0]), 12_000)))
