"""Writes a set to the library. A second Blender packs and renders it, so the open file is left as it is."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

import mazesmith as ms

from .. import blend_files
from . import directories, folders, model

WORKER = Path(__file__).with_name("packer.py")
TIMEOUT = 1800


@dataclass(frozen=True)
class Packing:
    """A set as its `tileset.json` will hold it, with what goes into its other two files."""

    described: ms.TileSet
    # Collections, objects and materials, under those names.
    blocks: dict[str, list[Any]]
    # The preview: a collection's or object's name with each matrix, and the view with any plain geometry.
    copies: list[tuple[str, Any]]
    view: dict[str, Any]


def signed(described: dict[str, Any], collection: Any) -> ms.TileSet:
    data = collection.mazesmith
    extras = {"author": data.author, "license": data.license, "blender": "{}.{}".format(*bpy.app.version)}
    return model.parsed(
        described | {"name": collection.name} | {key: text for key, text in extras.items() if text}
    )


def matrices(placed: ms.Placements) -> list[Any]:
    scales = placed.scales * np.where(placed.mirrored[:, None], (-1, 1, 1), 1)
    parts = zip(placed.positions, placed.rotations, scales, strict=True)
    return [Matrix.LocRotScale(at, Matrix.Rotation(turn, 3, "Z"), scale) for at, turn, scale in parts]


def packing(tileset: Any) -> Packing:
    """Of a set for mazes."""
    data, written = tileset.mazesmith, model.described(tileset)
    written["tiles"] = [
        tile | {"name": piece.source.name, "fit": model.to_fit(model.fit(piece))}
        for tile, piece in zip(written["tiles"], data.pieces, strict=True)
        if model.is_filled(piece)
    ]
    if not written["tiles"]:
        raise ms.Error(f'The set "{tileset.name}" has no pieces')
    materials = {role: own for role in ("wall_material", "floor_material") if (own := getattr(data, role))}
    described = signed(written | {role: own.name for role, own in materials.items()}, tileset)

    placed, tiles = ms.maze(width=3, height=3, seed=4).place(described), described.tiles
    copies = [
        (tiles[number].name, matrix @ model.to_matrix(tiles[number].fit))
        for number, matrix in zip(placed.tiles, matrices(placed), strict=True)
    ]
    infill = placed.infill
    view = {
        "middle": data.cell_size,
        "width": 4.2 * data.cell_size + 1.2 * described.look()["wall_thickness"],
        "height": data.wall_height,
        "positions": infill.positions.tolist(),
        "faces": [
            face.tolist() for face in np.split(infill.corner_verts, infill.face_starts[1:]) if len(face)
        ],
    }
    sources = [piece.source for piece in data.pieces if model.is_filled(piece)]
    return Packing(described, {"collections": sources, "materials": [*materials.values()]}, copies, view)


class Export:
    """Has the face of a `ms.Job`."""

    def __init__(self, packed: Packing, *, replace: bool) -> None:
        described = packed.described
        self.name, self.replace = described.name, replace
        directories.check_replacement(self.name, replace=replace)
        self.staging = folders.staging()
        self.work, self.started = Path(self.staging.name), time.monotonic()
        (self.work / "set").mkdir()
        (self.work / "set" / folders.DESCRIPTION).write_text(described.to_json(), encoding="utf-8")

        sources, objects, materials = (
            packed.blocks.get(own, []) for own in ("collections", "objects", "materials")
        )
        members = [*objects, *(obj for source in sources for obj in source.all_objects)]
        for obj in (obj for obj in members if obj.mode == "EDIT"):
            obj.update_from_editmode()
        # What is named to be written gets a mark that later Blenders warn of, so only a holder is.
        with blend_files.for_a_moment():
            holder = bpy.data.collections.new("Mazesmith Pieces")
            holder["materials"] = {str(number): material for number, material in enumerate(materials)}
            for source in set(sources):
                holder.children.link(source)
            for obj in objects:
                holder.objects.link(obj)
            bpy.data.libraries.write(
                str(self.work / "draft.blend"), {holder}, path_remap="ABSOLUTE", fake_user=True
            )
            holder_name = holder.name
        # Paint that is not saved yet is in no file.
        painted = [image for image in bpy.data.images if image.is_dirty and image.has_data]
        for number, image in enumerate(painted):
            pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
            image.pixels.foreach_get(pixels.ravel())
            np.save(self.work / f"{number}.npy", pixels)
        order = {
            "holder": holder_name,
            "collections": [source.name for source in sources],
            "materials": [material.name for material in materials],
            "painted": [image.name for image in painted],
            "preview": packed.view
            | {"copies": [(name, list(map(list, own))) for name, own in packed.copies]},
        }
        (self.work / "order.json").write_text(json.dumps(order))

        blender = [bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec", "--python"]
        # Where Blender is a Python module there is no executable. -P keeps this folder off the module path.
        command = [
            *(blender if bpy.app.binary_path else [sys.executable, "-P"]),
            str(WORKER),
            "--",
            str(self.work),
        ]
        with (self.work / "log").open("w") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def progress(self) -> float:
        seconds = time.monotonic() - self.started
        return seconds / (seconds + 4)

    @property
    def done(self) -> bool:
        return self.process.poll() is not None

    def cancel(self) -> None:
        if not self.done:
            self.process.kill()
            self.process.wait()
            self.staging.cleanup()

    def result(self) -> tuple[Path]:
        with self.staging:
            try:
                self.process.wait(TIMEOUT)
            except subprocess.TimeoutExpired:
                self.cancel()
                raise ms.Error(f"Packing the set took over {TIMEOUT // 60} minutes") from None
            if not (self.work / "done").exists():
                last = (self.work / "log").read_text(errors="replace").strip().splitlines()[-1:]
                raise ms.Error(
                    f"The set was not exported: {''.join(last) or 'Blender stopped while packing it'}"
                )
            return (directories.install_set(self.work / "set", self.name, replace=self.replace),)
