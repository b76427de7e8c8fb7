"""Builds the baked copy of a maze: its meshes, lights, markers and collision, under one empty."""

import itertools
from collections import defaultdict
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector, kdtree

import mazesmith as ms

from .. import compat, evaluation, maze_object, mesh_data, parts
from ..direction import route
from ..mesh_data import ROTATION, SCALE, TILE
from ..overrides import marker_objects, mesh_frame, visibility
from ..overrides.model import get_custom_properties
from ..overrides.state import get_linked_objects
from ..scratch import Scratch
from ..tiles import model, nodes
from .baked_markers import collect_markers
from .instances import BYTES_PER_FACE, MAX_FACES, has_node_modifier, is_attachment, realize_instances
from .meshes import MIRROR, Workshop

MOST_OBJECTS = 100_000
MOST_CHUNKS = 10_000


def _free_name(maze: Any) -> str:
    """Engines match colliders to meshes by name, so no name may get a number added by Blender."""
    stem = bpy.path.clean_name(maze.name)[:24]
    names = (f"{stem}_Baked{count if count > 1 else ''}" for count in itertools.count(1))
    taken = "\n".join([*bpy.data.objects.keys(), *bpy.data.collections.keys(), ""])
    return next(name for name in names if f"{name}_" not in taken and f"{name}\n" not in taken)


def _upright(matrix: Any) -> Any:
    """The same place and z axis, without a mirror."""
    return matrix @ MIRROR if matrix.is_negative else matrix


def _get_residual(matrix: Matrix) -> Matrix | None:
    """Returns any mirror and shear that an object's upright transform lacks, for its mesh to carry."""
    residual = Matrix.LocRotScale(*_upright(matrix).decompose()).inverted_safe() @ matrix
    return None if np.allclose(residual.to_3x3(), np.identity(3), atol=1e-4) else residual.to_3x3().to_4x4()


def _check_count(count: int, limit: int, what: str, advice: str) -> None:
    if count > limit:
        raise ms.Error(f"The bake would have {count:,} {what}, and may have {limit:,}; {advice}")


class Piece(NamedTuple):
    source: Any
    fit: Any
    label: str
    # Why it shows nothing although it has objects, or an empty string.
    fault: str


