import pytest
from hypothesis import given
from hypothesis import strategies as st

from unrender.errors import LatexError
from unrender.latex.grammar import Grammar
from unrender.latex.normalise import normal_form, normalise
from unrender.latex.printer import to_latex
from unrender.latex.tokens import END, ESSENTIAL, from_tokens, to_tokens
from unrender.metrics.exact import exact, layouts

SPELLINGS = [
    (r"x^2_i", r"x_{i}^{2}"),
    (r"{{a}}+{b}", "a+b"),
    (r"a\le b\ne c\rightarrow d", r"a\leq b\neq c\to d"),
    (r"a\not=b", r"a\neq b"),
    (r"{a+1\over b}", r"\frac{a+1}{b}"),
    (r"\frac12{n\choose k}", r"\frac{1}{2}\binom{n}{k}"),
    (r"{\bf xy}+{\cal L}_{\rm eff}", r"\mathbf{xy}+\mathcal{L}_{\mathrm{eff}}"),
    (r"\bm\alpha\boldsymbol{\Gamma}\mathbf{\beta}", r"\boldsymbol{\alpha}\mathbf{\Gamma}\beta"),
    (r"\mbox{\boldmath$\sigma$}", r"\boldsymbol{\sigma}"),
    (r"{\bf\hat n}+\hat{\bf n}", r"\mathbf{\hat{n}}+\hat{\mathbf{n}}"),
    (r"{\mit\Gamma}", r"\varGamma"),
    (r"\sqrt[3]{x}", r"\sqrt[3]{x}"),
    (r"f^{\prime\prime}_1+g'^2", r"f''_{1}+g^{\prime2}"),
    (r"{r'}^2+{T^a}_b", r"{r'}^{2}+T^{a}{}_{b}"),
    (r"\operatorname { s i n } x+\mathrm{cos}\,y", r"\sin x+\cos y"),
    (r"\operatorname{Tr}A", r"\mathrm{Tr}\,A"),
    (r"\underset{x}{\max}f+\sum\limits_i a", r"\max_{x}f+\sum_{i}a"),
    (r"\int\limits_0^1", r"\int\limits_{0}^{1}"),
    (r"\operatorname*{argmin}_x", r"\underset{x}{\mathrm{argmin}}"),
    (r"a\stackrel{!}{=}b", r"a\overset{!}{=}b"),
    (r"{\textstyle\frac12}+\dfrac ab", r"\tfrac{1}{2}+\frac{a}{b}"),
    (r"x_{\mbox{\scriptsize in}}", r"x_{\mathrm{in}}"),
    (r"1\mbox{ if and only if }x", r"1\text{ if and only if }x"),
    (r"a\,\,b\ c~d\hspace{1em}e\,\!f", r"a\;b\;c\;d\quad ef"),
    (r"\quad a\label{x}\nonumber\, % remark", "a"),
    (r"a_1,\dots,a_n+\dots+b", r"a_{1},\ldots,a_{n}+\cdots+b"),
    (r"y=\left(x\right)", "y=(x)"),
    (r"\left<\frac ab\right\vert", r"\left\langle\frac{a}{b}\right|"),
    (r"\left.\frac ab\middle|c\right.", r"\left.\frac{a}{b}\middle|c\right."),
    (r"\Big(x\Big)", r"\Bigl(x\Bigr)"),
    (r"\left(\begin{matrix}a&b\cr c&d\\\end{matrix}\right)", r"\begin{pmatrix}a&b\\ c&d\end{pmatrix}"),
    (r"\begin{array}{*{9}{l}}a&b\\[2pt]\hline c\end{array}", r"\begin{array}{ll}a&b\\ \hline c\end{array}"),
    (r"\begin{cases}1&x>0\\0&\text{else}\end{cases}", r"\begin{cases}1&x>0\\ 0&\mathrm{else}\end{cases}"),
    (r"\begin{aligned}a&=b\end{aligned}", "a=b"),
    (r"\begin{aligned}a&=b\\ [c]&=d\end{aligned}", r"\begin{aligned}a&=b\\ {}[c]&=d\end{aligned}"),
    (r"\sum_{\substack{i\\j}}\xrightarrow[a]{b}", r"\sum_{\substack{i\\ j}}\xrightarrow[a]{b}"),
]


