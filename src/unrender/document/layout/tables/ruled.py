"""Tables with a line around every cell, as Word draws them. The lines tell the cells, wherever the text lies."""

from collections.abc import Iterable, Iterator

import numpy as np

from unrender.document.geometry.boxes import Indices, centred_in
from unrender.document.ink.labelled import LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.ink.region import Region
from unrender.document.layout.figures import pieces_inside
from unrender.document.layout.tables.cells import CellInk, table_of
from unrender.preprocess.components import Integers, connected_components
from unrender.preprocess.ops import min_max_filter

_NARROWEST = 0.5  # ems, of a cell; less lies within a double line
_OBLONG = 0.85  # the least share of its box that a cell fills; letters may touch its lines
_MOST_EMPTY = 0.7  # of the cells; a plot's grid has more
_ASIDE = 1  # pixel, by which a line may step aside


def find_grids(page: LabelledInk, frames: Iterable[int]) -> Iterator[Region]:
    """Yield the tables that some large pieces are the lines of."""
    for frame in frames:
        if rows := _cells(page, frame):
            cells = [cell.pieces for row in rows for cell in row]
            is_filled = sum(not len(cell) for cell in cells) < _MOST_EMPTY * len(cells)
            if is_filled and page.chance(np.concatenate(cells), [Kind.FIGURE]) < 0.5:
                yield table_of(page, np.append(pieces_inside(page, frame), frame), rows)


def _cells(page: LabelledInk, frame: int) -> list[list[CellInk]]:
    """Each hole in the frame is a cell, if together they tile a grid in which two rows have several."""
    if not len(holes := _holes(page, frame)):
        return []
    (columns, across), (rows, down) = (_tracks(holes[:, axis::2], _NARROWEST * page.em) for axis in (0, 1))
    width, height = columns.max() + 1, rows.max() + 1
    if (np.bincount(rows) > 1).sum() < 2 or (across * down).sum() != width * height:
        return []
    inside = pieces_inside(page, frame)
    found: list[list[CellInk]] = [[] for _ in range(height)]
    for hole in np.lexsort((columns, rows)):
        is_inside = centred_in(holes[hole].tolist(), page.ink.boxes[inside])
        found[rows[hole]].append(CellInk(inside[is_inside], int(down[hole]), int(across[hole])))
        inside = inside[~is_inside]
    return found


def _holes(page: LabelledInk, frame: int) -> Integers:
    """Find the boxes that a frame encloses. There are none if it is open at a side, or if one is not oblong."""
    left, top, right, bottom = page.ink.boxes[frame].tolist()
    lines = (page.ink.owners[top:bottom, left:right] == frame).view(np.uint8)
    _, holes, areas = connected_components(min_max_filter(lines, 2 * _ASIDE + 1, np.maximum) == 0)
    sides = holes[:, 2:] - holes[:, :2]
    is_cell = sides.min(1) > _NARROWEST * page.em
    is_open = (holes[:, 0] == 0) | (holes[:, 2] == right - left)
    if (is_cell & (is_open | (areas < _OBLONG * sides.prod(1)))).any():
        return holes[:0]
    return holes[is_cell] + np.array((left, top, left, top), np.int32) + np.array((-1, -1, 1, 1), np.int32) * 2 * _ASIDE


def _tracks(extents: Integers, slack: float) -> tuple[Indices, Indices]:
    """Find the row or the column in which each cell begins, and how many it spans, from its edges on that axis."""
    edges = np.unique(extents[:, 0])
    starts = edges[np.diff(edges, prepend=-np.inf) > slack]
    first = np.searchsorted(starts, extents[:, 0], "right") - 1
    return first, np.maximum(np.searchsorted(starts, extents[:, 1] - slack) - first, 1)
