"""Writes a collection as binary glTF."""

import json
import struct
from pathlib import Path

import bpy

# The file's magic, version and length, then the length and type of its first chunk, which is JSON.
HEADER = struct.Struct("<4sIII4s")


def write_glb(collection: bpy.types.Collection, path: Path) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        collection=collection.name,
        use_active_scene=True,
        export_extras=True,
        export_lights=True,
        export_import_convert_lighting_mode="COMPAT",
        export_apply=True,
        export_animations=False,
    )
    path.write_bytes(_remove_addon_data(path.read_bytes()))


def _remove_addon_data(data: bytes) -> bytes:
    """The exporter takes the add-on's own data, the scene's included, for custom properties."""
    magic, version, _, json_length, chunk_type = HEADER.unpack_from(data)
    json_end = HEADER.size + json_length
    document = json.loads(data[HEADER.size : json_end])
    for kind in "scenes", "nodes", "meshes", "materials":
        for item in document.get(kind, ()):
            extras = item.pop("extras", {})
            if user_extras := {
                name: value for name, value in extras.items() if not name.startswith("mazesmith")
            }:
                item["extras"] = user_extras
    text = json.dumps(document, separators=(",", ":"), ensure_ascii=False).encode()
    text += b" " * (-len(text) % 4)
    file_length = len(data) - json_length + len(text)
    return HEADER.pack(magic, version, file_length, len(text), chunk_type) + text + data[json_end:]
