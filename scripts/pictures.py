"""Makes the manual's pictures. Arguments choose among: render, gallery, window, tiles, library, drawings."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path

import package
import window
from workspace import CACHE, ROOT, any_blender, executable, install_wheel, module, run, tools

IMAGES = ROOT / "docs/images"
GENERATE = 0.45, 75


def _window(archive: Path) -> AbstractContextManager[window.Window]:
    blender = executable()
    if blender is None or window.missing_programs():
        sys.exit(f"Screenshots need a Blender executable, and {', '.join(window.PROGRAMS)}")
    return window.opened(blender.program, archive)


def _save(opened: window.Window, name: str) -> None:
    """The 3D view with its sidebar."""
    opened.point(500, 780)
    opened.screenshot(CACHE / "shot.png")
    x, y, width, height = opened.ask("view.x, view.y, view.width, view.height")
    area = f"{width}x{height}+{x}+{window.HEIGHT - y - height}"
    run(
        "convert",
        CACHE / "shot.png",
        "-crop",
        area,
        "+repage",
        "-strip",
        "-quality",
        88,
        IMAGES / f"{name}.jpg",
    )


def tile_steps(archive: Path) -> None:
    with _window(archive) as opened:
        opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
        opened.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.92, 0.37, 0.04, 0.1))")
        opened.open_panels("Tile Set", "1  Create", main=False)
        opened.call("bpy.ops.mazesmith.tiles_create(scheme='CELLS')")
        _save(opened, "tiles_create")

        opened.ask("setattr(bpy.data.objects['Turn'], 'rotation_euler', (0, 0, 1.5708))")
        opened.ask("setattr(bpy.data.objects['Straight'], 'scale', (1, 0.8, 1))")
        opened.open_panels("Tile Set", "2  Test", main=False)
        opened.call("bpy.ops.mazesmith.tiles_test()")
        _save(opened, "tiles_test")

        opened.call("bpy.ops.mazesmith.tiles_fix()")
        opened.ask("setattr(bpy.context.scene.mazesmith.tileset, 'name', 'My Cellar')")
        opened.open_panels("Tile Set", "2  Test", "3  Export", main=False)
        opened.call("bpy.ops.mazesmith.tiles_export()")
        _save(opened, "tiles_export")

        opened.ask("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections[1:]])")
        opened.ask("setattr(view.spaces.active.region_3d, 'view_distance', 5)")
        opened.ask("setattr(bpy.context.scene.mazesmith.maze, 'rings', 5)")
        opened.ask("setattr(bpy.context.scene.mazesmith.maze, 'shape', 'CIRCLE')")
        opened.call("bpy.ops.mazesmith.tiles_use(name='Garden Hedge')")
        opened.call("bpy.ops.mazesmith.generate_maze('INVOKE_DEFAULT')")
        opened.call("bpy.ops.object.select_all(action='DESELECT')")
        opened.open_panels("Tiles")
        opened.ask("setattr(view.spaces.active.shading, 'color_type', 'TEXTURE')")
        opened.point(*opened.in_sidebar(0.05, 400))
        opened.xdotool("click", "--repeat", 12, 5)
        _save(opened, "tiles_browser")


def dungeon(archive: Path) -> None:
    with _window(archive) as opened:
        opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
        opened.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.94, 0.32, 0.03, 0.09))")
        opened.ask("setattr(bpy.context.scene.mazesmith.dungeon, 'locks', 2)")
        opened.call("bpy.ops.mazesmith.generate_dungeon('INVOKE_DEFAULT')")
        opened.call("bpy.ops.object.select_all(action='DESELECT')")
        opened.open_panels("Roles")
        _save(opened, "dungeon")


def capture_edited_elements(archive: Path) -> None:
    with _window(archive) as opened:
        opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
        opened.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.94, 0.32, 0.03, 0.09))")
        opened.ask("setattr(bpy.context.scene.mazesmith.dungeon, 'locks', 2)")
        opened.call("bpy.ops.mazesmith.generate_dungeon('INVOKE_DEFAULT')")
        opened.ask("""
            objects = bpy.data.objects
            objects["Dungeon Boss"].location.x += 3
            objects["Dungeon Key 2"]["color"] = "red"
            objects.remove(objects["Dungeon Door 5"])
            objects["Dungeon"].mazesmith.dungeon.locks = 1
            objects["Dungeon"].select_set(False)
        """)
        opened.open_panels("Edited Elements")
        opened.point(*opened.in_sidebar(0.05, 400))
        opened.xdotool("click", "--repeat", 12, 5)
        _save(opened, "edited_elements")


def tile_map(archive: Path) -> None:
    with _window(archive) as opened:
        opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
        opened.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.96, 0.26, 0.02, 0.07))")
        opened.ask("setattr(bpy.context.scene.mazesmith.tilemap, 'path', 'road')")
        opened.call("bpy.ops.mazesmith.generate_tilemap('INVOKE_DEFAULT')")
        opened.call("bpy.ops.object.select_all(action='DESELECT')")
        opened.open_panels("Library")
        _save(opened, "tile_map")

        opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
        opened.open_panels("Tile Set", "1  Create", "2  Test", "3  Export", main=False)
        opened.call("bpy.ops.mazesmith.map_tiles_create()")
        opened.call("bpy.ops.mazesmith.tiles_test()")
        opened.call("bpy.ops.object.select_all(action='DESELECT')")
        opened.ask("setattr(bpy.context.view_layer.objects, 'active', bpy.data.objects['Bend'])")
        _save(opened, "five_tiles")


def direction(archive: Path) -> None:
    with _window(archive) as opened:

        def start(*panels: str, **settings: object) -> None:
            opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
            opened.ask("bpy.context.scene.mazesmith.property_unset('maze')")
            opened.ask(f"[setattr(bpy.context.scene.mazesmith.maze, *own) for own in {settings}.items()]")
            opened.ask("setattr(view.spaces.active.region_3d, 'view_distance', 20)")
            opened.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.97, 0.24, 0.01, 0.04))")
            opened.call("bpy.ops.mazesmith.generate_maze('INVOKE_DEFAULT')")
            opened.call("bpy.ops.object.select_all(action='DESELECT')")
            opened.open_panels(*panels)

        start("Entrance and Route", width=26, height=24, wall_height=1)
        opened.call("bpy.ops.mazesmith.draw_route()")
        _save(opened, "draw_route")

        start("Difficulty", difficulty=0.3, show_route=True, wall_height=1)
        _save(opened, "difficulty")

        start("Edit", width=10, height=10, wall_height=1)
        opened.call("bpy.ops.wm.tool_set_by_id(name='mazesmith.walls')")
        for ends in ((4, 4, 0), (14, 4, 0)), ((4, 12, 0), (4, 16, 0)):
            (x, y), (right, down) = (opened.in_view(*own) for own in ends)
            opened.drag(x, y, right - x, down - y)
        opened.call("[bpy.ops.mazesmith.edit_wall(location=(x, 9, 0), open=False) for x in range(0, 19, 2)]")
        _save(opened, "edit_walls")
        opened.call("bpy.ops.wm.tool_set_by_id(name='builtin.select_box')")

        start("Animate", algorithm="PRIM", wall_height=1.2)
        opened.call("bpy.ops.mazesmith.animate_carving(), bpy.context.scene.frame_set(110)")
        _save(opened, "carving")

        start("Endless", endless=True, width=8, height=8, chunk=(-2, -1), chunks=(4, 3), wall_height=1)
        _save(opened, "endless")
        start("Marble Maze", marble=True, palette="WOOD")
        _save(opened, "marble")


def screenshots(archive: Path) -> None:
    with _window(archive) as opened:
        opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
        # From higher up, the corridors can be seen into.
        opened.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.93, 0.33, 0.06, 0.16))")
        opened.click(*opened.in_sidebar(*GENERATE))
        opened.ask("""
            look = view.spaces.active.region_3d
            look.view_distance *= 1.2
            look.view_location += look.view_rotation @ type(look.view_location)((7, -3, 0))
            None
        """)
        opened.point(500, 780)
        opened.screenshot(IMAGES / "window.png")

        opened.ask("setattr(bpy.data.objects['Maze'].mazesmith.maze, 'levels', 3)")
        opened.ask("setattr(look, 'view_location', (0, 0, 900))")
        left, top = opened.in_sidebar(0, 0)
        strips: list[Path] = []
        for labels in ("Outline", "Floors"), ("Paths",), ("Entrance and Route",), ("Look",):
            strips.append(CACHE / f"panel{len(strips)}.png")
            opened.open_panels(*labels)
            opened.screenshot(strips[-1])
        run(
            "convert",
            *strips,
            "-crop",
            f"262x700+{left + 2}+{top}",
            "+repage",
            "+append",
            IMAGES / "panels.png",
        )


def main(*names: str) -> None:
    wheel = package.build_wheel()
    archive = package.build_zip(wheel)
    # The module has a denoiser, which some distributions leave out of the executable.
    renderer = module("newest") or any_blender()
    if not names or "render" in names:
        renderer.run(archive, "demo_scene", CACHE)
        run("convert", CACHE / "demo.png", "-strip", "-quality", 88, IMAGES / "render.jpg")
    if not names or "gallery" in names:
        renderer.run(archive, "gallery", IMAGES / "gallery")
    if not names or "window" in names:
        screenshots(archive)
        dungeon(archive)
        capture_edited_elements(archive)
        tile_map(archive)
        direction(archive)
    if not names or "tiles" in names:
        tile_steps(archive)
    if not names or "drawings" in names:
        install_wheel(tools("test"), wheel)
        run(tools(), ROOT / "scripts/draw_examples.py", IMAGES)
    if not names or "library" in names:
        renderer.run(archive, "library_views", IMAGES / "library")


if __name__ == "__main__":
    main(*sys.argv[1:])
