"""Straighten the lines of a page that was photographed from the side, or that curves into its binding."""

from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander2d
from numpy.typing import NDArray
from PIL import Image

from unrender.document.ink.labelled import WORDS, LabelledInk
from unrender.document.ink.pieces import Kind
from unrender.document.prepare.deskew import paper_of
from unrender.inputs.page import Box

_Reals = NDArray[np.floating[Any]]
_DEGREES = 5, 2  # of the polynomial, across and down
_FEWEST_LINES, _FEWEST_LETTERS = 4, 12  # and in each of them
_CROOKED, _OUTLIER = 0.06, 0.15  # ems by which letters miss a level line, on average; and by which one is ignored
_STIFFNESS = 0.3  # keeps the page flat where it has no lines
_FURTHEST = 1.05  # times its reach, past which a bend grows no more
_FIT_ROUNDS, _ROW_ROUNDS = 3, 4  # of weighing the outliers down, and of closing in on a row
_MESH, _QUAD = 32, 8  # cells on a side, and the coordinates of one's corners
_SAMPLES = 5  # places along a box's top and bottom that are bent back


class Bend(NamedTuple):
    """How far each place of a page has sunk, against the middle of its line."""

    centre: _Reals  # x and y, of the letters that it was fitted to
    reach: _Reals  # from there to the outermost of them
    weights: _Reals
    margin: int = 0  # rows that the straight page gains above and below, so that no ink leaves it

    def terms(self, x: _Reals, y: _Reals) -> _Reals:
        across, down = ((np.stack([x, y], -1) - self.centre) / self.reach).clip(-_FURTHEST, _FURTHEST).T
        return np.asarray(legvander2d(across, down, _DEGREES) - legvander2d(0 * across, down, _DEGREES))

    def rows(self, x: _Reals, y: _Reals) -> _Reals:
        """Find the rows on which some places of the straight page lie."""
        rows = y = y - self.margin
        for _ in range(_ROW_ROUNDS):
            rows = y + self.terms(x, rows) @ self.weights
        return rows

    def straightened(self, image: Image.Image) -> Image.Image:
        size = image.width, image.height + 2 * self.margin
        columns, rows = (np.unique(np.linspace(0, side, _MESH + 1).round()) for side in size)
        cells = np.array([(a, c, b, d) for (a, b), (c, d) in product(pairwise(columns), pairwise(rows))])
        x, y = cells[:, [0, 0, 2, 2]].ravel(), cells[:, [1, 3, 3, 1]].ravel()
        quads = np.stack([x, self.rows(x, y)], 1).reshape(-1, _QUAD)
        mesh = list(zip(cells.astype(int).tolist(), quads.tolist(), strict=True))
        return image.transform(size, Image.Transform.MESH, mesh, Image.Resampling.BICUBIC, fillcolor=paper_of(image))

    def bent_back(self, box: Box) -> Box:
        left, top, right, bottom = box
        rows = self.rows(np.tile(np.linspace(left, right, _SAMPLES), 2), np.repeat([float(top), bottom], _SAMPLES))
        return left, float(rows.min()), right, float(rows.max())


def find_bend(page: LabelledInk) -> Bend | None:
    """Fit one smooth bend to the baselines of the text. None if they are straight, or if none explains them."""
    pieces = np.flatnonzero(page.labels.chances[:, [*WORDS, Kind.INLINE]].sum(1) > 0.5)
    pieces = pieces[np.bincount(page.lines[pieces], minlength=1)[page.lines[pieces]] >= _FEWEST_LETTERS]
    names, lines = np.unique(page.lines[pieces], return_inverse=True)
    if len(names) < _FEWEST_LINES:
        return None
    places = np.stack([page.ink.boxes[pieces, ::2].mean(1), page.labels.baselines[pieces]], 1)
    low, high = places.min(0), places.max(0)
    bend = Bend((low + high) / 2, (high - low) / 2 + 1, np.zeros(0))
    columns = np.column_stack([bend.terms(*places.T), places[:, 1]])
    columns -= np.stack([np.bincount(lines, column) / np.bincount(lines) for column in columns.T], 1)[lines]
    terms, sunk, trust = columns[:, :-1], columns[:, -1], np.ones(len(lines))
    if np.abs(sunk).mean() < _CROOKED * page.em:
        return None
    for _ in range(_FIT_ROUNDS):
        weighed = terms.T * trust
        weights = np.linalg.solve(weighed @ terms + _STIFFNESS * np.eye(len(weighed)), weighed @ sunk)
        misses = np.abs(sunk - terms @ weights)
        trust = 1 / (1 + (misses / (_OUTLIER * page.em)) ** 2)
    if misses.mean() > np.abs(sunk).mean() / 2:
        return None
    return bend._replace(weights=weights, margin=round(np.abs(bend.terms(*places.T) @ weights).max() + 2 * page.em))
