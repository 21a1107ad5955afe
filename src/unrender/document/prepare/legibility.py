"""How well a page reads as it lies, by a few of its lines."""

import numpy as np

from unrender.document.geometry.boxes import members
from unrender.document.ink.labelled import LabelledInk
from unrender.runtime.line_network import ABOVE, BELOW, OTHER, read_line

_LINES = 8
_LONGEST = 30  # heights of each line that are read
_SURE = 0.95


def legibility(page: LabelledInk) -> float:
    """The share of the letters and digits in its longest lines that the line network is sure of."""
    characters = []
    for pieces in sorted(members(np.arange(len(page.ink)), page.lines), key=len)[-_LINES:]:
        line = page.region("text", pieces)
        top, bottom = (max(round(line.baseline + offset * line.size), 0) for offset in (-ABOVE, BELOW))
        if (ink := page.ink.darkness[top:bottom, line.box[0] : line.box[2]][:, : _LONGEST * (bottom - top)]).size:
            characters += [read for read in read_line(255 - ink) if read.text.isalnum() or read.text == OTHER]
    return sum(read.probability > _SURE and read.text != OTHER for read in characters) / max(len(characters), 1)
