"""What reading asks of a model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.preprocess.ink import Ink

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    scale: float  # the size of the type, against 12 pt at 100 dpi
    memory: dict[str, Floats]
    state: list[Floats]
    ink: Ink
    places: Floats  # cells × 2: the row and column of each
    valid: NDArray[np.bool_]  # False for the padding of a coarse cell


class Step(NamedTuple):
    scores: Floats  # beams × tokens: the log-probabilities of the next token
    state: list[Floats]
    weights: Floats  # attention, in blocks of consecutive cells
    opened: NDArray[np.int64]  # the number of each row's block


class GreedyChunk(NamedTuple):
    scores: Floats  # steps × tokens
    state: Callable[[int], list[Floats]]  # after a step
