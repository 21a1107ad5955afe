"""Keep a heading over several columns apart from theirs. The network may take it for the first line of one of them."""

from collections.abc import Iterator

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices, Marks
from unrender.document.layout.tables.grid import SUREST, Axis
from unrender.document.model.box import around

_OVERLAP, _NEAR = 0.3, 1.5  # ems: the least by which it reaches over a heading, and the most above that
_KNOWN = -2.0  # the log-odds of one row under which the network needs no help


def with_group_headings_apart(cells: list[Indices], is_header: Marks, boxes: Indices, em: float) -> Iterator[Indices]:
    """Cut a cell, given by its phrases, beneath the last of its lines that reaches over the cell beside it."""
    headers = np.array([around(boxes[cell].tolist()) for cell in cells])[is_header]
    for cell, may_hold_one in zip(cells, is_header, strict=True):
        for bottom in np.unique(boxes[cell, 3])[-2::-1] if may_hold_one else ():
            is_upper = boxes[cell, 1::2].mean(1) < bottom
            if not is_upper.all():
                upper, lower = (np.array(around(boxes[part].tolist())) for part in (cell[is_upper], cell[~is_upper]))
                if (_lie_under(upper, headers, em) & _lie_beside(lower, headers)).any():
                    yield from (cell[is_upper], cell[~is_upper])
                    break
        else:
            yield cell


def hold_group_headings(rows: Axis, columns: Axis, is_header: Marks, boxes: Floats, em: float) -> None:
    """Change the odds so that each lies in the columns that it reaches over, and in no row that is beneath it."""
    for index in np.flatnonzero(is_header):
        under = np.flatnonzero(_lie_under(boxes[index], boxes, em) & is_header)
        if rows.shared[index, under].max(initial=_KNOWN) > _KNOWN and _lie_beside(boxes[under[0]], boxes[under]).any():
            beneath = boxes[:, 1] >= boxes[under, 1].min() - _OVERLAP * em
            beneath[index] = False
            rows.shared[index, beneath] = rows.shared[beneath, index] = -SUREST
            columns.shared[index] = columns.shared[:, index] = columns.shared[under].max(0)
            columns.spans[index] = SUREST


def _lie_under(box: Floats | Indices, others: Floats | Indices, em: float) -> Marks:
    overlaps, gaps = np.minimum(box[2], others[:, 2]) - np.maximum(box[0], others[:, 0]), others[:, 1] - box[3]
    return np.asarray((overlaps > _OVERLAP * em) & (gaps > -_OVERLAP * em) & (gaps < _NEAR * em))


def _lie_beside(box: Floats | Indices, others: Floats | Indices) -> Marks:
    is_level = (others[:, 1] < box[3]) & (others[:, 3] > box[1])
    return np.asarray(is_level & ((others[:, 0] > box[2]) | (others[:, 2] < box[0])))
