"""Feed an answer to the decoder again, to see its attention, which the search does not keep."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from unrender.runtime.backend import Backend, Encoded, Step


def replay_steps(backend: Backend, encoded: Encoded, tokens: Sequence[str]) -> Iterator[tuple[int, int, Step]]:
    """Yield each token's id, that of the construct around it, and the step that scored it."""
    numbers, state = list(map(backend.grammar.vocabulary.index, tokens)), encoded.state
    for last, number, opener in zip([0, *numbers], numbers, backend.grammar.openers(numbers) or [], strict=False):
        step = backend.step(encoded, state, [last], [opener])
        state = step.state
        yield number, opener, step


def attended_cells(step: Step) -> NDArray[np.int64]:
    """List the cell to which each of a step's weights belongs."""
    return (step.opened[:, None] * step.weights.shape[1] + np.arange(step.weights.shape[1])).ravel()
