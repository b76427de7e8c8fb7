from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias, TypedDict, Unpack, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Warning

_Floats: TypeAlias = NDArray[np.float32]
_Ints: TypeAlias = NDArray[np.int32]
_Place: TypeAlias = int | tuple[int, int] | None
_Point: TypeAlias = Sequence[float] | None
_Path: TypeAlias = str | PathLike[str]
_Edits: TypeAlias = Sequence[Mapping[str, Any]]
_Models: TypeAlias = Sequence[tuple[ArrayLike, ArrayLike]]

class _Maze(TypedDict, total=False):
    shape: str
    width: int
    height: int
    rings: int
    algorithm: str
    bias: float
    seed: int
    winding: float
    corner: str
    outline: str
    mask: ArrayLike | None
    center_room: int
    braid: float
    loops: int
    sparseness: float
    straightness: float
    rooms: int
    room_size: int
    weave: float
    labyrinth: bool
    symmetry: str
    wrap: str
    tunnels: int
    levels: int
    stairs: int
    entrance: str
    start: _Place
    goal: _Place
    through: ArrayLike
    curve: ArrayLike
    difficulty: float
    route_length: int
    pins: _Edits
    edits: _Edits
    endless: bool
    chunk: tuple[int, int]
    chunks: tuple[int, int]
    doors: int

class _Marble(_Maze, total=False):
    form: str
    size_x: float
    size_y: float
    ball: float
    clearance: float
    wall_thickness: float
    wall_height: float
    base: float
    nozzle: float

class _Look(TypedDict, total=False):
    cell_size: float
    wall_height: float
    wall_thickness: float
    floor: bool
    ceiling: bool
    floor_thickness: float
    offset: float
    spread: float
    show_level: int
    topology: str
    distance_color: bool

class _Dressing(_Look, total=False):
    seed: int
    stretch: bool
    in_turn: bool

class _Tilemap(TypedDict, total=False):
    width: int
    height: int
    layers: int
    seed: int
    subset: str
    wrap: str
    border: str
    path: str
    ground: str
    sky: str

class _Dungeon(TypedDict, total=False):
    style: str
    rooms: int
    seed: int
    levels: int
    locks: int
    min: tuple[int, int]
    max: tuple[int, int]
    spacing: tuple[int, int]
    extension: tuple[int, int]
    width: int
    height: int
    loops: float
    maze: bool
    trim: float
    rows: int
    columns: int
    loot: int
    shops: int
    forges: int

class _Scatter(_Look, total=False):
    density: float
    sequential: bool
    seed: int

class _Reading(TypedDict, total=False):
    width: int
    height: int
    invert: bool

class _Writing(_Look, total=False):
    route: bool
    method: str
    level: int
    line_width: float
    pixels: int
    blocks: bool
    scale: float

class _Book(_Maze, total=False):
    title: str
    count: int
    first_size: int
    last_size: int
    page: str
    margin: float
    per_page: int
    answers_per_page: int
    line_width: float
    font: str

__version__: str

@final
class Walls:
    ends: _Floats
    cells: _Ints
    def __len__(self) -> int: ...

@final
class WallPieces:
    positions: _Floats
    rotations: _Floats
    sizes: _Floats
    steps: _Ints

@final
class Walk:
    positions: _Floats
    rotations: _Floats

@final
class MarbleMaze:
    layout: Layout
    look: dict[str, Any]
    mesh: Mesh
    def save(self, path: _Path, format: str | None = None, *, scale: float = 1.0) -> None: ...

def marble(layout: Layout | None = None, **keywords: Unpack[_Marble]) -> MarbleMaze: ...
def marble_plan(recipe: Mapping[str, Any], marble: Mapping[str, Any]) -> list[dict[str, Any]]: ...

@final
class Lines:
    points: _Floats
    sizes: _Ints

@final
class Mesh:
    positions: _Floats
    edges: _Ints
    face_starts: _Ints
    corner_verts: _Ints
    corner_edges: _Ints
    uvs: _Floats
    materials: _Ints
    sharp_faces: NDArray[np.bool_]
    sharp_edges: NDArray[np.bool_] | None
    colors: _Floats | None
    attributes: dict[str, NDArray[Any]]

@final
class Tile:
    name: str
    slot: str
    weight: float
    spin: bool
    mirror: bool
    fit: dict[str, list[float]]
    sides: list[str]
    kind: str

@final
class Problem:
    defect: str
    slot: str
    tile: int | None
    side: str
    text: str
    fix: dict[str, list[float]] | None

