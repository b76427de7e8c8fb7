"""Puts the objects and collections of a kit into slots. The kit itself is never changed."""

from collections.abc import Iterator, Sequence
from typing import Any

import bpy
from mathutils import Vector

import mazesmith as ms

from .. import evaluation
from . import guides, model, sets
from .examine import Examined


def _is_collection(block: Any) -> bool:
    return isinstance(block, bpy.types.Collection)


def _parts(block: Any) -> list[Any]:
    if not _is_collection(block):
        return list(block.children)
    return [
        *block.children,
        *(obj for obj in block.objects if not obj.parent or obj.parent.name not in block.all_objects),
    ]


def _within(blocks: Sequence[Any]) -> Iterator[Any]:
    for block in blocks:
        yield block
        yield from _within(_parts(block))


def outermost(blocks: Sequence[Any]) -> list[Any]:
    """Those that are no part of another, by name."""
    inner = set(_within([part for block in blocks for part in _parts(block)]))
    return sorted(set(blocks) - inner, key=lambda block: block.name)


def _wrapped(tileset: Any, slot: str, blocks: Sequence[Any]) -> Any:
    """A collection that holds these, and the children of the objects among them."""
    first = next((block for block in _within(blocks) if not _is_collection(block)), None)
    is_placed = _is_collection(blocks[0]) and any(blocks[0].instance_offset)
    pivot = (
        blocks[0].instance_offset if is_placed else evaluation.world(first).translation if first else Vector()
    )
    source = sets.new_source(tileset, slot, pivot)
    source[model.KIT] = True
    source.mazesmith.anchor, source.mazesmith.anchor_at = (
        first,
        evaluation.world(first).translation if first else pivot,
    )
    for block in blocks:
        inner = [part for part in _within([block]) if not _is_collection(part)]
        kept = [obj for obj in inner if obj == block or not ms.TileSet.passes_over(obj.name)]
        if _is_collection(block) and kept == inner:
            source.children.link(block)
        else:
            for obj in set(kept) - set(source.objects):
                source.objects.link(obj)
    return source


def assign(piece: Any, blocks: Sequence[Any]) -> None:
    """Makes these one piece, and guesses its fit."""
    tileset = piece.id_data
    own = {tileset, tileset.mazesmith.guides, tileset.mazesmith.kit, tileset.mazesmith.tests, piece.source}
    for block in _within(blocks):
        if block in own or (
            not _is_collection(block) and (block.mazesmith.kind != "NONE" or _is_guide(block))
        ):
            raise ms.Error(f'"{block.name}" belongs to a maze or to the set itself, so it cannot be a piece')
    sets.set_source(piece, _wrapped(tileset, piece.slot, outermost(blocks)))
    guides.update(tileset)
    Examined(tileset).fit([list(tileset.mazesmith.pieces).index(piece)])


def _is_guide(obj: Any) -> bool:
    return any(tileset.mazesmith.guides in obj.users_collection for tileset in model.all_sets())


def _named(blocks: Sequence[Any], slots: dict[str, str]) -> Iterator[tuple[str, Any]]:
    """A match takes its parts with it, unless it only groups several pieces."""
    for block in blocks:
        parts, slot = _parts(block), slots.get(block.name)
        inner = [slots[part.name] for part in parts if part.name in slots]
        is_group = (
            (_is_collection(block) or block.type == "EMPTY")
            and len(inner) > 1
            and (len(set(inner)) > 1 or _are_variants(parts))
        )
        if slot and not is_group and any(not _is_collection(part) for part in _within([block])):
            yield slot, block
        else:
            yield from _named(parts, slots)


def _are_variants(parts: Sequence[Any]) -> bool:
    """Whether these are variants, alike in size or side by side, rather than the parts of one piece."""
    if any(map(_is_collection, parts)):
        return True
    sizes = [sorted(part.dimensions)[1:] for part in parts]
    if all(
        0.8 * own <= other <= 1.25 * own for size in sizes for own, other in zip(size, sizes[0], strict=True)
    ):
        return True
    places = [evaluation.world(part).translation for part in parts]
    return bool(
        max((place - places[0]).length for place in places)
        >= 0.999 * max(max(part.dimensions) for part in parts)
    )


def from_names(name: str, blocks: Sequence[Any]) -> Any:
    """A new set of the pieces among these that say by their names what they are."""
    blocks = outermost([block for block in blocks if _is_collection(block) or block.mazesmith.kind == "NONE"])
    described = ms.TileSet.from_names([block.name for block in _within(blocks)])
    found = list(_named(blocks, {tile.name: tile.slot.upper() for tile in described.tiles}))
    if not found:
        raise ms.Error("The collections that are named as pieces are empty")
    tileset = sets.new(name, described)
    for slot in model.slots(tileset):
        for block in [block for own, block in found if own == slot] or [None]:
            sets.add_piece(tileset, slot, block and _wrapped(tileset, slot, [block]))
    guides.update(tileset)
    for number in Examined(tileset).measure():
        sets.remove_piece(tileset.mazesmith.pieces[number])
    guides.update(tileset)
    # The rows are spaced by the cell size, which is only known now.
    spacing = tileset.mazesmith.cell_size / described.look()["cell_size"]
    for piece in model.pieces(tileset):
        piece.guide.location *= spacing
    return tileset
