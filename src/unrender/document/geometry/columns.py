"""Find a page's columns, in the order in which they are read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Indices, Marks

# Lengths are in ems.
_NARROWEST = 5.0  # of a line that speaks for a column; a list's marks and equation numbers are narrower
_WIDE = 2.2  # a narrower gutter counts for less: it may be the spaces after some sentences
_BREAK = 1.0
_BY_CHANCE = 2  # lines
_EDGES_TO_EM = 4  # places at which the right column may begin


class Gutter(NamedTuple):
    """What counts as one."""

    beside: float  # the least height over which it has lines on both sides
    overhang: tuple[float, float]  # by which a line may reach to the left, and to the right, of the right column's edge


PLAIN = Gutter(2.8, (0.3, -0.3))  # one that outweighs whatever else is known of the lines
LIKELY = Gutter(1.3, (2.0, 1.0))


def find_columns(boxes: Indices, is_text: Marks, em: float, gutter: Gutter) -> list[Indices]:
    """List the boxes of each column; what spans several is a column too.

    It cuts at the gutter that has the most lines on both sides, into what lies above, left, right and below, and then
    cuts each of those. Of two boxes side by side, one must be text to count.
    """
    parts = _best_cut(boxes, is_text, em, gutter) if len(boxes) > 1 else None
    if parts is None:
        return [np.arange(len(boxes))] if len(boxes) else []
    sides = (np.flatnonzero(parts == part) for part in range(4))
    return [side[column] for side in sides for column in find_columns(boxes[side], is_text[side], em, gutter)]


def _best_cut(boxes: Indices, is_text: Marks, em: float, gutter: Gutter) -> Indices | None:
    """Say for each box whether it is above (0), left (1), right (2) or below (3). None if there is no gutter."""
    left, top, right, bottom = boxes.T
    wide = np.flatnonzero(right - left > _NARROWEST * em)
    heights = np.minimum(bottom[wide, None], bottom[wide]) - np.maximum(top[wide, None], top[wide])
    is_beside = (heights > 0) & (right[wide, None] <= left[wide]) & (is_text[wide, None] | is_text[wide])
    (first, second), heights = wide[np.array(is_beside.nonzero())], heights[is_beside]
    heights = heights * np.minimum((left[second] - right[first]) / (_WIDE * em), 1)
    middles, best, most = (top + bottom) / 2, None, gutter.beside * em
    for edge in np.unique(left[second] // (em / _EDGES_TO_EM)) * (em / _EDGES_TO_EM):
        crosses = (left < edge - gutter.overhang[0] * em) & (right > edge + gutter.overhang[1] * em)
        is_left, stretch = left + right < 2 * edge, np.searchsorted(np.sort(middles[crosses]), middles)
        across = is_left[first] & ~is_left[second] & ~crosses[first] & ~crosses[second]
        across &= stretch[first] == stretch[second]
        totals = np.bincount(stretch[first][across], heights[across], 1)
        lines = wide[is_text[wide] & ~crosses[wide] & (stretch[wide] == totals.argmax())]
        if totals.any():
            totals[totals.argmax()] += em * _interleaved(middles[lines], is_left[lines])
        if totals.max() > most:
            best, most = ((stretch == totals.argmax()) & ~crosses, is_left), totals.max()
    if best is None:
        return None
    within, is_left = best
    is_left = is_left & ~_hanging(boxes, within & is_left, within & ~is_left, em)
    is_above = middles <= middles[within].min()
    if (~within & ~is_above).any():
        within &= ~_lead_in(top, bottom, within & is_left, bottom[within & ~is_left].max(), em)
    return np.where(within, np.where(is_left, 1, 2), np.where(is_above, 0, 3))


def _hanging(boxes: Indices, is_left: Marks, is_right: Marks, em: float) -> Marks:
    """Mark the numbers of a list that hang out of the right column, beyond where the left one's lines end."""
    left, top, right, bottom = boxes.T
    is_wide = right - left > _NARROWEST * em
    ends = np.sort(right[is_left & is_wide])
    if len(ends) <= _BY_CHANCE or ends[-1] - ends[-1 - _BY_CHANCE] > em:
        return np.zeros_like(is_left)
    is_level = (top[:, None] < bottom[is_right]) & (bottom[:, None] > top[is_right])
    is_before = is_level & (left[is_right] - right[:, None] < _WIDE * em)
    return is_left & (left > ends[-1]) & is_before.any(1)


def _interleaved(middles: NDArray[np.float64], is_left: Marks) -> int:
    """Count the lines on the emptier side of a gutter, if they are too many for chance. Few may be level with any."""
    if is_left.all() or not is_left.any():
        return 0
    left, right = middles[is_left], middles[~is_left]
    shared = (middles >= max(left.min(), right.min())) & (middles <= min(left.max(), right.max()))
    return max(int(min((shared & is_left).sum(), (shared & ~is_left).sum())) - _BY_CHANCE, 0)


def _lead_in(top: Indices, bottom: Indices, is_left: Marks, end: int, em: float) -> Marks:
    """Mark what follows a break beneath both columns, such as the heading of the wide text after them."""
    for start in np.sort(top[is_left & (top > end)]):
        if (before := is_left & (top < start)).any() and start - bottom[before].max() > _BREAK * em:
            return top >= start
    return np.zeros_like(is_left)
