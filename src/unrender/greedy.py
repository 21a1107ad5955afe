"""The default search: follow the likeliest tokens to the end, then try again from where the model was least sure.

Each try is one call of a graph that holds the whole loop, so Python does little and other threads can run.
"""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unrender.errors import UnrenderError
from unrender.latex.grammar import Grammar, State
from unrender.model import Encoded, Floats, Model
from unrender.search import END, ENDLESS, MAX_TOKENS, Answer

_RETRIES = 3
_MAX_REGRET = 2.0  # a token whose log-probability is further behind the likeliest is not tried
_SURE = -math.log1p(math.exp(-_MAX_REGRET))  # above this, no other token can be that close
_RIVALS = 2


class _Path(NamedTuple):
    tokens: list[int]
    scores: list[float]
    grammar: State  # after the last token
    state: list[Floats]  # the network's, before the last token

    @property
    def is_finished(self) -> bool:
        return bool(self.tokens) and self.tokens[-1] == END


def greedy_search(model: Model, encoded: Encoded) -> Answer:
    best, floor, order = None, -math.inf, itertools.count()
    waiting = [(0.0, next(order), _Path([], [], State(), encoded.state))]
    tries = 0
    while waiting and tries <= _RETRIES:
        path = heapq.heappop(waiting)[-1]
        if sum(path.scores) <= floor:
            continue
        tries += 1
        for regret, found in _follow(model, encoded, path, floor):
            if not found.is_finished:
                heapq.heappush(waiting, (regret, next(order), found))
            elif (total := sum(found.scores)) > floor:
                best, floor = found, total
    if best is None:
        raise UnrenderError(ENDLESS)
    return Answer([model.grammar.vocabulary[token] for token in best.tokens[:-1]], best.scores)


def _follow(model: Model, encoded: Encoded, path: _Path, floor: float) -> Iterator[tuple[float, _Path]]:
    """Extend `path` until it ends or falls to `floor`. Yield it if it ends, and each close turning with its regret."""
    grammar, (tokens, scores, syntax, state) = model.grammar, path
    longest = min(MAX_TOKENS, 3 * len(encoded.places) + 20)  # a formula has far fewer tokens than cells with ink
    while (slack := sum(scores) - floor) > 0 and len(tokens) <= longest:
        last, steps = tokens[-1] if tokens else END, longest + 1 - len(tokens)
        run = model.run_greedily(encoded.memory, state, last, syntax.stack(), slack, steps)
        likeliest = run.scores.argmax(1)
        for step, (token, score) in enumerate(zip(likeliest.tolist(), run.scores.max(1).tolist(), strict=True)):
            is_refused = grammar.mask(syntax)[token]
            if is_refused or score < _SURE:
                state = run.state(step)
                (token, score), *rivals = _choices(grammar, syntax, run.scores[step])
                for rival, own in rivals:
                    yield score - own, _Path([*tokens, rival], [*scores, own], grammar.advance(syntax, rival), state)
            tokens.append(token)
            scores.append(score)
            syntax = grammar.advance(syntax, token)
            if token == END:
                yield 0.0, _Path(tokens, scores, syntax, state)
                return
            if is_refused:  # the graph went on with another token, so the rest of its run is void
                break
        else:
            return


def _choices(grammar: Grammar, syntax: State, scores: Floats) -> list[tuple[int, float]]:
    """The likeliest token that the grammar allows and its close rivals, each with its log-probability."""
    allowed = scores + grammar.mask(syntax)
    close = np.flatnonzero(allowed >= allowed.max() - _MAX_REGRET)
    ranked = close[np.argsort(-allowed[close], kind="stable")[: _RIVALS + 1]]
    return list(zip(ranked.tolist(), allowed[ranked].tolist(), strict=True))
