"""Make one piece of each dotted or dashed line: an answer's line, a leader, or a rule.

An exam paper may have ten times as many dots as letters, so they are found before the size of the type is known.
"""

from collections.abc import Iterator

import numpy as np

from unrender.document.geometry.boxes import Indices, Marks, members
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Ink, Kind, type_size
from unrender.preprocess.ops import runs

_SOLID, _LONGEST_DASH = 0.6, 9  # the least share of a dot's box that is ink; and a dash's length, in its heights
_CLOSE, _WIDEST = 2.6, 10  # the most between the dots of a close line and of any, in their widths
_FEWEST_CLOSE, _FEWEST = 12, 30  # dots; fewer may be those of a formula
_FEWEST_OF_LEADER, _FEWEST_LEADERS, _RAGGED = 5, 3, 1.5  # dots; lines; and steps between the starts of two
_UNEVEN = 0.3  # by how much of the usual step one may differ, beside a pixel
_PATTERN = 2.0  # steps; lines that lie nearer to each other are a shading
_THICKEST = 0.25  # ems


def with_dots_joined(ink: Ink) -> Ink:
    """No pixel changes."""
    if not (lines := _lines(ink)):
        return ink
    is_other = np.ones(len(ink), np.bool_)
    is_other[np.concatenate(lines)] = False
    em, boxes = type_size(ink.boxes[is_other]), np.array([ink.box(line) for line in lines])
    is_kept = (boxes[:, 3] - boxes[:, 1] < _THICKEST * em) & ~_in_pattern(boxes, np.array(list(map(len, lines))))
    if not (is_other.any() and is_kept.any()):
        return ink
    groups = np.arange(len(ink))
    for index in np.flatnonzero(is_kept):
        groups[lines[index]] = len(ink) + index
    kept, numbers = np.unique(groups, return_inverse=True)
    return Ink(
        ink.darkness,
        np.append(numbers, -1).astype(ink.owners.dtype)[ink.owners],
        np.concatenate([ink.boxes, boxes]).astype(ink.boxes.dtype)[kept],
        np.bincount(numbers, ink.areas).astype(ink.areas.dtype),
        em,
        tuple(numbers[list(ink.bars)].tolist()),
        tuple(np.flatnonzero(kept >= len(ink)).tolist()),
    )


def with_dots_as_rules(page: LabelledInk) -> LabelledInk:
    """Only in a display do they stay what they are."""
    rules = [piece for piece in page.ink.dotted if page.labels.kinds[piece] != Kind.DISPLAY]
    return page.with_rules(rules) if rules else page


def _lines(ink: Ink) -> list[Indices]:
    """Fewer dots suffice for the leaders of a table or a list, which end beneath each other and begin apart."""
    if not (found := list(_runs(ink))):
        return []
    left, _, right, _ = np.array([ink.box(line) for line, _ in found]).T
    steps = ((right - left) / [len(line) for line, _ in found])[:, None]
    is_stacked = np.abs(right - right[:, None]) < steps
    is_ragged = (is_stacked & (np.abs(left - left[:, None]) > _RAGGED * steps)).any(1)
    is_leader = is_ragged & (is_stacked.sum(1) >= _FEWEST_LEADERS)
    return [line for (line, is_long), leads in zip(found, is_leader, strict=True) if is_long or leads]


def _runs(ink: Ink) -> Iterator[tuple[Indices, bool]]:
    """Yield each even run of dots, and whether it is long enough to be a line by itself."""
    widths, heights = (ink.boxes[:, 2:] - ink.boxes[:, :2]).T
    is_dot = (ink.areas >= _SOLID * widths * heights) & (heights <= widths + 1) & (widths <= _LONGEST_DASH * heights)
    dots = np.flatnonzero(is_dot)
    # A row's dots have their tops in one row of pixels, or in the next.
    is_crowded = np.bincount(ink.boxes[dots, 1], minlength=len(ink.owners)) >= _FEWEST_OF_LEADER
    rows = np.zeros(len(is_crowded), np.intp)
    for number, (start, end) in enumerate(runs(is_crowded), 1):
        rows[max(start - 1, 0) : end + 1] = number
    dots = dots[rows[ink.boxes[dots, 1]] > 0]
    for row in members(dots, rows[ink.boxes[dots, 1]]):
        row = row[np.argsort(ink.boxes[row, 0])]
        if len(row) >= _FEWEST_OF_LEADER:
            yield from _even_runs(ink, row, float(np.median(widths[row])))


def _even_runs(ink: Ink, row: Indices, width: float) -> Iterator[tuple[Indices, bool]]:
    """Other ink between the dots, such as the digits of a table, makes them no line."""
    steps = np.diff(ink.boxes[row, 0])
    step = float(np.median(steps))
    fewest = _FEWEST_CLOSE if step - width < _CLOSE * width else _FEWEST
    for start, last in runs((np.abs(steps - step) <= _UNEVEN * step + 1) & (step - width < _WIDEST * width)):
        if len(line := row[start : last + 1]) < _FEWEST_OF_LEADER:
            continue
        left, top, right, bottom = ink.box(line)
        if np.isin(ink.owners[top:bottom, left:right], [-1, *line]).all():
            yield line, len(line) >= fewest


def _in_pattern(boxes: Indices, counts: Indices) -> Marks:
    left, top, right, _ = boxes.T
    is_near = np.abs(top - top[:, None]) < _PATTERN * (right - left) / counts
    return np.asarray((is_near & (left < right[:, None]) & (right > left[:, None])).sum(0) > 1)
