"""The add-on's one depsgraph handler, which passes each update on to its listeners.

Once a listener has removed a data-block, reading `depsgraph.updates` crashes Blender. So the updates are
read once, before any listener runs, and listeners never see the depsgraph.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import bpy


@dataclass(frozen=True)
class ObjectChange:
    obj: bpy.types.Object
    is_transform: bool
    is_geometry: bool


@dataclass(frozen=True)
class SceneChanges:
    scene: bpy.types.Scene
    objects: list[ObjectChange]
    has_collection_changes: bool


Listener = Callable[[SceneChanges], None]

listeners: list[Listener] = []


def _exists(obj: bpy.types.Object) -> bool:
    try:
        return bool(obj.name)
    except ReferenceError:
        return False


def _notify_listeners(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    objects = [
        ObjectChange(update.id.original, update.is_updated_transform, update.is_updated_geometry)
        for update in depsgraph.updates
        if isinstance(update.id, bpy.types.Object)
    ]
    changes = SceneChanges(scene, objects, depsgraph.id_type_updated("COLLECTION"))
    for listener in listeners:
        listener(replace(changes, objects=[change for change in objects if _exists(change.obj)]))


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(bpy.app.handlers.persistent(_notify_listeners))


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_notify_listeners)
