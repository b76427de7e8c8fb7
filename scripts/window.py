"""Drives a real Blender window on a virtual X display, with the mouse and keyboard."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workspace import LAUNCH

PROGRAMS = ("Xvfb", "xdotool", "import")
WIDTH, HEIGHT = 1400, 900


def missing_programs() -> list[str]:
    return [program for program in PROGRAMS if not shutil.which(program)]


class Window:
    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        self.folder, self.env = folder, env

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def ask(self, code: str) -> Any:
        """Runs lines of Python in Blender, and returns the value of the last."""
        part, answer = self.folder / "request.part", self.folder / "answer"
        part.write_text(textwrap.dedent(code).strip())
        part.replace(self.folder / "request")
        deadline = time.monotonic() + 120
        while not answer.exists():
            if time.monotonic() > deadline:
                raise TimeoutError(f"Blender does not answer:\n{self.log}")
            time.sleep(0.02)
        result = json.loads(answer.read_text())
        answer.unlink()
        if "error" in result:
            raise RuntimeError(result["error"])
        return result["value"]

    def wait_for(self, expression: str) -> None:
        deadline = time.monotonic() + 60
        while not self.ask(f"bool({expression})"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Still not true: {expression}\n{self.log}")

    def xdotool(self, *words: object) -> None:
        """Sends input, and waits until Blender has been round its loop a few times since."""
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True)
        for _ in range(3):
            self.ask("None")

    def point(self, x: int, y: int) -> None:
        # A button only wakes when the pointer moves over it.
        self.xdotool("mousemove", x - 2, y)
        self.xdotool("mousemove", x, y)

    def click(self, x: int, y: int) -> None:
        self.point(x, y)
        self.xdotool("click", 1)

    def drag(self, x: int, y: int, right: int, down: int = 0) -> None:
        self.point(x, y)
        self.xdotool("mousedown", 1)
        for _ in range(4):
            self.xdotool("mousemove_relative", "--", right // 4, down // 4)
        self.xdotool("mouseup", 1)

    def open_sidebar(self) -> None:
        self.ask("""
            areas = bpy.context.window_manager.windows[0].screen.areas
            view = next(area for area in areas if area.type == "VIEW_3D")
            view.spaces.active.show_region_ui = True
            sidebar = next(region for region in view.regions if region.type == "UI")
            None
        """)
        self.wait_for("sidebar.width > 1 and sidebar.active_panel_category == 'Item'")
        self.ask("setattr(sidebar, 'active_panel_category', 'Mazesmith') or sidebar.tag_redraw()")
        self.point(WIDTH // 3, HEIGHT // 2)

    def open_panels(self, *labels: str, main: bool = True) -> None:
        """Opens the panels with these labels, or all of them, and closes the rest."""
        self.ask(f"""
            from bl_ext.user_default.mazesmith.sidebar import maps, maze, tile_set
            wanted = {labels!r}
            classes = maze.CLASSES + maps.CLASSES + tile_set.CLASSES
            every = [cls for cls in classes if "_PT_" in cls.__name__]
            for cls in reversed(every):
                bpy.utils.unregister_class(cls)
            # Blender remembers by its name whether a panel was open.
            suffix = "__{time.monotonic_ns() % 10**12}"
            for cls in every:
                cls.bl_idname = cls.__name__ + suffix
                if hasattr(cls, "bl_parent_id"):
                    cls.bl_parent_id = cls.bl_parent_id.partition("__")[0] + suffix
                is_open = cls.bl_label in wanted or not wanted or (not cls.bl_label and {main})
                cls.bl_options = set() if is_open else {{"DEFAULT_CLOSED"}}
                bpy.utils.register_class(cls)
            sidebar.tag_redraw()
        """)

    def call(self, code: str) -> Any:
        """Runs an operator as if from the sidebar."""
        return self.ask(f"""
            window = bpy.context.window_manager.windows[0]
            with bpy.context.temp_override(window=window, area=view, region=sidebar):
                result = {code}
            sidebar.tag_redraw() or result
        """)

    def confirm_file(self) -> None:
        """Accepts what the file browser shows, once that has opened."""
        self.wait_for("len(bpy.context.window_manager.windows) > 1")
        self.point(WIDTH // 2, HEIGHT // 2)
        self.ask("""
            browser = bpy.context.window_manager.windows[-1]
            with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
                bpy.ops.file.execute()
            None
        """)

    def in_sidebar(self, across: float, down: int) -> tuple[int, int]:
        """The point a share of the way across the sidebar, and some pixels below its top."""
        left, top, width = self.ask("sidebar.x, sidebar.y + sidebar.height, sidebar.width")
        return round(left + across * width), HEIGHT - top + down

    def in_view(self, *point: float) -> tuple[int, int]:
        """Where a point of the scene is seen."""
        x, y = self.ask(f"""
            from bpy_extras.view3d_utils import location_3d_to_region_2d
            canvas = next(region for region in view.regions if region.type == "WINDOW")
            seen = location_3d_to_region_2d(canvas, view.spaces.active.region_3d, {point})
            canvas.x + seen.x, canvas.y + seen.y
        """)
        return round(x), HEIGHT - round(y)

    def screenshot(self, path: Path) -> None:
        time.sleep(1)
        subprocess.run(["import", "-window", "root", path], env=self.env, check=True)


@contextlib.contextmanager
def _process(command: list[Any], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([str(word) for word in command], start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextlib.contextmanager
def opened(blender: Path, archive: Path) -> Iterator[Window]:
    """A window with a clean profile, in which the zip is installed and the sidebar shows its tab."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        screen = ["Xvfb", "-displayfd", 1, "-nolisten", "tcp", "-screen", 0, f"{WIDTH}x{HEIGHT}x24"]
        server = stack.enter_context(_process(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        assert server.stdout
        display = f":{int(server.stdout.readline())}"
        env = {
            **os.environ,
            "DISPLAY": display,
            "BLENDER_USER_RESOURCES": str(folder),
            "PYTHONUNBUFFERED": "1",
        }
        command = [blender, "--factory-startup", "--window-geometry", 0, 0, WIDTH, HEIGHT, "--python", LAUNCH]
        log = stack.enter_context((folder / "log").open("w"))
        stack.enter_context(
            _process([*command, "--", archive, "remote", folder], env=env, stdout=log, stderr=log)
        )
        window = Window(folder, env)
        window.open_sidebar()
        yield window
