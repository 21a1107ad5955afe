import numpy as np

from unrender.document.layout.stacked_rows import rows_apart
from unrender.document.prepare.page import prepare
from unrender.inputs.page import Page
from unrender.inputs.pages import Pages

ROWS = "BT /B 24 Tf 50 300 Td (4) Tj ET BT /F 10 Tf 70 311 Td (Managing the risks) Tj 0 -11 Td (of every project) Tj ET"


def parted(page):
    prepared = prepare(page)
    line = prepared.labelled.region("text", np.arange(len(prepared.labelled.ink)))
    return rows_apart(prepared.labelled, prepared.text_layer, line), prepared.text_layer


def test_rows_beside_a_tall_mark_are_parted_and_it_goes_with_the_first(drawn_pdf):
    with Pages(drawn_pdf(ROWS)) as pages:
        page = pages.load(1)
    rows, layer = parted(page)
    texts = ["".join(glyph.text for glyph in layer.within(row.pieces)) for row in rows]
    assert texts == ["4Managingtherisks", "ofeveryproject"]
    assert [len(row.pieces) for row in parted(Page(1, page.image))[0]] == [len(row.pieces) for row in rows]


def test_a_fraction_of_words_stays_in_its_line(compile_latex):
    line = r"We call $\frac{\mathrm{rise}}{\mathrm{run}}$ or $\dfrac{\text{height}}{\text{length}}$ the slope."
    source = (
        rf"\documentclass{{article}}\usepackage{{amsmath}}\pagestyle{{empty}}\begin{{document}}{line}\end{{document}}"
    )
    with Pages(compile_latex(source)) as pages:
        assert len(parted(pages.load(1))[0]) == 1


def test_letters_that_touch_the_next_line_stay_in_their_own(reader, drawn_pdf):
    lines = ["Happy puppy judging the ghastly quay", "Hold the little black field behind it", "and then go home"]
    content = "BT /B 10 Tf 8.8 TL 50 300 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    assert " ".join(lines) in " ".join(
        reader.read_document(drawn_pdf(content)).markdown.replace("*", "").replace("#", "").split()
    )
