"""Times Mazesmith beside its peers, through every interface, and against Blender's own limit.

Arguments choose parts:
- beside the peers: `peers`, or just `dungeons`, `tilemaps`, `route` or an algorithm's name;
- through each interface: `mazes`, `solvers`, `meshes`, `writers`, `readers`, `styles`, `maps`;
- `python` and `blender`.
"""

import os
import sys
from pathlib import Path

import package
from workspace import COMMAND, ROOT, TARGET, any_blender, inside_blender, install_wheel, module, run, tools

GROUPS = "mazes", "solvers", "meshes", "writers", "readers", "styles", "maps"


def main(*chosen: str) -> None:
    parts = chosen or ("peers", *GROUPS, "python", "blender")
    inside, wheel, command = inside_blender(), package.build_wheel(), TARGET / "release" / COMMAND
    run("cargo", "build", "--release", "--locked", "--quiet", "-p", "mazesmith-cli", "-p", "mazesmith-capi")
    run("cargo", "build", "--release", "--quiet", "--manifest-path", "rust/bench/Cargo.toml")
    program = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "rust/bench/target"), "release/mazesmith-bench")
    install_wheel(python := tools("test"), wheel)
    for part in parts:
        if part in GROUPS:
            run(python, ROOT / "scripts/bench_interfaces.py", program, command, part)
        elif part == "python":
            run(python, ROOT / "scripts/bench_python.py")
        elif part != "blender":
            run(program, *[part] * (part != "peers"))
        elif inside:
            # Their limits differ, since an executable keeps freed memory and the module hands it back.
            for blender in dict.fromkeys([module("newest") or any_blender(), any_blender()]):
                blender.run(package.build_zip(wheel), "bench_scene")


if __name__ == "__main__":
    main(*sys.argv[1:])
