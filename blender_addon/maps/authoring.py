"""What Create, Test and Export do while the sidebar is on Tile Map."""

import json
from collections import Counter
from typing import Any

import bpy
from mathutils import Matrix, Vector

import mazesmith as ms

from .. import evaluation, maze_object, updates, viewport
from ..messages import describe_error
from ..tiles import export
from . import instances, map_object, sources, starter, stock
from .map_object import MapRequest

TEST_SIZE = 10


def obstacle(settings: Any) -> str:
    """Why the tiles cannot be exported, or an empty string."""
    return "" if sources.objects(settings) else "Create tiles, or choose a collection of them, first"


def _choose(context: Any, settings: Any, collection: Any) -> None:
    with updates.paused():
        settings.source, settings.collection = "COLLECTION", collection
    lay_out(context, settings)


def lay_out(context: Any, settings: Any) -> None:
    """Shows the tiles in the scene, and gives their settings to the next map."""
    if settings.collection not in context.scene.collection.children_recursive:
        context.scene.collection.children.link(settings.collection)
    updates.copy_settings(settings, context.scene.mazesmith.tilemap)
    context.scene.mazesmith.family = "TILEMAP"
    context.view_layer.update()
    tiles = sources.objects(settings)
    viewport.select_only(context, tiles[:1])
    viewport.frame(context, tiles, margin=1.3)
    sources.refresh_labels(settings)


def create(context: Any, grid: str) -> None:
    settings = context.scene.mazesmith.tilemap
    with updates.paused():
        stock.let_go(settings)
        settings.grid = grid
        lows = [obj.location.y for obj in context.scene.objects if obj.mazesmith.is_property_set("tile")]
        corner = context.scene.cursor.location.copy()
        corner.y = min([corner.y, *lows]) - 2 * settings.cell_size
        collection = starter.collection(grid, settings.cell_size, settings.layer_height, corner)
    _choose(context, settings, collection)


def from_selection(context: Any) -> None:
    """The objects stay where they are, and go into one more collection."""
    chosen = [obj for obj in context.selected_objects if obj.type == "MESH" and obj.mazesmith.kind == "NONE"]
    if not chosen:
        raise ms.Error("Select the mesh objects that are to be tiles")
    settings, collection = context.scene.mazesmith.tilemap, bpy.data.collections.new("Map Tiles")
    for obj in chosen:
        collection.objects.link(obj)
    with updates.paused():
        stock.let_go(settings)
    _choose(context, settings, collection)


def test(context: Any, settings: Any) -> int:
    """Stores the report, and for meshes builds a small map that follows their edits. Returns the problems."""
    tileset, notes = sources.read(settings)
    subset = settings.subset * bool(tileset.subsets)
    found = tileset.mismatches(subset=subset, ground=settings.ground, sky=settings.sky)
    problems = [{"tile": "", "text": note} for note in notes] + found
    try:
        _exhibit(context, settings)
    except ms.Error as error:
        problems.append({"tile": "", "text": describe_error(error)})
    context.scene.mazesmith.map_report = json.dumps({"of": sources.identity(settings), "problems": problems})
    return len(problems)


def report(context: Any, settings: Any) -> list[dict[str, str]] | None:
    """What Test last found, or None if that was for other tiles."""
    stored = json.loads(context.scene.mazesmith.map_report or "{}")
    return stored["problems"] if stored.get("of") == sources.identity(settings) else None


def _exhibit(context: Any, settings: Any) -> None:
    tiles = sources.objects(settings)
    if not tiles:
        request = MapRequest(settings)
        request.job(width=TEST_SIZE, height=TEST_SIZE, follow=None).result()[0].pictures()
        return
    tests = (
        own for own in context.scene.objects if own.mazesmith.kind == "TILEMAP" and own.mazesmith.exhibit
    )
    owner = next((own for own in tests if own.mazesmith.tilemap.collection == settings.collection), None)
    if owner and (maze_object.obstacle(owner) or maze_object.note_hand_edits(owner)):
        owner = None
    is_new, owner = (
        not owner,
        owner or map_object.new(f"{settings.collection.name} Test", context.scene.collection),
    )
    try:
        own = owner.mazesmith.tilemap
        if own != settings:
            updates.copy_settings(settings, own)
            with updates.paused():
                own.width, own.height, own.follow = TEST_SIZE, TEST_SIZE, None
        # Without the previous cells, the test map also shows the tiles that were added since.
        job, apply = map_object.rebuilding(owner, previous=None)
        apply(context, *job.result())
    except ms.Error:
        if is_new:
            bpy.data.batch_remove([owner, owner.data])
        raise
    if is_new:
        places = [evaluation.world(tile).translation for tile in tiles]
        # A map that is generated later spreads to the right of the cursor.
        left = (
            min(at.x for at in [*places, context.scene.cursor.location])
            - (TEST_SIZE + 1) * settings.cell_size
        )
        owner.location = left, min(at.y for at in places), places[0].z
        owner.mazesmith.exhibit, owner.hide_render = "Map", True
        viewport.frame(context, [owner, *tiles], margin=1.15)


def _describe_for_export(tileset: ms.TileSet, tiles: list[bpy.types.Object]) -> dict[str, Any]:
    """Removes the library suffix from the name of each linked tile, which the export makes local."""
    names = {tile.name_full: tile.name for tile in tiles}
    name, count = Counter(names.values()).most_common(1)[0]
    if count > 1:
        raise ms.Error(f'{count} tiles from different files are named "{name}"; rename all but one')
    description: dict[str, Any] = json.loads(tileset.to_json())
    for tile in description["tiles"]:
        tile["name"] = names[tile["name"]]
    description["forbid"] = [[names[name] for name in pair] for pair in description.get("forbid", ())]
    return description


def packing(settings: Any) -> export.Packing:
    collection, tiles = settings.collection, sources.objects(settings)
    request = MapRequest(settings)
    rules = {name: getattr(settings, name) for name in stock.RULES}
    described = export.signed(_describe_for_export(request.tileset, tiles) | {"rules": rules}, collection)
    # The counts that suit a whole map may not suit one this small.
    small = {"width": 6, "height": 6, "follow": None, "counts": None, "border": "", "wrap": "none"}
    placed, copies = request.job(**small).result()[0].placements, []
    for number, matrix in zip(placed.tiles, export.matrices(placed), strict=True):
        home = Matrix.Translation(-Vector(evaluation.world(tiles[number]).translation))
        copies += [
            (own.name, matrix @ home @ evaluation.world(own)) for own in instances.members(tiles[number])
        ]
    height = float(placed.positions[:, 2].max()) + settings.layer_height / 2
    view = {"middle": 2.5 * settings.cell_size, "width": 8.4 * settings.cell_size, "height": height}
    members = [own for tile in tiles for own in instances.members(tile)]
    return export.Packing(described, {"objects": members}, copies, view)
