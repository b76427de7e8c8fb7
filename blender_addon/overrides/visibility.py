"""Hides objects for a view setting or a bake, and shows them again without undoing the user's own choice."""

import bpy


def is_disabled_by_user(obj: bpy.types.Object) -> bool:
    """Whether the user, rather than the add-on, has disabled the object in renders."""
    return bool(obj.hide_render and not (obj.mazesmith.hidden_by_bake or obj.mazesmith.hidden_by_view))


def get_renderable_objects(view_layer: bpy.types.ViewLayer) -> set[bpy.types.Object]:
    """Returns the objects of the collections that are neither excluded nor disabled in renders."""
    objects: set[bpy.types.Object] = set()
    stack = [view_layer.layer_collection]
    while stack:
        layer = stack.pop()
        if not layer.collection.hide_render:
            objects.update(() if layer.exclude else layer.collection.objects)
            stack.extend(layer.children)
    return objects


def set_hidden_by_view(obj: bpy.types.Object, is_hidden: bool) -> None:
    data = obj.mazesmith
    if data.hidden_by_view == is_hidden or (is_hidden and (obj.hide_viewport or is_disabled_by_user(obj))):
        return
    data.hidden_by_view = obj.hide_viewport = is_hidden
    obj.hide_render = is_hidden or data.hidden_by_bake


def set_hidden_by_bake(view_layer: bpy.types.ViewLayer, owner: bpy.types.Object, is_hidden: bool) -> None:
    """Hides or shows `owner` and its descendants, in the viewport and in renders."""
    layer_objects = set(view_layer.objects)
    for obj in [owner, *owner.children_recursive]:
        if obj.library or obj.type == "CAMERA":
            continue
        data = obj.mazesmith
        if obj == owner or not is_disabled_by_user(obj):
            data.hidden_by_bake = is_hidden
            obj.hide_render = is_hidden or data.hidden_by_view
            if obj in layer_objects:
                obj.hide_set(is_hidden)
