"""Find the disc, ring or square that a line begins with, which no font need name and OCR may misread.

Lengths are in ems.
"""

from unrender.document.geometry.boxes import Indices, phrases
from unrender.document.ink.pieces import Ink
from unrender.document.ink.region import Region

BULLET = "•"
_TOUCHING, _APART = 0.02, 0.2  # gaps to the next ink
_HEIGHTS, _ASPECTS = (0.18, 0.8), (0.8, 1.25)
_SQUARE = 0.95  # the least aspect of a box to tick
_SIDE, _SIDE_PIXELS = 0.8, 2  # the share of such a box's side that is inked, within so many pixels of the edge
_SOLID = 0.72  # the share of its box that a disc fills
_HIGHEST_RING, _RAISED = 0.4, (0.05, 0.3)  # and its height above the baseline


def bullet_of(ink: Ink, line: Region) -> Indices:
    """Its one piece, or none."""
    first, *rest = phrases(ink.boxes, line.pieces, _TOUCHING * line.size)
    left, top, right, bottom = ink.box(first)
    width, height = (right - left) / line.size, (bottom - top) / line.size
    is_round = _HEIGHTS[0] < height < _HEIGHTS[1] and _ASPECTS[0] < width / height < _ASPECTS[1]
    if not (rest and len(first) == 1 and is_round) or first[0] in ink.bars:
        return first[:0]
    inked = ink.owners[top:bottom, left:right] == first[0]
    sides = (inked.mean(axis) > _SIDE for axis in (0, 1))
    is_frame = all(is_side[:_SIDE_PIXELS].any() and is_side[-_SIDE_PIXELS:].any() for is_side in sides)
    is_square = is_frame and not inked[len(inked) // 2, inked.shape[1] // 2] and width / height > _SQUARE
    is_apart = ink.box(rest[0])[0] - right > _APART * line.size
    is_ring = height < _HIGHEST_RING and _RAISED[0] < (line.baseline - bottom) / line.size < _RAISED[1]
    return first if is_square or (is_apart and (inked.mean() > _SOLID or is_ring)) else first[:0]
