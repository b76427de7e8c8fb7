"""Writes baked objects to a file for a game engine."""

import contextlib
import tempfile
from pathlib import Path

import bpy
from mathutils import Matrix

import mazesmith as ms

from .. import blend_files, evaluation
from .fbx import write_fbx
from .glb import write_glb
from .lights import convert_light

SUFFIXES = (".glb", ".fbx")


def get_unit_scale(scene: bpy.types.Scene) -> float:
    """Returns the meters in one of the scene's units."""
    return float(scene.unit_settings.scale_length if scene.unit_settings.system != "NONE" else 1)


def _set_temporarily(stack: contextlib.ExitStack, target: object, name: str, value: object) -> None:
    stack.callback(setattr, target, name, getattr(target, name))
    setattr(target, name, value)


def _transform_temporarily(stack: contextlib.ExitStack, obj: bpy.types.Object, transform: Matrix) -> None:
    """Applies `transform` to an object in world space, until `stack` closes."""
    world = evaluation.world(obj)
    for name in "location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale":
        stack.callback(setattr, obj, name, tuple(getattr(obj, name)))
    if obj.parent:
        stack.callback(setattr, obj, "matrix_parent_inverse", obj.matrix_parent_inverse.copy())
        _set_temporarily(stack, obj, "parent", None)
    obj.matrix_basis = transform @ world


def write_level(
    context: bpy.types.Context, root: bpy.types.Object, objects: list[bpy.types.Object], path: Path
) -> None:
    """Writes `objects` in meters, with `root` at the origin. The scene is left as it was."""
    unit_scale, is_fbx = get_unit_scale(context.scene), path.suffix.lower() == ".fbx"
    # The FBX exporter converts the scene's units itself, and the glTF exporter ignores them.
    transform = Matrix.Scale(1 if is_fbx else unit_scale, 4) @ Matrix.Translation(
        -evaluation.world(root).translation
    )
    with contextlib.ExitStack() as stack:
        directory = stack.enter_context(tempfile.TemporaryDirectory(dir=path.parent))
        stack.enter_context(blend_files.for_a_moment())
        collection = bpy.data.collections.new("Mazesmith Export")
        context.scene.collection.children.link(collection)
        lights: dict[bpy.types.Light, bpy.types.Light] = {}
        exported = set(objects)
        for obj in objects:
            collection.objects.link(obj)
            if obj.parent not in exported:
                _transform_temporarily(stack, obj, transform)
            if obj.type == "LIGHT":
                if obj.data not in lights:
                    lights[obj.data] = convert_light(obj.data, unit_scale, is_fbx=is_fbx)
                _set_temporarily(stack, obj, "data", lights[obj.data])
        context.view_layer.update()

        unfinished = Path(directory, path.stem + path.suffix.lower()).absolute()
        try:
            (write_fbx if is_fbx else write_glb)(collection, unfinished)
        except (AttributeError, RuntimeError) as error:
            cause = str(error).strip().splitlines()[-1]
            raise ms.Error(f"Blender's own exporter is switched off or failed: {cause}") from None
        unfinished.replace(path)
