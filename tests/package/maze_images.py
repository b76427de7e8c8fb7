"""Generates mazes and renders them as damaged images with Pillow, independently of the product."""

import io
import itertools
import random
from dataclasses import dataclass

import networkx as nx
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import mazesmith as ms

# Cells are (column, row) from the top left.
Cell = tuple[int, int]
Color = tuple[int, int, int]

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
START_COLOR = (31, 177, 76)
GOAL_COLOR = (232, 44, 44)
# Pairs of wall color and floor color.
DARK_WALLS = [((0, 0, 0), (255, 255, 255)), ((40, 40, 45), (235, 230, 215))]
COLORED_WALLS = [
    ((0, 0, 128), (245, 222, 179)),
    ((200, 20, 20), (255, 255, 255)),
    ((10, 110, 40), (250, 250, 240)),
    ((120, 120, 120), (255, 255, 255)),
    ((240, 150, 0), (255, 255, 255)),
    ((0, 0, 0), (255, 230, 60)),
]
LIGHT_WALLS = [((255, 255, 255), (0, 0, 0)), ((230, 230, 255), (20, 30, 90)), ((255, 220, 0), (25, 25, 25))]
DAMAGE_KINDS = [
    *("specks", "caption", "arrows", "frame", "scale", "rotation", "light", "noise", "jpeg", "blur"),
    *("light_walls", "colored_walls", "solution", "marks", "mask"),
]


@dataclass
class Maze:
    width: int
    height: int
    graph: nx.Graph
    # The start and the goal, each with the cell outside its gap in the outer wall.
    gaps: list[tuple[Cell, Cell]]

    def is_open(self, cell: Cell, neighbor: Cell) -> bool:
        return self.graph.has_edge(cell, neighbor) or (cell, neighbor) in self.gaps


@dataclass
class Case:
    maze: Maze
    damage: set[str]
    data: bytes


