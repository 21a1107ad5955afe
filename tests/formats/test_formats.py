import unicodedata
from xml.etree import ElementTree

import pytest
import typst

from unrender import UnrenderError, convert
from unrender.formats import FORMATS
from unrender.latex.symbols import ALPHABETS

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def outline(element):
    """An XML tree as `tag(children)`, without properties and runs."""
    tag = element.tag.rpartition("}")[2]
    if tag in ("r", "mi", "mn", "mo", "mtext"):
        return "".join(element.itertext())
    return f"{tag}({' '.join(outline(child) for child in element if not child.tag.endswith('Pr'))})"


def test_delimiters_leave_the_latex_as_it_is():
    assert [convert(r"\foo{x}", format) for format in FORMATS[:3]] == [r"\foo{x}", r"$\foo{x}$", r"$$\foo{x}$$"]


@pytest.mark.parametrize(
    ("latex", "in_typst", "in_asciimath"),
    [
        (r"\frac{a,b}{12.5}", r"frac(a\, b, 12.5)", "frac(a, b)(12.5)"),
        (r"f(x,y)^{2}\leq a/b", r"f(x, y)^2 <= a \/ b", "f (x, y)^2 <= a // b"),
        (r"\sqrt[3]{[0,1)}", r"root(3, \[ 0\, 1\))", 'root(3)("[" 0, 1 ")")'),
        (r"\sum_{i=1}^{n}x_{ij}'", "sum_(i = 1)^n x'_(i j)", "sum_(i = 1)^n x_(i j)^(prime)"),
        (
            r"\epsilon\varphi\mathbb{R}\hat{\mathbf{v}}",
            "epsilon.alt phi bb(R) hat(bold(upright(v)))",
            "epsilon varphi bbb(R) hat(bb(v))",
        ),
        (r"\begin{bmatrix}a&b\\c,&d\end{bmatrix}", r'mat(delim: "[", a, b; c\,, d)', '[ (a, b), (c ",", d) ]'),
        (r"\begin{aligned}a&=b\\&=c\end{aligned}", r"a & = b \ & = c", '{: (a, = b), ("", = c) :}'),
        (r"x\text{ if so}", 'x " if so"', 'x " if so"'),
        (r"\underbrace{a+b}_{n}", "underbrace(a + b, n)", "ubrace(a + b)_n"),
    ],
)
def test_typst_and_asciimath_are_as_a_person_writes_them(latex, in_typst, in_asciimath):
    assert (convert(latex, "typst"), convert(latex, "asciimath")) == (in_typst, in_asciimath)


def test_a_sized_bracket_neither_hides_a_comma_from_typst_nor_closes_a_plain_one():
    assert convert(r"\sqrt{(a\big)\big(b,c\big)}", "typst").replace(", size: #120%", "") == (
        r"sqrt(\(a lr(\)) lr(\() b\, c lr(\)))"
    )


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{a<b}{\sqrt{x_1}}", "f(num(a < b) den(rad(deg() e(sSub(e(x) sub(1))))))"),
        (r"\sum_{i}x(a+b)+1", "nary(sub(i) sup() e(x d(e(a + b)))) + 1"),
        (r"\lim_{n}\left(\frac12\right]", "func(fName(limLow(e(lim) lim(n))) e(d(e(f(num(1) den(2))))))"),
        (r"\sin^2 2x\cos(y)z", "func(fName(sSup(e(sin) sup(2))) e(2 x)) func(fName(cos) e(d(e(y)))) z"),
        (r"=(a]^{+}\mathbb{R}\not\sim b", "\u200b = ( a sSup(e(]) sup(+ \u200b)) ℝ ≁ b"),
        (r"\begin{cases}1&a\\2&b\end{cases}", "d(e(m(mr(e(1) e(a)) mr(e(2) e(b)))))"),
    ],
)
def test_omml_has_words_own_structures(latex, expected):
    assert outline(ElementTree.fromstring(convert(latex, "omml"))) == f"oMath({expected})"


def test_mathml_is_plain_xml_with_the_namespace_that_word_looks_for():
    text = convert(r"\overline{z}\phi*\sin x+\textbf{(}", "mathml")
    assert text.startswith('<math xmlns="http://www.w3.org/1998/Math/MathML"')
    assert outline(ElementTree.fromstring(text)).replace("\u2061 ", "") == "math(mrow(mover(z ¯) ϕ ∗ mrow(sin x) + ())"


def characters(latex, format):
    return "".join(ElementTree.fromstring(convert(latex, format)).itertext())


@pytest.mark.parametrize("format", ["mathml", "omml"])
def test_a_letter_stays_the_same_letter_in_every_alphabet(format):
    for alphabet, names in ALPHABETS.items():
        for name in names:
            styled = characters(f"{alphabet}{{{name}}}", format)
            assert unicodedata.normalize("NFKC", styled) == characters(name, format), alphabet


@pytest.mark.parametrize("format", ["mathml", "omml"])
def test_rare_symbols_get_their_own_characters(format):
    assert characters(r"\mathfrak{Im}\mathbb{H}\surd\boldsymbol{\mathcal{AB}}_{1}", format) == "ℑ𝔪ℍ√𝓐𝓑1"


def test_every_answer_converts_and_typst_compiles_it(random_answers):
    answers = random_answers(300)
    for latex in answers:
        assert ElementTree.fromstring(convert(latex, "omml")).tag == M + "oMath"
        assert ElementTree.fromstring(convert(latex, "mathml")).tag.endswith("math")
        assert convert(latex, "asciimath").count('"') % 2 == 0
    source = "\n\n".join(f"$ {convert(latex, 'typst')} $" for latex in answers)
    assert typst.compile(source.encode(), ignore_system_fonts=True).startswith(b"%PDF")


@pytest.mark.parametrize("format", FORMATS[3:])
def test_what_cannot_be_converted_is_named(format):
    with pytest.raises(UnrenderError, match=r"cannot convert to \w+: unsupported: \\reflectbox"):
        convert(r"a+\reflectbox{b}", format)


def test_wrong_arguments_are_named():
    with pytest.raises(UnrenderError, match="one of latex, inline"):
        convert("x", "word")
    with pytest.raises(UnrenderError, match="not NoneType"):
        convert(None, "typst")
