import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from unrender.document.ink.dotted import with_dots_joined
from unrender.document.ink.pieces import find_ink

FONT = ImageFont.load_default(28)


def page(rows, count, width=3, step=8):
    image = Image.new("L", (900, 500), 255)
    draw = ImageDraw.Draw(image)
    for top in (20, 60):
        draw.text((40, top), "State the mass of the body and explain your answer", 0, FONT)
    for top in rows:
        for left in range(40, 40 + count * step, step):
            draw.rectangle((left, top, left + width - 1, top + 2), 0)
    return find_ink(np.asarray(image))


@pytest.mark.parametrize(("width", "step"), [(3, 8), (3, 18), (12, 18)])
def test_each_answer_line_is_one_piece_and_the_type_keeps_its_size(width, step):
    bare, ink = page([], 0), with_dots_joined(page([160, 220, 280], 45, width, step))
    assert len(ink) == len(bare) + 3
    assert ink.boxes[list(ink.dotted), 1].tolist() == [160, 220, 280]
    assert ink.em == pytest.approx(bare.em)
    assert all(set(np.unique(ink.owners[ink.boxes[piece, 1]])) == {-1, piece} for piece in ink.dotted)


@pytest.mark.parametrize(("rows", "count"), [([160], 6), (range(160, 260, 8), 45)], ids=["ellipses", "a shading"])
def test_other_dots_stay_as_they_are(rows, count):
    assert with_dots_joined(ink := page(rows, count)) is ink
