import random

import numpy as np
import pypdfium2
import pytest

from unrender.synthesis.writer.sheets import writer_sheets


@pytest.fixture(scope="module")
def sheets(material):
    return [sheet for seed in range(3) for sheet in writer_sheets(random.Random(seed), material, 12)]


def test_every_letter_lies_in_a_labelled_part(sheets):
    for sheet in sheets:
        page = pypdfium2.PdfDocument(sheet.pdf)[sheet.number - 1]
        text, boxes = page.get_textpage(), np.array([part.box for part in sheet.parts if part.role != "decoration"])
        for index in (index for index in range(text.count_chars()) if text.get_text_range(index, 1).isalpha()):
            x, y = np.reshape(text.get_charbox(index), (2, 2)).mean(0)
            middle = x, page.get_height() - y
            assert ((boxes[:, :2] <= middle) & (middle <= boxes[:, 2:])).all(1).any()
    assert {part.role for sheet in sheets for part in sheet.parts} >= {"title", "text", "table", "furniture"}


def test_cells_lie_in_the_order_of_their_columns(sheets):
    pairs = [
        (a, b)
        for sheet in sheets
        for a in sheet.parts
        for b in sheet.parts
        if a.table == b.table >= 0 and a.row == b.row and a.column < b.column and not a.is_header
    ]
    assert pairs
    assert all(a.box[0] < b.box[0] or a.box[1] > b.box[3] for a, b in pairs)  # a row may go on in the next column
