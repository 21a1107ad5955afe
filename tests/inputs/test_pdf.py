import pytest

from unrender import UnrenderError
from unrender.inputs import worker

REGION = (200, 200, 410, 260)


@pytest.mark.parametrize("size", [r"\documentclass{article}", r"\documentclass[12pt,a4paper]{article}"])
def test_a_pdf_with_one_formula_is_read_like_a_picture_without_its_page_number(reader, compile_latex, formula, size):
    assert reader.read(compile_latex(rf"{size}\begin{{document}}\[{formula}\]\end{{document}}")).latex == formula


def test_a_page_and_a_region_choose_a_place(reader, cli, paper, formula):
    assert reader.read(paper.read_bytes(), page=2, region=REGION).latex == formula
    assert cli(paper, "--page", 2, "--region", "200,200,410,260") == (0, formula + "\n", "")


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ({}, "has 2 pages; choose a page"),
        ({"page": 3}, "no page 3"),
        ({"page": 0}, "page must be"),
        ({"page": 2, "region": (700, 0, 800, 50)}, "outside the page, which is"),
        ({"page": 2, "region": (0, 0, 20, 20)}, "blank"),
        ({"page": 2, "region": (5, 5, 1, 9)}, "LEFT < RIGHT"),
        ({"page": 2, "region": (0, 0, float("nan"), 9)}, "four numbers"),
    ],
)
def test_a_wrong_place_is_named(reader, paper, place, cause):
    with pytest.raises(UnrenderError, match=cause):
        reader.read(paper, **place)


def test_a_damaged_pdf_is_named(reader, paper):
    with pytest.raises(UnrenderError, match="cut off or damaged"):
        reader.read(paper.read_bytes()[:900])


def test_drawing_has_a_time_limit(reader, paper, monkeypatch):
    monkeypatch.setattr(worker, "SECONDS", 0.001)
    with pytest.raises(UnrenderError, match="seconds to draw"):
        reader.read(paper, page=1)
