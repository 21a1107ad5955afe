"""The default search: the likeliest token that the grammar allows, again and again.

One call of a graph holds the whole loop, so Python does little and other threads can run. The graph does not know
the grammar. Where it breaks a rule, which is rare, it is called again from that place with a token that does not.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from unrender.decoding.hypothesis import END_ID, Answer, answer_of
from unrender.decoding.repetition import ENDLESS, is_stuck
from unrender.errors import UnrenderError
from unrender.latex.grammar import State
from unrender.latex.tokens import MAX_TOKENS
from unrender.runtime.backend import Encoded, Floats
from unrender.runtime.onnx_model import OnnxModel

_STRIDE = 150  # steps in one call, which bounds the work that a broken rule wastes
_MOST_SPACES = 8  # in a row; in a gap that is wider than it can see, the network may never stop


class GreedyTrace(NamedTuple):
    answer: Answer
    tokens: list[int]
    scores: Floats  # a row for each token and for the end
    forced: Mapping[int, int]


def greedy_search(
    model: OnnxModel, encoded: Encoded, longest: int = MAX_TOKENS, forced: Mapping[int, int] | None = None
) -> GreedyTrace:
    """`forced` gives the token to take at some steps, whatever its score."""
    grammar, syntax, state, forced = model.grammar, State(), encoded.state, forced or {}
    tokens: list[int] = []
    rows: list[Floats] = []
    token, spaces = END_ID, 0
    while (room := longest + 1 - len(tokens)) > 0:
        turns = [step + 1 - len(tokens) for step in forced if step >= len(tokens)]
        run = model.run_greedily(encoded.memory, state, token, syntax.stack(), min(room, _STRIDE, *turns))
        for step, likeliest in enumerate(run.scores.argmax(1).tolist()):
            mask = grammar.mask(syntax)
            if likeliest == END_ID and mask[END_ID]:  # all is read, so whatever else it wrote would be made up
                mask = grammar.closers(syntax)
            elif spaces >= _MOST_SPACES:
                mask = np.where(grammar.is_space, np.float32(-np.inf), mask)
            token = forced.get(len(tokens), int((run.scores[step] + mask).argmax()) if mask[likeliest] else likeliest)
            if token == END_ID:
                scores = np.concatenate([*rows, run.scores[: step + 1]])
                unread = model.unread(encoded, run.state(step), 0)
                answer = answer_of(grammar, tokens, scores, unread)
                if is_stuck(answer.tokens):
                    raise UnrenderError(ENDLESS)
                return GreedyTrace(answer, tokens, scores, forced)
            tokens.append(token)
            syntax, spaces = grammar.advance(syntax, token), spaces + 1 if grammar.is_space[token] else 0
            if token != likeliest:
                break
        rows.append(run.scores[: step + 1].copy())  # or the states of a whole run stay in memory
        state = run.state(step)
    raise UnrenderError(ENDLESS)
