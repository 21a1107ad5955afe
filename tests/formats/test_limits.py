"""Conversions take near-linear time, nest as deep as promised, and never crash."""

import cProfile
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from unrender import UnrenderError, convert
from unrender.formats import FORMATS
from unrender.latex.normalise import normalise

NESTS = [
    (r"\left(", r"\right)"),
    (r"\sqrt{", "}"),
    ("x^{", "}"),
    (r"\sum\sin(\frac{a}{", "})"),
    (r"\begin{pmatrix}a&\color{red}\scriptstyle", r"\end{pmatrix}^2"),
    (r"\underset{a}{", "}"),
]


@pytest.mark.parametrize(("opening", "closing"), NESTS)
def test_a_formula_nests_fifty_deep_and_no_more(opening, closing):
    for format in FORMATS[3:]:
        assert "z" in convert(opening * 50 + " z" + closing * 50, format)
    with pytest.raises(UnrenderError, match="nested more than 50 deep"):
        convert(opening * 51 + " z" + closing * 51, "mathml")


def test_fifty_needless_fences_have_a_normal_form():
    assert normalise(r"\left(" * 50 + "x" + r"\right)" * 50) == "(" * 50 + "x" + ")" * 50


@pytest.mark.parametrize("format", FORMATS[3:])
def test_plain_brackets_are_no_nesting(format):
    assert convert("(" * 2000, format).count("(") == 2000
    assert "z" in convert("(" * 600 + "z" + ")" * 600, format)


def calls(latex):
    with cProfile.Profile() as profile:
        for format in FORMATS[3:]:
            with suppress(UnrenderError):
                convert(latex, format)
    return sum(entry.callcount for entry in profile.getstats())


UNITS = r"""( ) [ | , 1 . a ' ² \\ \not \! / \; \sin \sum \rm \scriptstyle \color{red} \text{a} {}^a \left(a\right)"""
units = st.lists(st.sampled_from(UNITS.split()), max_size=2).map(lambda pieces: " ".join([*pieces, ""]))


@settings(max_examples=12)
@given(units, units)
@example("(", "")
@example("(", ")")
@example(r"\rm a\;", "")
@example(r"\textstyle a\scriptstyle b", r"\!")
@example(r"\sin\sum ", "|")
def test_four_times_the_length_takes_about_four_times_the_work(first, second):
    short, long = (calls(first * count + "x" + second * count) for count in (50, 200))
    assert long < 6 * short


PIECES = r"""a 1 . , ; ( ) [ ] { } { } ^ _ ' " & \\ < | / $ # ~ é ² ̸ 𝐀 ⟦ \not \frac \sqrt \left \right \middle \big
\text \textbf \mathbf \mathbb \rm \sum \sin \limits \hline \, \! \underbrace \# \$ \tag \color{red} \cancel \xmapsto
\def\f \f \let \char \verb \" \above \brace \rule \genfrac \Set \pmb \scriptstyle \substack \begin{array}{c|c}
\end{array} \begin{cases} \end{cases} \begin{align} \end{align} \begin{CD} \end{CD} @"""


@given(st.one_of(st.lists(st.sampled_from(PIECES.split()), max_size=8).map(" ".join), st.text(max_size=8)))
def test_any_text_converts_or_gets_our_error(latex):
    for format in FORMATS[3:]:
        try:
            text = convert(latex, format)
        except UnrenderError as error:
            assert str(error)
        else:
            assert "\n" not in text
            assert format not in ("mathml", "omml") or len(ElementTree.fromstring(text))
