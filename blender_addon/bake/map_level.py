"""The baked copy of a tile map, which has tiles but no layout."""

import bpy
from mathutils import Matrix

import mazesmith as ms

from .. import evaluation
from ..maps import instances
from .level import Level, Piece


class MapLevel(Level):
    def _read(self, collision: str) -> list[ms.Mesh]:
        if collision != "NONE":
            raise ms.Error("A tile map has no walls to make colliders from; switch Collision off")
        self.modifier, self.cell_size = (
            instances.modifier_of(self.maze),
            self.maze.mazesmith.tilemap.cell_size,
        )
        self.tileset = instances.objects(self.maze)
        if not all(self.tileset):
            raise ms.Error("One of the map's tiles was deleted; click Regenerate first")
        return []

    def _pieces(self) -> list[Piece]:
        pieces = []
        for obj in self.tileset:
            source = self.workshop.scratch.hold(bpy.data.collections.new("Tile"))
            for member in instances.members(obj):
                source.objects.link(member)
            fit = Matrix.Translation(-evaluation.world(obj).translation)
            pieces.append(Piece(source, fit, obj.name, "is disabled in viewports" * obj.hide_viewport))
        return pieces

    def _add_markers(self) -> dict[bpy.types.Object, bpy.types.Object]:
        """A map has no start and no goal."""
        return {}
