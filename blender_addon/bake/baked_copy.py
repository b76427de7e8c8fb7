"""A bake that is in the scene, which the user may have edited."""

import json
import re

import bpy

from ..overrides.state import get_linked_objects
from .options import OPTIONS

# The end or start of a collider's name, for each engine.
COLLIDER_NAME = re.compile(r"^UCX_|(-convcolonly|_Collider)(\.\d+)?$")
# The custom property of the collection that a bake has created.
COLLECTION_TAG = "mazesmith_bake"


def find_root(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """Returns the empty of the bake that an object is, or is a descendant of."""
    while obj is not None and obj.mazesmith.kind not in ("BAKE", "MAZE", "TILEMAP"):
        obj = obj.parent
    return obj if obj is not None and obj.mazesmith.kind == "BAKE" else None


def mark_root(root: bpy.types.Object, source: bpy.types.Object, operator: bpy.types.Operator) -> None:
    data = root.mazesmith
    root.users_collection[0][COLLECTION_TAG] = True
    data.kind, data.baked_from = "BAKE", source
    data.baked_options = json.dumps({name: getattr(operator, name) for name in OPTIONS})


def get_options(root: bpy.types.Object) -> dict[str, object]:
    """Returns the options that the bake was made with. A bake of format version 1 recorded none."""
    return dict(json.loads(root.mazesmith.baked_options or "{}"))


def collect_objects(root: bpy.types.Object) -> list[bpy.types.Object]:
    """Returns the objects under the root, and those that the user has added to the bake's collection."""
    objects = dict.fromkeys([root, *root.children_recursive])
    for collection in root.users_collection:
        # A bake of format version 1 has no tag.
        if collection.get(COLLECTION_TAG) or collection.name == root.name:
            objects |= dict.fromkeys(collection.all_objects)
    linked = get_linked_objects()
    # Colliders are disabled in renders too, but belong in the file.
    return [
        obj for obj in objects if obj in linked and (not obj.hide_render or COLLIDER_NAME.search(obj.name))
    ]
