"""Reads the layout and the request that a maze or dungeon object was last built from."""

import functools

import bpy

import mazesmith as ms

from .recipe import Request

# Version 2 added overrides, and stores a tile map as its cells.
FORMAT_VERSION = 2


def get_layout(owner: bpy.types.Object) -> ms.Layout:
    return _parse_layout(owner.mazesmith.layout)


def get_request(owner: bpy.types.Object) -> Request:
    return Request.from_json(owner.mazesmith.built)


# Dragging a slider or a marker reads the same layout many times a second.
@functools.lru_cache(maxsize=1)
def _parse_layout(data: bytes) -> ms.Layout:
    return ms.Layout.from_bytes(data)
