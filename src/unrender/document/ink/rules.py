"""Free the letters that touch a rule, as an exponent touches a table's line or a descender an underline.

Lengths are in ems. A rule is known by its long runs of pixels, so it may be a little askew or ragged, or stop short.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unrender.document.ink.pieces import Ink
from unrender.preprocess.components import connected_components, long_runs
from unrender.preprocess.ops import Mask, bounds, min_max_filter

_SHORTEST = 6.0  # of a rule
_LETTER, _NARROWEST_LETTER = (0.25, 1.3), 0.15  # the least and the greatest height of one
_LEVEL_RUN, _UPRIGHT_RUN = 2.0, 1.4  # no letter has so long a stroke
_SOLID = 0.8  # the least share of its box that a wall between two rules fills
_CAPITAL = 0.3  # the least share of its box that a huge bold letter fills, and no table's lines do
_STRAIGHT = 0.97  # the share of its piece's width or height that rules cover, as a radical's bar does not


def with_rules_detached(ink: Ink) -> Ink:
    """Make a piece of its own of each letter that hangs on a rule. No pixel changes."""
    sides = ink.boxes[:, 2:] - ink.boxes[:, :2]
    is_ruled = (sides.max(1) > _SHORTEST * ink.em) & (sides.min(1) > _LETTER[0] * ink.em)
    is_capital = (sides.min(1) > _LEVEL_RUN * ink.em) & (ink.areas > _CAPITAL * sides.prod(1))
    ruled = np.flatnonzero(is_ruled & ~is_capital).tolist()
    if not (letters := {piece: own for piece in ruled if (own := list(_letters(ink.mask_of(piece), ink.em)))}):
        return ink
    owners, boxes, areas = ink.owners.copy(), ink.boxes.tolist(), ink.areas.tolist()

    def box_of(marked: Mask, left: int, top: int) -> list[int]:
        rows, columns = bounds(marked)
        return [left + columns.start, top + rows.start, left + columns.stop, top + rows.stop]

    for piece, own in letters.items():
        left, top, right, bottom = boxes[piece]
        window = owners[top:bottom, left:right]
        for place, letter in own:
            letter &= window[place] == piece
            window[place][letter] = len(boxes)
            boxes.append(box_of(letter, left + place[1].start, top + place[0].start))
            areas.append(letter.sum())
            areas[piece] -= areas[-1]
        boxes[piece] = box_of(window == piece, left, top)
    return replace(ink, owners=owners, boxes=np.array(boxes, np.int32), areas=np.array(areas, np.int32))


def _letters(mask: Mask, em: float) -> Iterator[tuple[tuple[slice, slice], Mask]]:
    """Yield where each lies in a piece's box, and its pixels there. A rule's ragged edge joins none to another."""
    level, upright = long_runs(mask, _LEVEL_RUN * em), long_runs(mask.T, _UPRIGHT_RUN * em).T
    is_rule, is_wide = level | upright, mask.shape[1] > mask.shape[0]
    if (level.any(0) if is_wide else upright.any(1)).mean() < _STRAIGHT or 2 * np.count_nonzero(is_rule) > mask.size:
        return
    parts, boxes, areas = connected_components(mask & ~_grown(is_rule))
    for index, (left, top, right, bottom) in enumerate(boxes.tolist()):
        width, height = right - left + 1, bottom - top + 1
        if _LETTER[0] * em < height < _LETTER[1] * em and _NARROWEST_LETTER * em < width < _SHORTEST * em:
            ends = level[max(top - 2, 0) : top, left:right], level[bottom : bottom + 2, left:right]
            if not (all(end.any() for end in ends) and areas[index] > _SOLID * (width - 1) * (height - 1)):
                place = np.s_[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
                yield place, _grown(parts[place] == index) & ~is_rule[place]


def _grown(marked: Mask) -> Mask:
    return min_max_filter(marked.view(np.uint8), 3, np.maximum) > 0
