"""Connected components: of pixels, and of any things with links between them."""

import numpy as np
from numpy.typing import NDArray

from unrender.preprocess.ops import Mask

Integers = NDArray[np.int32]


def connected_components(marked: Mask) -> tuple[Integers, Integers, Integers]:
    """Number the pieces whose pixels touch, diagonals included.

    Returns each pixel's piece or -1, each piece's box, of which right and bottom lie outside, and its area.
    """
    stride, (starts, ends) = marked.shape[1] + 1, _runs(marked)
    first = np.searchsorted(ends, starts + stride)  # of the runs that it touches in the next row
    counts = np.searchsorted(starts, ends + stride, "right") - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + np.repeat(first + counts - counts.cumsum(), counts)
    roots = merge(len(starts), upper, lower)
    is_root = roots == np.arange(len(roots))
    pieces = (is_root.cumsum(dtype=np.int32) - 1)[roots]
    rows, columns = np.divmod(starts, stride)
    lengths = ends - starts
    left, right, bottom = columns[is_root], columns[is_root], rows[is_root]
    np.minimum.at(left, pieces, columns)
    np.maximum.at(right, pieces, columns + lengths)
    np.maximum.at(bottom, pieces, rows + 1)
    owners = np.full(marked.shape, -1, np.int32)
    owners[marked] = np.repeat(pieces, lengths)
    boxes = np.stack([left, rows[is_root], right, bottom], 1).astype(np.int32)
    return owners, boxes, np.bincount(pieces, lengths).astype(np.int32)


def long_runs(marked: Mask, least: float) -> Mask:
    """Keep the pixels of each run along a row that is at least so long."""
    starts, ends = _runs(marked)
    kept = np.zeros(marked.shape, np.bool_)
    kept[marked] = np.repeat(ends - starts >= least, ends - starts)
    return kept


def _runs(marked: Mask) -> NDArray[np.intp]:
    """The start and the end of each along a row, in rows that are laid end to end with one pixel between."""
    flat = np.concatenate([[False], np.pad(marked, ((0, 0), (0, 1))).ravel()])
    return np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).T.copy()


def merge(count: int, first: NDArray[np.integer], second: NDArray[np.integer]) -> NDArray[np.intp]:
    """Give each of `count` things the lowest index that links between `first` and `second` lead it to."""
    roots = np.arange(count)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(roots, higher := roots[roots]):
            roots = higher
        first, second = roots[first], roots[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return roots


def connected_to(marked: Mask, row: int) -> Mask:
    """Keep the marked pixels that are joined to one in `row`, diagonals included."""
    owners, boxes, _ = connected_components(marked)
    is_joined = np.zeros(len(boxes) + 1, np.bool_)  # the last is for the paper
    is_joined[owners[row][marked[row]]] = True
    return is_joined[owners]
