"""Runs in a Blender of its own: makes a draft of a set self-contained, and renders its preview.

The argument is the folder that `export.py` has prepared. The last line printed says what went wrong.
"""

import json
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

PREVIEW_SIZE = 256
PATH_SUBTYPES = "FILE_PATH", "DIR_PATH"


def _overwrite_path(owner: bpy.types.bpy_struct, field: str, path: str) -> None:
    # Blender saves the whole buffer of a path, including the bytes after its terminator.
    setattr(owner, field, "_" * (owner.bl_rna.properties[field].length_max - 1))
    setattr(owner, field, path)


def _list_path_owners(block: bpy.types.ID) -> Iterator[bpy.types.bpy_struct]:
    """Yields a data-block and those of its parts that can have a path property."""
    yield block
    yield from getattr(block, "packed_files", ())
    if isinstance(block, bpy.types.Scene):
        yield block.render
    for modifier in getattr(block, "modifiers", ()):
        yield modifier
        yield from getattr(modifier, "bakes", ())
    tree = block if isinstance(block, bpy.types.NodeTree) else getattr(block, "node_tree", None)
    for node in tree.nodes if tree else ():
        yield node
        yield from node.inputs


def _is_embedded(block: bpy.types.ID) -> bool:
    """Returns whether the .blend holds the contents of the file that the data-block was loaded from."""
    if isinstance(block, bpy.types.Image):
        # `pack` has packed every image that has a file.
        return True
    return isinstance(block, bpy.types.Text) or bool(getattr(block, "packed_file", None))


def _remove_directories(block: bpy.types.ID) -> None:
    """Reduces each path in a data-block to a file name, since a set is shared with other people."""
    # The .blend that the block was appended from.
    if reference := block.library_weak_reference:
        _overwrite_path(reference, "filepath", "")
    for owner in _list_path_owners(block):
        for field in owner.bl_rna.properties:
            if (
                field.type != "STRING"
                or field.subtype not in PATH_SUBTYPES
                or owner.is_property_readonly(field.identifier)
            ):
                continue
            # Setting an image's `filepath` reloads it; `filepath_raw` is the same buffer.
            if isinstance(owner, bpy.types.Image) and field.identifier == "filepath":
                continue
            path = getattr(owner, field.identifier)
            if path and Path(bpy.path.abspath(path)).is_file() and not _is_embedded(block):
                raise ValueError(f'"{block.name}" reads the file {path}, which cannot be packed')
            if path:
                path = f"//textures/{bpy.path.basename(path) or block.name}"
            _overwrite_path(owner, field.identifier, path)


def _clear_map_paths() -> None:
    """Clears the File of each tile map and scene in the set, and error messages, which can quote a path."""

    # The add-on is not loaded here, and from Blender 5.0 on only a registered property is accessible.
    class MapSettings(bpy.types.PropertyGroup):
        __annotations__ = {name: bpy.props.StringProperty() for name in ("file", "file_alias")}

    class OwnerData(bpy.types.PropertyGroup):
        __annotations__ = {
            "error": bpy.props.StringProperty(),
            "map_report": bpy.props.StringProperty(),
            "tilemap": bpy.props.PointerProperty(type=MapSettings),
        }

    bpy.utils.register_class(MapSettings)
    bpy.utils.register_class(OwnerData)
    bpy.types.Object.mazesmith = bpy.props.PointerProperty(type=OwnerData)
    bpy.types.Scene.mazesmith = bpy.props.PointerProperty(type=OwnerData)
    for block in *bpy.data.objects, *bpy.data.scenes:
        if block.is_property_set("mazesmith"):
            for name in "error", "map_report":
                block.mazesmith.property_unset(name)
            for name in "file", "file_alias":
                block.mazesmith.tilemap.property_unset(name)


