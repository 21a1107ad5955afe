"""What a crop holds besides its formula is left out, and what only looks like that is kept."""

import numpy as np
import pytest

from unrender.decoding.hypothesis import Answer
from unrender.preprocess.crop_artifacts import without_written_number
from unrender.preprocess.despeckle import despeckle
from unrender.render.raster import render

DPI, EM = 150, 25


@pytest.mark.parametrize("latex", [r"\overline{a+b+c}", r"\frac{\sum_{k}x_{k}}{n}", r"|x+y|", r"f(x)\qquad(x>0)"])
def test_a_close_crop_keeps_what_looks_like_a_frame_a_sliver_or_a_number(reader, latex):
    assert reader.read(render([latex], 150)[0]).latex == latex


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (r"x , \qquad \qquad ( \mathrm{A} . 3 )", "x ,"),
        (r"\begin{aligned} x & = 1 \\ & = y & \qquad ( 3 ) }", r"\begin{aligned} x & = 1 \\ & = y }"),
        (r"x \qquad ( x > 0 )", None),
        (r"f \, ( 3 )", None),
        (r"\qquad ( 3 )", None),
        (r"\sqrt{ x \qquad ( 3 ) }", None),
    ],
)
def test_a_number_that_was_read_with_the_formula_is_dropped(written, kept):
    answer = without_written_number(Answer(written.split(), [0.0] * (written.count(" ") + 2)))
    assert answer.tokens == (kept or written).split()
    assert len(answer.scores) == len(answer.tokens) + 1


@pytest.mark.parametrize("gap", [3, 12, 25])
def test_what_follows_a_wide_gap_is_read(reader, gap):
    (left, right) = render([r"x_{i}+y_{i}=1", r"\forall i"], DPI)
    pixels = np.full((len(left), left.shape[1] + gap * EM + right.shape[1]), 255, np.uint8)
    pixels[:, : left.shape[1]], pixels[: len(right), -right.shape[1] :] = left, right
    latex = reader.read(pixels).latex
    assert latex.startswith("x_{i}+y_{i}=1") and latex.endswith(r"\forall i")


@pytest.mark.parametrize("place", [(150, 10), (150, -10), (-105, -10), (-80, -10)])
def test_a_speck_of_dust_is_not_read(reader, place):
    latex, (row, column) = r"a^{2}+b^{2}=\frac{c}{d}", place
    pixels = np.pad(render([latex], DPI)[0], 5 * EM, constant_values=255)
    pixels[row : row + 4, column : column + 4] = 40
    assert reader.read(pixels).latex == latex


def test_dots_that_belong_to_a_formula_are_no_dust():
    formulas = [r"\ddot{x}=\dot{y}", r"a_{1},a_{2},\ldots", r"\cdots+x", r"x=1\qquad.", r"a\quad\cdot\quad b", "i", "."]
    formulas += [r"\vdots", r"\begin{matrix}a&\cdots\\ \vdots&\ddots\end{matrix}", r"\therefore x=1"]
    for latex, pixels in zip(formulas, render(formulas, DPI), strict=True):
        assert despeckle(pixels, EM) is pixels, latex
