"""Sets up everything and runs every test.

Arguments choose suites: rust, package, c, addon, window. What follows `--` goes to pytest.
"""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import package
import window
from workspace import (
    BPY,
    CACHE,
    COMMAND,
    TARGET,
    Blender,
    executable,
    inside_blender,
    install_wheel,
    module,
    requirements,
    run,
    together,
    tools,
)

SUITES = ("rust", "package", "c", "addon", "window")
# Built as one, these compile the core once for the Rust tests, the command and the C library.
CRATES = "--locked", "--quiet", "--profile", "test", "--workspace", "--exclude", "mazesmith-python"
BUILT = TARGET / "debug"
# pytest is pure Python, so one copy serves every Blender.
PYTEST = CACHE / "pytest"


def leave_out(what: str, reason: str) -> None:
    if os.environ.get("CI"):
        sys.exit(f"CI must run {what}, but {reason}")
    print(f"Not run: {what}, since {reason}")


def find_blenders() -> list[Blender]:
    if not PYTEST.exists():
        run(tools(), "-m", "pip", "install", "--quiet", "--target", PYTEST, requirements("test")[0])
    blenders = [
        (module(release), f"bpy {release}", f"Python {BPY[release][0]} is missing") for release in BPY
    ]
    blenders.append((executable(), "a Blender executable", "there is none on PATH or in BLENDER"))
    if not any(blender for blender, *_ in blenders):
        sys.exit("Found no Blender to test the add-on in; toggle_in_blender.py F leaves it out")
    for blender, name, reason in blenders:
        if not blender:
            leave_out(f"the add-on's tests in {name}", reason)
    return [blender for blender, *_ in blenders if blender]


def test_addon(blender: Blender, archive: Path, options: Sequence[str]) -> None:
    blender.run(archive, "run_tests", PYTEST, "tests/addon", *options)
    if not options:
        blender.run(archive, "run_tests", PYTEST, "tests/lifecycle")


def test_package(wheel: Path, archive: Path, options: Sequence[str]) -> None:
    install_wheel(tools("test"), wheel)
    variables = {"MAZESMITH_ZIP": str(archive), "MAZESMITH_COMMAND": str(BUILT / COMMAND)}
    run(tools(), "-m", "pytest", "tests/package", "tests/command", "tests/scripts", *options, env=variables)


def test_c() -> None:
    if shutil.which("make") and shutil.which("valgrind"):
        run("make", "--silent", "--directory", "rust/capi/example", "check", f"LIBRARIES={BUILT}")
    else:
        leave_out("the C examples", "they need make and valgrind")


def test_window(archive: Path, options: Sequence[str]) -> None:
    blender, missing = executable(), window.missing_programs()
    if blender and not missing:
        variables = {"BLENDER": str(blender.program), "MAZESMITH_ZIP": str(archive)}
        run(tools("test"), "-m", "pytest", "tests/window", *options, env=variables)
    else:
        leave_out("the tests in a window", f"they need {', '.join(missing) or 'a Blender executable'}")


def prepare(suites: set[str]) -> tuple[Path, list[Blender]]:
    """The wheel and the Blenders. A build has long stretches on one core, which the other jobs fill."""
    tools("test")
    print("Building and installing, which takes some minutes the first time")
    wheels: list[Path] = []
    blenders: list[Blender] = []
    jobs: list[Callable[[], None]] = [lambda: wheels.append(package.build_wheel())]
    if suites & {"rust", "package", "c"}:
        jobs.append(partial(run, "cargo", "build", *CRATES, "--lib", "--bins", "--test", "*"))
    if "addon" in suites:
        jobs.append(lambda: blenders.extend(find_blenders()))
    together(jobs, len(jobs))
    return wheels[0], blenders


def main(arguments: list[str]) -> None:
    inside = inside_blender()
    split = [*arguments, "--"].index("--")
    suites, options = set(arguments[:split] or SUITES), arguments[split + 1 :]
    if unknown := suites - set(SUITES):
        sys.exit(f"There is no suite {unknown.pop()!r}; the suites are {', '.join(SUITES)}")
    if not inside:
        print("The add-on's suite is left out, with the tests in a window")
        suites -= {"addon", "window"}

    wheel, blenders = prepare(suites)
    archive = package.build_zip(wheel)
    jobs: list[tuple[str, Callable[[], None]]] = [
        *(("addon", partial(test_addon, blender, archive, options)) for blender in blenders),
        ("package", partial(test_package, wheel, archive, options)),
        ("rust", partial(run, "cargo", "test", *CRATES)),
        ("c", test_c),
    ]
    together([job for suite, job in jobs if suite in suites])
    if "window" in suites:
        test_window(archive, options)


if __name__ == "__main__":
    main(sys.argv[1:])
