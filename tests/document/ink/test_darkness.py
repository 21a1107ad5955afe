import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from unrender.document.ink.darkness import darkness_of
from unrender.document.ink.pieces import find_ink


def written(paper, pen):
    image = Image.new("L", (420, 200), paper)
    for top in range(10, 180, 18):
        ImageDraw.Draw(image).text((10, top), "H E L D   T O   T H E   L E F T   " * 2, pen, ImageFont.load_default(15))
    return image


def test_the_paper_between_a_sharpened_scans_letters_is_no_ink():
    clean = written(190, 60)
    grey = np.asarray(clean) + np.random.default_rng(0).normal(0, 3, (200, 420))
    scan = Image.fromarray(grey.astype(np.uint8)).filter(ImageFilter.UnsharpMask(1, 70, 0))
    assert len(find_ink(np.asarray(scan))) < 1.2 * len(find_ink(np.asarray(clean)))


def test_a_clean_page_keeps_its_palest_greys():
    pixels = np.asarray(written(255, 0))
    assert np.array_equal(darkness_of(pixels), 255 - pixels)
