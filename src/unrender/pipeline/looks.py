"""Find where in the image each token of an answer lies, by the network's attention."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from unrender.decoding.replay import attended_cells, replay_steps
from unrender.pipeline.rescale import ScaledInput
from unrender.preprocess.ink import CELL_PX
from unrender.runtime.backend import Backend, Floats

_NEAR = 1.5  # cells from the peak of attention; weight further off is on another character


class Look(NamedTuple):
    centre: Floats  # y and x, in the image's pixels before the zoom
    opener: str  # the token that began the construct around it


def looks(backend: Backend, scaled: ScaledInput, tokens: Sequence[str]) -> Iterator[Look]:
    encoded = scaled.encoded
    assert encoded
    for _, opener, step in replay_steps(backend, encoded, tokens):
        places, weights = encoded.places[attended_cells(step)], step.weights.ravel()
        weights = weights * (np.abs(places - places[weights.argmax()]).max(1) <= _NEAR)
        centre = (weights @ places / weights.sum() + 0.5) * CELL_PX / scaled.zoom + scaled.origin
        yield Look(centre, backend.grammar.vocabulary[opener])