@final
class Placements:
    tiles: _Ints
    positions: _Floats
    rotations: _Floats
    mirrored: NDArray[np.bool_]
    scales: _Floats
    infill: Mesh
    def __len__(self) -> int: ...

@final
class TileSet:
    name: str
    scheme: str
    tiles: list[Tile]
    grid: str
    subsets: list[str]
    @staticmethod
    def load(path: _Path) -> TileSet: ...
    @staticmethod
    def from_json(text: str, folder: _Path | None = None) -> TileSet: ...
    @staticmethod
    def starter(scheme: str = "walls") -> TileSet: ...
    @staticmethod
    def from_names(names: Sequence[str], scheme: str | None = None) -> TileSet: ...
    @staticmethod
    def passes_over(name: str) -> bool: ...
    def to_json(self) -> str: ...
    def obstacle(self, shape: str) -> str | None: ...
    def look(self, **keywords: Unpack[_Dressing]) -> dict[str, Any]: ...
    def plain(self, slot: str) -> Mesh: ...
    def exhibits(self) -> list[tuple[str, Layout, bool]]: ...
    def inspect(self, models: _Models) -> list[Problem]: ...
    def fitted(self, models: _Models, numbers: Sequence[int]) -> TileSet: ...
    def measured(self, models: _Models) -> TileSet: ...
    def labelled(
        self, skins: Sequence[Sequence[ArrayLike]], materials: Sequence[str], tolerance: float = 0.01
    ) -> TileSet: ...
    def mismatches(self, **recipe: Unpack[_Tilemap]) -> list[dict[str, Any]]: ...

@final
class TileMap:
    tileset: TileSet
    size: tuple[int, int, int]
    tiles: _Ints
    poses: NDArray[np.uint8]
    placements: Placements
    variants: _Ints
    anchors: _Ints
    def pictures(self) -> NDArray[np.uint8]: ...
    def pixels(self) -> NDArray[np.uint8]: ...
    def save(self, path: _Path, format: str | None = None) -> None: ...
    def save_cells(self, folder: _Path, format: str = "png") -> None: ...
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(data: bytes, directory: _Path | None = None) -> TileMap: ...

_EarlierMap: TypeAlias = TileMap | tuple[TileMap, Mapping[str, str]]

def tilemap(
    tileset: TileSet,
    *,
    fixed: Sequence[Mapping[str, Any]] | None = None,
    counts: Mapping[str, tuple[int, int | None]] | None = None,
    weights: Mapping[str, float] | None = None,
    follow: Layout | None = None,
    keep: ArrayLike | None = None,
    previous: _EarlierMap | None = None,
    edited: _EarlierMap | None = None,
    **recipe: Unpack[_Tilemap],
) -> TileMap: ...

@final
class Room:
    role: str
    cells: _Ints
    center: int
    level: int
    distance: int | None
    neighbors: list[int]

@final
class Lock:
    passage: tuple[int, int]
    key: int

@final
class Props:
    positions: _Floats
    rotations: _Floats
    roles: _Ints
    ids: NDArray[np.uint64]

@final
class LayoutSpace:
    def __init__(self, **look: Unpack[_Look]) -> None: ...
    def to_layout(self, point: Sequence[float], level_count: int) -> tuple[float, float, int, float]: ...
    def to_mesh(self, point: tuple[float, float, int, float]) -> list[float]: ...

