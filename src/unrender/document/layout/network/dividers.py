"""Find what parts two phrases to the eye: a rule, a dotted line or a change of shade. Lengths are in ems."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unrender.document.geometry.boxes import Floats, Indices
from unrender.preprocess.ops import Pixels

_STEP = 0.3  # of the grid on which they are sought
_FAINTEST = 5  # greys
_LEVEL_STEPS, _UPRIGHT_STEPS = 5, 3  # the least length of one
_FAR = 30.0


class Dividers:
    """Those that run one way, level or upright, for some boxes of phrases."""

    def __init__(self, pixels: Pixels, boxes: Indices, em: float, is_level: bool) -> None:
        step, image = max(round(_STEP * em), 1), Image.fromarray(pixels)
        greys = np.asarray(image.reduce((step, 1) if is_level else (1, step)), np.int16)
        greys, boxes = (greys, boxes) if is_level else (greys.T, boxes[:, [1, 0, 3, 2]])
        changes = np.zeros((len(greys) + -len(greys) % step, greys.shape[1]), np.int16)
        changes[1 : len(greys) - 1] = greys[2:] - greys[:-2]
        for left, top, right, bottom in boxes.tolist():
            changes[max(top - 2, 0) : bottom + 2, max(left - 1, 0) // step : right // step + 1] = 0
        edges = np.zeros(changes.shape, np.bool_)
        length = _LEVEL_STEPS if is_level else _UPRIGHT_STEPS
        for marked in (changes > _FAINTEST, changes < -_FAINTEST):
            starts = np.logical_and.reduce([np.roll(marked, -shift, 1) for shift in range(length)])
            edges |= np.logical_or.reduce([np.roll(starts, shift, 1) for shift in range(length)])
        self._grid = np.asarray(edges.reshape(-1, step, edges.shape[1]).any(1))
        self._counts = (np.diff(self._grid.view(np.int8), axis=0, prepend=0) > 0).cumsum(0, dtype=np.int16)
        self._columns, self._rows = ((boxes[:, :2] + boxes[:, 2:] - 1) // (2 * step)).T
        self._ends, self._scale = boxes[:, 1::2] / step, step / em

    def crossed(self, chosen: Indices) -> NDArray[np.uint8]:
        """For each pair of some boxes, count those on the straight way from the first to the second's level."""
        rows, columns = self._rows[chosen], self._columns[chosen, None]
        return np.abs(self._counts[rows, columns] - self._counts[rows[:, None], columns]).clip(max=3).astype(np.uint8)

    def distances(self) -> Floats:
        """For each box, how far the nearest lies before it and after it."""
        places, is_there = np.arange(len(self._grid)) + 0.5, self._grid[:, self._columns].T
        is_before = places < self._rows[:, None]
        before, after = self._ends[:, :1] - places, places - self._ends[:, 1:]
        nearest = [
            np.where(is_there & side, gaps, np.inf).min(1) for side, gaps in ((is_before, before), (~is_before, after))
        ]
        return (np.stack(nearest, 1) * self._scale).clip(0, _FAR).astype(np.float32)
