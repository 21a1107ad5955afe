import math
from types import SimpleNamespace

import numpy as np
import pytest

from unrender.decoding.forced_rows import force_rows
from unrender.decoding.greedy import greedy_search
from unrender.latex.grammar import Grammar
from unrender.latex.tokens import END, ESSENTIAL
from unrender.runtime.backend import GreedyChunk

TABLE = r"\begin{gathered}"
ENCODED = SimpleNamespace(state=[()], places=np.array([(0, 9 * cell) for cell in range(30)]))


class TwoRows:
    """Sees `a` over `b`, but is likelier to begin without a table. Its state is all that it has written."""

    grammar = Grammar([*ESSENTIAL, "a", "b", TABLE, r"\\"])

    def __init__(self, turn=0.01, legible=0.9, unread_before=20, unread_after=0):
        self.left = unread_before, unread_after
        self.odds = {
            "": {"a": 1 - turn, TABLE: turn},
            TABLE: {"a": 1},
            f"{TABLE} a": {r"\\": 1},
            rf"{TABLE} a \\": {"b": legible},
            rf"{TABLE} a \\ b": {"}": 1},
        }

    def run_greedily(self, encoded, state, token, stack, steps):
        names, (written,), rows, states = self.grammar.vocabulary, state, [], []
        while len(rows) < steps and (token or not rows):
            written += (names[token],)
            odds = self.odds.get(" ".join(written[1:]), {END: 1})
            rows.append(np.log([odds.get(name, 1e-9) for name in names]))
            states.append([written])
            token = rows[-1].argmax()
        return GreedyChunk(np.array(rows), states.__getitem__)

    def coverage(self, state):
        return np.array([np.arange(30) >= self.left["b" in state[0]]])


def forced(model):
    trail = greedy_search(model, ENCODED)
    assert trail.answer.tokens == ["a"]
    return force_rows(model, ENCODED, 50, trail)


def test_a_missed_table_is_forced_and_counts_as_an_even_chance():
    answer = forced(TwoRows())
    assert answer.tokens == [TABLE, "a", r"\\", "b", "}"]
    assert math.isclose(answer.probability, 0.5 * 0.9, rel_tol=1e-4)


@pytest.mark.parametrize("why_not", [{"turn": 1e-6}, {"legible": 0.01}, {"unread_before": 5}, {"unread_after": 15}])
def test_a_table_is_not_forced_if_it_is_hopeless_illegible_or_gains_little(why_not):
    assert forced(TwoRows(**why_not)) is None
