"""The buttons that make a set for mazes, and work on its pieces."""

import json
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ImportHelper

import mazesmith as ms

from .. import background, blend_files, fields, viewport
from ..background import SimpleOperator
from ..recipe import DECLARED
from ..tiles import examine, kits, model, sets


def active_piece(context: Any) -> Any:
    data = context.scene.mazesmith.tileset.mazesmith
    piece = data.pieces[data.active] if 0 <= data.active < len(data.pieces) else None
    return piece if piece and not piece.removed else None


def obstacle(tileset: Any) -> str:
    """Why a set cannot be worked on, or an empty string."""
    if not tileset:
        return "Create a tile set first"
    if tileset.mazesmith.format_version > model.FORMAT_VERSION:
        return "A newer Mazesmith made this set. Update to change it"
    return "This set is linked. Make it local to change it" if tileset.library else ""


def has_set(operator: Any, context: Any) -> bool:
    return background.allows(operator, obstacle(context.scene.mazesmith.tileset))


def _has_piece(operator: Any, context: Any) -> bool:
    return (
        has_set(operator, context)
        and background.in_object_mode(operator, context)
        and bool(active_piece(context))
    )


def lay_out(context: Any, tileset: Any) -> None:
    sets.open_for_editing(context, tileset)
    if context.scene.mazesmith.shown == "TILEMAP":
        context.scene.mazesmith.shown = "MAZE"
    viewport.frame(context, [piece.guide for piece in model.pieces(tileset) if piece.guide])


class MAZESMITH_OT_tiles_create(SimpleOperator):
    """Lay out a labelled set of plain pieces to edit"""

    bl_idname = "mazesmith.tiles_create"
    bl_label = "Create Tile Set"
    poll = classmethod(background.in_object_mode)
    __annotations__ = {
        "scheme": EnumProperty(name="Pieces", items=fields.declared_items(list(model.SCHEMES.values()))),
        **{
            item["name"]: fields.field(item | {"default": ms.TileSet.starter().look()[item["name"]]}, None)
            for item in DECLARED["look"]
            if item["name"] in model.SIZES
        },
    }

    @classmethod
    def description(cls, context: Any, given: Any) -> str:
        return f"{cls.__doc__}. {model.SCHEMES[given.scheme]['description']}"

    def act(self, context: Any) -> None:
        sizes = {name: fields.as_typed(getattr(self, name)) for name in model.SIZES}
        if self.scheme == "BLOCKS":
            sizes["wall_thickness"] = sizes["cell_size"] / 2
        described = json.loads(ms.TileSet.starter(self.scheme.lower()).to_json()) | sizes
        lay_out(context, sets.starter(model.parsed(described)))


class _FromKit(SimpleOperator):
    poll = classmethod(background.in_object_mode)

    def finish(self, context: Any, tileset: Any) -> None:
        lay_out(context, tileset)
        count = sum(map(model.is_filled, model.pieces(tileset)))
        self.report({"INFO"}, f"Found {count} pieces for cells {tileset.mazesmith.cell_size:.3g} wide")


class MAZESMITH_OT_tiles_from_kit(_FromKit):
    """Make a set from the selected objects or the active collection, by their names. They stay unchanged"""

    bl_idname = "mazesmith.tiles_from_kit"
    bl_label = "Set from Selection"

    def act(self, context: Any) -> None:
        collection = context.collection
        blocks = context.selected_objects or [*collection.children, *collection.objects]
        name = "Kit Tiles" if collection == context.scene.collection else f"{collection.name} Tiles"
        with blend_files.all_or_nothing():
            tileset = kits.from_names(name, blocks)
        self.finish(context, tileset)


class MAZESMITH_OT_tiles_from_file(_FromKit, ImportHelper):
    """Make a set from the objects and collections of a .blend file, going by their names"""

    bl_idname = "mazesmith.tiles_from_file"
    bl_label = "Set from File"
    __annotations__ = {"filter_glob": StringProperty(default="*.blend", options={"HIDDEN"})}

    def act(self, context: Any) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        with blend_files.all_or_nothing():
            found = blend_files.append(path, {"objects": None, "collections": None})
            blocks = [block for blocks in found.values() for block in blocks if block]
            tileset = kits.from_names(path.stem, blocks)
        self.finish(context, tileset)


class _OnPiece(SimpleOperator):
    poll = classmethod(_has_piece)

    def act(self, context: Any) -> None:
        tileset = context.scene.mazesmith.tileset
        self.change(context, active_piece(context))
        sets.refresh(tileset)
        sets.put_kit_away(context, tileset)
        if tileset.mazesmith.is_tested:
            examine.report(tileset)


