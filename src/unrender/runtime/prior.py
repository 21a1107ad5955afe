"""What a model's prior over formulas takes as input.

It has a vocabulary of its own, so that it still fits a network that has learnt more tokens.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

EDGE, UNKNOWN = 0, 1  # ids; the first begins, ends and pads a formula


def ids_of(vocabulary: Sequence[str]) -> dict[str, int]:
    return {token: number for number, token in enumerate(vocabulary, UNKNOWN + 1)}


def padded(formulas: Sequence[Sequence[str]], ids: Mapping[str, int]) -> NDArray[np.int64]:
    """Make a row of each formula's ids, between edges."""
    rows = np.full((len(formulas), max(map(len, formulas)) + 2), EDGE, np.int64)
    for row, formula in zip(rows, formulas, strict=True):
        row[1 : len(formula) + 1] = [ids.get(token, UNKNOWN) for token in formula]
    return rows
