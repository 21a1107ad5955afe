"""Gather the pieces of a handwritten page into its rows of working. Lengths are in ems."""

import numpy as np
from numpy.typing import NDArray

from unrender.document.geometry.boxes import Indices, Marks, centred_in, members
from unrender.document.ink.pieces import Ink
from unrender.preprocess.components import merge

Lengths = NDArray[np.float64]

_DUST, _SMALL = 0.2, 0.5  # the longer side of a speck; and the height under which a part is no row of its own
_SYMBOL = 0.8  # the longer side of one that stands alone
_REACH, _LEVEL = 3.0, 0.45  # between two parts of a row; and the least share of the lower that lies beside the other
_BAR, _FLAT, _STACKED = 0.4, 0.3, 0.4  # a fraction bar's least width; its height over that; and the way to its terms
_EDGE = 1.0  # so near to the page's side, a stroke along it is what is left of a ruling
_ADOPTED = 0.7  # how far from its row a small part may lie
_AROUND = np.array([-0.3, -0.1, 0.3, 0.1])  # a row, where its dots lie


def find_rows(ink: Ink) -> list[Indices]:
    """List them from the top. A fraction, or a system behind a brace, is one. Stray dust and lines are in none."""
    sides = (ink.boxes[:, 2:] - ink.boxes[:, :2]) / ink.em
    margins = np.minimum(ink.boxes[:, :2], ink.owners.shape[::-1] - ink.boxes[:, 2:]) / ink.em
    is_dust = (sides.max(1) < _DUST) | ((sides < _DUST) & (margins < _EDGE)).any(1)
    rows, boxes = list(np.flatnonzero(~is_dust)[:, None]), ink.boxes[~is_dust] / ink.em
    links = _beside(boxes) | _stacked(boxes)
    while links.sum() > len(rows):
        groups = members(np.arange(len(rows)), merge(len(rows), *links.nonzero()))
        rows = [np.concatenate([rows[index] for index in group]) for group in groups]
        boxes = np.array([ink.box(row) for row in rows]) / ink.em
        links = _beside(boxes) | _adopted(boxes)
    return [
        np.union1d(rows[index], np.flatnonzero(is_dust & centred_in(boxes[index] + _AROUND, ink.boxes / ink.em)))
        for index in np.argsort(boxes[:, 1::2].sum(1))
        if (boxes[index, 2:] - boxes[index, :2]).min() > _DUST
    ]


def _gaps(boxes: Lengths) -> Lengths:
    """Across and down, between each pair. An overlap is negative."""
    starts, ends = boxes.T[:2], boxes.T[2:]
    return np.maximum(starts[:, None], starts[..., None]) - np.minimum(ends[:, None], ends[..., None])


def _beside(boxes: Lengths) -> Marks:
    (across, down), heights = _gaps(boxes), boxes[:, 3] - boxes[:, 1]
    return (across < _REACH) & (-down > _LEVEL * np.minimum(heights, heights[:, None]))


def _stacked(boxes: Lengths) -> Marks:
    """Link each flat stroke to what stands close above and beneath it, if something does on both sides."""
    (widths, heights), (x, y) = (boxes[:, 2:] - boxes[:, :2]).T, (boxes[:, 2:] + boxes[:, :2]).T / 2
    is_flat = (widths > _BAR) & (heights < _FLAT * widths)
    is_near = is_flat[:, None] & ~is_flat & (x > boxes[:, :1]) & (x < boxes[:, 2:3]) & (_gaps(boxes)[1] < _STACKED)
    is_bar = (is_near & (y < y[:, None])).any(1) & (is_near & (y > y[:, None])).any(1)
    return is_near & is_bar[:, None]


def _adopted(boxes: Lengths) -> Marks:
    """Link each low part or lone symbol, such as an accent or a script, to the nearest of the others."""
    is_low = (boxes[:, 3] - boxes[:, 1] < _SMALL) | ((boxes[:, 2:] - boxes[:, :2]).max(1) < _SYMBOL)
    distances = np.where(is_low, np.inf, np.hypot(*_gaps(boxes).clip(0)))
    return is_low[:, None] & (distances <= distances.min(1, keepdims=True)) & (distances < _ADOPTED)
