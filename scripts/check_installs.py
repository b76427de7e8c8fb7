"""Installs the last commit outside the checkout, in each way that the manual offers, and makes a maze."""

import subprocess
import sys
import tempfile
from pathlib import Path

import package
from workspace import ROOT, run, tools

PROGRAM = "import mazesmith as ms; print(ms.maze(width=9, height=4, seed=7).dumps('drawing'), end='')"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(tools().with_name("maturin"), "sdist", "--out", folder)
        sources = {
            "The wheel": package.build_wheel(),
            "The source package": next(Path(folder).glob("*.tar.gz")),
        }
        commands: dict[str, list[str | Path]] = {}
        for number, (name, source) in enumerate(
            [*sources.items(), ("pip, from git", f"git+{ROOT.as_uri()}")]
        ):
            run(sys.executable, "-m", "venv", home := Path(folder, str(number)))
            python = next(home.glob("[bS]*/python*"))
            run(python, "-m", "pip", "install", "--quiet", "--no-cache-dir", source)
            commands[name] = [python, "-X", "utf8", "-c", PROGRAM]
        run("cargo", "install", "--quiet", "--git", ROOT.as_uri(), "--root", folder, "mazesmith-cli")
        commands["cargo, from git"] = [
            Path(folder, "bin/mazesmith"),
            "maze",
            "--width=9",
            "--height=4",
            "--seed=7",
        ]
        drawings = {
            name: subprocess.check_output(command, cwd=folder).splitlines()
            for name, command in commands.items()
        }
    for name, drawing in drawings.items():
        if len(drawing) < 9 or drawing != drawings["The wheel"]:
            sys.exit(f"{name} makes another maze than the wheel")
        print(f"{name} makes the maze")


if __name__ == "__main__":
    main()
