"""Each stage is called alone, on what the last one returned."""

from dataclasses import FrozenInstanceError, replace

import pytest

from unrender.document.layout.leftovers import with_leftovers
from unrender.document.layout.page import find_layout
from unrender.document.model.content import Grid, Line
from unrender.document.prepare.page import prepare
from unrender.document.recognition.page import Misnamed, recognise
from unrender.document.structure.blocks import build_blocks
from unrender.inputs.pages import Pages
from unrender.reader import load_recognizer


@pytest.fixture(scope="module")
def loaded(repository):
    def load(name):
        with Pages(repository / "tests/documents/pages" / name) as pages:
            return pages.load(1)

    return load


@pytest.fixture(scope="module")
def prepared(loaded):
    return prepare(loaded("table-merged.pdf"))


def test_the_layout_has_a_tables_cells_before_anything_is_read(prepared):
    (table,) = (region for region in find_layout(prepared) if region.role == "table")
    assert [(cell.row_span, cell.column_span) for cell in table.cells[0]] == [(2, 1), (2, 1), (1, 2)]
    with pytest.raises(FrozenInstanceError):
        table.role = "figure"


def test_recognition_reads_the_regions_that_it_is_given_in_their_order(prepared):
    regions = find_layout(prepared)
    line, table = (next(region for region in regions if region.role == role) for role in ("text", "table"))
    content = recognise(load_recognizer(), prepared, [table, line])
    assert [type(element) for element in content.body] == [Grid, Line]
    assert content.body[0].rows[0][0].lines[0][0].text == "Seed"
    assert build_blocks(content) == build_blocks(content) and len(build_blocks(content).tree) == 2


def test_a_misnamed_font_is_returned_as_a_value(loaded):
    page = loaded("displays.pdf")
    font = next(glyph.font for glyph in page.glyphs if glyph.text == "−")
    prepared = prepare(replace(page, glyphs=tuple(g._replace(text="↑") if g.text == "−" else g for g in page.glyphs)))
    assert recognise(load_recognizer(), prepared, find_layout(prepared)) == Misnamed(font)


def test_ink_that_no_region_takes_comes_back_where_it_lay(loaded):
    prepared = prepare(loaded("display-above-photograph.pdf"))
    regions = list(find_layout(prepared))
    assert with_leftovers(prepared.labelled, prepared.text_layer, regions) == regions
    line = regions.pop(1)
    found = with_leftovers(prepared.labelled, prepared.text_layer, regions)
    assert (line.role, found[1].role, found[1].text[:19]) == ("text", "remark", "The measured signal")
    assert "it is no part of any line" in {region.reason for region in with_leftovers(prepared.labelled, None, regions)}
