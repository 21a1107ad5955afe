"""Close the gaps in a table's dashed lines, whose dashes and crossings would pass for signs. Lengths are in ems."""

from collections.abc import Iterator

import numpy as np

from unrender.document.ink.pieces import Ink, cut_ink, type_size
from unrender.preprocess.components import Integers
from unrender.preprocess.ops import Mask, runs

_THICKEST, _WIDEST_GAP, _SHORTEST = 0.2, 0.3, 3.0
_FEWEST, _MOSTLY = 8, 0.6  # dashes in a line, and their least share of its pieces
_SOLID = 0.7  # the share of its box that a dash fills, and few letters do
_MOST_WALLS = 0.15  # the share of the columns from the first wall to the last; more are a shading's dots


def with_dashes_closed(ink: Ink) -> Ink:
    """Level lines are closed only where they cross an upright one."""
    darkness, owners, boxes = ink.darkness, ink.owners, ink.boxes
    em = type_size(boxes[ink.areas < _SOLID * (boxes[:, 2:] - boxes[:, :2]).prod(1)])
    walls = list(_lines(owners.T, boxes[:, [1, 0, 3, 2]], em))
    columns = sorted({column for column, _ in walls})
    if not walls or len(columns) > _MOST_WALLS * (columns[-1] - columns[0]) + 2 * _THICKEST * em:
        return ink
    is_wall: Mask = np.zeros(darkness.shape, np.bool_)
    for column, rows in walls:
        is_wall[rows, column] = True
    closed, shade = darkness.copy(), np.median(darkness[is_wall & (owners >= 0)])
    closed[is_wall & (owners < 0)] = shade
    for row, stretch in _lines(owners, boxes, em):
        if is_wall[row, stretch].any():
            closed[row, stretch][owners[row, stretch] < 0] = shade
    return cut_ink(closed)


def _lines(owners: Integers, boxes: Integers, em: float) -> Iterator[tuple[int, slice]]:
    """Yield each row of pixels of the level ones, and its columns."""
    left, top, right, bottom = boxes.T
    is_dash = (bottom - top < _THICKEST * em) & (right - left >= bottom - top - 1)
    counts = np.cumsum(np.bincount(top[is_dash], minlength=len(owners) + 1))
    counts -= np.cumsum(np.bincount(bottom[is_dash], minlength=len(owners) + 1))
    for row in np.flatnonzero(counts >= _FEWEST).tolist():
        inked = np.flatnonzero(owners[row] >= 0)
        for first, last in runs(np.diff(inked) < _WIDEST_GAP * em):
            if inked[last] - inked[first] > _SHORTEST * em:
                dashes = is_dash[np.unique(owners[row, inked[first : last + 1]])]
                if dashes.sum() >= max(_FEWEST, _MOSTLY * len(dashes)):
                    yield row, slice(inked[first], inked[last] + 1)
