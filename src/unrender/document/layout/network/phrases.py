"""Cut a page's ink into what the layout network judges: phrases, and drawings. Lengths are in ems.

A phrase is a run of a line with no wide blank and no rule in it, so it lies in one cell or column.
"""

from collections.abc import Iterator
from statistics import median

import numpy as np

from unrender.document.geometry.boxes import Indices, Marks, members, phrases
from unrender.document.ink.labelled import MATHS, LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.layout.shapes import is_drawing, large_pieces
from unrender.document.text_layer.layer import TextLayer

_WIDEST_SPACE = 0.52
_LONG, _TALL, _THIN = 1.6, 1.15, 0.25  # the least width or height of a rule, and its greatest thickness
_LOWEST_ROW = 0.5
_GLYPHS_OF_PIECE = 6  # the most, where letters touch
_SPECK = 0.35  # the longer side of one is less
MOST_PHRASES = 4000  # of a page; the smallest are left out


def find_phrases(page: LabelledInk, layer: TextLayer | None) -> list[Indices]:
    """List the pieces of each, from left to right. Rules, frames and specks are in none."""
    large, is_rule = large_pieces(page), rules_of(page)
    large = large[page.labels.chances[large][:, MATHS].sum(1) < 0.5]
    is_rule[large] = True
    type_ = np.flatnonzero(~is_rule)
    found = [
        part
        for line in members(type_, page.lines[type_])
        for phrase in _phrases(page, layer, line, _WIDEST_SPACE * median(page.labels.sizes[line].tolist()))
        for part in _between_rules(page, phrase, is_rule)
        if not _is_speck(page, part)
    ]
    found += [np.array([piece]) for piece in large if is_drawing(page, piece)]
    kept = sorted(found, key=lambda phrase: -page.ink.areas[phrase].sum())[:MOST_PHRASES]
    return sorted(kept, key=lambda phrase: page.ink.boxes[phrase[0], 1])


def rules_of(page: LabelledInk) -> Marks:
    """Mark the straight lines that are no part of any formula or word."""
    widths, heights = (page.ink.boxes[:, 2:] - page.ink.boxes[:, :2]).T / page.em
    is_level, is_upright = (widths > _LONG) & (heights < _THIN), (heights > _TALL) & (widths < _THIN)
    is_drawn = page.labels.chances[:, [Kind.RULE, Kind.FIGURE, Kind.SPECK]].sum(1) > 0.5
    is_alone = np.bincount(page.lines)[page.lines] == 1
    is_known = page.labels.chances[:, Kind.RULE] == 1  # such as the box of a form's field
    return np.asarray(is_known | (is_level & (is_drawn | is_alone)) | (is_upright & is_drawn))


def _phrases(page: LabelledInk, layer: TextLayer | None, line: Indices, gap: float) -> Iterator[Indices]:
    """The finder may take a table's tight rows for one formula, so those are cut apart too."""
    for phrase in phrases(page.ink.boxes, line, gap):
        rows = _rows(page, layer, phrase)
        yield from (part for row in rows for part in phrases(page.ink.boxes, row, gap)) if rows[1:] else rows


def _rows(page: LabelledInk, layer: TextLayer | None, phrase: Indices) -> list[Indices]:
    """Cut it at each blank that runs right across, unless that leaves a fraction's bar, an accent or a limit alone.

    Rows that touch are told apart in a PDF, which draws other things between them.
    """
    if np.ptp(page.ink.boxes[phrase, 1::2]) < 2 * _LOWEST_ROW * page.em:
        return [phrase]
    ways = [[phrase[row] for row in phrases(page.ink.boxes[phrase][:, [1, 0, 3, 2]], np.arange(len(phrase)), 0)]]
    if layer and (places := layer.places_of(phrase)).min() >= 0:
        order = np.argsort(places)
        ways.append(np.split(phrase[order], np.flatnonzero(np.diff(places[order]) > _GLYPHS_OF_PIECE) + 1))
    whole = [rows for rows in ways if all(np.ptp(page.ink.boxes[row, 1::2]) > _LOWEST_ROW * page.em for row in rows)]
    return max(whole, key=len, default=[phrase])


def _between_rules(page: LabelledInk, phrase: Indices, is_rule: Marks) -> Iterator[Indices]:
    left, top, right, bottom = page.ink.box(phrase)
    crossed = page.ink.owners[(top + bottom) // 2, left:right]
    walls = left + np.flatnonzero((crossed >= 0) & is_rule[crossed])
    middles = (page.ink.boxes[phrase, 0] + page.ink.boxes[phrase, 2]) / 2
    yield from members(phrase, np.searchsorted(walls, middles)) if len(walls) else (phrase,)


def _is_speck(page: LabelledInk, phrase: Indices) -> bool:
    sides = page.ink.boxes[phrase, 2:] - page.ink.boxes[phrase, :2]
    return bool(sides.max() < _SPECK * page.em and page.chance(phrase, [Kind.SPECK, Kind.FIGURE, Kind.RULE]) > 0.5)
