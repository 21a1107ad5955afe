"""Dropped capitals, which stand beside a paragraph's first lines and begin its first word."""

from dataclasses import replace
from operator import attrgetter

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region

# Lengths are in ems.
_CAPITAL = 0.68  # the height of one
_TALL, _TALLEST, _NARROWEST = 1.5, 6.5, 0.55  # a bracket is narrower
_LEVEL, _NEAR = 0.35, 1.2
_FEWEST_PIECES = 12  # in each line beside it


def with_drop_caps(page: LabelledInk, column: list[Region]) -> list[Region]:
    """Give each dropped capital to the first of its lines, from whichever it was found in."""
    for holder in [region for region in column if region.role in ("text", "heading", "display", "figure")]:
        initial = _tall_first(page, holder, page.em)
        if not len(initial) or holder not in column:
            continue
        _, top, right, bottom = box = page.ink.box(initial)
        rest = np.setdiff1d(holder.pieces, initial)
        others = [other for other in column if other is not holder]
        without = others + ([page.region(holder.role, rest)] if len(rest) else [])
        lines = sorted(
            (line for line in without if top < line.baseline < bottom + _LEVEL * page.em), key=attrgetter("baseline")
        )
        if len(lines) > 1 and all(_is_prose_after(page, line, right) for line in lines):
            first = lines[0]
            if abs(first.box[1] - top) < _LEVEL * page.em and abs(lines[-1].baseline - bottom) < _LEVEL * page.em:
                raised = replace(first, drop_cap=Region("text", initial, box, (bottom - top) / _CAPITAL, bottom))
                column = sorted((raised if line is first else line for line in without), key=_middle)
    return column


def _tall_first(page: LabelledInk, region: Region, em: float) -> Indices:
    first = region.pieces[np.argsort(page.ink.boxes[region.pieces, 0])[:1]]
    left, top, right, bottom = page.ink.box(first)
    return first if _TALL < (bottom - top) / em < _TALLEST and right - left > _NARROWEST * em else first[:0]


def _is_prose_after(page: LabelledInk, line: Region, edge: int) -> bool:
    is_next = -_LEVEL * page.em < line.box[0] - edge < _NEAR * page.em
    return is_next and line.role in ("text", "heading") and len(line.pieces) >= _FEWEST_PIECES


def _middle(region: Region) -> int:
    return region.box[1] + region.box[3]