def generate_maze(rng: random.Random, width: int, height: int, is_masked: bool = False) -> Maze:
    """Returns a random spanning tree, sometimes with loops, and two gaps on opposite sides."""
    grid = nx.grid_2d_graph(width, height)
    if is_masked:
        grid.remove_nodes_from(
            [(x, y) for x, y in grid if ((2 * x + 1) / width - 1) ** 2 + ((2 * y + 1) / height - 1) ** 2 > 1]
        )
    graph = nx.Graph()
    active = [rng.choice(list(grid))]
    graph.add_node(active[0])
    newest_probability = rng.choice([0.3, 0.8, 1.0])
    while active:
        cell = active[-1] if rng.random() < newest_probability else rng.choice(active)
        if unvisited := [neighbor for neighbor in grid[cell] if neighbor not in graph]:
            active.append(rng.choice(unvisited))
            graph.add_edge(cell, active[-1])
        else:
            active.remove(cell)
    graph.add_edges_from(rng.sample(list(grid.edges), rng.choice([0, 0, len(grid) // 12])))
    gaps = []
    dx, dy = rng.choice(STEPS)
    for sign in 1, -1:
        pairs = [((x, y), (x + sign * dx, y + sign * dy)) for x, y in grid]
        gaps.append(rng.choice([pair for pair in pairs if pair[1] not in grid]))
    return Maze(width, height, graph, gaps)


@dataclass
class Canvas:
    """An image with a lattice whose first post has its top left corner at `margin`."""

    image: Image.Image
    pitch: int
    thickness: int
    margin: int

    def get_center(self, cell: Cell) -> tuple[float, float]:
        offset = self.margin + (self.pitch + self.thickness - 1) / 2
        return offset + cell[0] * self.pitch, offset + cell[1] * self.pitch


def draw_maze(maze: Maze, pitch: int, thickness: int, margin: int, wall: Color, floor: Color) -> Canvas:
    size = [count * pitch + thickness + 2 * margin for count in (maze.width, maze.height)]
    image = Image.new("RGB", (size[0], size[1]), floor)
    for x, y in maze.graph:
        for dx, dy in STEPS:
            if not maze.is_open((x, y), (x + dx, y + dy)):
                left, top = margin + (x + (dx > 0)) * pitch, margin + (y + (dy > 0)) * pitch
                right, bottom = left + abs(dy) * pitch + thickness, top + abs(dx) * pitch + thickness
                image.paste(wall, (left, top, right, bottom))
    return Canvas(image, pitch, thickness, margin)


def draw_solution(rng: random.Random, canvas: Canvas, maze: Maze, wall: Color) -> None:
    (start, before), (goal, after) = maze.gaps
    cells = nx.shortest_path(maze.graph, start, goal)
    if rng.random() < 0.5:
        cells = [before, *cells, after]
    corridor = canvas.pitch - canvas.thickness
    random_color = (rng.randrange(256), rng.randrange(256), rng.randrange(256))
    color = rng.choice([(255, 0, 0), (0, 0, 255), (0, 170, 0), (255, 176, 32), wall, random_color])
    points = [canvas.get_center(cell) for cell in cells]
    draw = ImageDraw.Draw(canvas.image)
    if corridor == canvas.thickness and color != wall and rng.random() < 0.4:
        radius = (corridor - 1) / 2
        for (x0, y0), (x1, y1) in itertools.pairwise(points):
            box = (min(x0, x1) - radius, min(y0, y1) - radius, max(x0, x1) + radius, max(y0, y1) + radius)
            draw.rectangle(box, color)
        return
    jitter = rng.choice([0, 0.1 * corridor])
    points = [(x + rng.uniform(-jitter, jitter), y + rng.uniform(-jitter, jitter)) for x, y in points]
    draw.line(points, color, max(1, round(corridor * rng.uniform(0.08, 0.3))), joint="curve")


def draw_margin(rng: random.Random, canvas: Canvas, maze: Maze, damage: set[str], ink: Color) -> None:
    draw = ImageDraw.Draw(canvas.image)
    width, height = canvas.image.size
    if "caption" in damage:
        font = ImageFont.load_default(rng.randint(10, canvas.margin - 10))
        y = rng.choice([2, height - canvas.margin + 4])
        draw.text(
            (rng.randrange(width // 2), y), rng.choice(["Maze 17", "FIND THE EXIT", "Level III"]), ink, font
        )
    if "arrows" in damage:
        for cell, outside in maze.gaps:
            center = np.array(canvas.get_center(cell))
            direction = np.subtract(outside, cell)
            size = (canvas.pitch - canvas.thickness) * rng.uniform(0.25, 0.45)
            tip = center + direction * (canvas.pitch + canvas.thickness) * rng.uniform(0.5, 0.7)
            base = tip + direction * 2 * size
            corners = [tip, base + direction[::-1] * size, base - direction[::-1] * size]
            draw.polygon([tuple(corner) for corner in corners], ink)
            draw.line([tuple(base), tuple(base + direction * size)], ink, max(1, int(size / 2)))
    if "frame" in damage:
        # The second choice lies exactly on the lattice.
        inset = rng.choice([rng.randrange(canvas.margin // 2), canvas.margin % canvas.pitch])
        thickness = rng.choice([1, 3, canvas.thickness])
        if inset + thickness + 4 <= canvas.margin:
            draw.rectangle(
                (inset, inset, width - 1 - inset, height - 1 - inset), outline=ink, width=thickness
            )
    if "specks" in damage:
        for _ in range(rng.choice([1, 5, 30])):
            x, y = rng.randrange(width), rng.randrange(height)
            size = rng.randint(1, max(1, min(3, (canvas.pitch - canvas.thickness) // 4)))
            canvas.image.paste(ink, (x, y, x + size, y + size))


def simulate_scan(rng: random.Random, image: Image.Image, damage: set[str], floor: Color) -> bytes:
    if "scale" in damage:
        factor = rng.uniform(0.8, 1.9)
        method = rng.choice([Image.BILINEAR, Image.LANCZOS, Image.NEAREST if factor > 1 else Image.HAMMING])
        image = image.resize((round(image.width * factor), round(image.height * factor)), method)
    if "rotation" in damage:
        image = image.rotate(rng.uniform(-5, 5), Image.BICUBIC, expand=True, fillcolor=floor)
    if "blur" in damage:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 1.0)))
    pixels = np.asarray(image, np.float32)
    if "light" in damage:
        y, x = np.ogrid[0 : 1 : image.height * 1j, 0 : 1 : image.width * 1j]
        distance = np.hypot(x - rng.uniform(-0.3, 1.3), y - rng.uniform(-0.3, 1.3)) ** rng.choice([1, 2])
        pixels = pixels * (1 - rng.uniform(0.2, 0.6) * distance / distance.max())[..., None]
    if "noise" in damage:
        noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(pixels.shape, np.float32)
        pixels = pixels + rng.uniform(3, 14) * noise
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    if "jpeg" in damage:
        return encode_image(image, "jpeg", quality=rng.randint(35, 90))
    return encode_image(image, "bmp")


def encode_image(image: Image.Image, image_format: str = "png", **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


def generate_case(seed: int) -> Case:
    """Renders a random maze with a random combination of `DAMAGE_KINDS`."""
    rng = random.Random(seed)
    probability = rng.choice([0.15, 0.3, 0.5])
    damage = {kind for kind in DAMAGE_KINDS if rng.random() < probability}
    min_size = 7 if "mask" in damage else 4
    maze = generate_maze(rng, rng.randint(min_size, 20), rng.randint(min_size, 16), "mask" in damage)
    if rng.random() < 0.35:
        thickness = rng.randint(5, 12)
        pitch = 2 * thickness
    else:
        pitch = rng.randint(11, 30)
        thickness = rng.randint(1, pitch // 4)
    has_margin = damage & {"caption", "arrows", "frame"}
    margin = rng.randint(24, 50) if has_margin else rng.choice([0, rng.randint(1, 40)])
    palettes = COLORED_WALLS if "colored_walls" in damage else DARK_WALLS
    wall, floor = rng.choice(LIGHT_WALLS if "light_walls" in damage else palettes)

    canvas = draw_maze(maze, pitch, thickness, margin, wall, floor)
    if "solution" in damage:
        draw_solution(rng, canvas, maze, wall)
    draw_margin(rng, canvas, maze, damage, wall)
    if "marks" in damage:
        radius = (pitch - thickness) * rng.uniform(0.3, 0.45)
        for (cell, _), color in zip(maze.gaps, (START_COLOR, GOAL_COLOR), strict=True):
            ImageDraw.Draw(canvas.image).circle(canvas.get_center(cell), radius, color)
    return Case(maze, damage, simulate_scan(rng, canvas.image, damage, floor))


def find_difference(layout: ms.Layout, maze: Maze, is_marked: bool = False) -> str | None:
    """Compares the size, the passages and the ends. Only marks tell which end is the start."""
    if layout.size != (maze.width, maze.height):
        return f"size {layout.size}"
    cells = [(round(x), maze.height - 1 - round(y)) for x, y, _ in layout.centers.tolist()]
    passages = {frozenset((cells[a], cells[b])) for a, b in layout.passages.tolist()}
    if passages != set(map(frozenset, maze.graph.edges)):
        return "passages"
    ends = [cells[layout.start], *(cells[goal] for goal in layout.goals)]
    expected_ends = [cell for cell, _ in maze.gaps]
    if sorted(ends) != sorted(expected_ends):
        return f"ends {ends}"
    return "start and goal swapped" if is_marked and ends != expected_ends else None
