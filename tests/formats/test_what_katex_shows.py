"""What the page's preview shows converts, and nothing of it is lost."""

import re
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import pytest
import typst

import unrender
from unrender import UnrenderError, convert
from unrender.formats import FORMATS
from unrender.latex.normalise import normalise

KATEX = Path(unrender.__file__).parent / "server/static/katex/katex.min.js"
USES = [
    *("N {a}{b}{c}{d}", "N {1em}{1em}", "a N {1em} b", "N {red}{red}{a}", "N (", r"N\x{a}"),
    *(r"\text{N {a}{b}{c}{d}}", r"\text{N {1em}{1em}}", r"\leftN a\middleN b\right."),
]
ENVIRONMENTS = """array darray matrix pmatrix* smallmatrix subarray cases dcases rcases drcases align align* aligned
split gather gathered alignat alignedat equation""".split()
BODIES = [r"a&b\\\hline c&d", r"{c:c}a&b\\c&d", "{1}a&b", r"a\\b", "{c}a", "a"]
# Commands that mirror, that reorder expansion, or that here would define a macro with no body.
REFUSED = re.compile(r"reflectbox|\\expandafter|\\futurelet|\\let\b")
FIRST_SHOWN = """choices => choices.map(formulas => formulas.find(formula => {
  try { return !katex.renderToString(formula, {displayMode: true, strict: false}).includes("#cc0000"); } catch {}
}))"""


def test_every_command_and_character_that_katex_knows_converts(page):
    bundle = KATEX.read_text()
    names = {"\\" + name for name in re.findall(r'"\\\\([a-zA-Z]+)"', bundle)}
    names |= {chr(int(code, 16)) for code in re.findall(r'"\\u([0-9a-f]{4})"', bundle)}
    groups = (USES[:6], USES[6:8], USES[8:])
    choices = [[use.replace("N", name) for use in uses] for name in sorted(names) for uses in groups]
    choices += [[rf"\begin{{{name}}}{body}\end{{{name}}}" for body in BODIES] for name in ENVIRONMENTS]
    page.add_script_tag(path=KATEX)
    shown = [formula for formula in page.evaluate(FIRST_SHOWN, choices) if formula and not REFUSED.search(formula)]
    assert len(shown) > 2000
    for formula in shown:
        assert ElementTree.fromstring(convert(formula, "mathml")).tag.endswith("math")
        assert ElementTree.fromstring(convert(formula, "omml")).tag.endswith("oMath")
        assert convert(formula, "asciimath").count('"') % 2 == 0
    source = "#set page(height: auto)\n" + "\n".join(f"${convert(formula, 'typst')}$" for formula in shown)
    assert typst.compile(source.encode(), ignore_system_fonts=True).startswith(b"%PDF")


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("α≤β", r"\alpha\leq\beta"),
        ("c²⁺ⁿ+xᵢ+f′", "c^{2+n}+x_i+f'"),
        (r"ℝ\R\reals", r"\mathbb{RRR}"),
        (r"\left⟨\frac12\right\rang", r"\left\langle\frac12\right\rangle"),
        (r"\text{f\"ur a--b}", "\\text{fu\u0308r a–b}"),
        (r"\argmax_x", r"\operatorname*{arg\,max}_x"),
        (r"\bra\psi A\ket{\phi}", r"\langle\psi|A|\phi\rangle"),
        (r"\Set{\frac12||x|}", r"\left\{\frac12\middle||x|\right\}"),
        (r"a=b\\[2pt]c=d", r"\begin{gathered}a=b\\c=d\end{gathered}"),
        (r"\begin{align*}a&=b\\&=c\end{align*}", r"\begin{aligned}a&=b\\&=c\end{aligned}"),
        (r"\begin{dcases}\frac12&a\\b\end{dcases}", r"\begin{cases}\dfrac12&a\\b\end{cases}"),
        (r"\begin{aligned}[x]&=1\\y\end{aligned}", r"\begin{aligned}{}[x]&=1\\y\end{aligned}"),
        (
            r"\begin{array}[]{c}a\\[\jot]\noalign{\vskip2pt}\hline b\end{array}",
            r"\begin{matrix}a\\\hline b\end{matrix}",
        ),
        (r"a\tag1\tag*{b}", r"a\qquad\text{(1)}\qquad\text{b}"),
        (r"\begin{CD}A@>f>>B\end{CD}", r"\begin{matrix}A&\xrightarrow{f}&B\end{matrix}"),
        (r"\newcommand\f[2]{#2^#1}\f ab{\def\f{c}\f}\f de", "b^a ce^d"),
        (r"\let\old\sin\def\sin{2\old}\sin x", r"2\sin x"),
        (r"a{\color{red}b}c", r"a\textcolor{#f00}{b}c"),
        (r"p\!\!\!/+/\!\!\!k+\not\!\!D", r"\not p+\not k+\not D"),
        (r"\verb|%{|", r"\texttt{\%\{}"),
    ],
)
def test_two_spellings_of_one_formula_convert_alike(written, plain):
    for format in FORMATS[3:]:
        assert convert(written, format) == convert(plain, format)


