"""Builds the extension as dist/mazesmith-VERSION-PLATFORM.zip.

With no argument it is for this machine. Otherwise name platforms, of linux-x64, windows-x64 and
macos-arm64, or `all`; `index` adds dist/index.json, which makes dist/ an extension repository.
"""

import os
import platform
import shutil
import sys
import zipfile
from pathlib import Path

from workspace import CACHE, DIST, ROOT, any_blender, run, tools

ADDON = ROOT / "blender_addon"
# For each platform, Rust's target and what else maturin needs. Zig links against an old glibc, or for macOS.
TARGETS = {
    "linux-x64": ("x86_64-unknown-linux-gnu", "--zig", "--compatibility", "manylinux_2_28"),
    "windows-x64": ("x86_64-pc-windows-gnu",),
    "macos-arm64": ("aarch64-apple-darwin", "--zig"),
}


def build_wheel(named: str = "") -> Path:
    folder = CACHE / "-".join(filter(None, ("wheels", named)))
    shutil.rmtree(folder, ignore_errors=True)
    if not shutil.which("cargo"):
        sys.exit("Found no cargo. Install Rust from https://rustup.rs")
    python, options = (tools("cross"), ("--target", *TARGETS[named])) if named else (tools(), ())
    # The library names its source files in some messages, and should not name the machine that built it.
    flags = "\x1f".join(f"--remap-path-prefix={own}=." for own in (Path.home(), ROOT))
    variables = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    variables |= {"CARGO_ENCODED_RUSTFLAGS": flags} if named else {}
    maturin = python.with_name("maturin"), "build", "--release", "--locked", "--quiet"
    run(*maturin, *(options or ("-i", python)), "--out", folder, env=variables)
    return next(folder.glob("*.whl"))


def host_platform() -> str:
    system = {"Darwin": "macos"}.get(platform.system(), platform.system().lower())
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def build_zip(wheel: Path, named: str = "") -> Path:
    version, named = wheel.name.split("-")[1], named or host_platform()
    manifest = ADDON / "blender_manifest.toml"
    added = f'version = "{version}"\nplatforms = ["{named}"]\nwheels = ["./wheels/{wheel.name}"]\n'
    unfinished = CACHE / "extension.zip"
    with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(manifest.name, manifest.read_text() + added)
        archive.write(wheel, f"wheels/{wheel.name}")
        for path in sorted(ADDON.rglob("*")):
            if path.is_file() and path != manifest and "__pycache__" not in path.parts:
                archive.write(path, path.relative_to(ADDON))
        for path in sorted(path for path in (ROOT / "tile_library").rglob("*") if path.is_file()):
            archive.write(path, path.relative_to(ROOT))
    DIST.mkdir(exist_ok=True)
    return unfinished.replace(DIST / f"mazesmith-{version}-{named}.zip")


def main(*asked: str) -> None:
    if unknown := {*asked} - {*TARGETS, "all", "index"}:
        sys.exit(f"There is no platform {unknown.pop()!r}; choose among {', '.join(TARGETS)}, all and index")
    names = [name for name in TARGETS if name in asked or "all" in asked] if asked else [""]
    for name in names:
        archive = build_zip(build_wheel(name), name)
        print(f"Wrote {archive.relative_to(ROOT)}")
        if name:
            any_blender().extension("validate", archive)
    if "index" in asked:
        any_blender().extension("server-generate", f"--repo-dir={DIST}")


if __name__ == "__main__":
    main(*sys.argv[1:])
