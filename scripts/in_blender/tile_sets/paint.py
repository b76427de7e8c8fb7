"""Textures that tile, painted with numpy, and plain materials that every exporter understands."""

import itertools
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

Field = NDArray[Any]
SIZE = 768


def rgb(code: str) -> Field:
    return np.array([int(code[at : at + 2], 16) / 255 for at in (0, 2, 4)])


def noise(seed: int, low: float, high: float, slope: float = 1.0) -> Field:
    """Waves of `low` to `high` repeats across the picture, with a spread of 1."""
    repeats = np.hypot(*np.meshgrid(*[np.fft.fftfreq(SIZE, 1 / SIZE)] * 2))
    weights = np.where((repeats >= low) & (repeats <= high), np.maximum(repeats, 1) ** -slope, 0)
    waves: Field = np.fft.ifft2(
        np.fft.fft2(np.random.default_rng(seed).normal(size=(SIZE, SIZE))) * weights
    ).real
    return np.asarray(waves / waves.std())


def places() -> tuple[Field, Field]:
    x, y = np.meshgrid(*[(np.arange(SIZE) + 0.5) / SIZE] * 2)
    return x, y


def blend(a: Field, b: Field, share: Field) -> Field:
    return np.asarray(a + (b - a) * share.clip(0, 1)[..., None])


def slabs(rows: Sequence[Sequence[float]], seed: int, wobble: float = 0.0) -> tuple[Field, Field]:
    """Rows of slabs with these widths. Gives the distance to a joint, and a random number for each slab."""
    x, y = places()
    x, y = (x + wobble * noise(seed, 6, 40)) % 1, (y + wobble * noise(seed + 1, 6, 40)) % 1
    distance, tone, random = np.zeros_like(x), np.zeros_like(x), np.random.default_rng(seed)
    for index, widths in enumerate(rows):
        ends = np.cumsum([0, *widths]) / sum(widths)
        for left, right in itertools.pairwise(ends):
            across, along = (
                np.minimum(x - left, right - x),
                np.minimum(y - index / len(rows), (index + 1) / len(rows) - y),
            )
            inside = (across >= 0) & (along >= 0)
            rounded = np.maximum(across * along / np.hypot(across, along).clip(1e-6) - 0.001, 0)
            distance[inside], tone[inside] = (
                (rounded if wobble else np.minimum(across, along))[inside],
                random.uniform(-1, 1),
            )
    return distance, tone


def scatter(
    seed: int, count: int, length: float, width: float, colors: Sequence[str], shade: float = 0.45
) -> tuple[Field, Field]:
    """Leaves, pebbles or blades heaped on each other, sized in pixels. Gives colours and heights."""
    random, palette = np.random.default_rng(seed), [rgb(code) for code in colors]
    color, height = np.tile(palette[0] * shade, (SIZE, SIZE, 1)), np.zeros((SIZE, SIZE))
    reach = np.arange(-int(1.4 * length), int(1.4 * length) + 1)
    dx, dy = np.meshgrid(reach, reach)
    for index in range(count):
        turn, size, depth = random.uniform(0, np.pi), random.uniform(0.6, 1.3), index / count
        along = (dx * np.cos(turn) + dy * np.sin(turn)) / (length * size)
        across = (dy * np.cos(turn) - dx * np.sin(turn)) / (width * size)
        dome = 1 - along**2 - across**2
        at = tuple((offsets[dome > 0] + random.integers(SIZE)) % SIZE for offsets in (dy, dx))
        light = (shade + (1 - shade) * depth) * (0.8 + 0.25 * dome[dome > 0] ** 0.5)
        color[at] = palette[random.integers(len(palette))] * random.uniform(0.9, 1.1) * light[:, None]
        height[at] = depth + 0.5 * dome[dome > 0] ** 0.5
    return color, height


def _image(name: str, pixels: Field, *, is_data: bool) -> Any:
    """As a packed JPEG."""
    draft = bpy.data.images.new("Draft", len(pixels), len(pixels))
    draft.pixels.foreach_set(
        np.dstack([pixels.clip(0, 1), np.ones(pixels.shape[:2])]).astype(np.float32).ravel()
    )
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, f"{name.lower().replace(' ', '_')}.jpg"))
        draft.file_format = "JPEG"
        draft.save(filepath=path, quality=78)
        image = bpy.data.images.load(path)
        image.pack()
    bpy.data.images.remove(draft)
    image.colorspace_settings.is_data = is_data
    image.colorspace_settings.name = "Non-Color" if is_data else "sRGB"
    return image


def material(
    name: str,
    color: str | Field,
    roughness: float = 0.8,
    *,
    height: Field | None = None,
    metal: float = 0,
    glow: float = 0,
) -> Any:
    """`color` is a hex code or a picture, and `height` is in pixels."""
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    tree, mean = made.node_tree, rgb(color) if isinstance(color, str) else color.mean(axis=(0, 1))
    shader = tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (*mean**2.2, 1)
    made.diffuse_color, made.roughness = (*mean**1.7, 1), roughness
    shader.inputs["Roughness"].default_value, shader.inputs["Metallic"].default_value = roughness, metal
    if glow:
        shader.inputs["Emission Color"].default_value, shader.inputs["Emission Strength"].default_value = (
            (*mean**2.2, 1),
            glow,
        )
    if not isinstance(color, str):
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image, texture.location = _image(name, color, is_data=False), (-600, 300)
        tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    if height is not None:
        slopes = [(np.roll(height, 1, axis) - np.roll(height, -1, axis)) / 2 for axis in (1, 0)]
        normals = (
            np.dstack([*slopes, np.ones_like(height)])
            .reshape(SIZE // 2, 2, SIZE // 2, 2, 3)
            .mean(axis=(1, 3))
        )
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        texture, bump = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeNormalMap")
        texture.image = _image(f"{name} Normal", normals / 2 + 0.5, is_data=True)
        texture.location, bump.location = (-600, -100), (-280, -100)
        tree.links.new(texture.outputs["Color"], bump.inputs["Color"])
        tree.links.new(bump.outputs["Normal"], shader.inputs["Normal"])
    return made


def stone(name: str, dark: str, light: str, seed: int) -> Any:
    """Broad patches of tone, so that blocks cut from different parts of it differ."""
    grain = noise(seed + 1, 12, 200, 1.1)
    color = blend(rgb(dark), rgb(light), 0.5 + 0.24 * noise(seed, 1, 3) + 0.07 * noise(seed + 2, 4, 20))
    pits = (noise(seed + 3, 30, 110) - 1.9).clip(0, 1)
    return material(
        name, color * (1 + 0.045 * grain - 0.3 * pits)[..., None], 0.88, height=0.9 * grain - 3 * pits
    )


def paving(
    name: str, rows: Sequence[Sequence[float]], colors: Sequence[str], seed: int, wobble: float = 0.0012
) -> Any:
    """`colors` are those of the darkest slab, the lightest, and the joints."""
    distance, tone = slabs(rows, seed, wobble)
    grain, rise = noise(seed + 2, 10, 200, 1.1), (distance / 0.009).clip(0, 1)
    color = blend(rgb(colors[0]), rgb(colors[1]), 0.5 + 0.36 * tone + 0.1 * noise(seed + 3, 3, 16))
    color = blend(
        rgb(colors[2]),
        color * (0.86 + 0.14 * (distance / 0.03).clip(0, 1))[..., None],
        (distance - 0.0015) / 0.003,
    )
    return material(name, color * (1 + 0.045 * grain)[..., None], 0.8, height=5 * np.sqrt(rise) + 0.6 * grain)
