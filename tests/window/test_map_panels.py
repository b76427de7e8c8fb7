"""A tile map in a real window."""

# Pixels below the top of the sidebar.
SWITCH, GENERATE, CELLS, ROLL = 45, 75, 316, 346
MAP = "bpy.data.objects['Tile Map']"
STATE = f"{MAP}.mazesmith.layout.hex()"


def test_a_roll_in_edit_mode_is_undone_whole(blender):
    blender.click(*blender.in_sidebar(0.75, SWITCH))
    blender.click(*blender.in_sidebar(0.45, GENERATE))
    first = blender.ask(STATE)
    blender.click(*blender.in_sidebar(0.3, CELLS))
    blender.point(400, 400)
    blender.xdotool("key", "Tab")
    blender.xdotool("key", "a")
    blender.click(*blender.in_sidebar(0.45, ROLL))
    assert blender.ask(STATE) != first
    assert blender.ask(f"{MAP}.mode, {MAP}.data.total_face_sel") == ["EDIT", 256]

    blender.point(400, 400)
    for _ in range(2):
        blender.xdotool("key", "ctrl+z")
    assert blender.ask(STATE) == first
    blender.call("bpy.ops.object.mode_set(mode='OBJECT')")
    blender.ask(f"setattr({MAP}.mazesmith.tilemap, 'width', 4)")
    assert blender.ask(f"len({MAP}.data.polygons)") == 64
