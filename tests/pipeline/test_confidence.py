import json
import math

import numpy as np
import pytest

from unrender.data.formula import Formula
from unrender.decoding.hypothesis import answer_of
from unrender.evaluation.summary import calibration_error
from unrender.latex.grammar import Grammar
from unrender.latex.tokens import ESSENTIAL
from unrender.synthesis.config import DataConfig
from unrender.synthesis.render_samples import SampleRenderer
from unrender.training.calibrate import development_pictures, fit


@pytest.mark.parametrize("alternative", [r"\;", "&"])
def test_doubt_about_a_space_or_an_alignment_is_no_doubt_about_the_answer(alternative):
    grammar = Grammar([*ESSENTIAL, "a", "b", r"\,", alternative])
    odds = [{"a": 0.9, "b": 0.1}, {r"\,": 0.4, alternative: 0.3, "b": 0.3}, {"b": 0.6, r"\,": 0.4}, {"<end>": 1}]
    scores = np.log([[row.get(token, 1e-9) for token in grammar.vocabulary] for row in odds])
    tokens = [grammar.vocabulary.index(token) for token in ("a", r"\,", "b")]
    assert answer_of(grammar, tokens, scores, []).probability == pytest.approx(0.9)


@pytest.mark.parametrize(("alternative", "probability"), [(r"\left(", 1.0), (r"\bigl(", 0.6), ("[", 0.6)])
def test_doubt_whether_a_bracket_stretches_is_no_doubt_but_doubt_about_its_size_is(alternative, probability):
    grammar = Grammar([*ESSENTIAL, "(", alternative])
    scores = np.log(
        [[row.get(t, 1e-9) for t in grammar.vocabulary] for row in ({"(": 0.6, alternative: 0.4}, {"<end>": 1})]
    )
    assert answer_of(grammar, [grammar.vocabulary.index("(")], scores, []).probability == pytest.approx(probability)


def test_fitting_finds_the_weights_behind_the_outcomes():
    rng, weights = np.random.default_rng(0), np.array([1.0, 0.4, 1.5, -0.5, 0.8, -1.0, -0.3])
    evidence = np.c_[np.ones(20_000), rng.normal(size=(20_000, 6))]
    right = rng.random(20_000) < 1 / (1 + np.exp(-evidence @ weights))
    np.testing.assert_allclose(fit(evidence, right.astype(float), np.zeros(len(weights))), weights, atol=0.08)


def test_confidence_is_fitted_on_each_fonts_share_of_the_formulas(monkeypatch):
    asked = {}

    def note_what_is_asked(self, formulas, font, rng):
        asked[font] = formulas
        return []

    monkeypatch.setattr(SampleRenderer, "pictures", note_what_is_asked)
    formulas = [Formula("dev", str(n), " ".join(str(n))) for n in range(200)]
    config = DataConfig(fonts={"cm": 89, "times": 10, "office": 1}, calibration_formulas=200)
    list(development_pictures(formulas, config, ESSENTIAL))
    assert {font: len(own) for font, own in asked.items()} == {"cm": 178, "times": 20, "office": 2}
    assert {formula for own in asked.values() for formula in own} == set(formulas)


def test_the_calibration_error_is_the_mean_gap_within_bins():
    rated = [(0.95, True)] * 6 + [(0.95, False)] * 2 + [(0.25, True), (0.25, False)]
    assert calibration_error(rated) == pytest.approx(0.8 * 0.2 + 0.2 * 0.25)


def test_plain_output_warns_of_a_low_confidence_and_json_does_not(cli, picture, formula, tmp_path, monkeypatch):
    picture.save(path := tmp_path / "a.png")
    assert cli(path) == (0, formula + "\n", "")
    monkeypatch.setattr("unrender.cli.read.LOW", 1.1)
    status, out, err = cli(path)
    assert (status, out) == (0, formula + "\n")
    assert err.startswith(f"unrender: {path}: check this answer; its confidence is only ")
    assert cli(path, "--json")[2] == ""


def test_each_token_has_a_probability(cli, reader, picture, tmp_path):
    picture.save(tmp_path / "a.png")
    tokens = json.loads(cli(tmp_path / "a.png", "--json", "--tokens")[1])["tokens"]
    assert tuple(map(tuple, tokens)) == reader.read(picture).tokens
    assert [text for text, _ in tokens[:3]] == [r"\frac{", "a", "+"]
    assert 0.5 < math.prod(probability for _, probability in tokens) < 1
