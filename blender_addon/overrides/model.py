"""The `Override` record, and how it is stored in a .blend file."""

import dataclasses
from dataclasses import dataclass, field
from typing import NamedTuple

import bpy
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty
from idprop.types import IDPropertyArray, IDPropertyGroup

CustomProperties = dict[str, object]


class LayoutPoint(NamedTuple):
    """A position that does not depend on the cell size, the wall height or the spread."""

    # In cell units.
    x: float
    y: float
    level: int
    # Above the surface of the floor, in mesh units.
    height: float


@dataclass
class Override:
    """The user's changes to one element. A transform channel that is None follows the generator."""

    position: LayoutPoint | None = None
    # A quaternion.
    rotation: tuple[float, ...] | None = None
    scale: tuple[float, ...] | None = None
    properties: CustomProperties = field(default_factory=dict)
    removed_properties: list[str] = field(default_factory=list)
    is_deleted: bool = False
    # The user created the element, so it exists whatever the generator gives.
    is_added: bool = False
    # The element's object must be kept even while it is not generated, since it holds what the fields above
    # cannot: an edited mesh, children, constraints or keyframes.
    has_edited_object: bool = False
    label: str = field(default="", compare=False)
    is_orphan: bool = field(default=False, compare=False)

    def __bool__(self) -> bool:
        return self != NO_CHANGES

    def describe_changes(self) -> str:
        changes = {
            "deleted": self.is_deleted,
            "added": self.is_added,
            "moved": self.position is not None and not self.is_added,
            "rotated": self.rotation is not None,
            "scaled": self.scale is not None,
            "custom properties": bool(self.properties or self.removed_properties) and not self.is_added,
            "edited": self.has_edited_object,
        }
        return (
            "deleted" if self.is_deleted else ", ".join(name for name, applies in changes.items() if applies)
        )


NO_CHANGES = Override()
_VECTOR_FIELDS = ("position", "rotation", "scale")
_SCALAR_FIELDS = ("is_deleted", "is_added", "has_edited_object", "label", "is_orphan")


class StoredOverride(bpy.types.PropertyGroup):
    """An `Override`, named by its element's ID. Custom properties keep their types as ID properties."""

    __annotations__ = {
        "position": FloatVectorProperty(size=4),
        "rotation": FloatVectorProperty(size=4),
        "scale": FloatVectorProperty(size=3),
        "is_deleted": BoolProperty(),
        "is_added": BoolProperty(),
        "has_edited_object": BoolProperty(),
        "label": StringProperty(),
        "is_orphan": BoolProperty(),
    }


class ElementData(bpy.types.PropertyGroup):
    """What was last generated for a child object. Edits are the differences from it."""

    __annotations__ = {
        "id": StringProperty(),
        "label": StringProperty(),
        # The name that the object had then, which tells it from its duplicates.
        "object_name": StringProperty(),
        # A marker's generated rotation, custom properties (as JSON) and size. `placed` holds its position.
        "rotation": FloatVectorProperty(size=4),
        "properties": StringProperty(),
        "display_size": FloatProperty(),
        # A digest of the generated geometry of a mesh part, and the points of a props object.
        "geometry_digest": StringProperty(),
        # Whether a props object from format version 1 keeps the arrangement that it had there.
        "is_sequential": BoolProperty(),
        "prop_records": StringProperty(subtype="BYTE_STRING"),
        # The floor of one of the user's own objects, and the z at which that floor was determined.
        "level": IntProperty(),
        "level_z": FloatProperty(),
        "is_marker_copy": BoolProperty(),
    }


def _to_python(value: object) -> object:
    """Copies an ID property's value, which otherwise refers to memory that Blender may free."""
    if isinstance(value, IDPropertyGroup):
        return value.to_dict()
    if isinstance(value, IDPropertyArray):
        return value.to_list()
    return [_to_python(item) for item in value] if isinstance(value, list) else value


def get_custom_properties(obj: bpy.types.Object) -> CustomProperties:
    """Omits the settings of add-ons, which Blender 4 lists as custom properties."""
    class_attributes = vars(bpy.types.Object)
    return {
        name: _to_python(value)
        for name, value in obj.items()
        if not (name in class_attributes and name in obj.bl_rna.properties)
    }


def read_override(item: StoredOverride) -> Override:
    position, rotation, scale = (
        tuple(getattr(item, name)) if item.is_property_set(name) else None for name in _VECTOR_FIELDS
    )
    return Override(
        position=LayoutPoint(position[0], position[1], int(position[2]), position[3]) if position else None,
        rotation=rotation,
        scale=scale,
        properties=item["properties"].to_dict(),
        removed_properties=list(item["removed_properties"]),
        **{name: getattr(item, name) for name in _SCALAR_FIELDS},
    )


def load_overrides(owner: bpy.types.Object) -> dict[str, Override]:
    return {item.name: read_override(item) for item in owner.mazesmith.overrides}


def save_overrides(owner: bpy.types.Object, overrides: dict[str, Override]) -> None:
    items = owner.mazesmith.overrides
    items.clear()
    for element_id, override in overrides.items():
        item = items.add()
        item.name = element_id
        item["properties"] = override.properties
        item["removed_properties"] = dict.fromkeys(override.removed_properties, True)
        for name in (*_VECTOR_FIELDS, *_SCALAR_FIELDS):
            if (value := getattr(override, name)) is not None:
                setattr(item, name, value)


def copy_overrides(overrides: dict[str, Override]) -> dict[str, Override]:
    """Returns the overrides that apply to a copy of the owner that has none of its child objects."""
    copies = {name: dataclasses.replace(item, has_edited_object=False) for name, item in overrides.items()}
    return {element_id: override for element_id, override in copies.items() if override}
