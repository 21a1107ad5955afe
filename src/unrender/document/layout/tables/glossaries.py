"""Find a PDF's tables of two columns without lines, such as terms beside their formulas. Lengths are in ems.

They look like two columns of text, but they are drawn row by row. That order also parts rows that touch.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from unrender.document.geometry.boxes import phrases
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region
from unrender.document.layout.tables.cells import CellInk, table_of
from unrender.document.text_layer.layer import TextLayer
from unrender.inputs.page import Glyph

_FEWEST_ROWS = 3
_WIDEST_TERM = (5.0, 14.0)  # narrower ones are a list's marks, and wider ones lines of text
_GAP, _ALIGNED = 0.8, 0.3
_LEADING = 2.6  # the most between two baselines of a cell
_THIRD_COLUMN = 1.15  # a wider blank than a quad


class _Row(NamedTuple):
    """Its cells, as places in the text layer."""

    term: range
    meaning: range
    edges: tuple[float, float]  # the left one of each


def find_glossaries(page: LabelledInk, layer: TextLayer) -> Iterator[Region]:
    for rows in (run for run in _runs(layer) if len(run) >= _FEWEST_ROWS):
        cells = [[layer.pieces_of(row.term), layer.pieces_of(row.meaning)] for row in rows]
        if all(len(cell) for row in cells for cell in row):
            left, _, right, _ = page.ink.box(np.concatenate([term for term, _ in cells]))
            has_more = any(len(phrases(page.ink.boxes, meaning, _THIRD_COLUMN * page.em)) > 1 for _, meaning in cells)
            has_words = sum((layer.maths_evidence[term] < 0).any() for term, _ in cells) > len(cells) / 2
            if has_words and not has_more and _WIDEST_TERM[0] < (right - left) / page.em:
                pieces = np.concatenate([cell for row in cells for cell in row])
                yield table_of(page, pieces, [list(map(CellInk, row)) for row in cells])


def _runs(layer: TextLayer) -> Iterator[list[_Row]]:
    """Yield the rows that are drawn one after another, with their cells in line."""
    run: list[_Row] = []
    for phrase in layer.phrases:
        if not (run and phrase.start < run[-1].meaning.stop) and (row := _row(layer.glyphs, phrase)):
            slack = _ALIGNED * layer.glyphs[phrase.start].size
            if run and (phrase.start > run[-1].meaning.stop or not np.allclose(row.edges, run[-1].edges, 0, slack)):
                yield run
                run = []
            run.append(row)
    yield run


def _row(glyphs: Sequence[Glyph], term: range) -> _Row | None:
    """Take a phrase that begins a line, and all that is drawn next, beyond a gap on its right."""
    first, last = glyphs[term.start], glyphs[term.stop - 1]
    em, end, stop, lowest = first.size, last.x + last.advance, term.stop, first.baseline
    if end - first.x > _WIDEST_TERM[1] * em or (term.start and glyphs[term.start - 1].x < first.x):
        return None
    while (
        stop < len(glyphs)
        and glyphs[stop].x > end + _GAP * em
        and first.baseline - _LEADING * em < glyphs[stop].baseline < lowest + _LEADING * em
    ):
        lowest, stop = max(lowest, glyphs[stop].baseline), stop + 1
    meaning = range(term.stop, stop)
    return _Row(term, meaning, (first.x, min(glyphs[index].x for index in meaning))) if meaning else None