@pytest.mark.parametrize(("written", "normal"), SPELLINGS)
def test_a_picture_has_one_spelling(written, normal):
    assert normalise(written) == normal


def test_plain_tex_matrices_become_environments():
    assert normalise(r"\pmatrix{a&b\cr c&d\cr}") == r"\begin{pmatrix}a&b\\ c&d\end{pmatrix}"


def test_the_spelling_sets_the_same_glyphs_as_the_original():
    originals = [written for written, _ in SPELLINGS]
    pairs = zip(originals, layouts(originals), layouts([normalise(text) for text in originals]), strict=True)
    assert [text for text, before, after in pairs if not (before and after and exact(before, after))] == []


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{a", "expected }"),
        ("a}", "expected the end"),
        ("x^1^2", "double script"),
        (r"\left(a", r"expected \\right"),
        (r"\frac a", "missing argument"),
        (r"\nonesuch", r"unsupported: \\nonesuch"),
        (r"\mathbb{x}", "no such character"),
        (r"\begin{cases}a&b&c\\d\end{cases}", "too many columns"),
        (r"\begin{matrix}a\end{cases}", "another environment"),
        ("{" * 5000, "nested"),
        (r"\text" + "{" * 5000, "nested"),
        ("x" * 30_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_gets_an_error_that_names_the_cause(source, cause):
    with pytest.raises(LatexError, match=cause):
        normalise(source)


LEAVES = r"x 1 + = , ( ) | \alpha \sum \int \sin \, \quad \! \ldots \big[ \mathbf{v} \rm \textstyle \mbox{if~} {} x'"
SHAPES = r"""A~B {A} {A}^{B} {A}_{B} \frac{A}{B} {{A}\over{B}} \sqrt[{A}]{B} \hat{A} \left(A\right] \mathop{A}_{B}
    \overset{A}{B} {\scriptstyle{A}} \text{$A$} \mathrel{A} \begin{array}{c|l}A&B\\B\end{array} \underbrace{A}_{B}
    \begin{aligned}{}A&B\\{}B\end{aligned}"""
formulas = st.recursive(
    st.lists(st.sampled_from(LEAVES.split()), min_size=1, max_size=4).map(" ".join),
    lambda parts: st.builds(
        lambda shape, a, b: shape.translate({ord("A"): f" {a} ", ord("B"): f" {b} "}),
        st.sampled_from(SHAPES.split()),
        parts,
        parts,
    ),
    max_leaves=6,
)


@given(formulas)
def test_normalising_twice_changes_nothing(source):
    once = normalise(source)
    assert normalise(once) == once


@given(formulas)
def test_tokens_keep_the_whole_formula_and_obey_the_grammar(source):
    row = normal_form(source)
    tokens = to_tokens(row)
    assert to_latex(from_tokens(tokens)) == to_latex(row)
    vocabulary = list(dict.fromkeys(ESSENTIAL + tokens))
    assert not tokens or Grammar(vocabulary).openers([vocabulary.index(token) for token in [*tokens, END]])


SOUP = r"""{ } { } ^ _ ' & $ [ ] \\ % \ x 1 é \left \right \middle ( . \begin{array} \end{array} \begin
    \frac \sqrt \over
    \text \limits \hline \hspace \kern 1pt \bf \mathbb \genfrac \buildrel \big \operatorname * \substack \skew \tiny"""


@given(st.one_of(st.lists(st.sampled_from(SOUP.split()), max_size=8).map(" ".join), st.text(max_size=20)))
def test_any_text_normalises_or_gets_a_latex_error(source):
    try:
        once = normalise(source)
    except LatexError as error:
        assert str(error)
    else:
        assert normalise(once) == once
