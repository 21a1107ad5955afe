"""The lines in a table's cells. Lengths are in ems."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unrender.document.geometry.boxes import Indices, members
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.region import Region, TableCell

SHORTEST_RULE, _THICKEST_RULE = 2.0, 0.2
_ROW_GAP = 0.55  # the least distance between two baselines


class CellInk(NamedTuple):
    pieces: Indices
    row_span: int = 1
    column_span: int = 1


def table_of(page: LabelledInk, pieces: Indices, rows: Sequence[Sequence[CellInk]]) -> Region:
    """Make the region of a table whose cells are known."""
    table = page.region("table", pieces)

    def cell(ink: CellInk) -> TableCell:
        lines = tuple(page.region("text", line) for line in lines_of(page, ink.pieces, table.size))
        return TableCell(lines, ink.row_span, ink.column_span)

    return replace(table, cells=tuple(tuple(map(cell, row)) for row in rows))


def lines_of(page: LabelledInk, pieces: Indices, size: float) -> list[Indices]:
    """Sort pieces by their baselines, from the top. A lone bar is a rule under some columns."""
    boxes = page.ink.boxes
    is_long = boxes[:, 2] - boxes[:, 0] > SHORTEST_RULE * page.em
    is_bar = is_long & (boxes[:, 3] - boxes[:, 1] < _THICKEST_RULE * page.em)
    lines = [page.region("text", line) for line in members(pieces, page.lines[pieces]) if not is_bar[line].all()]
    lines.sort(key=lambda line: line.baseline)
    rows = np.cumsum(np.diff([line.baseline for line in lines], prepend=0) > _ROW_GAP * size, dtype=np.intp)
    return [np.concatenate([lines[index].pieces for index in row]) for row in members(np.arange(len(lines)), rows)]
