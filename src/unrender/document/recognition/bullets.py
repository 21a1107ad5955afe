"""Find the disc, ring, pointer or box that a line begins with, which no font need name and OCR may misread.

Lengths are in ems.
"""

import numpy as np

from unrender.document.geometry.boxes import Indices, phrases
from unrender.document.ink.pieces import Ink
from unrender.document.ink.region import Region
from unrender.preprocess.ops import Mask

BULLET, _EMPTY, _TICKED = "•", "☐", "☒"
_TOUCHING, _APART = 0.02, 0.2  # gaps to the next ink
_HEIGHTS, _ASPECTS = (0.18, 0.8), (0.8, 1.25)
_TALLEST_BOX, _SQUARE = 1.6, 0.95  # of a box to tick, and its least aspect
_SIDE, _SIDE_PIXELS = 0.8, 2  # the share of such a box's side that is inked, within so many pixels of the edge
_RIM, _TICK = 0.25, 0.05  # the share of its side that is its line, and the share of the rest that a tick inks
_SOLID = 0.72  # the share of its box that a disc fills
_HIGHEST_RING, _RAISED = 0.4, (0.05, 0.3)  # and its height above the baseline
_AXIS, _OFF_SLOPE = (
    0.6,
    0.08,
)  # shares: of its fullest row that a pointer inks, as only the boldest > does; and of its height


def bullet_of(ink: Ink, line: Region) -> tuple[Indices, str] | None:
    """Return its pieces and its sign."""
    first, *rest = phrases(ink.boxes, line.pieces, _TOUCHING * line.size)
    left, top, right, bottom = ink.box(first)
    width, height = (right - left) / line.size, (bottom - top) / line.size
    is_round = _HEIGHTS[0] < height < _TALLEST_BOX and _ASPECTS[0] < width / height < _ASPECTS[1]
    if not (rest and is_round) or first[0] in ink.bars:
        return None
    inked, rim = ink.owners[top:bottom, left:right] >= 0, max(round(_RIM * (right - left)), 1)
    sides = (inked.mean(axis) > _SIDE for axis in (0, 1))
    is_frame = all(is_side[:_SIDE_PIXELS].any() and is_side[-_SIDE_PIXELS:].any() for is_side in sides)
    is_apart, inside = ink.box(rest[0])[0] - right > _APART * line.size, inked[rim:-rim, rim:-rim]
    if is_frame and width / height > _SQUARE and inside.size and inked.mean() < _SOLID:
        if inside.mean() < _TICK:
            return first, _EMPTY
        if is_apart:  # as no Chinese character in a frame is
            return first, _TICKED
    is_ring = height < _HIGHEST_RING and _RAISED[0] < (line.baseline - bottom) / line.size < _RAISED[1]
    is_shaped = inked.mean() > _SOLID or is_ring or (line.kind == "item" and _is_pointer(inked))
    return (first, BULLET) if len(first) == 1 and height < _HEIGHTS[1] and is_apart and is_shaped else None


def _is_pointer(inked: Mask) -> bool:
    """Whether its upper and its lower edge both run straight from the left corners to the middle of the right side."""
    margins = np.stack([inked.argmax(0), inked[::-1].argmax(0)]) / len(inked)
    off = np.abs(margins - np.linspace(0, 0.5, inked.shape[1])).mean(1)
    return bool(inked.mean(1).max() > _AXIS and off.max() < _OFF_SLOPE)
