"""Beam search for the likeliest sequence of tokens that the grammar accepts."""

import math
from typing import NamedTuple

import numpy as np

from unrender.errors import UnrenderError
from unrender.latex.grammar import State
from unrender.latex.printer import to_latex
from unrender.latex.tokens import from_tokens
from unrender.model import Encoded, Model

MAX_TOKENS = 1024
ENDLESS = f"found no formula that ends within {MAX_TOKENS:,} tokens; crop the picture to one formula"
END = 0
_HOPELESS = 7.0  # a beam whose log-probability is this far behind the best is dropped


class Answer(NamedTuple):
    tokens: list[str]
    scores: list[float]  # the log-probability of each token, and of the end

    @property
    def latex(self) -> str:
        return to_latex(from_tokens(self.tokens))

    @property
    def probability(self) -> float:
        return min(math.exp(sum(self.scores)), 1.0)


class _Hypothesis(NamedTuple):
    totals: tuple[float, ...]  # the log-probability of each prefix
    tokens: tuple[int, ...]  # begins with END, which also starts a formula
    grammar: State


def beam_search(model: Model, encoded: Encoded, width: int, wanted: int = 1) -> list[Answer]:
    """Up to `wanted` answers, the best first."""
    grammar, state = model.grammar, encoded.state
    beams = [_Hypothesis((0.0,), (END,), State())]
    finished: list[_Hypothesis] = []
    floor = -math.inf  # scores only fall, so what lies below this can no longer be among the answers
    for _ in range(MAX_TOKENS + 1):
        last, openers = [beam.tokens[-1] for beam in beams], [beam.grammar.opener for beam in beams]
        scores, state, *_ = model.step(encoded.memory, state, last, openers)
        for row, beam in zip(scores, beams, strict=True):
            row += grammar.mask(beam.grammar) + beam.totals[-1]
        flat = scores.ravel()
        hopeful = np.flatnonzero(flat > max(flat.max() - _HOPELESS, floor))
        grown, parents = [], []
        for index in hopeful[np.argsort(-flat[hopeful], kind="stable")[:width]].tolist():
            (parent, token), total = divmod(index, scores.shape[1]), float(flat[index])
            totals, tokens, before = beams[parent]
            if total <= floor:
                break
            if token == END:
                finished.append(_Hypothesis((*totals, total), tokens, before))
                finished = sorted(finished, key=lambda done: -done.totals[-1])[:wanted]
                floor = finished[-1].totals[-1] if len(finished) == wanted else finished[0].totals[-1] - _HOPELESS
            else:
                grown.append(_Hypothesis((*totals, total), (*tokens, token), grammar.advance(before, token)))
                parents.append(parent)
        if not grown:
            break
        beams, state = grown, [part[parents] for part in state]
    if not finished:
        raise UnrenderError(ENDLESS)
    return [
        Answer([grammar.vocabulary[t] for t in done.tokens[1:]], np.diff(done.totals).tolist()) for done in finished
    ]
