"""Go back for rows that the search left unread.

The network must open a table before it reads the first row, and may not yet have seen the second. Once it has missed
that turn, it cannot write the other rows. So the search is run again, and made to take the likeliest such turns.
"""

import contextlib
import math

import numpy as np

from unrender.errors import UnrenderError
from unrender.greedy import Trail, greedy_search
from unrender.latex.grammar import Grammar, State
from unrender.model import Encoded, Model
from unrender.search import END, Answer

_FEWEST_UNREAD = 8  # cells that could be a row of a script
_TRIES = 3  # for each turn
_MOST_TURNS = 3
_HOPELESS = -10.0  # a turn's log-probability
_DOUBT, _DOUBT_PER_CELL = 1.5, 0.04  # that what is newly read may add; half a line of text adds more


def with_detours(model: Model, encoded: Encoded, longest: int, trail: Trail) -> Answer | None:
    """None if no turn helps."""
    while len(trail.forced) < _MOST_TURNS and (further := _detour(model, encoded, longest, trail)):
        trail = further
    return _as_decided(trail) if trail.forced else None


def _detour(model: Model, encoded: Encoded, longest: int, trail: Trail) -> Trail | None:
    """A trail with one more turn, which reads a good deal more and finds it legible."""
    if len(trail.answer.unread) < _FEWEST_UNREAD:
        return None
    before = sum(_as_decided(trail).scores)
    for step, token in _turns(model.grammar, trail):
        with contextlib.suppress(UnrenderError):
            other = greedy_search(model, encoded, longest, {**trail.forced, step: token})
            gain = len(trail.answer.unread) - len(other.answer.unread)
            doubt = before - sum(_as_decided(other).scores)
            if gain >= max(_FEWEST_UNREAD, len(trail.answer.unread) / 4) and doubt < _DOUBT + _DOUBT_PER_CELL * gain:
                return other
    return None


def _turns(grammar: Grammar, trail: Trail) -> list[tuple[int, int]]:
    """The steps at which a table or a row came nearest to being begun, each with its token."""
    state, odds = State(), np.where(grammar.begins_row, trail.scores, np.float32(-np.inf))
    for step, token in enumerate([*trail.tokens, END]):
        is_open = step > max(trail.forced, default=-1) and not grammar.begins_row[token]
        odds[step] += grammar.mask(state) if is_open else -np.inf
        state = grammar.advance(state, token)
    steps = np.argsort(-odds.max(1), kind="stable")[:_TRIES].tolist()
    return [(step, int(odds[step].argmax())) for step in steps if odds[step].max() > _HOPELESS]


def _as_decided(trail: Trail) -> Answer:
    """The ink speaks for a forced turn as the network speaks against it, so it counts as an even chance."""
    scores = [math.log(0.5) if step in trail.forced else score for step, score in enumerate(trail.answer.scores)]
    return trail.answer._replace(scores=scores)
