"""Free the letters that touch a rule, as an exponent touches a table's line or a descender an underline."""

from dataclasses import replace

import numpy as np

from unrender.document.ink.pieces import Ink
from unrender.preprocess.components import connected_components
from unrender.preprocess.ops import bounds

_SHORTEST = 6.0  # ems, of a rule
_LETTER = (0.25, 1.3)  # the least and the greatest height of one, in ems
_NARROWEST_LETTER = 0.15  # ems
_LOWEST_WALL = 1.4  # ems, of a cell or a box; no letter's stem is so tall
_SOLID = 0.8  # the least share of its box that a wall between two rules fills
_STRAIGHT = 0.97  # the share of its piece's width or height that a rule covers


def with_rules_detached(ink: Ink) -> Ink:
    """Make a piece of its own of each letter that hangs on a level rule. No pixel changes."""
    widths, heights = (ink.boxes[:, 2:] - ink.boxes[:, :2]).T
    ruled = np.flatnonzero((widths > _SHORTEST * ink.em) & (heights > _LETTER[0] * ink.em))
    if not len(ruled):
        return ink
    owners, boxes, areas = ink.owners.copy(), ink.boxes.tolist(), ink.areas.tolist()
    for piece in ruled:
        left, top, right, bottom = boxes[piece]
        window = owners[top:bottom, left:right]
        mask = window == piece
        is_level, is_upright = (
            mask.mean(1) > _STRAIGHT,
            (mask.mean(0) > _STRAIGHT) & (len(mask) > _LOWEST_WALL * ink.em),
        )
        if not 0 < is_level.mean() < 0.5:
            continue
        parts, part_boxes, part_areas = connected_components(mask & ~is_level[:, None] & ~is_upright)
        for index, (x0, y0, x1, y1) in enumerate(part_boxes.tolist()):
            has_letter_height = _LETTER[0] * ink.em < y1 - y0 < _LETTER[1] * ink.em
            is_wall = (
                y0 > 0
                and is_level[[y0 - 1, y1 % len(mask)]].all()
                and part_areas[index] > _SOLID * (y1 - y0) * (x1 - x0)
            )
            if has_letter_height and not is_wall and _NARROWEST_LETTER * ink.em < x1 - x0 < _SHORTEST * ink.em:
                window[y0:y1, x0:x1][parts[y0:y1, x0:x1] == index] = len(boxes)
                boxes.append([left + x0, top + y0, left + x1, top + y1])
                areas.append(part_areas[index])
                areas[piece] -= part_areas[index]
        rows, columns = bounds(window == piece)
        boxes[piece] = [left + columns.start, top + rows.start, left + columns.stop, top + rows.stop]
    return replace(ink, owners=owners, boxes=np.array(boxes, np.int32), areas=np.array(areas, np.int32))
