"""Beam search for the likeliest sequence of tokens that the grammar accepts."""

import math
from typing import NamedTuple

import numpy as np

from unrender.decoding.coverage import unread_rows
from unrender.decoding.hypothesis import END_ID, Answer, answer_of
from unrender.decoding.repetition import ENDLESS, is_stuck
from unrender.errors import UnrenderError
from unrender.latex.grammar import State
from unrender.latex.tokens import MAX_TOKENS
from unrender.runtime.backend import Decoder, Encoded, Floats

_HOPELESS = 7.0  # a beam whose log-probability is this far behind the best is dropped


class _Hypothesis(NamedTuple):
    total: float  # its log-probability
    rows: tuple[Floats, ...]  # the scores at each step
    tokens: tuple[int, ...]  # begins with END, which also starts a formula
    grammar: State


def beam_search(
    backend: Decoder, encoded: Encoded, width: int, wanted: int = 1, longest: int = MAX_TOKENS
) -> list[Answer]:
    """Find up to `wanted` answers, the best first."""
    grammar, state = backend.grammar, encoded.state
    beams = [_Hypothesis(0.0, (), (END_ID,), State())]
    finished: list[tuple[float, Answer]] = []
    floor = -math.inf  # scores only fall, so what lies below this can no longer be among the answers
    for _ in range(longest + 1):
        last, openers = [beam.tokens[-1] for beam in beams], [beam.grammar.opener for beam in beams]
        scores, state, *_ = backend.step(encoded, state, last, openers)
        flat = (scores + np.array([grammar.mask(beam.grammar) + beam.total for beam in beams])).ravel()
        hopeful = np.flatnonzero(flat > max(flat.max() - _HOPELESS, floor))
        grown, parents = [], []
        for index in hopeful[np.argsort(-flat[hopeful], kind="stable")[:width]].tolist():
            (parent, token), total = divmod(index, scores.shape[1]), float(flat[index])
            _, rows, tokens, before = beams[parent]
            rows += (scores[parent],)
            if total <= floor:
                break
            if token == END_ID:
                unread = unread_rows(backend, encoded, state, parent)
                finished.append((total, answer_of(grammar, tokens[1:], np.array(rows), unread)))
                finished = sorted(finished, key=lambda done: -done[0])[:wanted]
                floor = finished[-1][0] if len(finished) == wanted else finished[0][0] - _HOPELESS
            else:
                grown.append(_Hypothesis(total, rows, (*tokens, token), grammar.advance(before, token)))
                parents.append(parent)
        if not grown:
            break
        beams, state = grown, backend.select(state, parents)
    if not (answers := [answer for _, answer in finished if not is_stuck(answer.tokens)]):
        raise UnrenderError(ENDLESS)
    return answers
