"""An editor's caret is left out, and a formula's own bars are kept."""

import numpy as np
import pytest

from unrender.render.raster import render


def with_line(latex, column, dpi=150):
    """A line without smoothing, as tall as a line of text, three pixels from the formula's left or right."""
    pixels = np.pad(render([latex], dpi)[0], 20, constant_values=255)
    middle, reach = len(pixels) // 2, round(dpi / 10)
    pixels[middle - reach : middle + reach, column : column + dpi // 100] = 0
    return pixels


@pytest.mark.parametrize("dpi", [110, 220])
@pytest.mark.parametrize("column", [15, -17])
@pytest.mark.parametrize("latex", ["y=ax^{2}+b", r"f(x)=\frac{1}{x}+2"])
def test_a_caret_is_not_read(reader, latex, column, dpi):
    assert reader.read(with_line(latex, column, dpi)).latex == latex
    assert reader.read(255 - with_line(latex, column, dpi)).latex == latex


@pytest.mark.parametrize(("latex", "column"), [(r"a=\langle\psi", -17), (r"\psi\rangle=a", 15)])
def test_the_bar_of_a_bra_or_a_ket_is_no_caret(reader, latex, column):
    assert "|" in reader.read(with_line(latex, column)).latex


def test_a_bar_with_a_twin_is_no_caret(reader):
    pixels = np.minimum(with_line("x+y", 15), with_line("x+y", -17))
    assert reader.read(pixels).latex.count("|") == 2


@pytest.mark.parametrize("is_smoothed", [True, False])
def test_a_lone_bar_of_the_type_is_no_caret(reader, is_smoothed):
    pixels = render([r"a+f(x)\big|"], 250)[0]
    assert reader.read(pixels if is_smoothed else np.uint8(255) * (pixels > 150)).latex.endswith("|")
