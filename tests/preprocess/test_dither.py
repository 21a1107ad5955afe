import numpy as np
import pytest
from PIL import Image, ImageOps

from unrender.preprocess.dither import undither
from unrender.render.raster import render

LATEX = r"\int_{0}^{1}f(x)dx=\frac{a+b}{2}"


@pytest.mark.parametrize(("dpi", "paper"), [(150, 255), (300, 240), (300, 215)])
@pytest.mark.parametrize("is_dark", [False, True])
def test_a_dithered_picture_is_read(reader, dpi, paper, is_dark):
    grey = Image.fromarray((np.pad(render([LATEX], dpi)[0], 20, constant_values=255) * (paper / 255)).astype(np.uint8))
    dithered = grey.convert("1")
    assert reader.read(ImageOps.invert(dithered) if is_dark else dithered).latex == LATEX


def test_a_grey_picture_and_a_plainly_thresholded_one_stay_as_they_are():
    grey = Image.fromarray(render([LATEX], 300)[0])
    for image in (grey, grey.convert("1", dither=Image.Dither.NONE).convert("L")):
        assert undither(image) is image
