"""Records the manual's videos from a real Blender window, with ffmpeg. Arguments choose among them."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import package
import window
from workspace import ROOT, executable, run

VIDEOS = ROOT / "docs/videos"
RUNNING = "bpy.context.window_manager.windows[0].modal_operators"
STYLE = "FontSize=11,BorderStyle=3,Outline=4,OutlineColour=&H30000000,MarginV=36,MarginL=4,MarginR=150"


class Take:
    """Uses the sidebar at a pace that can be followed. A place is a share across it and pixels down."""

    def __init__(self, opened: window.Window) -> None:
        self.window, self.captions, self.at = opened, list[tuple[float, str]](), (500, 500)

    def say(self, text: str) -> None:
        time.sleep(1.2)
        self.captions.append((time.monotonic(), text))
        time.sleep(1.5)

    def glide(self, x: int, y: int) -> None:
        steps = [
            [round(a + (b - a) * step / 12) for a, b in zip(self.at, (x, y), strict=True)]
            for step in range(13)
        ]
        self.window.xdotool(*(word for at in steps for word in ("mousemove", *at, "sleep", 0.03)))
        self.at = x, y

    def click(self, across: float, down: int) -> None:
        self.glide(*self.window.in_sidebar(across, down))
        self.window.click(*self.at)
        self.window.wait_for(f"not {RUNNING}")

    def drag(self, across: float, down: int, right: int) -> None:
        self.glide(*self.window.in_sidebar(across, down))
        self.window.drag(*self.at, right)

    def type(self, *keys: str) -> None:
        for key in keys:
            self.window.xdotool("key", key)

    def enter(self, down: int, text: str) -> None:
        self.click(0.65, down)
        self.window.xdotool("type", text)
        self.type("Return")

    def scroll(self, down: int) -> None:
        self.glide(*self.window.in_sidebar(0.05, 400))
        self.window.xdotool("click", "--repeat", abs(down), "--delay", 20, 5 if down > 0 else 4)

    def expect(self, expression: str) -> None:
        """A button that has moved would otherwise give a video of nothing happening."""
        if not self.window.ask(f"bool({expression})"):
            sys.exit(f"After {self.captions[-1][1]!r} this does not hold: {expression}")


def first_maze(take: Take) -> None:
    settings = "bpy.context.active_object.mazesmith.maze"
    take.say("In the 3D view, press N and open the Mazesmith tab")
    take.say("Click Generate Maze")
    take.click(0.5, 77)
    take.say("Drag a slider, and the maze rebuilds as you go")
    take.drag(0.65, 135, -40)
    take.drag(0.65, 208, 28)
    take.expect(f"{settings}.width < 20 and {settings}.bias")
    take.say("Each seed is another maze")
    for _ in range(3):
        take.click(0.865, 234)
    take.say("Show the route under Entrance and Route")
    take.click(0.3, 344)
    take.click(0.44, 448)
    take.expect(f"{settings}.show_route")
    take.click(0.3, 344)
    take.say("Under Tiles, dress it in a set")
    take.click(0.25, 422)
    take.click(0.25, 687)
    take.expect(f"{settings}.tileset")
    take.say("It is an ordinary object: render it, or export it under Output")


def own_tiles(take: Take) -> None:
    take.window.open_panels("Tile Set", "1  Create", "2  Test", "3  Export", main=False)
    take.say("Under Tile Set, start from plain pieces")
    take.click(0.5, 180)
    take.say("Test builds mazes that use every piece, and lists what is wrong")
    take.click(0.5, 524)
    take.expect("bpy.context.scene.mazesmith.tileset.mazesmith.is_tested")
    take.say("Edit a piece like any mesh. The mazes follow")
    take.click(0.3, 164)
    take.window.call("bpy.data.objects['Post'].select_set(True)")
    take.glide(400, 400)
    take.type("s", "shift+z", "2", "Return", "s", "z", "1", "period", "3", "Return")
    take.expect("bpy.data.objects['Post'].scale.x > 1.9")
    take.say("Name the set, and export it to your library")
    take.click(0.3, 108)
    take.enter(254, "Pillars")
    take.click(0.5, 322)
    take.expect("bpy.context.scene.mazesmith.tileset.name == 'Pillars'")
    take.say("Now any maze, in any file, can wear it")
    take.window.ask("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections[1:]])")
    take.window.ask("[setattr(bpy.context.scene.mazesmith.maze, own, 10) for own in ('width', 'height')]")
    take.window.open_panels("Tiles")
    take.click(0.5, 77)
    take.scroll(30)
    take.click(0.7, 547)
    take.expect("bpy.context.active_object.mazesmith.maze.tileset.name == 'Pillars'")
    take.say("Share Zip passes the set on to others")


def dungeon_to_gltf(take: Take) -> None:
    game = Path(tempfile.gettempdir(), "My Game")
    game.mkdir(exist_ok=True)
    take.window.call(f"bpy.ops.wm.save_as_mainfile(filepath={str(game / 'level.blend')!r}) and None")
    take.say("Switch to Dungeon, and click Generate Dungeon")
    take.click(0.48, 47)
    take.click(0.5, 77)
    take.say("Add locks. Each key lies before its door")
    take.enter(161, "2")
    take.say("Dress it in tiles")
    take.click(0.25, 375)
    take.click(0.7, 511)
    take.expect("bpy.context.active_object.mazesmith.dungeon.tileset")
    take.click(0.25, 375)
    take.glide(400, 450)
    take.window.xdotool("click", "--repeat", 4, "--delay", 300, 4)
    take.say("Under Output, click Export for Engine")
    take.click(0.25, 453)
    take.glide(*take.window.in_sidebar(0.5, 671 - 26))
    take.window.click(*take.at)
    take.window.wait_for("len(bpy.context.window_manager.windows) > 1")
    take.say("Choose the glTF file, and whether it gets collision shapes")
    take.window.confirm_file()
    take.window.wait_for(f"any(__import__('pathlib').Path({str(game)!r}).glob('*.glb'))")
    take.say("The file has the tiles, and a marker for the start, the boss, and each door and key")
    shutil.rmtree(game)


SCRIPTS = {own.__name__: own for own in (first_maze, own_tiles, dungeon_to_gltf)}


def _stamp(seconds: float) -> str:
    return f"{int(seconds // 60):02}:{seconds % 60:06.3f}"


def record(opened: window.Window, script: Callable[[Take], None], path: Path) -> None:
    raw, captions, take = opened.folder / "raw.mkv", opened.folder / "captions.vtt", Take(opened)
    opened.ask("bpy.data.batch_remove(list(bpy.data.objects))")
    opened.ask("setattr(view.spaces.active.region_3d, 'view_rotation', (0.94, 0.32, 0.03, 0.09))")
    opened.ask("setattr(view.spaces.active.shading, 'color_type', 'TEXTURE')")
    run("xsetroot", "-cursor_name", "left_ptr", env=opened.env)
    ffmpeg = "ffmpeg", "-loglevel", "error", "-y"
    grab = (
        "-f",
        "x11grab",
        "-framerate",
        "12",
        "-i",
        opened.env["DISPLAY"],
        "-preset",
        "ultrafast",
        "-crf",
        "12",
    )
    with subprocess.Popen([*ffmpeg, *grab, raw], stdin=subprocess.PIPE) as recorder:
        begun = time.monotonic()
        try:
            script(take)
            take.say("")
        finally:
            recorder.communicate(b"q")
    cues = zip(take.captions, take.captions[1:], strict=False)
    lines = (
        f"{_stamp(start - begun)} --> {_stamp(end - begun + 1.5 * (not then))}\n{text}\n"
        for (start, text), (end, then) in cues
    )
    captions.write_text("\n".join(["WEBVTT\n", *lines]))
    burnt = f"subtitles={captions}:force_style='{STYLE}'"
    run(
        *ffmpeg,
        "-i",
        raw,
        "-vf",
        burnt,
        "-crf",
        29,
        "-g",
        120,
        "-pix_fmt",
        "yuv420p",
        "-movflags",
        "+faststart",
        path,
    )


def main(*names: str) -> None:
    if (blender := executable()) is None or window.missing_programs():
        sys.exit(f"Videos need a Blender executable, ffmpeg, xsetroot, and {', '.join(window.PROGRAMS)}")
    archive = package.build_zip(package.build_wheel())
    VIDEOS.mkdir(exist_ok=True)
    for name in names or SCRIPTS:
        with window.opened(blender.program, archive) as opened:
            record(opened, SCRIPTS[name], VIDEOS / f"{name}.mp4")


if __name__ == "__main__":
    main(*sys.argv[1:])
