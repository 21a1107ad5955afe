"""Composed pictures show their labels."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from unrender.data.formula import Formula
from unrender.errors import LatexError, UnrenderError
from unrender.latex.grammar import Grammar
from unrender.latex.languages import network_token
from unrender.latex.normalise import normal_form
from unrender.latex.printer import to_latex
from unrender.latex.tokens import ESSENTIAL, from_tokens, has_glyph, to_tokens
from unrender.latex.tree import Style
from unrender.synthesis.compose import house_style, marks, typefaces
from unrender.synthesis.compose.boxes import Placed, Stroke
from unrender.synthesis.compose.drawing import compose
from unrender.synthesis.compose.layout import Layout
from unrender.synthesis.compose.wear import faded
from unrender.synthesis.config import DataConfig
from unrender.synthesis.formulas.annotations import annotated
from unrender.synthesis.formulas.notation import KINDS, with_notation
from unrender.synthesis.formulas.plain_spelling import for_compositor
from unrender.synthesis.formulas.restyle import restyled
from unrender.synthesis.render_samples import SampleRenderer


def formula_of(latex):
    return Formula("test", latex, " ".join(to_tokens(normal_form(latex))))


def composed(latex, seed, font="composed-office"):
    return compose(formula_of(latex), font, random.Random(seed))


def test_whatever_the_grammar_accepts_is_set_or_refused_and_its_label_stays_grammatical(random_answers):
    def is_grammatical(tokens):
        own = Grammar([*ESSENTIAL, *{*tokens} - {*ESSENTIAL}])
        return own.openers([*map(own.vocabulary.index, tokens), 0])

    drawn = 0
    for seed, latex in enumerate(random_answers(120)[:120]):
        try:
            formula, drawing = composed(latex, seed, "composed-metal" if seed % 2 else "composed-office")
        except LatexError:
            continue
        drawn, tokens = drawn + 1, formula.tokens.split()
        anchored = (token for token, y in zip(tokens, drawing.points[:, 0], strict=True) if not np.isnan(y))
        assert [token for token in anchored if token != r"\underline{"] == list(filter(has_glyph, tokens))
        assert is_grammatical(tokens) or not is_grammatical(formula_of(latex).tokens.split())
    assert drawn > 20


@pytest.mark.parametrize("seed", range(6))
def test_each_anchor_lies_on_its_own_glyph(seed):
    formula, drawing = composed(r"\frac{a}{b}+x_{s}^{e}=\sum_{k}^{n}\sqrt[3]{z}", seed, "composed-metal")
    y, x = (dict(zip(formula.tokens.split(), axis, strict=True)) for axis in drawing.points.T)
    assert y["a"] < y["+"] < y["b"] and y["e"] < y["x"] < y["s"] and y["n"] < y[r"\sum"] < y["k"]
    assert x["a"] < x["+"] < x["x"] < x["e"] < x["="] < x[r"\sum"] < x["3"] < x["z"]
    reach = round(drawing.dpi / 30)
    for row, column in drawing.points[~np.isnan(drawing.points[:, 0])].astype(int):
        assert drawing.pixels[row - reach : row + reach, column - reach : column + reach].min() < 160


def test_the_shipped_model_reads_most_composed_pictures_without_litter(reader):
    latex = r"y=\frac{a+b}{2}-\sqrt{x^{2}+1}"
    answers = [reader.read(composed(latex, seed)[1].pixels).latex for seed in range(12)]
    assert answers.count(latex) >= 8, answers


def strokes(box):
    return sum(strokes(part.box) if isinstance(part, Placed) else isinstance(part, Stroke) for part in box.parts)


@pytest.mark.parametrize(("body", "is_bare"), [("x", True), ("(a+b)", True), ("a+b", False), ("(a)(b)", False)])
def test_a_house_with_bare_radicals_leaves_the_bar_off_one_thing_only(body, is_bare):
    house = house_style.house_style("composed-metal", random.Random(0))
    row = normal_form(rf"\sqrt{{{body}}}")
    bare, barred = (Layout(replace(house, bare_radicals=own), random.Random(0)).row(row, Style.TEXT) for own in (1, 0))
    assert strokes(barred) - strokes(bare) == is_bare


def anchors(latex, seed, **habits):
    formula, drawing = compose(formula_of(latex), "composed-office", random.Random(seed), jitter=0.0, **habits)
    return dict(zip(formula.tokens.split(), drawing.points / drawing.dpi * 6, strict=True))  # in ems


@pytest.mark.parametrize("seed", range(3))
def test_a_fraction_in_one_piece_has_its_numerator_higher_and_nearer(seed):
    piece, plain = (anchors("x^{-3/5}", seed, piece_fractions=own, bevels=False) for own in (True, False))
    (rise, run), (no_rise, longer) = piece["5"] - piece["3"], plain["5"] - plain["3"]
    assert abs(no_rise) < 0.1 < rise and 0 < run < longer


@pytest.mark.parametrize("seed", range(3))
def test_a_proofs_premises_share_a_line_only_where_they_hang(seed):
    latex = r"\frac{\dfrac{\dfrac{A}{B}}{C}\,R\qquad D}{E}"
    hung, nested = (anchors(latex, seed, hangs_premises=own) for own in (True, False))
    assert abs(hung["C"][0] - hung["D"][0]) < 0.05 and nested["C"][0] - nested["D"][0] > 0.3
    assert hung["A"][0] < hung["B"][0] < hung["R"][0] < hung["C"][0] < hung["E"][0]
    assert hung["C"][1] < hung["E"][1] < hung["D"][1]


@pytest.mark.parametrize(("latex", "habit"), [("a=b", "blots"), (r"a\leq b", "overstrikes")])
def test_blots_and_overstruck_signs_add_a_stroke(latex, habit):
    house, row = house_style.house_style("composed-office", random.Random(0)), normal_form(latex)
    plain, marked = (Layout(replace(house, **{habit: own}), random.Random(0)).row(row, Style.TEXT) for own in (0, 1))
    assert (strokes(plain), strokes(marked)) == (0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_a_flaked_bar_keeps_its_start_and_stays_within_its_length(seed):
    bits = marks.flaked(Stroke([(1, 0.5), (7, 0.5)], 0.04), 0.6, random.Random(seed))
    ends = np.array([bit.points for bit in bits])
    assert ends[0, 0, 0] == 1 and ends[..., 0].max() <= 7 and (ends[..., 1] == 0.5).all()
    assert 0 < np.diff(ends[..., 0]).sum() < 5


def test_fading_takes_hairlines_and_leaves_stems():
    ink = np.zeros((60, 90), np.uint8)
    ink[10:50, 10:16] = ink[10:50, 70:76] = ink[30, 16:70] = 255
    left = np.asarray(faded(Image.fromarray(ink), 48, 0.7, random.Random(0)))
    assert left[15:45, 13].min() > 200 and left[30, 25:60].mean() < 60


def test_the_same_seed_gives_the_same_picture_and_another_another():
    first, again, other = (composed("x+y", seed, "composed-metal")[1].pixels for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_annotations_are_of_every_kind_and_keep_the_symbols_in_order():
    varied = [annotated(formula_of("1+2=3"), random.Random(seed)).tokens for seed in range(60)]
    for mark in (r"\underbrace{", r"\overbrace{", r"\boxed{", r"\underset{", r"\qquad"):
        assert any(mark in tokens for tokens in varied)
    assert all(re.search("1.*2.*3", tokens) for tokens in varied)
    rows = annotated(formula_of(r"\begin{aligned}a&=1\\b&=2\end{aligned}"), random.Random(0))
    assert r"\right\}" in rows.tokens.split()


def test_restyling_changes_a_letter_everywhere_and_brackets_in_pairs(grammar):
    varied = [restyled(formula_of(r"f(x)=[x+\alpha]"), random.Random(seed)).tokens.split() for seed in range(150)]
    seen = {token for tokens in varied for token in tokens}
    assert {r"\boldsymbol{\alpha}", r"\mathbf{x}", r"\tilde{", r"\bigl(", r"\Bigr]"} <= seen
    assert seen <= set(grammar.vocabulary)
    for tokens in varied:
        assert tokens.count("x") in (0, 2)
        assert ("(" in tokens) == (")" in tokens)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_notation_is_varied_and_within_the_vocabulary(grammar, kind):
    host, rng = formula_of(r"f(x)=\frac{a}{b}+c_{i}"), random.Random(0)
    made = {with_notation(host, kind, rng) for _ in range(20)}
    assert len(made) > 15 and host not in made
    for formula in made:
        assert grammar.openers([*(grammar.vocabulary.index(network_token(t)) for t in formula.tokens.split()), 0])


@pytest.mark.parametrize("seed", range(4))
def test_characters_arcs_and_blanks_have_anchors_in_order(seed):
    latex = r"\text{平均}\cancel{c}\xlongequal{k}\overset{\frown}{A}+\text{ж}\not\subset\underline{\qquad}"
    formula, drawing = composed(latex, seed)
    x = dict(zip(formula.tokens.split(), drawing.points[:, 1], strict=True))
    order = r"\text{平} \text{均} c k \frown + \text{ж} \not \underline{".split()
    assert (np.diff([x[token] for token in order]) > 0).all()


def test_a_missing_font_says_what_to_install():
    with pytest.raises(UnrenderError, match=r"Nonesuch\.otf is not installed.*apt-get"):
        typefaces.glyph_of("Nonesuch.otf", "x")


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        (r"0\!\leq\!y\;=\;L\,,\;\;z", r"0\leq y=L,\;z"),
        (r"f\left(x\right)\,dx\qquad\qquad\bigl[a\,b\bigr]", r"f(x)\,dx\qquad\bigl[ab\bigr]"),
        (r"a\not\in b\not\subset c", r"a\notin b\not\subset c"),
        (r"x\in I\!R^{I}", r"x\in\mathbb{R}^{I}"),
        (r"\mathrm{I\!P}(A)", r"\mathbb{P}(A)"),
        (r"3\,\mathrm{m}+\left(\frac{a}{b}\right)+p\!\!\!/", None),
    ],
)
def test_a_label_keeps_only_what_an_author_would_type(written, typed):
    tokens = for_compositor(formula_of(written).tokens.split(), random.Random(0))
    assert to_latex(from_tokens(tokens)) == (typed or written)


@pytest.mark.parametrize(("font", "tokens"), [("cm", r"a \; = \; b"), ("times", "a = b")])
def test_only_computer_moderns_labels_keep_every_space(font, tokens):
    renderer = SampleRenderer(DataConfig(), ["a", "=", "b"])
    ((formula, image),) = renderer.pictures([formula_of(r"a\;=\;b")], font, random.Random(0))
    assert (formula.tokens, np.isfinite(image.points[:, 0]).tolist()) == (tokens, list(map(has_glyph, tokens.split())))


def test_enlarged_pictures_lie_beyond_the_range_that_is_read():
    def sizes(share):
        renderer = SampleRenderer(DataConfig(read_at=(100, 120), enlarged=share), [])
        drawn = renderer.pictures([formula_of("x+1")] * 15, "composed-office", random.Random(0))
        return np.median([image.dpi for _, image in drawn])

    assert 100 <= sizes(0.0) <= 120 < sizes(1.0) <= 138
