"""Times Generate against the least that Blender needs to take in the same finished arrays."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import mazesmith as ms
import stage

ROOT = Path(__file__).parents[2]


def take_in(arrays: ms.Mesh) -> None:
    """Blender's fastest calls, with UVs, materials and flat shading and nothing else."""
    context = bpy.context
    mesh = bpy.data.meshes.new("Limit")
    mesh.vertices.add(len(arrays.positions))
    mesh.edges.add(len(arrays.edges))
    mesh.loops.add(len(arrays.corner_verts))
    mesh.polygons.add(len(arrays.face_starts))
    mesh.polygons.foreach_set("loop_start", arrays.face_starts.view(np.uint32))
    attributes = mesh.attributes
    attributes["position"].data.foreach_set("vector", arrays.positions.ravel())
    attributes[".edge_verts"].data.foreach_set("value", arrays.edges.ravel())
    attributes[".corner_vert"].data.foreach_set("value", arrays.corner_verts)
    attributes[".corner_edge"].data.foreach_set("value", arrays.corner_edges)
    attributes.new("UVMap", "FLOAT2", "CORNER").data.foreach_set("vector", arrays.uvs.ravel())
    attributes.new("material_index", "INT", "FACE").data.foreach_set("value", arrays.materials)
    attributes.new("sharp_face", "BOOLEAN", "FACE").data.foreach_set("value", arrays.sharp_faces)
    mesh.update()
    context.scene.collection.objects.link(bpy.data.objects.new("Limit", mesh))


