"""Of two readings, the one that the other view does not mind wins."""

import numpy as np
import pytest

from unrender.decoding.comparison import is_preferred
from unrender.decoding.greedy import GreedyTrace
from unrender.decoding.hypothesis import Answer

NAMES = ["<end>", "x", "3", "8", "+", r"\,"]


def trace(*steps):
    """Each step gives its tokens' probabilities, the chosen one first."""
    steps = [{step: 1.0} if isinstance(step, str) else step for step in (*steps, "<end>")]
    scores = np.log([[step.get(name, 1e-9) for name in NAMES] for step in steps]).astype(np.float32)
    tokens = scores.argmax(1)[:-1].tolist()
    return GreedyTrace(Answer([NAMES[token] for token in tokens], scores.max(1).tolist()), tokens, scores, {})


@pytest.mark.parametrize("space", [(), (r"\,",)])
def test_a_firm_reading_beats_a_likelier_one_that_hesitated_where_they_differ(space):
    firm = trace({"x": 0.4, "+": 0.3}, *space, {"3": 0.99, "8": 0.01})
    hesitant = trace("x", {"8": 0.55, "3": 0.45})
    assert hesitant.answer.probability > firm.answer.probability
    assert is_preferred(firm, hesitant) and not is_preferred(hesitant, firm)


def test_a_symbol_that_one_reading_nearly_wrote_is_kept():
    whole, short = trace({"x": 0.4}, "+", "3"), trace("x", {"3": 0.6, "+": 0.4})
    assert is_preferred(whole, short)


def test_of_equal_answers_the_likelier_is_preferred():
    assert is_preferred(trace({"x": 0.6}), trace({"x": 0.5})) and not is_preferred(trace("x"), trace("x"))
