"""Creates sets and their pieces, and keeps what depends on a set in step with it."""

import json
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

import mazesmith as ms

from .. import evaluation, live, materials, maze_object, mesh_data, scene_changes, updates
from ..messages import describe_error
from . import exhibits, guides, model, nodes


def new(name: str, described: ms.TileSet) -> Any:
    """A set with these sizes and no pieces, in no scene."""
    tileset = bpy.data.collections.new(name)
    data, look = tileset.mazesmith, described.look()
    with updates.paused():
        data.format_version, data.scheme = model.FORMAT_VERSION, described.scheme.upper()
        for size in model.SIZES:
            setattr(data, size, look[size])
    return tileset


def add_piece(tileset: Any, slot: str, source: Any = None) -> Any:
    piece = tileset.mazesmith.pieces.add()
    piece.slot = slot
    set_source(piece, source)
    return piece


def add_empty_slots(tileset: Any) -> None:
    filled = {piece.slot for piece in model.pieces(tileset)}
    for slot in model.slots(tileset):
        if slot not in filled:
            add_piece(tileset, slot)


def set_source(piece: Any, source: Any) -> None:
    """What was modelled for the piece before stays in the scene, as the user's own."""
    tileset = piece.id_data
    if model.is_kit(piece):
        guides.remove(piece, "stand_in")
        bpy.data.collections.remove(piece.source)
    elif piece.source:
        if not piece.source.all_objects:
            bpy.data.collections.remove(piece.source)
        guides.remove(piece, "guide", "label")
    piece.source = source
    if source and not model.is_kit(piece):
        tileset.children.link(source)
    # A wrapper in the scene gets each duplicate of its objects, so it goes there only if they are in none.
    elif source and not any(obj.users_scene for obj in source.all_objects):
        guides.shelf(tileset, "kit").children.link(source)


def remove_piece(piece: Any) -> None:
    tileset = piece.id_data
    set_source(piece, None)
    if sum(other.slot == piece.slot for other in model.pieces(tileset)) > 1:
        guides.remove(piece, "guide", "label")
        piece.removed = True


def new_source(tileset: Any, slot: str, place: Any) -> Any:
    source = bpy.data.collections.new(f"{tileset.name} {model.SLOTS[slot]['label']}")
    source.instance_offset = place
    return source


def model_plain(piece: Any) -> None:
    """Fills a piece with the plain geometry of its slot, to be edited."""
    tileset = piece.id_data
    place = piece.guide.location.copy() if piece.guide else next(guides.free_places(tileset))
    set_source(piece, new_source(tileset, piece.slot, place))
    data, arrays = tileset.mazesmith, model.parsed(model.described(tileset)).plain(piece.slot.lower())
    mesh = bpy.data.meshes.new(model.SLOTS[piece.slot]["label"])
    used, slots = np.unique(arrays.materials, return_inverse=True)
    mesh_data.write(mesh, mesh_data.of_mesh(arrays, slots.astype(np.int32), with_data=False))
    for number in used:
        own = (data.wall_material, None, data.floor_material)[number]
        mesh.materials.append(own or materials.get(f"Stone {materials.SLOTS[number]}"))
    obj = bpy.data.objects.new(mesh.name, mesh)
    obj.location = place
    piece.source.objects.link(obj)
    guides.update(tileset)


def _targets(obj: Any) -> list[tuple[Any, str, Any]]:
    """The objects that its modifiers use, such as a cutter, each with its modifier and field."""
    fields = (
        (own, field.identifier)
        for own in obj.modifiers
        for field in own.bl_rna.properties
        if field.type == "POINTER"
    )
    return [
        (own, name, target)
        for own, name in fields
        if isinstance(target := getattr(own, name), bpy.types.Object)
    ]


def _with_targets(source: Any) -> list[Any]:
    objects = list(source.all_objects)
    return list(dict.fromkeys([*objects, *(target for obj in objects for *_, target in _targets(obj))]))


def add_variant(piece: Any) -> None:
    """Adds a piece to the same slot. It starts as a copy if the other was modelled in the set."""
    tileset, slot, place = piece.id_data, piece.slot, next(guides.free_places(piece.id_data))
    if model.is_kit(piece) or not model.is_filled(piece):
        add_piece(tileset, slot)
        return
    source, fit, shift = (
        new_source(tileset, slot, place),
        model.fit(piece),
        place - piece.source.instance_offset,
    )
    copies = {obj: obj.copy() for obj in _with_targets(piece.source)}
    for original, copy in copies.items():
        copy.data = original.data and original.data.copy()
        copy.parent = copies.get(original.parent)
        if copy.parent:
            copy.matrix_parent_inverse = original.matrix_parent_inverse
        else:
            copy.matrix_basis = evaluation.world(original)
            copy.location += shift
        for modifier, name, target in _targets(copy):
            setattr(modifier, name, copies.get(target, target))
        (source if original.name in piece.source.all_objects else tileset).objects.link(copy)
    added = add_piece(tileset, slot, source)
    guides.update(tileset)
    model.set_fit(added, fit)


