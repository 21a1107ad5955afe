"""Cut away the dust around a scanned formula, which the network would read as full stops and accents.

Lengths are in ems, the size of the type.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.preprocess.ink import INKED
from unrender.preprocess.ops import Pixels, runs, trimmed

_LARGEST = 0.3
_APART = 0.5  # the dots of an accent or an ellipsis lie closer to other ink
_REACH = 3.0  # beside the formula, where a full stop may follow a \qquad
_RIM = 2  # pixels that may be too faint to count as ink


class _Box(NamedTuple):
    top: int
    bottom: int
    left: int
    right: int


def despeckle(pixels: Pixels, em: float) -> Pixels:
    """Crop away specks around the formula, but not dots between its symbols. Without any, the same array comes back."""
    islands = list(_islands(pixels < INKED, _APART * em))
    symbols = [box for box in islands if max(box.bottom - box.top, box.right - box.left) > _LARGEST * em]
    if len(symbols) in (0, len(islands)):
        return pixels
    body, reach = _around(symbols), _REACH * em
    level = [box for box in islands if box.top < body.bottom + _RIM and box.bottom > body.top - _RIM]
    kept = [box for box in level if box.left < body.right + reach and box.right > body.left - reach]
    if len(kept) == len(islands):
        return pixels
    top, bottom, left, right = _around(kept)
    return trimmed(pixels[max(top - _RIM, 0) : bottom + _RIM, max(left - _RIM, 0) : right + _RIM])


def _islands(inked: NDArray[np.bool_], gap: float) -> Iterator[_Box]:
    """Cut along blank rows and columns that are wider than `gap`, and then within each piece, until none is left."""
    pieces = [_Box(0, len(inked), 0, inked.shape[1])]
    while pieces:
        top, bottom, left, right = pieces.pop()
        piece = inked[top:bottom, left:right]
        rows, columns = runs(piece.max(1), gap), runs(piece.max(0), gap)
        if len(rows) > 1:
            pieces += [_Box(top + start, top + end, left, right) for start, end in rows]
        elif rows:
            parts = [_Box(top + rows[0][0], top + rows[0][1], left + start, left + end) for start, end in columns]
            if len(parts) > 1:
                pieces += parts
            else:
                yield parts[0]


def _around(boxes: list[_Box]) -> _Box:
    tops, bottoms, lefts, rights = zip(*boxes, strict=True)
    return _Box(min(tops), max(bottoms), min(lefts), max(rights))
