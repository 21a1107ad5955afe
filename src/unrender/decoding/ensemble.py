"""Let one search read several views of a formula."""

from collections.abc import Sequence

import numpy as np

from unrender.runtime.backend import Decoder, DecoderState, Encoded, Floats, Step


def joined(views: Sequence[Encoded]) -> Encoded:
    """Make the views one, for an `Ensemble`. Its cells are the first view's."""
    return views[0]._replace(memory=views, state=[view.state for view in views])


class Ensemble:
    """A decoder whose probabilities are the geometric mean of those in each view."""

    def __init__(self, decoder: Decoder) -> None:
        self.grammar, self._decoder = decoder.grammar, decoder

    def step(self, encoded: Encoded, state: DecoderState, tokens: list[int], openers: list[int]) -> Step:
        steps = [self._decoder.step(*view, tokens, openers) for view in zip(encoded.memory, state, strict=True)]
        scores = np.mean([step.scores for step in steps], axis=0)
        scores -= np.log(np.exp(scores).sum(1, keepdims=True))
        return steps[0]._replace(scores=scores, state=[step.state for step in steps])

    def select(self, state: DecoderState, beams: list[int]) -> DecoderState:
        return [self._decoder.select(own, beams) for own in state]

    def coverage(self, state: DecoderState) -> Floats | None:
        return self._decoder.coverage(state[0])
