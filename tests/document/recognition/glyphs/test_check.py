import math
import random

import pytest

from unrender import UnrenderError
from unrender.decoding.hypothesis import Answer
from unrender.document.recognition.glyphs.check import check
from unrender.document.recognition.glyphs.reading import read_signs
from unrender.document.recognition.glyphs.signs import signs_of
from unrender.document.recognition.glyphs.trust import Trust
from unrender.document.structure.spelling import is_complete, respelt
from unrender.inputs.page import UNKNOWN
from unrender.inputs.pages import Pages
from unrender.latex.normalise import normal_form, normalise
from unrender.latex.skeleton import skeleton
from unrender.latex.tokens import to_tokens

PLAIN = r"\nu_{i}^{2}+\mathbf{x}\leq\mathcal{L}(38)"
SUM = r"\sum_{k=1}^{n}\overline{a}_{k}"
TWOS, ACCENTED, ROOT, NEGATED = r"n\in2N", r"\dot{u}=v", r"\sqrt{x+1}", r"j\neq i"
# What these print may have been written otherwise.
AMBIGUOUS = [r"a=1\quad b=2", r"\begin{gathered}a=1\\ b=2\end{gathered}", r"\tilde{Q_{s}}=1"]
FORMULAS = [
    TWOS,
    ACCENTED,
    ROOT,
    NEGATED,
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
    pages = "".join(rf"\shipout\hbox{{$\displaystyle {formula}$}}" for formula in FORMULAS + AMBIGUOUS)
    source = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    size = r"\pdfpagewidth=300pt\pdfpageheight=70pt\pdfhorigin=5pt\pdfvorigin=5pt"
    with Pages(compile_latex(source + size + pages + r"\end{document}")) as opened:
        return {formula: page.glyphs for formula, page in zip(FORMULAS + AMBIGUOUS, opened, strict=True)}


def answers(*formulas):
    return [Answer(to_tokens(normal_form(formula)), [-0.1]) for formula in formulas]


def seen(formula, chance=0.999):
    """The network's answer, with this probability for each token."""
    tokens = to_tokens(normal_form(formula))
    return [Answer(tokens, [math.log(chance)] * (len(tokens) + 1))]


def renamed(glyphs, text, **changes):
    assert any(glyph.text == text for glyph in glyphs)
    name = changes.pop("to", text)
    return [glyph._replace(text=name, **changes) if glyph.text == text else glyph for glyph in glyphs]


def settled(candidates, glyphs, is_whole=True, trust=None):
    answer, verified, _ = check(candidates, glyphs, is_whole, trust)
    return answer.latex, verified


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_glyphs_alone_give_the_formula(glyphs, formula):
    assert skeleton(read_signs(signs_of(glyphs[formula]))) == skeleton(normal_form(formula))


@pytest.mark.parametrize(("formula", "verified"), [(PLAIN, True), (SUM, None)])
def test_confirmed_glyphs_need_no_second_witness_in_a_plain_row(glyphs, formula, verified):
    trust, wrong = Trust(), "x^{y}"
    assert check(answers(wrong), glyphs[formula], trust=trust).verified is None
    assert check(answers(formula), glyphs[formula], trust=trust).verified
    assert check(answers(wrong), glyphs[formula], trust=trust).verified is verified


def test_a_glyph_that_was_mended_is_not_confirmed(glyphs):
    trust = Trust()
    for _ in range(2):
        assert settled(seen(PLAIN.replace(r"\nu", "v"), 0.95), glyphs[PLAIN], trust=trust) == (PLAIN, None)


@pytest.mark.parametrize(
    ("formula", "text", "name"),
    [
        (PLAIN, "≤", "2"),
        (PLAIN, "3", "7"),
        (PLAIN, "ν", "v"),
        (PLAIN, "i", "k"),
        (PLAIN, "+", "ω"),
        (SUM, "∑", "P"),
        (ROOT, "√", "p"),
        (ACCENTED, "˙", "b"),
        (NEGATED, "\u0338", "6"),
    ],
)
def test_the_pixels_win_over_a_wrong_name_in_any_font(glyphs, formula, text, name):
    wrong, trust = renamed(glyphs[formula], text, to=name, font="Times", italic=name.isalpha()), Trust()
    for chance in (0.999, 0.5):  # once refuted, the name mends nothing
        answer, verified, _ = check(seen(formula, chance), wrong, trust=trust)
        assert (answer.tokens, verified) == (seen(formula)[0].tokens, None)


def test_the_pixels_win_where_two_glyphs_have_swapped_names(glyphs):
    swapped = [glyph._replace(text={"3": "i", "i": "3"}.get(glyph.text, glyph.text)) for glyph in glyphs[PLAIN]]
    assert settled(seen(PLAIN), swapped) == (PLAIN, None)


def test_a_true_glyph_does_not_vouch_for_another_of_its_font_and_name(glyphs):
    trust, two = Trust(), next(glyph for glyph in glyphs[TWOS] if glyph.text == "2")
    assert check(seen(TWOS), glyphs[TWOS], trust=trust).verified
    wrong = renamed(glyphs[TWOS], "∈", to="2", font=two.font, italic=two.italic)
    assert settled(seen(TWOS), wrong, trust=trust) == (TWOS, None)


def test_a_name_that_the_network_has_confirmed_holds_against_it(glyphs):
    trust = Trust()
    assert check(seen(SUM), glyphs[SUM], trust=trust).verified
    assert settled(seen(SUM.replace("{n}", "{q}")), glyphs[SUM], trust=trust) == (SUM, None)


@pytest.mark.parametrize(("font", "letter"), [("Unheard-Of", r"\mathcal{L}"), ("CMMI10", "L")])
def test_only_a_known_font_rules_out_a_special_alphabet(glyphs, font, letter):
    latex, verified = settled(seen(PLAIN, 0.6), renamed(glyphs[PLAIN], "L", font=font, italic=True))
    assert normalise(latex) == normalise(PLAIN.replace(r"\mathcal{L}", " " + letter)) and verified is None


@pytest.mark.parametrize("misread", [PLAIN.replace(r"\mathbf{x}", "x"), PLAIN.replace(r"\leq", r"\leqslant")])
def test_a_weight_or_a_cut_is_the_fonts_however_sure_the_network_is(glyphs, misread):
    assert settled(seen(misread, 1), glyphs[PLAIN]) == (PLAIN, None)


@pytest.mark.parametrize("formula", AMBIGUOUS)
def test_what_may_have_been_written_otherwise_is_not_verified(glyphs, formula):
    answer, verified, _ = check(seen(formula.replace("Q_{s}}", "Q}_{s}")), glyphs[formula])
    assert answer.confidence > 0.95 and verified is None


def test_a_formula_of_which_a_part_was_passed_over_is_refused(glyphs):
    half = seen(r"\nu_{i}^{2}+\mathbf{x}")[0]._replace(unread=[3, 3, 4])
    with pytest.raises(UnrenderError, match="all its symbols"):
        check([half], glyphs[PLAIN], is_whole=False)


def test_a_right_answer_is_verified_without_asking_for_another(glyphs):
    candidates = iter(answers(PLAIN, "x"))
    assert settled(candidates, glyphs[PLAIN]) == (PLAIN, True)
    assert next(candidates).latex == "x"


def test_wrong_letters_fonts_digits_and_accents_are_mended_but_not_called_verified(glyphs):
    assert settled(answers(r"v_{i}^{2}+x\leq\mathbf{L}(36)"), glyphs[PLAIN]) == (PLAIN, None)
    assert settled(answers(r"\sum_{k=1}^{n}\hat{a}_{k}"), glyphs[SUM]) == (SUM, None)


def test_the_candidate_that_fits_is_chosen(glyphs):
    assert settled(answers(r"\sum^{n}\overline{a}_{k}", SUM), glyphs[SUM]) == (SUM, None)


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
    partly = renamed(glyphs[PLAIN], "≤", to=UNKNOWN)
    assert settled(answers(PLAIN.replace(r"\nu", "v")), partly) == (PLAIN, None)
    answer, verified, _ = check(answers(PLAIN.replace("38", "3")), partly)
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


def spoilt(glyphs, texts, rng):
    """Cut, shuffle, jitter, rename, resize or repeat a run of the glyphs."""
    start = rng.randrange(len(glyphs))
    end = rng.randrange(start, len(glyphs)) + 1
    before, run, after = glyphs[:start], glyphs[start:end], glyphs[end:]

    def jittered(glyph):
        x, y = (rng.gauss(0, glyph.size / 4) for _ in "xy")
        box = tuple(edge + shift for edge, shift in zip(glyph.box, (x, y, x, y), strict=True))
        return glyph._replace(x=glyph.x + x, baseline=glyph.baseline + y, box=box)

    changed = [
        [],
        rng.sample(run, len(run)),
        list(map(jittered, run)),
        [run[0]._replace(text=rng.choice(texts)), *run[1:]],
        [run[0]._replace(size=run[0].size * rng.choice([0, 0.5, 0.7, 1.4])), *run[1:]],
        run * 2,
    ]
    return rng.choice([run, *(before + middle + after for middle in changed)]) or run


def test_spoilt_glyphs_always_give_a_formula(glyphs):
    rng, texts = random.Random(0), sorted({glyph.text for run in glyphs.values() for glyph in run})
    for formula in FORMULAS * 25:
        run = spoilt(spoilt(list(glyphs[formula]), texts, rng), texts, rng)
        answer = check(seen(formula, rng.choice([0.5, 1])), run, is_whole=rng.random() < 0.9).answer
        assert normalise(respelt(answer.tokens, display=rng.random() < 0.5))
