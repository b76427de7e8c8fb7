"""Reading mazes from images: scans, margins, colors, other shapes and block maps."""

import collections
import io
import random
import re
import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from mazelib import Maze as MazelibMaze
from mazelib.generate.Prims import Prims
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage

import mazesmith as ms
from errors import issues_warning, raises_error
from maze_images import (
    DAMAGE_KINDS,
    GOAL_COLOR,
    START_COLOR,
    Canvas,
    Maze,
    draw_maze,
    encode_image,
    find_difference,
    generate_case,
    generate_maze,
    simulate_scan,
)

SAMPLES = Path(__file__).parents[3] / "shared/samples/maze-files"
BLACK = (0, 0, 0)
WHITE = (255, 255, 255)
MAZE = generate_maze(random.Random(1), 11, 8)


def read_image(image: Image.Image | bytes, invert: bool = False) -> ms.Layout:
    """Reads an image. The tests check `remarks` instead of the warnings that repeat them."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ms.loads(image if isinstance(image, bytes) else encode_image(image), invert=invert)


def draw_plain(maze: Maze = MAZE, pitch: int = 20, thickness: int = 3, margin: int = 40) -> Canvas:
    return draw_maze(maze, pitch, thickness, margin, BLACK, WHITE)


def open_drawing(layout: ms.Layout, route: bool = False, pixels: int = 20) -> Image.Image:
    return Image.open(io.BytesIO(layout.dumps("png", route=route, pixels=pixels))).convert("RGB")


def get_passages(layout: ms.Layout) -> set[frozenset[tuple[float, ...]]]:
    centers = [tuple(center) for center in layout.centers.tolist()]
    return {frozenset((centers[a], centers[b])) for a, b in layout.passages.tolist()}


def get_floor(layout: ms.Layout) -> np.ndarray:
    """Returns the floor blocks of a map, with the top row first."""
    assert layout.size is not None
    floor = np.zeros(layout.size[::-1], bool)
    columns, rows, _ = layout.centers.round().astype(int).T
    floor[rows, columns] = True
    return floor[::-1]


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not beside the repository")
@pytest.mark.parametrize(
    "name", ["arrows_black", "caption", "framed", "inverted", "route_red", "speck", "tight_x1.33"]
)
def test_samples_give_the_reference_maze(name):
    layout = ms.load(SAMPLES / f"picture_{name}.png")
    assert layout == ms.load(SAMPLES / "picture_reference.png")
    assert (layout.size, len(layout.solve()), layout.remarks) == ((10, 8), 25, [])


def test_damaged_images_are_read_exactly_or_refused():
    case_count = 250
    exact_counts: collections.Counter[str] = collections.Counter()
    total_counts: collections.Counter[str] = collections.Counter()
    for seed in range(case_count):
        case = generate_case(seed)
        total_counts.update([*case.damage, "any"])
        try:
            layout = read_image(case.data)
        except ms.Error as error:
            assert error.code == "parse", seed
            assert error.parameters == ("invert",) or re.search(r"x=\d+, y=\d+", str(error)), seed
            continue
        assert find_difference(layout, case.maze, "marks" in case.damage) is None, (seed, case.damage)
        assert not layout.remarks
        exact_counts.update([*case.damage, "any"])
    assert exact_counts["any"] >= 0.94 * case_count
    for kind in DAMAGE_KINDS:
        assert exact_counts[kind] >= 0.85 * total_counts[kind] > 0, kind


@pytest.mark.parametrize(("pitch", "thickness"), [(2, 1), (8, 4), (12, 1), (20, 3)])
@pytest.mark.parametrize("decoration", ["speck", "frame", "inverted"])
@pytest.mark.parametrize("margin_cells", [1, 2])
def test_decoration_on_the_lattice_is_not_part_of_the_maze(decoration, margin_cells, pitch, thickness):
    image = draw_plain(MAZE, pitch, thickness, margin_cells * pitch).image
    if decoration == "speck":
        image.paste(BLACK, (0, 0, thickness, thickness))
    elif decoration == "frame":
        ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, image.height - 1), None, BLACK, thickness)
    else:
        image = ImageOps.invert(image)
    assert find_difference(read_image(image), MAZE) is None


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_bmp_is_read(mode):
    assert find_difference(read_image(encode_image(draw_plain().image.convert(mode), "bmp")), MAZE) is None


def test_text_that_starts_with_the_bmp_signature_is_text():
    maze = ms.maze(width=4, height=3)
    with pytest.raises(ms.Error) as error:
        ms.loads("BM is not a bitmap, nor a maze\n")
    assert "picture" not in str(error.value) and ms.loads(maze.dumps("blocks")) == maze


def test_light_walls_on_a_transparent_background():
    drawing = draw_plain().image.convert("L")
    image = Image.new("RGBA", drawing.size, WHITE)
    image.putalpha(ImageOps.invert(drawing))
    assert find_difference(read_image(image), MAZE) is None


def test_a_partial_wall_is_an_error_that_names_its_position():
    canvas = draw_plain()
    column, row = next((x, y) for x, y in sorted(MAZE.graph) if x > 2 and MAZE.is_open((x, y), (x + 1, y)))
    left, top = canvas.margin + (column + 1) * canvas.pitch, canvas.margin + row * canvas.pitch
    canvas.image.paste(BLACK, (left, top, left + canvas.thickness, top + 13))
    with raises_error("parse", mentions=[f"({column}, {MAZE.height - 1 - row})"]) as error:
        read_image(canvas.image)
    x, y = map(int, re.findall(r"[xy]=(\d+)", str(error.value)))
    assert left <= x < left + canvas.thickness and top < y < top + canvas.pitch


@pytest.mark.parametrize("weave", [0.2, 1.0])
def test_bridges_are_not_read_as_crossings(weave):
    maze = ms.maze(width=12, height=10, weave=weave, seed=1)
    with raises_error("parse"):
        read_image(open_drawing(maze, pixels=24))


def test_a_gap_of_two_cells_keeps_its_cells():
    maze = Maze(MAZE.width, MAZE.height, MAZE.graph, [((4, 0), (4, -1)), ((5, 0), (5, -1))])
    maze.graph = MAZE.graph.copy()
    maze.graph.add_edge((4, 0), (5, 0))
    assert find_difference(read_image(draw_plain(maze).image), maze) is None


def test_two_plausible_polarities_ask_for_invert():
    closed = Maze(MAZE.width, MAZE.height, MAZE.graph, [])
    image = draw_plain(closed, 12, 6, 15).image
    with raises_error("parse", parameters=["invert"]):
        read_image(ImageOps.invert(image))
    assert read_image(ImageOps.invert(image), invert=True) == read_image(image)
    assert read_image(image).size == (MAZE.width, MAZE.height)


def test_invert_forces_light_walls_in_a_map():
    floor = ndimage.gaussian_filter(np.random.default_rng(1).random((30, 40)), 2) > 0.5
    assert np.array_equal(get_floor(read_image(Image.fromarray(floor), invert=True)), ~floor)


@pytest.mark.parametrize("outline", ["rectangle", "circle", "diamond", "hexagon"])
@pytest.mark.parametrize("damage", [set(), {"scale", "rotation", "light", "noise", "jpeg"}])
def test_exported_drawings_with_a_route_are_read_back(outline, damage):
    maze = ms.maze(width=13, height=13, outline=outline, seed=4)
    layout = read_image(simulate_scan(random.Random(2), open_drawing(maze, route=True), damage, WHITE))
    assert np.array_equal(layout.centers[layout.solve()], maze.centers[maze.solve()])
    assert get_passages(layout) == get_passages(maze) and not layout.remarks


def test_a_rasterized_pdf_is_read_back():
    maze = ms.maze(width=17, height=21, seed=5)
    page = pypdfium2.PdfDocument(maze.dumps("pdf", route=True))[0]
    assert read_image(page.render(scale=0.9).to_pil()) == maze


def test_a_resampled_mazelib_grid_is_read_like_its_text():
    source = MazelibMaze(3)
    source.generator = Prims(9, 14)
    source.generate()
    image = Image.fromarray(source.grid == 0).convert("L").resize((217, 142), Image.NEAREST)
    layout = read_image(ImageOps.expand(image, 25, 255).rotate(2, Image.BILINEAR, fillcolor=255))
    assert layout == ms.loads(source.tostring())


@pytest.mark.parametrize("shape", ["circle", "hex", "triangle", "octagon"])
@pytest.mark.parametrize("variant", ["marks", "route", "gaps", "scan", "inverted"])
def test_other_shapes_are_pixel_maps_with_a_route_inside(shape, variant):
    maze = ms.maze(shape=shape, width=10, height=8, rings=5, seed=2)
    image = open_drawing(maze, route=variant == "route")
    pixels = np.asarray(image).astype(int)
    marks = [np.argwhere(np.all(pixels == color, axis=2)).mean(0) for color in ((31, 177, 76), (232, 44, 44))]
    # The expected route length is that of the clean drawing, where the marks are the ends.
    expected_length = len(read_image(open_drawing(maze)).solve())
    if variant in ("gaps", "inverted"):
        image = Image.fromarray(np.where(np.ptp(pixels, axis=2) > 12, 255, pixels[..., 1]).astype(np.uint8))
        ImageDraw.Draw(image).rectangle((0, 0, image.width - 1, image.height - 1), outline=0)
        ImageDraw.Draw(image).text((4, 2), "Maze", 0)
    if variant == "inverted":
        image = ImageOps.invert(image)
    damage = {"light", "noise", "jpeg"} if variant == "scan" else set()
    layout = read_image(simulate_scan(random.Random(1), image.convert("RGB"), damage, WHITE))

    assert [warning.code for warning in layout.warnings] == ["no_lattice"]
    floor = get_floor(layout)
    wall_rows, wall_columns = np.nonzero(pixels.max(axis=2) < 128)
    floor_rows, floor_columns = np.nonzero(floor)
    assert wall_rows.min() - 2 <= floor_rows.min() and floor_rows.max() <= wall_rows.max() + 2
    assert wall_columns.min() - 2 <= floor_columns.min() and floor_columns.max() <= wall_columns.max() + 2
    route = layout.centers[layout.solve()]
    ends = [(image.height - 1 - y, x) for x, y, _ in route[[0, -1]]]
    tolerance = 25 if variant in ("gaps", "inverted") else 4
    assert np.abs(np.subtract(ends, marks)).max() <= tolerance
    assert abs(len(route) - expected_length) <= 0.1 * expected_length + 2 * tolerance
    # A route around the outside would pass the cells of the true route at a distance.
    scale = np.linalg.norm(marks[1] - marks[0]) / np.linalg.norm(
        np.subtract(*maze.centers[[maze.goal, maze.start]])
    )
    origin = np.array([marks[0][1], image.height - 1 - marks[0][0]])
    cell_centers = origin + scale * (maze.centers[maze.solve()] - maze.centers[maze.start])[:, :2]
    distances = np.linalg.norm(cell_centers[:, None] - route[None, :, :2], axis=2).min(axis=1)
    assert distances.max() < 1.2 * scale


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("seed", range(12))
def test_cave_maps_keep_every_block(seed, scale):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((40, 56)), 0.5 + seed / 4)
    floor = np.pad(noise > np.quantile(noise, 0.4), seed % 3)
    layout = read_image(Image.fromarray(floor.repeat(scale, 0).repeat(scale, 1)))
    assert np.array_equal(get_floor(layout), floor) and not layout.remarks


@pytest.mark.parametrize("seed", range(10))
def test_one_pixel_per_block_is_read_back_without_a_remark(seed):
    maze = ms.maze(width=9 + seed, height=9, braid=seed / 9, center_room=seed % 2 * 5, seed=seed)
    layout = read_image(maze.dumps("png", blocks=True, pixels=1, route=seed % 3 == 0))
    assert layout == maze and not layout.remarks
    dungeon = ms.dungeon(style=["rooms", "caves"][seed % 2], seed=seed)
    layout = read_image(dungeon.dumps("png", blocks=True, pixels=1))
    assert get_passages(layout) == get_passages(dungeon) and not layout.remarks


def test_light_walls_without_a_margin_are_not_read_as_dark_corridors():
    case = generate_case(62388)
    assert case.damage == {"light_walls"} and find_difference(read_image(case.data), case.maze, False) is None


def test_a_blank_image_is_refused():
    with raises_error("parse"):
        read_image(Image.new("L", (40, 30), 255))


@pytest.mark.parametrize("shape", ["square", "hex", "circle"])
@pytest.mark.parametrize("levels", [2, 3])
@pytest.mark.parametrize("size", [4, 9])
def test_several_floors_are_refused_with_their_count(shape, levels, size):
    maze = ms.maze(shape=shape, width=size, height=size, rings=size // 2 + 1, levels=levels, seed=1)
    with raises_error("parse", mentions=[levels]):
        read_image(open_drawing(maze, route=levels == 3))


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="pdftoppm is not installed")
@pytest.mark.parametrize(("per_page", "page_number", "expected_count"), [(2, 1, 2), (4, 1, 4), (4, 3, 6)])
@pytest.mark.parametrize("damage", [set(), {"rotation", "light", "noise", "jpeg"}])
def test_book_pages_are_refused_with_their_count(tmp_path, per_page, page_number, expected_count, damage):
    path = tmp_path / "book.pdf"
    ms.puzzle_book(path, count=6, per_page=per_page, last_size=20, seed=1)
    command = ["pdftoppm", "-r", "100", "-f", str(page_number), "-singlefile", str(path)]
    page = Image.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    with raises_error("parse", mentions=[expected_count]):
        read_image(simulate_scan(random.Random(1), page, damage, WHITE))


@pytest.mark.parametrize("variant", ["plain", "frame", "inverted"])
def test_mazes_of_different_pitch_are_refused(variant):
    image = Image.new("RGB", (560, 260), WHITE)
    image.paste(draw_plain().image, (0, 0))
    image.paste(draw_plain(generate_maze(random.Random(2), 9, 9), 13, 2, 10).image, (350, 50))
    if variant == "frame":
        ImageDraw.Draw(image).rectangle((5, 5, 554, 254), outline=BLACK, width=2)
    with raises_error("parse", mentions=[2]):
        read_image(ImageOps.invert(image) if variant == "inverted" else image)


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("image_format", ["png", "jpg"])
def test_a_word_in_separate_parts_is_read_whole(scale, image_format):
    rows = [
        "#..#..###..#....#....####",
        "#..#..#....#....#....#..#",
        "####..###..#....#....#..#",
        "#..#..#....#....#....#..#",
        "#..#..###..###..###..####",
    ]
    mask = np.array([[symbol == "#" for symbol in row] for row in rows]).repeat(scale, 0).repeat(scale, 1)
    with issues_warning("disconnected", mentions=[5]):
        maze = ms.maze(mask=mask, width=mask.shape[1], height=mask.shape[0], seed=1)
    layout = read_image(maze.dumps(image_format, pixels=14))
    assert layout.dumps("blocks") == maze.dumps("blocks") and get_passages(layout) == get_passages(maze)


@pytest.mark.parametrize("logo", ["letters", "rings", "matrix_code", "box"])
def test_a_logo_is_not_a_second_maze(logo):
    image = Image.new("RGB", (560, 260), WHITE)
    image.paste(draw_plain().image, (0, 0))
    draw = ImageDraw.Draw(image)
    if logo == "letters":
        draw.text((310, 60), "BEE", BLACK, ImageFont.load_default(120))
    elif logo == "rings":
        for radius in 20, 40, 60:
            draw.circle((420, 120), radius, outline=BLACK, width=3)
    elif logo == "matrix_code":
        modules = np.random.default_rng(1).random((25, 25)) < 0.5
        image.paste(Image.fromarray(modules.repeat(4, 0).repeat(4, 1)), (370, 70))
    else:
        draw.rectangle((345, 70, 475, 165), outline=BLACK, width=3)
    assert find_difference(read_image(image), MAZE) is None


@pytest.mark.parametrize("seed", [30657, 32606, 32771, 32796, 42054])
def test_jpeg_artifacts_do_not_move_the_ends(seed):
    case = generate_case(seed)
    assert find_difference(read_image(case.data), case.maze, "marks" in case.damage) is None


def test_a_tint_without_luma_contrast_is_not_a_mark():
    canvas = draw_maze(MAZE, 20, 3, 15, (255, 220, 0), (25, 25, 25))
    ImageDraw.Draw(canvas.image).circle(canvas.get_center((5, 4)), 7, (0, 48, 0))
    assert find_difference(read_image(canvas.image), MAZE) is None


def test_an_uncertain_order_of_the_ends_is_an_error_that_names_its_position():
    canvas = draw_plain()
    start, goal = (canvas.get_center(cell) for cell, _ in MAZE.gaps)
    # Brown is redder than the floor, but it does not have the hue of a goal.
    ImageDraw.Draw(canvas.image).circle(goal, 7, (170, 100, 20))
    with raises_error("parse") as error:
        read_image(encode_image(canvas.image.rotate(0.5, Image.BICUBIC, fillcolor=WHITE), "jpeg"))
    assert np.allclose([int(value) for value in re.findall(r"[xy]=(\d+)", str(error.value))], goal, atol=3)
    for center, color in (start, START_COLOR), (goal, GOAL_COLOR):
        ImageDraw.Draw(canvas.image).circle(center, 7, color)
    assert find_difference(read_image(encode_image(canvas.image, "jpeg")), MAZE, is_marked=True) is None


def test_a_drawing_of_one_cell_is_a_maze():
    layout = read_image(ms.maze(width=1, height=1).dumps("png"))
    assert (layout.size, layout.cell_count, layout.remarks) == ((1, 1), 1, [])