def visible(latex, format):
    text = convert(latex, format)
    return "".join(ElementTree.fromstring(text).itertext()) if text.startswith("<") else text


@pytest.mark.parametrize("format", FORMATS[3:])
def test_an_equations_number_stays_at_the_end_of_its_line(format):
    assert re.search(r"x.*\(2\.14\)\W*$", visible(r"\tag{2.14}x", format))
    assert re.search(r"b[^(]*\[3\]\W*$", visible(r"\begin{aligned}x&=y\\&=b\end{aligned}\tag*{[3]}", format))
    lines = r"\begin{align}x\tag{1}&=y\\&=z\tag{2a}\end{align}"
    assert re.search(r"x.*y.*\(1\).*z.*\(2a\)", visible(lines, format))


@pytest.mark.parametrize(
    ("latex", "marks"),
    [
        (r"a=b\\c=d", ("</mtr><mtr>", "</m:mr><m:mr>", r"b \ c", "b), (c")),
        (r"\text{für}", (">für<", ">für<", '"für"', '"für"')),
        (r"\mathbb{1}", ("𝟙", "𝟙", "bb(1)", "bbb(1)")),
        (r"a\coloneqq b", ("<mo>≔</mo>", "≔", "a ≔ b", "a ≔ b")),
        (r"\cancel{x}", ("updiagonalstrike", "strikeBLTR", "cancel(x)", "cancel(x)")),
        (r"\color{blue}x", ('mathcolor="#0000ff"', 'w:color w:val="0000ff"', '"#0000ff"', "color(#0000ff)(x)")),
        (r"\boxed{x}", ('notation="box"', "borderBox", "#box(stroke", "abs(bar(ul(x)))")),
        (r"\begin{array}{c|}a\\b\end{array}", ("border-right", "│", "vline: (1,)", "│")),
        (r"\begin{matrix}\hline a\\b\end{matrix}", ("border-top", "┄", "hline: (0,)", "┄")),
    ],
)
def test_each_format_keeps_what_is_shown(latex, marks):
    for format, mark in zip(FORMATS[3:], marks, strict=True):
        assert mark in convert(latex, format)


def test_a_slash_goes_through_its_symbol_in_mathml():
    (only,) = ElementTree.fromstring(convert(r"\not\partial", "mathml"))
    assert unicodedata.normalize("NFKC", only.text) == "∂\u0338"


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\begin{matrix}a\\[b,c]\end{matrix}", "unsupported length"),
        (r"\begin{array}{c@{\to}c}a&b\end{array}", "array columns"),
        (r"a\hline b", r"misplaced \\hline"),
        (r"\begin{matrix}a\\\noalign{\hbox{or}}b\end{matrix}", r"\\noalign"),
        ("a\0", "U\\+0000"),
        ("\ud800", "U\\+D800"),
        (r"\def\a{\a\a}\a", "too many tokens"),
        (r"\begin{matrix}" + "&" * 39 + r"\\" * 600 + r"\end{matrix}", "more than 20,000 cells"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_would_be_lost_or_never_end_is_refused(latex, cause):
    with pytest.raises(UnrenderError, match=cause):
        convert(latex, "mathml")


@pytest.mark.parametrize("latex", ["α", r"\R", r"\sout{x}", r"\color{red}x", r"\mathbb{1}", r"\text{α}"])
def test_labels_gain_nothing_that_only_katex_shows(latex):
    with pytest.raises(UnrenderError):
        normalise(latex)
