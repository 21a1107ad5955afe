"""From labelled pieces of ink to what a page is laid out in: lines, displays, equation numbers, tables and figures."""

import numpy as np

from unrender.document.grouping import Indices, centred_in, gather, members, phrases
from unrender.document.ink import Kind
from unrender.document.labelled import LabelledInk, Region, Role

_VOTES: dict[Role, list[Kind]] = {
    "text": [Kind.PROSE, Kind.INLINE, Kind.HEADING],
    "display": [Kind.DISPLAY, Kind.NUMBER],
    "figure": [Kind.FIGURE],
    "furniture": [Kind.FURNITURE],
    "rule": [Kind.RULE],
    "speck": [Kind.SPECK],
}

# Lengths are in ems.
_NUMBER_GAP = 0.6
_FIGURE_REACH, _TABLE_REACH = (4.0, 3.0), (30.0, 2.5)
_SMALLEST_FIGURE = 1.6  # less is a bullet, or the mark that ends a proof
_SHORTEST_RULE = 4.0
_LOWEST_PAGE = 18  # a lower picture was cut from a page, and has no running head
_SURE = 0.9
_FEW_PIECES = 3  # of a stray, such as an accent or a limit that was linked to no line


def find_regions(page: LabelledInk) -> list[Region]:
    """Sort a page's ink into regions, in no order. Specks, running heads and page numbers are left out."""
    lines = [page.region(_role(page, own), own) for own in members(np.arange(len(page.ink)), page.lines)]
    lines = _without_furniture(page, _with_strays_adopted(page, lines))
    lines = _gathered(page, _gathered(page, lines, "figure", _FIGURE_REACH), "table", _TABLE_REACH)
    regions = [part for line in lines for part in _without_number(page, line)]
    return [region for region in regions if _counts(page, region)]


def boxes_of(regions: list[Region]) -> Indices:
    return np.array([region.box for region in regions], np.intp).reshape(-1, 4)


def _role(page: LabelledInk, line: Indices) -> Role:
    chances = page.labels.chances[line].mean(0)
    role = max(_VOTES, key=lambda role: chances[_VOTES[role]].sum())
    if role in ("text", "display") and page.labels.in_table[line].mean() > 0.5:
        return "table"
    return "heading" if role == "text" and chances[Kind.HEADING] > chances[Kind.PROSE] else role


def _with_strays_adopted(page: LabelledInk, lines: list[Region]) -> list[Region]:
    """Give each line the few pieces in its box that were linked to none."""
    is_stray = [len(line.pieces) <= _FEW_PIECES and line.box[3] - line.box[1] < 2 * page.em for line in lines]
    strays = [line for line, own in zip(lines, is_stray, strict=True) if own and page.chance(line.pieces, [Kind.SPECK]) < _SURE]
    boxes, is_free = boxes_of(strays), np.ones(len(strays), np.bool_)
    found = []
    for line in (line for line in lines if line not in strays):
        if line.role in ("text", "heading", "display") and (inside := centred_in(line.box, boxes) & is_free).any():
            line = page.joined(line.role, [line, *(strays[index] for index in np.flatnonzero(inside))])
            is_free &= ~inside
        found.append(line)
    return found + [strays[index] for index in np.flatnonzero(is_free)]


def _without_furniture(page: LabelledInk, lines: list[Region]) -> list[Region]:
    """Drop the furniture around the body. What looks like furniture in its midst is text."""
    body = [line for line in lines if line.role in ("text", "display", "table") and len(line.pieces) > _FEW_PIECES]
    if not body or len(page.ink.owners) < _LOWEST_PAGE * page.em:
        inner = (0, 0, *page.ink.owners.shape[::-1])
    else:
        inner = page.joined("text", body).box
    return [
        page.region("text", line.pieces) if line.role == "furniture" else line
        for line in lines
        if line.role != "speck" and (line.role != "furniture" or centred_in(inner, boxes_of([line]))[0])
    ]


def _gathered(page: LabelledInk, lines: list[Region], role: Role, reach: tuple[float, float]) -> list[Region]:
    """Make one region of the parts of each figure or table, and of the short lines and the rules among them."""
    is_running_text = np.array(
        [line.role in ("text", "heading") and line.box[2] - line.box[0] > 10 * line.size for line in lines], np.bool_
    )
    boxes, is_part = boxes_of(lines), np.array([line.role == role for line in lines], np.bool_)
    is_free, found = np.ones(len(lines), np.bool_), []
    for box in gather(boxes[is_part], page.em, reach, boxes[is_running_text]):
        is_within = ((boxes[:, :2] >= np.array(box[:2]) - page.em) & (boxes[:, 2:] <= np.array(box[2:]) + page.em)).all(
            1
        )
        if (inside := centred_in(box, boxes) & is_within & is_free & ~is_running_text).any():
            found.append(page.joined(role, [lines[index] for index in np.flatnonzero(inside)]))
            is_free &= ~inside
    return found + [lines[index] for index in np.flatnonzero(is_free)]


def _without_number(page: LabelledInk, row: Region) -> list[Region]:
    """Cut an equation's number off its row."""
    if row.role not in ("display", "text"):
        return [row]
    parts, numbers = phrases(page.ink.boxes, row.pieces, _NUMBER_GAP * row.size), []
    for end in (0, -1):
        while parts and page.chance(parts[end], [Kind.NUMBER]) > 0.5:
            numbers.append(page.region("number", parts.pop(end)))
    return [page.region(row.role, np.concatenate(parts)), *numbers] if parts else numbers


def _counts(page: LabelledInk, region: Region) -> bool:
    """Whether it is content, or a rule that parts some."""
    width, height = (region.box[2] - region.box[0]) / page.em, (region.box[3] - region.box[1]) / page.em
    if region.role == "rule":
        return width > _SHORTEST_RULE and height < 1
    return region.role != "figure" or max(width, height) > _SMALLEST_FIGURE
