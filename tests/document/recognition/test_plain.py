import pytest

from unrender.document.recognition.plain import as_text, is_algebra, is_number, says_the_same
from unrender.document.recognition.words import Word
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import to_tokens

MEASURES = r"""\documentclass{article}\usepackage[paperwidth=12cm,paperheight=8cm,margin=1cm]{geometry}\pagestyle{empty}
\begin{document}\raggedright The trays were weighed at dawn, and their mass rose by $0.18\pm0.08$ grams in the course of
one week. Each took $2\times10^{6}$ spores, and gave off CO$_2$ at $-4$ degrees. %s

\medskip\begin{tabular}{|l|l|}\hline Tray&Change\\\hline first&$-0.34$\\\hline second&$12\pm3$\\\hline\end{tabular}
\end{document}"""


def tokens(latex):
    return tuple(to_tokens(normal_form(latex)))


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"0.18\pm0.08", "0.18 ± 0.08"),
        (r"(p<.01)", "(p < .01)"),
        (r"2\times10^{-6}", "2 × 10⁻⁶"),
        (r"\mathrm{SiO}_4", "SiO₄"),
        (r"0.31^{**}", "0.31**"),
        (r"37^\circ\mathrm{C}", "37°C"),
        (r">30\%", ">30%"),
        (r"2.35E+001", "2.35E+001"),
    ],
)
def test_a_measure_is_no_algebra_and_has_a_spelling_as_text(latex, text):
    assert not is_algebra(tokens(latex))
    assert as_text(tokens(latex), True) == text


@pytest.mark.parametrize("latex", ["3x+1=10", "x^2", "f(x)", "a<b", r"\frac12", r"\mathbb{R}", r"x\in A", r"10^{n}"])
def test_algebra_stays_maths(latex):
    assert is_algebra(tokens(latex)) and not is_number(tokens(latex))


@pytest.mark.parametrize(
    ("text", "is_same"), [("−2±10³", True), ("22±10³", False), ("−2610³", False), ("−2±103", False)]
)
def test_words_stand_for_a_formula_only_with_its_signs_and_scripts(text, is_same):
    assert says_the_same([Word(text, 0, 1)], tokens(r"-2\pm10^3")) == is_same


def test_measures_are_text_on_a_page_without_algebra_and_numbers_are_in_any_table(reader, compile_latex):
    plain, mathematical = (
        reader.read_document(compile_latex(MEASURES % more)).markdown for more in ("", "So $x^2+y=a_1$ holds.")
    )
    assert "$" not in plain and [text for text in ("0.18 ± 0.08", "2 × 10⁶", "CO₂", "−4") if text not in plain] == []
    assert r"$0.18\pm0.08$" in mathematical and "| −0.34 |" in mathematical and "| 12 ± 3 |" in mathematical
