"""Marks on the paper are not read, and a formula's own pale or coloured parts are not taken for marks."""

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

from unrender.preprocess.background import remove_background
from unrender.preprocess.overlays import remove_overlays
from unrender.render.raster import render

LATEX = r"y=\frac{a-b}{2}+x^{2}"


@pytest.fixture(scope="module")
def picture():
    return ImageOps.expand(Image.fromarray(render([LATEX], 170)[0]), (60, 40), 255).convert("RGB")


def ruled(draw, width, height):
    for row in range(26, height, 44):
        draw.line([0, row, width, row], (150, 185, 230), 2)


def squared(draw, width, height):
    for place in range(7, width, 30):
        draw.line([0, place, width, place], "silver")
        draw.line([place, 0, place, height], "silver")


def watermark(draw, width, height):
    draw.text((width // 4, 15), "DRAFT", "lightgrey", ImageFont.load_default(90))


def ring(draw, width, height):
    draw.ellipse([4, 4, width - 4, height - 4], outline="red", width=3)


def quotation_bar(draw, width, height):
    draw.rectangle([30, 25, 36, height - 25], "royalblue")


@pytest.mark.parametrize("is_dark", [False, True])
@pytest.mark.parametrize("mark", [ruled, squared, watermark, ring, quotation_bar])
def test_marks_are_not_read(reader, picture, mark, is_dark):
    paper = Image.new("RGB", picture.size, "white")
    mark(ImageDraw.Draw(paper), *paper.size)
    marked = ImageChops.multiply(picture, paper)
    assert reader.read(ImageOps.invert(marked) if is_dark else marked).latex == LATEX


@pytest.mark.parametrize("colour", ["red", "darkgrey"])
@pytest.mark.parametrize("box", [(0, 0, 105, 140), (105, 0, 190, 140), (0, 72, 300, 140)], ids=str)
def test_a_coloured_or_pale_part_of_the_formula_is_no_mark(picture, box, colour):
    image = picture.copy()
    image.paste(ImageOps.colorize(picture.convert("L"), colour, "white").crop(box), box[:2])
    assert np.asarray(image).sum() > np.asarray(picture).sum()
    assert remove_overlays(image, remove_background(image)) is None


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_formula_is_read_any_way_up(reader, picture, degrees):
    assert reader.read(picture.rotate(degrees, expand=True)).latex == LATEX


@pytest.mark.parametrize("dpi", [100, 200])
def test_a_tall_bracket_is_no_quotation_bar(reader, dpi):
    latex = r"\begin{vmatrix}a&b\\ c&d\end{vmatrix}=0"
    assert reader.read(render([latex], dpi)[0]).latex == latex
