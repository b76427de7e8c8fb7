"""What is written, as other programs see it."""

import io
import os
import re
from xml.etree import ElementTree

import numpy as np
import pypdf
import pypdfium2
import pytest
import resvg_py
import trimesh
from PIL import Image

import mazesmith as ms
from errors import raises_error

RECIPES = [
    *({"shape": shape} for shape in ("square", "hex", "triangle", "circle", "octagon", "voronoi")),
    {"levels": 3},
    {"weave": 1.0, "sparseness": 0.3},
]


def colors(image):
    """Where there is wall, route, start and goal."""
    red, green, blue = np.asarray(image.convert("RGB"), int).transpose(2, 0, 1)
    return (
        red + green + blue < 250,
        (red > 220) & (green > 140) & (blue < 110),
        green - red > 80,
        red - green > 130,
    )


def cropped(image):
    rows, columns = np.nonzero(colors(image)[0])
    box = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])
    return image.crop(box.tolist()).resize((500, 500), Image.LANCZOS)


@pytest.mark.parametrize("recipe", RECIPES, ids=str)
def test_svg_and_pdf_look_like_the_png_in_other_programs(recipe):
    layout = ms.maze(width=8, height=7, rings=5, **recipe)
    png = Image.open(io.BytesIO(layout.dumps("png", route=True)))
    svg = Image.open(
        io.BytesIO(
            bytes(
                resvg_py.svg_to_bytes(svg_string=layout.dumps("svg", route=True), zoom=4, background="white")
            )
        )
    )
    pdf = pypdfium2.PdfDocument(layout.dumps("pdf", route=True))[0].render(scale=3).to_pil()
    for other in svg, pdf:
        for ours, theirs in zip(colors(cropped(png)), colors(cropped(other)), strict=True):
            assert ours.any() and (ours & theirs).sum() > 0.6 * (ours | theirs).sum()
    assert not colors(Image.open(io.BytesIO(layout.dumps("png"))))[1].any()


def test_the_route_leaves_the_walls_of_an_svg_alone():
    layout = ms.maze(shape="hex")
    walls = [
        ElementTree.fromstring(layout.dumps("svg", route=route)).find("*[@id='walls']").attrib
        for route in (False, True)
    ]
    assert walls[0] == walls[1]


@pytest.mark.parametrize("name", ["stl", "obj", "glb"])
def test_meshes_open_as_one_closed_body(name, tmp_path):
    layout = ms.maze(shape="circle", rings=4, levels=2)
    layout.save(tmp_path / f"MAZE.{name.upper()}", cell_size=3)
    body = trimesh.load(tmp_path / f"MAZE.{name.upper()}", force="mesh")
    body.merge_vertices(merge_tex=True, merge_norm=True)
    assert body.is_volume and len(body.split(engine="networkx")) == 1
    assert body.extents[2 if name == "stl" else 1] == pytest.approx(4.4) and max(
        body.extents
    ) == pytest.approx(24.2, abs=0.01)


def test_the_text_drawing_numbers_its_rows_and_columns():
    assert ms.loads("#######\n#S#  E#\n# # ###\n#     #\n#######").dumps(
        "drawing", route=True
    ).splitlines() == [
        "  ┌───┬───────┐",
        "1 │ S │ • • G │",
        "  │ • ╵ • ╶───┤",
        "0 │ • • •     │",
        "  └───────────┘",
        "    0   1   2",
    ]


