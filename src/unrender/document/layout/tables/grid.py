"""Put a table's cells in rows and columns, by the odds that each pair shares one."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from unrender.document.geometry.boxes import Floats, Indices, Marks, members

SUREST = 5.0  # log-odds; no one pair outweighs many
_OUTNUMBERED = 2  # times, at least, by the cells of the column that takes them in
_MAY_SPAN = -2.0  # the least log-odds that a cell spans several tracks, for it to be given more than one
_CLAIMS = (2.5, 0.0)  # log-odds at which free places are given out: first to the cells that surely want them


class Axis(NamedTuple):
    """What is known of the cells' rows, or of their columns. Either is a track."""

    middles: Floats  # of each cell
    shared: Floats  # (cells, cells): the log-odds that two share a track
    spans: Floats  # the log-odds that a cell lies in several

    @property
    def weights(self) -> Floats:
        """How much each cell's odds count: one that spans says little of any one track."""
        return np.where(self.spans > 0, 1 / SUREST, 1.0).astype(np.float32)


class Slot(NamedTuple):
    cells: Indices  # those that fell into one place, which may be none
    row_span: int = 1
    column_span: int = 1


class _Tracks(NamedTuple):
    homes: Indices  # the track of each cell
    odds: Floats  # (cells, tracks): that the cell lies in it


def find_grid(rows: Axis, columns: Axis) -> tuple[list[list[Slot]], Floats]:
    """List the slots of each row, as HTML does. Also give each cell's chance to be in its right place."""
    for axis in (rows, columns):  # in place, since a copy for 4,000 cells would need 64 MB
        np.fill_diagonal(axis.shared.clip(-SUREST, SUREST, out=axis.shared), 0)
    down = _tracks(rows, _homes(rows))
    across = _without_strays(columns, _tracks(columns, _homes(columns)), down.homes)
    height, width = down.odds.shape[1], across.odds.shape[1]
    places = members(np.arange(len(rows.middles)), down.homes * width + across.homes)
    owners = np.full((height, width), -1)
    for index, cells in enumerate(places):
        owners[down.homes[cells[0]], across.homes[cells[0]]] = index
    for least, (grid, axis, tracks) in product(_CLAIMS, ((owners, columns, across), (owners.T, rows, down))):
        for index in np.argsort([-axis.spans[cells].mean() for cells in places]):
            if axis.spans[places[index]].mean() > _MAY_SPAN:
                _widen(grid, index, tracks.odds[places[index]].mean(0) > least)
    margins = np.minimum(*(tracks.odds[np.arange(len(tracks.homes)), tracks.homes] for tracks in (down, across)))
    return [list(_slots(owners, row, places)) for row in range(height)], 1 / (1 + np.exp(-margins))


def _homes(axis: Axis) -> Indices:
    """Cut the cells, in the order of their middles, where the pairs within the parts have the highest odds in all."""
    order, shared, weights = np.argsort(axis.middles, kind="stable"), axis.shared, axis.weights
    sums = np.zeros((len(order) + 1,) * 2)
    for row, cell in enumerate(order, 1):  # a row at a time, to bound the memory
        sums[row, 1:] = sums[row - 1, 1:] + (shared[cell] * weights * weights[cell])[order].cumsum(dtype=np.float64)
    best, starts = np.zeros(len(sums)), np.zeros(len(sums), np.intp)
    for end in range(1, len(sums)):
        totals = best[:end] + sums[end, end] - 2 * sums[end, :end] + sums.diagonal()[:end]
        best[end], starts[end] = totals.max(), totals.argmax()
    cuts = [len(order)]
    while cuts[0]:
        cuts.insert(0, starts[cuts[0]])
    return np.repeat(range(len(cuts) - 1), np.diff(cuts))[np.argsort(order)]


def _tracks(axis: Axis, homes: Indices) -> _Tracks:
    shared, weights = axis.shared, axis.weights
    votes = (homes[:, None] == np.arange(homes.max() + 1)) * weights[:, None]
    others = votes.sum(0) - votes
    return _Tracks(homes, np.where(others > 0, shared @ votes / np.maximum(others, weights.min()), SUREST))


def _without_strays(columns: Axis, across: _Tracks, rows: Indices) -> _Tracks:
    """A few cells that are set out of line make no column, if one beside them has room for them all."""
    homes, counts = across.homes, np.bincount(across.homes)
    for stray in np.argsort(counts, kind="stable").tolist():
        hosts = [
            host
            for host in (stray - 1, stray + 1)
            if 0 <= host < len(counts)
            and counts[host] >= _OUTNUMBERED * counts[stray]
            and not np.isin(rows[homes == stray], rows[homes == host]).any()
        ]
        if hosts:
            host = max(hosts, key=lambda host: across.odds[homes == stray, host].mean())
            merged = np.unique(np.where(homes == stray, host, homes), return_inverse=True)[1]
            return _without_strays(columns, _tracks(columns, merged), rows)
    return across


def _widen(owners: Indices, index: int, is_wanted: Marks) -> None:
    """Let a slot take the free places on either side, as far as it wants them."""
    rows, columns = np.nonzero(owners == index)
    for places in (range(columns.min() - 1, -1, -1), range(columns.max() + 1, owners.shape[1])):
        for column in places:
            if not is_wanted[column] or (owners[rows, column] >= 0).any():
                break
            owners[rows, column] = index


def _slots(owners: Indices, row: int, places: list[Indices]) -> Iterator[Slot]:
    for column, (left, index) in enumerate(pairwise([-1, *owners[row].tolist()])):
        if index < 0:
            yield Slot(np.empty(0, np.intp))
        elif index != left and not (row and owners[row - 1, column] == index):
            yield Slot(places[index], int((owners[:, column] == index).sum()), int((owners[row] == index).sum()))
