import json
import math

import numpy as np
import pytest
from PIL import Image, ImageFilter

from unrender.decoding.hypothesis import answer_of
from unrender.latex.grammar import Grammar
from unrender.latex.tokens import ESSENTIAL
from unrender.reader import load_recognizer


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


@pytest.mark.parametrize(("alternative", "probability"), [(r"\mathrm{d}", 1.0), (r"\mathbf{d}", 0.6), ("a", 0.6)])
def test_doubt_about_a_letters_slant_is_no_doubt_but_doubt_about_its_weight_is(alternative, probability):
    grammar = Grammar([*ESSENTIAL, "d", alternative])
    odds = {"d": 0.6, alternative: 0.4}, {"<end>": 1}
    scores = np.log([[row.get(token, 1e-9) for token in grammar.vocabulary] for row in odds])
    assert answer_of(grammar, [grammar.vocabulary.index("d")], scores, []).probability == pytest.approx(probability)


def test_plain_output_warns_of_a_low_confidence_and_json_does_not(cli, picture, formula, tmp_path, monkeypatch):
    picture.save(path := tmp_path / "a.png")
    assert cli(path) == (0, formula + "\n", "")
    monkeypatch.setattr("unrender.outputs.records.LOW", 1.1)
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


def test_an_alternative_is_no_likelier_than_the_answer_leaves_room_for(repository):
    recognizer = load_recognizer()
    reading = recognizer.read(Image.open(repository / "examples/formula.png").filter(ImageFilter.GaussianBlur(2)))
    assert max(other.confidence for other in recognizer.alternatives(reading)) + reading.answer.confidence < 1.001


def test_doubt_between_twins_is_kept_apart_from_doubt_about_the_answer():
    grammar = Grammar([*ESSENTIAL, "x", r"\mathit{x}"])
    scores = np.full((2, len(grammar.vocabulary)), -np.inf, np.float32)
    scores[0, -2:], scores[1, 0] = np.log([0.9, 0.1]), 0
    rarer = answer_of(grammar, [len(grammar.vocabulary) - 1], scores, ())
    assert (rarer.probability, math.exp(rarer.twin_score)) == pytest.approx((1, 0.1))