def starter(described: ms.TileSet) -> Any:
    tileset = new(described.name, described)
    with updates.paused():
        for role in "Wall", "Floor":
            # Its own copies, so that editing them leaves plain mazes alone.
            own = materials.get(f"Stone {role}").copy()
            own.name = f"{tileset.name} {role}"
            del own[materials.TAG]
            setattr(tileset.mazesmith, f"{role.lower()}_material", own)
    for tile in described.tiles:
        model_plain(add_piece(tileset, tile.slot.upper()))
    return tileset


def open_for_editing(context: Any, tileset: Any) -> None:
    """Lays a set out in the scene, below the 3D cursor and any other set, and makes it the one in hand."""
    scene, data = context.scene, tileset.mazesmith
    if not scene.user_of_id(tileset) and tileset not in scene.collection.children_recursive:
        others = [other for other in scene.collection.children_recursive if other.mazesmith.format_version]
        lowest = min([scene.cursor.location.y, *(exhibits.lowest(other) for other in others)])
        corner = Vector((scene.cursor.location.x, lowest - 2.5 * data.cell_size, scene.cursor.location.z))
        _move(tileset, corner - Vector(data.origin))
        scene.collection.children.link(tileset)
    data.library_key, scene.mazesmith.tileset = "", tileset
    refresh(tileset)
    put_kit_away(context, tileset)


def put_kit_away(context: Any, tileset: Any) -> None:
    """The kit's collection is switched off, or objects that are in no other would clutter the scene."""
    layers = [context.view_layer.layer_collection]
    while layers:
        layer = layers.pop()
        layers += layer.children
        if layer.collection == tileset.mazesmith.kit:
            layer.exclude = True


def _move(tileset: Any, shift: Any) -> None:
    """Kits stay where they are."""
    data, roots = tileset.mazesmith, set()
    data.origin = Vector(data.origin) + shift
    for piece in model.pieces(tileset):
        roots.add(piece.guide)
        if piece.source and not model.is_kit(piece):
            piece.source.instance_offset += shift
            for obj in _with_targets(piece.source):
                while obj.parent:
                    obj = obj.parent
                roots.add(obj)
    for obj in roots - {None}:
        obj.location += shift


def _signature(tileset: Any) -> str:
    parts = ("source", "guide", "stand_in")
    links = [[bool(getattr(piece, part)) for part in parts] for piece in tileset.mazesmith.pieces]
    pivots = [
        piece.source and not model.is_kit(piece) and tuple(piece.source.instance_offset)
        for piece in tileset.mazesmith.pieces
    ]
    return json.dumps([model.described(tileset), links, pivots, nodes.is_borrowed(tileset)])


def refresh(tileset: Any) -> None:
    """Brings the guides, the nodes and every maze that wears the set into line with it."""
    data = tileset.mazesmith
    if updates.is_paused() or tileset.library or data.format_version > model.FORMAT_VERSION:
        return
    try:
        data.error = ""
        guides.update(tileset)
        nodes.build(tileset)
        exhibits.update(tileset)
    except ms.Error as error:
        data.error = describe_error(error)
    data.signature = _signature(tileset)
    for obj in [obj for obj in bpy.data.objects if obj.mazesmith.kind == "MAZE"]:
        if maze_object.find(obj) and obj.mazesmith.settings.tileset == tileset:
            live.settings_changed(obj)


def _follow_pieces(changes: scene_changes.SceneChanges) -> None:
    """A slot empties when its objects are deleted, and fills when some are moved into its collection."""
    if changes.scene != bpy.context.scene:
        return
    if changes.has_collection_changes:
        for tileset in model.all_sets():
            if tileset.mazesmith.signature and tileset.mazesmith.signature != _signature(tileset):
                refresh(tileset)
    if any(change.is_transform for change in changes.objects):
        _follow_kits()


def _follow_kits() -> None:
    """A kit may be moved about without its tiles moving."""
    for source in bpy.data.collections:
        if (anchor := source.mazesmith.anchor) and not source.library:
            shift = evaluation.world(anchor).translation - Vector(source.mazesmith.anchor_at)
            if shift.length_squared:
                source.instance_offset += shift
                source.mazesmith.anchor_at = evaluation.world(anchor).translation


def register() -> None:
    scene_changes.listeners.append(_follow_pieces)


def unregister() -> None:
    scene_changes.listeners.remove(_follow_pieces)
