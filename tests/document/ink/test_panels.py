import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from unrender.document.ink.panels import without_panels
from unrender.document.ink.pieces import find_ink

FONT = ImageFont.load_default(28)


def table(ground, pen):
    """A heading row that touches the table's black lines."""
    image = Image.new("L", (700, 400), 255)
    draw = ImageDraw.Draw(image)
    draw.rectangle((50, 50, 650, 95), ground)
    for top in (50, 95, 140, 185):
        draw.rectangle((50, top, 650, top + 45), outline=0, width=2)
        draw.text((70, top + 6), "N A M E    D O S E", pen if top == 50 else 0, FONT)
    return np.asarray(image)


@pytest.mark.parametrize("ground", [0, 60, 125, 160])
def test_white_letters_on_a_heading_row_are_ink(ground):
    ink = find_ink(table(ground, 255))
    heights = ink.boxes[:, 3] - ink.boxes[:, 1]
    assert ((heights > 15) & (heights < 25) & (ink.boxes[:, 3] < 95)).sum() == 8


@pytest.mark.parametrize("ground", [150, 200, 255])
def test_dark_letters_on_a_shade_are_left_alone(ground):
    pixels = table(ground, 0)
    assert without_panels(pixels, 28) is pixels


def test_a_slice_of_a_pie_is_no_panel():
    image = Image.new("L", (700, 700), 255)
    ImageDraw.Draw(image).pieslice((100, 100, 600, 600), 20, 200, 70)
    ImageDraw.Draw(image).text((250, 450), "45 %", 255, FONT)
    assert without_panels(pixels := np.asarray(image), 28) is pixels
