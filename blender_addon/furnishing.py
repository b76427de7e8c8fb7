"""The door frames and the props of a dungeon."""

import json
from typing import Any

import bpy
import numpy as np

import mazesmith as ms

from . import fields, materials, mesh_data, parts
from .graph import Graph
from .overrides import mesh_parts, prop_points
from .overrides.prop_points import ROLE, TURN
from .overrides.space import MeshSpace
from .overrides.state import EditState
from .recipe import ROLES


def build_door_frames(layout: ms.Layout, space: MeshSpace) -> mesh_data.Arrays | None:
    frames = layout.door_frames(**space.look)
    return mesh_data.of_mesh(frames, frames.materials, with_data=False) if len(frames.positions) else None


def update_door_frames(state: EditState, layout: ms.Layout, space: MeshSpace, *, is_tiled: bool) -> None:
    """A tile set has door frames of its own."""
    is_enabled = state.owner.mazesmith.dungeon.door_frames and not is_tiled
    arrays = build_door_frames(layout, space) if is_enabled else None
    digest = mesh_parts.get_geometry_digest(arrays["position"][2]) if arrays else ""
    if (obj := mesh_parts.apply(state, "DOORS", arrays, digest)) and not obj.data.materials:
        for name in "Door", "Locked Door":
            obj.data.materials.append(materials.get(name))


def _get_prop_collections(dungeon: bpy.types.Object) -> list[bpy.types.Collection | None]:
    return [getattr(dungeon.mazesmith.dungeon, f"{role}_props") for role in ROLES]


def scatter_props(
    dungeon: bpy.types.Object, layout: ms.Layout, look: dict[str, Any], *, is_sequential: bool
) -> prop_points.Records:
    """Returns the props of the roles that have a collection."""
    settings = dungeon.mazesmith.dungeon
    props = layout.scatter(
        density=fields.as_typed(settings.density), seed=settings.prop_seed, sequential=is_sequential, **look
    )
    has_collection = np.array([collection is not None for collection in _get_prop_collections(dungeon)])
    return prop_points.build_records(props, has_collection[props.roles], is_sequential=is_sequential)


def update_props(state: EditState, layout: ms.Layout, space: MeshSpace) -> None:
    collections = _get_prop_collections(state.owner)
    if not any(collections):
        mesh_parts.apply(state, "PROPS", None, "")
        return
    previous = [obj for obj in state.objects.values() if obj.mazesmith.kind == "PROPS"]
    is_sequential = any(obj.mazesmith.element.is_sequential for obj in previous)
    generated = scatter_props(state.owner, layout, space.all_floors_look, is_sequential=is_sequential)
    records = prop_points.apply_overrides(state, generated, space)
    digest = mesh_parts.get_geometry_digest(generated["position"])
    if obj := mesh_parts.apply(state, "PROPS", prop_points.to_arrays(records), digest):
        obj.mazesmith.element.prop_records = records.tobytes()
        obj.mazesmith.element.is_sequential = is_sequential
        _instance_props(obj, collections, state.owner.mazesmith.dungeon.prop_seed)


def _instance_props(
    owner: bpy.types.Object, collections: list[bpy.types.Collection | None], seed: int
) -> None:
    """Each child of a role's collection is one prop, which keeps its own rotation and scale."""
    modifier = parts.modifier(owner, parts.PROPS_TAG) or owner.modifiers.new("Props", "NODES")
    # The group is rebuilt only when these change, since the user may have edited it.
    inputs_key = json.dumps([seed, *(collection and collection.name_full for collection in collections)])
    if modifier.node_group and modifier.node_group[parts.PROPS_TAG] == inputs_key:
        return
    if not modifier.node_group or modifier.node_group.users > 1:
        modifier.node_group = Graph.new_tree(owner.name)
    modifier.node_group[parts.PROPS_TAG] = inputs_key
    graph, placed = Graph(modifier.node_group), []
    turn = graph.add("ShaderNodeCombineXYZ", {"Z": graph.attribute(TURN, "FLOAT")})
    choice = graph.add("FunctionNodeRandomValue", {"Min": 0, "Max": 9999, "Seed": seed}, data_type="INT")
    for number, collection in enumerate(collections):
        if collection:
            children = graph.add(
                "GeometryNodeCollectionInfo", {"Collection": collection, "Separate Children": True}
            )
            # Only their height is kept, so that props may stand anywhere in the scene.
            height = graph.vectors("MULTIPLY", graph.add("GeometryNodeInputPosition"), (0, 0, 1))
            inputs: dict[str | int, Any] = {
                "Points": graph.geometry,
                "Selection": graph.compare(graph.attribute(ROLE, "INT"), "EQUAL", number),
                "Instance": graph.add("GeometryNodeSetPosition", {"Geometry": children, "Position": height}),
                "Pick Instance": True,
                "Instance Index": choice,
                "Rotation": turn,
            }
            placed.append(graph.add("GeometryNodeInstanceOnPoints", inputs))
    graph.finish(graph.add("GeometryNodeJoinGeometry", {0: placed}))
