"""Sets for tile maps from files, and maps to files."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import pytiled_parser
from PIL import Image

import mazesmith as ms
from errors import assert_mentions, raises_error
from maps import made, names

FOLDER = Path(__file__).parents[2] / "tile_library/maps/Countryside"
RULES = """<set>
<tiles><tile name="flag" symmetry="F"/><tile name="open field" symmetry="X" weight="0.5"/></tiles>
<neighbors>
<neighbor left="open field" right="open field"/><neighbor left="flag 5" right="flag 2"/>
<neighbor left="flag" right="open field"/><neighbor left="flag 1" right="open field"/>
<neighbor left="flag 2" right="open field"/><neighbor left="flag 3" right="open field"/>
</neighbors>
<subsets><subset name="Bare"><tile name="open field"/></subset></subsets>
</set>"""


def noise(path, size=(6, 6)):
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.random.default_rng(list(path.name.encode())).integers(0, 255, (*size, 3), np.uint8)
    Image.fromarray(pixels).save(path)
    return pixels


def composed(tilemap, picture):
    """The map from `picture(name)`, mirrored and turned by numpy."""

    def cell(name, pose):
        return np.rot90(picture(name)[:, :: -1 if pose > 3 else 1], pose)

    rows = zip(names(tilemap), tilemap.poses, strict=True)
    return np.vstack([np.hstack(list(map(cell, *row))) for row in rows][::-1])


def test_every_form_of_a_map_shows_the_same(tmp_path):
    tilemap = ms.tilemap(pickle.loads(pickle.dumps(ms.TileSet.load(FOLDER))), width=5, height=4)
    expected = composed(tilemap, lambda name: np.array(Image.open(FOLDER / f"{name}.png")))
    for name in "map.png", "map.WEBP", "map.jpg", "map.tmj", "map.json":
        tilemap.save(tmp_path / name)
    tilemap.save_cells(tmp_path / "cells")
    assert (tilemap.pixels()[..., :3] == expected).all()
    assert all((np.array(Image.open(tmp_path / name)) == expected).all() for name in ("map.png", "map.WEBP"))
    assert abs(np.array(Image.open(tmp_path / "map.jpg"), int) - expected).mean() < 4
    assert (np.array(Image.open(tmp_path / "cells/4_0.png")) == expected[-96:, -96:]).all()

    tiled = pytiled_parser.parse_map(tmp_path / "map.tmj")
    sheet, columns = (
        np.array(Image.open(tmp_path / tiled.tilesets[1].image))[..., :3],
        tiled.tilesets[1].columns,
    )
    rows = [[divmod(number - 1, columns) for number in row] for row in tiled.layers[0].data]
    assert (
        np.vstack([np.hstack([sheet[96 * y :, 96 * x :][:96, :96] for y, x in row]) for row in rows])
        == expected
    ).all()

    stored = json.loads((tmp_path / "map.json").read_text())
    assert np.array(stored["names"])[stored["tiles"]].tolist() == names(tilemap).ravel().tolist()
    assert ms.tilemap(tilemap.tileset, **stored["recipe"]) == tilemap


def test_a_large_picture_is_cut_and_turned_whole(tmp_path):
    whole = noise(tmp_path / "hall.png", (12, 18))
    described = made(
        ("hall", "a a a a", {"span": [3, 2, 1], "mirror": True, "pictures": ["hall.png"]})
    ).to_json()
    for seed in range(12):
        tilemap = ms.tilemap(ms.TileSet.from_json(described, tmp_path), width=2, height=3, seed=seed)
        pose = tilemap.poses[0, 0]
        assert (tilemap.pixels()[..., :3] == np.rot90(whole[:, :: -1 if pose > 3 else 1], pose)).all()


def test_hexagons_leave_no_gap(tmp_path):
    y, x = np.mgrid[-1:1:48j, -1:1:42j]
    Image.fromarray(np.dstack([x * 0, (abs(y) + abs(x) / 2 < 1.1) * 255]).astype(np.uint8)).save(
        tmp_path / "a.png"
    )
    tileset = ms.TileSet.from_json(
        made(("a", "a " * 6, {"pictures": ["a.png"]}), grid="hex").to_json(), tmp_path
    )
    tilemap = ms.tilemap(tileset, width=4, height=4)
    assert tilemap.pixels().shape == (48 + 3 * 36, 4 * 42 + 21, 4)
    assert tilemap.pixels()[14:-14, 23:-23, 3].all()
    tilemap.save(tmp_path / "hex.tmj")
    tiled = pytiled_parser.parse_map(tmp_path / "hex.tmj")
    assert (tiled.orientation, tiled.stagger_index, tiled.hex_side_length) == ("hexagonal", "even", 24)


def test_a_pack_skips_other_files_with_a_warning(tmp_path):
    for name in "1_0_A_B_C_D.png", "road_2_C_D_A_B.JPG", "3_1_A.gif", "0_1_EMP.png", "1_0_A_B.png":
        noise(tmp_path / name)
    noise(tmp_path / "4_1_A.png", (9, 9))
    (tmp_path / "Thumbs.db").write_text("x")
    with pytest.warns(ms.Warning) as caught:
        tileset = ms.TileSet.load(tmp_path)
    assert [(tile.kind, "".join(tile.sides)) for tile in tileset.tiles] == [
        ("1", "BADC"),
        ("3", "AAAA"),
        ("road", "DCBA"),
    ]
    skipped_names = ["0_1_EMP.png", "1_0_A_B.png", "4_1_A.png", "Thumbs.db"]
    assert [item.message.code for item in caught] == ["file_skipped"] * len(skipped_names)
    assert_mentions("\n".join(str(item.message) for item in caught), skipped_names)


def test_each_folder_of_a_folder_is_a_subset(tmp_path):
    noise(tmp_path / "Small/1_1_A.png")
    noise(tmp_path / "Large/1_1_A.png", (8, 8))
    tileset = ms.TileSet.load(tmp_path)
    assert tileset.subsets == ["Large", "Small"]
    assert ms.tilemap(tileset, subset="small").pixels().shape == (96, 96, 4)
    with raises_error("parameter_conflict", parameters=["subset"]):
        ms.tilemap(tileset).pixels()


@pytest.mark.parametrize("unique", [False, True])
def test_a_rule_file_mirrors_after_turning(tmp_path, unique):
    (tmp_path / "Set.XML").write_text(RULES.replace("<set>", f'<set unique="{unique}">'))
    pictures = {name: noise(tmp_path / f"Set/{name}.png") for name in ("flag", "open field")}
    shutil.copy(tmp_path / "Set/open field.png", tmp_path / "Set/open field 0.png")
    variants = [np.rot90(pictures["flag"], own)[:, :: -1 if own > 3 else 1] for own in range(8)]
    for number, pixels in enumerate(variants):
        Image.fromarray(pixels).save(tmp_path / f"Set/flag {number}.png")
    tileset = ms.TileSet.load(tmp_path / "Set.XML")
    tilemap = ms.tilemap(tileset)
    assert (tilemap.pixels()[..., :3] == composed(tilemap, pictures.get)).all()
    fixed = [{"cell": [0, 0], "tile": "flag"}, {"cell": [1, 0], "tile": "flag", "pose": 2}]
    lefts = [
        ms.tilemap(tileset, width=2, height=1, fixed=fixed, seed=seed).pixels()[:, :6, :3]
        for seed in range(20)
    ]
    assert any((left == variants[5]).all() for left in lefts)
    assert ms.TileSet.from_json(tileset.to_json(), tmp_path) == tileset
    assert {*names(ms.tilemap(tileset, subset="Bare")).flat} == {"open field"}


@pytest.mark.parametrize(
    ("text", "expectation"),
    [
        (RULES[:-20], raises_error("parse", mentions=["Set.xml"])),
        (RULES.replace('"F"', '"Q"'), raises_error("parse", location=(2, 8), mentions=['"Q"', "symmetry"])),
        (RULES.replace("0.5", "0,5"), raises_error("parse", location=(2, 40), mentions=["weight", "0,5"])),
        (RULES.replace("flag 5", "flog 5"), raises_error("parse", location=(4, 49), mentions=["flog 5"])),
        (RULES.replace("flag", "../../flag"), raises_error("parse", mentions=["../../flag"])),
        ("<a>" * 100_000, raises_error("limit", mentions=[32])),
    ],
    ids=range(6),
)
def test_a_bad_rule_file_is_refused(tmp_path, text, expectation):
    (tmp_path / "Set.xml").write_text(text)
    with expectation:
        ms.TileSet.load(tmp_path / "Set.xml")


@pytest.mark.parametrize(
    ("tiles", "rest", "expectation"),
    [
        ([("a", "x x x")], {}, raises_error("parse", mentions=['"a"', 3])),
        ([("a", "x x x x")] * 2, {}, raises_error("parse", mentions=['"a"'])),
        ([("a", "x+x x x x")], {}, raises_error("parse", mentions=['"a"', "+X"])),
        ([("a", "x x x x", {"span": [0, 1, 1]})], {}, raises_error("parse", mentions=['"a"', "[0, 1, 1]"])),
        ([("a", "x x x x")], {"forbid": [["a", "b"]]}, raises_error("parse", mentions=['"b"'])),
    ],
)
def test_a_bad_set_is_refused(tiles, rest, expectation):
    with expectation:
        made(*tiles, **rest)


def test_a_map_without_pictures_writes_no_file(tmp_path):
    for name in "map.png", "map.tmj":
        with raises_error("parameter_conflict", mentions=['"a"']):
            ms.tilemap(made(("a", "x x x x"))).save(tmp_path / name)
    assert not list(tmp_path.iterdir())
