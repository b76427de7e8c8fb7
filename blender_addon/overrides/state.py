"""The child objects and overrides of one maze or dungeon, while it is being updated."""

from collections import defaultdict
from collections.abc import Iterator

import bpy

from .. import parts
from . import model, visibility
from .model import NO_CHANGES, Override

# The kinds of object that have elements of their own.
OWNER_KINDS = ("MAZE", "TILEMAP")


def get_linked_objects() -> dict[bpy.types.Object, None]:
    """Returns the objects that are in a collection. A deleted one lives on while anything refers to it."""
    collections = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
    return dict.fromkeys(obj for collection in collections for obj in collection.objects)


class EditState:
    def __init__(self, owner: bpy.types.Object) -> None:
        self.owner = owner
        self.overrides = model.load_overrides(owner)
        # The object of each element that has one, by element ID.
        self.objects: dict[str, bpy.types.Object] = {}
        # The elements whose objects differed from the generated ones when they were read.
        self.edited_ids: set[str] = set()
        # `Object.children` scans every object in the file, so the hierarchy is read once.
        self._children: defaultdict[bpy.types.Object, list[bpy.types.Object]] = defaultdict(list)
        for obj in get_linked_objects():
            if obj.parent:
                self._children[obj.parent].append(obj)
        self._generated_labels: dict[str, str] = {}
        self._visible_ids: list[str] = []
        self._hidden_objects: set[bpy.types.Object] = set()

    def get_children(self, obj: bpy.types.Object) -> list[bpy.types.Object]:
        return self._children.get(obj, [])

    def iter_descendants(self, obj: bpy.types.Object) -> Iterator[bpy.types.Object]:
        """Does not descend into a nested maze, which manages its own children."""
        stack = list(self.get_children(obj))
        while stack:
            child = stack.pop()
            yield child
            if child in self._children and child.mazesmith.kind not in OWNER_KINDS:
                stack.extend(self._children[child])

    def get_override(self, element_id: str) -> Override:
        return self.overrides.get(element_id, NO_CHANGES)

    def set_override(self, element_id: str, override: Override) -> None:
        if override:
            self.overrides[element_id] = override
        else:
            self.overrides.pop(element_id, None)

    def create_object(self, kind: str, data: bpy.types.ID | None, label: str = "") -> bpy.types.Object:
        obj = parts.create(self.owner, kind, data, label)
        self._children[self.owner].append(obj)
        return obj

    def remove_objects(self, objects: list[bpy.types.Object]) -> None:
        if objects:
            removed = set(objects)
            self._children[self.owner] = [obj for obj in self._children[self.owner] if obj not in removed]
            parts.remove(objects)

    def mark_generated(self, element_id: str, label: str) -> None:
        """Records that the element exists, so that its override is no orphan."""
        self._generated_labels[element_id] = label

    def mark_visible(self, element_id: str) -> None:
        """Records that the element has a visible object. If that goes missing, the user has deleted it."""
        self._visible_ids.append(element_id)

    def hide(self, obj: bpy.types.Object, *, with_descendants: bool) -> None:
        self._hidden_objects.add(obj)
        if with_descendants:
            self._hidden_objects.update(self.iter_descendants(obj))

    def commit(self) -> None:
        for element_id, override in self.overrides.items():
            override.is_orphan = element_id not in self._generated_labels
            override.label = self._generated_labels.get(element_id, override.label)
        data = self.owner.mazesmith
        if self.overrides or data.overrides:
            model.save_overrides(self.owner, self.overrides)
        data.visible_element_ids = "\n".join(self._visible_ids)

        # The sidebar follows the active object, and a hidden object cannot be active.
        layer_objects = bpy.context.view_layer.objects
        if layer_objects.active in self._hidden_objects and self.owner.name in layer_objects:
            layer_objects.active = self.owner
        for obj in self.iter_descendants(self.owner):
            visibility.set_hidden_by_view(obj, obj in self._hidden_objects)