def pack(work: Path, order: dict[str, Any]) -> None:
    bpy.ops.wm.open_mainfile(filepath=str(work / "draft.blend"), load_ui=False, use_scripts=False)
    sources = [bpy.data.collections[name, None] for name in order["collections"]]
    holder = bpy.data.collections[order["holder"], None]
    for block in bpy.data.user_map():
        if block.is_missing:
            raise ValueError(f'"{block.name}" is missing from {block.library.filepath}')
    bpy.ops.object.make_local(type="ALL")
    for source, name in zip(sources, order["collections"], strict=True):
        source.name = name
    for number, name in enumerate(order["painted"]):
        if image := bpy.data.images.get(name):
            pixels = np.load(work / f"{number}.npy")
            image.scale(pixels.shape[1], pixels.shape[0])
            image.pixels.foreach_set(pixels.ravel())
            image.pack()
    for image in bpy.data.images:
        if image.source in ("MOVIE", "SEQUENCE"):
            raise ValueError(f'the texture "{image.name}" is a film, which cannot be packed')
        if image.source != "GENERATED" and image.type == "IMAGE" and not image.packed_files:
            try:
                image.pack()
            except RuntimeError:
                raise ValueError(f'the texture "{image.name}" is missing from {image.filepath}') from None
    bpy.ops.file.pack_all()
    for block in bpy.data.user_map():
        if not isinstance(block, bpy.types.Library):
            _remove_directories(block)
    _clear_map_paths()
    bpy.data.libraries.write(str(work / "set/pieces.blend"), {holder}, fake_user=True, compress=True)


def _add(name: str, data: Any) -> Any:
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def render(path: Path, preview: dict[str, Any]) -> None:
    scene = bpy.context.scene
    for layer in bpy.context.view_layer.layer_collection.children:
        layer.exclude = True
    for obj in list(scene.collection.objects):
        scene.collection.objects.unlink(obj)
    for name, rows in preview["copies"]:
        if preview["has_collections"]:
            copy = _add("Tile", None)
            copy.instance_type, copy.instance_collection = "COLLECTION", bpy.data.collections[name]
        else:
            scene.collection.objects.link(copy := bpy.data.objects[name].copy())
            copy.parent, copy.hide_render = None, False
        copy.matrix_world = Matrix(rows)
    infill = _add("Infill", bpy.data.meshes.new("Infill"))
    infill.data.from_pydata(preview.get("positions", []), [], preview.get("faces", []))
    infill.data.materials.append(bpy.data.materials.get(preview.get("material", "")))

    middle, width, height = preview["middle"], preview["width"], preview["height"]
    camera = scene.camera = _add("Camera", bpy.data.cameras.new("Camera"))
    camera.rotation_euler = Euler((math.radians(42), 0, math.radians(-35)))
    camera.data.type, camera.data.ortho_scale = "ORTHO", max(width, 0.75 * width + 0.7 * height)
    camera.data.clip_start, camera.data.clip_end = 0.1 * width, 20 * (width + height)
    away = camera.rotation_euler.to_matrix().col[2] * 3 * (width + height)
    camera.location = Vector((middle, middle, height / 2)) + away
    sun = _add("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy, sun.data.angle, sun.rotation_euler = (
        3.0,
        0.2,
        Euler((math.radians(30), 0, math.radians(-70))),
    )
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = 0.6, 0.65, 0.75
    for node in scene.world.node_tree.nodes if scene.world.node_tree else ():
        if node.type == "BACKGROUND":
            node.inputs[0].default_value = (*scene.world.color, 1)

    scene.render.engine, scene.render.film_transparent, scene.render.filepath = "CYCLES", True, str(path)
    scene.render.resolution_x = scene.render.resolution_y = PREVIEW_SIZE
    scene.render.resolution_percentage, scene.view_settings.view_transform = 100, "Standard"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 48, 3, False
    # The picture's metadata would hold the draft's path.
    for field in scene.render.bl_rna.properties:
        if field.identifier.startswith("use_stamp"):
            setattr(scene.render, field.identifier, False)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    try:
        folder = Path(sys.argv[-1])
        given = json.loads((folder / "order.json").read_text())
        pack(folder, given)
        uses = {"material": "".join(given["materials"][-1:]), "has_collections": bool(given["collections"])}
        render(folder / "set/preview.png", given["preview"] | uses)
        (folder / "done").touch()
    except Exception as error:
        print(f"\n{str(error).strip().splitlines()[-1]}", flush=True)
    # Blender would print more, and as a module it can hang while Python shuts down.
    os._exit(0)
