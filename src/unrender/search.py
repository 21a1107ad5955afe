"""Beam search for the likeliest sequence of tokens that the grammar accepts."""

import math
from typing import NamedTuple

import numpy as np

from unrender.errors import UnrenderError
from unrender.latex.grammar import State
from unrender.model import Encoded, Model

MAX_TOKENS = 1024
_END = 0
_HOPELESS = 7.0  # a beam whose log-probability is this far behind the best is dropped


class Hypothesis(NamedTuple):
    log_probability: float
    tokens: tuple[int, ...]  # begins with END, which also starts a formula
    grammar: State


def beam_search(model: Model, encoded: Encoded, width: int) -> tuple[list[str], float]:
    """The best tokens, and their probability."""
    grammar, state = model.grammar, encoded.state
    beams = [Hypothesis(0.0, (_END,), State())]
    best = Hypothesis(-math.inf, (), State())
    for _ in range(MAX_TOKENS + 1):
        last, openers = [beam.tokens[-1] for beam in beams], [beam.grammar.opener for beam in beams]
        scores, state, *_ = model.step(encoded.memory, state, last, openers)
        for row, beam in zip(scores, beams, strict=True):
            row += grammar.mask(beam.grammar) + beam.log_probability
        flat = scores.ravel()
        hopeful = np.flatnonzero(flat > max(flat.max() - _HOPELESS, best.log_probability))
        grown, parents = [], []
        for index in hopeful[np.argsort(-flat[hopeful], kind="stable")[:width]].tolist():
            parent, token = divmod(index, scores.shape[1])
            beam = beams[parent]
            if token == _END:  # the rest score lower, and scores only fall
                best = beam._replace(log_probability=float(flat[index]))
                break
            grown.append(Hypothesis(float(flat[index]), (*beam.tokens, token), grammar.advance(beam.grammar, token)))
            parents.append(parent)
        if not grown:
            break
        beams, state = grown, [part[parents] for part in state]
    if not best.tokens:
        raise UnrenderError(f"found no formula that ends within {MAX_TOKENS:,} tokens")
    return [grammar.vocabulary[token] for token in best.tokens[1:]], min(math.exp(best.log_probability), 1.0)
