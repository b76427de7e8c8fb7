"""Builds and installs everything, then makes a maze: dist/demo.blend and dist/demo.png.

In mode F (see toggle_in_blender.py) it uses no Blender, and writes dist/demo.obj.
"""

import package
from workspace import DIST, ROOT, any_blender, inside_blender, install_wheel, run, tools


def main() -> None:
    inside = inside_blender()
    wheel = package.build_wheel()
    DIST.mkdir(exist_ok=True)
    if inside:
        blender = any_blender()
        print(f"Generating and rendering in {blender.name}")
        blender.run(package.build_zip(wheel), "demo_scene", DIST)
        print("Wrote dist/demo.blend and dist/demo.png")
    else:
        install_wheel(tools(), wheel)
        run(tools(), ROOT / "scripts/demo_mesh.py", DIST / "demo.obj")
        print("Wrote dist/demo.obj")


if __name__ == "__main__":
    main()
