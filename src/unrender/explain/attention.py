"""Replay an answer to see where the model looked for each token."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.decoding.replay import attended_cells, replay_steps
from unrender.errors import UnrenderError
from unrender.latex.languages import network_token
from unrender.preprocess.ink import CELL_PX
from unrender.runtime.backend import Backend, Capabilities, Encoded, Floats

Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels of the ink
_FAINT = 0.02
_TWO_LEVELS = ("hierarchical", "sparsemax", "hard")


class TokenAttention(NamedTuple):
    token: str
    probability: float
    shaded: list[tuple[Box, float]]  # the cells with weight
    outlined: list[Box]  # the coarse cells that were opened, or else the likeliest
    coarse_scored: int  # cells, without padding
    fine_scored: int


def replay(backend: Backend, encoded: Encoded, tokens: list[str]) -> list[TokenAttention]:
    """Feed an answer's tokens to the decoder one by one, and record its attention for each."""
    if backend.capabilities.attention == "ctc":
        raise UnrenderError("a CTC model has no attention to show")
    found = []
    own_tokens = list(map(network_token, tokens))
    for token, (number, _, step) in zip(tokens, replay_steps(backend, encoded, own_tokens), strict=False):
        seen = _seen(backend.capabilities, encoded, attended_cells(step), step.weights.ravel())
        found.append(TokenAttention(token, float(np.exp(step.scores[0, number])), *seen))
    return found


def _seen(
    model: Capabilities, encoded: Encoded, cells: NDArray[np.int64], weights: Floats
) -> tuple[list[tuple[Box, float]], list[Box], int, int]:
    attention, block = model.attention, model.block
    span, scored = block if attention == "coarse" else 1, int(encoded.valid[cells].sum())
    corners = encoded.places - (span - 1) / 2
    shaded = [(_box(corners[cells[i]], span), float(weights[i])) for i in np.flatnonzero(weights > _FAINT)]
    if attention == "coarse":
        return shaded, [_box(corners[weights.argmax()], block)], scored, 0
    if attention not in _TWO_LEVELS:
        return shaded, [], 0, scored
    firsts = cells[:: block**2]
    if attention == "hierarchical":
        firsts = firsts[[weights.reshape(len(firsts), -1).sum(1).argmax()]]
    return shaded, [_box(corners[cell], block) for cell in firsts], len(corners) // block**2, scored


def _box(corner: Floats, span: int) -> Box:
    top, left = (round(float(value) * CELL_PX) for value in corner)
    return left, top, left + span * CELL_PX, top + span * CELL_PX
