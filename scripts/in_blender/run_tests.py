"""Runs pytest inside Blender, from a folder that pip filled with it."""

import sys


def main(libraries: str, *arguments: str) -> int:
    sys.path.append(libraries)
    import pytest

    return int(pytest.main(list(arguments)))
