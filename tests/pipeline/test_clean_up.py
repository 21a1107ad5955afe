"""What a crop holds besides its formula is left out, and what only looks like that is kept."""

import numpy as np
import pytest

from unrender.preprocess.despeckle import despeckle
from unrender.render.raster import render

DPI, EM = 150, 25


@pytest.mark.parametrize("latex", [r"\overline{a+b+c}", r"\frac{\sum_{k}x_{k}}{n}", r"|x+y|", r"f(x)\qquad(x>0)"])
def test_a_close_crop_keeps_what_looks_like_a_frame_a_sliver_or_a_number(reader, latex):
    assert reader.read(render([latex], 150)[0]).latex == latex


SUM = r"p(x)=\prod_{i=1}^{n}\sum_{z=1}^{k}f(x_{i},z)+g(x)"


def with_scrap(pixels, depth):
    """The tops of some letters at the bottom edge, on the right, and no lower than the formula by `depth` pixels."""
    pixels, (text,) = np.pad(pixels, ((20, depth), (20, 20)), constant_values=255), render([r"\text{of}"], DPI)
    pixels[-4:, -text.shape[1] :] = text[:4]
    return pixels


@pytest.mark.parametrize("depth", [2, 5])
def test_a_scrap_at_the_edge_does_not_take_the_limits_beside_it(reader, depth):
    assert reader.read(with_scrap(render([SUM], DPI)[0], depth)).latex == SUM


def test_limits_that_touch_the_edge_are_read(reader):
    pixels = np.pad(render([SUM], DPI)[0][:-1], ((20, 0), (20, 20)), constant_values=255)
    assert reader.read(pixels).latex == SUM


def test_removed_ink_that_was_never_read_lowers_the_confidence_and_is_not_verified(reader, monkeypatch):
    monkeypatch.setattr("unrender.pipeline.image_fallbacks.CROP_FALLBACKS", ())
    result = reader.read(with_scrap(render([SUM], DPI)[0], 2), verify=True)
    assert "i=1" not in result.latex
    assert (result.confidence <= 0.5, result.verified) == (True, False)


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
