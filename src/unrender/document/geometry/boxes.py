"""Gather things into groups: pieces of ink by the links between them, and boxes by how near they lie."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unrender.document.model.box import PixelBox, around
from unrender.preprocess.components import connected_components, merge

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Marks = NDArray[np.bool_]

_SUREST = 0.99  # no one link outweighs many


def cluster(groups: Indices, pairs: NDArray[np.integer], chances: Floats) -> Indices:
    """Merge groups while the links between two of them are, taken together, for it. Returns each thing's group.

    Following every likely link would let one wrong link join two lines. Here the others between them outvote it.
    """
    chances = chances.clip(1 - _SUREST, _SUREST)
    count, odds, (first, second) = len(groups), np.log(chances / (1 - chances)), pairs.T
    while True:
        first, second = groups[first], groups[second]
        apart = first != second
        keys = np.minimum(first, second) * count + np.maximum(first, second)
        links, which = np.unique(keys[apart], return_inverse=True)
        odds = np.bincount(which, odds[apart], len(links))  # one link is left between two groups
        if not (odds > 0).any():
            return groups
        first, second = np.divmod(links, count)
        best = np.zeros(count)
        np.maximum.at(best, np.concatenate([first, second]), np.tile(odds, 2))
        chosen = (odds > 0) & (odds == best[first]) & (odds == best[second])
        groups = merge(count, first[chosen], second[chosen])[groups]


def members(things: Indices, groups: Indices) -> list[Indices]:
    """Sort things into their groups, of which each has one. Within a group they keep their order."""
    order = np.argsort(groups, kind="stable")
    return np.split(things[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(things) else []


def phrases(boxes: NDArray[np.integer], pieces: Indices, gap: float) -> list[Indices]:
    """Cut some pieces, from left to right, at each blank that is wider than `gap`."""
    pieces = pieces[np.argsort(boxes[pieces, 0], kind="stable")]
    blanks = boxes[pieces[1:], 0] - np.maximum.accumulate(boxes[pieces[:-1], 2])
    return np.split(pieces, np.flatnonzero(blanks > gap) + 1) if len(pieces) else []


def centred_in(box: Sequence[float], boxes: NDArray[np.integer] | NDArray[np.floating]) -> Marks:
    """Mark the boxes whose centres lie within one."""
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    return np.asarray((x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3]))


def within(box: Sequence[float], boxes: NDArray[np.integer], slack: float) -> Marks:
    """Mark the boxes that are centred in one, and reach no further than `slack` past it."""
    fits = (boxes[:, :2] >= np.subtract(box[:2], slack)) & (boxes[:, 2:] <= np.add(box[2:], slack))
    return fits.all(1) & centred_in(box, boxes)


def gather(
    boxes: NDArray[np.integer], em: float, reach: tuple[float, float], obstacles: NDArray[np.integer]
) -> list[PixelBox]:
    """Merge boxes that lie within `reach` ems of each other, across and down, unless that would take in an obstacle."""
    found, gathered = _touching(boxes, em / 2), list[PixelBox]()
    while found:
        box = found.pop()
        for other in gathered:
            gaps = np.maximum(box[:2], other[:2]) - np.minimum(box[2:], other[2:])
            both = around([box, other])
            taken = centred_in(both, obstacles) & ~centred_in(box, obstacles) & ~centred_in(other, obstacles)
            if (gaps < 0).all() or ((gaps < em * np.array(reach)).all() and not taken.any()):
                gathered.remove(other)
                found.append(both)
                break
        else:
            gathered.append(box)
    return gathered


def _touching(boxes: NDArray[np.integer], step: float) -> list[PixelBox]:
    """Merge the boxes that touch on a coarse grid. A plot may have thousands, which are too many to compare."""
    if not len(boxes):
        return []
    cells = (boxes // step).astype(np.intp)
    grid = np.zeros(cells[:, [3, 2]].max(0) + 1, np.bool_)
    for left, top, right, bottom in cells.tolist():
        grid[top : bottom + 1, left : right + 1] = True
    owners = connected_components(grid)[0][cells[:, 1], cells[:, 0]].astype(np.intp)
    return [around(boxes[group].tolist()) for group in members(np.arange(len(boxes)), owners)]
