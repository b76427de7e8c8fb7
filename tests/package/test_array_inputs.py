"""Input arrays work in every memory layout, and values that a cast would change are rejected."""

import io

import numpy as np
import pytest
from PIL import Image

import mazesmith as ms
from errors import raises_error
from maps import made
from solids import triangles

MASK = np.array([[1, 1, 1, 1, 0], [1, 0, 1, 1, 1], [1, 1, 1, 0, 1]], np.int16)
POSITIONS = np.array([(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)], np.float32)
FACES = np.array([(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)], np.int64)
PIXELS = np.array(Image.open(io.BytesIO(ms.maze(width=5, height=4).dumps("png"))).convert("RGBA"))
TRIANGLES = np.array([[(0, 0), (4, 0), (1, 3)], [(4, 0), (5, 3), (1, 3)]], np.float32)
MAP_TILESET = made(("a", "x x x x"), ("b", "x x x x"))
WALL_TILESET = ms.TileSet.starter()


def misalign(array):
    misaligned = np.ndarray(array.shape, array.dtype, bytearray(array.nbytes + 1), offset=1)
    misaligned[...] = array
    return misaligned


MEMORY_LAYOUTS = {
    "misaligned": misalign,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "negative strides": lambda array: np.flip(np.flip(array).copy()),
    "big-endian": lambda array: array.astype(array.dtype.newbyteorder(">")),
    "read-only": lambda array: np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape),
    "Fortran order": np.asfortranarray,
}


def fit_tiles(convert):
    meshes = [WALL_TILESET.plain(tile.slot) for tile in WALL_TILESET.tiles]
    models = [(convert(mesh.positions * 2), convert(triangles(mesh).astype(np.uint32))) for mesh in meshes]
    return WALL_TILESET.fitted(models, convert(np.arange(2)))


def label_tiles(convert):
    skin = convert(POSITIONS / 4), convert(FACES.astype(np.uint32)), convert(np.zeros(4, np.uint32))
    return made(("a", "? ? ? ?")).labelled([skin], ["stone"])


CALLS = {
    "mask": lambda convert: ms.maze(mask=convert(MASK)),
    "bool mask": lambda convert: ms.maze(mask=convert(MASK > 0)),
    "mesh": lambda convert: ms.maze_on_mesh(convert(POSITIONS), convert(FACES)),
    "face_starts": lambda convert: ms.maze_on_mesh(
        convert(POSITIONS.astype(float)), convert(FACES.ravel()), face_starts=convert(np.arange(0, 12, 3))
    ),
    "pixels": lambda convert: ms.from_pixels(convert(PIXELS)),
    "wide pixels": lambda convert: ms.from_pixels(convert(PIXELS.astype(np.int32))),
    "rasterize": lambda convert: ms.rasterize(convert(TRIANGLES), 9).tolist(),
    "digests": lambda convert: ms.digests(convert(np.arange(99, dtype=np.uint8))),
    "keep": lambda convert: ms.tilemap(
        MAP_TILESET, width=3, height=2, keep=convert(np.array([[0, 1, -1], [1, 1, 0]]))
    ).variants.tolist(),
    "through": lambda convert: ms.maze(through=convert(np.array([(0, 0), (5, 9), (19, 19)]))),
    "pair": lambda convert: ms.maze(start=convert(np.array([2, 3]))),
    "point": lambda convert: ms.maze().with_ends_near(start=convert(np.array([6.0, 8.0, 0.0]))),
    "fitted": fit_tiles,
    "labelled": label_tiles,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("convert", MEMORY_LAYOUTS.values(), ids=MEMORY_LAYOUTS)
def test_memory_layout_does_not_change_the_result(call, convert):
    assert call(convert) == call(np.copy)


def test_any_nonzero_value_in_a_mask_is_true():
    image = Image.fromarray((255 * MASK).astype(np.uint8)).convert("1")
    assert np.asarray(image).view(np.uint8).max() == 255
    expected = ms.maze(mask=MASK.tolist())
    assert expected.cell_count == 12
    for mask in image, np.asarray(image), (2 * MASK).astype(np.uint8).view(bool), 256 * MASK, -1e-300 * MASK:
        assert ms.maze(mask=mask) == expected


def replace_first(array, value, dtype):
    changed = array.astype(dtype)
    changed.flat[0] = value
    return changed


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("call", "expectation"),
    [
        (
            lambda: ms.maze(mask=replace_first(MASK, np.nan, float)),
            raises_error("invalid_parameter", mentions=["NaN"]),
        ),
        (
            lambda: ms.maze(mask=MASK.astype(complex)),
            raises_error("invalid_parameter", parameters=["mask"]),
        ),
        (
            lambda: ms.maze(mask=[[1, 1], [1]]),
            raises_error("invalid_parameter", parameters=["mask"]),
        ),
        (
            lambda: ms.from_pixels(replace_first(PIXELS, 256, ">u2")),
            raises_error("invalid_parameter", mentions=[0, 255, 256]),
        ),
        (
            lambda: ms.from_pixels(replace_first(PIXELS, -1, int)),
            raises_error("invalid_parameter", mentions=[0, 255, -1]),
        ),
        (lambda: ms.from_pixels(PIXELS[:0]), raises_error("limit", mentions=[PIXELS.shape[1], 0])),
        (
            lambda: ms.maze_on_mesh(replace_first(POSITIONS, np.nan, float), FACES),
            raises_error("invalid_parameter", mentions=[0]),
        ),
        (
            lambda: ms.maze_on_mesh(replace_first(POSITIONS, 1e300, float), FACES),
            raises_error("invalid_parameter", mentions=[1e300]),
        ),
        (
            lambda: ms.maze_on_mesh(POSITIONS, replace_first(FACES, 2**32, int)),
            raises_error("invalid_parameter", mentions=[0, 3]),
        ),
        (
            lambda: ms.maze_on_mesh(POSITIONS, replace_first(FACES, 2**64 - 1, np.uint64)),
            raises_error("invalid_parameter", mentions=[2**64 - 1]),
        ),
        (
            lambda: ms.maze_on_mesh(POSITIONS, replace_first(FACES, 0.5, float)),
            raises_error("invalid_parameter", parameters=["faces", "face_starts"]),
        ),
        (
            lambda: ms.rasterize(replace_first(TRIANGLES, np.nan, float), 9),
            raises_error("invalid_parameter", parameters=["triangles"]),
        ),
        (
            lambda: ms.rasterize(TRIANGLES, 2**70),
            raises_error("invalid_parameter", parameters=["size"], mentions=[2**70]),
        ),
        (
            lambda: WALL_TILESET.inspect([(POSITIONS, replace_first(FACES, 2**32, int))]),
            raises_error("invalid_parameter", mentions=[2**32]),
        ),
        (lambda: WALL_TILESET.fitted([], [-1]), raises_error("invalid_parameter", mentions=[-1])),
        (
            lambda: ms.tilemap(MAP_TILESET, width=1, height=1, keep=np.uint64([[2**63]])),
            raises_error("invalid_parameter", mentions=[2**63]),
        ),
        (lambda: ms.digests(np.arange(3)), raises_error("invalid_parameter", mentions=["uint8"])),
        (
            lambda: ms.maze().with_ends_near(goal=np.full(3, np.nan)),
            raises_error("invalid_parameter", parameters=["goal"], mentions=["NaN"]),
        ),
        (
            lambda: ms.maze().route_line(height=np.nan),
            raises_error("invalid_parameter", parameters=["height"], mentions=["NaN"]),
        ),
    ],
)
def test_invalid_values_raise_error(call, expectation):
    with expectation:
        call()
