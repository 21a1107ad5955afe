"""The default search: the likeliest token that the grammar allows, again and again.

One call of a graph holds the whole loop, so Python does little and other threads can run. The graph does not know
the grammar. Where it breaks a rule, which is rare, it is called again from that place with a token that does not.
"""

import numpy as np

from unrender.errors import UnrenderError
from unrender.latex.grammar import State
from unrender.model import Encoded, Floats, Model
from unrender.search import END, ENDLESS, MAX_TOKENS, Answer, answer_of

_STRIDE = 150  # steps in one call, which bounds the work that a broken rule wastes


def greedy_search(model: Model, encoded: Encoded, longest: int = MAX_TOKENS) -> Answer:
    grammar, syntax, state = model.grammar, State(), encoded.state
    tokens: list[int] = []
    rows: list[Floats] = []
    token = END
    while (room := longest + 1 - len(tokens)) > 0:
        run = model.run_greedily(encoded.memory, state, token, syntax.stack(), min(room, _STRIDE))
        for step, likeliest in enumerate(run.scores.argmax(1).tolist()):
            mask = grammar.mask(syntax)
            if likeliest == END and mask[END]:  # all is read, so whatever else it wrote would be made up
                mask = grammar.closers(syntax)
            token = int((run.scores[step] + mask).argmax()) if mask[likeliest] else likeliest
            if token == END:
                scores = np.concatenate([*rows, run.scores[: step + 1]])
                return answer_of(grammar, tokens, scores, model.unread(encoded, run.state(step), 0))
            tokens.append(token)
            syntax = grammar.advance(syntax, token)
            if token != likeliest:
                break
        rows.append(run.scores[: step + 1].copy())  # or the states of a whole run stay in memory
        state = run.state(step)
    raise UnrenderError(ENDLESS)
