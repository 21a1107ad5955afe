import random
from collections import Counter

import numpy as np
import pytest

from unrender.data.dataset import Formula, load
from unrender.errors import UnrenderError
from unrender.latex.languages import is_cjk
from unrender.latex.normalise import normal_form
from unrender.latex.tokens import ESSENTIAL, has_glyph, to_tokens
from unrender.preprocess.ops import bounds
from unrender.synthesis.config import DataConfig
from unrender.synthesis.formulas.matrices import with_matrices
from unrender.synthesis.formulas.notation import with_any_notation
from unrender.synthesis.formulas.random_symbols import SymbolRandomiser
from unrender.synthesis.formulas.swap_symbols import SymbolSwapper
from unrender.training.batches import Sampler, choose_vocabulary, count_tokens
from unrender.training.feed import Chunks, drawn_ahead

SOURCE = r"\sum_{n}^{n}\left(\frac{\hat a}{a}\right)x_{2}^{2}"
TOKENS = to_tokens(normal_form(SOURCE))
FORMULA = Formula("c", SOURCE, " ".join(TOKENS))


def sampler_of(formulas, config):
    counts = count_tokens(formulas)
    return Sampler(config, formulas, choose_vocabulary(counts, 1), counts, seed=0)


@pytest.mark.parametrize("font", ["cm", "palatino"])
def test_each_token_is_anchored_to_its_own_glyph(font):
    sampler = sampler_of([FORMULA], DataConfig(fonts={font: 1}, captured=0.8))
    samples = list(sampler.samples([FORMULA] * 30, font, random.Random(0)))
    assert len(samples) == 30
    for sample in samples:
        assert list(~np.isnan(sample.anchors[:, 0])) == [has_glyph(token) or token == r"\hat{" for token in TOKENS]
        anchors = sample.anchors[~np.isnan(sample.anchors[:, 0])]
        operator, upper, lower, left, hat, above, below, right, x, sup, sub = anchors
        assert upper[0] < operator[0] < lower[0]
        assert hat[0] < above[0] < below[0]
        assert sup[0] < x[0] < sub[0]
        assert operator[1] < left[1] < above[1] < right[1] < x[1] < sup[1]
        for row, column in np.round([upper, lower, hat, above, below, x, sup, sub]).astype(int):  # the small glyphs
            assert sample.ink[max(row - 4, 0) : row + 5, max(column - 4, 0) : column + 5].any()


@pytest.mark.parametrize(
    ("font", "settings"),
    [("katex", {}), ("mathtext-cm", {}), ("cm-10", {"ghostscript": 1.0}), ("cm-10", {"on_page": 1.0})],
)
def test_pictures_from_every_source_come_at_the_size_that_they_claim(font, settings):
    source = r"x+y=a-b+c=d"
    formula = Formula("c", source, " ".join(to_tokens(normal_form(source))))
    samples = list(sampler_of([formula], DataConfig(**settings)).samples([formula] * 12, font, random.Random(0)))
    assert len(samples) == 12
    for sample in samples:
        assert 7 < sample.ink.shape[1] / (sample.dpi / 6) < (16 if "on_page" in settings else 12)


def test_an_upside_down_picture_has_an_empty_label_and_the_usual_margins():
    upright, turned = (sampler_of([FORMULA], DataConfig(batch=1, upside_down=share)).chunk(0)[0][0] for share in (0, 1))
    assert (turned.tokens, len(turned.anchors)) == ([0], 0)
    assert turned.ink[bounds(turned.ink)] == pytest.approx(np.rot90(upright.ink[bounds(upright.ink)], 2), abs=0.01)
    assert bounds(turned.ink) == bounds(upright.ink)


def test_tex_sets_only_the_notation_that_it_can():
    rng = random.Random(0)
    made = [with_any_notation(FORMULA, rng, "times") for _ in range(200)]
    assert {font for formula, font in made if "cancel" in formula.source} == {"times"}
    assert "times" not in {font for formula, font in made if any(map(is_cjk, formula.source))}


