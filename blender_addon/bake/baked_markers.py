"""The markers that go into a bake, with the user's edits applied."""

from typing import NamedTuple

import bpy
from mathutils import Matrix, Quaternion, Vector

import mazesmith as ms

from .. import dungeon_markers, elements, markers, parts, stored
from ..overrides.marker_objects import has_generated_name
from ..overrides.model import CustomProperties
from ..overrides.space import MeshSpace
from ..overrides.state import EditState


class BakedMarker(NamedTuple):
    name: str
    # In mesh space.
    matrix: Matrix
    properties: CustomProperties
    # The marker's object in the scene, if it has one.
    source: bpy.types.Object | None


def collect_markers(owner: bpy.types.Object) -> list[BakedMarker]:
    """Raises `ms.Error` if the edits leave a dungeon that cannot be finished."""
    state, layout, space = (
        elements.capture(owner).state,
        stored.get_layout(owner),
        MeshSpace.from_owner(owner),
    )
    collect = _collect_dungeon_markers if len(layout.room_roles) else _collect_endpoints
    return [
        marker._replace(name=marker.source.name[:30])
        if marker.source and not has_generated_name(marker.source)
        else marker
        for marker in collect(state, layout, space)
    ]


def _collect_dungeon_markers(state: EditState, layout: ms.Layout, space: MeshSpace) -> list[BakedMarker]:
    generated = dungeon_markers.describe_markers(state, layout, space)
    if error := dungeon_markers.check_edits(state, layout, space, generated):
        raise ms.Error(error)
    baked = []
    for marker in generated:
        override, source = state.get_override(marker.id), state.objects.get(marker.id)
        if override.is_deleted or not space.is_level_visible(marker.get_level(override)):
            continue
        is_constrained = source and source.constraints
        matrix = (
            dungeon_markers.get_evaluated_matrix(state, source, space)
            if is_constrained
            else marker.get_matrix(override, space)
        )
        baked.append(
            BakedMarker(marker.label.replace(" ", ""), matrix, marker.get_properties(override), source)
        )
    return baked


def _collect_endpoints(state: EditState, layout: ms.Layout, space: MeshSpace) -> list[BakedMarker]:
    """The start and the goal stand on the floor, in the middle of the cells that the route ends in."""
    layout = layout.with_ends_near(*markers.moved(state.owner), **space.look)
    baked = []
    for (kind, element_id), cell in zip(
        markers.ELEMENT_IDS.items(), (layout.start, layout.goal), strict=True
    ):
        override = state.get_override(element_id)
        if override.is_deleted:
            continue
        position, up = map(Vector, layout.locate(cell, **space.look))
        rotation = Quaternion(override.rotation) if override.rotation else markers.get_upright_rotation(up)
        properties = {"marker": kind.lower(), "cell": cell} | override.properties
        matrix = Matrix.LocRotScale(position, rotation, override.scale)
        baked.append(BakedMarker(parts.KINDS[kind], matrix, properties, state.objects.get(element_id)))
    return baked
