"""How far a picture is from a typeset formula, once the two are laid over each other.

The spread of the ink over the rows gives the size and the height, whatever the spaces are. Columns are then matched
in order, as in the paper's measure, but in grey, to a fraction of a pixel, and with blank columns free.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unrender.preprocess.ink import Ink
from unrender.preprocess.ops import Pixels

_EM = 20.0  # pixels; a picture with larger type is reduced to this
_PHASES = 3  # places of the typeset formula within each column of pixels
_MARGIN = 4
_PIXEL_VARIANCE = 0.1  # that sampling adds to the spread of the rows
_SMOOTH = np.array([0.2, 0.6, 0.2], np.float32)  # hides the differences between rasterisers
_BLURS = (-0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.9)
_JITTER = 0.3  # pixels by which a rasteriser may have moved a glyph up or down
_SLIP = 0.004  # the cost of gaining or losing one phase
_MAX_PAIRS = 12_000_000  # of columns; that is a line of 120 ems


class Distance(NamedTuple):
    """How far a typeset formula is from a picture.

    It is in squared ink, against that of an average stretch of the picture as wide as a small letter.
    """

    total: float
    worst: float  # within one such stretch
    usual: float  # the median of those with ink, which tells whether the font is the same


FAR = Distance(math.inf, math.inf, math.inf)


class Target:
    """A picture, prepared once to be compared with several typeset formulas."""

    def __init__(self, pixels: Pixels, em: float) -> None:
        """`pixels` is black on white, and `em` is about the size of its type."""
        zoom = min(_EM / em, 1.0)
        image = _ink(pixels, round(_MARGIN / zoom))
        ink = np.asarray(image.resize([round(side * zoom) for side in image.size], Image.Resampling.LANCZOS)).clip(0)
        self._em, self._moments = em * zoom, _moments(ink)
        self._ink = _smoothed(ink, 1)
        self._energy = np.square(self._ink).sum(0)
        self._stretch = np.ones(max(round(0.4 * self._em), 1))

    def distance(self, typeset: Pixels, em: float) -> Distance:
        """Measure how far a typeset formula is from the picture. `typeset` should be at least three times as large."""
        if not typeset.size:
            return FAR
        ink = _ink(typeset, 2 * round(em))
        (middle, variance), (own_middle, own_variance) = _moments(np.asarray(ink)), self._moments
        zoom = math.sqrt(max(own_variance - _PIXEL_VARIANCE, 0.01) / max(variance, 0.01))
        top, height = middle - own_middle / zoom, len(self._ink) / zoom
        width = round(ink.width * zoom * _PHASES)
        is_alike = 0.7 < zoom * em / self._em < 1.4 and top >= 0 and top + height <= ink.height
        if not is_alike or width * self._ink.shape[1] > _MAX_PAIRS:
            return FAR
        box = 0, top, ink.width, top + height
        fine = np.asarray(ink.resize((width, len(self._ink)), Image.Resampling.LANCZOS, box))
        drawn = _smoothed((fine + np.roll(fine, 1, 1) + np.roll(fine, -1, 1)).clip(0), _PHASES)
        costs = _column_costs(self._ink, self._match_stroke_weight(drawn))
        inked = self._energy > 0.2 * self._energy.mean()
        # Every kind of formula is as hard to pass, but a tall one has more ink in a stretch to be slightly off.
        energies = np.convolve(self._energy, self._stretch, "same")
        shares = np.convolve(costs, self._stretch, "same") / (energies + 0.5 * np.median(energies[inked]))
        return Distance(
            float(costs.sum() / energies[inked].mean()), float(shares.max()), float(np.median(shares[inked]))
        )

    def _match_stroke_weight(self, drawn: Ink) -> Ink:
        """Make the strokes of `drawn` as wide and as dark as the picture's."""
        area, blur = _PHASES * _area(self._ink), _smoothed(drawn, _PHASES) - drawn
        drawn = min(((drawn + share * blur).clip(0) for share in _BLURS), key=lambda ink: abs(_area(ink) - area))
        return drawn * np.float32(_PHASES * self._ink.sum() / drawn.sum())


def _area(ink: Ink) -> float:
    """The pixels that the ink covers, however dark it is."""
    return float(ink.sum() ** 2 / np.square(ink).sum())


def _ink(pixels: Pixels, margin: int) -> Image.Image:
    return Image.fromarray(np.pad((255 - pixels) / np.float32(255), margin))


def _moments(ink: Ink) -> tuple[float, float]:
    """The mean and the variance of the ink's height."""
    weights, heights = ink.sum(1) / max(ink.sum(), 1e-9), np.arange(len(ink)) + 0.5
    mean = float(weights @ heights)
    return mean, float(weights @ np.square(heights - mean))


def _smoothed(ink: Ink, step: int) -> Ink:
    """Blur by about a pixel. `step` columns make one pixel. The margins are blank, so rolling brings in nothing."""
    for axis, shift in ((0, 1), (1, step)):
        ink = _SMOOTH[1] * ink + _SMOOTH[0] * (np.roll(ink, shift, axis) + np.roll(ink, -shift, axis))
    return ink


def _column_costs(seen: Ink, drawn: Ink) -> NDArray[np.float32]:
    """What each column of `seen` costs on the cheapest path through `drawn`. Ink that is skipped costs its square."""
    own, other = np.square(seen).sum(0), np.square(drawn).sum(0)
    pairs = own[:, None] + other - 2 * seen.T @ drawn
    for way in (1, -1):
        moved = seen + np.float32(_JITTER) * (np.roll(seen, way, 0) - np.roll(seen, -way, 0)) / 2
        np.minimum(pairs, np.square(moved).sum(0)[:, None] + other - 2 * moved.T @ drawn, out=pairs)
    skipped = np.cumsum(other) / _PHASES
    totals = np.empty((len(own) + 1, len(other)), np.float32)
    totals[0] = skipped
    for column, row in enumerate(pairs):
        before = totals[column]
        now = before + own[column]
        slipped = np.minimum(before[:-4], before[2:-2]) + _SLIP
        np.minimum(now[4:], np.minimum(before[1:-3], slipped) + row[4:], out=now[4:])
        totals[column + 1] = np.minimum.accumulate(now - skipped) + skipped
    costs, place = np.zeros(len(own), np.float32), len(other) - 1
    for column in reversed(range(len(own))):
        before, now = totals[column], totals[column + 1]
        start = place
        while place and now[place] >= now[place - 1] + other[place] / _PHASES - 1e-5 and now[place] > 0:
            place -= 1
        steps = {0: own[column]} | {k: pairs[column, place] + _SLIP * (k != 3) for k in (2, 3, 4) if place >= 4}
        place -= min(steps, key=lambda step: before[place - step] + steps[step])
        costs[column] = now[start] - before[place]
    costs[0] += skipped[place]
    return costs