@final
class Layout:
    shape: str
    cell_count: int
    levels: int
    piece_count: int
    is_closed: bool
    filled: NDArray[np.bool_]
    stairs: _Ints
    bridges: _Ints
    tunnels: _Ints
    start: int
    goal: int
    goals: _Ints
    size: tuple[int, int] | None
    recipe: dict[str, Any] | None
    centers: _Floats
    passages: _Ints
    walls: Walls
    rooms: tuple[Room, ...]
    room_roles: _Ints
    locks: list[Lock]
    doors: _Ints
    remarks: list[str]
    warnings: list[Warning]
    def stats(self) -> dict[str, Any]: ...
    def edited(self, edits: _Edits) -> Layout: ...
    def format_floor(self, level: int = 1) -> str: ...
    def render_floor(self, level: int = 1) -> bytes: ...
    def get_floor_revision(self, level: int = 1) -> str: ...
    def edit_floor(
        self, source: str | ArrayLike, level: int = 1, *, revision: str | None = None
    ) -> tuple[Layout, str, bool]: ...
    def wall_at(self, point: Sequence[float], **look: Unpack[_Look]) -> dict[str, Any] | None: ...
    def wall_corners(self, walls: _Edits, **look: Unpack[_Look]) -> list[list[list[float]] | None]: ...
    def carving(self) -> _Ints: ...
    def wall_pieces(self, **look: Unpack[_Look]) -> WallPieces: ...
    def walk(self, *, method: str = ..., frames_per_cell: float = 16.0, **look: Unpack[_Look]) -> Walk: ...
    def markers(self, **look: Unpack[_Look]) -> list[dict[str, Any]]: ...
    def with_keys(self, cells: Sequence[int]) -> Layout: ...
    def find_blocked_locks(self, locks: Sequence[tuple[Sequence[int], int]]) -> list[int]: ...
    def find_nearest_cell(self, point: Sequence[float], **look: Unpack[_Look]) -> int: ...
    def door_frames(self, **look: Unpack[_Look]) -> Mesh: ...
    def scatter(self, **keywords: Unpack[_Scatter]) -> Props: ...
    def solve(self, start: _Place = None, goal: _Place = None, *, method: str = ...) -> _Ints: ...
    def distances(self, start: _Place = None) -> _Ints: ...
    def wall_lines(self, **look: Unpack[_Look]) -> Lines: ...
    def route_line(self, *, method: str = ..., height: float = 0.0, **look: Unpack[_Look]) -> Lines: ...
    def locate(self, cell: _Place, **look: Unpack[_Look]) -> list[list[float]]: ...
    def with_ends_near(self, start: _Point = None, goal: _Point = None, **look: Unpack[_Look]) -> Layout: ...
    def mesh(self, **look: Unpack[_Look]) -> Mesh: ...
    def place(self, tileset: TileSet, **keywords: Unpack[_Dressing]) -> Placements: ...
    def collision(self, tileset: TileSet | None = None, **keywords: Unpack[_Dressing]) -> list[Mesh]: ...
    def save(self, path: _Path, format: str | None = None, **keywords: Unpack[_Writing]) -> None: ...
    def dumps(self, format: str, **keywords: Unpack[_Writing]) -> Any: ...
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(data: bytes) -> Layout: ...

@final
class Job:
    progress: float
    done: bool
    def __init__(
        self,
        source: Mapping[str, Any] | Layout,
        look: Mapping[str, Any],
        *,
        mesh: Sequence[ArrayLike] | None = None,
        markers: Sequence[_Point] = ...,
        tiles: tuple[TileSet, Mapping[str, Any]] | None = None,
        marble: Mapping[str, Any] | None = None,
    ) -> None: ...
    @staticmethod
    def tilemap(tileset: TileSet, **keywords: Any) -> Job: ...
    @staticmethod
    def save(layout: Layout, path: _Path, format: str | None = None, **keywords: Unpack[_Writing]) -> Job: ...
    @staticmethod
    def puzzle_book(path: _Path, **keywords: Unpack[_Book]) -> Job: ...
    @staticmethod
    def batch(
        recipe: Mapping[str, Any],
        folder: _Path,
        count: int,
        format: str,
        *,
        stem: str = "maze",
        mesh: Sequence[ArrayLike] | None = None,
        **keywords: Unpack[_Writing],
    ) -> Job: ...
    def cancel(self) -> None: ...
    def result(self) -> tuple[Any, ...]: ...

def maze(**recipe: Unpack[_Maze]) -> Layout: ...
def maze_on_mesh(
    positions: ArrayLike, faces: ArrayLike, *, face_starts: ArrayLike | None = None, **recipe: Unpack[_Maze]
) -> Layout: ...
def dungeon(**recipe: Unpack[_Dungeon]) -> Layout: ...
def roles() -> dict[str, tuple[int, int, int]]: ...
def load(path: _Path, format: str | None = None, **reading: Unpack[_Reading]) -> Layout: ...
def loads(data: str | bytes, format: str | None = None, **reading: Unpack[_Reading]) -> Layout: ...
def from_pixels(pixels: ArrayLike, **reading: Unpack[_Reading]) -> Layout: ...
def puzzle_book(path: _Path, **keywords: Unpack[_Book]) -> None: ...
def save_triangles(
    path: _Path,
    positions: ArrayLike,
    triangles: ArrayLike,
    uvs: ArrayLike,
    materials: ArrayLike,
    format: str | None = None,
) -> None: ...
def formats() -> list[dict[str, Any]]: ...
def rasterize(triangles: ArrayLike, size: int) -> NDArray[np.bool_]: ...
def clashes(recipe: Mapping[str, Any]) -> list[tuple[str, str]]: ...
def check(recipe: Mapping[str, Any], look: Mapping[str, Any]) -> int: ...
def digests(*arrays: NDArray[np.uint8]) -> list[int]: ...
def parameters() -> dict[str, list[dict[str, Any]]]: ...
def schemes() -> list[dict[str, Any]]: ...
