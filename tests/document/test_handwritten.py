import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

from unrender import Reader
from unrender.document.ink.pieces import find_ink
from unrender.document.layout.handwritten_rows import find_rows
from unrender.document.prepare.exercise_book import handwritten_ink
from unrender.inputs import inkml
from unrender.inputs.image import open_opaque
from unrender.inputs.page import Page


def working(repository, axes):
    """Three rows of one formula, and a scribble before the last, on tilted paper."""
    row = open_opaque(repository / "examples/handwriting.inkml").convert("L")
    sheet = Image.new("L", (row.width + 500, 4 * row.height + 300), 255)
    for index in (0, 1, 3):
        sheet.paste(row, (100 + 40 * index, 80 + index * (row.height + 30)))
    points = np.random.default_rng(0).uniform(0, (300, 70), (40, 2)) + np.array((150, 170 + 2 * row.height))
    ImageDraw.Draw(sheet).line(points.ravel().tolist(), 0, 3)
    paper = Image.new("L", sheet.size, 235)
    for place in range(0, max(sheet.size), 55):
        for line in [(0, place, sheet.width, place), (place, 0, place, sheet.height)][:axes]:
            ImageDraw.Draw(paper).line(line, 175, 2)
    return ImageChops.darker(sheet, paper).rotate(2, Image.Resampling.BICUBIC, fillcolor=235)


@pytest.mark.parametrize("axes", [0, 1, 2], ids=["plain", "ruled", "squared"])
def test_rows_of_working_come_in_order_and_a_scribble_stays_a_picture(with_handwriting, repository, axes):
    document = Reader().read_document(working(repository, axes))
    assert [block.kind for block in document.blocks] == ["display", "display", "figure", "display"]
    label = inkml.parse((repository / "examples/handwriting.inkml").read_bytes()).label
    assert [formula.latex for formula in document.formulas] == [label] * 3
    assert "not legible" in document.figures[0].reason


@pytest.mark.parametrize("name", ["lists-sideways.png", "web-katex-dark.png", "theorem-photo.jpg"])
def test_print_is_read_alike_with_the_package(request, reader, repository, name):
    without = reader.read_document(page := repository / "tests/documents/pages" / name).markdown
    request.getfixturevalue("with_handwriting")
    assert Reader().read_document(page).markdown == without


def test_a_long_bar_is_no_ruling(repository):
    ImageDraw.Draw(page := working(repository, 1).rotate(-2, fillcolor=235)).line((20, 40, page.width // 2, 40), 0, 3)
    _, ink = handwritten_ink(Page(1, page))
    assert pytest.approx(page.width // 2 - 20, abs=5) in (ink.boxes[:, 2] - ink.boxes[:, 0]).tolist()


def test_a_fraction_is_one_row_and_dust_joins_no_rows():
    image = Image.new("L", (600, 400), 255)
    draw = ImageDraw.Draw(image)
    for left, top in [(100, 40), (140, 40), (120, 100), (100, 220), (140, 225), (180, 220)]:
        draw.ellipse((left, top, left + 25, top + 40), outline=0, width=3)
    draw.line((95, 90, 175, 92), 0, 3)
    for top in range(60, 260, 6):
        draw.rectangle((260 + top % 12, top, 261 + top % 12, top + 1), 0)
    assert [len(row) for row in find_rows(find_ink(np.asarray(image)))] == [4, 3]


def test_a_stroke_along_the_edge_joins_no_rows():
    draw = ImageDraw.Draw(image := Image.new("L", (600, 400), 255))
    for left in (100, 140, 180):
        draw.ellipse((left, 60, left + 25, 100), outline=0, width=3)
        draw.ellipse((left, 160, left + 25, 200), outline=0, width=3)
    draw.line((8, 50, 8, 210), 0, 2)
    assert [len(row) for row in find_rows(find_ink(np.asarray(image)))] == [3, 3]