def instancer(pieces: int) -> Any:
    """The plainest node group that picks from a collection."""
    collection, tree = (
        bpy.data.collections.new("Limit"),
        bpy.data.node_groups.new("Limit", "GeometryNodeTree"),
    )
    for number in range(pieces):
        collection.objects.link(bpy.data.objects.new(f"Piece {number}", bpy.data.meshes.new("Piece")))
    for direction in "INPUT", "OUTPUT":
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    info, place = (tree.nodes.new(f"GeometryNode{kind}") for kind in ("CollectionInfo", "InstanceOnPoints"))
    info.inputs["Collection"].default_value = collection
    info.inputs["Separate Children"].default_value = place.inputs["Pick Instance"].default_value = True
    for name, kind in ("Instance Index", "INT"), ("Rotation", "FLOAT_VECTOR"):
        attribute = tree.nodes.new("GeometryNodeInputNamedAttribute")
        attribute.data_type, attribute.inputs["Name"].default_value = kind, name
        tree.links.new(attribute.outputs[0], place.inputs[name])
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], place.inputs["Points"])
    tree.links.new(info.outputs[0], place.inputs["Instance"])
    tree.links.new(place.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    return tree


def take_in_tiles(placed: ms.Placements, turns: Any, tree: Any) -> None:
    mesh = bpy.data.meshes.new("Limit")
    mesh.vertices.add(len(placed))
    mesh.attributes["position"].data.foreach_set("vector", placed.positions.ravel())
    mesh.attributes.new("Instance Index", "INT", "POINT").data.foreach_set("value", placed.tiles)
    mesh.attributes.new("Rotation", "FLOAT_VECTOR", "POINT").data.foreach_set("vector", turns.ravel())
    obj = bpy.data.objects.new("Limit", mesh)
    obj.modifiers.new("Limit", "NODES").node_group = tree
    bpy.context.scene.collection.objects.link(obj)


def seconds(job: Callable[[], object]) -> float:
    """From the call to the evaluated scene."""
    context = bpy.context
    begun = time.perf_counter()
    job()
    context.view_layer.update()
    return time.perf_counter() - begun


def seconds_alone(job: Callable[[], object]) -> float:
    """Like `seconds`, and leaves the scene empty again."""
    taken, objects = seconds(job), list(bpy.context.scene.objects)
    seconds(lambda: bpy.data.batch_remove([*objects, *{obj.data for obj in objects if obj.data}]))
    return taken


def compare(
    name: str, jobs: tuple[Callable[[], object], Callable[[], object]], target: int, repeats: int
) -> str:
    """A table's row, for our job and Blender's limit."""
    times = [[seconds_alone(job) for job in jobs] for _ in range(repeats)]
    ours, limit = (1000 * min(column) for column in zip(*times, strict=True))
    ratio = f"{ours / limit:.1f}{'' if ours / limit <= target else ' (missed)'}"
    return f"| {name} | {ours:.4g} | {limit:.3g} | {ratio} | {target} |"


def tiles(blender: str) -> None:
    print(f"\n| {blender} | Generate, ms | Limit, ms | Ratio | Target |\n|---|---|---|---|---|")
    cases = (
        ("Sci-Fi Corridor", "square", 1000),
        ("Desert Temple", "square", 500),
        ("Stone Dungeon", "square", 577),
    )
    for name, shape, size in (*cases, ("Garden Hedge", "hex", 450), ("Stone Dungeon", "square", 100)):
        stage.clear()
        bpy.ops.mazesmith.tiles_use(name=name)
        tileset = bpy.context.scene.mazesmith.maze.tileset
        described = ms.TileSet.load(ROOT / "tile_library" / name)
        placed = ms.maze(shape=shape, width=size, height=size).place(described)
        turns = placed.rotations[:, None] * np.array([0, 0, 1], np.float32)
        ours = partial(stage.generate, shape=shape.upper(), width=size, height=size, tileset=tileset)
        jobs = ours, partial(take_in_tiles, placed, turns, instancer(len(described.tiles)))
        print(compare(f"{name}, `{shape}`, {len(placed):,} tiles", jobs, 2, 7), flush=True)

    stage.clear()
    maze = stage.generate(width=30, height=30)
    bpy.ops.mazesmith.tiles_use(name="Stone Dungeon")
    for mode in "LINKED", "MESH", "CHUNKS":
        taken = seconds(partial(bpy.ops.mazesmith.bake, mode=mode))
        print(f"\nBaking {len(maze.data.vertices):,} points of Stone Dungeon as {mode} takes {taken:.2f} s.")


def dungeons() -> None:
    for rooms in 11, 100, 1000:
        stage.clear()
        bpy.context.scene.mazesmith.dungeon.rooms = rooms
        taken = min(seconds_alone(bpy.ops.mazesmith.generate_dungeon) for _ in range(3))
        print(
            f"\nGenerate Dungeon takes {1000 * taken:.3g} ms for {rooms} rooms, with door frames and markers."
        )


def tile_maps() -> None:
    print("\n| Generate Tile Map, ms | 16x16 | 64x64 | 256x256 |\n|---|---|---|---|")
    for name in "Countryside", "Castle Town":
        stage.clear()
        settings, times = bpy.context.scene.mazesmith.tilemap, []
        if name == "Castle Town":
            bpy.ops.mazesmith.map_tiles_use(name="Castle Town")
        for settings.width in 16, 64, 256:
            settings.height = settings.width
            times.append(min(seconds_alone(bpy.ops.mazesmith.generate_tilemap) for _ in range(3)))
        print(f"| {name} | {' | '.join(f'{1000 * time:.0f}' for time in times)} |")


def live_changes() -> None:
    def median(change: Callable[[int], object]) -> float:
        return 1000 * statistics.median(seconds(partial(change, value)) for value in range(3, 24))

    stage.clear()
    settings = stage.generate(width=100, height=100).mazesmith.maze
    times = {
        "`seed`": median(partial(setattr, settings, "seed")),
        "`wall_height`": median(partial(setattr, settings, "wall_height")),
        "A wall edited": median(lambda value: bpy.ops.mazesmith.edit_wall(location=(2 * value + 1, 8, 0))),
    }
    bpy.ops.mazesmith.clear_wall_pins()
    bpy.ops.mazesmith.draw_route()
    settings.show_route, curve = False, bpy.context.active_object
    times["The route's curve moved"] = median(lambda value: setattr(curve.location, "x", 90 + value))
    settings = stage.generate(width=100, height=100, difficulty=0.5).mazesmith.maze
    times["`seed`, with a difficulty"] = median(partial(setattr, settings, "seed"))
    settings = stage.generate(width=100, height=100).mazesmith.maze
    bpy.ops.mazesmith.animate_carving()
    times["`seed`, with carving"] = median(partial(setattr, settings, "seed"))
    settings = stage.generate(width=20, height=20, endless=True, chunks=(5, 5)).mazesmith.maze
    times["`chunk`"] = median(lambda value: setattr(settings, "chunk", (value, 0)))
    print("\n| Live change at 100x100 | ms | Times a new seed |\n|---|---|---|")
    for name, taken in times.items():
        print(f"| {name} | {taken:.1f} | {taken / times['`seed`']:.1f} |")


def main(only: str = "") -> None:
    name = f"{'Blender' if bpy.app.binary_path else 'bpy'} {bpy.app.version_string}"
    if only:
        globals()[only]()
        return
    tile_maps()
    tiles(name)
    dungeons()
    stage.clear()
    print(f"\n| {name} | Generate, ms | Limit, ms | Ratio | Target | Faces a cell |")
    print("|---|---|---|---|---|---|")
    for size, target, repeats in ((100, 4, 41), (1000, 3, 9)):
        for shape in ("square", "hex", "circle"):
            # This many rings hold about as many cells as the square.
            sizes: Any = {"width": size, "height": size, "rings": size * 5 // 9}
            layout = ms.maze(shape=shape, **sizes)
            arrays = layout.mesh()
            jobs = partial(stage.generate, shape=shape.upper(), **sizes), partial(take_in, arrays)
            row = compare(f"`{shape}`, {layout.cell_count:,} cells", jobs, target, repeats)
            print(f"{row} {len(arrays.face_starts) / layout.cell_count:.2f} |", flush=True)

    live_changes()
