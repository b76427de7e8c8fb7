"""Thousands of panel actions and user edits in a seeded random order. MAZESMITH_WALK gives another seed."""

import contextlib
import os
import random

import bpy

import edit_ledger
from edit_helpers import create_prop_collection
from meshes import activate, addon

ops = bpy.ops
STEPS = 3000
# So that every action stays quick.
MOST = {
    "width": 12,
    "height": 12,
    "rings": 6,
    "levels": 3,
    "chunks": 2,
    "rooms": 6,
    "rows": 4,
    "columns": 4,
    "layers": 3,
}
VIEW_SETTINGS = {
    "show_level": [0, 1, 2],
    "spread": [0, 20],
    "levels": [1, 2, 3],
    "palette": ["WOOD", "STONE"],
    "markers": [True],
}
BUTTONS = [
    *(
        "regenerate",
        "new_seed",
        "keep_as_mesh",
        "rebuild_copy",
        "discard_edits",
        "show_maze",
        "use_recipe",
        "measure",
    ),
    *(
        "draw_route",
        "clear_wall_pins",
        "animate_carving",
        "animate_route",
        "add_camera",
        "remove_carving",
        "tiles_clear",
    ),
    *("to_text", "from_text", "pin_cells", "roll_cells", "clear_cell_pins", "bake"),
]


class Walker:
    def __init__(self, folder):
        self.dice, self.folder = random.Random(int(os.environ.get("MAZESMITH_WALK", "1"))), folder

    def owner(self):
        return addon("selection").active(bpy.context)

    def generate(self):
        generators = (
            ops.mazesmith.generate_maze,
            ops.mazesmith.generate_dungeon,
            ops.mazesmith.generate_tilemap,
        )
        self.dice.choices(generators, [3, 3, 1])[0]()

    def select(self):
        if bpy.context.mode == "OBJECT" and (objects := bpy.context.view_layer.objects[:]):
            owners = [obj for obj in objects if obj.mazesmith.kind in ("MAZE", "TILEMAP")]
            activate(self.dice.choice(self.dice.choice([owners, owners, objects]) or objects))

    def change(self):
        owner, dice = self.owner() or bpy.context.scene, self.dice
        settings = getattr(owner.mazesmith, owner.mazesmith.family.lower())
        name = dice.choice(
            [
                name
                for name in type(settings).__annotations__
                if not settings.bl_rna.properties[name].is_hidden
            ]
        )
        field = settings.bl_rna.properties[name]
        if owner.library or field.type in ("POINTER", "STRING", "COLLECTION"):
            return
        if field.type == "ENUM":
            value = dice.choice([field.default, dice.choice(field.enum_items).identifier])
        elif field.type == "BOOLEAN":
            value = dice.random() < 0.4
        elif field.type == "INT":
            values = [
                dice.randint(max(field.hard_min, -2), max(field.hard_min, MOST.get(name, 5)))
                for _ in range(2)
            ]
            value = values if field.is_array else values[0]
        else:
            value = field.default * dice.uniform(0.5, 1.5) or dice.choice([0, dice.random()])
        setattr(settings, name, value)

    def click(self):
        getattr(ops.mazesmith, self.dice.choice(BUTTONS))()

    def edit_wall(self):
        ops.mazesmith.edit_wall(location=[self.dice.uniform(-2, 20) for _ in range(3)])

    def preset(self):
        ops.mazesmith.preset_apply(name="Default")
        self.shrink()

    def shrink(self):
        settings = addon("selection").any_settings(bpy.context)
        if settings.family != "dungeon":
            settings.width = settings.height = 6

    def dress(self):
        ops.mazesmith.tiles_use(name="Clean Blockout")

    def move(self):
        if (obj := bpy.context.active_object) and not obj.library and "token" not in obj:
            obj.location.x += self.dice.uniform(-3, 3)

    def edit_marker(self):
        if bpy.context.mode == "OBJECT":
            edit_ledger.edit_marker(self.dice)
            self.select()

    def edit_prop(self):
        if bpy.context.mode == "OBJECT":
            edit_ledger.edit_prop(self.dice)

    def change_view(self):
        settings = addon("selection").shown_settings(bpy.context)
        if not settings.id_data.library:
            name, values = self.dice.choice([*VIEW_SETTINGS.items()])
            setattr(settings, name, self.dice.choice(values))

    def export(self):
        if (owner := self.owner()) and len(owner.data.vertices) < 3000 and not owner.modifiers:
            ops.mazesmith.export_engine(filepath=str(self.folder / "level.glb"))

    def duplicate(self):
        ops.object.duplicate(linked=self.dice.random() < 0.5)

    def delete(self):
        """Keeps the scene small, too."""
        if len(bpy.context.view_layer.objects) > 80:
            edit_ledger.forget_objects(objects := bpy.context.scene.objects[:])
            bpy.data.batch_remove(objects)
        edit_ledger.forget_objects(bpy.context.selected_objects)
        ops.object.delete()

    def edit_mode(self):
        if (
            (obj := bpy.context.active_object)
            and obj.type in ("MESH", "CURVE")
            and not (obj.library or obj.data.library)
        ):
            ops.object.mode_set(mode="EDIT")
        ops.mesh.select_all(action="SELECT")
        if self.dice.random() < 0.3:
            ops.mesh.flip_normals()
        self.change()

    def undo(self):
        for step in self.dice.choice(
            [[ops.ed.undo], [ops.ed.undo] * 3, [ops.ed.undo, ops.ed.undo, ops.ed.redo]]
        ):
            step()

    def reload(self):
        ops.wm.save_as_mainfile(filepath=str(self.folder / "walk.blend"))
        ops.wm.open_mainfile(filepath=str(self.folder / "walk.blend"))

    def link(self):
        if (owner := self.owner()) and not owner.library:
            path = str(self.folder / f"{self.dice.getrandbits(32)}.blend")
            bpy.data.libraries.write(path, {owner})
            with bpy.data.libraries.load(path, link=True) as (_, taken):
                taken.objects = [owner.name]
            bpy.context.scene.collection.objects.link(taken.objects[0])
            activate(taken.objects[0])

    def cancel(self):
        if owner := addon("maze_object").find(bpy.context.active_object):
            request = addon("maze_object").built(owner)
            request.job(addon("maze_object").layout_of(owner)).cancel()


