import pytest

from unrender.document.recognition import formulas
from unrender.errors import CancelledError
from unrender.pipeline.recognizer import Recognizer

PAGE = r"""\documentclass{article}\pagestyle{empty}\usepackage[paperwidth=14cm,paperheight=6cm,margin=1cm]{geometry}
\usepackage{amsmath}\begin{document}We know from the last section that %s holds, and so it follows at once that
\[x^{2}+y^{2}=1\] for all the points that we have met.\end{document}"""


@pytest.fixture(scope="module")
def pdf(compile_latex):
    return compile_latex(PAGE % "$a+b=c$")


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def test_a_fault_with_the_glyphs_leaves_the_networks_reading(reader, pdf, monkeypatch):
    assert [formula.verified for formula in reader.read_document(pdf).formulas] == [True, True]
    monkeypatch.setattr(formulas, "check", raising(TypeError("not in normal form")))
    read = [(formula.latex, formula.verified) for formula in reader.read_document(pdf).formulas]
    assert read == [("a+b=c", None), ("x^{2}+y^{2}=1", None)]


def test_a_formula_that_nothing_reads_is_a_picture_on_a_page_that_is_whole(reader, pdf, monkeypatch):
    monkeypatch.setattr(Recognizer, "read_clean", raising(IndexError("oops")))
    document = reader.read_document(pdf)
    reasons = [figure.reason for block in document.blocks for figure in block.figures]
    assert reasons == ["an internal error (IndexError('oops'))"] * 2
    assert "for all the points" in document.markdown


def test_a_cancellation_is_no_failure_of_a_formula(reader, pdf, monkeypatch):
    monkeypatch.setattr(formulas, "check", raising(CancelledError()))
    with pytest.raises(CancelledError):
        reader.read_document(pdf)


def test_a_display_with_next_to_no_confidence_is_a_picture(reader, pdf, monkeypatch):
    check = formulas.check

    def doubting(*arguments):
        checked = check(*arguments)
        return checked._replace(answer=checked.answer._replace(trust=0.001))

    monkeypatch.setattr(formulas, "check", doubting)
    document = reader.read_document(pdf)
    assert [formula.latex for formula in document.formulas] == ["a+b=c"]
    assert [figure.reason for block in document.blocks for figure in block.figures] == [
        "it is read with next to no confidence"
    ]


def test_what_may_be_the_rest_of_a_formula_is_not_verified(reader, compile_latex):
    document = reader.read_document(compile_latex(PAGE % r"$a=b\quad\text{(Here }n>0\text{ too)}$"))
    assert [formula.verified for formula in document.formulas if "n>0" in formula.latex] == [None]
