"""Meshes and placements as the solids of manifold3d."""

import manifold3d
import numpy as np


def triangles(mesh):
    faces = np.split(mesh.corner_verts, mesh.face_starts[1:])
    return np.array([(face[0], face[n - 1], face[n]) for face in faces for n in range(2, len(face))]).reshape(
        -1, 3
    )


def solid(mesh):
    """Overlapping blocks become one body."""
    if not len(mesh.positions):
        return manifold3d.Manifold()
    whole = manifold3d.Manifold(manifold3d.Mesh(mesh.positions, triangles(mesh).astype(np.uint32)))
    assert whole.status() == manifold3d.Error.NoError
    return union(whole.decompose())


def union(parts):
    return manifold3d.Manifold.batch_boolean(list(parts), manifold3d.OpType.Add)


def assembled(tileset, placed):
    """A maze that is dressed in the plain pieces of a set."""
    pieces = [solid(tileset.plain(tile.slot)) for tile in tileset.tiles]
    rows = zip(placed.tiles, placed.positions, placed.rotations, placed.scales, placed.mirrored, strict=True)
    return union(
        pieces[tile]
        .scale(scale * (-1 if mirrored else 1, 1, 1))
        .rotate((0, 0, round(np.degrees(turn), 3)))
        .translate(at)
        for tile, at, turn, scale, mirrored in rows
    ) + solid(placed.infill)
