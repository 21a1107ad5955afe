import random

import numpy as np
import pytest

from unrender.latex.grammar import Grammar, State
from unrender.latex.printer import to_latex
from unrender.latex.tokens import END, Role, from_tokens, role
from unrender.model import SHIPPED, verified_description
from unrender.render.tex import typeset


@pytest.fixture(scope="module")
def grammar():
    return Grammar(verified_description(SHIPPED)["vocabulary"])


def walk(grammar, rng):
    """A random sequence that the grammar accepts, in which structure is as common as symbols."""
    roles = [role(token) for token in grammar.vocabulary]
    state, tokens = State(), []
    while True:
        allowed = {}
        for token in np.flatnonzero(grammar.mask(state) == 0):
            allowed.setdefault(roles[token], []).append(token)
        closing = state.closer in allowed and rng.random() < len(tokens) / 25
        token = rng.choice(allowed[state.closer if closing else rng.choice(list(allowed))])
        if roles[token] == Role.END:
            return tokens
        tokens.append(grammar.vocabulary[token])
        state = grammar.advance(state, token)


def test_whatever_the_grammar_accepts_compiles(grammar):
    rng = random.Random(0)
    formulas = [to_latex(from_tokens(walk(grammar, rng))) for _ in range(1000)]
    formulas += [token for token in grammar.vocabulary if role(token) == Role.SYMBOL]
    assert {formulas[index]: error for index, error in typeset(formulas, "dvi").errors.items()} == {}


@pytest.mark.parametrize(
    "tokens",
    ["", "x }", r"\frac{ x }", "x ^{ a } ^{ b }", "^{ a }", r"\left( x", r"x \right)", "a & b", r"x \limits"],
)
def test_malformed_sequences_are_rejected(grammar, tokens):
    assert grammar.openers([grammar.vocabulary.index(token) for token in [*tokens.split(), END]]) is None
