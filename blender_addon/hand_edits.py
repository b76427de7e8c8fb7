"""Tells whether a mesh is still exactly what was built."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

import mazesmith as ms

from . import mesh_data

# Selecting and hiding are ways to look at a mesh, not work on it.
VIEW_STATE = (".select_", ".hide_", ".uv_select_", ".vs.", ".es.")
# Blender adds these on its own, in Edit Mode for one, with nothing set.
BLANK_AT_TIMES = (".pn.", ".uv_seam", "uv_seam", "sharp_edge")


def _digests(*arrays: NDArray[Any]) -> list[int]:
    return ms.digests(*(values.ravel().view(np.uint8) for values in arrays))


def digest(values: NDArray[Any]) -> int:
    return _digests(values)[0]


def fingerprint(arrays: dict[str, NDArray[Any]], meanwhile: Callable[[], None]) -> str:
    """Hashes the arrays. Large ones are hashed on another core while `meanwhile` runs."""
    if sum(values.nbytes for values in arrays.values()) < 1 << 24:
        meanwhile()
        digests = _digests(*arrays.values())
    else:
        with ThreadPoolExecutor(1) as pool:
            hashing = pool.submit(_digests, *arrays.values())
            meanwhile()
            digests = hashing.result()
    return json.dumps(dict(zip(arrays, digests, strict=True)))


def fingerprint_of(mesh: Any) -> str:
    """Of a mesh as Blender has it, with whatever that has worked out itself."""
    names = {
        mesh_data.FACE_STARTS,
        *(own.name for own in mesh.attributes if not own.name.startswith(VIEW_STATE)),
    }
    arrays = {name: values for name in sorted(names) if (values := mesh_data.read(mesh, name)) is not None}
    return fingerprint({name: values for name, values in arrays.items() if len(values)}, lambda: None)


def _sculpted(obj: Any) -> list[Any]:
    return [own for own in obj.modifiers if own.type == "MULTIRES" and own.total_levels]


def discard(obj: Any) -> None:
    """Takes away the work that new geometry would not replace."""
    if obj.data.shape_keys:
        obj.shape_key_clear()
    for modifier in _sculpted(obj):
        obj.modifiers.remove(modifier)


def found(obj: Any) -> bool:
    mesh = obj.data
    if (
        obj.vertex_groups
        or mesh.shape_keys
        or mesh.has_custom_normals
        or mesh.skin_vertices
        or _sculpted(obj)
    ):
        return True
    built = json.loads(obj.mazesmith.fingerprint)
    for name in {attribute.name for attribute in mesh.attributes} - set(built):
        if not name.startswith(VIEW_STATE) and len(mesh.attributes[name].data) and not _is_blank(mesh, name):
            return True
    return any(
        (values := mesh_data.read(mesh, name)) is None or digest(values) != known
        for name, known in built.items()
    )


def _is_blank(mesh: Any, name: str) -> bool:
    return (
        name.startswith(BLANK_AT_TIMES)
        and (values := mesh_data.read(mesh, name)) is not None
        and not values.any()
    )