WEIGHTS = {
    "change": 40, "click": 16, "select": 8, "generate": 6, "edit_wall": 5, "undo": 5,
    "preset": 4, "move": 3, "delete": 3, "duplicate": 2, "edit_mode": 2, "dress": 1,
    "reload": 0.5, "link": 0.5, "cancel": 1,
    "edit_marker": 12, "edit_prop": 4, "change_view": 8, "export": 0.5,
}  # fmt: skip
# These leave data without a user, as Blender's own Delete does, or bring back what was there before.
MAY_ORPHAN = "delete", "undo", "reload", "link"


def orphans():
    kinds = "objects", "meshes", "curves", "hair_curves", "cameras", "actions"
    return {(kind, block.name_full) for kind in kinds for block in getattr(bpy.data, kind) if not block.users}


def test_no_action_raises_loses_an_edit_or_leaves_data_behind(tmp_path, capfd):
    walker, done = Walker(tmp_path), 0
    checked_edit_count = 0
    walker.shrink()
    dungeon_settings = bpy.context.scene.mazesmith.dungeon
    dungeon_settings.rooms, dungeon_settings.combat_props = 4, create_prop_collection()
    for step, action in enumerate(walker.dice.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)):
        # A setting may hold on to an object that was deleted, and later let it go.
        unlinked = set(bpy.data.objects) - addon("overrides.state").get_linked_objects().keys()
        before = orphans() | {("objects", obj.name_full) for obj in unlinked}
        try:
            getattr(walker, action)()
            done += 1
        except RuntimeError as error:
            # A refusal with a message is a right answer.
            assert "Traceback" not in str(error), (step, action, str(error))
        if bpy.context.mode != "OBJECT" and walker.dice.random() < 0.7:
            with contextlib.suppress(RuntimeError):
                ops.object.mode_set(mode="OBJECT")
        bpy.context.view_layer.update()
        lost_edits, edit_count = edit_ledger.find_lost_edits()
        assert not lost_edits, (step, action)
        checked_edit_count += edit_count
        if action != "undo":
            ops.ed.undo_push(message=action)
        printed = "".join(capfd.readouterr())
        assert "Traceback" not in printed, (step, action, printed)
        assert action in MAY_ORPHAN or orphans() <= before, (step, action, orphans() - before)
    assert done > 0.7 * STEPS and checked_edit_count > STEPS // 2