@pytest.mark.parametrize(
    ("recipe", "name", "expectation"),
    [
        ({"shape": "hex"}, "cells", raises_error("parameter_conflict", mentions=["cells", "square", "hex"])),
        ({"levels": 2}, "blocks", raises_error("parameter_conflict", mentions=["blocks", 2])),
        ({"weave": 1.0}, "micromouse", raises_error("parameter_conflict", mentions=["micromouse"])),
        (
            {},
            None,
            raises_error(
                "invalid_parameter", parameters=["format"], mentions=["maze.txt", "cells", "drawing"]
            ),
        ),
        ({}, "doc", raises_error("invalid_parameter", parameters=["format"], mentions=["doc"])),
    ],
)
def test_a_refused_file_leaves_the_old_one(recipe, name, expectation, tmp_path):
    (tmp_path / "maze.txt").write_text("old")
    with expectation:
        ms.maze(**recipe).save(tmp_path / "maze.txt", name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and devices")
def test_links_and_devices_are_written_through(tmp_path):
    (tmp_path / "real.svg").write_text("old")
    (tmp_path / "link.svg").symlink_to("real.svg")
    ms.maze().save(tmp_path / "link.svg")
    assert (tmp_path / "link.svg").is_symlink() and (tmp_path / "real.svg").read_text().startswith("<svg")
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    ms.maze(width=1, height=1).save(tmp_path / "pipe", "bits")
    assert os.read(reader, 9) == b"1\n" and (tmp_path / "pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize("shape", ["square", "circle"])
def test_a_book_has_its_pages_numbers_answers_and_font(shape, tmp_path):
    title = "Zoë's (100%) \\ Лабиринты"
    ms.puzzle_book(
        tmp_path / "book.pdf",
        title=title,
        count=7,
        per_page=2,
        answers_per_page=4,
        page="letter",
        margin=20,
        last_size=20,
        shape=shape,
    )
    book = pypdf.PdfReader(tmp_path / "book.pdf", strict=True)
    texts = [page.extract_text() for page in book.pages]
    assert [re.findall(r"Maze (\d+)", text) for text in texts] == [
        list(numbers) for numbers in ("12", "34", "56", "7", "1234", "567")
    ]
    assert [text.split("\n")[:2] for text in texts] == [
        [title if page < 5 else "Answers", str(page)] for page in range(1, 7)
    ]
    assert book.metadata.title == title and tuple(book.pages[0].mediabox) == (0, 0, 612, 792)
    (font,) = book.pages[0]["/Resources"]["/Font"].values()
    assert (
        len(font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"]["/FontFile2"].get_data())
        > 1000
    )
    for number, page in enumerate(pypdfium2.PdfDocument(tmp_path / "book.pdf")):
        walls, route, start, goal = colors(page.render(scale=2).to_pil())
        assert start.any() and goal.any() and route.any() == (number >= 4)
        assert walls.sum() == walls[110:-110, 110:-110].sum() > 0


def test_no_maze_of_a_book_repeats(tmp_path):
    tiny = {"first_size": 2, "last_size": 2, "answers_per_page": 0, "page": "square", "algorithm": "wilson"}
    ms.puzzle_book(tmp_path / "book.pdf", count=4, **tiny)
    pages = [
        page.get_contents().get_data().partition(b"BT")[0]
        for page in pypdf.PdfReader(tmp_path / "book.pdf").pages
    ]
    assert len(set(pages)) == 4
    with raises_error("search_exhausted", parameters=["first_size", "count"], mentions=[5]):
        ms.puzzle_book(tmp_path / "book.pdf", count=5, **tiny)


@pytest.mark.parametrize(
    ("keywords", "expectation"),
    [
        (
            {"last_size": 90},
            raises_error(
                "parameter_conflict",
                parameters=["first_size", "last_size", "per_page", "line_width"],
                mentions=[1.3, 2],
            ),
        ),
        ({"margin": 100}, raises_error("parameter_conflict", parameters=["margin"], mentions=[100])),
        ({"title": "迷路"}, raises_error("parameter_conflict", parameters=[], mentions=["'迷'"])),
        ({"font": __file__}, raises_error("parse", parameters=["font"])),
        ({"width": 9}, raises_error("parameter_conflict", parameters=["width", "first_size", "last_size"])),
    ],
)
def test_a_book_that_cannot_be_made_is_refused(keywords, expectation, tmp_path):
    with expectation:
        ms.puzzle_book(tmp_path / "book.pdf", **keywords)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["svg", "stl", "json"])
def test_a_floor_that_is_not_there_is_refused(name):
    with raises_error("invalid_parameter", parameters=["level"], mentions=[0, 2, 9]):
        ms.maze(levels=2).dumps(name, level=9)
