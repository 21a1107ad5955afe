import numpy as np
import pytest
from PIL import Image

from unrender import UnrenderError
from unrender.decoding.greedy import greedy_search
from unrender.preprocess.deskew import deskew
from unrender.render.raster import render

FORMULA = r"f(x)=\frac{a+b}{2}+\sum_{k=1}^{n}c_{k}x^{k}-\sqrt{1+y}"
EM = 33  # pixels


def turned(latex, degrees):
    image = Image.fromarray(np.pad(render([latex])[0], 20, constant_values=255))
    return np.asarray(image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255))


@pytest.mark.parametrize("degrees", [-13, 9])
def test_a_formula_that_lies_askew_is_read(reader, degrees):
    assert reader.read(turned(FORMULA, degrees)).latex == FORMULA


def test_it_is_read_level_even_if_the_first_reading_fails(reader, monkeypatch):
    picture = turned(FORMULA, 13)

    def failing_on_a_slope(backend, encoded, *rest):
        if encoded.places[:, 0].max() > 9:
            raise UnrenderError("endless")
        return greedy_search(backend, encoded, *rest)

    monkeypatch.setattr("unrender.pipeline.decode.greedy_search", failing_on_a_slope)
    assert reader.read(picture).latex == FORMULA


def test_straightening_gives_back_the_level_shape():
    assert deskew(turned(FORMULA, 7), EM).shape == pytest.approx(render([FORMULA])[0].shape, abs=6)


@pytest.mark.parametrize("latex", [FORMULA, r"e^{x^{2}}", r"a_{b_{c}}"])
def test_a_level_formula_is_left_alone_even_if_its_scripts_climb(latex):
    assert deskew(render([latex])[0], EM) is None
