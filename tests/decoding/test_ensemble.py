import numpy as np
import pytest

from unrender.decoding.beam import beam_search
from unrender.decoding.ensemble import Ensemble, joined
from unrender.latex.grammar import Grammar
from unrender.latex.tokens import END, ESSENTIAL
from unrender.runtime.backend import Encoded, Step


class Letters:
    """A model whose memory of a view is the odds at each step. Its state counts the steps."""

    grammar = Grammar([*ESSENTIAL, "a", "b", "c"])

    def step(self, encoded, state, tokens, openers):
        rows = [[encoded.memory[step].get(name, 1e-12) for name in self.grammar.vocabulary] for step in state]
        return Step(np.log(rows), state + 1, None, None)

    def select(self, state, beams):
        return state[beams]

    def coverage(self, state):
        return None


def read(*views):
    encoded = [Encoded(1.0, None, None, [*odds, {END: 1}], np.zeros(1, int)) for odds in views]
    answer = beam_search(Ensemble(Letters()), joined(encoded), 3)[0]
    return answer.latex, answer.probability


def test_views_that_each_slip_in_another_place_are_right_together():
    first, second = [{"a": 0.4, "c": 0.6}, {"b": 0.9, "c": 0.1}], [{"a": 0.9, "c": 0.1}, {"b": 0.4, "c": 0.6}]
    assert (read(first)[0], read(second)[0]) == ("cb", "ac")
    assert read(first, second) == ("ab", pytest.approx((0.6 / (0.6 + 0.06**0.5)) ** 2, abs=1e-4))
