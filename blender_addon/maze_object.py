"""Creates, finds and rebuilds the objects that are mazes."""

import json
from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from . import (
    curves,
    elements,
    hand_edits,
    markers,
    masks,
    materials,
    mesh_data,
    parts,
    stored,
    surfaces,
    updates,
    viewport,
)
from .direction import animation, route
from .overrides import mesh_frame, visibility
from .recipe import ROLES, Request, Values, is_fixed, shape_of, traits
from .stored import FORMAT_VERSION as FORMAT_VERSION
from .tiles import nodes

# A larger maze is measured on request.
MOST_MEASURED_CELLS = 250_000


def find(obj: Any, kind: str = "MAZE") -> Any:
    """The maze that an object is or belongs to, or None."""
    if obj is not None and obj.mazesmith.kind in parts.KINDS:
        obj = obj.parent
    elif obj is not None and obj.type == "CURVE":
        scene = bpy.context.scene
        obj = next(
            iter(
                drawn_by(
                    obj, [obj.parent] if obj.parent else scene.objects if scene and obj.users > 1 else ()
                )
            ),
            None,
        )
    elif obj is not None and obj.mazesmith.kind == "BAKE":
        obj = obj.mazesmith.baked_from
        obj = obj if obj is not None and obj.users_collection else None
    return obj if obj is not None and obj.type == "MESH" and obj.mazesmith.kind == kind else None


def drawn_by(curve: Any, objects: Any) -> list[Any]:
    """Those of the objects that are mazes whose route follows a curve."""
    return [
        obj for obj in objects if obj.mazesmith.kind == "MAZE" and obj.mazesmith.maze.route_curve == curve
    ]


def new(name: str, collection: Any, palette: str) -> Any:
    """An object that is to become a maze."""
    maze = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    materials.use_palette(maze.data, palette)
    collection.objects.link(maze)
    return maze


def add(
    context: Any,
    name: str,
    settings: Any,
    request: Request,
    layout: ms.Layout,
    geometry: Any,
    *,
    is_fixed: bool = False,
) -> Any:
    """A new maze in the active collection, with a copy of these settings."""
    mesh_data.ensure_room(geometry)
    maze = new(
        name, context.scene.collection if context.collection.library else context.collection, settings.palette
    )
    maze.mazesmith.family = settings.family.upper()
    updates.copy_settings(settings, maze.mazesmith.settings)
    if is_fixed:
        fix(maze, layout)
    else:
        maze.mazesmith.pins = getattr(settings.id_data.mazesmith, "pins", "[]")
    rebuild(maze, request, layout, geometry)
    return maze


def fix(maze: Any, layout: ms.Layout) -> None:
    """From now on the maze keeps this layout, whatever its recipe says."""
    maze.mazesmith.fixed = json.dumps(traits(layout))


def adopt(maze: Any, layout: ms.Layout) -> None:
    """Builds a maze from a layout that comes from no recipe."""
    fix(maze, layout)
    request = Request.of(maze.mazesmith.settings)
    rebuild(maze, request, *request.job(layout).result())


def layout_of(maze: Any) -> ms.Layout:
    return stored.get_layout(maze)


def shown_layout(maze: Any) -> ms.Layout:
    """With its ends where the markers are."""
    return layout_of(maze).with_ends_near(*markers.moved(maze), **built(maze).look)


def built(maze: Any) -> Request:
    return stored.get_request(maze)


def is_current(maze: Any) -> bool:
    """Whether the mesh was built from the settings as they are now."""
    data = maze.mazesmith
    return not (data.new_inputs or data.new_ends) and built(maze) == Request.of(data.settings)


