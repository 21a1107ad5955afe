import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw, ImageFont

from unrender.document.ink.pieces import find_ink
from unrender.preprocess.components import connected_components, connected_to

WORDS = "H E L D   T O   T H E   L E F T"  # a piece for each letter
LETTERS = 13


def written(size=30, paper=255, pen=0, behind=None):
    image = Image.new("L", (20 * size, 8 * size), paper)
    draw = ImageDraw.Draw(image)
    if behind is not None:
        draw.rectangle((size // 2, size // 2, 19 * size, 3 * size), behind)
    draw.text((size, size), WORDS, pen, ImageFont.load_default(size))
    return np.array(image)


@settings(max_examples=60)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12)))
def test_pieces_are_what_a_flood_fill_reaches(marked):
    owners, boxes, areas = connected_components(marked)
    assert np.array_equal(owners >= 0, marked)
    for piece, (box, area) in enumerate(zip(boxes, areas, strict=True)):
        own = owners == piece
        rows, columns = np.nonzero(own)
        assert (*box, area) == (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1, len(rows))
        assert np.array_equal(connected_to(own, rows.min()), own)
    padded = np.pad(owners, 1, constant_values=-1)
    for row, column in zip(*np.nonzero(marked), strict=True):
        assert set(padded[row : row + 3, column : column + 3].ravel()) <= {-1, owners[row, column]}


@pytest.mark.parametrize(
    "shades",
    [{"paper": 200, "pen": 90}, {"paper": 30, "pen": 220}, {"behind": 190}, {"behind": 40, "pen": 255}],
    ids=["faded", "dark mode", "shaded box", "banner"],
)
def test_letters_are_found_on_any_paper(shades):
    plain, shaded = find_ink(written()), find_ink(written(**shades))
    assert len(plain) == len(shaded) == LETTERS
    assert np.abs(np.sort(plain.boxes, 0) - np.sort(shaded.boxes, 0)).max() <= 1


def test_a_slides_title_is_found_on_shaded_bars_across_its_head():
    slide = Image.new("L", (900, 680), 255)
    slide.paste(0, (0, 0, 900, 45))
    slide.paste(Image.linear_gradient("L").rotate(90).resize((900, 75)).point(lambda level: 20 + level // 4), (0, 45))
    ImageDraw.Draw(slide).text((30, 60), "S U M S", 255, ImageFont.load_default(36))
    ImageDraw.Draw(slide).text((30, 300), "T E X T", 0, ImageFont.load_default(36))
    assert len(find_ink(np.asarray(slide))) == 8


@pytest.mark.parametrize("size", [16, 30, 70])
def test_the_size_of_the_type_is_estimated_despite_dust(size):
    pixels = written(size)
    pixels[5 * size :: 9, :: size * 2] = 0
    assert find_ink(pixels).em == pytest.approx(size, rel=0.15)


def test_a_cut_out_holds_none_of_the_ink_that_reaches_into_its_box():
    pixels = np.full((60, 60), 255, np.uint8)
    pixels[10:50, 10:13] = pixels[47:50, 10:50] = pixels[20:26, 30:36] = 0
    ink = find_ink(pixels)
    assert (ink.cut_out(np.array([0])) == 0).sum() == ink.areas[0] == (pixels == 0).sum() - 36
