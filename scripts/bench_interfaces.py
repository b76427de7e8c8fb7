"""Times each job through Rust, Python, C and the command, with its growth and its peak memory.

The arguments are the Rust benchmark, the command, and the groups of jobs to time.
"""

import ctypes
import dataclasses
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bench_jobs
import mazesmith as ms
from bench_jobs import SIDES, Job

BUDGET = 0.1


def best(job: Callable[[], object], budget: float = BUDGET) -> float:
    """The seconds of the best run, among as many as begin within the budget."""
    begun, times = time.perf_counter(), list[float]()
    while len(times) < 2 or time.perf_counter() - begun < budget:
        before = time.perf_counter()
        job()
        times.append(time.perf_counter() - before)
    return min(times)


def in_rust(program: Path, job: Job, threads: int = 0) -> tuple[float, float]:
    """Seconds, and the peak of the process in MB."""
    given = json.dumps(dataclasses.asdict(job)).encode()
    seconds, peak = subprocess.run(
        [program, "job", str(BUDGET)],
        input=given,
        stdout=subprocess.PIPE,
        env=os.environ | {"RAYON_NUM_THREADS": str(threads)},
        check=True,
    ).stdout.split()
    return float(seconds), float(peak) / 1e3


def layout_of(job: Job) -> ms.Layout:
    return ms.maze(**job.recipe) if job.make == "maze" else ms.dungeon(**job.recipe)


def in_python(job: Job) -> float:
    if job.set:
        return best(partial(ms.tilemap, ms.TileSet.load(job.set), **job.recipe))
    if "mask" in job.recipe:
        return best(
            partial(layout_of, dataclasses.replace(job, recipe=job.recipe | {"mask": bench_jobs.ragged()}))
        )
    if not job.step:
        return best(partial(layout_of, job))
    layout = layout_of(job)
    if job.step == "read":
        return best(partial(ms.loads, layout.dumps(job.format)))
    return best(
        partial(layout.dumps, job.format) if job.format else partial(getattr(layout, job.step), **job.options)
    )


class Library:
    """The shared C library."""

    def __init__(self, command: Path) -> None:
        self.functions = ctypes.CDLL(
            str(
                next(
                    own
                    for own in command.parent.glob("*mazesmith.*")
                    if own.suffix in (".so", ".dylib", ".dll")
                )
            )
        )

    def call(self, name: str, *arguments: Any) -> Any:
        """Returns room for any result, which the function has filled."""
        result = (ctypes.c_void_p * 16)()
        given = [
            json.dumps(own).encode()
            if isinstance(own, dict)
            else own.encode()
            if isinstance(own, str)
            else own
            for own in arguments
        ]
        if getattr(self.functions, f"ms_{name}")(*given, result):
            raise RuntimeError(f"ms_{name} failed")
        return result

    def handle(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        return ctypes.c_void_p(self.call(name, *arguments)[0])

    def time(self, job: Job) -> float:
        own = self.functions
        if job.set:
            tiles = self.handle("tileset_load", job.set)
            return best(lambda: own.ms_tilemap_free(self.handle("tilemap", tiles, job.recipe, None)))
        if not job.step:
            return best(lambda: own.ms_layout_free(self.handle(job.make, job.recipe)))
        layout, made = self.handle(job.make, job.recipe), layout_of(job)
        data = made.dumps(job.format) if job.step == "read" else b""
        data = data.encode() if isinstance(data, str) else data
        steps: dict[str, Callable[[], object]] = {
            "solve": lambda: own.ms_numbers_free(
                self.call("layout_solve", layout, made.start, made.goal, job.options)
            ),
            "mesh": lambda: own.ms_mesh_free(self.call("layout_mesh", layout, job.options)),
            "write": lambda: own.ms_bytes_free(self.call("layout_write", layout, job.format, None)),
            "read": lambda: own.ms_layout_free(
                self.handle("layout_read", data, ctypes.c_size_t(len(data)), None, None)
            ),
        }
        seconds = best(steps[job.step])
        own.ms_layout_free(layout)
        return seconds


def in_command(command: Path, job: Job) -> float:
    """From start to exit. It also makes or reads the maze, and writes a result: a mesh as glTF."""
    with tempfile.TemporaryDirectory() as folder:
        recipe, given = Path(folder, "recipe.json"), Path(folder, "given")
        recipe.write_text(json.dumps(job.recipe))
        flags = [word for name, value in job.options.items() for word in (f"--{name}", value)]
        if job.step in ("solve", "read"):
            layout_of(job).save(given, job.format or "json")
            words = ["solve", str(given), *flags]
        else:
            written = job.format or ("glb" if job.step else "json")
            words = [
                job.make,
                *[job.set] * bool(job.set),
                "--recipe",
                str(recipe),
                "--format",
                written,
                *flags,
            ]
        run = partial(
            subprocess.run,
            [command, *words],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        return best(run)


def main(program: Path, command: Path, groups: list[str]) -> None:
    warnings.simplefilter("ignore")
    library, (small, usual, large) = Library(command), (f"{side}x{side}" for side in SIDES)
    for group in groups:
        heads = (
            f"Rust, ms, {small}",
            usual,
            large,
            "Growth",
            "One thread",
            "Peak, MB",
            "Python",
            "C",
            "Command, ms",
        )
        print(f"\n| {group.title()} | {' | '.join(heads)} |\n{'|---' * 10}|")
        for jobs in bench_jobs.of(group):
            times, peaks = zip(*(in_rust(program, job) for job in jobs), strict=True)
            growth = times[2] / times[1] * (SIDES[1] / SIDES[2]) ** 2
            is_shared = jobs[2].step in ("mesh", "write") or jobs[2].recipe.get("shape") == "voronoi"
            alone = f"{in_rust(program, jobs[2], 1)[0] / times[2]:.1f}" if is_shared else ""
            ratios = (
                " / ".join(f"{other(job) / own:.1f}" for job, own in zip(jobs[::2], times[::2], strict=True))
                for other in (in_python, library.time)
            )
            shell = " / ".join(milliseconds(in_command(command, job)) for job in jobs[::2])
            columns = (
                jobs[0].name,
                *map(milliseconds, times),
                f"{growth:.1f}",
                alone,
                f"{peaks[2]:.0f}",
                *ratios,
                shell,
            )
            print(f"| {' | '.join(columns)} |", flush=True)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.2g}" if seconds < 0.0099 else f"{1000 * seconds:,.0f}"


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
