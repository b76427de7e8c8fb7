"""Takes data from other .blend files, and takes back what an operation has added to this one."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

import mazesmith as ms


def _all_blocks() -> set[Any]:
    lists = (
        getattr(bpy.data, field.identifier)
        for field in bpy.data.bl_rna.properties
        if field.type == "COLLECTION"
    )
    return {block for blocks in lists for block in blocks}


@contextlib.contextmanager
def all_or_nothing() -> Iterator[None]:
    """If the work fails, every data-block that it made is removed."""
    before = _all_blocks()
    try:
        yield
    except BaseException:
        bpy.data.batch_remove(_all_blocks() - before)
        raise


@contextlib.contextmanager
def for_a_moment() -> Iterator[None]:
    """Every data-block that the work makes is removed after it."""
    before = _all_blocks()
    try:
        yield
    finally:
        bpy.data.batch_remove(_all_blocks() - before)


def append(path: Path, wanted: dict[str, list[str] | None], made_by: str = "") -> dict[str, list[Any]]:
    """For each kind of data, the blocks with these names, or with None all. One that is not there is None."""
    before, version = _all_blocks(), bpy.app.version_string
    if not path.is_file():
        raise ms.Error(f"There is no file {path}")
    if bpy.data.filepath and path.samefile(bpy.data.filepath):
        raise ms.Error(f"{path.name} is the open file; select its pieces instead")
    try:
        with bpy.data.libraries.load(str(path), link=False) as (there, taken):
            names = {
                kind: list(getattr(there, kind) if asked is None else asked) for kind, asked in wanted.items()
            }
            present = {kind: sorted(set(names[kind]) & set(getattr(there, kind))) for kind in wanted}
            for kind in wanted:
                setattr(taken, kind, list(present[kind]))
    except OSError as error:
        cause = f"Blender {made_by} saved it" if made_by else "it is damaged or from a newer Blender"
        raise ms.Error(f"Blender {version} cannot read {path}: {cause} ({str(error).strip()})") from None
    _disarm(_all_blocks() - before)
    found = {kind: dict(zip(present[kind], getattr(taken, kind), strict=True)) for kind in wanted}
    return {kind: [found[kind].get(name) for name in names[kind]] for kind in wanted}


def _disarm(blocks: set[Any]) -> None:
    """Removes what would run as Python in a file that the user trusts: scripted drivers and texts."""
    for block in blocks:
        for owner in block, getattr(block, "node_tree", None):
            drivers = getattr(getattr(owner, "animation_data", None), "drivers", [])
            for curve in list(drivers):
                if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression:
                    drivers.remove(curve)
    bpy.data.batch_remove([block for block in blocks if isinstance(block, bpy.types.Text)])
