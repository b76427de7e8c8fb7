"""Hands the pieces' geometry to the library, to have them fitted or checked."""

import math
from collections.abc import Sequence
from typing import Any

from mathutils import Matrix

import mazesmith as ms

from .. import evaluation, mesh_data, updates
from ..mesh_data import Model
from ..scratch import Scratch
from . import model


class Examined:
    """A set as it is now. The library only tries quarter turns, so a piece askew is squared up first."""

    def __init__(self, tileset: Any) -> None:
        self.tileset, self.pieces = tileset, list(tileset.mazesmith.pieces)
        self.squares = [_squaring(piece) for piece in self.pieces]
        description = model.described(tileset)
        for tile, piece, square in zip(description["tiles"], self.pieces, self.squares, strict=True):
            tile.update(name=model.label(piece), fit=model.to_fit(model.fit(piece) @ square.inverted()))
        self.described = model.parsed(description)
        parts: list[list[Model]] = [[] for _ in self.pieces]
        with Scratch() as scratch:
            for index, obj, matrix in scratch.contents([piece.source for piece in self.pieces]):
                if obj.type == "MESH":
                    parts[index].append(_triangles(obj, self.squares[index] @ matrix))
        self.models = [mesh_data.joined(own) for own in parts]

    def matrix(self, number: int, fit: model.Fit) -> Any:
        return model.to_matrix(fit) @ self.squares[number]

    def _take_fits(self, fitted: ms.TileSet, numbers: Sequence[int]) -> None:
        tiles = fitted.tiles
        for number in numbers:
            model.set_fit(self.pieces[number], self.matrix(number, tiles[number].fit))

    def fit(self, numbers: Sequence[int]) -> None:
        self._take_fits(self.described.fitted(self.models, numbers), numbers)

    def measure(self) -> list[int]:
        """Takes the set's sizes from its pieces, and fits them all. Returns those that do not belong."""
        measured = self.described.measured(self.models)
        with updates.paused():
            for size in model.SIZES:
                setattr(self.tileset.mazesmith, size, measured.look()[size])
        self._take_fits(measured, range(len(self.pieces)))
        return [
            number
            for number, tile in enumerate(measured.tiles)
            if self.pieces[number].source and not tile.weight
        ]


def _squaring(piece: Any) -> Any:
    objects = list(piece.source.all_objects) if model.is_kit(piece) else []
    roots = [obj for obj in objects if obj.parent not in objects]
    yaw = math.remainder(evaluation.world(roots[0]).to_euler().z, math.pi / 2) if len(roots) == 1 else 0
    return Matrix.Rotation(-yaw if abs(yaw) > 1e-3 else 0, 4, "Z")


def _triangles(obj: Any, matrix: Any) -> Model:
    positions, triangles, _ = mesh_data.triangles(obj, matrix)
    # Blender shows a mirrored object with its faces the right way out.
    return positions, triangles[:, ::-1] if matrix.is_negative else triangles


def report(tileset: Any) -> None:
    """Stores the set's problems for the panel."""
    examined, data = Examined(tileset), tileset.mazesmith
    found = examined.described.inspect(examined.models)
    data.problems.clear()
    for problem in found:
        entry = data.problems.add()
        entry.defect, entry.side, entry.text = problem.defect, problem.side, problem.text
        first = next(
            n
            for n, piece in enumerate(examined.pieces)
            if piece.slot.lower() == problem.slot and not piece.removed
        )
        entry.piece = first if problem.tile is None else problem.tile
        if problem.defect == "missing" and model.is_filled(examined.pieces[entry.piece]):
            entry.text = model.disabled(examined.pieces[entry.piece]) or entry.text
        entry.has_fix = problem.fix is not None
        if problem.fix:
            entry.fix = [part for row in examined.matrix(entry.piece, problem.fix) for part in row]
    data.is_tested = True


def fix(tileset: Any, problems: Sequence[Any]) -> None:
    for problem in problems:
        rows = [problem.fix[first : first + 4] for first in range(0, 16, 4)]
        model.set_fit(tileset.mazesmith.pieces[problem.piece], Matrix(rows))
    report(tileset)
