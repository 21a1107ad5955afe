"""Free a display of the dots that lead to its number."""

from itertools import takewhile

import numpy as np

from unrender.document.geometry.boxes import phrases
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region

_DOT, _BETWEEN_DOTS, _FEWEST_DOTS = 0.25, 0.3, 4  # ems, ems and a count


def without_leader(page: LabelledInk, display: Region) -> Region:
    """Drop the well-spaced dots at the end of a numbered display, if they are more than an ellipsis has."""
    parts = phrases(page.ink.boxes, display.pieces, _BETWEEN_DOTS * display.size)
    sides = [np.ptp(np.reshape(page.ink.box(part), (2, 2)), axis=0).max() for part in parts]
    dots = len(list(takewhile(lambda side: side < _DOT * display.size, reversed(sides[1:]))))
    return page.region("display", np.concatenate(parts[:-dots])) if dots >= _FEWEST_DOTS else display
