"""Go back for rows that the search left unread.

The network must open a table before it reads the first row, and may not yet have seen the second. Once it has missed
that turn, it cannot write the other rows. So the search is run again, and made to take the likeliest such turns.
"""

import contextlib
import math

import numpy as np

from unrender.errors import UnrenderError
from unrender.greedy import Path, greedy_search
from unrender.latex.grammar import Grammar, State
from unrender.model import Encoded, Model
from unrender.search import END, Answer

FEWEST_UNREAD = 8  # cells that could be a row of a script
_TRIES = 3  # for each turn
_MOST_TURNS = 3
_HOPELESS = -10.0  # a turn's log-probability
_DOUBT, _DOUBT_PER_CELL = 1.5, 0.04  # that what is newly read may add; half a line of text adds more


def with_detours(model: Model, encoded: Encoded, longest: int) -> Answer | None:
    """None if no turn helps."""
    path = greedy_search(model, encoded, longest)
    while len(path.forced) < _MOST_TURNS and (further := _detour(model, encoded, longest, path)):
        path = further
    return _as_decided(path) if path.forced else None


def _detour(model: Model, encoded: Encoded, longest: int, path: Path) -> Path | None:
    """A path with one more turn, which reads a good deal more and finds it legible."""
    if len(path.answer.unread) < FEWEST_UNREAD:
        return None
    before = sum(_as_decided(path).scores)
    for step, token in _turns(model.grammar, path):
        with contextlib.suppress(UnrenderError):
            other = greedy_search(model, encoded, longest, {**path.forced, step: token})
            gain = len(path.answer.unread) - len(other.answer.unread)
            doubt = before - sum(_as_decided(other).scores)
            if gain >= max(FEWEST_UNREAD, len(path.answer.unread) / 4) and doubt < _DOUBT + _DOUBT_PER_CELL * gain:
                return other
    return None


def _turns(grammar: Grammar, path: Path) -> list[tuple[int, int]]:
    """The steps at which a table or a row came nearest to being begun, each with its token."""
    state, odds = State(), np.where(grammar.begins_row, path.scores, np.float32(-np.inf))
    for step, token in enumerate([*path.tokens, END]):
        is_open = step > max(path.forced, default=-1) and not grammar.begins_row[token]
        odds[step] += grammar.mask(state) if is_open else -np.inf
        state = grammar.advance(state, token)
    steps = np.argsort(-odds.max(1), kind="stable")[:_TRIES].tolist()
    return [(step, int(odds[step].argmax())) for step in steps if odds[step].max() > _HOPELESS]


def _as_decided(path: Path) -> Answer:
    """The ink speaks for a forced turn as the network speaks against it, so it counts as an even chance."""
    scores = [math.log(0.5) if step in path.forced else score for step, score in enumerate(path.answer.scores)]
    return path.answer._replace(scores=scores)
