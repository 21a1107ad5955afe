import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from unrender.preprocess.background import remove_background
from unrender.preprocess.lighting import evenly_lit

ROWS, COLUMNS = np.indices((120, 420))
SURROUNDINGS = {
    "a shadow over most of it": lambda grey: grey * (1 - 0.5 / (1 + np.exp((COLUMNS + ROWS - 360) / 12))),
    "a dark desk": lambda grey: np.where(ROWS > 100 + COLUMNS / 40, 35, grey),
    "a white desk": lambda grey: np.where(ROWS < COLUMNS / 40, 250, 0.7 * grey),
    "a black sliver": lambda grey: np.where(COLUMNS < 3 - ROWS / 50, 5, grey),
}


def printed():
    image = Image.new("L", (420, 120), 200)
    ImageDraw.Draw(image).text((30, 35), "3x + 5y = (a - b) / 7", 75, ImageFont.load_default(38))
    return image


def photographed(change):
    grey = change(np.asarray(printed(), float)) + np.random.default_rng(0).normal(0, 2, ROWS.shape)
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8))


def strokes(image):
    return np.count_nonzero(remove_background(image).pixels < 128)


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize("name", SURROUNDINGS)
def test_only_the_ink_of_a_photograph_is_dark(name, mode):
    assert strokes(photographed(SURROUNDINGS[name]).convert(mode)) == pytest.approx(strokes(printed()), rel=0.15)


def test_chalk_is_made_dark():
    board = ImageOps.invert(photographed(SURROUNDINGS["a shadow over most of it"]))
    assert strokes(board) == pytest.approx(strokes(printed()), rel=0.15)


def test_even_light_and_screenshots_are_left_alone():
    screenshot = printed()
    screenshot.paste(20, (0, 0, 420, 20))
    for image in (screenshot, photographed(lambda grey: grey)):
        assert evenly_lit(image) is image
