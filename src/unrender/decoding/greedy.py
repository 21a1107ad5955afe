"""The default search: the likeliest token that the grammar allows, again and again.

One call of a graph holds the whole loop, so Python does little and other threads can run. The graph does not know
the grammar. Where it breaks a rule, which is rare, it is called again from that place with a token that does not.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from unrender.decoding.coverage import unread_rows
from unrender.decoding.hypothesis import END_ID, Answer, answer_of
from unrender.decoding.repetition import ENDLESS, is_stuck
from unrender.errors import UnrenderError
from unrender.latex.grammar import State
from unrender.latex.tokens import MAX_TOKENS
from unrender.runtime.backend import Backend, Encoded, Floats

_STRIDE, _WARY_STRIDE = 150, 8  # steps in one call: at most, and after a broken rule, since more tend to follow
_MOST_SPACES = 8  # in a row; in a gap that is wider than it can see, the network may never stop


class GreedyTrace(NamedTuple):
    answer: Answer
    tokens: list[int]
    scores: Floats  # a row for each token and for the end
    forced: Mapping[int, int]


def greedy_search(
    backend: Backend, encoded: Encoded, longest: int = MAX_TOKENS, forced: Mapping[int, int] | None = None
) -> GreedyTrace:
    """Find one answer. `forced` gives the token to take at some steps, whatever its score."""
    grammar, syntax, state, forced = backend.grammar, State(), encoded.state, forced or {}
    tokens: list[int] = []
    rows: list[Floats] = []
    token, spaces, stride = END_ID, 0, _STRIDE
    while (room := longest + 1 - len(tokens)) > 0:
        until_forced = [step + 1 - len(tokens) for step in forced if step >= len(tokens)]
        chunk = backend.run_greedily(encoded, state, token, syntax.stack(), min(room, stride, *until_forced))
        for step, likeliest in enumerate(chunk.scores.argmax(1).tolist()):
            mask = grammar.mask(syntax)
            if likeliest == END_ID and mask[END_ID]:  # all is read, so whatever else it wrote would be made up
                mask = grammar.closers(syntax)
            elif spaces >= _MOST_SPACES:
                mask = np.where(grammar.is_space, np.float32(-np.inf), mask)
            token = forced.get(len(tokens), int((chunk.scores[step] + mask).argmax()) if mask[likeliest] else likeliest)
            if token == END_ID:
                scores = np.concatenate([*rows, chunk.scores[: step + 1]])
                unread = unread_rows(backend, encoded, chunk.state(step))
                answer = answer_of(grammar, tokens, scores, unread)
                if is_stuck(answer.tokens):
                    raise UnrenderError(ENDLESS)
                return GreedyTrace(answer, tokens, scores, forced)
            tokens.append(token)
            syntax, spaces = grammar.advance(syntax, token), spaces + 1 if grammar.is_space[token] else 0
            if token != likeliest:
                break
        rows.append(chunk.scores[: step + 1].copy())  # or the states of a whole run stay in memory
        state, stride = chunk.state(step), min(2 * stride if token == likeliest else _WARY_STRIDE, _STRIDE)
        if token == likeliest and is_stuck([grammar.vocabulary[token] for token in tokens]):
            break
    raise UnrenderError(ENDLESS)
