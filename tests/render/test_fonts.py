"""A font's package can compile without complaint and still draw the wrong thing."""

import subprocess

import numpy as np
import pytest

from unrender.preprocess.ops import bounds, runs
from unrender.render import browser, fonts
from unrender.render.raster import render


def needs(file):
    if not subprocess.run(["kpsewhich", file], capture_output=True).stdout:
        pytest.skip(f"{file} is not installed")


@pytest.mark.parametrize("font", ["cm", "times", "palatino", "sans", "sans-helvetica"])
def test_accents_stand_above_their_letter(font):
    if font in fonts.MORE_TEX:
        needs("sfmath.sty")
    for pixels in render([r"\bar{x}", r"\tilde{x}", r"\hat{x}"], font=font):
        assert len(runs(pixels.min(1) < 200)) == 2


@pytest.mark.parametrize("font", ["times-ptmx", "palatino-pazo"])
def test_a_letter_that_would_be_a_black_box_is_not_drawn(font):
    formulas = [r"\mathbf{\Gamma}", r"{\rm x\Delta}", r"\mathbf{x}\Gamma", r"\boldsymbol{\Gamma}"]
    assert [pixels is None for pixels in render(formulas, font=font)] == [True, True, False, False]


def test_the_other_alphabets_change_script_and_blackboard_letters_alone():
    needs("dsfont.sty")
    formulas = [r"\mathcal{S}", r"{\cal S}", r"\mathbb{R}", r"\Bbb{R}", r"\mathbf{R}+x"]
    drawings = zip(render(formulas, font="cm-11"), render(formulas, font="cm-alphabets"), strict=True)
    assert [np.array_equal(*pair) for pair in drawings] == [False, False, False, False, True]


@pytest.mark.parametrize("font", ["katex", "mathml-modern"])
def test_a_browser_draws_wide_accents_as_wide_as_their_base(font):
    if fonts.BROWSER[font]:
        needs(fonts.BROWSER[font])
    drawn = dict(browser.draw([r"\overline{x+x}", r"\widetilde{x+x}"], font, [40, 40]))
    assert len(drawn) == 2
    for pixels in drawn.values():
        ink = (pixels < 200)[bounds(pixels < 200)]
        assert ink[: len(ink) // 4].any(0).mean() > 0.7


def test_typed_letters_stand_upright_and_later_ones_lean_again():
    needs(fonts.BROWSER["typed-verdana"])
    typed, leaning = (dict(browser.draw(["l"], font, [80]))[0] < 128 for font in ("typed-verdana", "mathml-fira"))
    assert typed[bounds(typed)].all()
    assert leaning[bounds(leaning)].mean() < 0.7