def obstacle(maze: Any) -> str:
    """Why a maze cannot be rebuilt now, whatever its settings, or an empty string."""
    if maze.mazesmith.format_version > FORMAT_VERSION:
        return "A newer Mazesmith made this maze. Update to change it"
    if maze.library or maze.override_library:
        return "This maze is linked. Make it local to change it"
    if maze.mode != "OBJECT" or maze.data.is_editmode:
        return "Go to Object Mode to rebuild"
    if bpy.context.mode == "EDIT_MESH" and any(part.mode == "EDIT" for part in parts.of(maze)):
        return "Go to Object Mode to rebuild"
    return ""


def note_hand_edits(maze: Any) -> bool:
    """Looks for work done by hand, and records the answer for the panel."""
    edited = hand_edits.found(maze)
    maze.mazesmith.edited = edited
    return edited


def input_block(settings: Any) -> Any:
    """The object or image that the layout is made from, if there is one."""
    if is_fixed(settings):
        return None
    if shape_of(settings) == "mesh" and settings.marble:
        return None
    if settings.shape == "MESH":
        return settings.source if settings.surface == "OBJECT" else None
    return masks.data_block(settings) if settings.mask_source != "NONE" else None


def new_job(settings: Any, request: Request, moved: markers.Moved = (None, None)) -> ms.Job:
    """Starts on a new layout, with the mask or source mesh as it is now."""
    recipe, mesh = inputs(settings, request)
    return request.job(recipe, mesh=mesh, markers=moved)


def inputs(settings: Any, request: Request) -> tuple[Values, Any]:
    """The keywords of `maze` with the mask, and the source mesh or None."""
    if problem := request.check()[1]:
        raise ms.Error(problem)
    if input_block(settings) == settings.id_data:
        raise ms.Error("A maze cannot be made from itself; choose another object")
    recipe = dict(request.recipe)
    if "mask" in request.inputs:
        recipe["mask"] = masks.read(settings)
        del recipe["height"]
    if "curve" in request.inputs:
        recipe["curve"] = route.points(settings, request.inputs["curve"])
        if isinstance(settings.id_data, bpy.types.Object):
            settings.id_data.mazesmith.curve = str(hand_edits.digest(recipe["curve"]))
    return recipe, surfaces.read(settings) if "surface" in request.inputs else None


def start_job(maze: Any, request: Request, *, reread: bool = False) -> ms.Job:
    """A change of look alone reuses the stored layout, so a saved maze stays the same maze."""
    data = maze.mazesmith
    moved = markers.moved(maze, request)
    is_outdated = (
        data.new_inputs or not built(maze).same_layout(request) or (reread and input_block(data.settings))
    )
    if is_outdated and not data.fixed:
        return new_job(data.settings, request, moved)
    return request.job(layout_of(maze), markers=moved)


def rebuild_now(maze: Any) -> None:
    request = Request.of(maze.mazesmith.settings)
    rebuild(maze, request, *start_job(maze, request).result())


