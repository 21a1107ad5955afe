import pytest

from unrender.inputs.font_encodings import character_of
from unrender.inputs.pages import Pages

FORMULAS = [r"|x|\leq|y|+0.5", r"\alpha-\beta\in A"]
PAGE = r"""\documentclass{article}\pagestyle{empty}\usepackage[paperwidth=14cm,paperheight=5cm,margin=1cm]{geometry}
%s\begin{document}We know from the last section that $%s$ holds, and so it follows at once that $%s$ as claimed.
\end{document}"""


@pytest.mark.parametrize(
    "names", [{"bar": "♣", "period": "▷"}, {"alpha": "ω", "beta": "ε", "minus": "→", "element": "↑", "lessequal": "↓"}]
)
def test_a_pdf_whose_signs_bear_wrong_names_is_read_as_it_looks(reader, compile_latex, names):
    preamble = "".join(rf"\pdfglyphtounicode{{{glyph}}}{{{ord(name):04X}}}" for glyph, name in names.items())
    pdf = compile_latex(PAGE % (preamble, *FORMULAS))
    with Pages(pdf) as pages:
        assert {glyph.text for glyph in pages.load(1).glyphs} >= set(names.values())
    assert [formula.latex for formula in reader.read_document(pdf).formulas] == FORMULAS


def test_letters_that_word_names_twice_are_read_once(reader, compile_latex):
    names = {"x": "𝑥𝑥", "a": "𝑎𝑎", "y": "𝑎𝑎"}
    codes = {glyph: name.encode("utf-16-be").hex(" ", 2).upper() for glyph, name in names.items()}
    preamble = "".join(rf"\pdfglyphtounicode{{tfm:cmmi10/{glyph}}}{{{code}}}" for glyph, code in codes.items())
    formulas = ["x^{2}+1=0", "ay+b=c"]
    document = reader.read_document(compile_latex(PAGE % (preamble, *formulas)))
    assert [formula.latex for formula in document.formulas] == formulas


def test_bitmap_fonts_give_the_prose_and_leave_the_formulas_to_the_network(reader, compile_latex):
    source = PAGE.replace("holds,", "holds---the ``first'' of its kind, as the story goes---")
    document = reader.read_document(compile_latex(source % (r"\pdfmapfile{}", *FORMULAS)))
    assert [formula.latex for formula in document.formulas] == FORMULAS
    assert "holds—the “first” of its kind" in document.markdown


def test_the_stroke_of_a_negation_may_be_named_plus_or_minus(reader, compile_latex):
    formulas = [r"x\neq0", r"y=\pm1"]
    document = reader.read_document(compile_latex(PAGE % (r"\pdfglyphtounicode{negationslash}{00B1}", *formulas)))
    assert [formula.latex for formula in document.formulas] == formulas


def test_a_digit_in_a_font_that_has_none_is_a_code():
    assert [character_of(font, ord("2"), True) for font in ("CMSY10", "CMMI10", "CMR10")] == ["∈", "2", "2"]


def test_letters_and_digits_that_bear_wrong_names_are_read_as_they_look(reader, compile_latex):
    names = {"cmmi10/x": "k", "cmmi10/y": "x", "cmr10/five": "7"}
    preamble = "".join(rf"\pdfglyphtounicode{{tfm:{glyph}}}{{{ord(name):04X}}}" for glyph, name in names.items())
    pdf = compile_latex(PAGE % (preamble, *FORMULAS))
    with Pages(pdf) as pages:
        assert "7" in {glyph.text for glyph in pages.load(1).glyphs}
    read = [(formula.latex, formula.verified) for formula in reader.read_document(pdf).formulas]
    assert read == list(zip(FORMULAS, (None, True), strict=True))
