from types import SimpleNamespace

import numpy as np
import pytest

from unrender import UnrenderError
from unrender.latex.grammar import Grammar
from unrender.latex.tokens import END, ESSENTIAL
from unrender.search import beam_search


class Chain:
    """A model whose next token depends on the last two. Its state is the last but one."""

    def __init__(self, odds):
        self.odds, self.grammar = odds, Grammar([*ESSENTIAL, "a", "b", "c"])

    def step(self, memory, state, tokens, openers):
        names = self.grammar.vocabulary
        rows = [self.odds(names[int(before)], names[last]) for before, last in zip(state[0], tokens, strict=True)]
        return np.log([[row.get(name, 1e-9) for name in names] for row in rows]), [np.array(tokens)]


def search(odds, width):
    return beam_search(Chain(odds), SimpleNamespace(memory={}, state=[np.zeros(1)]), width)


def test_a_wider_beam_finds_what_greedy_search_misses():
    table = {
        (END, END): {"a": 0.6, "b": 0.4},
        (END, "a"): {"c": 0.55, END: 0.45},
        (END, "b"): {"c": 1},
        ("a", "c"): {END: 0.9},
        ("b", "c"): {END: 1},
    }
    assert search(lambda *pair: table[pair], 1) == (["a", "c"], pytest.approx(0.297))
    assert search(lambda *pair: table[pair], 3) == (["b", "c"], pytest.approx(0.4))


def test_the_grammar_overrules_the_model():
    assert search(lambda _, last: {"}": 0.9, "a": 0.1} if last == END else {END: 1}, 2)[0] == ["a"]


def test_an_endless_answer_is_an_error_not_a_cut_off_formula():
    with pytest.raises(UnrenderError, match="1,024 tokens"):
        search(lambda *_: {"a": 1}, 2)