def rebuild(maze: Any, request: Request, layout: ms.Layout, geometry: ms.Mesh | ms.Placements) -> None:
    """Replaces the geometry, and keeps the object, its mesh's name and its materials."""
    mesh_data.ensure_room(geometry)
    layout_bytes = layout.to_bytes()
    edits = elements.capture(maze)
    mesh = own_mesh(maze)
    hand_edits.discard(maze)
    plain = geometry if isinstance(geometry, ms.Mesh) else geometry.infill
    if (plain.colors is not None) != (mesh_data.COLORS in mesh.attributes):
        viewport.show_colors(bpy.context, plain.colors is not None)
    if maze.mazesmith.family == "DUNGEON":
        materials.use_roles(mesh, colored=maze.mazesmith.dungeon.role_colors)
    slots = materials.assign(mesh, plain)
    arrays = (
        mesh_data.of_mesh(plain, slots)
        if isinstance(geometry, ms.Mesh)
        else mesh_data.of_placements(geometry)
    )
    fingerprint = hand_edits.fingerprint(
        {name: values for name, (*_, values) in arrays.items()}, lambda: mesh_data.write(mesh, arrays)
    )
    data = maze.mazesmith
    was_marble = data.built and built(maze).marble
    data.kind, data.format_version = "MAZE", FORMAT_VERSION
    data.layout, data.built, data.pieces = layout_bytes, request.to_json(), layout.piece_count
    data.cells, data.role_counts = (
        layout.cell_count,
        np.bincount(layout.room_roles, minlength=len(ROLES)).tolist(),
    )
    data.fingerprint, data.error, data.fault = fingerprint, "", ""
    # The panel reports an unreachable goal from the measures, which also follow the markers.
    data.remarks = "\n".join(
        str(warning) for warning in layout.warnings if warning.code != "goal_unreachable"
    )
    if request.marble or was_marble:
        # Its mesh is in millimetres.
        maze.delta_scale = (
            0.001 / bpy.context.scene.unit_settings.scale_length if request.marble else 1,
        ) * 3
    data.edited = data.new_inputs = False
    mesh_frame.record_samples(maze, arrays["position"][2])
    # Until the elements are in the new space, a depsgraph update must not read them.
    with updates.paused():
        lock_error = elements.update(edits, layout, request)
    if "curve" in request.inputs and data.maze.route_curve:
        route.fit(maze, request.inputs["curve"])
    _update_derived_parts(maze, layout, lock_error, is_new=True)
    data.new_ends = False


def update_parts(maze: Any) -> None:
    """Brings the markers, curves and default materials into line, for the maze as it was last built."""
    layout = layout_of(maze)
    lock_error = elements.update(elements.capture(maze), layout, built(maze))
    _update_derived_parts(maze, layout, lock_error, is_new=False)


def _update_derived_parts(maze: Any, layout: ms.Layout, lock_error: str, *, is_new: bool) -> None:
    """Updates what follows from the layout and the markers: materials, measures, curves and animation."""
    data, request = maze.mazesmith, built(maze)
    look = request.look
    if is_new or (request.tiles and request.tiles == Request.of(data.settings).tiles):
        nodes.attach(maze, data.settings.tileset if request.tiles else None)
    if materials.differ(maze.data, data.settings.palette):
        materials.use_palette(own_mesh(maze), data.settings.palette)
    if data.family == "DUNGEON" and materials.roles_differ(maze.data, colored=data.dungeon.role_colors):
        materials.use_roles(own_mesh(maze), colored=data.dungeon.role_colors)
    existing, moved = parts.by_kind(maze), markers.moved(maze)
    if any(moved):
        layout = layout.with_ends_near(*moved, **look)
    if is_new or tuple(data.ends) != (layout.start, layout.goal):
        data.stats = ""
        if layout.cell_count <= MOST_MEASURED_CELLS and data.family == "MAZE":
            measure(maze, layout)
    if tuple(data.ends) != (layout.start, layout.goal):
        data.ends = layout.start, layout.goal
        data.new_ends = look["topology"] == "per_cell" or look["distance_color"] or bool(request.marble)
    errors = (
        curves.update(maze, existing, layout, look),
        animation.update(maze, existing, layout, look, is_new=is_new),
    )
    # The panel has its own words for a goal that is cut off.
    is_cut_off = data.pins != "[]" and data.stats and not json.loads(data.stats)["route_length"]
    data.error = "" if is_cut_off else errors[0] or errors[1] or lock_error


def measure(maze: Any, layout: ms.Layout) -> None:
    maze.mazesmith.stats = json.dumps(layout.stats())


def release(maze: Any) -> None:
    """Makes a maze and its parts plain objects."""
    for obj in maze.children_recursive:
        visibility.set_hidden_by_view(obj, False)
    for obj in [maze, *parts.of(maze)]:
        obj.property_unset("mazesmith")


def own_mesh(maze: Any) -> Any:
    if maze.data.library or maze.data.users - maze.data.use_fake_user > 1:
        maze.data = maze.data.copy()
    return maze.data
