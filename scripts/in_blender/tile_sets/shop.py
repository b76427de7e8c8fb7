"""Tools to model pieces with, and to put them in a set."""

import contextlib
import importlib
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

import mazesmith as ms

Span = Sequence[float]


def span(width: float, middle: float = 0) -> Span:
    return middle - width / 2, middle + width / 2


def turn(degrees: float, axis: str = "Z") -> Any:
    return Matrix.Rotation(math.radians(degrees), 4, axis)


def move(x: float = 0, y: float = 0, z: float = 0) -> Any:
    return Matrix.Translation((x, y, z))


class Piece:
    """A mesh in the making. Textures are projected along the axes, once a cell."""

    def __init__(self, cell: float, seed: str) -> None:
        self.cell, self.random, self.matrix = cell, random.Random(seed), Matrix()
        self.mesh = bmesh.new()
        self.uvs = self.mesh.loops.layers.uv.new("UVMap")
        self.materials: list[Any] = []
        self.lights: list[tuple[Any, Span, float]] = []

    @contextlib.contextmanager
    def at(self, matrix: Any) -> Iterator[None]:
        before, self.matrix = self.matrix, self.matrix @ matrix
        yield
        self.matrix = before

    def add(
        self,
        points: Sequence[Any],
        faces: Sequence[Sequence[int]],
        material: Any,
        *,
        smooth: bool = False,
        apart: bool = False,
    ) -> None:
        """`material` may be a list with one for each face. `apart` cuts the texture from a random place."""
        vertices = [self.mesh.verts.new(self.matrix @ Vector(point)) for point in points]
        shift = Vector((self.random.random(), self.random.random())) if apart else Vector((0.5, 0.5))
        for index, corners in enumerate(faces):
            own = material[index] if isinstance(material, list) else material
            if own not in self.materials:
                self.materials.append(own)
            face = self.mesh.faces.new(
                [vertices[corner] for corner in corners][:: -1 if self.matrix.is_negative else 1]
            )
            face.material_index, face.smooth = self.materials.index(own), smooth
            face.normal_update()
            axis = max(range(3), key=lambda axis: abs(face.normal[axis]) + 0.01 * axis)
            for loop in face.loops:
                x, y, z = loop.vert.co / self.cell
                loop[self.uvs].uv = Vector([(y, z - 0.5), (x, z - 0.5), (x, y)][axis]) + shift

    def box(
        self,
        x: Span,
        y: Span,
        z: Span,
        material: Any,
        bevel: float = 0,
        *,
        rough: float = 0,
        apart: bool = False,
    ) -> None:
        """`rough` moves each vertex by up to that much."""
        shape = bmesh.new()
        for vertex in bmesh.ops.create_cube(shape, size=1)["verts"]:
            vertex.co = [sorted(own)[part > 0] for own, part in zip((x, y, z), vertex.co, strict=True)]
        if bevel:
            shape.normal_update()
            bmesh.ops.bevel(shape, geom=list(shape.edges), offset=bevel, affect="EDGES")
        self.shape(shape, material, rough, apart=apart or bool(rough))

    def shape(self, shape: Any, material: Any, rough: float = 0, **options: bool) -> None:
        shape.verts.index_update()
        points = [
            vertex.co + Vector([self.random.uniform(-rough, rough) for _ in range(3)])
            for vertex in shape.verts
        ]
        self.add(
            points, [[vertex.index for vertex in face.verts] for face in shape.faces], material, **options
        )
        shape.free()

    def prism(
        self, outline: Sequence[Span], y: Span, material: Any, bevel: float = 0, rough: float = 0
    ) -> None:
        """An outline in x and z, drawn out along y."""
        shape = bmesh.new()
        front, back = ([shape.verts.new((x, depth, z)) for x, z in outline] for depth in y)
        for corners in [
            front,
            back,
            *([front[n - 1], front[n], back[n], back[n - 1]] for n in range(len(outline))),
        ]:
            shape.faces.new(corners)
        bmesh.ops.recalc_face_normals(shape, faces=list(shape.faces))
        if bevel:
            bmesh.ops.bevel(shape, geom=list(shape.edges), offset=bevel, affect="EDGES")
        self.shape(shape, material, rough, apart=bool(rough))

    def lathe(self, profile: Sequence[Span], material: Any, sides: int = 10, *, smooth: bool = True) -> None:
        """Radii and heights, from the bottom up, turned about z."""
        angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
        points = [
            (radius * math.cos(angle), radius * math.sin(angle), z)
            for radius, z in profile
            for angle in angles
        ]
        rings = [[ring * sides + side for side in range(sides)] for ring in range(len(profile))]
        faces = [
            [low[n - 1], low[n], high[n], high[n - 1]]
            for low, high in itertools.pairwise(rings)
            for n in range(sides)
        ]
        self.add(points, [*faces, rings[0][::-1], rings[-1]], material, smooth=smooth)

    def rod(self, start: Span, end: Span, radius: float, material: Any, sides: int = 6) -> None:
        line = Vector(end) - Vector(start)
        with self.at(move(*start) @ line.to_track_quat("Z", "Y").to_matrix().to_4x4()):
            self.lathe([(radius, 0), (radius, line.length)], material, sides)

    def ball(self, at: Span, size: Span, material: Any, detail: int = 1, rough: float = 0) -> None:
        shape = bmesh.new()
        bmesh.ops.create_icosphere(
            shape, subdivisions=detail, radius=1, matrix=Matrix.LocRotScale(at, None, size)
        )
        self.shape(shape, material, rough, smooth=not rough, apart=True)

    def light(self, at: Span, color: Span, watts: float) -> None:
        self.lights.append((self.matrix @ Vector(at), color, watts))


