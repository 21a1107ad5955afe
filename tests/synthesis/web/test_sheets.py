import random
from itertools import product

import numpy as np
import pypdfium2
import pytest

from unrender.synthesis.web import kinds, sheets
from unrender.synthesis.web.draft import Draft, tag
from unrender.synthesis.web.labels import ROLES
from unrender.synthesis.web.sheets import print_sheets
from unrender.synthesis.web.styles import FORMS, Paper, Style

PAPER = Paper(594, 843, "portrait")


@pytest.fixture
def print_body(material, monkeypatch):
    def run(body):
        def draft(rng, material, paper):
            page = Draft(rng, material, Style(rng, paper, 10, 1.2), "given")
            page.html = tag("section", tag("main", body(page)), page.style.css(), classes="page")
            return page

        monkeypatch.setattr(sheets, "random_paper", lambda rng: PAPER)
        monkeypatch.setattr(sheets, "random_page", draft)
        return print_sheets(random.Random(0), material, 1)[0]

    return run


def characters(sheet):
    """Give the boxes of the printed characters, from the top left."""
    page = pypdfium2.PdfDocument(sheet.pdf)[sheet.number - 1]
    text, height = page.get_textpage(), page.get_height()
    boxes = [text.get_charbox(n) for n in range(text.count_chars()) if text.get_text_range(n, 1).strip()]
    return np.array([(left, height - top, right, height - bottom) for left, bottom, right, top in boxes])


@pytest.mark.parametrize("kind", kinds.KINDS, ids=lambda kind: kind.body.__name__)
def test_each_printed_character_is_in_a_part_and_each_part_on_the_page(kind, material, monkeypatch):
    paper = {"slide": Paper(720, 540, "landscape"), "screenshot": Paper(450, 240, "screenshot")}
    paper = paper.get(kind.body.__name__, PAPER)
    monkeypatch.setattr(kinds, "KINDS", [kind._replace(weights=[1] * len(FORMS))])
    monkeypatch.setattr(sheets, "random_paper", lambda rng: paper)
    sheet = print_sheets(random.Random(kind.body.__name__), material, 2)[1]
    boxes, printed = np.array([part.box for part in sheet.parts]), characters(sheet)
    centres = (printed[:, None, :2] + printed[:, None, 2:]) / 2
    assert len(pypdfium2.PdfDocument(sheet.pdf)) == sheet.number == 2
    assert ((boxes[:, :2] - 1 <= centres) & (centres <= boxes[:, 2:] + 1)).all(2).any(1).all()
    assert boxes.min() >= 0 and (boxes[:, 2:] <= paper[:2]).all()
    assert {part.role for part in sheet.parts} <= set(ROLES)
    assert all((part.role == "table") == (part.table >= 0) for part in sheet.parts)


def test_a_paragraph_keeps_its_number_over_a_column_break_and_ends_with_the_page(print_body):
    story = [tag("p", "Mind them " * 2000, role="text")]
    sheet = print_body(lambda page: page.columns([page.fill(story)] * 2))
    printed = characters(sheet)
    assert {part.block for part in sheet.parts} == {0}
    assert len({round(part.box[0]) for part in sheet.parts}) == 2
    for left, top, right, bottom in (part.box for part in sheet.parts):
        line = printed[
            (printed[:, :2] > (left - 1, top - 1)).all(1) & (printed[:, 2:] < (right + 1, bottom + 1)).all(1)
        ]
        assert (line[:, 0].min(), line[:, 2].max()) == pytest.approx((left, right), abs=1.2)


def test_cells_are_placed_in_the_grid_and_rows_that_overflow_are_dropped(print_body):
    head = "<thead><tr><th rowspan=2>a<th colspan=2>b<tr><th>c<th>d</thead>"
    table = tag("figure", f"<table>{head}<tr><td rowspan=200>e<td>f<td>g{'<tr><td>h<td>i' * 199}</table>")
    sheet = print_body(lambda page: page.fill([table]))
    rows = sheet.parts[-1].row + 1
    assert [part[4:9] for part in sheet.parts[:5]] == [
        (0, 0, 2, 1, True),
        (0, 1, 1, 2, True),
        (1, 1, 1, 1, True),
        (1, 2, 1, 1, True),
        (2, 0, rows - 2, 1, False),
    ]
    assert [(part.row, part.column) for part in sheet.parts[5:]] == list(product(range(2, rows), (1, 2)))
    assert [part.block for part in sheet.parts] == list(range(len(characters(sheet))))
    assert 30 < rows < 70


def test_a_seed_gives_the_same_labels_again(material):
    first, second = ([sheet.parts for sheet in print_sheets(random.Random(3), material, 2)] for _ in range(2))
    assert first == second
