"""Sets as zip files."""

import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

import mazesmith as ms

from . import directories, folders, library

MOST_BYTES = 4 << 30
MOST_DESCRIPTION_BYTES = 16 << 20
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


def write(entry: library.Entry, path: Path) -> None:
    if entry.tileset is None:
        raise ms.Error(entry.error)
    required = directories.list_pictures(entry.tileset) or [folders.PIECES]
    if missing := [name for name in required if not (entry.folder / name).is_file()]:
        raise ms.Error(f'Cannot share "{entry.name}": {entry.folder} has no {missing[0]}')
    names = sorted({*required, *(name for name in folders.FILES if (entry.folder / name).is_file())})
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        unfinished = Path(folder, path.name)
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name in names:
                archive.write(entry.folder / name, f"{entry.folder.name}/{name}")
        unfinished.replace(path)


def _members(archive: zipfile.ZipFile) -> tuple[ms.TileSet, dict[str, zipfile.ZipInfo]]:
    """The set and its files, which may lie in a folder."""
    exact_paths = {PurePosixPath(info.filename.replace("\\", "/")): info for info in archive.infolist()}
    paths = {PurePosixPath(str(path).lower()): info for path, info in exact_paths.items()}
    for path, info in paths.items():
        if ".." in path.parts or PureWindowsPath(path).anchor:
            raise ms.Error(f'its entry "{info.filename}" points outside its folder')
    homes = [path.parent for path in paths if path.name == folders.DESCRIPTION]
    if len(homes) != 1:
        raise ms.Error(f"it must hold one {folders.DESCRIPTION}, and holds {len(homes)}")
    description = paths[homes[0] / folders.DESCRIPTION]
    if description.file_size > MOST_DESCRIPTION_BYTES:
        raise ms.Error(f"its description would unpack to {description.file_size >> 20} MB, and may have 16")
    described = ms.TileSet.from_json(archive.read(description).decode(errors="replace"))
    pictures = directories.list_pictures(described)
    exact_home = PurePosixPath(description.filename.replace("\\", "/")).parent
    members = {
        name: exact_paths.get(exact_home / name, paths[homes[0] / name.lower()])
        for name in (*folders.FILES, *pictures)
        if homes[0] / name.lower() in paths
    }
    if lost := [name for name in pictures or [folders.PIECES] if name not in members]:
        raise ms.Error(f"it has no {lost[0]}")
    if (size := sum(info.file_size for info in members.values())) > MOST_BYTES:
        raise ms.Error(f"it would unpack to {size >> 20} MB; a set may have {MOST_BYTES >> 20}")
    return described, members


def read(path: Path, *, replace: bool) -> library.Entry:
    """Adds the set in a zip to the user's library. Only a set's own files are unpacked."""
    with folders.staging() as staging:
        unpacked = Path(staging, "set")
        unpacked.mkdir()
        try:
            with zipfile.ZipFile(path) as archive:
                described, members = _members(archive)
                for name, info in members.items():
                    (unpacked / name).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(info) as packed, (unpacked / name).open("xb") as file:
                        shutil.copyfileobj(packed, file)
        except (ms.Error, *DAMAGE) as error:
            raise ms.Error(f"Cannot import {path.name}: {error}") from None
        return library.entry(directories.install_set(unpacked, described.name, replace=replace))
