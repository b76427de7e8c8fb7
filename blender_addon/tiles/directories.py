"""Assigns each set name its directory in the user's library, and installs a set there."""

import itertools
import json
import re
import shutil
import unicodedata
from pathlib import Path
from typing import Any

import mazesmith as ms

from . import library
from .folders import DESCRIPTION, FILES, SET_ASIDE, user_folder

# File systems allow 255 bytes, which must also hold `SET_ASIDE`, a number and a decomposed form.
MAX_NAME_BYTES = 80
WINDOWS_DEVICE_NAME = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)


def _sanitize_name(name: str) -> str:
    """Returns a file name that is valid on every platform. Different names can give the same result."""
    characters = (
        character if unicodedata.category(character)[0] in "LMN" or character in "-()' " else "_"
        for character in unicodedata.normalize("NFC", name)
    )
    encoded = re.sub("_+", "_", "".join(characters)).strip().encode()
    sanitized = encoded[:MAX_NAME_BYTES].decode(errors="ignore").strip() or "_"
    return f"{sanitized}_" if WINDOWS_DEVICE_NAME.fullmatch(sanitized) else sanitized


def _fold_name(name: str) -> str:
    """Returns the same key for names that a case-insensitive or normalizing file system treats as one."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).upper().casefold())


def _read_description(directory: Path) -> dict[str, Any]:
    """Returns the unvalidated `tileset.json`, or an empty dict if the directory holds no Mazesmith set."""
    try:
        description = json.loads((directory / DESCRIPTION).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return description if isinstance(description, dict) and "mazesmith_tileset" in description else {}


def find_directory(name: str) -> Path:
    """Returns the directory of the user's set with exactly this name, or else one that does not exist yet."""
    root, stem = user_folder(), _sanitize_name(name)
    # The backup of an interrupted replacement reserves the directory that it was renamed from.
    children = {child: child.name.removeprefix(SET_ASIDE) for child in root.glob("*")}
    matches = [
        directory_name
        for child, directory_name in children.items()
        if not directory_name.startswith(".")
        and (child.name == directory_name or not (root / directory_name).exists())
        and _read_description(child).get("name") == name
    ]
    if matches:
        return root / (stem if stem in matches else min(matches))
    used_keys = {_fold_name(directory_name) for directory_name in children.values()}
    candidates = itertools.chain([stem], (f"{stem} ({number})" for number in itertools.count(2)))
    return root / next(candidate for candidate in candidates if _fold_name(candidate) not in used_keys)


def _get_backup_path(directory: Path) -> Path:
    return directory.with_name(SET_ASIDE + directory.name)


def has_set(name: str) -> bool:
    directory = find_directory(name)
    return directory.exists() or _get_backup_path(directory).exists()


def check_replacement(name: str, *, replace: bool) -> None:
    if not replace and has_set(name):
        raise ms.Error(f'The library has a set "{name}" already; rename this one, or choose to replace it')


def list_pictures(tileset: ms.TileSet) -> list[str]:
    """Returns paths relative to the set's directory. `TileSet` rejects any path that leaves it."""
    tiles = json.loads(tileset.to_json())["tiles"]
    return sorted({Path(path).as_posix() for tile in tiles for path in tile.get("pictures", ())} - {*FILES})


def _copy_unrelated_files(directory: Path, staged: Path) -> None:
    """Copies the files that are not part of the set in `directory` to `staged`, overwriting none."""
    old_set = library.entry(directory).tileset
    pictures = {*list_pictures(old_set)} if old_set else set()

    def select_replaced(parent: str, names: list[str]) -> list[str]:
        replaced = []
        for name in names:
            source = Path(parent, name)
            relative = source.relative_to(directory)
            target = staged / relative
            if relative.as_posix() in FILES or (relative.as_posix() in pictures and target.is_file()):
                replaced.append(name)
            elif target.exists() and not (target.is_dir() and source.is_dir()):
                raise ms.Error(f"The new set would overwrite {source}, which is not part of the old set")
        return replaced

    shutil.copytree(directory, staged, symlinks=True, dirs_exist_ok=True, ignore=select_replaced)


def _remove_backup(backup: Path) -> None:
    if backup.is_symlink():
        backup.unlink()
    else:
        shutil.rmtree(backup, ignore_errors=True)


def install_set(staged: Path, name: str, *, replace: bool) -> Path:
    """Renames the directory `staged` into the library and returns its path. A failure changes no file."""
    check_replacement(name, replace=replace)
    directory = find_directory(name)
    backup = _get_backup_path(directory)
    if backup.exists() and not directory.exists():
        backup.rename(directory)
    if directory.exists():
        _copy_unrelated_files(directory, staged)
        _remove_backup(backup)
        directory.rename(backup)
    try:
        staged.rename(directory)
    except OSError:
        if backup.exists():
            backup.rename(directory)
        raise
    _remove_backup(backup)
    return directory
