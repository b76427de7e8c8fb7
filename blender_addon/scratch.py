"""A scene that exists for a moment, to evaluate things in without touching the user's."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import bpy


class Scratch:
    """Whatever it holds at the end is removed."""

    def __enter__(self) -> Self:
        self.scene = bpy.data.scenes.new("Mazesmith Scratch")
        self.scene.frame_current = bpy.context.scene.frame_current
        self.held = {self.scene}
        return self

    def __exit__(self, *_: object) -> None:
        bpy.data.batch_remove(self.held)

    def hold(self, block: Any) -> Any:
        self.held.add(block)
        return block

    def add(self, data: Any, name: str = "Scratch") -> Any:
        obj = self.hold(bpy.data.objects.new(name, data))
        self.scene.collection.objects.link(obj)
        return obj

    def get_depsgraph(self) -> bpy.types.Depsgraph:
        with bpy.context.temp_override(scene=self.scene, view_layer=self.scene.view_layers[0]):
            return bpy.context.evaluated_depsgraph_get()

    def instances(self, owners: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """Everything that some of its objects instance, each with its owner's index. Use each at once."""
        indices = {owner: index for index, owner in enumerate(owners)}
        for instance in self.get_depsgraph().object_instances:
            if instance.is_instance and instance.parent.original in indices:
                yield indices[instance.parent.original], instance

    def contents(self, collections: Sequence[Any]) -> Iterator[tuple[int, Any, Any]]:
        """What each collection renders as: its index, an evaluated object, and that one's matrix."""
        owners = [self.add(None) for _ in collections]
        for owner, collection in zip(owners, collections, strict=True):
            owner.instance_type, owner.instance_collection = "COLLECTION", collection
        for index, instance in self.instances(owners):
            if not instance.object.original.hide_render:
                yield index, instance.object, instance.matrix_world.copy()
