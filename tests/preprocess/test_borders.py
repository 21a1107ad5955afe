"""A table's borders are left out, and a formula's own lines are kept."""

import numpy as np
import pytest
from PIL import Image

from unrender.preprocess.background import remove_background
from unrender.render.raster import render

LATEX = r"\log(1+e^{-yz})"


@pytest.mark.parametrize("shade", [0, 190])
@pytest.mark.parametrize("sides", ["tblr", "tbl", "tlr", "tl", "br"])
@pytest.mark.parametrize("has_neighbour", [False, True])
def test_a_tables_borders_are_not_read(reader, sides, shade, has_neighbour):
    pixels = np.pad(formula := render([LATEX], 150)[0], 24, constant_values=255)
    for side in sides:
        (pixels if side in "tb" else pixels.T)[12 if side in "tl" else -13] = shade
    if has_neighbour and "l" in sides:
        pixels[24:-24, :7] = formula[:, -7:]
    assert reader.read(pixels).latex == LATEX


@pytest.mark.parametrize("dpi", [100, 300])
def test_a_formulas_own_lines_are_no_borders(dpi):
    formulas = [
        r"\begin{array}{c|c}a&b\\\hline c&d\end{array}",
        r"\begin{array}{c|cccccc}x&1&2&3&4&5&6\\\hline y&2&4&6&8&10&12\end{array}",
        r"\sqrt{\begin{matrix}a+b+c+d+e+f+g\\ b\\ c\\ d\end{matrix}}",
        r"\left|\frac{1}{\displaystyle\sum_{k=1}^{n}a_{k}+b+c+d}\right|",
        "+",
        r"\perp",
        r"\mathrm{T}",
    ]
    for latex, pixels in zip(formulas, render(formulas, dpi), strict=True):
        assert remove_background(Image.fromarray(pixels)).pixels.shape == pytest.approx(pixels.shape, abs=3), latex
