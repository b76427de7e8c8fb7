"""A map of pictures: a face for each cell, and one material with all the pictures in a packed image."""

import math
from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from .. import compat, mesh_data

TAG, SHEET = "mazesmith_map", "mazesmith_sheet"
# Pixels round each picture that repeat its edge, so that filtering never reaches the next picture.
MARGIN = 8
# A cell's corners in steps of a lattice, the steps from cell to cell, and the size of a step in cell widths.
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]), (2, 2), (0.5, 0.5)
HEX = np.array([[1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1], [0, -2]]), (2, 3), (0.5, 12**-0.5)


def material(tilemap: ms.TileMap, key: str, *, reread: bool) -> Any:
    """The material for a set. One that exists stays as it is, and `reread` renews just its image."""
    found = next((own for own in bpy.data.materials if own.get(TAG) == key and not own.library), None)
    if found and not reread:
        return found
    pictures = tilemap.pictures()[:, ::-1]
    count, height, width, _ = pictures.shape
    columns = math.isqrt(count)
    rows = -(-count // columns)
    mesh_data.ensure_bytes(40 * rows * columns * (height + 2 * MARGIN) * (width + 2 * MARGIN))
    padded = np.pad(
        pictures, [(0, rows * columns - count), (MARGIN, MARGIN), (MARGIN, MARGIN), (0, 0)], "edge"
    )
    sheet = padded.reshape(rows, columns, *padded.shape[1:]).swapaxes(1, 2)
    size = columns * padded.shape[2], rows * padded.shape[1]

    image = next((own for own in bpy.data.images if own.get(TAG) == key and not own.library), None)
    if image is None:
        image = bpy.data.images.new(tilemap.tileset.name, *size, alpha=True)
        image[TAG] = key
    elif tuple(image.size) != size:
        image.scale(*size)
    image.pixels.foreach_set(sheet.ravel() / np.float32(255))
    image.pack()
    found = found or _new_material(image, key)
    found[SHEET] = columns, rows, width, height
    return found


def _new_material(image: Any, key: str) -> Any:
    made = bpy.data.materials.new(image.name)
    tree, made[TAG], made.roughness = compat.material_nodes(made), key, 1
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image, texture.location, shader.inputs["Roughness"].default_value = image, (-400, 300), 1
    tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    tree.nodes.active = texture
    return made


def use(mesh: Any, wanted: Any) -> None:
    """Puts a set's material in the first slot, or with None takes it out. The user's own stays."""
    before = mesh.materials[0] if mesh.materials else None
    if before == wanted or (before and TAG not in before):
        return
    if not mesh.materials:
        mesh.materials.append(wanted)
    elif wanted:
        mesh.materials[0] = wanted
    else:
        mesh.materials.pop(index=0)


def arrays(tilemap: ms.TileMap, sheet: Any, cell_size: float) -> mesh_data.Arrays:
    """`sheet` is the set's material."""
    corners, pitch, step = HEX if tilemap.tileset.grid == "hex" else SQUARE
    variants = tilemap.variants
    mesh_data.ensure_bytes(600 * variants.size)
    y, x = np.indices(variants.shape, np.int32).reshape(2, -1)
    span = 2 * variants.shape[1] + 4
    middles = (pitch[1] * y + 2) * span + pitch[0] * x + (y & 1) * (len(corners) == 6) + 1
    points = (middles[:, None] + (corners @ (1, span)).astype(np.int32)).ravel()
    is_used = np.zeros(points.max() + 1, bool)
    is_used[points] = True
    up, right = np.divmod(np.flatnonzero(is_used), span)
    positions = np.stack([(right - 1) * step[0], (up - 2) * step[1], 0 * up], axis=1) * cell_size

    columns, rows, *size = sheet[SHEET]
    padded = np.array(size) + 2 * MARGIN
    places = np.stack(np.divmod(np.arange(columns * rows), columns)[::-1], axis=1)
    uvs = ((places[:, None] + 0.5) * padded + corners / corners.max(axis=0) * size / 2) / (
        padded * (columns, rows)
    )
    cells = np.arange(variants.size, dtype=np.int32)
    return {
        mesh_data.FACE_STARTS: ("", "FACE", cells * len(corners)),
        "position": ("FLOAT_VECTOR", "POINT", positions.astype(np.float32)),
        ".corner_vert": ("INT", "CORNER", (is_used.cumsum(dtype=np.int32) - 1)[points]),
        mesh_data.UV_MAP: ("FLOAT2", "CORNER", uvs.astype(np.float32)[variants.ravel()].reshape(-1, 2)),
        "cell": ("INT", "FACE", cells),
        mesh_data.TILE: ("INT", "FACE", tilemap.tiles.ravel()),
    }
