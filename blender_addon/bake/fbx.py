"""Writes a collection as binary FBX."""

import struct
from collections.abc import Callable
from pathlib import Path

import bpy

# Blender writes version 7400. Its header is a 23-byte magic and the version.
FILE_HEADER_SIZE = 27
# The offset of a node's end in the file, its property count, their total length, and the length of its name.
NODE_HEADER = struct.Struct("<IIIB")
LENGTH = struct.Struct("<I")
# After the nodes come an ID, zeros up to a multiple of 16 bytes, and a fixed tail.
FOOTER_ID_SIZE, FOOTER_ALIGNMENT, FOOTER_TAIL_SIZE = 20, 16, 140


def write_fbx(collection: bpy.types.Collection, path: Path) -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        collection=collection.name,
        path_mode="COPY",
        embed_textures=True,
        apply_scale_options="FBX_SCALE_ALL",
        mesh_smooth_type="FACE",
        use_custom_props=True,
        bake_anim=False,
    )
    # The exporter records the .blend's path, and for each embedded texture a path below the output directory.
    blend_path, directory = bpy.data.filepath.encode(), str(path.parent).encode()

    def remove_path(text: bytes) -> bytes:
        return (
            b"" if text == blend_path else text.removeprefix(directory + b"/").removeprefix(directory + b"\\")
        )

    path.write_bytes(_rewrite_strings(path.read_bytes(), remove_path))


def _rewrite_strings(data: bytes, rewrite: Callable[[bytes], bytes]) -> bytes:
    """Applies `rewrite` to the string properties of each node, and corrects the offsets that this changes."""
    output = bytearray(data[:FILE_HEADER_SIZE])

    def copy_node(offset: int) -> int:
        """Copies a node, or the null node that ends a list, and returns the offset after it."""
        end, property_count, properties_length, name_length = NODE_HEADER.unpack_from(data, offset)
        header_offset, properties_start = len(output), offset + NODE_HEADER.size + name_length
        output.extend(data[offset:properties_start])
        if end == 0:
            return int(properties_start)
        offset = properties_start + properties_length
        properties = _rewrite_leading_strings(data[properties_start:offset], rewrite)
        output.extend(properties)
        while offset < end:
            offset = copy_node(offset)
        NODE_HEADER.pack_into(
            output, header_offset, len(output), property_count, len(properties), name_length
        )
        return int(end)

    offset, is_last = FILE_HEADER_SIZE, False
    while not is_last:
        is_last = NODE_HEADER.unpack_from(data, offset)[0] == 0
        offset = copy_node(offset)
    output.extend(data[offset : offset + FOOTER_ID_SIZE])
    output.extend(bytes(FOOTER_ALIGNMENT - len(output) % FOOTER_ALIGNMENT))
    return bytes(output) + data[-FOOTER_TAIL_SIZE:]


def _rewrite_leading_strings(properties: bytes, rewrite: Callable[[bytes], bytes]) -> bytes:
    """A node that holds a path has only strings, each a type code, a length and the text."""
    parts: list[bytes] = []
    offset = 0
    while properties[offset : offset + 1] == b"S":
        start = offset + 1 + LENGTH.size
        offset = start + LENGTH.unpack_from(properties, offset + 1)[0]
        text = rewrite(properties[start:offset])
        parts += b"S", LENGTH.pack(len(text)), text
    return b"".join(parts) + properties[offset:]
