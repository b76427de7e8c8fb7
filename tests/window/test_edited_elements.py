"""Editing a dungeon's markers with the mouse and keyboard."""

EDITED_LABELS = "sorted(item.label for item in bpy.data.objects['Dungeon'].mazesmith.overrides)"


def select_object(blender, name):
    blender.ask(f"""
        for obj in bpy.context.view_layer.objects:
            obj.select_set(obj.name == {name!r})
        bpy.context.view_layer.objects.active = bpy.data.objects[{name!r}]
        bpy.ops.ed.undo_push(message="Select")
    """)
    blender.point(600, 400)


def test_marker_edits_are_listed_as_they_happen_and_undone(blender):
    blender.call("sorted(bpy.ops.mazesmith.generate_dungeon('INVOKE_DEFAULT', True))")
    blender.open_panels("Edited Elements")
    select_object(blender, "Dungeon Boss")
    blender.xdotool("key", "g", "shift+z")
    blender.point(500, 400)
    assert blender.ask(EDITED_LABELS) == ["Boss"]
    blender.xdotool("key", "Escape")
    assert blender.ask(EDITED_LABELS) == []

    blender.xdotool("key", "r", "z", "9", "0", "Return")
    assert blender.ask(EDITED_LABELS) == ["Boss"]
    select_object(blender, "Dungeon Start")
    blender.xdotool("key", "shift+d", "x", "3", "Return")
    assert blender.ask("bpy.data.objects['Dungeon Start.001'].mazesmith.kind") == "NONE"
    select_object(blender, "Dungeon Door 1")
    blender.xdotool("key", "Delete")
    select_object(blender, "Dungeon")
    assert blender.ask(EDITED_LABELS) == ["Boss", "Door 1"]

    blender.xdotool("key", "ctrl+z", "ctrl+z")
    assert blender.ask(EDITED_LABELS) == ["Boss"] and blender.ask("'Dungeon Door 1' in bpy.data.objects")