def test_a_chunk_depends_only_on_its_number(data):
    def tokens(sampler, number):
        return [(sample.tokens, sample.ink.sum()) for batch in sampler.chunk(number) for sample in batch]

    used, fresh = (sampler_of(load(data, "train"), DataConfig(batch=2, mutated=0.5, captured=0.5)) for _ in range(2))
    assert tokens(used, 0) != tokens(used, 3) == tokens(fresh, 3)


def test_a_formula_with_a_rare_construct_is_repeated_but_not_one_with_a_rare_symbol():
    formulas = [Formula("c", "", tokens) for tokens in ["x"] * 500 + [r"\sqrt{ x }", r"\aleph"]]
    assert [sampler_of(formulas, DataConfig(rare_repeats=most)).epoch_size for most in (1, 4, 9)] == [502, 505, 507]


def test_mutation_brings_in_rare_symbols_and_labels_them_rightly():
    mutate, rng = SymbolSwapper(Counter(TOKENS * 10 + [r"\aleph", r"\prod"])), random.Random(0)
    variants = [(variant.source, variant.tokens.split()) for variant in (mutate(FORMULA, rng) for _ in range(200))]
    assert all(tokens == to_tokens(normal_form(source)) for source, tokens in variants)
    assert {r"\aleph", r"\prod", r"\,"} <= {token for _, tokens in variants for token in tokens}


def test_matrices_of_every_kind_are_set_among_a_formulas_parts():
    rng = random.Random(0)
    variants = [with_matrices(FORMULA, rng) for _ in range(200)]
    labels = [variant.tokens.split() for variant in variants]
    assert labels == [to_tokens(normal_form(variant.source)) for variant in variants]
    kinds = [{token for token in label if token.endswith("matrix}")} for label in labels]
    assert all(kinds)
    assert set().union(*kinds) == {rf"\begin{{{kind}matrix}}" for kind in "pbvBV"}
    assert any("&x_{2}^{2}" in variant.source for variant in variants)


def test_the_recipes_share_of_formulas_gets_matrices():
    known = Formula("c", "", " ".join(to_tokens(normal_form(r"\begin{vmatrix}a&b\\ c&d\end{vmatrix}"))))
    counts = count_tokens([FORMULA, known, Formula("c", "", " ".join("0123456789-abcd"))])  # what cells are made of
    vocabulary = choose_vocabulary(counts, 1)
    for share in (0, 0.9):
        batches = Sampler(DataConfig(batch=4, matrices=share), [FORMULA], vocabulary, counts, seed=0).chunk(0)
        seen = {vocabulary[token] for batch in batches for sample in batch for token in sample.tokens}
        assert (r"\begin{vmatrix}" in seen) == bool(share)


def test_scrambling_swaps_each_symbol_on_its_own_and_labels_it_rightly():
    source = r"(a+a+a+a)"
    tokens = to_tokens(normal_form(source))
    rare = [r"\mathfrak{r}", r"\grave{", r"\Bigl\lfloor", r"\otimes"]
    scramble, rng = SymbolRandomiser(Counter(tokens * 100 + rare + [r"\mathit{a}"])), random.Random(0)
    variants = [scramble(Formula("c", source, " ".join(tokens)), rng) for _ in range(200)]
    labels = [variant.tokens.split() for variant in variants]
    assert labels == [to_tokens(normal_form(variant.source)) for variant in variants]
    assert {token for label in labels for token in label} == {*tokens, *rare, "}"}
    assert any({"a", r"\mathfrak{r}"} <= set(label) for label in labels)


def test_chunks_are_the_same_when_other_processes_draw_them_and_errors_keep_their_words(data):
    def first_tokens(config, processes):
        chunks = drawn_ahead(Chunks(sampler_of(load(data, "train"), config), 1), 4, 2, processes)
        return [[sample.tokens for batch in next(chunks) for sample in batch] for _ in range(2)]

    first, second = first_tokens(DataConfig(batch=1), 0)
    assert first != second and first_tokens(DataConfig(batch=1), 1) == [first, second]
    unset = Sampler(DataConfig(batch=1), [FORMULA], ESSENTIAL, Counter(), seed=0)
    with pytest.raises(UnrenderError, match=r"^none of the training formulas"):
        next(drawn_ahead(Chunks(unset, 0), 0, 1, 1))
