import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from unrender.document.ink.pieces import find_ink
from unrender.document.ink.rules import with_rules_detached
from unrender.preprocess.components import long_runs

FONT = ImageFont.load_default(30)
WORD, LETTERS = "2 p 7 g 5", 5


def table(angle=0.0, is_merged=False):
    """Six cells, whose first letters touch a wall and whose descenders touch a floor."""
    image = Image.new("L", (1000, 260), 255)
    draw = ImageDraw.Draw(image)
    for row, column in np.ndindex(3, 2):
        left, top = 40 + 450 * column, 40 + 50 * row
        draw.rectangle((left, top, left + 450, top + 50 * (1 + (is_merged and row == 1 and column == 0))), None, 0, 2)
        draw.text((left, top + 44), WORD, 0, FONT, anchor="ls")
    if is_merged:
        draw.rectangle((200, 138, 485, 143), 255)
    return np.asarray(image.rotate(angle, Image.Resampling.BILINEAR, fillcolor=255))


@pytest.mark.parametrize(("angle", "is_merged"), [(0, False), (0.3, False), (0, True)])
def test_letters_are_freed_from_a_grid_that_is_askew_or_has_merged_cells(angle, is_merged):
    stuck = find_ink(table(angle, is_merged))
    freed = with_rules_detached(stuck)
    assert len(stuck) <= 6 * (LETTERS - 2) + 1
    assert len(freed) == 6 * LETTERS + 1
    assert np.array_equal(freed.owners >= 0, stuck.owners >= 0)
    assert np.array_equal(freed.areas, np.bincount(freed.owners[freed.owners >= 0]))


def test_a_long_radical_keeps_its_hook():
    image = Image.new("L", (500, 120), 255)
    draw = ImageDraw.Draw(image)
    draw.line([(20, 62), (30, 78), (44, 46), (330, 46)], 0, 2)
    draw.text((50, 76), "a + b + c + d + e + f", 0, FONT, anchor="ls")
    assert with_rules_detached(ink := find_ink(np.asarray(image))) is ink


def test_only_long_runs_are_kept_and_none_goes_on_into_the_next_row():
    marked = np.array([[1, 1, 1, 0, 1, 1], [1, 0, 1, 1, 1, 1]], bool)
    assert long_runs(marked, 3).astype(int).tolist() == [[1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 1, 1]]
