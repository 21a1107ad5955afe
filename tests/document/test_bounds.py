import numpy as np
import pytest
from PIL import Image

from unrender.document.ink import finder
from unrender.document.ink.pieces import find_ink
from unrender.document.ink.region import Region
from unrender.document.recognition import budget
from unrender.inputs.pages import Pages


@pytest.fixture(scope="module")
def scan(notes):
    with Pages(notes) as pages:
        return pages.load(1).image.convert("L")


def test_lines_past_the_budget_are_kept_as_pictures(reader, notes, monkeypatch):
    monkeypatch.setattr(budget, "_FOR_LINES", 1000)
    document = reader.read_document(notes, 1)
    assert document.blocks[0].kind == "heading" and document.blocks[-1].kind == "figure"
    assert "the page holds more than can be read" in {figure.reason for figure in document.figures}


def test_the_recogniser_is_asked_only_with_what_the_lines_leave(monkeypatch):
    monkeypatch.setattr(budget, "_FOR_LINES", 1000)
    left, line = budget.LineBudget(), Region("text", np.arange(100), (0, 0, 900, 20), 20, 16)
    assert left.affordable(line, has_text_layer=False) is line
    assert [left.may_ask(length) for length in (5, 5, 2)] == [True, False, True]


def test_formulas_past_the_budget_are_kept_as_pictures_and_the_next_page_has_its_own(reader, screenshot, monkeypatch):
    whole = len(reader.read_document(screenshot).formulas)
    monkeypatch.setattr(budget, "_FOR_FORMULAS", 1000)
    first, second = (reader.read_document(screenshot) for _ in range(2))
    assert 0 < len(first.formulas) == len(second.formulas) < whole
    assert first.figures and all(figure.reason for figure in first.figures)


def test_a_page_that_is_labelled_in_bands_gets_the_same_kinds(scan, monkeypatch):
    ink = find_ink(np.asarray(scan))
    whole = finder.label(ink)
    monkeypatch.setattr(finder, "_AT_ONCE", len(ink) * 3 // 4)
    monkeypatch.setattr(finder, "_CONTEXT", len(ink) // 4)
    assert (finder.label(ink).kinds == whole.kinds).mean() > 0.99


def test_a_huge_picture_is_reduced_and_its_boxes_stay_in_its_own_pixels():
    with Pages(Image.new("L", (4400, 4400), 255)) as pages:
        page = pages.load(1)
    assert (page.image.size, page.region((0, 0, 2200, 2200))) == ((2200, 2200), (0, 0, 4400, 4400))
