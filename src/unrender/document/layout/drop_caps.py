"""Dropped capitals, which stand beside a paragraph's first lines and begin its first word.

They are taken out before anything is ordered, since a line that held one would seem as tall as the paragraph.
"""

from dataclasses import replace

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.model.box import PixelBox, around

# Lengths are in ems.
_CAPITAL = 0.68  # the height of one
_TALL, _TALLEST, _NARROWEST = 1.5, 6.5, 0.55  # a bracket is narrower
_LEVEL, _NEAR, _CLEAR = 0.35, 1.2, 0.7  # the last is to its left
_FEWEST_PIECES = 12  # in each line beside it


def without_drop_caps(page: LabelledInk, lines: list[Region]) -> tuple[list[Region], list[Region]]:
    """Return the lines without them, and the capitals."""
    capitals = []
    for holder in lines.copy():
        if not len(initial := _tall_first(page, holder)):
            continue
        box, rest = page.ink.box(initial), np.setdiff1d(holder.pieces, initial)
        kept = [page.region(holder.role, rest)] if len(rest) else []
        without = [line for line in lines if line is not holder] + kept
        if _is_dropped(page, box, without):
            capitals.append(Region("text", initial, box, (box[3] - box[1]) / _CAPITAL, box[3]))
            lines = without
    return lines, capitals


def with_drop_caps(page: LabelledInk, regions: list[Region], capitals: list[Region]) -> list[Region]:
    """Give each to the line that it begins."""
    for capital in capitals:
        beside = (line for line in _level_with(page, capital.box, regions) if _is_prose_after(page, line, capital.box))
        first = min(beside, key=lambda line: line.baseline, default=None)
        regions = [replace(region, drop_cap=capital) if region is first else region for region in regions]
    return regions


def _tall_first(page: LabelledInk, line: Region) -> Indices:
    first = line.pieces[np.argsort(page.ink.boxes[line.pieces, 0])[:1]]
    left, top, right, bottom = page.ink.box(first)
    return first if _TALL < (bottom - top) / page.em < _TALLEST and right - left > _NARROWEST * page.em else first[:0]


def _is_dropped(page: LabelledInk, box: PixelBox, regions: list[Region]) -> bool:
    lines = sorted(_level_with(page, box, regions), key=lambda line: line.baseline)
    if len(lines) < 2 or not all(_is_prose_after(page, line, box) for line in lines):
        return False
    return max(abs(lines[0].box[1] - box[1]), abs(lines[-1].baseline - box[3])) < _LEVEL * page.em


def _level_with(page: LabelledInk, box: PixelBox, regions: list[Region]) -> list[Region]:
    """List those that stand close beside a box, on either side. A crumb of the capital may lie within it."""
    left, top, right, bottom = np.add(box, np.multiply((-_CLEAR, 0, _NEAR, _LEVEL), page.em)).tolist()
    near = (line for line in regions if line.box[0] < right and line.box[2] > left and top < line.baseline < bottom)
    return [line for line in near if line.role not in ("rule", "speck") and around([box, line.box]) != box]


def _is_prose_after(page: LabelledInk, line: Region, box: PixelBox) -> bool:
    is_next = line.box[0] > box[2] - _LEVEL * page.em
    return is_next and line.role in ("text", "heading") and len(line.pieces) >= _FEWEST_PIECES
