from dataclasses import replace

import numpy as np
import pytest

from unrender.document.ink.pieces import find_ink
from unrender.document.recognition.ocr_words import ocr_words
from unrender.document.recognition.strips import Strip
from unrender.document.recognition.words import words_of
from unrender.document.text_layer.layer import TextLayer
from unrender.document.text_layer.maths_evidence import find_stretches
from unrender.inputs.page import UNKNOWN
from unrender.inputs.pages import Pages

PROSE = r"The efficient \textbf{Schr\"odinger} and \emph{Poincar\'e} maps, by Fran\c{c}ois."
MATHS = r"Since (for $f(x)=10$), the $n$th root has $a$, $b$ and $c,d$ if $\sin u\pmod 7$."
FILLER = "Some words of running text fill the lines of this page. " * 6


@pytest.fixture(scope="module")
def sheet(compile_latex):
    start = r"\documentclass{article}\pagestyle{empty}\parskip=9pt\begin{document}"
    with Pages(compile_latex("\n\n".join([start, PROSE, MATHS, FILLER, r"\end{document}"]))) as pages:
        page = pages.load(1)
    ink = find_ink(page.pixels)
    return page, ink, TextLayer.of(page, ink.boxes)


def line(sheet, index):
    """The pieces of a line, from left to right, and its baseline."""
    page, ink, _ = sheet
    baseline = sorted({round(glyph.baseline) for glyph in page.glyphs if glyph.text == "e"})[index]
    pieces = np.flatnonzero(abs(ink.boxes[:, 3] - baseline + 5) < 18)
    return pieces[np.argsort(ink.boxes[pieces, 0])], baseline


def test_words_have_their_ligatures_accents_and_styles(sheet):
    words = words_of(sheet[2].within(line(sheet, 0)[0]))
    assert (
        "".join(" " * word.spaced + word.text for word in words)
        == " The efficient Schrödinger and Poincaré maps, by François."
    )
    assert [word.text for word in words if word.bold] == ["Schrödinger"]
    assert [word.text for word in words if word.italic] == ["Poincaré"]


def test_digits_and_brackets_are_maths_where_they_are_tied_to_it(sheet):
    layer, (pieces, _) = sheet[2], line(sheet, 1)
    evidence = layer.maths_evidence[pieces]
    maths, prose = ("".join(glyph.text for glyph in layer.within(pieces[evidence == sign])) for sign in (1, -1))
    assert maths == "f(x)=10nabc,dsinu(mod7)"
    assert prose == "Since,theroothas,and"


def test_an_initial_is_in_the_font_of_the_prose_unless_formulas_use_that_too(compile_latex):
    for maths, is_prose in (("", True), (r"$x\leq y$", False)):
        body = rf"\pagestyle{{empty}}\begin{{document}}\noindent\emph{{J. Stat. Society}} 61 {maths}\end{{document}}"
        with Pages(compile_latex(r"\documentclass{article}\usepackage{mathptmx}" + body)) as pages:
            page = pages.load(1)
        boxes = find_ink(page.pixels).boxes
        pieces = np.argsort(boxes[:, 0])
        assert TextLayer.of(page, boxes).is_in_prose_font(pieces[:2], pieces) == is_prose


def test_a_part_of_a_formula_is_not_whole(sheet):
    layer, (pieces, _) = sheet[2], line(sheet, 1)
    formula = pieces[layer.maths_evidence[pieces] > 0][:8]
    assert layer.is_whole_formula(formula)
    assert not any(
        map(layer.is_whole_formula, (formula[:-1], formula[:4], formula[1:], np.delete(formula, 2), pieces[:5]))
    )


@pytest.mark.parametrize(
    ("text", "part", "is_whole"),
    [
        (r"so $x+y$ is", slice(2, 5), True),
        (r"of $x+y$ be", slice(0, 5), False),
        (r"of $x+y$ be", slice(2, 7), False),
        (r"$a\times b$", slice(1, 3), False),
        (r"$x+n!$", slice(0, 3), False),
    ],
)
def test_a_formula_with_a_word_of_prose_or_without_its_neighbour_is_not_whole(compile_latex, text, part, is_whole):
    with Pages(
        compile_latex(rf"\documentclass{{article}}\pagestyle{{empty}}\begin{{document}}{text}\end{{document}}")
    ) as pages:
        page = pages.load(1)
    layer = TextLayer.of(page, find_ink(page.pixels).boxes)
    assert layer.is_whole_formula(layer.pieces_of(range(len(layer.glyphs))[part])) == is_whole


@pytest.mark.parametrize(
    "spoil",
    [
        lambda glyph: glyph._replace(hidden=True),
        lambda glyph: glyph._replace(text=UNKNOWN),
        lambda glyph: glyph._replace(text=chr(ord(glyph.text[0]) + 2)),
        lambda glyph: glyph._replace(box=(glyph.x, glyph.baseline - 26, glyph.x + glyph.advance, glyph.baseline + 7)),
    ],
    ids=["hidden", "unnamed", "wrongly encoded", "under a scan"],
)
def test_a_layer_that_cannot_be_trusted_is_not_used(sheet, spoil):
    page, ink, layer = sheet
    assert layer and not TextLayer.of(replace(page, glyphs=tuple(map(spoil, page.glyphs))), ink.boxes)


def test_ocr_gives_the_words_on_each_side_of_a_formula(sheet):
    page, _, layer = sheet
    pieces, baseline = line(sheet, 2)
    true = words_of(layer.within(pieces))[:5]
    pixels = page.pixels[baseline - 24 : baseline + 8, : round(true[-1].right) + 3].copy()
    left, right = round(true[2].left) - 2, round(true[2].right) + 2
    pixels[:, left:right] = 255
    strip = Strip(pixels, page.glyphs[0].size, 24)
    words = ocr_words(strip, strip.characters, [(left, right)])
    assert [word.text for word in words] == ["Some", "words", "running", "text"]
    assert abs(words[1].right - true[1].right) < 3 and abs(words[2].left - true[3].left) < 3


def test_scripts_in_the_font_of_the_prose_are_maths_but_for_notes_and_ordinals(compile_latex):
    text = r"On the 3^{rd} day Kumar^{b} found u_{5}, a^{m} and Fe^{3+} in part^{2} of it."
    text = text.replace("^", r"\textsuperscript").replace("_", r"\textsubscript")
    with Pages(compile_latex(rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}")) as pages:
        glyphs = pages.load(1).glyphs
    assert ["".join(glyphs[index].text for index in own) for own in find_stretches(glyphs)] == ["u5", "am", "Fe3+"]
