"""The paper's measure: do two pictures show the same columns of pixels?"""

import numpy as np
from numpy.typing import NDArray

from unrender.preprocess.ops import Pixels

INK = 128
_DIFFERENT_PIXELS = 5
_MISSED_COLUMNS = 5


def match(gold: Pixels, predicted: Pixels, ignore_blank: bool = False) -> bool:
    """Match, or with `ignore_blank` Match-ws, of two cropped 200 dpi pictures."""
    if np.array_equal(gold, predicted):
        return True
    height = max(len(gold), len(predicted))
    first, second = (_columns(picture, height, ignore_blank) for picture in (gold, predicted))
    differing = first.sum(1)[:, None] + second.sum(1) - 2 * first @ second.T
    return _longest_miss(differing < _DIFFERENT_PIXELS) < _MISSED_COLUMNS


def _columns(picture: Pixels, height: int, ignore_blank: bool) -> NDArray[np.float32]:
    ink = np.pad(picture <= INK, ((0, height - len(picture)), (0, 0))).T
    return (ink[ink.any(axis=1)] if ignore_blank else ink).astype(np.float32)


def _longest_miss(equal: NDArray[np.bool_]) -> int:
    """Align by edit distance; return the most gold columns in one block of unequal columns."""
    rows, columns = equal.shape
    # A prefix pair's edit distance is i + j less what pairing columns saves: 2 for equal ones, 1 for others.
    gains, saved = equal.astype(np.int32) + 1, np.zeros((rows + 1, columns + 1), np.int32)
    for gain, above, above_left, row in zip(gains, saved[:-1, 1:], saved[:-1, :-1], saved[1:, 1:], strict=True):
        np.maximum.accumulate(np.maximum(above, above_left + gain), out=row)
    i, j, block, longest = rows, columns, 0, 0
    while i:
        if j and equal[i - 1, j - 1] and saved[i, j] == saved[i - 1, j - 1] + 2:
            i, j, block = i - 1, j - 1, 0
        elif j and saved[i, j] == saved[i, j - 1]:
            j -= 1
        else:
            j -= bool(j and saved[i, j] == saved[i - 1, j - 1] + 1)
            i, block = i - 1, block + 1
            longest = max(longest, block)
    return longest
