"""Tables with a line around every cell, as Word draws them. The lines tell the cells, wherever the text lies."""

from collections.abc import Iterable, Iterator

import numpy as np

from unrender.document.geometry.boxes import Indices
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region
from unrender.document.layout.figures import pieces_inside
from unrender.document.layout.tables.cells import CellInk, table_of
from unrender.preprocess.ops import min_max_filter, runs

_WHOLE = 0.97  # the share of the table's width or height that a line covers
_STRAY = 0.02  # of its ink that may lie on no such line; more is the wall of a merged cell
_MOST_EMPTY = 0.7  # of the cells; a plot's grid has more


def find_grids(page: LabelledInk, frames: Iterable[int]) -> Iterator[Region]:
    """Yield the tables that some large pieces are the lines of."""
    for frame in frames:
        if rows := _cells(page, frame):
            cells = [cell for row in rows for cell in row]
            is_filled = sum(not len(cell) for cell in cells) < _MOST_EMPTY * len(cells)
            if is_filled and page.chance(pieces := np.concatenate(cells), [Kind.FIGURE]) < 0.5:
                yield table_of(page, np.append(pieces, frame), [list(map(CellInk, row)) for row in rows])


def _cells(page: LabelledInk, frame: int) -> list[list[Indices]] | None:
    left, top, right, bottom = page.ink.boxes[frame].tolist()
    own = page.ink.owners[top:bottom, left:right] == frame
    thick = min_max_filter(own.view(np.uint8), 3, np.maximum)  # a line may step aside by a pixel
    is_level, is_upright = thick.mean(1) > _WHOLE, thick.mean(0) > _WHOLE
    downs, acrosses = (
        [start + edge for edge, _ in runs(marks)] for start, marks in ((top, is_level), (left, is_upright))
    )
    if min(len(downs), len(acrosses)) < 3 or own[~is_level][:, ~is_upright].sum() > _STRAY * own.sum():
        return None
    inside = pieces_inside(page, frame)
    x, y = ((page.ink.boxes[inside, :2] + page.ink.boxes[inside, 2:]) / 2).T
    rows, columns = np.searchsorted(downs[1:-1], y), np.searchsorted(acrosses[1:-1], x)
    return [
        [inside[(rows == row) & (columns == column)] for column in range(len(acrosses) - 1)]
        for row in range(len(downs) - 1)
    ]
