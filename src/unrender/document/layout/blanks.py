"""The blanks to fill in that exam sheets and forms have."""

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Indices, Marks
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region, boxes_of

# Lengths are in ems.
_SHORTEST, _THICKEST = 1.4, 0.22
_ABOVE, _BELOW = 0.2, 0.4  # the baseline, where a blank may lie
_NEAR = 1.0
_LETTER_HEIGHT, _COVERED = 0.7, 0.1  # how far above a blank ink is sought, and the share of it that may have some


def blanks_of(page: LabelledInk, line: Region) -> Indices:
    """Find the rules of a line that lie on its baseline and underline nothing."""
    return line.pieces[_are_blanks(page, page.ink.boxes[line.pieces], line)]


def with_blanks_adopted(page: LabelledInk, regions: list[Region]) -> list[Region]:
    """Give each line of text the blanks that were taken for rules, or for lines of their own."""
    rules = [region for region in regions if region.role == "rule" or is_bar(region)]
    boxes, is_free, found = boxes_of(rules), np.ones(len(rules), np.bool_), []
    for line in (region for region in regions if region not in rules):
        gaps = np.maximum(boxes[:, 0] - line.box[2], line.box[0] - boxes[:, 2])
        if line.role == "text" and (near := is_free & (gaps < _NEAR * line.size)).any():
            adopted = near & _are_blanks(page, boxes, line)
            line = page.joined("text", [line, *(rules[at] for at in np.flatnonzero(adopted))])
            is_free = is_free & ~adopted
        found.append(line)
    return found + [rules[index] for index in np.flatnonzero(is_free)]


def is_bar(region: Region) -> bool:
    left, top, right, bottom = region.box
    return len(region.pieces) == 1 and right - left > _SHORTEST / _THICKEST * (bottom - top)


def _are_blanks(page: LabelledInk, boxes: NDArray[np.integer], line: Region) -> Marks:
    left, top, right, bottom = (boxes - [0, line.baseline, 0, line.baseline]).T / line.size
    found = (right - left > _SHORTEST) & (bottom - top < _THICKEST) & (top > -_ABOVE) & (bottom < _BELOW)
    for index in np.flatnonzero(found):
        start, height, end, _ = boxes[index]
        above = page.ink.owners[max(round(height - _LETTER_HEIGHT * line.size), 0) : max(height - 1, 0), start:end]
        found[index] = (above >= 0).any(0).sum() < min(_COVERED * (end - start), _NEAR * line.size)
    return np.asarray(found)
