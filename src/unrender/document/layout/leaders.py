"""Free a display of the dots that lead to its number, and a table's cell of those that lead to the next."""

from itertools import takewhile

import numpy as np

from unrender.document.geometry.boxes import Indices, phrases
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region

_DOT, _BETWEEN_DOTS, _FEWEST_DOTS = 0.25, 0.3, 4  # ems, ems and a count
_TO_DOTTED = 2.0  # ems from a dot to a dotted line that it belongs to


def without_leader(page: LabelledInk, display: Region) -> Region:
    """Drop the well-spaced dots at the end of a numbered display, if they are more than an ellipsis has."""
    parts = phrases(page.ink.boxes, display.pieces, _BETWEEN_DOTS * display.size)
    dots = _dots_at_end(page, parts[1:], display.size)
    return page.region("display", np.concatenate(parts[:-dots])) if dots >= _FEWEST_DOTS else display


def before_leader(page: LabelledInk, line: Region) -> Indices:
    """Keep the pieces of a cell's line up to its leader, which may be all of it. An ellipsis is a value, and stays."""
    left, _, right, bottom = page.ink.boxes[list(page.ink.dotted)].T
    is_near = np.maximum(left - line.box[2], line.box[0] - right) < _TO_DOTTED * line.size
    goes_on = (is_near & (np.abs(bottom - line.baseline) < _DOT * line.size)).any()
    parts = phrases(page.ink.boxes, line.pieces, 0)
    if (dots := _dots_at_end(page, parts, line.size)) < (1 if goes_on else _FEWEST_DOTS):
        return line.pieces
    return np.concatenate([line.pieces[:0], *parts[:-dots]])


def _dots_at_end(page: LabelledInk, parts: list[Indices], em: float) -> int:
    sides = (max(right - left, bottom - top) for left, top, right, bottom in map(page.ink.box, reversed(parts)))
    return len(list(takewhile(lambda side: side < _DOT * em, sides)))
