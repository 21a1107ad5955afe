import random

import pytest

from unrender import UnrenderError
from unrender.decoding.hypothesis import Answer
from unrender.document.recognition.glyphs.check import check
from unrender.document.recognition.glyphs.reading import read_signs
from unrender.document.recognition.glyphs.signs import signs_of
from unrender.document.structure.spelling import is_complete
from unrender.inputs.page import UNKNOWN
from unrender.inputs.pages import Pages
from unrender.latex.normalise import normal_form, normalise
from unrender.latex.skeleton import skeleton
from unrender.latex.tokens import to_tokens

PLAIN = r"\nu_{i}^{2}+\mathbf{x}\leq\mathcal{L}(38)"
SUM = r"\sum_{k=1}^{n}\overline{a}_{k}"
FORMULAS = [
    PLAIN,
    SUM,
    r"\|\psi\|_{L_{w}^{\infty}}\leq\underset{y\in A}{\arg\min}\,y",
    r"x_{a^{b}}^{c_{d}}+f''(x)+T^{a}{}_{b}+{}^{14}C",
    r"\frac{z^{d}}{1+\frac{a}{b}}=\sqrt[3]{x^{2}+1}\,e^{\frac{1}{2}}",
    r"\hat{f}_{i}+\widetilde{P_{1}}+\vec{v}+\overrightarrow{AB}+\dot{\bar{u}}",
    r"a\neq b\notin C\mapsto D\longrightarrow E\Longrightarrow F\cong G\hookrightarrow H",
    r"\phi\varphi\boldsymbol{\mu}\mathbb{R}\mathfrak{g}\mathrm{d}\Omega,\ldots,1+\cdots",
    r"\lim_{n\to\infty}\int_{0}^{1}\sin x\overset{\mathrm{def}}{=}\varinjlim A\xrightarrow{\text{onto}}B",
    r"\prod_{\substack{i<j\\ j\in J}}\binom{n}{j}\underbrace{a+b+c}_{m}",
    r"\left|\frac{a}{b}\right|\begin{pmatrix}1&0\\ 0&1\\ x&y\end{pmatrix}^{T}",
    r"f=\begin{cases}1&\text{if }x>0\\ 0&\text{otherwise}\end{cases}",
    r"\begin{aligned}a&=\frac{1}{2}\\ &\leq\frac{b}{c}\end{aligned}",
]


@pytest.fixture(scope="module")
def glyphs(compile_latex):
    pages = "".join(rf"\shipout\hbox{{$\displaystyle {formula}$}}" for formula in FORMULAS)
    source = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    size = r"\pdfpagewidth=300pt\pdfpageheight=70pt\pdfhorigin=5pt\pdfvorigin=5pt"
    with Pages(compile_latex(source + size + pages + r"\end{document}")) as opened:
        return {formula: page.glyphs for formula, page in zip(FORMULAS, opened, strict=True)}


def answers(*formulas):
    return [Answer(to_tokens(normal_form(formula)), [-0.1]) for formula in formulas]


def settled(candidates, glyphs, is_whole=True):
    answer, verified = check(candidates, glyphs, is_whole)
    return answer.latex, verified


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_glyphs_alone_give_the_formula(glyphs, formula):
    assert skeleton(read_signs(signs_of(glyphs[formula]))) == skeleton(normal_form(formula))


@pytest.mark.parametrize(("formula", "verified"), [(PLAIN, True), (SUM, None)])
def test_confirmed_glyphs_need_no_second_witness_in_a_plain_row(glyphs, formula, verified):
    confirmed, wrong = set(), "x^{y}"
    assert check(answers(wrong), glyphs[formula], confirmed=confirmed).verified is None
    assert not confirmed
    assert check(answers(formula), glyphs[formula], confirmed=confirmed).verified
    assert check(answers(wrong), glyphs[formula], confirmed=confirmed).verified is verified


def test_a_right_answer_is_verified_without_asking_for_another(glyphs):
    candidates = iter(answers(PLAIN, "x"))
    assert settled(candidates, glyphs[PLAIN]) == (PLAIN, True)
    assert next(candidates).latex == "x"


def test_wrong_letters_fonts_digits_and_accents_are_mended(glyphs):
    assert settled(answers(r"v_{i}^{2}+x\leq\mathbf{L}(36)"), glyphs[PLAIN]) == (PLAIN, True)
    assert settled(answers(r"\sum_{k=1}^{n}\hat{a}_{k}"), glyphs[SUM]) == (SUM, True)


def test_the_candidate_that_fits_is_chosen(glyphs):
    assert settled(answers(r"\sum^{n}\overline{a}_{k}", SUM), glyphs[SUM]) == (SUM, True)


@pytest.mark.parametrize(
    "misread",
    [
        r"\sum^{n}\overline{a}_{k}",
        r"\sum_{k=1}^{n}\overline{a}^{k}",
        r"\sum_{k=1}^{n}\overline{a}k",
        r"\sum_{k=1}^{n}a_{k}",
    ],
)
def test_a_dropped_or_misplaced_part_is_restored_but_not_called_verified(glyphs, misread):
    assert settled(answers(misread), glyphs[SUM]) == (SUM, None)


def test_the_glyphs_answer_where_the_network_fails(glyphs):
    def failing():
        raise UnrenderError("too long")
        yield

    assert settled(failing(), glyphs[SUM]) == (SUM, None)
    with pytest.raises(UnrenderError, match="too long"):
        check(failing(), glyphs[SUM], is_whole=False)


def test_an_unknown_glyph_is_left_to_the_network_and_the_others_still_count(glyphs):
    own = [glyph._replace(text=UNKNOWN) if glyph.text == "≤" else glyph for glyph in glyphs[PLAIN]]
    assert settled(answers(PLAIN.replace(r"\nu", "v")), own) == (PLAIN, None)
    answer, verified = check(answers(PLAIN.replace("38", "3")), own)
    assert verified is False and answer.confidence < 0.5


def test_glyphs_that_are_drawn_in_another_order_do_not_spoil_a_right_answer(glyphs):
    scripts_last = sorted(glyphs[PLAIN], key=lambda glyph: -glyph.size)  # as a browser prints them
    assert settled(answers(PLAIN), scripts_last) == (PLAIN, None)


def test_ink_without_a_glyph_is_not_taken_from_the_answer(glyphs):
    assert settled(answers(PLAIN + r"\star"), glyphs[PLAIN], is_whole=False) == (PLAIN + r"\star", None)


@pytest.mark.parametrize("cut_short", ["=1", "x+", "f(x", r"a\sin", r"x=0\text{ So}"])
def test_a_formula_that_is_cut_short_or_ends_in_prose_is_not_complete(cut_short):
    assert is_complete(to_tokens(normal_form(r"\mathrm{rank}(A)\in(0,n!]")))
    assert not is_complete(to_tokens(normal_form(cut_short)))


def test_lost_and_shuffled_glyphs_always_give_a_formula(glyphs):
    rng = random.Random(0)
    for formula in FORMULAS * 15:
        own = [glyph for glyph in glyphs[formula] if rng.random() < 0.85]
        own.insert(rng.randrange(len(own)), own.pop(rng.randrange(len(own))))
        assert normalise(check(answers(formula), own).answer.latex)
