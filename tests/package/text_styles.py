"""An independent maze generator, and writers for the text styles of other programs."""

import io
import json
import random
from collections.abc import Callable
from dataclasses import dataclass

import networkx as nx
import numpy as np

Position = tuple[int, int]


@dataclass
class ReferenceMaze:
    """`walls` has a row and a column for each cell and each wall, from the top left. True is a wall."""

    walls: np.ndarray
    start: Position
    goal: Position

    @property
    def size(self) -> tuple[int, int]:
        return self.walls.shape[1] // 2, self.walls.shape[0] // 2

    def get_cell_index(self, position: Position) -> int:
        width, height = self.size
        return position[1] // 2 + (height - 1 - position[0] // 2) * width

    def list_passages(self) -> set[tuple[int, int]]:
        passages = set()
        for row, column in (np.argwhere(~self.walls[1:-1, 1:-1]) + 1).tolist():
            if row % 2 == 1 and column % 2 == 0:
                passages.add((self.get_cell_index((row, column - 1)), self.get_cell_index((row, column + 1))))
            elif row % 2 == 0 and column % 2 == 1:
                passages.add((self.get_cell_index((row + 1, column)), self.get_cell_index((row - 1, column))))
        return passages


def generate_maze(
    rng: random.Random, width: int, height: int, gap_count: int, loop_count: int
) -> ReferenceMaze:
    graph = nx.grid_2d_graph(height, width)
    nx.set_edge_attributes(graph, {edge: rng.random() for edge in graph.edges}, "weight")
    edges = list(nx.minimum_spanning_tree(graph).edges)
    edges += rng.sample(list(graph.edges), min(loop_count, len(graph.edges)))
    walls = np.ones((2 * height + 1, 2 * width + 1), bool)
    walls[1::2, 1::2] = False
    for first, second in edges:
        walls[first[0] + second[0] + 1, first[1] + second[1] + 1] = False
    if rng.random() < 0.5:
        gaps = [(0, 2 * rng.randrange(width) + 1), (-1, 2 * rng.randrange(width) + 1)]
    else:
        gaps = [(2 * rng.randrange(height) + 1, 0), (2 * rng.randrange(height) + 1, -1)]
    for gap in gaps[:gap_count]:
        walls[gap] = False
    cells = [(2 * row + 1, 2 * column + 1) for row, column in graph]
    start, goal = rng.sample(cells, 2) if len(cells) > 1 else cells * 2
    return ReferenceMaze(walls, start, goal)


def join_rows(rows: list[list[str]], separator: str = "") -> str:
    return "".join(separator.join(row) + "\n" for row in rows)


def create_symbol_rows(maze: ReferenceMaze, wall: str, floor: str, markers: str = "") -> list[list[str]]:
    rows = [[wall if is_wall else floor for is_wall in row] for row in maze.walls]
    for (row, column), marker in zip((maze.start, maze.goal), markers, strict=False):
        rows[row][column] = marker + floor[1:]
    return rows


