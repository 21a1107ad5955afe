"""Let a table's lines part its cells, whatever the network says."""

from collections.abc import Iterator

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices, Marks
from unrender.document.ink.labelled import LabelledInk
from unrender.document.layout.network.phrases import rules_of
from unrender.document.layout.shapes import large_pieces
from unrender.document.layout.tables.grid import SUREST, Axis
from unrender.document.model.box import around

_SLACK = 0.1  # ems by which a black bar may cover a wall
_BEYOND = 1.0  # ems by which a wall is longer than the cell that it would cross, as no underline is


def walls_of(page: LabelledInk) -> Marks:
    is_rule = rules_of(page)
    is_rule[large_pieces(page)] = True
    return is_rule


def cut_at_walls(page: LabelledInk, cell: Indices, boxes: Indices, is_rule: Marks) -> list[Indices]:
    """Part some phrases wherever a line runs right through between them."""
    for axis in (1, 0) if len(cell) > 1 else ():
        for place in _walls(page, boxes[cell], axis, is_rule):
            is_before = boxes[cell, axis::2].mean(1) < place
            return [part for side in (is_before, ~is_before) for part in cut_at_walls(page, cell[side], boxes, is_rule)]
    return [cell]


def hold_apart(axes: tuple[Axis, Axis], origins: Indices, boxes: Floats) -> None:
    """Change the odds so that the parts of one cell, and the cells in line with each, share no column or no row."""
    for axis, (starts, ends) in zip(axes, (boxes.T[::2], boxes.T[1::2]), strict=True):
        is_apart = np.maximum.outer(starts, starts) >= np.minimum.outer(ends, ends)
        for one, other in np.argwhere(is_apart & (origins == origins[:, None])):
            axis.shared[is_apart & ~is_apart[one][:, None] & ~is_apart[other]] = -SUREST


def _walls(page: LabelledInk, boxes: Indices, axis: int, is_rule: Marks) -> Iterator[int]:
    """Yield the rows, or the columns, between some boxes that one long rule fills."""
    box, slack = list(around(boxes.tolist())), round(_SLACK * page.em)
    box[1 - axis] = max(box[1 - axis] - slack, 0)
    owners = page.ink.owners[box[1] : box[3], box[0] : box[2]]
    owners = owners if axis else owners.T
    lengths = page.ink.boxes[owners[:, 0], 3 - axis] - page.ink.boxes[owners[:, 0], 1 - axis]
    is_wall = (owners >= 0).all(1) & is_rule[owners[:, 0]] & (lengths > owners.shape[1] + _BEYOND * page.em)
    for place in (box[axis] + np.flatnonzero(is_wall)).tolist():
        is_between = 0 < (boxes[:, axis::2].mean(1) < place).sum() < len(boxes)
        if is_between and ((boxes[:, axis] > place - slack) | (boxes[:, axis + 2] <= place + slack)).all():
            yield place
