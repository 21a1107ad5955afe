import random
from dataclasses import replace

import pytest

from unrender.document.recognition.misspelt import with_true_names
from unrender.document.text_layer.drawing_order import text_as_drawn
from unrender.inputs.pages import Pages
from unrender.runtime import ocr

TEXT = "The first flowers suffered, as official figures show: H2O, mp3, B2B, l0ve, log2n, arXiv and 5th or 100th."
LIGATURES = {"fi": "ﬁ", "fl": "ﬂ", "ff": "ﬀ", "ffi": "ﬃ"}


@pytest.fixture(scope="module")
def typed(compile_latex):
    source = rf"\documentclass{{article}}\pagestyle{{empty}}\begin{{document}}\noindent\mbox{{{TEXT}}}\end{{document}}"
    with Pages(compile_latex(source), 1) as opened:
        page = opened.load(1)
    spelt = {sign: letters for letters, sign in LIGATURES.items()}
    return replace(page, glyphs=tuple(glyph._replace(text=spelt.get(glyph.text, glyph.text)) for glyph in page.glyphs))


def misnamed(page, names):
    return replace(page, glyphs=tuple(glyph._replace(text=names.get(glyph.text, glyph.text)) for glyph in page.glyphs))


@pytest.mark.parametrize("has_ocr", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_ligatures_get_their_names_back_whatever_they_were_called(typed, monkeypatch, seed, has_ocr):
    monkeypatch.setattr(ocr, "is_installed", lambda: has_ocr)
    names = dict(zip(LIGATURES, random.Random(seed).sample('235!"#(↵®€Þ¯', 4), strict=True))
    assert text_as_drawn(misnamed(typed, names).glyphs) != TEXT
    assert text_as_drawn(with_true_names(misnamed(typed, names)).glyphs) == TEXT


def test_a_letter_that_is_named_as_a_digit_is_read_by_ocr(typed):
    assert text_as_drawn(with_true_names(misnamed(typed, {"w": "7"})).glyphs) == TEXT


@pytest.mark.parametrize("has_ocr", [True, False])
def test_digits_and_capitals_that_are_printed_so_stay(typed, monkeypatch, has_ocr):
    monkeypatch.setattr(ocr, "is_installed", lambda: has_ocr)
    assert with_true_names(typed) is typed
