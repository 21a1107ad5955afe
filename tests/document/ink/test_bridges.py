from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from unrender.document.ink.bridges import with_lines_parted
from unrender.document.ink.finder import label
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import find_ink

EM = 26
FONT = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf"), EM)
LINES = [
    "Young poplars grow quickly along a gravelly bank, provided",
    "that the little flood leaves behind the fine silt, happily ageing",
    "while the old kingfisher holds the bushes by the jagged quay",
    "and hides all the little fish behind the black oak beside the mill.",
]


def page_of(leading, brace=False):
    image = Image.new("L", (30 * EM, 8 * EM), 255)
    for row, line in enumerate(LINES):
        ImageDraw.Draw(image).text((2 * EM, EM * (2 + leading * row)), line, 0, FONT, anchor="ls", stroke_width=0.4)
    if brace:
        ImageDraw.Draw(image).arc((1.2 * EM, 1.3 * EM, 2.2 * EM, 5.2 * EM), 100, 260, 0, 2)
    return LabelledInk(ink := find_ink(np.asarray(image)), label(ink))


def tall(ink):
    return int((ink.boxes[:, 3] - ink.boxes[:, 1] > 1.2 * EM).sum())


def test_letters_that_touch_across_lines_are_parted_and_no_pixel_changes():
    page = page_of(0.88)
    parted = with_lines_parted(page).ink
    assert tall(page.ink) > 5 and tall(parted) == 0
    assert np.array_equal(parted.owners >= 0, page.ink.owners >= 0)
    assert np.array_equal(np.bincount(parted.owners[parted.owners >= 0]), parted.areas)


def test_a_bracket_beside_several_lines_stays_whole():
    page = page_of(1.15, brace=True)
    assert tall(page.ink) == 1 and with_lines_parted(page) is page
