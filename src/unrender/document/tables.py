"""Cut a plain table into its cells."""

import numpy as np

from unrender.document.grouping import Indices, members, phrases
from unrender.document.ink import Kind
from unrender.document.labelled import LabelledInk, Region
from unrender.preprocess.ops import runs

_CELL_GAP, _ROW_GAP = 0.7, 0.55  # ems: the least blank between two cells, and distance between two baselines
_HEAD_ROWS = 2  # in which a cell may span columns


def find_cells(page: LabelledInk, table: Region) -> list[list[Region | None]] | None:
    """List the rows, each with a cell or None for each column. None if the table is not a plain grid."""
    kinds, boxes = page.labels.kinds[table.pieces], page.ink.boxes
    pieces = table.pieces[(kinds != Kind.RULE) & (kinds != Kind.SPECK)]
    rows = [phrases(boxes, row, _CELL_GAP * table.size) for row in _rows(page, pieces, table.size)]
    if len(rows) < 2 or np.mean(kinds == Kind.FIGURE) > 0.1:
        return None
    columns = _columns(page, rows)
    found = []
    for index, row in enumerate(rows):
        cells: list[list[Indices]] = [[] for _ in columns]
        for phrase in row:
            left, _, right, _ = page.ink.box(phrase)
            overlaps = np.minimum(columns[:, 1], right) - np.maximum(columns[:, 0], left)
            if (overlaps > 0).sum() > 1 and index >= _HEAD_ROWS and len(row) > 1:
                return None
            cells[(overlaps > 0).argmax() if overlaps.max() > 0 else overlaps.argmax()].append(phrase)
        found.append([page.region("text", np.concatenate(cell)) if cell else None for cell in cells])
    return found


def _rows(page: LabelledInk, pieces: Indices, em: float) -> list[Indices]:
    lines = sorted(
        (page.region("text", own) for own in members(pieces, page.lines[pieces])), key=lambda line: line.baseline
    )
    rows = np.cumsum(np.diff([line.baseline for line in lines], prepend=0) > _ROW_GAP * em)
    return [np.concatenate([lines[index].pieces for index in row]) for row in members(np.arange(len(lines)), rows)]


def _columns(page: LabelledInk, rows: list[list[Indices]]) -> Indices:
    """Find the left and right edge of each column, by the fuller rows, in which no cell spans two."""
    usual = np.percentile([len(row) for row in rows], 60, method="higher")
    covered = np.zeros(page.ink.owners.shape[1], np.bool_)
    for phrase in (phrase for row in rows if len(row) >= usual for phrase in row):
        left, _, right, _ = page.ink.box(phrase)
        covered[left:right] = True
    return np.array(runs(covered))