class Level:
    """Nothing is added to the scene: `collection` holds the result, and `root` is the parent of it all."""

    tileset: Any

    def __init__(self, maze: Any, mode: str, chunk_size: float, collision: str) -> None:
        self.maze, self.name = maze, _free_name(maze)
        # Constraints and bone parents are read from the evaluated scene.
        bpy.context.view_layer.update()
        hulls = self._read(collision)
        # A mirrored maze is baked as its mirror image, so that no scale is negative.
        world = evaluation.world(maze)
        self.flip = MIRROR if world.is_negative else Matrix()
        # From the space of the layout's markers and colliders to that of the root.
        self.from_layout = self.flip @ mesh_frame.find_frame(maze)
        self.collection = bpy.data.collections.new(self.name)
        self.attachment_numbers = itertools.count()
        self.root: Any = None
        self.root = self._add(bpy.data.objects.new(self.name, None), world @ self.flip)
        marker_objects.write_properties(self.root, get_custom_properties(maze))
        with Scratch() as scratch:
            self.workshop = Workshop(scratch)
            # The markers come first, since they may refuse the level.
            marker_copies = self._add_markers()
            owners = self._add_geometry(mode, chunk_size)
            self._add_children(marker_copies)
        self._add_collision(hulls, collision, owners)

    def _read(self, collision: str) -> list[ms.Mesh]:
        """Takes note of what the maze is made of, and returns its colliders."""
        maze, self.request = self.maze, maze_object.built(self.maze)
        self.tileset = maze.mazesmith.settings.tileset if self.request.tiles else None
        modifier = nodes.modifier_of(maze)
        if self.request.tiles and not (
            self.tileset and modifier and modifier.node_group == self.tileset.mazesmith.nodes
        ):
            raise ms.Error("The maze has lost its tile set or its Tiles modifier; click Regenerate first")
        self.modifier, self.cell_size = modifier, self.request.look["cell_size"]
        self.layout = maze_object.layout_of(maze)
        hulls = (
            self.layout.collision(self.request.tileset(), **self.request.look, **self.request.dressing())
            if collision != "NONE"
            else []
        )
        _check_count(len(hulls), MOST_OBJECTS, "colliders", "switch Collision off")
        return hulls

    @property
    def has_own_nodes(self) -> bool:
        return any(
            own.type == "NODES" and own.show_viewport and own != self.modifier for own in self.maze.modifiers
        )

    def _pieces(self) -> list[Piece]:
        return [
            Piece(
                own.source,
                model.fit(own),
                model.label(own),
                model.disabled(own) if model.is_filled(own) else "",
            )
            for own in self.tileset.mazesmith.pieces
        ]

    def _add(self, obj: Any, matrix: Any = None, parent: Any = None) -> Any:
        obj.parent, obj.matrix_parent_inverse = parent or self.root, Matrix()
        obj.matrix_basis = matrix or Matrix()
        self.collection.objects.link(obj)
        return obj

    def _add_mesh(self, mesh: Any, name: str) -> Any:
        return self._add(
            bpy.data.objects.new(name, self.workshop.finished(mesh, name, is_tiled=bool(self.tileset)))
        )

    def _placements(self, count: int) -> tuple[Any, Any, Any, Any]:
        """Tiles, positions, rotations and scales as the maze's mesh holds them, work by hand included."""
        mesh = self.maze.data
        found = [mesh_data.read(mesh, name) for name in (TILE, "position", ROTATION, SCALE)]
        tiles, positions, rotations, scales = (np.empty(0) if values is None else values for values in found)
        if not self.tileset or self.has_own_nodes or any(values is None for values in found):
            return (
                np.empty(0, np.int32),
                np.empty((0, 3), np.float32),
                np.empty(0, np.float32),
                np.empty((0, 3), np.float32),
            )
        kept, side = (tiles >= 0) & (tiles < count), self.flip[0][0]
        flip = np.array([side, 1, 1], np.float32)
        return (
            tiles[kept],
            positions.reshape(-1, 3)[kept] * flip,
            rotations[kept] * side,
            scales.reshape(-1, 3)[kept] * flip,
        )

    def _add_geometry(self, mode: str, chunk_size: float) -> list[Any]:
        """Returns the objects that colliders may belong to."""
        workshop, pieces = self.workshop, self._pieces() if self.tileset else []
        tiles, positions, rotations, scales = self._placements(len(pieces))
        meshes, extras = defaultdict(list), defaultdict(list)
        used = np.unique(tiles).tolist()
        for index, obj, matrix in workshop.scratch.contents([pieces[number].source for number in used]):
            matrix = pieces[used[index]].fit @ matrix
            if obj.type == "MESH" and obj.data.polygons:
                meshes[used[index]].append(workshop.copy_of(obj, matrix))
            elif is_attachment(obj.original):
                extras[used[index]].append((obj.original, matrix))
        for number in set(used) - set(meshes):
            if pieces[number].fault:
                raise ms.Error(f"The piece {pieces[number].label} {pieces[number].fault}")
        with evaluation.evaluated(self.maze) as evaluated:
            infill = workshop.copy_of(evaluated, self.flip)
        if self.has_own_nodes and (instanced := self._realize_instances(self.maze, self.flip, Matrix())):
            infill = workshop.joined([infill, instanced])

        # A mirrored tile has a mesh of its own.
        joined = {number: workshop.joined(own) for number, own in meshes.items()}
        solid = np.isin(tiles, list(joined))
        kinds, variants = np.unique(2 * tiles[solid] + (scales[solid, 0] < 0), return_inverse=True)
        shapes = [workshop.mirrored(joined[kind // 2]) if kind % 2 else joined[kind // 2] for kind in kinds]
        count = sum(len(own) * int((tiles == number).sum()) for number, own in extras.items())
        _check_count(
            count + len(variants) * (mode == "LINKED"),
            MOST_OBJECTS,
            "objects",
            "use One Mesh or Chunks, and fewer lights",
        )

        def placed(index: int, scale: Any) -> Any:
            return Matrix.LocRotScale(positions[index], Matrix.Rotation(rotations[index], 3, "Z"), scale)

        for index in np.flatnonzero(np.isin(tiles, list(extras))).tolist():
            for original, matrix in extras[tiles[index]]:
                self._add_copy(
                    original,
                    placed(index, scales[index]) @ matrix,
                    f"{original.name[:24]}_{next(self.attachment_numbers)}",
                )

        if mode == "LINKED":
            for kind, shape in zip(kinds, shapes, strict=True):
                name = pieces[kind // 2].label.replace(" ", "") + "_Mirrored" * int(kind % 2)
                workshop.finished(shape, f"{self.name}_{name}", is_tiled=True)
            objects = [
                self._add(
                    bpy.data.objects.new(f"{shapes[variant].name}_{index}", shapes[variant]),
                    placed(index, abs(scales[index])),
                )
                for index, variant in zip(np.flatnonzero(solid).tolist(), variants, strict=True)
            ]
            return [self._add_mesh(infill, f"{self.name}_Mesh")] if infill.polygons else objects[:1]

        faces = int(np.array([len(shape.polygons) for shape in shapes], np.int64)[variants].sum())
        _check_count(faces, MAX_FACES, "faces", "use Linked Objects")
        mesh_data.ensure_bytes(BYTES_PER_FACE * faces)
        cell, chunk = self.cell_size, chunk_size if mode == "CHUNKS" else None
        if chunk and len(corners := mesh_data.vectors(self.maze.data)):
            _check_count(
                int(np.ceil(np.ptp(corners[:, :2], axis=0) / chunk).prod()),
                MOST_CHUNKS,
                "chunks",
                "make them larger",
            )
        points = workshop.scratch.hold(bpy.data.meshes.new("Points"))
        mesh_data.write(
            points, mesh_data.of_points(variants, positions[solid], rotations[solid], abs(scales[solid]))
        )
        welded = workshop.welded(shapes, points, infill, cell, chunk) if shapes or chunk else [infill]
        names = (
            (f"{self.name}_Chunk{number}" for number in itertools.count()) if chunk else [f"{self.name}_Mesh"]
        )
        return [self._add_mesh(mesh, name) for mesh, name in zip(welded, names, strict=False)]

    def _realize_instances(
        self, obj: bpy.types.Object, transform: Matrix, parent_matrix: Matrix
    ) -> bpy.types.Mesh | None:
        """Returns the mesh of what `obj` instances, and adds its lights relative to `parent_matrix`."""
        mesh, attachments = realize_instances(self.workshop, obj, transform)
        _check_count(len(attachments), MOST_OBJECTS, "instanced lights and empties", "use fewer of them")
        for original, matrix in attachments:
            self._add_copy(
                original, parent_matrix @ matrix, f"{original.name[:24]}_{next(self.attachment_numbers)}"
            )
        return mesh

    def _add_copy(self, original: Any, matrix: Any, name: str) -> Any:
        copy = original.copy()
        copy.name = f"{self.name}_{name}"
        copy.property_unset("mazesmith")
        compat.remove_shadow_properties(copy)
        copy.hide_render = copy.hide_viewport = False
        copy.constraints.clear()
        copy.animation_data_clear()
        copy.delta_location, copy.delta_rotation_euler, copy.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
        copy.parent_type = "OBJECT"
        if copy.type == "MESH" and (residual := _get_residual(matrix)):
            copy.data = copy.data.copy()
            copy.data.transform(residual)
            if residual.is_negative:
                copy.data.flip_normals()
        return self._add(copy, _upright(matrix))

    def _add_markers(self) -> dict[bpy.types.Object, bpy.types.Object]:
        """Returns the copy of each marker that has an object in the scene."""
        markers, copies = collect_markers(self.maze), {}
        _check_count(len(markers), MOST_OBJECTS, "markers", "bake one floor at a time")
        for marker in markers:
            matrix = self.from_layout @ marker.matrix
            if marker.source:
                copy = copies[marker.source] = self._add_copy(marker.source, matrix, marker.name)
            else:
                copy = self._add(bpy.data.objects.new(f"{self.name}_{marker.name}", None), _upright(matrix))
            marker_objects.write_properties(copy, marker.properties)
        return copies

    def _is_exported(self, child: bpy.types.Object) -> bool:
        """Whether a descendant of the maze is level content, and neither hidden nor a visual aid."""
        data = child.mazesmith
        is_own_part = child.parent == self.maze and data.kind in parts.KINDS
        is_content = (
            (data.kind in ("DOORS", "PROPS") and bool(child.data.vertices))
            if is_own_part
            else route.TAG not in child
        )
        return is_content and not (data.hidden_by_view or visibility.is_disabled_by_user(child))

    def _add_children(self, marker_copies: dict[bpy.types.Object, bpy.types.Object]) -> None:
        """Adds the door frames, the props, and whatever the user has parented to the maze or to a marker."""
        to_root = self.flip @ evaluation.world(self.maze).inverted_safe()
        # Each copy, with its matrix relative to the root.
        copies = {source: (copy, copy.matrix_basis.copy()) for source, copy in marker_copies.items()}
        present = visibility.get_renderable_objects(bpy.context.view_layer)
        # If the maze's own collection is switched off, its children are not omitted for that.
        present = present if self.maze in present else set(get_linked_objects())
        for child in self.maze.children_recursive:
            if child in marker_copies:
                self._add_instances(child, marker_copies[child], Matrix())
            elif child in present and self._is_exported(child):
                matrix = to_root @ evaluation.world(child)
                is_props = child.mazesmith.kind == "PROPS" and child.parent == self.maze
                copy = self._add_copy(child, matrix, "Props" if is_props else child.name[:30])
                if child.mazesmith.kind != "NONE" and child.data:
                    # The add-on rewrites this mesh, and the bake must not change with it.
                    copy.data = copy.data.copy()
                self._add_instances(child, copy, _get_residual(matrix) or Matrix())
                copies[child] = copy, copy.matrix_basis.copy()
                if child.parent in copies:
                    copy.parent, parent_matrix = copies[child.parent]
                    copy.matrix_basis = parent_matrix.inverted_safe() @ copy.matrix_basis

    def _add_instances(self, original: bpy.types.Object, copy: bpy.types.Object, residual: Matrix) -> None:
        """Replaces the instances of `copy` by a mesh, since Blender's exporters omit them."""
        is_procedural = original.type == "MESH" and has_node_modifier(original)
        if not is_procedural and original.instance_type != "COLLECTION":
            return
        mesh = self._realize_instances(original, residual, copy.matrix_basis)
        if not is_procedural:
            copy.instance_type, copy.instance_collection = "NONE", None
            if mesh:
                self._add_mesh(mesh, f"{copy.name}_Mesh").parent = copy
            return
        with evaluation.evaluated(original) as evaluated:
            own_mesh = self.workshop.copy_of(evaluated, residual)
        joined = self.workshop.joined([mesh, own_mesh] if mesh and own_mesh.polygons else [mesh or own_mesh])
        if copy.data != original.data:
            self.workshop.scratch.hold(copy.data)
        copy.modifiers.clear()
        copy.data = self.workshop.finished(joined, copy.name, is_tiled=False)
        for slot in copy.material_slots:
            slot.link = "DATA"

    def _add_collision(self, hulls: list[ms.Mesh], engine: str, owners: list[Any]) -> None:
        if not (hulls and owners):
            return
        if engine == "UNREAL" and owners[0].data.users > 1:
            # Unreal gives colliders to a mesh, and every object that shares it would get them.
            owners[0].data = owners[0].data.copy()
        middles = kdtree.KDTree(len(owners))
        for index, owner in enumerate(owners):
            corners = mesh_data.vectors(owner.data)
            middles.insert((corners.min(axis=0) + corners.max(axis=0)) / 2, index)
        middles.balance()
        counts: dict[int, Any] = defaultdict(itertools.count)
        for hull in hulls:
            index = middles.find(self.from_layout @ Vector(hull.positions.mean(axis=0)))[1]
            stem = f"{owners[index].name}_{next(counts[index]):02}"
            name = {"UNREAL": f"UCX_{stem}", "GODOT": f"{stem}-convcolonly", "UNITY": f"{stem}_Collider"}[
                engine
            ]
            mesh = bpy.data.meshes.new(name)
            mesh_data.write(mesh, mesh_data.of_shape(hull))
            if self.from_layout != Matrix():
                mesh.transform(self.from_layout)
            if self.from_layout.is_negative:
                mesh.flip_normals()
            owner = owners[index] if owners[index].matrix_basis == Matrix() else None
            collider = self._add(
                bpy.data.objects.new(name, mesh), parent=owner if engine == "UNITY" else None
            )
            collider.display_type, collider.hide_render = "WIRE", True