class Set:
    def __init__(
        self, name: str, scheme: str, cell: float, height: float, thickness: float, slab: float
    ) -> None:
        self.addon = {
            part: importlib.import_module(f"bl_ext.user_default.mazesmith.tiles.{part}")
            for part in ("sets", "guides")
        }
        self.tileset = self.addon["sets"].new(name, ms.TileSet.starter(scheme))
        self.data = data = self.tileset.mazesmith
        data.cell_size, data.wall_height, data.wall_thickness, data.floor_thickness = (
            cell,
            height,
            thickness,
            slab,
        )
        data.author, data.license = "Mazesmith", "CC0-1.0"

    @contextlib.contextmanager
    def piece(
        self, slot: str, name: str = "", weight: float = 1, *, spin: bool = False, mirror: bool = False
    ) -> Iterator[Piece]:
        name = f"{self.tileset.name.split()[-1]} {slot.replace('_', ' ').title()} {name}".strip()
        piece = Piece(self.data.cell_size, name)
        yield piece
        source, mesh = bpy.data.collections.new(name), bpy.data.meshes.new(name)
        source.instance_offset = next(self.addon["guides"].free_places(self.tileset))
        piece.mesh.to_mesh(mesh)
        for material in piece.materials:
            mesh.materials.append(material)
        obj = bpy.data.objects.new(name, mesh)
        obj.location = source.instance_offset
        source.objects.link(obj)
        for at, color, watts in piece.lights:
            light = bpy.data.objects.new(f"{name} Light", bpy.data.lights.new(f"{name} Light", "POINT"))
            light.data.color, light.data.energy, light.data.shadow_soft_size = color, watts, 0.08
            light.parent, light.location = obj, at
            source.objects.link(light)
        added = self.addon["sets"].add_piece(self.tileset, slot.upper(), source)
        added.weight, added.spin, added.mirror = weight, spin, mirror

    def slab(self, piece: Piece, material: Any) -> None:
        square = span(self.data.cell_size / (2 if self.data.scheme == "BLOCKS" else 1))
        piece.box(square, square, (-self.data.floor_thickness, 0), material)

    def steps(self, piece: Piece, material: Any, count: int, nosing: Any = None, rough: float = 0) -> None:
        data = self.data
        width, rise = data.cell_size - data.wall_thickness, data.wall_height + data.floor_thickness
        run = data.cell_size if data.scheme == "BLOCKS" else width
        for step in range(count):
            front, top = run * (step / count - 0.5), rise * (step + 1) / count
            back = front + run / count
            piece.box(
                span(width),
                (front + 0.02, back + 0.02 * (step + 1 < count)),
                (0, top - 0.07),
                material,
                apart=bool(rough),
            )
            piece.box(
                span(width),
                (front, back + 0.03 * (step + 1 < count)),
                (top - 0.08, top),
                material,
                0.015,
                rough=rough,
            )
            if nosing:
                piece.box(
                    span(0.4 * width), (front - 0.006, front + 0.025), (top - 0.03, top + 0.004), nosing
                )

    def rim(self, piece: Piece, material: Any) -> None:
        """The floor round a stair's opening."""
        outer, inner = self.data.cell_size / 2, (self.data.cell_size - self.data.wall_thickness) / 2
        for side in range(4):
            with piece.at(turn(90 * side)):
                piece.box((inner, outer), (-inner, outer), (-self.data.floor_thickness, 0), material)

    def finish(self) -> Any:
        self.addon["sets"].open_for_editing(bpy.context, self.tileset)
        return self.tileset
