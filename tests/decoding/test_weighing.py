import math
from types import SimpleNamespace

import numpy as np
import pytest

from unrender.decoding.hypothesis import Answer
from unrender.decoding.weighing import likeliest
from unrender.runtime.backend import Capabilities


def choose(odds, usual, judged=None):
    """`odds` are the network's for each answer. `usual` has the prior's log-probability of a token, if not -2."""
    answers = [Answer(text.split(), [math.log(p)] + [0.0] * len(text.split())) for text, p in odds.items()]
    backend = SimpleNamespace(
        capabilities=Capabilities(has_prior=True, has_judge=bool(judged)),
        judge_scores=lambda _, formulas: np.log([judged[" ".join(own)] for own in formulas]),
        prior_scores=lambda formulas: [np.array([usual.get(token, -2.0) for token in (*own, "")]) for own in formulas],
    )
    best = likeliest(backend, None, answers)
    return " ".join(best.tokens), best.probability


def test_the_usual_answer_wins_a_close_call_and_is_no_surer_than_its_share():
    gain = math.exp(0.3 * 4)
    share = 0.3 * gain / (0.3 * gain + 0.5)
    assert choose({"c 2": 0.5, "c z": 0.3}, {"2": -6}) == ("c z", pytest.approx(0.8 * share))


def test_what_is_clearly_written_stands_however_rare_it_is():
    text, probability = choose({r"\aleph": 0.9, "N": 0.1}, {r"\aleph": -30})
    assert text == r"\aleph" and 0.5 < probability < 0.9


def test_a_shorter_answer_has_no_advantage():
    assert choose({"a + b + c": 0.5, "a": 0.4}, {}) == ("a + b + c", pytest.approx(0.5))


def test_answers_that_differ_only_in_spaces_are_no_rivals():
    assert choose({"a b": 0.6, r"a \, b": 0.6, "a 6": 0.4}, {}) == ("a b", pytest.approx(0.6))


def test_the_judge_decides_a_close_call_and_no_other():
    assert choose({"c 2": 0.5, "c z": 0.4}, {}, {"c 2": 0.1, "c z": 0.6})[0] == "c z"
    assert choose({"c 2": 0.8, "c z": 0.1}, {}, {"c 2": 0.1, "c z": 0.6})[0] == "c 2"


def test_a_lone_answer_needs_no_prior():
    answer = Answer(["x"], [0.0, 0.0])
    assert likeliest(None, None, [answer]) is answer
