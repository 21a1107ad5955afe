"""Part the lines of tight or blurred print, where a descender has run into a letter beneath. Lengths are in ems."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices, Marks
from unrender.document.ink.finder import label
from unrender.document.ink.labelled import WORDS, LabelledInk
from unrender.document.ink.pieces import Ink, Kind, Labels
from unrender.preprocess.components import connected_components
from unrender.preprocess.ops import Mask, runs

_LOWEST_LETTER, _TALLEST_LETTER = 0.35, 1.1
_TALLEST = 12.0  # of a piece that may be of several lines
_BESIDE, _LEVEL = 4.0, 0.1  # the farthest letters whose baselines count, and the most between two that agree
_LEADING = 0.65, 1.45
_SHORT_OF_BASELINE, _DESCENDER, _SMALL_LETTER = 0.2, 0.24, 0.5
_WIDEST_STEM, _SPACE = 0.26, 0.2
_WIDEST_CAPITAL = 1.4  # times its height
_SURE = 0.9  # that it is a figure or a rule


def with_lines_parted(page: LabelledInk) -> LabelledInk:
    """Cut each piece that lies in two lines of prose. If there is any, no word is then linked to another line's."""
    ink, labels = page.ink, page.labels
    heights = (ink.boxes[:, 3] - ink.boxes[:, 1]) / np.minimum(labels.sizes, page.em)
    is_tall = (heights > _TALLEST_LETTER) & (heights < _TALLEST)
    is_tall &= labels.chances[:, [Kind.FIGURE, Kind.RULE]].sum(1) < _SURE
    is_tall[list(ink.bars)] = False
    letters = np.flatnonzero((heights > _LOWEST_LETTER) & (heights <= _TALLEST_LETTER) & _is_word(labels))
    cuts = {piece: rows for piece in np.flatnonzero(is_tall).tolist() if (rows := list(_waists(page, piece, letters)))}
    if not cuts:
        return page
    labels = label(ink := _cut(ink, cuts))
    drops = np.ptp(labels.baselines[labels.pairs], axis=1) / labels.sizes[labels.pairs].min(1)
    is_across = (drops > _LEADING[0]) & _is_word(labels)[labels.pairs].all(1)
    return LabelledInk(ink, replace(labels, same_line=labels.same_line * ~is_across))


def _is_word(labels: Labels) -> Marks:
    return np.asarray(labels.chances[:, WORDS].sum(1) > 0.5)


def _waists(page: LabelledInk, piece: int, letters: Indices) -> Iterator[int]:
    """Yield the rows of a piece's box at which it passes from one line into the next."""
    left, top, right, bottom = page.ink.boxes[piece].tolist()
    baselines, reach = page.labels.baselines[letters], _BESIDE * page.em
    near = letters[(baselines > top) & (baselines < bottom + _SHORT_OF_BASELINE * page.em)]
    near = near[(page.ink.boxes[near, 2] > left - reach) & (page.ink.boxes[near, 0] < right + reach)]
    if not len(near):
        return
    em, baselines = float(np.median(page.labels.sizes[near])), page.labels.baselines[near] - top
    mask = page.ink.mask_of(piece)
    inked = mask.sum(1)
    strokes = (np.diff(mask.view(np.int8), prepend=0) > 0).sum(1)  # a bracket or a rule has one in each row
    for upper, lower in pairwise(sorted(_commonest(baselines, em))):
        rows = np.arange(round(upper) + 1, min(round(lower - _SMALL_LETTER * em), len(mask) - 1))
        if lower - upper < _LEADING[1] * em and len(rows):
            row = int(rows[np.argmin(inked[rows] + np.abs(rows - upper - _DESCENDER * em) / 2)])
            has_letters = strokes[max(round(upper - _SMALL_LETTER * em), 0) : round(lower)].max() > 1
            beside = near[np.abs(baselines - lower) < _LEADING[0] * em]
            if has_letters and not _may_be_dropped_capital(page.ink, piece, mask[row], beside, em):
                yield row


def _may_be_dropped_capital(ink: Ink, piece: int, waist: Mask, letters: Indices, em: float) -> bool:
    """It begins its lines, and has a thick stem or stands off from the letters of the lower one."""
    (left, top, right, bottom), start = ink.boxes[piece].tolist(), ink.boxes[letters, 0].min()
    stands_off = start - right > _SPACE * em and right - left < _WIDEST_CAPITAL * (bottom - top)
    return start > left and (stands_off or max(end - first for first, end in runs(waist)) > _WIDEST_STEM * em + 1)


def _commonest(baselines: Floats, em: float) -> Iterator[float]:
    """Yield one for each line. Those of the letters beside a bridge stray towards the other line."""
    while len(baselines):
        apart = np.abs(baselines - baselines[:, None]) / em
        best = (apart < _LEVEL).sum(1).argmax()
        yield float(baselines[best])
        baselines = baselines[apart[best] > _LEADING[0]]


def _cut(ink: Ink, cuts: dict[int, list[int]]) -> Ink:
    """A piece's first part keeps its number."""
    owners, boxes, areas = ink.owners.copy(), ink.boxes.tolist(), ink.areas.tolist()
    for piece, rows in cuts.items():
        (left, top, right, _), mask, is_first = boxes[piece], ink.mask_of(piece), True
        for start, end in pairwise([0, *rows, len(mask)]):
            parts, part_boxes, part_areas = connected_components(mask[start:end])
            for index, (box, area) in enumerate(zip(part_boxes + (left, top + start) * 2, part_areas, strict=True)):
                number, is_first = piece if is_first else len(boxes), False
                owners[top + start : top + end, left:right][parts == index] = number
                boxes[number : number + 1], areas[number : number + 1] = [box.tolist()], [area]
    return replace(ink, owners=owners, boxes=np.array(boxes, np.int32), areas=np.array(areas, np.int32))
