"""Go back for rows that the search left unread.

The network must open a table before it reads the first row, and may not yet have seen the second. Once it has missed
that token, it cannot write the other rows. So the search is run again, with such a token forced where it was likeliest.
"""

import contextlib
import math

import numpy as np

from unrender.decoding.greedy import GreedyTrace, greedy_search
from unrender.decoding.hypothesis import END_ID, Answer
from unrender.errors import UnrenderError
from unrender.latex.grammar import Grammar, State
from unrender.runtime.backend import Backend, Encoded

_FEWEST_UNREAD = 8  # cells that could be a row of a script
_TRIES = 3  # for each forced token
_MOST_FORCED = 3
_HOPELESS = -10.0  # a forced token's log-probability
_DOUBT, _DOUBT_PER_CELL = 1.5, 0.04  # that what is newly read may add; half a line of text adds more


def force_rows(backend: Backend, encoded: Encoded, longest: int, trace: GreedyTrace) -> Answer | None:
    """Search again with tokens forced that begin a table or a row. None if no such token helps."""
    while len(trace.forced) < _MOST_FORCED and (further := _force_one(backend, encoded, longest, trace)):
        trace = further
    return _as_decided(trace) if trace.forced else None


def _force_one(backend: Backend, encoded: Encoded, longest: int, trace: GreedyTrace) -> GreedyTrace | None:
    """Force one more token, if the answer then reads a good deal more and finds it legible."""
    if len(trace.answer.unread) < _FEWEST_UNREAD:
        return None
    before = sum(_as_decided(trace).scores)
    for step, token in _candidates(backend.grammar, trace):
        with contextlib.suppress(UnrenderError):
            other = greedy_search(backend, encoded, longest, {**trace.forced, step: token})
            gain = len(trace.answer.unread) - len(other.answer.unread)
            doubt = before - sum(_as_decided(other).scores)
            if gain >= max(_FEWEST_UNREAD, len(trace.answer.unread) / 4) and doubt < _DOUBT + _DOUBT_PER_CELL * gain:
                return other
    return None


def _candidates(grammar: Grammar, trace: GreedyTrace) -> list[tuple[int, int]]:
    """List the steps at which a table or a row came nearest to being begun, each with its token."""
    state, odds = State(), np.where(grammar.begins_row, trace.scores, np.float32(-np.inf))
    for step, token in enumerate([*trace.tokens, END_ID]):
        is_open = step > max(trace.forced, default=-1) and not grammar.begins_row[token]
        odds[step] += grammar.mask(state) if is_open else -np.inf
        state = grammar.advance(state, token)
    steps = np.argsort(-odds.max(1), kind="stable")[:_TRIES].tolist()
    return [(step, int(odds[step].argmax())) for step in steps if odds[step].max() > _HOPELESS]


def _as_decided(trace: GreedyTrace) -> Answer:
    """Score each forced token as an even chance: the ink speaks for it as the network speaks against it."""
    scores = [math.log(0.5) if step in trace.forced else score for step, score in enumerate(trace.answer.scores)]
    return trace.answer._replace(scores=scores)
