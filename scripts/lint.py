"""Runs the formatters' checks, the linters and the type checker."""

from workspace import run, tools

if __name__ == "__main__":
    python = tools("lint")
    run("cargo", "fmt", "--check")
    run("rustfmt", "--check", "--edition", "2024", "rust/bench/src/main.rs", "rust/fuzz/src/readers.rs")
    run(
        "cargo",
        "clippy",
        "--locked",
        "--quiet",
        "--all-targets",
        "--",
        "-D",
        "warnings",
        env={"PYO3_PYTHON": str(python)},
    )
    run(python, "-m", "ruff", "format", "--check")
    run(python, "-m", "ruff", "check")
    run(python, "-m", "mypy")
