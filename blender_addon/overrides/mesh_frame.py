"""Detects a transform that was applied to the whole mesh of a maze, as by Set Origin or Apply Scale.

Blender compensates the children for it, so they stay aligned with the mesh but not with the layout. The
mesh's frame is the matrix from the generated coordinates to the current ones.
"""

import json

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

# The vertices that are extreme along these directions are sampled. They are rarely coplanar.
DIRECTIONS = np.array([(x, y, z) for x in (-1, 1) for y in (-1.1, 1.1) for z in (-100, 100)], np.float32)
MAX_CANDIDATE_COUNT = 1024


def record_samples(owner: bpy.types.Object, positions: NDArray[np.float32]) -> None:
    """Stores a few of the generated vertex `positions`, and resets the frame."""
    stride = len(positions) // MAX_CANDIDATE_COUNT + 1
    indices = (
        np.unique((positions[::stride] @ DIRECTIONS.T).argmax(axis=0)) * stride if len(positions) else []
    )
    owner.mazesmith.vertex_samples = json.dumps(
        [[int(index), *positions[index].tolist()] for index in indices]
    )
    owner.mazesmith.property_unset("mesh_frame")


def find_frame(owner: bpy.types.Object) -> Matrix:
    """Fits an affine matrix to the samples. If later edits have displaced them, the stored frame applies."""
    samples = np.array(json.loads(owner.mazesmith.vertex_samples or "[]")).reshape(-1, 4)
    indices, generated, vertices = samples[:, 0].astype(int).tolist(), samples[:, 1:], owner.data.vertices
    if len(indices) <= 4 or max(indices) >= len(vertices):
        return _get_stored_frame(owner)
    displacements = np.array([vertices[index].co for index in indices]) - generated
    if not displacements.any():
        return Matrix()
    homogeneous = np.column_stack([generated, np.ones(len(indices))])
    solution = np.linalg.lstsq(homogeneous, displacements, rcond=None)[0]
    tolerance = 1e-5 * np.abs([generated, displacements]).max()
    if np.abs(homogeneous @ solution - displacements).max() > tolerance:
        return _get_stored_frame(owner)
    return Matrix(np.identity(4) + np.vstack([solution.T, np.zeros(4)]))


def _get_stored_frame(owner: bpy.types.Object) -> Matrix:
    data = owner.mazesmith
    return data.mesh_frame.copy() if data.is_property_set("mesh_frame") else Matrix()


def store_frame(owner: bpy.types.Object, frame: Matrix) -> None:
    if frame != _get_stored_frame(owner):
        owner.mazesmith.mesh_frame = frame
