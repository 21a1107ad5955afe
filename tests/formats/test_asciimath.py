"""AsciiMath's own parser reads what we write as the formula that was meant."""

import runpy

import pytest

from unrender import convert

TRAPS = r"""
I_{[0,1]} [(a,b),(c,d)] \frac{(a,b)}{[a],[b]} \left((a,b)\right) (\binom{a}{b},\binom{c}{d}) \{[a,b]\} \{(a,b)\}
(a:) (:a) \frac{a:}{:b} x_{:} :' \wedge^{2} |x|+|y|^{2} ||x|-|y|| P(A|B)+P(C|D) |a\rangle\langle{b}| |(a,b)| |\sin^2|
\left|\frac{a}{b}\right|_{0} \left.\frac{a}{b}\right|_{0} \left\|(a,b)\right\| \left]\frac{a}{b}\right[ 𝔄\mathbb{1}
\begin{pmatrix}(a,b)&(c,d)\\\sin{x_1}&|\end{pmatrix} \begin{Bmatrix}a&b\\c&d\end{Bmatrix} \begin{pmatrix}a\end{pmatrix}
\begin{vmatrix}|a&b|\\c,&\cos^2\end{vmatrix} \begin{array}{c|c}a&b\\\hline{c}&d\end{array} \boldsymbol{(}a\boldsymbol{,}
""".split()


@pytest.fixture(scope="module")
def changed(repository):
    return runpy.run_path(repository / "benchmarks/asciimath.py")["changed"]


def test_the_parser_reads_back_what_was_meant(page, changed, random_answers):
    formulas = TRAPS + [latex for latex in random_answers(100) if "{array}" not in latex]  # some hold only rules
    assert changed(page, formulas, [convert(latex, "asciimath") for latex in formulas]) == []


def test_the_check_notices_a_misreading(page, changed):
    formulas = ["I_{[0,1]}", "(a:)", "x^{2}"]
    assert changed(page, formulas, ["I_([0, 1])", "(a :)", "x^2"]) == formulas[:2]
