"""The set-up that the other scripts share: tools, Blenders and the mode. It all goes into `.cache/`."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import tomllib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"
DIST = ROOT / "dist"
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
COMMAND = "mazesmith.exe" if os.name == "nt" else "mazesmith"
LAUNCH = ROOT / "scripts/in_blender/launch.py"
MODE_FILE = ROOT / ".blender-mode"

# For each Blender on PyPI that is tested: the Python it needs, and what to install.
BPY = {"4.2": ("3.11", ["bpy==4.2.*", "numpy==1.24.*"]), "newest": ("3.13", ["bpy"])}


def run(*command: object, env: Mapping[str, str] | None = None, timeout: float | None = None) -> None:
    """Runs a command from the project's root, and ends this script if it fails."""
    words = [str(word) for word in command]
    sys.stdout.flush()
    with tempfile.TemporaryFile() as held:
        # Beside other commands, its output is held back, and then printed in one piece.
        output = None if threading.current_thread() is threading.main_thread() else held
        variables = {**os.environ, **(env or {})}
        try:
            subprocess.run(
                words, cwd=ROOT, env=variables, timeout=timeout, stdout=output, stderr=output, check=True
            )
        except (OSError, subprocess.SubprocessError) as error:
            sys.exit(f"Failed: {error}")
        finally:
            held.seek(0)
            if printed := held.read():
                sys.stdout.buffer.write(f"\n$ {' '.join(words)}\n".encode() + printed)
                sys.stdout.flush()


def together(jobs: Sequence[Callable[[], object]], at_once: int | None = os.cpu_count()) -> None:
    """Does all the jobs side by side, and then fails if one did."""
    with ThreadPoolExecutor(at_once) as pool:
        for started in [pool.submit(job) for job in jobs]:
            started.result()


def inside_blender() -> bool:
    """Reads the mode, and prints it."""
    inside = not MODE_FILE.exists() or MODE_FILE.read_text().strip() != "F"
    print(f"Mode: {'T, inside' if inside else 'F, outside'} Blender", flush=True)
    return inside


def environment(name: str, requirements: Sequence[str], base: str = sys.executable) -> Path:
    """The Python of a virtual environment that has these requirements."""
    folder = CACHE / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = folder / "requirements.txt"
    if not python.exists():
        run(base, "-m", "venv", folder)
    installed = stamp.read_text().split() if stamp.exists() else []
    if missing := [requirement for requirement in requirements if requirement not in installed]:
        print(f"Installing {' '.join(missing)}")
        run(python, "-m", "pip", "install", "--quiet", *missing)
        stamp.write_text("\n".join(installed + missing))
    return python


def requirements(*groups: str) -> list[str]:
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
    return [requirement for group in groups for requirement in declared[group]]


def tools(*groups: str) -> Path:
    """A Python with the build tools and these dependency groups. It never has `bpy`."""
    return environment("tools", requirements("build", *groups))


def install_wheel(python: Path, wheel: Path) -> None:
    run(python, "-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps", wheel)


@dataclass(frozen=True)
class Blender:
    """An executable, or a Python that has the `bpy` module."""

    name: str
    program: Path
    is_module: bool

    def run(self, archive: Path, name: str, *arguments: object) -> None:
        """Installs the zip into a scratch profile, and calls `main` of a module in `in_blender/`."""
        flags = (
            []
            if self.is_module
            else ["--background", "--factory-startup", "--python-exit-code", "1", "--python"]
        )
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
            command = [self.program, *flags, LAUNCH, "--", archive, name, *arguments]
            run(*command, env={"BLENDER_USER_RESOURCES": profile}, timeout=1200)

    def extension(self, *arguments: object) -> None:
        """Runs Blender's own tool for extensions."""
        if self.is_module:
            run(self.program, next(self.program.parents[1].rglob("blender_ext.py")), *arguments)
        else:
            run(self.program, "--command", "extension", *arguments)


def executable() -> Blender | None:
    """`$BLENDER`, or a `blender` on PATH if it is 4.2 or later."""
    chosen = os.environ.get("BLENDER")
    program = shutil.which(chosen or "blender")
    printed = (
        subprocess.run([program, "--version"], stdout=subprocess.PIPE, text=True).stdout if program else ""
    )
    version = re.search(r"Blender (\d+)\.(\d+)", printed)
    if program and version and (int(version[1]), int(version[2])) >= (4, 2):
        return Blender(version[0], Path(program).absolute(), is_module=False)
    if chosen:
        sys.exit(f"BLENDER is set to {chosen}, which is not a Blender of version 4.2 or later")
    return None


def module(release: str) -> Blender | None:
    """One of the `BPY` releases, installed on first use, or None if the Python it needs is missing."""
    version, packages = BPY[release]
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for base in [
        sys.executable,
        shutil.which(f"python{version}"),
        *pyenv.glob(f"versions/{version}.*/bin/python"),
    ]:
        if (
            base
            and f" {version}." in subprocess.run([base, "--version"], capture_output=True, text=True).stdout
        ):
            return Blender(
                f"bpy {release}", environment(f"bpy-{release}", packages, str(base)), is_module=True
            )
    return None


def any_blender() -> Blender:
    blender = executable() or module("newest") or module("4.2")
    if blender is None:
        sys.exit(
            "Found no Blender. Set BLENDER to one, or install Python 3.13 or 3.11 so that bpy can be used"
        )
    return blender