class MAZESMITH_OT_piece_assign(_OnPiece):
    """Use the selected objects and their children, or the active collection, as this piece, unchanged"""

    bl_idname = "mazesmith.piece_assign"
    bl_label = "Assign Selected"

    def change(self, context: Any, piece: Any) -> None:
        if not context.selected_objects and context.collection == context.scene.collection:
            raise ms.Error("Select the piece's objects, or click its collection in the Outliner")
        kits.assign(piece, context.selected_objects or [context.collection])


class MAZESMITH_OT_piece_model(_OnPiece):
    """Fill this empty piece with plain geometry to edit"""

    bl_idname = "mazesmith.piece_model"
    bl_label = "Start from Plain"

    def change(self, context: Any, piece: Any) -> None:
        sets.model_plain(piece)


class MAZESMITH_OT_piece_add(_OnPiece):
    """Add a variant of this piece"""

    bl_idname = "mazesmith.piece_add"
    bl_label = "Add Variant"

    def change(self, context: Any, piece: Any) -> None:
        data = piece.id_data.mazesmith
        if len(data.pieces) >= model.MOST_PIECES:
            raise ms.Error(f"A set may have {model.MOST_PIECES} pieces")
        sets.add_variant(piece)
        data.active = len(data.pieces) - 1


class MAZESMITH_OT_piece_remove(_OnPiece):
    """Take this piece out of the set. Its objects are kept"""

    bl_idname = "mazesmith.piece_remove"
    bl_label = "Remove Piece"

    def change(self, context: Any, piece: Any) -> None:
        data = piece.id_data.mazesmith
        sets.remove_piece(piece)
        if piece.removed:
            data.active = next(
                n for n, other in enumerate(data.pieces) if other.slot == piece.slot and not other.removed
            )


class MAZESMITH_OT_piece_fit(_OnPiece):
    """Guess this piece's offset, turn and scale from its shape"""

    bl_idname = "mazesmith.piece_fit"
    bl_label = "Guess Fit"

    def change(self, context: Any, piece: Any) -> None:
        examine.Examined(piece.id_data).fit([piece.id_data.mazesmith.active])


class MAZESMITH_OT_piece_select(SimpleOperator):
    """Select this piece and look at it"""

    bl_idname = "mazesmith.piece_select"
    bl_label = "Select Piece"
    poll = classmethod(has_set)
    __annotations__ = {
        "piece": IntProperty(min=0, options={"HIDDEN"}),
        "handle": BoolProperty(options={"HIDDEN", "SKIP_SAVE"}),
    }

    @classmethod
    def description(cls, context: Any, given: Any) -> str:
        return (
            "Select what sets this piece's fit, to move, rotate and scale it"
            if given.handle
            else str(cls.__doc__)
        )

    def act(self, context: Any) -> None:
        data = context.scene.mazesmith.tileset.mazesmith
        if self.piece >= len(data.pieces):
            raise ms.Error(f"The set has no piece {self.piece}")
        sets.refresh(data.id_data)
        piece, data.active = data.pieces[self.piece], self.piece
        own = (
            [piece.stand_in]
            if piece.stand_in
            else list(piece.source.all_objects)
            if piece.source and not self.handle
            else []
        )
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        viewport.select_only(context, [obj for obj in own or [piece.guide] if obj])
        viewport.frame(context, [piece.guide] if piece.guide else [], margin=2.5)


class MAZESMITH_OT_tiles_fix(SimpleOperator):
    """Change the fit so that this goes away. Your objects and meshes stay as they are"""

    bl_idname = "mazesmith.tiles_fix"
    bl_label = "Fix"
    poll = classmethod(has_set)
    # -1 is every piece.
    __annotations__ = {"piece": IntProperty(default=-1, options={"HIDDEN", "SKIP_SAVE"})}

    def act(self, context: Any) -> None:
        tileset = context.scene.mazesmith.tileset
        # The pieces may have been edited since the report.
        examine.report(tileset)
        fixable = [problem for problem in tileset.mazesmith.problems if problem.has_fix]
        examine.fix(tileset, [problem for problem in fixable if self.piece in (-1, problem.piece)])


register, unregister = bpy.utils.register_classes_factory(
    (
        MAZESMITH_OT_tiles_create,
        MAZESMITH_OT_tiles_from_kit,
        MAZESMITH_OT_tiles_from_file,
        MAZESMITH_OT_piece_assign,
        MAZESMITH_OT_piece_model,
        MAZESMITH_OT_piece_add,
        MAZESMITH_OT_piece_remove,
        MAZESMITH_OT_piece_fit,
        MAZESMITH_OT_piece_select,
        MAZESMITH_OT_tiles_fix,
    )
)
