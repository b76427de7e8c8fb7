"""Writes a maze's mesh, as the user has modified it, to STL, OBJ or glTF."""

from pathlib import Path

import bpy
import numpy as np

import mazesmith as ms

from . import evaluation, maze_object, mesh_data
from .bake import baked_copy
from .bake.engine_file import get_unit_scale
from .tiles import nodes

METERS_PER_MILLIMETER = 0.001


def get_file_scale(scene: bpy.types.Scene, file_format: str, *, is_marble: bool) -> float:
    """Returns the factor from mesh units to file units. Only glTF has units, which are meters."""
    if file_format != "GLB":
        return 1.0
    return METERS_PER_MILLIMETER if is_marble else get_unit_scale(scene)


def check_source(context: bpy.types.Context) -> None:
    """Raises `ms.Error` if a bake is selected, since a mesh file would hold the hidden maze instead."""
    if baked_copy.find_root(context.active_object):
        raise ms.Error(
            "A bake is selected. Use Export for Engine, or click Show the Maze to export that instead"
        )


def is_modified(maze: bpy.types.Object) -> bool:
    """Whether the object differs from the mesh that its layout gives, by hand edits, modifiers or scale."""
    tile_modifier = nodes.modifier_of(maze)
    has_modifiers = any(modifier.show_viewport and modifier != tile_modifier for modifier in maze.modifiers)
    return has_modifiers or tuple(maze.scale) != (1, 1, 1) or maze_object.note_hand_edits(maze)


def save_object(maze: bpy.types.Object, path: Path, file_format: str, file_scale: float) -> None:
    """Writes the evaluated mesh with the object's scale, but without its location and rotation."""
    if maze_object.built(maze).tiles:
        raise ms.Error(
            f"{file_format} holds the plain mesh, and this maze has modified tiles. Use Export for Engine"
        )
    with evaluation.evaluated(maze) as evaluated:
        mesh = evaluated.to_mesh()
        try:
            corners = np.empty((len(mesh.loop_triangles), 3), np.int32)
            materials = np.empty(len(corners), np.int32)
            mesh.loop_triangles.foreach_get("loops", corners.ravel())
            mesh.loop_triangles.foreach_get("material_index", materials)
            positions = mesh_data.vectors(mesh) * np.array(maze.scale * file_scale, np.float32)
            corner_verts, uvs = (
                np.empty(len(mesh.loops), np.int32),
                np.zeros((len(mesh.loops), 2), np.float32),
            )
            mesh.loops.foreach_get("vertex_index", corner_verts)
            if mesh.uv_layers.active:
                mesh.uv_layers.active.uv.foreach_get("vector", uvs.ravel())
        finally:
            evaluated.to_mesh_clear()
    if np.prod(maze.scale) < 0:
        corners = corners[:, ::-1]
    ms.save_triangles(path, positions, corner_verts[corners], uvs[corners], materials, file_format)