def write_symbols(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    wall = rng.choice([symbol for symbol in "##Xx*@█%▓W■H" if symbol.upper() not in markers])
    floor = rng.choice("  ..-_")
    repeat_count, separator = rng.choice([(1, ""), (1, ""), (2, ""), (3, ""), (1, " ")])
    return join_rows(create_symbol_rows(maze, wall * repeat_count, floor * repeat_count, markers), separator)


def write_symbol_pair(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    wall, floor = rng.choice(["█░", "⬛⬜", "⬜⬛", "wc", "XO", "WP", "■□"])
    return join_rows(create_symbol_rows(maze, wall, floor), rng.choice(["", " ", ","]))


def write_spreadsheet(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    wall = rng.choice("#X1")
    rows = create_symbol_rows(maze, wall, " ", "" if wall in markers else markers)
    return join_rows([[field.strip() for field in row] for row in rows], rng.choice(",;\t"))


def write_numbers(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    pairs = [("1", "0"), ("1", "0"), ("1.0", "0.0"), ("TRUE", "FALSE"), ('"1"', '"0"'), ("255", "0")]
    rows = create_symbol_rows(maze, *rng.sample(rng.choice(pairs), 2))
    separator = rng.choice([",", ", ", ";", "\t", " ", "  "])
    if separator in ",;\t" and rng.random() < 0.3:
        header = ["", *map(str, range(len(rows[0])))]
        rows = [header] + [[str(index), *row] for index, row in enumerate(rows)]
    return join_rows(rows, separator)


def write_numpy(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    array = (maze.walls ^ (rng.random() < 0.5)).astype(rng.choice([int, np.int8, float, bool]))
    file = io.StringIO()
    np.savetxt(file, array)
    with np.printoptions(threshold=array.size):
        return rng.choice([str(array), repr(array), file.getvalue(), str([list(row) for row in array])])


def write_literal(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    symbols = create_symbol_rows(maze, rng.choice("#█"), rng.choice(" ."), markers)
    numbers = (maze.walls ^ (rng.random() < 0.5)).astype(int).tolist()
    rows = rng.choice([numbers, numbers, maze.walls.tolist(), symbols, ["".join(row) for row in symbols]])
    braces = json.dumps(rows).replace("[", "{").replace("]", "}")
    return rng.choice(
        [
            json.dumps(rows),
            json.dumps(rows, indent=2),
            json.dumps({"name": "Level 1", "maze": rows}),
            "maze = [  # generated\n" + "".join(f"    {row!r},\n" for row in rows) + "]\n",
            f"const maze = {json.dumps(rows)};",
            f"int maze[{len(rows)}][{len(rows[0])}] = {braces};",
        ]
    )


def render_lines(
    maze: ReferenceMaze,
    markers: str,
    get_post: Callable[[int], str],
    strokes: str,
    cell_width: int,
    cell_height: int,
) -> str:
    """`get_post` takes the arms of a post as bits: 1 east, 2 north, 4 west and 8 south."""
    padded = np.pad(maze.walls, 1)
    labels = dict(zip((maze.start, maze.goal), markers, strict=False))
    lines = []
    for row, walls in enumerate(maze.walls):
        for repetition in range(cell_height if row % 2 else 1):
            line = ""
            for column, is_wall in enumerate(walls):
                if row % 2 == 0 and column % 2 == 0:
                    arms = padded[
                        [row + 1, row, row + 1, row + 2], [column + 2, column + 1, column, column + 1]
                    ]
                    line += get_post(int(arms @ [1, 2, 4, 8]))
                elif row % 2 == 0:
                    line += (strokes[0] if is_wall else " ") * cell_width
                elif column % 2 == 0:
                    line += strokes[1] if is_wall else " "
                else:
                    line += (labels.get((row, column), "") if repetition == 0 else "").center(cell_width)
            lines.append(line)
    return "\n".join(lines) + "\n"


def write_posts(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    posts = rng.choice(["+" * 16, "+" * 16, "o" * 16, " ++++-++++|+++++"])
    return render_lines(maze, markers, posts.__getitem__, "-|", rng.randint(1, 6), rng.choice([1, 1, 2]))


def write_box_drawing(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    light, heavy, double = " ╶╵└╴─┘┴╷┌│├┐┬┤┼", " ╺╹┗╸━┛┻╻┏┃┣┓┳┫╋", " ═║╚══╝╩║╔║╠╗╦╣╬"
    posts = rng.choice([light, heavy, double])
    cell_width, cell_height = rng.randint(1, 3), rng.choice([1, 1, 2])
    if posts != double and not markers and rng.random() < 0.5:
        cell_width, cell_height = rng.randint(0, 2), 0
    return render_lines(maze, markers, posts.__getitem__, posts[5] + posts[10], cell_width, cell_height)


def write_underscores(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    cell_width, post = rng.randint(1, 2), rng.choice(" ._")
    lines = []
    for row in range(0, len(maze.walls), 2):
        line = ""
        for column, is_wall in enumerate(maze.walls[row]):
            if column % 2:
                line += ("_" if is_wall else " ") * cell_width
            else:
                line += "|" if row > 0 and maze.walls[row - 1, column] else post
        lines.append(line)
    return "\n".join(lines) + "\n"


def write_num(maze: ReferenceMaze, rng: random.Random, markers: str) -> str:
    width, height = maze.size
    records = []
    for x in range(width):
        for y in range(height):
            row, column = 2 * (height - y) - 1, 2 * x + 1
            walls = maze.walls[[row - 1, row, row + 1, row], [column, column + 1, column, column - 1]]
            records.append([str(int(value)) for value in (x, y, *walls)])
    return join_rows(records, rng.choice(" \t,"))


WRITERS = [
    write_symbols,
    write_symbol_pair,
    write_spreadsheet,
    write_numbers,
    write_numpy,
    write_literal,
    write_posts,
    write_box_drawing,
    write_underscores,
    write_num,
]
